/** The colour of bare rock, which boulders share. `warmth` runs from grey to buff. */
export const BEDROCK: string = /* glsl */ `
vec3 bedrock(float warmth, float dryness) {
  return mix(mix(vec3(0.085, 0.085, 0.083), vec3(0.145, 0.122, 0.09), warmth), vec3(0.24, 0.105, 0.05), dryness);
}
`;

/** The colours that the ground and its blades of grass share. */
export const GREENS: string = /* glsl */ `
vec3 grassColour(vec3 tint, vec4 broad, vec4 middling, float convexity) {
  float parched = saturate(0.25 + 1.5 * (broad.r - 0.5) + (middling.g - 0.5) + 0.8 * convexity);
  return mix(0.28 * tint + vec3(0.032, 0.03, 0.014), 0.25 * tint + vec3(0.092, 0.072, 0.03), parched);
}

vec3 scrubColour(vec3 tint) {
  return 0.36 * tint + vec3(0.075, 0.06, 0.02);
}
`;

/** The colour and the small relief of dry ground, from its paint layers. */
export const SOIL: string = /* glsl */ `
${GREENS}
${BEDROCK}
uniform highp sampler2DArray layerColourMap, layerNormalMap;
uniform vec4 layerMeans[8];

// place is in metres; across and down are its change from pixel to pixel, and pixel their size.
struct Spot { vec3 place, across, down, normal; float pixel; vec4 broad, middling, fine; };
struct Soil { vec3 colour, bump; };
// The two heaviest layers so far: colour and weight, then which they are. Only these two are textured.
struct Pair { vec4 first, second; vec2 layers; };

void offer(inout Pair pair, float layer, float weight, vec3 colour) {
  vec4 entry = vec4(colour, weight);
  bool best = weight > pair.first.a, good = weight > pair.second.a;
  pair.second = best ? pair.first : good ? entry : pair.second;
  pair.layers = best ? vec2(layer, pair.layers.x) : good ? vec2(pair.layers.x, layer) : pair.layers;
  pair.first = best ? entry : pair.first;
}

// A layer's texture over its mean, and its height.
vec4 grainOf(Spot spot, float layer, bool bumpy, inout vec3 bump) {
  vec4 mean = layerMeans[int(layer)];
  float metres = max(mean.a, 1.0), near = fade(0.09, 0.02, spot.pixel / metres) * step(0.5, mean.a);
  // Ragged patches of a turned copy hide the tiling. The ripples of sand and snow must keep their heading.
  bool turned = layer > 0.0 && layer < 7.0 && spot.fine.g + 0.3 * spot.fine.b > 0.65;
  mat2 turn = turned ? mat2(0.75, 0.5, -0.5, 0.75) : mat2(1.0);
  vec3 at = vec3(turn * spot.place.xz / metres, layer);
  vec2 across = turn * spot.across.xz / metres, down = turn * spot.down.xz / metres;
  vec4 texel = textureGrad(layerColourMap, at, across, down);
  if (bumpy) bump.xz += near * (textureGrad(layerNormalMap, at, across, down).xy * 2.0 - 1.0) * vec2(1.0, -1.0) * turn;
  // Over a tint that has a hue of its own, a texture's full hues would be garish.
  vec3 grain = texel.rgb / mean.rgb;
  return mix(vec4(1.0, 1.0, 1.0, 0.4), vec4(mix(grain, vec3(dot(grain, vec3(0.35, 0.5, 0.15))), 0.55), texel.a), near);
}

// Rock is drawn from the side that it most faces, with ragged borders between sides.
void addRockFace(inout Soil rock, Spot spot, float metres, float strength) {
  vec3 facing = abs(spot.normal) * vec3(1.0, 0.75, 1.0) + 0.5 * (spot.middling.rgb - 0.5);
  vec3 right = facing.x > max(facing.y, facing.z) ? vec3(0.0, 0.0, 1.0) : vec3(1.0, 0.0, 0.0);
  vec3 up = facing.y > max(facing.x, facing.z) ? vec3(0.0, 0.0, -1.0) : vec3(0.0, 1.0, 0.0);
  mat2x3 plane = mat2x3(right, -up) / metres;
  vec3 at = vec3(spot.place * plane + 0.25 * spot.broad.rg, 6.0);
  strength *= fade(0.05, 0.012, spot.pixel / metres) * step(0.5, layerMeans[6].a);
  rock.colour *= mix(vec3(1.0), textureGrad(layerColourMap, at, spot.across * plane, spot.down * plane).rgb / layerMeans[6].rgb, strength);
  vec2 tilt = textureGrad(layerNormalMap, at, spot.across * plane, spot.down * plane).xy * 2.0 - 1.0;
  rock.bump += 2.0 * strength * (tilt.x * right + tilt.y * up);
}

// Woods too far off for single trees.
vec3 canopyColour(Spot spot, vec3 tint, float celsius) {
  float sheds = fade(3.0, 9.0, celsius + 14.0 * (spot.middling.g - 0.5)) * fade(20.0, 16.0, celsius);
  vec3 colour = (tint * vec3(0.22, 0.19, 0.13) + vec3(0.008, 0.012, 0.002)) * mix(vec3(0.7, 0.8, 1.0), vec3(1.3, 1.2, 0.9), saturate(3.0 * spot.broad.g - 1.0));
  vec3 turned = mix(vec3(0.17, 0.045, 0.012), vec3(0.2, 0.13, 0.015), saturate(4.0 * spot.middling.r - 1.5));
  colour = mix(colour, turned, 0.55 * season.x * sheds);
  return mix(colour, vec3(0.1, 0.085, 0.075), 0.7 * season.y * sheds);
}

// low and high are the weights of the first and last four layers. canopy is how far woods are drawn as their tops.
Soil soilAt(Spot spot, vec4 low, vec4 high, vec3 tint, float celsius, float dryness, float convexity, float canopy) {
  vec3 grass = grassColour(tint, spot.broad, spot.middling, convexity), scrub = scrubColour(tint);
  vec3 litter = mix(vec3(0.1, 0.076, 0.045), vec3(0.19, 0.09, 0.026), season.x * fade(21.0, 16.0, celsius));
  litter = mix(litter, 0.75 * grass, 0.7 * fade(0.44, 0.6, 0.5 * (spot.fine.r + spot.middling.g)));
  float beds = textureLod(noiseMap, vec2(0.37, (spot.place.y + 40.0 * spot.broad.g) / 600.0), log2(1.0 + spot.pixel / 2.0)).r - 0.5;
  vec3 rock = bedrock(fade(0.3, 0.7, spot.broad.r + 0.4 * beds), dryness) * (1.0 + beds * (0.9 + 1.1 * dryness));
  // Ribs are bleached, and water stains the hollows and the steepest walls.
  rock *= clamp(1.0 + 1.1 * convexity, 0.5, 1.3) * (0.72 + 0.42 * spot.normal.y) * (0.7 + 0.6 * spot.middling.g);
  vec3 gravel = mix(vec3(0.235, 0.215, 0.18), vec3(0.23, 0.155, 0.09), dryness);

  mat4x3 lows = mat4x3(mix(vec3(0.42, 0.35, 0.23), vec3(0.38, 0.225, 0.085), dryness), mix(vec3(0.15, 0.1, 0.058), vec3(0.205, 0.112, 0.052), dryness), grass, scrub);
  mat4x3 highs = mat4x3(mix(litter, canopyColour(spot, tint, celsius), canopy), gravel, vec3(0.0), vec3(0.72, 0.74, 0.78));
  // Cubed weights, shaken a little, give layers ragged borders instead of a smear.
  vec4 shake = 1.0 + 1.3 * (spot.fine.rgrg - 0.5) * vec4(1.0, 1.0, -1.0, -1.0);
  low *= shake;
  high *= shake.wzyx;
  low *= low * low;
  high *= high * high;
  float stony = high.z, total = dot(low + high, vec4(1.0)) + 1e-7;
  Soil soil = Soil(lows * low + highs * high, vec3(0.0));
  #ifdef NEAR
    Pair pair = Pair(vec4(0.0), vec4(0.0), vec2(0.0));
    ${[0, 1, 2, 3, 4, 5, 7].map((layer) => `offer(pair, ${layer}.0, ${layer < 4 ? 'low' : 'high'}[${layer & 3}], ${layer < 4 ? 'lows' : 'highs'}[${layer & 3}]);`).join('\n')}
    vec4 first = grainOf(spot, pair.layers.x, true, soil.bump), second = grainOf(spot, pair.layers.y, false, soil.bump);
    // Where the two meet, the higher parts of each show, so grass grows between stones.
    vec2 heights = vec2(first.a, second.a) + 0.3, shares = vec2(pair.first.a, pair.second.a) * heights * heights * heights * heights;
    shares *= (pair.first.a + pair.second.a) / (shares.x + shares.y + 1e-9);
    soil.colour += pair.first.rgb * (first.rgb * shares.x - pair.first.a) + pair.second.rgb * (second.rgb * shares.y - pair.second.a);
  #endif
  Soil face = Soil(rock, vec3(0.0));
  #ifdef ROCKY
    if (stony > 0.001) {
      #ifdef NEAR
        addRockFace(face, spot, 8.0, 1.0);
      #endif
      addRockFace(face, spot, spot.pixel < 1.2 + spot.middling.g ? 64.0 : 256.0, 0.9);
    }
  #endif
  float woods = high.x * canopy / total, sleek = (low.x + high.w) / total;
  float mottling = (0.45 + 0.9 * woods) * (spot.middling.r - 0.5) + 0.5 * (spot.fine.r - 0.5);
  soil.colour = (soil.colour + stony * face.colour) * (1.0 + mottling * (1.0 - 0.8 * sleek)) / total;
  soil.bump = mix(soil.bump, face.bump, stony / total);
  soil.bump.xz -= (0.35 * (spot.fine.ba - 0.5) + (0.2 + 1.8 * woods) * (spot.middling.ba - 0.5)) * (1.0 - 0.7 * sleek);
  return soil;
}
`;
