import type { Point } from '../core/geometry.js';
import { bilinear, type Grid } from '../core/grid.js';
import { hash } from '../core/hash.js';
import { clamp, pow } from '../core/maths.js';
import type { Drainage } from './drainage.js';
import type { Lake } from './lakes.js';
import { type Curve, meander, relax, roundCorners } from './river-curves.js';
import { cutSteps, distancesAlong, swollen } from './river-profile.js';

export const RIVER_ENDS = ['river', 'sea', 'lake', 'edge', 'lock'] as const;
/** Values per point: x, y, the surface's height, width and depth, all in metres. */
export const POINT: number = 5;

/** Reaches, each running downstream between a spring, junctions and its end. As traced, each comes before the one that it feeds. */
export interface Rivers {
  readonly points: Float32Array;
  /** The first point of each reach, and then the number of points. */
  readonly starts: Int32Array;
  /** West, south, east and north of each reach. */
  readonly bounds: Float32Array;
  /** In m³/s at each reach's lower end. */
  readonly discharges: Float32Array;
  /** An index into RIVER_ENDS for each reach. */
  readonly ends: Uint8Array;
}

/** A cell where a river starts whatever the rain, with its flow in m³/s. */
export interface Spring {
  readonly cell: number;
  readonly discharge: number;
  readonly isDrawn?: boolean;
  /** If it feeds an arm of another river: its way from the fork, and the cells that keep that river from being traced into it. */
  readonly arm?: { readonly way: readonly Point[]; readonly width: number; readonly dam: readonly number[] };
}

export interface DrainageNetwork {
  readonly heights: Grid;
  /** The heights at columns and rows, with any detail finer than the grid. */
  readonly groundAt: (columns: Float32Array, rows: Float32Array) => Float32Array;
  /** Its flow is discharge in m³/s. */
  readonly drainage: Drainage;
  /** The level of the sea or lake on each cell; NaN on land. */
  readonly still: Float32Array;
  readonly sea: Uint8Array;
  readonly lakes: readonly Lake[];
  readonly springs: readonly Spring[];
  readonly spacing: number;
  readonly seed: number;
  readonly leastDischarge: number;
  readonly widthFactor: number;
  readonly meanders: number;
  /** Whether the ground is a file's, into which no pools are dug. */
  readonly isGiven?: boolean;
  /** In cells: the widest river that there is room for at a column and row. */
  readonly widestAt?: (column: number, row: number) => number;
}

const SHORTEST_SPRING = 5;
/** A lake's outflow keeps its level for this many points. */
const OUTLET_POINTS = 4;

/** Hydraulic geometry (Leopold and Maddock 1953), at the brim rather than at mean flow. */
export function widthOf(discharge: number): number {
  return 13 * Math.sqrt(discharge);
}

export function dischargeOf(width: number): number {
  return (width / 13) * (width / 13);
}

export function depthOf(width: number): number {
  return 0.27 * pow(width, 0.62);
}

/** The reaches as runs of cells, upstream ones first. */
function traceReaches({
  drainage: { receivers, order, flow },
  still,
  lakes,
  springs,
  leastDischarge,
}: DrainageNetwork): number[][] {
  const isStill = (cell: number): boolean => !Number.isNaN(still[cell]);
  const inflows = new Uint8Array(flow.length);
  const runs = new Uint8Array(flow.length);
  const outlets = new Set(lakes.map((lake) => lake.outlet));
  const startRiver = (source: number): void => {
    const path = [source];
    for (
      let cell = source;
      receivers[cell] !== cell && !runs[cell] && (cell === source || !isStill(cell));
      cell = receivers[cell]
    )
      path.push(receivers[cell]);
    if (path.length < (isStill(source) ? 2 : SHORTEST_SPRING)) return;
    for (let i = 0; i < path.length - 1; i++) {
      runs[path[i]] = 1;
      inflows[path[i + 1]]++;
    }
  };
  for (const { cell } of springs) if (!isStill(cell)) startRiver(cell);
  for (let i = 0; i < order.length; i++) {
    const cell = order[i];
    if (
      Number.isNaN(still[cell])
        ? flow[cell] >= leastDischarge && !runs[cell]
        : outlets.has(cell) && !isStill(receivers[cell])
    )
      startRiver(cell);
  }
  const reaches: number[][] = [];
  const continues = (cell: number): boolean => runs[cell] === 1 && inflows[cell] === 1 && !isStill(cell);
  for (let i = 0; i < order.length; i++) {
    const first = order[i];
    if (!runs[first] || continues(first)) continue;
    const cells = [first, receivers[first]];
    while (continues(cells[cells.length - 1])) cells.push(receivers[cells[cells.length - 1]]);
    reaches.push(cells);
  }
  return reaches;
}

/** Carries a mouth a little way out, so that it lies in the water at any resolution. */
function intoWater(cells: readonly number[], { heights: { columns, data }, still }: DrainageNetwork): number[] {
  const path = [...cells];
  for (let step = 0; step < 2; step++) {
    const from = path[path.length - 1];
    const around = [-1, 0, 1].flatMap((down) => [-1, 0, 1].map((across) => from + down * columns + across));
    const open = around.filter(
      (cell) =>
        still[cell] === still[from] && Math.abs((cell % columns) - (from % columns)) < 2 && !path.includes(cell),
    );
    const depth = (cell: number): number =>
      [1, -1, columns, -columns].filter((away) => still[cell + away] === still[from]).length * 1e6 - data[cell];
    const best = open.reduce((deepest, cell) => (depth(cell) > depth(deepest) ? cell : deepest), from);
    if (best !== from) path.push(best);
  }
  return path;
}

function shapeReach(cells: readonly number[], isSpring: boolean, meanders: number, network: DrainageNetwork): Curve {
  const { heights, spacing, drainage, still, widestAt } = network;
  const last = cells[cells.length - 1];
  const path = Number.isNaN(still[last]) ? cells : intoWater(cells, network);
  // The last cell's flow belongs to what the reach joins.
  const discharge = (index: number): number =>
    Math.max(
      drainage.flow[cells[Math.min(index, cells.length - 2)]],
      network.leastDischarge < Infinity ? 0.2 * network.leastDischarge : 1e-4,
    );
  const widths = path.map(
    (_, i) => ((network.widthFactor * widthOf(discharge(i))) / spacing) * (isSpring ? Math.min(1, 0.25 + i / 12) : 1),
  );
  let curve: Curve = {
    xs: path.map((cell) => cell % heights.columns),
    ys: path.map((cell) => Math.floor(cell / heights.columns)),
    widths,
  };
  // A wide river cannot turn as tightly as the cells that it was traced through.
  const passes = clamp(Math.round(2 * widths[widths.length - 1] * widths[widths.length - 1]), 3, 60);
  for (const values of [curve.xs, curve.ys, curve.widths]) relax(values, passes);
  curve = roundCorners(curve);
  meander(curve, (x, y) => bilinear(heights, x, y), 0.06 * spacing, meanders, hash(network.seed, cells[0]));
  curve = roundCorners(curve);
  return {
    xs: curve.xs.map((x) => clamp(x, 0, heights.columns - 1)),
    ys: curve.ys.map((y) => clamp(y, 0, heights.rows - 1)),
    widths: widestAt
      ? curve.widths.map((width, i) => Math.min(width, widestAt(curve.xs[i], curve.ys[i])))
      : curve.widths,
  };
}

/** The level of the still water that each reach finally runs into, below which it cannot fall. */
function baseLevels(reaches: readonly number[][], still: Float32Array): number[] {
  const below = new Map<number, number>();
  const levels: number[] = [];
  for (let index = reaches.length - 1; index >= 0; index--) {
    const last = reaches[index][reaches[index].length - 1];
    levels[index] = Number.isNaN(still[last]) ? (below.get(last) ?? -Infinity) : still[last];
    below.set(reaches[index][0], levels[index]);
  }
  return levels;
}

export function traceRivers(network: DrainageNetwork): Rivers {
  const { heights, spacing, still, sea } = network;
  const reaches = network.leastDischarge < Infinity || network.springs.length > 0 ? traceReaches(network) : [];
  const [heads, feet] = [0, -1].map((end) => new Set(reaches.map((cells) => cells.at(end))));
  // A drawn river has bends of its own.
  const drawn = new Set(network.springs.flatMap(({ cell, isDrawn }) => (isDrawn ? cell : [])));
  const curves = reaches.map((cells) => {
    const isDrawn = cells.slice(0, -1).some((cell) => drawn.has(cell));
    if (isDrawn) drawn.add(cells[cells.length - 1]);
    return shapeReach(
      cells,
      !feet.has(cells[0]) && Number.isNaN(still[cells[0]]),
      isDrawn ? 0 : network.meanders,
      network,
    );
  });
  const ground = network.groundAt(
    Float32Array.from(curves.flatMap((curve) => curve.xs)),
    Float32Array.from(curves.flatMap((curve) => curve.ys)),
  );
  const floors = baseLevels(reaches, still);
  const rivers = {
    points: new Float32Array(POINT * ground.length),
    starts: new Int32Array(reaches.length + 1),
    bounds: new Float32Array(4 * reaches.length),
    discharges: new Float32Array(reaches.length),
    ends: new Uint8Array(reaches.length),
  };
  const junctions = new Map<number, number>();
  for (const [index, cells] of reaches.entries()) {
    const { xs, ys, widths } = curves[index];
    const [start, last] = [rivers.starts[index], cells[cells.length - 1]];
    let lowest = Number.isNaN(still[cells[0]]) ? (junctions.get(cells[0]) ?? Infinity) : still[cells[0]];
    const surface = xs.map((_, i) => {
      const lakeward = i === 0 && lowest < Infinity;
      const inLake = !Number.isNaN(still[cells[0]]) && i < OUTLET_POINTS;
      if (!lakeward && !inLake) lowest = Math.min(lowest, ground[start + i] - 0.25 * depthOf(widths[i] * spacing));
      return Math.max(lowest, floors[index]);
    });
    if (!Number.isNaN(still[last])) surface[surface.length - 1] = still[last];
    const profile = {
      distances: distancesAlong(xs, ys).map((cells) => cells * spacing),
      widths: widths.map((cells) => cells * spacing),
    };
    const seed = hash(network.seed, cells[0]);
    if (!network.isGiven) cutSteps(surface, profile, Number.isNaN(still[cells[0]]) ? 0 : OUTLET_POINTS, seed);
    const swells = swollen(profile, seed);
    junctions.set(last, Math.min(junctions.get(last) ?? Infinity, surface[surface.length - 1]));
    const box = [Infinity, Infinity, -Infinity, -Infinity];
    for (const [i, column] of xs.entries()) {
      const [x, y, width] = [
        column * spacing,
        (heights.rows - 1 - ys[i]) * spacing,
        Math.min(swells[i], spacing * (network.widestAt?.(column, ys[i]) ?? Infinity)),
      ];
      rivers.points.set([x, y, surface[i], width, depthOf(profile.widths[i])], POINT * (start + i));
      const reach = bankReach(width);
      box.splice(
        0,
        4,
        Math.min(box[0], x - reach),
        Math.min(box[1], y - reach),
        Math.max(box[2], x + reach),
        Math.max(box[3], y + reach),
      );
    }
    rivers.bounds.set(box, 4 * index);
    rivers.starts[index + 1] = start + xs.length;
    rivers.discharges[index] = network.drainage.flow[cells[cells.length - 2]];
    rivers.ends[index] = RIVER_ENDS.indexOf(
      sea[last] ? 'sea' : !Number.isNaN(still[last]) ? 'lake' : heads.has(last) ? 'river' : 'edge',
    );
  }
  // Every reach that meets at a junction ends at the height at which the next one starts.
  for (const [index, cells] of reaches.entries()) {
    if (RIVER_ENDS[rivers.ends[index]] === 'river')
      rivers.points[POINT * (rivers.starts[index + 1] - 1) + 2] = junctions.get(cells[cells.length - 1]) as number;
  }
  return rivers;
}

/** How far from its centre a river of this width shapes the ground. */
export function bankReach(width: number): number {
  return 1.6 * width;
}
