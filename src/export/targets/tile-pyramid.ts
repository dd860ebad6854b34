// One tile's pictures, and how four tiles become the one above them.
import type { Codecs } from '../../core/host.js';
import type { Job } from '../../core/pool.js';
import { encodePng } from '../../formats/png-writer.js';
import { PAINT_LAYERS } from '../../world/biome-types.js';
import type { Terrain } from '../../world/world-pass.js';
import { DEEP_WATER } from './ground-colour.js';
import { interleave, samplePart } from './sample-part.js';
import { type Part, restoreSums, type Sheet } from './sheet.js';
import type { Coding } from './surface.js';

export const TILE: number = 512;
/** The pyramids, and what the red, green and blue of all but the first hold. */
export const PYRAMIDS = ['height', 'colour', 'layers0', 'layers1', 'layers2'] as const;
export const BANDS: readonly string[] = ['red', 'green', 'blue', ...PAINT_LAYERS, 'water'];
const FIRST_LAYER = 3;

export interface Pixels {
  readonly side: number;
  readonly heights: Float32Array;
  /** In the order of BANDS. */
  readonly bands: readonly Uint8Array[];
}

export interface EncodedTile {
  /** In the order of PYRAMIDS. */
  readonly pngs: readonly Uint8Array[];
  readonly halved: Pixels;
}

/** What lies outside the world: deep water over sand at its lowest height. */
export function emptyPixels(floor: number): Pixels {
  const fills = [...DEEP_WATER, ...PAINT_LAYERS.map((_, layer) => (layer === 0 ? 255 : 0)), 255];
  return {
    side: TILE,
    heights: new Float32Array(TILE * TILE).fill(floor),
    bands: fills.map((fill) => new Uint8Array(TILE * TILE).fill(fill)),
  };
}

/** Copies rows of `columns` values into a tile, as far as they fit. */
export function paste(
  tile: Pixels,
  { heights, bands }: Omit<Pixels, 'side'>,
  columns: number,
  left: number,
  top: number,
): void {
  const [width, height] = [Math.min(columns, TILE - left), Math.min(heights.length / columns, TILE - top)];
  const targets = [tile.heights, ...tile.bands];
  for (const [index, values] of [heights, ...bands].entries())
    for (let row = 0; row < height; row++)
      targets[index].set(values.subarray(row * columns, row * columns + width), (top + row) * TILE + left);
}

function halve<Values extends Float32Array | Uint8Array>(values: Values, half: Values, rounding: number): Values {
  for (let row = 0, to = 0; row < TILE; row += 2)
    for (let i = row * TILE; i < (row + 1) * TILE; i += 2)
      half[to++] = (values[i] + values[i + 1] + values[i + TILE] + values[i + TILE + 1]) / 4 + rounding;
  return half;
}

function codesOf(heights: Float32Array, { low, step }: Coding): Uint32Array {
  const codes = new Uint32Array(heights.length);
  for (let i = 0; i < codes.length; i++) codes[i] = (heights[i] - low) / step + 0.5;
  return codes;
}

function encodeTile({ heights, bands }: Pixels, coding: Coding, codecs: Codecs): EncodedTile {
  const codes = codesOf(heights, coding);
  const packed = new Uint8Array(3 * codes.length);
  for (let i = 0; i < codes.length; i++) {
    packed[3 * i] = codes[i] >> 16;
    packed[3 * i + 1] = codes[i] >> 8;
    packed[3 * i + 2] = codes[i];
  }
  const pictures = [packed, ...PYRAMIDS.slice(1).map((_, index) => interleave(bands.slice(3 * index, 3 * index + 3)))];
  const count = (TILE * TILE) / 4;
  const halved = {
    side: TILE / 2,
    heights: halve(heights, new Float32Array(count), 0),
    bands: bands.map((band) => halve(band, new Uint8Array(count), 0.5)),
  };
  restoreSums(halved.bands.slice(FIRST_LAYER, FIRST_LAYER + PAINT_LAYERS.length));
  const layout = { columns: TILE, rows: TILE, channels: 3, depth: 8 } as const;
  return { pngs: pictures.map((pixels) => encodePng(pixels, layout, codecs)), halved };
}

export interface TileRequest {
  readonly terrain: Terrain;
  readonly sheet: Sheet;
  /** The samples in the tile, and one more to the east and south. */
  readonly part: Part;
  /** The pixel of the part's first sample. */
  readonly left: number;
  readonly top: number;
  readonly coding: Coding;
}

export interface DeepestTile extends EncodedTile {
  /** Of the request's part. */
  readonly codes: Uint32Array;
  readonly pools: Float32Array;
}

/** A tile of the deepest zoom, straight from the window pass. */
export const tileJob: Job<TileRequest, DeepestTile> = {
  name: 'tile',
  run({ terrain, sheet, part, left, top, coding }: TileRequest, codecs: Codecs): DeepestTile {
    const { heights, layers, pools, colours, wetness } = samplePart(terrain, sheet, part);
    const tile = emptyPixels(terrain.heightRange[0]);
    paste(tile, { heights, bands: [...colours(), ...layers, wetness()] }, part.columns, left, top);
    return { ...encodeTile(tile, coding, codecs), codes: codesOf(heights, coding), pools };
  },
};

export const parentTileJob: Job<{ pixels: Pixels; coding: Coding }, EncodedTile> = {
  name: 'parent tile',
  run: ({ pixels, coding }, codecs) => encodeTile(pixels, coding, codecs),
};
