import type { Point } from '../core/geometry.js';
import { clamp, RADIANS_PER_DEGREE, tan } from '../core/maths.js';
import type { Size, Window } from '../core/window.js';
import type { Infrastructure, Site } from './infrastructure.js';
import { forRoadCover } from './roads/road-cover.js';
import { connectSchema, type LevelRecipe } from './schema.js';
import type { FinishedGround } from './survey.js';

/** What a unit can cross, and what it can build on; plain data. Slopes are rise over run. */
export interface Mobility {
  readonly connects: boolean;
  readonly slope: number;
  readonly wade: number;
  readonly width: number;
  /** The width that the report asks of a way: none, unless the recipe connects or gives one. */
  readonly room: number;
  readonly span: number;
  readonly buildSlope: number;
}

export function mobilityOf(
  { connect, play }: Pick<LevelRecipe, 'connect' | 'play'>,
  walkableSlope: number,
  size: Size,
): Mobility {
  const given = typeof connect === 'boolean' ? connectSchema.parse({ enabled: connect }) : connect;
  const width = given.width ?? Math.max(8, Math.max(...size) / 1000);
  return {
    connects: given.enabled,
    slope: tan((given.slope ?? walkableSlope) * RADIANS_PER_DEGREE),
    wade: given.wade,
    width,
    room: given.enabled ? width : (given.width ?? 0),
    span: given.wade > 0 ? (given.span ?? 12 * width) : 0,
    buildSlope: tan(play.buildSlope * RADIANS_PER_DEGREE),
  };
}

/** 1 where the ground is no steeper than `slope`, and under no more than `wade` of water; with `wade` 0, none. */
export function gentleIn({ window, heights, water }: FinishedGround, slope: number, wade: number): Uint8Array {
  const { columns, rows, spacing } = window;
  const gentle = new Uint8Array(heights.length);
  for (let row = 0, i = 0; row < rows; row++) {
    const [north, south] = [row > 0 ? columns : 0, row < rows - 1 ? columns : 0];
    const perRow = columns / (spacing * (north + south || 1));
    for (let column = 0; column < columns; column++, i++) {
      const west = column > 0 ? 1 : 0;
      const east = column < columns - 1 ? 1 : 0;
      const across = (heights[i + east] - heights[i - west]) / (spacing * (west + east || 1));
      const down = (heights[i + south] - heights[i - north]) * perRow;
      const own = heights[i];
      if (across * across + down * down > slope * slope || water[i] - own >= wade) continue;
      // Differences across a sample halve a step, and miss a knife edge or a ditch altogether.
      const sideways = Math.max(Math.abs(heights[i + east] - own), Math.abs(heights[i - west] - own));
      const lengthways = Math.max(Math.abs(heights[i + south] - own), Math.abs(heights[i - north] - own));
      gentle[i] = Math.max(sideways, lengthways) <= slope * spacing ? 1 : 0;
    }
  }
  return gentle;
}

/** 1 where a disc `width` across lies wholly on free samples, and within the window. */
export function withRoomFor({ columns, rows, spacing }: Window, free: Uint8Array, width: number): Uint8Array {
  const radius = width / 2 / spacing;
  const reach = Math.floor(radius);
  if (reach === 0) return free;
  const halves = Array.from({ length: reach + 1 }, (_, down) => Math.floor(Math.sqrt(radius * radius - down * down)));
  const roomy = new Uint8Array(free.length);
  for (let start = reach * columns; start < (rows - reach) * columns && columns > 2 * reach; start += columns)
    roomy.fill(1, start + reach, start + columns - reach);
  for (let row = 0; row < rows; row++) {
    const line = free.subarray(row * columns, (row + 1) * columns);
    for (let first = line.indexOf(0), end = 0; first >= 0; first = line.indexOf(0, end)) {
      end = line.indexOf(1, first) + 1 ? line.indexOf(1, first) : columns;
      for (let other = Math.max(0, row - reach); other <= Math.min(rows - 1, row + reach); other++) {
        const half = halves[Math.abs(other - row)];
        roomy.fill(0, other * columns + Math.max(0, first - half), other * columns + Math.min(columns, end + half));
      }
    }
  }
  return roomy;
}

/** Where a unit `width` across stands on a site: at its centre, or as near as the map's edge allows. */
export function entranceOf({ x, y }: Site, size: Size, width: number): Point {
  const within = (value: number, side: number): number =>
    clamp(value, Math.min(width, side) / 2, side - Math.min(width, side) / 2);
  return [within(x, size[0]), within(y, size[1])];
}

/** 1 where a unit can walk: on gentle ground, through shallow water, and over bridges. */
export function passableIn(
  survey: FinishedGround,
  infrastructure: Infrastructure | null,
  { slope, wade }: Mobility,
): Uint8Array {
  const passable = gentleIn(survey, slope, wade);
  for (const way of infrastructure?.ways ?? []) {
    if (way.isRamp || way.grade > slope) continue;
    // Only the decks: a road on the ground must show itself passable as any ground does.
    forRoadCover(way, survey.window, 'decks', (sample, cover) => {
      if (cover > 0.15) passable[sample] = 1;
    });
  }
  return passable;
}
