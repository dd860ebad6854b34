// Makes fields symmetric. Their lattices must have samples on each edge of the map, so that every image is a sample too.

import { shared } from '../../core/geometry.js';
import type { Grid } from '../../core/grid.js';
import { smoothstep } from '../../core/maths.js';
import { boxOfWindow, cropped, partIn, rowStart, type Size, type Window } from '../../core/window.js';
import { applyChange, type Change, forChanges, type Patch, patchReach } from '../../sculpt/patch.js';
import { boxImages, firstPart, inverseOf, type Symmetry, type Turn, turnedBox } from './symmetry.js';

function turnedWindow(turn: Turn, size: Size, window: Window): Window {
  const box = turnedBox(turn, size, boxOfWindow(window));
  const [west, south, east, north] = box.map((at) => Math.round(at / window.spacing));
  return { spacing: window.spacing, west, north, columns: east - west + 1, rows: north - south + 1 };
}

/** A window that is its own image, as the whole map is, has one source for all players, which is read only once. */
function keyOf({ west, north, columns, rows }: Window): string {
  return [west, north, columns, rows].join();
}

/** The values of a window as they lie in its image. */
export function turnedValues<Values extends Float32Array | Uint16Array | Uint8Array>(
  [a, b, c, d]: Turn,
  { columns, rows }: Omit<Grid, 'data'>,
  values: Values,
): Values {
  const result = values.slice() as Values;
  const pitch = a ? columns : rows;
  const [perColumn, perRow] = [a - c * pitch, d * pitch - b];
  const first = (perColumn < 0 ? -perColumn * (columns - 1) : 0) + (perRow < 0 ? -perRow * (rows - 1) : 0);
  for (let row = 0, i = 0; row < rows; row++) {
    for (let column = 0, to = first + row * perRow; column < columns; column++, to += perColumn)
      result[to] = values[i++];
  }
  return result;
}

/**
 * The first player's part of a field, repeated for the others. Within `band` of a seam the two sides mix, so that no
 * step or crease is left. Terms are summed in pairs that every image shares, which gives each the same bits.
 */
export function folded(
  symmetry: Symmetry,
  band: number,
  window: Window,
  read: (part: Window) => Float32Array,
): Float32Array {
  const { turns, cuts, size } = symmetry;
  const sums = [0, 1].map((pair) => new Float64Array(2 * pair < turns.length ? window.columns * window.rows : 0));
  // Weights in whole 4096ths sum to exactly one, so level ground stays level.
  const weightAt = (axis: number, index: number): number => {
    const beyond = (index - Math.round(size[axis] / window.spacing) / 2) * window.spacing;
    const past = Math.round(4096 * smoothstep(band, -band, Math.abs(beyond))) / 4096;
    return !cuts[axis] ? 1 : beyond > 0 ? past : 1 - past;
  };
  const weightsIn = ({ west, north, columns, rows }: Window): Float32Array => {
    const across = Float64Array.from({ length: columns }, (_, column) => weightAt(0, west + column));
    const weights = new Float32Array(columns * rows);
    for (let row = 0, i = 0; row < rows; row++) {
      const down = weightAt(1, north - row);
      for (let column = 0; column < columns; column++) weights[i++] = down * across[column];
    }
    return weights;
  };
  let last: { key: string; terms: Float32Array; weights: Float32Array } | undefined;
  for (const [index, turn] of turns.entries()) {
    const source = partIn(turnedWindow(turn, size, window), firstPart(symmetry, band));
    if (!source) continue;
    if (last?.key !== keyOf(source)) last = { key: keyOf(source), terms: read(source), weights: weightsIn(source) };
    const { terms, weights } = last;
    const block = turnedWindow(inverseOf(turn), size, source);
    const [values, shares] = [terms, weights].map((layer) => turnedValues(inverseOf(turn), source, layer));
    const sum = sums[index >> 1];
    for (let row = 0, i = 0; row < block.rows; row++) {
      for (let at = rowStart(window, block, row), end = at + block.columns; at < end; at++, i++)
        sum[at] += values[i] * shares[i];
    }
  }
  const result = new Float32Array(sums[0].length);
  for (let i = 0; i < result.length; i++) result[i] = sums[0][i] + (turns.length > 2 ? sums[1][i] : 0);
  return result;
}

/** The same for a grid that spans the map; `band` is a share of its shorter side. */
export function foldedGrid(symmetry: Symmetry, band: number, grid: Grid): Grid {
  const { columns, rows } = grid;
  const whole = { spacing: 1, west: 0, north: rows - 1, columns, rows };
  const read = (part: Window): Float32Array => cropped(grid.data, whole, part);
  const cells = Math.max(1, band * (Math.min(columns, rows) - 1));
  return { columns, rows, data: folded({ ...symmetry, size: [columns - 1, rows - 1] }, cells, whole, read) };
}

/** Takes the crease out of each mirror line, by the parabola through the two samples beside it. Wider rounding shows as a smear. */
export function roundedAtSeams({ cuts }: Symmetry, grid: Grid): Grid {
  const { columns, rows } = grid;
  const data = grid.data.slice();
  for (const [axis, [count, stride, lines, pitch]] of [
    [columns, 1, rows, columns],
    [rows, columns, columns, 1],
  ].entries()) {
    if (!cuts[axis] || count % 2 === 0 || count < 9) continue;
    for (let line = 0, at = ((count - 1) / 2) * stride; line < lines; line++, at += pitch) {
      const [second, third] = [data[at - 2 * stride], data[at - 3 * stride]];
      data[at] = second - 0.8 * (third - second);
      data[at - stride] = second - 0.6 * (third - second);
      data[at + stride] = data[at - stride];
    }
  }
  return { columns, rows, data };
}

/** Applies a stroke for every player. Where its images overlap, the one that does most counts. */
export function applyForAll(
  symmetry: Symmetry,
  patch: Patch,
  heights: Float32Array,
  window: Window,
  changesIn: typeof forChanges = forChanges,
): void {
  const { turns, size } = symmetry;
  const [own, ...others] = boxImages(symmetry, patchReach(patch, window.spacing));
  const overlaps = others.some((box) => shared(box, own));
  if (![own, ...others].some((box) => partIn(window, box))) return;
  const count = overlaps ? heights.length : 0;
  const merged = { offsets: new Float32Array(count), pulls: patch.sign ? null : new Float32Array(count) };
  const merge = (block: Window, { offsets, pulls }: Change): void => {
    for (let row = 0, i = 0; row < block.rows; row++) {
      for (let at = rowStart(window, block, row), end = at + block.columns; at < end; at++, i++) {
        const lead =
          pulls && merged.pulls ? pulls[i] - merged.pulls[at] : patch.sign * (offsets[i] - merged.offsets[at]);
        if (lead < 0 || (lead === 0 && Math.abs(offsets[i]) <= Math.abs(merged.offsets[at]))) continue;
        merged.offsets[at] = offsets[i];
        if (pulls && merged.pulls) merged.pulls[at] = pulls[i];
      }
    }
  };
  const sources = turns.map((turn) => turnedWindow(inverseOf(turn), size, window));
  const keys = sources.map(keyOf);
  for (const [index, wanted] of sources.entries()) {
    if (keys.indexOf(keys[index]) < index) continue;
    changesIn(patch, wanted, (source, { offsets, pulls }) => {
      for (const turn of turns.filter((_, other) => keys[other] === keys[index])) {
        const block = turnedWindow(turn, size, source);
        const change = {
          offsets: turnedValues(turn, source, offsets),
          pulls: pulls && turnedValues(turn, source, pulls),
        };
        if (overlaps) merge(block, change);
        else applyChange(patch, heights, window, block, change);
      }
    });
  }
  if (overlaps) applyChange(patch, heights, window, window, merged);
}
