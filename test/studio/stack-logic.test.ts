import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { paintOrder } from '../../src/world/recipe/material-schema.js';
import { parseRecipe } from '../../src/world/recipe/text.js';
import { canInline, followMaskName, masksReadBy, withoutMask } from '../../studio/controls/references/masks.js';
import { followMaterialName } from '../../studio/controls/references/materials.js';
import { branchesOf, propertiesOf, schemaAt } from '../../studio/controls/schema.js';
import { formulaSuggestionsAt } from '../../studio/editor/completion.js';
import { faultIn, markOf } from '../../studio/editor/faults.js';
import { Engine } from '../../studio/engine/engine.js';
import { NO_FILES } from '../../studio/engine/file-set.js';
import { mergeRecipes } from '../../studio/state/editing/merge.js';
import { reordered, withKeyRenamed } from '../../studio/state/editing/rearrange.js';
import { readValue, rewrite } from '../../studio/state/editing/rewrite.js';
import { withValue } from '../../studio/state/values.js';
import { versionOf } from '../../studio/state/version.js';
import { figureOf, frameOf } from '../../studio/world/handles/figure.js';
import { withStroke } from '../../studio/world/painting/painted-value.js';
import { mapsAmong } from '../../studio/world/stacks/map-files.js';
import { isCoat, withMaterialMoved } from '../../studio/world/stacks/material-order.js';
import { withStepSeeds } from '../../studio/world/stacks/seeds.js';

vi.stubGlobal('navigator', { hardwareConcurrency: 1 });
vi.stubGlobal('crossOriginIsolated', false);

const BARE = { size: 1000, simulation: 65, resolution: 65, erosion: { enabled: false }, scatter: { enabled: false } };
const SLOPE = {
  ...BARE,
  base: { type: 'patch', points: [[0, 0]], falloff: 1500, height: 300 },
  refine: { enabled: false },
};
const valuesOf = (written) => ({ written, checked: parseRecipe(written) });
const dab = (x: number, erase = false) => ({ points: [[x, 5]], radius: 9, softness: 0.5, strength: 1, erase });

describe('moving and renaming entries', () => {
  it.each([
    [
      'steps:\n  # One.\n  - { op: a } # Its own.\n  - op: b\n    k: 1\nseed: 2\n',
      'steps:\n  - op: b\n    k: 1\n  # One.\n  - { op: a } # Its own.\nseed: 2\n',
    ],
    ['steps:\n- op: a\n- op: b', 'steps:\n- op: b\n- op: a\n'],
    ['Steps: { a: 1, b: [2, 3] }\n', 'Steps: { b: [2, 3], a: 1 }\n'],
    ['{"steps": {"a": 1, "b": 2}}\n', '{"steps": {"b": 2, "a": 1}}\n'],
  ])('keeps each with its comments in %j', (text, wanted) => {
    expect(reordered(text, ['steps'], [1, 0])).toBe(wanted);
  });

  it('moves an alias before its anchor', () => {
    const text = reordered('masks:\n  a: &own slope\n  b: *own\n', ['masks'], [1, 0]);
    expect(JSON.stringify(readValue(text))).toBe('{"masks":{"b":"slope","a":"slope"}}');
  });

  it('renames a key where it stands', () => {
    expect(withKeyRenamed('m:\n  a: 1 # One.\n  b: 2\n', ['m', 'a'], 'c d')).toBe('m:\n  "c d": 1 # One.\n  b: 2\n');
  });

  it('puts a material at any place in the order of painting', () => {
    const moves = fc.array(fc.tuple(fc.nat(6), fc.nat(6)), { minLength: 1, maxLength: 3 });
    fc.assert(
      fc.property(moves, (list) => {
        let now = versionOf('materials: { moss: { where: 1 }, rock: { roughness: 1 }, lava: { where: 1 } }');
        for (const [from, to] of list) {
          const coats = paintOrder(now.checked.materials).filter((name) => isCoat(name, now.checked.materials));
          const { written, order } = withMaterialMoved(now, coats[from], to + 3);
          now = versionOf(reordered(rewrite(now.text, written), order.of, order.places));
          expect(paintOrder(now.checked.materials).slice(3)).toEqual(
            coats.toSpliced(from, 1).toSpliced(to, 0, coats[from]),
          );
        }
      }),
      { seed: 1, numRuns: 20 },
    );
  });

  it('keeps the ground when two steps that do not meet change places', async () => {
    const steps = [
      { op: 'crater', at: [200, 200], radius: 60, mask: { type: 'noise' } },
      { op: 'crater', at: [800, 800], radius: 60 },
    ];
    const heightsOf = async (list) => {
      const engine = new Engine();
      await engine.generate(1, parseRecipe({ ...SLOPE, steps: list }), NO_FILES, false);
      return engine.window(1, { x: 0, y: 0, width: 1000, height: 1000 }).heights;
    };
    const seeded = withStepSeeds(valuesOf({ ...SLOPE, steps }), [1, 0]).steps;
    expect(await heightsOf(seeded.toReversed())).toEqual(await heightsOf(steps));
    expect(await heightsOf(steps.toReversed())).not.toEqual(await heightsOf(steps));
  });
});

describe('what names a mask or a material', () => {
  const { written, checked } = valuesOf({
    masks: { ice: 'slope / 45', nice: "0 < ice < 1 and biome('ice') * biome(ice)", drawn: { type: 'patch' }, idle: 1 },
    steps: [{ op: 'formula', height: 'ice', mask: { type: 'painted', over: 'nice-ice' } }],
    materials: { moss: { where: 'ice', also: 'drawn / 2' }, mud: { where: 1, under: 'Moss' } },
    biomes: { types: { taiga: { cover: { moss: 1, grass: 1 } } } },
    output: { masks: ['flow', 'ice'], splats: [['moss', 'rock']] },
  });

  it('follows a mask’s new name into formulas, and into nothing that only reads the same', () => {
    expect(followMaskName(written, checked, 'ice', 'cold')).toMatchObject({
      masks: { nice: "0 < cold < 1 and biome('ice') * biome(ice)" },
      steps: [{ height: 'cold', mask: { over: 'nice-cold' } }],
      materials: { moss: { where: 'cold' } },
      output: { masks: ['flow', 'cold'] },
    });
  });

  it('takes a removed mask’s own formula, held between 0 and 1 as it was', () => {
    const left = parseRecipe(withoutMask(written, checked, 'ice', 'slope / 45') as object);
    expect(left.steps[0]).toMatchObject({ height: 'clamp(slope / 45)', mask: { over: 'nice-clamp(slope / 45)' } });
    expect([left.materials.moss.where, left.output.masks, left.masks.ice]).toEqual(['slope / 45', ['flow'], undefined]);
    expect([canInline(checked, 'ice'), canInline(checked, 'drawn')]).toEqual([true, false]);
  });

  it('knows which masks the steps read', () => {
    expect(Object.keys(masksReadBy(checked, (key) => key === 'steps'))).toEqual(['ice', 'nice']);
  });

  it('follows a material that is renamed or removed', () => {
    expect(followMaterialName(written, checked, 'moss', 'lichen')).toMatchObject({
      materials: { mud: { under: 'lichen' } },
      biomes: { types: { taiga: { cover: { lichen: 1, grass: 1 } } } },
      output: { splats: [['lichen', 'rock']] },
    });
    const left = parseRecipe(
      withValue(followMaterialName(written, checked, 'moss'), ['materials', 'moss'], undefined) as object,
    );
    expect([left.output.splats, left.biomes.types.taiga.cover]).toEqual([[['none', 'rock']], { grass: 1 }]);
  });
});

describe('painting', () => {
  const painted = (text: string, path, stroke) => {
    const now = versionOf(text);
    return rewrite(text, withValue(now.written, path, withStroke(now, path, stroke as never)));
  };

  it('writes a line for each stroke, and begins to erase from everywhere', () => {
    const path = ['steps', 0, 'mask'];
    expect(painted(painted('steps:\n  - { op: terrace } # Mine.\n', path, dab(1, true)), path, dab(2))).toMatch(
      /^steps:\n {2}- op: terrace\n {4}mask:\n {6}type: painted\n {6}over: 1\n {6}strokes:\n( {8}- \{.*\}( # Mine.)?\n){2}$/,
    );
  });

  it.each(['slope', '{ type: noise }'])('keeps the strokes of two tabs that both begin on %s', (over) => {
    const base = `masks:\n  a: ${over}\n`;
    const [ours, theirs] = [1, 2].map((x) => painted(base, ['masks', 'a'], dab(x)));
    const { a } = parseRecipe(mergeRecipes({ base, ours, theirs }, () => undefined)).masks;
    expect(a).toEqual({ ...parseRecipe(ours).masks.a, strokes: [dab(2), dab(1)] });
  });
});

describe('a mask on the ground', () => {
  it('reads the ground as its step finds it, and only the last step runs again when it changes', async () => {
    const engine = new Engine();
    const make = (id: number, height: number) =>
      engine.generate(
        id,
        parseRecipe({
          ...SLOPE,
          steps: [
            { op: 'formula', height: 20 },
            { op: 'formula', height },
          ],
        }),
        NO_FILES,
        false,
      );
    await make(1, 50);
    await make(2, 80);
    const { stages } = engine.worlds.get(2).pass;
    const rerun = stages.filter(({ cached }) => !cached).map(({ name }) => name);
    expect([rerun[0], stages.findIndex(({ cached }) => !cached) > 3]).toEqual(['steps[1] (formula)', true]);
    const at = async (...path) => {
      const window = { spacing: 10, west: 50, north: 50, columns: 2, rows: 2 };
      return (await engine.maskValues(2, { recipe: 'high', path }, { high: 'height / 100' }, [window]))[0][0];
    };
    expect(await at('steps', 1, 'mask')).toBeCloseTo(0.2, 5);
    expect(await at('materials', 'rock', 'also')).toBeCloseTo(0.8, 2);
  });
});

describe('handles', () => {
  const handlesOf = (list: string, tag: string, item) => {
    const schema = branchesOf(schemaAt(list, '*')).find((branch) => propertiesOf(branch)[tag]?.const === item[tag]);
    return Object.fromEntries(
      figureOf(schema, (key) => item[key], [1000, 1000]).handles.map((one) => [one.label, one]),
    );
  };

  it('size and turn a rectangle in its own frame', () => {
    const handles = handlesOf('steps', 'op', { op: 'layer', at: [100, 100], size: [40, 20], rotation: 90 });
    expect(handles.Width.at.map(Math.round)).toEqual([100, 80]);
    expect(handles.Width.valueAt([107, 70], 1)).toEqual([60, 20]);
    expect(handles['Corner 1'].valueAt([120, 60], 1)).toEqual([80, 40]);
    expect(handles.rotation.valueAt([50, 100], 1)).toBe(270);
  });

  it('add, move and remove the points of a polygon, but leave it three', () => {
    const points = [
      [0, 0],
      [90, 0],
      [0, 90],
    ];
    const handles = handlesOf('masks', 'type', { type: 'polygon', points });
    expect(handles['Add a point after 3'].valueAt([-9.4, 45], 1)).toEqual([...points, [-9, 45]]);
    expect(handles.place.valueAt([40, 30], 1)).toEqual([
      [10, 0],
      [100, 0],
      [10, 90],
    ]);
    expect(handles['Point 1'].without).toBeUndefined();
  });

  it('lie where a layer has put its source', () => {
    const layer = { at: [200, 200], size: 100, rotation: 90 };
    const { toWorld, fromWorld } = frameOf((key) => layer[key], [1000, 1000]);
    expect([toWorld([500, 1000]), fromWorld([250, 200])].flat().map(Math.round)).toEqual([250, 200, 500, 1000]);
  });

  it('are not given to a radius that has no place', () => {
    expect(handlesOf('steps', 'op', { op: 'smooth', radius: 50 })).toEqual({});
  });
});

it.each([
  [
    [
      'rough_plaster_diff_2k.jpg',
      'rough_plaster_nor_dx_2k.png',
      'rough_plaster_nor_gl_2k.png',
      'rough_plaster_rough_2k.jpg',
    ],
    { albedo: 0, normal: 2, roughness: 3 },
  ],
  [
    [
      'Rock030.png',
      'Rock030_1K-JPG_Color.jpg',
      'Rock030_1K-JPG_NormalDX.jpg',
      'Rock030_1K-JPG_AmbientOcclusion.jpg',
      'Rock030.usdc',
    ],
    { albedo: 1, normal: 2, occlusion: 3, green: 'down' },
  ],
  [['T_Moss_BaseColor.png', 'T_Moss_H.png'], { albedo: 0, height: 1 }],
  [['photo.jpg'], { albedo: 0 }],
])('tells the maps among %j apart', (names, wanted) => {
  expect(mapsAmong(names, true)).toEqual(
    Object.fromEntries(Object.entries(wanted).map(([key, at]) => [key, names[at] ?? at])),
  );
});

describe('a formula in the recipe’s text', () => {
  it.each([
    ['masks: { my-own: 1 }\nsteps:\n  - { op: terrace, mask: "min(1-my-o|" }', 4, 'my-own'],
    ['materials:\n  moss:\n    where: 2 * smoo|', 4, 'smoothstep('],
    ["masks:\n  a: biome('tai|", 3, "taiga'"],
  ])('completes in %j', (marked, length, apply) => {
    const found = formulaSuggestionsAt(marked.replace('|', ''), marked.indexOf('|'));
    expect([found.length, found.options.map((option) => option.apply)]).toEqual([
      length,
      expect.arrayContaining([apply]),
    ]);
  });

  it('has its fault marked at the very word', () => {
    const text = 'masks:\n  a: >\n    min(1,\n      slop + 2)\n';
    const { from, to } = markOf(text, faultIn(text, {}, ''));
    expect(text.slice(from, to)).toBe('slop');
  });
});
