import { withFields } from '../core/fields.js';
import { type Grid, mapGrid } from '../core/grid.js';
import { hash } from '../core/hash.js';
import { noiseGrid, smoothNoiseGrid } from '../core/noise.js';
import { blur, displace, resize } from '../core/resample.js';
import { coarser, type Window } from '../core/window.js';
import type { Context, Frame } from '../graph/operator.js';
import { outletsOf } from './catchment.js';
import { type CharacterLayers, traitOver } from './character.js';
import type { ErodeParameters } from './erosion-schema.js';
import { hardnessOver } from './geology.js';
import { glaciers } from './glaciers.js';
import { gullying } from './gullying.js';
import { fillSlots } from './hillslope.js';
import { creepRate, incision } from './incision.js';
import type { Landforms } from './landforms.js';

export interface LevelLayers extends CharacterLayers, Pick<Landforms, 'steepness' | 'bedrock' | 'raised'> {
  precipitation: Grid;
  refined: Grid;
  /** 0 to 1: where the recipe says that the rock is hard. */
  hardRock: Grid | null;
}

/** What the processes read on one grid, beside the height. */
export interface ErosionLevel {
  readonly frame: Frame;
  readonly hardness: Grid;
  readonly uplift: Grid;
  readonly precipitation: Grid;
  readonly dissection: Grid;
  readonly creepRates: Grid;
  readonly outlets: Uint8Array;
}

/** Pushes the ground about by `reach` cells over `wavelength` cells, which bends what the grid made straight. */
interface Warp {
  readonly salt: number;
  readonly wavelength: number;
  readonly reach: number;
}

/** Samples across the map on the level that shapes the valleys. Each later level halves the spacing. */
const FIRST_RESOLUTION = 513;
/** The first level cuts for longer; the later ones only add small streams, which they cut a little deeper. */
const [FIRST_CUT, LATER_CUT] = [
  { steps: 10, gradient: 0.7 },
  { steps: 5, gradient: 0.6 },
];
/** The first hides the coarser level's cells, and the second the straight runs of the last level's own streams. */
const ENLARGING_WARP: Warp = { salt: 2, wavelength: 44, reach: 2.4 };
const LAST_WARP: Warp = { salt: 4, wavelength: 36, reach: 1.9 };
/** A broad bend, and a slight one a third as long. */
const WARP_NOISE = { octaves: 2, lacunarity: 3, gain: 0.3 };
/** In metres: keeps land from counting as sea. */
const JUST_DRY = 1e-3;
/** In valley scales: a crest is what stands above a blur this wide, once that is lowered by the second in ranges. */
const [CREST_BLUR, CREST_DEPTH] = [0.3, 0.02];
/** The noise of peaks and saddles. Its wavelength is in valley scales. */
const CRAGS = { wavelength: 2.2, octaves: 3, gain: 0.55, style: 'ridged' } as const;
/** The share of a crest's height that this noise moves, from an uplift of the second's inverse. */
const [CRAG_SHARE, CRAG_ONSET] = [0.45, 2.5];
/** The share of the examples' relief that plains get back, and how much less from an uplift of the third's inverse. */
const [PLAINS_RELIEF, LESS_IN_RANGES, RANGES_ONSET] = [0.7, 0.5, 3];
/** The share of its height that ground keeps at the least, so that a hollow of the examples stays dry. */
const LEAST_HEIGHT = 0.3;
/** Shares of the erosion's time: after the first cut, at the start of the later levels, and for all of those. */
const PROGRESS = { firstCut: 0.2, firstLevel: 0.3, laterLevels: 0.4 };

function resolutionsUpTo(window: Window): Window[] {
  const levels = [coarser(window, FIRST_RESOLUTION)];
  for (let resolution = 2 * FIRST_RESOLUTION - 1; levels.at(-1) !== window; resolution = 2 * resolution - 1)
    levels.push(coarser(window, resolution));
  // The first level shapes the valleys, so another must follow to roughen them.
  return levels.length > 1 ? levels : [coarser(window, (Math.max(window.columns, window.rows) + 1) >> 1), window];
}

/** Rock that is wholly hard has twice the hardness that it would have had. */
function hardnessOn(window: Window, { bedrock, hardRock }: LevelLayers): Grid {
  const own = hardnessOver(window, bedrock);
  const hard = hardRock && resize(hardRock, window, 'linear').data;
  return hard ? mapGrid(own, (hardness, i) => hardness * (1 + hard[i])) : own;
}

/** Resamples the heights onto the frame's window as it warps them. */
function warped(heights: Grid, { salt, wavelength, reach }: Warp, { window, seed }: Frame): Grid {
  const push = (axis: number): Grid =>
    smoothNoiseGrid(window, {
      ...WARP_NOISE,
      seed: hash(seed, window.columns, axis),
      wavelength: wavelength * window.spacing,
    });
  return withFields(() => displace(heights, push(salt), push(salt + 1), reach));
}

/** Breaks the crests into peaks, saddles and crags, which streams alone leave too even. */
function breakCrests(
  heights: Grid,
  { frame: { window, seed }, uplift: { data: uplift } }: ErosionLevel,
  scale: number,
): Grid {
  const broad = blur(heights, (CREST_BLUR * scale) / window.spacing).data;
  const crags = noiseGrid(window, { ...CRAGS, seed, wavelength: CRAGS.wavelength * scale }).data;
  return mapGrid(heights, (height, i) => {
    const crest = Math.max(0, height - broad[i] + CREST_DEPTH * scale * Math.min(1, uplift[i]));
    return height + CRAG_SHARE * crest * crags[i] * Math.min(1, CRAG_ONSET * uplift[i]);
  });
}

function keepCoast({ data: ground }: Grid, { data: uneroded }: Grid): void {
  for (let i = 0; i < ground.length; i++) ground[i] = uneroded[i] > 0 ? Math.max(ground[i], JUST_DRY) : 0;
}

/** Streams have planed most of the examples' relief off the lowlands, where it is what tells the biomes apart. */
function restoreRelief({ data: ground }: Grid, { refined, raised }: LevelLayers, { data: uplift }: Grid): void {
  for (let i = 0; i < ground.length; i++) {
    const share = PLAINS_RELIEF - LESS_IN_RANGES * Math.min(1, RANGES_ONSET * uplift[i]);
    ground[i] = Math.max(LEAST_HEIGHT * ground[i], ground[i] + share * (refined.data[i] - raised.data[i]));
  }
}

/**
 * Cuts valleys on ever finer grids, into heights that count from the base level; the sea is left level.
 * Also gives the last level, and the hollows for lakes, which rivers would have filled.
 */
export async function cutLevels(
  start: Grid,
  layers: LevelLayers,
  parameters: ErodeParameters,
  { window, size, seed, progress }: Frame & Pick<Context, 'progress'>,
): Promise<{ level: ErosionLevel; height: Grid; basins: Grid }> {
  const { scale } = layers.bedrock;
  // The recipe's amounts are mixed into the fields with the biomes' own, so the processes take them at 1.
  const shared = { scale, steepness: parameters.steepness, amount: 1, dissection: 1, creep: 1 };
  const dissection = traitOver(layers, 'dissection', parameters.dissection);
  const levelOn = (window: Window, given: Grid): ErosionLevel => ({
    frame: { window, size, seed, seaLevel: 0 },
    hardness: hardnessOn(window, layers),
    uplift: resize(layers.steepness, window, 'linear'),
    precipitation: layers.precipitation,
    dissection,
    creepRates: traitOver(layers, 'creep', creepRate(parameters.creep, scale, window.spacing)),
    outlets: outletsOf(given, window.spacing, scale),
  });

  const [first, ...finer] = resolutionsUpTo(window);
  let { level, height } = withFields(() => {
    const given = resize(start, first);
    const level = levelOn(first, given);
    const height = mapGrid(given, (value) => Math.max(0, value));
    return { level, ...incision.run({ ...shared, ...FIRST_CUT }, { ...level, height }, level.frame) };
  });
  await progress(PROGRESS.firstCut);
  const snowfields = traitOver(layers, 'glacial', parameters.glaciers);
  const iced = glaciers.run({ ...shared, basins: parameters.basins }, { ...level, height, snowfields }, level.frame);
  const gullied = (height: Grid): Grid => gullying.run(shared, { ...level, height }, level.frame).height;
  height = withFields(() => gullied(breakCrests(iced.height, level, scale)));

  for (const [index, next] of finer.entries()) {
    await progress(PROGRESS.firstLevel + (PROGRESS.laterLevels * index) / finer.length);
    const uneroded = resize(start, next);
    level = levelOn(next, uneroded);
    height = withFields(() => {
      const enlarged = warped(height, ENLARGING_WARP, level.frame);
      keepCoast(enlarged, uneroded);
      return incision.run({ ...shared, ...LATER_CUT }, { ...level, height: enlarged }, level.frame).height;
    });
  }
  restoreRelief(height, layers, level.uplift);
  height = withFields(() => warped(fillSlots(gullied(height)), LAST_WARP, level.frame));
  return { level, height, basins: resize(iced.basins, window) };
}
