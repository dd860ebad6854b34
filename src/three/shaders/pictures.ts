import { DoubleSide, type IUniform, ShaderMaterial } from 'three';
import { ALPHA_CUTOFF } from '../../plants/textures.js';
import type { SharedUniforms } from '../uniforms.js';
import { FINISH, PLACE_VERTEX } from './air.js';
import { CUT_OUT, PLANT_FRAGMENT_HEAD, PLANT_VERTEX_HEAD } from './plants.js';

export const RECORDS_A_ROW = 256;

const VERTEX = /* glsl */ `
${PLANT_VERTEX_HEAD}
// Two texels for each instance. Some devices are slow to instance four vertices, so these are fetched by hand.
uniform highp sampler2D recordMap;
// For each asset: its picture's layer, its height and radius, and the distance within which it is a mesh.
uniform highp sampler2D assetMap;
// Where the eye was when the meshes were chosen.
uniform vec3 meshEye;
// The distances at which thinning starts and all are gone, and the tile's count.
uniform vec2 reach;
uniform float count;
varying vec3 vUv;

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
  size *= fade(last, 0.72 * last, range) * (1.18 - 0.18 * kept);
  #ifndef SHADOW
    if (range < asset.w - 0.05) size = 0.0;
  #endif
  if (asset.y == 0.0 || size <= 0.0) {
    gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
    return;
  }
  float height = asset.y * size, radius = asset.z * size;
  vec3 toEye = isOrthographic ? sunDirection : normalize(cameraPosition - foot - vec3(0.0, 0.5 * height, 0.0));
  vec3 right = normalize(vec3(toEye.z, 0.0, -toEye.x) + vec3(1e-5, 0.0, 0.0)), up = cross(toEye, right);
  float chance = fract(traits.x * 7.77);
  bool fromAbove = toEye.y > 0.74 + 0.16 * chance + 0.02 * height / radius;
  float tall = fromAbove ? radius : 0.5 * length(vec2(1.02 * height * up.y, 1.7 * radius * max(0.0, toEye.y)));
  vec3 transformed = seat.xyz + vec3(0.0, 0.49 * height, 0.0) + corner.x * radius * right + corner.y * tall * up;
  float gust = 0.6 + 0.4 * sin(3.0 * time / sqrt(0.5 + 0.4 * height) + 6.0 * traits.x);
  transformed.xz += windVelocity / (9.0 + length(windVelocity)) * gust * 0.2 * (corner.y + 1.0) * height / sqrt(1.0 + height);
  vec2 quarter = fromAbove ? vec2(1.0) : vec2(step(0.5, fract(3.0 * chance)), 0.0);
  vUv = vec3(0.5 * (quarter + 0.5 + 0.495 * vec2(chance < 0.5 ? corner.x : -corner.x, -corner.y)), asset.x);
  ${PLACE_VERTEX}
  #ifndef SHADOW
    // Some of the sky's light is in the picture already.
    float above = (0.55 + 0.35 * corner.y) * height, under = canopyOver(traits, above);
    // The foot of a crown lies in the gloom between its neighbours.
    float depth = 1.0 + corner.y * (fromAbove ? 0.0 : 0.12 + 0.45 * traits.w * step(6.0, height) * (1.0 - woodland));
    // A picture of thin blades is more solid than they are, so it is dimmed, most at its foot.
    depth *= asset.y < 1.3 ? 0.68 + 0.22 * corner.y : 1.0;
    vec3 normal = normalize(0.9 * corner.x * right + 0.6 * corner.y * up + 0.5 * toEye + vec3(0.0, 0.3, 0.0));
    lightPlant(mix(1.0, 0.66, fade(80.0, 700.0, range)) * depth * ownTint(seat, traits), normal, 0.9, under, 0.45);
    vec3 crown = foot - cameraPosition + vec3(0.0, above, 0.0) + 0.5 * radius * corner.x * right;
    vShade += vSun * farSunlight(crown, 0.55 * radius, 0.9 - 0.6 * under);
  #endif
}
`;

const PICTURE = /* glsl */ `
uniform highp sampler2DArray pictureMap;
varying vec3 vUv;

// Smaller copies of a picture blur its outline away, so their alpha is raised.
vec4 picture() {
  float blur = log2(max(1.0, 256.0 * length(dFdy(vUv.xy))));
  return textureLod(pictureMap, vUv, min(blur, 5.0)) * vec4(1.0, 1.0, 1.0, 0.85 + 0.07 * blur);
}
`;

const FRAGMENT = /* glsl */ `
${PLANT_FRAGMENT_HEAD}
${PICTURE}

void main() {
  vec4 texel = picture();
  float cover = coverOf(texel.a);
  if (cover < 0.1) discard;
  gl_FragColor = vec4(softened(texel.rgb) * vShade + vAir, cover);
  ${FINISH}
}
`;

const SHADOW_FRAGMENT = /* glsl */ `
${PICTURE}

void main() {
  if (picture().a < ${ALPHA_CUTOFF} + 0.1) discard;
  gl_FragColor = vec4(1.0);
}
`;

/** Distant plants as pictures that face the eye, and the same facing the sun. */
export function pictureMaterials(
  shared: SharedUniforms,
  own: Record<string, IUniform>,
): [ShaderMaterial, ShaderMaterial] {
  return [
    new ShaderMaterial({ ...CUT_OUT, uniforms: { ...shared, ...own }, vertexShader: VERTEX, fragmentShader: FRAGMENT }),
    new ShaderMaterial({
      uniforms: { ...shared, ...own },
      defines: { SHADOW: true },
      side: DoubleSide,
      colorWrite: false,
      vertexShader: VERTEX,
      fragmentShader: SHADOW_FRAGMENT,
    }),
  ];
}
