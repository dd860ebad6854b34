import { holds, type Point, placeText } from '../../core/geometry.js';
import { STATION } from '../infrastructure.js';
import type { LevelGround, LockedInfrastructure } from '../survey.js';
import type { Alignment, Station } from './alignment.js';
import { runsOf } from './curve.js';
import { PlaceIndex } from './place-index.js';

/** Nothing is cut in a locked area, so within it a height only has to be near enough for junctions to be levelled. */
const LEEWAY = 3;
const LEEWAY_AT_EDGE = 0.05;

type Road = LockedInfrastructure['roads'][number];

function isLocked({ locks }: LevelGround, at: Point): boolean {
  return locks.some(({ box }) => holds(box, at));
}

function lockedParts(land: LevelGround, { stations, footings, ...road }: Road): Alignment[] {
  const standard = { ...road, label: road.name, cut: LEEWAY, span: 0, crossing: 'auto' } as const;
  const all = Array.from(footings, (footing, i): Station => {
    const [x, y, z, fade, level, riverWidth] = stations.subarray(STATION * i);
    return { at: [x, y], ground: z, low: z - LEEWAY, high: z + LEEWAY, footing, level, riverWidth, fade, ease: 1 };
  });
  return runsOf(all.map(({ at }) => isLocked(land, at)))
    .filter(([first, last]) => last > first)
    .map(([first, last]) => {
      for (const end of [all[first], all[last]])
        [end.low, end.high] = [end.ground - LEEWAY_AT_EDGE, end.ground + LEEWAY_AT_EDGE];
      return { standard, stations: all.slice(first, last + 1) };
    });
}

/** The stretches of old roads that lie in locked areas. They stay, and new roads lead onto them. */
export function lockedAlignments(land: LevelGround): Alignment[] {
  // A road that runs through several locks is stored with each.
  const keyOf = ({ name, stations }: Road): string => `${name} ${stations.join()}`;
  const roads = new Map<string, { road: Road; locks: LockedInfrastructure[] }>();
  for (const lock of land.locks) {
    for (const road of lock.roads) {
      const key = keyOf(road);
      roads.set(key, { road, locks: [...(roads.get(key)?.locks ?? []), lock] });
    }
  }
  return [...roads.values()].flatMap(({ road, locks }) => lockedParts({ ...land, locks }, road));
}

export function trespassesOf(land: LevelGround, kept: readonly Alignment[], built: readonly Alignment[]): string[] {
  const keptPlaces = kept.flatMap(({ stations }) => stations.map(({ at }) => at));
  return built.flatMap(({ standard: { label, width }, stations }) => {
    const inside = stations.filter(({ at }) => isLocked(land, at));
    if (inside.length === 0) return [];
    const index = new PlaceIndex(keptPlaces, 2 * width);
    const stray = inside.find(({ at }) => !index.nearest(at));
    if (!stray) return [];
    return `${label} runs into a locked area near ${placeText(stray.at)}. Its bed is not cut there, so it may be too steep.`;
  });
}
