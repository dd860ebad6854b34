import * as z from 'zod';
import { InputError } from '../../core/errors.js';
import { checksumOf, damaged, pack, unpack } from '../container.js';
import type { Arrays } from '../graph/onnx.js';
import type { TrainingGround } from './real-ground.js';
import { settingsSchema, type TrainingSettings } from './settings.js';
import type { TrainingTask } from './task.js';

const entrySchema = z.object({
  step: z.int(),
  generator: z.number(),
  discriminator: z.number(),
  validation: z.number().optional(),
});
const progressSchema = z.object({
  settings: settingsSchema,
  ground: z.array(z.string()),
  /** The metres that each file spans from west to east. */
  spans: z.array(z.number()).optional(),
  step: z.int().min(0),
  history: z.array(entrySchema),
});

/** Mean losses over the steps up to `step`. */
export type HistoryEntry = z.output<typeof entrySchema>;
export type TrainingProgress = z.output<typeof progressSchema>;
type Ground = Pick<TrainingProgress, 'ground' | 'spans'>;

/** Tells whether two runs see the same ground, wherever its files now lie and however a release fills their voids. */
export function groundFingerprint(surveys: readonly TrainingGround[]): Ground {
  const ground = surveys.map(
    ({ landform, grid, voids }) =>
      `${landform}:${checksumOf(voids ? grid.data.map((height, i) => (voids[i] ? 0 : height)) : grid.data)}`,
  );
  return { ground, spans: surveys.map(({ size }) => size[0]) };
}

export function encodeCheckpoint(progress: TrainingProgress, state: Arrays): Uint8Array {
  return pack('checkpoint', progress, state);
}

/** Refuses a checkpoint of other settings or ground, as the run could not continue exactly. */
export function decodeCheckpoint(
  bytes: Uint8Array,
  name: string,
  task: TrainingTask,
  { ground, spans = [] }: Ground,
): { progress: TrainingProgress; state: Arrays } {
  const { content: progress, arrays: state } = unpack(bytes, name, 'checkpoint', progressSchema);
  for (const key of Object.keys(settingsSchema.shape) as (keyof TrainingSettings)[]) {
    const [then, now] = [progress.settings[key], task.settings[key]];
    if (then !== now)
      throw new InputError(
        `${name}: it was trained with ${key} ${then ?? 'unset'}, but this run has ${now ?? 'none'}.`,
      );
  }
  if (String(progress.ground) !== String(ground))
    throw new InputError(`${name}: it was trained on other ground. Give the same files in the same order.`);
  // Another release may measure a file in degrees a little differently.
  if (progress.spans?.some((span, i) => Math.abs(span / spans[i] - 1) > 0.01))
    throw new InputError(`${name}: it was trained on these heights at another spacing. Give the same --input-cell.`);
  for (const [key, { length }] of Object.entries(task.start()))
    if (state[key]?.length !== length) throw damaged(name, 'checkpoint', `it lacks ${key}`);
  return { progress, state };
}
