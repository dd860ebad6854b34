import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildContinent } from './command.js';
import { type Benchmark, medianTimes } from './measure.js';

const RESOLUTION = 4097;

/** Six of them cover the whole map, or all of its land. */
const STEPS = [
  { op: 'warp', amount: 150 },
  { op: 'curve' },
  { op: 'layer', source: { type: 'noise', height: 600 }, at: [15_000, 22_000], size: 8000, rotation: 30 },
  { op: 'terrace', step: 60, uneven: 0.6, sharpness: 0.8, mask: 'smoothstep(15, 30, slope)' },
  { op: 'smooth', radius: 300, mask: 'smoothstep(120, 20, height)' },
  { op: 'sharpen', radius: 200, amount: 0.3 },
  { op: 'formula', height: 'height + 4 * noise(400)' },
  { op: 'crater', at: [24_000, 18_000], radius: 1500 },
  { op: 'flatten', at: [18_000, 15_000], radius: 500 },
  { op: 'lake', at: [21_000, 24_000], radius: 800 },
];

/** With the eight defaults, these make 16. */
const MATERIALS = {
  moss: { colour: '#4a6b2f', where: 'smoothstep(25, 40, slope) * smoothstep(0.4, 0.8, wetness)' },
  mud: { colour: '#54432e', where: 'smoothstep(0.7, 0.9, wetness) * smoothstep(4, 2, slope)' },
  chalk: { colour: '#e8e4d8', where: 'smoothstep(40, 50, slope) * smoothstep(200, 100, height)' },
  lava: { colour: '#201a18', where: 'smoothstep(3000, 2000, hypot(x - 24000, y - 18000))' },
  clay: { colour: '#a56a48', where: 'smoothstep(400, 250, precipitation) * smoothstep(3, 1, slope)' },
  ice: { colour: '#cfe4f0', where: 'smoothstep(-6, -9, temperature)' },
  heath: { colour: '#6b4f63', where: 'smoothstep(0.3, 0.6, noise(900)) * smoothstep(300, 600, height)' },
  beds: {
    ramp: { over: 'height', colours: ['#b5653a', '#d9a066'], between: [0, 60], repeat: true },
    where: 'slope > 45',
  },
};

const CRATERS = [{ op: 'stamps', count: 5000, sizes: [80, 3000], bias: 3 }];

export const run: Benchmark = async (report): Promise<void> => {
  const folder = mkdtempSync(join(tmpdir(), 'verdure-bench-'));
  let builds = 0;
  const build = (keys: object) => (): unknown =>
    buildContinent(
      join(folder, `${builds++}`),
      RESOLUTION,
      Object.entries(keys).flatMap(([key, value]) => ['--set', `${key}=${JSON.stringify(value)}`]),
    );
  const cases = [{}, { steps: STEPS, materials: MATERIALS }, { steps: STEPS }, { steps: CRATERS }];
  const [plain, directed, stepped, stamped] = await medianTimes(cases.map(build), 3);
  rmSync(folder, { recursive: true });
  const ratio = (name: string, time: number, atMost?: number): void =>
    report({
      name,
      value: time / plain,
      unit: 'x',
      atMost,
      detail: [time, plain].map((each) => `${(each / 1000).toFixed(2)} s`).join(', '),
    });
  ratio('continent at 4097² with ten steps and 16 materials', directed, 1.25);
  ratio('The same with the ten steps alone', stepped);
  ratio('The same with 5,000 craters alone', stamped);
};
