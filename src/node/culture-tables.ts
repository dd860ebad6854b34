// The growth tables and chart of `verdure culture frames`.
import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ColonyCounter } from '../culture/colonies.js';
import { growthChart } from '../culture/growth-chart.js';
import { type Census, censusOf, colonyHead, colonyLines, gaugeOf, growthTable } from '../culture/growth-report.js';
import { dishView } from '../culture/plots.js';
import type { Scan } from '../culture/scan.js';
import type { Sequence } from '../culture/sequence.js';
import { writeWhole } from './write-whole.js';

/** Counts each dish's colonies frame by frame. The table of every colony is written as it grows. */
export async function startCounting(
  sequence: Sequence,
  out: string,
  diameter: number,
): Promise<{
  add(scan: Scan, when: Pick<Census, 'frame' | 'name' | 'hours'>): Promise<void>;
  finish(): Promise<void>;
}> {
  const { dishes, frames, simulated } = sequence;
  const unit = dishes[0].floor ? 'mm' : 'px';
  const gauges = dishes.map((dish) => gaugeOf(dish, dishView(dish, frames[0], 512, 1024), diameter));
  const counters = dishes.map(() => new ColonyCounter());
  const censuses: Census[] = [];
  await writeWhole(join(out, 'colonies.csv'), colonyHead(unit));
  return {
    async add(scan: Scan, when: Pick<Census, 'frame' | 'name' | 'hours'>): Promise<void> {
      for (const [dish, gauge] of gauges.entries()) {
        const colonies = counters[dish].count(scan.cover({ id: '', dish, view: gauge.view }));
        const census = censusOf({ ...when, dish }, colonies, gauge);
        censuses.push(census);
        await appendFile(join(out, 'colonies.csv'), colonyLines(census, colonies, gauge));
      }
    },
    async finish(): Promise<void> {
      await writeWhole(join(out, 'growth.csv'), `\ufeff${growthTable(censuses, unit, simulated)}`);
      await writeWhole(join(out, 'growth.svg'), growthChart(censuses, simulated));
    },
  };
}
