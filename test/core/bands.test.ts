import { afterEach, expect, test, vi } from 'vitest';
import { defineLoop, inBands, withBands } from '../../src/core/bands.js';
import { sharedFields, withFields } from '../../src/core/fields.js';
import { createGrid, mapGrid } from '../../src/core/grid.js';
import { KernelModule } from '../../src/core/kernel.js';
import { noiseGrid } from '../../src/core/noise.js';
import { Pool } from '../../src/core/pool.js';
import { blur, displace, resize, slopeOf } from '../../src/core/resample.js';
import { withKernels } from '../../src/core/terrain-kernels.js';
import { sizeOf, windowOver } from '../../src/core/window.js';
import { JOBS } from '../../src/entries/generated/world-jobs.js';
import { generate } from '../../src/entries/node.js';
import { nodeHost } from '../../src/node/host.js';
import { dunes } from '../../src/terrain/dunes.js';
import { hardnessOver } from '../../src/terrain/geology.js';
import { incision } from '../../src/terrain/incision.js';
import { scree } from '../../src/terrain/scree.js';
import { strata } from '../../src/terrain/strata.js';

afterEach(() => {
  vi.restoreAllMocks();
});

// Its rows end in the middle of a vector.
const window = windowOver([6400, 6400], 517);
const noise = (seed) => noiseGrid(window, { seed, wavelength: 900, octaves: 2, warp: 0.1 });
const isSame = (one, other) => Buffer.from(one.buffer).equals(Buffer.from(other.buffer));
const lazyPool = { threads: 3, offer: () => undefined };

/** Its one worker fills every band before the caller can, from the last to the first, which shows up any write past a band's end. */
function backwardsPool(jobs = JOBS) {
  const [offered, failed] = [new Set(), new Set()];
  function offer(name, input) {
    offered.add(name);
    const work = structuredClone(input);
    // Three counters, of the bands taken and ended and of the helpers, come before the bands' flags.
    const bands = work.state.length - 3;
    for (let band = bands - 1; band >= 0; band--) {
      const state = new Int32Array(new SharedArrayBuffer(4 * (4 + band))).fill(band, 0, 1);
      jobs.find((job) => job.name === name).run({ ...work, state });
      work.state[3 + band] = state[3 + band];
      if (!state[3 + band]) failed.add(name);
    }
    work.state.fill(bands, 0, 2);
  }
  return { threads: 2, offer, offered, failed };
}

test('the stencils and the processes give the same bits in bands as in one piece', async () => {
  const bedrock = { seed: 2, scale: 500, contrast: 1 };
  const frame = { seed: 1, seaLevel: 0, size: sizeOf(window), window };
  function erode() {
    const hardness = hardnessOver(window, bedrock);
    let height = mapGrid(blur(displace(noise(1), noise(2), noise(3), 3), 1.2), (value) => 200 + 30 * value);
    for (const [process, parameters] of [[dunes], [incision, { steps: 2 }], [strata], [scree, { steps: 2 }]]) {
      const inputs = Object.fromEntries(Object.entries(process.inputs).map(([name, port]) => [name, port.fallback]));
      const checked = process.parameters.parse(parameters ?? {});
      ({ height } = process.run(checked, { ...inputs, height, hardness, bedrock }, frame));
    }
    return height.data;
  }
  const pool = backwardsPool();
  expect(isSame(await withBands(pool, window, async () => erode()), erode())).toBe(true);
  expect([...pool.failed]).toEqual([]);
  expect([...pool.offered].sort().join()).toBe(
    'displace,dunes,filter,hardness,incision,noise rows,receivers,relax,rests,strata',
  );
});

test('a world large enough for bands has the same bits on one thread and on three', async () => {
  const offer = vi.spyOn(Pool.prototype, 'offer');
  const set = ['simulation=513', 'scatter.enabled=false'];
  const samples = [];
  for (const threads of [1, 3]) {
    const world = await generate('desert', { threads, cache: false, set });
    const [width, height] = world.size;
    const { heights, layers } = world.window({ x: 0, y: 0, width, height, spacing: width / 256 });
    samples.push([heights, ...Object.values(layers)]);
  }
  expect(offer.mock.calls.map(([name]) => name)).toContain('soil');
  expect(samples[0].map((values, i) => isSame(values, samples[1][i]))).not.toContain(false);
});

test('a worker thread writes straight into the field that the caller gets', async () => {
  const pool = new Pool(nodeHost(), 2);
  const { name, outputs, fill } = JOBS.find((job) => job.name === 'rests');
  // On the calling thread, the first band lasts until the worker has filled the last.
  const own = vi.fn((inputs, written, band) => {
    const last = new Int32Array(written.rests.buffer, written.rests.byteOffset, written.rests.length).subarray(-1);
    for (let waits = 0; waits < 3000 && written.rests.at(-1) !== 7; waits++) Atomics.wait(last, 0, last[0], 10);
    fill(inputs, written, band);
  });
  const { rests } = await withBands(pool, window, async () =>
    withFields(() => {
      const { data } = createGrid(window.columns, window.rows);
      return inBands({ name, outputs, fill: own }, { hardness: data, ledges: data, rest: 7 }, window);
    }),
  ).finally(() => pool.close());
  expect(own.mock.calls.length).toBeLessThanOrEqual(1);
  expect(rests.every((value) => value === 7)).toBe(true);
});

test('fields pass between kernels, loops and workers with no copy but the one that takes the result out', async () => {
  const [put, take] = ['put', 'take'].map((method) => vi.spyOn(KernelModule.prototype, method));
  const large = (spy) => spy.mock.calls.filter(([values]) => values.length >= window.columns * window.rows).length;
  const chain = () =>
    withFields(() => {
      const ground = mapGrid(displace(noise(1), noise(2), noise(3), 3), (value) => 100 * value);
      const { data } = slopeOf(resize(blur(ground, 1), window), window.spacing);
      const rests = JOBS.find((job) => job.name === 'rests');
      return inBands(rests, { hardness: data, ledges: ground.data, rest: 1 }, window).rests;
    });
  const expected = chain();
  expect([large(put), large(take)]).toEqual([5, 6]);
  vi.clearAllMocks();
  const result = await withBands(backwardsPool(), window, async () => chain());
  expect([large(put), large(take)]).toEqual([0, 1]);
  expect(result.buffer).toBeInstanceOf(ArrayBuffer);
  expect(isSame(result, expected)).toBe(true);
});

test('a hundred passes, failed ones among them, use the memory of one, and spare earlier results', async () => {
  const [memories, addresses, results] = [new Set(), new Set(), []];
  for (let pass = 0; pass < 100; pass++) {
    const work = async () =>
      withFields(() => {
        const grid = withFields(() => createGrid(window.columns, window.rows, pass));
        memories.add(sharedFields.memory);
        addresses.add(grid.data.byteOffset);
        if (pass % 10 === 9) throw new Error('failed');
        return grid.data.subarray(5, 7);
      });
    results.push(await withBands(lazyPool, window, work).then(String, () => 'failed'));
  }
  expect([memories.size, addresses.size, sharedFields.memory]).toEqual([1, 1, undefined]);
  expect(results).toEqual(results.map((_, pass) => (pass % 10 === 9 ? 'failed' : `${pass},${pass}`)));
});

const numbering = (before) =>
  defineLoop({
    name: 'numbering',
    outputs: { cells: Int32Array },
    fill(_, { cells }, band) {
      before(band);
      for (let i = band.first; i < band.end; i++) cells[i] = i;
    },
  });
const numbered = (pool, loop, shape = window) => withBands(pool, shape, async () => inBands(loop, {}, shape).cells);
const isNumbered = (cells) => cells.every((value, i) => value === i);

test("the caller fills the bands that are too much for a worker's scratch, and meets a loop's own error", async () => {
  const greedy = numbering(() => withKernels((kernels) => kernels.allocate(4e6)));
  const pool = backwardsPool([greedy]);
  expect(isNumbered(await numbered(pool, greedy))).toBe(true);
  expect([...pool.failed]).toEqual(['numbering']);
  const faulty = numbering(({ top }) => {
    if (top > 100) throw new Error('my own fault');
  });
  await expect(numbered(backwardsPool([faulty]), faulty)).rejects.toThrow('my own fault');
});

test('a field too large for the shared memory stays out of it', async () => {
  const loop = numbering(() => undefined);
  const pool = backwardsPool([loop]);
  expect(isNumbered(await numbered(pool, loop, { columns: 2050, rows: 2050 }))).toBe(true);
  expect(pool.offered.size).toBe(0);
});

test('where shared memory is refused, all runs on the calling thread', async () => {
  vi.spyOn(WeakRef.prototype, 'deref').mockReturnValue(undefined);
  vi.spyOn(WebAssembly, 'Memory').mockImplementation(
    class {
      constructor() {
        throw new RangeError('could not allocate memory');
      }
    },
  );
  const pool = backwardsPool();
  expect(isSame(await withBands(pool, window, async () => noise(1).data), noise(1).data)).toBe(true);
  expect(pool.offered.size).toBe(0);
});
