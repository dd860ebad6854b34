import { type Box, widened } from '../core/geometry.js';
import { bilinear, createGrid, type Grid } from '../core/grid.js';
import { hash } from '../core/hash.js';
import { powerOfTwo } from '../core/maths.js';
import { axesIn, interpolateAt } from '../core/resample.js';
import { type TerrainKernels, takeGrid, withKernels } from '../core/terrain-kernels.js';
import { coverAt, grow, partIn, rowStart, type Window } from '../core/window.js';
import { cutGullies, GULLY_MARGIN } from '../terrain/gullies.js';
import { readCorners, readTiles, type SparseLayers, tileWindows, touches } from './sparse-layers.js';

/**
 * What a stroke did, on its own lattice; plain data. A height h becomes h + offset - pull * (h - level).
 * The pull takes out detail finer than the lattice too, so flattened ground is level at any resolution.
 */
export interface Patch {
  readonly spacing: number;
  readonly seed: number;
  /** 1 if it only raises, -1 if it only lowers, and 0 if it pulls. */
  readonly sign: number;
  readonly level: number;
  readonly strength: number;
  /** A lattice point near it, from which its noise counts, so that far strokes keep their precision. */
  readonly origin: readonly [number, number];
  readonly tiles: SparseLayers;
  /** Holds every lattice point that it changed, in metres. */
  box: Box;
  /** The least and greatest height that it left on one. */
  low: number;
  high: number;
}

export const OFFSET: number = 0;
export const PULL: number = 1;

/** Interpolation carries a change this many cells beyond the lattice points that hold it. */
export const PATCH_REACH: number = 4;
/** And gullies may answer to it this many cells away. */
export const GULLY_REACH: number = GULLY_MARGIN + 2 * PATCH_REACH;
const GULLY_LEVELS = 4;
const BLOCK_SIDE = 256;

/** A patch's layers over a window. */
export interface Change {
  readonly offsets: Float32Array;
  readonly pulls: Float32Array | null;
}

interface Level {
  readonly window: Window;
  readonly offsets: Grid;
  readonly flow: Grid;
  readonly vigour: Grid;
}

/** The offsets with gullies, level by level as the ground has them, so that a broad stroke is not left smooth. */
function gullied(kernels: TerrainKernels, patch: Patch, level: number, wanted: Window): Level {
  if (level === 0) {
    const data = readTiles(patch.tiles, OFFSET, wanted);
    const vigour = data.map((offset) => Math.min(1, (5 * Math.abs(offset)) / patch.strength));
    const flow = new Float32Array(data.length).fill(3);
    const grid = (values: Float32Array): Grid => ({ ...wanted, data: values });
    return { window: wanted, offsets: grid(data), flow: grid(flow), vigour: grid(vigour) };
  }
  const window = grow(wanted, GULLY_MARGIN);
  const parent = gullied(kernels, patch, level - 1, coverAt(window, 2 * window.spacing));
  return kernels.scope(() => {
    const axes = axesIn(parent.window, window);
    const heights = interpolateAt(kernels, parent.offsets, ...axes, 'cubic');
    const [flow, vigour] = [parent.flow, parent.vigour].map((grid) => interpolateAt(kernels, grid, ...axes, 'linear'));
    const [east, north] = patch.origin.map((cells) => cells * powerOfTwo(level));
    const local = { ...window, west: window.west - east, north: window.north - north };
    const gullying = { seed: hash(patch.seed, level), roughness: 1, depth: 0.4 + 0.7 / level };
    cutGullies(kernels, local, { heights, flow, vigour }, gullying);
    const take = (at: number): Grid => takeGrid(kernels, at, window);
    return { window, offsets: take(heights), flow: take(flow), vigour: take(vigour) };
  });
}

function changeIn(patch: Patch, window: Window): Change {
  let level = 0;
  while (patch.sign && level < GULLY_LEVELS && patch.spacing / powerOfTwo(level) > 1.4 * window.spacing) level++;
  const cover = coverAt(window, patch.spacing / powerOfTwo(level));
  return withKernels((kernels) => {
    const sample = (from: Window, data: Float32Array): Float32Array => {
      const address = interpolateAt(kernels, { ...from, data }, ...axesIn(from, window), 'cubic');
      return takeGrid(kernels, address, window).data;
    };
    const pulls = patch.sign ? null : sample(cover, readTiles(patch.tiles, PULL, cover));
    if (level === 0) return { offsets: sample(cover, readTiles(patch.tiles, OFFSET, cover)), pulls };
    const fine = gullied(kernels, patch, level, cover);
    return { offsets: sample(fine.window, fine.offsets.data), pulls };
  });
}

/** All that a patch may change, in a window whose samples average over `cell` metres. */
export function patchReach({ box, spacing }: Patch, cell: number = 0): Box {
  return widened(box, PATCH_REACH * spacing + cell);
}

/** Calls `visit` for each block of `window` in which the patch changes anything. */
export function forChanges(patch: Patch, window: Window, visit: (block: Window, change: Change) => void): void {
  const part = partIn(window, patchReach(patch));
  if (!part) return;
  const side = Math.max(1, Math.floor(BLOCK_SIDE * Math.min(1, patch.spacing / window.spacing)));
  for (let row = 0; row < part.rows; row += side) {
    for (let column = 0; column < part.columns; column += side) {
      const [columns, rows] = [Math.min(side, part.columns - column), Math.min(side, part.rows - row)];
      const block = { spacing: part.spacing, west: part.west + column, north: part.north - row, columns, rows };
      if (touches(patch.tiles, grow(coverAt(block, patch.spacing), PATCH_REACH))) visit(block, changeIn(patch, block));
    }
  }
}

function changed({ sign, level }: Patch, height: number, offset: number, pull: number): number {
  if (sign) return offset * sign > 0 ? height + offset : height;
  return height + offset - pull * (height - level);
}

/** Applies a change over `block` to the heights of a window that holds it. */
export function applyChange(patch: Patch, heights: Float32Array, window: Window, block: Window, change: Change): void {
  const { offsets, pulls } = change;
  for (let row = 0, i = 0; row < block.rows; row++) {
    for (let at = rowStart(window, block, row), end = at + block.columns; at < end; at++, i++)
      heights[at] = changed(patch, heights[at], offsets[i], pulls ? pulls[i] : 0);
  }
}

export function applyPatch(
  patch: Patch,
  heights: Float32Array,
  window: Window,
  changesIn: typeof forChanges = forChanges,
): void {
  changesIn(patch, window, (block, change) => applyChange(patch, heights, window, block, change));
}

/** As `forChanges`, but a patch much finer than the window counts by its mean over each cell. */
export function forMeanChanges(patch: Patch, window: Window, visit: (block: Window, change: Change) => void): void {
  const ratio = patch.spacing / window.spacing;
  const block = partIn(window, widened(patch.box, window.spacing));
  if (!block) return;
  if (ratio > 0.25) {
    forChanges(patch, window, visit);
    return;
  }
  const sums = Array.from({ length: patch.tiles.layers }, (_, layer) => {
    const sum = new Float32Array(block.columns * block.rows);
    for (const tile of tileWindows(patch.tiles, patch.spacing)) {
      for (const [i, value] of readTiles(patch.tiles, layer, tile).entries()) {
        const column = Math.round((tile.west + (i % tile.columns)) * ratio) - block.west;
        const row = block.north - Math.round((tile.north - Math.floor(i / tile.columns)) * ratio);
        if (column >= 0 && column < block.columns && row >= 0 && row < block.rows)
          sum[row * block.columns + column] += value * ratio * ratio;
      }
    }
    return sum;
  });
  // A cell holds a whole number of lattice points, so its weights may sum to a little over one.
  const pulls = sums[PULL]?.map((pull) => Math.min(1, pull)) ?? null;
  const offsets = pulls ? sums[OFFSET].map((offset, i) => offset / Math.max(1, sums[PULL][i])) : sums[OFFSET];
  visit(block, { offsets, pulls });
}

const corners = createGrid(2, 2);

/** The height that a patch leaves at one place, gullies aside. */
export function patchedAt(patch: Patch, x: number, y: number, height: number): number {
  const { box, spacing, tiles } = patch;
  if (x < box[0] || y < box[1] || x > box[2] || y > box[3]) return height;
  const west = Math.floor(x / spacing);
  const north = Math.floor(y / spacing) + 1;
  const read = (layer: number): number => {
    readCorners(tiles, layer, west, north, corners.data);
    return bilinear(corners, (x - west * spacing) / spacing, (north * spacing - y) / spacing);
  };
  return changed(patch, height, read(OFFSET), patch.sign ? 0 : read(PULL));
}

/** Widens a range to whole metres that hold the patches. */
export function boundPatches(range: readonly [number, number], patches: readonly (Patch | null)[]): [number, number] {
  let [low, high] = range;
  for (const patch of patches) {
    if (!patch || patch.tiles.used === 0) continue;
    // Between lattice points the ground has its own bumps, and the patch its gullies.
    const slack = Math.min(patch.spacing, patch.strength) + 0.04 * patch.strength;
    if (patch.sign <= 0) low = Math.min(low, Math.floor(patch.low - slack));
    if (patch.sign >= 0) high = Math.max(high, Math.ceil(patch.high + slack));
  }
  return [low, high];
}
