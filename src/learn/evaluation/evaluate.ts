import { InputError } from '../../core/errors.js';
import { type Grid, rangeOf } from '../../core/grid.js';
import { hash } from '../../core/hash.js';
import { RADIANS_PER_DEGREE, tan } from '../../core/maths.js';
import { Crops } from '../dcgan/crops.js';
import { SIDE } from '../dcgan/shape.js';
import { Draws } from '../draws.js';
import { series } from '../filters.js';
import type { Model } from '../model.js';
import { sampleMaps } from '../sampling.js';
import type { TrainingGround } from '../training/real-ground.js';
import { distinctPairs, diversityOf } from './diversity.js';
import { nearestCropGaps, SEARCH_LEVELS } from './nearest-crop.js';
import { perlinMap } from './perlin.js';
import { FREQUENCY_BANDS, spectrumOf } from './spectrum.js';
import { meanOf, rankSum, type Summary, summarise } from './statistics.js';

export interface EvaluationOptions {
  readonly landform: number;
  readonly maps: number;
  readonly pairs: number;
  readonly seed: number;
  /** The steepest walkable slope, in degrees. */
  readonly walkable: number;
}

export interface SetScores {
  readonly mse: Summary;
  readonly ssim: Summary;
  /** The model's pairs against this set's; absent for the model itself. */
  readonly rankSum?: Record<'mse' | 'ssim', { z: number; p: number }>;
  readonly spectrum: Summary[];
  readonly walkable: number;
}

export interface Evaluation {
  readonly maps: number;
  readonly pairs: number;
  readonly cell: number;
  /** The longest and shortest wavelength of each band of the spectra, in metres. */
  readonly bands: [number, number][];
  readonly sets: { model: SetScores; perlin: SetScores; real?: SetScores };
  /** Gaps in metres to the nearest training crop. Those of `copies`, which are training crops, show what copying would score. */
  readonly nearest?: Record<'model' | 'validation' | 'copies', Summary & { least: number }>;
  readonly paper: typeof PAPER;
}

const PAPER = { model: { mse: 6022, ssim: 0.311 }, perlin: { mse: 2829, ssim: 0.725 } } as const;
const SEARCHED_MAPS = 100;

export function walkableShare({ columns, rows, data }: Grid, cell: number, degrees: number): number {
  const limit = 2 * cell * tan(degrees * RADIANS_PER_DEGREE);
  let walkable = 0;
  for (let row = 1; row < rows - 1; row++) {
    for (let i = row * columns + 1; i < (row + 1) * columns - 1; i++) {
      const [east, south] = [data[i + 1] - data[i - 1], data[i + columns] - data[i - columns]];
      if (east * east + south * south <= limit * limit) walkable++;
    }
  }
  return walkable / ((columns - 2) * (rows - 2));
}

function meanRelief(maps: readonly Grid[]): number {
  return meanOf(maps.map(({ data }) => rangeOf(data)).map(([low, high]) => high - low));
}

/** Without `surveys`, the files that the model was trained on, only the comparisons with Perlin noise are made. */
export function evaluate(
  model: Model,
  surveys: readonly TrainingGround[],
  trial: EvaluationOptions,
  onStep?: (step: string) => void,
): Evaluation {
  const { maps: count, seed } = trial;
  const possible = (count * (count - 1)) / 2;
  if (trial.pairs > possible)
    throw new InputError(`${count} maps make only ${possible} distinct pairs. Raise --maps or lower --pairs.`);
  const draws = new Draws(seed, 'evaluate');
  const pairs = distinctPairs(count, trial.pairs, draws);
  const crops =
    surveys.length > 0 ? new Crops(surveys, model.cell, model.training?.settings.seaLevel, SEARCH_LEVELS) : undefined;
  onStep?.('Sampling');
  const made = sampleMaps(model, trial.landform, count, SIDE, seed);
  const real = crops?.draw('training', count, draws);
  const noise = series(count).map((i) => perlinMap(hash(seed, i), SIDE));
  // Noise has no height of its own, so it gets the relief of the ground that it is compared with.
  const gain = meanRelief(real ?? made) / meanRelief(noise);
  const perlin = noise.map((map) => ({ ...map, data: map.data.map((value) => value * gain) }));

  onStep?.('Comparing pairs');
  const own = diversityOf(made, pairs);
  const score = (maps: readonly Grid[]): SetScores => {
    const { mse, ssim } = maps === made ? own : diversityOf(maps, pairs);
    return {
      mse: summarise(mse),
      ssim: summarise(ssim),
      rankSum: maps === made ? undefined : { mse: rankSum(own.mse, mse), ssim: rankSum(own.ssim, ssim) },
      spectrum: spectrumOf(maps),
      walkable: meanOf(maps.map((map) => walkableShare(map, model.cell, trial.walkable))),
    };
  };
  const sets = { model: score(made), perlin: score(perlin), real: real && score(real) };
  const bands = series(FREQUENCY_BANDS).map((band): [number, number] => [
    (SIDE >> band) * model.cell,
    (SIDE >> (band + 1)) * model.cell,
  ]);
  const common = { maps: count, pairs: pairs.length, cell: model.cell, bands, sets, paper: PAPER };
  if (!crops || !real) return common;

  onStep?.('Searching the training ground');
  const each = Math.min(count, SEARCHED_MAPS);
  const searched = [...made.slice(0, each), ...crops.draw('validation', each, draws), ...real.slice(0, each)];
  const gaps = nearestCropGaps(searched, crops.maskedGrids.training, draws);
  const [first, validation, copies] = series(3)
    .map((k) => gaps.slice(k * each, (k + 1) * each))
    .map((part) => ({ ...summarise(part), least: Math.min(...part) }));
  return { ...common, nearest: { model: first, validation, copies } };
}
