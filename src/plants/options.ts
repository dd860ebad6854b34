import { didYouMean, InputError } from '../core/errors.js';
import { valueText } from './dna-schema.js';

export const SEASONS = ['spring', 'summer', 'autumn', 'winter'] as const;
/** A time of year. */
export type Season = (typeof SEASONS)[number];

/** The ages of a wood's trees besides their prime. The last three are dead. */
export const AGES = ['sapling', 'veteran', 'snag', 'log', 'stump'] as const;
export const FORMS = ['mature', ...AGES] as const;
/** What time has made of a tree. */
export type TreeForm = (typeof FORMS)[number];
export type DeadForm = Extract<TreeForm, 'snag' | 'log' | 'stump'>;
/** The most that a log reaches along X from its origin, in metres. */
export const LOG_REACH = 3.2;

export function isDead(form: TreeForm | undefined): form is DeadForm {
  return form === 'snag' || form === 'log' || form === 'stump';
}

/** 0 is the finest mesh, 2 the coarsest. */
export type MeshDetail = 0 | 1 | 2;
/** A level of detail: a mesh, or 3 for a billboard. */
export type Lod = MeshDetail | 3;

export function checkNumber(name: string, value: number, least: number, greatest: number): number {
  if (typeof value === 'number' && value >= least && value <= greatest) return value;
  throw new InputError(`${name} must be a number from ${least} to ${greatest}, not ${valueText(value)}`);
}

export function checkSeed(seed: number): number {
  if (Number.isInteger(seed) && seed >= 0 && seed <= 0xffffffff) return seed;
  throw new InputError(`seed must be a whole number from 0 to ${0xffffffff}, not ${valueText(seed)}`);
}

export function checkSeason(season: string): Season {
  if (SEASONS.includes(season as Season)) return season as Season;
  const hint = season === 'fall' ? ' Did you mean "autumn"?' : didYouMean(String(season), SEASONS);
  throw new InputError(`season must be one of ${SEASONS.join(', ')}, not ${valueText(season)}.${hint}`);
}

export function checkForm(form: string): TreeForm {
  if (FORMS.includes(form as TreeForm)) return form as TreeForm;
  throw new InputError(
    `form must be one of ${FORMS.join(', ')}, not ${valueText(form)}.${didYouMean(String(form), FORMS)}`,
  );
}

export function checkLod<Level extends Lod>(lod: Level, coarsest: Lod): Level {
  if (Number.isInteger(lod) && lod >= 0 && lod <= coarsest) return lod;
  throw new InputError(`lod must be a whole number from 0 to ${coarsest}, not ${valueText(lod)}`);
}
