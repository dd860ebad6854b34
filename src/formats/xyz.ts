import { InputError } from '../core/errors.js';
import { METRES_PER_UNIT, WGS84 } from './crs.js';
import { type Raster, type ReadOptions, rasterOfGrid } from './raster.js';
import { type Dialect, dialectOf, type HeadLine, parseLoosely, splitLine } from './text-dialect.js';
import { EMPTY, TextScanner, WORD } from './text-scanner.js';
import { enlarged } from './values.js';
import { gridOfPoints } from './xyz-lattice.js';

/** Which fields hold x, y and z. */
interface Columns {
  readonly indices: readonly number[];
  readonly degrees?: boolean;
  readonly feet?: boolean;
  readonly note?: string;
}

const NAMES = [
  /^(x|e|east(ing)?s?|lon|long|lng|longitude|rechtswert|ost(wert)?)$/,
  /^(y|n|north(ing)?s?|lat|latitude|hochwert|nord(wert)?)$/,
  /^(z|h|elev(ation)?|height|alt(itude)?|value|dem|dtm|dsm|level|hoehe|band)$/,
];

function tally({ text }: HeadLine): { numbers: number; words: number } {
  const tokens = text.split(/[\s,;|"]+/).filter(Boolean);
  const numbers = tokens.filter((token) => parseLoosely(token) !== undefined).length;
  return { numbers, words: tokens.length - numbers };
}

/** The first line of data: one of numbers, with no more words than the lines after it. A title may hold numbers too. */
function firstDataLine(head: readonly HeadLine[]): number {
  const counts = head.map(tally);
  return counts.findIndex(({ numbers, words }, index) => {
    if (numbers < 2 || /^\s*#/.test(head[index].text)) return false;
    const next = counts.slice(index + 1, index + 4);
    return (
      next.every((other) => other.numbers >= 2) &&
      (numbers > words || next.every((other) => other.words >= words)) &&
      (words <= (next[0]?.words ?? 0) || numbers + words === next[0]?.numbers)
    );
  });
}

function columnsNamedIn({ text }: HeadLine, dialect: Dialect, fieldCount: number): Columns | undefined {
  const line = text.toLowerCase().replace(/^\s*(#|\/\/)+/, '');
  const separator =
    line.includes(dialect.separator) && dialect.separator !== ' '
      ? dialect.separator
      : ((/[,;\t]/.exec(line)?.[0] ?? ' ') as Dialect['separator']);
  const titles = splitLine(separator === ' ' ? line.replace(/ ([([])/g, '$1') : line, separator);
  const words = titles.map((title) => title.split(/[^a-z]+/).filter(Boolean));
  const indices = NAMES.map((name) => {
    const leading = words.findIndex(([first = '']) => name.test(first));
    return leading >= 0 ? leading : words.findIndex((all) => all.some((word) => name.test(word)));
  });
  if (indices[2] < 0 && titles.length === 3) indices[2] = 3 - indices[0] - indices[1];
  if (indices.some((index) => index < 0 || index >= titles.length) || new Set(indices).size < 3) return undefined;
  // R writes row names with no title above them.
  const shift = fieldCount === titles.length + 1 && text.trimStart().startsWith('"') ? 1 : 0;
  return {
    indices: indices.map((index) => index + shift),
    degrees: /\blat/.test(titles[indices[1]]),
    feet: words[indices[2]].some((word) => /^(ft|feet)$/.test(word)),
  };
}

function columnsUnnamed(first: Float64Array, dialect: Dialect): Columns {
  const indices = [...first.keys()].filter((index) => first[index] !== EMPTY && first[index] !== WORD);
  if (indices.length <= 3) return { indices: indices.length === 3 ? indices : [0, 1, 2] };
  if (dialect.separator === ',' && indices.length <= 6 && first.every(Number.isInteger)) {
    throw new InputError(
      `its lines hold ${indices.length} numbers between commas, so it is unclear which are x, y and z. Add a header row, or use semicolons if commas also mark decimals`,
    );
  }
  if (indices.length > 9)
    throw new InputError(
      `its lines hold ${indices.length} numbers, but it has no ncols and nrows header, and XYZ has three numbers a line`,
    );
  return {
    indices: indices.slice(0, 3),
    note: `its lines hold ${indices.length} numbers and no header names them; the first three are read as x, y and z`,
  };
}

function readPoints(
  scanner: TextScanner,
  [x, y, z]: readonly number[],
  titles: ReadonlySet<string>,
  bytes: number,
): Float64Array {
  let points = new Float64Array(3 * Math.ceil(bytes / 24));
  let filled = 0;
  const needed = Math.max(x, y, z) + 1;
  const usual = scanner.count;
  do {
    const { fields, count } = scanner;
    const isLong = count > usual && fields[usual] !== EMPTY;
    if (count < needed || isLong || !Number.isFinite(fields[x] + fields[y]) || fields[z] === WORD) {
      if (titles.has(scanner.text)) continue;
      const cause =
        count < needed
          ? 'is truncated or lacks a value'
          : count > usual
            ? 'holds more values than the first line'
            : 'does not hold numbers for x, y and z';
      throw new InputError(`line ${scanner.line} ${cause}: "${scanner.text.slice(0, 60)}"`);
    }
    if (filled === points.length) points = enlarged(points);
    points[filled++] = fields[x];
    points[filled++] = fields[y];
    points[filled++] = fields[z] === EMPTY ? Number.NaN : fields[z];
  } while (scanner.next());
  return points.subarray(0, filled);
}

/** Points on a regular grid, one a line, in any order. */
export function readXyz(bytes: Uint8Array, head: readonly HeadLine[], options: ReadOptions): Raster {
  const first = firstDataLine(head);
  if (first < 0)
    throw new InputError('it holds text, but neither an Esri ASCII header (ncols, nrows) nor lines of x, y and z');
  const dialect = dialectOf(bytes, head[first].offset, options);
  const scanner = new TextScanner(bytes, head[first], dialect);
  if (!scanner.next()) throw new InputError('it holds no points');
  const titles = head.slice(0, first).reverse();
  const [before] = titles;
  const isNumeric = before && !/^\s*#\s/.test(before.text) && tally(before).numbers >= 2;
  if (isNumeric && splitLine(before.text, dialect.separator).length === scanner.count)
    throw new InputError(`line ${before.line} does not hold numbers for x, y and z: "${before.text.slice(0, 60)}"`);
  const named = titles.map((line) => columnsNamedIn(line, dialect, scanner.count)).find(Boolean);
  const { indices, degrees, feet, note } = named ?? columnsUnnamed(scanner.fields.subarray(0, scanner.count), dialect);
  const points = readPoints(scanner, indices, new Set(titles.map(({ text }) => text.trim())), bytes.length);
  const { grid, frame } = gridOfPoints(points);
  const [x, y] = [Math.abs(frame.west), Math.abs(frame.north)];
  if (!named && x <= 90 && y > 90 && y <= 180 && frame.stepY < 0.01)
    throw new InputError(
      'its lines seem to give latitude before longitude; add a header row that names them, such as "lat lon z"',
    );
  return {
    ...rasterOfGrid('XYZ', grid),
    frame: degrees ? { ...frame, crs: WGS84 } : frame,
    heightRule: feet ? { scale: METRES_PER_UNIT.feet, offset: 0 } : undefined,
    notes: note ? [note] : [],
  };
}
