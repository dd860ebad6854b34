import { describe, expect, it } from 'vitest';
import { Crops } from '../../src/learn/dcgan/crops.js';
import { generateMaps } from '../../src/learn/dcgan/generator.js';
import { dcganGraph } from '../../src/learn/dcgan/networks.js';
import { Draws } from '../../src/learn/draws.js';
import { spectrumGap, spectrumOf } from '../../src/learn/evaluation/spectrum.js';
import { countOf } from '../../src/learn/graph/tensor.js';
import { sampleMaps } from '../../src/learn/sampling.js';
import { DetailNetwork } from '../../src/learn/seamless/detail-network.js';
import { SIDE, seamlessGraph } from '../../src/learn/seamless/networks.js';
import { FEATURES } from '../../src/learn/seamless/shape.js';
import { decodeCheckpoint, encodeCheckpoint } from '../../src/learn/training/checkpoint.js';
import { openTask, resolveSettings } from '../../src/learn/training/open-task.js';
import { Trainer } from '../../src/learn/training/trainer.js';
import { largestGap, ridges, runOnce, runtime } from './support.js';

const surveys = [ridges()];
const tasks = {
  dcgan: openTask(resolveSettings({ width: 8, batch: 8, rate: 0.001 }), surveys),
  seamless: openTask(resolveSettings({ network: 'seamless', width: 16, batch: 4, cell: 90 }), surveys),
};

async function train(trainer, steps) {
  while (trainer.step < steps) await trainer.advance();
  return trainer;
}

it("defaults to the paper's settings", () => {
  expect(resolveSettings({})).toMatchObject({ network: 'dcgan', batch: 16, rate: 0.0002, width: 64 });
  expect(() => resolveSettings({ width: 12 })).toThrow(/--width/);
  expect(() => resolveSettings({ batch: 1024 })).toThrow(/at most 256/);
});

describe.each(Object.entries(tasks))('%s', (_, task) => {
  it('continues from a checkpoint as if never stopped', async () => {
    const unbroken = await train(new Trainer(task, runtime), 10);
    const first = await train(new Trainer(task, runtime), 5);
    const bytes = encodeCheckpoint({ settings: task.settings, ground: ['a'], step: 5, history: [] }, first.state);
    const { state, progress } = decodeCheckpoint(bytes, 'c', task, { ground: ['a'] });
    const resumed = await train(new Trainer(task, runtime, state, progress.step), 10);
    for (const name of Object.keys(unbroken.state))
      expect(largestGap(resumed.state[name], unbroken.state[name]), name).toBe(0);
    expect(() => decodeCheckpoint(bytes, 'c', task, { ground: ['b'] })).toThrow(/other ground/);
  }, 60_000);
});

describe("the paper's network", () => {
  const task = tasks.dcgan;

  it('learns: its spectrum comes to that of ground that it never saw', async () => {
    const real = spectrumOf(new Crops(surveys, 90).draw('validation', 16, new Draws(1, 'real')));
    const trainer = await train(new Trainer(task, runtime), 1);
    const gap = () => spectrumGap(spectrumOf(sampleMaps(task.model(trainer.state), 0, 16, 64, 1)), real);
    const before = gap();
    await train(trainer, 120);
    expect(gap()).toBeLessThan(0.6 * before);
  }, 120_000);

  it('gives the same maps on the kernels as in ONNX Runtime', async () => {
    const { state } = await train(new Trainer(task, runtime), 3);
    const z = new Draws(1, 'z').normals(4 * 100);
    const graph = dcganGraph(8, 4);
    const { fakes, ...statistics } = await runOnce({ fakes: graph.fakes, ...graph.statistics }, { ...state, z });
    for (const [name, values] of Object.entries(statistics)) state[`running:${name}`] = values;
    const maps = generateMaps(
      { ...task.model(state), meanHeight: 0, halfRange: 1 },
      [0, 1, 2, 3].map((i) => z.subarray(100 * i, 100 * i + 100)),
    );
    expect(largestGap(fakes, new Float32Array(fakes.length))).toBeGreaterThan(0.2);
    expect(
      largestGap(
        maps.flatMap(({ data }) => [...data]),
        fakes,
      ),
    ).toBeLessThan(1e-5);
  });
});

describe('the seamless network', () => {
  const task = tasks.seamless;
  const trainer = new Trainer(task, runtime);
  const side = SIDE - 2;

  it('learns: its error on ground that it never saw falls', async () => {
    const before = await trainer.validate();
    // Later the discriminator makes it trade some of that error for texture.
    await train(trainer, 45);
    expect(await trainer.validate()).toBeLessThan(0.9 * before);
  }, 120_000);

  it('gives the same detail on the kernels as in ONNX Runtime', async () => {
    const { state } = await train(trainer, 10);
    const { inputs } = task.prepare(1, state);
    const { generator, learned: detail } = seamlessGraph(1, 16, 2);
    const averaged = Object.fromEntries(generator.names.map((name) => [name, state[`averaged:${name}`]]));
    const wanted = (await runOnce({ detail }, { ...inputs, ...averaged })).detail.subarray(
      0,
      countOf(detail.shape.slice(1)),
    );
    // The first crop of step 1 is of level 2.
    const found = new DetailNetwork(task.model(state), [0]).run(
      2,
      inputs.features.subarray(0, side * side * FEATURES),
      { columns: SIDE, rows: SIDE },
      1,
    );
    expect(largestGap(wanted, new Float32Array(wanted.length))).toBeGreaterThan(0.2);
    expect(largestGap(found, wanted)).toBeLessThan(1e-4);
  });

  it('has no favourite direction: turned features give turned detail', async () => {
    const network = new DetailNetwork(task.model((await train(trainer, 10)).state), [0]);
    const features = new Draws(1, 'features').normals(side * side * FEATURES);
    // A quarter turn clockwise: east becomes south, and a cell's quarters move round.
    const from = (i, length) => (length - 1 - (i % length)) * length + Math.floor(i / length);
    const channels = [1, 0, 2, 3, 4, 5, 6, 7, 10, 8, 11, 9];
    const turned = features.map(
      (_, i) =>
        (i % FEATURES ? 1 : -1) * features[from(Math.floor(i / FEATURES), side) * FEATURES + channels[i % FEATURES]],
    );
    const [plain, result] = [features, turned].map((given) => network.run(0, given, { columns: SIDE, rows: SIDE }, 1));
    expect(
      largestGap(
        result,
        plain.map((_, i) => plain[from(i, Math.sqrt(plain.length))]),
      ),
    ).toBeLessThan(1e-4);
    expect(largestGap(result, plain)).toBeGreaterThan(0.1);
  });
});
