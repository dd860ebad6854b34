// The order in which a pyramid, or the part of it under one tile, is made.
import { powerOfTwo } from '../../core/maths.js';
import type { Region } from '../../formats/raster.js';
import type { Terrain } from '../../world/terrain.js';
import type { Coding } from './surface.js';
import type { TargetGrid } from './target-grid.js';
import {
  type Address,
  type DeepestTile,
  type EncodedTile,
  emptyPixels,
  floorOf,
  pasteChild,
  TILE_PIXELS,
  type TilePixels,
  type TileRequest,
} from './tile-pyramid.js';

/** The world on the deepest zoom: each sample is the centre of a pixel, and `left` and `top` are the first one's. */
export interface Placing {
  readonly zoom: number;
  readonly minZoom: number;
  readonly targetGrid: TargetGrid;
  readonly left: number;
  readonly top: number;
}

/** The samples in a tile and one more to the east and south, or undefined if it holds none of the world. */
export function partUnder({ zoom, left, top, targetGrid }: Placing, address: Address): Region | undefined {
  const side = TILE_PIXELS * powerOfTwo(zoom - address[0]);
  const [west, north] = [address[1] * side - left, address[2] * side - top];
  if (west >= targetGrid.columns || north >= targetGrid.rows || Math.min(west, north) <= -side) return undefined;
  const [column, row] = [Math.max(0, west), Math.max(0, north)];
  return {
    column,
    row,
    columns: Math.min(targetGrid.columns, west + side + 1) - column,
    rows: Math.min(targetGrid.rows, north + side + 1) - row,
  };
}

/** Those that hold any of the world. */
export function childrenOf(placing: Placing, [zoom, x, y]: Address): Address[] {
  return (zoom < placing.zoom ? [0, 1, 2, 3] : [])
    .map((child): Address => [zoom + 1, 2 * x + (child & 1), 2 * y + (child >> 1)])
    .filter((child) => partUnder(placing, child));
}

/** Each comes after the four below it. */
export function* addressesUnder(placing: Placing, root: Address): Generator<Address> {
  for (const child of childrenOf(placing, root)) yield* addressesUnder(placing, child);
  if (root[0] >= placing.minZoom) yield root;
}

export interface WalkedTile {
  readonly address: Address;
  readonly pngs: readonly Uint8Array[];
  /** Of a tile of the deepest zoom that has any cell. */
  readonly ground?: { readonly part: Region; readonly codes: Uint32Array; readonly pools: Float32Array };
  /** Of the walk that is done. */
  readonly share: number;
}

/** Where the tiles are made. */
export interface PyramidMakers {
  deepest(requests: readonly TileRequest[]): AsyncGenerator<DeepestTile>;
  parent(pixels: TilePixels): EncodedTile | Promise<EncodedTile>;
}

/** Only one unfinished tile of each zoom is held at a time. */
export async function* walkPyramid(
  terrain: Terrain,
  placing: Placing,
  coding: Coding,
  root: Address,
  makers: PyramidMakers,
): AsyncGenerator<WalkedTile> {
  const addresses = [...addressesUnder(placing, root)];
  const requests = addresses
    .filter(([zoom]) => zoom === placing.zoom)
    .map((address): TileRequest => {
      const part = partUnder(placing, address) as Region;
      const [left, top] = [
        placing.left + part.column - address[1] * TILE_PIXELS,
        placing.top + part.row - address[2] * TILE_PIXELS,
      ];
      return { terrain, targetGrid: placing.targetGrid, coding, part, left, top };
    });
  const deepest = makers.deepest(requests);
  const unfinished: (TilePixels | undefined)[] = [];
  let done = 0;
  for (const [index, address] of addresses.entries()) {
    const [zoom] = address;
    let tile: EncodedTile;
    let ground: WalkedTile['ground'];
    if (zoom === placing.zoom) {
      const { part } = requests[done++];
      const { codes, pools, ...made } = (await deepest.next()).value as DeepestTile;
      if (part.columns > 1 && part.rows > 1) ground = { part, codes, pools };
      tile = made;
    } else tile = await makers.parent(unfinished[zoom] as TilePixels);
    unfinished[zoom] = undefined;
    yield { address, pngs: tile.pngs, ground, share: (index + 1) / addresses.length };
    if (zoom === Math.max(placing.minZoom, root[0])) continue;
    const parent = unfinished[zoom - 1] ?? emptyPixels(floorOf(terrain, coding), terrain.materials.length);
    pasteChild(parent, tile.halved, address);
    unfinished[zoom - 1] = parent;
  }
}
