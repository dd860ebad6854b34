import { defineLoop, type Floats, inBands, type RowLoop } from '../../core/bands.js';
import { createGrid, type Grid, mapGrid } from '../../core/grid.js';
import { hash } from '../../core/hash.js';
import { smoothNoiseGrid } from '../../core/noise.js';
import { displace, resize } from '../../core/resample.js';
import { coarser, type Window } from '../../core/window.js';
import { allValuesOn } from '../process.js';

/** One of the ever finer grids that weathering works on. */
export interface Level {
  readonly window: Window;
  /** 0 for the coarsest, which cuts the largest gullies. */
  readonly index: number;
  readonly seed: number;
  /** The spacing of the largest gullies, in metres. */
  readonly scale: number;
  /** A factor on all wear: 1 at the usual amount. */
  readonly strength: number;
  /** The ground before weathering. */
  readonly given: Grid;
  /** From 0, where the rock does not wear at all, to 1. */
  readonly softness: Float32Array;
}

/** In metres. Loose ground lies between `rock` and `surface`. */
export interface Ground {
  readonly rock: Grid;
  readonly surface: Grid;
  readonly wear: Grid;
}

/** Each level's gullies lie about this many of its cells apart. */
const GULLY_CELLS = 5;
/** Samples on each side of a level, at the least. */
const LEAST_SAMPLES = 9;
/** A level is left out if the last one is less than this much finer. */
const LEAST_RATIO = 1.4;
/** In cells: the push, level by level, that bends what the level before made straight. */
const WARP = { wavelength: 14, reaches: [1.1, 1, 0.5, 0.3] };
/** In cells: wear this deep has taken half of the given ground's finer forms. */
const FORGETTING_DEPTH = 0.5;
/** In cells: this much is taken off enlarged loose ground, so that its blurred edge becomes a foot again. */
const FOOT_TRIM = 0.06;
/** Loose ground also fills the hollows that only the finer level has, to this many times its thickness. */
const MOST_FILL = 3;
const NOISE = { octaves: 2, gain: 0.6 };

/** From the level whose gullies lie `scale` metres apart to `window`, each about twice as fine as the one before. */
export function levelWindows(window: Window, scale: number): Window[] {
  const [shorter, longer] = [Math.min(window.columns, window.rows) - 1, Math.max(window.columns, window.rows) - 1];
  const first = Math.max((GULLY_CELLS * longer * window.spacing) / scale, (LEAST_SAMPLES * longer) / shorter);
  const windows: Window[] = [];
  for (let cells = Math.round(first); cells * LEAST_RATIO <= longer; cells *= 2)
    windows.push(coarser(window, cells + 1));
  return [...windows, window];
}

/** Noise of a level's own, whose wavelength is in its cells. */
export function noiseOn({ window, seed, index }: Level, salt: number, cells: number): Grid {
  return smoothNoiseGrid(window, { ...NOISE, seed: hash(seed, index, salt), wavelength: cells * window.spacing });
}

export function gridOn({ columns, rows }: Window, data: Float32Array): Grid {
  return { columns, rows, data };
}

export function unweathered({ given }: Level): Ground {
  return { rock: given, surface: given, wear: createGrid(given.columns, given.rows) };
}

/** How thickly a coarser grid's loose ground, whose top is at `covered`, lies on finer `rock`. All are in metres. */
export function thicknessOn(rock: number, covered: number, loose: number, trim: number): number {
  return Math.max(0, Math.min(MOST_FILL * loose, covered - rock) - trim);
}

export const enlargingLoop: RowLoop<
  Floats<'bent' | 'given' | 'blurred' | 'wear' | 'covered' | 'loose'> & { spacing: number },
  Floats<'rock' | 'surface'>
> = defineLoop({
  name: 'enlarging weathered ground',
  outputs: { rock: Float32Array, surface: Float32Array },
  fill({ bent, given, blurred, wear, covered, loose, spacing }, { rock, surface }, { first, end }) {
    for (let i = first; i < end; i++) {
      const depth = wear[i] / (FORGETTING_DEPTH * spacing);
      rock[i] = bent[i] + (given[i] - blurred[i]) / (1 + depth * depth);
      surface[i] = rock[i] + thicknessOn(rock[i], covered[i], loose[i], FOOT_TRIM * spacing);
    }
  },
});

/** The ground of the level `before` on a finer one, with the given ground's finer forms wherever it is little worn. */
export function enlarged(ground: Ground, before: Level, level: Level): Ground {
  const { window } = level;
  const [east, south] = [0, 1].map((salt) => noiseOn(level, salt, WARP.wavelength));
  const thickness = mapGrid(ground.surface, (height, i) => height - ground.rock.data[i]);
  const [blurred, covered, loose] = [before.given, ground.surface, thickness].map((grid) => resize(grid, window).data);
  const bent = displace(
    ground.rock,
    east,
    south,
    WARP.reaches[Math.min(before.index, WARP.reaches.length - 1)] * Math.min(1, level.strength),
  ).data;
  const fields = { ...allValuesOn({ given: level.given, wear: ground.wear }, window), bent, blurred, covered, loose };
  const { rock, surface } = inBands(enlargingLoop, { ...fields, spacing: window.spacing }, window);
  return { rock: gridOn(window, rock), surface: gridOn(window, surface), wear: gridOn(window, fields.wear) };
}
