import FlatQueue from 'flatqueue';
import { boxOf, distance, type Point } from '../../core/geometry.js';
import { clamp } from '../../core/maths.js';
import { relax } from '../../water/river-curves.js';
import { BRIDGE, type Way } from '../infrastructure.js';
import type { LevelGround } from '../survey.js';
import { type Alignment, clearance, type Station, stationSpacing } from './alignment.js';
import { PlaceIndex } from './place-index.js';

/** Sampling a bed adds a little to its grade, so it is built this much gentler. */
export const GRADE_SHARE: number = 0.9;

/** Two heights that the grades between them cannot join. */
export interface GradeConflict {
  readonly alignment: Alignment;
  readonly at: Point;
  /** In metres. */
  readonly shortfall: number;
}

/** The ways with their heights, or the clash that leaves none. */
export type Settled =
  { readonly ok: true; readonly ways: Way[] } | { readonly ok: false; readonly clash: GradeConflict };

/** For each station: the others that it is joined to, each followed by the most that their heights may differ. */
function linksOf(land: LevelGround, stations: Station[], owners: Alignment[], share: number): number[][] {
  const links = stations.map((): number[] => []);
  const link = (a: number, b: number, rise: number): void => {
    links[a].push(b, rise);
    links[b].push(a, rise);
  };
  // A ramp must be even from side to side, so beds further off bear on it than on a road.
  const edges = owners.map(({ standard }) => (standard.isRamp ? 1.25 : 1) * clearance(land, standard.width));
  const [places, widest] = [stations.map(({ at }) => at), edges.reduce((most, edge) => Math.max(most, edge), 1)];
  const index = new PlaceIndex(places, widest);
  const along = [0];
  for (const [i, { at, ease }] of stations.entries()) {
    if (i === 0) continue;
    const run = distance(stations[i - 1].at, at);
    along.push(along[i - 1] + run);
    if (owners[i] === owners[i - 1])
      link(i - 1, i, share * owners[i].standard.grade * Math.min(ease, stations[i - 1].ease) * run);
  }
  // Where beds overlap, each station takes the height of the nearest on the other, which makes junctions level.
  for (const [i, { at }] of stations.entries()) {
    const gapTo = (other: number): number => distance(at, stations[other].at);
    for (const other of index.near(at)) {
      const gap = gapTo(other);
      if (gap >= Math.max(edges[i], edges[other])) continue;
      if (owners[i] === owners[other] && Math.abs(along[i] - along[other]) <= 2 * gap + 1e-6) continue;
      const isNearest = [other - 1, other + 1].every(
        (next) => owners[next] !== owners[other] || gapTo(next) >= gap - 1e-6,
      );
      const [own, theirs] = [owners[i].standard, owners[other].standard];
      // A road keeps its own grade through a ramp, which has only to meet it.
      if (!isNearest || (theirs.isRamp && !own.isRamp)) continue;
      // Stations that run side by side fall out of step, and where a ramp has faded its height no longer shows.
      const leeway = Math.max(0, gap - theirs.width / 2) + stationSpacing(land, own.width) / 2;
      const faded = Math.max(stations[i].fade, stations[other].fade);
      link(i, other, own.isRamp ? own.grade * (0.5 * leeway + 2 * faded * own.width) : 0);
    }
  }
  return links;
}

/** The highest heights that nowhere pass `values` and keep to the links, and the station that holds each down. */
function envelope(values: readonly number[], links: readonly number[][]): { heights: number[]; causes: number[] } {
  const [heights, causes] = [[...values], [...values.keys()]];
  const settled = new Uint8Array(values.length);
  const heap = new FlatQueue();
  for (const [station, value] of values.entries()) if (value < Infinity) heap.push(station, value);
  while (heap.length > 0) {
    const station = heap.pop() as number;
    if (settled[station]) continue;
    settled[station] = 1;
    for (let i = 0, own = links[station]; i < own.length; i += 2) {
      if (heights[station] + own[i + 1] >= heights[own[i]]) continue;
      heights[own[i]] = heights[station] + own[i + 1];
      causes[own[i]] = causes[station];
      heap.push(own[i], heights[own[i]]);
    }
  }
  return { heights, causes };
}

function wayOf({ standard, stations }: Alignment, heights: readonly number[], widestRamp: number): Way {
  const { name, isRamp, width, grade, layer, wade } = standard;
  const depths = stations.map(({ ground, footing }, i) => (footing === BRIDGE ? 0 : Math.abs(ground - heights[i])));
  const deepest = depths.reduce((most, depth) => Math.max(most, depth), 0);
  return {
    ...{ name, isRamp, width, grade, layer, wade },
    // In whole metres, so that each player's copy has the same.
    reach: Math.ceil(Math.max(2 * width, 0.75 * widestRamp) + 1.8 * deepest + 0.01),
    box: boxOf(stations.map(({ at }) => at)),
    stations: Float64Array.from(
      stations.flatMap(({ at, fade, level, riverWidth }, i) => [...at, heights[i], fade, level, riverWidth]),
    ),
    footings: Uint8Array.from(stations, ({ footing }) => footing),
  };
}

/**
 * Settles the heights of all beds at once: as near the ground as the grades allow, with as much fill as cut.
 * No way comes first, so junctions agree and a symmetric network stays symmetric.
 */
export function settleWays(land: LevelGround, alignments: readonly Alignment[], share: number = 1): Settled {
  const stations = alignments.flatMap((alignment) => alignment.stations);
  const owners = alignments.flatMap((alignment) => alignment.stations.map(() => alignment));
  const links = linksOf(land, stations, owners, share * GRADE_SHARE);
  const under = (values: number[]): number[] => envelope(values, links).heights;
  const over = (values: number[]): number[] => under(values.map((value) => -value)).map((value) => -value);
  const highs = stations.map(({ high }) => high);
  const { heights: highest, causes } = envelope(highs, links);
  const shortfalls = stations.map(({ low }, i) => low - highest[i]);
  const worst = shortfalls.reduce((most, own, i) => (own > shortfalls[most] ? i : most), 0);
  const shortfall = shortfalls[worst] ?? 0;
  if (shortfall > 1e-4) {
    const blamed = Math.max(worst, causes[worst]);
    return { ok: false, clash: { alignment: owners[blamed], at: stations[blamed].at, shortfall } };
  }
  const lowest = over(stations.map(({ low }) => low));
  const wanted = alignments.flatMap((alignment) => {
    const ground = alignment.stations.map((station) => station.ground);
    relax(ground, alignment.standard.isRamp ? 4 : 24);
    return ground;
  });
  const [cut, filled] = [under(wanted), over(wanted)];
  const heights = stations.map((_, i) => clamp((cut[i] + filled[i]) / 2, lowest[i], highest[i]));
  const widestRamp = alignments.reduce((most, { standard }) => Math.max(most, standard.isRamp ? standard.width : 0), 0);
  return { ok: true, ways: alignments.map((own) => wayOf(own, heights.splice(0, own.stations.length), widestRamp)) };
}
