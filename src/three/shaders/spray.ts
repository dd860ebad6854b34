import { ShaderMaterial } from 'three';
import type { SharedUniforms } from '../uniforms.js';
import { AIR, TONE_MAPPING } from './air.js';

const VERTEX = /* glsl */ `
#include <common>
${AIR}
attribute vec4 puff;
// The corner, the puff's own number, and its thickness.
varying vec4 vPuff;
varying vec3 vColour;

void main() {
  vec2 corner = vec2(2 * (gl_VertexID & 1) - 1, (gl_VertexID & 2) - 1);
  vec3 chance = fract(float(gl_VertexID >> 2) * vec3(0.8192, 0.6710, 0.5497));
  float age = fract(chance.x + 0.22 * time);
  vec2 drift = 2.0 * chance.yz - 1.0 + 0.1 * windVelocity;
  vec3 offset = puff.xyz - cameraPosition + puff.w * age * vec3(drift.x, 0.7, drift.y);
  float radius = puff.w * (0.5 + 0.8 * age), range = length(offset);
  // It stands a little before its place, so that the cliff does not cut it off.
  vec3 seen = mat3(viewMatrix) * offset * max(0.2, 1.0 - 1.5 * radius / range);
  gl_Position = projectionMatrix * vec4(seen + vec3(corner * radius, 0.0), 1.0);
  vPuff = vec4(corner, chance.y, 0.5 * sin(PI * age) * fade(radius, 4.0 * radius, range));
  vColour = hazed((skyLight + 0.45 * sunColour * surveyAt(puff.xz).r), offset);
}
`;

const FRAGMENT = /* glsl */ `
uniform sampler2D noiseMap;
varying vec4 vPuff;
varying vec3 vColour;

void main() {
  float left = max(0.0, 1.0 - dot(vPuff.xy, vPuff.xy));
  float wisps = smoothstep(0.2, 0.8, texture(noiseMap, vec2(0.16, 0.09) * vPuff.xy + vPuff.z).r);
  gl_FragColor = vec4(vColour, vPuff.w * left * left * wisps);
  ${TONE_MAPPING}
}
`;

export function sprayMaterial(shared: SharedUniforms): ShaderMaterial {
  const shaders = { vertexShader: VERTEX, fragmentShader: FRAGMENT };
  return new ShaderMaterial({ ...shaders, uniforms: { ...shared }, transparent: true, depthWrite: false });
}
