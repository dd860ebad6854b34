import { atan2, hypot, TAU } from '../core/maths.js';
import type { Window } from '../core/window.js';
import { Heap } from '../sculpt/heap.js';

/** The ground that a route crosses. */
export interface Country {
  readonly window: Window;
  /** Of the water's surface, where there is water. */
  readonly heights: Float32Array;
  readonly wet: Uint8Array;
  /** 1 on pads, which a bed must meet at their own height. */
  readonly fixed: Uint8Array;
  /** What a metre costs on each sample: about 1. */
  readonly tolls: Float32Array;
  /** For each sample on a road that is there already, the next ones along it. Its height is that of the bed. */
  readonly roads: ReadonlyMap<number, readonly number[]>;
}

export interface Limits {
  /** Rise over run. */
  readonly grade: number;
  /** The deepest cutting, and the longest way over water, in metres. */
  readonly cut: number;
  readonly span: number;
  /** What digging in costs, in the lengths of road that it saves; above 1. */
  readonly reluctance: number;
  /** How many ways of reaching a sample are kept, by heading. One is quickest; more get further on steep ground. */
  readonly headings: number;
}

/** Thirty-two directions, in order. Fewer could not hold a gentle grade across a steep slope without zigzagging. */
const MOVES = [-3, -2, -1, 0, 1, 2, 3]
  .flatMap((down, _, all) =>
    all.map((across) => ({ across, down, angle: atan2(down, across), run: hypot(across, down) })),
  )
  .filter(({ across, down }) => [2, 3].every((factor) => across % factor !== 0 || down % factor !== 0))
  .sort((a, b) => a.angle - b.angle);
const COUNT = MOVES.length;
const LONGEST = 3;
/** A hairpin takes two such turns, so its legs lie at least a cell apart. */
const SHARPEST = 1.65;
/** In cells, for a turn of one radian. */
const TURN_COST = 2.2;
const WATER_TOLL = 9;
const ROAD_TOLL = 0.6;

/** For each heading, and then for none, the moves that may follow and what each turn costs. */
const TURNS = [...MOVES, null].map((from) => {
  const turns = MOVES.map(({ angle }, move) => {
    const turn = from ? Math.abs(((angle - from.angle + 1.5 * TAU) % TAU) - TAU / 2) : 0;
    return { move, turn };
  }).filter(({ turn }) => turn < SHARPEST);
  return {
    moves: Uint8Array.from(turns, ({ move }) => move),
    costs: Float64Array.from(turns, ({ turn }) => TURN_COST * turn * (0.35 + turn)),
  };
});

/**
 * The cheapest route (A*), as samples from `start` to `goal`; null if the limits allow none. Each sample remembers how
 * it was best reached: the heading, the height of the bed, which keeps to the grade, and how far it is from land.
 */
export function route(
  { window, heights, wet, fixed, tolls, roads }: Country,
  start: number,
  goal: number,
  limits: Limits,
): number[] | null {
  const { columns, rows, spacing } = window;
  const { cut, span } = limits;
  const count = columns * rows;
  const strideTo = (share: number): Int32Array =>
    Int32Array.from(MOVES, ({ across, down }) => Math.round(share * down) * columns + Math.round(share * across));
  const [strides, thirds, twoThirds] = [1, 0.35, 0.65].map(strideTo);
  const [across, down] = [Int8Array.from(MOVES, (move) => move.across), Int8Array.from(MOVES, (move) => move.down)];
  const runs = Float64Array.from(MOVES, ({ run }) => run);
  // All costs are in cells.
  const climb = limits.grade * spacing;
  const [digging, carrying] = [limits.reluctance / climb, 2.5 / cut];
  const leeway = Math.min(1.5 * climb, cut / 6);
  // A state is a sample and a sector of headings.
  const sectors = limits.headings;
  const sectorOf = Uint8Array.from({ length: COUNT + 1 }, (_, move) => ((move * sectors) / COUNT) % sectors);
  const costs = new Float32Array(count * sectors).fill(Infinity);
  const [beds, afloat] = [0, 1].map(() => new Float32Array(costs.length));
  const [headings, settled] = [0, 1].map(() => new Uint8Array(costs.length));
  const [before, isRoad] = [new Int32Array(costs.length), new Uint8Array(count)];
  for (const cell of roads.keys()) isRoad[cell] = 1;
  const [goalColumn, goalRow, goalHeight] = [goal % columns, Math.floor(goal / columns), heights[goal]];
  const heap = new Heap();
  const reach = (from: number, cell: number, cost: number, bed: number, heading: number): void => {
    const state = cell * sectors + sectorOf[heading];
    const east = (cell % columns) - goalColumn;
    const south = ((cell / columns) | 0) - goalRow;
    costs[state] = cost;
    beds[state] = bed;
    headings[state] = heading;
    before[state] = from;
    heap.push(state, cost + Math.max(Math.sqrt(east * east + south * south), Math.abs(goalHeight - bed) / climb));
  };
  reach(-1, start, 0, heights[start], COUNT);
  while (heap.size > 0) {
    const state = heap.pop();
    if (settled[state]) continue;
    settled[state] = 1;
    const cell = (state / sectors) | 0;
    if (cell === goal) {
      const cells: number[] = [];
      for (let at = state; at >= 0; at = before[at]) cells.push((at / sectors) | 0);
      return cells.reverse();
    }
    const row = (cell / columns) | 0;
    const column = cell - row * columns;
    const isInner = column >= LONGEST && row >= LONGEST && column < columns - LONGEST && row < rows - LONGEST;
    const { moves, costs: turnCosts } = TURNS[headings[state]];
    const bed = beds[state];
    const spent = costs[state];
    const dug = Math.abs(bed - heights[cell]);
    if (isRoad[cell] && dug < climb) {
      for (const next of roads.get(cell) ?? []) {
        const cost = spent + ROAD_TOLL + digging * dug;
        if (!settled[next * sectors] && cost < costs[next * sectors]) reach(state, next, cost, heights[next], COUNT);
      }
    }
    for (let option = 0; option < moves.length; option++) {
      const move = moves[option];
      if (!isInner && ((column + across[move]) >>> 0 >= columns || (row + down[move]) >>> 0 >= rows)) continue;
      const next = cell + strides[move];
      const target = next * sectors + sectorOf[move];
      if (settled[target]) continue;
      const run = runs[move];
      const first = cell + thirds[move];
      const second = cell + twoThirds[move];
      let cost = spent + turnCosts[option] + (run / 3) * (tolls[first] + tolls[second] + tolls[next]);
      if (cost >= costs[target]) continue;
      const most = run * climb;
      const wanted = heights[next] - bed;
      const rise = wanted > most ? most : wanted < -most ? -most : wanted;
      const depth = Math.abs(wanted - rise);
      const between = run < 2 ? 0 : Math.abs(heights[first] + heights[second] - 2 * bed - rise) / 2;
      const wetness = wet[next] + wet[first] + wet[second];
      const fromLand = wet[next] ? afloat[state] + run * spacing : 0;
      if (depth > cut || between > cut || fromLand > span || (wetness > 0 && span === 0)) continue;
      // A bed can neither pass under water nor miss a pad.
      if (depth > leeway && (fixed[next] || (wetness > 0 && wanted > 0))) continue;
      cost +=
        (0.5 * rise * rise) / (climb * most) +
        (depth > dug ? digging * (depth - dug) : 0) +
        carrying * run * (depth + between) +
        (WATER_TOLL / 3) * run * wetness;
      if (cost >= costs[target]) continue;
      afloat[target] = fromLand;
      reach(state, next, cost, bed + rise, move);
    }
  }
  return null;
}
