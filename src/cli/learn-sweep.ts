import { join } from 'node:path';
import { createGrid, type Grid } from '../core/grid.js';
import { OutputFiles } from '../disk/output-files.js';
import { Crops } from '../learn/dcgan/crops.js';
import { SIDE } from '../learn/dcgan/shape.js';
import { Draws } from '../learn/draws.js';
import { distinctPairs, diversityOf } from '../learn/evaluation/diversity.js';
import { spectrumGap, spectrumOf } from '../learn/evaluation/spectrum.js';
import { meanOf } from '../learn/evaluation/statistics.js';
import { encodeContactSheet, stretch } from '../learn/pictures.js';
import { sampleMaps } from '../learn/sampling.js';
import { resolveSettings } from '../learn/training/open-task.js';
import { DivergenceError } from '../learn/training/trainer.js';
import { nodeCodecs } from '../node/codecs.js';
import { checkTarget, hasCheckpoint } from '../tasks/learn/target.js';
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
      return {
        out,
        resume,
        settings: resolveSettings({ ...options, batch, rate }),
        steps: Math.ceil(options.images / batch),
        checkpointEvery: 500,
      };
    }),
  );
  const output = new OutputFiles(options.force);
  const [table, sheet] = [join(options.out, 'sweep.csv'), join(options.out, 'sweep.png')];
  for (const { out, resume } of runs) await checkTarget(out, resume, output);
  const prepared = await prepareTraining(files, options, output);
  await output.check([table, sheet]);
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
    const lines = tableOf(rows).map((row) => `${row.join(',')}\n`);
    await output.write([
      { path: table, content: lines.join('') },
      { path: sheet, content: encodeContactSheet([...pictures, real.slice(0, SHOWN).map(stretch)], nodeCodecs) },
    ]);
  }
  if (options.json) printJson({ images: options.images, runs: rows });
  else console.log(`${formatTable(tableOf(rows))}\n\n${sheet} has a row for each run, then one of real ground.`);
}
