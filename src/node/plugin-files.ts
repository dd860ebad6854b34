import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { InputError, prefixed } from '../core/errors.js';
import { withFile } from '../core/files.js';
import { decodeText } from '../core/text.js';
import type { PluginId, Registry } from '../graph/registry.js';
import { digestOfCode, loadPluginsWith, type Plugin, type PluginInput } from '../plugins/load.js';
import { registryOf } from '../plugins/registry.js';
import { nodeFiles } from './files.js';

const MAX_PLUGIN_BYTES = 20_000_000;

/** Reads a plug-in by its path from the working folder. `onUse` hears of the file. */
export async function readPlugin(
  given: string | URL,
  onUse?: (path: string) => void,
): Promise<PluginId & { code: string }> {
  const isUrl = /^[a-z][a-z+.-]+:/i.test(String(given));
  if (isUrl && !String(given).startsWith('file:'))
    throw new InputError(`plug-in ${given}: Node loads a plug-in only from a file on this machine.`);
  const path = isUrl ? fileURLToPath(given) : String(given);
  const code = await withFile(nodeFiles('.', onUse), path, async (file) => {
    if (file.length > MAX_PLUGIN_BYTES) throw new InputError(`${path}: it is over ${MAX_PLUGIN_BYTES} bytes.`);
    return decodeText(await file.read(0, file.length));
  }).catch((error) => Promise.reject(prefixed('plug-in', error)));
  // Imported from the text that was read, so that every thread runs the very code of the digest, whatever the file does next.
  const url = `data:text/javascript;base64,${Buffer.from(code).toString('base64')}`;
  return { name: basename(path), digest: digestOfCode(code), url, code };
}

export function loadPluginFiles(given?: readonly PluginInput[], onUse?: (path: string) => void): Promise<Plugin[]> {
  return loadPluginsWith(async (path) => {
    const { code: _, ...id } = await readPlugin(path, onUse);
    return id;
  }, given);
}

export async function nodeRegistry(...call: Parameters<typeof loadPluginFiles>): Promise<Registry> {
  return registryOf(await loadPluginFiles(...call));
}
