import * as z from 'zod';
import { quantity, wholeNumber } from '../../core/parameter.js';

const NETWORKS = ['dcgan', 'seamless'] as const;

/** All that decides a run's weights, beside its ground and its length. */
export const settingsSchema = z.strictObject({
  network: z.enum(NETWORKS).meta({ description: "The paper's 64 x 64 network, or the unbounded one" }),
  cell: quantity('m', 0.1, 5000, 'Ground between samples'),
  width: wholeNumber(8, 128, 'Channels of the narrowest hidden layer').multipleOf(8),
  batch: wholeNumber(2, 1024, 'Generated crops in a step; the seamless network rounds it up to an even number'),
  rate: quantity('', 1e-8, 1e6, 'Learning rate'),
  seed: wholeNumber(0, 0xffffffff, 'Decides the first weights, the crops and the noise'),
  seaLevel: quantity('m', -20_000, 20_000, 'Leave out ground at or below this height').optional(),
});

export type TrainingSettings = z.output<typeof settingsSchema>;

export const DEFAULTS = {
  dcgan: { cell: 90, width: 64, batch: 16, rate: 0.0002, seed: 1 },
  seamless: { cell: 60, width: 32, batch: 8, rate: 0.01, seed: 1 },
} as const;
