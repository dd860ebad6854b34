import { describe, expect, test } from 'vitest';
import { IneffectiveKeys, ineffectiveWarnings } from '../../src/world/recipe/ineffective/keys.js';
import { PRESETS, parseRecipe, presetText } from '../../src/world/recipe/text.js';
import { blocksIn, PAGES, pageText } from '../support/manual.js';
import { checked, leavesOf, otherValue, outcomeOf, TINY, widestGap, withValue } from './key-trials.js';

const off = { enabled: false };
const LAND = { type: 'noise', shape: 'none', floor: 20, height: 60 };
const FILE = { type: 'file', path: 'hills.asc' };
const DISH = { type: 'culture', path: 'dish.png', samples: 32 };
const PLAIN = { erosion: off, refine: off, base: LAND };
const FOREST = { table: { temperature: [], precipitation: [], cells: [['taiga']] }, types: { taiga: {}, ice: {} } };
const everyCorner = (value) => ({ northWest: value, northEast: value, southWest: value, southEast: value });
const LINE = [
  [600, 600],
  [1300, 1100],
];
const layers = (...more) => ({ ...PLAIN, base: [LAND, ...more] });
const warningsOf = (recipe) => ineffectiveWarnings(new IneffectiveKeys(recipe).all.filter(({ isSet }) => isSet));

/** A recipe, some keys that must be found idle in it, and some that must not, since they do change its world. */
const CASES: Record<string, [recipe: object, idle: string, live?: string]> = {
  'a file base': [
    { base: FILE, biomes: FOREST },
    'erosion.glaciers erosion.shield refine.baseWeight biomes.types.taiga.relief biomes.types.taiga.landform.creep ' +
      'biomes.blend biomes.types.ice base.seed base.blend base.cropUnits base.channel base.raw',
    'erosion.scale erosion.hardness biomes.types.taiga.landform.dissection',
  ],
  'a level base': [{ base: { type: 'flat', height: 30 } }, 'erosion.strength erosion.peak base.seed', 'base.height'],
  'factors of 0': [
    { erosion: { glaciers: 0, creep: 0 }, refine: { exampleWeight: 0 }, biomes: FOREST },
    'biomes.types.taiga.landform.glacial biomes.types.taiga.landform.creep erosion.dunes refine.wavelength',
    'erosion.strata erosion.glaciers',
  ],
  'an island': [
    { ...PLAIN, base: { type: 'noise', wavelength: 900, height: 80, octaves: 1 } },
    'base.floor base.seaward base.headland base.scale base.gain base.lacunarity',
    'base.land',
  ],
  'layers that do not show': [
    layers({ ...LAND, blend: 'replace' }, { type: 'patch', opacity: 0, mask: LAND }),
    'base.0 base.1.land base.2.height base.2.blend base.2.mask',
    'base.1.floor base.2.opacity',
  ],
  'other sources': [
    layers(FILE, DISH, { type: 'learned', model: 'alps-dcgan', morph: { seed: 2, amount: 0 } }),
    'base.1.size base.2.seed base.2.time base.2.plotSize base.2.classes base.3.fineDetail base.3.morph.seed',
    'base.1.heightOffset base.3.seed',
  ],
  'a simulated dish': [
    layers({ type: 'culture', mapping: 'paper', simulate: { size: 128, hours: 24 }, samples: 32, plot: 'd1' }),
    'base.1.order base.1.every base.1.colonies base.1.crop',
  ],
  'a climate given at every corner': [
    {
      ...PLAIN,
      climate: {
        latitude: 40,
        temperature: everyCorner(9),
        wind: everyCorner({ from: 10, speed: 5 }),
        precipitation: { amount: 900 },
      },
    },
    'climate.latitude climate.temperature.north climate.temperature.middle climate.wind.from climate.wind.speed',
    'climate.wind.northWest.from',
  ],
  'a calm': [
    { ...PLAIN, climate: { wind: { speed: 0 } } },
    'climate.wind.from climate.wind.southEast.from climate.precipitation.lift',
    'climate.latitude',
  ],
  'no water': [
    { ...PLAIN, water: { rivers: 0, lakes: 'none' }, climate: { precipitation: { amount: 0 } } },
    'water.width water.meanders water.leastLake climate.precipitation.shadow',
  ],
  marks: [
    {
      ...PLAIN,
      strokes: [
        { brush: 'grow', points: LINE, radius: 150 },
        { brush: 'path', points: LINE, radius: 150, action: 'flatten', falloff: 'geodesic' },
      ],
      sketch: [{ paint: 'biome', biome: 'desert', points: LINE }],
    },
    'strokes.0.route strokes.0.level strokes.0.climb strokes.0.points.1 strokes.1.steps sketch.0.height',
    'strokes.1.level strokes.1.route',
  ],
  'a level': [
    { ...PLAIN, symmetry: { players: 4 }, connect: { enabled: false, slope: 20 } },
    'symmetry.halves connect.span connect.width play.reach output.walkableSlope targets.gltf.plants',
    'play.buildSlope',
  ],
};

const pathsOf = (text = '') => (text.match(/\S+/g) ?? []).map((name) => name.split('.'));

describe.each(Object.entries(CASES))('with %s', (_, [given, idle, live]) => {
  const recipe = checked(given);
  const keys = new IneffectiveKeys(recipe);
  const leaves = leavesOf(recipe).filter((leaf) => otherValue(leaf) !== undefined);
  const changed = (chosen) => chosen.reduce((own, leaf) => withValue(own, leaf.path, otherValue(leaf)), recipe);

  test('the idle keys are found, each with a cause and a remedy', () => {
    expect(pathsOf(idle).filter((path) => !keys.reasonFor(path))).toEqual([]);
    expect(pathsOf(live).filter((path) => keys.reasonFor(path))).toEqual([]);
    for (const { reason } of keys.all) expect(reason).toMatch(/^[^;]+; [^;]+$/);
  });

  test('changing every one that is found changes nothing, and changing the others does', async () => {
    const before = await outcomeOf(recipe);
    expect(before.warnings.filter((text) => text.includes('no effect'))).toEqual(warningsOf(recipe));
    // Two that would wake each other or exclude each other are left as they are.
    const found = leaves.filter(({ path }) => keys.reasonFor(path) && !/cellSize|instancing/.test(path.at(-1)));
    const after = await outcomeOf(changed(found));
    expect(widestGap(before, after)).toBe(0);
    expect(after.warnings.join()).toContain('no effect');
    for (const path of pathsOf(live)) {
      const leaf = leaves.filter((own) => own.path.join() === path.join());
      expect(widestGap(before, await outcomeOf(changed(leaf))), path.join('.')).toBeGreaterThan(0);
    }
  });
});

test("a mask's heights count only with `between`", async () => {
  const masked = (mask) => checked(layers({ type: 'flat', height: 20, mask: { type: 'patch', ...mask } }));
  const gap = async (more) =>
    widestGap(await outcomeOf(masked({ height: 2, ...more })), await outcomeOf(masked({ height: 8, ...more })));
  expect([await gap({}), warningsOf(masked({ height: 8 })).length]).toEqual([0, 1]);
  expect([(await gap({ between: [0, 8] })) > 0, warningsOf(masked({ height: 8, between: [0, 8] }))]).toEqual([
    true,
    [],
  ]);
});

test('a warning names the key, the cause and the remedy', async () => {
  expect((await outcomeOf({ ...TINY, base: FILE, erosion: { glaciers: 2 } })).warnings).toContain(
    'erosion.glaciers has no effect: erosion is off under a file base; set erosion.enabled to true.',
  );
  expect(warningsOf(checked({ base: FILE, erosion: { glaciers: 2, enabled: true } }))).toEqual([]);
});

test('a default relief has idle keys too', () => {
  expect(new IneffectiveKeys(checked({})).reasonFor(['biomes', 'types', 'taiga', 'relief', 'land'])).toContain('shape');
});

test('a grow stroke that is held past its full radius says so', () => {
  const held = (steps) => warningsOf(checked({ strokes: [{ brush: 'grow', points: [LINE[0]], steps }] }));
  expect([held(48), held(49)]).toEqual([[], [expect.stringMatching(/^strokes\[0\].steps .*raise radius/)]]);
});

test('many strokes with one slip give one line', () => {
  const strokes = Array(1000).fill({ brush: 'path', points: LINE, level: 3 });
  expect(warningsOf(checked({ strokes }))).toEqual([
    expect.stringMatching(/^strokes\[0\].level, .* and 994 more have/),
  ]);
});

test("the presets and the manual's recipes give none", () => {
  const manual = PAGES.filter((page) => page !== 'docs/architecture.md').flatMap((page) =>
    blocksIn(pageText(page)).flatMap(({ language, code }) => (language === 'yaml' ? [code] : [])),
  );
  expect(manual.length).toBeGreaterThan(10);
  for (const text of ['', ...PRESETS.map(presetText), ...manual])
    expect(warningsOf(parseRecipe(text)), text).toEqual([]);
});
