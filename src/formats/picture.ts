import { InputError } from '../core/errors.js';
import { CHANNELS } from './choices.js';
import { cutOut, type Raster, type ReadOptions, type Region } from './raster.js';
import type { Numbers } from './samples.js';

/** Grey, grey and alpha, RGB or RGBA, interleaved. */
export interface PictureReader {
  readonly columns: number;
  readonly rows: number;
  readonly channels: number;
  readonly white: number;
  read(region: Region): Promise<Numbers>;
}

/** A whole picture, decoded. */
export interface DecodedPicture extends Omit<PictureReader, 'read'> {
  readonly samples: Uint8Array | Uint16Array;
}

/** height = the channels' weighted sum / divisor + offset */
interface Weighting {
  readonly weights: readonly number[];
  readonly divisor?: number;
  readonly offset?: number;
  readonly encoding?: Raster['encoding'];
  readonly note?: string;
}

const ENCODED = {
  terrarium: { weights: [65536, 256, 1], divisor: 256, offset: -32768, encoding: 'terrarium' },
  'terrain-rgb': { weights: [65536, 256, 1], divisor: 10, offset: -10000, encoding: 'terrain-rgb' },
} as const;
const BRIGHTNESS: Weighting = { weights: [299, 587, 114], divisor: 1000 };
const SURVEY_SIDE = 4096;
const SURVEY_PIXELS = 200_000;

/** What a spread of the picture's opaque pixels show. Shares run from 0 to 1. */
interface Colours {
  readonly varying: number[];
  readonly greyShare: number;
  readonly terrainRgbShare: number;
  readonly terrariumShare: number;
  /** Among steps in red, those at which green wraps round as the digits of one number would. */
  readonly carryShare: number;
  readonly anyOpaque: boolean;
}

function surveyColours(values: Numbers, { channels, white }: PictureReader): Colours {
  const hasAlpha = channels % 2 === 0;
  const step = (Math.floor(values.length / channels / SURVEY_PIXELS) | 1) * channels;
  const varying = new Set<number>();
  let anyOpaque = !hasAlpha;
  for (let at = channels - 1; at < values.length && !anyOpaque; at += channels) anyOpaque = values[at] > 0;
  let [count, grey, terrainRgb, terrarium, steps, carries] = [0, 0, 0, 0, 0, 0];
  for (let at = 0; at < values.length; at += step) {
    for (let channel = 0; channel < channels; channel++)
      if (values[at + channel] !== values[channel]) varying.add(channel);
    if (channels < 3 || (hasAlpha && anyOpaque && values[at + 3] === 0)) continue;
    const [red, green, blue] = [values[at], values[at + 1], values[at + 2]];
    if (red + green + blue === 0) continue;
    count++;
    if (Math.abs(red - green) + Math.abs(red - blue) <= white / 64) grey++;
    if (red === 1 || red === 2) terrainRgb++;
    if (red >= 85 && red <= 162) terrarium++;
    const rise = values[at + channels] - red;
    if (Math.abs(rise) === 1) steps++;
    if (Math.abs(rise) === 1 && (green - values[at + channels + 1]) * rise > 64) carries++;
  }
  return {
    varying: [...varying],
    greyShare: count > 0 ? grey / count : 1,
    terrainRgbShare: terrainRgb / count,
    terrariumShare: terrarium / count,
    carryShare: steps > 0 ? carries / steps : 1,
    anyOpaque,
  };
}

function onlyChannel(index: number, note?: string): Weighting {
  return { weights: Array.from({ length: index + 1 }, (_, channel) => (channel === index ? 1 : 0)), note };
}

function weightingAskedFor(
  { channels, white }: PictureReader,
  { encoding, channel }: ReadOptions,
): Weighting | undefined {
  if (encoding && encoding !== 'grey') {
    if (channels < 3 || white !== 255)
      throw new InputError(`${encoding} needs 8-bit colour, but this picture is ${channels < 3 ? 'grey' : 'deeper'}`);
    return ENCODED[encoding];
  }
  if (channel !== 'alpha') return channel && onlyChannel(channels < 3 ? 0 : CHANNELS.indexOf(channel));
  if (channels % 2 === 1) throw new InputError('the picture has no alpha channel');
  return onlyChannel(channels - 1);
}

function likelyWeighting(colours: Colours, { channels, white }: PictureReader, mayBeEncoded: boolean): Weighting {
  const { varying } = colours;
  if (channels % 2 === 0 && varying.length === 1 && varying[0] === channels - 1) {
    return onlyChannel(channels - 1, 'only its alpha channel varies, so that is read as height');
  }
  if (channels < 3 || colours.greyShare > 0.99) return onlyChannel(0);
  if (mayBeEncoded && white === 255 && (colours.carryShare > 0.5 || !varying.includes(0))) {
    const encoding =
      colours.terrainRgbShare > 0.98 ? 'terrain-rgb' : colours.terrariumShare > 0.98 ? 'terrarium' : undefined;
    if (encoding)
      return { ...ENCODED[encoding], note: `its colours are read as ${encoding}; set the encoding if that is wrong` };
  }
  const coloured = varying.filter((channel) => channel < 3);
  if (coloured.length === 1) return onlyChannel(coloured[0]);
  return {
    ...BRIGHTNESS,
    note: 'it is in colour, so brightness is read as height; set the encoding or channel if it holds heights otherwise',
  };
}

function decode(values: Numbers, channels: number, weighting: Weighting, maskByAlpha: boolean): Float32Array {
  if (channels === 1) return values instanceof Float32Array ? values : new Float32Array(values);
  const { weights, divisor = 1, offset = 0 } = weighting;
  const heights = new Float32Array(values.length / channels);
  if (divisor === 1) {
    for (let i = 0, at = weights.length - 1; i < heights.length; i++, at += channels) heights[i] = values[at];
  } else {
    const [red, green, blue] = weights;
    for (let i = 0, at = 0; i < heights.length; i++, at += channels) {
      heights[i] = (values[at] * red + values[at + 1] * green + values[at + 2] * blue) / divisor + offset;
    }
  }
  if (maskByAlpha) {
    for (let i = 0, at = channels - 1; i < heights.length; i++, at += channels)
      if (values[at] === 0) heights[i] = Number.NaN;
  }
  return heights;
}

/** Heights from a picture's colours. Transparent pixels are voids. */
export async function rasterOfPicture(format: string, picture: PictureReader, options: ReadOptions): Promise<Raster> {
  const { columns, rows, channels, white } = picture;
  // Whole rows need no copying.
  const width = columns > 2 * SURVEY_SIDE + 1 ? SURVEY_SIDE : columns;
  const height = Math.min(rows, Math.floor((SURVEY_SIDE * SURVEY_SIDE) / width));
  const middle = { column: (columns - width) >> 1, row: (rows - height) >> 1, columns: width, rows: height };
  const colours = channels > 1 ? surveyColours(await picture.read(middle), picture) : undefined;
  const weighting =
    weightingAskedFor(picture, options) ??
    (colours ? likelyWeighting(colours, picture, !options.encoding && !options.isMask) : onlyChannel(0));
  const hasSpareAlpha = channels % 2 === 0 && weighting.weights.length < channels;
  const maskByAlpha = hasSpareAlpha && !options.isMask && colours?.anyOpaque === true;
  const read = async (region: Region): Promise<Float32Array> => {
    const values = await picture.read(region);
    const levels = decode(values, channels, weighting, maskByAlpha);
    if (hasSpareAlpha && options.isMask && !options.channel)
      for (let i = 0; i < levels.length; i++) levels[i] *= values[(i + 1) * channels - 1] / white;
    return levels;
  };
  return {
    format,
    columns,
    rows,
    sampleType: white > 65535 ? 'uint32' : white > 255 ? 'uint16' : 'uint8',
    white: weighting.encoding ? undefined : white,
    encoding: weighting.encoding,
    notes: weighting.note ? [weighting.note] : [],
    read,
  };
}

export function rasterOfPixels(format: string, pixels: DecodedPicture, options: ReadOptions): Promise<Raster> {
  const { samples, columns, channels } = pixels;
  const read: PictureReader['read'] = async (part) => cutOut(samples, columns, part, channels);
  return rasterOfPicture(format, { ...pixels, read }, options);
}
