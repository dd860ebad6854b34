import { InputError, messageOf } from '../core/errors.js';
import type { PluginId } from '../graph/registry.js';
import { digestOfCode } from '../plugins/load.js';

/** Finds a plug-in by its URL, which may be relative to the page. The page's own policy decides what it may import. */
export async function locateInPage(given: string | URL): Promise<PluginId> {
  const url = globalThis.location ? new URL(given, location.href) : undefined;
  if (!url) throw new InputError(`plug-in ${given}: to load a file in Node, import from "verdure/node".`);
  const name = /^https?:$/.test(url.protocol) ? (url.pathname.split('/').at(-1) as string) : `${url.protocol}…`;
  const response = await fetch(url, { cache: 'no-cache' }).catch((error) => {
    throw new InputError(`plug-in ${name}: it could not be fetched: ${messageOf(error)}.`);
  });
  if (!response.ok) throw new InputError(`plug-in ${name}: it could not be fetched: HTTP ${response.status}.`);
  const digest = digestOfCode(await response.text());
  // A page imports each URL only once, so a new version needs a URL of its own.
  url.hash = digest;
  return { name, digest, url: url.href };
}
