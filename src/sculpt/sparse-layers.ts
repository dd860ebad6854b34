import type { Window } from '../core/window.js';

export const TILE: number = 32;
const TILE_SAMPLES = TILE * TILE;

/** Layers over the parts of a lattice that something has touched; 0 elsewhere. Plain data. */
export interface SparseLayers {
  readonly layers: number;
  /** Where each tile starts in `values`, by its place. */
  readonly starts: Record<string, number>;
  values: Float32Array;
  used: number;
}

export function createTiles(layers: number): SparseLayers {
  return { layers, starts: {}, values: new Float32Array(0), used: 0 };
}

/** Calls `visit` with the key and the window of each tile that `window` meets. */
export function forTiles(window: Window, visit: (key: string, tile: Window) => void): void {
  const { spacing, west, north, columns, rows } = window;
  for (let y = Math.floor((north - rows + 1) / TILE); y * TILE <= north; y++) {
    for (let x = Math.floor(west / TILE); x * TILE < west + columns; x++)
      visit(`${x} ${y}`, { spacing, west: x * TILE, north: (y + 1) * TILE - 1, columns: TILE, rows: TILE });
  }
}

function addTile(tiles: SparseLayers, key: string): number {
  const start = tiles.used;
  tiles.used += tiles.layers * TILE_SAMPLES;
  if (tiles.used > tiles.values.length) {
    const values = new Float32Array(2 * tiles.used);
    values.set(tiles.values);
    tiles.values = values;
  }
  tiles.starts[key] = start;
  return start;
}

function forSharedRows(
  window: Window,
  tile: Window,
  visit: (inWindow: number, inTile: number, count: number) => void,
): void {
  const west = Math.max(window.west, tile.west);
  const count = Math.min(window.west + window.columns, tile.west + TILE) - west;
  const south = Math.max(window.north - window.rows, tile.north - TILE);
  for (let y = Math.min(window.north, tile.north); y > south; y--)
    visit((window.north - y) * window.columns + west - window.west, (tile.north - y) * TILE + west - tile.west, count);
}

export function touches({ starts }: SparseLayers, window: Window): boolean {
  let found = false;
  forTiles(window, (key) => {
    found ||= key in starts;
  });
  return found;
}

export function readTiles({ starts, values }: SparseLayers, layer: number, window: Window): Float32Array {
  const block = new Float32Array(window.columns * window.rows);
  forTiles(window, (key, tile) => {
    if (!(key in starts)) return;
    const first = starts[key] + layer * TILE_SAMPLES;
    forSharedRows(window, tile, (to, from, count) => {
      for (let i = 0; i < count; i++) block[to + i] = values[first + from + i];
    });
  });
  return block;
}

/** As `readTiles` for the 2 x 2 samples from a north-west one, but quick enough to call for each dart. */
export function readCorners(
  { starts, values }: SparseLayers,
  layer: number,
  west: number,
  north: number,
  into: Float32Array,
): void {
  let start: number | undefined;
  for (let corner = 0, lastX = Number.NaN, lastY = Number.NaN; corner < 4; corner++) {
    const column = west + (corner & 1);
    const row = north - (corner >> 1);
    const x = Math.floor(column / TILE);
    const y = Math.floor(row / TILE);
    if (x !== lastX || y !== lastY) start = starts[`${x} ${y}`];
    lastX = x;
    lastY = y;
    const inTile = ((y + 1) * TILE - 1 - row) * TILE + column - x * TILE;
    into[corner] = start === undefined ? 0 : values[start + layer * TILE_SAMPLES + inTile];
  }
}

export function writeLayer(tiles: SparseLayers, layer: number, window: Window, block: Float32Array): void {
  forTiles(window, (key, tile) => {
    const first = (tiles.starts[key] ?? addTile(tiles, key)) + layer * TILE_SAMPLES;
    const { values } = tiles;
    forSharedRows(window, tile, (from, to, count) => {
      for (let i = 0; i < count; i++) values[first + to + i] = block[from + i];
    });
  });
}

/** Each tile's window, in the order in which they were first written. */
export function tileWindows({ starts }: SparseLayers, spacing: number): Window[] {
  return Object.keys(starts).map((key) => {
    const [x, y] = key.split(' ').map(Number);
    return { spacing, west: x * TILE, north: (y + 1) * TILE - 1, columns: TILE, rows: TILE };
  });
}
