import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { generate } from '../../src/entries/index.js';
import { diskStore } from '../../src/node/disk-store.js';
import { scratchFolder, verdure } from '../support/programs.js';
import { sameBytes } from '../support/worlds.js';
import { HILL } from './window-digest.js';

const folder = scratchFolder();

function rerun(recipe, ...flags) {
  const { stdout, stderr } = verdure(
    [
      'build',
      recipe,
      '--out',
      'out',
      '--json',
      '--threads',
      '1',
      '--resolution',
      '129',
      '--set',
      'simulation=65',
      '--set',
      'scatter.enabled=false',
      ...flags,
    ],
    folder,
  );
  expect(stdout, stderr).not.toBe('');
  return JSON.parse(stdout)
    .stages.filter(({ cached }) => !cached)
    .map(({ name }) => name);
}

test('a second build reruns only what follows the change, and gives the same files', () => {
  expect(rerun('island')).toHaveLength(9);
  const written = () => readFileSync(join(folder, 'out/.verdure-files.json'));
  const first = written();
  expect(rerun('island')).toEqual([]);
  expect(sameBytes(first, written())).toBe(true);
  expect(rerun('island', '--set', 'water.width=2')).toEqual(['water', 'soil']);
  expect(rerun('island', '--set', 'climate.wind.from=10')).toEqual([
    'climate',
    'biomes',
    'refine',
    'erode',
    'slopes',
    'water',
    'soil',
  ]);
  expect(rerun('island', '--set', 'biomes.types.taiga.colour=#112233')).toEqual([]);
  expect(rerun('island', '--no-cache')).toHaveLength(9);

  const stages = join(folder, '.cache/stages');
  for (const name of readdirSync(stages)) {
    const bytes = readFileSync(join(stages, name));
    bytes[bytes.length >> 1] ^= 1;
    writeFileSync(join(stages, name), name < '8' ? bytes : bytes.subarray(0, 100));
  }
  expect(rerun('island')).toHaveLength(9);
  expect(sameBytes(first, written())).toBe(true);
});

test("a change to a file's content is noticed", () => {
  writeFileSync(join(folder, 'hill.asc'), HILL);
  rerun('hill.asc');
  writeFileSync(join(folder, 'hill.asc'), HILL.replace(' 14 ', ' 15 '));
  expect(rerun('hill.asc')).toContain('base');
});

test('the store stays under its cap by dropping the entries longest unused, and nothing else', async () => {
  const place = join(folder, 'capped');
  const store = diskStore(place, 2500);
  const key = (n) => `${n}`.repeat(32);
  const pause = () => new Promise((resolve) => setTimeout(resolve, 20));
  for (const n of [1, 2]) await store.set(key(n), [new Uint8Array(1000)]).then(pause);
  writeFileSync(join(place, 'notes.txt'), new Uint8Array(9000));
  await store.get(key(1)).then(pause);
  await store.set(key(3), [new Uint8Array(1000)]);
  expect(readdirSync(place).map((name) => name[0])).toEqual(['1', '3', 'n']);
  expect(statSync(join(place, 'notes.txt')).size).toBe(9000);
});

test('progress rises to 1, and a signal cancels', async () => {
  const fractions = [];
  await generate({ simulation: 65 }, { cache: false, onProgress: ({ fraction }) => fractions.push(fraction) });
  expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
  expect([fractions[0], fractions.at(-1)]).toEqual([0, 1]);

  const stop = new AbortController();
  const steps = [];
  const onProgress = ({ step }) => steps.push(step) && step === 'climate' && stop.abort(new Error('enough'));
  await expect(generate({ simulation: 65 }, { signal: stop.signal, onProgress })).rejects.toThrow('enough');
  expect(steps.at(-1)).toBe('climate');
});
