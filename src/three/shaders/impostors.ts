import { DoubleSide, type IUniform, ShaderMaterial } from 'three';
import { VIEW_RINGS, VIEWS_A_ROW } from '../../plants/impostor.js';
import { ALPHA_CUTOFF } from '../../plants/textures.js';
import type { SharedUniforms } from '../uniforms.js';
import { PLACE_VERTEX, TONE_MAPPING } from './air.js';
import { BLEND, CUT_OUT, PATCHES, PLANT_FRAGMENT_HEAD, PLANT_VERTEX_HEAD } from './plant-light.js';

export const RECORDS_A_ROW = 256;

const VARYINGS = /* glsl */ `
// Where this point lies in each of the four nearest pictures, from -1 to 1: two in the ring below the eye, two above.
varying vec4 vLow, vHigh;
varying vec2 vPatch;
flat varying vec4 vViews;
// The shares of the second picture in each ring, that of the upper ring, and the atlas's layer.
flat varying vec4 vShares;
`;

const VERTEX = /* glsl */ `
${PLANT_VERTEX_HEAD}
${VARYINGS}
// Two texels for each instance. Some devices are slow to instance four vertices, so these are fetched by hand.
uniform highp sampler2D recordMap;
// For each form of each asset: its impostor's layer, its height and radius, and the distance within which it is a mesh.
uniform highp sampler2D assetMap;
// Where the eye was when the meshes were chosen.
uniform vec3 meshEye;
// The distances at which thinning starts and all are gone, and the tile's count.
uniform vec2 reach;
uniform float count;
// The sun and the line of sight in the plant's frame, with the share that its mesh draws and how far it is a tuft.
flat varying vec4 vOwnSun, vOwnRay;

const float VIEW_COUNTS[3] = float[](${VIEW_RINGS.map(({ count }) => `${count}.0`).join(', ')});
const float RING_STEP = ${VIEW_RINGS[1].elevation};

vec2 placeIn(vec3 point, float azimuth, float elevation, vec2 size) {
  float c = cos(azimuth), s = sin(azimuth), level = cos(elevation), steep = sin(elevation);
  return vec2(dot(point.xz, vec2(c, -s)) / size.y, dot(point, vec3(-s * steep, level, -c * steep)) / (0.5 * size.x * level + size.y * steep));
}

// The two pictures of a ring that lie on either side of an azimuth, and the second one's share.
vec4 pairIn(int ring, vec3 point, float azimuth, vec2 size, out vec3 views) {
  float many = VIEW_COUNTS[ring], place = fract(azimuth / PI2) * many, first = min(floor(place), many - 1.0);
  float before = ring == 0 ? 0.0 : ring == 1 ? VIEW_COUNTS[0] : VIEW_COUNTS[0] + VIEW_COUNTS[1];
  views = vec3(before + first, before + (first + 1.5 > many ? 0.0 : first + 1.0), fade(0.38, 0.62, place - first));
  float elevation = float(ring) * RING_STEP;
  return vec4(placeIn(point, first * PI2 / many, elevation, size), placeIn(point, (first + 1.0) * PI2 / many, elevation, size));
}

void main() {
  int index = gl_VertexID >> 2;
  vec2 corner = vec2(2 * (gl_VertexID & 1) - 1, (gl_VertexID & 2) - 1);
  ivec2 at = ivec2(2 * (index % ${RECORDS_A_ROW}), index / ${RECORDS_A_ROW});
  vec4 seat = texelFetch(recordMap, at, 0), traits = texelFetch(recordMap, at + ivec2(1, 0), 0);
  vec4 asset = texelFetch(assetMap, ivec2(traits.y, 0), 0);
  vec3 foot = seat.xyz + modelMatrix[3].xyz;
  float range = distance(foot, meshEye);
  float kept = min(1.0, reach.x * reach.x / (range * range));
  float last = min(reach.y, 600.0 * asset.y);
  float size = seat.w * fade(1.05 * kept, kept, float(index) / count);
  #ifdef COVER
    // Tufts sink into the sward long before they end, so that their edge draws no ring.
    float sunk = fade(0.15 * last, last, range);
  #else
    float sunk = 0.0;
    size *= fade(last, 0.72 * last, range) * (1.18 - 0.18 * kept);
  #endif
  float meshed = 0.0;
  #ifndef SHADOW
    meshed = saturate((asset.w - range) / (${BLEND} * asset.w + 1e-6)) * (1.0 - mirroring);
  #endif
  if (asset.y == 0.0 || size <= 0.0 || meshed == 1.0 || sunk == 1.0) {
    gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
    return;
  }
  float height = asset.y * size, radius = asset.z * size;
  vec3 toEye = isOrthographic ? sunDirection : normalize(cameraPosition - foot - vec3(0.0, 0.5 * height, 0.0));
  // Seen from below, it stays upright.
  toEye = normalize(vec3(toEye.x + 1e-5, max(0.0, toEye.y), toEye.z));
  vec3 right = normalize(vec3(toEye.z, 0.0, -toEye.x)), up = cross(toEye, right);
  float tall = mix(0.5 * height * up.y + radius * toEye.y, length(vec2(0.5 * height * up.y, radius * toEye.y)), 0.35);
  vec3 point = corner.x * radius * right + corner.y * tall * up;
  vec3 transformed = seat.xyz + vec3(0.0, (0.5 - 0.9 * sunk) * height, 0.0) + point;
  // It stands a little before its stem, so that the ground does not cut off what lies on this side.
  transformed += normalize(isOrthographic ? toEye : cameraPosition - modelMatrix[3].xyz - transformed) * radius * (0.5 * toEye.y + (fract(traits.z) > 0.0 ? 0.5 : 0.0));
  float gust = 0.6 + 0.4 * sin(3.0 * time / sqrt(0.5 + 0.4 * height) + 6.0 * traits.x);
  if (fract(traits.z) == 0.0) transformed.xz += windVelocity / (9.0 + length(windVelocity)) * gust * 0.14 * (corner.y + 1.0) * height / sqrt(1.0 + height);

  float c = cos(traits.x), s = sin(traits.x);
  mat3 turn = mat3(c, 0.0, -s, 0.0, 1.0, 0.0, s, 0.0, c);
  vec3 ownEye = toEye * turn, low, high;
  float azimuth = atan(ownEye.x, ownEye.z), rise = min(1.999, asin(min(1.0, toEye.y)) / RING_STEP);
  vLow = pairIn(int(rise), point * turn, azimuth, vec2(height, radius), low);
  vHigh = pairIn(int(rise) + 1, point * turn, azimuth, vec2(height, radius), high);
  vPatch = 200.0 + 32.0 * corner * vec2(radius, tall) / max(radius, tall);
  vViews = vec4(low.xy, high.xy);
  vShares = vec4(low.z, high.z, fade(0.42, 0.58, fract(rise)), asset.x);
  ${PLACE_VERTEX}
  #ifndef SHADOW
    float above = (0.55 + 0.35 * corner.y) * height, under = canopyOver(traits, above);
    // The foot of a crown lies in the gloom between its neighbours.
    float depth = 1.0 + corner.y * up.y * 0.35 * traits.w * step(6.0, height) * (1.0 - woodland);
    depth *= swardShade(traits, asset.y, 0.5 + 0.5 * corner.y);
    float leafy = step(fract(traits.z), 0.0);
    lightPlant(mix(1.0, 0.88, fade(80.0, 700.0, range)) * depth * mix(vec3(1.0), ownTint(seat, traits), 0.3 + 0.7 * leafy), vec3(0.0, 0.3, 0.0), leafy, under);
    vec3 crown = foot - cameraPosition + vec3(0.0, above, 0.0) + 0.5 * radius * corner.x * right;
    vSun *= farSunlight(crown, 0.7 * radius + 0.1 * height, 0.9 - 0.6 * under);
    vOwnSun = vec4(sunDirection * turn, meshed);
    vOwnRay = vec4(-ownEye, sunk);
  #endif
}
`;

const PICTURE = /* glsl */ `
${VARYINGS}
uniform highp sampler2DArray impostorMap;

// Each patch shows one of the four nearest pictures, by its share. The last number is the blur, in halvings.
vec4 pictureSpot() {
  float side = float(textureSize(impostorMap, 0).x) / ${VIEWS_A_ROW}.0;
  float blur = log2(clamp(0.5 * side * sqrt(length(dFdx(vLow.xy)) * length(dFdy(vLow.xy))), 1.0, side / 4.0));
  bool high = patchAt(vec3(vPatch, 8.0)) < vShares.z, second = patchAt(vec3(vPatch, 15.0)) < (high ? vShares.y : vShares.x);
  vec4 places = high ? vHigh : vLow;
  vec2 views = high ? vViews.zw : vViews.xy, place = second ? places.zw : places.xy;
  if (max(abs(place.x), abs(place.y)) > 1.0) discard;
  int view = int((second ? views.y : views.x) + 0.5);
  vec2 within = 0.5 + vec2(0.5, -0.5) * min(abs(place), 1.0 - exp2(blur + 1.0) / side) * sign(place);
  return vec4((vec2(view % ${VIEWS_A_ROW}, view / ${VIEWS_A_ROW}) + within) / ${VIEWS_A_ROW}.0, vShares.w, blur);
}
`;

const FRAGMENT = /* glsl */ `
${PLANT_FRAGMENT_HEAD}
${PICTURE}
uniform highp sampler2DArray impostorNormalMap;
flat varying vec4 vOwnSun, vOwnRay;

void main() {
  vec4 spot = pictureSpot(), texel = textureLod(impostorMap, spot.xyz, spot.w);
  #ifdef COVER
    // Blades are thinner than a pixel here. Drawn by their true cover, they stay as airy as they are, down to the ground.
    float cover = saturate(1.5 * texel.a) * (1.0 - 0.6 * vOwnRay.w);
  #else
    // Smaller copies of a picture blur its outline away, so their alpha is raised.
    float cover = saturate(0.5 + 3.0 * (texel.a * (1.1 + 0.06 * spot.w) - ${ALPHA_CUTOFF}));
  #endif
  if (cover < 0.15 || patchAt(vec3(vPatch, 1.0)) < vOwnSun.w) discard;
  vec4 shape = textureLod(impostorNormalMap, spot.xyz, max(0.0, spot.w - 1.0));
  vec3 normal = normalize(2.0 * shape.xyz - 1.0);
  vec3 direct = mix(1.0, unshaded(normal, vOwnSun.xyz), shape.a) * massLight(normal, vOwnRay.xyz, vOwnSun.xyz, shape.a);
  vec3 light = vShade * (0.8 + 0.45 * normal.y) + vSun * direct;
  gl_FragColor = vec4(texel.rgb * light + vAir, cover);
  ${TONE_MAPPING}
}
`;

const SHADOW_FRAGMENT = /* glsl */ `
${PATCHES}
${PICTURE}

void main() {
  vec4 spot = pictureSpot();
  if (textureLod(impostorMap, spot.xyz, spot.w).a < ${ALPHA_CUTOFF}) discard;
  gl_FragColor = vec4(1.0);
}
`;

/** Distant plants as impostors that face the eye, and the same facing the sun. `cover` is for flowers and tufts. */
export function impostorMaterials(
  shared: SharedUniforms,
  own: Record<string, IUniform>,
  cover: boolean,
): [ShaderMaterial, ShaderMaterial] {
  const common = { uniforms: { ...shared, ...own }, vertexShader: VERTEX };
  return [
    new ShaderMaterial({ ...CUT_OUT, ...common, defines: { COVER: cover }, fragmentShader: FRAGMENT }),
    new ShaderMaterial({
      ...common,
      defines: { SHADOW: true },
      side: DoubleSide,
      colorWrite: false,
      fragmentShader: SHADOW_FRAGMENT,
    }),
  ];
}
