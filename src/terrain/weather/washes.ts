import { createGrid, mapGrid } from '../../core/grid.js';
import { hash } from '../../core/hash.js';
import { blur, slopeOf } from '../../core/resample.js';
import { drain, openOutlets } from '../../water/drainage.js';
import { type Ground, type Level, noiseOn } from './level.js';

// Lengths and areas are in a level's cells.

const COURSES = 4;
/** Of one course's bed, and the blur that gives it its width. */
const [DEPTH, BED_BLUR] = [0.24, 0.8];
/** A course starts from the first area of bare rock, and has 0.7 of its depth from the second. */
const [LEAST_AREA, FULL_AREA] = [25, 1200];
/** The bumps that bend a course, on a slope of 1. */
const BENDS = { wavelength: 22, height: 2 };
const JITTER = 0.5;
/** Past those of the level's other noises. */
const FIRST_SALT = 10;

/** Streams have shifted over the loose ground, and each of their courses has left a shallow bed. Where they all agree, as in a valley, it is a channel. */
export function withWashes(ground: Ground, level: Level): Ground {
  const { window, seed, strength } = level;
  const { spacing } = window;
  const rock = ground.rock.data;
  const slopes = slopeOf(ground.surface, spacing).data;
  const cover = mapGrid(ground.surface, (height, i) => Math.min(1, (height - rock[i]) / (DEPTH * spacing))).data;
  const rain = cover.map((share) => 1 - share);
  const beds = createGrid(window.columns, window.rows);
  const outlets = openOutlets(window);
  for (let course = 0; course < COURSES; course++) {
    const bends = noiseOn(level, FIRST_SALT + course, BENDS.wavelength).data;
    const routed = mapGrid(
      ground.surface,
      (height, i) => height + BENDS.height * spacing * slopes[i] * cover[i] * bends[i],
    );
    const { flow } = drain(routed, outlets, rain, { seed: hash(seed, course), amount: JITTER });
    for (let i = 0; i < flow.length; i++)
      beds.data[i] += Math.sqrt(Math.max(0, flow[i] - LEAST_AREA) / (flow[i] + FULL_AREA));
  }
  const depths = blur(beds, BED_BLUR).data;
  const deepest = DEPTH * spacing * Math.min(1, strength);
  return {
    ...ground,
    surface: mapGrid(ground.surface, (height, i) => Math.max(rock[i], height - deepest * cover[i] * depths[i])),
  };
}
