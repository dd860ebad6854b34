import { DoubleSide, type IUniform, type ShaderMaterial } from 'three';
import type { SharedUniforms } from '../uniforms.js';
import { NEAR_LIGHT, PLACE_VERTEX, TONE_MAPPING } from './air.js';
import { litMaterial } from './lit-material.js';
import { PLANT_VERTEX_HEAD } from './plant-light.js';
import { GREENS } from './soil.js';

/** The side of the square that the turf's map covers, and its samples a side. */
export const TURF_SIDE = 96;
export const TURF_SAMPLES = 129;

const VERTEX = /* glsl */ `
${PLANT_VERTEX_HEAD}
${GREENS}
// Height over the mesh's own, and the weights of grass, scrub and forest.
uniform highp sampler2D turfMap;
uniform vec3 turfTint;
// The mesh's place within the patterns' period, and the blades' spread and width.
uniform vec4 turf;
varying vec3 vNormal;
varying vec2 vLit;
// For a broad leaf: the place across and along its triangle, and 1.
varying vec3 vLeaf;

vec4 chancesOf(uint blade) {
  uvec4 bits = (blade + 1u) * uvec4(0x9e3779b1u, 0x85ebca6bu, 0xc2b2ae35u, 0x27d4eb2fu);
  bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
  bits = (bits ^ (bits >> 13u)) * 0x297a2d39u;
  return vec4(bits >> 8u) / 16777216.0;
}

void main() {
  int blade = gl_VertexID / 3, corner = gl_VertexID - 3 * blade;
  // Each blade repeats over the ground, and the copy ahead of the eye is drawn. Those that repeat less often are wider.
  float period = turf.z * float(1 << (blade & 3));
  vec4 own = chancesOf(uint(blade)), tuft = chancesOf(uint(blade & ~28) + 0x1000000u);
  vec2 ahead = -vec2(viewMatrix[0].z, viewMatrix[2].z);
  vec2 middle = cameraPosition.xz - modelMatrix[3].xz + 0.38 * period * ahead;
  vec2 aside = fract(tuft.xy - (middle + turf.xy) / period) - 0.5;
  vec2 lean = own.xy - 0.5, foot = middle + period * aside + lean * (0.1 + 0.008 * period);
  const float STEP = ${1 / TURF_SAMPLES};
  vec2 at = 0.5 + foot * ${(TURF_SAMPLES - 1) / TURF_SAMPLES / TURF_SIDE};
  vec4 ground = textureLod(turfMap, at, 0.0);
  vec2 place = foot + turf.xy;
  vec4 broad = textureLod(noiseMap, mat2(2.0, 1.0, -1.0, 2.0) * place / 4096.0, 0.0);
  vec4 middling = textureLod(noiseMap, place / 256.0, 0.0), fine = textureLod(noiseMap, mat2(1.0, 1.0, -1.0, 1.0) * place / 32.0, 0.0);

  // A tuft is grass, or else a herb with broad leaves, or else leaves and twigs that have fallen.
  float glade = fade(0.46, 0.62, 0.5 * (fine.r + middling.g)), open = fade(0.15, 0.7, ground.g + 0.55 * ground.b);
  float grassy = 1.1 * open + 0.55 * ground.a * glade, chance = fract(7.0 * tuft.z);
  float herbs = 0.5 * fade(0.3, 0.9, ground.a) * fade(0.42, 0.6, 0.6 * fine.g + 0.4 * middling.r) + 0.06 * ground.g * fade(0.45, 0.7, fine.r);
  bool isHerb = chance < herbs * (1.0 - season.y) * min(1.0, period / 24.0), isFallen = !isHerb && tuft.z > grassy;
  float size = fade(0.5, 0.36, max(abs(aside.x), abs(aside.y)));
  size *= isHerb ? 1.0 : isFallen ? step(own.z, fade(0.3, 0.9, ground.a)) : fade(0.0, 0.1, grassy - tuft.z);
  float tip = float(corner == 2), turn = 6.283 * own.w, side = (1.0 - tip) * float(2 * corner - 1);
  vec2 heading = vec2(cos(turn), sin(turn));
  float gust = 0.5 + 0.5 * sin(2.2 * time - 0.3 * dot(place, normalize(windVelocity + 1e-4)) + 9.0 * middling.r + own.z);
  vec2 push = gust * windVelocity / (6.0 + length(windVelocity));
  vec2 rise = vec2(textureLod(turfMap, at + vec2(STEP, 0.0), 0.0).r, textureLod(turfMap, at + vec2(0.0, STEP), 0.0).r) - ground.r;
  rise *= ${(TURF_SAMPLES - 1) / TURF_SIDE};
  vec3 tint = fromSrgb(turfTint), transformed = vec3(foot.x, ground.r, foot.y), shading;
  vec3 colour = mix(grassColour(tint, broad, middling, 0.0), scrubColour(tint), step(own.z, 0.04 + 0.8 * ground.b));
  vLeaf = vec3(side, tip, float(isHerb || isFallen));
  if (isHerb || isFallen) {
    bool isTwig = isFallen && fract(31.0 * own.x) < 0.025;
    float reach = size * (isTwig ? 0.5 : isHerb ? 0.085 : 0.075) * (0.6 + 0.8 * own.y) * pow(period / 8.0, 0.35);
    vec3 along = vec3(heading.x, isHerb ? 0.9 * own.z - 0.4 : 0.5 * own.x * float(!isTwig), heading.y);
    vec3 across = vec3(heading.y, 0.9 * fract(13.0 * own.z) - 0.45, -heading.x) * (isTwig ? 0.03 : 0.52);
    // A herb's leaves spread from its stem, and fallen ones lie strewn.
    vec2 strewn = isHerb ? 0.05 * heading - lean * 0.008 * period + 0.03 * tip * push : 0.05 * period * lean.yx;
    vec3 offset = reach * (tip * along + side * across) + vec3(strewn.x, 0.0, strewn.y);
    offset.y += dot(rise, offset.xz) + size * (isHerb ? (0.06 + 0.14 * tuft.w + 0.05 * open) * (0.5 + own.x) : 0.012 + 0.02 * own.y);
    transformed += offset;
    vNormal = normalize(cross(along, across));
    vec3 fallen = mix(vec3(0.07, 0.048, 0.028), mix(vec3(0.2, 0.14, 0.075), vec3(0.3, 0.15, 0.03), season.x), pow2(fract(17.0 * own.y)));
    colour = isHerb ? colour * mix(vec3(0.42, 0.58, 0.5), vec3(0.66, 0.8, 0.55), tuft.w) : isTwig ? vec3(0.075, 0.062, 0.05) : fallen;
    shading = vec3(0.75 + 0.4 * own.x);
  } else {
    float height = size * (0.12 + 0.3 * tuft.w * tuft.w + 0.3 * fade(0.4, 0.7, fine.g) * (1.0 - ground.a)) * (0.5 + 0.7 * own.z);
    vec2 across = heading * turf.w * sqrt(period) * min(1.0, 3.0 * size), bend = 1.5 * lean + push;
    transformed += tip * height * vec3(bend.x, 1.0, bend.y) + vec3(side * across.x, -0.02, side * across.y);
    vNormal = normalize(vec3(0.7 * heading.y, 1.0, -0.7 * heading.x));
    colour *= mix(vec3(1.0), vec3(1.5, 1.2, 1.0), fade(0.86, 0.96, own.w));
    // Tall patches are lush and dark at the root, and short ones are drier.
    colour *= mix(vec3(1.12, 1.0, 0.95), vec3(0.68, 0.86, 0.85), fade(0.35, 0.7, fine.g + 0.4 * (tuft.w - 0.5)));
    shading = mix(vec3(0.16, 0.18, 0.15), vec3(1.6, 1.7, 1.4), tip) * (0.6 + 0.8 * fract(11.0 * own.z));
  }
  vec3 shadowSide = 0.1 * sunDirection;
  ${PLACE_VERTEX}

  // Towards the edge of their reach, blades take the colour and the light of the ground, so that they end unseen.
  float far = fade(0.6 * turf.z, 4.0 * turf.z, length(vOffset));
  colour *= 1.0 + 0.5 * (fine.r - 0.5) + 0.45 * (middling.r - 0.5);
  float leafy = isFallen ? 0.0 : 0.75;
  lightPlant(colour * mix(shading, vec3(0.8 + 0.4 * tip), far), mix(vNormal, vec3(0.0, 1.0, 0.0), far), leafy * (1.0 - far), ground.a);
  float onGround = saturate(dot(normalize(vec3(-rise.x, 1.0, -rise.y)), sunDirection));
  vSun *= mix(massLight(vNormal, normalize(vOffset), sunDirection, leafy) * (0.55 + 0.8 * onGround), vec3(onGround), far);
  vLit = vec2(farSunlight(vOffset, 0.5, 1.0), nearShare(vOffset));
}
`;

const FRAGMENT = /* glsl */ `
#include <common>
${NEAR_LIGHT}
varying vec3 vShade, vSun, vAir, vNormal, vOffset, vLeaf;
varying vec2 vLit;

void main() {
  float left = 0.95 - vLeaf.y;
  if (vLeaf.z > 0.5 && vLeaf.x * vLeaf.x > 4.4 * vLeaf.y * left * left * left) discard;
  // A leaf is folded at its midrib, puckered between its veins, and shaded at its stalk.
  float veins = abs(fract(7.0 * vLeaf.y - 4.0 * abs(vLeaf.x)) - 0.5);
  float fold = 1.0 + vLeaf.z * (clamp(4.0 * vLeaf.x, -0.14, 0.14) + 0.4 * veins + 0.7 * vLeaf.y - 0.35);
  gl_FragColor = vec4(fold * (vShade + vSun * mix(vLit.x, nearSunlight(0.0), vLit.y)) + 0.1 * lamplight(vOffset, vNormal) + vAir, 1.0);
  ${TONE_MAPPING}
}
`;

export function turfMaterial(shared: SharedUniforms, own: Record<string, IUniform>): ShaderMaterial {
  return litMaterial(shared, own, {
    side: DoubleSide,
    defines: { NEAR: true },
    vertexShader: VERTEX,
    fragmentShader: FRAGMENT,
  });
}
