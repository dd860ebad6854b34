import { describe, expect, test } from 'vitest';
import { heightAt, joinsAll, steepestShare } from '../support/play-rules.js';
import { inspectWorld } from '../support/worlds.js';
import { band, HILLS, inspected, make, samplesNear, shaped, wholeOf, withRiver } from './support.js';

function expectLevelAndDry(world, { x, y, z, radius }, spacing) {
  const around = world.window({ x: x - radius, y: y - radius, width: 2 * radius, height: 2 * radius, spacing });
  const pad = samplesNear(around, x, y, radius);
  expect(new Set(pad.map((i) => around.heights[i]))).toEqual(new Set([z]));
  expect(pad.filter((i) => !Number.isNaN(around.water[i]))).toEqual([]);
}

describe('a site', () => {
  test('is level at any spacing, and joins a slope with no step', async () => {
    const world = await make(
      shaped([band(0, 0, 1024, 150)], { sites: [{ name: 'camp', at: [500, 500], radius: 40 }] }),
    );
    const [site] = world.sites;
    expect(site.z).toBeCloseTo(50 + 150 * 0.5176, 0);
    for (const spacing of [0.5, 2, 8]) expectLevelAndDry(world, site, spacing);
    const { heights } = world.window({ x: 300, y: 500, width: 400, height: 0, spacing: 1 });
    expect(Math.max(...heights.slice(1).map((height, i) => Math.abs(height - heights[i])))).toBeLessThan(0.55);
  });

  test('on a river is dry, and the river runs round it', async () => {
    const { world, faults, ground } = await inspected(withRiver({ sites: [{ at: [500, 520], radius: 50 }] }));
    expectLevelAndDry(world, world.sites[0], 1);
    expect(faults()).toEqual({});
    expect(
      joinsAll(
        ground,
        [
          { x: 100, y: 520 },
          { x: 900, y: 520 },
        ],
        { degrees: 80 },
      ),
    ).toBe(false);
  });

  test('found by rules meets them', async () => {
    const rules = { name: 'farm', count: 4, radius: 20, spacing: 300, slope: 9, nearWater: 60, altitude: [200, 270] };
    const [{ world: bare, terrain }, world] = [await inspectWorld(HILLS), await make({ ...HILLS, sites: [rules] })];
    expect(world.sites.map(({ name }) => name)).toEqual(['farm-1', 'farm-2', 'farm-3', 'farm-4']);
    for (const site of world.sites) {
      const { x, y, z } = site;
      expectLevelAndDry(world, site, 2);
      expect(z).toBeLessThan(272);
      for (const other of world.sites)
        if (other !== site) expect(Math.hypot(other.x - x, other.y - y)).toBeGreaterThanOrEqual(300);
      const before = bare.window({ x: x - 22, y: y - 22, width: 44, height: 44, spacing: 1 });
      const [east, north] = [
        heightAt(before, x + 20, y) - heightAt(before, x - 20, y),
        heightAt(before, x, y + 20) - heightAt(before, x, y - 20),
      ];
      expect(Math.hypot(east, north) / 40).toBeLessThan(Math.tan((11 * Math.PI) / 180));
      const { points } = terrain.waters.rivers;
      const byRiver = points.some(
        (east, i) => i % 5 === 0 && Math.hypot(east - x, points[i + 1] - y) < 85 + points[i + 3] / 2,
      );
      const around = bare.window({ x: x - 80, y: y - 80, width: 160, height: 160 });
      expect(byRiver || samplesNear(around, x, y, 80).some((i) => around.water[i] > 0)).toBe(true);
    }
  });

  test('keeps to a biome', async () => {
    const sketch = [{ paint: 'biome', biome: 'desert', points: [[800, 250]], radius: 150 }];
    const world = await make(shaped([], { sketch, sites: [{ biomes: ['Desert'], count: 2 }] }));
    expect(world.sites.map(({ x, y }) => world.at(x, y).biome)).toEqual(['desert', 'desert']);
  });

  test.each([
    [[{ name: 'far', at: [2000, 10] }], /sites\[0\] \(far\).*outside the map/],
    [[{ name: 'port', nearWater: 50 }], /sites\[0\] \(port\): only 0 of 1.*within 50 m of water/],
    [[{ name: 'town', count: 9, spacing: 800 }], /\(town\): only \d of 9.*spacing of 800 m/],
    [[{ at: [5, 5], count: 2 }], /sites\[0\]\.count.*cannot go with "at"/],
    [[{ count: 200 }, { count: 100 }], /at most 256 sites, but these make 300/],
    [[{ biomes: ['tiaga'] }], /no biome "tiaga".*"taiga"/],
    [
      [
        { at: [100, 100], height: 50 },
        { at: [120, 100], height: 60 },
      ],
      /overlaps another site/,
    ],
  ])('%j is refused by name', async (sites, message) => {
    await expect(async () => make(shaped([], { sites }))).rejects.toThrow(message);
  });
});

describe('connect', () => {
  const sites = [
    { name: 'west', at: [150, 500] },
    { name: 'east', at: [880, 520] },
  ];
  const limits = { degrees: 20, width: 10, wade: 0.4 };
  const connect = { slope: 20, width: 10 };

  test.each([
    ['a cliff', shaped([band(1024, 480, 40, 60)]), 'ramp'],
    ['a wall', shaped([band(512, 20, 40, 70)]), 'ramp'],
    ['a river', withRiver({}, 24), 'ford'],
  ])('cuts a way over %s, which holds at other resolutions', async (_, recipe, kind) => {
    const apart = await make({ ...recipe, sites, connect: { ...connect, enabled: false } });
    expect([joinsAll(wholeOf(apart), apart.sites, limits), apart.playReport().joined]).toEqual([false, false]);
    const { world, faults } = await inspected({ ...recipe, sites, connect });
    expect(world.roads.map((road) => road.kind)).toContain(kind);
    for (const spacing of [1, 4]) expect(joinsAll(wholeOf(world, spacing), world.sites, limits)).toBe(true);
    expect([world.playReport().joined, faults()]).toEqual([true, {}]);
  });

  test('leads a ramp across a road without a step, and leaves the road its grade', async () => {
    // The road runs along the cliff, so every ramp must cross it.
    const roads = [
      {
        points: [
          [524, 0],
          [524, 1024],
        ],
        grade: 10,
      },
    ];
    const tilt = {
      points: [
        [-2000, 1024],
        [3000, 1024],
      ],
      falloff: 1024,
      height: 55,
    };
    const world = await make(shaped([band(1024, 480, 40, 40), tilt], { sites, roads, connect }));
    const ground = wholeOf(world);
    expect(world.roads.filter(({ kind }) => kind === 'ramp')).toHaveLength(1);
    expect(joinsAll(ground, world.sites, limits)).toBe(true);
    expect(steepestShare(ground, world.roads)).toBeLessThanOrEqual(1);
  });

  test('counts a gap only if it is as wide as a unit', async () => {
    const wall = (from, to) => ({
      points: [
        [512, from],
        [512, to],
      ],
      radius: 10,
      falloff: 10,
      height: 60,
    });
    const recipe = shaped([wall(-100, 460), wall(540, 1100)], { sites });
    for (const [width, joined] of [
      [10, true],
      [60, false],
    ] as const) {
      const world = await make({ ...recipe, connect: { slope: 20, width, enabled: false } });
      expect([world.playReport().joined, joinsAll(wholeOf(world), world.sites, { ...limits, width })]).toEqual([
        joined,
        joined,
      ]);
    }
  });

  test('cuts nothing where there is a way round, and the report gives its length', async () => {
    const wall = {
      points: [
        [512, -100],
        [512, 800],
      ],
      radius: 10,
      falloff: 20,
      height: 60,
    };
    const world = await make(shaped([wall], { sites, connect, play: { reach: 100 } }));
    const report = world.playReport();
    expect(world.roads).toEqual([]);
    const round = Math.hypot(362, 330) + Math.hypot(368, 310);
    expect((report.paths[0].length as number) / round).toBeGreaterThan(0.99);
    expect((report.paths[0].length as number) / round).toBeLessThan(1.04);
    expect(report.sites[0].buildableArea / (Math.PI * 100 * 100)).toBeCloseTo(1, 1);
    // Its two faces are 20 m wide, and a cell of the simulation more, and 820 m long.
    expect(1 - report.walkable).toBeCloseTo((2 * 28 * 820) / 1024 ** 2, 2);
    expect([
      world.passable({ x: 492, y: 400, width: 0, height: 0 })[0],
      world.passable({ x: 400, y: 400, width: 0, height: 0 })[0],
    ]).toEqual([0, 1]);
  });

  test('names sites that it cannot join', async () => {
    const strait = shaped([band(512, 200, 30, -80)], { sites, connect, water: { rivers: 0 } });
    await expect(make(strait)).rejects.toThrow(/connect: "west" and "east" cannot be joined: more than 120 m of water/);
  });
});
