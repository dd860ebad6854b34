import { describe, expect, it } from 'vitest';
import { bilinear } from '../../src/core/grid.js';
import { MERCATOR_SIDE } from '../../src/formats/geodesy.js';
import { TARGETS } from '../support/operators.js';
import { scratchFolder } from '../support/programs.js';
import { sameBytes } from '../support/worlds.js';
import { READERS } from './readers.js';
import { AWKWARD, areaOf, buildCorners, CORNERS, io, largest, surfaceOf, trianglesOf } from './support.js';

const square = await buildCorners(scratchFolder());
const oblongSet = ['targets.tiles={encoding: terrarium, centre: [11, 47]}', 'targets.seasons=[winter]'];
const oblongFolder = scratchFolder();
const oblong = await buildCorners(oblongFolder, { rows: 20, set: oblongSet });

describe.each([
  ['square', square],
  ['oblong', oblong],
])('on a %s world', (shape, built) => {
  const { world } = built;
  const [width, height] = world.size;

  describe.each(Object.keys(READERS))('%s', async (target) => {
    const { ground, spacing, counts, step, weights, layers, instances } = await READERS[target](built);
    const truth = world.window({ x: 0, y: 0, width, height, spacing: spacing[0] });
    const truthAt = (data, x, y) => bilinear({ ...truth, data }, x / spacing[0], truth.rows - 1 - y / spacing[0]);
    const places = Array.from({ length: counts[0] * counts[1] }, (_, i) => [
      (i % counts[0]) * spacing[0],
      Math.floor(i / counts[0]) * spacing[1],
    ]);
    // Between the window pass's rows the truth is only known by interpolation.
    const isExact = Math.abs(spacing[0] - spacing[1]) < 1e-6;

    it('spans the world, with heights right within one step and each corner in its place', () => {
      for (const axis of [0, 1])
        expect(Math.abs((counts[axis] - 1) * spacing[axis] - world.size[axis])).toBeLessThan(spacing[axis]);
      const misses = places.map(([x, y]) => ground(x, y) - truthAt(truth.heights, x, y));
      expect(misses.every(Number.isFinite)).toBe(true);
      if (isExact) expect(largest(misses)).toBeLessThanOrEqual(step);
      else expect(misses.map(Math.abs).sort((a, b) => a - b)[Math.floor(0.95 * misses.length)]).toBeLessThan(0.1);
      const [east, north] = [width - 1, height - 4];
      const found = [ground(0, north), ground(east, north), ground(0, 0), ground(east, 0)];
      expect(largest(found.map((own, i) => own - Object.values(CORNERS)[i]))).toBeLessThan(8);
    });

    it('has the paint of each place, summing to 255', () => {
      expect(largest(weights[0].map((_, i) => Number(weights.reduce((sum, own) => sum + own[i], 0) !== 255)))).toBe(0);
      const some = places.filter((_, i) => i % 7 === 0);
      const missesFrom = (mirror) =>
        Object.values(truth.layers).flatMap((data, layer) =>
          some.map(([x, y]) => layers[layer](x, y) - truthAt(data, x, mirror(y))),
        );
      expect(largest(missesFrom((y) => y))).toBeLessThan(isExact ? 0.1 : 5);
      expect(largest(missesFrom((y) => height - y))).toBeGreaterThan(100);
    });

    it("has the world's instances, grouped by cell and standing on the decoded ground", () => {
      const wanted = world.instances({ x: 0, y: 0, width, height }, { classes: ['trees', 'rocks', 'shrubs'] });
      expect(instances.length).toBe(wanted.count);
      expect(new Set(instances.map(({ name }) => name))).toEqual(new Set(['spruce', 'arrow', AWKWARD]));
      for (let i = 0; i < wanted.count; i++) {
        const { name, footprint } = world.assets[wanted.asset[i]];
        const own = instances.find(({ x, y }) => Math.hypot(x - wanted.x[i], y - wanted.y[i]) < 0.011);
        expect(own).toMatchObject({ name, scale: expect.closeTo(wanted.scale[i], 3) });
        expect(Math.abs((own.yaw - wanted.yaw[i]) % 360)).toBe(0);
        expect(own.cell).toEqual([wanted.x[i], wanted.y[i]].map((metres) => Math.floor(metres / own.cellSize)));
        // A trunk sinks on a slope by up to its own radius.
        const sunk = ground(own.x, own.y) - own.z;
        expect(sunk).toBeGreaterThan(-0.011);
        expect(sunk).toBeLessThan(0.011 + 1.5 * footprint * own.scale);
      }
    });
  });

  it.each(TARGETS)('%s has water over the sea and none over the hills, and cover where it grows', async (target) => {
    const { water, plants } = built.json(`${target}/import.json`);
    const document = await io.readBinary(built.bytes(`${target}/${water.file}`));
    const [still, rivers] = ['water_still', 'water_rivers'].map((name) => trianglesOf(document, name));
    expect(still.every((triangle) => areaOf(triangle) > 0)).toBe(true);
    if (shape === 'square')
      expect(rivers.filter((triangle) => areaOf(triangle) > 0).length).toBeGreaterThan(0.9 * rivers.length);
    const level = surfaceOf(still, 40);
    const { columns, rows, spacing, heights, biomes } = world.window({
      x: 0,
      y: 0,
      width: width - 9,
      height: height - 9,
      spacing: 5,
    });
    const levels = heights.map((_, i) =>
      level((i % columns) * spacing, (rows - 1 - Math.floor(i / columns)) * spacing),
    );
    expect(new Set(levels.filter((_, i) => biomes[i] === 0 && heights[i] < -1))).toEqual(new Set([0]));
    expect(levels.filter((own, i) => own > heights[i] + 1 && biomes[i] !== 0)).toHaveLength(0);
    expect(still.reduce((sum, triangle) => sum + areaOf(triangle), 0)).toBeLessThan(0.1 * width * height);

    const {
      width: across,
      height: down,
      data,
    } = built.png(`${target}/${plants.find(({ id }) => id === 'tuft').cover}`);
    const heightsUnder = Array.from(data.keys())
      .filter((i) => data[i] > 0)
      .map(
        (i) =>
          world.at(
            ((i % across) * width) / (across - 1),
            Math.max(0, height * (1 - Math.floor(i / across) / (down - 1))),
          ).height,
      );
    expect(heightsUnder.length).toBeGreaterThan(20);
    expect(largest(heightsUnder.map((own) => own - 50))).toBeLessThan(62);
  });

  it("packs the two strongest layers into Terrain3D's control words, and pads with holes", () => {
    const { samples, terrain3d } = built.json('godot/import.json');
    const [{ samples: padded }] = terrain3d.maps;
    const words = new Uint32Array(built.bytes('godot/terrain3d/control.u32').buffer);
    const { weights } = READERS.terrain3d(built);
    expect(padded.map((count) => count % terrain3d.regionSize)).toEqual([0, 0]);
    expect(words.length).toBe(padded[0] * padded[1]);
    const faults = words.filter((word, i) => {
      if (i >= samples[0] * samples[1]) return (word & 4) === 0;
      const [most, next] = weights.map((own) => own[i]).sort((a, b) => b - a);
      const [base, overlay, blend] = [word >>> 27, (word >>> 22) & 31, (word >>> 14) & 255];
      const isRight = weights[base][i] === most && (next === 0 || (overlay !== base && weights[overlay][i] === next));
      return !isRight || Math.abs(blend - (255 * next) / (most + next)) > 0.5 || (word & 0x3fff) !== 0;
    });
    expect(faults).toHaveLength(0);
    expect(words.length > samples[0] * samples[1]).toBe(shape === 'oblong');
  });
});

it('moves sizes to valid ones, and says so', () => {
  const said = square.warnings
    .filter((text) => / in place of 200/.test(text))
    .map((text) => text.match(/^(\w+): the resolution is (\d+)/).slice(1));
  expect(Object.fromEntries(said)).toEqual({ unreal: '190', unity: '257', godot: '192', tiles: '253' });
  expect(square.text('unreal/README.md')).toContain(`Z ${square.json('unreal/import.json').scale[2]} |`);
});

it("gives Unreal's two height files the same codes", () => {
  expect(sameBytes(square.png('unreal/height.png').data, square.bytes('unreal/height.r16'))).toBe(true);
});

it('sizes the pixels of tiles for their latitude, and averages each zoom into the one above', () => {
  const { spacing, zoom, originPixel, heightRange } = oblong.json('tiles/import.json');
  expect(spacing).toBeCloseTo((MERCATOR_SIDE * Math.cos((47 * Math.PI) / 180)) / 512 / 2 ** zoom, 6);
  const { center, minzoom } = oblong.json('tiles/tiles.json');
  expect(largest([center[0] - 11, center[1] - 47])).toBeLessThan(1e-4);
  const at = (level, x, y) => {
    const pixel = oblong
      .png(`tiles/height/${level}/${x >> 9}/${y >> 9}.png`)
      .data.subarray(3 * ((y % 512) * 512 + (x % 512)));
    return pixel[0] * 256 + pixel[1] + pixel[2] / 256 - 32768;
  };
  const [x, y] = [(originPixel[0] + 50) >> 1, (originPixel[1] - 40) >> 1];
  const four = [0, 1, 2, 3].map((i) => at(zoom, 2 * x + (i & 1), 2 * y + (i >> 1)));
  expect(at(zoom - 1, x, y)).toBeCloseTo(four.reduce((a, b) => a + b) / 4, 2);
  expect(at(minzoom, (originPixel[0] >> (zoom - minzoom)) - 2, originPixel[1] >> (zoom - minzoom))).toBe(
    heightRange[0],
  );
});

it('grows four levels of detail for each variant and season', async () => {
  const { seasons } = oblong.json('unity/import.json').plants.find(({ id }) => id === 'spruce');
  expect(seasons.map(({ season }) => season)).toEqual(['summer', 'winter']);
  expect(sameBytes(oblong.bytes(`unity/${seasons[0].file}`), oblong.bytes(`unity/${seasons[1].file}`))).toBe(false);
  const document = await io.readBinary(oblong.bytes(`unity/${seasons[1].file}`));
  expect(seasons[1].variants).toHaveLength(2);
  for (const { levels } of seasons[1].variants) {
    const counts = levels.map((name) => trianglesOf(document, name).length);
    expect(counts).toEqual([...new Set(counts)].sort((a, b) => b - a));
    expect(counts[3]).toBe(16);
  }
});

it("bakes a model's transforms into one mesh, with its faces still outwards", async () => {
  const [triangle, ...rest] = trianglesOf(await io.readBinary(square.bytes('godot/plants/arrow_summer.glb')), 'arrow');
  expect(rest).toEqual([]);
  expect(triangle.map(String).sort()).toEqual(['0,-2,1', '0,4,1', '6,0,1']);
  expect(areaOf(triangle)).toBe(18);
});

it("keeps a recipe's names out of everything but JSON strings", () => {
  const inTargets = square.files.filter((name) => TARGETS.includes(name.split('/')[0]));
  expect(inTargets.filter((name) => !/^[\w./-]+$/.test(name))).toEqual([]);
  const holders = inTargets.filter((name) => !name.endsWith('.png') && square.text(name).includes('import os #'));
  expect(holders.filter((name) => !/\.(json|glb)$/.test(name))).toEqual([]);
  const { name, plants } = square.json('unreal/import.json');
  expect(name).toMatch(/^\w+$/);
  expect(plants.find((plant) => plant.name === AWKWARD)).toMatchObject({ engineAsset: '/Game/Own/Bush', seasons: [] });
});

it('writes the same bytes on two threads', async () => {
  const again = await buildCorners(oblongFolder, { rows: 20, set: oblongSet, threads: 2, out: 'again' });
  expect(again.files).toEqual(oblong.files);
  expect(again.files.filter((name) => !sameBytes(again.bytes(name), oblong.bytes(name)))).toEqual([]);
});
