import { InputError } from '../../core/errors.js';
import { bilinear, createGrid, type Grid } from '../../core/grid.js';
import { cos, powerOfTwo, sin, TAU } from '../../core/maths.js';
import type { Size } from '../../core/window.js';
import type { Draws } from '../draws.js';
import { applyTaps, bell, cubic, cut, series, type Taps, tapsAt } from '../filters.js';

/** One elevation file. */
export interface TrainingGround {
  readonly name: string;
  readonly landform: string;
  readonly grid: Grid;
  readonly size: Size;
  /** 1 where a height is made up. */
  readonly voids?: Uint8Array;
}

/** Heights and the share that is void or water, at half of each level's spacing, so that turned crops stay sharp. */
export interface MaskedHeights {
  readonly levels: readonly { readonly heights: Grid; readonly unusable: Grid }[];
  /** In metres. */
  readonly size: Size;
  readonly cell: number;
}

/** Where a crop lies: its centre in metres from the north-west corner, and its axes. */
export interface Placement {
  readonly maskedGrid: MaskedHeights;
  readonly centre: readonly [number, number];
  readonly across: readonly [number, number];
  readonly down: readonly [number, number];
}

export interface CropRule {
  readonly level: number;
  readonly side: number;
  /** The greatest share of void or water. */
  readonly tolerance: number;
  /** Whether a crop wider than its grid may run on into the grid's mirror image. */
  readonly mirrored: boolean;
}

/** The southern part of each file that training never sees. */
const VALIDATION_SHARE = 0.15;
const SAMPLE_LIMIT = 1 << 26;
const SHORE_HEIGHT = 3;

/** Voids, ground at or below `seaLevel`, and water: 5 x 5 samples that are dead level or all close to 0 m. */
function unusableCells({ grid, voids }: TrainingGround, seaLevel: number): Grid {
  const { columns, rows, data } = grid;
  const flags = data.map((height, i) => Number(voids?.[i] === 1 || height <= seaLevel));
  const block = series(25).map((i) => (Math.floor(i / 5) - 2) * columns + (i % 5) - 2);
  for (let row = 2; row < rows - 2; row++) {
    for (let at = row * columns + 2; at < (row + 1) * columns - 2; at++) {
      const shore = Math.abs(data[at]) <= SHORE_HEIGHT;
      if (!shore && data[at] !== data[at + 1]) continue;
      if (block.every((to) => (shore ? Math.abs(data[at + to]) <= SHORE_HEIGHT : data[at + to] === data[at])))
        for (const to of block) flags[at + to] = 1;
    }
  }
  return { columns, rows, data: flags };
}

function lanczos(offset: number): number {
  const x = Math.PI * offset;
  return x === 0 ? 1 : (3 * sin(x) * sin(x / 3)) / (x * x);
}

function maskedGridOf(heights: Grid, unusable: Grid, spacing: Size, cell: number, levelCount: number): MaskedHeights {
  const resampling = (samples: number, own: number, kernel: (offset: number) => number, reach: number): Taps => {
    const positions = series(Math.floor(((samples - 1) * own * 2) / cell) + 1, 0, cell / 2 / own);
    const stretch = Math.max(1, cell / own);
    return tapsAt(positions, samples, reach * stretch, (offset) => kernel(offset / stretch));
  };
  const resample = (grid: Grid, kernel: (offset: number) => number, reach: number): Grid =>
    applyTaps(
      grid,
      resampling(grid.columns, spacing[0], kernel, reach),
      resampling(grid.rows, spacing[1], kernel, reach),
    );
  const halving = (samples: number): Taps => tapsAt(series(Math.ceil(samples / 2), 0, 2), samples, 4, bell(1.05));
  const halve = (grid: Grid): Grid => applyTaps(grid, halving(grid.columns), halving(grid.rows));

  const levels = [{ heights: resample(heights, lanczos, 3), unusable: resample(unusable, bell(1), 2) }];
  while (levels.length < levelCount) {
    const finer = levels[levels.length - 1];
    levels.push({ heights: halve(finer.heights), unusable: halve(finer.unusable) });
  }
  return { levels, cell, size: [(heights.columns - 1) * spacing[0], (heights.rows - 1) * spacing[1]] };
}

/** The two parts are split before any filtering, so no height of one reaches the other. */
export function splitSurvey(
  survey: TrainingGround,
  cell: number,
  levelCount: number,
  seaLevel: number = -Infinity,
): { training: MaskedHeights; validation: MaskedHeights } {
  const { grid, size, name } = survey;
  if (grid.rows < 16 || Math.min(...size) < 16 * cell)
    throw new InputError(
      `${name}: too little ground; it spans ${size.map(Math.round).join(' x ')} m in ${grid.columns} x ${grid.rows} samples, and cells are ${cell} m.`,
    );
  if ((4 * size[0] * size[1]) / (cell * cell) > SAMPLE_LIMIT)
    throw new InputError(`${name}: it holds more than 4096 x 4096 cells of ${cell} m. Raise --cell or split the file.`);
  const unusable = unusableCells(survey, seaLevel);
  const spacing: Size = [size[0] / (grid.columns - 1), size[1] / (grid.rows - 1)];
  const part = (top: number, rows: number): MaskedHeights =>
    maskedGridOf(
      cut(grid, 0, top, grid.columns, rows),
      cut(unusable, 0, top, grid.columns, rows),
      spacing,
      cell,
      levelCount,
    );
  const kept = Math.round(grid.rows * (1 - VALIDATION_SHARE));
  return { training: part(0, kept), validation: part(kept, grid.rows - kept) };
}

function reflect(position: number, last: number): number {
  if (position >= 0 && position <= last) return position;
  return last === 0 ? 0 : last - Math.abs((Math.abs(position) % (2 * last)) - last);
}

function bicubic({ columns, rows, data }: Grid, x: number, y: number): number {
  const left = Math.floor(x);
  const top = Math.floor(y);
  const t = x - left;
  const [a, b, c, d] = [cubic(t + 1), cubic(t), cubic(t - 1), cubic(t - 2)];
  let sum = 0;
  for (let k = -1; k < 3; k++) {
    const row = reflect(top + k, rows - 1) * columns;
    const west = a * data[row + reflect(left - 1, columns - 1)] + b * data[row + left];
    const east = c * data[row + reflect(left + 1, columns - 1)] + d * data[row + reflect(left + 2, columns - 1)];
    sum += cubic(y - top - k) * (west + east);
  }
  return sum;
}

function read(place: Placement, level: number, side: number, layer: 'heights' | 'unusable'): Grid {
  const grid = place.maskedGrid.levels[level][layer];
  const valueAt = layer === 'heights' ? bicubic : bilinear;
  const [x0, y0] = place.centre.map((metres) => (2 * metres) / (place.maskedGrid.cell * powerOfTwo(level)));
  const { across, down } = place;
  const crop = createGrid(side, side);
  for (let row = 0; row < side; row++) {
    for (let column = 0; column < side; column++) {
      const u = 2 * column - side + 1;
      const v = 2 * row - side + 1;
      const x = reflect(x0 + u * across[0] + v * down[0], grid.columns - 1);
      crop.data[row * side + column] = valueAt(grid, x, reflect(y0 + u * across[1] + v * down[1], grid.rows - 1));
    }
  }
  return crop;
}

/** A square of heights about the placement's centre, at the spacing of `level`. */
export function cropAt(place: Placement, level: number, side: number): Grid {
  return read(place, level, side, 'heights');
}

/** One try at a random place, turn and mirroring; undefined if that breaks the rule. */
function tryPlacement(maskedGrids: readonly MaskedHeights[], rule: CropRule, draws: Draws): Placement | undefined {
  const areas = maskedGrids.map(({ size }) => size[0] * size[1]);
  let pick = draws.uniform() * areas.reduce((sum, area) => sum + area, 0);
  const maskedGrid =
    maskedGrids.find((_, i) => {
      pick -= areas[i];
      return pick < 0;
    }) ?? maskedGrids[0];
  const angle = TAU * draws.uniform();
  const [c, s] = [cos(angle), sin(angle)];
  const hand = draws.uniform() < 0.5 ? 1 : -1;
  const reach = ((rule.side - 1) / 2) * maskedGrid.cell * powerOfTwo(rule.level) * (Math.abs(c) + Math.abs(s));
  if (!rule.mirrored && 2 * reach > Math.min(...maskedGrid.size)) return undefined;
  const [x, y] = maskedGrid.size.map((length) => {
    const margin = rule.mirrored ? Math.min(reach, length / 4) : reach;
    return margin + draws.uniform() * (length - 2 * margin);
  });
  const place: Placement = { maskedGrid, centre: [x, y], across: [c, s], down: [-s * hand, c * hand] };
  const { data } = read(place, rule.level, rule.side, 'unusable');
  return data.reduce((sum, share) => sum + share) <= rule.tolerance * data.length ? place : undefined;
}

/** Throws if less than one try in 50 finds usable ground. `what` names the ground in that message. */
export function requireGround(maskedGrids: readonly MaskedHeights[], rule: CropRule, draws: Draws, what: string): void {
  let found = 0;
  for (let tries = 0; tries < 500 && found < 10; tries++) if (tryPlacement(maskedGrids, rule, draws)) found++;
  if (found === 10) return;
  const metres = Math.round(rule.side * maskedGrids[0].cell * powerOfTwo(rule.level));
  throw new InputError(
    `Too little usable ground in ${what}: hardly any square of ${metres} m fits there clear of voids and water. Add files or lower --cell.`,
  );
}

/** Call `requireGround` first. */
export function placeCrop(maskedGrids: readonly MaskedHeights[], rule: CropRule, draws: Draws): Placement {
  for (;;) {
    const place = tryPlacement(maskedGrids, rule, draws);
    if (place) return place;
  }
}
