// Recipes drawn from the JSON Schema, so that a new key is tried without a change here.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { encode } from 'fast-png';
import { PAINT_LAYERS } from '../../src/materials/paint-layers.js';
import { defaultBiomeNames } from '../../src/world/recipe/biome-types.js';
import { recipeJsonSchema } from '../../src/world/recipe/recipe.js';
import { parseRecipe } from '../../src/world/recipe/text.js';

/** A value that depends on the size of the world. Keeping it apart from the size lets both shrink. */
class Sized {
  constructor(readonly within: (size: number[]) => unknown) {}
}

const between = (least, greatest) =>
  fc.noBias(fc.integer({ min: 0, max: 1000 })).map((n) => least + ((greatest - least) * n) / 1000);
const logBetween = (least, greatest) => between(Math.log(least), Math.log(greatest)).map(Math.exp);
const tidy = (value) => Number(value.toPrecision(4));
const weighted = (...choices) => fc.oneof(...choices.map(([weight, arbitrary]) => ({ weight, arbitrary })));
const list = (item, minLength, maxLength) => fc.array(item, { minLength, maxLength });
const rising = (item, least = 2, most = 2) =>
  fc.uniqueArray(item, { minLength: least, maxLength: most }).map((values) => values.toSorted((a, b) => a - b));
const sometimes = (share, arbitrary) =>
  weighted([Math.round(100 - 100 * share), fc.constant(undefined)], [Math.round(100 * share), arbitrary]);
const record = (fields) => fc.record(fields, { noNullPrototype: true });

const placeOf = (share) =>
  fc.tuple(share, share).map((shares) => new Sized((size) => shares.map((part, axis) => tidy(part * size[axis]))));
const inside = placeOf(between(0.2, 0.8));
const place = weighted([4, inside], [1, placeOf(fc.constantFrom(0, 0.5, 1))], [1, placeOf(between(-0.3, 1.3))]);
const biome = fc.constantFrom(...defaultBiomeNames());

/** Mostly of a size that suits the world, and now and then at a limit or anywhere between. */
function numberFor({ minimum, maximum, unit, type }) {
  if (type === 'integer') return fc.integer({ min: minimum, max: maximum });
  const held = (value) => Math.min(maximum, Math.max(minimum, tidy(value)));
  const limit = fc.constantFrom(minimum, maximum);
  if (unit !== 'm') return weighted([8, between(minimum, maximum).map(held)], [1, limit]);
  const suited = fc
    .tuple(logBetween(0.002, 0.3), fc.constantFrom(1, 1, 1, minimum < 0 ? -1 : 1))
    .map(([share, sign]) => new Sized((size) => held(sign * share * Math.min(...size))));
  return weighted([18, suited], [1, logBetween(Math.max(minimum, 0.1), maximum).map(held)], [1, limit]);
}

function only(schema, ...keys) {
  return { ...schema, properties: Object.fromEntries(keys.map((key) => [key, schema.properties[key]])) };
}

function without(schema, ...keys) {
  return only(schema, ...Object.keys(schema.properties).filter((key) => !keys.includes(key)));
}

const SOURCE_WEIGHTS = { noise: 10, patch: 4, file: 4, flat: 1, learned: 2, culture: 1 };

/** What a source needs beyond its schema: files that exist, and keys that suit them. */
function sourceFor(schema, path) {
  const { type } = schema.properties;
  const joining = ['type', 'seed', 'blend', 'opacity', 'mask', 'between', 'invert'].filter(
    (key) => schema.properties[key],
  );
  const own = (keys, given) => keysFor(only(schema, ...joining, ...keys), path, given);
  if (type.const === 'file') {
    const given = { path: fc.constantFrom('hills.asc', 'steps.asc') };
    return own(['heightOffset', 'southFirst', 'fillVoids', 'removeSpikes'], given);
  }
  if (type.const === 'culture')
    return own(['time', 'height', 'floor', 'mapping', 'blur', 'stack', 'noise'], {
      path: fc.constant('dish.png'),
      samples: fc.constant(48),
    });
  if (type.const !== 'learned') return keysFor(schema, path);
  // Its cost grows with the ground that it covers.
  const scale = logBetween(1, 8).map(
    (factor) => new Sized((size) => Math.min(100, Math.max(0.01, tidy((factor * Math.max(...size)) / 16_000)))),
  );
  const landform = fc.constantFrom('alps', 'hills', 'canyon', 'desert', 'tropical', 'glacial');
  return own(['relief', 'meanHeight', 'origin', 'fineDetail'], { landform, scale });
}

function oneOfKeys(schema, path, ...choices) {
  const rest = without(schema, ...choices.flatMap(Object.keys), 'path', 'recipe', 'file', 'stamp');
  return fc.oneof(...choices.map((given) => keysFor(rest, path, given)));
}

const OWN_MATERIALS = ['moss', 'wet sand'];
const material = fc.constantFrom(...PAINT_LAYERS, ...OWN_MATERIALS);
const colour = fc.constantFrom('#000000', '#5d8541', '#ffffff');
const paintMask = fc.constantFrom(
  'slope > 20',
  'smoothstep(0.2, 0.6, flow)',
  'blur(height > 50, 40)',
  "biome('taiga')",
);

/** The recipe's own are always there, so that other keys may name them. */
function materialsFor({ additionalProperties: schema }, path) {
  const masks = ['where', 'also', 'except'].map((key) => [
    key,
    sometimes(0.4, weighted([4, paintMask], [1, valueFor(schema.properties[key], `${path}.${key}`)])),
  ]);
  const ramp = record({ over: fc.constantFrom('height / 90', 'x'), colours: list(colour, 2, 4), repeat: fc.boolean() });
  const given = { ...Object.fromEntries(masks), under: sometimes(0.1, fc.constant('snow')) };
  const edit = fc.oneof(
    ...[{ colour: sometimes(0.5, colour) }, { ramp }].map((look) =>
      keysFor(without(schema, 'maps', 'colour', 'ramp'), path, { ...given, ...look }),
    ),
  );
  const own = OWN_MATERIALS.map((name) => [name, edit]);
  return record(Object.fromEntries([...PAINT_LAYERS.map((name) => [name, sometimes(0.15, edit)]), ...own]));
}

const TRAITS = { mask: sometimes(0.2, fc.constant('where')), enabled: fc.constant(undefined) };

/** Keys whose schema leaves out a rule, or allows more work than a tiny world should take. */
const SPECIAL: [RegExp, (schema, path) => fc.Arbitrary<unknown>][] = [
  [/\.points$/, (schema) => list(place, schema.minItems, 4)],
  [/^\.steps\..*\.at$/, () => place],
  [/\.at$/, () => inside],
  [/^\.steps\.\*\.count$/, () => fc.integer({ min: 1, max: 200 })],
  [
    /^\.steps\.\*\.density$/,
    () => logBetween(1, 200).map((count) => new Sized(([x, y]) => Math.min(1e6, tidy((count * 1e6) / (x * y))))),
  ],
  [/^\.steps\.\*\.(mask|where)$/, (schema, path) => weighted([3, paintMask], [1, valueFor(schema, `${path}.*`)])],
  [/.\.biomes$/, () => list(biome, 2, 8)],
  [/[cC]olour$/, () => colour],
  [/^\.materials$/, materialsFor],
  [/^\.masks$/, () => record({ steep: paintMask })],
  [/^\.biomes\.types\.\*\.where$/, () => paintMask],
  [/^\.strokes\.\*\.(steps|swarm)$/, () => fc.integer({ min: 1, max: 80 })],
  [
    /^\.sketch\.\*$/,
    (schema, path) =>
      oneOfKeys(
        schema,
        path,
        { paint: fc.constantFrom('land', 'sea', 'fault') },
        { paint: fc.constant('biome'), biome },
      ),
  ],
  [/^\.rivers\.\*$/, (schema, path) => oneOfKeys(schema, path, { points: list(place, 2, 4) })],
  [
    /^\.roads\.\*$/,
    (schema, path) =>
      oneOfKeys(
        schema,
        path,
        { between: list(inside, 2, 3) },
        { points: list(inside, 2, 3), grade: fc.constant(60), cut: fc.constant(2000) },
      ),
  ],
  [
    /^\.sites\.\*$/,
    (schema, path) =>
      weighted(
        [5, keysFor(only(schema, 'radius', 'height', 'blend', 'layer'), path, { at: inside })],
        [
          1,
          keysFor(only(schema, 'blend', 'layer', 'spacing'), path, {
            count: fc.integer({ min: 1, max: 3 }),
            slope: between(20, 89).map(tidy),
          }),
        ],
      ),
  ],
  [/^\.locks\.\*$/, (schema, path) => oneOfKeys(schema, path, { seed: fc.nat(9), size: placeOf(between(0.05, 0.4)) })],
  [
    /^\.biomes\.types$/,
    (schema, path) =>
      fc.dictionary(biome, valueFor(schema.additionalProperties, `${path}.*`), { maxKeys: 3, noNullPrototype: true }),
  ],
  [
    /^\.biomes\.table$/,
    () =>
      fc
        .tuple(
          rising(fc.integer({ min: -20, max: 30 }), 0, 3),
          rising(fc.integer({ min: 1, max: 3000 }), 0, 3),
          list(biome, 16, 16),
        )
        .map(([temperature, precipitation, names]) => ({
          temperature,
          precipitation,
          cells: [0, ...temperature].map((_, row) => [0, ...precipitation].map((_, column) => names[4 * row + column])),
        })),
  ],
  [
    /^\.scatter$/,
    (schema, path) => {
      const node = (kind, given = {}) =>
        keysFor(
          without(schema.properties[kind].additionalProperties, 'class', 'group', 'species', 'model', 'external'),
          `${path}.${kind}`,
          { ...TRAITS, ...given },
          0.08,
        );
      const density = logBetween(10, 3000).map(
        (count) => new Sized(([x, y]) => Math.min(1e6, tidy((count * 1e4) / (x * y)))),
      );
      return keysFor(only(schema, 'defaults', 'detail', 'clear'), path, {
        enabled: weighted([3, fc.constant(false)], [1, fc.constant(true)]),
        budget: fc.integer({ min: 0, max: 3000 }),
        masks: record({ where: valueFor(schema.properties.masks.additionalProperties, `${path}.masks`) }),
        classes: sometimes(0.2, record({ trees: node('classes') })),
        assets: sometimes(
          0.6,
          record({
            marker: node('assets', { external: fc.constant(true), density }),
            oak: sometimes(0.3, node('assets')),
          }),
        ),
      });
    },
  ],
  [
    /\.rules\.\*$/,
    (schema, path) =>
      oneOfKeys(only(schema, 'distance'), path, { repel: fc.constant('rocks') }, { attract: fc.constant('shrubs') }),
  ],
  [/\.only$/, () => list(fc.constantFrom('trees', 'rocks', 'grass'), 1, 2)],
];

function keysFor(schema, path, given = {}, share = 0.3) {
  const drawn = Object.entries(schema.properties)
    .filter(([key]) => !(key in given))
    .map(([key, inner]) => {
      const value = valueFor(inner, `${path}.${key}`);
      return [key, schema.required?.includes(key) ? value : sometimes(share, value)];
    });
  return record({ ...Object.fromEntries(drawn), ...given });
}

function valueFor(schema, path): fc.Arbitrary<unknown> {
  const special = SPECIAL.find(([pattern]) => pattern.test(path));
  if (special) return special[1](schema, path);
  if (schema.oneOf?.[0].properties.op) return fc.oneof(...schema.oneOf.map((step) => keysFor(step, path)));
  if (schema.oneOf)
    return weighted(
      ...schema.oneOf.map((branch) => [SOURCE_WEIGHTS[branch.properties.type.const] ?? 4, sourceFor(branch, path)]),
    );
  if (schema.anyOf) return fc.oneof(...schema.anyOf.map((branch) => valueFor(branch, path)));
  if (schema.enum || schema.const !== undefined) return fc.constantFrom(...(schema.enum ?? [schema.const]));
  if (schema.control === 'material') return material;
  // Text is a name, a path or a digest, none of which can be made up.
  if (schema.type === 'string') return fc.constant(undefined);
  if (schema.type === 'boolean') return fc.boolean();
  if (schema.type === 'number' || schema.type === 'integer') return numberFor(schema);
  if (schema.prefixItems) {
    const ends = fc.tuple(...schema.prefixItems.map((item) => valueFor(item, path)));
    return ends.map((values) => new Sized((size) => resolved(values, size).toSorted((a, b) => a - b)));
  }
  if (schema.type === 'array') return list(valueFor(schema.items, `${path}.*`), Math.max(1, schema.minItems ?? 0), 3);
  if (schema.properties) return keysFor(schema, path);
  if (schema.propertyNames?.title === 'biome')
    return fc.dictionary(biome, valueFor(schema.additionalProperties, `${path}.*`), { noNullPrototype: true });
  throw new Error(`Random recipes need a rule for ${path}.`);
}

function resolved(value, size) {
  if (value instanceof Sized) return value.within(size);
  if (Array.isArray(value)) return value.map((item) => resolved(item, size));
  if (typeof value !== 'object') return value;
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return Object.fromEntries(entries.map(([key, item]) => [key, resolved(item, size)]));
}

function isValid(recipe) {
  try {
    const { sketch, biomes } = parseRecipe(recipe);
    return sketch.every(({ biome }) => !biome || !biomes.table || biomes.table.cells.flat().includes(biome));
  } catch (error) {
    if (error.name === 'InputError') return false;
    throw error;
  }
}

/** Valid recipes of tiny worlds, which name the files of `writeSourceFiles`. */
export function randomRecipes() {
  const schema = recipeJsonSchema();
  const usual = (key, share) => sometimes(share, valueFor(schema.properties[key], `.${key}`));
  const size = fc
    .tuple(
      weighted([4, logBetween(500, 50_000)], [1, logBetween(16, 4e6)]),
      weighted([3, fc.constant(1)], [2, logBetween(1 / 3, 3)], [1, logBetween(1 / 31, 31)]),
    )
    .map(([side, aspect]) => [side, side * aspect].map((length) => Math.min(4e6, Math.max(16, Math.round(length)))));
  const recipe = keysFor(without(schema, '$schema', 'targets'), '', {
    size,
    seed: fc.nat(0xffffffff),
    simulation: fc.integer({ min: 65, max: 140 }),
    resolution: fc.integer({ min: 17, max: 260 }),
    base: usual('base', 0.8),
    steps: usual('steps', 0.7),
    climate: usual('climate', 0.6),
    erosion: usual('erosion', 0.6),
    water: usual('water', 0.6),
    materials: valueFor(schema.properties.materials, '.materials'),
    scatter: valueFor(schema.properties.scatter, '.scatter'),
    ...Object.fromEntries(['heightRange', 'locks'].map((key) => [key, usual(key, 0.08)])),
    ...Object.fromEntries(['seaLevel', 'symmetry', 'connect', 'roads'].map((key) => [key, usual(key, 0.2)])),
  });
  return recipe.map((drawn) => resolved(drawn, drawn.size)).filter(isValid);
}

export function writeSourceFiles(folder: string) {
  const grid = (columns, rows, height) => {
    const lines = Array.from({ length: rows }, (_, y) =>
      Array.from({ length: columns }, (_, x) => height(x, y)).join(' '),
    );
    return `ncols ${columns}\nnrows ${rows}\nxllcorner 0\nyllcorner 0\ncellsize 30\nnodata_value -9999\n${lines.join('\n')}\n`;
  };
  const hills = (x, y) => Math.round(60 * Math.sin(x / 17) * Math.cos(y / 11) + 8 * Math.sin(x / 2 + y / 3) + x);
  writeFileSync(
    join(folder, 'hills.asc'),
    grid(180, 150, (x, y) => (x === 40 && y < 9 ? -9999 : Math.max(hills(x, y), x > 60 ? 70 : -99))),
  );
  writeFileSync(
    join(folder, 'steps.asc'),
    grid(9, 23, (x, y) => 50 * ((x * y) % 4)),
  );
  const data = new Uint8Array(96 * 96).map((_, i) =>
    Math.hypot((i % 48) - 24, (Math.floor(i / 96) % 40) - 20) < 9 ? 220 : 60,
  );
  writeFileSync(join(folder, 'dish.png'), encode({ width: 96, height: 96, channels: 1, data }));
}
