import { InputError } from 'verdure';
import { MAX_RECIPE_BYTES, portableCodecs } from 'verdure/internal';
import { neededFiles } from '../plugins.js';
import { type Version, versionOf } from './version.js';

const LINK_VERSION = 1;

function refuseFiles({ checked }: Version, problem: string): void {
  const [path] = neededFiles(checked);
  if (path !== undefined) throw new InputError(`${problem} names the file "${path}", and a link cannot name files.`);
}

/** The part of an address after #, which browsers send to no server. */
export function fragmentFor(version: Version): string {
  refuseFiles(version, 'This world cannot be shared as a link: its recipe');
  const packed = portableCodecs.deflate(new TextEncoder().encode(version.text), { effort: 'small', framing: 'zlib' });
  const base64 = btoa(Array.from(packed, (byte) => String.fromCharCode(byte)).join(''));
  return `#world=${LINK_VERSION}.${base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '')}`;
}

function unpack(base64: string): string {
  try {
    const packed = Uint8Array.from(atob(base64.replaceAll('-', '+').replaceAll('_', '/')), (c) => c.charCodeAt(0));
    const bytes = portableCodecs.inflate(packed, 'zlib', MAX_RECIPE_BYTES);
    if (bytes.length === 0 && packed.length < 8) throw new Error('it is empty');
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new InputError('The link is damaged, or was cut short when it was copied.');
  }
}

/** The recipe in a link's fragment, if it holds one. */
export function recipeInFragment(fragment: string): Version | undefined {
  if (!fragment.startsWith('#world=')) return undefined;
  const [, version, base64 = ''] = /^#world=(\d+)\.([\w-]*)/.exec(fragment) ?? [];
  if (Number(version) > LINK_VERSION) throw new InputError('The link was made by a newer Verdure. Upgrade Verdure.');
  const shared = versionOf(unpack(base64), 'the link');
  refuseFiles(shared, 'The link was not opened: it');
  return shared;
}
