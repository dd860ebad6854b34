import { InputError } from '../../core/errors.js';
import type { Grid } from '../../core/grid.js';
import { Draws } from '../draws.js';
import { filterGrid, series } from '../filters.js';
import {
  type CropRule,
  cropAt,
  type MaskedHeights,
  type Placement,
  placeCrop,
  requireGround,
  splitSurvey,
  type TrainingGround,
} from '../training/real-ground.js';
import type { TrainingSettings } from '../training/settings.js';
import { enlarge, innerPart } from './features.js';
import { SIDE, WIDE_SIDE } from './networks.js';
import { FINISH_FILTER, type Landform, LEVELS, REACH } from './shape.js';
import { fitValleys } from './valley-field.js';

export interface LandformGround {
  readonly landform: Landform;
  readonly training: MaskedHeights[];
  readonly validation: MaskedHeights[];
}

/** Coarse crops span tens of kilometres, so few would be left if no lake or filled void were allowed in them. */
const TOLERANCES = [0, 0.002, 0.01, 0.05, 0.2];
const MEASURED_CROPS = 96;
/** Coarser crops than these are wider than the validation ground. */
export const VALIDATED_LEVELS = 2;

export function ruleFor(level: number): CropRule {
  return { level, side: SIDE, tolerance: TOLERANCES[level], mirrored: true };
}

export function finishedCrop(place: Placement, level: number): Grid {
  return filterGrid(cropAt(place, level, WIDE_SIDE), FINISH_FILTER);
}

function rootMeanSquare(parts: readonly Float32Array[]): number {
  const sum = parts.reduce((total, part) => part.reduce((inner, value) => inner + value * value, total), 0);
  return Math.sqrt(sum / (parts.length * parts[0].length));
}

function measure(name: string, maskedGrids: readonly MaskedHeights[], draws: Draws): Landform {
  const places = series(LEVELS + 1).map((level) =>
    series(MEASURED_CROPS).map(() => placeCrop(maskedGrids, ruleFor(level), draws)),
  );
  const crops = places.map((list, level) => list.map((place) => finishedCrop(place, level)));
  const rise = crops.map((list) =>
    rootMeanSquare(list.map(({ data }) => data.subarray(2 * SIDE).map((height, i) => (height - data[i]) / 2))),
  );
  const detail = series(LEVELS).map((level) =>
    rootMeanSquare(
      places[level].map((place, k) =>
        filterGrid(innerPart(enlarge(finishedCrop(place, level + 1)), REACH), FINISH_FILTER).data.map(
          (height, i) => height - crops[level][k].data[i],
        ),
      ),
    ),
  );
  if (!(Math.min(...rise, ...detail) > 1e-4))
    throw new InputError(`Too little usable ground for "${name}": it has no relief.`);
  const coarsest = crops[LEVELS].map(({ data }) => data);
  const meanHeight =
    coarsest.reduce((total, data) => total + data.reduce((a, b) => a + b) / data.length, 0) / coarsest.length;
  const deviation = rootMeanSquare(coarsest.map((data) => data.map((height) => height - meanHeight)));
  return { name, meanHeight, deviation, rise, detail, valleys: fitValleys(crops[LEVELS], draws.below(0x7fffffff)) };
}

/** Groups the files by landform, in order of first mention, and measures each group. */
export function gatherLandforms(
  surveys: readonly TrainingGround[],
  { cell, seaLevel, seed }: TrainingSettings,
): LandformGround[] {
  return [...new Set(surveys.map(({ landform }) => landform))].map((name) => {
    const parts = surveys
      .filter(({ landform }) => landform === name)
      .map((survey) => splitSurvey(survey, cell, LEVELS + 1, seaLevel));
    const [training, validation] = [parts.map((part) => part.training), parts.map((part) => part.validation)];
    const draws = new Draws(seed, `measure ${name}`);
    const needed = 4 * SIDE * cell;
    if (!training.some(({ size }) => Math.min(...size) >= needed))
      throw new InputError(
        `Too little usable ground for "${name}": no file is ${Math.ceil(needed / 0.85)} m across. Add files or lower --cell.`,
      );
    for (const level of series(LEVELS + 1)) requireGround(training, ruleFor(level), draws, `the files of "${name}"`);
    const landform = measure(name, training, draws);
    for (const level of series(VALIDATED_LEVELS))
      requireGround(
        validation,
        ruleFor(level),
        draws,
        `the southern strips of "${name}", which are kept for validation`,
      );
    return { landform, training, validation };
  });
}
