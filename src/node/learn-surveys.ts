import { existsSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { InputError } from '../core/errors.js';
import { loadGround } from '../formats/ground.js';
import type { Survey } from '../learn/training/real-ground.js';
import { nodeCodecs } from './codecs.js';
import { nodeFiles } from './files.js';

export interface SurveyOptions {
  /** Metres between samples, for files that do not say. */
  readonly inputCell?: number;
  warn(message: string): void;
}

/** `LANDFORM=PATH`, or a path whose folder names the landform. */
function parseArgument(argument: string): { landform: string; path: string } {
  const named = existsSync(argument) ? null : /^([\p{L}\p{N}_-]+)=(.+)$/u.exec(argument);
  return named
    ? { landform: named[1], path: named[2] }
    : { landform: basename(dirname(resolve(argument))) || 'ground', path: argument };
}

export async function loadSurveys(
  names: readonly string[],
  { inputCell, warn }: SurveyOptions,
): Promise<{ surveys: Survey[]; credits: string[] }> {
  const host = { files: nodeFiles(), codecs: nodeCodecs };
  const surveys: Survey[] = [];
  const credits = new Set<string>();
  for (const { landform, path } of names.map(parseArgument)) {
    const { grid, voids, ...ground } = await loadGround({ path }, host);
    const size =
      ground.size ?? (inputCell ? ([inputCell * (grid.columns - 1), inputCell * (grid.rows - 1)] as const) : undefined);
    if (!size)
      throw new InputError(`${path}: it does not say how far apart its samples are. Give --input-cell METRES.`);
    for (const warning of ground.warnings) warn(warning);
    for (const credit of ground.credits) credits.add(credit);
    surveys.push({ name: basename(path), landform, grid, size, voids });
  }
  return { surveys, credits: [...credits] };
}
