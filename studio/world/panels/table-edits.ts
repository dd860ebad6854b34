import { type BiomeTable, biomeAt, climateIn, defaultTable } from 'verdure/internal';

export type ClimateAxis = 'temperature' | 'precipitation';

const BEYOND_THE_ENDS = { temperature: 5, precipitation: 500 };

export function bandOf(edges: readonly number[], value: number): number {
  return edges.filter((edge) => value >= edge).length;
}

function withBands(
  table: BiomeTable,
  axis: ClimateAxis,
  edges: number[],
  change: <Item>(bands: Item[]) => Item[],
): BiomeTable {
  return { ...table, [axis]: edges, cells: axis === 'temperature' ? change(table.cells) : table.cells.map(change) };
}

/** Cuts a row or a column in two, which changes no biome until one half is painted. */
export function split(table: BiomeTable, axis: ClimateAxis, band: number): BiomeTable {
  const edges = table[axis];
  const step = BEYOND_THE_ENDS[axis];
  const low = edges[band - 1] ?? (axis === 'precipitation' ? 0 : (edges[band] ?? 15) - 2 * step);
  const high = edges[band] ?? low + 2 * step;
  return withBands(table, axis, edges.toSpliced(band, 0, (low + high) / 2), (bands) =>
    bands.toSpliced(band, 0, bands[band]),
  );
}

/** Gives a row's or a column's climates to the one before it, or the first one's to the next. */
export function removed(table: BiomeTable, axis: ClimateAxis, band: number): BiomeTable {
  return withBands(table, axis, table[axis].toSpliced(Math.max(0, band - 1), 1), (bands) => bands.toSpliced(band, 1));
}

/** Gives a biome's cells back to the default biomes of their climates. */
export function without(table: BiomeTable, biome: string): BiomeTable {
  const cells = table.cells.map((names, row) =>
    names.map((name, column) => (name === biome ? biomeAt(defaultTable(), ...climateIn(table, row, column)) : name)),
  );
  return { ...table, cells };
}

export function painted(table: BiomeTable, row: number, column: number, name: string): BiomeTable {
  return { ...table, cells: table.cells.with(row, table.cells[row].with(column, name)) };
}
