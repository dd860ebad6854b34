import { LAYER_ROWS } from '../uniforms.js';

/** How a material is drawn. From 0 to 1 it is loose ground, and the number is the strength of its enlarged copies. */
export const MANNER = { regular: -1, bedrock: 2, usualRock: 3 } as const;

/**
 * A material's texture at a place: loose ground near and far, and bedrock at many scales.
 * Loops test at their end, since SwiftShader runs a `for` once too often. Such a loop must turn as often for every pixel,
 * or it loses the results of those that left early.
 */
export const GRAIN: string = /* glsl */ `
uniform highp sampler2DArray layerColourMap, layerNormalMap;
uniform vec4 layerMeans[${LAYER_ROWS}], layerTraits[${LAYER_ROWS}];

// place is in metres; across and down are its change from pixel to pixel, and pixel their size.
struct Spot { vec3 place, across, down, normal; float pixel, range; vec4 broad, middling, fine; };
// tone is a factor on the colour, and bump is added to the normal. open and lit are the shares of sky and sun.
struct Grain { vec3 tone, bump; float height, open, lit, rough; };
const Grain PLAIN = Grain(vec3(1.0), vec3(0.0), 0.45, 1.0, 1.0, 0.9);

Grain mixed(Grain a, Grain b, float share) {
  vec4 rest = mix(vec4(a.height, a.open, a.lit, a.rough), vec4(b.height, b.open, b.lit, b.rough), share);
  return Grain(mix(a.tone, b.tone, share), mix(a.bump, b.bump, share), rest.x, rest.y, rest.z, rest.w);
}

void layOver(inout Grain under, Grain over, float strength) {
  under.tone *= mix(vec3(1.0), over.tone, strength);
  under.bump += strength * over.bump;
  under.open *= mix(1.0, over.open, strength);
  under.lit *= mix(1.0, over.lit, min(1.0, 1.3 * strength));
  under.height += 0.6 * strength * (over.height - 0.45);
}

// The second's share where two textures meet, so that the higher parts of each show.
float byHeight(float share, float first, float second, float softness) {
  return fade(-softness, softness, (2.0 * share - 1.0) * (0.55 + softness) + 4.0 * share * (1.0 - share) * (second - first));
}

// A picture's right and down, when it is laid on from the east, from above or from the south.
mat2x3 planeFacing(int axis) {
  return mat2x3(axis == 0 ? vec3(0.0, 0.0, 1.0) : vec3(1.0, 0.0, 0.0), axis == 1 ? vec3(0.0, 0.0, 1.0) : vec3(0.0, -1.0, 0.0));
}

Grain tileAt(Spot spot, int layer, mat2x3 plane, float metres, vec2 shift) {
  vec4 traits = layerTraits[layer];
  vec3 at = vec3(spot.place * plane / metres + shift, traits.x);
  vec2 across = spot.across * plane / metres, down = spot.down * plane / metres;
  vec4 colour = textureGrad(layerColourMap, at, across, down), surface = textureGrad(layerNormalMap, at, across, down);
  vec2 tilt = (2.0 * surface.xy - 1.0) * vec2(1.0, -1.0);
  tilt *= inversesqrt(max(0.2, 1.0 - dot(tilt, tilt)));
  Grain grain = Grain(colour.rgb / layerMeans[layer].rgb, plane * tilt, colour.a, surface.z, 1.0, surface.w * traits.z);
  return grain;
}

Grain shadedTileAt(Spot spot, int layer, mat2x3 plane, float metres, vec2 shift) {
  Grain grain = tileAt(spot, layer, plane, metres, shift);
  #ifdef FINE
    // Whatever stands higher on the sun's side casts a shadow.
    float rise = max(0.1, dot(sunDirection, spot.normal)), blur = log2(max(1.0, 512.0 * spot.pixel / metres));
    vec2 at = spot.place * plane / metres + shift, sunward = (sunDirection - rise * spot.normal) * plane * layerTraits[layer].y / rise;
    float near = textureLod(layerColourMap, vec3(at + 0.07 * sunward, layerTraits[layer].x), blur).a - 0.07;
    float far = textureLod(layerColourMap, vec3(at + 0.21 * sunward, layerTraits[layer].x), blur).a - 0.21;
    grain.lit = 1.0 - fade(-0.02, 0.05, max(near, far) - grain.height) * fade(4.0, 3.0, blur);
  #endif
  return grain;
}

Grain looseGrain(Spot spot, int layer) {
  float metres = layerMeans[layer].a, manner = layerTraits[layer].w;
  Grain grain = PLAIN;
  if (metres == 0.0) return grain;
  vec3 facing = abs(spot.normal) * vec3(1.0, 1.25, 1.0) + 0.4 * (spot.fine.rgb - 0.5);
  mat2x3 plane = planeFacing(facing.y > max(facing.x, facing.z) ? 1 : facing.x > facing.z ? 0 : 2);
  #ifdef NEAR
    // Each band between two contours of a noise has its own shift, which hides the tiling.
    float band = manner < 0.0 ? 0.0 : 7.0 * spot.fine.g + 5.0 * spot.middling.r;
    #ifdef FINE
      float next = fade(0.7, 1.0, fract(band));
      grain = shadedTileAt(spot, layer, plane, metres, floor(band) * vec2(0.382, 0.724));
      if (next > 0.0) {
        Grain other = shadedTileAt(spot, layer, plane, metres, ceil(band) * vec2(0.382, 0.724));
        grain = mixed(grain, other, byHeight(next, grain.height, other.height, 0.12));
      }
    #else
      grain = tileAt(spot, layer, plane, metres, floor(band) * vec2(0.382, 0.724));
    #endif
    grain = mixed(PLAIN, grain, fade(grainReach, 0.5 * grainReach, spot.range));
  #endif
  #ifdef FINE
    // From afar a pebble of an enlarged copy is a stone, and a tuft a bush. Two sizes show at a time.
    float level = clamp(0.5 * log2(spot.range / (2.4 * metres)), 0.0, 3.5);
    int turn = 0;
    do {
      float size = max(1.0, floor(level)) + float(turn);
      vec2 bend = size < 2.0 ? 0.5 * spot.middling.rg : 0.8 * spot.broad.rg;
      Grain large = tileAt(spot, layer, plane, metres * exp2(2.0 * size), bend + 0.37 * size);
      layOver(grain, large, max(0.0, manner) * sqrt(saturate(1.0 - abs(level - size))) * (size < 3.0 ? 0.85 : 0.5));
    } while (++turn < 2);
  #endif
  return grain;
}

#ifdef FINE
  const float ROCK_SCALES = 3.0;
#else
  const float ROCK_SCALES = 2.0;
#endif

// Each scale is four times the last. The finest fades out, and a coarser one in, as the eye draws back.
Grain rockFace(Spot spot, int layer, int axis) {
  float metres = layerMeans[layer].a;
  float level = clamp(0.5 * log2(spot.range * 0.6 / (ROCK_SCALES - 1.0) / metres), -1.6, 1.6), first = floor(level);
  Grain grain = PLAIN;
  float scale = 0.0;
  do {
    float size = metres * exp2(2.0 * (first + scale));
    // Slow bends keep the tiles from lining up.
    vec2 bend = (size < 10.0 ? 0.9 * spot.middling.rg : vec2(0.0)) + (spot.broad.rg - 0.5) * vec2(1.0, 0.45) * min(3.0, 110.0 / size);
    Grain one = shadedTileAt(spot, layer, planeFacing(axis), size, bend + 0.29 * (first + scale));
    layOver(grain, one, scale == 0.0 ? 0.9 * fade(1.0, 0.4, level - first) : scale == ROCK_SCALES - 1.0 ? 0.9 * fade(0.0, 0.4, level - first) : 0.9);
    grain.rough = one.rough;
  } while (++scale < ROCK_SCALES);
  return grain;
}

// Rock is drawn from the two sides that it most faces, so that no cliff smears it.
Grain rockGrain(Spot spot, int layer) {
  if (layerMeans[layer].a == 0.0) return PLAIN;
  vec3 facing = abs(spot.normal) * vec3(1.0, 0.72, 1.0);
  int most = facing.x > max(facing.y, facing.z) ? 0 : facing.y > facing.z ? 1 : 2;
  Grain grain = rockFace(spot, layer, most);
  #ifdef FINE
    int second = facing[(most + 1) % 3] > facing[(most + 2) % 3] ? (most + 1) % 3 : (most + 2) % 3;
    float share = 0.5 * fade(0.12, 0.0, facing[most] - facing[second]);
    if (share > 0.0) {
      Grain other = rockFace(spot, layer, second);
      grain = mixed(grain, other, byHeight(share, grain.height, other.height, 0.15));
    }
  #endif
  return grain;
}
`;
