// The operators that this page and its workers know, and the functions that need them.
import './no-eval.js';
import type { Plugin } from 'verdure';
import {
  type CheckedRecipe,
  importPlugin,
  lockedRecipe as lockedWith,
  messageOf,
  namedFiles as namedWith,
  neededFiles as neededWith,
  type PluginId,
  parseRecipe as parse,
  type Registry,
  registryOf,
} from 'verdure/internal';

/** The server names them in the page, and the page in each worker's address. The page's own address has no say. */
function given(): { plugins?: readonly PluginId[]; fault?: string } {
  const text = globalThis.document ? document.documentElement.dataset.plugins : globalThis.location?.search.slice(1);
  return text ? JSON.parse(decodeURIComponent(text)) : {};
}

const { plugins = [], fault } = given();
const loaded: Plugin[] = [];
/** Why any plug-in is missing, or is not of its latest version. */
export const pluginFaults: string[] = fault ? [`${fault} Its last good version is in use.`] : [];

for (const { name, digest } of plugins) {
  const url = new URL(`plugins/${encodeURIComponent(digest)}`, import.meta.url).href;
  await importPlugin({ name, digest, url }).then(
    (plugin) => loaded.push(plugin),
    (error) => pluginFaults.push(messageOf(error)),
  );
}

export const registry: Registry = registryOf(loaded);
/** What a worker's address needs, for it to load the same. */
export const pluginQuery: string =
  loaded.length > 0 ? `?${encodeURIComponent(JSON.stringify({ plugins: registry.plugins }))}` : '';

export function parseRecipe(input: string | object, { name }: { readonly name?: string } = {}): CheckedRecipe {
  return parse(input, { name, registry });
}

export function lockedRecipe(text: string): CheckedRecipe | undefined {
  return lockedWith(text, registry);
}

export function namedFiles(recipe: CheckedRecipe): string[] {
  return namedWith(recipe, registry);
}

export function neededFiles(recipe: CheckedRecipe): string[] {
  return neededWith(recipe, registry);
}
