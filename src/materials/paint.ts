import type { Grid } from '../core/grid.js';
import { seedFor } from '../core/hash.js';
import { noiseAt } from '../core/noise.js';
import { windowAt } from '../core/resample.js';
import { type TerrainKernels, withKernels } from '../core/terrain-kernels.js';
import { grow, type Size, stripsOf, type Window } from '../core/window.js';
import { copyInner, MARGIN, type Shaped } from '../water/shaped-window.js';
import type { Cover } from './cover.js';
import type { Material } from './material.js';
import { findMaterial, PAINT_LAYERS } from './paint-layers.js';

export interface Painted {
  readonly biomes: Uint8Array;
  /** In the order of the materials; they sum to 255. */
  readonly layers: readonly Uint8Array[];
  /** For each material that has a ramp, the samples' positions on it. */
  readonly ramps: readonly (Float32Array | undefined)[];
}

export interface PaintInputs {
  readonly cover: Cover;
  readonly materials: readonly Material[];
  readonly size: Size;
  readonly seed: number;
  readonly seaLevel: number;
}

/** Painting this many samples at a time keeps its inputs in the processor's cache. */
const PAINT_SAMPLES = 70_000;

/** Addresses of the biome ids and the planar layers of a block. */
function paintBlock(
  kernels: TerrainKernels,
  { cover, size, seed, seaLevel }: PaintInputs,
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
    cover.snowLine,
  );
  return { biomes, layers, pitch };
}

/** The biomes and paint layers of a shaped window, without its margin. */
export function paintGround(terrain: PaintInputs, shaped: Shaped): Painted {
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
  const own = terrain.materials.map(
    ({ name }) => layers[findMaterial(PAINT_LAYERS, name)] ?? new Uint8Array(biomes.length),
  );
  return { biomes, layers: own, ramps: [] };
}
