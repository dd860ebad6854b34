// Which way colonies differ from the medium, and how much contrast makes a summit.
import { quantile } from '../core/grid.js';
import type { Polarity } from './contrast.js';
import type { DishReference, Reading } from './tracking.js';

export interface HeightScale {
  readonly polarity: Polarity;
  readonly contrast: number;
}

/** Less growth than this, as a share of the floor, could be dust. */
const LEAST_EVIDENCE = 0.0015;
const LEAST_CONTRAST = 0.05;
/** A dense colony typically spans this share of the way from the medium to white, or to black. */
const USUAL_REACH = 0.42;

export function growthOf({ paler, darker }: Reading, polarity: Polarity): Float32Array {
  return polarity === 'both' ? paler.map((value, i) => value + darker[i]) : polarity === 'paler' ? paler : darker;
}

/** Roughly the share of the floor that stands out; a pen's stroke counts no more than a faint colony. */
function evidenceOf(contrast: Float32Array, { floor }: DishReference): number {
  let sum = 0;
  for (let i = 0; i < contrast.length; i++) sum += Math.min(1, contrast[i] / 0.04);
  return sum / floor.samples.length;
}

/** Undefined while too little has grown to tell. */
export function polarityShown(
  reference: DishReference,
  readings: readonly Reading[],
  least: number = LEAST_EVIDENCE,
): Polarity | undefined {
  const [paler, darker] = (['paler', 'darker'] as const).map((side) =>
    readings.reduce((sum, reading) => sum + evidenceOf(reading[side], reference), 0),
  );
  return Math.abs(paler - darker) < least ? undefined : paler > darker ? 'paler' : 'darker';
}

export function likelyPolarity({ light }: DishReference): Polarity {
  return light < 0.42 ? 'paler' : 'darker';
}

/** A scale that needs nothing but the first frame. */
export function liveScale({ light }: DishReference, polarity: Polarity): HeightScale {
  const room = { paler: 1 - light, darker: light, both: Math.max(light, 1 - light) }[polarity];
  return { polarity, contrast: Math.max(LEAST_CONTRAST, USUAL_REACH * room) };
}

/** One scale of contrast for all the dishes, fitted to frames from the whole sequence. */
export function fittedScales(
  references: readonly DishReference[],
  frames: readonly (readonly Reading[])[],
  given?: Polarity,
): HeightScale[] {
  const polarities = references.map(
    (reference, dish) =>
      given ??
      polarityShown(
        reference,
        frames.map((readings) => readings[dish]),
      ) ??
      likelyPolarity(reference),
  );
  const summits = frames.flatMap((readings) =>
    readings.map((reading, dish) => {
      const grown = growthOf(reading, polarities[dish]).filter((value) => value > 0.015);
      return grown.length > LEAST_EVIDENCE * references[dish].floor.samples.length ? quantile(grown, 0.9) : 0;
    }),
  );
  const contrast = Math.max(...summits);
  // With nothing grown there is nothing to fit, and a speck must not become a mountain.
  return references.map((reference, dish) =>
    contrast > 0
      ? { polarity: polarities[dish], contrast: Math.max(LEAST_CONTRAST, contrast) }
      : liveScale(reference, polarities[dish]),
  );
}
