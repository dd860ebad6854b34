import FlatQueue from 'flatqueue';
import { atan2, clamp, hypot, TAU } from '../../core/maths.js';
import type { Window } from '../../core/window.js';
import { type RouteClearance, Trail } from './trail.js';

/** The ground that a route crosses. */
export interface RouteGrid {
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
  /** Whether it must come down to any water that it crosses, since it may have no bridge. */
  readonly fords: boolean;
  /** How far the bed would rather be above or below the ground, towards the goal's height. It gains room on a summit. */
  readonly lead: number;
  /** What digging in costs, in the lengths of road that it saves; above 1. */
  readonly reluctance: number;
  /** How many ways of reaching a sample are kept, by heading. One is quickest; more get further on steep ground. */
  readonly headings: number;
  readonly spacingRule: RouteClearance;
  /** The length of road, in cells, that does not climb for each radian that it turns. */
  readonly bending: number;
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
/** Rounding a corner shortens it by this many cells for a turn of one radian, and with the square of the turn. */
const CUT_CORNER = 0.1;
/** What it adds to the cost of digging if the bed must leave the ground before the slope makes it. */
const FORESIGHT = 1;
const WATER_TOLL = 9;
const ROAD_TOLL = 0.6;

/** For each heading, and then for none, the moves that may follow and what each turn costs. */
const TURNS = [...MOVES, null].map((from) => {
  const turnTo = (angle: number): number => (from ? Math.abs(((angle - from.angle + 1.5 * TAU) % TAU) - TAU / 2) : 0);
  const turns = MOVES.map(({ angle }, move) => ({ move, turn: turnTo(angle) })).filter(({ turn }) => turn < SHARPEST);
  return {
    moves: Uint8Array.from(turns, ({ move }) => move),
    turns: Float64Array.from(turns, ({ turn }) => turn),
    costs: Float64Array.from(turns, ({ turn }) => TURN_COST * turn * (0.35 + turn)),
  };
});

/**
 * A*. Each sample remembers how it was best reached: the heading, how far it is from land, and the height of the bed, which follows the ground as the
 * grade allows. It also remembers the range of heights that the bed could have, by digging in or banking up earlier.
 * Unless it `isWary` of its own trail at every step, it may find a route that is knotted.
 */
function search(
  { window, heights, wet, fixed, tolls, roads }: RouteGrid,
  start: number,
  goal: number,
  limits: Limits,
  isWary: boolean,
): number[] | 'knotted' | null {
  const { columns, rows, spacing } = window;
  const { cut, span, bending, lead, fords } = limits;
  const count = columns * rows;
  const strideTo = (share: number): Int32Array =>
    Int32Array.from(MOVES, ({ across, down }) => Math.round(share * down) * columns + Math.round(share * across));
  const [strides, thirds, twoThirds] = [1, 0.35, 0.65].map(strideTo);
  const [across, down] = [Int8Array.from(MOVES, (move) => move.across), Int8Array.from(MOVES, (move) => move.down)];
  const runs = Float64Array.from(MOVES, ({ run }) => run);
  // All costs are in cells.
  const climb = limits.grade * spacing;
  const [digging, carrying] = [limits.reluctance / climb, 2.5 / cut];
  const leeway = Math.min(0.2 * climb, cut / 6);
  // A state is a sample and a sector of headings.
  const sectors = limits.headings;
  const sectorOf = Uint8Array.from({ length: COUNT + 1 }, (_, move) => ((move * sectors) / COUNT) % sectors);
  const costs = new Float32Array(count * sectors).fill(Infinity);
  const [beds, lows, highs, afloat] = [0, 1, 2, 3].map(() => new Float32Array(costs.length));
  const [headings, settled] = [0, 1].map(() => new Uint8Array(costs.length));
  const trail = new Trail(beds, limits.spacingRule);
  const [{ before }, isRoad] = [trail, new Uint8Array(count)];
  for (const cell of roads.keys()) isRoad[cell] = 1;
  const [goalColumn, goalRow, goalHeight] = [goal % columns, Math.floor(goal / columns), heights[goal]];
  const aims =
    lead > 0
      ? heights.map((own, cell) => own + (fixed[cell] || wet[cell] ? 0 : clamp(goalHeight - own, -lead, lead)))
      : heights;
  const isLevel = fords ? fixed.map((own, cell) => own | wet[cell]) : fixed;
  const heap = new FlatQueue();
  const reach = (
    from: number,
    cell: number,
    cost: number,
    bed: number,
    heading: number,
    low: number = bed,
    high: number = bed,
  ): void => {
    const state = cell * sectors + sectorOf[heading];
    const east = (cell % columns) - goalColumn;
    const south = ((cell / columns) | 0) - goalRow;
    costs[state] = cost;
    beds[state] = bed;
    lows[state] = low;
    highs[state] = high;
    headings[state] = heading;
    before[state] = from;
    heap.push(state, cost + Math.max(Math.sqrt(east * east + south * south), Math.abs(goalHeight - bed) / climb));
  };
  reach(-1, start, 0, heights[start], COUNT);
  while (heap.length > 0) {
    const state = heap.pop() as number;
    if (settled[state]) continue;
    settled[state] = 1;
    const cell = (state / sectors) | 0;
    if (cell === goal) {
      const states: number[] = [];
      for (let at = state; at >= 0; at = before[at]) states.unshift(at);
      const cells = states.map((at) => (at / sectors) | 0);
      const isClear = (at: number, i: number): boolean => {
        const move = headings[at];
        const isAllowed = move === COUNT || trail.allows(across[move], down[move], runs[move], beds[at]);
        trail.arrive(at, cells[i] % columns, (cells[i] / columns) | 0);
        return isAllowed;
      };
      return isWary || states.every(isClear) ? cells : 'knotted';
    }
    const row = (cell / columns) | 0;
    const column = cell - row * columns;
    if (isWary) trail.arrive(state, column, row);
    const isInner = column >= LONGEST && row >= LONGEST && column < columns - LONGEST && row < rows - LONGEST;
    const { moves, turns, costs: turnCosts } = TURNS[headings[state]];
    const bed = beds[state];
    const low = lows[state];
    const high = highs[state];
    const spent = costs[state];
    const dug = Math.abs(bed - aims[cell]);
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
      const level = (run / 6) * (isLevel[cell] + 2 * isLevel[first] + 2 * isLevel[second] + isLevel[next]);
      const most = Math.max(0.15 * run, run - level - turns[option] * (bending + CUT_CORNER * turns[option])) * climb;
      const ground = heights[next];
      const middle = run < 2 ? (heights[cell] + ground) / 2 : (heights[first] + heights[second]) / 2;
      const wetness = wet[next] + wet[first] + wet[second];
      const fromLand = wet[next] ? afloat[state] + run * spacing : 0;
      if (fromLand > span || (wetness > 0 && span === 0)) continue;
      const lowHalfway = Math.max(low - most / 2, middle - cut);
      const headroom = run >= 2 && isLevel[first] | isLevel[second] ? climb : cut;
      const highHalfway = Math.min(high + most / 2, middle + headroom);
      // A bed can neither pass under water nor miss a pad.
      const lowest = Math.max(lowHalfway - most / 2, ground - (fixed[next] || wetness > 0 ? leeway : cut));
      const highest = Math.min(highHalfway + most / 2, ground + (isLevel[next] ? leeway : cut));
      if (lowHalfway > highHalfway || lowest > highest) continue;
      const rise = clamp(aims[next] - bed, -most, most);
      const nextBed = clamp(bed + rise, lowest, highest);
      const depth = Math.abs(aims[next] - bed - rise);
      const between = run < 2 ? 0 : Math.abs(middle + aims[next] - ground - bed - rise / 2);
      cost +=
        (0.5 * rise * rise) / (climb * climb * run) +
        (depth > dug || lead > 0 ? digging * (depth - dug) : 0) +
        FORESIGHT * digging * Math.abs(nextBed - bed - rise) +
        carrying * run * (depth + between) +
        (WATER_TOLL / 3) * run * wetness;
      if (cost >= costs[target] || (isWary && !trail.allows(across[move], down[move], run, nextBed))) continue;
      afloat[target] = fromLand;
      reach(state, next, cost, nextBed, move, lowest, highest);
    }
  }
  return null;
}

/**
 * The cheapest route, as samples from `start` to `goal`; null if the limits allow none. It neither crosses nor crowds
 * itself, since beds that touch must be level with each other.
 */
export function route(routeGrid: RouteGrid, start: number, goal: number, limits: Limits): number[] | null {
  // Wariness nearly doubles the work, and on easy ground it is seldom needed.
  const hasty = limits.headings === 1 ? search(routeGrid, start, goal, limits, false) : 'knotted';
  return hasty === 'knotted' ? (search(routeGrid, start, goal, limits, true) as number[] | null) : hasty;
}
