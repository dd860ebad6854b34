import { type IUniform, type ShaderMaterial, type Texture, Vector2, Vector4 } from 'three';
import { CHUNK_SIDE } from '../chunk-data.js';
import { CHANNEL, SLOTS } from '../chunk-paint.js';
import type { SharedUniforms } from '../uniforms.js';
import { AIR, FAR_SHADOW, NEAR_LIGHT, PLACE_VERTEX, VERTEX_HEAD } from './air.js';
import { litMaterial } from './lit-material.js';
import { SOIL } from './soil.js';
import { WATER } from './water.js';

const VERTEX = /* glsl */ `
${VERTEX_HEAD}
${AIR}
uniform highp sampler2D heightMap;
// The chunk's corner within the patterns' period, its spacing, and the length of its skirt.
uniform vec4 chunkFrame;
varying vec2 vMap;
varying vec3 vPlace, vClear, vAir;
varying float vCut, vRamp;

float heightAt(vec2 cell) {
  vec2 heights = texelFetch(heightMap, ivec2(min(cell, 64.0)), 0).rg;
  return sea.y > 0.0 ? heights.g : heights.r;
}

void main() {
  vec2 corner = modelMatrix[3].xz, cell = position.xz;
  float metres = 2.0 * chunkFrame.z;
  bool onEdge = false;
  if (sea.z == 0.0) {
    // What sticks out of the world is drawn in to its edge.
    vec2 least = (vec2(0.0, -edge.y) - corner) / metres, most = (vec2(edge.x, 0.0) - corner) / metres;
    onEdge = any(lessThanEqual(cell, least)) || any(greaterThanEqual(cell, most));
    cell = clamp(cell, least, most);
  }
  vec2 whole = floor(cell), part = cell - whole;
  float height = heightAt(whole);
  if (part != vec2(0.0)) height += part.x * (heightAt(whole + vec2(1.0, 0.0)) - height) + part.y * (heightAt(whole + vec2(0.0, 1.0)) - height);
  #ifdef MIRRORED
    // The mirror looks up from under the ground, where a long skirt would show.
    float foot = height - metres;
  #else
    float foot = onEdge ? edge.z : height - chunkFrame.w;
  #endif
  vRamp = texelFetch(heightMap, ivec2(min(whole, 64.0)), 0).b;
  // Under the open sea a skirt would show from outside.
  if (edge.w * sea.y > 0.0 && height >= sea.x) foot = max(foot, sea.x);
  vec3 transformed = vec3(cell.x * metres, mix(height, foot, position.y), cell.y * metres);
  vec3 shadowSide = 0.1 * sunDirection;
  vCut = onEdge ? height - transformed.y : 0.0;
  vMap = (2.0 * cell + 0.5) / ${CHUNK_SIDE}.0;
  vPlace = transformed + vec3(chunkFrame.x, 0.0, chunkFrame.y);
  ${PLACE_VERTEX}
  vClear = clearness(vOffset);
  vAir = veilColour(vOffset) * (1.0 - vClear);
}
`;

const FRAGMENT = /* glsl */ `
#include <common>
${AIR}
${FAR_SHADOW}
${NEAR_LIGHT}
${WATER}
${SOIL}
uniform highp sampler2D shapeMap;
uniform sampler2D overlayMap;
uniform vec4 chunkFrame;
uniform vec2 dissolve;
uniform vec3 overlay, brush, brushColour;
varying vec2 vMap;
varying vec3 vOffset, vPlace, vClear, vAir;
varying float vCut, vRamp;

// The world's side, as if sawn through: water, soil, then beds of rock.
vec3 cutSide(Spot spot, vec2 world, float depth) {
  vec3 normal = normalize(cross(spot.across, spot.down));
  float size = max(edge.x, edge.y);
  float along = (world.x + world.y) / size;
  float beds = texture(noiseMap, vec2(0.06 * along, 2.5 * (spot.place.y - 0.5 * vCut) / size + 0.004 * sin(9.0 * along))).g;
  vec3 colour = mix(vec3(0.035, 0.027, 0.016), vec3(0.13, 0.095, 0.05), beds) * (0.4 + 0.6 * fade(0.0, 0.004 * size, vCut - depth));
  if (vCut < depth) colour = vec3(0.01, 0.06, 0.1);
  return colour * (ambientOn(normal) + sunColour * (0.2 + 0.5 * saturate(dot(normal, sunDirection))));
}

vec3 marked(vec3 colour, vec2 world, vec3 normal, float sun, float pixel) {
  if (overlay.z > 0.0) {
    vec2 share = vec2(world.x / edge.x, 1.0 + world.y / edge.y);
    vec4 texel = textureLod(overlayMap, (share * (overlay.xy - 1.0) + 0.5) / overlay.xy, 0.0);
    float relief = 0.74 + 0.5 * (dot(normal, sunDirection) - sunDirection.y) + 0.26 * normal.y * (0.8 + 0.2 * sun);
    colour = mix(colour, texel.rgb * relief, texel.a * overlay.z);
  }
  float beyond = distance(world, brush.xy) - brush.z;
  float pixels = abs(beyond) / clamp(fwidth(beyond), 1e-5, 4.0 * pixel);
  if (brush.z == 0.0) return colour;
  colour *= 1.0 - 0.45 * fade(3.2, 1.8, pixels);
  return mix(colour, brushColour, max(fade(1.7, 0.7, pixels), 0.1 * step(beyond, 0.0)));
}

// damp is how wet the ground is, and drowned how far it lies under water, where it does not shine.
vec3 landColour(Spot spot, vec4 shape, vec3 survey, float damp, float drowned, out float sun) {
  vec4 cover = paintAt(vMap, ${CHANNEL.grass});
  float canopy = fade(90.0, 520.0, spot.range);
  // Past the shadow maps, woods shade their floor and the ground beside them.
  vec2 sunward = sunDirection.xz * 12.0 / max(sunDirection.y, 0.3) / (chunkFrame.z * ${CHUNK_SIDE}.0);
  float rim = paintAt(vMap + sunward, ${CHANNEL.forest}).b - cover.b;
  sun = farSunlight(vOffset, 0.5, (1.0 - 0.7 * cover.b * (1.0 - canopy)) * (1.0 - 0.8 * rim * (rim > 0.0 ? 1.0 : 0.5 * canopy)));
  vec3 light = vec3(0.0);
  #ifdef NEAR
    sun = mix(sun, 0.5 * (nearSunlight(1.0) + nearSunlight(-1.0)), nearShare(vOffset));
    light = lamplight(vOffset, spot.normal);
  #endif
  sun *= survey.r;
  Soil soil = soilAt(spot, vMap, cover, vRamp, shape.w, canopy);
  Grain grain = soil.grain;
  damp = fade(0.0, 0.5, damp * (1.45 - grain.height)) * (1.0 - cover.a);
  vec3 normal = normalize(spot.normal + (grain.bump - spot.normal * dot(grain.bump, spot.normal)) * (1.0 - 0.4 * damp)), ray = vOffset / spot.range;
  float open = survey.g * clamp(1.0 + 0.55 * shape.w, 0.55, 1.1), rough = clamp(mix(grain.rough, 0.3, damp), 0.08, 1.0);
  // No bump can catch a sun that lies well behind the slope.
  float direct = sun * grain.lit * saturate(1.0 + 5.0 * dot(spot.normal, sunDirection)) * (0.72 + 0.38 * grain.open);
  // What hides the sky is other ground, which sends back some light of its own colour.
  float hollow = sqrt(grain.open), sky = open * hollow * (0.62 + 0.45 * normal.y);
  vec3 bounced = mix(soil.mean, groundColour, 0.5) * (sunColour * sunDirection.y * (0.6 + 0.4 * survey.r) + skyLight);
  vec3 ambient = (skyLight * sky + bounced * (1.3 - sky) * hollow) * (1.0 + 1.15 * woodland) * underCanopy(cover.b * (1.0 - canopy));
  light += sunColour * direct * saturate(dot(normal, sunDirection)) + ambient;
  float gloss = (1.0 - rough) * (1.0 - rough), grazing = 1.0 - saturate(dot(normal, -ray));
  vec3 shine = sunColour * direct * glint(normal, ray, rough) * min(1.0, 8.0 * gloss);
  shine += gloss * open * (1.0 - 0.8 * cover.b) * (0.03 + 0.7 * grazing * pow4(grazing)) * skyColour(reflect(ray, normal));
  return grain.tone * (1.0 - 0.48 * damp) * light + shine * (1.0 - drowned);
}

void main() {
  vec2 world = cameraPosition.xz + vOffset.xz;
  vec4 shape = textureLod(shapeMap, vMap, 0.0);
  vec3 survey = surveyAt(world).rgb, colour = vec3(0.0);
  Spot spot;
  spot.place = vPlace;
  spot.across = dFdx(vPlace);
  spot.down = dFdy(vPlace);
  spot.pixel = sqrt(length(spot.across) * length(spot.down));
  spot.range = length(vOffset);
  spot.normal = normalize(vec3(-shape.x, 1.0, shape.y));
  float depth = shape.z, sun = survey.r, stream = 0.0, wet = 0.0, damp = 0.0;
  #ifdef LAND
    spot.broad = texture(noiseMap, mat2(2.0, 1.0, -1.0, 2.0) * vPlace.xz / 4096.0);
    // These two lean with height, so that they do not run down cliffs in streaks.
    spot.middling = texture(noiseMap, (vPlace.xz + vec2(0.6, -0.5) * vPlace.y) / 256.0);
    spot.fine = texture(noiseMap, mat2(1.0, 1.0, -1.0, 1.0) * (vPlace.xz + vec2(-0.4, 0.6) * vPlace.y) / 32.0);
  #endif
  #ifdef WATER
    vec4 current = paintAt(vMap, ${CHANNEL.flow});
    Water water;
    water.place = vPlace;
    water.offset = vOffset;
    water.flow = (25.5 * current.xy - 12.8) * vec2(1.0, -1.0);
    water.white = current.z;
    float atSea = fade(1.0, 0.3, abs(vPlace.y - sea.x) / (1.0 + 0.3 * chunkFrame.z)) * step(-0.02, vPlace.y - sea.x);
    wet = fade(-0.5, 0.5, depth / max(fwidth(depth), 0.02));
    water.marine = wet * atSea;
    float inland = min(min(world.x, edge.x - world.x), min(-world.y, edge.y + world.y)) / min(edge.x, edge.y);
    float open = edge.w * water.marine * fade(0.07, 0.0, inland) * fade(0.0, 12.0, depth);
    float tilt = length(normalize(cross(spot.across, spot.down)).xz);
    // A skirt, which is upright, is no waterfall.
    water.fall = fade(0.3, 0.6, tilt) * step(tilt, 0.9995) * fade(0.1, 0.4, current.z);
    water.depth = mix(1.5, max(depth, 0.0) + open * open * openDepth, wet);
    water.shore = mix(1e3, max(depth, 0.0) / max(length(shape.xy), 0.035), wet);
    water.shade = 0.0;
    Waves waves = wavesOn(water);
    #ifdef LAND
      stream = paintAt(vMap, ${CHANNEL.streams}).a;
      water.shade = paintAt(vMap, ${CHANNEL.forest}).b;
      damp = max(fade(-0.3, 0.0, depth) * fade(4.0, 1.0, chunkFrame.z), 0.8 * water.white);
      damp = max(damp, atSea * fade(0.1 + 0.5 * spot.middling.r, 0.0, vPlace.y - sea.x));
      spot.place += wet * towardsBed(water, waves);
    #endif
  #endif
  #ifdef LAND
    colour = landColour(spot, shape, survey, damp, wet, sun);
  #endif
  #ifdef WATER
    if (wet + stream > 0.0) colour = mix(colour, waterOver(colour, water, waves, sun), max(wet, stream));
  #endif
  if (vCut > 0.0) colour = cutSide(spot, world, sea.y * max(depth, 0.0));
  gl_FragColor = vec4(colour * vClear + vAir, 1.0);
  #ifndef MIRRORED
    #include <tonemapping_fragment>
    if (vCut <= 0.0) gl_FragColor.rgb = marked(gl_FragColor.rgb, world, wet > 0.5 ? vec3(0.0, 1.0, 0.0) : spot.normal, survey.r, spot.pixel);
    #include <colorspace_fragment>
  #endif
  #ifdef DISSOLVES
    // Jimenez's interleaved gradient noise.
    float dither = fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));
    if (dither < dissolve.x || dither >= dissolve.y) discard;
  #endif
}
`;

/** The parts of the shader that a chunk needs. Some renderers run every branch, so the rest are left out. */
export type GroundParts = Partial<
  Record<'LAND' | 'WATER' | 'ROCKY' | 'NEAR' | 'FINE' | 'MIRRORED' | 'DISSOLVES', boolean>
>;

/** What a chunk tells its shader. */
export class ChunkUniforms {
  readonly heightMap: IUniform<Texture | null> = { value: null };
  readonly shapeMap: IUniform<Texture | null> = { value: null };
  readonly paintMap: IUniform<Texture | null> = { value: null };
  readonly chunkFrame: IUniform<Vector4> = { value: new Vector4() };
  readonly slots: IUniform<Float32Array> = { value: new Float32Array(4 * SLOTS) };
  readonly ramped: IUniform<number> = { value: -1 };
  /** The range of the dither in which it is drawn. */
  readonly dissolve: IUniform<Vector2> = { value: new Vector2(0, 1) };
}

export function groundMaterial(shared: SharedUniforms, own: ChunkUniforms, defines: GroundParts = {}): ShaderMaterial {
  return litMaterial(shared, { ...own }, { defines, vertexShader: VERTEX, fragmentShader: FRAGMENT });
}
