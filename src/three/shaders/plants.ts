import { type IUniform, ShaderMaterial } from 'three';
import { ALPHA_CUTOFF } from '../../plants/textures.js';
import { SWAY } from '../plant-material.js';
import type { SharedUniforms } from '../uniforms.js';
import { NEAR_LIGHT, PLACE_VERTEX, TONE_MAPPING } from './air.js';
import { litMaterial } from './lit-material.js';
import { CUT_OUT, PATCHES, PLANT_FRAGMENT_HEAD, PLANT_VERTEX_HEAD } from './plant-light.js';

const VERTEX = /* glsl */ `
${PLANT_VERTEX_HEAD}
${SWAY}
// Place and scale; then yaw, form, variant, and how wooded the ground is.
attribute vec4 seat, traits;
// The ground's rise along X and Z, and the range of the patches that this level draws.
attribute vec4 setting;
attribute vec4 wind;
attribute vec3 colour;
attribute float leafy;
// Its height and radius, 1 if its leaves have true normals, and how far sunward its leaves look for shadows.
uniform vec4 plant;
uniform float patchSize;
varying vec3 vUv, vNormal;
// The far map's sunlight, and the share that the near map decides.
varying vec2 vLit;
flat varying vec2 vBlend;
varying vec3 vPatch;

void main() {
  float c = cos(traits.x), s = sin(traits.x);
  mat3 turn = mat3(c, 0.0, -s, 0.0, 1.0, 0.0, s, 0.0, c);
  vec3 bent = position + swayOf(position, normal, wind, turn, seat.xz + modelMatrix[3].xz, plant.x, windVelocity, time);
  vec3 transformed = turn * bent * seat.w;
  vNormal = turn * normal;
  if (fract(traits.z) > 0.0) {
    // A stone or a log lies on the slope.
    vec3 up = normalize(vec3(-setting.x, 1.0, -setting.y)), east = normalize(vec3(1.0, setting.x, 0.0));
    mat3 lean = mat3(east, up, cross(east, up));
    transformed = lean * transformed;
    vNormal = lean * vNormal;
  } else {
    // Roots and low leaves follow the slope, while stems stay upright.
    transformed.y += fade(1.5, 0.0, position.y) * dot(setting.xy, transformed.xz);
  }
  transformed += seat.xyz;
  vUv = vec3(uv, leafy);
  vBlend = setting.zw;
  vPatch = position / patchSize;
  vec3 shadowSide = sunDirection * (0.05 + leafy * plant.w) + vNormal * (1.0 - leafy) * 0.07;
  ${PLACE_VERTEX}
  #ifndef NEAR
    vec3 right = normalize(vec3(sunDirection.z, 0.0, -sunDirection.x));
    float inWoods = traits.w * step(10.0, plant.x);
    vNormal = vec3((transformed + modelMatrix[3].xyz) * mat2x3(right, cross(sunDirection, right)) / vec2(34.0, 22.0), inWoods * leafy);
  #else
    if (plant.z > 0.0 && dot(vNormal, vOffset) > 0.0) vNormal = -vNormal;
    float under = canopyOver(traits, bent.y * seat.w);
    vec3 tint = mix(vec3(1.0), ownTint(seat, traits), 0.3 + 0.7 * leafy);
    lightPlant(colour * tint * swardShade(traits, plant.x, position.y / plant.x), vNormal, leafy, under);
    vLit = vec2(farSunlight(vOffset, 0.7 * plant.y * seat.w, 1.0 - 0.65 * under), nearShare(vOffset));
  #endif
}
`;

const OUT_OF_BLEND = 'patchAt(vPatch) < vBlend.x || patchAt(vPatch) >= vBlend.y';

const FRAGMENT = /* glsl */ `
${PLANT_FRAGMENT_HEAD}
${NEAR_LIGHT}
uniform sampler2D barkMap, leafMap, barkNormalMap, leafNormalMap, barkSurfaceMap, leafSurfaceMap;
varying vec3 vUv, vNormal, vOffset;
varying vec2 vLit;
flat varying vec2 vBlend;
varying vec3 vPatch;

// Leans a normal by a texel of a normal map. The tangents come from how place and texture change across the screen.
vec3 leaned(vec3 normal, vec3 texel, vec3 across, vec3 down, vec4 uvSteps) {
  vec3 first = cross(down, normal), second = cross(normal, across);
  vec3 right = first * uvSteps.x + second * uvSteps.z, up = -(first * uvSteps.y + second * uvSteps.w);
  vec3 tilt = 2.0 * texel - 1.0;
  return normalize(tilt.x * right / (length(right) + 1e-20) + tilt.y * up / (length(up) + 1e-20) + tilt.z * normal);
}

// The sun's highlight on a dielectric, by GGX.
float highlight(vec3 normal, vec3 ray, float roughness) {
  vec3 between = normalize(sunDirection - ray);
  float spread = pow4(roughness), aligned = dot(normal, between), cosine = dot(sunDirection, between);
  float fresnel = 0.04 + 0.3 * pow4(1.0 - cosine);
  return saturate(dot(normal, sunDirection)) * fresnel * spread / (4.0 * pow2(aligned * aligned * (spread - 1.0) + 1.0) * max(0.3, cosine * cosine));
}

void main() {
  bool leaf = vUv.z > 0.5;
  vec3 across = dFdx(vOffset), down = dFdy(vOffset), ray = normalize(vOffset), mass = normalize(vNormal);
  vec4 steps = vec4(dFdx(vUv.xy), dFdy(vUv.xy)), texel;
  #ifdef NEEDLES
    // A sharper copy than usual and a soft edge keep shoots bristly, where a cut would clot them.
    texel = texture(leafMap, vUv.xy, -1.0);
    float cover = leaf ? saturate(2.1 * texel.a - 0.3) : 1.0;
  #else
    texel = texture(leafMap, vUv.xy, -0.3);
    float cut = coverOf(texel.a), cover = leaf ? cut : 1.0;
  #endif
  if (!leaf) texel = textureGrad(barkMap, vUv.xy, 0.6 * steps.xy, 0.6 * steps.zw);
  if (cover < 0.1 || ${OUT_OF_BLEND}) discard;
  vec3 direct = massLight(mass, ray, sunDirection, vUv.z), ambient = vec3(1.0), sheen = vec3(0.0), normal = mass;
  float sun = mix(vLit.x * (leaf ? unshaded(mass, sunDirection) : 1.0), nearSunlight(0.0), vLit.y);
  #ifdef MAPPED
    vec3 face = normalize(cross(across, down)), bump;
    // Occlusion, roughness, and translucency in the last.
    vec4 surface;
    if (leaf) {
      bump = textureGrad(leafNormalMap, vUv.xy, steps.xy, steps.zw).rgb;
      surface = textureGrad(leafSurfaceMap, vUv.xy, steps.xy, steps.zw);
      if (!gl_FrontFacing) bump.xy = 1.0 - bump.xy;
    } else {
      bump = textureGrad(barkNormalMap, vUv.xy, 0.6 * steps.xy, 0.6 * steps.zw).rgb;
      surface = textureGrad(barkSurfaceMap, vUv.xy, steps.xy, steps.zw);
    }
    normal = leaned(leaf ? face : mass, bump, across, down, steps);
    float facing = dot(normal, sunDirection), gloss = highlight(normal, ray, surface.g);
    if (leaf) {
      #ifdef CARDS
        // A card that is seen edge on would be a streak, so its leaves drop out one by one, the hindmost first.
        if (abs(dot(face, ray)) < 0.72 - 0.55 * surface.r) discard;
      #endif
      float against = saturate(dot(ray, sunDirection)), open = 0.4 + 0.6 * saturate(0.5 + dot(mass, sunDirection));
      vec3 through = surface.a * THROUGH_LEAF * saturate(0.15 - facing) * (0.9 + 0.7 * against * against);
      #ifdef NEEDLES
        // Needles stand all round their twig, so a spray has no face of its own.
        normal = normalize(normal - 0.75 * face + mass);
        facing = 0.3 + 0.35 * dot(normal, sunDirection);
        gloss = 0.0;
        // Snow, which alone has much blue, lies on top of a spray and does not show from below.
        texel.rgb = mix(texel.rgb, vec3(0.04, 0.065, 0.04), saturate(8.0 * texel.b - 0.5) * saturate(0.6 - 3.0 * face.y));
      #endif
      // Single leaves count near the eye, where the shadows are sharp enough for them.
      direct = mix(direct, open * (1.15 * max(facing, 0.0) + through), 0.3 + 0.55 * vLit.y);
      // From below, a leaf glows with the sky that is over it.
      ambient = surface.r * (1.25 + 0.35 * normal.y + 1.15 * surface.a * THROUGH_LEAF * saturate(0.15 - normal.y));
      sheen = 0.55 * open * gloss * sun * vSun + vShade * surface.r * (0.018 + 0.13 * pow4(1.0 - abs(dot(normal, ray)))) * saturate(0.4 + normal.y);
      // Far off, a card's leaves blur to one normal, and would shine as one sheet.
      sheen *= 0.2 + 0.8 * saturate(1.5 - length(vOffset) / 12.0);
      #ifdef NEEDLES
        sheen *= 0.25;
      #endif
    } else {
      // The walls of a furrow shade it from a low sun.
      direct = vec3(max(facing, 0.0) * saturate(0.6 + 4.0 * dot(mass, sunDirection)) * (0.45 + 0.6 * surface.r));
      ambient = vec3(surface.r * (1.15 + 0.8 * dot(normal - mass, vec3(0.0, 0.6, 0.0) + 0.5 * sunDirection - 0.5 * ray)));
      sheen = gloss * surface.r * sun * vSun;
    }
  #endif
  gl_FragColor = vec4(texel.rgb * (vShade * ambient + vSun * direct * sun + lamplight(vOffset, normal)) + sheen + vAir, cover);
  ${TONE_MAPPING}
}
`;

const SHADOW_FRAGMENT = /* glsl */ `
${PATCHES}
uniform sampler2D leafMap, noiseMap;
// The place across the sun's rays, and how far gaps in the canopy apply.
varying vec3 vUv, vNormal;
flat varying vec2 vBlend;
varying vec3 vPatch;

void main() {
  if ((texture(leafMap, vUv.xy).a < ${ALPHA_CUTOFF} && vUv.z > 0.5) || ${OUT_OF_BLEND}) discard;
  // Crowns grow without knowing of each other and overlap, and would let no sun through. Gaps that line up make its flecks.
  if (textureLod(noiseMap, vNormal.xy, 0.0).g > 1.0 - 0.44 * vNormal.z) discard;
  gl_FragColor = vec4(1.0);
}
`;

/** What a mesh's shader needs: normal and surface maps, leaves that are painted many to a card, and needles. */
export interface PlantParts {
  readonly MAPPED: boolean;
  readonly CARDS: boolean;
  readonly NEEDLES: boolean;
}

/** A plant's material, and that of its shadow. */
export function plantMaterials(
  shared: SharedUniforms,
  own: Record<string, IUniform>,
  parts: PlantParts,
): [ShaderMaterial, ShaderMaterial] {
  const defines = { NEAR: true, ...parts };
  return [
    litMaterial(shared, own, { ...CUT_OUT, defines, vertexShader: VERTEX, fragmentShader: FRAGMENT }),
    new ShaderMaterial({ uniforms: { ...shared, ...own }, vertexShader: VERTEX, fragmentShader: SHADOW_FRAGMENT }),
  ];
}
