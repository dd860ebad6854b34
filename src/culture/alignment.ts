// Finds how a dish has moved from the pattern of what grows in it.
import { bilinear, type Grid } from '../core/grid.js';
import { cos, hypot, sin, TAU } from '../core/maths.js';
import { blur, resize } from '../core/resample.js';
import { LeastSquares } from './least-squares.js';
import type { Floor } from './medium.js';

/** Turned clockwise about the grid's middle, in radians, and then shifted, in samples. */
export interface RigidMotion {
  readonly angle: number;
  readonly east: number;
  readonly south: number;
}

const STILL: RigidMotion = { angle: 0, east: 0, south: 0 };
const [RINGS, SPOKES] = [28, 240];
const SPOKE_EAST = Float32Array.from({ length: SPOKES }, (_, spoke) => cos((spoke * TAU) / SPOKES));
const SPOKE_SOUTH = Float32Array.from({ length: SPOKES }, (_, spoke) => sin((spoke * TAU) / SPOKES));
/** Patterns fainter than this are noise. */
const FAINTEST = 0.008;
const SEARCH_SAMPLES = 64;

/** The fine pattern of a floor's signed contrast, in which faint colonies count nearly as much as dense ones. */
export function patternOf(contrast: Float32Array, floor: Floor): Grid {
  const data = new Float32Array(contrast.length);
  for (const i of floor.samples) data[i] = contrast[i] / (Math.abs(contrast[i]) + 0.04);
  const grid = { columns: floor.columns, rows: floor.rows, data };
  const [fine, broad] = [blur(grid, 1), blur(grid, 6).data];
  for (let i = 0; i < broad.length; i++) fine.data[i] -= broad[i];
  return fine;
}

/** Visits a spread of the samples of `before`, with the place in `now` that each has moved to. */
function eachPair(
  before: Grid,
  move: RigidMotion,
  visit: (value: number, x: number, y: number, dx: number, dy: number) => void,
): void {
  const { columns, rows, data } = before;
  const [middleX, middleY] = [(columns - 1) / 2, (rows - 1) / 2];
  const [along, aside] = [cos(move.angle), sin(move.angle)];
  for (let row = 1; row < rows - 1; row += 2) {
    for (let column = 1; column < columns - 1; column += 2) {
      const dx = (column - middleX) * along - (row - middleY) * aside;
      const dy = (column - middleX) * aside + (row - middleY) * along;
      const x = middleX + dx + move.east;
      const y = middleY + dy + move.south;
      if (x >= 1 && y >= 1 && x < columns - 2 && y < rows - 2) visit(data[row * columns + column], x, y, dx, dy);
    }
  }
}

/** The correlation of two patterns under a move; 0 if either is blank. */
function likeness(before: Grid, now: Grid, move: RigidMotion): number {
  const sums = new Float64Array(4);
  eachPair(before, move, (value, x, y) => {
    const other = bilinear(now, x, y);
    sums[0] += value * other;
    sums[1] += value * value;
    sums[2] += other * other;
    sums[3]++;
  });
  const [product, first, second, count] = sums;
  return Math.min(first, second) <= count * FAINTEST * FAINTEST ? 0 : product / Math.sqrt(first * second);
}

function ringsOf(grid: Grid, { east, south }: RigidMotion): Float32Array[] {
  const [x, y] = [(grid.columns - 1) / 2, (grid.rows - 1) / 2];
  const soft = blur(grid, 1.2);
  return Array.from({ length: RINGS }, (_, ring) => {
    const radius = Math.min(x, y) * Math.sqrt((ring + 0.5) / RINGS) * 0.95;
    const values = SPOKE_EAST.map((across, spoke) =>
      bilinear(soft, x + east + radius * across, y + south + radius * SPOKE_SOUTH[spoke]),
    );
    return Float32Array.of(...values, ...values);
  });
}

function bestTurn(before: Grid, now: Grid, shift: RigidMotion): RigidMotion {
  const later = ringsOf(now, shift);
  const scores = new Float64Array(SPOKES);
  for (const [ring, first] of ringsOf(before, STILL).entries()) {
    const second = later[ring];
    for (let turn = 0; turn < SPOKES; turn++) {
      let sum = 0;
      for (let spoke = 0; spoke < SPOKES; spoke++) sum += first[spoke] * second[spoke + turn];
      scores[turn] += sum;
    }
  }
  const turn = scores.indexOf(Math.max(...scores));
  return { ...shift, angle: ((turn > SPOKES / 2 ? turn - SPOKES : turn) * TAU) / SPOKES };
}

function bestShift(before: Grid, now: Grid): RigidMotion {
  const scale = Math.max(1, Math.max(before.columns, before.rows) / SEARCH_SAMPLES);
  const [columns, rows] = [before.columns, before.rows].map((count) => Math.max(2, Math.round(count / scale)));
  const [first, second] = [before, now].map((grid) => resize(grid, { columns, rows }).data);
  const reach = Math.floor(Math.min(columns, rows) / 4);
  let best = { score: 0, east: 0, south: 0 };
  for (let south = -reach; south <= reach; south++) {
    for (let east = -reach; east <= reach; east++) {
      let score = 0;
      for (let row = Math.max(0, -south); row < Math.min(rows, rows - south); row++) {
        const end = row * columns + Math.min(columns, columns - east);
        for (let i = row * columns + Math.max(0, -east); i < end; i++)
          score += first[i] * second[i + south * columns + east];
      }
      if (score > best.score) best = { score, east, south };
    }
  }
  return { angle: 0, east: best.east * scale, south: best.south * scale };
}

/** Lucas and Kanade's steps, with a further term for the growth in contrast. */
function polished(before: Grid, now: Grid, start: RigidMotion): RigidMotion {
  let move = start;
  const terms = new Float64Array(4);
  for (const [sigma, steps] of [
    [2, 3],
    [0, 3],
  ]) {
    const [first, second] = [blur(before, sigma), blur(now, sigma)];
    for (let step = 0; step < steps; step++) {
      const fit = new LeastSquares(4);
      eachPair(first, move, (value, x, y, dx, dy) => {
        terms[0] = (bilinear(second, x + 1, y) - bilinear(second, x - 1, y)) / 2;
        terms[1] = (bilinear(second, x, y + 1) - bilinear(second, x, y - 1)) / 2;
        terms[2] = terms[1] * dx - terms[0] * dy;
        terms[3] = value;
        fit.add(terms, -bilinear(second, x, y));
      });
      const [east, south, angle] = fit.solve();
      move = { angle: move.angle + angle, east: move.east + east, south: move.south + south };
    }
  }
  return move;
}

/** One step of the same, without moving: how far apart two like patterns are, roughly. */
function drift(before: Grid, { columns, rows, data }: Grid): number {
  const fit = new LeastSquares(4);
  const terms = new Float64Array(4);
  eachPair(before, STILL, (value, x, y, dx, dy) => {
    const i = y * columns + x;
    terms[0] = (data[i + 1] - data[i - 1]) / 2;
    terms[1] = (data[i + columns] - data[i - columns]) / 2;
    terms[2] = terms[1] * dx - terms[0] * dy;
    terms[3] = value;
    fit.add(terms, -data[i]);
  });
  const [east, south, angle] = fit.solve();
  return hypot(east, south) + (Math.abs(angle) * Math.min(columns, rows)) / 2;
}

/** Undefined unless a move explains the change much better than growth alone does, or the dish is known to have been handled. */
export function moveBetween(before: Grid, now: Grid, wasHandled: boolean): RigidMotion | undefined {
  const unmoved = likeness(before, now, STILL);
  if (unmoved === 0 || (unmoved > 0.7 && drift(before, now) < 0.12)) return undefined;

  const shift = unmoved > 0.7 ? STILL : bestShift(before, now);
  const guesses = unmoved > 0.7 ? [STILL] : [STILL, shift, bestTurn(before, now, STILL), bestTurn(before, now, shift)];
  const scored = guesses.map((move) => ({ move, score: likeness(before, now, move) }));
  const move = polished(before, now, scored.sort((a, b) => b.score - a.score)[0].move);
  const score = likeness(before, now, move);
  return score > 0.4 && 1 - score < (wasHandled ? 0.97 : 0.65) * (1 - unmoved) ? move : undefined;
}
