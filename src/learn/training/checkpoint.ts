import * as z from 'zod';
import { InputError } from '../../core/errors.js';
import { checksumOf, damaged, pack, unpack } from '../container.js';
import type { Arrays } from '../graph/onnx.js';
import type { Course } from './course.js';
import type { Survey } from './real-ground.js';
import { type Settings, settingsSchema } from './settings.js';

const entrySchema = z.object({
  step: z.int(),
  generator: z.number(),
  discriminator: z.number(),
  validation: z.number().optional(),
});
const progressSchema = z.object({
  settings: settingsSchema,
  ground: z.array(z.string()),
  step: z.int().min(0),
  history: z.array(entrySchema),
});

/** Mean losses over the steps up to `step`. */
export type HistoryEntry = z.output<typeof entrySchema>;
export type Progress = z.output<typeof progressSchema>;

/** Tells whether two runs see the same ground, wherever its files now lie and however a release fills their voids. */
export function groundDigests(surveys: readonly Survey[]): string[] {
  return surveys.map(
    ({ landform, grid, voids }) =>
      `${landform}:${checksumOf(voids ? grid.data.map((height, i) => (voids[i] ? 0 : height)) : grid.data)}`,
  );
}

export function encodeCheckpoint(progress: Progress, state: Arrays): Uint8Array {
  return pack('checkpoint', progress, state);
}

/** Refuses a checkpoint of other settings or ground, as the run could not continue exactly. */
export function decodeCheckpoint(
  bytes: Uint8Array,
  name: string,
  course: Course,
  ground: readonly string[],
): { progress: Progress; state: Arrays } {
  const { content: progress, arrays: state } = unpack(bytes, name, 'checkpoint', progressSchema);
  for (const key of Object.keys(settingsSchema.shape) as (keyof Settings)[]) {
    const [then, now] = [progress.settings[key], course.settings[key]];
    if (then !== now)
      throw new InputError(
        `${name}: it was trained with ${key} ${then ?? 'unset'}, but this run has ${now ?? 'none'}.`,
      );
  }
  if (String(progress.ground) !== String(ground))
    throw new InputError(`${name}: it was trained on other ground. Give the same files in the same order.`);
  for (const [key, { length }] of Object.entries(course.start()))
    if (state[key]?.length !== length) throw damaged(name, 'checkpoint', `it lacks ${key}`);
  return { progress, state };
}
