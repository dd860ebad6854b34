// A GIS that reprojects or clips a file fills the rest of its rectangle with zeros, often with no tag to say so.
// The sea is zeros too. What tells them apart is the rim of the ground: how straight it is, and how high.
import { InputError } from '../core/errors.js';
import type { Grid } from '../core/grid.js';
import { markVoids } from './values.js';

/** A row or column, followed in from one side of the grid. */
interface Line {
  readonly start: number;
  readonly step: number;
  /** How many zeros it crosses. */
  readonly zeros: number;
  /** Of the ground just past them, in metres; NaN where there is none, or there are no zeros. */
  readonly height: number;
  /** Whether that ground runs on level, as no slope from a shore does. */
  readonly sheer: boolean;
}

/** Heights of a rim, in metres. No sea cliff is as high as the last, and no island has the second all round. */
const [LEAST_RIM, ISLAND_RIM, CLIFF_RIM] = [10, 250, 1000];
/** A sheer rim is this many times as high as the next step inland. */
const SHEER_STEPS = 6;
/** An edge that is less steep than this to one side is steeper to the next, so that it counts once. */
const GREATEST_SLANT = 0.9;
/** In samples: a third of the shortest edge that is too straight for a cliff. */
const LEAST_REACH = 10;

function sidesOf({ columns, rows, data }: Grid, metresPerUnit: number): Line[][] {
  const side = (count: number, length: number, first: number, pitch: number, step: number): Line[] =>
    Array.from({ length: count }, (_, index) => {
      const start = first + index * pitch;
      let zeros = 0;
      while (zeros < length && data[start + zeros * step] === 0) zeros++;
      const [near, top, next] = [1, 2, 3].map((inland) => data[start + (zeros + inland) * step] * metresPerUnit);
      const height = zeros > 0 && zeros + 3 < length ? Math.abs(near) : Number.NaN;
      const sheer = height >= LEAST_RIM && Math.abs(top) > SHEER_STEPS * Math.abs(next - top);
      return { start, step, zeros, height, sheer };
    });
  return [
    side(rows, columns, 0, columns, 1),
    side(rows, columns, columns - 1, columns, -1),
    side(columns, rows, 0, 1, columns),
    side(columns, rows, data.length - columns, 1, -columns),
  ];
}

/** The lines that end on a sheer edge which is straight for about half of the side; none if there is no such edge. */
function straightEdge(lines: readonly Line[], greatestSlant: number): Line[] {
  const reach = Math.max(LEAST_REACH, Math.floor(lines.length / 6));
  const runs: Line[][][] = [[]];
  for (let at = reach; at + reach < lines.length; at++) {
    const [before, line, after] = [lines[at - reach], lines[at], lines[at + reach]];
    // Parallels bend a little in most projections.
    const inLine = Math.abs(before.zeros + after.zeros - 2 * line.zeros) <= 1 + lines.length / 200;
    if (inLine && line.height >= 0 && Math.abs(after.zeros - before.zeros) <= 2 * reach * greatestSlant)
      runs[runs.length - 1].push([before, line, after]);
    else runs.push([]);
  }
  // Three points of a coast may lie in line by chance, but not many in a row.
  const straight = runs.filter((run) => run.length > reach / 4).flat();
  return straight.filter(([, line]) => line.sheer).length >= reach ? straight.flat() : [];
}

/** Turns a collar into NaN, and says if there was one, and if the ground at its rim is blended with it. */
export function markCollar(grid: Grid, metresPerUnit: number): { blended: boolean } | undefined {
  const { data } = grid;
  const sides = sidesOf(grid, metresPerUnit);
  const rim = sides
    .flat()
    .filter(({ height }) => height >= 0)
    .sort((a, b) => a.height - b.height);
  // A rim of one height throughout was drawn, not cut from ground.
  if (rim.length === 0 || rim[0].height === rim[rim.length - 1].height) return undefined;
  const low = rim[Math.floor(rim.length / 10)].height;
  // A shore has low ground somewhere, whereas a blend leaves only the odd low sample.
  const hasShore = (): boolean =>
    data.reduce((count, value) => count + Number(value !== 0 && Math.abs(value) * metresPerUnit < LEAST_RIM), 0) >
    rim.length / 50;
  const walled = low >= ISLAND_RIM && rim.filter(({ sheer }) => sheer).length > rim.length / 2 && !hasShore();
  const edgesWithin = (slant: number): Line[][] =>
    sides.map((lines) => straightEdge(lines, slant)).filter((edge) => edge.length > 0);
  const edges = edgesWithin(Infinity).length > 2 ? edgesWithin(Infinity) : edgesWithin(GREATEST_SLANT);
  if (edges.length < 2 && !(walled && low >= CLIFF_RIM)) {
    if (!walled || sides.some((lines) => lines[0].zeros === 0)) return undefined;
    throw new InputError(
      `its ground drops ${Math.round(low)} m or more to zeros all round, which may be the sea or mean no data. Set nodata to 0 (--nodata 0), or removeCollar to false (--no-remove-collar) if they are the sea`,
    );
  }
  const ramps = rim.filter(
    ({ start, step, zeros, height, sheer }) =>
      sheer && Math.abs(data[start + zeros * step]) * metresPerUnit < height / 2,
  );
  // Where there is also a sea, only the zeros outside the straight edges go.
  if (!hasShore()) markVoids(data, 0);
  else
    for (const { start, step, zeros } of edges.flat())
      for (let i = 0; i < zeros; i++) data[start + i * step] = Number.NaN;
  return { blended: ramps.length > rim.length / 10 };
}
