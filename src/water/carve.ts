import { clamp } from '../core/maths.js';
import { type TerrainKernels, withKernels } from '../core/terrain-kernels.js';
import type { Window } from '../core/window.js';
import type { Carved, Flooded } from './flooded.js';
import { cutRivers } from './river-beds.js';
import type { Rivers } from './rivers.js';
import type { Shores } from './shores.js';

/** The samples round a window whose water `carve` cannot settle. */
export const CARVE_MARGIN: number = 1;
/** A sample this near to half-way between two cells is there but for rounding. */
const TIE_CELLS = 1e-6;

export interface Waters {
  readonly rivers: Rivers;
  readonly shores: Shores;
  /** The spacing of the grid that `shores` lies on. */
  readonly spacing: number;
}

type Addresses = Record<'heights' | keyof Flooded, number>;

function floodStillWater(kernels: TerrainKernels, block: Addresses, window: Window, { shores, spacing }: Waters): void {
  const ratio = window.spacing / spacing;
  const nearestCell = (sample: number, cells: number): number => {
    const inwards = shores.isSymmetric ? TIE_CELLS * Math.sign((cells - 1) / 2 - sample * ratio) : 0;
    return clamp(Math.round(sample * ratio + inwards), 0, cells - 1);
  };
  const nearestColumn = (column: number): number => nearestCell(window.west + column, shores.columns);
  const first = nearestColumn(0);
  const count = nearestColumn(window.columns - 1) - first + 1;
  const nearest = kernels.put(new Int32Array(window.columns).map((_, column) => nearestColumn(column) - first));
  const [levels, beds, bodies] = [kernels.put(shores.levels), kernels.put(shores.beds), kernels.allocate(2 * count)];
  for (let row = 0, i = 0; row < window.rows; row++, i += window.columns) {
    const from = (shores.rows - 1 - nearestCell(window.north - row, shores.rows)) * shores.columns + first;
    kernels.u16(bodies, count).set(shores.bodies.subarray(from, from + count));
    kernels.call.floodRow(
      block.surface + 4 * i,
      block.kinds + i,
      block.heights + 4 * i,
      window.columns,
      nearest,
      bodies,
      levels,
      beds,
    );
  }
}

/** Ground that a pinned range clips takes its water along: it rises out of it, or sinks with it, or under the sea. */
function clipWater({ surface, kinds }: Flooded, { levels, wet }: Shores, [low, high]: readonly [number, number]): void {
  if (levels[0] > high && wet.includes(1)) {
    surface.fill(levels[0]);
    kinds.fill(1);
    return;
  }
  const least = Math.fround(low);
  for (let i = 0; i < kinds.length; i++) {
    if (kinds[i] === 0) continue;
    if (surface[i] > high) surface[i] = high;
    if (surface[i] >= least) continue;
    surface[i] = Number.NaN;
    kinds[i] = 0;
  }
}

/**
 * Floods the sea and lakes, cuts the rivers, and holds the ground within `range`. Changes `heights` in place.
 * `build` may change ground and water, and `keep` may then set water that no range clips. Neither may use the kernels.
 */
export function carve(
  heights: Float32Array,
  window: Window,
  waters: Waters,
  range: readonly [number, number],
  build: (heights: Float32Array, flooded: Carved) => void,
  keep: (flooded: Flooded) => void,
): Flooded {
  return withKernels((kernels) => {
    const count = heights.length;
    const block = { heights: kernels.put(heights), surface: kernels.floats(count), kinds: kernels.allocate(count) };
    const slots = kernels.floats(count, 0);
    floodStillWater(kernels, block, window, waters);
    const flooded = {
      surface: kernels.f32(block.surface, count),
      kinds: kernels.u8(block.kinds, count),
      mouths: new Set<number>(),
    };
    cutRivers(
      kernels.f32(block.heights, count),
      window,
      waters.rivers,
      waters.shores.levels[0],
      flooded,
      kernels.i32(slots, count),
    );
    build(kernels.f32(block.heights, count), flooded);
    clipWater(flooded, waters.shores, range);
    keep(flooded);
    kernels.call.holdWater(block.heights, block.surface, block.kinds, window.columns, count);
    kernels.call.clampAll(block.heights, count, ...range);
    heights.set(kernels.f32(block.heights, count));
    return { surface: flooded.surface.slice(), kinds: flooded.kinds.slice() };
  });
}
