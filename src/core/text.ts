import { InputError, messageOf } from './errors.js';

/** Text as editors save it: UTF-8 or UTF-16, with or without a byte-order mark, or else Windows-1252. */
export function decodeText(bytes: Uint8Array): string {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first > 0 && second === 0))
    return new TextDecoder('utf-16le').decode(bytes);
  if ((first === 0xfe && second === 0xff) || (first === 0 && second > 0))
    return new TextDecoder('utf-16be').decode(bytes);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder('windows-1252').decode(bytes);
  }
}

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
