import { type Command, InvalidArgumentError } from 'commander';
import type { Point } from '../core/geometry.js';
import { warningsJson } from '../core/warnings.js';
import type { Inspection } from '../formats/inspect.js';
import { addReadFlags, groundOptionsOf, lengthsText, numberList, numberText } from './ground-flags.js';
import { jsonOption, printJson, warn } from './terminal.js';

const EXAMPLES = `
Values are shown as the file stores them, before any repair or scaling.

Examples:
  verdure inspect N45E006.hgt.zip
  verdure inspect tile.png --encoding terrarium --at 10,20 --json`;

function collectPoint(text: string, earlier: readonly Point[] = []): Point[] {
  const [column, row] = numberList(2)(text);
  if (![column, row].every((index) => Number.isInteger(index) && index >= 0))
    throw new InvalidArgumentError('Give a whole column and row, counted from 0.');
  return [...earlier, [column, row]];
}

function printTable(found: Inspection, points: readonly Point[]): void {
  const { place, toMetres, size, cellSize } = found;
  const scaled = toMetres && (toMetres.scale !== 1 || toMetres.offset !== 0);
  const rows = [
    [
      'format',
      [
        found.format,
        found.encoding ?? found.sampleType,
        ...(found.overviews > 0 ? [`${found.overviews} overviews`] : []),
      ].join(', '),
    ],
    ['samples', `${found.width} x ${found.height}`],
    [
      'values',
      found.min === null
        ? 'none'
        : `${numberText(found.min)} to ${numberText(found.max)}, mean ${numberText(found.mean)}`,
    ],
    ['metres', scaled && `value x ${numberText(toMetres.scale)} + ${numberText(toMetres.offset)}`],
    ['voids', String(found.nodataCount)],
    ['cell', cellSize ? lengthsText(cellSize) : 'not given'],
    ['ground', size && lengthsText(size)],
    ['centre', place?.latitude !== undefined && `latitude ${place.latitude}, longitude ${place.longitude}`],
    ['system', place?.crs],
    ...points.map((point, index) => [`at ${point.join(',')}`, numberText(found.samples[index])]),
    ...found.credits.map((credit) => ['credit', credit]),
  ];
  // Names and credits come from the file, and must not steer the terminal.
  for (const [label, text] of rows)
    if (text) console.log(`${String(label).padEnd(9)} ${text.replace(/\p{Cc}/gu, ' ')}`);
}

export function addInspectCommand(program: Command): void {
  const command = program
    .command('inspect')
    .description('describe an elevation file or heightmap')
    .argument('<file...>', 'a file, or tiles to join: files, a folder or a zip')
    .option(
      '--at <column,row>',
      'also give this sample, counted from 0 at the north-west; may be repeated',
      collectPoint,
    );
  addReadFlags(command)
    .addOption(jsonOption())
    .addHelpText('after', EXAMPLES)
    .action(async (paths: string[], { at = [], json, ...flags }: { at?: Point[]; json?: boolean }) => {
      const [{ inspectGround }, { nodeFiles }, { nodeCodecs }] = await Promise.all([
        import('../formats/inspect.js'),
        import('../node/files.js'),
        import('../node/codecs.js'),
      ]);
      const found = await inspectGround(await groundOptionsOf(paths, flags), at, {
        files: nodeFiles(),
        codecs: nodeCodecs,
      });
      for (const { message } of found.warnings) warn(message);
      if (json) printJson({ ...found, ...warningsJson(found.warnings) });
      else printTable(found, at);
    });
}
