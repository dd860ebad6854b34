import type * as z from 'zod';
import { quantity, wholeNumber } from '../../core/parameter.js';
import type { TargetDeclaration } from '../../graph/registry.js';
import type { Instances } from '../../scatter/instances.js';
import type { Plan } from '../../world/plan/plan.js';
import type { WorldWindow } from '../../world/world.js';
import type { TileJob } from '../tiling.js';
import type { ExportContext, TargetContext } from './export-context.js';

/** One tile of the finished world. Neighbours share their edge samples, but no instance. */
export interface TileWindow extends WorldWindow {
  /** As `x0_y0`, counting from the west and from the north. */
  readonly name: string;
  /** The names of the assets, by their numbers in `instances`. */
  readonly assets: readonly string[];
  instances(): Instances;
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
export type AnyTarget = TargetOperator<z.ZodObject, string, ExportContext>;

/** Gives a target's functions the types of its parameters. */
export function defineTarget<Parameters extends z.ZodObject, const Id extends string>(
  target: TargetOperator<Parameters, Id, ExportContext>,
): TargetOperator<Parameters, Id, ExportContext> {
  return target;
}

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
