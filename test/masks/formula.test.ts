import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { cropped, grow } from '../../src/core/window.js';
import { compileMasks } from '../../src/masks/compile.js';
import { maskIn } from '../../src/masks/evaluate.js';
import { maskMargin } from '../../src/masks/mask.js';
import { scopeOf } from '../../src/world/recipe/mask-check.js';
import { parseRecipe } from '../../src/world/recipe/text.js';

const WINDOW = { spacing: 2.5, west: 3, north: 40, columns: 23, rows: 17 };
const GROUND = grow(WINDOW, 3);
const each = (window, value) =>
  Float32Array.from({ length: window.columns * window.rows }, (_, i) =>
    value(
      (window.west + (i % window.columns)) * window.spacing,
      (window.north - Math.floor(i / window.columns)) * window.spacing,
    ),
  );
const heightAt = (x, y) => Math.fround(30 * Math.sin(x / 9) * Math.cos(y / 7) + 0.3 * x);
const scope = { ...scopeOf(parseRecipe({})), stage: 'final' };

/** Without the world pass, which only wide blurs, distances and measures need. */
function prepared({ program, paths, inputs }) {
  return {
    program,
    paths,
    size: [1000, 1000],
    inputs: inputs.map((input) => (input.of ? { ...input, mask: prepared(input.of) } : input)),
  };
}

function compiled(recipe, masks = {}) {
  return prepared(compileMasks([{ recipe, path: ['formula'], isClamped: false }], { ...scope, masks }));
}

function valuesOf(text, masks, ground = heightAt) {
  const mask = compiled(text, masks);
  const wider = grow(WINDOW, maskMargin(mask, WINDOW.spacing));
  return maskIn(mask, WINDOW, { window: wider, heights: each(wider, ground) });
}

function expectSame(text, expected, masks, tolerance = 2e-5) {
  const wanted = each(WINDOW, (x, y) => expected(heightAt(x, y), x, y));
  const errors = valuesOf(text, masks).map(
    (value, i) => Math.abs(value - wanted[i]) / Math.max(1, Math.abs(wanted[i])),
  );
  expect(Math.max(...errors), text).toBeLessThan(tolerance);
}

const radians = (degrees) => (degrees * Math.PI) / 180;
const held = (value) => Math.min(1, Math.max(0, value));
const eased = (share) => held(share) ** 2 * (3 - 2 * held(share));
const fall = (x, y) => [
  (heightAt(x - 2.5, y) - heightAt(x + 2.5, y)) / 5,
  (heightAt(x, y - 2.5) - heightAt(x, y + 2.5)) / 5,
];

describe('a formula gives what the same arithmetic does', () => {
  test.each([
    ['1 + 2 * height - x / y', (h, x, y) => 1 + 2 * h - x / y],
    ['2 ** 3 ** 2 + height ** 3 + x ** -2', (h, x) => 512 + h ** 3 + x ** -2],
    ['pow(x, 1.7) + pow(0, y) + sqrt(y)', (_, x, y) => x ** 1.7 + Math.sqrt(y)],
    ['exp(height / 3) + log(x * y)', (h, x, y) => Math.exp(h / 3) + Math.log(x * y)],
    ['exp(-x * x)', (_, x) => Math.exp(-x * x)],
    [
      'sin(height * 40) + cos(x * 8) + tan(y / 2)',
      (h, x, y) => Math.sin(radians(h * 40)) + Math.cos(radians(x * 8)) + Math.tan(radians(y / 2)),
    ],
    ['atan(height, x - 30) + atan(height)', (h, x) => ((Math.atan2(h, x - 30) + Math.atan(h)) * 180) / Math.PI],
    ['min(height, 3, x) + max(height, 5) + abs(height)', (h, x) => Math.min(h, 3, x) + Math.max(h, 5) + Math.abs(h)],
    ['clamp(height) + clamp(height, -2, x)', (h, x) => held(h) + Math.min(x, Math.max(-2, h))],
    ['smoothstep(0, 20, height) + smoothstep(x, 0, height) * 2', (h, x) => eased(h / 20) + 2 * eased((x - h) / x)],
    [
      'smoothstep(5, 5, height) + smoothstep(x, x, 30) + ramp(0, 8, height)',
      (h, x) => (h >= 5) + (x <= 30) + held(h / 8),
    ],
    [
      'band(0, 10, height) + 2 * band(0, 10, height, 5)',
      (h) => (h >= 0 && h <= 10) + 2 * eased(h / 5 + 1) * eased(3 - h / 5),
    ],
    ['mix(x, y, 0.25) + hypot(x, height)', (h, x, y) => 0.75 * x + 0.25 * y + Math.hypot(x, h)],
    ['floor(height) + ceil(height) + round(x) + fract(height)', (h, x) => Math.ceil(h) + Math.round(x) + h],
    ['height % 7', (h) => ((h % 7) + 7) % 7],
    [
      '(x == 10) + 2 * (x != 20) + 4 * (x <= 15) + 8 * (y >= 90)',
      (_, x, y) => (x === 10) + 2 * (x !== 20) + 4 * (x <= 15) + 8 * (y >= 90),
    ],
    ['0 < height <= 10 < x', (h, x) => Number(h > 0 && h <= 10 && x > 10)],
    ['not y > 80', (_, __, y) => Number(y <= 80)],
    ['NOT 2 * x + 1 > 41 AND ! 10 < y < 80', (_, x, y) => Number(x <= 20 && !(10 < y && y < 80))],
    ['x > 20 and not (y > 80) or height < 0', (h, x, y) => Number((x > 20 && !(y > 80)) || h < 0)],
    ['height > 1 ? log(height) : -x', (h, x) => (h > 1 ? Math.log(h) : -x)],
    ['slope', (_, x, y) => (Math.atan(Math.hypot(...fall(x, y))) * 180) / Math.PI],
    ['aspect', (_, x, y) => ((Math.atan2(...fall(x, y)) * 180) / Math.PI + 360) % 360],
    [
      'curvature',
      (h, x, y) =>
        (4 * h - heightAt(x - 2.5, y) - heightAt(x + 2.5, y) - heightAt(x, y - 2.5) - heightAt(x, y + 2.5)) / 2.5,
    ],
    ['  x − 2 × y // typed in a word processor\n', (_, x, y) => x - 2 * y],
    ['1e1-x-.5', (_, x) => 9.5 - x],
  ])('%s', (text, expected) => expectSame(text, expected));

  test('for random formulas, bit for bit', () => {
    const f = Math.fround;
    const leaves = fc.oneof(
      fc.constantFrom(['height', (h) => h], ['x', (_, x) => x], ['y', (_h, _x, y) => y]),
      fc.integer({ min: -40, max: 40 }).map((n) => [`(${n / 8})`, () => n / 8]),
    );
    const joins = {
      '+': (a, b) => f(a + b),
      '-': (a, b) => f(a - b),
      '*': (a, b) => f(a * b),
      '<': (a, b) => Number(a < b),
      or: Math.max,
      and: Math.min,
    };
    const { tree } = fc.letrec((tie) => ({
      tree: fc.oneof(
        { maxDepth: 3 },
        leaves,
        fc
          .tuple(fc.constantFrom(...Object.keys(joins)), tie('tree'), tie('tree'))
          .map(([sign, a, b]) => [`(${a[0]} ${sign} ${b[0]})`, (...at) => joins[sign](a[1](...at), b[1](...at))]),
      ),
    }));
    fc.assert(
      fc.property(tree, ([text, expected]) => expectSame(text, expected, {}, Number.MIN_VALUE)),
      { seed: 3, numRuns: 150 },
    );
  });

  test('level ground has no slope, and faces north', () => {
    expect(new Set(valuesOf('abs(slope) + abs(aspect) + abs(curvature)', {}, () => 12.3))).toEqual(new Set([0]));
  });
});

describe('names', () => {
  test('a named mask is held between 0 and 1', () =>
    expectSame('2 * high', (h) => 2 * held(h / 10), { high: 'height / 10' }));

  test('a name may have hyphens, or be a word of JavaScript, and alone it may be anything', () => {
    const masks = { 'far-east': 'x > 30', far: 0.25, new: 0.5, 'my mask (2)': 0.75, forêt: 1 };
    expectSame('2*far-east-far - new * forêt', (_, x) => 2 * (x > 30) - 0.75, masks);
    expectSame('my mask (2)', () => 0.75, masks);
  });

  test("a recipe's mask hides a built-in name, but not from itself", () =>
    expectSame('height', (h) => held(h / 45), { height: 'height / 45' }));
});

describe('noise and blur', () => {
  test.each(['noise(30)', 'ridges(12, 2, 5)', 'blur(slope > 40, 9)', 'blur(blur(height, 4) + noise(9), 14) * x'])(
    '%s has the same bits in any window',
    (text) => {
      const mask = compiled(text);
      const whole = valuesOf(text);
      const part = { ...WINDOW, west: 8, north: 37, columns: 6, rows: 5 };
      const wider = grow(part, maskMargin(mask, part.spacing));
      expect(maskIn(mask, part, { window: wider, heights: each(wider, heightAt) })).toEqual(
        cropped(whole, WINDOW, part),
      );
      expect(new Set(whole).size).toBeGreaterThan(50);
    },
  );

  test('a blur keeps a plane, spreads by its radius, and leaves black beyond it', () => {
    expectSame('blur(x + 2 * y, 15)', (_, x, y) => x + 2 * y);
    const row = valuesOf('blur(x == 35, 20)').slice(0, WINDOW.columns);
    const variance = row.reduce((sum, weight, i) => sum + weight * ((WINDOW.west + i) * 2.5 - 35) ** 2, 0);
    expect(row.reduce((sum, weight) => sum + weight)).toBeCloseTo(1, 5);
    expect(Math.sqrt(variance)).toBeCloseTo(0.38 * 20, 1);
    expect([row[0], row[1], row.at(-1)]).toEqual([0, 0, 0]);
  });

  test('too little ground is refused', () => {
    const ground = { window: GROUND, heights: each(GROUND, heightAt) };
    expect(() => maskIn(compiled('blur(height, 30)'), WINDOW, ground)).toThrow('too little ground');
  });
});

describe('faults', () => {
  test.each([
    ['smoothstep(30, 45, slop)', 1, 20, 'Did you mean "slope"?'],
    ['1 +\n  smothstep(1, 2, x)', 2, 3, 'Did you mean "smoothstep"?'],
    ['smoothstep(30, slope)', 1, 1, 'smoothstep(from, to, value), but here it has 2 values'],
    ['min(1, (x + 2)', 1, 15, 'never closed'],
    ['x + 2)', 1, 6, 'No bracket is open'],
    ['x *', 1, 4, 'ends too soon'],
    ['x y', 1, 3, '"y" is not expected'],
    ['height > 30 m', 1, 13, 'without a unit'],
    ['height > 30m', 1, 12, 'without a unit'],
    ['x ^ 2', 1, 3, '** for a power'],
    ['x = 2', 1, 3, '== to compare'],
    ['x * 0,5', 1, 6, 'decimals with a point'],
    ['noise', 1, 1, 'is a function'],
    ['noise(x)', 1, 7, 'plain number'],
    ['taiga', 1, 1, "biome('taiga')"],
    ["biome('tiaga')", 1, 7, 'Did you mean "taiga"?'],
    ['arena.png', 1, 1, '{ type: file, path: arena.png }'],
    ['process.exit(1)', 1, 1, 'not arithmetic'],
    ['constructor', 1, 1, 'no mask or name'],
    ['constructor("x")', 1, 1, 'no function'],
    ['(() => 1)()', 1, 1, 'not arithmetic'],
    ['`x`', 1, 1, 'not arithmetic'],
    ['x; y', 1, 2, '";" is not expected'],
  ])('%s', (text, line, column, words) => {
    expect(() => compiled(text)).toThrow(`line ${line}, column ${column} of the formula`);
    expect(() => compiled(text)).toThrow(words);
  });

  test('a circle is named', () => {
    expect(() => compiled('a', { a: 'b * 2', b: 'blur(c, 5)', c: '1 - a' })).toThrow('circle: a → b → c → a');
  });

  test.each(['1 / (x - 20)', 'min(1, sqrt(abs(x - 20) - 1))', 'max(0, log(abs(x - 20)), 1 / (x - 20))'])(
    '%s says where it is not finite',
    (text) => {
      expect(() => valuesOf(text)).toThrow(/formula: .*NaN or infinity at \[20, 100\]/);
      expect(() => valuesOf('bad', { bad: text })).toThrow('NaN or infinity at [20, 100]');
    },
  );

  test('what is beyond the limits is refused, however it is nested', () => {
    const doubling = Object.fromEntries(
      Array.from({ length: 60 }, (_, i) => [`m${i}`, `blur(m${i + 1}, 1) + blur(m${i + 1}, 2)`]),
    );
    expect(() => compiled('m0', { ...doubling, m60: 1 })).toThrow('blurs and distances');
    expect(() => compiled('x+'.repeat(4000) + 1)).toThrow('at most 8000 characters');
    for (const text of ['x+'.repeat(3900) + 1, `${'('.repeat(3900)}x${')'.repeat(3900)}`, `${'!'.repeat(400)}x`])
      expect(() => compiled(text)).toThrow(/operations deep/);
  });

  test('no text gives any other kind of error', () => {
    const words = fc.constantFrom(
      'x',
      'min',
      'blur',
      'biome',
      '(',
      ')',
      ',',
      '-',
      '*',
      '?',
      ':',
      '1',
      '.',
      "'",
      '"',
      '/',
      ' ',
      'not',
      '<',
      '\\',
      'é',
      '[',
      '#',
    );
    const tried = (parts) => {
      try {
        compiled(parts.join(''));
      } catch (error) {
        expect(error.message).toMatch(/^line \d+, column \d+ of the formula/);
      }
    };
    fc.assert(fc.property(fc.array(words, { maxLength: 10 }), tried), { seed: 5, numRuns: 2000 });
  });
});

describe('noise that is multiplied by 0 in places', () => {
  const window = { spacing: 1, west: -7, north: 5, columns: 203, rows: 6 };
  const on = (text: string) => maskIn(compiled(text), window, { window, heights: each(window, heightAt) });
  const noise = on('noise(30)');

  test.each([
    ['noise(30) * (x > 90 + y)', (own, x, y) => own * Number(x > 90 + y)],
    ['(1 + noise(30)) * -(x < 20)', (own, x) => (1 + own) * -Number(x < 20)],
    ['noise(30) * (x < 20) + (x > 150) * abs(noise(30))', (own, x) => (x < 20 ? own : x > 150 ? Math.abs(own) : 0)],
    ['noise(30) * (x < 20) + noise(30)', (own, x) => own * Number(x < 20) + own],
    ['noise(30) * noise(30)', (own) => own * own],
  ])('is whole wherever it counts in %s', (text, expected) => {
    const [xs, ys] = [each(window, (x) => x), each(window, (_, y) => y)];
    const wanted = noise.map((own, i) => expected(own, xs[i], ys[i]) + 0);
    expect(on(text).map((value) => value + 0)).toEqual(wanted);
  });
});
