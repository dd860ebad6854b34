// Built from operations that IEEE 754 fixes, so every runtime gives the same bits.
import { Builder, type Value } from './program.js';

const DEGREES = 180 / Math.PI;
/** The weight of a float's lowest exponent bit, and the exponent that stands for 0. */
const [EXPONENT_UNIT, EXPONENT_BIAS] = [1 << 23, 127];
const TINY = 1e-30;
/** Taylor series, each over a range that leaves an error below a float's own. */
const SERIES = {
  exp: [1, 1, 1 / 2, 1 / 6, 1 / 24, 1 / 120, 1 / 720, 1 / 5040],
  atanh: [1, 1 / 3, 1 / 5, 1 / 7, 1 / 9],
  atan: [1, -1 / 3, 1 / 5, -1 / 7, 1 / 9, -1 / 11, 1 / 13, -1 / 15],
  sin: [1, -1 / 6, 1 / 120, -1 / 5040, 1 / 362880, -1 / 39916800, 1 / 6227020800],
};

/** The functions of formulas, as instructions. Angles are in degrees. */
export class Arithmetic extends Builder {
  plus(a: Value, b: Value): Value {
    return this.add('add', a, b);
  }

  minus(a: Value, b: Value): Value {
    return this.add('subtract', a, b);
  }

  times(a: Value, b: Value): Value {
    return this.add('multiply', a, b);
  }

  scaled(value: Value, factor: number): Value {
    return this.times(value, this.constant(factor));
  }

  shifted(value: Value, by: number): Value {
    return this.plus(value, this.constant(by));
  }

  /** 1 or 0, for a comparison's bits. */
  flag(comparison: Value): Value {
    return this.safe(this.add('and', comparison, this.constant(1)));
  }

  /** The bits of a comparison, for a value that is not 0. */
  truth(value: Value): Value {
    const [kind, comparison, one] = this.instructions[value];
    return kind === 'and' && this.numberOf(one) === 1 ? comparison : this.add('unequal', value, this.constant(0));
  }

  choose(comparison: Value, yes: Value, no: Value): Value {
    return this.add('select', yes, no, comparison);
  }

  below(value: Value, limit: number): Value {
    return this.add('less', value, this.constant(limit));
  }

  /** A NaN in either is passed on, so that it is reported. */
  extreme(which: 'min' | 'max', a: Value, b: Value): Value {
    if (this.mayFail(a) && this.mayFail(b)) return this.add(which, a, b);
    return this.add(which === 'min' ? 'quickMin' : 'quickMax', ...(this.mayFail(b) ? [b, a] : [a, b]));
  }

  clamp(value: Value, low: Value = this.constant(0), high: Value = this.constant(1)): Value {
    return this.extreme('min', this.extreme('max', value, low), high);
  }

  /** Exactly `from` at 0, and exactly `to` at 1. */
  mix(from: Value, to: Value, share: Value): Value {
    return this.plus(this.times(from, this.minus(this.constant(1), share)), this.times(to, share));
  }

  /** From 0 at `from` to 1 at `to`, either of which may be the larger. */
  ramp(from: Value, to: Value, value: Value): Value {
    const [span, past] = [this.minus(to, from), this.minus(value, from)];
    const step = this.flag(this.add('atMost', from, value));
    if (this.numberOf(span) === 0) return step;
    const eased = this.clamp(this.add('divide', past, span));
    if (this.numberOf(span) !== undefined) return eased;
    const result = this.choose(this.add('equal', from, to), step, eased);
    return this.mayFail(span) || this.mayFail(past) ? result : this.safe(result);
  }

  smoothstep(from: Value, to: Value, value: Value): Value {
    const share = this.ramp(from, to, value);
    return this.times(this.times(share, share), this.minus(this.constant(3), this.plus(share, share)));
  }

  /** It has the sign of `divisor`, so that bands go on below zero. */
  modulo(value: Value, divisor: Value): Value {
    return this.minus(value, this.times(divisor, this.add('floor', this.add('divide', value, divisor))));
  }

  hypot(a: Value, b: Value): Value {
    return this.asSafeAs([a, b], this.add('sqrt', this.plus(this.times(a, a), this.times(b, b))));
  }

  exp(value: Value): Value {
    const held = this.clamp(value, this.constant(-88), this.constant(89));
    const twos = this.add('nearest', this.scaled(held, Math.LOG2E));
    // In two parts, of which the first is exact.
    const rest = this.minus(
      this.minus(held, this.scaled(twos, 0.693359375)),
      this.scaled(twos, Math.LN2 - 0.693359375),
    );
    const power = this.add('toInteger', this.scaled(this.shifted(twos, EXPONENT_BIAS), EXPONENT_UNIT));
    return this.choose(
      this.below(value, 88),
      this.times(this.series(SERIES.exp, rest), power),
      this.scaled(value, Infinity),
    );
  }

  log(value: Value): Value {
    const exponent = this.add('fromInteger', this.add('and', value, this.constant(Infinity)));
    const mantissa = this.add('or', this.add('andNot', value, this.constant(-Infinity)), this.constant(1));
    const isLow = this.below(mantissa, Math.SQRT2);
    const near = this.choose(isLow, mantissa, this.scaled(mantissa, 0.5));
    const twos = this.minus(
      this.shifted(this.scaled(exponent, 1 / EXPONENT_UNIT), 1 - EXPONENT_BIAS),
      this.flag(isLow),
    );
    const ratio = this.add('divide', this.shifted(near, -1), this.shifted(near, 1));
    const result = this.plus(this.scaled(twos, Math.LN2), this.scaled(this.oddSeries(SERIES.atanh, ratio), 2));
    const zero = this.constant(0);
    const beyond = this.choose(this.add('equal', value, zero), this.constant(-Infinity), this.constant(Number.NaN));
    return this.choose(this.add('less', zero, value), this.plus(result, this.minus(value, value)), beyond);
  }

  /** A small whole power is exact, and may be of a negative number. */
  power(base: Value, exponent: Value): Value {
    const count = this.numberOf(exponent);
    if (count === 0.5) return this.add('sqrt', base);
    if (count === undefined || !Number.isInteger(count) || Math.abs(count) > 64) {
      const raised = this.exp(this.times(exponent, this.log(base)));
      return this.choose(this.truth(exponent), raised, this.constant(1));
    }
    if (count < 0) return this.add('divide', this.constant(1), this.power(base, this.constant(-count)));
    if (count < 2) return count === 1 ? base : this.constant(1);
    const half = this.power(base, this.constant(count >> 1));
    return count & 1 ? this.times(this.times(half, half), base) : this.times(half, half);
  }

  sin(angle: Value): Value {
    const halfTurns = this.add('nearest', this.scaled(angle, 1 / 180));
    const near = this.oddSeries(SERIES.sin, this.scaled(this.minus(angle, this.scaled(halfTurns, 180)), 1 / DEGREES));
    return this.choose(this.truth(this.modulo(halfTurns, this.constant(2))), this.add('negate', near), near);
  }

  cos(angle: Value): Value {
    return this.sin(this.shifted(angle, 90));
  }

  /** From 0 to 90, for a rise and a run that are not negative. */
  acuteAngle(rise: Value, run: Value): Value {
    const [low, high] = [this.extreme('min', rise, run), this.extreme('max', rise, run)];
    // Angles over 22.5 degrees are measured from the diagonal.
    const isFar = this.add('less', this.scaled(high, Math.SQRT2 - 1), low);
    const over = this.minus(low, this.add('and', isFar, high));
    const under = this.shifted(this.plus(high, this.add('and', isFar, low)), TINY);
    const near = this.scaled(this.oddSeries(SERIES.atan, this.add('divide', over, under)), DEGREES);
    const angle = this.plus(near, this.add('and', isFar, this.constant(45)));
    const result = this.choose(this.add('less', run, rise), this.minus(this.constant(90), angle), angle);
    return this.asSafeAs([rise, run], result);
  }

  /** From -180 to 180. */
  atan2(rise: Value, run: Value): Value {
    const acute = this.acuteAngle(this.add('abs', rise), this.add('abs', run));
    const angle = this.choose(this.below(run, 0), this.minus(this.constant(180), acute), acute);
    return this.choose(this.below(rise, 0), this.add('negate', angle), angle);
  }

  /** Becomes NaN where `value` is not finite, which clamping alone would hide. */
  checkedClamp(value: Value): Value {
    return this.mayFail(value) ? this.plus(this.clamp(value), this.minus(value, value)) : this.clamp(value);
  }

  asSafeAs(inputs: readonly Value[], result: Value): Value {
    return inputs.some((input) => this.mayFail(input)) ? result : this.safe(result);
  }

  private series(factors: readonly number[], value: Value): Value {
    return factors
      .map((factor) => this.constant(factor))
      .reduceRight((sum, own) => this.plus(own, this.times(sum, value)));
  }

  private oddSeries(factors: readonly number[], value: Value): Value {
    return this.times(value, this.series(factors, this.times(value, value)));
  }
}
