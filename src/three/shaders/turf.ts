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

  float cover = fade(0.15, 0.7, ground.g + 0.55 * ground.b) + 0.8 * ground.a * fade(0.46, 0.62, 0.5 * (fine.r + middling.g));
  float size = fade(0.0, 0.15, cover - tuft.z) * fade(0.5, 0.36, max(abs(aside.x), abs(aside.y)));
  float height = size * (0.1 + 0.22 * tuft.w + 0.3 * fade(0.4, 0.7, fine.g) * (1.0 - ground.a)) * (0.5 + 0.7 * own.z);
  float tip = float(corner == 2), turn = 6.283 * own.w;
  vec2 across = vec2(cos(turn), sin(turn)) * turf.w * sqrt(period) * min(1.0, 3.0 * size);
  float gust = 0.5 + 0.5 * sin(2.2 * time - 0.3 * dot(place, normalize(windVelocity + 1e-4)) + 9.0 * middling.r + own.z);
  vec2 bend = 1.5 * lean + gust * windVelocity / (6.0 + length(windVelocity));
  vec3 transformed = vec3(foot.x, ground.r - 0.02, foot.y);
  transformed += tip > 0.0 ? height * vec3(bend.x, 1.0, bend.y) : float(2 * corner - 1) * vec3(across.x, 0.0, across.y);
  vec3 shadowSide = 0.1 * sunDirection;
  ${PLACE_VERTEX}

  vec3 tint = fromSrgb(turfTint);
  vec3 colour = mix(grassColour(tint, broad, middling, 0.0), scrubColour(tint), step(own.z, 0.04 + 0.8 * ground.b));
  vNormal = normalize(vec3(0.7 * across.y, length(across), -0.7 * across.x) + 1e-6);
  // Towards the edge of their reach, blades take the colour and the light of the ground, so that they end unseen.
  float far = fade(0.6 * turf.z, 4.0 * turf.z, length(vOffset));
  colour *= mix(vec3(1.0), vec3(1.5, 1.2, 1.0), fade(0.86, 0.96, own.w)) * (1.0 + 0.5 * (fine.r - 0.5) + 0.45 * (middling.r - 0.5));
  vec3 shading = mix(vec3(0.3, 0.34, 0.3), vec3(1.5, 1.6, 1.3), tip) * (0.7 + 0.6 * tuft.w);
  lightPlant(colour * mix(shading, vec3(0.8 + 0.4 * tip), far), mix(vNormal, vec3(0.0, 1.0, 0.0), far), 0.7 * (1.0 - far), ground.a);
  vec2 rise = vec2(textureLod(turfMap, at + vec2(STEP, 0.0), 0.0).r, textureLod(turfMap, at + vec2(0.0, STEP), 0.0).r) - ground.r;
  float onGround = saturate(dot(normalize(vec3(-rise.x, ${TURF_SIDE / (TURF_SAMPLES - 1)}, -rise.y)), sunDirection));
  vSun *= mix(massLight(vNormal, normalize(vOffset), sunDirection, 0.75) * (0.55 + 0.8 * onGround), vec3(onGround), far);
  vLit = vec2(farSunlight(vOffset, 0.5, 1.0), nearShare(vOffset));
}
`;

const FRAGMENT = /* glsl */ `
#include <common>
${NEAR_LIGHT}
varying vec3 vShade, vSun, vAir, vNormal, vOffset;
varying vec2 vLit;

void main() {
  gl_FragColor = vec4(vShade + vSun * mix(vLit.x, nearSunlight(0.0), vLit.y) + 0.1 * lamplight(vOffset, vNormal) + vAir, 1.0);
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
