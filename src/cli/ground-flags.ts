import { type Command, InvalidArgumentError } from 'commander';
import { InputError } from '../core/errors.js';
import { CHANNELS, CROP_UNITS, DECIMAL_MARKS, ENCODINGS, HEIGHT_UNITS, RAW_TYPES } from '../formats/choices.js';
import type { GroundOptions } from '../formats/ground-options.js';
import { choice, listItems, metres } from './terminal.js';

function itemsOf(text: string): string[] {
  return listItems(text.replace(/[x×]/gi, ','));
}

/** An option parser for numbers between commas; `counts` are how many there may be. */
export function numberList(...counts: number[]): (text: string) => number[] {
  return (text: string): number[] => {
    const numbers = itemsOf(text).map((part) => (part === '' ? Number.NaN : Number(part)));
    if (counts.includes(numbers.length) && numbers.every(Number.isFinite)) return numbers;
    throw new InvalidArgumentError(
      counts.at(-1) === 1 ? 'Give a number.' : `Give ${counts.join(' or ')} numbers, with commas between them.`,
    );
  };
}

/** An option parser for one length, or for east-west and north-south. In `30x20km` the unit is that of both. */
export function oneOrTwoLengths(least: number, greatest: number): (text: string) => number | number[] {
  return (text: string): number | number[] => {
    const items = itemsOf(text.replace(/\s+(?=k?m)/gi, ''));
    if (items.length > 2) throw new InvalidArgumentError('Give one length, or two with a comma between them.');
    const lastUnit = /k?m$/i.exec(items[items.length - 1])?.[0] ?? '';
    const lengths = items.map((item) => metres(least, greatest)(/m$/i.test(item) ? item : item + lastUnit));
    return lengths.length === 1 ? lengths[0] : lengths;
  };
}

function one(text: string): number {
  return numberList(1)(text)[0];
}

/** Flags that say how a file is read and which part. */
export function addReadFlags(command: Command): Command {
  return command
    .option('--member <name>', 'the file to read within a zip or folder')
    .option('--variable <name>', 'the grid to read within a NetCDF or HDF5 file')
    .option('--crop <west,south,east,north>', "a part, in degrees or the file's own coordinates", numberList(4))
    .addOption(choice('--crop-units <units>', 'what --crop is in', CROP_UNITS))
    .option('--window <column,row,columns,rows>', 'a part, in samples', numberList(4))
    .option('--overview <n>', "which of a GeoTIFF's reduced copies to read", one)
    .option('--crs <system>', 'the coordinate system: EPSG:n, a PROJ string, WKT or "local"')
    .addOption(choice('--encoding <name>', "how a picture's colours hold height", ENCODINGS))
    .addOption(choice('--channel <name>', 'the channel that holds height', CHANNELS))
    .addOption(choice('--decimal <mark>', 'the decimal mark of a text grid', DECIMAL_MARKS))
    .option('--nodata <value>', 'a stored value that marks a void', one)
    .option('--south-first', "the file's first row is the southern one")
    .option('--raw-size <columns,rows>', 'the size of a headerless file', numberList(2))
    .addOption(choice('--raw-type <type>', 'its sample type', RAW_TYPES))
    .addOption(choice('--raw-order <order>', 'its byte order', ['little', 'big']))
    .option('--raw-channels <n>', 'its interleaved channels', one)
    .option('--raw-skip <bytes>', 'bytes to skip at its start', one);
}

/** Flags that say how a file's values become sound ground. */
export function addScaleFlags(command: Command): Command {
  return command
    .option(
      '--size <metres>',
      'the longer side of the ground, or east-west,north-south; 20km also works',
      oneOrTwoLengths(0.01, 50_000_000),
    )
    .option('--cell-size <metres>', 'the ground between samples', oneOrTwoLengths(0.0001, 1_000_000))
    .option(
      '--height-range <low,high>',
      'the heights of black and white, or of the lowest and highest sample',
      numberList(2),
    )
    .option('--height-scale <metres>', 'metres for each unit of the stored value', one)
    .option('--height-offset <metres>', 'added to every height', one)
    .addOption(choice('--height-unit <unit>', 'the unit of the stored values', HEIGHT_UNITS))
    .option('--no-fill-voids', 'give voids the lowest height')
    .option('--no-remove-collar', 'leave zeros round the ground as they are')
    .option('--no-remove-spikes', 'leave lone spikes')
    .option('--no-smooth-terraces', 'leave the steps of an 8-bit file');
}

/** The flags as a recipe would give them, checked against the recipe's own schema. */
export async function groundOptionsOf(
  paths: readonly string[],
  flags: Record<string, unknown>,
): Promise<GroundOptions> {
  const { crop, rawSize, rawType, rawOrder, rawChannels, rawSkip, ...rest } = flags;
  if (rest.cropUnits && !crop) throw new InputError('--crop-units says what --crop is in, so give that too');
  const [west, south, east, north] = (crop ?? []) as number[];
  const [columns, rows] = (rawSize ?? []) as number[];
  const raw = { columns, rows, type: rawType, byteOrder: rawOrder, channels: rawChannels, headerBytes: rawSkip };
  const options = {
    ...rest,
    path: paths.length === 1 ? paths[0] : [...paths],
    crop: crop && { west, south, east, north },
    raw: Object.values(raw).some((value) => value !== undefined) ? raw : undefined,
  };
  // Loading the schema takes longer than reading most files, and switches need no checking.
  if (Object.values(flags).every((value) => typeof value === 'boolean')) return options as GroundOptions;
  const { groundOptionsSchema } = await import('../formats/ground-options.js');
  const { data, error } = groundOptionsSchema.safeParse(options);
  if (data) return data;
  const [{ path, message }] = error.issues;
  const rawFlag = { headerBytes: 'rawSkip', channels: 'rawChannels' }[String(path[1])] ?? 'rawSize';
  const key = path[0] === 'raw' ? rawFlag : String(path[0]);
  throw new InputError(`--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}: ${message}`);
}

/** A length for people: metres, or kilometres from 10 km. */
export function lengthsText(lengths: readonly number[]): string {
  const [divisor, unit] = Math.max(...lengths) >= 10_000 ? [1000, 'km'] : [1, 'm'];
  return `${lengths.map((length) => Number((length / divisor).toPrecision(4))).join(' x ')} ${unit}`;
}

export function numberText(value: number | null): string {
  return value === null ? 'none' : String(Number(value.toPrecision(7)));
}
