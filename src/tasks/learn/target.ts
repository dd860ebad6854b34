// Where a training run writes, and whether it may.
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../../core/errors.js';
import type { OutputFiles } from '../../disk/output-files.js';
import { SHIPPED_MODELS } from '../../learn/model.js';

const SAMPLE_SHEET = /^samples-(\d{6,})\.png$/;

export function runFolder(out: string): string {
  return `${out}.run`;
}

export function checkpointOf(out: string): string {
  return join(runFolder(out), 'checkpoint');
}

export function hasCheckpoint(out: string): boolean {
  return existsSync(checkpointOf(out));
}

export function sampleContactSheetOf(out: string, step: number): string {
  return join(runFolder(out), `samples-${String(step).padStart(6, '0')}.png`);
}

export function lossFilesOf(out: string): [table: string, chart: string] {
  return [join(runFolder(out), 'losses.csv'), join(runFolder(out), 'losses.svg')];
}

/** The sample sheets that are there, from after this step. */
export async function sampleContactSheetsAfter(out: string, step: number): Promise<string[]> {
  const names = await readdir(runFolder(out)).catch((): string[] => []);
  return names.filter((name) => Number(SAMPLE_SHEET.exec(name)?.[1]) > step).map((name) => join(runFolder(out), name));
}

/** Every file that a run from this step may replace. */
export async function runPaths(out: string, step: number): Promise<string[]> {
  return [out, checkpointOf(out), ...lossFilesOf(out), ...(await sampleContactSheetsAfter(out, step))];
}

/**
 * Refuses to resume no run, or to start one that could not be saved. An earlier run is hours of the user's time, so even
 * an unchanged one is replaced only by force. A run that resumes is checked once its checkpoint is read.
 */
export async function checkTarget(out: string, resume: boolean, output: OutputFiles): Promise<void> {
  if (/(^|[\\/])$/.test(out)) throw new InputError(`--out names the model's file, as in ${out}mine.model.`);
  if (SHIPPED_MODELS.some((name) => name === out))
    throw new InputError(`A recipe would take "${out}" for the model that ships with Verdure. Use --out ${out}.model.`);
  if (resume && !hasCheckpoint(out))
    throw new InputError(`There is no run to resume: ${checkpointOf(out)} is missing.`);
  if (resume) return;
  if (!output.force && hasCheckpoint(out))
    throw new InputError(
      `${runFolder(out)} holds an earlier run. Add --resume to continue it or --force to replace it, or choose another --out.`,
    );
  await output.check(await runPaths(out, 0));
  if (!output.force && existsSync(out))
    throw new InputError(`${out} exists already. Choose another --out, or replace it with --force.`);
}
