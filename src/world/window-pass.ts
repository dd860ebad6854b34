import type { Grid } from '../core/grid.js';
import { seedFor } from '../core/hash.js';
import { noiseAt } from '../core/noise.js';
import { windowAt } from '../core/resample.js';
import { type TerrainKernels, withKernels } from '../core/terrain-kernels.js';
import { grow, stripsOf, type Window } from '../core/window.js';
import { Pyramid } from '../landform/pyramid.js';
import { CARVE_MARGIN, carve } from '../water/carve.js';
import { PAINT_LAYERS } from './biome-types.js';
import type { Terrain } from './world-pass.js';

/** The ground and water of a window. */
export interface Shaped {
  readonly window: Window;
  readonly heights: Float32Array;
  /** NaN on dry land. */
  readonly water: Float32Array;
  /** 0 on dry land, 1 under the sea, 2 under a lake, 3 under a river. */
  readonly kinds: Uint8Array;
}

export interface Painted {
  readonly biomes: Uint8Array;
  /** In the order of PAINT_LAYERS; they sum to 255. */
  readonly layers: readonly Uint8Array[];
}

/** Slopes read the samples on either side. */
const PAINT_MARGIN = 1;
export const MARGIN: number = CARVE_MARGIN + PAINT_MARGIN;
/** Snow lies where the year's mean is below this many °C. */
const SNOW_LINE = -3;
/** Painting this many samples at a time keeps its inputs in the processor's cache. */
const PAINT_SAMPLES = 70_000;

/** Detail and cuts for `window` and MARGIN samples round it. Pass a pyramid to reuse its tiles. */
export function shapeWindow(terrain: Terrain, window: Window, pyramid: Pyramid = new Pyramid(terrain.relief)): Shaped {
  const wider = grow(window, MARGIN);
  const heights = pyramid.heights(wider);
  const { surface, kinds } = carve(heights, wider, terrain.waters, terrain.heightRange);
  return { window: wider, heights, water: surface, kinds };
}

/** Copies all but `margin` samples round a block `columns` wide to `into`, from `first` on. */
function copyInner(
  from: Float32Array | Uint8Array,
  columns: number,
  margin: number,
  into: Float32Array | Uint8Array,
  first: number,
): void {
  const width = columns - 2 * margin;
  for (let at = margin * columns + margin, to = first; at < from.length - margin * columns; at += columns, to += width)
    into.set(from.subarray(at, at + width), to);
}

/** One of a shaped window's arrays without its margin. */
export function withoutMargin<Values extends Float32Array | Uint8Array>(
  values: Values,
  { columns, rows }: Window,
): Values {
  const inner = new (values.constructor as new (length: number) => Values)(
    (columns - 2 * MARGIN) * (rows - 2 * MARGIN),
  );
  copyInner(values, columns, MARGIN, inner, 0);
  return inner;
}

/** Addresses of the biome ids and the planar layers of a block. */
function paintBlock(
  kernels: TerrainKernels,
  { cover, size, seed, seaLevel }: Terrain,
  window: Window,
  heights: number,
  kinds: number,
  table: number,
): { biomes: number; layers: number; pitch: number } {
  const { call } = kernels;
  const count = window.columns * window.rows;
  const field = (grid: Grid): number => windowAt(kernels, grid, size, window, 'linear');
  const [temperature, rain] = [field(cover.warmth), field(cover.rain)];
  call.coolWithHeight(temperature, heights, count, seaLevel, cover.lapse);
  const [cells, biomes] = [kernels.floats(count, 0), kernels.allocate(count)];
  call.addBands(
    cells,
    temperature,
    count,
    kernels.put(cover.temperatureEdges),
    cover.temperatureEdges.length,
    cover.rainEdges.length + 1,
  );
  call.addBands(cells, rain, count, kernels.put(cover.rainEdges), cover.rainEdges.length, 1);
  call.lookUpBiomes(biomes, cells, kinds, kernels.put(cover.ids), count);

  const speckle = noiseAt(kernels, window, {
    seed: seedFor(seed, 'speckle'),
    wavelength: cover.patchSize / 12,
    octaves: 2,
    lacunarity: 2.7,
    gain: 0.7,
  });
  const inputs = [
    heights,
    temperature,
    rain,
    ...[cover.soilDepth, cover.sand, cover.gravel, cover.wetness, cover.patches].map(field),
    speckle,
    kinds,
  ];
  const pitch = count + 16;
  const layers = kernels.allocate(PAINT_LAYERS.length * pitch);
  call.paint(
    layers,
    pitch,
    kernels.put(Uint32Array.from(inputs)),
    table,
    kernels.allocate(128),
    window.columns,
    count,
    window.spacing,
    SNOW_LINE,
  );
  return { biomes, layers, pitch };
}

/** The biomes and paint layers of a shaped window, without its margin. */
export function paintWindow(terrain: Terrain, shaped: Shaped): Painted {
  const inner = grow(shaped.window, -MARGIN);
  const [biomes, ...layers] = Array.from(
    { length: 1 + PAINT_LAYERS.length },
    () => new Uint8Array(inner.columns * inner.rows),
  );
  withKernels((kernels) => {
    const table = kernels.put(terrain.cover.weights);
    for (const strip of stripsOf(inner, Math.max(28, Math.floor(PAINT_SAMPLES / inner.columns)))) {
      kernels.scope(() => {
        const window = grow(strip, MARGIN);
        const [first, count] = [(inner.north - strip.north) * window.columns, window.columns * window.rows];
        const [heights, kinds] = [shaped.heights, shaped.kinds].map((values) =>
          kernels.put(values.subarray(first, first + count)),
        );
        const block = paintBlock(kernels, terrain, window, heights, kinds, table);
        const to = (inner.north - strip.north) * inner.columns;
        copyInner(kernels.u8(block.biomes, count), window.columns, MARGIN, biomes, to);
        for (const [index, layer] of layers.entries())
          copyInner(kernels.u8(block.layers + index * block.pitch, count), window.columns, MARGIN, layer, to);
      });
    }
  });
  return { biomes, layers };
}
