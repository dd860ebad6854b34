import type { ShaderMaterial } from 'three';
import type { SharedUniforms } from '../uniforms.js';
import { AIR, FAR_SHADOW, NEAR_LIGHT, PLACE_VERTEX, TONE_MAPPING, VERTEX_HEAD } from './air.js';
import { litMaterial } from './lit-material.js';

const VERTEX = /* glsl */ `
${VERTEX_HEAD}
${AIR}
${FAR_SHADOW}
varying vec3 vOwn, vRound, vColour, vClear, vAir;
// The hills' sunlight, the far map's, and the share that the near map decides.
varying vec3 vLit;

void main() {
  vec3 transformed = (instanceMatrix * vec4(position, 1.0)).xyz, shadowSide = 0.06 * sunDirection;
  ${PLACE_VERTEX}
  vOwn = position + instanceMatrix[0].y * 300.0;
  vRound = normalize(mat3(instanceMatrix) * position);
  vColour = instanceColor;
  vClear = clearness(vOffset);
  vAir = veilColour(vOffset) * (1.0 - vClear);
  vLit = vec3(surveyAt(cameraPosition.xz + vOffset.xz).r, farSunlight(vOffset, 0.5, 1.0), nearShare(vOffset));
}
`;

const FRAGMENT = /* glsl */ `
#include <common>
${AIR}
${NEAR_LIGHT}
varying vec3 vOwn, vRound, vColour, vClear, vAir, vLit, vOffset;

void main() {
  vec4 rough = texture(noiseMap, 0.22 * (vOwn.xz + vec2(0.7, -0.6) * vOwn.y)) - 0.5;
  vec3 normal = normalize(normalize(cross(dFdx(vOffset), dFdy(vOffset))) + 0.7 * vRound + 1.8 * rough.bra);
  float sun = vLit.x * mix(vLit.y, nearSunlight(0.0), vLit.z) * saturate(dot(normal, sunDirection));
  // The ground shades its foot.
  float open = 0.55 + 0.45 * fade(-0.3, 0.4, vRound.y);
  vec3 light = sunColour * sun + 1.3 * ambientOn(normal) * open + lamplight(vOffset, normal);
  gl_FragColor = vec4(vColour * (1.0 + 1.1 * rough.g) * light * vClear + vAir, 1.0);
  ${TONE_MAPPING}
}
`;

export function pebbleMaterial(shared: SharedUniforms): ShaderMaterial {
  return litMaterial(shared, {}, { defines: { NEAR: true }, vertexShader: VERTEX, fragmentShader: FRAGMENT });
}
