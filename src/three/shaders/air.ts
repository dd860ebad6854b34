/** The sky, the haze and the light that all surfaces share. An `offset` runs from the eye, in the scene's axes. */
export const AIR: string = /* glsl */ `
uniform float time;
uniform vec2 windVelocity;
uniform vec3 sunDirection, sunColour, skyLight, zenithColour, horizonColour, season, sea;
uniform vec4 haze, edge, surveyFrame;
uniform sampler2D noiseMap, surveyMap;

vec3 fromSrgb(vec3 colour) {
  return colour * (colour * (colour * 0.305306 + 0.682171) + 0.012523);
}

vec3 airColour(vec3 ray) {
  float toward = max(0.0, dot(ray, sunDirection));
  toward *= toward;
  toward *= toward;
  return horizonColour + sunColour * toward * (0.1 + 0.14 * toward * toward);
}

vec3 skyColour(vec3 ray) {
  float up = max(ray.y, 0.0);
  return mix(zenithColour, airColour(ray), 0.72 * exp(-7.0 * up) + 0.28 * exp(-1.6 * up));
}

// The share of a surface's light that reaches the eye.
vec3 clearness(vec3 offset) {
  float range = length(offset);
  float from = max(0.0, cameraPosition.y - haze.y) / haze.z;
  float to = max(0.0, cameraPosition.y + offset.y - haze.y) / haze.z;
  float thickness = abs(to - from) < 0.01 ? exp(-from) : (exp(-from) - exp(-to)) / (to - from);
  float depth = haze.x * range * thickness;
  vec3 clear = exp(-depth * vec3(0.72, 0.92, 1.3) - haze.w * range / (range + 260.0));
  if (sea.z > 0.0) clear *= smoothstep(sea.z, 0.55 * sea.z, length(offset.xz));
  return clear;
}

vec3 hazed(vec3 colour, vec3 offset) {
  return mix(airColour(normalize(offset)), colour, clearness(offset));
}

// Sunlight, skylight, and the height of the land and its woods above the sea.
vec3 surveyAt(vec2 place) {
  return textureLod(surveyMap, (place + surveyFrame.xy) * surveyFrame.zw, 0.0).rgb;
}

vec3 ambientOn(vec3 normal) {
  vec3 bounced = vec3(0.085, 0.095, 0.05) * (sunColour * sunDirection.y + skyLight);
  return mix(bounced, skyLight, 0.5 + 0.5 * normal.y);
}

// Under trees the sky's light is weaker, and green from passing through leaves.
vec3 underCanopy(float cover) {
  return mix(vec3(1.0), vec3(0.74, 0.76, 0.42), cover);
}
`;

/** Declarations for a vertex shader that ends with `PLACE_VERTEX`. */
export const VERTEX_HEAD: string = /* glsl */ `
#include <common>
#include <shadowmap_pars_vertex>
varying vec3 vOffset;
`;

/** Draws the object's point `transformed`. Shadows are looked up a little along `shadowSide`. */
export const PLACE_VERTEX: string = /* glsl */ `
vec4 mvPosition = modelViewMatrix * vec4(transformed, 1.0);
gl_Position = projectionMatrix * mvPosition;
vOffset = mvPosition.xyz * mat3(viewMatrix);
vec4 worldPosition = modelMatrix * vec4(transformed + shadowSide, 1.0);
vec3 transformedNormal = vec3(0.0, 1.0, 0.0);
#include <shadowmap_vertex>
`;

/** `AIR`, with the shadows of plants and of other objects. */
export const FRAGMENT_HEAD: string = /* glsl */ `
#include <common>
#include <packing>
#include <lights_pars_begin>
#include <shadowmap_pars_fragment>
#include <shadowmask_pars_fragment>
${AIR}
uniform highp sampler2DShadow farShadowMap;
uniform mat4 farShadowMatrix;
uniform float nearShadowReach, farShadowTexel;
varying vec3 vOffset;

// The far map holds flat pictures of trees, so a point must be sunward metres behind one to be in its shadow.
// Beyond that map, the light is the guess.
float farSunlight(vec3 offset, float sunward, float guess) {
  vec3 at = (farShadowMatrix * vec4(cameraPosition + offset + sunDirection * sunward, 1.0)).xyz;
  float within = smoothstep(0.5, 0.42, length(at.xy - 0.5));
  if (farShadowTexel == 0.0 || within == 0.0) return guess;
  vec3 aside = vec3(0.55, 0.35, 0.0) * farShadowTexel;
  return mix(guess, 0.5 * (textureLod(farShadowMap, at + aside, 0.0) + textureLod(farShadowMap, at - aside, 0.0)), within);
}

float sunlight(vec3 offset, float sunward, float guess) {
  float near = smoothstep(1.0, 0.8, length(offset) / (nearShadowReach + 1e-6));
  float light = near < 1.0 ? farSunlight(offset, sunward, guess) : 0.0;
  if (near > 0.0) light = mix(light, getShadowMask(), near);
  return light;
}

// A game's own point lights.
vec3 lamplight(vec3 offset, vec3 normal) {
  vec3 light = vec3(0.0);
  #if NUM_POINT_LIGHTS > 0
    IncidentLight lamp;
    for (int i = 0; i < NUM_POINT_LIGHTS; i++) {
      getPointLightInfo(pointLights[i], mat3(viewMatrix) * offset, lamp);
      light += lamp.color * RECIPROCAL_PI * saturate(dot(mat3(viewMatrix) * normal, lamp.direction));
    }
  #endif
  return light;
}
`;

export const FINISH: string = /* glsl */ `
#include <tonemapping_fragment>
#include <colorspace_fragment>
`;
