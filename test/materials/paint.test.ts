import { describe, expect, test } from 'vitest';
import { channelsOf } from '../../src/core/colour.js';
import { inspectWorld, mean } from '../support/worlds.js';

const off = { enabled: false };
/** A cone 300 m high in the sea, mild and wet, with 10 m between its samples. */
const CONE = {
  size: 1280,
  simulation: 65,
  resolution: 129,
  base: [
    { type: 'flat', height: -20 },
    { type: 'patch', points: [[640, 640]], radius: 100, falloff: 520, height: 320 },
  ],
  climate: { temperature: { north: 14, south: 14, lapse: 0 }, precipitation: { amount: 1000 } },
  refine: off,
  erosion: off,
  scatter: off,
};
const PLAIN = { ...CONE, base: { type: 'flat', height: 50 } };

async function painted(keys, base: object = CONE) {
  const made = await inspectWorld({ ...base, ...keys });
  const all = made.world.window({ x: 0, y: 0, width: 1280, height: 1280, spacing: 10, looks: true });
  const samples = (isWanted: (x: number, y: number, i: number) => boolean) =>
    [...all.heights.keys()].filter((i) => isWanted(10 * (i % 129), 1280 - 10 * Math.floor(i / 129), i));
  const weights = (name: string, isWanted) => [...new Set(samples(isWanted).map((i) => all.layers[name][i]))].sort();
  const sums = new Set(samples(() => true).map((i) => Object.values(all.layers).reduce((sum, own) => sum + own[i], 0)));
  expect([...sums]).toEqual([255]);
  return { ...made, ...all, samples, weights };
}

const usual = await painted({});

describe('a material', () => {
  test('is 255 where its mask is 1, even under the sea, and leaves the rest as it was', async () => {
    const { layers, weights, samples, world } = await painted({ materials: { moss: { where: 'x < 600' } } });
    expect([weights('moss', (x) => x < 600), weights('moss', (x) => x >= 600)]).toEqual([[255], [0]]);
    for (const [name, before] of Object.entries(usual.layers))
      expect(samples((x, _, i) => x >= 600 && layers[name][i] !== before[i])).toEqual([]);
    expect([world.at(300, 640).material, world.at(1270, 10).material]).toEqual(['moss', 'sand']);
  });

  test("covers the sea's bed once its rule lies over the sand's, near another's mask and far from it", async () => {
    const { weights } = await painted({ materials: { dirt: { under: 'snow' }, moss: { where: 'y > 1200' } } });
    expect(weights('dirt', (x, y) => x < 20 && y <= 1200)).toEqual([255]);
  });

  test('lies over those written before it, by its opacity, unless it is under one', async () => {
    const { weights } = await painted({
      materials: {
        ash: { where: 'y < 600' },
        moss: { where: 'x < 600', opacity: 0.4 },
        mud: { where: 'y < 900', under: 'ash' },
      },
    });
    const names = ['ash', 'moss', 'mud'];
    expect(names.map((name) => weights(name, (x, y) => x < 600 && y < 600))).toEqual([[153], [102], [0]]);
    expect(names.map((name) => weights(name, (x, y) => x > 600 && y >= 600 && y < 900))).toEqual([[0], [0], [255]]);
  });

  test("replaces a default's rule by where, adds to it by also, and is left out by except", async () => {
    const materials = { sand: { where: 'x > 1000' }, snow: { also: 'y > 1200' }, grass: { except: 'x < 640' } };
    const { weights, layers, samples } = await painted({ materials });
    expect([weights('sand', (x) => x <= 1000), weights('sand', (x, y) => x > 1000 && y <= 1200)]).toEqual([[0], [255]]);
    expect([weights('snow', (_, y) => y > 1200), weights('grass', (x) => x < 640)]).toEqual([[255], [0]]);
    expect(samples((x, _, i) => x < 640 && usual.layers.grass[i] > 0).length).toBeGreaterThan(100);
    expect(samples((x, _, i) => x > 640 && layers.grass[i] > 0).length).toBeGreaterThan(100);
  });

  test('that is switched off is gone, down to the last', async () => {
    const names = ['sand', 'dirt', 'grass', 'scrub', 'forest', 'gravel', 'snow'];
    const { layers } = await painted({ materials: Object.fromEntries(names.map((name) => [name, off])) });
    expect(Object.keys(layers)).toEqual(['rock']);
  });

  test('has the same bits in any window, with 32 of them and a blur among their masks', async () => {
    const own = Array.from({ length: 23 }, (_, i) => [`m${i}`, { where: `0.3 * noise(${100 + 9 * i}, 2)` }]);
    const materials = { ...Object.fromEntries(own), scree: { where: 'blur(slope > 30, 45)' } };
    const { world, layers } = await painted({ materials });
    const part = world.window({ x: 330, y: 410, width: 130, height: 60, spacing: 10 });
    expect(Object.keys(layers)).toHaveLength(32);
    expect(Math.max(...part.layers.scree)).toBeGreaterThan(0);
    for (const [name, weights] of Object.entries(part.layers))
      expect(weights).toEqual(weights.map((_, i) => layers[name][(81 + Math.floor(i / 14)) * 129 + 33 + (i % 14)]));
  });

  test('takes the colours of its ramp, again and again', async () => {
    const colours = ['#ff0000', '#00ff00', '#0000ff'];
    const ramp = { over: 'x', between: [0, 300], colours, sharpness: 1, repeat: true };
    const { looks } = await painted({ materials: { rock: { ramp }, sand: { colour: '#1b1918' } } });
    const colourAt = (x) => [...looks.colours.rock.subarray(0.3 * x, 0.3 * x + 3)];
    expect([0, 40, 60, 200, 260, 400].map(colourAt)).toEqual([0, 0, 1, 2, 0, 1].map((i) => channelsOf(colours[i])));
    expect(looks.colours.sand).toBeUndefined();
  });

  test('paves roads and pads, covers biomes, and steers plants', async () => {
    const { world } = await painted(
      {
        materials: { Paving: { texture: 'cobbles' }, heath: {}, moss: { where: 'x < 200' } },
        biomes: { types: { 'temperate-forest': { cover: { Heath: 1 } } } },
        sites: [{ name: 'a', at: [400, 1000], radius: 40, layer: 'moss' }],
        roads: [
          {
            between: [
              [300, 300],
              [1000, 300],
            ],
            width: 30,
            layer: 'paving',
          },
        ],
        scatter: {
          defaults: false,
          assets: { post: { external: true, class: 'rocks', density: 5, cover: { moss: 1 } } },
        },
      },
      PLAIN,
    );
    const [x, y] = world.roads[0].points[world.roads[0].points.length >> 1];
    const places = [
      [x, y],
      [400, 1000],
      [900, 800],
    ];
    expect(places.map(([east, north]) => world.at(east, north).material)).toEqual(['Paving', 'moss', 'heath']);
    const posts = world.instances({ x: 0, y: 0, width: 1280, height: 900 });
    expect([posts.count > 40, Math.max(...posts.x) < 220]).toEqual([true, true]);
  });

  test("stays in a lock, and one that the recipe has lost gives way to the world's own paint", async () => {
    const recipe = JSON.stringify({ ...PLAIN, materials: { ash: { where: 'x < 640' }, moss: { where: 'x >= 640' } } });
    const locks = [{ at: [400, 400], size: [500, 500], recipe }];
    const { weights, layers, samples } = await painted({ locks, materials: { moss: { where: 0 } } }, PLAIN);
    expect(weights('moss', (x, y) => x > 680 && x < 880 && y > 420 && y < 880)).toEqual([255]);
    const lost = samples((x, y) => x > 420 && x < 600 && y > 420 && y < 880);
    expect(mean(lost.map((i) => layers.grass[i] + layers.scrub[i] + layers.forest[i]))).toBeGreaterThan(200);
  });
});

describe('a biome that a mask places', () => {
  test('has a sharp edge at any spacing, and its own paint, colour and plants in any climate', async () => {
    const { world, looks, weights } = await painted(
      {
        climate: { temperature: { north: -12, south: -12 } },
        biomes: { types: { rainforest: { where: 'x > 500.25' }, savanna: { where: 'x > 1000' } } },
        sites: [{ name: 'camp', biomes: ['savanna'], radius: 20 }],
        scatter: { budget: 'none' },
      },
      PLAIN,
    );
    const { biomes } = world.window({ x: 500, y: 600, width: 0.5, height: 0, spacing: 0.125 });
    const names = [...biomes].map((id) => world.biomes.find((biome) => biome.id === id).name);
    expect(names).toEqual(['ice', 'ice', 'ice', 'rainforest', 'rainforest']);
    expect([weights('snow', (x) => x <= 500), weights('snow', (x) => x > 500)]).toEqual([[255], [0]]);
    expect([...looks.tint.subarray(3 * 70, 3 * 71)]).toEqual(channelsOf('#3d7839'));
    const trees = world.instances({ x: 400, y: 500, width: 200, height: 100 }, { classes: ['trees'] });
    expect([trees.count > 50, Math.min(...trees.x) > 480]).toEqual([true, true]);
    expect(world.sites[0].x).toBeGreaterThan(1000);
  });

  test('gives its colour to its ground if it is bare, and to no other', async () => {
    const lava = { where: 'x < 600', colour: '#1b1918', cover: { rock: 3, gravel: 1 } };
    const { looks, world } = await painted({ biomes: { types: { lava } } }, PLAIN);
    const rockAt = (column) => [...looks.colours.rock.subarray(3 * column, 3 * column + 3)];
    expect([rockAt(59), rockAt(60)]).toEqual([channelsOf('#1b1918'), channelsOf('#767169')]);
    expect(world.at(300, 300)).toMatchObject({ biome: 'lava', material: 'rock' });
  });
});

test("woods that a mask places stand on a forest's floor, which draws ferns but no other trees", async () => {
  const grove = { species: 'cherry', class: 'trees', density: 200, mask: 'x < 300', height: [0, 100] };
  const sparse = { species: 'olive', class: 'trees', density: 10, mask: 'x > 900' };
  const keys = {
    biomes: { types: { 'temperate-forest': { cover: { grass: 1 } } } },
    scatter: { budget: 'none', assets: { grove, sparse } },
  };
  const { world, layers, samples, weights } = await painted(keys, PLAIN);
  expect(mean(samples((x) => x < 300).map((i) => layers.forest[i]))).toBeGreaterThan(240);
  expect(weights('forest', (x) => x >= 300)).toEqual([0]);
  const { asset } = world.instances({ x: 100, y: 500, width: 60, height: 60 });
  const count = (name) => asset.filter((index) => world.assets[index].name === name).length;
  expect([count('grove') > 40, count('fern') > 0, count('oak') + count('beech') < 3]).toEqual([true, true, true]);
});
