import { execFileSync } from 'node:child_process';
import files, {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { decode } from 'fast-png';
import { fromArrayBuffer } from 'geotiff';
import { expect, test, vi } from 'vitest';
import { progressText } from '../../src/cli/build-time.js';
import { build } from '../../src/entries/node.js';
import { tileKeys } from '../../src/tiling/tile-keys.js';
import { findProgram, scratchFolder } from '../support/programs.js';
import { sameBytes } from '../support/worlds.js';
import { digestsOf, MARKERS, tileContextOf } from './support.js';

const folder = scratchFolder();
const gdal = findProgram('gdal_translate');
const RECIPE = {
  seed: 4,
  size: [2000, 1300],
  simulation: 129,
  resolution: 330,
  scatter: MARKERS,
  output: { masks: ['normals', 'flow'] },
};
const at = (...names: string[]) => join(folder, ...names);
const make = (out: string, options = {}, recipe = {}) =>
  build({ ...RECIPE, ...recipe }, { out: at(out), threads: 1, tile: 128, ...options });

async function read(path: string) {
  const bytes = readFileSync(path);
  if (path.endsWith('.png')) return decode(bytes);
  const image = await (await fromArrayBuffer(new Uint8Array(bytes).buffer)).getImage();
  return { width: image.getWidth(), height: image.getHeight(), channels: 1, data: (await image.readRasters())[0] };
}

const whole = await make('whole', { tile: undefined });
let estimate = null;
await make('first', {
  onEstimate: (given) => {
    estimate = given;
  },
});
const first = digestsOf(at('first'));
const copyOfFirst = (name: string) => cpSync(at('first'), at(name), { recursive: true });

test.each([
  [47, 2],
  [128, 1],
  [329, 1],
])('tiles of %d cells join into the untiled build, bit for bit', async (tile, threads) => {
  const out = tile === 128 ? 'first' : `joined-${tile}`;
  if (out !== 'first') await make(out, { tile, threads });
  const rasters = whole.files.filter((name) => /^(height|water|biome|layers\/\w+|masks\/\w+)\.(png|tif)$/.test(name));
  expect(rasters).toHaveLength(14);
  for (const name of rasters) {
    const [stem, extension] = name.split('.');
    const { width, height, channels, data } = await read(at('whole', name));
    for (let y = 0; y * tile < height - 1; y++) {
      for (let x = 0; x * tile < width - 1; x++) {
        const part = await read(at(out, stem, `x${x}_y${y}.${extension}`));
        expect([part.width, part.height]).toEqual([
          Math.min(tile + 1, width - x * tile),
          Math.min(tile + 1, height - y * tile),
        ]);
        const line = (values, start: number) => values.subarray(channels * start, channels * (start + part.width));
        const rows = Array.from({ length: part.height }, (_, row) => row);
        expect(
          rows.filter(
            (row) => !sameBytes(line(part.data, row * part.width), line(data, (y * tile + row) * width + x * tile)),
          ),
          name,
        ).toEqual([]);
      }
    }
  }
  const rowsOf = (...path: string[]) =>
    readFileSync(at(...path), 'utf8')
      .trimEnd()
      .split('\n')
      .slice(1);
  const joined = readdirSync(at(out, 'instances')).flatMap((name) => rowsOf(out, 'instances', name));
  expect(joined.length).toBeGreaterThan(2000);
  expect(joined.sort()).toEqual(rowsOf('whole', 'instances.csv').sort());
  const [own, untiled] = [out, 'whole'].map((name) => JSON.parse(readFileSync(at(name, 'world.json'), 'utf8')));
  expect(own).toEqual({ ...untiled, tiles: { cells: tile, count: [Math.ceil(329 / tile), Math.ceil(214 / tile)] } });
  expect(sameBytes((await read(at(out, 'map.png'))).data, (await read(at('whole', 'map.png'))).data)).toBe(true);
});

test.skipIf(!gdal).each([
  ['height.vrt', 'height.tif'],
  ['height16.vrt', 'height.png'],
  ['water.vrt', 'water.tif'],
  ['masks/normals.vrt', 'masks/normals.png'],
])('GDAL opens %s as the one map %s', (vrt, file) => {
  const [joined, untiled] = [at('first', vrt), at('whole', file)].map((path, index) => {
    execFileSync(gdal, ['-q', '-of', 'ENVI', '-co', 'INTERLEAVE=BSQ', path, at(`${index}.raw`)], { stdio: 'pipe' });
    const place = /map info = \{[^,]*,((?:[^,]*,){6})/.exec(readFileSync(at(`${index}.hdr`), 'utf8'))[1];
    return {
      bytes: readFileSync(at(`${index}.raw`)),
      place: place.split(',').map((value) => Number(value).toFixed(6)),
    };
  });
  expect([joined.bytes.equals(untiled.bytes), joined.place]).toEqual([true, untiled.place]);
});

test('a stopped build goes on from its finished tiles, to the same bytes', async () => {
  const stop = new AbortController();
  const onProgress = ({ tiles }) => tiles?.[0] === 2 && stop.abort(new Error('stopped'));
  await expect(make('stopped', { signal: stop.signal, onProgress })).rejects.toThrow('stopped');
  const finished = readdirSync(at('stopped/water')).length;
  writeFileSync(at('stopped/.verdure-tiles.jsonl'), '{"id":"x2_y1","ke', { flag: 'a' });
  expect((await make('stopped')).tiles).toEqual({ kept: finished, made: 6 - finished });
  expect(finished).toBeLessThan(6);
  expect(digestsOf(at('stopped'))).toEqual(first);
});

test('only missing and damaged tiles are made again, the latter by force, and what they held is kept', async () => {
  copyOfFirst('damaged');
  rmSync(at('damaged/layers/rock/x1_y0.png'));
  truncateSync(at('damaged/height/x2_y1.tif'), 900);
  const warnings = [];
  await expect(make('damaged')).rejects.toThrow(/x2_y1.tif exists already.*--force/);
  expect((await make('damaged', { force: true, onWarning: (message) => warnings.push(message) })).tiles).toEqual({
    made: 2,
    kept: 4,
  });
  expect(warnings).toEqual([expect.stringContaining('.verdure-replaced/height/x2_y1.tif')]);
  expect(readFileSync(at('damaged/.verdure-replaced/height/x2_y1.tif'))).toHaveLength(900);
  truncateSync(at('damaged/height/x2_y1.tif'), 800);
  await make('damaged', { force: true });
  const setAside = ['', '2'].map((turn) => readFileSync(at('damaged/.verdure-replaced', turn, 'height/x2_y1.tif')));
  expect(setAside.map(({ length }) => length)).toEqual([900, 800]);
  rmSync(at('damaged/.verdure-replaced'), { recursive: true });
  expect(digestsOf(at('damaged'))).toEqual(first);
});

test('after an edit only the tiles near it are made again, and none is stale', async () => {
  const hills = {
    size: [6000, 750],
    simulation: 385,
    resolution: 769,
    scatter: { ...MARKERS, budget: 'none' },
    targets: { textureSize: 64, unity: { resolution: 513 } },
    heightRange: [0, 400],
    base: { type: 'noise', shape: 'none', floor: 100, height: 90 },
    output: {},
    sites: [{ name: 'camp', at: [5500, 400], radius: 30 }],
  };
  const edits = [
    {
      strokes: [
        {
          brush: 'path',
          points: [
            [700, 300],
            [800, 420],
          ],
          radius: 40,
          strength: 14,
        },
      ],
    },
    {
      scatter: { ...MARKERS, budget: 'none', clear: [{ points: [[4900, 300]], radius: 80 }] },
      sites: [{ name: 'camp', at: [5600, 350], radius: 40 }],
    },
  ];
  const options = { tile: 64, targets: ['unity'] };
  await make('edited', options, hills);
  for (const edit of edits) {
    Object.assign(hills, edit);
    const before = digestsOf(at('edited/unity'));
    const { tiles } = await make('edited', options, hills);
    // Of its 32 tiles, 24 are the build's own.
    expect([tiles.made > 0, tiles.kept > 16, tiles.made + tiles.kept]).toEqual([true, true, 32]);
    expect(digestsOf(at('edited/unity'))).not.toEqual(before);
  }
  await make('fresh', options, hills);
  expect(digestsOf(at('edited'))).toEqual(digestsOf(at('fresh')));
});

test("a coarse tile's key covers the wider ground that its samples read", async () => {
  const context = await tileContextOf({ ...RECIPE, scatter: { enabled: false } }, at('keys'));
  const keys = () =>
    [5, 300].map((spacing) => tileKeys(context)({ bounds: [0, 1000, 300, 1300], spacing }, 'job', null));
  const before = keys();
  // On the north edge, 900 m east of the tile.
  context.terrain.relief.heights.data[77] += 1;
  expect(keys().map((key, index) => key === before[index])).toEqual([true, false]);
});

test('the estimate of disk is near what a build writes, and its floor below it', () => {
  const written = Object.keys(first).reduce((sum, name) => sum + statSync(at('first', name)).size, 0);
  expect(Math.abs(Math.log2(estimate.diskBytes / written))).toBeLessThan(1);
  expect(estimate.leastDiskBytes).toBeLessThan(written);
});

test('a full disk is named, finished tiles stay, and the last build stays whole until the new one is', async () => {
  copyOfFirst('full');
  const { writeFileSync: write } = files;
  let room = 40;
  vi.spyOn(files, 'writeFileSync').mockImplementation((path, ...rest) => {
    if (String(path).includes('tile-') && room-- <= 0) throw Object.assign(new Error('ENOSPC'), { code: 'ENOSPC' });
    write(path, ...rest);
  });
  syncBuiltinESMExports();
  await expect(make('full', {}, { seed: 5 })).rejects.toThrow(/the disk is full. The \d finished tiles stay/);
  room = Infinity;
  const shown = (digests) => Object.entries(digests).filter(([name]) => !name.startsWith('.'));
  expect(shown(digestsOf(at('full')))).toEqual(shown(first));
  expect((await make('full', {}, { seed: 5 })).tiles.kept).toBeGreaterThan(0);
  await make('seed-5', {}, { seed: 5 });
  expect(digestsOf(at('full'))).toEqual(digestsOf(at('seed-5')));
});

test("another tile size, or none, replaces Verdure's tiles and no one else's files", async () => {
  copyOfFirst('changed');
  writeFileSync(at('changed/height/notes.txt'), 'mine');
  await make('changed', { tile: 329 });
  expect(readdirSync(at('changed/height'))).toEqual(['notes.txt', 'x0_y0.png', 'x0_y0.tif']);
  await make('changed', { tile: undefined });
  expect(digestsOf(at('changed'))).toEqual({
    ...digestsOf(at('whole')),
    [join('height', 'notes.txt')]: expect.any(String),
  });
  mkdirSync(at('taken/height'), { recursive: true });
  writeFileSync(at('taken/height/x0_y0.tif'), 'mine');
  await expect(make('taken')).rejects.toThrow(/height.x0_y0.tif exists already/);
  expect(readFileSync(at('taken/height/x0_y0.tif'), 'utf8')).toBe('mine');
});

test.each([
  [{ tile: undefined }, { resolution: 32770 }, /above 32769 needs tiles/],
  [{}, { resolution: 131074 }, /resolution: expected a whole number from 17 to 131073/],
  [{ tile: 16 }, { resolution: 131073 }, /the limit is 66000/],
  [{ redis: 'redis://127.0.0.1:1', wait: 0 }, {}, /wait must be/],
  [{ tile: 8193 }, {}, /from 16 to 8192/],
  [{ tile: undefined, redis: 'redis://127.0.0.1:1' }, {}, /--redis needs --tile/],
])('%j with %j is refused', async (options, recipe, message) => {
  await expect(make('never', options, recipe)).rejects.toThrow(message);
  expect(existsSync(at('never'))).toBe(false);
});

test('tiles of a newer Verdure are refused', async () => {
  mkdirSync(at('newer'));
  writeFileSync(at('newer/.verdure-tiles.jsonl'), '{"version":3}\n');
  await expect(make('newer')).rejects.toThrow(/tiles.jsonl: version 3 is newer/);
});

test('the time left follows the pace of the tiles', () => {
  let clock = 0;
  const describe = progressText(() => clock);
  clock = 100;
  describe({ step: 'tiles', fraction: 0.2, tiles: [0, 80] });
  clock = 160;
  expect(describe({ step: 'tiles', fraction: 0.4, tiles: [20, 80] })).toBe('tiles 20 of 80, 3 min left');
});
