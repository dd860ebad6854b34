import { describe, expect, test } from 'vitest';
import { bilinear } from '../../src/core/grid.js';
import { windowOver } from '../../src/core/window.js';
import { riversGeoJson } from '../../src/export/rivers-geojson.js';
import { riversOf } from '../../src/water/reaches.js';
import { cutRivers } from '../../src/water/river-beds.js';
import { cutSteps, whiteWaterOf } from '../../src/water/river-profile.js';
import { depthOf } from '../../src/water/rivers.js';
import { waterFaults } from '../support/water-rules.js';
import { inspectWorld } from '../support/worlds.js';

function pointsOf(features) {
  return features.flatMap(({ geometry, properties }) =>
    geometry.coordinates.map((point, i) => [...point, properties.widths[i]]),
  );
}

function isWet({ columns, rows, spacing, water }, x, y) {
  return !Number.isNaN(water[(rows - 1 - Math.round(y / spacing)) * columns + Math.round(x / spacing)]);
}

describe.each([
  ['island', 'size=4000'],
  ['alpine', 'size=12000'],
])('%s', async (preset, size) => {
  const { terrain, whole, world } = await inspectWorld(preset, [
    size,
    'seed=4',
    'simulation=257',
    'scatter.enabled=false',
  ]);
  const { features } = JSON.parse(riversGeoJson(terrain.waters.rivers, world.size));
  const points = pointsOf(features);

  test.each([65, 257, 1025])(
    'at %i samples every river has a bed, and one that is a sample wide is wet',
    (resolution) => {
      const map = whole(resolution);
      const groundAt = (x, y) =>
        bilinear({ ...map, data: map.heights }, x / map.spacing, map.rows - 1 - y / map.spacing);
      expect(points.filter(([x, y, z]) => groundAt(x, y) > z + 0.25).length / points.length).toBeLessThan(0.02);
      // Widths are written to a tenth of a metre.
      const wide = points.filter(([, , , width]) => width >= map.spacing + 0.05);
      expect(wide.filter(([x, y]) => !isWet(map, x, y))).toEqual([]);
      if (resolution === 1025) expect(wide.length).toBeGreaterThan(100);
    },
  );

  test('its steep reaches are marked', () => {
    const marked = features.flatMap(({ properties }) => [...properties.rapids, ...properties.waterfalls]);
    expect(marked.length).toBeGreaterThan(10);
  });
});

test('a bend is deepest on its outside, under a steep bank, with a gentle bar within', () => {
  const window = windowOver([200, 200], 201);
  const ring = Array.from({ length: 60 }, (_, i) => [
    100 + 40 * Math.cos(i / 20),
    100 + 40 * Math.sin(i / 20),
    0,
    10,
    depthOf(10),
  ]);
  const heights = new Float32Array(201 * 201).fill(4);
  const flooded = { surface: heights.map(() => Number.NaN), kinds: new Uint8Array(heights.length), mouths: new Set() };
  cutRivers(
    heights,
    window,
    riversOf([{ points: ring, discharge: 1, end: 0 }]),
    -Infinity,
    flooded,
    new Int32Array(heights.length),
  );
  const at = (radius) => heights[(100 - radius) * 201 + 100];
  expect(at(42)).toBeLessThan(2 * at(38));
  expect(at(47)).toBeGreaterThan(3);
  expect(at(33)).toBeLessThan(0.7);
});

test('a steep reach becomes pools and falls that never climb, and a gentle one stays', () => {
  const distances = Array.from({ length: 400 }, (_, i) => 2 * i);
  const profile = { distances, widths: distances.map(() => 10) };
  const even = distances.map((along) => (along < 400 ? 200 - 0.25 * along : 100 - 0.01 * (along - 400)));
  const surface = [...even];
  cutSteps(surface, profile, 0, 3);
  expect(surface.filter((level, i) => level > even[i] || level > surface[i - 1])).toEqual([]);
  expect(surface.slice(260)).toEqual(even.slice(260));
  const pools = surface.slice(1, 200).filter((level, i) => surface[i] - level < 0.1);
  expect(pools.length).toBeGreaterThan(150);
  const { waterfalls, rapids } = whiteWaterOf(surface.map((level, i) => [distances[i], 0, level]));
  expect(waterfalls.length).toBeGreaterThan(0);
  for (const [lip, foot] of waterfalls) expect(surface[lip] - surface[foot]).toBeGreaterThanOrEqual(4);
  expect(Math.max(...rapids.flat())).toBeLessThan(260);
});

test.each([
  [
    'from its side',
    [
      [200, 1000],
      [1200, 1000],
      [2000, 1000],
    ],
  ],
  [
    'from its end',
    [
      [200, 1000],
      [1200, 1000],
    ],
  ],
])('two arms that leave a drawn river %s carry water to the sea', async (_, points) => {
  const arms = [400, -400].map((aside) => ({
    points: [
      [1200, 1000],
      [1500, 1000 + 0.6 * aside],
      [2000, 1000 + aside],
    ],
    width: 14,
    meanders: 0,
  }));
  const { terrain, whole, world } = await inspectWorld({
    size: 2000,
    simulation: 257,
    base: [
      { type: 'flat', height: -4 },
      {
        type: 'curve',
        points: [
          [0, 0],
          [0, 2000],
        ],
        falloff: 2400,
        profile: 'straight',
        height: 16,
      },
    ],
    erosion: { enabled: false },
    refine: { enabled: false },
    rivers: [{ points, width: 28, meanders: 0 }, ...arms],
    scatter: { enabled: false },
  });
  const [map, rivers] = [whole(513), JSON.parse(riversGeoJson(terrain.waters.rivers, world.size))];
  expect(waterFaults(map, rivers)).toEqual({});
  for (const side of [1, -1]) {
    const own = pointsOf(rivers.features).filter(([x, y, , width]) => x > 1200 && side * (y - 1000) > 1 && width >= 14);
    const easts = own
      .filter(([x, y]) => isWet(map, x, y))
      .map(([x]) => x)
      .sort((a, b) => a - b);
    expect(Math.max(easts[0] - 1200, ...easts.slice(1).map((x, i) => x - easts[i]))).toBeLessThan(14);
    expect(easts.at(-1)).toBeGreaterThan(1780);
  }
});
