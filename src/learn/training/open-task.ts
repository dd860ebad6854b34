import { InputError } from '../../core/errors.js';
import { Crops } from '../dcgan/crops.js';
import { DcganTask } from '../dcgan/task.js';
import { SeamlessTask } from '../seamless/task.js';
import type { TrainingGround } from './real-ground.js';
import { DEFAULTS, settingsSchema, type TrainingSettings } from './settings.js';
import type { TrainingTask } from './task.js';

/** A step's memory grows with width times batch; this much needs about 4 GB. */
const LOAD_LIMIT = { dcgan: 64 * 256, seamless: 64 * 192 };

/** Fills in the network's defaults. */
export function resolveSettings(given: Partial<TrainingSettings>): TrainingSettings {
  const network = given.network ?? 'dcgan';
  const keys = Object.keys(settingsSchema.shape) as (keyof TrainingSettings)[];
  const chosen = Object.fromEntries(keys.flatMap((key) => (given[key] === undefined ? [] : [[key, given[key]]])));
  const { data, error } = settingsSchema.safeParse({ network, ...DEFAULTS[network], ...chosen });
  if (error) throw new InputError(`--${String(error.issues[0].path[0])}: ${error.issues[0].message}`);
  if (data.width * data.batch > LOAD_LIMIT[network])
    throw new InputError(
      `At width ${data.width} the batch may be at most ${Math.floor(LOAD_LIMIT[network] / data.width)}, or a step would need over 4 GB.`,
    );
  return data;
}

/** Runs of the paper's network with one cell and sea level can share their `crops`. */
export function openTask(settings: TrainingSettings, surveys: readonly TrainingGround[], crops?: Crops): TrainingTask {
  if (settings.network === 'seamless') return new SeamlessTask(settings, surveys);
  return new DcganTask(settings, crops ?? new Crops(surveys, settings.cell, settings.seaLevel));
}
