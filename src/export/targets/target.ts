import type * as z from 'zod';
import { quantity, wholeNumber } from '../../core/parameter.js';
import type { Warn } from '../../core/warnings.js';
import type { TargetDeclaration } from '../../graph/registry.js';
import type { Instances } from '../../scatter/instances.js';
import type { Plan } from '../../world/plan/plan.js';
import type { HeightWindow, World, WorldWindow } from '../../world/world.js';
import type { TileJob } from '../tiling.js';

/** One tile of the finished world. Neighbours share their edge samples, but no instance. */
export interface TileWindow extends WorldWindow {
  /** As `x0_y0`, counting from the west and from the north. */
  readonly name: string;
  /** The names of the assets, by their numbers in `instances`. */
  readonly assets: readonly string[];
  instances(): Instances;
}

/** A tile's name, which is also its folder, and where its samples lie. */
export type TilePlace = Omit<HeightWindow, 'heights'> & { readonly name: string };

/** What any target is written from. */
export interface TargetContext {
  readonly world: Omit<World, 'sculpt' | 'undoStroke'>;
  /** Samples on the longer side: the target's parameter `resolution`, or else the recipe's. */
  readonly resolution: number;
  /** Those that the target's `tile` has written. */
  readonly tiles: readonly TilePlace[];
  /** Writes a file into the target's folder. Its name may have folders, with forward slashes. */
  writeFile(name: string, content: string | Uint8Array): Promise<void>;
  readonly warn: Warn;
  /** Takes the share of the target that is written. It throws if the build is cancelled. */
  progress(share: number): void;
}

/** A folder that a build can be asked for. It needs `tile`, `write` or both. */
export interface TargetOperator<
  Parameters extends z.ZodObject = z.ZodObject,
  Id extends string = string,
  Context extends TargetContext = TargetContext,
> extends TargetDeclaration<Parameters, Id> {
  /** The files of one tile by name, for the tile's own folder. It runs on any thread, and on a farm. */
  tile?(parameters: z.output<Parameters>, tile: TileWindow): TargetFiles | Promise<TargetFiles>;
  /** Writes all that is not a tile. It runs once, after the tiles. */
  write?(parameters: z.output<Parameters>, context: Context): void | Promise<void>;
  /** Refuses, before any work, a recipe that it cannot hold. @internal */
  check?(parameters: z.output<Parameters>, plan: Plan): void;
  /** For an engine with its own rule for tiles, which `write` then orders. Its name is the target's id. @internal */
  readonly tileJob?: TileJob;
}

/** Text or bytes by file name. A name may have folders, with forward slashes. */
export type TargetFiles = Readonly<Record<string, string | Uint8Array>>;

/** The parameter by which a target has samples of its own. */
export const targetResolution = wholeNumber(
  17,
  32_769,
  "Samples on the longer side; moved to the nearest size that the target takes. Default: the recipe's.",
).optional();

export const meshError = quantity(
  'm',
  0,
  1000,
  'The most that the mesh may miss any sample by. Default: a sixth of the spacing.',
).optional();
