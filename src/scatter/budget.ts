import { type InputError, keyError } from '../core/errors.js';
import { pow } from '../core/maths.js';
import type { Darts } from './darts.js';
import type { Cuts, Placer } from './placer.js';
import { estimate, type Sample, sampleOf, strideFor } from './sample.js';
import { MAX_INSTANCES } from './schema.js';

export interface Budget {
  readonly cuts: Cuts;
  /** For each class, an estimate of its instances at full density. */
  readonly full: readonly number[];
}

/** Cuts fall by a half in this many steps, and spending is rounded up to this share, so that a small edit moves neither. */
const STEPS_A_HALF = 12;
const SPENDING_STEP = 0.01;
/** What a thinned class leaves for each smaller one that is not ground cover. */
const RESERVE = 0.04;
const LEAST_COVER = 0.5;
/** Standard errors by which an estimate is raised before it is held against the budget. */
const CAUTION = 3.5;
/** As a share of the allowance. */
const MOST_DOUBT = 0.15;
const MOST_RESAMPLINGS = 5;
const [PILOT_DARTS, MOST_DARTS, MOST_STANDING] = [2048, 262_144, 12_000];

/** The highest step, up to `most`, at which `fits`; 0 if there is none. */
function highestStep(most: number, fits: (cut: number) => boolean): number {
  const cutAt = (step: number): number => Math.min(most, step === 0 ? 1 : pow(0.5, step / STEPS_A_HALF));
  const last = 48 * STEPS_A_HALF;
  let [fails, holds] = [-1, last];
  while (holds - fails > 1) {
    const step = (fails + holds) >> 1;
    if (fits(cutAt(step))) holds = step;
    else fails = step;
  }
  return holds === last ? 0 : cutAt(holds);
}

/** Samples ever more closely round the cut that `allowance` pays for. Gives it, and a bound on the instances below it. */
function findCut(
  layers: readonly Darts[],
  pilot: readonly Sample[],
  allowance: number,
  wanted: number,
): [number, number] {
  let [samples, ceiling, count] = [pilot, 1, PILOT_DARTS];
  let canImprove = true;
  for (let round = 0; ; round++) {
    const cut = highestStep(ceiling, (tried) => estimate(samples, tried, CAUTION) <= allowance);
    const found = samples.reduce((sum, { ranks }) => sum + ranks.length, 0);
    const isExact = samples.every(({ stride }) => stride === 1);
    // What caution adds to a class that fits whole is lost to the smaller ones.
    const isSure = cut === 1 && estimate(samples, 1, CAUTION) - estimate(samples, 1, 0) <= MOST_DOUBT * allowance;
    if (isSure || isExact || !canImprove || round === MOST_RESAMPLINGS || found >= wanted)
      return [cut, cut > 0 ? estimate(samples, cut, CAUTION) : 0];
    const surely = highestStep(ceiling, (tried) => estimate(samples, tried, -2) <= allowance);
    // Powers of two keep the sample the same after a small edit.
    const before = ceiling;
    while (ceiling / 2 > 1.06 * surely && ceiling > 1e-15) ceiling /= 2;
    if (ceiling > before / 4) {
      canImprove = count < MOST_DARTS || ceiling < before;
      for (let expected = found + 1; expected < 1.3 * wanted && count < MOST_DARTS; expected *= 2) count *= 2;
    }
    samples = layers.map((darts) => sampleOf(darts, ceiling, strideFor(darts, ceiling, count)));
  }
}

export function tooManyInstances(total: number): InputError {
  return keyError(
    ['scatter', 'budget'],
    `without one, this world has about ${Number(total.toPrecision(2))} instances, and the limit is ${MAX_INSTANCES}. Set a budget, or switch small classes off, as with scatter.classes.grass.enabled: false.`,
  );
}

/** Locked areas keep what they had. Darts land only in the first player's part, so they share what is left. */
export function spendBudget(placer: Placer, budget: number | 'none'): Budget {
  const { land, rules } = placer;
  const players = land.arrangement?.symmetry?.turns.length ?? 1;
  const kept =
    budget === 'none'
      ? 0
      : (placer.kept?.(
          [0, 0, ...land.size],
          rules.classes.map(() => 1),
          false,
        ).length ?? 0);
  const { cuts, full } = shareOut(
    placer,
    budget === 'none' ? budget : Math.floor(Math.max(0, budget - kept) / players),
  );
  const total = players * full.reduce((sum, count) => sum + count, 0);
  if (budget === 'none' && total > MAX_INSTANCES) throw tooManyInstances(total);
  return { cuts, full: full.map((count) => players * count) };
}

/** Gives the budget to the classes from large to small. */
function shareOut(placer: Placer, budget: number | 'none'): Budget {
  const { classes } = placer.rules;
  const [cuts, full] = [classes.map(() => 0), classes.map(() => 0)];
  let [left, share] = [budget === 'none' ? Infinity : budget, 1];
  for (const [index, { groundCover }] of classes.entries()) {
    const layers = placer.layers.filter(({ layer }) => layer.class === index);
    const pilot = layers.map((darts) => sampleOf(darts, 1, strideFor(darts, 1, PILOT_DARTS)));
    full[index] = estimate(pilot, 1, 0);
    cuts[index] = budget === 0 ? 0 : 1;
    if (budget === 'none' || budget === 0 || layers.length === 0) continue;
    const mightFit = estimate(pilot, 1, -2) <= left && share === 1;
    const wantedFor = (allowance: number): number => Math.max(600, (MOST_STANDING * allowance) / budget);
    let [cut, spent] = mightFit ? findCut(layers, pilot, left, wantedFor(left)) : [0, 0];
    if (cut < 1) {
      const later = classes.slice(index + 1).filter((other) => !other.groundCover).length;
      const allowance = Math.min(Math.max(left - later * RESERVE * budget, left / (later + 1)), share * full[index]);
      const isWorthIt = allowance >= (groundCover ? LEAST_COVER * full[index] : 1);
      [cut, spent] = isWorthIt ? findCut(layers, pilot, allowance, wantedFor(allowance)) : [0, 0];
      // A smaller class keeps no greater share than this one, rounded down to a power of two.
      if (full[index] > 0) while (share > allowance / full[index] && share > 1e-12) share /= 2;
    }
    cuts[index] = cut;
    left = Math.max(0, left - Math.ceil(spent / (SPENDING_STEP * budget)) * SPENDING_STEP * budget);
  }
  return { cuts, full };
}
