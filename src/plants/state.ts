import { InputError } from '../core/errors.js';
import { random } from '../core/hash.js';
import { TAU } from '../core/maths.js';
import type { GeneValues, LIFE } from './genes/gene.js';
import type { PlantInfo } from './info.js';
import { checkSeed } from './options.js';
import { SPRINGS_PER_BANK } from './organs/organ.js';

/** The wind along the ground in metres a second, in the plant's frame. */
export interface Wind {
  readonly x: number;
  readonly z: number;
}

export const CALM: Wind = { x: 0, z: 0 };

const SPRINGS = 3 * SPRINGS_PER_BANK;
/** The natural frequency of stems, leaves and petals, as multiples of the plant's. */
const BANK_PACE = [1, 2.4, 4];
/** Radians of bend in a gale, and the wind speed that gives half of it. */
const GREATEST_BEND = 1.1;
const HALF_BEND_SPEED = 9;
const LONGEST_STEP = 1 / 90;
const MOST_STEPS = 8;

/**
 * Stage 4: all that depends on the plant's past.
 *
 * @example
 * ```ts
 * import { currentInfo, describePlant, makeSeed, PlantState } from 'verdure/plants';
 *
 * const wilted = new PlantState();
 * wilted.wilt = 1;
 * describePlant(currentInfo(makeSeed('tulip')), wilted);
 * ```
 */
export class PlantState {
  /** Seconds of watered life since planting. */
  grown = 0;
  /** From 1, just watered, to 0, dry. */
  water = 1;
  /** From 0, upright, to 1. */
  wilt = 0;
  /** The plant's scale as it comes out of the ground. @internal */
  emerged = 1;
  /** Seconds, for the gusts. @internal */
  clock = 0;
  /** For each spring: its bend along x and z, and the speed of each. @internal */
  readonly springs: Float64Array = new Float64Array(4 * SPRINGS);
  /** Each spring's own number from 0 to 1, which keeps them out of step. @internal */
  readonly tunings: Float64Array;

  constructor(seed: number = 1) {
    checkSeed(seed);
    this.tunings = Float64Array.from({ length: SPRINGS }, (_, index) => random(seed, index, 11));
  }
}

/** Water falls, and wilt moves, in straight lines: so one step of a week equals a week of frames. */
function drink(state: PlantState, life: GeneValues<typeof LIFE>, seconds: number): void {
  const wet = Math.min(seconds, state.water * life.thirst);
  state.water = wet < seconds ? 0 : Math.max(0, state.water - wet / life.thirst);
  state.grown += wet;
  state.wilt = Math.min(1, Math.max(0, state.wilt - wet / life.recovery) + (seconds - wet) / life.wilting);
}

function swing(state: PlantState, life: GeneValues<typeof LIFE>, seconds: number, wind: Wind): void {
  const { springs, tunings } = state;
  const steps = Math.min(MOST_STEPS, Math.ceil(seconds / LONGEST_STEP));
  const step = Math.min(seconds, 1000) / steps;
  const push = (life.sway * GREATEST_BEND) / (HALF_BEND_SPEED + Math.sqrt(wind.x * wind.x + wind.z * wind.z));
  state.clock = (state.clock + seconds) % 86400;
  for (let spring = 0; spring < SPRINGS; spring++) {
    const tuning = tunings[spring];
    const pace = BANK_PACE[(spring / SPRINGS_PER_BANK) | 0] * (0.85 + 0.3 * tuning);
    const omega = TAU * Math.max(0.01, life.stiffness) * pace;
    // Gusts are two smooth waves of unrelated periods: one along the wind, one across it.
    const slowTurns = state.clock * 0.23 * pace + tuning;
    const quickTurns = state.clock * 0.61 * pace + 7 * tuning;
    const slow = 2 * (slowTurns - Math.floor(slowTurns)) - 1;
    const quick = 2 * (quickTurns - Math.floor(quickTurns)) - 1;
    const across = 4 * quick * (1 - Math.abs(quick));
    const along = 0.6 + 1.4 * slow * (1 - Math.abs(slow)) + 0.18 * across;
    // The trapezoidal rule keeps a short step lively; leaning to backward Euler settles a long one. Both are stable.
    const implicit = step * (0.5 + 0.5 * Math.min(1, 0.25 * omega * step));
    const explicit = step - implicit;
    const drag = 2 * Math.max(0.01, life.damping) * omega;
    const pull = omega * omega;
    for (let axis = 0; axis < 2; axis++) {
      const rest =
        push * (axis === 0 ? wind.x * along - 0.2 * wind.z * across : wind.z * along + 0.2 * wind.x * across);
      let bend = springs[4 * spring + axis] - rest;
      let speed = springs[4 * spring + axis + 2];
      for (let done = 0; done < steps; done++) {
        const drifted = bend + explicit * speed;
        speed =
          (speed - explicit * (pull * bend + drag * speed) - implicit * pull * drifted) /
          (1 + implicit * (drag + implicit * pull));
        bend = drifted + implicit * speed;
      }
      springs[4 * spring + axis] = bend + rest;
      springs[4 * spring + axis + 2] = speed;
    }
  }
}

/**
 * Stage 4: moves water, wilt and springs on by any number of seconds, in place.
 *
 * @example
 * ```ts
 * import { advanceState, currentInfo, makeSeed, PlantState } from 'verdure/plants';
 *
 * const [state, info] = [new PlantState(), currentInfo(makeSeed('tulip'))];
 * advanceState(state, info, 1 / 60, { x: 3, z: 0 });
 * ```
 */
export function advanceState(state: PlantState, info: PlantInfo, seconds: number, wind: Wind = CALM): PlantState {
  if (!(seconds >= 0 && seconds < Infinity))
    throw new InputError(`seconds must be a finite number, 0 or more, not ${seconds}`);
  if (!(Math.abs(wind.x) + Math.abs(wind.z) < 1e6))
    throw new InputError('wind must have a finite x and z, in metres a second');
  const { body } = info.seed;
  if (body.genome === 'rock' || seconds === 0) return state;
  drink(state, body.parts.life.end, seconds);
  swing(state, body.parts.life.end, seconds, wind);
  return state;
}
