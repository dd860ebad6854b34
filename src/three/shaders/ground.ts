import type { ShaderMaterial, Vector4 } from 'three';
import { CHUNK_SIDE } from '../chunk-data.js';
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
varying float vCut;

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
  float foot = onEdge ? edge.z : height - chunkFrame.w;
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
${SOIL}
${WATER}
uniform highp sampler2D shapeMap;
uniform highp sampler2DArray paintMap;
uniform sampler2D overlayMap;
uniform vec4 chunkFrame;
uniform vec3 overlay, brush, brushColour;
varying vec2 vMap;
varying vec3 vOffset, vPlace, vClear, vAir;
varying float vCut;

vec4 paintAt(vec2 at, float plane) {
  return textureLod(paintMap, vec3(at, plane), 0.0);
}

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

vec3 landColour(Spot spot, vec4 shape, vec4 tint, vec3 survey, out float sun) {
  vec4 high = paintAt(vMap, 1.0), climate = paintAt(vMap, 3.0);
  float canopy = fade(90.0, 520.0, length(vOffset));
  // Past the shadow maps, woods shade their floor and the ground beside them.
  vec2 sunward = sunDirection.xz * 12.0 / max(sunDirection.y, 0.3) / (chunkFrame.z * ${CHUNK_SIDE}.0);
  float rim = paintAt(vMap + sunward, 1.0).x - high.x;
  sun = farSunlight(vOffset, 0.5, (1.0 - 0.7 * high.x * (1.0 - canopy)) * (1.0 - 0.8 * rim * (rim > 0.0 ? 1.0 : 0.5 * canopy)));
  vec3 light = vec3(0.0);
  #ifdef NEAR
    sun = mix(sun, 0.5 * (nearSunlight(1.0) + nearSunlight(-1.0)), nearShare(vOffset));
    light = lamplight(vOffset, spot.normal);
  #endif
  sun *= survey.r;
  Soil soil = soilAt(spot, paintAt(vMap, 0.0), high, fromSrgb(tint.rgb), 255.0 * climate.r - 128.0, climate.g, shape.w, canopy);
  vec3 normal = normalize(spot.normal + soil.bump);
  float open = survey.g * clamp(1.0 + 0.55 * shape.w, 0.55, 1.15);
  float damp = sea.y * fade(-0.3, 0.0, shape.z) * fade(4.0, 1.0, chunkFrame.z);
  light += sunColour * sun * saturate(dot(normal, sunDirection)) + ambientOn(normal) * open * underCanopy(high.x * (1.0 - canopy));
  return soil.colour * (1.0 - 0.45 * damp) * light;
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
  spot.normal = normalize(vec3(-shape.x, 1.0, shape.y));
  float depth = shape.z, sun = survey.r, stream = 0.0, wet = 0.0;
  #ifdef LAND
    spot.broad = texture(noiseMap, mat2(2.0, 1.0, -1.0, 2.0) * vPlace.xz / 4096.0);
    spot.middling = texture(noiseMap, vPlace.xz / 256.0);
    spot.fine = texture(noiseMap, mat2(1.0, 1.0, -1.0, 1.0) * vPlace.xz / 32.0);
    vec4 tint = paintAt(vMap, 2.0);
    stream = tint.a;
    colour = landColour(spot, shape, tint, survey, sun);
  #endif
  #ifdef WATER
    wet = fade(-0.5, 0.5, depth / max(fwidth(depth), 0.02));
    float marine = wet * fade(1.0, 0.3, abs(vPlace.y - sea.x) / (1.0 + 0.3 * chunkFrame.z)) * step(-0.02, vPlace.y - sea.x);
    float inland = min(min(world.x, edge.x - world.x), min(-world.y, edge.y + world.y)) / min(edge.x, edge.y);
    float open = edge.w * marine * fade(0.07, 0.0, inland) * fade(0.0, 12.0, depth);
    float tilt = length(normalize(cross(spot.across, spot.down)).xz);
    // A skirt, which is upright, is no waterfall.
    tilt *= step(tilt, 0.999);
    float fall = (1.0 - marine) * fade(3.0, 1.0, chunkFrame.z) * fade(0.15, 0.5, depth) * min(0.4, tilt);
    float deep = mix(1.5, max(depth, 0.0) + open * open * openDepth, wet);
    if (wet + stream > 0.0) colour = mix(colour, waterOver(colour, deep, vPlace.xz, vOffset, sun, marine, fall), max(wet, stream));
  #endif
  if (vCut > 0.0) colour = cutSide(spot, world, sea.y * max(depth, 0.0));
  gl_FragColor = vec4(colour * vClear + vAir, 1.0);
  #include <tonemapping_fragment>
  if (vCut <= 0.0) gl_FragColor.rgb = marked(gl_FragColor.rgb, world, wet > 0.5 ? vec3(0.0, 1.0, 0.0) : spot.normal, survey.r, spot.pixel);
  #include <colorspace_fragment>
}
`;

/** The parts of the shader that a chunk needs. Some renderers run every branch, so the rest are left out. */
export interface GroundParts {
  readonly LAND: boolean;
  readonly WATER: boolean;
  readonly ROCKY: boolean;
  readonly NEAR: boolean;
}

export function groundMaterial(shared: SharedUniforms, frame: Vector4): ShaderMaterial {
  const maps = { heightMap: { value: null }, shapeMap: { value: null }, paintMap: { value: null } };
  return litMaterial(
    shared,
    { ...maps, chunkFrame: { value: frame } },
    { vertexShader: VERTEX, fragmentShader: FRAGMENT },
  );
}
