/**
 * A rectangle of the lattice of one spacing, which passes through the origin.
 * Sample (column, row) lies at x = (west + column) * spacing, y = (north - row) * spacing.
 * Whole-number corners give a place the same coordinates in every window that holds it.
 */
export interface Window {
  readonly spacing: number;
  readonly west: number;
  readonly north: number;
  readonly columns: number;
  readonly rows: number;
}

/** East-west and north-south, in metres. */
export type Size = readonly [number, number];

/** The whole map with `resolution` samples on its longer side; the shorter is rounded to whole cells. */
export function windowOver(size: Size, resolution: number): Window {
  const spacing = Math.max(...size) / (resolution - 1);
  const [columns, rows] = size.map((side) => Math.max(1, Math.round(side / spacing)) + 1);
  return { spacing, west: 0, north: rows - 1, columns, rows };
}

export function sizeOf({ spacing, columns, rows }: Window): Size {
  return [(columns - 1) * spacing, (rows - 1) * spacing];
}

export function grow(window: Window, margin: number): Window {
  const { spacing, west, north, columns, rows } = window;
  return {
    spacing,
    west: west - margin,
    north: north + margin,
    columns: columns + 2 * margin,
    rows: rows + 2 * margin,
  };
}

/** The window as strips of at most `rows` rows, from north to south. */
export function stripsOf(window: Window, rows: number): Window[] {
  const count = Math.ceil(window.rows / rows);
  const each = Math.ceil(window.rows / count);
  const strips: Window[] = [];
  for (let row = 0; row < window.rows; row += each) {
    strips.push({ ...window, north: window.north - row, rows: Math.min(each, window.rows - row) });
  }
  return strips;
}

/** The same extent at half the spacing. */
export function doubled({ spacing, west, north, columns, rows }: Window): Window {
  return { spacing: spacing / 2, west: 2 * west, north: 2 * north, columns: 2 * columns - 1, rows: 2 * rows - 1 };
}

/** The whole map with at most `resolution` samples a side, and no more than `finest` has. */
export function coarser(finest: Window, resolution: number): Window {
  return Math.max(finest.columns, finest.rows) <= resolution ? finest : windowOver(sizeOf(finest), resolution);
}
