import { join } from 'node:path';
import { createGrid, type Grid } from '../core/grid.js';
import { Crops } from '../learn/dcgan/crops.js';
import { SIDE } from '../learn/dcgan/shape.js';
import { Draws } from '../learn/draws.js';
import { distinctPairs, diversityOf } from '../learn/evaluation/diversity.js';
import { spectrumGap, spectrumOf } from '../learn/evaluation/spectrum.js';
import { meanOf } from '../learn/evaluation/statistics.js';
import { encodeSheet, stretch } from '../learn/pictures.js';
import { sampleMaps } from '../learn/sampling.js';
import { resolveSettings } from '../learn/training/open-course.js';
import { DivergenceError } from '../learn/training/trainer.js';
import { nodeCodecs } from '../node/codecs.js';
import { checkTarget, hasCheckpoint } from '../node/learn-target.js';
import { writeWhole } from '../node/write-whole.js';
import { formatTable } from './learn-table.js';
import { prepareTraining, type TrainingOptions, trainVisibly } from './learn-train.js';
import { printJson, warn } from './terminal.js';

interface Row {
  readonly batch: number;
  readonly rate: number;
  readonly steps: number;
  readonly diverged: boolean;
  /** To the spectrum of the validation ground, in decibels. */
  readonly spectrumGap?: number;
  readonly mse?: number;
  readonly ssim?: number;
}

const [MAPS, PAIRS, SHOWN] = [100, 1000, 8];

function tableOf(rows: readonly Row[]): string[][] {
  const cells = rows.map(({ batch, rate, steps, spectrumGap, mse, ssim }) =>
    [batch, rate, steps, spectrumGap?.toFixed(1) ?? 'diverged', mse?.toFixed(0) ?? '', ssim?.toFixed(3) ?? ''].map(
      String,
    ),
  );
  return [['batch', 'rate', 'steps', 'spectrum gap (dB)', 'MSE', 'SSIM'], ...cells];
}

export async function sweep(
  files: readonly string[],
  options: TrainingOptions & { batches: number[]; rates: number[]; images: number },
): Promise<void> {
  const runs = options.batches.flatMap((batch) =>
    options.rates.map((rate) => {
      const out = join(options.out, `batch-${batch}-rate-${rate}.model`);
      const resume = options.resume === true && hasCheckpoint(out);
      checkTarget(out, resume);
      return {
        out,
        resume,
        settings: resolveSettings({ ...options, batch, rate }),
        steps: Math.ceil(options.images / batch),
        checkpointEvery: 500,
      };
    }),
  );
  const prepared = await prepareTraining(files, options);
  const { cell, seaLevel, seed } = runs[0].settings;
  const draws = new Draws(seed, 'sweep');
  const crops = new Crops(prepared.surveys, cell, seaLevel);
  const real = crops.draw('validation', MAPS, draws);
  const [realSpectrum, pairs] = [spectrumOf(real), distinctPairs(MAPS, PAIRS, draws)];
  const rows: Row[] = [];
  const pictures: Grid[][] = [];
  for (const run of runs) {
    const { batch, rate } = run.settings;
    const label = `batch ${batch}, rate ${rate}: `;
    const result = await trainVisibly({ ...prepared, crops, ...run }, label).catch((error) => {
      if (!(error instanceof DivergenceError)) throw error;
      warn(label + error.message);
    });
    if (result && result.steps < run.steps)
      throw new Error('Interrupted. Run the same command with --resume to continue.');
    const maps = result ? sampleMaps(result.model, 0, MAPS, SIDE, seed) : undefined;
    const diversity = maps && diversityOf(maps, pairs);
    const scores = diversity && {
      spectrumGap: spectrumGap(spectrumOf(maps), realSpectrum),
      mse: meanOf(diversity.mse),
      ssim: meanOf(diversity.ssim),
    };
    rows.push({ batch, rate, steps: run.steps, diverged: !result, ...scores });
    pictures.push(maps?.slice(0, SHOWN).map(stretch) ?? [createGrid(SIDE, SIDE)]);
    await writeWhole(
      join(options.out, 'sweep.csv'),
      tableOf(rows)
        .map((row) => `${row.join(',')}\n`)
        .join(''),
    );
    await writeWhole(
      join(options.out, 'sweep.png'),
      encodeSheet([...pictures, real.slice(0, SHOWN).map(stretch)], nodeCodecs),
    );
  }
  if (options.json) printJson({ images: options.images, runs: rows });
  else
    console.log(
      `${formatTable(tableOf(rows))}\n\n${join(options.out, 'sweep.png')} has a row for each run, then one of real ground.`,
    );
}
