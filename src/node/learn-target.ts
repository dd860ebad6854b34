// Where a training run writes, and whether it may.
import { existsSync, mkdtempSync, rmdirSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { InputError } from '../core/errors.js';
import { SHIPPED_MODELS } from '../learn/model.js';
import { pathError } from './files.js';

export function runFolder(out: string): string {
  return `${out}.run`;
}

export function checkpointOf(out: string): string {
  return join(runFolder(out), 'checkpoint');
}

export function hasCheckpoint(out: string): boolean {
  return existsSync(checkpointOf(out));
}

/** Tries the nearest folder that exists, so that a run which fails before its first checkpoint leaves nothing. */
function checkWritable(folder: string): void {
  try {
    let nearest = resolve(folder);
    while (!statSync(nearest, { throwIfNoEntry: false }) && dirname(nearest) !== nearest) nearest = dirname(nearest);
    rmdirSync(mkdtempSync(join(nearest, '.verdure-')));
  } catch (error) {
    throw pathError(error, folder);
  }
}

/** Refuses to write over an earlier run, to resume none, or to start one that could not be saved. */
export function checkTarget(out: string, resume: boolean): void {
  if (/(^|[\\/])$/.test(out)) throw new InputError(`--out names the model's file, as in ${out}mine.model.`);
  if (SHIPPED_MODELS.some((name) => name === out))
    throw new InputError(`A recipe would take "${out}" for the model that ships with Verdure. Use --out ${out}.model.`);
  if (resume && !hasCheckpoint(out))
    throw new InputError(`There is no run to resume: ${checkpointOf(out)} is missing.`);
  if (!resume && hasCheckpoint(out))
    throw new InputError(
      `${runFolder(out)} holds an earlier run. Add --resume to continue it, or choose another --out.`,
    );
  if (!resume && existsSync(out)) throw new InputError(`${out} exists already. Remove it or choose another --out.`);
  checkWritable(runFolder(out));
}
