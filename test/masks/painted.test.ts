import { describe, expect, it } from 'vitest';
import { generate } from '../../src/entries/index.js';
import { paintStrokes } from '../../src/masks/painted.js';
import { parseRecipe } from '../../src/world/recipe/text.js';

const stroke = (own: object) => ({ radius: 100, softness: 0, strength: 1, erase: false, points: [[500, 500]], ...own });
const ROW = { spacing: 25, west: 14, north: 20, columns: 13, rows: 1 };
const along = (under: number, ...strokes) => [...paintStrokes(new Float32Array(13).fill(under), ROW, strokes)];

describe('a painted mask', () => {
  it('is whole within the hard part of a stroke, half way through the soft part, and untouched beyond', () => {
    expect(along(0, stroke({ softness: 0.5 }))).toEqual([0, 0, 0, 0.5, 1, 1, 1, 1, 1, 0.5, 0, 0, 0]);
    expect(along(1, stroke({ erase: true, strength: 0.25 })).slice(2, 5)).toEqual([1, 0.75, 0.75]);
  });

  it('builds up over two strokes, but not where one crosses itself', () => {
    const there = stroke({
      strength: 0.5,
      points: [
        [400, 500],
        [600, 500],
        [400, 500],
      ],
    });
    expect([along(0, there)[6], along(0, there, there)[6]]).toEqual([0.5, 0.75]);
  });

  it('lies over a formula as if painted on its values, with the same bits in every window', async () => {
    const strokes = [
      stroke({
        softness: 0.8,
        strength: 0.7,
        points: [
          [100, 200],
          [500, 700],
          [900, 600],
        ],
      }),
      stroke({ softness: 0.3, erase: true, radius: 160 }),
    ];
    const masks = { east: 'x / 1000', both: { type: 'painted', over: 'east', strokes } };
    const flat = { size: 1000, simulation: 65, base: { type: 'flat' }, erosion: { enabled: false } };
    const world = await generate({ ...flat, scatter: { enabled: false }, masks } as never, { threads: 1 });
    const area = { x: 0, y: 0, width: 1000, height: 1000, spacing: 20 };
    const whole = await world.mask('both', area);
    const window = { spacing: 20, west: 0, north: 50, columns: 51, rows: 51 };
    const wanted = paintStrokes(await world.mask('east', area), window, strokes as never);
    expect(Math.max(...whole.map((value, i) => Math.abs(value - wanted[i])))).toBeLessThan(1e-6);
    const part = await world.mask('both', { ...area, x: 400, y: 600, width: 200, height: 0 });
    expect(part).toEqual(whole.slice(20 * 51 + 20, 20 * 51 + 31));
  });

  it('names a fault in what it lies over', () => {
    expect(() => parseRecipe('masks: { a: { type: painted, over: slop } }')).toThrow(/masks\.a\.over: .*"slope"/);
    expect(() => parseRecipe('masks: { a: { type: painted, over: a } }')).toThrow(/circle: a → a/);
  });
});
