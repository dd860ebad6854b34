/** The colour and the small relief of dry ground, from its paint layers. */
export const SOIL: string = /* glsl */ `
uniform highp sampler2DArray layerColourMap, layerNormalMap;
uniform vec4 layerMeans[8];

// place is in metres; across and down are its change from pixel to pixel, and pixel their size.
struct Spot { vec3 place, across, down, normal; float pixel; vec4 broad, middling, fine; };
struct Blend { vec3 colour, bump; float total; };

// Where two layers meet, the higher parts of each show, so grass grows between stones.
void blendIn(inout Blend blend, float weight, float height, vec3 colour, vec3 bump) {
  float share = weight * (0.45 + height);
  share *= share * share;
  blend.colour += share * colour;
  blend.bump += share * bump;
  blend.total += share;
}

void addLayer(inout Blend blend, Spot spot, int layer, float weight, vec3 colour) {
  if (weight < 0.03) return;
  vec4 mean = layerMeans[layer];
  float near = smoothstep(0.16 * mean.a, 0.03 * mean.a, spot.pixel);
  float height = 0.4 + (spot.fine[layer & 1] - 0.5) * ((layer & 2) > 0 ? 1.0 : -1.0);
  vec3 bump = vec3(0.0);
  if (mean.a > 0.0 && near > 0.0) {
    // Ragged patches of a turned copy hide the tiling. The ripples of sand and snow must keep their heading.
    bool turned = layer != 0 && layer != 7 && spot.fine.g + 0.3 * spot.fine.b > 0.65;
    mat2 turn = turned ? mat2(0.75, 0.5, -0.5, 0.75) : mat2(1.0);
    vec3 at = vec3(turn * spot.place.xz / mean.a, layer);
    vec2 across = turn * spot.across.xz / mean.a, down = turn * spot.down.xz / mean.a;
    vec4 texel = textureGrad(layerColourMap, at, across, down);
    vec2 tilt = (textureGrad(layerNormalMap, at, across, down).xy * 2.0 - 1.0) * vec2(1.0, -1.0) * turn;
    colour *= mix(vec3(1.0), texel.rgb / mean.rgb, near);
    height += near * (texel.a - 0.4);
    bump.xz = near * tilt;
  }
  blendIn(blend, weight, max(0.0, height), colour, bump);
}

// One projection of the rock, as brightness and tilt.
void addFace(inout vec3 colour, inout vec3 bump, Spot spot, vec3 right, vec3 up, float share, float metres) {
  if (share < 0.02) return;
  mat2x3 plane = mat2x3(right, -up) / metres;
  vec3 at = vec3(spot.place * plane + 0.25 * spot.broad.rg, 6.0);
  colour += share * (textureGrad(layerColourMap, at, spot.across * plane, spot.down * plane).rgb / layerMeans[6].rgb - 1.0);
  vec2 tilt = textureGrad(layerNormalMap, at, spot.across * plane, spot.down * plane).xy * 2.0 - 1.0;
  bump += share * (tilt.x * right + tilt.y * up);
}

void addRock(inout Blend blend, Spot spot, float weight, vec3 colour) {
  if (weight < 0.03) return;
  vec3 shares = spot.normal * spot.normal * vec3(1.0, 0.6, 1.0);
  shares *= shares * shares;
  shares /= shares.x + shares.y + shares.z;
  vec3 detail = vec3(1.0), bump = vec3(0.0);
  for (float metres = 8.0; metres < 600.0; metres *= 8.0) {
    float strength = smoothstep(0.05 * metres, 0.012 * metres, spot.pixel) * layerMeans[6].a / 16.0;
    if (metres > 100.0) strength *= smoothstep(0.1, 1.0, spot.pixel);
    addFace(detail, bump, spot, vec3(0.0, 0.0, 1.0), vec3(0.0, 1.0, 0.0), strength * shares.x, metres);
    addFace(detail, bump, spot, vec3(1.0, 0.0, 0.0), vec3(0.0, 0.0, -1.0), strength * shares.y, metres);
    addFace(detail, bump, spot, vec3(1.0, 0.0, 0.0), vec3(0.0, 1.0, 0.0), strength * shares.z, metres);
  }
  blendIn(blend, weight, saturate(detail.g - 0.5), colour * max(detail, 0.25), 1.2 * bump);
}

// Woods too far off for single trees.
vec3 canopyColour(Spot spot, vec3 tint, float celsius) {
  float sheds = smoothstep(3.0, 9.0, celsius + 14.0 * (spot.middling.g - 0.5)) * smoothstep(20.0, 16.0, celsius);
  vec3 colour = tint * vec3(0.34, 0.34, 0.3) * mix(vec3(0.7, 0.8, 1.0), vec3(1.3, 1.2, 0.9), saturate(3.0 * spot.broad.g - 1.0));
  colour = mix(colour, colour * vec3(1.7, 1.45, 1.1), season.x * sheds);
  vec3 turned = mix(vec3(0.17, 0.045, 0.012), vec3(0.2, 0.13, 0.015), saturate(4.0 * spot.middling.r - 1.5));
  colour = mix(colour, turned, 0.75 * season.y * sheds);
  return mix(colour, vec3(0.1, 0.085, 0.075), season.z * sheds);
}

// low and high are the weights of the first and last four layers. canopy is how far woods are drawn as their tops.
Blend soilAt(Spot spot, vec4 low, vec4 high, vec3 tint, float celsius, float dryness, float convexity, float canopy) {
  float temperate = smoothstep(21.0, 16.0, celsius);
  float wintry = season.z * smoothstep(15.5, 12.5, celsius + 4.0 * (spot.broad.r - 0.5)) * (1.0 - dryness);
  float fallen = wintry * smoothstep(0.62, 0.8, spot.normal.y + 0.2 * (spot.middling.r - 0.5)) * (1.0 - 0.62 * high.x * canopy);
  low *= 1.0 - fallen;
  high = mix(high, vec4(0.0, 0.0, 0.0, 1.0), fallen);

  float parched = saturate(0.25 + 1.5 * (spot.broad.r - 0.5) + (spot.middling.g - 0.5) + 0.8 * convexity);
  vec3 grass = mix(0.55 * tint + vec3(0.028, 0.036, 0.0), 0.45 * tint + vec3(0.1, 0.085, 0.018), parched);
  grass *= mix(vec3(1.0), vec3(0.92, 1.15, 0.9), season.x);
  grass = mix(grass, vec3(0.2, 0.155, 0.055), temperate * (0.45 * season.y + 0.7 * season.z));
  vec3 scrub = mix(0.4 * tint + vec3(0.085, 0.07, 0.025), vec3(0.16, 0.1, 0.05), 0.4 * temperate * (season.y + season.z));
  vec3 litter = mix(vec3(0.085, 0.075, 0.03), vec3(0.16, 0.075, 0.024), season.y * temperate);
  float beds = textureLod(noiseMap, vec2(0.37, (spot.place.y + 40.0 * spot.broad.g) / 600.0), log2(1.0 + spot.pixel / 2.0)).r - 0.5;
  vec3 rock = mix(vec3(0.14, 0.13, 0.112), vec3(0.33, 0.17, 0.09), dryness) * (1.0 + beds * (0.7 + 1.3 * dryness));
  vec3 gravel = mix(vec3(0.235, 0.215, 0.18), vec3(0.33, 0.235, 0.15), dryness);

  Blend blend = Blend(vec3(0.0), vec3(0.0), 1e-7);
  addLayer(blend, spot, 0, low.x, mix(vec3(0.5, 0.42, 0.28), vec3(0.56, 0.37, 0.18), dryness));
  addLayer(blend, spot, 1, low.y, mix(vec3(0.17, 0.115, 0.065), vec3(0.33, 0.205, 0.11), dryness));
  addLayer(blend, spot, 2, low.z, grass);
  addLayer(blend, spot, 3, low.w, scrub);
  addLayer(blend, spot, 4, high.x, mix(litter, canopyColour(spot, tint, celsius), canopy));
  addLayer(blend, spot, 5, high.y, gravel);
  addRock(blend, spot, high.z, rock);
  addLayer(blend, spot, 7, high.w, vec3(0.72, 0.74, 0.78));
  float mottling = 0.45 * (spot.middling.r - 0.5) + 0.5 * (spot.fine.r - 0.5);
  blend.colour *= (1.0 + mottling * (1.0 - 0.9 * high.w - 0.6 * low.x)) / blend.total;
  blend.bump /= blend.total;
  blend.bump.xz -= (0.35 * (spot.fine.ba - 0.5) + 0.2 * (spot.middling.ba - 0.5)) * (1.0 - 0.7 * (low.x + high.w));
  blend.bump.xz -= 2.6 * high.x * canopy * (spot.middling.ba - 0.5);
  blend.colour *= 1.0 + 1.4 * high.x * canopy * (spot.middling.r - 0.5);
  return blend;
}
`;
