import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { generate, InputError } from '../../src/entries/index.js';
import { riversGeoJson } from '../../src/export/rivers-geojson.js';
import { waterFaults } from '../support/water-rules.js';
import { inspectWorld, mean, sameBytes } from '../support/worlds.js';

const DRY = { size: 2048, simulation: 65, resolution: 257, water: { rivers: 0, lakes: 'none', sea: false } } as const;
const ALL = { x: 0, y: 0, width: 2048, height: 2048 };
const POINTS = [
  [600, 900],
  [900, 1100],
  [1150, 1000],
  [1400, 1200],
];
const make = (recipe = {}) => generate({ ...DRY, ...recipe } as never, { threads: 1 });

describe('a live stroke', () => {
  test('replays to the same bits, whenever the frames and the pointer came', async () => {
    const strokes = fc.record({
      brush: fc.constantFrom('grow', 'wander', 'path'),
      action: fc.constantFrom('raise', 'lower', 'smooth', 'flatten'),
      route: fc.constantFrom('straight', 'geodesic'),
      falloff: fc.constantFrom('straight', 'geodesic'),
      radius: fc.constantFrom(70, 150, 400),
    });
    const frames = fc.array(fc.integer({ min: 0, max: 30 }), { minLength: 4, maxLength: 4 });
    const property = fc.asyncProperty(
      fc.array(fc.tuple(strokes, frames), { minLength: 3, maxLength: 3 }),
      async (made) => {
        const world = await make();
        for (const [stroke, counts] of made) {
          const live = world.sculpt({ ...stroke, points: [POINTS[0]] } as never, { held: true });
          for (const [index, count] of counts.entries()) {
            if (index > 0) live.extend(POINTS[index][0], POINTS[index][1]);
            live.step(count);
          }
          live.release();
          while (!live.done) live.step(counts[0] + 1);
        }
        const replayed = await make({ strokes: JSON.parse(JSON.stringify(world.strokes)) });
        expect(world.strokes).toHaveLength(3);
        expect(sameBytes(replayed.window(ALL).heights, world.window(ALL).heights)).toBe(true);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 8, endOnFailure: true });
  });

  test.each(['raise', 'flatten'])('to %s changes nothing outside the areas that it gives', async (action) => {
    const world = await make();
    const live = world.sculpt({ brush: 'path', points: POINTS, radius: 120, action } as never);
    const view = { x: 400, y: 700, width: 1200, height: 700, spacing: 4 };
    let [before, changes] = [world.window(view), 0];
    while (!live.done) {
      const area = live.step(9) ?? { x: 0, y: 0, width: 0, height: 0 };
      const after = world.window(view);
      const strays = after.heights.filter((height, i) => {
        if (height === before.heights[i]) return false;
        changes++;
        const [x, y] = [400 + 4 * (i % after.columns) - area.x, 1400 - 4 * Math.floor(i / after.columns) - area.y];
        return x < 0 || y < 0 || x > area.width || y > area.height;
      });
      expect(strays.length).toBe(0);
      before = after;
    }
    expect(changes).toBeGreaterThan(10_000);
  });

  test('shows its agents on the ground, may pass the highest summit, and is undone to the bit', async () => {
    const world = await make();
    const [before, range] = [world.window(ALL).heights, world.heightRange];
    const live = world.sculpt({ brush: 'path', points: POINTS, radius: 128, strength: 900, swarm: 25 } as never);
    live.step(20);
    const [x, y] = live.agents;
    expect(live.agents).toHaveLength(75);
    expect(Math.hypot(x - 866, y - 1078)).toBeLessThan(80);
    expect(Math.abs(live.agents[2] - world.at(x, y).height)).toBeLessThan(20);
    expect(world.at(x, y).height).toBeGreaterThan(range[1]);
    expect(world.undoStroke()).toEqual(live.area);
    expect(live.step()).toBeNull();
    expect([world.strokes, world.heightRange, world.undoStroke()]).toEqual([[], range, null]);
    expect(sameBytes(world.window(ALL).heights, before)).toBe(true);
  });

  test('with a bad value is refused, and leaves the world as it was', async () => {
    const world = await make();
    const refused = (stroke) => expect(() => world.sculpt({ brush: 'path', points: POINTS, ...stroke }));
    refused({ brush: 'wonder' }).toThrow(/brush.*"wander"/);
    refused({ radius: Number.NaN }).toThrow(InputError);
    refused({ radius: 0.5 }).toThrow(/1000 times as long/);
    refused({ points: [[9000, 0]] }).toThrow(/outside the world/);
    expect(world.undoStroke()).toBeNull();
  });
});

describe('strokes in a recipe', () => {
  const strokes = [
    { brush: 'path', points: POINTS, radius: 250 },
    { brush: 'wander', points: [[1000, 1000]], radius: 40, action: 'lower' },
    { brush: 'grow', points: [[1100, 1050]], radius: 90, action: 'smooth' },
  ];

  test('have the same bits in every window', async () => {
    const world = await make({ strokes });
    for (const spacing of [1, 3, 32]) {
      const side = Math.min(300 * spacing, 960);
      const whole = world.window({ x: 864, y: 864, width: side, height: side, spacing });
      const part = world.window({ x: 960, y: 1056, width: 96, height: 96, spacing });
      const first = (whole.rows - 1 - 288 / spacing) * whole.columns + 96 / spacing;
      const cut = part.heights.map(
        (_, i) => whole.heights[first + Math.floor(i / part.columns) * whole.columns + (i % part.columns)],
      );
      expect(sameBytes(cut, part.heights)).toBe(true);
    }
  });

  test('keep their form on other ground, and 5 m of one survives in a 40 km world', async () => {
    const tiny = [
      {
        brush: 'path',
        points: [
          [20000, 20000],
          [20030, 20010],
        ],
        radius: 5,
        strength: 2,
      },
    ];
    const view = { x: 19990, y: 19990, width: 50, height: 30, spacing: 0.25 };
    const changes: Float32Array[] = [];
    for (const seed of [1, 2]) {
      const [bare, worked] = [await make({ size: 40000, seed }), await make({ size: 40000, seed, strokes: tiny })];
      const before = bare.window(view).heights;
      changes.push(worked.window(view).heights.map((height, i) => height - before[i]));
    }
    expect(changes[0].toSorted().at(-1)).toBeGreaterThan(1.7);
    expect(mean(changes[0].map((change, i) => Math.abs(change - changes[1][i])))).toBeLessThan(0.1 * mean(changes[0]));
  });

  test('that lie outside the map are kept, with a warning', async () => {
    const { warnings, world } = await inspectWorld({ ...DRY, strokes: [{ brush: 'grow', points: [[5000, 100]] }] });
    expect(warnings).toEqual(['strokes[0] lies outside the map, so it changes nothing.']);
    expect(world.strokes).toHaveLength(1);
  });

  test('draw a river into a valley, and keep the water sound', async () => {
    const slope = {
      size: 2048,
      simulation: 129,
      resolution: 513,
      base: [
        { type: 'flat', height: 20 },
        {
          type: 'patch',
          points: [
            [0, -3000],
            [0, 5000],
          ],
          falloff: 3000,
          height: 200,
        },
      ],
      erosion: { enabled: false },
      refine: { enabled: false },
      water: { width: 3 },
    };
    const valley = {
      brush: 'path',
      points: [
        [300, 1700],
        [2100, 600],
      ],
      action: 'lower',
      radius: 120,
      strength: 20,
      cohesion: 1,
    };
    const shareFollowed = async (recipe) => {
      const { terrain, whole } = await inspectWorld(recipe);
      const rivers = JSON.parse(riversGeoJson(terrain.waters.rivers, terrain.size));
      expect(waterFaults(whole(), rivers)).toEqual({});
      const points = rivers.features.flatMap((feature) => feature.geometry.coordinates);
      const stops = Array.from({ length: 20 }, (_, i) => [900 + 45 * i, 1700 - (11 / 18) * (600 + 45 * i)]);
      return mean(stops.map(([x, y]) => Number(points.some((point) => Math.hypot(point[0] - x, point[1] - y) < 16))));
    };
    expect(await shareFollowed(slope)).toBeLessThan(0.5);
    expect(await shareFollowed({ ...slope, strokes: [valley] })).toBeGreaterThan(0.9);
  });
});

describe('a sketch', () => {
  const island = { size: 8000, simulation: 129, resolution: 129 };

  test('makes land and sea, and raises an eroded range along a fault', async () => {
    const sketch = [
      { paint: 'land', points: [[500, 500]], radius: 400 },
      {
        paint: 'sea',
        points: [
          [4000, 4000],
          [8000, 4000],
        ],
        radius: 500,
      },
      {
        paint: 'fault',
        points: [
          [2000, 7200],
          [6000, 7200],
        ],
        radius: 600,
        height: 700,
      },
    ];
    const [bare, drawn] = [await generate(island), await generate({ ...island, sketch } as never)];
    expect([bare.at(500, 500).water, drawn.at(500, 500).water]).toEqual([0, null]);
    expect([bare.at(4000, 4000).water, drawn.at(4000, 4000).water]).toEqual([null, 0]);
    const crests = (world) =>
      [2500, 3500, 4500, 5500].map((x) => Math.max(...world.window({ x, y: 6800, width: 0, height: 800 }).heights));
    expect(Math.max(...crests(bare))).toBeLessThan(200);
    expect(Math.min(...crests(drawn))).toBeGreaterThan(300);
  });

  test.each(['desert', 'Rainforest', 'taiga'])('paints %s, over hills too', async (biome) => {
    const sketch = [{ paint: 'biome', biome, points: [[4000, 4000]], radius: 1200 }];
    const world = await generate({ ...island, sketch } as never);
    const { id } = world.biomes.find(({ name }) => name === biome.toLowerCase()) as { id: number };
    const shareAt = (x) =>
      mean(world.window({ x, y: 3500, width: 1000, height: 1000 }).biomes.map((own) => Number(own === id)));
    expect(shareAt(3500)).toBeGreaterThan(0.97);
    expect(shareAt(1000)).toBeLessThan(0.3);
  });

  test('names a biome that the table lacks', async () => {
    const sketch = [{ paint: 'biome', biome: 'dessert', points: [[1, 1]] }];
    await expect(generate({ ...island, sketch } as never)).rejects.toThrow(/sketch\[0\]\.biome.*"desert"/);
  });
});
