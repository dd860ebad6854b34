// The growth tables and chart of `verdure culture frames`.
import { ColonyCounter } from '../../culture/colonies.js';
import { growthChart } from '../../culture/growth-chart.js';
import { type Census, censusOf, colonyHead, colonyLines, gaugeOf, growthTable } from '../../culture/growth-report.js';
import { dishView } from '../../culture/plots.js';
import type { Scan } from '../../culture/scan.js';
import type { Sequence } from '../../culture/sequence.js';
import { type Output, writeOutput } from '../../export/output.js';
import { utf8 } from '../../formats/bytes.js';

export const TABLE_NAMES: readonly string[] = ['colonies.csv', 'growth.csv', 'growth.svg'];

/** Counts each dish's colonies frame by frame. The table of every colony is written as it grows. */
export async function startCounting(
  sequence: Sequence,
  output: Output,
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
  const table = await output.create('colonies.csv');
  await table.write(utf8(colonyHead(unit)));
  return {
    async add(scan: Scan, when: Pick<Census, 'frame' | 'name' | 'hours'>): Promise<void> {
      for (const [dish, gauge] of gauges.entries()) {
        const colonies = counters[dish].count(scan.cover({ id: '', dish, view: gauge.view }));
        const census = censusOf({ ...when, dish }, colonies, gauge);
        censuses.push(census);
        await table.write(utf8(colonyLines(census, colonies, gauge)));
      }
    },
    async finish(): Promise<void> {
      await table.close();
      await writeOutput(output, 'growth.csv', `\ufeff${growthTable(censuses, unit, simulated)}`);
      await writeOutput(output, 'growth.svg', growthChart(censuses, simulated));
    },
  };
}
