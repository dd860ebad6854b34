// Tries keys on tiny worlds: gives each another value, from the schema alone, and looks at what comes out.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generate } from '../../src/entries/node.js';
import { recipeJsonSchema } from '../../src/world/recipe/recipe.js';
import { parseRecipe } from '../../src/world/recipe/text.js';
import { frame } from '../growhouse/support.js';
import { gridText } from '../support/grid-text.js';
import { scratchFolder } from '../support/programs.js';

const folder = scratchFolder();
writeFileSync(join(folder, 'hills.asc'), gridText(40, 40, 50));
writeFileSync(join(folder, 'dish.png'), frame(3));

export const TINY = { size: 2000, simulation: 65, scatter: { enabled: false } };

const branchesOf = (schema) => (schema.anyOf ?? schema.oneOf)?.flatMap(branchesOf) ?? [schema];

/** Every single value that the recipe has or could have, with its schema. It adds no item to a list, and no source. */
export function leavesOf(value, schema = recipeJsonSchema(), path = []) {
  const branches = branchesOf(schema);
  const own =
    branches.find(({ properties }) => value?.type && properties?.type?.const === value.type) ??
    branches.find(({ type }) => type === (Array.isArray(value) ? 'array' : typeof value)) ??
    branches[0];
  if (own.type === 'array')
    return (value ?? []).flatMap((item, index) =>
      own.items && typeof item === 'object' && !Array.isArray(item) ? leavesOf(item, own.items, [...path, index]) : [],
    );
  if (own.type !== 'object') return own.const === undefined ? [{ path, schema: own, value }] : [];
  if (value === undefined && own.required?.length) return [];
  const properties =
    own.properties ?? Object.fromEntries(Object.keys(value ?? {}).map((name) => [name, own.additionalProperties]));
  return Object.entries(properties).flatMap(([key, inner]) => leavesOf(value?.[key], inner, [...path, key]));
}

/** Another value that a user might give, if the schema tells of one. */
export function otherValue({ schema, value }) {
  if (schema.enum) return schema.enum.findLast((option) => option !== value);
  if (schema.type === 'boolean') return value === undefined ? undefined : !value;
  if (schema.minimum === undefined) return undefined;
  const { minimum, maximum } = schema;
  const tries = [value * 1.7, value * 0.4, ...(maximum > 1000 ? [170] : []), minimum + 0.37 * (maximum - minimum)];
  return tries
    .map((own) => (schema.type === 'integer' ? Math.round(own) : own))
    .find((own) => own >= minimum && own <= maximum && own !== value);
}

export function withValue(target, [step, ...rest], value) {
  if (step === undefined) return value;
  return Object.assign(Array.isArray(target) ? [...target] : { ...target }, {
    [step]: withValue(target?.[step], rest, value),
  });
}

export const checked = (recipe) => parseRecipe({ ...TINY, ...recipe });

/** All that a world shows, as numbers, and its warnings. */
export async function outcomeOf(recipe) {
  const warnings = [];
  writeFileSync(join(folder, 'world.json'), JSON.stringify(recipe));
  const world = await generate(join(folder, 'world.json'), {
    threads: 1,
    onWarning: (message) => warnings.push(message),
  });
  const area = { x: 0, y: 0, width: world.size[0], height: world.size[1], spacing: world.size[0] / 80 };
  const numbers = [];
  const collect = (value) => {
    if (typeof value === 'number') numbers.push(value);
    else if (typeof value === 'boolean') numbers.push(Number(value));
    else if (ArrayBuffer.isView(value)) for (const part of value as Float32Array) numbers.push(part);
    else if (typeof value === 'object' && value) for (const part of Object.values(value)) collect(part);
  };
  const places = [0.2, 0.5, 0.8].map((share) => world.at(share * area.width, (1 - share) * area.height));
  collect([
    world.window(area),
    world.passable(area),
    places,
    world.roads,
    world.sites,
    world.playReport({ resolution: 65 }),
  ]);
  return { numbers, warnings };
}

export function widestGap({ numbers: a }, { numbers: b }) {
  if (a.length !== b.length) return Infinity;
  return a.reduce(
    (gap, value, i) => (Object.is(value, b[i]) ? gap : Math.max(gap, Math.abs(value - b[i]) || Number(value !== b[i]))),
    0,
  );
}
