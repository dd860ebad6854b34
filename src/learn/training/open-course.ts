import { InputError } from '../../core/errors.js';
import { DcganCourse } from '../dcgan/course.js';
import { Crops } from '../dcgan/crops.js';
import { SeamlessCourse } from '../seamless/course.js';
import type { Course } from './course.js';
import type { Survey } from './real-ground.js';
import { DEFAULTS, type Settings, settingsSchema } from './settings.js';

/** A step's memory grows with width times batch; this much needs about 4 GB. */
const LOAD_LIMIT = { dcgan: 64 * 256, seamless: 64 * 192 };

/** Fills in the network's defaults. */
export function resolveSettings(given: Partial<Settings>): Settings {
  const network = given.network ?? 'dcgan';
  const keys = Object.keys(settingsSchema.shape) as (keyof Settings)[];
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
export function openCourse(settings: Settings, surveys: readonly Survey[], crops?: Crops): Course {
  if (settings.network === 'seamless') return new SeamlessCourse(settings, surveys);
  return new DcganCourse(settings, crops ?? new Crops(surveys, settings.cell, settings.seaLevel));
}
