import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode } from 'fast-png';
import validator from 'gltf-validator';
import { describe, expect, test } from 'vitest';
import { parseRecipe } from '../../src/entries/index.js';
import { build } from '../../src/entries/node.js';
import { dnaToJson, growPlant, plantToGlb, speciesDna } from '../../src/entries/plants.js';
import { scratchFolder } from '../support/programs.js';
import { mean } from '../support/worlds.js';
import { grow, listed, plain } from './support.js';

const folder = scratchFolder();
const hut = await plantToGlb(growPlant('boulder', { lod: 2 }));
writeFileSync(join(folder, 'my hut.glb'), hut);
writeFileSync(join(folder, 'cut.glb'), hut.subarray(0, 500));
writeFileSync(join(folder, 'bred.json'), dnaToJson(speciesDna('tulip')));

async function built(name: string, recipe, options = {}) {
  writeFileSync(join(folder, `${name}.json`), JSON.stringify(recipe));
  const warnings: string[] = [];
  const onWarning = (message) => warnings.push(message);
  const result = await build(join(folder, `${name}.json`), {
    out: join(folder, name),
    threads: 1,
    cache: false,
    onWarning,
    ...options,
  });
  const read = (file: string) => readFileSync(join(folder, name, file));
  return { ...result, warnings, read, scatter: JSON.parse(read('world.json').toString()).scatter };
}

describe('a build', async () => {
  const NAMES = ['=HYPERLINK("x", "y")', '../../up', 'CON', 'Hütte'];
  const assets = {
    spruce: { density: 150, mask: 'west' },
    tulips: { species: 'bred.json', density: 20, variants: 2 },
    inline: { species: { kind: 'rock', name: 'pebble' }, variants: 1 },
    spawn: { external: true, density: 0.4, spacing: 30 },
    ...Object.fromEntries(NAMES.map((name) => [name, { model: 'my hut.glb', density: 0.4, spacing: 30 }])),
  };
  const masks = {
    west: {
      type: 'patch',
      points: [
        [0, 0],
        [0, 500],
      ],
      radius: 300,
      falloff: 20,
      height: 1,
    },
  };
  const hills = { size: [800, 500], resolution: 400, base: { type: 'noise', shape: 'none', floor: 50, height: 30 } };
  const { world, files, read, scatter, warnings } = await built('all', plain(0, { assets, masks }, hills));
  const [header, ...rows] = read('instances.csv').toString().trimEnd().split('\n');
  const all = listed(world, undefined, {});

  test('lists the instances that a query gives', () => {
    expect([header, warnings, scatter.instances]).toEqual(['asset,x,y,z,yaw,scale,class,variant', [], all.length]);
    const written = rows.map((row) => row.split(',').slice(-7));
    const cents = (value: number) => (Math.round(100 * value) / 100).toFixed(2);
    expect(written).toEqual(
      all.map(({ x, y, z, yaw, scale, kind, variant }) => [
        cents(x),
        cents(y),
        cents(z),
        `${yaw}`,
        cents(scale),
        kind,
        `${variant}`,
      ]),
    );
  });

  test('keeps names as text, and inside its folder', () => {
    expect(rows.some((row) => row.startsWith(`"'=HYPERLINK(""x"", ""y"")",`))).toBe(true);
    expect(rows.filter((row) => /^"?[=+@-]/.test(row))).toEqual([]);
    expect(readdirSync(join(folder, 'all/meshes')).sort()).toEqual(
      ['con_', 'hutte', 'hyperlink-x-y', 'inline', 'spruce.1', 'spruce', 'tulips.1', 'tulips', 'up']
        .map((stem) => `${stem}.glb`)
        .concat('textures')
        .sort(),
    );
  });

  test('has a valid mesh for each variant that it names', async () => {
    const meshes = Object.fromEntries(scatter.assets.map(({ name, meshes }) => [name, meshes]));
    expect(meshes.spawn).toEqual([]);
    expect(read(meshes.CON[0]).equals(hut)).toBe(true);
    expect(all.filter(({ name, variant }) => name !== 'spawn' && !files.includes(meshes[name][variant]))).toEqual([]);
    const externalResourceFunction = async (uri) => new Uint8Array(read(`meshes/${uri}`));
    for (const file of [...meshes.tulips, ...meshes.inline, meshes.spruce[1]]) {
      const { issues } = await validator.validateBytes(new Uint8Array(read(file)), { externalResourceFunction });
      expect(issues.numErrors).toBe(0);
    }
  });

  test('has density maps that agree with the instances, and trees on its map', () => {
    const trees = scatter.classes.find(({ name }) => name === 'trees');
    const density = decode(read(trees.densityMap));
    expect((40 * trees.peakDensity * mean(density.data)) / 255 / trees.instances).toBeCloseTo(1, 1);
    expect(mean(density.data.filter((_, i) => i % density.width > density.width / 2))).toBe(0);
    const map = decode(read('map.png'));
    const redAt = (dx: number) =>
      mean(
        all
          .filter(({ name }) => name === 'spruce')
          .map(
            ({ x, y }) =>
              map.data[3 * ((map.height - 1 - Math.round(y / 2.005)) * map.width + Math.round((x + dx) / 2.005))],
          ),
      );
    expect(redAt(0)).toBeLessThan(0.85 * redAt(400));
  });
});

test('a density that cannot be met, an asset with no ground and a budget are each reported', async () => {
  const assets = {
    crowd: { external: true, density: 1_000_000, spacing: 4, footprint: 0 },
    peak: { external: true, class: 'rocks', height: [5000, 6000] },
  };
  const { warnings, scatter } = await built('crowded', plain(500, { assets }));
  const reached = Number(
    /scatter.assets.crowd: the density reached is about (\d+) a hectare, not 1,000,000/.exec(warnings[0])[1],
  );
  expect(reached / (scatter.instances / 25)).toBeCloseTo(1, 1);
  expect(warnings[1]).toMatch(/scatter.assets.peak: none was placed/);
  const thinned = await built(
    'thinned',
    plain(500, { budget: 1000, assets: { crowd: { ...assets.crowd, density: 100 } } }),
  );
  expect(thinned.warnings).toEqual([
    `scatter.budget (1000) thinned landmarks to ${thinned.scatter.instances.toLocaleString('en-US')} of about 2,500. The maps in density/ show them all; raise the budget for more instances.`,
  ]);
});

test.each([
  ['assets: { oka: { density: 5 } }', /^r:3: scatter.assets.oka: unknown asset "oka". Did you mean "oak"/],
  [
    'assets: { tree: { species: sprouce } }',
    /scatter.assets.tree.species: unknown species "sprouce". Did you mean "spruce"/,
  ],
  [
    'assets: { oak: { rules: [{ repel: shrub, distance: 3 }] } }',
    /^r:3: scatter.assets.oak.rules\[0\].repel: unknown asset, group or class "shrub". Did you mean "shrubs"/,
  ],
  [
    'assets: { oak: { rules: [{ attract: beech, distance: 9 }] }, beech: { rules: [{ attract: oak, distance: 9 }] } }',
    /^r:3: scatter.assets.beech.rules\[0\].attract: a cycle of rules: oak needs beech needs oak/,
  ],
  [
    'groups: { woods: { rules: [{ attract: woods, distance: 9 }] } }',
    /scatter.groups.woods.rules\[0\].attract: a cycle of rules/,
  ],
  ['assets: { oak: { group: wood } }', /unknown group "wood". Did you mean "woods"/],
  [
    'groups: { woods: { density: { tiaga: 5 } } }',
    /scatter.groups.woods.density: unknown biome "tiaga". Did you mean "taiga"/,
  ],
  ['assets: { oak: { mask: north } }', /there is no mask or name "north"/],
  ['assets: { oak: { slope: [30, 10] } }', /the first number must not be above the second/],
  ['assets: { oak: { model: a.glb, external: true } }', /only one of species, model and external/],
  ['assets: { oak: { spacing: 2000, weight: 0.00001 } }', /Give it a density of its own/],
  ['budget: lots', /scatter.budget: expected/],
])('%s is refused with its place', (text, message) => {
  expect(() => parseRecipe(`seed: 1\nscatter:\n  ${text}\n`, 'r')).toThrow(message);
});

test("the recipe's own ground cover that is left to the density maps gets its mesh, and a warning only if it has no ground", async () => {
  const assets = {
    daisy: { density: 20_000, variants: 1 },
    edelweiss: { density: 20_000, height: [5000, 6000] },
  };
  const { warnings, scatter, read } = await built('meadow', plain(2000, { assets }));
  expect(warnings).toEqual([expect.stringMatching(/^scatter.assets.edelweiss: none was placed.*no ground/)]);
  expect(scatter.assets).toEqual([{ name: 'daisy', class: 'flowers', instances: 0, meshes: ['meshes/daisy.glb'] }]);
  expect(read('meshes/daisy.glb').toString('latin1', 0, 4)).toBe('glTF');
  expect(Math.max(...new Set(decode(read('density/flowers.png')).data))).toBeGreaterThan(100);
});

test.each([
  [{ model: 'gone.glb' }, /^scatter.assets.hut.model: gone.glb: there is no such file/],
  [{ model: 'bred.json' }, /^scatter.assets.hut.model: bred.json: it is not a GLB file/],
  [{ model: 'cut.glb' }, /cut.glb: it is cut short/],
  [{ species: { kind: 'rock', genes: { shape: {} } } }, /^scatter.assets.hut.species: .*"shape"/],
])('the asset %j is refused with its place', async (hut, message) => {
  await expect(built('never', plain(100, { assets: { hut } }))).rejects.toThrow(message);
});

test('more instances than can be held are refused before they are placed', async () => {
  const recipe = plain(40_000, { budget: 'none', assets: { fern: { density: 5000 } } });
  await expect(built('never', recipe)).rejects.toThrow(
    /scatter.budget: without one, this world has about \d+ instances/,
  );
  const world = await grow(recipe);
  expect(() => listed(world)).toThrow(/at most 16000000 instances/);
  expect(() => listed(world, { x: 0, y: 0, width: 1, height: 1 }, { classes: ['gras'] })).toThrow(
    /Did you mean "grass"/,
  );
  expect(() => listed(world, undefined, { class: ['grass'] })).toThrow(/no option "class". Did you mean "classes"/);
  expect(() => listed(world, undefined, { classes: 'grass' })).toThrow(/classes must be a list/);
});
