import { SKY_COLUMNS, SKY_ROWS } from '../atmosphere.js';

/** The sky, the haze and the light that all surfaces share. An `offset` runs from the eye, in the scene's axes. */
export const AIR: string = /* glsl */ `
uniform float time, woodland, mirroring;
uniform vec2 windVelocity, season;
uniform vec3 sunDirection, sunColour, skyLight, groundColour, sea;
uniform vec4 haze, edge, surveyFrame;
uniform sampler2D noiseMap, surveyMap, skyMap;

// smoothstep, but defined for edges in either order.
float fade(float from, float to, float value) {
  float share = clamp((value - from) / (to - from), 0.0, 1.0);
  return share * share * (3.0 - 2.0 * share);
}

vec3 fromSrgb(vec3 colour) {
  return colour * (colour * (colour * 0.305306 + 0.682171) + 0.012523);
}

vec3 skyColour(vec3 ray) {
  float toward = dot(ray.xz, sunDirection.xz) / (length(ray.xz) * length(sunDirection.xz) + 1e-6);
  vec2 size = vec2(${SKY_COLUMNS}.0, ${SKY_ROWS}.0), place = vec2(acos(clamp(toward, -1.0, 1.0)) / PI, sqrt(max(ray.y, 0.0)));
  return textureLod(skyMap, (place * (size - 1.0) + 0.5) / size, 0.0).rgb;
}

// Haze has the colour of the sky just over the horizon, and of the horizon itself where the two meet.
vec3 airColour(vec3 ray) {
  return skyColour(vec3(ray.x, min(abs(ray.y), 0.06), ray.z));
}

// The share of a surface's light that reaches the eye.
vec3 clearness(vec3 offset) {
  float range = length(offset);
  float from = max(0.0, cameraPosition.y - haze.y) / haze.z;
  float to = max(0.0, cameraPosition.y + offset.y - haze.y) / haze.z;
  float thickness = abs(to - from) < 0.01 ? exp(-from) : (exp(-from) - exp(-to)) / (to - from);
  float depth = haze.x * range * thickness;
  vec3 clear = exp(-depth * vec3(0.72, 0.92, 1.3) - haze.w * (1.0 + 3.0 * woodland) * range / (range + 260.0));
  if (sea.z > 0.0) clear *= fade(sea.z, 0.55 * sea.z, length(offset.xz));
  return clear;
}

// The colour of the air in front of a surface. In woods it is lit through leaves.
vec3 veilColour(vec3 offset) {
  vec3 air = airColour(normalize(offset));
  return mix(air, air * vec3(0.82, 0.78, 0.42), woodland * fade(600.0, 150.0, length(offset)));
}

vec3 hazed(vec3 colour, vec3 offset) {
  return mix(airColour(normalize(offset)), colour, clearness(offset));
}

// Positive under a cloud, and more under a tall one. The place is in kilometres.
float cloudCover(vec2 place) {
  place -= 0.002 * time * windVelocity;
  return 0.62 * textureLod(noiseMap, place / 30.0 + vec2(0.31, 0.12), 0.0).r + 0.38 * textureLod(noiseMap, place / 11.0, 0.0).g - 0.55;
}

// Sunlight, skylight, nothing, and how much the land faces the sun.
vec4 surveyAt(vec2 place) {
  vec4 survey = textureLod(surveyMap, (place + surveyFrame.xy) * surveyFrame.zw, 0.0);
  // Clouds shade only the distance, and only for an eye near the ground: they must not hide what is being looked at.
  float clouded = min(1.0, 20.0 * haze.w) * fade(700.0, 1800.0, distance(place, cameraPosition.xz));
  survey.r *= 1.0 - 0.8 * clouded * fade(0.0, 0.05, cloudCover(0.001 * place + 1.4 * sunDirection.xz / max(0.2, sunDirection.y)));
  return survey;
}

vec3 ambientOn(vec3 normal) {
  vec3 bounced = groundColour * (sunColour * sunDirection.y + skyLight);
  return mix(bounced, skyLight, 0.5 + 0.5 * normal.y) * (1.0 + 1.15 * woodland);
}

// Under trees the sky's light is weaker, and green from passing through leaves.
vec3 underCanopy(float cover) {
  return mix(vec3(1.0), vec3(0.8, 0.72, 0.42), cover);
}
`;

/** Declarations for a vertex shader that uses `PLACE_VERTEX`. */
export const VERTEX_HEAD: string = /* glsl */ `
#include <common>
#include <shadowmap_pars_vertex>
varying vec3 vOffset;
`;

/** Draws the object's point `transformed`. Near shadows are looked up a little along `shadowSide`. */
export const PLACE_VERTEX: string = /* glsl */ `
vec4 mvPosition = modelViewMatrix * vec4(transformed, 1.0);
gl_Position = projectionMatrix * mvPosition;
vOffset = mvPosition.xyz * mat3(viewMatrix);
#ifdef NEAR
  vec4 worldPosition = modelMatrix * vec4(transformed + shadowSide, 1.0);
  vec3 transformedNormal = vec3(0.0, 1.0, 0.0);
  #include <shadowmap_vertex>
#endif
`;

export const FAR_SHADOW: string = /* glsl */ `
uniform highp sampler2DShadow farShadowMap;
uniform mat4 farShadowMatrix;
uniform float nearShadowReach, farShadows;

// The map holds flat pictures of trees, so a point must be sunward metres behind one to be in its shadow.
// Beyond the map, the light is the guess.
float farSunlight(vec3 offset, float sunward, float guess) {
  vec3 at = (farShadowMatrix * vec4(cameraPosition + offset + sunDirection * sunward, 1.0)).xyz;
  return mix(guess, textureLod(farShadowMap, at, 0.0), farShadows * fade(0.5, 0.42, length(at.xy - 0.5)));
}

// How far the sun's own shadow map holds here.
float nearShare(vec3 offset) {
  return fade(1.0, 0.8, length(offset) / (nearShadowReach + 1e-6));
}
`;

/** The scene's own shadows and point lights. */
export const NEAR_LIGHT: string = /* glsl */ `
#include <packing>
#include <lights_pars_begin>
#include <shadowmap_pars_fragment>
#include <shadowmask_pars_fragment>

// One filtered tap, where three.js takes five. Leaves lie many deep, so each tap is paid for many times over.
float nearSunlight(float aside) {
  #if defined(USE_SHADOWMAP) && defined(SHADOWMAP_TYPE_PCF) && NUM_DIR_LIGHT_SHADOWS == 1
    vec2 shift = aside * vec2(0.6, 0.4) / directionalLightShadows[0].shadowMapSize;
    return textureLod(directionalShadowMap[0], vDirectionalShadowCoord[0].xyz + vec3(shift, 0.0), 0.0);
  #else
    return getShadowMask();
  #endif
}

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

export const TONE_MAPPING: string = /* glsl */ `
#include <tonemapping_fragment>
#include <colorspace_fragment>
`;
