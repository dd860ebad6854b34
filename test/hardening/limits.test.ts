import { mkdirSync, readdirSync, truncateSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { encode } from 'fast-png';
import { zipSync } from 'fflate';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { portableCodecs } from '../../src/core/portable-codecs.js';
import { generate } from '../../src/entries/index.js';
import { Garden } from '../../src/entries/plants.js';
import { streamEvents } from '../../src/growhouse/events.js';
import { checkRecipe } from '../../src/world/recipe/check.js';
import { recipeJsonSchema } from '../../src/world/recipe/recipe.js';
import { addFrames, serve, until } from '../growhouse/support.js';
import { gridText } from '../support/grid-text.js';
import { scratchFolder } from '../support/programs.js';
import { contentsOf, expectDone, expectRefusal, type Outcome, runCommands, TINY_WORLD, tileServer } from './support.js';

const folder = scratchFolder();
const url = await tileServer();
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const named = (count, value) => Object.fromEntries(many(count, (index) => [`n${index}`, value]));
let files = 0;

/** Writes a file, and pads it with a hole that takes no disk. */
function file(name: string, content: string | Uint8Array, length?: number) {
  writeFileSync(join(folder, name), content);
  if (length) truncateSync(join(folder, name), length);
  return name;
}

const buildOf = (recipe: string, ...flags: string[]) => ['build', recipe, '--out', 'built', '--threads', '1', ...flags];
const build = (keys, ...flags) =>
  buildOf(file(`${files++}.json`, JSON.stringify({ ...TINY_WORLD, ...keys })), ...flags);
const planted = (keys) => ({ scatter: { defaults: false, ...keys } });
const fetchOf = (...flags) => ['fetch', '--url', url, '--out', 'kept.tif', '--force', ...flags];
const train = (...flags) => ['learn', 'train', ...flags, '--out', 'new.model', '--threads', '1'];
const grey = (side) => encode({ width: side, height: side, channels: 1, data: new Uint8Array(side * side).fill(90) });

/** A PNG whose header promises these sides, with data enough to have held them. */
function pngOf(columns: number, rows: number) {
  const bytes = Buffer.from(
    encode({ width: 600, height: 600, channels: 1, data: new Uint8Array(600 * 600) }, { zlib: { level: 0 } }),
  );
  bytes.writeUInt32BE(columns, 16);
  bytes.writeUInt32BE(rows, 20);
  bytes.writeUInt32BE(portableCodecs.crc32(bytes.subarray(12, 29)) >>> 0, 29);
  return bytes;
}

function gifOf(side: number, frames: number) {
  const head = Buffer.from('GIF89a....\x80\0\0\0\0\0\xff\xff\xff', 'latin1');
  for (const at of [6, 8]) head.writeUInt16LE(side, at);
  const frame = Buffer.from('2c0000000001000100000202440100', 'hex');
  return Buffer.concat([head, ...many(frames, () => frame), Buffer.of(0x3b)]);
}

/** A slope with a hole in every other sample of every other row. */
function pits(side: number) {
  const heightAt = (x, y) => (x % 2 && y % 2 ? 0 : 30_000 + 60 * y);
  return new Uint8Array(Uint16Array.from(many(side * side, (i) => heightAt(i % side, Math.floor(i / side)))).buffer);
}

function bomb() {
  const bytes = gzipSync(Buffer.alloc(2 ** 20), { level: 0 });
  bytes.writeUInt32LE(2 ** 29 + 1, bytes.length - 4);
  return bytes;
}

function tiles(count: number) {
  mkdirSync(join(folder, 'tiles'));
  for (let index = 0; index < count; index++) file(`tiles/${index}.asc`, '');
  return 'tiles';
}

const lines = (count, coordinates) =>
  JSON.stringify({ type: 'MultiLineString', coordinates: many(count, () => coordinates) });
const lockedTo = (depth) => ({
  locks: [
    {
      at: [0, 0],
      size: [90, 90],
      recipe: JSON.stringify({ ...TINY_WORLD, seed: depth, ...(depth > 1 && lockedTo(depth - 1)) }),
    },
  ],
});
const dna = (fields) => file(`${files++}.json`, JSON.stringify({ kind: 'flower', ...fields }));

/** Each limit that the docs state and no single key's range holds, a command just past it, and the cause to be named. */
const PAST_LIMITS: [string, string[], RegExp][] = [
  ['the bytes of a recipe', buildOf(file('long.yaml', '#'.repeat(500_001))), /at most 500000 bytes/],
  ['the depth of a recipe', buildOf(file('deep.yaml', `seed: ${'['.repeat(41)}`)), /more than 40 deep/],
  ['the aspect of a world', build({ size: [3201, 100] }), /at most 32 times/],
  ['the size of a file base', buildOf(file('wide.asc', gridText(3, 3, 2_000_001))), /16 to 4000000 m/],
  ['an untiled resolution', build({}, '--resolution', '32770'), /above 32769 needs tiles/],
  ['a tiled resolution', build({}, '--resolution', '131074', '--tile', '2048'), /17 to 131073/],
  ['the side of a tile', build({}, '--tile', '8193'), /16 to 8192/],
  [
    "the count of a target's tiles",
    build({ size: 2000, targets: { gltf: { resolution: 4098 } } }, '--tile', '16', '--target', 'gltf'),
    /66049, and/,
  ],
  ['the count of tiles', build({ size: 2000, resolution: 4097 + 1 }, '--tile', '16'), /66049, and the limit is 66000/],
  ['threads', build({}, '--threads', '257'), /1 to 256/],
  ['biomes', build({ biomes: { types: named(65, {}) } }), /at most 64 biomes/],
  [
    'the length of a stroke',
    build({
      strokes: [
        {
          brush: 'path',
          radius: 1,
          points: [
            [0, 0],
            [1001, 0],
          ],
        },
      ],
    }),
    /1000 times/,
  ],
  [
    'that, by its default radius',
    build({
      strokes: [
        {
          brush: 'path',
          points: [
            [0, 0],
            [20_001, 0],
          ],
        },
      ],
    }),
    /1000 times/,
  ],
  ['sites', build({ sites: [{ count: 256 }, { at: [900, 250] }] }), /at most 256 sites/],
  ['the depth of locks', build(lockedTo(9)), /only 8 deep/],
  ['the bytes of a GeoJSON file', build({ roads: [{ path: file('big.geojson', '{}', 32_000_001) }] }), /at most 32/],
  [
    'drawn lines',
    build({
      rivers: [
        {
          path: file(
            'many.geojson',
            lines(8001, [
              [9, 9],
              [30, 9],
            ]),
          ),
        },
      ],
    }),
    /at most 8000 lines/,
  ],
  [
    'their length',
    build({
      roads: [
        {
          path: file(
            'long.geojson',
            lines(201, [
              [0, 9],
              [2000, 9],
            ]),
          ),
        },
      ],
    }),
    /200 times as long/,
  ],
  [
    'lakes',
    build({
      size: 5120,
      simulation: 513,
      base: { path: file('pits_513x513.r16', pits(513)), heightRange: [100, 200], removeSpikes: false },
      climate: { precipitation: { amount: 9000 } },
      water: { lakes: 'basins', leastLake: 1, rivers: 0 },
    }),
    /at most 65000 lakes/,
  ],
  ['assets', build(planted({ assets: named(401, { external: true, density: 1 }) })), /at most 400 /],
  ['classes', build(planted({ classes: named(19, {}) })), /at most 24 /],
  ['masks', build(planted({ masks: named(17, { type: 'flat' }) })), /at most 16 masks/],
  [
    'instances',
    build({
      seaLevel: -9,
      ...planted({
        budget: 'none',
        assets: { dust: { external: true, density: 560_000, spacing: 0, footprint: 0, slope: [0, 90] } },
      }),
    }),
    /limit is 50000000/,
  ],
  [
    'instances that level the ground',
    build({
      seaLevel: -9,
      ...planted({
        assets: { hut: { external: true, density: 230, spacing: 0, footprint: 1, slope: [0, 90], levels: true } },
      }),
    }),
    /at most 20000 instances/,
  ],
  [
    'the bytes of a model',
    build(planted({ assets: { hut: { density: 1, model: file('big.glb', 'glTF', 2 ** 28 + 1) } } })),
    /at most 256 MB/,
  ],
  ['the bytes of DNA', ['plant', 'grow', file('big.dna', '{}', 2 ** 20 + 1), '--out', 'kept.glb'], /limit 1 MiB/],
  ['the name of DNA', ['plant', 'grow', dna({ name: 'a'.repeat(81) }), '--out', 'kept.glb'], /80/],
  [
    'the triangles of DNA',
    ['plant', 'grow', dna({ genes: { petals: { count: 900 }, inflorescence: { count: 900 } } }), '--out', 'kept.glb'],
    /limit is 250,?000/,
  ],
  ['the samples of a picture', ['inspect', file('vast.png', pngOf(16_386, 16_385))], /16385 x 16385/],
  [
    'those of a RAW file',
    ['convert', file('vast_16386x16385.r16', '', 2 * 16_386 * 16_385), 'kept.tif', '--force'],
    /16385 x 16385; crop/,
  ],
  ['those that inspect goes through', ['inspect', file('vast_100001x100000.r8', '', 100_001 * 100_000)], /too many/],
  ['the bytes of a picture', ['convert', file('big.png', grey(32), 2 ** 31), 'kept.tif', '--force'], /at most 2 GB/],
  ['an unpacked archive', ['inspect', file('big.asc.gz', bomb())], /512 MB/],
  ['tiles in a folder', ['convert', tiles(4097), 'kept.tif', '--force'], /limit is 4096/],
  [
    'tiles in a zip',
    [
      'inspect',
      file(
        'tiles.zip',
        zipSync(Object.fromEntries(many(4097, (index) => [`${index}.asc`, new Uint8Array(1)])), { level: 0 }),
      ),
    ],
    /limit is 4096/,
  ],
  ['the samples to fetch', fetchOf('--centre', '47,11', '--size', '9km', '--resolution', '8194'), /2 to 8193/],
  ['the pixels to fetch', fetchOf('--box', '0,0,11.26,1', '--zoom', '10'), /limit is 8193/],
  ['the latitude to fetch', fetchOf('--box', '0,85,1,85.1'), /85/],
  ['the pixels of a scan', ['culture', 'dishes', file('scan.png', pngOf(15_001, 10_000))], /150 million/],
  ['the side of a scan', ['culture', 'frames', file('small.png', grey(31)), '--out', 'frames'], /32 a side/],
  ['the bytes of a scan', ['culture', 'dishes', file('heavy.png', grey(32), 1e9 + 1)], /1000 MB/],
  [
    'the pixels of a GIF',
    ['culture', 'frames', file('long.gif', gifOf(1000, 2001)), '--out', 'frames'],
    /2000 million/,
  ],
  ['plots', ['culture', 'dishes', file('plain.png', grey(2080)), '--plot-size', '32'], /limit is 4096/],
  ['a simulated dish', ['culture', 'simulate', '--size', '2049'], /128 to 2048/],
  ['an upload', ['culture', 'serve', 'house', '--max-upload', '1001'], /to 1000/],
  ['the samples of a model', ['learn', 'sample', '--resolution', '8194', '--out', 'kept.tif'], /2 to 8193/],
  [
    'the bytes of a trained model',
    ['learn', 'sample', '--model', file('big.model', 'VERDURE\n', 2 ** 30 + 1), '--out', 'kept.tif'],
    /over 1 GB/,
  ],
  ['a training batch', train('ground.asc', '--batch', '257'), /at most 256/],
  ['a training file', train(file('ground.asc', gridText(42, 42, 9000))), /4096 x 4096/],
];

describe('a command just past a limit', () => {
  let outcomes: Outcome[];
  let before: object;
  beforeAll(async () => {
    for (const name of ['kept.tif', 'kept.glb']) file(name, 'earlier work');
    expectDone((await runCommands([build({})], folder))[0]);
    before = contentsOf(folder);
    outcomes = await runCommands(
      PAST_LIMITS.map(([, command]) => command),
      folder,
    );
  });

  test.each(PAST_LIMITS.map(([limit, , cause], index) => [limit, cause, index] as const))(
    'is refused at once: %s',
    (_, cause, index) => {
      expectRefusal(outcomes[index], cause);
      expect(outcomes[index].seconds).toBeLessThan(8);
      expect(outcomes[index].megabytes).toBeLessThan(500);
    },
  );

  test('leaves every file as it was, and makes none', () => expect(contentsOf(folder)).toEqual(before));
});

/** The least that a schema asks for. */
function leastFor(schema) {
  const [branch] = schema.anyOf ?? schema.oneOf ?? [];
  if (branch) return leastFor(branch);
  if (schema.type === 'array')
    return schema.prefixItems?.map(leastFor) ?? many(schema.minItems ?? 0, () => leastFor(schema.items));
  if (schema.type === 'object')
    return Object.fromEntries((schema.required ?? []).map((key) => [key, leastFor(schema.properties[key])]));
  return schema.const ?? schema.enum?.[0] ?? schema.minimum ?? 'a';
}

/** A value just past each bound under a schema, with its key and the bound. */
function pastBounds(schema, path = ''): [string, unknown, number][] {
  const branches = schema.anyOf ?? schema.oneOf;
  if (branches) return branches.flatMap((branch) => pastBounds(branch, path));
  const inner = (child, key, place) =>
    pastBounds(child, `${path}.${key}`).map(([at, value, bound]) => [at, place(value), bound]);
  if (schema.type === 'object') {
    const children = Object.entries(schema.properties ?? { taiga: schema.additionalProperties });
    return children.flatMap(([key, child]) => inner(child, key, (value) => ({ ...leastFor(schema), [key]: value })));
  }
  if (schema.type === 'array') {
    const tooLong =
      schema.prefixItems || path.endsWith('.path')
        ? []
        : [[path, many((schema.maxItems ?? -1) + 1, () => null), schema.maxItems]];
    const items = inner(schema.prefixItems?.[0] ?? schema.items, 0, (value) => [value, ...leastFor(schema).slice(1)]);
    return [...tooLong, ...items] as never;
  }
  if (schema.type !== 'number' && schema.type !== 'integer') return [];
  if (schema.enum || schema.const !== undefined || path.endsWith('nodata')) return [];
  const step = schema.type === 'integer' ? 1 : 0.001;
  return [
    [path, schema.minimum - step, schema.minimum],
    [path, schema.maximum + step, schema.maximum],
  ];
}

test('every number and list of a recipe has bounds, and a value just past one is refused with it', () => {
  const cases = pastBounds(recipeJsonSchema());
  expect(cases.length).toBeGreaterThan(1500);
  const faults = cases.filter(([path, recipe, bound]) => {
    try {
      return checkRecipe(recipe);
    } catch (error) {
      return `.${error.path?.join('.')}` !== path || !error.message.includes(` ${bound}`);
    }
  });
  expect([...new Set(faults.map(([path]) => path))]).toEqual([]);
});

describe('the library, just past a limit', () => {
  const dust = { external: true, density: 1e6, spacing: 0, footprint: 0 };
  const level = { size: [4000, 1000], base: { type: 'flat', height: 90 } };
  const dusty = () =>
    generate({ ...TINY_WORLD, ...level, ...planted({ assets: { dust } }) }, { threads: 1, cache: false });

  test('refuses a window or an area', async () => {
    const world = await dusty();
    const area = (width, height, spacing?) => ({ x: 0, y: 0, width, height, spacing });
    expect(() => world.window(area(409.7, 409.6, 0.1))).toThrow(/at most 16785409 samples.*4098 x 4097/);
    expect(() => world.window(area(1638.5, 0, 0.1))).toThrow(/16385 to a side.*16386 x 1/);
    expect(() => world.window(area(1, 1, 0.0009))).toThrow(/from 0.001/);
    expect(() => world.instances(area(170, 1000), { full: true })).toThrow(/at most 16000000 instances/);
  });

  test('refuses a garden', () => {
    const plant = {
      x: 0,
      z: 0,
      seed: 1,
      season: 'summer',
      lod: 2,
      grown: 0,
      water: 1,
      wilt: 0,
      dna: { kind: 'flower' },
    };
    expect(() => Garden.load(JSON.stringify({ version: 1, savedAt: 0, plants: many(1001, () => plant) }))).toThrow(
      /plants.*1000/,
    );
  });
});

test('the grow house, just past a limit, answers with the cause and goes on serving', async () => {
  const house = join(folder, 'served');
  addFrames(house, 0);
  mkdirSync(join(house, '.growhouse'));
  writeFileSync(join(house, '.growhouse/actions.jsonl'), '{"version":1}\n'.repeat(100_000));
  const { post, get, holds, tokens, port } = await serve(house);
  await holds(1);
  const answerOf = async (asked) => `${(await asked).status} ${(await (await asked).json()).error}`;
  const action = JSON.stringify({ action: 'feed', x: 0.5, y: 0.5 });
  expect(await answerOf(post('/api/actions', action.padEnd(4097)))).toMatch(/413 .*4096 bytes/);
  expect(await answerOf(post('/api/actions', action))).toMatch(/409 .*100000 actions/);

  const head = `POST /api/frames HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer ${tokens.keeper}\r\nContent-Length: 9\r\n\r\n`;
  for (const socket of many(2, () => connect(port, '127.0.0.1').on('error', () => {}))) {
    socket.write(head);
    onTestFinished(() => void socket.destroy());
  }
  await until(() => readdirSync(join(house, '.growhouse')).filter((name) => name.endsWith('.part')).length === 2);
  expect(await answerOf(post('/api/frames', 'x'))).toMatch(/429 .*2 uploads/);
  expect(() => streamEvents({}, { listeners: new Set(many(2000, Number)) })).toThrow('at most 2000 clients');

  const guesses = await Promise.all(many(40, () => answerOf(post('/api/actions', action, 'wrong-token'))));
  expect(guesses).toContainEqual(expect.stringMatching(/429 .* 30 /));
  expect((await get('/api/plots/d1/0/height.png')).status).toBe(200);
});
