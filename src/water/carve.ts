import { clamp, smoothstep } from '../core/maths.js';
import { type TerrainKernels, withKernels } from '../core/terrain-kernels.js';
import type { Window } from '../core/window.js';
import { bankReach, POINT, type Rivers } from './rivers.js';
import type { Shores } from './shores.js';

/** The samples round a window whose water `carve` cannot settle. */
export const CARVE_MARGIN: number = 1;
const BANK_SLOPE = 0.55;
/** A sample this near to half-way between two cells is there but for rounding. */
const TIE_CELLS = 1e-6;

export interface Waters {
  readonly rivers: Rivers;
  readonly shores: Shores;
  /** The spacing of the grid that `shores` lies on. */
  readonly spacing: number;
}

export interface Flooded {
  /** The height of the water's surface; NaN on dry land. */
  readonly surface: Float32Array;
  /** 1 under the sea, 2 under a lake, 3 under a river. */
  readonly kinds: Uint8Array;
}

/** While a window is being built on. */
export interface Carved extends Flooded {
  /** The samples where a river's channel runs on into the sea or a lake. */
  readonly mouths: Set<number>;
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

/** Calls `visit` for each sample within `reach(width)` of each stretch of river, with how far along the stretch it is. */
export function forSamplesNearRivers(
  rivers: Rivers,
  window: Window,
  reach: (width: number) => number,
  visit: (sample: number, distance: number, point: number, along: number) => void,
): void {
  const { points, starts, bounds } = rivers;
  const { spacing, west, north, columns, rows } = window;
  const slack = reach(0);
  const [left, right] = [west * spacing - slack, (west + columns - 1) * spacing + slack];
  const [bottom, top] = [(north - rows + 1) * spacing - slack, north * spacing + slack];
  for (let index = 0; index < starts.length - 1; index++) {
    if (
      bounds[4 * index] > right ||
      bounds[4 * index + 1] > top ||
      bounds[4 * index + 2] < left ||
      bounds[4 * index + 3] < bottom
    )
      continue;
    for (let point = POINT * starts[index]; point < POINT * (starts[index + 1] - 1); point += POINT) {
      const radius = reach(Math.min(points[point + 3], points[point + POINT + 3]));
      const ax = points[point];
      const ay = points[point + 1];
      const dx = points[point + POINT] - ax;
      const dy = points[point + POINT + 1] - ay;
      const inverse = 1 / (dx * dx + dy * dy || 1);
      const firstColumn = Math.max(0, Math.ceil((ax + Math.min(0, dx) - radius) / spacing) - west);
      const lastColumn = Math.min(columns - 1, Math.floor((ax + Math.max(0, dx) + radius) / spacing) - west);
      const lastRow = Math.min(rows - 1, north - Math.ceil((ay + Math.min(0, dy) - radius) / spacing));
      for (
        let row = Math.max(0, north - Math.floor((ay + Math.max(0, dy) + radius) / spacing));
        row <= lastRow;
        row++
      ) {
        const y = (north - row) * spacing - ay;
        for (let column = firstColumn; column <= lastColumn; column++) {
          const x = (west + column) * spacing - ax;
          const along = clamp((x * dx + y * dy) * inverse, 0, 1);
          const squared = (x - along * dx) * (x - along * dx) + (y - along * dy) * (y - along * dy);
          if (squared < radius * radius) visit(row * columns + column, Math.sqrt(squared), point, along);
        }
      }
    }
  }
}

function cutRivers(
  heights: Float32Array,
  window: Window,
  { rivers }: Waters,
  { surface, kinds, mouths }: Carved,
  slots: Int32Array,
): void {
  const { points } = rivers;
  const at = (point: number, along: number, field: number): number =>
    points[point + field] + (points[point + POINT + field] - points[point + field]) * along;
  // Each sample is shaped by the bank that it is nearest to. Per sample: distance beyond that bank, point, along.
  const samples: number[] = [];
  const nearest: number[] = [];
  const narrowest = window.spacing;
  forSamplesNearRivers(
    rivers,
    window,
    (width) => (width > narrowest ? bankReach(width) : 0),
    (sample, distance, point, along) => {
      const beyond = distance - at(point, along, 3) / 2;
      if (slots[sample] === 0) {
        samples.push(sample);
        slots[sample] = nearest.push(Infinity, 0, 0);
      }
      const slot = slots[sample] - 3;
      if (beyond >= nearest[slot]) return;
      nearest[slot] = beyond;
      nearest[slot + 1] = point;
      nearest[slot + 2] = along;
    },
  );
  for (const [index, sample] of samples.entries()) {
    const [beyond, point, along] = [nearest[3 * index], nearest[3 * index + 1], nearest[3 * index + 2]];
    const [level, width] = [at(point, along, 2), at(point, along, 3)];
    const across = 1 + (2 * beyond) / width;
    const profile = beyond < 0 ? level - at(point, along, 4) * (1 - across * across) : level + BANK_SLOPE * beyond;
    const shows = width >= 2 * window.spacing;
    // A bed too narrow for the samples would come out as a row of dots, so it fades.
    const strength =
      (shows ? 1 : smoothstep(narrowest, 2 * window.spacing, width)) *
      smoothstep(bankReach(width) - width / 2, 0, beyond);
    const own = heights[sample];
    if (profile < own && (!kinds[sample] || beyond < 0)) heights[sample] = own + (profile - own) * strength;
    if (shows && kinds[sample] && beyond < 0) mouths.add(sample);
    if (!shows || kinds[sample]) continue;
    if (beyond < 0) {
      surface[sample] = level;
      kinds[sample] = 3;
      heights[sample] = Math.min(heights[sample], surface[sample]);
    } else if (own < level) {
      heights[sample] = own + (level - own) * strength;
    }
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
    cutRivers(kernels.f32(block.heights, count), window, waters, flooded, kernels.i32(slots, count));
    build(kernels.f32(block.heights, count), flooded);
    clipWater(flooded, waters.shores, range);
    keep(flooded);
    kernels.call.holdWater(block.heights, block.surface, block.kinds, window.columns, count);
    kernels.call.clampAll(block.heights, count, ...range);
    heights.set(kernels.f32(block.heights, count));
    return { surface: flooded.surface.slice(), kinds: flooded.kinds.slice() };
  });
}
