import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Benchmark, median, medianTimes } from './measure.js';
import { simplexHeightmap } from './simplex-peer.js';

const CLI = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const PRINT_PEAK = 'data:text/javascript,process.on("exit",()=>console.log(process.resourceUsage().maxRSS))';

/** Runs the command line from its start to its exit, and gives its peak memory in MB. */
function buildContinent(out: string, resolution: number, changes: readonly string[]): number {
  const flags = [
    '--out',
    out,
    '--resolution',
    `${resolution}`,
    '--threads',
    '2',
    '--no-cache',
    ...changes.flatMap((change) => ['--set', change]),
  ];
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    ['--import', PRINT_PEAK, CLI, 'build', 'continent', ...flags],
    { encoding: 'utf8' },
  );
  if (status !== 0) throw new Error(stderr);
  return Number(stdout.trim().split('\n').at(-1)) / 1024;
}

export const run: Benchmark = async (report): Promise<void> => {
  const folder = mkdtempSync(join(tmpdir(), 'verdure-bench-'));
  const peaks: number[] = [];
  let builds = 0;
  const build = (resolution: number, ...changes: string[]): number =>
    buildContinent(join(folder, `${builds++}`), resolution, changes);
  const [peer, plain, whole, quarter] = await medianTimes([
    (): unknown => simplexHeightmap(4097),
    (): unknown => build(4097, 'erosion.enabled=false', 'water.rivers=0', 'water.lakes=none'),
    (): unknown => peaks.push(build(4097)),
    (): unknown => build(2049, 'simulation=513'),
  ]);
  rmSync(folder, { recursive: true });
  const seconds = (...times: number[]): string => times.map((time) => `${(time / 1000).toFixed(2)} s`).join(', ');
  report({
    name: 'continent at 4097², in bare simplex-noise heightmaps',
    value: whole / peer,
    unit: 'x',
    atMost: 2.5,
    detail: seconds(whole, peer),
  });
  report({
    name: 'The same without erosion, rivers and lakes',
    value: plain / peer,
    unit: 'x',
    atMost: 2,
    detail: seconds(plain),
  });
  report({ name: 'Peak memory of the whole build', value: median(peaks), unit: 'MB', atMost: 1000 });
  // From 513² to 1025² and from 2049² to 4097², n log n grows at least 4.36 times.
  report({
    name: 'Time for four times the cells, in both passes',
    value: whole / quarter,
    unit: 'x',
    atMost: 4.36,
    detail: seconds(quarter),
  });
};
