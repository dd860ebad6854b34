import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll } from 'vitest';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = join(ROOT, 'bin/verdure.cjs');

/** The path of the first of these programs on the PATH. Without one, suites skip, or fail under `.ci/run`. */
export function findProgram(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const paths = names.flatMap((name) => folders.flatMap((folder) => [join(folder, name), join(folder, `${name}.exe`)]));
  const found = paths.find((path) => existsSync(path));
  if (!found && process.env.VERDURE_REQUIRE_PROGRAMS) throw new Error(`${names[0]} is not installed`);
  if (!found) console.warn(`Skipping the tests that need ${names[0]}.`);
  return found;
}

/** A path in the folder of third-party sample data beside the checkout, if that is there. */
export function sharedPath(path: string): string | undefined {
  const full = join(ROOT, '../shared', path);
  if (existsSync(full)) return full;
  console.warn(`Skipping the tests that need ../shared/${path}.`);
  return undefined;
}

/** A folder that is removed after the file's tests. Call it outside a test. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'verdure test é '));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Runs the built command line in `cwd`, with its cache there too. */
export function verdure(args: string[], cwd: string) {
  const env = { ...process.env, VERDURE_CACHE: join(cwd, '.cache') };
  return spawnSync(process.execPath, [CLI, ...args], { cwd, env, encoding: 'utf8', maxBuffer: 1 << 28 });
}
