import { InputError } from '../core/errors.js';
import { fold } from '../core/text.js';
import type { Kind, Registry } from '../graph/registry.js';
import { BUILT_IN } from '../world/recipe/built-in.js';
import { outputSchema, targetsSchema } from '../world/recipe/output-schema.js';
import { Plugin } from './load.js';

/** A target's id names its folder, so it cannot be that of one of a build's own. */
const BUILD_FOLDERS = [
  'biome',
  'density',
  'height',
  'instances',
  'layers',
  'masks',
  'meshes',
  'source',
  'water',
  'passable',
  'roads',
];

/** The names that no operator of a kind can have, beside those of the others. */
function reservedFor(kind: Kind): string[] {
  if (kind === 'masks') return Object.keys(outputSchema(BUILT_IN).shape);
  return kind === 'targets' ? [...Object.keys(targetsSchema(BUILT_IN).shape), ...BUILD_FOLDERS, 'blender'] : [];
}

/** The last registry that began with each plug-in. Its schemas take a good part of a second to derive. */
const latest = new WeakMap<Plugin, { readonly plugins: readonly Plugin[]; readonly registry: Registry }>();

/** The built-in operators and those of `given`. A name that is taken is refused. */
export function registryOf(given: readonly Plugin[] = []): Registry {
  if (!Array.isArray(given) || !given.every((plugin) => plugin instanceof Plugin))
    throw new InputError('plugins must be what loadPlugins gave.');
  if (given.length === 0) return BUILT_IN;
  const plugins = [...new Map(given.map((plugin) => [plugin.id.digest, plugin])).values()];
  const known = latest.get(plugins[0]);
  if (known?.plugins.length === plugins.length && known.plugins.every((plugin, i) => plugin === plugins[i]))
    return known.registry;
  const gather = (kind: Kind): never => {
    // A recipe may spell a name in any case, and with or without hyphens.
    const owners = new Map(
      [...reservedFor(kind), ...BUILT_IN[kind].map(({ id }) => id)].map((id) => [fold(id), 'Verdure']),
    );
    for (const { name, operators } of plugins) {
      for (const { id } of operators[kind]) {
        const owner = owners.get(fold(id));
        if (owner)
          throw new InputError(
            `plug-in ${name}: the ${kind.slice(0, -1)} "${id}" has a name that ${owner} uses. Rename it.`,
            { code: 'plugin-failed' },
          );
        owners.set(fold(id), `the plug-in ${name}`);
      }
    }
    return [BUILT_IN, ...plugins.map(({ operators }) => operators)].flatMap(
      (part): readonly object[] => part[kind],
    ) as never;
  };
  const registry = {
    sources: gather('sources'),
    steps: gather('steps'),
    masks: gather('masks'),
    targets: gather('targets'),
    plugins: plugins.map(({ id }) => id),
  };
  latest.set(plugins[0], { plugins, registry });
  return registry;
}
