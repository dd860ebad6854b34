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
const PLAIN_TINT = [0x6a, 0x88, 0x48];
/** Factors from a biome's colour to the albedo of its grass and of its woods, where no layer says. */
const [SWARD_OF_TINT, CANOPY_OF_TINT] = [0.42, 0.22];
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

/** The window has one sample more all round than the planes. */
export function packPaint(window: ProvidedWindow, materials: readonly Material[]): ChunkPaint {
  const { looks, flow, columns } = window;
  const layers = windswept(window.layers ?? layersBySlope(window), window, materials);
  const side = columns - 2;
  const count = side * side;
  const paint = new Uint8Array(4 * PAINT_PLANES * count);
  const offsetOf = (channel: number): number => 4 * count * (channel >> 2) + (channel & 3);
  const inWindow = new Int32Array(count);
  for (let i = 0; i < count; i++) inWindow[i] = i + columns + 1 + 2 * Math.floor(i / side);

  // Each holds weighted red, green and blue, then the weight.
  const [loose, bedrock, sward, canopy] = [0, 1, 2, 3].map(() => new Float32Array(4 * count));
  const present = materials.flatMap((material, index) => {
    const weights = layers[material.name];
    if (!weights) return [];
    const { isBedrock, grade, dryGrade } = habitOf(material);
    const kind = material.maps ? 'plain' : material.texture;
    const [red, green, blue] = [0, 1, 2].map((band) => ALBEDO * ((material.isNatural && grade?.[band]) || 1));
    const plain = [16, 8, 0].map((shift) => (colourOf(material.colour) >> shift) & 255);
    const colours = looks?.colours?.[material.name] ?? Uint8Array.from(plain);
    const drier = material.isNatural && looks ? dryGrade : undefined;
    const stride = colours.length > 3 ? 3 : 0;
    const isLitter = kind === 'forest' && material.isNatural;
    const cover = kind in COVERS ? offsetOf(COVERS[kind] as number) : -1;
    const group = isBedrock ? bedrock : loose;
    const plants = kind === 'forest' ? canopy : kind === 'grass' || kind === 'scrub' ? sward : undefined;
    const sums = new Float64Array(4);
    for (let i = 0, out = 0; i < count; i++, out += 4) {
      const weight = weights[inWindow[i]];
      if (weight === 0) continue;
      const at = stride * inWindow[i];
      for (let band = 0; band < 3; band++) {
        const dry = drier && looks ? 1 + ((drier[band] - 1) * looks.dryness[inWindow[i]]) / 255 : 1;
        const own = dry * weight * LINEAR[colours[at + band]] * (band === 0 ? red : band === 1 ? green : blue);
        const floor = isLitter ? weight * LITTER[band] : own;
        if (plants) plants[out + band] += own;
        group[out + band] += floor;
        sums[band] += floor;
      }
      if (plants) plants[out + 3] += weight;
      if (cover >= 0) paint[cover + out] += weight;
      group[out + 3] += weight;
      sums[3] += weight;
    }
    return sums[3] > 0 ? [{ index, weights, sums, group, positions: looks?.ramps?.[material.name] }] : [];
  });
  present.sort((a, b) => b.sums[3] - a.sums[3]);

  /** Where a group has no weight it takes a colour that will not show when it is interpolated. */
  const putColour = (channel: number, group: Float32Array, otherwise: (i: number, band: number) => number): void => {
    for (let i = 0, at = 0, out = offsetOf(channel); i < count; i++, at += 4, out += 4) {
      for (let band = 0; band < 3; band++) {
        const light = group[at + 3] > 0 ? group[at + band] / group[at + 3] : otherwise(i, band);
        paint[out + band] = SRGB[Math.min(STEPS, Math.round(STEPS * light))];
      }
    }
  };
  const tintAt = (i: number, band: number): number =>
    LINEAR[looks ? looks.tint[3 * inWindow[i] + band] : PLAIN_TINT[band]];
  const meanOf = (group: Float32Array): number[] => {
    const sums = present.find((layer) => layer.group === group)?.sums ?? [0.17, 0.155, 0.135, 1];
    return [0, 1, 2].map((band) => sums[band] / sums[3]);
  };
  const [meanLoose, meanBedrock] = [meanOf(loose), meanOf(bedrock)];
  putColour(CHANNEL.loose, loose, (_, band) => meanLoose[band]);
  putColour(CHANNEL.bedrock, bedrock, (_, band) => meanBedrock[band]);
  putColour(CHANNEL.tint, sward, (i, band) => SWARD_OF_TINT * tintAt(i, band));
  putColour(CHANNEL.canopy, canopy, (i, band) => CANOPY_OF_TINT * tintAt(i, band));

  const put = (channel: number, byteAt: (at: number, i: number) => number): void => {
    for (let i = 0, out = offsetOf(channel); i < count; i++, out += 4) paint[out] = byteAt(inWindow[i], i);
  };
  put(CHANNEL.rock, (_, i) => bedrock[4 * i + 3]);
  put(CHANNEL.temperature, (at) => 128 + (looks ? looks.temperature[at] : 10));
  if (looks) put(CHANNEL.streams, (at) => looks.streams[at]);
  if (looks) put(CHANNEL.dryness, (at) => looks.dryness[at]);
  for (const axis of [0, 1]) put(CHANNEL.flow + axis, (at) => 128 + (flow ? flow.velocity[2 * at + axis] : 0));
  if (flow) put(CHANNEL.whitewater, (at) => flow.whitewater[at]);
  const slots = new Float32Array(4 * SLOTS);
  for (const [slot, { index, weights, sums }] of present.slice(0, SLOTS).entries()) {
    put(CHANNEL.slots + slot, (at) => weights[at]);
    slots.set([sums[0] / sums[3], sums[1] / sums[3], sums[2] / sums[3], index], 4 * slot);
  }
  const ramped = present.find(({ positions }) => positions);
  if (ramped) put(CHANNEL.strata, (at, i) => (255 * ramped.weights[at]) / (ramped.group[4 * i + 3] || 1));
  const strata = ramped?.positions && { material: ramped.index, positions: ramped.positions };
  return { paint, slots, strata, rocky: present.some(({ group }) => group === bedrock) };
}
