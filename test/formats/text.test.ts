import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { random } from '../../src/core/hash.js';
import { greatestGap, gridOf, hillHeight, inspect, load, memoryHost, stored } from './support.js';

const grid = gridOf(7, 5, (x, y) => hillHeight(9 * x, 9 * y) - (x === 3 ? 1200 : 0));
const FRAME = { west: 632_805.25, north: 5_195_047.5, stepX: 10.5, stepY: 10.5 };
const HEADER = [
  ['ncols', 7],
  ['nrows', 5],
  ['xllcorner', 632_800],
  ['yllcorner', 5_195_000.25],
  ['cellsize', 10.5],
  ['NODATA_value', -9999],
];
const ASC = [...HEADER, ...[0, 1, 2, 3, 4].map((row) => [...grid.data.subarray(row * 7, row * 7 + 7)])];
const XYZ = [...grid.data].map((z, at) => [FRAME.west + (at % 7) * 10.5, FRAME.north - Math.floor(at / 7) * 10.5, z]);

const textOf = (lines, separator = ' ') => `${lines.map((line) => line.join(separator)).join('\n')}\n`;
const read = (content: string | Uint8Array, options = {}) => stored('a.txt', memoryHost({ 'a.txt': content }), options);

async function expectClean(content: string | Uint8Array) {
  const { data, frame, columns } = await read(content);
  expect(columns).toBe(7);
  expect(greatestGap(data, grid.data)).toBe(0);
  expect(frame).toMatchObject(
    Object.fromEntries(Object.entries(FRAME).map(([key, value]) => [key, expect.closeTo(value, 6)])),
  );
}

const habits = fc.record({
  separator: fc.constantFrom(' ', '   ', '\t', ',', ', ', ';', '; ', '|'),
  number: fc.constantFrom('plain', 'comma', 'exponent', 'plus', 'grouped', 'grouped comma'),
  quoted: fc.boolean(),
  padded: fc.boolean(),
  upper: fc.boolean(),
  title: fc.constantFrom('', 'Rofental survey\n', 'Exported 2024-05-01 at 10:30, sheet 1 of 2\n\n', '# made by hand\n'),
  ending: fc.constantFrom('\n', '\r\n', '\r', '\n\n', ' \n'),
  finished: fc.boolean(),
  encoding: fc.constantFrom('utf8', 'bom', 'utf16'),
});

function saved(lines, { separator, number, quoted, padded, upper, title, ending, finished, encoding }) {
  const spell = (value: number) => {
    if (number === 'exponent') return value.toExponential();
    if (number === 'plus') return value > 0 ? `+${value}` : String(value);
    if (number.startsWith('grouped')) return value.toLocaleString(number === 'grouped' ? 'en-US' : 'de-DE');
    return number === 'comma' ? String(value).replace('.', ',') : String(value);
  };
  const cell = (value) => {
    const text = typeof value === 'number' ? spell(value) : value;
    return quoted || (text.includes(',') && separator[0] === ',') ? `"${text}"` : text;
  };
  const width = Math.max(...lines.map((line) => line.length));
  const rows = lines.map((line) => [...line.map(cell), ...(padded ? new Array(width + 1 - line.length).fill('') : [])]);
  let text = title + textOf(rows, separator);
  text = (finished ? text : text.trimEnd()).replaceAll('\n', ending);
  if (upper) text = text.toUpperCase();
  return encoding === 'utf8' ? text : Buffer.from(`\ufeff${text}`, encoding === 'bom' ? 'utf8' : 'utf16le');
}

describe('Esri ASCII', () => {
  test('gives the clean result however it is saved', async () => {
    await fc.assert(
      fc.asyncProperty(habits, (habit) => expectClean(saved(ASC, habit))),
      { seed: 1, numRuns: 500 },
    );
  });

  test.each([
    ['keys in another order', textOf([...HEADER.toReversed(), ...ASC.slice(6)])],
    ['keys with = and :', textOf(ASC).replace('ncols', 'ncols =').replace('nrows', 'nrows:')],
    [
      'centres',
      textOf(ASC)
        .replace('xllcorner 632800', 'xllcenter 632805.25')
        .replace('yllcorner 5195000.25', 'yllcenter 5195005.5'),
    ],
    ['no nodata line', textOf(ASC.toSpliced(5, 1))],
    ['one value a line', textOf([...HEADER, ...[...grid.data].map((value) => [value])])],
    ['typeset minus signs', textOf(ASC).replaceAll('-', '\u2212')],
    [
      'GRASS',
      `north: 5195052.75\nsouth: 5195000.25\neast: 632873.5\nwest: 632800\nrows: 5\ncols: 7\n${textOf(ASC.slice(6))}`,
    ],
  ])('%s', (_, text) => expectClean(text));

  const small = (body: string, more = '') =>
    `ncols 3\nnrows 2\nxllcorner 500\nyllcorner 500\ncellsize 1\n${more}${body}\n`;

  test.each([
    ['1 -9999 3\n4 5 6', ''],
    ['1 NaN 3\n4 5 6', 'nodata_value nan\n'],
    ['1,,3\n4,5,6', ''],
    ['1;#N/A;3\n4;5;6', ''],
    ['1 -3.4028235e+38 3\n4 5 6', 'NODATA_value -3.4028234663852886e+38\n'],
  ])('a void in %j', async (body, more) => {
    expect([...(await read(small(body, more))).data]).toEqual([1, Number.NaN, 3, 4, 5, 6]);
  });

  test.each([
    [small('1,668 1,669 1,671\n1,674 1,675 1,676'), '"1,668" could mean 1.668 or 1668'],
    [small('1,5,2,5,3,5\n4,5,5,5,6,5'), 'commas cannot both'],
    [small('1.5 2,5 3\n4 5 6'), 'line 6: "2,5" has another decimal mark'],
    [small('1 2 3\n4 5O 6'), 'line 7: "5O" is not a number'],
    [small('1 2 3\n4 5'), 'but it holds 5'],
    [small('1 2 3\n4 5 6\n7 8 9'), 'there are more'],
    [small('1 2 3\n4 5 6', 'ncols 2\n'), 'ncols is given twice'],
    [small('1 2 3\n4 5 6').replace('cellsize 1\n', ''), 'no cellsize'],
    [small('1 2 3\n4 5 6').replace('cellsize 1', 'cellsize ten'), 'cellsize is "ten"'],
  ])('refuses %#', (text, message) => expect(read(text)).rejects.toThrow(message));

  test('the decimal option settles a doubt', async () => {
    const text = small('1,668 1,669 1,671\n1,674 1,675 1,676');
    expect((await read(text, { decimal: 'point' })).data[0]).toBe(1668);
    expect((await read(text, { decimal: 'comma' })).data[0]).toBeCloseTo(1.668);
  });

  test('small cells within the globe are degrees, unless told otherwise', async () => {
    const files = { 'a.asc': small('1 2 3\n4 5 6').replaceAll('500', '60').replace('cellsize 1', 'cellsize 0.001') };
    expect(await load(files)).toMatchObject({
      size: [expect.closeTo(111.6, 1), expect.closeTo(111.4, 1)],
      warnings: [expect.stringContaining('degrees')],
    });
    expect((await load(files, { crs: 'local' })).size).toEqual([0.002, 0.001]);
  });
});

describe('XYZ', () => {
  test('gives the clean result however it is saved, in any order', async () => {
    const titles = fc.constantFrom([], [['x', 'y', 'z']], [['Easting', 'Northing', 'Elevation_m']]);
    await fc.assert(
      fc.asyncProperty(habits, titles, fc.shuffledSubarray(XYZ, { minLength: XYZ.length }), (habit, title, points) =>
        expectClean(saved([...title, ...points], habit)),
      ),
      { seed: 2, numRuns: 500 },
    );
  });

  test.each([
    [
      'named columns in another order',
      textOf([['id', 'Height (m)', 'name', 'Y', 'X'], ...XYZ.map(([x, y, z], at) => [at, z, `p ${at}`, y, x])], ','),
    ],
    ['an untitled index', textOf([['', 'x', 'y', 'z'], ...XYZ.map((point, at) => [at, ...point])], ',')],
    ['a header in a comment', `// X Y Z\n${textOf(XYZ)}`],
    ['a repeated header and point', textOf([['x', 'y', 'z'], ...XYZ.slice(0, 10), ['x', 'y', 'z'], ...XYZ.slice(9)])],
  ])('%s', (_, text) => expectClean(text));

  test('absent points and heights are voids', async () => {
    const { data } = await read(textOf(XYZ.with(20, [...XYZ[20].slice(0, 2), '']).toSpliced(8, 1), ','));
    expect(greatestGap(data, grid.data.with(8, Number.NaN).with(20, Number.NaN))).toBe(0);
  });

  test('rounded degrees, latitude first', async () => {
    const points = [...grid.data].map((z, at) => [
      (47 - Math.floor(at / 7) / 3600).toFixed(5),
      (-121 + (at % 7) / 3600).toFixed(5),
      z,
    ]);
    const { grid: found, place } = await load({ 'a.csv': textOf([['lat', 'lon', 'elev'], ...points], ',') });
    expect(found).toEqual(grid);
    expect(place.longitude).toBeCloseTo(-121, 2);
    await expect(read(textOf(points))).rejects.toThrow('latitude before longitude');
  });

  test.each([
    [textOf([...XYZ, [...XYZ[3].slice(0, 2), 5]]), 'is given twice'],
    [textOf(XYZ.slice(0, -2)), 'truncated: its last row has 5 points'],
    [textOf(XYZ).slice(0, -12), 'line 35 is truncated'],
    [textOf(XYZ.with(0, ['about 5', 2, 3]), ','), 'line 1 does not hold numbers'],
    [textOf(XYZ.with(4, ['#REF!', 2, 3]), ','), 'line 5 does not hold numbers'],
    [textOf(XYZ.with(4, [1, 2, 'high'])), 'line 5 does not hold numbers'],
    [textOf(XYZ.with(0, [...XYZ[0].slice(0, 2), '12m'])), 'line 1 does not hold numbers'],
    [
      textOf(XYZ.map(([x, y, z], at) => [x + 9 * random(1, at), y + 9 * random(2, at), z])),
      'not lie on a regular grid',
    ],
    [textOf(XYZ, ',').replaceAll('.', ','), 'commas also mark decimals'],
    ['Dear reader,\nthis is a letter.\n', 'neither an Esri ASCII header'],
  ])('refuses %#', (text, message) => expect(read(text)).rejects.toThrow(message));
});

describe('a large grid whose first numbers are long, so that it looks cut short', () => {
  const read = (rows, gap, end = '\n') => {
    const line = (value, between) => `${Array(1000).fill(value).join(between)}\n`;
    const body = line('7.00000000000000000000000000000', ' ').repeat(540) + line('5', gap).repeat(rows - 540);
    const text = `ncols 1000\nnrows 900\nxllcorner 0\nyllcorner 0\ncellsize 1\n${body.trimEnd()}${end}`;
    return inspect({ 'large.asc': text }, { path: 'large.asc' });
  };

  test.each([
    ['plain', ' ', '\n'],
    ['with no last line feed', ' ', ''],
    ['with no-break spaces further on', '\u00a0', '\n'],
  ])('is read: %s', async (_, gap, end) => expect((await read(900, gap, end)).mean).toBeCloseTo(6.2, 5));

  test('is refused if one row is missing', () => expect(read(899, ' ')).rejects.toThrow(/truncated.* 899001 at most/));
});
