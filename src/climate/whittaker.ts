import * as z from 'zod';
import { quantity } from '../core/parameter.js';

const MAX_EDGES = 31;

export const biomeName = z.string().min(1).max(60).meta({ title: 'biome' });

export const tableSchema = z
  .strictObject({
    temperature: z
      .array(quantity('°C', -60, 60, 'Border between two rows.'))
      .max(MAX_EDGES)
      .describe('Rising borders between the rows.'),
    precipitation: z
      .array(quantity('mm a year', 0, 20000, 'Border between two columns.'))
      .max(MAX_EDGES)
      .describe('Rising borders between the columns.'),
    cells: z
      .array(z.array(biomeName).max(MAX_EDGES + 1))
      .max(MAX_EDGES + 1)
      .describe('Biome names: rows from cold to hot, each from dry to wet.'),
  })
  .superRefine((table, context) => {
    const refuse = (path: (string | number)[], message: string): void =>
      context.addIssue({ code: 'custom', path, message });
    for (const axis of ['temperature', 'precipitation'] as const) {
      if (table[axis].some((edge, i) => i > 0 && edge <= table[axis][i - 1]))
        refuse([axis], 'each border must be greater than the one before');
    }
    const [rows, columns] = [table.temperature.length + 1, table.precipitation.length + 1];
    if (table.cells.length !== rows)
      refuse(['cells'], `expected ${rows} rows, one more than the temperature borders, but got ${table.cells.length}`);
    for (const [index, row] of table.cells.entries()) {
      if (row.length !== columns)
        refuse(
          ['cells', index],
          `expected ${columns} names, one more than the precipitation borders, but got ${row.length}`,
        );
    }
  });

/** A discretised Whittaker diagram. */
export type BiomeTable = z.output<typeof tableSchema>;

function band(edges: readonly number[], value: number): number {
  let index = 0;
  while (index < edges.length && value >= edges[index]) index++;
  return index;
}

export function biomeAt(table: BiomeTable, temperature: number, precipitation: number): string {
  return table.cells[band(table.temperature, temperature)][band(table.precipitation, precipitation)];
}
