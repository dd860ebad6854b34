import type * as z from 'zod';
import type { Size } from '../../core/window.js';
import type { Plan } from '../../world/plan/plan.js';
import type { Session } from '../../world/session.js';
import type { Terrain } from '../../world/terrain.js';
import type { Output } from '../output.js';
import type { Tiler } from '../tiling.js';
import type { SharedAssets } from './shared-assets.js';
import type { TargetContext, TargetOperator } from './target.js';

/** With what the targets for engines share. */
export interface ExportContext extends TargetContext {
  readonly target: string;
  readonly plan: Plan;
  readonly terrain: Terrain;
  /** The extent that `world.json` gives. */
  readonly size: Size;
  readonly sharedAssets: SharedAssets;
  readonly session: Session;
  /** In a tiled build. */
  readonly tiler?: Tiler;
  /** The target's own folder. */
  readonly output: Output;
}

/** Terraces show on gentle ground once a step is over this many metres, or this share of the spacing. */
const [COARSE_STEP, COARSE_SLOPE] = [0.1, 0.05];

export function nearest(candidates: readonly number[], wanted: number): number {
  return candidates.reduce((best, size) => (Math.abs(size - wanted) < Math.abs(best - wanted) ? size : best));
}

export function noteResize(exportContext: ExportContext, samples: number, rule: string): void {
  const asked = exportContext.resolution;
  if (samples !== asked)
    exportContext.session.warn(
      `${exportContext.target}: the resolution is ${samples} in place of ${asked}, as ${rule}.`,
      'target-limit',
    );
}

export function noteStep({ target, terrain, session }: ExportContext, spacing: number, bits: number = 16): void {
  const range = terrain.heightRange[1] - terrain.heightRange[0];
  const step = range / ((1 << bits) - 1);
  if (step <= Math.min(COARSE_STEP, COARSE_SLOPE * spacing)) return;
  session.warn(
    `${target}: ${bits} bits hold a height range of ${range} m in steps of ${step.toPrecision(2)} m, so gentle ground may show terraces. A narrower heightRange makes them finer.`,
    'target-limit',
  );
}

export type AnyTarget = TargetOperator<z.ZodObject, string, ExportContext>;

/** Gives a target's functions the types of its parameters. The result's type leaves the context out, as `Recipe` is made from it. */
export function defineTarget<Parameters extends z.ZodObject, const Id extends string>(
  target: TargetOperator<Parameters, Id, ExportContext>,
): TargetOperator<Parameters, Id, never> {
  return target;
}
