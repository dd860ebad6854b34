import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { InputError } from '../../core/errors.js';
import { blaming } from '../../core/files.js';
import { tilesAmong } from '../../formats/downloads.js';
import { loadGround } from '../../formats/ground.js';
import type { TrainingGround } from '../../learn/training/real-ground.js';
import { nodeCodecs } from '../../node/codecs.js';
import { isFolder, nodeFiles } from '../../node/files.js';

export interface SurveyOptions {
  /** Metres between samples, for files that do not say. */
  readonly inputCell?: number;
  /** Hears of each path that is read. */
  readonly onUse?: (path: string) => void;
  warn(message: string): void;
}

/** The elevation files in a folder and its subfolders. They need not be neighbours, so they are not joined as tiles. */
async function filesAt(path: string): Promise<string[]> {
  if (!(await isFolder(path))) return [path];
  const inside = (await readdir(path, { recursive: true })).filter((name) => !/(^|[\\/])\.|\.run[\\/]/.test(name));
  return blaming(path, async () => tilesAmong(inside.sort().map((name) => join(path, name))));
}

/** `LANDFORM=PATH`, or a path whose files take their landforms from their folders. */
async function parseArgument(argument: string): Promise<{ landform: string; path: string }[]> {
  const named = existsSync(argument) ? null : /^([\p{L}\p{M}\p{N}_-]+)=(.+)$/u.exec(argument);
  const paths = await filesAt(named?.[2] ?? argument);
  return paths.map((path) => ({ landform: named?.[1] ?? (basename(dirname(resolve(path))) || 'ground'), path }));
}

export async function loadSurveys(
  names: readonly string[],
  { inputCell, onUse, warn }: SurveyOptions,
): Promise<{ surveys: TrainingGround[]; credits: string[] }> {
  const host = { files: nodeFiles('.', onUse), codecs: nodeCodecs };
  const surveys: TrainingGround[] = [];
  const credits = new Set<string>();
  for (const { landform, path } of (await Promise.all(names.map(parseArgument))).flat()) {
    const { grid, voids, ...ground } = await loadGround({ path }, host);
    const size =
      ground.size ?? (inputCell ? ([inputCell * (grid.columns - 1), inputCell * (grid.rows - 1)] as const) : undefined);
    if (!size)
      throw new InputError(`${path}: it does not say how far apart its samples are. Give --input-cell METRES.`);
    for (const { message } of ground.warnings) warn(message);
    for (const credit of ground.credits) credits.add(credit);
    surveys.push({ name: basename(path), landform: landform.normalize(), grid, size, voids });
  }
  return { surveys, credits: [...credits] };
}
