import { damagedFile, InputError } from '../core/errors.js';
import type { ByteSource } from '../core/host.js';
import { type Affine, affineOver, placed } from './affine.js';
import { checkDimensions, type Raster, type ReadOptions, rasterOfGrid } from './raster.js';
import {
  type Dialect,
  dialectOf,
  type HeadLine,
  parseHeaderValue,
  parseLoosely,
  parseNumber,
  splitLine,
} from './text-dialect.js';
import { EMPTY, isAscii, mostFields, TextScanner, WORD } from './text-scanner.js';
import { markVoids } from './values.js';

const KEY =
  /\b(n?[ _]?cols|n?[ _]?rows|[xy]ll[ _]?(?:corner|center|centre)|cell[ _]?size|d[xy]|no[ _]?data(?:[ _]?value)?|null|north|south|east|west)\b/gi;
const ALIASES: Readonly<Record<string, string>> = {
  cols: 'ncols',
  rows: 'nrows',
  nodatavalue: 'nodata',
  null: 'nodata',
  xllcentre: 'xllcenter',
  yllcentre: 'yllcenter',
};
const DEFAULT_NODATA = -9999;

type Header = ReadonlyMap<string, number>;

interface Entry {
  readonly key: string;
  readonly text: string;
  readonly line: number;
}

function isCount(key: string): boolean {
  return key === 'ncols' || key === 'nrows';
}

/** The keys and values of a line that begins with a key. */
function pairsOf({ text }: HeadLine): [string, string][] {
  const [before, ...parts] = text.split(KEY);
  if (/[^\s,;"|]/.test(before)) return [];
  return parts.flatMap((part, index): [string, string][] => {
    if (index % 2 === 1) return [];
    const key = part.toLowerCase().replace(/[ _]/g, '');
    const [value] = parts[index + 1].replace(/^[\s,;:="|]+/, '').split(/#|[;"|\t]|,[\s,]/);
    return [[ALIASES[key] ?? key, value.trim().replace(/,$/, '')]];
  });
}

export function isAsciiGrid(head: readonly HeadLine[]): boolean {
  return head.some((line) => pairsOf(line).some(([key, value]) => isCount(key) && /^\W?\d/.test(value)));
}

function splitHeader(head: readonly HeadLine[]): { entries: Entry[]; start?: HeadLine } {
  const entries: Entry[] = [];
  for (const line of head) {
    const numeric = /^[\s,;"|]*([+-]?[.,]?\d|[+-]?nan\b|na\b|#n\/a|\*|null\b(?!\s*:))/i.test(line.text);
    if (numeric && entries.some(({ key }) => isCount(key))) return { entries, start: line };
    // A title may begin with a word such as "North".
    const pairs = pairsOf(line).filter(([, text]) => entries.length > 0 || parseLoosely(text) !== undefined);
    entries.push(...pairs.map(([key, text]) => ({ key, text, line: line.line })));
  }
  return { entries };
}

function parseHeader(entries: readonly Entry[], dialect: Dialect): Header {
  const header = new Map<string, number>();
  const words = entries.map(({ text }) => text);
  for (const { key, text, line } of entries) {
    const grouped = isCount(key) && /^\d+[.,](?!000)\d{3}$/.test(text);
    const value = grouped ? Number(text.replace(/\D/, '')) : parseHeaderValue(text, words, dialect);
    if (value === undefined || (Number.isNaN(value) && key !== 'nodata'))
      throw new InputError(`line ${line}: ${key} is "${text.slice(0, 40)}", which is not a number`);
    if (header.has(key) && !Object.is(header.get(key), value))
      throw new InputError(`line ${line}: ${key} is given twice, as ${header.get(key)} and ${value}`);
    header.set(key, value);
  }
  return header;
}

function required(header: Header, ...keys: string[]): number {
  const value = keys.map((key) => header.get(key)).find((found) => found !== undefined);
  if (value === undefined) throw new InputError(`its header gives no ${keys.at(-1)}`);
  return value;
}

function affineOf(header: Header, columns: number, rows: number): Affine {
  if (header.has('north') && !header.has('cellsize')) {
    const box = ['west', 'south', 'east', 'north'].map((key) => required(header, key));
    return affineOver(box, columns, rows);
  }
  const [stepX, stepY] = [required(header, 'dx', 'cellsize'), required(header, 'dy', 'cellsize')];
  if (stepX <= 0 || stepY <= 0)
    throw new InputError(`its cell size is ${Math.min(stepX, stepY)}, but must be above zero`);
  const west = header.get('xllcorner') ?? required(header, 'xllcenter', 'xllcorner') - stepX / 2;
  const south = header.get('yllcorner') ?? required(header, 'yllcenter', 'yllcorner') - stepY / 2;
  return [west, stepX, 0, south + rows * stepY, 0, -stepY];
}

function promiseOf(columns: number, rows: number): string {
  return `the header promises ${columns} x ${rows} = ${columns * rows} values`;
}

function tooFewValues(columns: number, rows: number, held: string): InputError {
  return damagedFile(`the file is truncated or its header is wrong: ${promiseOf(columns, rows)}, but it holds ${held}`);
}

function readValues(bytes: Uint8Array, { start, dialect, columns, rows }: Layout): [Float32Array, string[]] {
  const scanner = new TextScanner(bytes, start, dialect);
  const data = new Float32Array(columns * rows);
  const lengths = new Set<number>();
  let filled = 0;
  while (scanner.next()) {
    const { fields } = scanner;
    let [first, end] = [0, scanner.count];
    // Spreadsheets pad lines with empty cells; within a row of the right length, they are voids.
    while (end !== columns && fields[end - 1] === EMPTY) end--;
    while (end - first !== columns && fields[first] === EMPTY) first++;
    if (filled === data.length && fields[first] === WORD) continue;
    lengths.add(end - first);
    for (let i = first; i < end; i++) {
      const value = fields[i];
      if (value === WORD) {
        const word =
          splitLine(scanner.text, dialect.separator).find((text) => parseNumber(text, dialect.decimal) === undefined) ??
          scanner.text;
        const cause =
          parseLoosely(word) === undefined
            ? 'is not a number'
            : `has another decimal mark than the "${dialect.decimal}" of the rest`;
        throw new InputError(`line ${scanner.line}: "${word.slice(0, 40)}" ${cause}`);
      }
      data[filled++] = value === EMPTY ? Number.NaN : value;
    }
    if (filled > data.length) {
      const hint = dialect.separator === ',' ? '; commas cannot both separate values and mark decimals' : '';
      throw new InputError(`${promiseOf(columns, rows)}, but by line ${scanner.line} there are more${hint}`);
    }
  }
  if (filled < data.length) throw tooFewValues(columns, rows, String(filled));
  const swapped = columns !== rows && lengths.size === 1 && lengths.has(rows) && columns % rows !== 0;
  const note = `each line holds ${rows} values, but ncols is ${columns}; if the ground looks sheared, swap ncols and nrows`;
  return [data, swapped ? [note] : []];
}

interface Layout {
  readonly start: HeadLine;
  readonly dialect: Dialect;
  readonly header: Header;
  readonly columns: number;
  readonly rows: number;
}

function layoutOf(bytes: Uint8Array, head: readonly HeadLine[], options: ReadOptions): Layout {
  const { entries, start } = splitHeader(head);
  if (!start) throw damagedFile('the file is truncated: it ends with its header');
  const words = entries.map(({ text }) => text);
  const dialect = dialectOf(bytes, start.offset, options, words);
  const header = parseHeader(entries, dialect);
  const [columns, rows] = [required(header, 'ncols'), required(header, 'nrows')];
  checkDimensions(columns, rows, Infinity);
  return { start, dialect, header, columns, rows };
}

/** Counts a file that looks too short for its header a piece at a time, which is quicker than holding it. `first` is its start. */
export async function refuseCutShort(
  source: ByteSource,
  first: Uint8Array,
  head: readonly HeadLine[],
  options: ReadOptions,
): Promise<void> {
  let layout: Layout;
  try {
    layout = layoutOf(first, head, options);
  } catch {
    // The rest of the file may settle a doubt about its decimal mark.
    return;
  }
  const { start, dialect, columns, rows } = layout;
  let most = mostFields(first, start.offset, dialect);
  if ((most * source.length) / first.length >= columns * rows) return;
  // Each piece begins with the last byte of the one before.
  const pieceAt = (at: number): Promise<Uint8Array> => source.read(at - 1, first.length + 1);
  for (let at = first.length, next = pieceAt(at); at < source.length; at += first.length) {
    const piece = await next;
    if (!isAscii(piece)) return;
    if (at + first.length < source.length) next = pieceAt(at + first.length);
    most += mostFields(piece, 1, dialect);
  }
  // The last line may lack its line feed.
  if (most + 1 < columns * rows) throw tooFewValues(columns, rows, `${most + 1} at most`);
}

export function readAsciiGrid(bytes: Uint8Array, head: readonly HeadLine[], options: ReadOptions): Raster {
  const layout = layoutOf(bytes, head, options);
  const { start, dialect, header, columns, rows } = layout;
  // Counting is many times faster than parsing, so a large file that was cut short is refused at once.
  const most = mostFields(bytes, start.offset, dialect);
  if (most < columns * rows) throw tooFewValues(columns, rows, `${most} at most`);
  checkDimensions(columns, rows);
  const affine = affineOf(header, columns, rows);

  const [data, notes] = readValues(bytes, layout);
  markVoids(data, header.get('nodata') ?? DEFAULT_NODATA);
  const format = header.has('north') ? 'GRASS ASCII' : 'Esri ASCII';
  return placed({ ...rasterOfGrid(format, { columns, rows, data }), notes }, affine);
}
