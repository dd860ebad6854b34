import type { Size } from '../../core/window.js';
import type { Plan } from '../../world/plan.js';
import type { Session } from '../../world/session.js';
import type { Target } from '../../world/targets-schema.js';
import type { Terrain } from '../../world/terrain.js';
import type { Output } from '../output.js';
import type { Tiler } from '../tiling.js';
import type { Stock } from './stock.js';

/** All that one target is written from. */
export interface Delivery {
  readonly target: Target;
  readonly plan: Plan;
  readonly terrain: Terrain;
  /** The extent that `world.json` gives. */
  readonly size: Size;
  readonly stock: Stock;
  readonly session: Session;
  /** In a tiled build. */
  readonly tiler?: Tiler;
  /** The target's own folder. */
  readonly output: Output;
  /** Takes the share of the ground that is written. It throws if the build is cancelled. */
  progress(share: number): void;
}

/** Terraces show on gentle ground once a step is over this many metres, or this share of the spacing. */
const [COARSE_STEP, COARSE_SLOPE] = [0.1, 0.05];

export function askedResolution({ plan: { recipe }, target }: Pick<Delivery, 'plan' | 'target'>): number {
  return recipe.targets[target].resolution ?? recipe.resolution;
}

export function nearest(candidates: readonly number[], wanted: number): number {
  return candidates.reduce((best, size) => (Math.abs(size - wanted) < Math.abs(best - wanted) ? size : best));
}

export function noteResize(delivery: Delivery, samples: number, rule: string): void {
  const asked = askedResolution(delivery);
  if (samples !== asked)
    delivery.session.warn(`${delivery.target}: the resolution is ${samples} in place of ${asked}, as ${rule}.`);
}

export function noteStep({ target, terrain, session }: Delivery, spacing: number, bits: number = 16): void {
  const range = terrain.heightRange[1] - terrain.heightRange[0];
  const step = range / ((1 << bits) - 1);
  if (step <= Math.min(COARSE_STEP, COARSE_SLOPE * spacing)) return;
  session.warn(
    `${target}: ${bits} bits hold a height range of ${range} m in steps of ${step.toPrecision(2)} m, so gentle ground may show terraces. A narrower heightRange makes them finer.`,
  );
}
