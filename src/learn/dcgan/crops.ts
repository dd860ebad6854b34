import { InputError } from '../../core/errors.js';
import type { Grid } from '../../core/grid.js';
import { Draws } from '../draws.js';
import { meanOf } from '../evaluation/statistics.js';
import {
  type CropRule,
  cropAt,
  type MaskedHeights,
  placeCrop,
  requireGround,
  splitSurvey,
  type TrainingGround,
} from '../training/real-ground.js';
import { SIDE } from './shape.js';

const RULE: CropRule = { level: 0, side: SIDE, tolerance: 0, mirrored: false };

export type DataSplit = 'training' | 'validation';

/** Random 64 x 64 crops of elevation files, at any angle, mirrored or not, and clear of voids and water. */
export class Crops {
  readonly maskedGrids: Readonly<Record<DataSplit, MaskedHeights[]>>;

  constructor(surveys: readonly TrainingGround[], cell: number, seaLevel?: number, levels: number = 1) {
    const parts = surveys.map((survey) => splitSurvey(survey, cell, levels, seaLevel));
    this.maskedGrids = {
      training: parts.map(({ training }) => training),
      validation: parts.map(({ validation }) => validation),
    };
    const draws = new Draws(0, 'enough ground');
    requireGround(this.maskedGrids.training, RULE, draws, 'these files');
    requireGround(
      this.maskedGrids.validation,
      RULE,
      draws,
      'the southern strips of these files, which are kept for validation',
    );
  }

  draw(part: DataSplit, count: number, draws: Draws): Grid[] {
    return Array.from({ length: count }, () => cropAt(placeCrop(this.maskedGrids[part], RULE, draws), 0, SIDE));
  }
}

export function centred({ data }: Grid): Float32Array {
  const mean = meanOf(data);
  return data.map((height) => height - mean);
}

/** The scale at which crops, each less its own mean, fit the generator's range. One scale for all keeps true metres. */
export function measureCrops(crops: readonly Grid[]): { meanHeight: number; halfRange: number } {
  const halfRange = Math.max(
    ...crops.map((crop) => centred(crop).reduce((most, height) => Math.max(most, Math.abs(height)), 0)),
  );
  if (!(halfRange > 1e-3)) throw new InputError('Too little usable ground in these files: they have no relief.');
  return { meanHeight: meanOf(crops.map(({ data }) => meanOf(data))), halfRange };
}
