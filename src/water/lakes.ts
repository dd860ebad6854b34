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

export function exitOf(cells: Int32Array, flow: Float32Array): number {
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

function withSinks(outlets: Uint8Array, lakes: readonly Lake[]): Uint8Array {
  const sinks = outlets.slice();
  for (const lake of lakes) if (lake.outlet < 0) for (const cell of lake.cells) sinks[cell] = 1;
  return sinks;
}

/** Routes afresh over other `heights`, for lakes that are settled. Each open one finds its outlet again, and loses what evaporates. */
export function drainPastLakes(
  { heights, evaporation }: Pick<Basins, 'heights' | 'evaporation'>,
  lakes: readonly Lake[],
  outlets: Uint8Array,
  rain: Float32Array,
  jitter: Jitter,
): { drainage: Drainage; lakes: Lake[] } {
  const drainage = drain(heights, withSinks(outlets, lakes), rain, jitter);
  const drained = lakes
    .toSorted((a, b) => b.level - a.level)
    .map((lake) => {
      if (lake.outlet < 0) return lake;
      const outlet = exitOf(lake.cells, drainage.flow);
      const loss = lake.isFlat ? 0 : lake.cells.reduce((sum, cell) => sum + evaporation[cell], 0);
      takeDownstream(drainage, outlet, Math.min(loss, drainage.flow[outlet]));
      return { ...lake, outlet };
    });
  return { drainage, lakes: drained };
}

/** Routes again with closed lakes as outlets, so that all of each one's basin runs into it instead of over its rim. */
export function drainToClosedLakes(
  basins: Basins,
  closed: readonly Lake[],
  outlets: Uint8Array,
  rain: Float32Array,
  jitter: Jitter,
): Drainage {
  const drainage = drain(basins.heights, withSinks(outlets, closed), rain, jitter);
  // Outside those basins nothing has moved, and the first routing's flow already allows for evaporation.
  const { filled, flow } = basins.drainage;
  for (let i = 0; i < flow.length; i++)
    if (filled[i] === basins.heights.data[i]) drainage.flow[i] = Math.min(drainage.flow[i], flow[i]);
  return drainage;
}
