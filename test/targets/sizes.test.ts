import { existsSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { build } from '../../src/entries/node.js';
import { regionsFor } from '../../src/export/targets/godot.js';
import { safeNames } from '../../src/export/targets/grouping.js';
import { samplePart } from '../../src/export/targets/sample-part.js';
import { targetGridOver } from '../../src/export/targets/target-grid.js';
import { terrainsFor } from '../../src/export/targets/unity.js';
import { landscapeFor } from '../../src/export/targets/unreal.js';
import { sharesWithin } from '../../src/export/targets/world-glb.js';
import { wholeOf } from '../../src/formats/raster.js';
import { scratchFolder, verdure } from '../support/programs.js';
import { inspectWorld } from '../support/worlds.js';
import { buildCorners } from './support.js';

const folder = scratchFolder();
const samplesOf = ({ components, sections, sectionQuads }) =>
  components.map((count) => count * sections * sectionQuads + 1);

it("moves powers of two to Epic's sizes, and keeps a size that is valid", () => {
  const moved = [17, 129, 257, 513, 1025, 2049, 4097, 8193, 32769, 1021, 2041].map(
    (asked) => samplesOf(landscapeFor([1, 1], asked))[0],
  );
  expect(moved).toEqual([64, 127, 253, 505, 1009, 2017, 4033, 8129, 8129, 1021, 2041]);
  expect(landscapeFor([1, 1], 2049)).toEqual({ sectionQuads: 63, sections: 2, components: [16, 16] });
});

it('always gives a valid landscape, terrain and set of regions', () => {
  const side = fc.integer({ min: 100, max: 3200 });
  const property = fc.property(side, side, fc.integer({ min: 17, max: 32769 }), (width, height, asked) => {
    const { components, sectionQuads } = landscapeFor([width, height], asked);
    expect([7, 15, 31, 63, 127, 255]).toContain(sectionQuads);
    expect(components.every((count) => Number.isInteger(count) && count >= 1 && count <= 32)).toBe(true);
    const { resolution, counts } = terrainsFor([width, height], asked);
    expect(Math.log2(resolution - 1) % 1).toBe(0);
    if (asked <= 4097) expect(counts).toEqual([1, 1]);
    const { samples, regionSize } = regionsFor(asked);
    expect([samples % regionSize, samples / regionSize <= 16]).toEqual([0, true]);
  });
  fc.assert(property, { seed: 1 });
  expect(terrainsFor([3000, 1000], 12289)).toEqual({ resolution: 4097, counts: [3, 1] });
});

it('gives neighbouring parts of a sheet with oblong cells the same edge', async () => {
  const { terrain } = await inspectWorld({ size: [900, 500], simulation: 65 });
  const targetGrid = targetGridOver([900, 500], 65, 129);
  const whole = samplePart(terrain, targetGrid, wholeOf(targetGrid));
  const parts = [0, 1, 2, 3].map((i) => ({ column: 32 * (i & 1), row: 64 * (i >> 1), columns: 33, rows: 65 }));
  const areaOf = (pools) =>
    pools.reduce((sum, west, i) => (i % 5 ? sum : sum + (pools[i + 2] - west) * (pools[i + 3] - pools[i + 1])), 0);
  let covered = 0;
  for (const part of parts) {
    const own = samplePart(terrain, targetGrid, part);
    const cut = (values) =>
      own.heights.map((_, i) => values[(part.row + Math.floor(i / 33)) * 65 + part.column + (i % 33)]);
    expect(own.heights).toEqual(cut(whole.heights));
    expect(Float32Array.from(own.layers[2])).toEqual(cut(whole.layers[2]));
    covered += areaOf(own.pools);
  }
  expect(covered / areaOf(whole.pools)).toBeCloseTo(1, 1);
});

it('keeps rare classes whole when it thins, and favours trees', () => {
  const plants = Object.entries({ landmarks: 10, trees: 8000, rocks: 4000 }).map(([name, count]) => ({
    class: name,
    count,
  }));
  expect(sharesWithin(plants, 910)).toEqual([1, 0.1, 0.025]);
  expect(sharesWithin(plants, Infinity)).toEqual([1, 1, 1]);
});

it('makes names distinct and plain', () => {
  expect(safeNames(['Old Oak', 'old_oak', 'old-oak', '../x', '木'])).toEqual([
    'old_oak',
    'old_oak_2',
    'old_oak_2_2',
    'x',
    '_',
  ]);
});

it('warns of coarse steps, and refuses heights that tiles cannot hold', async () => {
  const set = ['heightRange=[-11000, 9000]', 'scatter.enabled=false', 'resolution=65'];
  const { warnings } = await buildCorners(folder, { set, targets: ['unreal', 'unity'] });
  expect(warnings.join('\n')).toMatch(/unreal: 16 bits hold a height range of 20000 m in steps of 0.31 m/);
  expect(warnings.join('\n')).toMatch(/unity: 15 bits hold a height range of 20000 m in steps of 0.61 m/);
  await expect(buildCorners(folder, { set, targets: ['tiles'] })).rejects.toThrow(
    /terrain-rgb holds heights from -10000/,
  );
  await expect(buildCorners(folder, { set: ['targets.assets.sprce={}'] })).rejects.toThrow(
    /"sprce".*Did you mean "spruce"/,
  );
});

it('refuses a world that crosses the edge of the map before any work', async () => {
  const steps = [];
  const options = {
    out: join(folder, 'edge'),
    targets: ['tiles'],
    threads: 1,
    onProgress: ({ step }) => steps.push(step),
  };
  await expect(build({ targets: { tiles: { centre: [180, 0] } } }, options)).rejects.toThrow(
    'crosses the edge of the map',
  );
  expect(steps).toEqual([]);
});

it('takes targets on the command line, and names a wrong one', () => {
  const small = ['resolution=33', 'simulation=65', 'scatter.enabled=false', 'targets.textureSize=64'].flatMap((one) => [
    '--set',
    one,
  ]);
  const run = (out, ...targets) =>
    verdure(['build', 'island', '--out', out, '--threads', '1', ...small, ...targets], folder);
  expect(run('cli', '--target', 'Unity, gltf', '--target', 'unity').status).toBe(0);
  expect(['unity/height.raw', 'gltf/world.glb', 'unreal'].map((name) => existsSync(join(folder, 'cli', name)))).toEqual(
    [true, true, false],
  );
  expect(run('cli').status).toBe(0);
  expect(existsSync(join(folder, 'cli/unity'))).toBe(false);
  expect(run('wrong', '--target', 'unrael')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/Did you mean "unreal"/),
  });
});
