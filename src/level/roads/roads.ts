import { didYouMean, entryError, type RecipePath } from '../../core/errors.js';
import { distance, holds, type Point, placeText } from '../../core/geometry.js';
import { clamp } from '../../core/maths.js';
import type { RoadRecipe } from '../schema.js';
import { imagesOf } from '../symmetry/symmetry.js';
import { type RoadStandard, stationSpacing } from './alignment.js';
import { curveThrough } from './curve.js';
import type { RoadNetwork } from './network.js';
import { type Stop, spanningPairs, stopAt } from './stops.js';

/** A road of the recipe, or one line of its file, with its points within the map. */
export interface PlannedRoad extends Omit<RoadRecipe, 'path' | 'points'> {
  readonly name: string;
  readonly label: string;
  readonly recipePath: RecipePath;
  readonly points?: readonly Point[];
}

const FORD_DEPTH = 0.3;

type Measures = Record<'width' | 'cut' | 'span', number>;

export function measuresOf(road: Partial<Measures>, size: readonly number[]): Measures {
  const width = road.width ?? Math.max(6, Math.max(...size) / 2000);
  return { width, cut: road.cut ?? Math.max(15, 2.5 * width), span: road.span ?? 25 * width };
}

function standardOf(road: PlannedRoad, size: readonly number[]): RoadStandard {
  const { name, label, recipePath, crossing } = road;
  return {
    ...{ name, label, recipePath, crossing, isRamp: false, wade: FORD_DEPTH },
    ...measuresOf(road, size),
    grade: road.grade / 100,
    layer: road.layer,
  };
}

function stopsFor(given: string | Point, { pads, land: { size } }: RoadNetwork, road: PlannedRoad): Stop[] {
  if (typeof given !== 'string') {
    if (holds([0, 0, ...size], given)) return [{ name: placeText(given), at: given }];
    throw entryError(road, `${placeText(given)} lies outside the map, which runs from [0, 0] to ${placeText(size)}.`);
  }
  const named = pads.filter(({ name, entry }) => name === given || entry === given);
  if (named.length > 0) return named.map(stopAt);
  const names = pads.flatMap(({ entry, name }) => [entry, name]);
  throw entryError(road, `there is no site "${given}".${didYouMean(given, names)}`);
}

/** Builds the drawn roads, and then routes the others, which join them where that saves building. */
export async function buildRoads(
  network: RoadNetwork,
  roads: readonly PlannedRoad[],
  pause: () => Promise<void>,
): Promise<void> {
  const { land } = network;
  const drawn = roads.flatMap((road) => {
    if (!road.points) return [];
    const standard = standardOf(road, land.size);
    const curve = curveThrough(road.points, stationSpacing(land, standard.width));
    return [{ standard, points: curve.map(([x, y]): Point => [clamp(x, 0, land.size[0]), clamp(y, 0, land.size[1])]) }];
  });
  if (drawn.length > 0) network.addDrawn(drawn);
  for (const road of roads) {
    if (!road.between) continue;
    const groups = road.between.map((given) => stopsFor(given, network, road));
    const stops = groups.flat();
    if (stops.length < 2) throw entryError(road, '"between" needs two sites or places, but names only one.');
    const isNetwork = stops.length > groups.length;
    const pairs = isNetwork ? spanningPairs(land, stops) : stops.slice(1).map((to, i) => [stops[i], to]);
    const built: Point[][] = [];
    for (const [from, to] of pairs) {
      const isBuilt = built.some(
        ([a, b]) => Math.min(distance(a, from.at) + distance(b, to.at), distance(b, from.at) + distance(a, to.at)) < 1,
      );
      if (isBuilt || distance(from.at, to.at) === 0) continue;
      await pause();
      network.join(from, to, standardOf(road, land.size));
      built.push(...imagesOf(land.symmetry, [from.at, to.at]));
    }
  }
}
