import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildContinent, buildContinentFromCode } from './command.js';
import { type Benchmark, median, medianTimes } from './measure.js';
import { simplexHeightmap } from './simplex-peer.js';

export const run: Benchmark = async (report): Promise<void> => {
  const folder = mkdtempSync(join(tmpdir(), 'verdure-bench-'));
  const peaks: number[] = [];
  let builds = 0;
  const build = (resolution: number, ...changes: string[]): number =>
    buildContinent(
      join(folder, `${builds++}`),
      resolution,
      changes.flatMap((change) => ['--set', change]),
    );
  const [peer, whole, quarter, planted, fromCode] = await medianTimes([
    (): unknown => simplexHeightmap(4097),
    (): unknown => build(4097, 'scatter.enabled=false'),
    (): unknown => build(2049, 'simulation=513', 'scatter.enabled=false'),
    (): unknown => peaks.push(build(4097)),
    (): unknown => buildContinentFromCode(join(folder, `${builds++}`), 4097),
  ]);
  rmSync(folder, { recursive: true });
  const seconds = (...times: number[]): string => times.map((time) => `${(time / 1000).toFixed(2)} s`).join(', ');
  report({
    name: 'continent at 4097², in bare simplex-noise heightmaps',
    value: planted / peer,
    unit: 'x',
    atMost: 2.5,
    detail: seconds(planted, peer),
  });
  report({
    name: 'The same without plants',
    value: whole / peer,
    unit: 'x',
    detail: seconds(whole),
  });
  report({
    name: 'The whole of it from code, with build()',
    value: fromCode / peer,
    unit: 'x',
    detail: seconds(fromCode),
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
