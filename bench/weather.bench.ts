import { generate } from '../src/entries/node.js';
import { erode } from '../src/terrain/erode.js';
import { weather } from '../src/terrain/weather/weather.js';
import { type Benchmark, median } from './measure.js';

const SIMULATION = 2049;
const ROUNDS = 3;

/** Has an operator note the milliseconds of each of its runs. */
function timesOf(operator: { run(...given: never[]): unknown }): number[] {
  const times: number[] = [];
  const { run } = operator;
  operator.run = async (...given): Promise<unknown> => {
    const start = performance.now();
    const result = await run(...given);
    times.push(performance.now() - start);
    return result;
  };
  return times;
}

export const run: Benchmark = async (report): Promise<void> => {
  const times = [erode, weather].map(timesOf);
  const recipe = { simulation: SIMULATION, steps: [{ op: 'weather' as const }], scatter: { enabled: false } };
  for (let round = 0; round < ROUNDS; round++) await generate(recipe, { cache: false });
  const [eroding, weathering] = times.map(median);
  report({
    name: `weather at ${SIMULATION}², in default erosions of that grid`,
    value: weathering / eroding,
    unit: 'x',
    atMost: 1,
    detail: `${Math.round(weathering)} ms against ${Math.round(eroding)} ms`,
  });
};
