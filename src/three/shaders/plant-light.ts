import { CustomBlending, DoubleSide, OneFactor, type ShaderMaterialParameters, ZeroFactor } from 'three';
import { ALPHA_CUTOFF } from '../../plants/textures.js';
import { AIR, FAR_SHADOW, VERTEX_HEAD } from './air.js';
import { BEDROCK } from './soil.js';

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
const vec3 THROUGH_LEAF = vec3(1.5, 1.45, 0.45);

vec3 massLight(vec3 normal, vec3 ray, vec3 sun, float leafy) {
  float facing = dot(normal, sun), against = 0.5 + 0.5 * dot(ray, sun);
  float open = 0.3 + 0.7 * saturate(0.45 + 0.75 * facing);
  return mix(vec3(max(facing, 0.0)), open * (0.72 - 0.45 * against + 0.4 * against * against * THROUGH_LEAF), leafy);
}

// The share of the sun that a crown's other leaves let by, where no shadow map is fine enough to tell.
float unshaded(vec3 normal, vec3 sun) {
  return 0.12 + 0.68 * saturate(0.35 + 0.8 * dot(normal, sun));
}
`;

/** What meshes and impostors of plants share, so that one turns into the other unseen. */
export const PLANT_VERTEX_HEAD: string = /* glsl */ `
${VERTEX_HEAD}
${AIR}
${FAR_SHADOW}
${BEDROCK}
${MASS_LIGHT}
// What reaches the eye of the light in shade, of the sun's on a surface that faces it, and of the air's own.
varying vec3 vShade, vSun, vAir;

// No two plants have quite the same green.
vec3 ownTint(vec4 seat, vec4 traits) {
  vec2 chance = fract(traits.x * vec2(17.31, 43.77) + seat.w * 91.3) - 0.5;
  return (1.0 + 0.3 * chance.x) * vec3(1.0 + 0.24 * chance.y, 1.0, 1.0 - 0.2 * chance.y);
}

// The factor that turns grey stone into the rock that it lies on; 1 for all else.
vec3 stoneTint(vec4 traits) {
  float mark = fract(traits.z);
  return mark > 0.0 ? mix(vec3(1.0), bedrock(0.5, 2.0 * mark - 0.5) / 0.2, 0.85) : vec3(1.0);
}

// under is how much canopy is overhead.
void lightPlant(vec3 colour, vec3 normal, float leafy, float under) {
  vec4 survey = surveyAt(cameraPosition.xz + vOffset.xz);
  vec3 clear = clearness(vOffset);
  // Light that has passed through other leaves keeps a crown's shade from going black.
  vec3 scattered = leafy * survey.r * vec3(0.11, 0.105, 0.04) * (1.0 + 1.2 * woodland) * (1.0 - 0.7 * under) * sunColour;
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

/** An even spread of thresholds from 0 to 1 over the screen (Jimenez's interleaved gradient noise). */
export const DITHER: string = /* glsl */ `
float dither(float turn) {
  return fract(52.9829189 * fract(dot(gl_FragCoord.xy + turn * vec2(47.0, 17.0), vec2(0.06711056, 0.00583715))));
}
`;

export const PLANT_FRAGMENT_HEAD: string = /* glsl */ `
#include <common>
${DITHER}
${MASS_LIGHT}
uniform vec3 sunDirection;
varying vec3 vShade, vSun, vAir;

float coverOf(float alpha) {
  return saturate((alpha - ${ALPHA_CUTOFF}) / max(fwidth(alpha), 1e-3) + 0.5);
}
`;

/** How far a colour is that of bare grey stone, and not of moss, snow or a stone with a colour of its own. */
export const GREYNESS: string = /* glsl */ `
float greyness(vec3 colour) {
  float most = max(colour.r, max(colour.g, colour.b)), least = min(colour.r, min(colour.g, colour.b));
  return saturate(5.0 * least / (most + 1e-4) - 2.0) * saturate(4.5 - 5.0 * most);
}
`;
