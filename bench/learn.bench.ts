import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { z } from 'zod';
import { windowOver } from '../src/core/window.js';
import { perlinMap } from '../src/learn/evaluation/perlin.js';
import { learnedOptions, openLearned } from '../src/learn/source.js';
import { openCourse, resolveSettings } from '../src/learn/training/open-course.js';
import { Trainer } from '../src/learn/training/trainer.js';
import { nodeCodecs } from '../src/node/codecs.js';
import { nodeFiles } from '../src/node/files.js';
import { openRuntime } from '../src/node/onnx-runtime.js';
import { type Benchmark, type Figure, medianTimes } from './measure.js';

const BATCH = 16;
const THREADS = Math.min(2, availableParallelism());

async function samplingSeconds(side: number): Promise<number> {
  const host = { files: nodeFiles(), codecs: nodeCodecs, cores: 1 };
  const size = [side, side] as const;
  let seed = 0;
  const sample = async (): Promise<unknown> => {
    const context = { seed: seed++, size, seaLevel: 0, role: 'base', host, warn: console.warn } as const;
    return (await openLearned(z.object(learnedOptions).parse({}), context)).sample(windowOver(size, 1025));
  };
  return (await medianTimes([sample], 3))[0] / 1000;
}

async function openTrainer(width: number): Promise<Trainer> {
  const survey = { name: 'noise', landform: 'noise', grid: perlinMap(1, 700), size: [63_000, 63_000] as const };
  for (const [i, height] of survey.grid.data.entries()) survey.grid.data[i] = 2000 + 30 * height;
  return new Trainer(openCourse(resolveSettings({ width, batch: BATCH }), [survey]), await openRuntime('cpu', THREADS));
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
  const works = [
    (): Promise<void> => advance(trainer, steps),
    async (): Promise<void> => {
      peer.stdin.write(`${steps}\n`);
      if ((await answers.next()).done) throw new Error('PyTorch stopped early');
    },
  ];
  await medianTimes(works, 1);
  const [ours, theirs] = (await medianTimes(works)).map((time) => (1000 * steps * BATCH) / time);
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
    name: 'sampling 1025² of alps at 60 m, one thread',
    value: await samplingSeconds(1024 * 60),
    unit: 's',
    atMost: 1,
  });
  report({ name: 'sampling 1025² of an 8 km world', value: await samplingSeconds(8000), unit: 's' });
  report({ name: 'sampling 1025² of a 400 km world', value: await samplingSeconds(400_000), unit: 's' });
  report(await memoryGrowth());
  const python = join(process.env.VERDURE_PEERS ?? '', 'pytorch/bin/python');
  if (!existsSync(python)) return skip('PyTorch is not at $VERDURE_PEERS/pytorch (conda-forge: pytorch-cpu)');
  report(await trainingRatio(python, 32, 5));
  report(await trainingRatio(python, 64, 2));
};
