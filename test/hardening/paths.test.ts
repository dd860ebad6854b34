import fs, { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import promises from 'node:fs/promises';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { GrowHouse } from '../../src/entries/culture.js';
import { generate } from '../../src/entries/index.js';
import { build } from '../../src/entries/node.js';
import { makeFolder, nodeFiles } from '../../src/node/files.js';
import { writeWhole } from '../../src/node/write-whole.js';
import { frame } from '../growhouse/support.js';
import { gridText } from '../support/grid-text.js';
import { ROOT, scratchFolder } from '../support/programs.js';
import {
  contentsOf,
  expectDone,
  installedIn,
  type Outcome,
  runCommands,
  startServer,
  TINY_WORLD,
  tileServer,
} from './support.js';

/** One accent of each Unicode form, and what URLs, shells and patterns give a meaning. Windows allows no ? in a name. */
const ODD = `\u00e9 e\u0301 山 #1 50%41 ${process.platform === 'win32' ? '' : '?'}[a] $x & it's`;
const scratch = scratchFolder();
const [root, folder] = [join(scratch, `package ${ODD}`), join(scratch, `work ${ODD}`)];
const url = await tileServer();
const odd = (name) => name.replaceAll('@', () => ODD);
const at = (name) => join(folder, odd(name));
const ONE = '--threads 1';

const RECIPE = {
  ...TINY_WORLD,
  base: [
    { type: 'file', path: '@.tif' },
    { type: 'culture', path: 'dish@', samples: 16 },
    { type: 'learned', model: '@.model' },
  ],
  roads: [{ path: '@.geojson', grade: 100, cut: 2000 }],
  scatter: {
    defaults: false,
    budget: 'none',
    assets: {
      [ODD]: { model: '@.glb', density: 1 },
      con: { species: '@.dna', density: 1, variants: 1, slope: [0, 90] },
    },
  },
};

/** Each command, in an order that makes what the later ones read, and a file that it must write. @ stands for the odd name. */
const COMMANDS = [
  ['init valley --out start@.yaml', 'start@.yaml'],
  ['convert @.asc @.tif', '@.tif'],
  ['convert @.tif made@/@.png', 'made@/@.png.aux.xml'],
  ['inspect made@/@.png'],
  [`fetch --url ${url} --centre 47,11 --size 1km --resolution 17 --out fetched@.tif`, 'fetched@.tif'],
  [`fetch --url ${url} --examples start@.yaml --biome ice --resolution 17 --out places@`, 'places@/ice.tif'],
  ['plant random rock --out @.json', '@.json'],
  ['plant dna @.json --out @.dna', '@.dna'],
  ['plant cross @.json @.dna --out child@.json', 'child@.json'],
  ['plant grow @.dna --lod 2 --out @.glb', '@.glb'],
  ['culture simulate --out dish@ --size 128 --hours 24 --step 24', 'dish@/simulation.json'],
  ['culture capture --out scans@ --count 1 --command node --arg copy@.cjs --arg {}', 'scans@'],
  ['culture dishes @.png'],
  [`culture frames dish@ --out frames@ --samples 16 --no-preview ${ONE}`, 'frames@/manifest.json'],
  [`learn train e\u0301=@.asc --width 8 --batch 2 --steps 1 ${ONE} --out @.model`, '@.model.run/checkpoint'],
  [`learn sweep @.asc --width 8 --batches 2 --rates 0.001 --images 2 ${ONE} --out sweep@`, 'sweep@/sweep.csv'],
  ['learn sample --model @.model --out sample@.tif --preview sample@.png', 'sample@.png'],
  ['learn evaluate --model alps-dcgan --maps 2'],
  ['build @.yaml --out built@ --threads 2', 'built@/meshes/con_.glb'],
  [
    `build @.tif --out tiles@ --tile 16 --resolution 33 --set simulation=65 --set scatter.enabled=false ${ONE}`,
    'tiles@/height/x0_y0.tif',
  ],
];

describe('with the package, the working folder and every file oddly named', () => {
  let outcomes: Outcome[];
  beforeAll(async () => {
    mkdirSync(folder);
    writeFileSync(at('@.asc'), gridText(40, 160, 300));
    writeFileSync(at('@.yaml'), odd(JSON.stringify(RECIPE)));
    writeFileSync(
      at('@.geojson'),
      JSON.stringify({
        type: 'LineString',
        coordinates: [
          [500, 200],
          [600, 250],
        ],
      }),
    );
    writeFileSync(at('@.png'), frame(1));
    writeFileSync(
      at('copy@.cjs'),
      `require('node:fs').copyFileSync(${JSON.stringify(odd('@.png'))}, process.argv[2]);`,
    );
    outcomes = await runCommands(
      COMMANDS.map(([line]) => line.split(' ').map(odd)),
      folder,
      installedIn(root),
    );
  });

  test.each(COMMANDS.map(([line, file], index) => [line.replace(url, 'URL'), file, index] as const))(
    '%s',
    (_, file, index) => {
      expectDone(outcomes[index]);
      if (file) expect(existsSync(at(file))).toBe(true);
      else expect(outcomes[index].stdout).toMatch(/\d/);
    },
  );

  test('a build names its files so that every system can hold them', () => {
    const names = Object.keys(contentsOf(at('built@')));
    expect(names.filter((name) => name.startsWith('meshes/'))).toHaveLength(2);
    expect(names.filter((name) => !/^[\w./-]+$/.test(name) || /(^|\/)(con|nul|prn|aux)\./i.test(name))).toEqual([]);
    expect(new Set(names.map((name) => name.toLowerCase())).size).toBe(names.length);
  });

  test('studio', async () => {
    const { url: page } = await startServer(['studio', odd('@.yaml')], folder, root);
    expect(await (await fetch(page)).text()).toContain('data-project');
    expect(await (await fetch(`${page}api/recipe`)).json()).toMatchObject({ name: odd('@.yaml'), saves: true });
    const status = await fetch(`${page}api/status?${new URLSearchParams({ path: odd('@.tif') })}`);
    expect(await status.json()).toEqual({ length: readFileSync(at('@.tif')).length });
  });

  test('culture serve', async () => {
    mkdirSync(at('house@'));
    writeFileSync(at('house@/@.png'), readFileSync(at('@.png')));
    const { url: page } = await startServer(['culture', 'serve', odd('house@'), '--samples', '16'], folder, root);
    await vi.waitUntil(async () => (await new GrowHouse(page).facts()).frames === 1, { timeout: 100_000 });
    expect(Buffer.from(await (await fetch(`${page}/api/frames/0/original`)).arrayBuffer())).toEqual(
      readFileSync(at('@.png')),
    );
    expect((await fetch(`${page}/viewer.js`)).status).toBe(200);
  });
});

describe('a recipe from another system', () => {
  const ground = gridText(5, 5, 500);
  const options = { threads: 1, cache: false };
  const on = (path) => ({ ...TINY_WORLD, base: { type: 'file', path } });

  test.each([
    ['NFC', 'NFD'],
    ['NFD', 'NFC'],
  ])('finds a name in %s where the file has %s, through backslashes', async (written, stored) => {
    const [path, name] = ['Côte\\été.asc'.normalize(written), 'Côte/été.asc'.normalize(stored)];
    mkdirSync(join(scratch, stored, name, '..'), { recursive: true });
    writeFileSync(join(scratch, stored, name), ground);
    const { world } = await build(on(join(scratch, stored, path)), {
      ...options,
      out: join(scratch, written, 'built'),
    });
    const inPage = await generate(on(path), { ...options, files: { [name]: Buffer.from(ground) } });
    expect([world.at(0, 500).height, inPage.at(0, 500).height]).toEqual([900, 900]);
  });

  test.skipIf(existsSync(scratch.toUpperCase()))('is told of a name in the wrong case', async () => {
    writeFileSync(join(scratch, 'Alps.ASC'), ground);
    await expect(build(on(join(scratch, 'alps.asc')), { ...options, out: join(scratch, 'none') })).rejects.toThrow(
      'Did you mean "Alps.ASC"?',
    );
  });
});

describe('a file that another program holds, as Windows then refuses to move it', () => {
  /** The first `times` renames of a file of this name fail. */
  function hold(name: string, times: number) {
    let left = times;
    for (const [module, method] of [
      [fs, 'renameSync'],
      [promises, 'rename'],
    ] as const) {
      const real = module[method];
      const spy = vi.spyOn(module, method).mockImplementation((from, to) => {
        if (String(to).endsWith(name) && left-- > 0) throw Object.assign(new Error('EBUSY'), { code: 'EBUSY' });
        return real(from, to);
      });
      onTestFinished(() => void [spy.mockRestore(), syncBuiltinESMExports()]);
    }
    syncBuiltinESMExports();
    return () => left;
  }

  test('is replaced once it is let go', async () => {
    const left = hold('held.txt', 2);
    await writeWhole(join(scratch, 'held.txt'), 'new');
    expect([String(readFileSync(join(scratch, 'held.txt'))), left()]).toEqual(['new', -1]);
  });

  test('stops a build with its name, and the last build stays whole', async () => {
    const options = { out: join(scratch, 'held'), threads: 1, cache: false };
    await build(TINY_WORLD, options);
    const files = () => ({ ...contentsOf(options.out), '.verdure-files.json': '' });
    const before = files();
    hold('map.png', Infinity);
    await expect(build({ ...TINY_WORLD, seed: 2 }, options)).rejects.toThrow(
      `${join(options.out, 'map.png')} is open in another program`,
    );
    expect(files()).toEqual(before);
  });
});

test('a large file is read whole in parts, and as far as it goes once it has shrunk', async () => {
  const bytes = Buffer.alloc(2 ** 25 + 11, 'a pattern of 23 letters');
  writeFileSync(join(scratch, 'large'), bytes);
  const source = await nodeFiles(scratch).open('large');
  onTestFinished(() => source.close());
  expect(bytes.subarray(3).equals(await source.read(3, Infinity))).toBe(true);
  expect(await source.read(bytes.length, 9)).toHaveLength(0);
  fs.truncateSync(join(scratch, 'large'), 2 ** 24 + 99);
  expect(bytes.subarray(3, 2 ** 24 + 99).equals(await source.read(3, Infinity))).toBe(true);
});

test('a folder is made with those above it, or refused where the system only pretends to have room', async () => {
  const deep = join(scratch, 'levels', 'b é', 'c');
  expect(await Promise.all([makeFolder(deep), makeFolder(`${deep}/`)])).toContain(true);
  expect(await makeFolder(deep)).toBe(false);
  writeFileSync(join(deep, 'file'), '');
  await expect(makeFolder(join(deep, 'file'))).rejects.toThrow('a file is in the way');
  await expect(makeFolder(join(deep, 'file', 'd'))).rejects.toThrow(/file.d: /);
  if (process.platform === 'linux') await expect(makeFolder('/proc/no/such')).rejects.toThrow('/proc/no/such: ');
});

test("the package's scripts use nothing that only one shell knows", () => {
  const { scripts } = JSON.parse(String(readFileSync(join(ROOT, 'package.json'))));
  for (const step of Object.values<string>(scripts).flatMap((script) => script.split(' && ')))
    expect(step).toMatch(/^(node|npm|tsx|tsc|vitest|biome|depcruise|publint)( [\w./=-]+)*$/);
});
