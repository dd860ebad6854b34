import { legacyHookDecode } from '@exodus/bytes/encoding-browser.js';
import isUtf8 from 'isutf8';
import { InputError, messageOf } from './errors.js';

/** Text as editors save it: in the encoding of its byte-order mark, and with none in UTF-8 or Windows-1252. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, isUtf8(bytes) ? 'utf-8' : 'windows-1252');
}

/** What to tell the owner of a text file that reads as none, as UTF-16 with no byte-order mark does. */
export const SAVE_AS_TEXT: string = 'if it is text, save it as UTF-8';

/** YAML without what editors and web pages add and the parser refuses: a mark, bare returns and no-break spaces. */
export function tidyYaml(text: string): string {
  return text
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n')
    .replaceAll('\u00a0', ' ');
}

/** JSON that a person may have edited. A fault gives its line where the runtime tells it, after `source` if there is one. */
export function parseJson(text: string, source?: string): unknown {
  const label = source ? `${source}: ` : '';
  if (text.trim() === '') throw new InputError(`${label}the file is empty`);
  if (text.includes('\0')) throw new InputError(`${label}this is not JSON; ${SAVE_AS_TEXT}`);
  try {
    return JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch (error) {
    const lineAt = (_: string, position: string): string =>
      `on line ${text.slice(0, Number(position)).split('\n').length}`;
    const reason = messageOf(error)
      .replace(/(?:in JSON )?at position (\d+).*/, lineAt)
      .replace(/ is not valid JSON$/, '');
    throw new InputError(`${label}this is not valid JSON: ${reason.replace(/[\s\p{Cc}]+/gu, ' ')}`);
  }
}

/** The keys of a JSON object; none if the text is anything else. */
export function jsonFields(text: string): Record<string, unknown> {
  try {
    return { ...JSON.parse(text) };
  } catch {
    return {};
  }
}

/** Keys, choices and names match whatever their letter case, spaces, hyphens and underscores. */
export function fold(name: string | number): string {
  return String(name)
    .toLowerCase()
    .replace(/[\s_-]/g, '');
}
