import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode, encode } from 'fast-png';
import { fromArrayBuffer } from 'geotiff';
import { beforeAll, describe, expect, test } from 'vitest';
import { build, generate, parseRecipe, type World } from '../../src/entries/node.js';
import { scratchFolder } from '../support/programs.js';
import { sameBytes } from '../support/worlds.js';

const folder = scratchFolder();
const QUICK = { threads: 1, cache: false };
const FLAT = {
  size: 1000,
  simulation: 65,
  resolution: 129,
  base: { type: 'flat', height: 50 },
  erosion: { enabled: false },
  refine: { enabled: false },
  detail: { roughness: 0 },
  water: { lakes: 'none', rivers: 0 },
  scatter: { enabled: false },
};
const WHOLE = { x: 0, y: 0, width: 1000, height: 1000 };

/** `pixel` is given metres on a map of 1,000. */
function picture(name, side, pixel, depth = 8) {
  const pixels = Array.from({ length: side * side }, (_, i) =>
    pixel(((i % side) * 1000) / (side - 1), 1000 - (Math.floor(i / side) * 1000) / (side - 1)),
  );
  const data = (depth === 8 ? Uint8Array : Uint16Array).from(pixels.flat());
  writeFileSync(
    join(folder, name),
    encode({ width: side, height: side, data, depth, channels: data.length / side / side }),
  );
  return { type: 'file', path: join(folder, name) };
}

async function maskOf(mask, area = WHOLE, keys = {}) {
  const warnings: string[] = [];
  const world = await generate(
    { ...FLAT, ...keys, masks: { own: mask } },
    { ...QUICK, onWarning: (text) => warnings.push(text) },
  );
  expect(warnings.filter((text) => text.includes('masks'))).toEqual([]);
  return world.mask('own', area);
}

async function at(mask, places, keys = {}) {
  const world = await generate({ ...FLAT, ...keys, masks: { own: mask } }, QUICK);
  const values = places.map(([x, y]) => world.mask('own', { x, y, width: 0, height: 0, spacing: 0.5 }));
  return (await Promise.all(values)).map(([value]) => value);
}

const inDisc = (x, y) => Math.hypot(x - 400, y - 600) < 200;

describe('a picture', () => {
  test.each([8, 16])('of %i bits gives its levels, with no repair or stretching', async (depth) => {
    const white = 2 ** depth - 1;
    // Steps, a lone bright pixel, and neither black nor white.
    const level = (x, y) => (x === 500 && y === 500 ? 200 : 40 + Math.floor(x / 100));
    const values = await maskOf(picture(`levels${depth}.png`, 129, level, depth));
    const wanted = values.map((_, i) => level((i % 129) * 7.8125, 1000 - Math.floor(i / 129) * 7.8125) / white);
    expect(Math.max(...values.map((value, i) => Math.abs(value - wanted[i])))).toBeLessThan(1e-7);
  });

  test.each([
    ['white on clear black', (x, y) => (inDisc(x, y) ? [255, 255, 255, 255] : [0, 0, 0, 0]), {}, 1],
    ['white on clear white', (x, y) => [255, 255, 255, inDisc(x, y) ? 255 : 0], {}, 1],
    ['black on clear', (x, y) => [0, 0, 0, inDisc(x, y) ? 255 : 0], {}, 1],
    ['half-clear grey on clear white', (x, y) => (inDisc(x, y) ? [102, 51] : [255, 0]), {}, 0.08],
    ['a channel under no alpha', (x, y) => (inDisc(x, y) ? [0, 255, 0, 0] : [0, 0, 0, 255]), { channel: 'green' }, 1],
    ['alpha as a channel', (x, y) => (inDisc(x, y) ? [0, 0, 0, 51] : [255, 0, 0, 0]), { channel: 'alpha' }, 0.2],
    ['wholly clear', () => [255, 255, 255, 0], {}, 0],
    ['between two levels', (x, y) => (inDisc(x, y) ? 153 : 51), { heightRange: [0, 255], between: [51, 255] }, 0.5],
    ['inverted', (x, y) => (inDisc(x, y) ? 0 : 255), { invert: true }, 1],
  ])('%s', async (name, pixel, keys, inside) => {
    const [within, beyond] = await at({ ...picture(`${name}.png`, 33, pixel), ...keys }, [
      [400, 600],
      [900, 100],
    ]);
    expect(within).toBeCloseTo(inside, 6);
    expect(beyond).toBe(0);
  });

  test('is black right up to its white, at any spacing', async () => {
    const values = await maskOf(
      picture('half.png', 11, (x) => (x > 450 ? 255 : 0)),
      { x: 0, y: 500, width: 1000, height: 0, spacing: 1 },
    );
    expect([...new Set(values.slice(0, 401))]).toEqual([0]);
    expect(values[450]).toBeCloseTo(0.5, 5);
    expect([...new Set(values.slice(500, 1001))]).toEqual([1]);
  });
});

describe('curves and polygons', () => {
  const square = [
    [300, 300],
    [700, 300],
    [700, 700],
    [300, 700],
  ];

  test('a polygon is full within, and falls by its profile', async () => {
    const places = [
      [500, 500],
      [700, 500],
      [725, 500],
      [750, 500],
      [801, 500],
      [730, 740],
    ];
    const fall = (profile) => at({ type: 'polygon', points: square, smooth: false, falloff: 100, profile }, places);
    expect(await fall('straight')).toEqual([1, 1, 0.75, 0.5, 0, 0.5]);
    expect(await fall('smooth')).toEqual([1, 1, 0.84375, 0.5, 0, 0.5]);
    expect(await fall([1, 0.25, 0.5])).toEqual([1, 1, 0.625, 0.25, 0, 0.25]);
  });

  test('a smooth curve passes through its points, and has no corner there', async () => {
    const curve = { type: 'curve', points: square, closed: true, falloff: 100, profile: 'straight' };
    const [corner, chord, bulge] = await at(curve, [
      [700, 300],
      [500, 300],
      [500, 250],
    ]);
    expect([corner, bulge]).toEqual([1, 1]);
    expect(chord).toBeCloseTo(0.5, 2);
  });

  test('a ragged edge wanders as far as it says and no further', async () => {
    const polygon = { type: 'polygon', points: square, smooth: false, falloff: 0, ragged: 20 };
    const values = await maskOf(polygon, { x: 650, y: 330, width: 100, height: 340, spacing: 1 });
    const edges = Array.from({ length: 341 }, (_, row) => values.slice(101 * row, 101 * (row + 1)).lastIndexOf(1) - 50);
    expect(Math.max(...edges.map(Math.abs))).toBeLessThanOrEqual(20);
    expect(Math.max(...edges) - Math.min(...edges)).toBeGreaterThan(15);
  });

  test('distances and wide blurs are in metres', async () => {
    const world = await generate({ ...FLAT, masks: { disc: 'ramp(120, 80, hypot(x - 400, y - 600))' } }, QUICK);
    const distances = await world.mask('distance(disc) / 1000', WHOLE);
    const errors = distances.map((value, i) =>
      Math.abs(
        1000 * value - Math.max(0, Math.hypot((i % 129) * 7.8125 - 400, 400 - Math.floor(i / 129) * 7.8125) - 100),
      ),
    );
    // A cell is 15.6 m.
    expect(Math.max(...errors)).toBeLessThan(8);
    expect(errors.reduce((sum, error) => sum + error) / errors.length).toBeLessThan(0.5);
    const row = { x: 0, y: 500, width: 1000, height: 0, spacing: 1 };
    for (const radius of [90, 100, 250]) {
      const edge = await world.mask(`blur(ramp(495, 505, x), ${radius})`, row);
      // One standard deviation from a step, a Gaussian has come 84% of the way.
      expect(Math.abs(edge[500 + Math.round(0.38 * radius)] - 0.84)).toBeLessThan(0.025);
    }
  });
});

describe('plants', () => {
  async function postsOf(mask, keys = {}) {
    const scatter = {
      defaults: false,
      assets: { post: { external: true, density: 400, spacing: 2, slope: [0, 90], mask } },
      ...keys.scatter,
    };
    const { x, y } = (await generate({ ...FLAT, ...keys, scatter }, QUICK)).instances(WHOLE, { full: true });
    return [...x].map((east, i) => [east, y[i]]);
  }
  const onStripe = (x) => Math.round(x / 2) % 50 < 3;

  test('none stands on a black pixel, even of a picture finer than the simulation', async () => {
    const stripes = picture('stripes.png', 501, (x) => (onStripe(x) ? 255 : 0));
    for (const posts of [
      await postsOf(stripes),
      await postsOf('Old_Name', { scatter: { masks: { 'old name': stripes } } }),
    ]) {
      expect(posts.filter(([x]) => !onStripe(x))).toEqual([]);
      expect(posts.length / (400 * 6)).toBeGreaterThan(0.85);
    }
  });

  test.each([
    ['a formula', 'x > 503 and y < x', ([x, y]) => x > 503 && y < x, 37.3],
    [
      'a polygon',
      {
        type: 'polygon',
        points: [
          [101, 101],
          [203, 101],
          [101, 203],
        ],
        smooth: false,
        falloff: 0,
      },
      ([x, y]) => x > 100.99 && y > 100.99 && x + y < 304.01,
      0.52,
    ],
  ])('keep to %s exactly', async (_, mask, isWithin, hectares) => {
    const posts = await postsOf(mask);
    expect(posts.filter((post) => !isWithin(post))).toEqual([]);
    expect(Math.abs(posts.length / (400 * hectares) - 1)).toBeLessThan(0.15);
  });

  test('read the slope of the final ground', async () => {
    const base = [FLAT.base, { type: 'patch', points: [[500, 500]], radius: 100, falloff: 200, height: 100 }];
    const away = (await postsOf('slope > 20', { base })).map(([x, y]) => Math.hypot(x - 500, y - 500));
    // The eased flank rises 6 t (1 - t) / 2 a metre, which is tan 20° at t = 0.141.
    expect(Math.abs(Math.min(...away) - 128)).toBeLessThan(4);
    expect(Math.abs(Math.max(...away) - 272)).toBeLessThan(4);
  });
});

describe('a whole world', () => {
  const RECIPE = {
    seed: 5,
    size: 2000,
    simulation: 129,
    resolution: 257,
    scatter: { enabled: false },
    sites: [
      { name: 'a', radius: 30 },
      { name: 'b', radius: 30 },
    ],
    roads: [{ between: ['a', 'b'], width: 6 }],
    masks: {
      steep: 'smoothstep(10, 35, slope)',
      mossyRock: 'steep * smoothstep(0.2, 0.8, wetness) * blur(curvature > 0, 40) + 0.1 * noise(90)',
      'con/..': { type: 'curve', ragged: 30, width: 100 },
      wear: 'riverDistance / 200',
    },
    output: { masks: ['steep', 'mossyRock', 'Flow', 'con/..', 'wear', 'height / 500'] },
  };
  const AREA = { x: 0, y: 0, width: 2000, height: 2000 };
  const FILES = ['steep', 'mossyRock', 'flow', 'con_', 'wear', '5'];
  const read = (...path) => decode(readFileSync(join(folder, ...path)));
  let world: World;
  beforeAll(async () => {
    await build(RECIPE, { ...QUICK, out: join(folder, 'whole') });
    world = await generate(RECIPE, QUICK);
  });

  test('a written mask is the same arithmetic on height.tif', async () => {
    const bytes = readFileSync(join(folder, 'whole/height.tif'));
    const [heights] = await (
      await fromArrayBuffer(bytes.buffer.slice(bytes.byteOffset, bytes.byteOffset + bytes.length))
    ).readRasters();
    const [steep, high] = ['steep', '5'].map((name) => read('whole/masks', `${name}.png`).data);
    const held = (value) => Math.min(1, Math.max(0, value));
    let worst = 0;
    for (let i = 258; i < 256 * 257 - 1; i++) {
      if (i % 257 === 0 || i % 257 === 256) continue;
      const rise = Math.hypot(heights[i + 1] - heights[i - 1], heights[i + 257] - heights[i - 257]) / (2 * 7.8125);
      const share = held(((Math.atan(rise) * 180) / Math.PI - 10) / 25);
      worst = Math.max(
        worst,
        Math.abs(steep[i] - 65535 * share * share * (3 - 2 * share)),
        Math.abs(high[i] - 65535 * held(heights[i] / 500)),
      );
    }
    expect(worst).toBeLessThan(0.6);
    expect(new Set(steep).size).toBeGreaterThan(1000);
  });

  test('the library, the files, threads and tiles agree', async () => {
    await build(RECIPE, { threads: 2, cache: false, tile: 128, out: join(folder, 'tiled') });
    const moss = await world.mask('mossyRock', AREA);
    expect(read('whole/masks/mossyRock.png').data).toEqual(
      Uint16Array.from(moss, (value) => Math.round(65535 * value)),
    );
    for (const name of FILES) {
      const [whole, tile] = [read('whole/masks', `${name}.png`), read('tiled/masks', name, 'x1_y1.png')];
      const corner = whole.data.filter((_, i) => i % 257 >= 128 && i >= 128 * 257);
      expect(sameBytes(tile.data, corner), name).toBe(true);
    }
  });

  test('distances are to what the world has', async () => {
    const distanceAt = async (name, x, y) =>
      1e4 * (await world.mask(`${name} / 1e4`, { x, y, width: 0, height: 0, spacing: 1 / 64 }))[0];
    const [site] = world.sites;
    expect(await distanceAt('siteDistance', site.x, site.y)).toBe(0);
    expect(await distanceAt('siteDistance', site.x + 45, site.y)).toBeCloseTo(15, 1);
    for (const [x, y] of world.roads[0].points.filter((_, i) => i % 9 === 0))
      expect(await distanceAt('roadDistance', x, y)).toBe(0);
    const { water, biomes } = world.window(AREA);
    const [toWater, toCoast] = [
      await world.mask('waterDistance / 1e4', AREA),
      await world.mask('coastDistance / 1e4', AREA),
    ];
    expect(1e4 * Math.max(...toWater.filter((_, i) => !Number.isNaN(water[i])))).toBeLessThan(16);
    expect(
      1e4 * Math.max(...toCoast.filter((_, i) => i % 257 > 0 && (biomes[i] === 0) !== (biomes[i - 1] === 0))),
    ).toBeLessThan(24);
    expect(1e4 * Math.min(toCoast[0], toCoast.at(-1))).toBeGreaterThan(150);
  });

  test("biomes' shares sum to 1, and are where the biomes are", async () => {
    const { biomes } = world.window(AREA);
    const sums = new Float32Array(biomes.length);
    for (const { id, name } of world.biomes.slice(1)) {
      const shares = await world.mask(`biome('${name}')`, AREA);
      for (let i = 0; i < sums.length; i++) sums[i] += shares[i];
      expect(
        shares.filter((share, i) => biomes[i] > 0 && (biomes[i] === id ? share < 0.24 : share > 0.501)),
      ).toHaveLength(0);
    }
    expect(sums.filter((sum) => Math.abs(sum - 1) > 1e-5)).toHaveLength(0);
  });

  test("a step's mask reads the water of the ground as it then is", async () => {
    const keys = {
      ...FLAT,
      base: [
        FLAT.base,
        {
          type: 'curve',
          points: [
            [0, 500],
            [1000, 500],
          ],
          falloff: 200,
          height: -80,
        },
      ],
    };
    const stepped = (mask) => generate({ ...keys, steps: [{ op: 'terrace', step: 40, mask }] }, QUICK);
    const [dry, moist] = [
      await stepped('waterDistance > 300'),
      await stepped('wetness + soilDepth + flow + occlusion + temperature > -100'),
    ];
    expect(
      [dry.at(500, 950).height, dry.at(500, 750).height, moist.at(500, 750).height].map(
        (height) => Math.abs(height - 50) > 1,
      ),
    ).toEqual([true, false, true]);
  });
});

describe('a faulty recipe', () => {
  test.each([
    [
      'seed: 1\nmasks:\n  a: slop > 3',
      ':3: masks.a: line 1, column 1 of the formula: there is no mask or name "slop". Did you mean "slope"?',
    ],
    ['masks:\n  a: |\n    1 +\n\n    2 * hieght\n    + 3\nseed: 1', ':5: masks.a: line 3, column 5'],
    ['masks:\n  a: "1 +\n    q\n    + 3"', ':3: masks.a'],
    ['masks:\n  a: b\n  b: a', 'circle: b → a → b'],
    [
      'steps:\n  - { op: terrace, mask: smoothstep(1, 1, slope) }',
      ':2: mask: inside { }, a formula with commas goes in quotes',
    ],
    [
      'masks: { near: roadDistance < 9 }\nsteps:\n  - { op: terrace, mask: near }',
      '"roadDistance" is not known before sites and roads',
    ],
    ['base: [{ type: noise }, { type: flat, mask: wetness }]', '"wetness" is not known while the base is made'],
    ['scatter: { masks: { woods: 1 }, assets: { oak: { mask: wood } } }', 'Did you mean "woods"?'],
    ['masks: { moss: 1 }\noutput: { masks: [mos] }', 'Did you mean "moss"?'],
    ['masks:\n  a: x\n  b: ! a', ':3: YAML reads a leading ! as a tag'],
    ['masks:\n  a: x\n  b: !a && y', ':3: YAML reads a leading ! as a tag'],
    ['masks:\n  a: !(x > 3)', 'YAML reads a leading ! as a tag'],
    ['masks:\n  a: x > 3 ? 1 : 0', 'Put quotes round a formula'],
    ['masks:\n  a: [1, 2]', 'expected a name or a formula'],
    ['masks:\n  a:', /masks.a: expected a name or a formula.*but got nothing/],
    [`masks:\n${Array.from({ length: 257 }, (_, i) => `  m${i}: 1\n`).join('')}`, 'at most 256 masks'],
  ])('%#', (text, message) => expect(() => parseRecipe(text)).toThrow(message));

  test('one that is not finite somewhere is refused when the world is made', async () => {
    const scatter = { defaults: false, assets: { post: { external: true, density: 1, mask: 'log(x - 300)' } } };
    await expect(generate({ ...FLAT, scatter }, QUICK)).rejects.toThrow(
      'scatter.assets.post.mask: the formula gives NaN or infinity at [0, 1000]',
    );
  });
});
