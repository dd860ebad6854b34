import { CustomBlending, DoubleSide, OneFactor, type ShaderMaterialParameters, ZeroFactor } from 'three';
import { ALPHA_CUTOFF } from '../../plants/textures.js';
import { AIR, FAR_SHADOW, VERTEX_HEAD } from './air.js';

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

/** A level of detail fades into the next over this last share of its reach. */
export const BLEND = 0.1;

/** The sun's light on a mass of leaves, or on wood, that faces along `normal` and is seen along `ray`. */
const MASS_LIGHT = /* glsl */ `
// What a leaf adds to the colour of the light that passes through it.
const vec3 THROUGH_LEAF = vec3(1.25, 1.35, 0.55);

vec3 massLight(vec3 normal, vec3 ray, vec3 sun, float leafy) {
  float facing = dot(normal, sun), against = 0.5 + 0.5 * dot(ray, sun);
  float open = 0.3 + 0.7 * saturate(0.45 + 0.75 * facing);
  return mix(vec3(max(facing, 0.0)), open * (0.72 - 0.45 * against + 0.4 * against * against * THROUGH_LEAF), leafy);
}

// The share of the sun that a crown's other leaves let by, where no shadow map is fine enough to tell.
float unshaded(vec3 normal, vec3 sun) {
  return 0.07 + 0.68 * saturate(0.3 + 0.85 * dot(normal, sun));
}
`;

/** What meshes and impostors of plants share, so that one turns into the other unseen. */
export const PLANT_VERTEX_HEAD: string = /* glsl */ `
${VERTEX_HEAD}
${AIR}
${FAR_SHADOW}
${MASS_LIGHT}
// What reaches the eye of the light in shade, of the sun's on a surface that faces it, and of the air's own.
varying vec3 vShade, vSun, vAir;

// No two plants have quite the same green.
vec3 ownTint(vec4 seat, vec4 traits) {
  vec2 chance = fract(traits.x * vec2(17.31, 43.77) + seat.w * 91.3) - 0.5;
  return (1.0 + 0.3 * chance.x) * vec3(0.97 + 0.16 * chance.y, 0.97, 1.05 - 0.2 * chance.y);
}

// under is how much canopy is overhead.
void lightPlant(vec3 colour, vec3 normal, float leafy, float under) {
  vec4 survey = surveyAt(cameraPosition.xz + vOffset.xz);
  vec3 clear = clearness(vOffset);
  // Light that has passed through other leaves keeps a crown's shade from going black.
  vec3 scattered = leafy * survey.r * vec3(0.09, 0.095, 0.05) * (1.0 + 0.4 * woodland) * (1.0 - 0.7 * under) * sunColour;
  // Wood stands over sunlit ground and among lit leaves, and gets the light that they scatter.
  vec3 ambient = ambientOn(normal) * (1.0 + (1.0 - leafy) * woodland * 0.5 * dot(normal, sunDirection));
  ambient += (1.0 - leafy) * survey.r * (0.06 - 0.04 * normal.y) * sunColour;
  vShade = colour * clear * (ambient * survey.g * underCanopy(under) + scattered);
  // From afar, woods show the lie of the land under them.
  float relief = mix(1.0, 0.85 * survey.a, fade(150.0, 900.0, length(vOffset)));
  vSun = colour * clear * sunColour * survey.r * relief;
  vAir = veilColour(vOffset) * (1.0 - clear);
}

// A low plant stands among others, which shade it, most at its foot. level is the share of its height.
float swardShade(vec4 traits, float height, float level) {
  return mix(1.0, 0.55 + 0.4 * saturate(level), fade(1.6, 1.0, height) * step(fract(traits.z), 0.0));
}

float canopyOver(vec4 traits, float height) {
  return traits.w * fade(15.0, 3.0, height);
}
`;

/** One level of detail gives way to the next in patches that keep their place on the plant, so no screen pattern shows. */
export const PATCHES: string = /* glsl */ `
// From 0 up to 1, and the same throughout each unit cube.
float patchAt(vec3 place) {
  vec3 mixed = fract(floor(place) * vec3(0.1031, 0.103, 0.0973));
  mixed += dot(mixed, mixed.yzx + 33.33);
  return fract((mixed.x + mixed.y) * mixed.z);
}
`;

export const PLANT_FRAGMENT_HEAD: string = /* glsl */ `
#include <common>
${PATCHES}
${MASS_LIGHT}
uniform vec3 sunDirection;
varying vec3 vShade, vSun, vAir;

float coverOf(float alpha) {
  return saturate((alpha - ${ALPHA_CUTOFF}) / max(fwidth(alpha), 1e-3) + 0.5);
}
`;
