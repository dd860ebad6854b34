import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import * as z from 'zod';
import { Pool } from '../src/core/pool.js';
import { sampleSource } from '../src/core/source.js';
import { windowOver } from '../src/core/window.js';
import { perlinMap } from '../src/learn/evaluation/perlin.js';
import { learnedOptions, openLearned } from '../src/learn/source.js';
import { openTask, resolveSettings } from '../src/learn/training/open-task.js';
import { Trainer } from '../src/learn/training/trainer.js';
import { openRuntime } from '../src/node/onnx-runtime.js';
import { type Benchmark, type Figure, medianTimes } from './measure.js';

const BATCH = 16;
const THREADS = Math.min(2, availableParallelism());

/** The threads are the built package's, so it runs that. */
async function samplingSeconds(side: number, threads: number): Promise<number> {
  const { nodeHost }: typeof import('../src/node/host.js') = await import(
    new URL('../dist/node/host.js', import.meta.url).href
  );
  const host = nodeHost();
  const pool = new Pool(host, threads);
  const size = [side, side] as const;
  let seed = 0;
  const sample = async (): Promise<unknown> => {
    const context = { seed: seed++, size, seaLevel: 0, role: 'base', host, warn: console.warn } as const;
    return sampleSource(await openLearned(z.object(learnedOptions).parse({}), context), windowOver(size, 1025), pool);
  };
  const [time] = await medianTimes([sample]);
  await pool.close();
  return time / 1000;
}

async function openTrainer(width: number): Promise<Trainer> {
  const survey = { name: 'noise', landform: 'noise', grid: perlinMap(1, 700), size: [63_000, 63_000] as const };
  for (const [i, height] of survey.grid.data.entries()) survey.grid.data[i] = 2000 + 30 * height;
  return new Trainer(openTask(resolveSettings({ width, batch: BATCH }), [survey]), await openRuntime('cpu', THREADS));
}

async function advance(trainer: Trainer, steps: number): Promise<void> {
  for (let step = 0; step < steps; step++) await trainer.advance();
}

/** Our steps include cutting the crops; PyTorch's are fed random numbers. */
async function trainingRatio(python: string, width: number, steps: number): Promise<Figure> {
  const script = fileURLToPath(new URL('peers/dcgan.py', import.meta.url));
  const peer = spawn(python, [script, ...[width, BATCH, THREADS].map(String)], { stdio: ['pipe', 'pipe', 'inherit'] });
  const answers = createInterface(peer.stdout)[Symbol.asyncIterator]();
  const trainer = await openTrainer(width);
  const infrastructure = [
    (): Promise<void> => advance(trainer, steps),
    async (): Promise<void> => {
      peer.stdin.write(`${steps}\n`);
      if ((await answers.next()).done) throw new Error('PyTorch stopped early');
    },
  ];
  await medianTimes(infrastructure, 1);
  const [ours, theirs] = (await medianTimes(infrastructure)).map((time) => (1000 * steps * BATCH) / time);
  peer.stdin.end();
  await trainer.release();
  const detail = `${ours.toFixed(0)} against ${theirs.toFixed(0)} images/s`;
  return { name: `training at width ${width}, against PyTorch`, value: ours / theirs, unit: 'x', atLeast: 0.7, detail };
}

async function memoryGrowth(): Promise<Figure> {
  const trainer = await openTrainer(16);
  const peaks = [0, 0];
  for (let step = 0; step < 300; step++) {
    await trainer.advance();
    const half = Number(step >= 150);
    peaks[half] = Math.max(peaks[half], process.memoryUsage.rss() / 1e6);
  }
  await trainer.release();
  const detail = `${peaks[1].toFixed(0)} against ${peaks[0].toFixed(0)} MB`;
  return {
    name: 'peak memory in steps 151 to 300, against 1 to 150',
    value: peaks[1] / peaks[0],
    unit: 'x',
    atMost: 1.1,
    detail,
  };
}

export const run: Benchmark = async (report, skip) => {
  report({
    name: 'sampling 1025² of alps at 60 m, two threads',
    value: await samplingSeconds(1024 * 60, THREADS),
    unit: 's',
    atMost: 1,
  });
  report({ name: 'the same on one thread', value: await samplingSeconds(1024 * 60, 1), unit: 's' });
  report({ name: 'sampling 1025² of a 400 km world', value: await samplingSeconds(400_000, THREADS), unit: 's' });
  report(await memoryGrowth());
  const python = join(process.env.VERDURE_PEERS ?? '', 'pytorch/bin/python');
  if (!existsSync(python)) return skip('PyTorch is not at $VERDURE_PEERS/pytorch (conda-forge: pytorch-cpu)');
  report(await trainingRatio(python, 32, 5));
  report(await trainingRatio(python, 64, 2));
};
