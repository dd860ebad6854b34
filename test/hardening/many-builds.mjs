// Runs builds of every outcome in the current folder, and prints what the process still holds. Needs --expose-gc.
import { getEventListeners } from 'node:events';
import { existsSync, mkdirSync, openSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { build } from '../../dist/entries/node.js';

const [WARM_UP, BUILDS] = [20, Number(process.argv[2])];
const off = { enabled: false };
const TINY = {
  size: [2000, 125],
  simulation: 65,
  resolution: 17,
  base: { type: 'patch', height: 90 },
  refine: off,
  erosion: off,
  scatter: off,
};
const PLANTED = { defaults: false, budget: 'none', assets: { post: { external: true, density: 1 } } };
const HEADER = 'ncols 3\nnrows 3\nxllcorner 0\nyllcorner 0\ncellsize 500\n';
writeFileSync('whole.asc', `${HEADER}1 2 3\n4 50 6\n7 8 9\n`);
writeFileSync('short.asc', `${HEADER}1 2 3\n`);

// Node opens these two on first use, which would be by the first worker.
for (const stream of [process.stdout, process.stderr]) stream.write('');

let threads = 0;
let warnings = 0;
process.on('worker', (worker) => {
  threads++;
  worker.on('exit', () => threads--);
});
// Node closes a forgotten file when it collects it, and only warns.
process.on('warning', () => warnings++);
const lasting = new AbortController();
const worlds = [];

function stopAt(step) {
  const stop = new AbortController();
  return { signal: stop.signal, onProgress: (progress) => progress.step === step && stop.abort(new Error('stopped')) };
}

function takeName() {
  mkdirSync('out', { recursive: true });
  writeFileSync('out/rivers.geojson', 'mine');
}

function failLate({ step }) {
  if (step === 'rasters') throw new Error('the caller failed');
}

/** How each build should end, its recipe and its options. */
const KINDS = [
  ['built', {}, () => ({})],
  ['built', { scatter: PLANTED }, () => ({})],
  ['built', { base: { type: 'file', path: 'whole.asc' } }, () => ({ tile: 16 })],
  ['built', { seed: 1 }, () => ({ cache: true })],
  ['stopped', {}, () => stopAt('water')],
  ['stopped', { scatter: PLANTED }, () => stopAt('rasters')],
  ['stopped', {}, () => ({ ...stopAt('tiles'), tile: 16 })],
  ['short.asc', { base: { type: 'file', path: 'short.asc' } }, () => ({})],
  ['no record of writing', {}, () => ({ onProgress: takeName })],
  ['the caller failed', { scatter: PLANTED }, () => ({ onProgress: failLate })],
];
/** Every fortieth build has the slower stages too. */
const strokes = [{ brush: 'grow', points: [[500, 60]], steps: 4, swarm: 4 }];
const FULL = { base: { type: 'noise' }, refine: {}, erosion: {}, strokes, sites: [{ at: [1000, 60] }] };
/** Threads are slow to start, so only one build of each outcome has them. */
const THREADED = [WARM_UP + 1, WARM_UP + 5, WARM_UP + 7];

async function run(index) {
  const [expected, recipe, options] = KINDS[index % KINDS.length];
  const usual = { out: 'out', threads: THREADED.includes(index) ? 2 : 1, cache: false, signal: lasting.signal };
  const result = await build(
    { ...TINY, seed: index, ...recipe, ...(index % 40 === 0 && FULL) },
    { ...usual, ...options() },
  ).catch((error) => error);
  if (!(result.message ?? 'built').includes(expected)) throw new Error(`build ${index}: ${result.stack ?? 'built'}`);
  if (result.world) worlds.push(new WeakRef(result.world));
  if (existsSync('out') && readdirSync('out').some((name) => name.includes('staging')))
    throw new Error(`build ${index} left its staging folder`);
  rmSync('out', { recursive: true, force: true });
  return result.world;
}

async function held() {
  for (let pass = 0; pass < 3; pass++) await sleep(20).then(gc);
  const { heapUsed, external } = process.memoryUsage();
  return {
    heap: heapUsed,
    arrays: external,
    worlds: worlds.filter((world) => world.deref()).length,
    threads,
    files: existsSync('/dev/fd') ? readdirSync('/dev/fd').length : 0,
    handles: process.getActiveResourcesInfo().length,
    listeners: getEventListeners(lasting.signal, 'abort').length + process.eventNames().length,
    warnings,
  };
}

async function growthDuring(work) {
  const before = await held();
  await work();
  return Object.fromEntries(Object.entries(await held()).map(([name, count]) => [name, count - before[name]]));
}

async function runAll(from, to) {
  for (let index = from; index < to; index++) await run(index);
}

await runAll(0, WARM_UP);
const growth = await growthDuring(() => runAll(WARM_UP, BUILDS));

// The same meter, on one leak of each kind.
const kept = [];
const leaked = await growthDuring(async () => {
  kept.push(
    await run(10),
    new Worker('setInterval(() => {}, 1000)', { eval: true }),
    setInterval(() => {}, 1000),
  );
  lasting.signal.addEventListener('abort', () => {});
  openSync('whole.asc');
});
await kept[1].terminate();
clearInterval(kept[2]);
console.log(JSON.stringify({ growth, leaked }));
