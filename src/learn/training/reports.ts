import type { Codecs } from '../../core/host.js';
import { series } from '../filters.js';
import type { Model } from '../model.js';
import { encodeContactSheet, shade, stretch } from '../pictures.js';
import { sampleMaps } from '../sampling.js';
import type { HistoryEntry } from './checkpoint.js';
import type { TrainingTask } from './task.js';

const CURVES = [
  ['generator', '#2a7d46'],
  ['discriminator', '#b8541d'],
  ['validation', '#3559b8'],
] as const;
const PLOT = { left: 50, top: 30, width: 720, height: 300 };

/** The same latents at every step, so that grids show progress; the last pictures of each row are real ground. */
export function sampleContactSheet(task: TrainingTask, model: Model, codecs: Codecs): Uint8Array {
  const [made, real] = model.network === 'dcgan' ? [8, 2] : [3, 1];
  const examples = task.examples(model.network === 'dcgan' ? 3 * real : real);
  if (model.network === 'seamless') {
    const rows = examples.map((row, landform) => [...sampleMaps(model, landform, made, row[0].columns, 1), ...row]);
    return encodeContactSheet(
      rows.map((row) => row.map((grid) => shade(grid, model.cell))),
      codecs,
    );
  }
  const maps = sampleMaps(model, 0, 3 * made, 0, 1);
  const rows = series(3).map((i) => [
    ...maps.slice(i * made, (i + 1) * made),
    ...examples[0].slice(i * real, (i + 1) * real),
  ]);
  return encodeContactSheet(
    rows.flatMap((row) => [row.map(stretch), row.map((grid) => shade(grid, model.cell))]),
    codecs,
  );
}

export function lossTable(history: readonly HistoryEntry[]): string {
  const rows = history.map((entry) => [entry.step, ...CURVES.map(([name]) => entry[name]?.toPrecision(5) ?? '')]);
  return [['step', ...CURVES.map(([name]) => name)], ...rows].map((row) => `${row.join(',')}\n`).join('');
}

export function lossChart(history: readonly HistoryEntry[]): string {
  const { left, top, width, height } = PLOT;
  const lastStep = history.at(-1)?.step ?? 1;
  const highest = Math.ceil(
    history.reduce((most, entry) => Math.max(most, ...CURVES.map(([name]) => entry[name] ?? 0)), 1),
  );
  const x = (step: number): string => (left + (width * step) / lastStep).toFixed(1);
  const y = (loss: number): string => (top + height * (1 - loss / highest)).toFixed(1);
  const grid = series(5, 0, 0.25).map(
    (share) =>
      `<path d="M${left} ${y(share * highest)}h${width}" stroke="#ddd"/>` +
      `<text x="${left - 6}" y="${y(share * highest)}" dy="4" text-anchor="end">${share * highest}</text>` +
      `<text x="${x(share * lastStep)}" y="${top + height + 18}" text-anchor="middle">${Math.round(share * lastStep)}</text>`,
  );
  const curves = CURVES.map(([name, colour], i) => {
    const points = history.flatMap(({ step, [name]: loss }) => (loss === undefined ? [] : [`${x(step)},${y(loss)}`]));
    return `<polyline points="${points.join(' ')}" fill="none" stroke="${colour}" stroke-width="1.5"/><text x="${left + 110 * i}" y="18" fill="${colour}">${name}</text>`;
  });
  return [
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 800 370" font-family="sans-serif" font-size="12">',
    '<rect width="800" height="370" fill="white"/>',
    ...grid,
    ...curves,
    `<text x="${left + width / 2}" y="365" text-anchor="middle">step</text>`,
    '</svg>\n',
  ].join('\n');
}
