import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const GENERATED = 'src/core/generated';

/** @type {(folder: string, pattern: RegExp) => string[]} */
export function filesUnder(folder, pattern) {
  if (!existsSync(folder)) return [];
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => pattern.test(name));
  return names.map((name) => join(folder, name).replaceAll('\\', '/')).sort();
}

/** @type {(folder: string) => string[]} */
export function foldersIn(folder) {
  if (!existsSync(folder)) return [];
  const entries = readdirSync(folder, { withFileTypes: true });
  return entries.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
}

/** @type {(paths: readonly string[]) => string} */
export function digest(paths) {
  const hash = createHash('sha256');
  for (const path of paths) hash.update(path).update(readFileSync(path));
  return hash.digest('hex').slice(0, 24);
}

/** @type {(path: string) => string} */
export function textOf(path) {
  return existsSync(path) ? readFileSync(path, 'utf8') : '';
}

/** @type {(path: string, text: string) => void} */
export function writeText(path, text) {
  if (textOf(path) === text) return;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}
