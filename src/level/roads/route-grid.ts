import { type Box, boxOf, distance, holds, type Point, shared, widened } from '../../core/geometry.js';
import { slopeOf } from '../../core/resample.js';
import { forSamplesNear, partIn, placeOf, rowStart, sampleAt, type Window } from '../../core/window.js';
import { bedOf, type Infrastructure, placesOf, STATION, type Way, Z } from '../infrastructure.js';
import { type LevelGround, withRivers } from '../survey.js';
import { clearance, planningSpacing, type RoadStandard } from './alignment.js';
import type { RouteGrid } from './router.js';

const LOCKED_TOLL = 25;
const EDGE_TOLL = 60;

/** How far round two places to look, in their distances, and on at most how many cells a side. */
export interface SearchExtent {
  readonly around: number;
  readonly cells: number;
  /** The least side of a cell, in the road's clearances. */
  readonly cell: number;
}

/** The ground between two places as the router reads it. `served` are the ways that it may follow. */
export function routeGridBetween(
  land: LevelGround,
  built: Infrastructure,
  served: readonly Way[],
  [from, to]: readonly Point[],
  standard: RoadStandard,
  outlook: SearchExtent,
  toll?: (at: Point) => number,
): RouteGrid {
  // A ramp is steep enough to need few hairpins, and has narrow gaps to find.
  const finest = (standard.isRamp ? 0.35 : outlook.cell) * clearance(land, standard.width);
  const around = Math.max(outlook.around * distance(from, to), 40 * clearance(land, standard.width));
  const box = shared(boxOf([from, to], around), [0, 0, ...land.size]) as Box;
  const longer = Math.max(box[2] - box[0], box[3] - box[1]);
  const spacing = Math.min(Math.max(finest, longer / outlook.cells), Math.min(...land.size) / 8);
  const window = partIn({ spacing, west: 0, north: 1e9, columns: 1e9, rows: 1e9 + 1 }, box) as Window;
  const { heights, water } = withRivers(land.survey(window, built), land.rivers, 0.8 * spacing + standard.width / 2);
  const [wet, fixed] = [0, 1].map(() => new Uint8Array(heights.length));
  // A shelf in a steep hillside moves much earth, whatever its grade.
  const tolls = slopeOf({ ...window, data: heights }, spacing).data;
  for (let i = 0; i < wet.length; i++) {
    wet[i] = Number.isNaN(water[i]) ? 0 : 1;
    if (water[i] > heights[i]) heights[i] = water[i];
    tolls[i] = (1 + 1.5 * tolls[i] * tolls[i]) * (toll ? toll(placeOf(window, i)) : 1);
  }
  // A bed that hung over the edge of the map would be too narrow.
  const inner = partIn(window, widened([0, 0, ...land.size], -0.55 * standard.width));
  const [west, north] = inner ? [inner.west - window.west, window.north - inner.north] : [0, 0];
  for (let row = 0, i = 0; inner && row < window.rows; row++) {
    for (let column = 0; column < window.columns; column++, i++)
      if ((column - west) >>> 0 >= inner.columns || (row - north) >>> 0 >= inner.rows) tolls[i] *= EDGE_TOLL;
  }
  for (const lock of land.locks) {
    const part = partIn(window, lock.box);
    for (let row = 0; part && row < part.rows; row++)
      tolls.fill(LOCKED_TOLL, rowStart(window, part, row), rowStart(window, part, row) + part.columns);
  }
  const roads = new Map<number, number[]>();
  for (const way of served) {
    const cells = placesOf(way).map((at) => (holds(box, at) ? sampleAt(window, at) : -1));
    for (const [i, cell] of cells.entries()) {
      const last = cells[i - 1] ?? -1;
      if (cell < 0 || cell === last) continue;
      heights[cell] = way.stations[STATION * i + Z];
      if (last < 0) continue;
      roads.set(cell, [...(roads.get(cell) ?? []), last]);
      roads.set(last, [...(roads.get(last) ?? []), cell]);
    }
  }
  // A bed is level with a pad wherever the two touch.
  const { half, verge } = bedOf(standard.width, planningSpacing(land, standard.width));
  for (const { x, y, z, radius } of built.sites)
    forSamplesNear(window, [x, y], [x, y], radius + Math.max(spacing, half + verge), (sample, away) => {
      if (away >= radius + spacing && wet[sample]) return;
      if (away < radius + half + verge) heights[sample] = z;
      wet[sample] = 0;
      fixed[sample] = 1;
    });
  return { window, heights, wet, fixed, tolls, roads };
}
