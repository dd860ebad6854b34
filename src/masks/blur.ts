// A blur that gives a place the same bits in every window, at a cost that grows only with the logarithm of its radius.
import type { TerrainKernels } from '../core/terrain-kernels.js';
import type { Window } from '../core/window.js';
import { Arithmetic } from '../formula/arithmetic.js';
import type { Program } from '../formula/program.js';
import { type Plane, runProgram } from '../formula/run.js';

/** A blur's standard deviation, as a share of its radius. */
export const SIGMA_PER_RADIUS: number = 0.38;
const LEAST_VARIANCE = 0.01;

/** Moves each sample towards the two that lie `gap` samples to either side of it. */
interface Pass {
  readonly gap: number;
  readonly weight: number;
}

/** A pass has a variance of twice its weight times its gap squared, and variances add. */
function passesFor(metres: number, spacing: number): Pass[] {
  const passes: Pass[] = [];
  const sigma = (SIGMA_PER_RADIUS * metres) / spacing;
  for (let left = sigma * sigma; left > LEAST_VARIANCE; ) {
    const gap = Math.max(1, Math.floor(Math.sqrt(1.5 * left)));
    const weight = Math.min(0.25, left / (2 * gap * gap));
    passes.push({ gap, weight });
    left -= 2 * weight * gap * gap;
  }
  return passes;
}

export function blurMargin(metres: number, spacing: number): number {
  return passesFor(metres, spacing).reduce((sum, { gap }) => sum + gap, 0);
}

let passProgram: Program | undefined;

function buildPass(): Program {
  const math = new Arithmetic();
  const [before, own, after, weight] = [0, 1, 2, 3].map((input) => math.add('load', input, 0, 0));
  return math.finish([math.plus(own, math.times(weight, math.plus(math.minus(before, own), math.minus(after, own))))]);
}

/** Blurs the values at `address`, which lie on `window` and are lost. The result lacks `blurMargin` samples all round. */
export function blurredAt(kernels: TerrainKernels, address: number, window: Window, metres: number): Plane {
  passProgram ??= buildPass();
  let { columns, rows } = window;
  let [from, to] = [address, kernels.floats(columns * rows)];
  for (const { gap, weight } of passesFor(metres, window.spacing)) {
    const weights = { address: kernels.floats(columns + 4, weight), pitch: 0 };
    for (const isAcross of [true, false]) {
      const taps = [0, 1, 2].map((tap) => ({
        address: from + 4 * tap * gap * (isAcross ? 1 : columns),
        pitch: columns,
      }));
      if (isAcross) columns -= 2 * gap;
      else rows -= 2 * gap;
      runProgram(
        kernels,
        passProgram,
        { ...window, columns, rows },
        [...taps, weights],
        [{ address: to, pitch: columns }],
      );
      [from, to] = [to, from];
    }
  }
  return { address: from, pitch: columns };
}
