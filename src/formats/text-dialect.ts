import { InputError } from '../core/errors.js';
import { lettersOf } from './bytes.js';
import type { ReadOptions } from './raster.js';

/** How a text grid writes its numbers. */
export interface Dialect {
  /** A space stands for any run of spaces and tabs. */
  readonly separator: ' ' | ',' | ';' | '\t' | '|';
  readonly decimal: '.' | ',';
  /** Whether the decimal mark is certain, and not just usual. */
  readonly proven: boolean;
}

const SAMPLE_BYTES = 1 << 15;
const NOT_A_NUMBER = /^([+-]?(nan|inf|infinity)|-?nan\(\w*\)|-?1[.,]#\w+|na|n\/a|#n\/a|null|none|nodata|\*)$/i;
const PLAIN = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const GROUPED = { '.': /^[+-]?[1-9]\d{0,2}([, ']\d{3})+(\.\d*)?$/, ',': /^[+-]?[1-9]\d{0,2}([. ']\d{3})+(,\d*)?$/ };
const EITHER_WAY = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;
/** No ground is this many thousand metres high, so a larger number before the mark settles what the mark means. */
const MOST_THOUSANDS = 11;

/** One of the first lines of a text file, and where it begins. */
export interface HeadLine {
  readonly text: string;
  readonly offset: number;
  readonly line: number;
}

/** A number as people write it: NaN for a word that means "no value", undefined for anything else. */
export function parseNumber(text: string, decimal: Dialect['decimal']): number | undefined {
  const word = text
    .trim()
    .replace(/^["'](.*)["']$/s, '$1')
    .trim();
  if (word === '' || NOT_A_NUMBER.test(word)) return Number.NaN;
  if (word.length > 400) return undefined;
  const other = decimal === '.' ? ',' : '.';
  const digits = GROUPED[decimal].test(word) ? word.replace(decimal === '.' ? /[, ']/g : /[. ']/g, '') : word;
  const plain = digits.replace(decimal, '.').replace(/d/i, 'e');
  return !digits.includes(other) && PLAIN.test(plain) ? Number(plain) : undefined;
}

/** A number with either decimal mark. */
export function parseLoosely(text: string): number | undefined {
  return (
    parseNumber(text, text.lastIndexOf(',') > text.lastIndexOf('.') ? ',' : '.') ??
    parseNumber(text, '.') ??
    parseNumber(text, ',')
  );
}

export function splitLine(line: string, separator: Dialect['separator']): string[] {
  if (separator === ' ') return line.match(/"[^"]*"|\S+/g) ?? [];
  const fields = [''];
  let quoted = false;
  for (const letter of line) {
    if (letter === '"') quoted = !quoted;
    else if (letter === separator && !quoted) fields.push('');
    else fields[fields.length - 1] += letter;
  }
  return fields.map((field) => field.trim());
}

/** Lines from the start of the data, and from around its first comma and point, which may come after a long void. */
function sampleLines(bytes: Uint8Array, start: number): string[] {
  const marks = [0x2c, 0x2e].map((mark) => bytes.indexOf(mark, start)).filter((at) => at > start + SAMPLE_BYTES / 2);
  return [start, ...marks.map((at) => at - 64)].flatMap((at) => {
    let text = lettersOf(bytes, at, SAMPLE_BYTES);
    if (at > start) text = text.slice(text.search(/[\s;|]/) + 1);
    if (at + SAMPLE_BYTES < bytes.length) text = text.replace(/[\d.,+-]{1,40}$/, '');
    return text
      .split(/[\r\n]+/)
      .filter((line) => /\d/.test(line) && !/^\s*(#|[a-z ]{5})/i.test(line.replace(/nan/gi, '0')));
  });
}

function separatorOf(lines: readonly string[]): Dialect['separator'] {
  const bare = lines.map((line) => line.replace(/"[^"]*"/g, '0').trim());
  const most = (pattern: RegExp): boolean => bare.filter((line) => pattern.test(line)).length * 2 > bare.length;
  if (most(/;/)) return ';';
  if (most(/\|/)) return '|';
  if (most(/\t/) && !most(/,\t|\t\t/) && !most(/\d +(?!\d{3}\b)[\d-]|\d{4} +\d/)) return '\t';
  return most(/,/) && !most(/(\d|nan)\s+([-+.\d]|nan)/i) ? ',' : ' ';
}

/** The decimal mark, if some word can be read in only one way. */
function provenDecimal(words: readonly string[]): Dialect['decimal'] | undefined {
  const marked = words.filter((word) => /[.,]/.test(word));
  const only = (decimal: Dialect['decimal'], other: Dialect['decimal']): boolean =>
    marked.some((word) => parseNumber(word, decimal) !== undefined && parseNumber(word, other) === undefined);
  return only('.', ',') ? '.' : only(',', '.') ? ',' : undefined;
}

function inDoubt(word: string): InputError {
  const meanings = `${Number(word.replace(',', '.'))} or ${word.replace(/[.,]/, '')}`;
  return new InputError(`"${word}" could mean ${meanings}; set decimal to point or comma (--decimal)`);
}

/** The decimal mark of data in which every mark stands before three digits. */
function likelyDecimal(
  words: readonly string[],
  separator: Dialect['separator'],
  header: readonly string[],
): Dialect['decimal'] {
  const unclear = words.filter((word) => EITHER_WAY.test(word));
  const commas = unclear.filter((word) => word.includes(','));
  const mark = commas.length > 0 ? ',' : '.';
  const inHeader = provenDecimal(header);
  // Points are decimals, unless semicolons or the header hint at a locale that groups with them.
  if (unclear.length === 0 || mark === inHeader || (mark === '.' && separator !== ';' && !inHeader)) return mark;
  const oneMark = commas.length === 0 || commas.length === unclear.length;
  if (oneMark && unclear.some((word) => Math.abs(Number.parseInt(word, 10)) > MOST_THOUSANDS)) return mark;
  throw inDoubt(commas[0] ?? unclear[0]);
}

/** `header` holds the values of the header, which may settle a doubt. */
export function dialectOf(
  bytes: Uint8Array,
  start: number,
  { decimal }: ReadOptions,
  header: readonly string[] = [],
): Dialect {
  const lines = sampleLines(bytes, start);
  const separator = separatorOf(lines);
  if (decimal) return { separator, decimal: decimal === 'comma' ? ',' : '.', proven: true };
  const words = lines.flatMap((line) => splitLine(line, separator)).map((word) => word.replaceAll('"', ''));
  const proven = provenDecimal(words);
  return { separator, decimal: proven ?? likelyDecimal(words, separator, header), proven: proven !== undefined };
}

/** One of the values of a header, whose decimal mark need not be that of the data. */
export function parseHeaderValue(word: string, header: readonly string[], dialect: Dialect): number | undefined {
  if (!EITHER_WAY.test(word)) return parseLoosely(word);
  const decimal = provenDecimal(header) ?? (dialect.proven ? dialect.decimal : undefined);
  if (!decimal && word.includes(',')) throw inDoubt(word);
  return parseNumber(word, decimal ?? '.');
}
