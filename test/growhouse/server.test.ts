import { appendFileSync, readdirSync, readFileSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { get as rawGet } from 'node:http';
import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, test, vi } from 'vitest';
import { GrowHouse } from '../../src/growhouse/client.js';
import { RateLimit } from '../../src/growhouse/limits.js';
import { houseSchema, loggedActionSchema } from '../../src/growhouse/protocol.js';
import { createApp } from '../../src/growhouse/server.js';
import { coloniesOf, gapBetween, highest, mean, pngOf, scanOf } from '../culture/support.js';
import { scratchFolder } from '../support/programs.js';
import { addFrames, CULTURE, frame, serve, until } from './support.js';

const root = scratchFolder();
let folders = 0;

function folderWith(...frames: number[]) {
  const folder = join(root, String(folders++));
  addFrames(folder, ...frames);
  return folder;
}

const namesIn = async (server) => (await (await server.get('/api/frames')).json()).map(({ name }) => name);

test('it serves each plot raw and processed, with its history and ETags, on loopback', async () => {
  const server = await serve(folderWith(0, 2, 10));
  const { house, get } = server;
  await server.holds(3);
  expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  const facts = houseSchema.parse(await house.facts());
  expect([facts.simulated, facts.plots.map(({ id }) => id)]).toEqual([false, ['d1', 'd1p1']]);
  const { history, files } = await (await get('/api/plots/d1')).json();
  expect(history.map(({ name }) => name)).toEqual(['scan0.png', 'scan2.png', 'scan10.png']);
  const [blank, young, old] = await Promise.all([0, 1, 2].map((index) => house.heights('d1', index)));
  expect([highest(blank) < 0.005, mean(old) > 2 * mean(young), highest(old) > 0.6]).toEqual([true, true, true]);

  const bytes = async (path) => Buffer.from(await (await get(path)).arrayBuffer());
  expect(new Uint16Array(Uint8Array.from(await bytes('/api/plots/d1/2/height.r16')).buffer)).toEqual(
    Uint16Array.from(old.data, (height) => Math.round(65535 * height)),
  );
  expect((await bytes('/api/frames/1/original')).equals(frame(2))).toBe(true);
  const scanned = await sharp(frame(10)).extract({ left: 33, top: 33, width: 47, height: 47 }).raw().toBuffer();
  expect(Math.abs(mean({ data: await house.colours('d1p1') }) - mean({ data: scanned }))).toBeLessThan(5);
  for (const file of files) {
    const latest = await get(`/api/plots/d1/latest/${file}`);
    const known = { 'If-None-Match': latest.headers.get('ETag') };
    expect([latest.status, latest.headers.get('X-Frame')]).toEqual([200, '2']);
    expect([
      (await get(`/api/plots/d1/2/${file}`, known)).status,
      (await get(`/api/plots/d1/1/${file}`, known)).status,
    ]).toEqual([304, 200]);
  }
});

test('a live frame depends on no later one', async () => {
  const [short, long] = [await serve(folderWith(0, 1)), await serve(folderWith(0, 1, 9))];
  await Promise.all([short.holds(2), long.holds(3)]);
  expect(gapBetween(await short.house.heights('d1', 1), await long.house.heights('d1', 1))).toBe(0);
});

test('dark colonies on a dark medium are found when they show', async () => {
  const look = { medium: [90, 84, 80], colony: [20, 22, 18], lid: [220, 220, 220] };
  const { house } = await serve(folderWith());
  for (const colonies of [[], coloniesOf(5, 0.15)]) await house.upload(pngOf(scanOf({ look, colonies })));
  expect(highest(await house.heights('d1'))).toBeGreaterThan(0.6);
});

test('unsound files are skipped and named, and a half-written one is taken once it is whole', async () => {
  const folder = folderWith(0, 1);
  writeFileSync(join(folder, 'a-thumbnail.png'), pngOf(scanOf({ size: [40, 40] })));
  writeFileSync(join(folder, 'notes.txt'), 'day one');
  writeFileSync(join(folder, 'scan2.png'), frame(2).subarray(0, 2000));
  const server = await serve(folder);
  await until(() => server.warnings.length === 2);
  expect((await server.house.facts()).skipped).toEqual([
    { name: 'a-thumbnail.png', cause: expect.stringContaining('40 x 40') },
    { name: 'scan2.png', cause: expect.stringMatching(/truncated|damaged/) },
  ]);
  appendFileSync(join(folder, 'scan2.png'), frame(2).subarray(2000));
  await server.holds(3);
  expect(await namesIn(server)).toEqual(['scan0.png', 'scan1.png', 'scan2.png']);
  expect((await server.house.facts()).skipped.length).toBe(1);
});

test('a restart keeps the history when files are touched or gone, and a newer format is refused', async () => {
  const folder = folderWith(0, 1, 2);
  const first = await serve(folder);
  await first.holds(3);
  const { id } = await first.house.facts();
  await expect(serve(folder)).rejects.toThrow('another server');
  await first.close();
  rmSync(join(folder, 'scan0.png'));
  utimesSync(join(folder, 'scan1.png'), 1000, 1000);
  addFrames(folder, 3);
  const second = await serve(folder);
  await second.holds(4);
  expect([await namesIn(second), (await second.house.facts()).id, second.tokens]).toEqual([
    [0, 1, 2, 3].map((n) => `scan${n}.png`),
    id,
    first.tokens,
  ]);
  expect((await second.get('/api/frames/0/original')).status).toBe(410);
  await second.close();
  const store = join(folder, '.growhouse');
  const pack = join(
    store,
    readdirSync(store).find((name) => /^[\da-f]{12}$/.test(name)),
    '1.pack',
  );
  writeFileSync(pack, readFileSync(pack).fill(2, 4, 5));
  await expect(serve(folder)).rejects.toThrow('Upgrade Verdure');
  writeFileSync(pack, readFileSync(pack).fill(1, 4, 5).fill(0, 20, 30));
  await expect(serve(folder)).rejects.toThrow('1.pack is damaged');
});

test('every nth frame is taken, across a restart and a copy that renews the dates', async () => {
  const [folder, options] = [folderWith(0, 1, 2, 3), { culture: { ...CULTURE, every: 3 } }];
  const first = await serve(folder, options);
  await first.holds(2);
  await first.close();
  addFrames(folder, 4, 5, 6, 7);
  const second = await serve(folder, options);
  await second.holds(3);
  expect(await namesIn(second)).toEqual(['scan0.png', 'scan3.png', 'scan6.png']);
  await second.close();
  addFrames(folder, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9);
  const third = await serve(folder, options);
  await third.holds(4);
  expect(await namesIn(third)).toEqual(['scan0.png', 'scan3.png', 'scan6.png', 'scan9.png']);
});

describe('writing', () => {
  test('uploads need the keeper, and a refused one leaves nothing behind', async () => {
    const folder = folderWith();
    const { post, house, tokens } = await serve(folder, { uploadMegabytes: 0.1 });
    const statusOf = async (...args) => (await post(...args)).status;
    expect([
      await statusOf('/api/frames', frame(0), ''),
      await statusOf('/api/frames', frame(0), 'wrong-token'),
      await statusOf('/api/frames', frame(0), tokens.player),
    ]).toEqual([401, 401, 403]);
    expect([
      await statusOf('/api/frames?name=a.png', frame(0)),
      await statusOf('/api/frames?name=a.png', frame(0)),
      await statusOf('/api/frames?name=a.png', frame(1)),
    ]).toEqual([201, 200, 409]);
    const vast = frame(1).slice();
    new DataView(vast.buffer).setUint32(16, 4_000_000);
    for (const [bytes, cause] of [
      [frame(1).subarray(0, 2000), 'truncated'],
      [pngOf(scanOf({ size: [40, 40] })), '40 x 40'],
      [vast, '150 million'],
      [new Uint8Array(50), 'not a JPEG'],
      [new Uint8Array(100_001), '0.1 MB'],
    ])
      await expect(house.upload(bytes)).rejects.toThrow(cause);
    expect(
      await statusOf('/api/frames', new Blob([new Uint8Array(100_001)]).stream(), tokens.keeper, { duplex: 'half' }),
    ).toBe(413);
    for (const name of ['../b.png', 'x/b.png', '..\\b.png', '.b.png', 'nul.png', 'b.html'])
      await expect(house.upload(frame(1), name)).rejects.toThrow('a name has');
    expect((await house.upload(frame(1))).index).toBe(1);
    expect(readdirSync(folder)).toEqual(['.growhouse', 'a.png', expect.stringMatching(/^upload-.*png$/)]);
    expect(readdirSync(join(folder, '.growhouse')).filter((name) => name.endsWith('.part'))).toEqual([]);
  });

  test('for a real dish an action is logged and announced, with its place in the scan', async () => {
    const folder = folderWith(0);
    const server = await serve(folder);
    await server.holds(1);
    const heard = [];
    const stop = server.house.listen({ actions: 0, onAction: (action) => heard.push(action) });
    const player = new GrowHouse(server.url, server.tokens.player);
    const action = loggedActionSchema.parse(await player.act({ action: 'feed', x: 0.75, y: 0.5, radius: 0.1 }));
    await until(() => heard.length).finally(stop);
    expect([heard, action.pixel, action.hour]).toEqual([
      [action],
      [81, 56, 10].map((value) => expect.closeTo(value, -0.3)),
      undefined,
    ]);
    await expect(new GrowHouse(server.url).act({ action: 'feed', x: 0.5, y: 0.5 })).rejects.toThrow('Bearer');
    for (const [asked, cause] of [
      [{ action: 'burn' }, 'action:'],
      [{ x: 0, y: 0 }, 'outside the dish'],
      [{ plot: 'd9' }, 'no plot'],
    ])
      await expect(player.act({ action: 'seed', x: 0.5, y: 0.5, ...asked })).rejects.toThrow(cause);
    await server.close();
    appendFileSync(join(folder, '.growhouse/actions.jsonl'), '{"version":1,"act');
    const again = await serve(folder);
    expect((await again.house.act({ action: 'warm', x: 0.5, y: 0.5 })).index).toBe(1);
    expect((await (await again.get('/api/actions')).json())[0]).toEqual(action);
  });

  test('an action that a full disk cuts short leaves the log readable', async () => {
    const folder = folderWith(0);
    const server = await serve(folder);
    await server.holds(1);
    const handle = await open(join(folder, 'scan0.png'));
    await handle.close();
    vi.spyOn(Object.getPrototypeOf(handle), 'appendFile').mockImplementationOnce(async function (text) {
      await this.write(text.slice(0, 20));
      throw new Error('the disk is full');
    });
    const feed = { action: 'feed', x: 0.5, y: 0.5 };
    await expect(server.house.act(feed)).rejects.toThrow('the server failed');
    const action = await server.house.act(feed);
    await server.close();
    expect(await (await (await serve(folder)).get('/api/actions')).json()).toEqual([action]);
  });

  test('too many actions are refused with a time to wait, which then passes', async () => {
    const { post } = await serve(folderWith());
    const answer = await until(async () =>
      (await Promise.all([0, 1, 2, 3, 4, 5, 6, 7].map(() => post('/api/actions', '{}')))).find(
        ({ status }) => status === 429,
      ),
    );
    expect([answer.headers.get('Retry-After'), (await answer.json()).error]).toEqual([
      '1',
      'one address may make 120 actions a minute',
    ]);
    const limit = new RateLimit(2);
    expect([0, 0, 0, 29_000, 30_000].map((time) => limit.wait('a', 1, time))).toEqual([0, 0, 30, 1, 0]);
    expect(limit.wait('b', 1, 30_000)).toBe(0);
  });
});

test('no request reaches a file outside the folder, nor its tokens', async () => {
  const folder = folderWith(0, 1);
  writeFileSync(join(root, 'outside.png'), frame(5));
  symlinkSync(join(root, 'outside.png'), join(folder, 'link.png'));
  const server = await serve(folder);
  await server.holds(2);
  rmSync(join(folder, 'scan1.png'));
  symlinkSync(join(root, 'outside.png'), join(folder, 'scan1.png'));
  const paths = [
    '/../outside.png',
    '/.growhouse/token',
    '/api/frames/..%2F..%2Foutside.png/original',
    '/api/plots/d1/0/..%2F..%2Ftoken',
    '/api/plots/d1/0/constructor',
    '/api/frames/2/original',
    '/api/frames/1/original',
  ];
  const statusOf = (path) =>
    new Promise((resolve) =>
      rawGet({ host: '127.0.0.1', port: server.port, path }, (response) => resolve(response.resume().statusCode)),
    );
  expect(await Promise.all(paths.map(statusOf))).toEqual([404, 404, 404, 404, 404, 404, 410]);
});

test('the OpenAPI document has every route, and its references resolve', async () => {
  const document = await (await (await serve(folderWith())).get('/openapi.json')).json();
  const described = Object.entries(document.paths).flatMap(([path, item]) =>
    Object.keys(item).map((method) => `${method.toUpperCase()} ${path.replace(/{(\w+)}/g, ':$1')}`),
  );
  const routes = createApp({ tokens: {} })
    .routes.filter(({ path }) => path.startsWith('/api'))
    .map(({ method, path }) => `${method} ${path}`);
  expect(new Set(described)).toEqual(new Set(routes));
  for (const [, name] of JSON.stringify(document).matchAll(/schemas\/(\w+)/g))
    expect(document.components.schemas[name].type).toBe('object');
});

test('a simulated dish responds to players, and grows on the same after a restart without its pictures', async () => {
  const simulation = { size: 128, spores: 0, step: 20, pace: 0 };
  const grow = async (folder, ...stages) => {
    let server: Awaited<ReturnType<typeof serve>>;
    for (const hours of stages) {
      await server?.close();
      for (const name of readdirSync(folder)) if (name.endsWith('.png')) rmSync(join(folder, name));
      server = await serve(folder, { simulation: { ...simulation, hours } });
      await server.holds(hours / 20 + 1);
      if (hours === 120) expect(readdirSync(folder)).not.toContain('simulated-2000-01-01T00-00-00.png');
      const record = join(folder, 'simulation.json');
      if (hours === 60) writeFileSync(record, `\ufeff${readFileSync(record)}`);
      const seed = { action: 'seed', x: 0.3, y: 0.5, strain: 'cream' } as const;
      await expect(server.house.act(seed)).rejects.toThrow(`the simulation finished at hour ${hours}`);
      expect(await server.house.facts()).toMatchObject({ finished: true, actions: Number(hours > 20) });
      if (hours > 20) continue;
      // With hours to spare, it grows one frame and then waits.
      await server.close();
      server = await serve(folder, { simulation: { ...simulation, hours: 100, pace: 1e9 } });
      await server.holds(3);
      await server.house.act(seed);
    }
    return server;
  };
  const [once, often] = [await grow(folderWith(), 20, 120), await grow(folderWith(), 20, 60, 120)];
  const ground = await once.house.heights('d1');
  expect([
    highest(await once.house.heights('d1', 1)) < 0.005,
    ground.data[32 * 64 + 19] > 0.3,
    ground.data[32 * 64 + 48] < 0.01,
  ]).toEqual([true, true, true]);
  expect(gapBetween(ground, await often.house.heights('d1'))).toBe(0);
  expect([
    (await once.house.facts()).simulated,
    (await once.get('/api/plots/d1/0/raw.jpg')).headers.get('X-Simulated'),
  ]).toEqual([true, 'true']);
});
