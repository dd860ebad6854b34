import { describe, expect, test } from 'vitest';
import { heightAt, steepestShare } from '../support/play-rules.js';
import { sameBytes } from '../support/worlds.js';
import {
  band,
  distanceToLine,
  HILLS,
  inspected,
  lengthOf,
  make,
  pointsOf,
  rowsOf,
  shaped,
  wholeOf,
  withRiver,
} from './support.js';

const ACROSS = [
  [100, 500],
  [900, 500],
];

describe('a routed road', () => {
  test('is straight on a plain, and a second one shares it', async () => {
    const roads = [
      { between: ACROSS },
      {
        between: [
          [100, 530],
          [900, 470],
        ],
      },
    ];
    const world = await make(shaped([], { roads }));
    expect(lengthOf(world.roads[0].points) / 800).toBeCloseTo(1, 2);
    expect(world.roads.slice(1).reduce((sum, { points }) => sum + lengthOf(points), 0)).toBeLessThan(400);
  });

  test('climbs a steep slope by switchbacks, on a level bed of its own paint', async () => {
    const recipe = shaped([band(1024, 200, 600, 150)], {
      size: [1024, 256],
      roads: [
        {
          between: [
            [100, 128],
            [900, 128],
          ],
          grade: 8,
          layer: 'gravel',
        },
      ],
    });
    const world = await make(recipe);
    const points = pointsOf(world);
    const sides = points.slice(1).map((point, i) => Math.sign(point[1] - points[i][1]));
    expect(sides.filter((side, i) => side * sides[i - 1] < 0).length).toBeGreaterThanOrEqual(5);
    // With cuttings of 15 m at each end, 120 m remain to be climbed.
    expect(lengthOf(points)).toBeGreaterThan(120 / 0.08);
    expect(lengthOf(points)).toBeLessThan((1.7 * 150) / 0.08);
    for (const spacing of [0.5, 2]) expect(steepestShare(wholeOf(world, spacing), world.roads)).toBeLessThanOrEqual(1);
    const ground = wholeOf(world, 0.5);
    const tilts = points.slice(1).map(([x, y], i) => {
      const run = Math.hypot(x - points[i][0], y - points[i][1]);
      const [east, north] = [(2.4 * (y - points[i][1])) / run, (2.4 * (points[i][0] - x)) / run];
      return Math.abs(heightAt(ground, x + east, y + north) - heightAt(ground, x - east, y - north)) / 4.8;
    });
    expect(Math.max(...tilts)).toBeLessThan(0.04);
    const [x, y] = points[points.length >> 1];
    const { layers } = world.window({ x: x - 20, y: y - 20, width: 40, height: 40, spacing: 1 });
    expect(Math.max(...layers.gravel)).toBe(255);
    expect(
      new Set(layers.gravel.map((_, i) => Object.values<Uint8Array>(layers).reduce((sum, layer) => sum + layer[i], 0))),
    ).toEqual(new Set([255]));
  });

  test.each([
    [512, 512],
    [990, 512],
  ])('reaches a sharp summit at %i, %i without crossing or crowding itself', async (x, y) => {
    const peak = { points: [[x, y]], radius: 0, falloff: 150, height: 95 };
    const sites = [
      { name: 'foot', at: [x - 300, y] },
      { name: 'top', at: [x, y], radius: 10 },
    ];
    const world = await make(shaped([peak], { sites, roads: [{ between: ['foot', 'top'], grade: 8, cut: 8 }] }));
    const points = pointsOf(world);
    // The stations lie 3 m apart, so these have 30 m of road between them.
    const gaps = points.slice(10).map(([east, north], i) => distanceToLine(points.slice(0, i + 1), east, north));
    expect(Math.min(...gaps)).toBeGreaterThan(9);
    expect(lengthOf(points)).toBeLessThan((1.8 * 95) / 0.08);
    expect(
      steepestShare(world.window({ x: x - 320, y: y - 320, width: 640, height: 640 }), world.roads),
    ).toBeLessThanOrEqual(1);
  });

  test.each([1, 2])('network keeps its grade and the water sound in eroded hills, seed %i', async (seed) => {
    const { world, ground, faults } = await inspected({
      ...HILLS,
      seed,
      sites: [{ name: 'town', count: 4, slope: 20 }],
      roads: [{ between: ['town'] }],
    });
    for (const { x, y } of world.sites)
      expect(Math.min(...world.roads.map(({ points }) => distanceToLine(points, x, y)))).toBeLessThan(30);
    expect(steepestShare(ground, world.roads)).toBeLessThanOrEqual(1);
    expect(faults()).toEqual({});
    const [x, y] = pointsOf(world)[60].map((value) => 2 * Math.round(value / 2));
    const part = world.window({ x: x - 20, y, width: 40, height: 0 });
    const first = (ground.rows - 1 - y / 2) * ground.columns + x / 2 - 10;
    expect(sameBytes(part.heights, ground.heights.subarray(first, first + 21))).toBe(true);
  });
});

describe('at a river', () => {
  test('a ford is shallow, and the river runs on', async () => {
    const { world, ground, faults } = await inspected(withRiver({ roads: [{ points: ACROSS }] }));
    expect(world.roads.map(({ kind }) => kind)).toEqual(['road', 'ford', 'road']);
    const depths = world.roads[1].points
      .map(([x, y]) => world.at(x, y))
      .flatMap(({ height, water }) => (water === null ? [] : [water - height]));
    expect(depths.length).toBeGreaterThanOrEqual(3);
    expect(Math.max(...depths)).toBeLessThan(0.3);
    expect(steepestShare(ground, world.roads)).toBeLessThanOrEqual(1);
    expect(faults()).toEqual({});
  });

  test('a wide ford between steep banks is as shallow', async () => {
    const recipe = withRiver({ roads: [{ points: ACROSS, width: 40, grade: 30, crossing: 'ford' }] });
    const banks = [200, 830].map((x) => ({ type: 'patch', ...band(x, 230, 40, 14) }));
    const world = await make({ ...recipe, base: [...recipe.base, ...banks] });
    const { heights, water } = world.window({ x: 400, y: 500, width: 220, height: 0 });
    expect(Math.max(...water.map((level, i) => level - heights[i] || 0))).toSatisfy(
      (depth) => depth > 0 && depth < 0.301,
    );
  });

  test('a bridge is marked above the water, leaves the bed alone, and can be walked', async () => {
    const [bare, world] = [await make(withRiver({}, 24)), await make(withRiver({ roads: [{ between: ACROSS }] }, 24))];
    expect(world.roads.map(({ kind }) => kind)).toEqual(['road', 'bridge', 'road']);
    const { points } = world.roads[1];
    const [x, y, z] = points[points.length >> 1];
    expect(world.at(x, y)).toEqual(bare.at(x, y));
    expect(z).toBeGreaterThan(world.at(x, y).water as number);
    expect(
      [bare, world].map(
        (own) => own.passable({ x: Math.round(x), y: Math.round(y), width: 0, height: 0, spacing: 1 })[0],
      ),
    ).toEqual([0, 1]);
  });
});

test('a drawn road passes through its points, and two that cross meet at one height', async () => {
  const bend = [
    [100, 200],
    [400, 600],
    [900, 700],
  ];
  const world = await make(
    shaped([band(1024, 0, 1024, 50)], {
      roads: [
        { points: bend },
        {
          points: [
            [100, 900],
            [900, 100],
          ],
        },
      ],
    }),
  );
  for (const [x, y] of bend) expect(distanceToLine(world.roads[0].points, x, y)).toBeLessThan(0.1);
  expect(steepestShare(wholeOf(world), world.roads)).toBeLessThanOrEqual(1);
});

test.each([
  [{ name: 'Steep', points: ACROSS, grade: 5 }, /roads\[0\] \(Steep\): a grade of 5% cannot be met near \[\d+, 500\]/],
  [
    { name: 'Cliff', between: ACROSS, grade: 1, cut: 1 },
    /\(Cliff\): \[100, 500\] and \[900, 500\] cannot be joined within a grade of 1%/,
  ],
  [{ between: ['harbor', [1, 1]] }, /no site "harbor".*"harbour"/],
  [{ between: ['harbour', [5000, 1]] }, /\[5000, 1\] lies outside the map/],
  [{ between: ['harbour'] }, /needs two sites/],
  [
    {
      points: [
        [-50, -50],
        [-10, 900],
      ],
    },
    /make no line within the map/,
  ],
  [{ width: 4 }, /one of between, points and path/],
])('the road %j is refused by name', async (road, message) => {
  const recipe = shaped([band(1024, 480, 30, 120)], { sites: [{ name: 'harbour', at: [100, 100] }], roads: [road] });
  await expect(async () => make(recipe)).rejects.toThrow(message);
});

test('a drawn river keeps to its curve and width, downhill, across ridges and whichever way it was drawn', async () => {
  const points = [
    [100, 200],
    [500, 500],
    [800, 900],
    [1300, 1100],
  ];
  for (const [seed, given] of [
    [1, points],
    [2, points.toReversed()],
  ]) {
    const { world, faults, rivers } = await inspected({ ...HILLS, seed, rivers: [{ points: given, width: 14 }] });
    for (const [x, y] of points.slice(1, 3)) {
      const reach = rivers.features.find(({ geometry }) => distanceToLine(geometry.coordinates, x, y) < 2);
      expect(reach.properties.width).toBeGreaterThanOrEqual(14);
      expect(world.at(x, y).water).not.toBeNull();
    }
    expect(faults()).toEqual({});
  }
});

test('a drawn river winds between distant points unless told not to, and its banks end in no wall', async () => {
  const line = [
    [560, 950],
    [560, 50],
  ];
  const hillside = [
    band(200, 0, 700, 420),
    {
      points: [
        [-2000, 1500],
        [3000, 1500],
      ],
      falloff: 2000,
      height: 12,
    },
  ];
  const straying = async (river) => {
    const { rivers } = await inspected(withRiver({ rivers: [{ points: line, width: 8, ...river }] }));
    const points = rivers.features
      .flatMap(({ geometry }) => geometry.coordinates)
      .filter(([, y]) => y > 100 && y < 900);
    return Math.max(...points.map(([x]) => Math.abs(x - 560)));
  };
  expect(await straying({ meanders: 0 })).toBeLessThan(0.1);
  expect(await straying({})).toSatisfy((metres) => metres > 16 && metres < 50);
  const world = await make(shaped(hillside, { rivers: [{ points: line, width: 8, meanders: 0 }] }));
  const { heights } = world.window({ x: 560, y: 500, width: 300, height: 0, spacing: 8 });
  // The hillside itself falls by 0.9.
  expect(Math.max(...heights.slice(1).map((height, i) => (heights[i] - height) / 8))).toBeLessThan(2.2);
});

test('plants keep off pads and roads, and houses stand level and face the road', async () => {
  const house = {
    external: true,
    density: 60,
    spacing: 22,
    footprint: 5,
    road: [6, 14],
    site: [0, 150],
    slope: [0, 30],
    levels: true,
    facesRoad: true,
  };
  const scatter = {
    defaults: false,
    assets: { house, bush: { external: true, class: 'shrubs', density: 200, footprint: 1 } },
  };
  const line = [
    [100, 300],
    [900, 700],
  ];
  const world = await make(
    shaped([band(1024, 0, 1024, 60)], { scatter, sites: [{ at: [500, 500] }], roads: [{ points: line }] }),
  );
  const [houses, bushes] = ['house', 'bush'].map((name) => rowsOf(world).filter((row) => row.name === name));
  expect(bushes.length).toBeGreaterThan(5000);
  expect(bushes.filter(({ x, y }) => distanceToLine(line, x, y) < 3.8 || Math.hypot(x - 500, y - 500) < 30)).toEqual(
    [],
  );
  expect(houses.length).toBeGreaterThan(8);
  for (const { x, y, z, yaw, scale } of houses) {
    expect(Math.hypot(x - 500, y - 500)).toBeLessThanOrEqual(150);
    const away = distanceToLine(line, x, y);
    expect(Math.abs(away - 13)).toBeLessThanOrEqual(4.01);
    const [east, north] = [Math.sin((yaw * Math.PI) / 180), -Math.cos((yaw * Math.PI) / 180)];
    expect(distanceToLine(line, x + away * east, y + away * north)).toBeLessThan(0.05);
    const ground = world.window({ x: x - 6, y: y - 6, width: 12, height: 12, spacing: 0.5 });
    for (const side of [-3.5 * scale, 3.5 * scale])
      expect(Math.abs(heightAt(ground, x + side, y) - z)).toBeLessThan(0.03);
  }
});
