import { distance, type Point } from '../../core/geometry.js';
import { LAND } from '../infrastructure.js';
import { imagesOf, type Symmetry } from '../symmetry/symmetry.js';
import { type Alignment, align, type RoadStandard, type Station } from './alignment.js';
import { runsOf } from './curve.js';
import type { RoadNetwork } from './network.js';

/** In widths: how far a ramp fades into the ground, and how far it runs on, so that its end leaves no mark. */
const FADE = 1.5;
const TAIL = 0.5;
/** In widths: how far into open ground a ramp stays firm. A deep cutting needs more room to come up. */
const FIRM = [0.3, 1, 2.5, 6, 14, Infinity];

/** Which places of a line lie between two regions. A stretch that leaves a region only to come back needs no ramp. */
function gapsIn(regions: readonly number[]): boolean[] {
  const lastIn = new Map(regions.map((region, i) => [region, i]));
  const isGap = regions.map(() => false);
  let next = 0;
  while (next < regions.length) {
    const leaving = regions[next] > 0 ? (lastIn.get(regions[next]) as number) : next;
    isGap[leaving] = regions[leaving] === 0 || leaving < regions.length - 1;
    next = leaving + 1;
  }
  return isGap;
}

/** Whether each stretch is needed: not if the images of earlier ones join its two ends already. */
function neededOf(stretches: Point[][], symmetry: Symmetry | null, regionAt: (at: Point) => number): boolean[] {
  const merged = new Map<number, number>();
  const groupOf = (region: number): number => (merged.has(region) ? groupOf(merged.get(region) as number) : region);
  return stretches.map((stretch) => {
    const open = stretch.filter(regionAt);
    const ends = [open[0], open[open.length - 1]];
    if (open.length === 0 || regionAt(ends[0]) === regionAt(ends[1])) return true;
    if (groupOf(regionAt(ends[0])) === groupOf(regionAt(ends[1]))) return false;
    for (const image of imagesOf(symmetry, ends)) {
      const [from, to] = image.map((at) => groupOf(regionAt(at)));
      if (from && to && from !== to) merged.set(from, to);
    }
    return true;
  });
}

/** A ramp fades only where its bed lies near the ground, or the fade itself would be steep. */
function faded(station: Station, fade: number, { width, grade }: RoadStandard): Station {
  if (station.footing !== LAND || fade === 0) return station;
  const leeway = width * grade * 0.25 * (1 + fade);
  const low = Math.min(station.high, Math.max(station.low, station.ground - leeway));
  return { ...station, fade, low, high: Math.max(low, Math.min(station.high, station.ground + leeway)) };
}

/** The ramps that a line needs to lead from region to region, shortest first. `regionAt` is 0 where the ground is blocked. */
export function* rampsAlong(
  { land, infrastructure }: RoadNetwork,
  line: readonly Point[],
  standard: RoadStandard,
  regionAt: (at: Point) => number,
): Iterable<Alignment[]> {
  const regions = line.map(regionAt);
  const isGap = gapsIn(regions);
  const step = distance(line[0], line[1]) / standard.width;
  const away = regions.map((region, i) => (region === 0 || isGap[i] ? 0 : Infinity));
  for (let i = 1; i < away.length; i++) away[i] = Math.min(away[i], away[i - 1] + step);
  for (let i = away.length - 2; i >= 0; i--) away[i] = Math.min(away[i], away[i + 1] + step);
  const { stations } = align(land, infrastructure, line, standard);
  for (const firm of FIRM) {
    const runs = runsOf(away.map((widths) => widths <= firm + FADE + TAIL)).filter(([first, last]) =>
      isGap.slice(first, last + 1).includes(true),
    );
    const stretches = runs.map(([first, last]) => line.slice(first, last + 1));
    const isNeeded = neededOf(stretches, land.symmetry, regionAt);
    yield runs
      .filter((_, run) => isNeeded[run])
      .map(([first, last]) => ({
        // Each has a standard of its own, by which it and its images can be withdrawn.
        standard: { ...standard },
        stations: stations
          .slice(first, last + 1)
          .map((station, i) => faded(station, Math.min(1, Math.max(0, away[first + i] - firm) / FADE), standard)),
      }));
    if (away.every((widths) => widths <= firm)) return;
  }
}
