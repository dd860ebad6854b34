// The library's own way through a PNG unpacks without limit, holds five copies of it, garbles interlaced pixels of
// under 8 bits, and refuses a file for a fault in a note. So it is given one row at a time.
import { applyUnfilter } from '#decoders/png';
import { damagedFile, InputError } from '../core/errors.js';
import type { ByteSource, Codecs } from '../core/host.js';
import { joinBytes } from '../core/portable-codecs.js';
import {
  cutShort,
  GREATEST_DEFLATE_RATIO,
  inflateBlock,
  lettersOf,
  readWhole,
  viewOf,
  WHOLE_FILE_LIMIT,
} from './bytes.js';
import { type DecodedPicture, rasterOfPixels } from './picture.js';
import { checkDimensions, type Raster, type ReadContext } from './raster.js';
import { numbersOf, unpackBits } from './samples.js';
import { markVoids } from './values.js';

/** A palette is expanded. */
export interface DecodedPng extends DecodedPicture {
  /** The level of grey that the file calls transparent. */
  readonly transparent?: number;
}

type Samples = DecodedPicture['samples'];
type Expanded = Pick<DecodedPng, 'samples' | 'channels'>;

const PALETTE = 3;
const COLOUR_TYPES: Readonly<Record<number, { channels: number; depths: number[] }>> = {
  0: { channels: 1, depths: [1, 2, 4, 8, 16] },
  2: { channels: 3, depths: [8, 16] },
  [PALETTE]: { channels: 1, depths: [1, 2, 4, 8] },
  4: { channels: 2, depths: [8, 16] },
  6: { channels: 4, depths: [8, 16] },
};
// The first column and row of each interlaced pass, and its steps.
const ADAM7 = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];
const SPARE_BYTES = 1 << 18;
const LAST_FILTER = 4;

function chunksOf(bytes: Uint8Array, codecs: Codecs): Map<string, Uint8Array[]> {
  const view = viewOf(bytes);
  const chunks = new Map<string, Uint8Array[]>();
  for (let at = 8; !chunks.has('IEND'); ) {
    if (at + 12 > bytes.length) throw cutShort('its next chunk', at + 12, bytes.length);
    const end = at + 8 + view.getUint32(at);
    const type = lettersOf(bytes, at + 4, 4);
    if (!/^[A-Za-z]{4}$/.test(type)) throw damagedFile(`the PNG is damaged at byte ${at}`);
    if (end + 4 > bytes.length) throw cutShort(`its ${type} chunk`, end + 4, bytes.length);
    if (type < 'a' && codecs.crc32(bytes.subarray(at + 4, end)) !== view.getUint32(end)) {
      throw damagedFile(`the PNG is damaged: the checksum of its ${type} chunk is wrong`);
    }
    if (!chunks.has(type)) chunks.set(type, []);
    chunks.get(type)?.push(bytes.subarray(at + 8, end));
    at = end + 4;
  }
  return chunks;
}

function decodeSamples(packed: Uint8Array, header: Uint8Array, channels: number, codecs: Codecs): Samples {
  const [columns, rows, depth] = [viewOf(header).getUint32(0), viewOf(header).getUint32(4), header[8]];
  const passes = (header[12] === 1 ? ADAM7 : [[0, 0, 1, 1]])
    .map(([x, y, stepX, stepY]) => ({
      x,
      y,
      stepX,
      stepY,
      width: Math.ceil((columns - x) / stepX),
      height: Math.ceil((rows - y) / stepY),
    }))
    .filter(({ width, height }) => width > 0 && height > 0);
  const rowBytesOf = (width: number): number => Math.ceil((width * channels * depth) / 8);
  const length = passes.reduce((sum, { width, height }) => sum + height * (rowBytesOf(width) + 1), 0);
  if (length > packed.length * GREATEST_DEFLATE_RATIO) {
    throw new InputError(
      `the header promises ${columns} x ${rows} pixels, which ${packed.length} bytes of data cannot hold`,
    );
  }
  checkDimensions(columns, rows);
  if (length > WHOLE_FILE_LIMIT)
    throw new InputError('a PNG may unpack to at most 2 GB; save it as grey, or as GeoTIFF');
  const filtered = inflateBlock(packed, length, length + SPARE_BYTES, codecs);
  // Rows of whole bytes, in order, can take the place of those that they are made from.
  const [size, count] = [Math.ceil(depth / 8), columns * rows * channels];
  const room = depth >= 8 && passes.length === 1 ? filtered : new Uint8Array(count * size);
  const samples = numbersOf(room.subarray(0, count * size), size === 2 ? 'uint16' : 'uint8') as Samples;
  let at = 0;
  for (const { x, y, stepX, stepY, width, height } of passes) {
    const rowBytes = rowBytesOf(width);
    let [line, above] = [new Uint8Array(rowBytes), new Uint8Array(rowBytes)];
    for (let row = 0; row < height; row++, at += rowBytes + 1, [line, above] = [above, line]) {
      if (filtered[at] > LAST_FILTER) throw damagedFile(`the PNG is damaged: a row has filter ${filtered[at]}`);
      applyUnfilter(filtered[at], filtered.subarray(at + 1), line, above, rowBytes, rowBytesOf(1));
      const values =
        depth < 8 ? unpackBits(line, depth, width, 1) : size === 2 ? numbersOf(line, 'uint16', true) : line;
      const first = ((y + row * stepY) * columns + x) * channels;
      if (stepX === 1) samples.set(values, first);
      else
        for (let i = 0; i < values.length; i++)
          samples[first + (i - (i % channels)) * stepX + (i % channels)] = values[i];
    }
  }
  return samples;
}

function expandPalette(indices: Samples, palette?: Uint8Array, alphas?: Uint8Array): Expanded {
  if (!palette) throw damagedFile('the PNG is damaged: its palette is missing');
  const grey = !alphas && palette.every((value, at) => value === palette[at - (at % 3)]);
  const channels = grey ? 1 : alphas ? 4 : 3;
  const table = Uint8Array.from({ length: 1024 }, (_, at) =>
    at % 4 === 3 ? (alphas?.[at >> 2] ?? 255) : palette[(at >> 2) * 3 + (at % 4)],
  );
  const samples = new Uint8Array(indices.length * channels);
  for (let i = 0, at = 0; i < indices.length; i++) {
    for (let channel = 0; channel < channels; channel++) samples[at++] = table[indices[i] * 4 + channel];
  }
  return { samples, channels };
}

/** RGB as RGBA, clear where it has the colour that a tRNS chunk gives. */
function withClearColour(rgb: Samples, clear: Uint8Array, white: number): Samples {
  const [red, green, blue] = [0, 2, 4].map((at) => viewOf(clear).getUint16(at));
  const rgba = new (white > 255 ? Uint16Array : Uint8Array)((rgb.length / 3) * 4);
  for (let from = 0, to = 0; from < rgb.length; from += 3, to += 4) {
    for (let channel = 0; channel < 3; channel++) rgba[to + channel] = rgb[from + channel];
    rgba[to + 3] = rgb[from] === red && rgb[from + 1] === green && rgb[from + 2] === blue ? 0 : white;
  }
  return rgba;
}

/** Any PNG, as its stored levels: gamma and colour profiles do not apply to heights. */
export function decodePng(bytes: Uint8Array, codecs: Codecs): DecodedPng {
  if (lettersOf(bytes, 1, 3) !== 'PNG') throw new InputError('it is not a PNG');
  const chunks = chunksOf(bytes, codecs);
  const [header] = chunks.get('IHDR') ?? [];
  const type = header?.length === 13 ? COLOUR_TYPES[header[9]] : undefined;
  if (!type?.depths.includes(header[8])) throw damagedFile('the PNG is damaged: its header is missing or invalid');
  const [columns, rows] = [viewOf(header).getUint32(0), viewOf(header).getUint32(4)];
  const samples = decodeSamples(joinBytes(chunks.get('IDAT') ?? []), header, type.channels, codecs);
  const [clear] = chunks.get('tRNS') ?? [];
  if (header[9] === PALETTE)
    return { columns, rows, white: 255, ...expandPalette(samples, chunks.get('PLTE')?.[0], clear) };
  const white = (1 << header[8]) - 1;
  if (type.channels === 3 && clear?.length === 6)
    return { columns, rows, channels: 4, white, samples: withClearColour(samples, clear, white) };
  const transparent = type.channels === 1 && clear?.length === 2 ? viewOf(clear).getUint16(0) : undefined;
  return { columns, rows, channels: type.channels, white, samples, transparent };
}

export async function readPng(source: ByteSource, { codecs, options }: ReadContext): Promise<Raster> {
  const png = decodePng(await readWhole(source), codecs);
  const raster = await rasterOfPixels('PNG', png, options);
  return { ...raster, read: async (region) => markVoids(await raster.read(region), png.transparent) };
}
