import * as z from 'zod';
import { clamp, hypot, lerp } from '../core/maths.js';
import { quantity } from '../core/parameter.js';
import type { Window } from '../core/window.js';

/** East and north. */
export type Point = readonly [number, number];

/** West, south, east and north. */
export type Box = readonly [number, number, number, number];

const coordinate = quantity('m', -1e7, 1e7, 'From the south-west corner.');
export const pointSchema = z.tuple([coordinate, coordinate]);

export function distance(a: Point, b: Point): number {
  return hypot(b[0] - a[0], b[1] - a[1]);
}

export function lengthOf(points: readonly Point[]): number {
  return points.reduce((sum, point, i) => sum + (i > 0 ? distance(points[i - 1], point) : 0), 0);
}

export function boxOf(points: readonly Point[], margin: number = 0): Box {
  return points.reduce<Box>((box, [x, y]) => joined(box, [x - margin, y - margin, x + margin, y + margin]), NOWHERE);
}

export const NOWHERE: Box = [Infinity, Infinity, -Infinity, -Infinity];

export function joined(a: Box, b: Box): Box {
  return [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[2], b[2]), Math.max(a[3], b[3])];
}

export function shared(a: Box, b: Box): Box | null {
  const box: Box = [Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])];
  return box[0] <= box[2] && box[1] <= box[3] ? box : null;
}

export function widened([west, south, east, north]: Box, margin: number): Box {
  return [west - margin, south - margin, east + margin, north + margin];
}

/** The least window of a lattice that covers a box in metres. */
export function windowOn([left, bottom, right, top]: Box, spacing: number): Window {
  const [west, north] = [Math.floor(left / spacing), Math.ceil(top / spacing)];
  return {
    spacing,
    west,
    north,
    columns: Math.ceil(right / spacing) - west + 1,
    rows: north - Math.floor(bottom / spacing) + 1,
  };
}

/** The samples of `window` that lie in a box in metres, if any do. */
export function partIn(window: Window, [left, bottom, right, top]: Box): Window | null {
  const { spacing } = window;
  const west = Math.max(window.west, Math.ceil(left / spacing));
  const north = Math.min(window.north, Math.floor(top / spacing));
  const columns = Math.min(window.west + window.columns - 1, Math.floor(right / spacing)) - west + 1;
  const rows = north - Math.max(window.north - window.rows + 1, Math.ceil(bottom / spacing)) + 1;
  return columns > 0 && rows > 0 ? { spacing, west, north, columns, rows } : null;
}

export function extentOf({ spacing, west, north, columns, rows }: Window): Box {
  return [west * spacing, (north - rows + 1) * spacing, (west + columns - 1) * spacing, north * spacing];
}

/** The index in `window` of the first sample of a row of `part`. */
export function rowStart(window: Window, part: Window, row: number): number {
  return (window.north - part.north + row) * window.columns + part.west - window.west;
}

/** The window at `spacing` that cubic interpolation of `window` reads. */
export function coverAt(window: Window, spacing: number): Window {
  const { west, north, columns, rows } = windowOn(extentOf(window), spacing);
  return { spacing, west: west - 2, north: north + 2, columns: columns + 4, rows: rows + 4 };
}

/** Points at equal steps of about `step` along a line, with both its ends. */
export function evenly(points: readonly Point[], step: number): Point[] {
  const length = lengthOf(points);
  const count = Math.max(1, Math.round(length / step));
  const result: Point[] = [points[0]];
  for (let i = 1, passed = 0; i < points.length; i++) {
    const [from, to] = [points[i - 1], points[i]];
    const span = distance(from, to);
    while (result.length < count && (result.length * length) / count < passed + span) {
      const share = ((result.length * length) / count - passed) / span;
      result.push([lerp(from[0], to[0], share), lerp(from[1], to[1], share)]);
    }
    passed += span;
  }
  return [...result, points[points.length - 1]];
}

/** Averages each inner point with its neighbours, `passes` times. */
export function relaxed(points: readonly Point[], passes: number): Point[] {
  let line = [...points];
  for (let pass = 0; pass < passes; pass++) {
    line = line.map((own, i, all): Point => {
      if (i === 0 || i === all.length - 1) return own;
      return [(all[i - 1][0] + 2 * own[0] + all[i + 1][0]) / 4, (all[i - 1][1] + 2 * own[1] + all[i + 1][1]) / 4];
    });
  }
  return line;
}

/** Calls `visit` for each sample within `reach` of the stretch from `a` to `b`, with its distance and its share along. */
export function forSamplesNear(
  window: Window,
  a: Point,
  b: Point,
  reach: number,
  visit: (sample: number, away: number, along: number) => void,
): void {
  const part = partIn(window, boxOf([a, b], reach));
  if (!part) return;
  const [dx, dy] = [b[0] - a[0], b[1] - a[1]];
  const inverse = 1 / (dx * dx + dy * dy || 1);
  for (let row = 0; row < part.rows; row++) {
    const y = (part.north - row) * window.spacing - a[1];
    const first = rowStart(window, part, row);
    for (let column = 0; column < part.columns; column++) {
      const x = (part.west + column) * window.spacing - a[0];
      const along = clamp((x * dx + y * dy) * inverse, 0, 1);
      const squared = (x - along * dx) * (x - along * dx) + (y - along * dy) * (y - along * dy);
      if (squared < reach * reach) visit(first + column, Math.sqrt(squared), along);
    }
  }
}
