import { dotted, InputError, type RecipePath } from '../core/errors.js';
import { fingerprintOf } from '../core/fingerprint.js';
import type { Job, Pool } from '../core/pool.js';
import { type Kind, type PluginId, pluginCode, type Registry } from '../graph/registry.js';
import { guardMask, guardSource, guardStep, guardTarget, pluginError } from './guards.js';
import { KIT, type PluginFunction } from './kit.js';
import { operatorsSchema } from './shape.js';

/**
 * A plug-in that is ready for any number of calls.
 *
 * @example
 * ```ts
 * import { generate, loadPlugins, type Plugin } from 'verdure/node';
 *
 * const plugins: Plugin[] = await loadPlugins(['plugin.mjs']);
 * for (const seed of [1, 2, 3]) await generate({ seed }, { plugins });
 * ```
 */
export class Plugin {
  /** The name of its file. */
  readonly name: string;

  /** @internal */
  constructor(
    /** @internal */ readonly id: PluginId,
    /** @internal */ readonly operators: Pick<Registry, Kind>,
  ) {
    this.name = id.name;
  }
}

/**
 * A plug-in's file, as a path in Node or a URL in a page; or its module or function, if you have imported it; or one
 * that `loadPlugins` gave. Other threads cannot be given a function, so with one all work runs on the calling thread.
 */
export type PluginInput = string | URL | PluginFunction | { readonly default: PluginFunction } | Plugin;

/** The option of every call that takes plug-ins. */
export interface PluginOptions {
  /** Plug-ins that add sources, steps, masks and targets, for this call alone. They are code: give only those you trust. */
  readonly plugins?: readonly PluginInput[];
}

/** Reads a plug-in's file, and says where its code can be imported from. */
export type Locate = (given: string | URL) => Promise<PluginId>;

const GUARDS = { sources: guardSource, steps: guardStep, masks: guardMask, targets: guardTarget };

/** A function's text does not show what it calls, so its digest holds only for as long as the function itself. */
const functionDigests = new WeakMap<PluginFunction, string>();

/** JavaScript reads all line endings alike, so a checkout on Windows has the same version as any other. */
export function digestOfCode(code: string): string {
  return fingerprintOf(code.replace(/\r\n?/g, '\n'));
}

async function define(id: PluginId, make: unknown): Promise<Plugin> {
  if (typeof make !== 'function')
    throw new InputError(
      `plug-in ${id.name}: its default export must be a function, as in: export default ({ z }) => ({ sources: [] }).`,
      { code: 'plugin-failed' },
    );
  const given = await (async (): Promise<unknown> => make(KIT))().catch((error) =>
    Promise.reject(pluginError(id, 'its function', error)),
  );
  const { data, error } = operatorsSchema.safeParse(given);
  if (error) {
    const [{ path, message }] = error.issues;
    throw new InputError(
      `plug-in ${id.name}: ${dotted(path as RecipePath) || 'what its function returns'}: ${message}.`,
      {
        code: 'plugin-failed',
      },
    );
  }
  const entries = Object.entries(GUARDS).map(([kind, guard]) => [
    kind,
    (data as Record<string, object[]>)[kind].map((operator) => guard({ ...operator, plugin: id } as never)),
  ]);
  const plugin = new Plugin(id, Object.fromEntries(entries));
  pluginCode.set(id.digest, plugin.operators);
  return plugin;
}

export async function importPlugin(id: PluginId): Promise<Plugin> {
  const module = await import(/* @vite-ignore */ /* webpackIgnore: true */ id.url as string).catch((error) => {
    const { message } = pluginError(id, 'loading it', error);
    // A runtime gives no line for a module's syntax, and a TypeError for an import that it cannot resolve.
    const hint = error instanceof SyntaxError ? ` "node --check ${id.name}" shows the line.` : '';
    const advice = error instanceof TypeError ? ' A plug-in is one file, which imports no other.' : hint;
    throw new InputError(`${message.replace(/\.?$/, '.')}${advice}`, { code: 'plugin-failed', cause: error });
  });
  return define(id, module.default);
}

async function loadOne(given: PluginInput, index: number, locate: Locate): Promise<Plugin> {
  if (given instanceof Plugin) return given;
  if (typeof given === 'string' || given instanceof URL) return importPlugin(await locate(given));
  const make = typeof given === 'function' ? given : given?.default;
  if (typeof make !== 'function')
    throw new InputError(`plugins[${index}] must be the path or URL of a plug-in, or the function that it exports.`);
  if (!functionDigests.has(make))
    functionDigests.set(make, fingerprintOf([...crypto.getRandomValues(new Uint32Array(4))]));
  return define({ name: `plugins[${index}]`, digest: functionDigests.get(make) as string }, make);
}

export async function loadPluginsWith(locate: Locate, given: readonly PluginInput[] = []): Promise<Plugin[]> {
  if (!Array.isArray(given)) throw new InputError("plugins must be a list, as in plugins: ['plugin.mjs'].");
  const plugins: Plugin[] = [];
  for (const [index, one] of given.entries()) plugins.push(await loadOne(one, index, locate));
  return plugins;
}

export const pluginsJob: Job<readonly PluginId[], void> = {
  name: 'plug-ins',
  async run(plugins): Promise<void> {
    for (const id of plugins) await importPlugin(id);
  },
};

/** Has each of a pool's threads load a registry's plug-ins, before any job that it is given later. */
export async function sharePlugins(pool: Pool, { plugins }: Pick<Registry, 'plugins'>): Promise<void> {
  if (plugins.length > 0) await pool.broadcast(pluginsJob, plugins);
}
