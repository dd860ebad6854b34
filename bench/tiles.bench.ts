import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildContinent } from './command.js';
import { type Benchmark, medianTimes } from './measure.js';
import { finishTimes, measureFarm, TILE } from './tiles-farm.js';

/** Builds at this size take too long for five rounds. */
const ROUNDS = 1;
const [SMALL, LARGE] = [4097, 16_385];

async function measureScaling(folder: string, report: Parameters<Benchmark>[0]): Promise<void> {
  const peaks = new Map<number, number>();
  const tiled = (resolution: number) => (): unknown =>
    peaks.set(resolution, buildContinent(join(folder, `${resolution}`), resolution, ['--tile', `${TILE}`]));
  const [small, large] = await medianTimes([tiled(SMALL), tiled(LARGE)], ROUNDS);
  report({
    name: `Time a sample at ${LARGE}², against ${SMALL}²`,
    value: large / LARGE ** 2 / (small / SMALL ** 2),
    unit: 'x',
    atMost: 1.2,
    detail: `${(large / 1000).toFixed(1)} s, ${(small / 1000).toFixed(1)} s`,
  });
  // The world pass and the plants cost the same at any size, and could hide tiles that grow slower.
  const [few, many] = [SMALL, LARGE].map((resolution) => {
    const times = finishTimes(join(folder, `${resolution}`)).slice(1);
    return (times[times.length - 1] - times[0]) / (times.length - 1);
  });
  const detail = `${many.toFixed(0)} ms a tile, ${few.toFixed(0)} ms`;
  report({ name: 'The same for the tiles alone', value: many / few, unit: 'x', atMost: 1.2, detail });
  report({ name: `Peak memory at ${LARGE}²`, value: peaks.get(LARGE) as number, unit: 'MB', atMost: 1500 });
}

export const run: Benchmark = async (report, skip): Promise<void> => {
  const folder = mkdtempSync(join(tmpdir(), 'verdure-bench-'));
  try {
    if (spawnSync('redis-server', ['--version']).error) skip('redis-server is not on the PATH');
    else await measureFarm(folder, report);
    await measureScaling(folder, report);
  } finally {
    rmSync(folder, { recursive: true });
  }
};
