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
import { AIR, FAR_SHADOW, FINISH, NEAR_LIGHT, PLACE_VERTEX, VERTEX_HEAD } from './air.js';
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

/** What meshes and pictures of plants share, so that one turns into the other unseen. Light is worked out by the vertex. */
export const PLANT_VERTEX_HEAD: string = /* glsl */ `
${VERTEX_HEAD}
${AIR}
${FAR_SHADOW}
// What reaches the eye of the light in shade, of the sun's, and of the air's own.
varying vec3 vShade, vSun, vAir;

// No two plants have quite the same green.
vec3 ownTint(vec4 seat, vec4 traits) {
  vec2 chance = fract(traits.x * vec2(17.31, 43.77) + seat.w * 91.3) - 0.5;
  return (1.0 + 0.36 * chance.x) * vec3(1.0 + 0.3 * chance.y, 1.0, 1.0 - 0.2 * chance.y);
}

// under is how much canopy is overhead, and glow how thin the foliage is against the sun.
void lightPlant(vec3 colour, vec3 normal, float leafy, float under, float glow) {
  vec4 survey = surveyAt(cameraPosition.xz + vOffset.xz);
  vec3 ray = normalize(vOffset), clear = clearness(vOffset);
  float facing = dot(normal, sunDirection), against = 0.5 + 0.5 * dot(ray, sunDirection);
  // Thin leaves pass light: their far side is lit, and against the sun they glow yellow.
  vec3 direct = vec3(mix(max(facing, 0.0), max(0.36 + 0.64 * facing, 0.3), leafy));
  direct += glow * against * against * against * vec3(0.95, 0.9, 0.3);
  // Light that has passed through other leaves keeps a crown's shade from going black.
  vec3 scattered = leafy * survey.r * vec3(0.07, 0.065, 0.02) * (1.0 + 1.2 * woodland) * (1.0 - 0.7 * under) * sunColour;
  // Bark is darker than leaves, and gets more of the light that they scatter, so that trunks stay readable.
  vec3 ambient = ambientOn(normal) * (1.0 + (1.0 - leafy) * woodland * (0.15 + 0.55 * facing));
  vShade = colour * clear * (ambient * survey.g * underCanopy(under) + scattered);
  // From afar, woods show the lie of the land under them.
  float relief = mix(1.0, 0.85 * survey.a, fade(150.0, 900.0, length(vOffset)));
  vSun = colour * clear * sunColour * direct * survey.r * relief;
  vAir = veilColour(vOffset) * (1.0 - clear);
}

float canopyOver(vec4 traits, float height) {
  return traits.w * fade(15.0, 3.0, height);
}
`;

export const PLANT_FRAGMENT_HEAD: string = /* glsl */ `
#include <common>
varying vec3 vShade, vSun, vAir;

// Seen in the mass, leaves are greyer than their paint, for each also mirrors the sky.
vec3 softened(vec3 colour) {
  return colour + max(0.0, colour.g - max(colour.r, colour.b)) * vec3(0.13, -0.16, 0.07);
}

float coverOf(float alpha) {
  return saturate((alpha - ${ALPHA_CUTOFF}) / max(fwidth(alpha), 1e-3) + 0.5);
}
`;

const VERTEX = /* glsl */ `
${PLANT_VERTEX_HEAD}
${SWAY}
// Place and scale; then yaw, asset, variant, and how wooded the ground is.
attribute vec4 seat, traits;
attribute vec4 wind;
attribute vec3 colour;
attribute float level;
// Its height and radius, and 1 if its leaves have true normals.
uniform vec3 plant;
varying vec3 vUv, vNormal;
// The far map's sunlight, and the share that the near map decides.
varying vec2 vLit;

void main() {
  float leafy = step(0.5, level), inWoods = traits.w * step(10.0, plant.x);
  float c = cos(traits.x), s = sin(traits.x);
  mat3 turn = mat3(c, 0.0, -s, 0.0, 1.0, 0.0, s, 0.0, c);
  vec3 bent = position + swayOf(position, normal, wind, turn, seat.xz + modelMatrix[3].xz, plant.x, windVelocity, time);
  vec3 transformed = seat.xyz + turn * bent * seat.w;
  vNormal = turn * normal;
  vUv = vec3(uv, leafy);
  // Shadows are cast by a coarser mesh, which must not shade this one where the two nearly meet.
  vec3 shadowSide = sunDirection * (0.08 + leafy * 0.035 * plant.x) + vNormal * (1.0 - leafy) * 0.1;
  ${PLACE_VERTEX}
  // In closed woods, trees lose their lowest leaves.
  if (leafy > 0.0 && level - 1.0 < inWoods * inWoods * (0.17 + 0.16 * fract(7.0 * traits.x + 131.0 * level))) gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
  #ifndef NEAR
    vec3 right = normalize(vec3(sunDirection.z, 0.0, -sunDirection.x));
    vNormal = vec3((transformed + modelMatrix[3].xyz) * mat2x3(right, cross(sunDirection, right)) / vec2(34.0, 22.0), inWoods * leafy);
  #else
    if (plant.z > 0.0 && dot(vNormal, vOffset) > 0.0) vNormal = -vNormal;
    float under = canopyOver(traits, bent.y * seat.w);
    lightPlant(colour * mix(vec3(1.0), ownTint(seat, traits), 0.3 + 0.7 * leafy), vNormal, leafy, under, leafy * (0.55 + 0.45 * woodland));
    vLit = vec2(farSunlight(vOffset, 0.7 * plant.y * seat.w, 1.0 - 0.65 * under), nearShare(vOffset));
  #endif
}
`;

const FRAGMENT = /* glsl */ `
${PLANT_FRAGMENT_HEAD}
${NEAR_LIGHT}
uniform sampler2D barkMap, leafMap;
varying vec3 vUv, vNormal, vOffset;
varying vec2 vLit;

void main() {
  vec4 texel;
  if (vUv.z > 0.5) texel = texture(leafMap, vUv.xy);
  else texel = vec4(texture(barkMap, vUv.xy).rgb, 1.0);
  float cover = coverOf(texel.a);
  if (cover < 0.1) discard;
  vec3 light = vShade + vSun * mix(vLit.x, nearSunlight(0.0), vLit.y) + lamplight(vOffset, vNormal);
  gl_FragColor = vec4(softened(texel.rgb) * light + vAir, cover);
  ${FINISH}
}
`;

const SHADOW_FRAGMENT = /* glsl */ `
uniform sampler2D leafMap, noiseMap;
// The place across the sun's rays, and how far gaps in the canopy apply.
varying vec3 vUv, vNormal;

void main() {
  // Crowns that were grown in the open overlap, and would let no sun through. Gaps that line up make its flecks.
  if (textureLod(noiseMap, vNormal.xy, 0.0).g > 1.0 - 0.47 * vNormal.z) discard;
  if (texture(leafMap, vUv.xy).a < ${ALPHA_CUTOFF} && vUv.z > 0.5) discard;
  gl_FragColor = vec4(1.0);
}
`;

export function plantMaterials(
  shared: SharedUniforms,
  own: Record<string, IUniform>,
): [ShaderMaterial, ShaderMaterial] {
  return [
    litMaterial(shared, own, { ...CUT_OUT, defines: { NEAR: true }, vertexShader: VERTEX, fragmentShader: FRAGMENT }),
    new ShaderMaterial({
      uniforms: { ...shared, ...own },
      vertexShader: VERTEX,
      fragmentShader: SHADOW_FRAGMENT,
    }),
  ];
}
