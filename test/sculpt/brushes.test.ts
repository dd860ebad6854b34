import { describe, expect, test } from 'vitest';
import { lengthOf } from '../../src/core/geometry.js';
import { geodesic } from '../../src/sculpt/geodesic.js';
import { applyPatch, forMeanChanges } from '../../src/sculpt/patch.js';
import { strokeSchema } from '../../src/sculpt/stroke.js';
import { StrokeRun } from '../../src/sculpt/stroke-run.js';
import { mean } from '../support/worlds.js';

const SIZE = [1024, 1024] as const;
const LINE = [
  [128, 512],
  [896, 512],
];

const groundOf = (height) => (window) =>
  new Float32Array(window.columns * window.rows).map((_, i) =>
    height(
      (window.west + (i % window.columns)) * window.spacing,
      (window.north - Math.floor(i / window.columns)) * window.spacing,
    ),
  );

/** A stroke of radius 64, whose lattice is 4 m, on ground given by a formula. */
function sculpted(stroke, height = (_x, _y) => 100, spacing = 4) {
  const ground = groundOf(height);
  const run = new StrokeRun(strokeSchema.parse({ radius: 64, ...stroke }), ground, SIZE);
  run.finish();
  const side = 1024 / spacing + 1;
  const window = { spacing, west: 0, north: side - 1, columns: side, rows: side };
  const [before, after] = [ground(window), ground(window)];
  applyPatch(run.patch, after, window);
  const change = after.map((value, i) => value - before[i]);
  const at = (values, x, y) => values[(side - 1 - y / spacing) * side + x / spacing];
  const column = (x) => Array.from({ length: side }, (_, y) => at(change, x, y * spacing));
  return { run, after, change, at, column, changed: change.filter(Boolean).length };
}

const steps = (from, to, step) => Array.from({ length: (to - from) / step + 1 }, (_, i) => from + i * step);
const deviation = (values) => Math.sqrt(mean(values.map((value) => (value - mean(values)) ** 2)));
const bumpy = (x, y) => 100 + 4 * Math.sin(x / 5) * Math.sin(y / 6) + 0.05 * x;

describe('grow', () => {
  const grow = { brush: 'grow', points: [[512, 512]] };

  test('a press changes a 5 x 5 patch, and holding widens it to about the radius', () => {
    const { changed, change, at } = sculpted({ ...grow, steps: 1 });
    expect(changed).toBe(25);
    expect(at(change, 520, 520)).toBeGreaterThan(0);
    const areas = [8, 24, 48].map((held) => sculpted({ ...grow, steps: held }).changed * 16);
    expect(areas[1]).toBeGreaterThan(2 * areas[0]);
    expect(areas[2]).toBeGreaterThan(2 * areas[1]);
    expect(Math.sqrt(areas[2] / Math.PI) / 64).toBeCloseTo(1, 0);
  });

  test('a cell below its neighbours rises more than one above them', () => {
    const [pit, knob] = [-5, 5].map((bump) => {
      const { change, at } = sculpted({ ...grow, steps: 1 }, (x, y) => 100 + (x === 516 && y === 512 ? bump : 0));
      return at(change, 516, 512);
    });
    expect(pit).toBeGreaterThan(1.4 * knob);
  });

  test('with geodesic falloff a wall holds it back, and level ground does not', () => {
    const wall = (x) => (x >= 524 && x <= 532 ? 140 : 100);
    const beyond = (falloff) => {
      const { change, at } = sculpted({ ...grow, falloff, swarm: 1 }, wall);
      return [at(change, 540, 512), at(change, 484, 512)];
    };
    const [straight, over] = [beyond('straight'), beyond('geodesic')];
    expect(straight[0]).toBeGreaterThan(1);
    expect(over).toEqual([0, straight[1]]);
  });
});

describe('path', () => {
  test('leaves an unbroken crest about as high as its strength, with summits and spurs', () => {
    const { column } = sculpted({ brush: 'path', points: LINE, strength: 20 });
    const sections = steps(192, 832, 4).map(column);
    const crests = sections.map((section) => Math.max(...section));
    const widths = sections.map((section) => 4 * section.filter((rise) => rise > 2).length);
    expect(Math.min(...crests)).toBeGreaterThan(11);
    expect(Math.abs(mean(crests) - 20)).toBeLessThan(4);
    // A tube has the same section all along.
    expect(deviation(crests) / mean(crests)).toBeGreaterThan(0.05);
    expect(deviation(widths) / mean(widths)).toBeGreaterThan(0.1);
    expect(Math.max(...widths)).toBeLessThan(3 * 64);
  });

  test('cohesion keeps it to its line, and a larger swarm leaves more spurs', () => {
    const stray = (cohesion) => {
      const { column } = sculpted({ brush: 'path', points: LINE, cohesion });
      return deviation(steps(192, 832, 8).map((x) => column(x).indexOf(Math.max(...column(x)))));
    };
    expect(stray(0)).toBeGreaterThan(3 * stray(1));
    const [few, many] = [1, 100].map((swarm) => sculpted({ brush: 'path', points: LINE, swarm }).changed);
    expect(many).toBeGreaterThan(1.15 * few);
  });

  test('a geodesic is straight on a plane, and goes round a hill that a straight path crosses', () => {
    const plane = groundOf((x, y) => 0.2 * x + 0.1 * y);
    expect(lengthOf(geodesic(plane, SIZE, [100, 100], [900, 700], 1, 4)) / 1000).toBeCloseTo(1, 1);
    const hill = (x, y) => Math.max(0, 400 - 3 * Math.hypot(x - 512, y - 500));
    const onTop = (route) => {
      const { change, at } = sculpted({ brush: 'path', points: LINE, route, climb: 1 }, hill);
      return [at(change, 512, 512), at(change, 888, 512)];
    };
    expect(Math.min(...onTop('straight'))).toBeGreaterThan(2);
    expect(onTop('geodesic')[0]).toBe(0);
    expect(onTop('geodesic')[1]).toBeGreaterThan(2);
  });
});

test('wander goes elsewhere with each seed, and turns back from the edge', () => {
  const ends = [1, 2, 3, 4].map((seed) => {
    const { run } = sculpted({ brush: 'wander', points: [[512, 512]], seed, steps: 300, swarm: 4 });
    expect(Math.min(...run.patch.box)).toBeGreaterThan(-160);
    expect(Math.max(...run.patch.box)).toBeLessThan(1024 + 160);
    return Math.round(run.agents[0]);
  });
  expect(new Set(ends).size).toBe(4);
});

describe.each(['grow', 'wander', 'path'])('%s', (brush) => {
  const stroke = { brush, points: brush === 'path' ? LINE.with(0, [500, 512]) : [[512, 512]], steps: 48 };
  const middle = (values, at) => steps(504, 520, 2).flatMap((x) => steps(506, 518, 2).map((y) => at(values, x, y)));

  test('raise never lowers, and lower never raises', () => {
    for (const [sign, given] of [
      [1, { action: 'raise', strength: 20 }],
      [-1, { action: 'lower', strength: 20 }],
      [-1, { strength: -20 }],
    ] as const) {
      const sorted = sculpted({ ...stroke, ...given }, bumpy, 2)
        .change.map((value) => sign * value)
        .sort();
      expect(sorted[0] + 0).toBe(0);
      expect(sorted.at(-1)).toBeGreaterThan(14);
      expect(sorted.at(-1)).toBeLessThan(36);
    }
  });

  test('flatten levels even what is finer than its lattice, within its strength', () => {
    const { after, at } = sculpted({ ...stroke, action: 'flatten', level: 110 }, bumpy, 2);
    for (const height of middle(after, at)) expect(height).toBeCloseTo(110, 3);
    const { change } = sculpted({ ...stroke, action: 'flatten', level: 0, strength: 3 }, bumpy);
    expect(change.toSorted()[0]).toBeCloseTo(-3, 2);
  });

  test('smooth takes out the bumps and keeps the slope', () => {
    const { after, at } = sculpted({ ...stroke, action: 'smooth' }, bumpy, 2);
    for (const x of steps(504, 520, 2)) expect(Math.abs(at(after, x, 510) - 100 - 0.05 * x)).toBeLessThan(0.1);
  });
});

test('a grid far coarser than a stroke gets its volume', () => {
  const { run, change } = sculpted({ brush: 'path', points: LINE });
  const heights = new Float32Array(17 * 17);
  applyPatch(run.patch, heights, { spacing: 64, west: 0, north: 16, columns: 17, rows: 17 }, forMeanChanges);
  const volume = (values, spacing) => mean(values) * values.length * spacing * spacing;
  expect(volume(heights, 64) / volume(change, 4)).toBeCloseTo(1, 3);
});
