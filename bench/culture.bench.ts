import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import sharp from 'sharp';
import { hash } from '../src/core/hash.js';
import { isSquarePlot } from '../src/culture/plots.js';
import { SimulatedDish } from '../src/culture/simulation/dish.js';
import { GrowHouse } from '../src/growhouse/client.js';
import { serveGrowHouse } from '../src/growhouse/server.js';
import { CLI } from './command.js';
import { type Benchmark, medianTimes } from './measure.js';

type Report = Parameters<Benchmark>[0];

const SHARP = JSON.stringify(fileURLToPath(new URL('../package.json', import.meta.url)));
const [WIDTH, HEIGHT] = [9000, 13_000];
/** The simulator's picture at this size has a dish of 4,200 pixels; the margin that is cut off holds its label. */
const [SCALED, CELL] = [4402, 4300];
const ONLY_HEIGHTS = ['--plot', 'all', '--no-count', '--no-preview'];

/** Six simulated dishes, enlarged, with a scanner's grain. */
async function writeScan(dish: SimulatedDish, path: string): Promise<void> {
  const { columns, rows, samples } = dish.picture();
  const margin = (SCALED - CELL) >> 1;
  const cell = await sharp(samples, { raw: { width: columns, height: rows, channels: 3 } })
    .resize(SCALED, SCALED)
    .extract({ left: margin, top: margin, width: CELL, height: CELL })
    .raw()
    .toBuffer();
  for (let i = 0; i < cell.length; i++) cell[i] = Math.min(255, cell[i] + (hash(dish.hours, (i / 3) | 0) % 7));
  const scan = Buffer.alloc(3 * WIDTH * HEIGHT, 146);
  for (let index = 0; index < 6; index++) {
    const [left, top] = [150 + (index % 2) * 4400, 30 + (index >> 1) * 4320];
    for (let row = 0; row < CELL; row++)
      cell.copy(scan, 3 * ((top + row) * WIDTH + left), 3 * row * CELL, 3 * (row + 1) * CELL);
  }
  await sharp(scan, { raw: { width: WIDTH, height: HEIGHT, channels: 3 } })
    .jpeg({ quality: 92, optimiseCoding: false })
    .toFile(path);
}

/** Runs Node in the folder, and gives its peak memory in MB. */
function peakOf(folder: string, ...args: string[]): number {
  const printed = execFileSync(process.execPath, ['--require', './peak.cjs', ...args], {
    cwd: folder,
    encoding: 'utf8',
    stdio: 'pipe',
  });
  return Number(printed.trim().split('\n').at(-1)) / 1024;
}

async function converting(folder: string, report: Report): Promise<void> {
  writeFileSync(join(folder, 'peak.cjs'), "process.on('exit', () => console.log(process.resourceUsage().maxRSS));");
  const decode = `require('module').createRequire(${SHARP})('sharp')('late.jpg').raw().toBuffer()`;
  let peak = 0;
  const ours = (): void => {
    peak = Math.max(peak, peakOf(folder, CLI, 'culture', 'frames', 'late.jpg', '--out', 'out', ...ONLY_HEIGHTS));
  };
  const [time, bare] = await medianTimes([ours, () => peakOf(folder, '-e', decode)], 3);
  const count = readdirSync(join(folder, 'out')).filter((name) => name.endsWith('.png')).length;
  const detail = `${count} PNG files in ${time.toFixed(0)} ms; sharp ${bare.toFixed(0)} ms; whole commands`;
  report({
    name: "a 9000 x 13000 scan to heightmaps, against sharp's decode",
    value: count === 222 ? time / bare : Number.NaN,
    unit: 'x',
    atMost: 4,
    detail,
  });
  report({ name: 'its peak memory', value: peak, unit: 'MB', atMost: 1000 });

  mkdirSync(join(folder, 'many'));
  const peaks = [3, 8].map((frames) => {
    for (let frame = 0; frame < frames; frame++)
      copyFileSync(join(folder, frame ? 'late.jpg' : 'early.jpg'), join(folder, 'many', `${frame}.jpg`));
    return peakOf(folder, CLI, 'culture', 'frames', 'many', '--out', 'out', '--plot', 'd1p19');
  });
  report({
    name: 'peak memory for 8 such frames',
    value: peaks[1],
    unit: 'MB',
    atMost: 1000,
    detail: `${peaks[0].toFixed(0)} MB for 3`,
  });
}

async function serving(folder: string, report: Report): Promise<void> {
  const watched = join(folder, 'house');
  mkdirSync(watched);
  let onReady = (): void => undefined;
  const add = (name: string, as: string): Promise<number> =>
    new Promise((resolve) => {
      onReady = (): void => resolve(performance.now());
      copyFileSync(join(folder, name), join(watched, as));
    });
  const server = await serveGrowHouse(watched, { port: 0, poll: 50, onFrame: () => onReady(), warn: console.error });
  await add('early.jpg', '1.jpg');
  const house = new GrowHouse(server.url);
  const plots = (await house.facts()).plots.filter(isSquarePlot);
  // These ask for events and for the whole scan, and never read a byte.
  const stalled = ['events?frames=0', 'frames/0/original'].map((path) => {
    const socket = connect(Number(new URL(server.url).port), '127.0.0.1').on('error', () => undefined);
    socket.pause().write(`GET /api/${path} HTTP/1.1\r\nHost: localhost\r\n\r\n`);
    return socket;
  });
  const stops: (() => void)[] = [];
  const connected: Promise<unknown>[] = [];
  const arrivals = plots.map(
    ({ id }) =>
      new Promise<number>((arrive) => {
        const onFrame = ({ index }: { index: number }): Promise<void> =>
          fetch(`${server.url}/api/plots/${id}/${index}/height.png`).then(async (response) => {
            const whole = response.ok && (await response.arrayBuffer()).byteLength > 0;
            arrive(whole ? performance.now() : Number.NaN);
          });
        connected.push(new Promise((onStatus) => stops.push(house.listen({ frames: 1, onFrame, onStatus }))));
      }),
  );
  await Promise.all(connected);
  const start = performance.now();
  const ready = await add('late.jpg', '2.jpg');
  const slowest = Math.max(...(await Promise.all(arrivals))) - ready;
  const detail = `the clients share the server's thread; the scan took ${(ready - start).toFixed(0)} ms to be ready`;
  report({
    name: `the last of ${plots.length} clients has its plot, beside two stalled`,
    value: slowest / 1000,
    unit: 's',
    atMost: 5,
    detail,
  });
  const pack =
    readdirSync(watched, { recursive: true, encoding: 'utf8' }).find((name) => name.endsWith('1.pack')) ?? '';
  report({ name: "the server's store for that frame", value: statSync(join(watched, pack)).size / 1e6, unit: 'MB' });
  for (const stop of stops) stop();
  for (const socket of stalled) socket.destroy();
  await server.close();
}

export const run: Benchmark = async (report) => {
  const folder = mkdtempSync(join(tmpdir(), 'verdure-culture-'));
  try {
    const dish = new SimulatedDish({ seed: 1, size: 1024, spores: 12 });
    await writeScan(dish, join(folder, 'early.jpg'));
    dish.grow(150);
    await writeScan(dish, join(folder, 'late.jpg'));
    await converting(folder, report);
    await serving(folder, report);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
};
