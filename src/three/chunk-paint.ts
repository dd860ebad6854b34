// A window's paint layers, however many, packed into a few planes for a chunk's shader.
import { smoothstep } from '../core/maths.js';
import type { Material } from '../materials/material.js';
import type { TextureKind } from '../materials/texture-kinds.js';
import { colourOf, LINEAR, srgbByte } from '../plants/colour.js';
import { ALBEDO, habitOf } from './ground-materials.js';
import type { ProvidedWindow } from './provider.js';

/** Channels of the paint, four to a plane. A colour is an albedo in sRGB, and takes three. */
export const CHANNEL = {
  grass: 0,
  scrub: 1,
  forest: 2,
  snow: 3,
  /** The colour of all but bedrock. */
  loose: 4,
  streams: 7,
  /** The colour of bedrock, and its weight. */
  bedrock: 8,
  rock: 11,
  /** The colour of grass and scrub. */
  tint: 12,
  temperature: 15,
  /** The colour of woods from afar. */
  canopy: 16,
  dryness: 19,
  /** Two channels: 128 plus the flow map's velocity. */
  flow: 20,
  whitewater: 22,
  /** The share of its group, loose or bedrock, that the layer with `strata` has. */
  strata: 23,
  /** The weight of each slot. */
  slots: 24,
} as const;
/** A chunk textures this many of its layers, the heaviest. The rest still give their colour. */
export const SLOTS = 8;
export const PAINT_PLANES: number = (CHANNEL.slots + SLOTS) / 4;

const COVERS: Partial<Record<TextureKind, number>> = {
  grass: CHANNEL.grass,
  scrub: CHANNEL.scrub,
  forest: CHANNEL.forest,
  snow: CHANNEL.snow,
};
/** The albedo of leaf litter. On a map, woods have the colour of their crowns. */
const LITTER = [0.08, 0.07, 0.05];
const WHITE = Uint8Array.of(255, 255, 255);
/** The albedos of what a chunk has none of. */
const ABSENT = {
  loose: [0.14, 0.12, 0.09],
  bedrock: [0.15, 0.135, 0.115],
  tint: [0.075, 0.1, 0.035],
  canopy: [0.03, 0.055, 0.015],
};
const PLAIN_CELSIUS = 10;
const STEPS = 4095;
const SRGB = Uint8Array.from({ length: STEPS + 1 }, (_, step) => srgbByte(step / STEPS));

export interface ChunkPaint {
  readonly paint: Uint8Array;
  /** For each slot: its mean albedo here, and its material's index. */
  readonly slots: Float32Array;
  /** The heaviest layer with a ramp: its material's index, and its position on the ramp at each sample of the window. */
  readonly strata?: { readonly material: number; readonly positions: Float32Array };
  readonly rocky: boolean;
}

type Layers = Readonly<Record<string, Uint8Array | undefined>>;

function layersBySlope({ heights, columns, spacing }: ProvidedWindow): Layers {
  const [rock, gravel, grass] = [0, 1, 2].map(() => new Uint8Array(heights.length));
  for (let at = columns; at < heights.length - columns; at++) {
    const rise = Math.hypot(heights[at + 1] - heights[at - 1], heights[at + columns] - heights[at - columns]);
    rock[at] = 255 * smoothstep(0.7, 1, rise / (2 * spacing));
    gravel[at] = (255 - rock[at]) * smoothstep(0.5, 0.8, rise / (2 * spacing));
    grass[at] = 255 - rock[at] - gravel[at];
  }
  return { rock, gravel, grass };
}

/** The curvatures, in 1/m, between which the wind strips a crest of its litter. */
const [SHELTERED, EXPOSED] = [0.03, 0.14];

/** On crests, the default forest floor gives way to scrub and stones. */
function windswept(
  layers: Layers,
  { heights, columns, spacing }: ProvidedWindow,
  materials: readonly Material[],
): Layers {
  const [forest, scrub, gravel] = ['forest', 'scrub', 'gravel'].map((name) =>
    materials.some((material) => material.name === name && material.isNatural) ? layers[name]?.slice() : undefined,
  );
  if (!(forest && scrub && gravel)) return layers;
  for (let at = columns; at < heights.length - columns; at++) {
    const around = heights[at + 1] + heights[at - 1] + heights[at + columns] + heights[at - columns];
    const third = Math.floor(
      (forest[at] / 3) * smoothstep(SHELTERED, EXPOSED, (4 * heights[at] - around) / spacing ** 2),
    );
    forest[at] -= 3 * third;
    scrub[at] += 2 * third;
    gravel[at] += third;
  }
  return { ...layers, forest, scrub, gravel };
}

/** For each sample of a window: weighted linear red, green and blue, then the weight. */
type Sums = Float32Array;
const GROUPS = ['loose', 'bedrock', 'tint', 'canopy'] as const;
/** Kept between chunks, since a draft packs many in a hurry. */
let scratch = new Float32Array(0);

/** Adds a layer's colours, times `factors`, to `sums`. Returns their totals, in the same order. `colours` may be one for all. */
function addLayer(sums: Sums, weights: Uint8Array, colours: Uint8Array, factors: readonly number[]): number[] {
  const [stride, [byRed, byGreen, byBlue]] = [colours.length > 3 ? 3 : 0, factors];
  let [reds, greens, blues, total] = [0, 0, 0, 0];
  for (let at = 0; at < weights.length; at++) {
    const weight = weights[at];
    if (weight === 0) continue;
    const red = weight * byRed * LINEAR[colours[stride * at]];
    const green = weight * byGreen * LINEAR[colours[stride * at + 1]];
    const blue = weight * byBlue * LINEAR[colours[stride * at + 2]];
    sums[4 * at] += red;
    sums[4 * at + 1] += green;
    sums[4 * at + 2] += blue;
    sums[4 * at + 3] += weight;
    reds += red;
    greens += green;
    blues += blue;
    total += weight;
  }
  return [reds, greens, blues, total];
}

/** The planes of a chunk, which leave out the outer ring of its window's samples. */
class Planes {
  readonly bytes: Uint8Array;

  constructor(private readonly side: number) {
    this.bytes = new Uint8Array(4 * PAINT_PLANES * side * side);
  }

  /** Adds every `stride`th of `values`, and `bias`, to a channel. */
  add(channel: number, values: Uint8Array | Int8Array, bias: number = 0, stride: number = 1): void {
    const { bytes, side } = this;
    for (let row = 0, out = this.offsetOf(channel); row < side; row++)
      for (let at = (row + 1) * (side + 2) + 1, end = at + side; at < end; at++, out += 4)
        bytes[out] += bias + values[stride * at];
  }

  fill(channel: number, byte: number): void {
    for (let i = 0, out = this.offsetOf(channel); i < this.side * this.side; i++, out += 4) this.bytes[out] = byte;
  }

  /** Where there is no weight it writes the albedo `otherwise`, which should not show when it is interpolated. */
  putColour(channel: number, sums: Sums, otherwise: readonly number[]): void {
    const { bytes, side } = this;
    const [red, green, blue] = otherwise.map(srgbByte);
    for (let row = 0, out = this.offsetOf(channel); row < side; row++) {
      for (let at = 4 * ((row + 1) * (side + 2) + 1), end = at + 4 * side; at < end; at += 4, out += 4) {
        const scale = sums[at + 3] > 0 ? STEPS / sums[at + 3] : 0;
        bytes[out] = scale ? SRGB[(0.5 + scale * sums[at]) | 0] : red;
        bytes[out + 1] = scale ? SRGB[(0.5 + scale * sums[at + 1]) | 0] : green;
        bytes[out + 2] = scale ? SRGB[(0.5 + scale * sums[at + 2]) | 0] : blue;
      }
    }
  }

  private offsetOf(channel: number): number {
    return 4 * this.side * this.side * (channel >> 2) + (channel & 3);
  }
}

/** A layer's colour at each sample, or one for all, in sRGB. */
function coloursOf(material: Material, { looks }: ProvidedWindow): Uint8Array {
  const own =
    looks?.colours?.[material.name] ?? Uint8Array.from([16, 8, 0], (shift) => colourOf(material.colour) >> shift);
  const { desertTint } = habitOf(material);
  if (!(desertTint && material.isNatural && looks?.dryness.some(Boolean))) return own;
  const warmed = new Uint8Array(3 * looks.dryness.length);
  for (let at = 0; at < warmed.length; at++)
    warmed[at] = own[at % own.length] * (1 + ((desertTint[at % 3] - 1) * looks.dryness[Math.floor(at / 3)]) / 255);
  return warmed;
}

export function packPaint(window: ProvidedWindow, materials: readonly Material[]): ChunkPaint {
  const { looks, flow, columns, heights } = window;
  const layers = windswept(window.layers ?? layersBySlope(window), window, materials);
  const planes = new Planes(columns - 2);
  const length = 4 * heights.length;
  scratch = scratch.length === GROUPS.length * length ? scratch.fill(0) : new Float32Array(GROUPS.length * length);
  const groups = GROUPS.map((_, index) => scratch.subarray(index * length, (index + 1) * length));
  const [loose, bedrock, sward, canopy] = groups;
  const means = new Map<Sums, number[]>();

  const present = materials.flatMap((material, index) => {
    const weights = layers[material.name];
    if (!weights) return [];
    const { isBedrock, grade } = habitOf(material);
    const cover = material.maps ? undefined : COVERS[material.texture];
    const factors = [0, 1, 2].map((band) => ALBEDO * ((material.isNatural && grade?.[band]) || 1));
    const [group, colours] = [isBedrock ? bedrock : loose, coloursOf(material, window)];
    const add = (sums: Sums, isLitter: boolean): number[] => {
      const totals = isLitter ? addLayer(sums, weights, WHITE, LITTER) : addLayer(sums, weights, colours, factors);
      if (totals[3] > (means.get(sums)?.[3] ?? 0)) means.set(sums, totals);
      return totals;
    };
    const totals = add(group, cover === CHANNEL.forest && material.isNatural);
    if (totals[3] === 0) return [];
    if (isBedrock) planes.add(CHANNEL.rock, weights);
    if (cover !== undefined) planes.add(cover, weights);
    if (cover !== undefined && cover !== CHANNEL.snow) add(cover === CHANNEL.forest ? canopy : sward, false);
    return [{ index, weights, totals, group, positions: looks?.ramps?.[material.name] }];
  });
  present.sort((a, b) => b.totals[3] - a.totals[3]);

  const meanOf = (totals: readonly number[]): number[] => totals.slice(0, 3).map((sum) => sum / totals[3]);
  for (const [index, name] of GROUPS.entries())
    planes.putColour(CHANNEL[name], groups[index], meanOf(means.get(groups[index]) ?? [...ABSENT[name], 1]));
  if (looks) {
    planes.add(CHANNEL.temperature, looks.temperature, 128);
    planes.add(CHANNEL.streams, looks.streams);
    planes.add(CHANNEL.dryness, looks.dryness);
  } else planes.fill(CHANNEL.temperature, 128 + PLAIN_CELSIUS);
  for (const axis of [0, 1]) {
    if (flow) planes.add(CHANNEL.flow + axis, flow.velocity.subarray(axis), 128, 2);
    else planes.fill(CHANNEL.flow + axis, 128);
  }
  if (flow) planes.add(CHANNEL.whitewater, flow.whitewater);
  const slots = new Float32Array(4 * SLOTS);
  for (const [slot, { index, weights, totals }] of present.slice(0, SLOTS).entries()) {
    planes.add(CHANNEL.slots + slot, weights);
    slots.set([...meanOf(totals), index], 4 * slot);
  }
  const ramped = present.find(({ positions }) => positions);
  if (ramped)
    planes.add(
      CHANNEL.strata,
      ramped.weights.map((weight, at) => (255 * weight) / (ramped.group[4 * at + 3] || 1)),
    );
  const strata = ramped?.positions && { material: ramped.index, positions: ramped.positions };
  return { paint: planes.bytes, slots, strata, rocky: means.has(bedrock) };
}
