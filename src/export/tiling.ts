import type * as z from 'zod';
import type { Box } from '../core/geometry.js';
import type { Codecs } from '../core/host.js';
import type { Job } from '../core/pool.js';
import type { Size, Window } from '../core/window.js';
import type { Cuts } from '../scatter/placer.js';
import type { Terrain } from '../world/terrain.js';
import type { MaskInputs } from './masks/drawing.js';

export const TILE_LIMITS = [16, 8192] as const;
export const MAX_TILES: number = 66_000;
export const MAX_UNTILED_RESOLUTION: number = 32_769;
/** As `x0_y0`. */
export const TILE_NAME: RegExp = /^x\d{1,5}_y\d{1,5}$/;

/** All that any tile is made from; plain data. */
export interface TileContext {
  readonly terrain: Terrain;
  readonly masks: MaskInputs;
  readonly cuts: Cuts;
  /** The extent that is written. */
  readonly size: Size;
}

export interface TileFile {
  /** From the build's folder, with forward slashes. */
  readonly name: string;
  readonly bytes: Uint8Array;
}

export interface TileResult<Facts = unknown> {
  readonly files: readonly TileFile[];
  /** Small JSON, which is kept beside the files so that a resumed build has it too. */
  readonly facts: Facts;
}

/** A pure function, which any thread or machine can run. The schemas check what arrives from another, or from disk. */
export interface TileJob<Params = never, Facts = unknown> {
  readonly name: string;
  readonly params: z.ZodType;
  readonly facts: z.ZodType;
  run(context: TileContext, params: Params, codecs: Codecs): TileResult<Facts> | Promise<TileResult<Facts>>;
}

export interface TileTask<Params = unknown> {
  /** Such as `unity/x0_y0`. */
  readonly id: string;
  /** The ground that it samples or places on. It is made again when anything that this depends on has changed. */
  readonly bounds: Box;
  /** Of its samples, in metres. */
  readonly spacing: number;
  /** Small JSON. */
  readonly params: Params;
}

/** A tile that is made from other tiles' files alone, and again when any of them has changed. */
export interface DerivedTask<Params> {
  readonly id: string;
  readonly sources: readonly string[];
  /** Small JSON. */
  readonly params: Params;
}

export type DerivedJob<Params> = Job<{ params: Params; sources: readonly Uint8Array[] }, TileFile[]>;

export interface Tiler {
  /** Along a tile's side. */
  readonly cells: number;
  /** Makes the tiles that are missing or out of date, and gives every task's facts in order. */
  make<Params, Facts>(
    job: TileJob<Params, Facts>,
    tasks: readonly TileTask<Params>[],
    progress: (share: number) => void,
  ): Promise<Facts[]>;
  /** The same for tiles whose sources are all made. Their files are here, so this machine makes them. */
  derive<Params>(
    job: DerivedJob<Params>,
    tasks: readonly DerivedTask<Params>[],
    progress: (share: number) => void,
  ): Promise<void>;
}

export interface GridTile {
  /** `x0_y0`, counting from the west and from the north. */
  readonly name: string;
  readonly window: Window;
}

/** A window as tiles that share their edge samples, row by row. Those on the east and south may be smaller. */
export function tilesOf({ spacing, west, north, columns, rows }: Window, cells: number): GridTile[] {
  const tiles: GridTile[] = [];
  for (let y = 0; y * cells < rows - 1; y++) {
    for (let x = 0; x * cells < columns - 1; x++) {
      const shape = { columns: Math.min(cells + 1, columns - x * cells), rows: Math.min(cells + 1, rows - y * cells) };
      tiles.push({
        name: `x${x}_y${y}`,
        window: { spacing, west: west + x * cells, north: north - y * cells, ...shape },
      });
    }
  }
  return tiles;
}
