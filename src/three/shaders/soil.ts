import { CHANNEL, SLOTS } from '../chunk-paint.js';
import { ALBEDO } from '../ground-materials.js';
import { LAYER_ROWS } from '../uniforms.js';
import { GRAIN, MANNER } from './grain.js';

/** The colours that the ground and its blades of grass share. `tint` is the sward's albedo. */
export const GREENS: string = /* glsl */ `
vec3 parching(vec4 broad, vec4 middling, float convexity) {
  float parched = saturate(0.4 + 1.5 * (broad.r - 0.5) + (middling.g - 0.5) + 0.8 * convexity);
  return mix(vec3(0.72, 0.88, 0.85), vec3(1.42, 1.18, 1.22), parched);
}

vec3 grassColour(vec3 tint, vec4 broad, vec4 middling, float convexity) {
  return tint * parching(broad, middling, convexity);
}

vec3 scrubColour(vec3 tint) {
  return tint * vec3(1.3, 1.15, 1.1);
}
`;

/** The colour and the small relief of dry ground, from its paint layers. */
export const SOIL: string = /* glsl */ `
${GREENS}
${GRAIN}
uniform highp sampler2DArray paintMap;
uniform sampler2D rampMap;
uniform vec4 slots[${SLOTS}];
uniform float ramped;

// The plane that holds a channel.
vec4 paintAt(vec2 at, int channel) {
  return textureLod(paintMap, vec3(at, float(channel / 4)), 0.0);
}

// grain.tone is its albedo.
struct Soil { Grain grain; vec3 mean; };

// Woods too far off for single trees.
vec3 canopyColour(Spot spot, vec3 own, float celsius) {
  float sheds = fade(3.0, 9.0, celsius + 14.0 * (spot.middling.g - 0.5)) * fade(20.0, 16.0, celsius);
  vec3 colour = own * mix(vec3(0.6, 0.58, 0.75), vec3(1.1, 0.88, 0.7), saturate(3.0 * spot.broad.g - 1.0));
  vec3 turned = mix(vec3(0.17, 0.045, 0.012), vec3(0.2, 0.13, 0.015), saturate(4.0 * spot.middling.r - 1.5));
  colour = mix(colour, turned, 0.55 * season.x * sheds);
  return mix(colour, vec3(0.1, 0.085, 0.075), 0.7 * season.y * sheds);
}

// The slots of the two heaviest loose layers and of the heaviest bedrock; the second's share; and the loose layers' mean colour.
struct Choice { int first, second, rock; float share; vec4 mean; };

// best holds the weights of the three heaviest loose layers so far, and of the heaviest bedrock.
void offer(inout Choice choice, inout vec4 best, int slot, float weight, float shake) {
  float isRock = step(${MANNER.bedrock}.0, layerTraits[int(slots[slot].a)].w), rock = isRock * weight * shake, loose = weight * shake - rock;
  choice.mean += (1.0 - isRock) * weight * vec4(slots[slot].rgb, 1.0);
  choice.rock += int(rock > best.w) * (slot - choice.rock);
  choice.second += int(loose > best.y) * (slot - choice.second) + int(loose > best.x) * (choice.first - slot);
  choice.first += int(loose > best.x) * (slot - choice.first);
  best = max(best, vec4(loose, min(best.xy, loose), rock));
}

Choice choiceAt(Spot spot, vec2 at) {
  mat2x4 weights = mat2x4(paintAt(at, ${CHANNEL.slots}), paintAt(at, ${CHANNEL.slots + 4}));
  // Shaking the weights gives layers ragged borders, and turns an even mix into patches.
  vec4 shake = exp2(vec4(1.0, -1.0, 1.0, -1.0) * (3.0 * (spot.fine.rrgg - 0.5) + 2.0 * (spot.middling.ggrr - 0.5)));
  Choice choice = Choice(-1, -1, -1, 0.0, vec4(0.0));
  vec4 best = vec4(0.0);
  ${Array.from({ length: SLOTS }, (_, slot) => `offer(choice, best, ${slot}, weights[${slot >> 2}][${slot & 3}], shake[${(slot + (slot >> 2)) & 3}]);`).join('\n')}
  // A layer has faded out by the time that a third takes its place.
  choice.share = (best.y - best.z) / (best.x + best.y - 2.0 * best.z + 1e-6);
  choice.mean /= choice.mean.a + 1e-6;
  return choice;
}

// Between its samples a ramp is looked up anew, so that strata stay sharp and level on a cliff.
void sharpenRamp(inout vec3 loose, inout vec3 rock, vec2 at, float position) {
  float blur = fwidth(position), row = (ramped + 0.5) / ${LAYER_ROWS}.0;
  if (ramped < 0.0) return;
  bool repeats = textureLod(rampMap, vec2(0.5, row), 0.0).a > 0.5;
  vec3 colour = vec3(0.0);
  float tap = -0.375;
  do colour += ${ALBEDO / 4} * textureLod(rampMap, vec2(repeats ? fract(position + tap * blur) : position + tap * blur, row), 0.0).rgb;
  while ((tap += 0.25) < 0.5);
  float share = paintAt(at, ${CHANNEL.strata}).a;
  if (layerTraits[int(ramped)].w >= ${MANNER.bedrock}.0) rock = mix(rock, colour, share * share);
  else loose = mix(loose, colour, share * share);
}

Grain slotAt(Spot spot, int slot, vec3 colour, vec3 mean) {
  Grain grain = looseGrain(spot, int(slots[slot].a));
  // A slot has one colour for the chunk. The mixed colour tells how this place differs from that.
  grain.tone *= colour * mix(vec3(1.0), min(vec3(12.0), (slots[slot].rgb + 1e-4) / (mean + 1e-4)), 0.85 * fade(6.0, 1.5, spot.pixel));
  return grain;
}

Grain looseAt(Spot spot, Choice choice, vec3 colour) {
  Grain grain = slotAt(spot, max(0, choice.first), colour, choice.mean.rgb);
  if (choice.share > 0.04) {
    Grain other = slotAt(spot, max(0, choice.second), colour, choice.mean.rgb);
    grain = mixed(grain, other, byHeight(choice.share, grain.height, other.height, 0.25 + 0.6 * fade(0.01, 0.3, spot.pixel)));
  }
  return grain;
}

Grain bedrockAt(Spot spot, int slot, vec3 colour, float dryness, float convexity) {
  Grain grain = PLAIN;
  int layer = int(slots[max(0, slot)].a);
  bool usual = layerTraits[layer].w == ${MANNER.usualRock}.0;
  #ifdef ROCKY
    if (slot >= 0) grain = rockGrain(spot, usual && dryness + spot.broad.r > 1.0 ? ${LAYER_ROWS - 1} : layer);
  #endif
  // Ribs are bleached, and water leaves dark streaks down the steepest walls.
  float steep = fade(0.75, 0.35, spot.normal.y);
  float streaks = textureLod(noiseMap, (spot.place.xz + vec2(0.03, 0.05) * spot.place.y) / 128.0, log2(1.0 + 2.0 * spot.pixel)).g;
  grain.tone *= colour * clamp(1.0 + 0.5 * convexity, 0.75, 1.15) * (1.08 - 0.4 * steep * fade(0.45, 0.7, streaks + 0.5 * spot.broad.g - 0.25));
  if (!usual) return grain;
  float beds = textureLod(noiseMap, vec2(0.37, (spot.place.y + 60.0 * spot.broad.g) / 700.0), log2(1.0 + spot.pixel / 2.0)).r - 0.5;
  grain.tone *= mix(vec3(0.86, 0.88, 0.92), vec3(1.14, 1.06, 0.94), fade(0.3, 0.7, spot.broad.r + 0.4 * beds));
  grain.tone *= 1.0 - 0.25 * dryness + beds * (0.3 + dryness * vec3(1.0, 1.5, 1.8));
  return grain;
}

// cover holds the weights of grass, scrub, forest and snow. canopy is how far woods are drawn as their tops.
Soil soilAt(Spot spot, vec2 at, vec4 cover, float rampPosition, float convexity, float canopy) {
  vec4 rock = paintAt(at, ${CHANNEL.bedrock}), woods = paintAt(at, ${CHANNEL.canopy});
  vec3 loose = fromSrgb(paintAt(at, ${CHANNEL.loose}).rgb), stone = fromSrgb(rock.rgb), mean = mix(loose, stone, rock.a);
  sharpenRamp(loose, stone, at, rampPosition);
  loose *= mix(vec3(1.0), parching(spot.broad, spot.middling, convexity), cover.r + 0.5 * cover.g);
  loose *= 1.0 + (0.4 * (spot.middling.r - 0.5) + 0.35 * (spot.fine.r - 0.5)) * (1.0 - 0.9 * cover.a);
  loose *= mix(vec3(1.0), vec3(1.7, 1.15, 0.65), cover.b * season.x);
  Grain grain = PLAIN;
  grain.tone = loose;
  float bare = rock.a;
  #ifdef MIRRORED
    grain.tone = mix(loose, 0.7 * stone * (0.5 + spot.middling.r), bare);
    grain.tone = mix(grain.tone, vec3(0.8), fade(0.6, 0.9, paintAt(at, ${CHANNEL.whitewater}).z));
  #else
    Choice choice = choiceAt(spot, at);
    if (choice.first >= 0 && bare < 1.0) grain = looseAt(spot, choice, loose);
    grain.bump.xz -= (0.3 * (spot.fine.ba - 0.5) + 0.2 * (spot.middling.ba - 0.5)) * (1.0 - 0.4 * cover.a);
    if (bare > 0.0) {
      Grain face = bedrockAt(spot, choice.rock, stone, woods.a, convexity);
      // Soil and snow lie in the rock's hollows and on its ledges.
      float ledge = normalize(spot.normal + face.bump).y - spot.normal.y;
      grain = mixed(grain, face, byHeight(bare, 0.45 + 0.3 * (grain.height - 0.45) + 0.9 * ledge, face.height + spot.fine.r - 0.5, 0.05 + 0.2 * fade(1.0, 8.0, spot.pixel)));
    }
  #endif
  float tops = canopy * fade(0.15, 0.85, cover.b);
  if (tops > 0.0) {
    Grain crowns = PLAIN;
    crowns.tone = canopyColour(spot, fromSrgb(woods.rgb), 255.0 * paintAt(at, ${CHANNEL.temperature}).a - 128.0) * (0.35 + 1.3 * spot.middling.r);
    crowns.bump.xz = -2.0 * (spot.middling.ba - 0.5);
    crowns.rough = 1.0;
    grain = mixed(grain, crowns, tops);
  }
  return Soil(grain, mean);
}
`;
