import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { loadGround } from '../../src/formats/ground.js';
import { nodeHost } from '../../src/node/host.js';
import { blocksIn, commandsIn, sectionOf } from '../support/manual.js';
import { verdure } from '../support/programs.js';

export const sets = (...changes: string[]) => changes.flatMap((change) => ['--set', change]);

/** Engine targets grow every plant that is placed, so these journeys keep one tree. */
export const ONE_TREE = sets(
  'scatter={ defaults: false, assets: { spruce: { density: 2, variants: 1, cover: { forest: 1, grass: 1 } } } }',
  'targets.textureSize=64',
);

export function emptyFolder(parent: string, name: string) {
  const path = join(parent, name);
  mkdirSync(path);
  const text = (file: string) => readFileSync(join(path, file), 'utf8');
  return {
    path,
    text,
    bytes: (file: string) => readFileSync(join(path, file)),
    json: (file: string) => JSON.parse(text(file)),
    heights: async (file: string) => (await loadGround({ path: file }, nodeHost(path))).grid,
    /** How many of each asset a build placed. */
    placed(build: string) {
      const counts: Record<string, number> = {};
      for (const [, asset] of text(`${build}/instances.csv`).matchAll(/\n([^,]+),/g))
        counts[asset] = (counts[asset] ?? 0) + 1;
      return counts;
    },
  };
}

/**
 * Does what a section of First worlds says: writes its files and runs its commands, with the flags in `small` added to
 * those that start with their key. Installs and servers are not run, but given back in `left`.
 */
export function follow(heading: string, folder: string, small: Record<string, string[]> = {}) {
  const [printed, left]: [string[], string[][]] = [[], []];
  for (const { language, file, code } of blocksIn(sectionOf('docs/first-worlds.md', heading))) {
    if (file) writeFileSync(join(folder, file), code);
    for (const [program, ...words] of language === 'sh' ? commandsIn(code) : []) {
      if (['npm', 'npx'].includes(program) || words.includes('serve')) {
        left.push([program, ...words]);
        continue;
      }
      const [, flags = []] = Object.entries(small).find(([key]) => words.join(' ').startsWith(key)) ?? [];
      const threads = ['build', 'learn'].includes(words[0]) ? ['--threads', '1'] : [];
      const { status, stdout, stderr } =
        program === 'verdure'
          ? verdure([...words, ...flags, ...threads], folder)
          : spawnSync(program, words, { cwd: folder, encoding: 'utf8' });
      expect(status, `${words.join(' ')}\n${stderr}`).toBe(0);
      printed.push(stdout);
    }
  }
  return { printed: printed.join(''), left };
}
