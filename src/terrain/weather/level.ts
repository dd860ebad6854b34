import { defineLoop, type Floats, inBands, type RowLoop } from '../../core/bands.js';
import { createGrid, type Grid, mapGrid } from '../../core/grid.js';
import { hash } from '../../core/hash.js';
import { smoothNoiseGrid } from '../../core/noise.js';
import { displace, resize } from '../../core/resample.js';
import { coarser, type Window } from '../../core/window.js';
import { type Twist, untwisting } from './twist.js';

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
  /** From 0 to 1, on a small grid: where the ground may be lifted. */
  readonly liftable: Grid;
  /** The same: where a cliff is near. */
  readonly cliffs: Grid;
  /** The same: where the ground is a top. */
  readonly tops: Grid;
  /** In metres: how far the large forms may stray. */
  readonly limit: number;
  /** The twist that its grids lie in, if any. */
  readonly twist: Twist | null;
}

/** In metres. Loose ground lies between `rock` and `surface`. `wear` is all that has been cut, whether or not it was lifted again. */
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
/** In cells: the push, level by level, that bends what the level before made straight. It is so much stronger on cliffs, which get headlands. */
const WARP = { wavelength: 14, reaches: [0.5, 0.6, 0.45, 0.3], onCliffs: 1 };
/** In cells: wear this deep has taken half of the given ground's finer forms. */
const FORGETTING_DEPTH = 0.5;
/** In cells: this much is taken off enlarged loose ground, so that its blurred edge becomes a foot again. */
const FOOT_TRIM = 0.03;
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

export const restoringLoop: RowLoop<
  Floats<'coarse' | 'given' | 'blurred' | 'wear'> & { spacing: number },
  Floats<'sharp'>
> = defineLoop({
  name: 'restoring finer forms',
  outputs: { sharp: Float32Array },
  fill({ coarse, given, blurred, wear, spacing }, { sharp }, { first, end }) {
    for (let i = first; i < end; i++) {
      const depth = wear[i] / (FORGETTING_DEPTH * spacing);
      sharp[i] = coarse[i] + (given[i] - blurred[i]) / (1 + depth * depth);
    }
  },
});

export const coveringLoop: RowLoop<
  Floats<'rock' | 'covered' | 'loose'> & { spacing: number },
  Floats<'surface'>
> = defineLoop({
  name: 'covering rock',
  outputs: { surface: Float32Array },
  fill({ rock, covered, loose, spacing }, { surface }, { first, end }) {
    for (let i = first; i < end; i++)
      surface[i] = rock[i] + thicknessOn(rock[i], covered[i], loose[i], FOOT_TRIM * spacing);
  },
});

function warped(rock: Grid, level: Level): Grid {
  const reach = (WARP.reaches[level.index - 1] ?? 0) * Math.min(1, level.strength);
  if (reach === 0) return rock;
  const cliffs = resize(level.cliffs, level.window, 'linear').data;
  const [east, south] = [0, 1].map((axis) => {
    const pushes = noiseOn(level, axis, WARP.wavelength);
    for (let i = 0; i < cliffs.length; i++) pushes.data[i] *= 1 + WARP.onCliffs * cliffs[i];
    return pushes;
  });
  return displace(rock, east, south, reach);
}

/** The ground of the level `before` on a finer one, with the given ground's finer forms wherever it is little worn. */
export function enlarged(ground: Ground, before: Level, level: Level): Ground {
  const { window } = level;
  const back = before.twist && !level.twist ? untwisting(before.twist, window) : null;
  const onWindow = (grid: Grid): Grid => (back ? displace(grid, back[0], back[1], 1) : resize(grid, window));
  const thickness = mapGrid(ground.surface, (height, i) => height - ground.rock.data[i]);
  const [coarse, blurred, covered, loose, wear] = [
    ground.rock,
    before.given,
    ground.surface,
    thickness,
    ground.wear,
  ].map((grid) => onWindow(grid).data);
  const { spacing } = window;
  const { sharp } = inBands(restoringLoop, { given: level.given.data, coarse, blurred, wear, spacing }, window);
  const rock = warped(gridOn(window, sharp), level);
  const { surface } = inBands(coveringLoop, { rock: rock.data, covered, loose, spacing }, window);
  return { rock, surface: gridOn(window, surface), wear: gridOn(window, wear) };
}
