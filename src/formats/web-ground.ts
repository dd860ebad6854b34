import { InputError } from '../core/errors.js';
import { bilinear, createGrid, type Grid } from '../core/grid.js';
import { clamp } from '../core/maths.js';
import { type Warning, warningInto } from '../core/warnings.js';
import { fillVoids } from './fill-voids.js';
import { boxOfRaster, metresPerDegree } from './geodesy.js';
import { SAMPLE_LIMIT } from './raster.js';
import { findSpikes, leastSpikeOn } from './spikes.js';
import { totalsOf } from './values.js';
import { type AreaPlan, tilePosition } from './web-area.js';

/** A tile's heights with NaN for voids, or undefined if the set has none there. */
export type TileLoader = (zoom: number, x: number, y: number) => Promise<Grid | undefined>;

export interface WebGround {
  readonly grid: Grid;
  readonly tiles: number;
  readonly warnings: Warning[];
}

/** How many zooms up a missing tile's ground is looked for. */
const FALLBACK_ZOOMS = 5;
// In tiles: a pixel, so that interpolation at the edge has both its neighbours.
const MARGIN = 1 / 256;

/** Fills a tile's voids from the quarter of its parent that it covers. */
function patched(tile: Grid | undefined, parent: Grid, x: number, y: number): Grid {
  const { columns, data } = tile ?? createGrid(parent.columns, parent.rows, Number.NaN);
  const scale = parent.columns / columns / 2;
  for (let at = 0; at < data.length; at++) {
    if (!Number.isNaN(data[at])) continue;
    const [column, row] = [(x & 1) * columns + (at % columns), (y & 1) * columns + Math.floor(at / columns)];
    data[at] = bilinear(parent, (column + 0.5) * scale - 0.5, (row + 0.5) * scale - 0.5);
  }
  return { columns, rows: columns, data };
}

/** Asks for each tile once, and takes whole missing tiles and wide voids from lower zooms. */
function withFallback(load: TileLoader, deepest: number, counts: { missing: number }): TileLoader {
  const known = new Map<string, Promise<Grid | undefined>>();
  const complete: TileLoader = async (zoom, x, y) => {
    const tile = await load(zoom, x, y);
    if (tile && tile.data.length - totalsOf(tile.data).count < tile.columns) return tile;
    if (zoom === deepest) counts.missing++;
    const parent = zoom > Math.max(0, deepest - FALLBACK_ZOOMS) ? await once(zoom - 1, x >> 1, y >> 1) : undefined;
    return parent ? patched(tile, parent, x, y) : tile;
  };
  const once: TileLoader = (zoom, x, y) => {
    const key = `${zoom}/${x}/${y}`;
    if (!known.has(key)) known.set(key, complete(zoom, x, y));
    return known.get(key) as Promise<Grid | undefined>;
  };
  return once;
}

function joined(tiles: readonly (Grid | undefined)[], across: number, side: number): Grid {
  if (tiles.length * side * side > SAMPLE_LIMIT * 1.1)
    throw new InputError(`${tiles.length} tiles of ${side} pixels are too many to join; choose a lower zoom`);
  const whole = createGrid(across * side, (tiles.length / across) * side, Number.NaN);
  for (const [index, tile] of tiles.entries()) {
    if (!tile) continue;
    if (tile.columns !== side)
      throw new InputError(`the server's tiles differ in size: ${side} and ${tile.columns} pixels`);
    const first = Math.floor(index / across) * side * whole.columns + (index % across) * side;
    for (let row = 0; row < side; row++)
      whole.data.set(tile.data.subarray(row * side, (row + 1) * side), first + row * whole.columns);
  }
  return whole;
}

/** Joins and repairs the tiles under an area, then samples them on its grid. `onProgress` hears of tiles done and due. */
export async function groundOfTiles(
  plan: AreaPlan,
  load: TileLoader,
  onProgress?: (done: number, total: number) => void,
): Promise<WebGround> {
  const { frame, columns, rows, zoom } = plan;
  const [west, south, east, north] = boxOfRaster(frame, columns, rows);
  const count = 1 << zoom;
  const [left, top] = tilePosition(west, north, zoom).map((position) => Math.floor(position - MARGIN));
  const [right, bottom] = tilePosition(east, south, zoom).map((position) => Math.floor(position + MARGIN));
  const firstY = Math.max(0, top);
  const across = right - left + 1;
  const total = across * (Math.min(count - 1, bottom) - firstY + 1);
  const counts = { missing: 0, done: 0 };
  const loadWhole = withFallback(load, zoom, counts);
  const tiles = await Promise.all(
    Array.from({ length: total }, async (_, index) => {
      const [x, y] = [(left + (index % across) + 2 * count) % count, firstY + Math.floor(index / across)];
      const tile = await loadWhole(zoom, x, y);
      onProgress?.(++counts.done, total);
      return tile;
    }),
  );
  const side = tiles.find((tile) => tile?.data.some((value) => !Number.isNaN(value)))?.columns;
  if (!side)
    throw new InputError(
      `the server has no tiles for this area, at zoom ${zoom} or the zooms just above; check the place, the URL and any access token`,
    );

  const whole = joined(tiles, across, side);
  const voids = whole.data.length - totalsOf(whole.data).count;
  const spikes = findSpikes(whole, leastSpikeOn((360 * metresPerDegree((north + south) / 2)[0]) / count / side));
  for (const at of spikes) whole.data[at] = Number.NaN;
  fillVoids(whole);

  const grid = createGrid(columns, rows);
  const xs = Float64Array.from(
    { length: columns },
    (_, column) => (tilePosition(west + column * frame.stepX, 0, zoom)[0] - left) * side - 0.5,
  );
  for (let row = 0; row < rows; row++) {
    const y = clamp(tilePosition(0, north - row * frame.stepY, zoom)[1] - firstY, 0, count) * side - 0.5;
    for (let column = 0; column < columns; column++) grid.data[row * columns + column] = bilinear(whole, xs[column], y);
  }
  const warnings: Warning[] = [];
  const warn = warningInto(warnings);
  if (counts.missing > 0)
    warn(
      `${counts.missing} of ${total} tiles were missing or black; lower zooms stand in where they have data`,
      'file-repaired',
    );
  if (voids > 0) warn(`filled ${voids} pixels that have no data`, 'voids-filled');
  if (spikes.length > 0) warn(`removed ${spikes.length} lone spikes`, 'file-repaired');
  return { grid, tiles: total, warnings };
}
