import { RADIANS_PER_DEGREE, tan } from '../core/maths.js';
import type { Size } from '../core/window.js';
import { forRoadCover } from './road-cover.js';
import { connectSchema, type LevelRecipe } from './schema.js';
import type { Survey } from './survey.js';
import type { Works } from './works.js';

/** What a unit can cross, and what it can build on; plain data. Slopes are rise over run. */
export interface Gait {
  readonly connects: boolean;
  readonly slope: number;
  readonly wade: number;
  readonly width: number;
  readonly span: number;
  readonly buildSlope: number;
}

export function gaitOf(
  { connect, play }: Pick<LevelRecipe, 'connect' | 'play'>,
  walkableSlope: number,
  size: Size,
): Gait {
  const given = typeof connect === 'boolean' ? connectSchema.parse({ enabled: connect }) : connect;
  const width = given.width ?? Math.max(8, Math.max(...size) / 1000);
  return {
    connects: given.enabled,
    slope: tan((given.slope ?? walkableSlope) * RADIANS_PER_DEGREE),
    wade: given.wade,
    width,
    span: given.wade > 0 ? (given.span ?? 12 * width) : 0,
    buildSlope: tan(play.buildSlope * RADIANS_PER_DEGREE),
  };
}

/** 1 where the ground is no steeper than `slope`, and under no more than `wade` of water; with `wade` 0, none. */
export function gentleIn({ window, heights, water }: Survey, slope: number, wade: number): Uint8Array {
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
      gentle[i] = across * across + down * down <= slope * slope && !(water[i] - heights[i] >= wade) ? 1 : 0;
    }
  }
  return gentle;
}

/** 1 where a unit can walk: on gentle ground, through shallow water, and over bridges. */
export function passableIn(survey: Survey, works: Works | null, { slope, wade }: Gait): Uint8Array {
  const passable = gentleIn(survey, slope, wade);
  for (const way of works?.ways ?? []) {
    if (way.isRamp || way.grade > slope) continue;
    // Only the decks: a road on the ground must show itself passable as any ground does.
    forRoadCover(way, survey.window, 'decks', (sample, cover) => {
      if (cover > 0.15) passable[sample] = 1;
    });
  }
  return passable;
}
