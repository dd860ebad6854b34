// The one rule for replacing files, held against every command that writes.
import {
  appendFileSync,
  cpSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { Command } from 'commander';
import { beforeAll, describe, expect, test } from 'vitest';
import { contentsOf, expectDone, expectRefusal, runCommands, TINY_WORLD, tileServer } from '../hardening/support.js';
import { gridText } from '../support/grid-text.js';
import { scratchFolder } from '../support/programs.js';

const folder = scratchFolder();
const url = await tileServer();
const at = (...names) => join(folder, ...names);
const FETCH = `fetch --url ${url} --resolution #7`;
const TRAIN = 'in/ground.asc --width 8 --threads 1 --seed #';

interface Writer {
  /** @ is its folder, and # a digit that changes what it writes. */
  line: string;
  /** A file of each kind that it writes. */
  files: string[];
  /** A file that it reads. */
  input?: string;
  /** Training is replaced only by force, even if unchanged. */
  keepsEarlier?: boolean;
}

const WRITERS: Record<string, Writer> = {
  init: { line: 'init #PRESET --out @/world.yaml', files: ['world.yaml'] },
  build: {
    line: 'build in/world.json --out @ --seed # --threads 1 --resolution 3#',
    files: ['height.png', 'layers/rock.pgw', 'rivers.geojson'],
    input: 'in/ground.asc',
  },
  'build --tile': {
    line: 'build in/world.json --out @ --seed # --threads 1 --resolution 3# --tile 16',
    files: ['height/x1_y0.tif', 'water.vrt'],
    input: 'in/world.json',
  },
  convert: {
    line: 'convert in/ground.asc @/a.png --window 0,0,#0,9',
    files: ['a.png', 'a.pgw', 'a.png.aux.xml'],
    input: 'in/ground.asc',
  },
  'convert to raw': {
    line: 'convert in/ground.asc @/a.r16 --window 0,0,#0,9',
    files: ['a.r16.hdr'],
    input: 'in/ground.asc',
  },
  'convert to text': {
    line: 'convert in/ground.asc @/a.asc --crs EPSG:3263#',
    files: ['a.prj'],
    input: 'in/ground.asc',
  },
  fetch: { line: `${FETCH} --centre 47,11 --size 1km --out @/a.png`, files: ['a.png', 'a.pgw'] },
  'fetch --examples': {
    line: `${FETCH} --examples @/world.yaml --biome ice --biome desert`,
    files: ['examples/desert.tif'],
  },
  'plant grow': {
    line: 'plant grow in/rock.json --lod 2 --seed # --out @/a.glb',
    files: ['a.glb'],
    input: 'in/rock.json',
  },
  'plant cross': {
    line: 'plant cross in/rose.json lily --seed # --out @/a.json',
    files: ['a.json'],
    input: 'in/rose.json',
  },
  'plant dna': {
    line: 'plant dna in/rose.json --mutation 1 --seed # --out @/a.dna',
    files: ['a.dna'],
    input: 'in/rose.json',
  },
  'plant random': { line: 'plant random --seed # --out @/a.json', files: ['a.json'] },
  'learn sample': {
    line: 'learn sample --model in/a.model --resolution 17 --seed # --out @/a.tif --preview @/a.png',
    files: ['a.png', 'a.tif'],
    input: 'in/a.model',
  },
  'learn train': {
    line: `learn train ${TRAIN} --batch 2 --steps 1 --out @/a.model`,
    files: ['a.model', 'a.model.run/losses.csv', 'a.model.run/samples-000001.png'],
    input: 'in/ground.asc',
    keepsEarlier: true,
  },
  'learn sweep': {
    line: `learn sweep ${TRAIN} --batches 2 --rates 0.001 --images 2 --out @`,
    files: ['sweep.png', 'sweep.csv'],
    input: 'in/ground.asc',
    keepsEarlier: true,
  },
  'culture frames': {
    line: 'culture frames in/dish --samples 1#6 --threads 1 --colour own --no-preview --out @',
    files: ['d1_0001.png', 'colour/d1_0000.png', 'growth.csv', 'manifest.json'],
    input: 'in/dish/simulated-2000-01-01T00-00-00.png',
  },
};
/** These name their files by the time, so they add and never replace. */
const ADDERS = ['culture simulate', 'culture capture', 'culture serve'];
const OTHERS = ['studio', 'worker', 'inspect', 'plant list', 'learn evaluate', 'culture dishes'];

function place(path: string, make: (path: string) => void) {
  mkdirSync(dirname(path), { recursive: true });
  rmSync(path, { force: true });
  make(path);
}

const mine = (path) => writeFileSync(path, 'my own work');
const lineOf = ({ line }: Writer, out: string, digit: number, ...more: string[]) => [
  ...line
    .replace('#PRESET', ['island', 'valley'][digit - 1])
    .replaceAll('#', `${digit}`)
    .replaceAll('@', out)
    .split(' '),
  ...more,
];

/** What is in the way of a second run: `prepare` gets the path of one of its files, in a folder that is empty or `built`. */
const CASES = {
  "a stranger's file": { prepare: mine, everyFile: true, refusal: /exists already.*--force/ },
  'a file that was edited': {
    built: true,
    prepare: (path) => appendFileSync(path, ' '),
    everyFile: true,
    refusal: /(exists already|earlier run).*--force/,
  },
  'a link': { prepare: (path) => symlinkSync(at('in/mine.txt'), path), refusal: /exists already/ },
  'a folder, even by force': { prepare: (path) => mkdirSync(path), force: true, refusal: /it is a folder/ },
  'a link to an input, even by force': {
    prepare: (path, input) => symlinkSync(input, path),
    force: true,
    refusal: /also an input/,
    needsInput: true,
  },
  'another name of an input, even by force': {
    prepare: (path, input) => linkSync(input, path),
    force: true,
    refusal: /also an input/,
    needsInput: true,
  },
  'its own unchanged files': { built: true, prepare: () => {} },
  'an edited file, by force': { built: true, prepare: (path) => appendFileSync(path, ' '), force: true },
  'a link, by force': { prepare: (path) => symlinkSync(at('in/mine.txt'), path), force: true },
};

const writers = Object.entries(WRITERS);
const trials = writers.flatMap(([name, writer], index) =>
  Object.entries(CASES)
    .filter(([, { needsInput }]) => writer.input || !needsInput)
    .flatMap(([obstacle, trial]) =>
      writer.files.slice(0, trial.everyFile ? undefined : 1).map((file) => {
        const isKept = writer.keepsEarlier && trial.built && !trial.force;
        return {
          ...trial,
          name,
          writer,
          index,
          obstacle,
          file,
          refusal: isKept ? /earlier run.*--force/ : trial.refusal,
        };
      }),
    ),
);
const shown = (path) => Object.entries(contentsOf(at(path))).filter(([name]) => !name.startsWith('.verdure-replaced'));
let [outcomes, before, inputs] = [[], [], {}];

beforeAll(async () => {
  mkdirSync(at('in'));
  mine(at('in/mine.txt'));
  writeFileSync(at('in/ground.asc'), gridText(40, 160, 300));
  writeFileSync(at('in/world.json'), JSON.stringify({ ...TINY_WORLD, base: { type: 'file', path: 'ground.asc' } }));
  const sources = [
    'plant dna rose --out in/rose.json',
    'plant random rock --out in/rock.json',
    'culture simulate in/dish --size 128 --hours 24 --step 24',
    'learn train in/ground.asc --width 8 --batch 2 --steps 1 --threads 1 --out in/a.model',
  ];
  const fresh = writers.flatMap(([, writer], index) => [1, 2].map((n) => lineOf(writer, `fresh-${index}-${n}`, n)));
  (await runCommands([...sources.map((line) => line.split(' ')), ...fresh], folder)).forEach(expectDone);
  for (const [n, { built, prepare, index, file, writer }] of trials.entries()) {
    const path = at(`${n}`, file);
    if (built) cpSync(at(`fresh-${index}-1`), at(`${n}`), { recursive: true });
    else place(path, () => {});
    prepare(path, writer.input && at(writer.input));
  }
  [before, inputs] = [trials.map((_, n) => contentsOf(at(`${n}`))), contentsOf(at('in'))];
  outcomes = await runCommands(
    trials.map(({ writer, force }, n) => lineOf(writer, `${n}`, 2, ...(force ? ['--force'] : []))),
    folder,
  );
});

describe.each(writers.map(([name]) => name))('%s', (command) => {
  const own = trials.map((trial, n) => ({ ...trial, n })).filter(({ name }) => name === command);

  test.each(own.filter(({ refusal }) => refusal))(
    'refuses $obstacle at $file, and changes nothing',
    ({ n, refusal }) => {
      expectRefusal(outcomes[n], refusal);
      expect(contentsOf(at(`${n}`))).toEqual(before[n]);
    },
  );

  test.each(own.filter(({ refusal }) => !refusal))(
    'replaces $obstacle, as if it were the first',
    ({ n, index, file }) => {
      expectDone(outcomes[n]);
      expect(readFileSync(at(`${n}`, file)).equals(readFileSync(at(`fresh-${index}-1`, file)))).toBe(false);
      expect(shown(`${n}`)).toEqual(shown(`fresh-${index}-2`));
      expect(lstatSync(at(`${n}`, file)).isFile()).toBe(true);
    },
  );
});

test('no input has changed, nor any file that a link led to', () => expect(contentsOf(at('in'))).toEqual(inputs));

test('every command is in the table or known to replace nothing, and each that writes takes --force', async () => {
  const program = new Command();
  const main = readFileSync(new URL('../../src/cli/main.ts', import.meta.url), 'utf8');
  for (const [, file, add] of main.matchAll(/import\('\.\/(\w+)\.js'\)\)\.(add\w+)/g))
    (await import(new URL(`../../dist/cli/${file}.js`, import.meta.url).href))[add](program);
  const leaves = program.commands.flatMap((own) =>
    own.commands.length > 0 ? own.commands.map((leaf) => [`${own.name()} ${leaf.name()}`, leaf]) : [[own.name(), own]],
  );
  const named = (hasForce) =>
    leaves
      .filter(([, leaf]) => leaf.options.some(({ long }) => long === '--force') === hasForce)
      .map(([name]) => name)
      .sort();
  expect(named(false)).toEqual(OTHERS.toSorted());
  expect(named(true)).toEqual([...named(true).filter((name) => name in WRITERS), ...ADDERS].sort());
});
