import type { Grid } from '../core/grid.js';
import { type Drainage, drain, type Jitter } from './drainage.js';
import { flood } from './sea.js';

export interface Lake {
  readonly level: number;
  readonly cells: Int32Array;
  /** The cell from which it overflows; -1 for a closed lake. */
  readonly outlet: number;
  /** Whether it is a level surface in an elevation model, rather than a basin with a bed. */
  readonly isFlat: boolean;
}

export interface Basins {
  readonly heights: Grid;
  readonly drainage: Drainage;
  /** What a cell of open water loses beyond the runoff already counted for it, in the units of the flow. */
  readonly evaporation: Float32Array;
  readonly leastCells: number;
  readonly leastDepth: number;
  /** Smaller inflows than this need no lake to end in. */
  readonly leastRiver: number;
}

function exitOf(cells: Int32Array, flow: Float32Array): number {
  return cells.reduce((best, cell) => (flow[cell] > flow[best] ? cell : best));
}

function takeDownstream({ receivers, flow }: Drainage, from: number, loss: number): void {
  for (let cell = from; receivers[cell] !== cell; ) {
    cell = receivers[cell];
    flow[cell] = Math.max(0, flow[cell] - loss);
  }
}

/** The lake that stands in a basin once its surface is wide enough to evaporate all that flows in. */
function closedLake({ heights }: Basins, basin: Int32Array, wanted: number, queue: Int32Array): Lake {
  const { data } = heights;
  const deepest = basin.reduce((best, cell) => (data[cell] < data[best] ? cell : best));
  const sorted = Float32Array.from(basin, (cell) => data[cell]).sort();
  const level = sorted[Math.min(wanted, sorted.length - 1)];
  const inside = new Set(basin);
  const cells = flood(
    heights,
    new Uint8Array(data.length),
    queue,
    deepest,
    (cell) => data[cell] < level && inside.has(cell),
  );
  return { level, cells: cells.slice(), outlet: -1, isFlat: false };
}

/** Fills each large pit as far as its inflow allows, and takes what evaporates from the flow below it. */
export function fillLakes(basins: Basins): Lake[] {
  const { heights, drainage, evaporation, leastCells, leastDepth, leastRiver } = basins;
  const { filled, flow } = drainage;
  const ground = heights.data;
  const seen = new Uint8Array(ground.length);
  const queue = new Int32Array(ground.length);
  const pits: Int32Array[] = [];
  for (let start = 0; start < ground.length; start++) {
    const level = filled[start];
    if (seen[start] || level - ground[start] < leastDepth) continue;
    const cells = flood(heights, seen, queue, start, (cell) => filled[cell] === level && ground[cell] < level);
    if (cells.length >= leastCells) pits.push(cells.slice());
  }

  const lakes: Lake[] = [];
  // From high to low, so that each lake's inflow is final.
  for (const cells of pits.sort((a, b) => filled[b[0]] - filled[a[0]] || a[0] - b[0])) {
    const outlet = exitOf(cells, flow);
    const inflow = flow[outlet];
    const loss = cells.reduce((sum, cell) => sum + evaporation[cell], 0);
    takeDownstream(drainage, outlet, Math.min(loss, inflow));
    const wanted = Math.floor((cells.length * inflow) / loss);
    if (inflow > loss) lakes.push({ level: filled[outlet], cells, outlet, isFlat: false });
    else if (wanted >= leastCells || inflow >= leastRiver)
      lakes.push(closedLake(basins, cells, Math.max(wanted, leastCells), queue));
  }
  return lakes;
}

/** Routes again with closed lakes as outlets, so that all of each one's basin runs into it instead of over its rim. */
export function drainToClosedLakes(
  basins: Basins,
  closed: readonly Lake[],
  outlets: Uint8Array,
  rain: Float32Array,
  jitter: Jitter,
): Drainage {
  const sinks = outlets.slice();
  for (const lake of closed) for (const cell of lake.cells) sinks[cell] = 1;
  const drainage = drain(basins.heights, sinks, rain, jitter);
  // Outside those basins nothing has moved, and the first routing's flow already allows for evaporation.
  const { filled, flow } = basins.drainage;
  for (let i = 0; i < flow.length; i++)
    if (filled[i] === basins.heights.data[i]) drainage.flow[i] = Math.min(drainage.flow[i], flow[i]);
  return drainage;
}

const FLAT_TOLERANCE = 0.02;

/** A metre, the step of most elevation models, and a half. */
const BANK_HEIGHT = 1.5;
const BANK_REACH = 3;

/** The steps of a plain recorded in whole metres are level too, but they fall away on one side and have no banks. */
function hasShores({ columns, rows, data }: Grid, cells: Int32Array, leastCells: number): boolean {
  const level = data[cells[0]];
  let [inner, higher, lower, banks] = [0, 0, 0, 0];
  for (const cell of cells) {
    const [column, row] = [cell % columns, Math.floor(cell / columns)];
    if (Math.min(column, row, columns - 1 - column, rows - 1 - row) < BANK_REACH) continue;
    const edges = higher + lower;
    for (const away of [-1, 1, -columns, columns]) {
      const rise = data[cell + away] - level;
      if (Math.abs(rise) <= FLAT_TOLERANCE) continue;
      // Resampling leaves a dip at the foot of a bank, so a bank beyond outweighs a fall beside.
      const isBank = data[cell + BANK_REACH * away] - level > BANK_HEIGHT;
      if (isBank) banks++;
      if (isBank || rise > 0) higher++;
      else lower++;
    }
    if (higher + lower === edges) inner++;
  }
  return inner >= leastCells / 4 && higher > 2.5 * lower && banks > 0.4 * higher;
}

/** Elevation models record a lake as a level surface that the ground rises from on almost every side. */
export function findFlatLakes(heights: Grid, sea: Uint8Array, leastCells: number, flow: Float32Array): Lake[] {
  const { columns, data } = heights;
  const seen = sea.slice();
  const queue = new Int32Array(data.length);
  const lakes: Lake[] = [];
  for (let start = columns + 1; start < data.length - columns - 1; start++) {
    const level = data[start];
    if (
      seen[start] ||
      data[start + 1] !== level ||
      data[start + columns] !== level ||
      data[start + columns + 1] !== level
    )
      continue;
    const cells = flood(heights, seen, queue, start, (cell) => Math.abs(data[cell] - level) <= FLAT_TOLERANCE);
    if (cells.length < leastCells) continue;
    if (!hasShores(heights, cells, leastCells)) continue;
    lakes.push({ level, cells: cells.slice(), outlet: exitOf(cells, flow), isFlat: true });
  }
  return lakes;
}
