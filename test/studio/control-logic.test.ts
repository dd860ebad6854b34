import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { parse } from 'yaml';
import { defaultTable } from '../../src/world/recipe/biome-types.js';
import { parseRecipe } from '../../src/world/recipe/text.js';
import { defaultAt } from '../../studio/controls/defaults.js';
import { followPath, matchItems } from '../../studio/controls/items.js';
import { withEnd } from '../../studio/controls/ranges.js';
import { withReferences } from '../../studio/controls/references/follow.js';
import { holding, nudged, scaleFor } from '../../studio/controls/scale.js';
import { Engine } from '../../studio/engine/engine.js';
import { valueAtPath, withValue } from '../../studio/state/values.js';
import { restacked } from '../../studio/world/panels/restack.js';
import { painted } from '../../studio/world/panels/table-edits.js';
import { spreadOver } from '../../studio/world/placement/amounts.js';
import { hillFile } from './support.js';

const SMALL = { size: [2000, 1500], simulation: 65, resolution: 65, scatter: { enabled: false } };
const FILES = { blobs: { 'hill.asc': new Blob([hillFile(80)]) }, fromServer: false, revision: 0 };
const pathOf = (dotted: string) => dotted.split('.').map((step) => (/^\d+$/.test(step) ? Number(step) : step));
const valuesOf = (written) => ({ written, checked: parseRecipe(written) });

vi.stubGlobal('navigator', { hardwareConcurrency: 1 });
vi.stubGlobal('crossOriginIsolated', false);

async function made(written, step = 'assets' as const) {
  const engine = new Engine();
  const facts = await engine.generate(1, parseRecipe(written), FILES, false);
  const { heights } = engine.window(1, { x: 0, y: 0, width: facts.size[0], height: facts.size[1] }, step);
  const { temperature, precipitation, windFrom } = engine.probe(1, 100, 100);
  return { facts, heights, climate: [temperature, precipitation, windFrom] };
}

describe('the value in use', () => {
  const recipe = {
    ...SMALL,
    base: [{ type: 'noise' }, { type: 'noise', scale: 0.2, mask: { type: 'patch' } }],
    climate: { latitude: -20, temperature: { mode: 'sine' }, wind: { northEast: { speed: 3 } } },
    sketch: [
      { paint: 'land', points: [[700, 700]], radius: 900 },
      { paint: 'fault', points: [[900, 700]] },
    ],
    strokes: [
      { brush: 'grow', points: [[1100, 800]] },
      { brush: 'grow', action: 'flatten', points: [[900, 800]] },
    ],
    sites: [
      { name: 'A', at: [800, 700] },
      { name: 'B', at: [1000, 600] },
    ],
    roads: [{ between: ['A', 'B'], grade: 40 }],
    rivers: [
      {
        points: [
          [600, 900],
          [300, 1200],
        ],
      },
    ],
  };
  const KEYS = {
    'base.0': 'seed style wavelength octaves warp stretch direction height shape plains',
    'base.1': 'seed style wavelength warp stretch direction height floor shape plains',
    'base.1.mask': 'points falloff between',
    'climate.temperature': 'north south northWest southEast middle lapse',
    'climate.wind': 'from speed northEast.from',
    'climate.precipitation': 'amount',
    biomes: 'distortion blend',
    refine: 'enabled wavelength',
    erosion: 'enabled peak scale',
    water: 'leastLake',
    detail: 'gullies',
    'sketch.0': 'height',
    'sketch.1': 'radius height',
    'strokes.0': 'radius strength seed',
    'strokes.1': 'level',
    'sites.0': 'height blend',
    'roads.0': 'width cut span',
    'rivers.0': 'width meanders',
  };

  it('changes no bit of the world when it is written out', async () => {
    const before = await made(recipe);
    const paths = Object.entries(KEYS).flatMap(([group, keys]) =>
      keys.split(' ').map((key) => pathOf(`${group}.${key}`)),
    );
    const full = paths.reduce(
      (all, path) => withValue(all, path, defaultAt(parseRecipe(recipe), before.facts.measures, path)),
      recipe,
    );
    expect(paths.filter((path) => valueAtPath(full, path) === undefined)).toEqual([]);
    const after = await made(full);
    expect([after.heights, after.climate]).toEqual([before.heights, before.climate]);
  });

  it('is nudged from where it is, even beyond the slider', () => {
    const scale = scaleFor(holding({ least: 1, greatest: 500 }, 4000));
    expect(nudged(scale, 4000, 0.01)).toBe(4000);
    expect(nudged(scale, 4000, -0.01)).toBeGreaterThan(3500);
  });
});

describe('layers that change places', () => {
  it.each([
    [[{ type: 'noise' }, { type: 'noise', scale: 0.2, mask: { type: 'noise' } }]],
    [
      [
        { type: 'noise', shape: 'coast' },
        { type: 'flat', height: -20, blend: 'max' },
      ],
    ],
    [
      [
        { type: 'file', path: 'hill.asc' },
        { type: 'noise', scale: 0.5 },
      ],
    ],
  ])('keep their ground: %j', async (base) => {
    const written = { simulation: 65, scatter: SMALL.scatter, ...(base[0].type === 'file' ? {} : SMALL), base };
    const before = await made(written, 'base' as never);
    const moved = restacked(valuesOf(written), before.facts.measures, [1, 0]);
    const after = await made(moved, 'base' as never);
    expect(after.facts.resolved.erosion).toEqual(before.facts.resolved.erosion);
    expect(Math.max(...after.heights.map((height, i) => Math.abs(height - before.heights[i])))).toBeLessThan(1e-3);
    expect(valueAtPath(restacked(valuesOf(moved), after.facts.measures, [1, 0]), ['base'])).toEqual(base);
  });
});

describe('references', () => {
  const changed = (text: string, path: string, value?: unknown) => {
    const { written } = withReferences(valuesOf(parse(text)), pathOf(path), value);
    parseRecipe(written as object);
    return written as Record<string, never>;
  };
  const sites = 'sites: [{ name: A, at: [1, 2] }, { name: B, count: 3 }, { at: [5, 6] }]\n';

  it.each([
    ['[A, B-2]', 'sites.1.name', 'C', ['A', 'C-2']],
    ['[B]', 'sites.1.name', 'C', ['C']],
    ['[A, site]', 'sites.2.name', 'Mill', ['A', 'Mill']],
    ['[A, site]', 'sites.0', undefined, [[1, 2], 'site']],
    ['[A, B-1]', 'sites.1.count', 1, ['A', 'B']],
    ['[A, B-3, site]', 'sites.1.count', 2, ['A', 'site']],
    ['[A, B]', 'sites.1', undefined, undefined],
  ])('take a road between %s through %s = %s', (between, path, value, expected) => {
    expect(
      valueAtPath(changed(`${sites}roads: [{ between: ${between} }]`, path, value), ['roads', 0, 'between']),
    ).toEqual(expected);
  });

  it('follow the numbers that symmetry gives sites, and refuse a name that a road could not tell apart', () => {
    const text = `${sites}symmetry: { kind: turned }\nroads: [{ between: [A-1, site-1] }]`;
    expect(changed(text, 'symmetry').roads).toEqual([{ between: ['A', 'site'] }]);
    expect(() => changed(`${sites}roads: [{ between: [A, site] }]`, 'sites.2.name', 'A')).toThrow('Another site');
  });

  const placement = `
scatter:
  masks: { wet: { type: noise } }
  classes: { props: { size: 4 } }
  groups: { camp: { class: props, mask: wet } }
  assets:
    tent: { external: true, group: camp }
    erratic: { slope: [0, 9], rules: [{ repel: tent, distance: 9 }, { repel: trees, distance: 2 }] }
    tulip: { group: meadow }
  clear: [{ points: [[1, 1]], radius: 5, only: [tent] }, { points: [[1, 1]], radius: 5, only: [camp, oak] }]
targets: { assets: { tent: { godot: a.glb } } }`;

  it('drop what names a removed asset, group, class or mask', () => {
    expect(changed(placement, 'scatter.assets.tent')).toMatchObject({
      scatter: { assets: { erratic: { rules: [{ repel: 'trees' }] } }, clear: [{ only: ['camp', 'oak'] }] },
    });
    expect(changed(placement, 'scatter.assets.tent').targets).toBeUndefined();
    expect(changed(placement, 'scatter.groups.camp').scatter).toMatchObject({
      assets: { tent: { class: 'props' } },
      clear: [{}, { only: ['oak'] }],
    });
    expect(valueAtPath(changed(placement, 'scatter.masks.wet'), pathOf('scatter.groups.camp'))).toEqual({
      class: 'props',
    });
    expect(valueAtPath(changed(placement, 'scatter.classes.props'), pathOf('scatter.groups.camp'))).toEqual({
      mask: 'wet',
    });
    expect(changed(placement, 'scatter.defaults', false).scatter).toMatchObject({
      assets: { erratic: { species: 'boulder' }, tulip: { class: 'flowers' } },
    });
  });

  it('plant a new biome in densities that were edited before it, and forget a removed one', () => {
    const edited = 'scatter: { groups: { woods: { density: { temperate-forest: 99 } } } }';
    const added = changed(edited, 'biomes', { table: painted(defaultTable(), 3, 3, 'moor'), types: { moor: {} } });
    const density = pathOf('scatter.groups.woods.density');
    expect(valueAtPath(added, density)).toEqual({ 'temperate-forest': 99, moor: 99 });
    const removed = changed(JSON.stringify({ ...added, sites: [{ biomes: ['moor', 'ice'] }] }), 'biomes');
    expect([valueAtPath(removed, density), removed.sites]).toEqual([
      { 'temperate-forest': 99 },
      [{ biomes: ['temperate-forest', 'ice'] }],
    ]);
  });
});

describe('items of a list', () => {
  it('are found again after any removal, insertion and shuffle', () => {
    const lists = fc.array(fc.shuffledSubarray([0, 1, 2, 3, 4, 5]), { minLength: 2, maxLength: 2 });
    const stroke = (x: number) => ({ brush: 'grow', radius: 5, action: 'raise', points: [[x, 0]] });
    const property = fc.property(lists, ([before, after]) => {
      const isEdit = before.length === after.length && before.filter((x, i) => x !== after[i]).length === 1;
      fc.pre(!isEdit);
      expect(matchItems(before.map(stroke), after.map(stroke))).toEqual(after.map((x) => before.indexOf(x)));
    });
    fc.assert(property, { seed: 1 });
  });

  it('take a path along', () => {
    const [a, b] = [{ at: [1, 1] }, { at: [2, 2], radius: 3 }];
    const follow = (sites, path) => followPath({ sites: [a, b] }, { sites }, pathOf(path));
    expect(follow([{ ...b, height: 4 }], 'sites.1.radius')).toEqual(['sites', 0, 'radius']);
    expect(follow([b], 'sites.0.radius')).toBeUndefined();
  });
});

it('never swaps the ends of a range', () => {
  const limits = { least: 0, greatest: 90 };
  expect(withEnd([0, 20], 0, 50, limits)).toEqual([50, 70]);
  expect(withEnd([40, 80], 1, 30, limits)).toEqual([0, 30]);
  expect(withEnd([80, 20], 0, 70, limits)).toEqual([70, 20]);
});

it('spreads one density over the biomes in the proportions that it came from', () => {
  expect(spreadOver(210, ['ice', 'taiga'], { taiga: 420, steppe: 150 })).toEqual({ taiga: 210, steppe: 75 });
  expect(spreadOver(5, ['ice', 'taiga'])).toEqual({ ice: 5, taiga: 5 });
});
