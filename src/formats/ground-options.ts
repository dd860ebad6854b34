import * as z from 'zod';
import { flag, quantity, wholeNumber } from '../core/parameter.js';
import { CHANNELS, CROP_UNITS, DECIMAL_MARKS, ENCODINGS, HEIGHT_UNITS, RAW_TYPES } from './choices.js';

const file = z.string().min(1);
const height = quantity('m', -100_000, 100_000, 'A height');
const coordinate = (side: string): z.ZodNumber => quantity('', -1e9, 1e9, `The ${side} limit`);

function oneOrTwo(least: number, greatest: number, description: string): z.ZodType<number | [number, number]> {
  const length = quantity('m', least, greatest, description);
  return z.union([length, z.tuple([length, length])]).meta({ unit: 'm', description });
}

/** The fields of a recipe's `file` source. */
export const groundOptions = {
  path: z
    .union([file, z.array(file).min(1)])
    .describe('An elevation file or heightmap, a folder or zip of tiles, or a list of them'),
  member: file.describe('The file to read within a zip or folder; by default those of heights').optional(),
  variable: file.describe('The grid to read within a NetCDF or HDF5 file; by default that of heights').optional(),
  crop: z
    .strictObject({
      west: coordinate('western'),
      south: coordinate('southern'),
      east: coordinate('eastern'),
      north: coordinate('northern'),
    })
    .describe("The part to use, in degrees or in the file's own coordinates")
    .optional(),
  cropUnits: z
    .enum(CROP_UNITS)
    .describe("What `crop` is in; by default the file's coordinates where they fit, or else degrees")
    .optional(),
  window: z
    .tuple([
      wholeNumber(0, 1e9, 'First column'),
      wholeNumber(0, 1e9, 'First row'),
      wholeNumber(2, 1e9, 'Columns'),
      wholeNumber(2, 1e9, 'Rows'),
    ])
    .describe('The part to use, in samples from the top left: column, row, columns, rows')
    .optional(),
  overview: wholeNumber(0, 30, "Which of a GeoTIFF's reduced copies to read; 0 is the full picture").optional(),
  size: oneOrTwo(
    0.01,
    50_000_000,
    'Ground from first to last sample: the longer side, or east-west and north-south',
  ).optional(),
  cellSize: oneOrTwo(0.0001, 1_000_000, 'Ground between samples: one number, or east-west and north-south').optional(),
  crs: z
    .string()
    .min(1)
    .max(20_000)
    .describe('The coordinate system, if the file has none or a wrong one: EPSG:n, a PROJ string, WKT or "local"')
    .optional(),
  heightRange: z
    .tuple([height, height])
    .meta({
      unit: 'm',
      description: 'The heights of black and white, of 0 and 1, or else of the lowest and highest sample',
    })
    .optional(),
  heightScale: quantity('m', -100_000, 100_000, 'Metres for each unit of the stored value').optional(),
  heightOffset: quantity('m', -100_000, 100_000, 'Added to every height, after any scaling').optional(),
  heightUnit: z.enum(HEIGHT_UNITS).describe('The unit of the stored values, if the file does not say').optional(),
  encoding: z.enum(ENCODINGS).describe("How a picture's colours hold height; by default it is recognised").optional(),
  channel: z.enum(CHANNELS).describe('The channel of a picture that holds height').optional(),
  decimal: z.enum(DECIMAL_MARKS).describe('The decimal mark of a text grid; by default it is recognised').optional(),
  nodata: z.number().describe("A stored value that marks a void, beside the file's own").optional(),
  southFirst: flag("The file's first row is the southern one, as in Unity's RAW files").optional(),
  raw: z
    .strictObject({
      columns: wholeNumber(1, 1_000_000, 'Samples in a row').optional(),
      rows: wholeNumber(1, 1_000_000, 'Rows').optional(),
      type: z.enum(RAW_TYPES).describe('The type of a sample').optional(),
      channels: wholeNumber(1, 4, 'Interleaved samples to a pixel: grey or RGB, and perhaps alpha').optional(),
      byteOrder: z.enum(['little', 'big']).describe('By default, whichever is far smoother, or else little').optional(),
      headerBytes: wholeNumber(0, 1e9, 'Bytes to skip at the start').optional(),
    })
    .describe('The layout of a headerless file; by default a square, with the type from its name and length')
    .optional(),
  fillVoids: flag('Fill voids smoothly from their edges (the default); if off, they take the lowest height').optional(),
  removeCollar: flag(
    'Take the zeros that a GIS leaves round reprojected or clipped ground as voids (the default)',
  ).optional(),
  removeSpikes: flag(
    'Replace lone samples that stand far from all their neighbours, and those blended with voids (the default)',
  ).optional(),
  smoothTerraces: flag('Smooth the steps of an 8-bit file (the default)').optional(),
};

export type GroundOptions = z.output<z.ZodObject<typeof groundOptions>>;

export const groundOptionsSchema: z.ZodObject<typeof groundOptions, z.core.$strict> = z.strictObject(groundOptions);
