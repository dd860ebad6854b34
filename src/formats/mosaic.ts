import { InputError } from '../core/errors.js';
import { bilinear } from '../core/grid.js';
import { boxOfRaster, turnOf } from './geodesy.js';
import { baseNameOf } from './paths.js';
import {
  checkDimensions,
  type GeoTransform,
  type NamedRaster,
  overlapOf,
  type Raster,
  type Region,
  wholeOf,
} from './raster.js';

/** A tile with its first sample, and its steps, in samples of the whole. */
interface Piece {
  readonly tile: Raster;
  readonly column: number;
  readonly row: number;
  readonly stepX: number;
  readonly stepY: number;
}

// In samples: closer than this to the lattice, a tile is copied and not resampled.
const ON_LATTICE = 0.02;

function checkAlike(tiles: readonly NamedRaster[], trait: string, describe: (tile: Raster) => unknown): void {
  const odd = tiles.find((tile) => describe(tile) !== describe(tiles[0]));
  if (odd)
    throw new InputError(
      `${tiles[0].name} and ${odd.name} cannot be joined: they differ in ${trait} (${describe(tiles[0])} and ${describe(odd)})`,
    );
}

/** Moves tiles on by one turn of the globe where that closes the widest gap, as across the antimeridian. */
function unwrapped(frames: GeoTransform[]): GeoTransform[] {
  const turn = turnOf(frames[0].crs) ?? Infinity;
  const wests = frames.map(({ west }) => west).sort((a, b) => a - b);
  const jump = wests.findIndex((west, index) => west - wests[index - 1] > turn * 0.51);
  return jump < 0
    ? frames
    : frames.map((frame) => (frame.west < wests[jump] ? { ...frame, west: frame.west + turn } : frame));
}

function placeByCoordinates(tiles: readonly NamedRaster[]): { pieces: Piece[]; frame: GeoTransform } {
  checkAlike(tiles, 'coordinate system', ({ frame }) =>
    frame?.crs?.kind === 'geographic' ? 'degrees' : (frame?.crs?.name ?? 'local'),
  );
  const frames = unwrapped(tiles.map(({ frame }) => frame as GeoTransform));
  const [stepX, stepY] = (['stepX', 'stepY'] as const).map((key) => Math.min(...frames.map((frame) => frame[key])));
  const finest = frames.find((frame) => frame.stepX === stepX) as GeoTransform;
  const boxes = frames.map((frame, index) => boxOfRaster(frame, tiles[index].columns, tiles[index].rows));
  const outlines = boxes.map(String);
  const twin = outlines.findIndex((outline, index) => outlines.indexOf(outline) < index);
  if (twin >= 0)
    throw new InputError(
      `${tiles[outlines.indexOf(outlines[twin])].name} and ${tiles[twin].name} cover the same ground; name the one that holds the heights, by its path or with member (--member)`,
    );
  const west = finest.west - Math.round((finest.west - Math.min(...boxes.map((box) => box[0]))) / stepX) * stepX;
  const north = finest.north + Math.round((Math.max(...boxes.map((box) => box[3])) - finest.north) / stepY) * stepY;
  const pieces = frames.map((frame, index) => ({
    tile: tiles[index],
    column: (frame.west - west) / stepX,
    row: (north - frame.north) / stepY,
    stepX: frame.stepX / stepX,
    stepY: frame.stepY / stepY,
  }));
  return { pieces, frame: { west, north, stepX, stepY, crs: finest.crs } };
}

/** The x and y in a name such as `height_x0_y1`, or Gaea's `height_y1_x0`. */
function placeInName(path: string): number[] | undefined {
  const name = baseNameOf(path);
  const numbers = (pattern: RegExp): number[] | undefined => pattern.exec(name)?.slice(1).map(Number);
  return numbers(/x(\d+)[_-]?y(\d+)/i) ?? numbers(/y(\d+)[_-]?x(\d+)/i)?.reverse();
}

/** Some terrain tools repeat the samples of shared edges, and some count y from the south. */
async function placeByNames(tiles: readonly NamedRaster[]): Promise<Piece[]> {
  const places = tiles.map(({ name }) => placeInName(name));
  const lost = tiles[places.indexOf(undefined)];
  if (lost)
    throw new InputError(
      `${lost.name} has no coordinates and no name like tile_x0_y0, so it cannot be joined to the other files`,
    );
  checkAlike(tiles, 'size', ({ columns, rows }) => `${columns} x ${rows}`);
  const [xs, ys] = [0, 1].map((axis) => places.map((place) => (place as number[])[axis]));
  const names = places.map(String);
  const twin = names.findIndex((name, index) => names.indexOf(name) < index);
  if (twin >= 0) throw new InputError(`more than one file is tile x${xs[twin]} y${ys[twin]}; list only the heightmaps`);
  const { columns, rows } = tiles[0];
  const seam = async (dx: number, dy: number, from: Partial<Region>, to: Partial<Region>): Promise<number> => {
    let gap = Number.NaN;
    for (const [index, tile] of tiles.entries()) {
      const next = tiles[names.indexOf(`${xs[index] + dx},${ys[index] + dy}`)];
      if (!next) continue;
      const ours = await tile.read({ ...wholeOf(tile), ...from });
      const theirs = await next.read({ ...wholeOf(tile), ...to });
      gap = ours.reduce((sum, value, at) => sum + (Math.abs(value - theirs[at]) || 0), gap || 0);
    }
    return gap;
  };
  const [top, bottom] = [{ rows: 1 }, { row: rows - 1, rows: 1 }];
  const [southwards, northwards] = [await seam(0, 1, bottom, top), await seam(0, 1, top, bottom)];
  const fromSouth = northwards * 2 < southwards;
  const eastwards = await seam(1, 0, { column: columns - 1, columns: 1 }, { columns: 1 });
  const shared = eastwards || Math.min(southwards, northwards) ? 0 : 1;
  const [firstX, firstY] = [Math.min(...xs), fromSouth ? Math.max(...ys) : Math.min(...ys)];
  return tiles.map((tile, index) => ({
    tile,
    column: (xs[index] - firstX) * (columns - shared),
    row: Math.abs(ys[index] - firstY) * (rows - shared),
    stepX: 1,
    stepY: 1,
  }));
}

function isOnLattice({ tile, column, row, stepX, stepY }: Piece): boolean {
  const offsets = [column, row].map((place) => place - Math.round(place));
  const drifts = [(stepX - 1) * tile.columns, (stepY - 1) * tile.rows];
  return [...offsets, ...drifts].every((error) => Math.abs(error) < ON_LATTICE);
}

/** The samples of the whole whose centres lie in a piece's cells. */
function coverOf({ tile, column, row, stepX, stepY }: Piece): Region {
  const [left, top] = [Math.ceil(column - stepX / 2), Math.ceil(row - stepY / 2)];
  const [right, bottom] = [column + (tile.columns - 0.5) * stepX, row + (tile.rows - 0.5) * stepY].map(Math.ceil);
  return { column: left, row: top, columns: right - left, rows: bottom - top };
}

async function readPiece(piece: Piece, part: Region): Promise<Float32Array> {
  const { tile, column, row, stepX, stepY } = piece;
  if (isOnLattice(piece))
    return tile.read({ ...part, column: part.column - Math.round(column), row: part.row - Math.round(row) });
  const [left, top] = [(part.column - column) / stepX, (part.row - row) / stepY];
  const [columns, rows] = [part.columns / stepX, part.rows / stepY].map((count) => Math.ceil(count) + 2);
  const around = { column: Math.floor(left), row: Math.floor(top), columns, rows };
  const needed = overlapOf(around, wholeOf(tile)) as Region;
  const grid = { ...needed, data: await tile.read(needed) };
  const values = new Float32Array(part.columns * part.rows);
  for (let y = 0, at = 0; y < part.rows; y++) {
    for (let x = 0; x < part.columns; x++)
      values[at++] = bilinear(grid, left + x / stepX - needed.column, top + y / stepY - needed.row);
  }
  return values;
}

/** Tiles as one raster on the lattice of the finest. Where they overlap, the finer and then the later one counts. */
export async function joinTiles(tiles: readonly NamedRaster[]): Promise<Raster> {
  checkAlike(tiles, 'the scale of their heights', ({ white, heightRule: { scale = 1, offset = 0, depths } = {} }) => {
    if (scale !== 1 || offset !== 0 || depths) return `${depths ? -scale : scale} m a unit from ${offset} m`;
    return white ? `levels up to ${white}` : 'metres';
  });
  const { pieces, frame } = tiles.every((tile) => tile.frame)
    ? placeByCoordinates(tiles)
    : { pieces: await placeByNames(tiles), frame: undefined };
  pieces.sort((a, b) => Math.round(100 * (b.stepX * b.stepY - a.stepX * a.stepY)));
  const columns =
    Math.round(Math.max(...pieces.map(({ tile, column, stepX }) => column + (tile.columns - 1) * stepX))) + 1;
  const rows = Math.round(Math.max(...pieces.map(({ tile, row, stepY }) => row + (tile.rows - 1) * stepY))) + 1;
  checkDimensions(columns, rows, Infinity);
  const resampled = pieces.filter((piece) => !isOnLattice(piece)).length;
  const notes = new Set(tiles.flatMap((tile) => tile.notes ?? []));
  if (resampled > 0)
    notes.add(`${resampled} of its ${tiles.length} tiles lie on another grid, and were resampled to the finest`);
  const { format, sampleType, white, heightRule, encoding } = tiles[0];
  return {
    ...{ format, sampleType, white, heightRule, encoding, columns, rows, frame },
    notes: [...notes],
    credits: [...new Set(tiles.flatMap((tile) => tile.credits ?? []))],
    async read(region: Region): Promise<Float32Array> {
      const whole = new Float32Array(region.columns * region.rows).fill(Number.NaN);
      for (const piece of pieces) {
        const part = overlapOf(coverOf(piece), region);
        if (!part) continue;
        const values = await readPiece(piece, part);
        for (let y = 0, from = 0; y < part.rows; y++) {
          const to = (part.row + y - region.row) * region.columns + part.column - region.column;
          for (let x = 0; x < part.columns; x++, from++) if (!Number.isNaN(values[from])) whole[to + x] = values[from];
        }
      }
      return whole;
    },
  };
}
