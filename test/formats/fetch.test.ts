import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer, type ServerResponse } from 'node:http';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { parse } from 'yaml';
import { InputError } from '../../src/core/errors.js';
import { loadGround } from '../../src/formats/ground.js';
import { encodePng } from '../../src/formats/png-writer.js';
import { nodeCodecs } from '../../src/node/codecs.js';
import { fetchExamples } from '../../src/tasks/fetch/examples.js';
import { fetchGround } from '../../src/tasks/fetch/ground.js';
import { CLI, scratchFolder, verdure } from '../support/programs.js';
import { diskHost, greatestGap, gridOf, tiffOf } from './support.js';

const folder = scratchFolder();
const RADIANS = Math.PI / 180;
/** The Earth of these tests: waves a few kilometres long that meet across the antimeridian. */
const earth = (longitude: number, latitude: number) =>
  900 + 300 * Math.sin(longitude * RADIANS * 2000) + 200 * Math.cos(latitude * 40);

function tileOf(kind: string, zoom: number, x: number, y: number, alter = (height: number, _at: number) => height) {
  const side = kind === 'rgb' ? 512 : 256;
  const samples = new Uint8Array(side * side * 3);
  for (let at = 0; at < side * side; at++) {
    const longitude = ((x + ((at % side) + 0.5) / side) / 2 ** zoom) * 360 - 180;
    const latitude =
      Math.atan(Math.sinh(Math.PI * (1 - (2 * (y + (Math.floor(at / side) + 0.5) / side)) / 2 ** zoom))) / RADIANS;
    const height = alter(earth(longitude, latitude), at);
    const code = Math.round(kind === 'rgb' ? (height + 10000) * 10 : (height + 32768) * 256);
    samples[at * 3] = code >> 16;
    samples[at * 3 + 1] = code >> 8;
    samples[at * 3 + 2] = code;
  }
  return encodePng(samples, { columns: side, rows: side, channels: 3, depth: 8 }, nodeCodecs);
}

let requests: string[] = [];
/** Answers in the server's stead, if it returns anything. */
let mischief: (response: ServerResponse, tile: [string, number, number, number], tries: number) => unknown;
const server = createServer(({ url }, response) => {
  requests.push(url);
  const [, kind, ...numbers] = url.split(/[/.]/);
  const [zoom, x, y] = numbers.map(Number);
  if (Math.min(x, y) < 0 || Math.max(x, y) >= 2 ** zoom) response.writeHead(400).end();
  else if (!mischief(response, [kind, zoom, x, y], requests.filter((other) => other === url).length))
    response.end(tileOf(kind, zoom, x, kind === 'tms' ? 2 ** zoom - 1 - y : y));
});
await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
const base = `http://127.0.0.1:${server.address().port}`;
const url = `${base}/terrarium/{z}/{x}/{y}.png`;
afterAll(() => server.close());
beforeEach(() => {
  requests = [];
  mischief = () => undefined;
});

const ALPS = { centre: [47, 11], size: [8000, 6000] } as const;
const path = join(folder, 'out.tif');

async function fetched(area = ALPS, options = {}) {
  const result = await fetchGround(area, path, { url, resolution: 201, retryDelay: 1, ...options });
  const ground = await loadGround({ path }, diskHost);
  const { west, north, stepX, stepY } = ground.frame;
  const truth = gridOf(result.width, result.height, (x, y) => earth(west + x * stepX, north - y * stepY));
  return { result, ground, error: greatestGap(ground.grid.data, truth.data) };
}

describe('fetch', () => {
  test.each([0, 47, 60, -33])('a centre and size at latitude %i', async (latitude) => {
    const { ground, error } = await fetched({ ...ALPS, centre: [latitude, -70.5] });
    expect(error).toBeLessThan(0.1);
    expect(ground).toMatchObject({
      grid: { columns: 201, rows: 151 },
      size: [expect.closeTo(8000), expect.closeTo(6000)],
      place: { latitude, longitude: -70.5 },
    });
    expect(ground.credits.join()).toMatch(/U\.S\. Geological Survey.*Kartverket/);
  });

  test('a box across the antimeridian', async () => {
    const { ground, error } = await fetched({ box: [179.96, -16.85, -179.94, -16.8] });
    expect(error).toBeLessThan(0.1);
    expect(ground.place).toMatchObject({ latitude: -16.825, longitude: -179.99 });
    expect(Math.abs(ground.size[0] / 10_658 - 1)).toBeLessThan(0.001);
  });

  test.each([`${base}/rgb/{z}/{x}/{y}.png?key=1`, `${base}/tms/{z}/{x}/{-y}.png`])(
    'another template, %#',
    async (other) => {
      const { ground, error } = await fetched(ALPS, { url: other, credit: 'The Survey' });
      expect(error).toBeLessThan(0.15);
      expect(ground.credits).toEqual(['The Survey']);
    },
  );

  test('tiles may be GeoTIFFs', async () => {
    mischief = (response) => response.end(tiffOf(gridOf(256, 256, () => 321.5)));
    expect((await fetched()).result.heightRange).toEqual([321.5, 321.5]);
  });

  test('the cache spares a second download, and a damaged entry is fetched again', async () => {
    const cacheFolder = join(folder, 'tiles');
    const { result } = await fetched(ALPS, { cacheFolder });
    expect(requests.length).toBe(result.tiles);
    writeFileSync(join(cacheFolder, readdirSync(cacheFolder)[0]), 'broken');
    expect((await fetched(ALPS, { cacheFolder })).error).toBeLessThan(0.1);
    expect(requests.length).toBe(result.tiles + 1);
  });

  test('the cache is trimmed to its limit, and other files are left', async () => {
    const cacheFolder = join(folder, 'small');
    const sizes = () => readdirSync(cacheFolder).map((name) => statSync(join(cacheFolder, name)).size);
    const total = () => sizes().reduce((sum, size) => sum + size);
    await fetched(ALPS, { cacheFolder });
    writeFileSync(join(cacheFolder, 'notes.txt'), '');
    const limit = total() * 1.01;
    vi.stubEnv('VERDURE_CACHE_MB', String(limit / 2 ** 20));
    await fetched({ centre: [10, 20], size: [2000, 2000] }, { cacheFolder, zoom: 12 }).finally(vi.unstubAllEnvs);
    expect(total()).toBeLessThanOrEqual(limit);
    expect(readdirSync(cacheFolder)).toContain('notes.txt');
    requests = [];
    await fetched({ centre: [10, 20], size: [2000, 2000] }, { cacheFolder, zoom: 12 });
    expect(requests).toEqual([]);
  });

  test('passing failures are retried', async () => {
    mischief = (response, tile, tries) =>
      [
        () => response.writeHead(503).end(),
        () => response.destroy(),
        () => response.writeHead(429).end(),
        () => response.end(tileOf(...tile).subarray(0, 900)),
      ][tries - 1]?.();
    expect((await fetched()).error).toBeLessThan(0.1);
  });

  test.each([
    ['missing', (response) => response.writeHead(404).end()],
    ['black', (response, tile) => response.end(tileOf(...tile, () => -32768))],
    ['half black', (response, tile) => response.end(tileOf(...tile, (height, at) => (at < 40_000 ? -32768 : height)))],
  ])('a lower zoom stands in for %s tiles', async (_, answer) => {
    mischief = (response, tile) => tile[1] === 12 && (tile[2] + tile[3]) % 2 === 0 && answer(response, tile);
    const { result, error } = await fetched();
    expect(result).toMatchObject({
      zoom: 12,
      warnings: [{ code: 'file-repaired', message: expect.stringContaining('missing or black') }],
    });
    expect(error).toBeLessThan(3);
  });

  test('faulty pixels are mended', async () => {
    mischief = (response, tile) =>
      response.end(tileOf(...tile, (height, at) => (at === 30_000 ? 32767 : at === 20_100 ? height + 2000 : height)));
    const { result, error } = await fetched();
    expect(result.warnings).toEqual([
      { code: 'voids-filled', message: expect.stringContaining('no data') },
      { code: 'file-repaired', message: expect.stringContaining('spikes') },
    ]);
    expect(error).toBeLessThan(0.2);
  });

  test.each([
    [404, InputError, 'no tiles for this area'],
    [401, InputError, 'access token'],
    [500, Error, 'answered 500 (tried 5 times)'],
    [200, InputError, 'not a PNG or GeoTIFF'],
  ])('a server that always answers %i writes nothing and keeps the token to itself', async (status, kind, message) => {
    mischief = (response) => response.writeHead(status).end('<html>');
    const target = join(folder, 'never.tif');
    const error = await fetchGround(ALPS, target, { url: `${url}?token=secret`, resolution: 65, retryDelay: 1 }).catch(
      (thrown) => thrown,
    );
    expect(error.constructor).toBe(kind);
    expect(error.message).toContain(message);
    expect(error.message).not.toContain('secret');
    expect(existsSync(target)).toBe(false);
  });

  test.each([
    [{ centre: [120, 40], size: [1000, 1000] }, {}, 'latitude, longitude'],
    [{ centre: [86, 0], size: [1000, 1000] }, {}, 'web tiles end'],
    [{ box: [11, 46, 10, 47] }, {}, 'west, south, east, north'],
    [{ box: [0, 0, 10, 10] }, { zoom: 15 }, 'the limit is 8193'],
    [ALPS, { url: `${base}/{z}/{x}.png` }, 'lacks {y}'],
  ])('a bad request is refused before any download (%#)', async (area, options, message) => {
    await expect(fetchGround(area, path, { url, ...options })).rejects.toThrow(message);
    expect(requests).toEqual([]);
  });

  test('the command prints one JSON value', async () => {
    const args = [
      CLI,
      'fetch',
      '--centre',
      '-33.9,18.4',
      '--size',
      '3km',
      '--resolution',
      '65',
      '--url',
      url,
      '--out',
      'cape.tif',
      '--json',
    ];
    const { stdout } = await promisify(execFile)(process.execPath, args, {
      cwd: folder,
      env: { VERDURE_CACHE: join(folder, 'cache') },
    });
    expect(JSON.parse(stdout)).toMatchObject({
      files: ['cape.tif'],
      width: 65,
      size: [expect.closeTo(3000), expect.closeTo(3000)],
    });
    expect(existsSync(join(folder, 'cache', 'tiles'))).toBe(true);
  });
});

describe('fetch --examples', () => {
  const options = { url, resolution: 33 };

  test('each biome gets a file, and the recipe keeps its comments and its own reliefs', async () => {
    const recipe = join(folder, 'mine.yaml');
    writeFileSync(
      recipe,
      '\ufeff# My world\r\nseed: 7 # lucky\r\nbiomes:\r\n  types:\r\n    tundra: # cold\r\n    desert:\r\n      relief: { type: noise }\r\n',
    );
    const { examples, warnings } = await fetchExamples(recipe, options);
    const text = readFileSync(recipe, 'utf8');
    expect(text).toMatch(/^# My world\r\nseed: 7 # lucky\r\n.*# cold/s);
    const { types } = parse(text).biomes;
    expect(examples.length).toBe(10);
    expect(warnings).toEqual([{ code: 'file-kept', message: expect.stringContaining('desert keeps') }]);
    expect(types.desert.relief).toEqual({ type: 'noise' });
    for (const { biome } of examples)
      expect((await loadGround({ path: join(folder, types[biome].relief.path) }, diskHost)).surveyed).toBe(true);
    await fetchExamples(recipe, { ...options, biomes: ['ice'] });
    expect(readFileSync(recipe, 'utf8')).toBe(text);
  });

  test.each(['new.yaml', 'new.json'])('%s is made if need be', async (name) => {
    await fetchExamples(join(folder, name), { ...options, biomes: ['desert'] });
    const read = name.endsWith('json') ? JSON.parse : parse;
    expect(read(readFileSync(join(folder, name), 'utf8'))).toEqual({
      version: 1,
      biomes: { types: { desert: { relief: { type: 'file', path: 'examples/desert.tif' } } } },
    });
  });

  test('a recipe in other spellings gains an example for every biome, and builds', async () => {
    writeFileSync(
      join(folder, 'built.yaml'),
      'Simulation: 129\nresolution: 65\nBiomes: { Types: { Temperate_Forest: {} } }\n',
    );
    const { examples } = await fetchExamples(join(folder, 'built.yaml'), options);
    expect(examples.length).toBe(11);
    const { status, stderr } = verdure(
      ['build', 'built.yaml', '--out', 'built', '--set', 'scatter.enabled=false'],
      folder,
    );
    expect(status, stderr).toBe(0);
    expect(JSON.parse(readFileSync(join(folder, 'built/world.json'), 'utf8')).credits.join()).toContain(
      'Geological Survey',
    );
  });

  test('with no recipe named, it takes the one that init wrote', async () => {
    const cwd = join(folder, 'newcomer');
    mkdirSync(cwd);
    writeFileSync(join(cwd, 'package.json'), '{ "name": "game", "version": "1.0.0" }');
    const args = ['fetch', '--examples', '--biome', 'desert', '--url', url, '--resolution', '33', '--no-cache'];
    const run = () => promisify(execFile)(process.execPath, [CLI, ...args], { cwd });
    await expect(run()).rejects.toThrow('verdure init');
    verdure(['init'], cwd);
    await run();
    const text = readFileSync(join(cwd, 'island.yaml'), 'utf8');
    expect(parse(text).biomes.types.desert.relief.path).toBe('examples/desert.tif');
    expect(text).toContain('\n# climate:');
    writeFileSync(join(cwd, 'mine.yml'), 'Seed: 4\n');
    await expect(run()).rejects.toThrow('(island.yaml, mine.yml)');
  });

  test('a failure leaves the recipe as it was', async () => {
    const recipe = join(folder, 'kept.yaml');
    writeFileSync(recipe, 'seed:   1\n');
    mischief = (response) => response.writeHead(401).end();
    await expect(fetchExamples(recipe, options)).rejects.toThrow('401');
    expect(readFileSync(recipe, 'utf8')).toBe('seed:   1\n');
  });
});

describe('a proxy', async () => {
  let seen: string[] = [];
  const proxy = createServer(async (request, response) => {
    seen.push(`${request.url} ${request.headers['proxy-authorization'] ?? ''}`);
    const [, kind, ...numbers] = new URL(request.url).pathname.split(/[/.]/);
    response.end(tileOf(kind, ...numbers.slice(0, 3).map(Number)));
  }).on('connect', (request, socket) => {
    seen.push(`CONNECT ${request.url}`);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await new Promise<void>((resolve) => proxy.listen(0, '127.0.0.1', resolve));
  const address = `127.0.0.1:${proxy.address().port}`;
  afterAll(() => proxy.close());
  afterEach(() => vi.unstubAllEnvs());
  beforeEach(() => {
    seen = [];
    for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) vi.stubEnv(name, undefined);
  });

  test.each([
    ['HTTP_PROXY', 'http://'],
    ['http_proxy', ''],
    ['ALL_PROXY', 'http://ann:secret@'],
  ])('in %s carries every request', async (name, start) => {
    vi.stubEnv(name, start + address);
    expect((await fetched()).error).toBeLessThan(0.1);
    expect(requests.filter((asked) => seen.some((line) => line.includes(asked)))).toEqual([]);
    expect(seen[0]).toMatch(
      new RegExp(`^${base}/terrarium/.* ${start.includes('@') ? `Basic ${btoa('ann:secret')}` : ''}$`),
    );
  });

  test('in HTTPS_PROXY is asked for a tunnel, and serves no plain address', async () => {
    vi.stubEnv('HTTPS_PROXY', `http://${address}`);
    await fetched();
    expect(seen).toEqual([]);
    await expect(fetched(ALPS, { url: url.replace('http:', 'https:') })).rejects.toThrow(/403/);
    expect(seen[0]).toBe(`CONNECT ${new URL(base).host}`);
  });

  test('is passed by for the hosts in NO_PROXY', async () => {
    vi.stubEnv('HTTP_PROXY', `http://${address}`);
    vi.stubEnv('NO_PROXY', '127.0.0.1');
    await fetched();
    expect([seen.filter((line) => line.startsWith(base)), requests.length > 0]).toEqual([[], true]);
  });

  test('that is no address is refused without its password', async () => {
    vi.stubEnv('HTTP_PROXY', 'http://ann:secret@');
    await expect(fetched()).rejects.toThrow(/^(?!.*secret).*the proxy that HTTP_PROXY/);
  });
});
