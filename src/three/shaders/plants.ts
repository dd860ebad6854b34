import {
  CustomBlending,
  DoubleSide,
  type IUniform,
  OneFactor,
  ShaderMaterial,
  type ShaderMaterialParameters,
  ZeroFactor,
} from 'three';
import { ALPHA_CUTOFF } from '../../plants/textures.js';
import { SWAY } from '../plant-material.js';
import type { SharedUniforms } from '../uniforms.js';
import { AIR, FINISH, FRAGMENT_HEAD, PLACE_VERTEX, VERTEX_HEAD } from './air.js';
import { litMaterial } from './lit-material.js';

/** Soft edges where the canvas has several samples a pixel. The canvas itself stays opaque. */
export const CUT_OUT: ShaderMaterialParameters = {
  side: DoubleSide,
  alphaToCoverage: true,
  blending: CustomBlending,
  blendSrc: OneFactor,
  blendDst: ZeroFactor,
  blendSrcAlpha: ZeroFactor,
  blendDstAlpha: OneFactor,
};

/** What meshes and pictures of plants share, so that one turns into the other unseen. */
export const PLANT_VERTEX_HEAD: string = /* glsl */ `
${VERTEX_HEAD}
${AIR}
// Place and scale; then yaw, asset, variant, and how wooded the ground is.
attribute vec4 seat, traits;
varying vec3 vColour, vClear, vAir, vAmbient;
// The sun that hills leave, and a guess at the share that trees do.
varying vec2 vSun;

// No two plants have quite the same green.
vec3 ownTint() {
  vec2 chance = fract(traits.x * vec2(17.31, 43.77) + seat.w * 91.3) - 0.5;
  return (1.0 + 0.36 * chance.x) * vec3(1.0 + 0.3 * chance.y, 1.0, 1.0 - 0.2 * chance.y);
}

void lightPlant(vec3 offset, vec3 normal, float above) {
  vec3 survey = surveyAt(cameraPosition.xz + offset.xz);
  float under = traits.w * smoothstep(15.0, 3.0, above);
  vSun = vec2(survey.r, 1.0 - 0.65 * under);
  vAmbient = ambientOn(normal) * survey.g * underCanopy(under);
  vClear = clearness(offset);
  vAir = airColour(normalize(offset)) * (1.0 - vClear);
}
`;

export const PLANT_FRAGMENT_HEAD: string = /* glsl */ `
${FRAGMENT_HEAD}
varying vec3 vColour, vClear, vAir, vAmbient;
varying vec2 vSun;

float coverOf(float alpha) {
  return saturate((alpha - ${ALPHA_CUTOFF}) / max(fwidth(alpha), 1e-3) + 0.5);
}

// Thin leaves pass light: their far side is lit, and against the sun they glow yellow.
vec3 shadePlant(vec3 albedo, vec3 normal, float leafy, float sunward) {
  float facing = dot(normal, sunDirection);
  float against = 0.5 + 0.5 * dot(normalize(vOffset), sunDirection);
  vec3 direct = vec3(mix(max(facing, 0.0), max(0.36 + 0.64 * facing, 0.3), leafy));
  direct += leafy * against * against * against * vec3(0.95, 0.9, 0.3);
  float sun = vSun.x * sunlight(vOffset, sunward, vSun.y);
  // Light that has passed through other leaves keeps a crown's shade from going black.
  direct = direct * sun + leafy * vSun.x * vec3(0.11, 0.11, 0.03);
  return albedo * (sunColour * direct + vAmbient + lamplight(vOffset, normal)) * vClear + vAir;
}
`;

const VERTEX = /* glsl */ `
${PLANT_VERTEX_HEAD}
${SWAY}
attribute vec4 wind;
attribute vec3 colour;
attribute float leafy;
uniform vec3 plant;
varying vec3 vUv, vNormal;

void main() {
  float c = cos(traits.x), s = sin(traits.x);
  mat3 turn = mat3(c, 0.0, -s, 0.0, 1.0, 0.0, s, 0.0, c);
  vec3 bent = position + swayOf(position, normal, wind, turn, seat.xz + modelMatrix[3].xz, plant.x, windVelocity, time);
  vec3 transformed = seat.xyz + turn * bent * seat.w;
  vNormal = turn * normal;
  vUv = vec3(uv, leafy);
  // Shadows are cast by a coarser mesh, which must not shade this one where the two nearly meet.
  vec3 shadowSide = sunDirection * (0.04 + leafy * 0.035 * plant.x) + vNormal * (1.0 - leafy) * 0.1;
  ${PLACE_VERTEX}
  #ifndef SHADOW
    vColour = colour * mix(vec3(1.0), ownTint(), 0.3 + 0.7 * leafy);
    lightPlant(vOffset, vNormal, bent.y * seat.w);
  #endif
}
`;

const FRAGMENT = /* glsl */ `
${PLANT_FRAGMENT_HEAD}
uniform sampler2D barkMap, leafMap;
// Its height and radius, and 1 if its leaves have true normals.
uniform vec3 plant;
varying vec3 vUv, vNormal;

void main() {
  vec4 texel;
  if (vUv.z > 0.5) texel = texture(leafMap, vUv.xy);
  else texel = vec4(texture(barkMap, vUv.xy).rgb, 1.0);
  float cover = coverOf(texel.a);
  if (cover < 0.1) discard;
  vec3 normal = normalize(vNormal) * (plant.z > 0.0 && !gl_FrontFacing ? -1.0 : 1.0);
  gl_FragColor = vec4(shadePlant(texel.rgb * vColour, normal, vUv.z, 0.6 * plant.y), cover);
  ${FINISH}
}
`;

const SHADOW_FRAGMENT = /* glsl */ `
uniform sampler2D leafMap;
varying vec3 vUv;

void main() {
  if (texture(leafMap, vUv.xy).a < ${ALPHA_CUTOFF} && vUv.z > 0.5) discard;
  gl_FragColor = vec4(1.0);
}
`;

export function plantMaterials(
  shared: SharedUniforms,
  own: Record<string, IUniform>,
): [ShaderMaterial, ShaderMaterial] {
  return [
    litMaterial(shared, own, { ...CUT_OUT, vertexShader: VERTEX, fragmentShader: FRAGMENT }),
    new ShaderMaterial({
      uniforms: { ...shared, ...own },
      defines: { SHADOW: true },
      vertexShader: VERTEX.replace('#include <shadowmap_vertex>', ''),
      fragmentShader: SHADOW_FRAGMENT,
    }),
  ];
}
