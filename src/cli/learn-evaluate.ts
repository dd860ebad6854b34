import { InputError } from '../core/errors.js';
import { type Evaluation, evaluate, type SetScores } from '../learn/evaluation/evaluate.js';
import type { Summary } from '../learn/evaluation/statistics.js';
import { loadModel } from '../learn/model.js';
import { landformIndex } from '../learn/sampling.js';
import { nodeFiles } from '../node/files.js';
import { loadSurveys } from '../tasks/learn/surveys.js';
import { formatTable } from './learn-table.js';
import { printJson, warn } from './terminal.js';

interface EvaluateOptions {
  readonly model: string;
  readonly landform?: string;
  readonly maps: number;
  readonly pairs?: number;
  readonly walkable: number;
  readonly seed: number;
  readonly inputCell?: number;
  readonly json?: boolean;
}

function spread({ mean, deviation }: Summary, digits: number): string {
  return `${mean.toFixed(digits)} ± ${deviation.toFixed(digits)}`;
}

function describe({ maps, pairs, cell, bands, sets, nearest, paper }: Evaluation, walkable: number): string {
  const present = [sets.model, sets.perlin, ...(sets.real ? [sets.real] : [])];
  const row = (name: string, cellOf: (set: SetScores) => string): string[] => [name, ...present.map(cellOf)];
  const measure = (key: 'mse' | 'ssim', digits: number): string[][] => [
    row(key.toUpperCase(), (set) => spread(set[key], digits)),
    row('  median', (set) => set[key].median.toFixed(digits)),
    ['  in the paper', paper.model[key].toFixed(digits), paper.perlin[key].toFixed(digits)],
    row('  rank-sum z, model against', ({ rankSum }) =>
      rankSum
        ? `${rankSum[key].z.toFixed(1)} (p ${rankSum[key].p < 0.001 ? '< 0.001' : rankSum[key].p.toFixed(3)})`
        : '',
    ),
  ];
  const table = formatTable([
    ['', 'model', 'Perlin noise', 'real crops'].slice(0, present.length + 1),
    ...measure('mse', 0),
    ...measure('ssim', 3),
    ...bands.map(([long, short], band) =>
      row(`Power, ${short} to ${long} m (dB)`, (set) => spread(set.spectrum[band], 1)),
    ),
    row(`Walkable, up to ${walkable}°`, (set) => `${(100 * set.walkable).toFixed(1)}%`),
  ]);
  const names = {
    model: "the model's maps",
    validation: 'real ground that it never saw',
    copies: 'training crops, as a control',
  } as const;
  const copying = nearest
    ? formatTable([
        ['Gap to the nearest training crop (m)', 'median', 'least'],
        ...(['model', 'validation', 'copies'] as const).map((key) => [
          `  ${names[key]}`,
          nearest[key].median.toFixed(1),
          nearest[key].least.toFixed(1),
        ]),
      ])
    : 'Give the training files to compare with real crops and to look for copying.';
  return `${maps} maps of 64 x 64 samples, ${cell} m apart; ${pairs} distinct pairs; mean ± standard deviation.\n\n${table}\n\n${copying}`;
}

export async function evaluateModel(files: readonly string[], options: EvaluateOptions): Promise<void> {
  const { maps, seed, walkable } = options;
  const model = await loadModel(options.model, nodeFiles());
  if (model.network === 'dcgan' && options.landform !== undefined)
    throw new InputError(
      `${options.model} is the paper's network, which has no landforms. Leave out --landform, or add --model landforms.`,
    );
  const landform = model.network === 'seamless' ? landformIndex(model, options.landform) : 0;
  const { surveys } = await loadSurveys(files, { inputCell: options.inputCell, warn });
  // Given all of a model's files, compare each landform with its own.
  const own = surveys.filter(
    (survey) => model.network === 'seamless' && survey.landform === model.landforms[landform].name,
  );
  const pairs = options.pairs ?? Math.min(10_000, (maps * (maps - 1)) / 2);
  const result = evaluate(model, own.length > 0 ? own : surveys, { landform, maps, pairs, seed, walkable }, (step) =>
    console.error(`${step}...`),
  );
  if (options.json) printJson(result);
  else console.log(describe(result, walkable));
}
