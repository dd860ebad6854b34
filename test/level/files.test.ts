import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode } from 'fast-png';
import { describe, expect, test } from 'vitest';
import { build } from '../../src/entries/node.js';
import { TARGETS } from '../support/operators.js';
import { sampleOf } from '../support/play-rules.js';
import { scratchFolder } from '../support/programs.js';
import { jsonIn, judgeSkirmish, tiffIn } from '../support/skirmish.js';
import { mean, sameBytes } from '../support/worlds.js';
import { READERS } from '../targets/readers.js';
import { shaped, wholeOf } from './support.js';

const folder = scratchFolder();

/** A small level with symmetry, a found site, a routed road, a drawn river and ramps. */
const LEVEL = {
  size: 1024,
  simulation: 129,
  resolution: 257,
  base: { type: 'noise', shape: 'none', floor: 200, height: 40, plains: 0.3 },
  water: { width: 3, rivers: 2 },
  symmetry: { kind: 'turned' },
  rivers: [
    {
      points: [
        [380, 560],
        [330, 0],
      ],
      width: 12,
    },
  ],
  sites: [
    { name: 'start "A"', at: [150, 300] },
    { name: 'mine', radius: 15, slope: 25 },
  ],
  roads: [{ name: 'way', between: ['start "A"'], grade: 15, width: 12 }],
  connect: { slope: 25, width: 20 },
  scatter: { enabled: false },
  targets: { textureSize: 64 },
};

async function built(recipe, name: string, options = {}) {
  const [out, warnings] = [join(folder, name), [] as string[]];
  const result = await build(recipe, { out, threads: 1, onWarning: (text) => warnings.push(text), ...options });
  const bytes = (file: string) => new Uint8Array(readFileSync(join(out, file)));
  const text = (file: string) => readFileSync(join(out, file), 'utf8');
  return {
    ...result,
    out,
    warnings,
    bytes,
    text,
    json: (file) => jsonIn(out, file),
    png: (file) => decode(bytes(file)),
  };
}

describe('a level', async () => {
  const whole = await built(LEVEL, 'whole', { targets: TARGETS });
  const { world } = whole;
  const ground = wholeOf(world);

  test('has files that agree with the world and with each other', async () => {
    expect(world.roads.map(({ kind }) => kind)).toEqual(expect.arrayContaining(['road', 'ramp', 'ford']));
    expect(sameBytes(await tiffIn(whole.out, 'height.tif'), ground.heights)).toBe(true);
    const passable = whole.png('passable.png').data;
    expect(new Set(passable)).toEqual(new Set([0, 255]));
    expect(mean(passable) / 255).toBeCloseTo(whole.json('play.json').walkable, 2);
    const [x, y] = world.roads[0].points[5];
    expect(whole.png('roads.png').data[sampleOf(ground, x, y)]).toBe(255);
  });

  test('has the same bits in tiles', async () => {
    const tiled = await built(LEVEL, 'tiled', { tile: 100 });
    for (const name of ['height.tif', 'water.tif', 'passable.png', 'roads.png', 'layers/dirt.png']) {
      const read = async ({ out, png }, file) => (name.endsWith('.tif') ? tiffIn(out, file) : png(file).data);
      const all = await read(whole, name);
      for (let tile = 0; tile < 9; tile++) {
        const [x, y] = [tile % 3, Math.floor(tile / 3)];
        const part = await read(tiled, name.replace('.', `/x${x}_y${y}.`));
        const side = x < 2 ? 101 : 57;
        const wanted = part.map((_, i) => all[(100 * y + Math.floor(i / side)) * 257 + 100 * x + (i % side)]);
        expect(sameBytes(part, wanted), `${name} ${x} ${y}`).toBe(true);
      }
    }
    for (const name of ['sites.geojson', 'roads.geojson', 'rivers.geojson', 'play.json'])
      expect(tiled.text(name)).toBe(whole.text(name));
  });

  test.each([
    ['unreal', 100, (x, y, z) => [x, 1024 - y, z]],
    ['unity', 1, (x, y, z) => [x, z, y]],
    ['godot', 1, (x, y, z) => [x, 1024 - z, y]],
    ['gltf', 1, (x, y, z) => [x, -z, y]],
    ['tiles', 1, (x, y, z) => [x, y, z]],
  ])("has markers and splines that lie on %s's own ground", async (target, units, toWorld) => {
    const read = await READERS[target](whole);
    const { markers, splines } = whole.json(`${target}/features.json`);
    const placeOf = (values) => toWorld(values[0] / units, values[1] / units, values[2] / units);
    const near = (values, digits = 2) => values.map((value) => expect.closeTo(value, digits));
    expect(markers.map(({ name, position, radius }) => [name, placeOf(position), radius / units])).toEqual(
      world.sites.map(({ name, x, y, z, radius }) => [name, near([x, y, z]), radius]),
    );
    for (const [x, y, z] of markers.map(({ position }) => placeOf(position)))
      expect(Math.abs(read.ground(x, y) - z)).toBeLessThan(read.step + 0.01);
    const linesOf = (kind) =>
      splines
        .filter((spline) => spline.kind === kind)
        .map(({ points }) =>
          Array.from({ length: points.length / 4 }, (_, i) => [
            ...placeOf(points.slice(4 * i)),
            points[4 * i + 3] / units,
          ]),
        );
    const [roads, rivers] = [linesOf('road'), whole.json('rivers.geojson').features];
    expect(roads.map((line) => [line[0], line.at(-1)].map(([x, y]) => [x, y]).sort((a, b) => a[0] - b[0]))).toEqual(
      [0, 1].map(() => [near([150, 300]), near([874, 724])]),
    );
    expect(new Set(roads.flat().map((point) => point[3]))).toEqual(new Set([12]));
    const decks = new Set(linesOf('bridge').flat().map(String));
    const onGround = roads.flat().filter((point) => !decks.has(String(point)));
    expect(mean(onGround.map(([x, y, z]) => Math.abs(read.ground(x, y) - z)))).toBeLessThan(read.step + 0.15);
    for (const kind of ['ford', 'bridge'])
      expect(linesOf(kind)).toHaveLength(world.roads.filter((road) => road.kind === kind).length);
    expect(linesOf('river').map((line) => line.at(-1).slice(0, 3))).toEqual(
      rivers.map(({ geometry }) => near(geometry.coordinates.at(-1), 1)),
    );
  });
});

test('a build names the road and the sites that its samples fail', async () => {
  const sites = [
    { name: 'west', at: [150, 500] },
    { name: 'east', at: [880, 500] },
  ];
  // The gap in the wall falls between samples, and the beds of the roads on it and beside it widen into each other.
  const line = (x, from, to) => [
    [x, from],
    [x, to],
  ];
  const walls = [line(512, -100, 420), line(512, 530, 1100)].map((points) => ({
    points,
    radius: 16,
    falloff: 10,
    height: 60,
  }));
  const roads = [{ points: line(450, 620, 1000) }, { name: 'Walk', points: line(512, 780, 840) }];
  const paved = await built(shaped(walls, { resolution: 17, roads }), 'paved');
  expect(paved.warnings.join()).toMatch(
    /64 m apart, "Walk" reaches a grade of \d+\.\d% near \[512, \d+\], above its 12%/,
  );
  const { warnings, json } = await built(shaped(walls, { resolution: 17, sites, connect: { width: 20 } }), 'walled');
  expect(warnings.join()).toMatch(/no unit 20 m wide can walk from "west" to "east"/);
  expect(json('play.json').joined).toBe(false);
});

// With this seed, ridges wall each start in, and ramps must thread between them and a river.
test('the exported files of skirmish join four equal starts', async () => {
  const { out, warnings } = await built('skirmish', 'skirmish', {
    set: ['seed=4', 'scatter.enabled=false'],
    cache: false,
  });
  const { joined, spread, grade, water } = await judgeSkirmish(out);
  expect([joined, water, warnings]).toEqual([true, {}, []]);
  expect(spread).toBeLessThan(0.01);
  expect(grade).toBeLessThanOrEqual(1);
});
