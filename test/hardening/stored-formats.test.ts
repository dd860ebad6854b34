// Every release must open the samples in test/fixtures/v1. If one of these tests fails, users' files would too: keep the
// sample, raise the format's version, and go on reading the old one.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { fromFile } from 'geotiff';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { ENGINE } from '../../src/core/generated/release.js';
import { GrowHouse } from '../../src/entries/culture.js';
import { parseRecipe } from '../../src/entries/index.js';
import { dnaFromBytes, Garden, growPlant } from '../../src/entries/plants.js';
import { decodeModel } from '../../src/learn/model.js';
import { ROOT, scratchFolder } from '../support/programs.js';
import {
  contentsOf,
  expectDone,
  expectRefusal,
  installedIn,
  type Outcome,
  runCommands,
  startServer,
} from './support.js';

const SAMPLES = join(ROOT, 'test/fixtures/v1');
const folder = scratchFolder();
const at = (path) => join(folder, path);
const read = (path) => readFileSync(at(path));
const json = (path) => JSON.parse(String(read(path)));
const words = (line) => line.split(' ');
const TRAINING = 'ridges=learned/ground.asc --network seamless --cell 40 --width 8 --batch 2 --threads 1 --steps 3';
const DISH = '--size 128 --step 24';
const FRAMES = '--every 2 --samples 16 --no-preview --threads 1';
const HOUSE = `--simulate ${DISH} --samples 32 --pace 0s`;
const [history] = readdirSync(join(SAMPLES, 'grow-house/dish/.growhouse')).filter((name) => /^[\da-f]+$/.test(name));

async function heightsOf(path) {
  const tiff = await fromFile(at(path));
  const [heights] = await tiff.readRasters();
  await tiff.close();
  return [...heights];
}

const OPENINGS = {
  preset:
    'build old/recipe/island.yaml --out preset --set simulation=65 --set scatter.enabled=false --set erosion.enabled=false --resolution 17 --threads 1',
  level: 'build old/recipe/level.yaml --out level --threads 1',
  resolved: 'build old/recipe/resolved.json --out resolved --threads 1',
  plant: 'plant cross old/dna/plain-flower.dna old/dna/wild-flower.json --out child.dna',
  seamless: 'learn sample --model old/learned/seamless.model --resolution 17 --out seamless.tif',
  dcgan: 'learn sample --model old/learned/dcgan.model --resolution 17 --out dcgan.tif',
  resumed: `learn train ${TRAINING.replace('=', '=old/')} --out old/learned/seamless.model --resume`,
  resumedDcgan:
    'learn train ridges=old/learned/ground.asc --cell 60 --width 8 --batch 2 --threads 1 --steps 3 --out resumed.model --resume',
  simulated: `culture simulate --out old/culture/dish ${DISH} --hours 72`,
  framesUnforced: `culture frames old/culture/dish --out old/culture/frames ${FRAMES}`,
  frames: `culture frames old/culture/dish --out old/culture/frames ${FRAMES} --force`,
  picture: 'convert old/converted/picture.png picture.tif',
  levels: 'convert old/converted/levels.r16 levels.tif',
  metres: 'convert old/converted/metres.exr metres.tif',
  source: 'convert old/converted/ground.asc source.tif --crs EPSG:32632',
  rebuilt: 'build old/build/recipe.json --out old/build/built --seed 2 --threads 1',
  fresh: 'build old/build/recipe.json --out fresh --seed 2 --threads 1',
  tiled: 'build old/tiled/recipe.json --out old/tiled/built --seed 2 --tile 16 --threads 1',
  tiledAgain: 'build old/tiled/recipe.json --out old/tiled/built --seed 2 --tile 16 --threads 1',
  journal: 'build journal/recipe.json --out journal/built --seed 2 --tile 16 --threads 1',
  tiledFresh: 'build old/tiled/recipe.json --out fresh-tiles --seed 2 --tile 16 --threads 1',
};

const nextVersion = (bytes) =>
  Buffer.from(
    bytes.toString('latin1').replace(/(version"?: ?)1/, (_, key) => `${key}2`),
    'latin1',
  );
const atByte4 = (bytes) => bytes.with(4, 2);

/** A sample's file, how to give it a version too new, and the command that reads it. Each has a copy of its sample. */
const NEWER: [string, (bytes: Buffer) => Uint8Array, string][] = [
  [
    'recipe/island.yaml',
    (bytes) => Buffer.concat([nextVersion(bytes), Buffer.from('novelty: 1\n')]),
    'build @/island.yaml --out @/built',
  ],
  ['recipe/earlier.json', nextVersion, 'build @/level.yaml --out @/built --threads 1'],
  ['dna/wild-rock.json', nextVersion, 'plant grow @/wild-rock.json --out @/rock.glb'],
  ['dna/wild-rock.dna', atByte4, 'plant grow @/wild-rock.dna --out @/rock.glb'],
  ['learned/seamless.model', nextVersion, 'learn sample --model @/seamless.model --out @/seamless.tif'],
  [
    'learned/seamless.model.run/checkpoint',
    nextVersion,
    `learn train ${TRAINING.replace('learned', '@')} --out @/seamless.model --resume`,
  ],
  [`grow-house/dish/.growhouse/${history}/2.pack`, atByte4, `culture serve @/dish ${HOUSE} --port 0`],
  [
    'grow-house/dish/.growhouse/actions.jsonl',
    (bytes) => Buffer.concat([nextVersion(bytes), Buffer.from('{')]),
    `culture serve @/dish ${HOUSE} --port 0`,
  ],
  ['culture/dish/simulation.json', nextVersion, `culture simulate --out @/dish ${DISH}`],
  ['culture/frames/manifest.json', nextVersion, 'culture frames @/dish --out @/frames --samples 16 --threads 1'],
  ['build/built/.verdure-files.json', nextVersion, 'build @/recipe.json --out @/built --threads 1'],
  [
    'tiled/built/.verdure-tiles.jsonl',
    () => Buffer.from('{"version":3}\n'),
    'build @/recipe.json --out @/built --tile 16 --threads 1',
  ],
];

let opened: Record<keyof typeof OPENINGS, Outcome>;
let refused: Outcome[];
let newerFiles: object;

function resultOf(name: keyof typeof OPENINGS) {
  expectDone(opened[name]);
  return JSON.parse(opened[name].stdout);
}

beforeAll(async () => {
  cpSync(SAMPLES, at('old'), { recursive: true });
  cpSync(join(SAMPLES, '../v2/journal'), at('journal'), { recursive: true });
  mkdirSync(at('resumed.model.run'));
  writeFileSync(at('resumed.model.run/checkpoint'), gunzipSync(read('old/dcgan-checkpoint/checkpoint.gz')));
  for (const [index, [path, change]] of NEWER.entries()) {
    const [sample, ...rest] = path.split('/');
    cpSync(join(SAMPLES, sample), at(`newer/${index}`), { recursive: true });
    writeFileSync(at(join(`newer/${index}`, ...rest)), change(readFileSync(join(SAMPLES, path))));
  }
  newerFiles = contentsOf(at('newer'));
  // Any later release has another digest, whatever this one's is.
  const release = join(installedIn(at('later')), 'dist/core/generated/release.js');
  writeFileSync(release, String(readFileSync(release)).replace(ENGINE, '0'.repeat(ENGINE.length)));
  const lines = [
    ...Object.values(OPENINGS).map((line) => `${line} --json`),
    ...NEWER.map(([, , line], index) => line.replaceAll('@', `newer/${index}`)),
  ];
  const outcomes = await runCommands(lines.map(words), folder, at('later'));
  opened = Object.fromEntries(Object.keys(OPENINGS).map((name) => [name, outcomes.shift()])) as never;
  refused = outcomes;
});

describe('a sample of version 1', () => {
  test('recipes build, and every default is still what it was', () => {
    expect(resultOf('preset').size).toEqual([8000, 8000]);
    expect(resultOf('level').files).toEqual(
      expect.arrayContaining(['roads.geojson', 'masks/flow.png', 'instances.csv']),
    );
    expect(json('level/world.json').recipe).toMatchObject(json('old/recipe/resolved.json'));
    expect(resultOf('resolved').files).toContain('sites.geojson');
    expect(read('resolved/height.tif').equals(read('level/height.tif'))).toBe(true);
    expect(parseRecipe('')).toMatchObject(json('old/recipe/defaults.json'));
  });

  test('a locked area has the ground of the recipe that it names, and its stamp still vouches for it', async () => {
    expect(json('old/recipe/resolved.json').locks[0].stamp).toBeDefined();
    expect(resultOf('level').warnings.join()).not.toContain('locks[0]');
    const { samples, spacing } = json('level/world.json');
    const heights = await heightsOf('level/height.tif');
    expect(heights[(samples[1] - 1 - Math.round(450 / spacing)) * samples[0] + Math.round(1650 / spacing)]).toBeCloseTo(
      45,
      0,
    );
  });

  test('binary DNA has the genes, kind and habitats of its JSON twin, which leaves out the defaults', () => {
    const names = readdirSync(at('old/dna')).filter((name) => name.endsWith('.dna'));
    expect(names).toHaveLength(13);
    for (const name of names) {
      const [binary, text] = [name, name.replace('.dna', '.json')].map((file) => dnaFromBytes(read(`old/dna/${file}`)));
      expect(binary, name).toEqual(text);
      expect(binary, name).toMatchObject({
        ...json(`old/dna/${name.replace('.dna', '.json')}`),
        genes: {},
        version: binary.version,
      });
    }
    expect(growPlant(dnaFromBytes(read('old/dna/plain-flower.dna')), { lod: 2 }).height).toBeGreaterThan(0.1);
    expect(resultOf('plant').kind).toBe('flower');
  });

  test('a garden has its plants as they were, and they live through the time since', () => {
    const [text, saved] = [String(read('old/garden/garden.json')), json('old/garden/garden.json')];
    expect(JSON.parse(Garden.load(text, saved.savedAt).save(saved.savedAt)).plants).toMatchObject(saved.plants);
    expect(Garden.load(text, saved.savedAt + 30_000).plantings[0].plant.state.grown).toBeCloseTo(
      saved.plants[0].grown + 30,
      1,
    );
    expect(() => Garden.load(String(nextVersion(Buffer.from(text))))).toThrow(/version 2 is newer.*Upgrade/);
  });

  test.each(['seamless', 'dcgan'] as const)('a %s model gives the ground that it gave', async (network) => {
    expect(resultOf(network).credits).toEqual(['Nobody']);
    const [now, then] = [await heightsOf(`${network}.tif`), await heightsOf(`old/learned/${network}.tif`)];
    const relief = Math.max(...then) - Math.min(...then);
    expect(Math.max(...now.map((height, i) => Math.abs(height - then[i])))).toBeLessThan(0.01 * relief);
  });

  test('a checkpoint resumes at its step', () => {
    expect(resultOf('resumed')).toMatchObject({ steps: 3, finished: true });
    expect(String(read('old/learned/seamless.model.run/losses.csv')).match(/^\d+/gm)).toEqual(['2', '3']);
  });

  test("a checkpoint of the paper's network resumes at its step, from its weights", () => {
    expect(resultOf('resumedDcgan')).toMatchObject({ steps: 3, finished: true });
    expect(String(read('resumed.model.run/losses.csv')).match(/^\d+/gm)).toEqual(['2', '3']);
    // The sample's weights repeat after 61, and a step moves each by about the rate; fresh ones differ by 0.03.
    const weights = decodeModel(read('resumed.model'), 'resumed').weights['g2.weights'];
    const widest = Math.max(...weights.map((weight, i) => Math.abs(weight - weights[i % 61])));
    expect([widest > 0, widest < 0.001]).toEqual([true, true]);
  });

  test('a grow house serves its history to its tokens, and grows on', async () => {
    const { facts, heights } = json('old/grow-house/served.json');
    const { url } = await startServer(words(`culture serve old/grow-house/dish ${HOUSE} --hours 96 --pace 1h`), folder);
    const house = new GrowHouse(url, 'sample-player-token');
    await vi.waitUntil(async () => (await house.facts()).frames === 4, { timeout: 100_000 });
    expect(await house.facts()).toMatchObject({
      id: facts.id,
      dishes: facts.dishes,
      plots: facts.plots,
      simulated: true,
    });
    const levelsOf = async (frame) =>
      [...(await house.heights('d1', frame)).data].map((value) => Math.round(value * 65535));
    expect((await levelsOf(2)).join(' ')).toBe(heights);
    const grownIn = async (frame) => (await levelsOf(frame)).reduce((sum, level) => sum + level);
    expect(await grownIn(3)).toBeGreaterThan(await grownIn(2));
    expect(await house.act({ action: 'feed', plot: 'd1', x: 0.5, y: 0.5 })).toMatchObject({ index: 1, hour: 72 });
  });

  test('a simulation carries on, and the frames of an earlier run, which have no digests, are replaced by force', () => {
    expect(resultOf('simulated')).toMatchObject({ frames: 4, hours: 72 });
    expect(contentsOf(at('old/culture/dish'))).toMatchObject(contentsOf(join(SAMPLES, 'culture/dish')));
    expect(resultOf('frames').frames).toHaveLength(2);
    expectRefusal(opened.framesUnforced, /no record.*--force/);
    expect(opened.frames.stderr).toContain('also holds d1_0002.png');
  });

  test.each(['picture', 'levels', 'metres'] as const)('converted ground keeps its scale: %s', async (name) => {
    expect(resultOf(name)).toMatchObject({ size: resultOf('source').size, warnings: [] });
    const source = await heightsOf('source.tif');
    for (const [i, height] of (await heightsOf(`${name}.tif`)).entries()) expect(height).toBeCloseTo(source[i], 1);
  });

  test("a build's folder is known as Verdure's own, and replaced whole", () => {
    expect(resultOf('rebuilt').files).toEqual(resultOf('fresh').files);
    expect(contentsOf(at('old/build/built'))).toEqual(contentsOf(at('fresh')));
  });

  test('a tiled build that was stopped is finished by another engine, which trusts none of its tiles', () => {
    expect(existsSync(join(SAMPLES, 'tiled/built/.verdure-pending'))).toBe(true);
    expect([resultOf('tiled').tiles, resultOf('tiledAgain').tiles]).toMatchObject([
      { made: 2, kept: 0 },
      { made: 0, kept: 2 },
    ]);
    expectDone(opened.tiledFresh);
    expect(contentsOf(at('old/tiled/built'))).toEqual(contentsOf(at('fresh-tiles')));
  });
});

test("a journal of version 2 vouches for its build's files, so another engine replaces them", () => {
  expect(resultOf('journal').tiles).toEqual({ made: 2, kept: 0 });
});

describe('a file of a newer version', () => {
  test.each(NEWER.map(([path], index) => [path, index] as const))('is refused as newer: %s', (_, index) =>
    expectRefusal(refused[index], /(newer|version 2).*Upgrade/),
  );

  test('stays as it is, with all beside it', () => expect(contentsOf(at('newer'))).toEqual(newerFiles));
});
