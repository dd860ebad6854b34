import { describe, expect, test } from 'vitest';
import { createGrid } from '../../src/core/grid.js';
import { random } from '../../src/core/hash.js';
import { windowOver } from '../../src/core/window.js';
import { riversGeoJson } from '../../src/export/rivers-geojson.js';
import { POINT } from '../../src/water/rivers.js';
import { water } from '../../src/water/water.js';
import { shapeWindow } from '../../src/world/window/window-pass.js';
import { waterFaults } from '../support/water-rules.js';
import { gridOver, inspectWorld, stageContext } from '../support/worlds.js';

describe.each([
  ['island', []],
  ['continent', ['seed=2']],
  ['alpine', ['erosion.basins=2', 'water.width=4']],
  ['desert', ['climate.precipitation.amount=420']],
  ['valley', ['size=[3000, 1100]']],
])('%s', async (preset, set) => {
  const { terrain, whole, world, plan } = await inspectWorld(preset, [...set, 'simulation=257']);
  const rivers = JSON.parse(riversGeoJson(terrain.waters.rivers, world.size));

  test.each([200, 257, 1100])('keeps the rules of water at %i samples', (resolution) => {
    expect(rivers.features.length).toBeGreaterThan(0);
    expect(waterFaults(whole(resolution), rivers)).toEqual({});
  });

  test('has level lakes', () => {
    const { water: surface, kinds, window } = shapeWindow(terrain, windowOver(plan.recipe.size, 700));
    const tilts = (i, away) => kinds[i] === 2 && kinds[i + away] === 2 && surface[i] !== surface[i + away];
    expect(kinds.some((_, i) => tilts(i, 1) || tilts(i, window.columns))).toBe(false);
  });
});

const context = stageContext([12_800, 12_800], 129);

function flood(height, rain, surveyed = false, parameters = {}) {
  const layers = {
    eroded: gridOver(context.window, height),
    temperature: createGrid(2, 2, 22),
    precipitation: createGrid(2, 2, rain),
    bedrock: { scale: 500 },
    original: null,
    surveyed,
    exits: [],
    springs: [],
    statedLakes: [],
  };
  return water.run(water.parameters.parse(parameters), layers, context);
}

/** A crater whose rim is lowest in the east, at 364 m. */
function crater(x, y) {
  const radius = Math.hypot(x - 6400, y - 6400);
  return (radius < 4000 ? 100 + 0.075 * radius : 400 - 0.05 * (radius - 4000)) - 0.009 * (x - 6400);
}

test('a wet basin fills to its rim and overflows', async () => {
  const { shores, rivers } = await flood(crater, 3000);
  expect(shores.levels).toHaveLength(3);
  expect(Math.abs(shores.levels[2] - 364)).toBeLessThan(4);
  expect([...rivers.starts].some((start) => rivers.points[POINT * start + 2] === shores.levels[2])).toBe(true);
});

test('a dry basin holds a closed lake, as wide as evaporation allows', async () => {
  const { shores } = await flood(crater, 700);
  const potential = 330 + 48 * 22;
  const runoff = 700 * (1 - 1 / Math.hypot(1, 700 / potential));
  const balanced = (Math.PI * 4000 ** 2 * runoff) / (1.15 * potential - 700 + runoff);
  expect((shores.wet.filter((kind) => kind === 2).length * 100 ** 2) / balanced).toBeCloseTo(1, 1);
});

test('low land that the sea cannot reach stays dry', async () => {
  const { shores } = await flood((x, y) => (x < 500 ? -20 : crater(x, y) - 150), 0);
  expect(shores.wet[64 * 129]).toBe(1);
  expect(shores.levels[shores.bodies[64 * 129 + 64]]).toBe(-Infinity);
});

test('measured ground keeps its level lake, and its pits and terraces stay dry', async () => {
  const pit = (x, y) => (Math.hypot(x - 9000, y - 10_000) < 500 ? -30 * (1 + random(1, x, y)) : 0);
  const ground = (x, y) => (Math.hypot(x - 3000, y - 3000) < 900 ? 190 : Math.round(200 + x / 1500 + pit(x, y)));
  const { shores } = await flood(ground, 1500, true);
  expect([...shores.levels.subarray(2)].map(Math.round)).toEqual([190]);
});

test('on a round island with even rain, rivers favour no compass direction', async () => {
  const lengths = new Array(16).fill(0);
  const climate = { temperature: { north: 12, south: 12, lapse: 0 }, precipitation: { lift: 0, shadow: 0 } };
  for (let seed = 1; seed <= 4; seed++) {
    const base = [
      { type: 'patch', height: 1400, falloff: 13_000 },
      { type: 'flat', height: -150 },
    ];
    const { points, starts } = (
      await inspectWorld({
        seed,
        size: 24_000,
        simulation: 513,
        refine: { enabled: false },
        base,
        climate,
        water: { rivers: 8 },
      })
    ).terrain.waters.rivers;
    for (let reach = 0; reach < starts.length - 1; reach++) {
      for (let at = POINT * starts[reach]; at < POINT * (starts[reach + 1] - 8); at += POINT) {
        const [dx, dy] = [points[at + 8 * POINT] - points[at], points[at + 8 * POINT + 1] - points[at + 1]];
        lengths[(Math.round((8 * Math.atan2(dy, dx)) / Math.PI) + 16) % 16] += Math.hypot(dx, dy);
      }
    }
  }
  const even = lengths.reduce((sum, length) => sum + length) / 16;
  for (const length of lengths) expect(Math.abs(length / even - 1)).toBeLessThan(0.25);
});
