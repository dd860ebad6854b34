import { FORMULA_NAMES } from '../src/masks/names.js';
import { allowedBy } from '../src/world/recipe/check.js';
import { type JsonSchema, recipeJsonSchema } from '../src/world/recipe/recipe.js';

const HEAD = '| key | allowed | default | meaning |\n| --- | --- | --- | --- |';

const STEP_KEYS = ['op', 'mask', 'opacity', 'seed', 'enabled', 'name'];

function isSource(schema: JsonSchema): boolean {
  return Boolean(schema.oneOf?.[0].properties?.type) || Boolean(schema.anyOf?.some(isSource));
}

function isMask({ control }: JsonSchema): boolean {
  return control === 'mask' || control === 'formula';
}

function formulaNames(): string {
  const rows = FORMULA_NAMES.map(
    ({ name, parameters, description }) =>
      `| \`${name}${parameters ? `(${parameters.join(', ')})` : ''}\` | ${description} |`,
  );
  const lead = 'The names and functions of [formulas](masks.md#formulas). A value marked `?` may be left out.';
  return `## Formulas\n\n${lead}\n\n| name | meaning |\n| --- | --- |\n${rows.join('\n')}\n`;
}

function rowsOf(schema: JsonSchema, prefix: string, skipped: readonly string[] = []): string[] {
  return (Object.entries(schema.properties ?? {}) as [string, JsonSchema][]).flatMap(([name, inner]) => {
    if (skipped.includes(name)) return [];
    const key = prefix + name;
    if (inner.properties) return rowsOf(inner, `${key}.`);
    const named = typeof inner.additionalProperties === 'object' ? inner.additionalProperties : undefined;
    if (named && !isMask(named)) return rowsOf(named, `${key}.NAME.`);
    const [meaning, stated] = (inner.description ?? '').split(/ ?Default: /);
    const fixed =
      inner.default === undefined || isSource(inner) ? '' : `\`${JSON.stringify(inner.default).replaceAll('"', '')}\``;
    const items = inner.items as JsonSchema | undefined;
    const links = [
      isMask(inner) && (inner.control === 'mask' ? '[a mask](masks.md)' : '[a formula](masks.md#formulas) or a source'),
      isMask(named ?? items ?? {}) && `${named ? 'names for' : 'a list of'} [masks](masks.md)`,
      isSource(inner) && '[a source](#sources)',
      inner.oneOf?.[0].properties?.op && '[a step](#steps) of bounded reach, with its own keys only',
      items?.enum && `any of ${items.enum.join(', ')}`,
    ];
    const allowed = links.find(Boolean) || allowedBy(inner);
    return [
      `| \`${key}\` | ${allowed.replace(/^a number from /, '')} | ${stated?.replace(/\.$/, '') ?? fixed} | ${meaning} |`,
    ];
  });
}

/** docs/reference.md, from the recipe's schema. */
export function recipeReference(): string {
  const schema = recipeJsonSchema();
  const properties = schema.properties as Record<string, JsonSchema>;
  const sections = Object.keys(properties).filter((name) => properties[name].properties);
  const layers = properties.base.anyOf?.[0].oneOf as JsonSchema[];
  const [sources, painted] = ((layers[0].properties as Record<string, JsonSchema>).mask.anyOf as JsonSchema[]).slice(
    -2,
  );
  const [masks, ofPainted] = [sources.oneOf as JsonSchema[], painted.properties as Record<string, JsonSchema>];
  const steps = (properties.steps.items as JsonSchema).oneOf as JsonSchema[];
  const shared = ['type', 'seed', 'blend', 'opacity', 'mask'];
  const only = (from: JsonSchema, names: string[]): string[] =>
    rowsOf(
      from,
      '',
      Object.keys(from.properties ?? {}).filter((name) => !names.includes(name)),
    );
  const table = (title: string, rows: string[], lead: string = ''): string =>
    `${title}\n\n${lead && `${lead}\n\n`}${[HEAD, ...rows].join('\n')}\n`;
  return [
    table(
      '# Recipe reference',
      rowsOf(schema, '', ['$schema', ...sections]),
      '`npm run docs` writes this page from the schemas. Every key is optional. [Recipes](recipes.md) has examples.',
    ),
    ...sections.map((name) => table(`## ${name}`, rowsOf(properties[name], ''))),
    ...Object.entries(properties).flatMap(([name, { items }]) =>
      (items as JsonSchema | undefined)?.properties
        ? [table(`## Each of ${name}`, rowsOf(items as JsonSchema, ''))]
        : [],
    ),
    table('## Steps', only(steps[0], STEP_KEYS.slice(1)), 'Every step has `op`, which names it, and takes these keys.'),
    ...steps.map((step) => {
      const { op } = step.properties as Record<string, JsonSchema>;
      return table(`### op: ${op.const}`, rowsOf(step, '', STEP_KEYS), op.description);
    }),
    table(
      '## Sources',
      [...only(layers[0], shared.slice(1)), ...only(masks[0], ['between', 'invert'])],
      'Every source takes `seed`. A layer of `base` also takes `blend`, `opacity` and `mask`; a mask takes `between` and `invert`.',
    ),
    ...layers.map((layer) => {
      const type = (layer.properties as Record<string, JsonSchema>).type;
      return table(`### type: ${type.const}`, rowsOf(layer, '', shared), type.description);
    }),
    table(
      '### type: painted',
      [...rowsOf(painted, '', shared), ...rowsOf(ofPainted.strokes.items as JsonSchema, 'strokes[].')],
      `${ofPainted.type.description} It is only a mask.`,
    ),
    formulaNames(),
  ].join('\n');
}
