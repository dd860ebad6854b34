import type { Arithmetic } from './arithmetic.js';
import type { Operation, Value } from './program.js';

/** A function of formulas. In `parameters`, those that may be left out end in `?`, and `...` stands for any number more. */
export interface Signature {
  readonly parameters: readonly string[];
  readonly description: string;
}

type Build = (math: Arithmetic, ...values: Value[]) => Value;

function define(parameters: string, description: string, build: Build): Signature & { readonly build: Build } {
  return { parameters: parameters.split(' '), description, build };
}

function direct(operation: Operation): Build {
  return (math, ...values) => math.add(operation, ...values);
}

function extreme(which: 'min' | 'max'): Build {
  return (math, ...values) => values.reduce((a, b) => math.extreme(which, a, b));
}

/** By their signs. */
export const OPERATORS: Readonly<Record<string, Build>> = {
  '+': direct('add'),
  '-': direct('subtract'),
  '*': direct('multiply'),
  '/': direct('divide'),
  '%': (math, a, b) => math.modulo(a, b),
  '**': (math, a, b) => math.power(a, b),
  '<': (math, a, b) => math.flag(math.add('less', a, b)),
  '>': (math, a, b) => math.flag(math.add('less', b, a)),
  '<=': (math, a, b) => math.flag(math.add('atMost', a, b)),
  '>=': (math, a, b) => math.flag(math.add('atMost', b, a)),
  '==': (math, a, b) => math.flag(math.add('equal', a, b)),
  '!=': (math, a, b) => math.flag(math.add('unequal', a, b)),
  // These three keep soft masks soft.
  '&&': extreme('min'),
  '||': extreme('max'),
  '!': (math, a) => math.minus(math.constant(1), math.clamp(a)),
  '?': (math, test, yes, no) => math.choose(math.truth(test), yes, no),
  negative: direct('negate'),
};

/** The functions that read nothing but their own values. */
export const FUNCTIONS: Readonly<Record<string, Signature & { readonly build: Build }>> = {
  min: define('a b ...', 'The least of its values.', extreme('min')),
  max: define('a b ...', 'The greatest of its values.', extreme('max')),
  abs: define('value', 'The value without its sign.', direct('abs')),
  clamp: define(
    'value low? high?',
    'The value, held between low and high, which are 0 and 1 by default.',
    (math, ...all) => math.clamp(all[0], all[1], all[2]),
  ),
  mix: define('a b share', 'Goes from a to b as the share goes from 0 to 1.', (math, a, b, share) =>
    math.mix(a, b, share),
  ),
  smoothstep: define(
    'from to value',
    '0 at from, 1 at to, and eased between. From may be the larger.',
    (math, from, to, value) => math.smoothstep(from, to, value),
  ),
  ramp: define(
    'from to value',
    '0 at from, 1 at to, and straight between. From may be the larger.',
    (math, from, to, value) => math.ramp(from, to, value),
  ),
  band: define(
    'low high value edge?',
    '1 from low to high, easing to 0 over edge beyond them.',
    (math, low, high, value, edge) => {
      const width = edge ?? math.constant(0);
      const rising = math.smoothstep(math.minus(low, width), low, value);
      const [top, turned] = [high, value].map((own) => math.add('negate', own));
      return math.times(rising, math.smoothstep(math.minus(top, width), top, turned));
    },
  ),
  floor: define('value', 'The whole number at or below the value.', direct('floor')),
  ceil: define('value', 'The whole number at or above the value.', direct('ceil')),
  round: define('value', 'The nearest whole number.', (math, value) => math.add('floor', math.shifted(value, 0.5))),
  fract: define('value', 'What the value has beyond its floor.', (math, value) =>
    math.minus(value, math.add('floor', value)),
  ),
  sqrt: define('value', 'The square root.', direct('sqrt')),
  pow: define('base exponent', 'A power, as base ** exponent gives.', OPERATORS['**']),
  exp: define('value', 'The number e to this power.', (math, value) => math.exp(value)),
  log: define('value', 'The natural logarithm.', (math, value) => math.log(value)),
  hypot: define('a b', 'The length of a line that goes a along and b across.', (math, a, b) => math.hypot(a, b)),
  sin: define('degrees', 'The sine of an angle.', (math, angle) => math.sin(angle)),
  cos: define('degrees', 'The cosine of an angle.', (math, angle) => math.cos(angle)),
  tan: define('degrees', 'The tangent of an angle, which for a slope is its rise over its run.', (math, angle) =>
    math.add('divide', math.sin(angle), math.cos(angle)),
  ),
  atan: define('rise run?', 'The angle of a rise over a run, which is 1 by default, in degrees.', (math, rise, run) =>
    math.atan2(rise, run ?? math.constant(1)),
  ),
};
