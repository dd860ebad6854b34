// One tile's pictures, and how four tiles become the one above them.
import type { Codecs } from '../../core/host.js';
import type { Job } from '../../core/pool.js';
import { encodePng } from '../../formats/png-writer.js';
import type { Region } from '../../formats/raster.js';
import type { Terrain } from '../../world/terrain.js';
import type { DerivedJob, TileFile } from '../tiling.js';
import { interleave, samplePart } from './sample-part.js';
import type { Coding } from './surface.js';
import { restoreSums, type TargetGrid } from './target-grid.js';
import { DEEP_WATER } from './water-look.js';

export const TILE_PIXELS: number = 512;
const FIRST_LAYER = 3;

/** What the red, green and blue of all pyramids but the first hold. The last picture's spare channels are black. */
export function bandNames(materials: readonly string[]): string[] {
  return ['red', 'green', 'blue', ...materials, 'water'];
}

export function pyramidNames(layerCount: number): string[] {
  return [
    'height',
    'colour',
    ...Array.from({ length: Math.ceil((layerCount + 1) / 3) }, (_, index) => `layers${index}`),
  ];
}

export type Address = readonly [zoom: number, x: number, y: number];

/** Just what a tile's pictures hold, so that a parent is the same whether it is made from these or from those. */
export interface TilePixels {
  readonly codes: Uint32Array;
  /** In the order of `bandNames`. */
  readonly bands: readonly Uint8Array[];
}

export interface EncodedTile {
  /** In the order of `pyramidNames`. */
  readonly pngs: readonly Uint8Array[];
  readonly halved: TilePixels;
}

export function filesOf(address: Address, layerCount: number): string[] {
  return pyramidNames(layerCount).map((name) => `${name}/${address.join('/')}.png`);
}

/** What lies outside the world: deep water over the first layer, at the code of its lowest height. */
export function emptyPixels(floor: number, layerCount: number): TilePixels {
  const fills = [...DEEP_WATER, ...Array.from({ length: layerCount }, (_, layer) => (layer === 0 ? 255 : 0)), 255];
  return {
    codes: new Uint32Array(TILE_PIXELS * TILE_PIXELS).fill(floor),
    bands: fills.map((fill) => new Uint8Array(TILE_PIXELS * TILE_PIXELS).fill(fill)),
  };
}

export function floorOf({ heightRange }: Terrain, coding: Coding): number {
  return codesOf(Float32Array.of(heightRange[0]), coding)[0];
}

/** Copies rows of `columns` values into a tile, as far as they fit. */
function paste(tile: TilePixels, { codes, bands }: TilePixels, columns: number, left: number, top: number): void {
  const [width, height] = [Math.min(columns, TILE_PIXELS - left), Math.min(codes.length / columns, TILE_PIXELS - top)];
  const targets = [tile.codes, ...tile.bands];
  for (const [index, values] of [codes, ...bands].entries())
    for (let row = 0; row < height; row++)
      targets[index].set(values.subarray(row * columns, row * columns + width), (top + row) * TILE_PIXELS + left);
}

export function pasteChild(parent: TilePixels, halved: TilePixels, [, x, y]: Address): void {
  paste(parent, halved, TILE_PIXELS / 2, ((x & 1) * TILE_PIXELS) / 2, ((y & 1) * TILE_PIXELS) / 2);
}

/** Halves round to the even, or each zoom would lie a little higher than the last. */
function halve<Values extends Uint32Array | Uint8Array>(values: Values, half: Values): Values {
  for (let row = 0, to = 0; row < TILE_PIXELS; row += 2) {
    for (let i = row * TILE_PIXELS; i < (row + 1) * TILE_PIXELS; i += 2) {
      const sum = values[i] + values[i + 1] + values[i + TILE_PIXELS] + values[i + TILE_PIXELS + 1];
      half[to++] = (sum + 1 + ((sum >> 2) & 1)) >> 2;
    }
  }
  return half;
}

function halved({ codes, bands }: TilePixels): TilePixels {
  const count = (TILE_PIXELS * TILE_PIXELS) / 4;
  const halves = bands.map((band) => halve(band, new Uint8Array(count)));
  restoreSums(halves.slice(FIRST_LAYER, -1));
  return { codes: halve(codes, new Uint32Array(count)), bands: halves };
}

function codesOf(heights: Float32Array, { low, step }: Coding): Uint32Array {
  const codes = new Uint32Array(heights.length);
  for (let i = 0; i < codes.length; i++) codes[i] = (heights[i] - low) / step + 0.5;
  return codes;
}

function encodePixels({ codes, bands }: TilePixels, codecs: Codecs): Uint8Array[] {
  const packed = new Uint8Array(3 * codes.length);
  for (let i = 0; i < codes.length; i++) {
    packed[3 * i] = codes[i] >> 16;
    packed[3 * i + 1] = codes[i] >> 8;
    packed[3 * i + 2] = codes[i];
  }
  const padded = [...bands, ...[0, 1].map(() => new Uint8Array(codes.length))];
  const pictures: Uint8Array[] = [packed];
  for (let first = 0; first < bands.length; first += 3) pictures.push(interleave(padded.slice(first, first + 3)));
  return pictures.map((pixels) =>
    encodePng(pixels, { columns: TILE_PIXELS, rows: TILE_PIXELS, channels: 3, depth: 8 }, codecs),
  );
}

async function decodePixels(pngs: readonly Uint8Array[], layerCount: number, codecs: Codecs): Promise<TilePixels> {
  const { decodePng } = await import('../../formats/png.js');
  const [packed, ...pictures] = pngs.map((png) => decodePng(png, codecs).samples);
  const codes = new Uint32Array(TILE_PIXELS * TILE_PIXELS);
  for (let i = 0; i < codes.length; i++)
    codes[i] = (packed[3 * i] << 16) | (packed[3 * i + 1] << 8) | packed[3 * i + 2];
  const bands = Array.from({ length: FIRST_LAYER + layerCount + 1 }, (_, index) => {
    const [band, picture] = [new Uint8Array(TILE_PIXELS * TILE_PIXELS), pictures[Math.floor(index / 3)]];
    for (let i = 0, from = index % 3; i < band.length; i++, from += 3) band[i] = picture[from];
    return band;
  });
  return { codes, bands };
}

export function encodeTile(pixels: TilePixels, codecs: Codecs): EncodedTile {
  return { pngs: encodePixels(pixels, codecs), halved: halved(pixels) };
}

export interface TileRequest {
  readonly terrain: Terrain;
  readonly targetGrid: TargetGrid;
  /** The samples in the tile, and one more to the east and south. */
  readonly part: Region;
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
export function deepestTile(
  { terrain, targetGrid, part, left, top, coding }: TileRequest,
  codecs: Codecs,
): DeepestTile {
  const { heights, layers, pools, colours, wetness } = samplePart(terrain, targetGrid, part);
  const [tile, codes] = [emptyPixels(floorOf(terrain, coding), layers.length), codesOf(heights, coding)];
  paste(tile, { codes, bands: [...colours(), ...layers, wetness()] }, part.columns, left, top);
  return { ...encodeTile(tile, codecs), codes, pools };
}

export const tileJob: Job<TileRequest, DeepestTile> = { name: 'tile', run: deepestTile };

export const parentTileJob: Job<TilePixels, EncodedTile> = { name: 'parent tile', run: encodeTile };

/** A parent from its children's files. */
export const joinedTileJob: DerivedJob<{
  address: Address;
  children: readonly Address[];
  floor: number;
  layerCount: number;
}> = {
  name: 'joined tile',
  async run({ params: { address, children, floor, layerCount }, sources }, codecs: Codecs): Promise<TileFile[]> {
    const pixels = emptyPixels(floor, layerCount);
    const names = filesOf(address, layerCount);
    for (const [index, child] of children.entries()) {
      const pngs = sources.slice(index * names.length, (index + 1) * names.length);
      pasteChild(pixels, halved(await decodePixels(pngs, layerCount, codecs)), child);
    }
    return encodePixels(pixels, codecs).map((bytes, index) => ({ name: `tiles/${names[index]}`, bytes }));
  },
};
