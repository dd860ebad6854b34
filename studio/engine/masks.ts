import { type CheckedRecipe, inspectMask, type MaskUse, paintWindow, shapeWindow, type Window } from 'verdure/internal';
import type { HeldWorld } from './generated.js';

function materialValues({ pass: { terrain } }: HeldWorld, name: unknown, window: Window): Float32Array {
  const { layers } = paintWindow(terrain, shapeWindow(terrain, window));
  const weights = layers[terrain.materials.findIndex((material) => material.name === name)];
  return new Float32Array(window.columns * window.rows).map((_, i) => (weights?.[i] ?? 0) / 255);
}

/** A mask on a world's ground. It and the named `masks` may be newer than the world. A whole material gives its weights. */
export async function maskValues(
  held: HeldWorld,
  use: MaskUse,
  masks: CheckedRecipe['masks'],
  windows: readonly Window[],
): Promise<Float32Array[]> {
  const { plan, pass, session } = held;
  if (use.path[0] === 'materials' && use.path.length === 2)
    return windows.map((window) => materialValues(held, use.path[1], window));
  const quiet = { ...session, signal: undefined, report: (): void => {}, warn: (): void => {} };
  return windows.map(await inspectMask({ ...plan, masks: plan.masks.withMasks(masks) }, pass, use, quiet));
}
