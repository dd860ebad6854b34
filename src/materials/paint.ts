import type { Grid } from '../core/grid.js';
import { seedFor } from '../core/hash.js';
import { noiseAt } from '../core/noise.js';
import { windowAt } from '../core/resample.js';
import { type TerrainKernels, withKernels } from '../core/terrain-kernels.js';
import { grow, rowStart, stripsOf, type Window } from '../core/window.js';
import type { Plane } from '../formula/run.js';
import { groundAt, masksAt } from '../masks/evaluate.js';
import type { Mask } from '../masks/mask.js';
import { MARGIN, type Shaped } from '../water/shaped-window.js';
import { type BiomeInputs, type BiomesAt, biomesAt, type Canvas } from './biome-ids.js';
import { groupsOf } from './cover.js';
import { layFloor } from './forest-floor.js';
import { type RunOfSamples, runnerOf } from './formulas.js';
import type { Material } from './material.js';
import { chartName, maskName, type PaintRules } from './rules.js';

export interface Painted {
  readonly biomes: Uint8Array;
  /** In the order of the materials; they sum to 255. */
  readonly layers: readonly Uint8Array[];
  /** For each material that has a ramp, the samples' positions on it. */
  readonly ramps: readonly (Float32Array | undefined)[];
  /** From 0 to 255, for each biome that a mask places. */
  readonly placed: readonly Uint8Array[];
}

export interface PaintInputs extends BiomeInputs {
  readonly materials: readonly Material[];
  readonly paint: PaintRules;
  /** An output for each of the rules' masks, then for each ramp, and then two for each wood; null if there are none. */
  readonly paintMask: Mask | null;
  readonly seed: number;
}

/** A `Weighing` on one strip. It finds the weights of the first `length` layers. */
interface Weigher {
  readonly find: RunOfSamples;
  readonly length: number;
  readonly seabed: number;
}

/** The samples whose inputs are found at once, and those that pass through the rules at once. */
const [STRIP_SAMPLES, RUN] = [70_000, 256];
const SPECKLE = { octaves: 2, lacunarity: 2.7, gain: 0.7 };
/** In a shaped window's `kinds`. */
const UNDER_SEA = 1;
const FULL = 255;

/** The bytes from one layer's weights to the next's. A run's last four may pass the end. */
function pitchOf({ columns, rows }: Window): number {
  return columns * rows + 4;
}

/** What the rules read of a strip, but for the biomes' cover and the recipe's masks. */
function groundPlanes(
  kernels: TerrainKernels,
  { cover, size, seed }: PaintInputs,
  shaped: Shaped,
  window: Window,
): Record<string, Plane> {
  const packed = (address: number): Plane => ({ address, pitch: window.columns });
  const field = (grid: Grid): Plane => packed(windowAt(kernels, grid, size, window, 'linear'));
  const constant = (value: number): Plane => ({ address: kernels.floats(RUN, value), pitch: 0 });
  const [pitch, from] = [shaped.window.columns, rowStart(shaped.window, window, 0)];
  const heights = kernels.put(shaped.heights.subarray(from - pitch, from + (window.rows + 1) * pitch)) + 4 * pitch;
  const beside = (samples: number): Plane => ({ address: heights + 4 * samples, pitch });
  const speckle = { seed: seedFor(seed, 'speckle'), wavelength: cover.patchSize / 12, ...SPECKLE };
  return {
    ...{ here: beside(0), east: beside(1), west: beside(-1), north: beside(-pitch), south: beside(pitch) },
    ...{
      soil: field(cover.soilDepth),
      sandy: field(cover.sand),
      stony: field(cover.gravel),
      outcrop: field(cover.outcrop),
    },
    ...{
      moisture: field(cover.wetness),
      patch: field(cover.patches),
      speck: packed(noiseAt(kernels, window, speckle)),
    },
    ...{ perMetre: constant(1 / window.spacing), snowLine: constant(cover.snowLine) },
  };
}

/** Gives the address of a strip's layers. `masks` are those of the paint mask's outputs, and `chart` that of the cover's. */
function layersAt(
  kernels: TerrainKernels,
  inputs: PaintInputs,
  shaped: Shaped,
  window: Window,
  { kinds, warmth, rain, shares }: BiomesAt,
  masks: readonly number[],
  chart: number,
): number {
  const { call } = kernels;
  const { cover, paint, materials } = inputs;
  const { columns, rows } = window;
  const runs = (count: number): Plane[] => {
    const first = kernels.floats(count * RUN);
    return Array.from({ length: count }, (_, index) => ({ address: first + 4 * RUN * index, pitch: 0 }));
  };
  const groups = groupsOf(paint.charted.length);
  const [[water, ...climate], covers, weights] = [3, 4 * groups, materials.length].map(runs);
  for (const [index, { celsius }] of cover.placed.entries())
    call.pullWithin(warmth, ...celsius, shares[index], columns * rows);
  const given: Record<string, Plane> = { ...groundPlanes(kernels, inputs, shaped, window), water };
  for (const [name, address] of Object.entries({ warmth, rain })) given[name] = { address, pitch: columns };
  for (const [index, plane] of covers.entries()) given[chartName(index)] = plane;
  for (const [index, address] of masks.entries()) given[maskName(index)] = { address, pitch: columns };
  const findClimate = runnerOf(kernels, paint.climate, given, climate);
  const [masked, unmasked] = [paint.masked, paint.unmasked].map(({ weights: formulas, seabed }): Weigher => {
    const { length } = formulas.program.outputs;
    return { find: runnerOf(kernels, formulas, given, weights.slice(0, length)), length, seabed };
  });
  const weigherOf = (from: number, to: number): Weigher => {
    for (let mask = 0; mask < paint.masks.length; mask++)
      if (call.findBlock(masks[mask], from, to, false) < to) return masked;
    return unmasked;
  };
  const pitch = pitchOf(window);
  const layers = kernels.allocate(materials.length * pitch);
  const bytes = kernels.u8(layers, materials.length * pitch).fill(0);

  const paintRun = ({ find, length }: Weigher, row: number, column: number, count: number): void => {
    const at = row * columns + column;
    call.floatsOfBytes(water.address, kinds + at, count);
    findClimate(row, column, count);
    call.lookUpChart(covers[0].address, 4 * RUN, chart, groups, climate[0].address, climate[1].address, count);
    for (let biome = 0; biome < shares.length; biome++)
      for (const [index, weight] of cover.placed[biome].weights.entries())
        call.pullWithin(covers[index].address, weight, weight, shares[biome] + at, count);
    find(row, column, count);
    call.storeWeights(layers + at, pitch, weights[0].address, 4 * RUN, length, count);
  };
  for (let row = 0, first = 0; row < rows; row++, first += columns) {
    // The row before may have run over into this one.
    for (let at = first; at < materials.length * pitch; at += pitch) bytes[at] = bytes[at + 1] = bytes[at + 2] = 0;
    for (let column = 0; column < columns; ) {
      const limit = Math.min(column + RUN, columns);
      const weigher = weigherOf(first + column, first + limit);
      const bed = weigher.seabed * pitch;
      while (column < limit) {
        const land = bed < 0 ? column : call.findRun(kinds + first, column, limit, UNDER_SEA, false);
        if (land > column) bytes.fill(FULL, bed + first + column, bed + first + land);
        column = bed < 0 ? limit : call.findRun(kinds + first, land, limit, UNDER_SEA, true);
        if (column > land) paintRun(weigher, row, land, column - land);
      }
    }
  }
  return layers;
}

function placeOnRamp(positions: Float32Array, values: Float32Array, [from, to]: readonly [number, number]): void {
  const scale = 1 / (to - from);
  for (let i = 0; i < values.length; i++) positions[i] = (values[i] - from) * scale;
}

function paintStrips(window: Window): Window[] {
  return stripsOf(window, Math.max(16, Math.floor(STRIP_SAMPLES / window.columns)));
}

/** The biomes and paint layers of a shaped window, without its margin. */
export function paintGround(inputs: PaintInputs, canvas: Canvas): Painted {
  const { cover, materials, paint, paintMask } = inputs;
  const inner = grow(canvas.shaped.window, -MARGIN);
  const blank = (): Uint8Array => new Uint8Array(inner.columns * inner.rows);
  const [biomes, layers, placed] = [blank(), materials.map(blank), cover.placed.map(blank)];
  const ramps = materials.map(({ ramp }) => ramp && new Float32Array(biomes.length));
  withKernels((kernels) => {
    const chart = kernels.put(cover.weights);
    for (const strip of paintStrips(inner)) {
      kernels.scope(() => {
        const [first, count] = [rowStart(inner, strip, 0), strip.columns * strip.rows];
        const found = biomesAt(kernels, inputs, canvas, strip);
        const masks = paintMask
          ? masksAt(kernels, paintMask, strip, groundAt(kernels, paintMask, strip, canvas.ground))
          : [];
        const weights = layersAt(kernels, inputs, canvas.shaped, strip, found, masks, chart);
        biomes.set(kernels.u8(found.ids, count), first);
        for (const [index, shares] of placed.entries()) shares.set(kernels.u8(found.shares[index], count), first);
        let output = paint.masks.length;
        for (const [index, { ramp }] of materials.entries()) {
          layers[index].set(kernels.u8(weights + index * pitchOf(strip), count), first);
          const positions = ramps[index]?.subarray(first);
          if (ramp && positions) placeOnRamp(positions, kernels.f32(masks[output++], count), ramp.between);
        }
        if (!paint.floor) return;
        const values = masks.map((address) => kernels.f32(address, count));
        const spared = values[paint.masks.findIndex(({ name, key }) => name === 'forest' && key === 'except')];
        const own = layers.map((layer) => layer.subarray(first));
        layFloor(paint.floor, own, kernels.u8(found.kinds, count), values.slice(output), spared);
      });
    }
  });
  return { biomes, layers, ramps, placed };
}

/** Just the biomes, which need no material's mask. */
export function groundBiomes(inputs: BiomeInputs, canvas: Canvas): Uint8Array {
  const inner = grow(canvas.shaped.window, -MARGIN);
  const biomes = new Uint8Array(inner.columns * inner.rows);
  for (const strip of paintStrips(inner))
    withKernels((kernels) => {
      const { ids } = biomesAt(kernels, inputs, canvas, strip);
      biomes.set(kernels.u8(ids, strip.columns * strip.rows), rowStart(inner, strip, 0));
    });
  return biomes;
}
