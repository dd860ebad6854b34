import { damagedFile, InputError } from '../core/errors.js';
import type { ByteSource } from '../core/host.js';
import { joinBytes } from '../core/portable-codecs.js';
import { decoding, lettersOf, NeedsGdal, readWhole } from './bytes.js';
import { type DecodedPicture, rasterOfPixels } from './picture.js';
import { checkDimensions, noting, type Raster, type ReadContext } from './raster.js';

/** Each block of 64 pixels takes at least a bit. */
const MOST_PIXELS_A_BYTE = 512;
/** The header of a frame of four channels, which may follow a long colour profile. */
const [FOUR_CHANNELS, HEADER_BYTES] = [/\xff[\xc0-\xc2]\0\cT.{5}\cD/s, 1 << 21];
const [END, SCAN, FIRST_RESTART] = [0xd9, 0xda, 0xd0];
const RARE_LIMITS = { megapixels: 68, megabytes: 2048 };

/** Where the next marker begins that is no restart. */
function nextMarker(bytes: Uint8Array, from: number): number {
  for (let at = bytes.indexOf(0xff, from); at >= 0; at = bytes.indexOf(0xff, at + 1))
    if (bytes[at + 1] > 0 && bytes[at + 1] < 0xff && (bytes[at + 1] & 0xf8) !== FIRST_RESTART) return at;
  throw damagedFile('the JPEG is truncated: its end is missing');
}

/** The file without the stray bytes that cameras and scanners leave between its segments. */
function tidied(bytes: Uint8Array): Uint8Array {
  const parts = [bytes.subarray(0, 2)];
  let at = nextMarker(bytes, 2);
  while (bytes[at + 1] !== END) {
    const end = at + 2 + Math.max(2, (bytes[at + 2] << 8) | bytes[at + 3]);
    const next = nextMarker(bytes, end);
    parts.push(bytes.subarray(at, bytes[at + 1] === SCAN ? next : end));
    at = next;
  }
  return joinBytes([...parts, bytes.subarray(at, at + 2)]);
}

/** A decoder by libjpeg-turbo, whose memory goes when the decoder does. */
export async function jpegDecoder(): Promise<(bytes: Uint8Array) => Promise<DecodedPicture>> {
  const { JPEGDecoder } = await (await import('#decoders/jpeg')).startJpeg();
  const decoder = new JPEGDecoder();
  return (bytes) =>
    decoding('the JPEG', () => {
      decoder.getEncodedBuffer(bytes.length).set(bytes);
      decoder.readHeader();
      const { width: columns, height: rows, componentCount: channels } = decoder.getFrameInfo();
      checkDimensions(columns, rows);
      if (columns * rows > bytes.length * MOST_PIXELS_A_BYTE)
        throw new InputError(
          `the header promises ${columns} x ${rows} pixels, which ${bytes.length} bytes cannot hold`,
        );
      decoder.decode();
      return { columns, rows, channels, white: 255, samples: new Uint8Array(decoder.getDecodedBuffer()) };
    });
}

/** This build of libjpeg refuses CMYK, odd subsampling and stray bytes after the pixels, which a slower library reads. */
export async function decodeJpeg(file: Uint8Array): Promise<DecodedPicture & { note?: string }> {
  const bytes = tidied(file);
  return (await jpegDecoder())(bytes).catch(async (refusal) => {
    const { decode } = await import('#decoders/jpeg-rare');
    const isCmyk = FOUR_CHANNELS.test(lettersOf(bytes, 0, HEADER_BYTES));
    try {
      const { width, height, data } = decode(bytes, {
        maxResolutionInMP: Math.min(RARE_LIMITS.megapixels, (bytes.length * MOST_PIXELS_A_BYTE) / 1e6),
        maxMemoryUsageInMB: RARE_LIMITS.megabytes,
        useTArray: true,
        formatAsRGBA: false,
        tolerantDecoding: false,
      });
      checkDimensions(width, height);
      const note = isCmyk ? undefined : 'it is an irregular JPEG; if the ground looks torn, the file is damaged';
      return { columns: width, rows: height, channels: 3, white: 255, samples: data, note };
    } catch {
      throw isCmyk ? new NeedsGdal('a large or unusual JPEG in CMYK') : refusal;
    }
  });
}

export async function readJpeg(source: ByteSource, { options }: ReadContext): Promise<Raster> {
  const pixels = await decodeJpeg(await readWhole(source));
  return noting(await rasterOfPixels('JPEG', pixels, options), pixels.note);
}
