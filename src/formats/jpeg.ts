import { damagedFile, InputError } from '../core/errors.js';
import type { ByteSource } from '../core/host.js';
import { decoding, lettersOf, NeedsGdal, readWhole } from './bytes.js';
import { type DecodedPicture, rasterOfPixels } from './picture.js';
import { checkDimensions, type Raster, type ReadContext } from './raster.js';

/** Each block of 64 pixels takes at least a bit. */
const MOST_PIXELS_A_BYTE = 512;
/** The header of a frame of four channels, which may follow a long colour profile. */
const [FOUR_CHANNELS, HEADER_BYTES] = [/\xff[\xc0-\xc2]\0\cT.{5}\cD/s, 1 << 21];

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

export async function readJpeg(source: ByteSource, { options }: ReadContext): Promise<Raster> {
  const [decode, bytes] = [await jpegDecoder(), await readWhole(source)];
  // The library would decode all that there is before it missed the end.
  if (
    bytes.length > 2 * HEADER_BYTES &&
    bytes.findLastIndex((byte, at) => byte === 0xd9 && bytes[at - 1] === 0xff) < HEADER_BYTES
  )
    throw damagedFile('the JPEG is truncated: its end is missing');
  const pixels = await decode(bytes).catch((error) => {
    throw FOUR_CHANNELS.test(lettersOf(bytes, 0, HEADER_BYTES)) ? new NeedsGdal('a JPEG in CMYK') : error;
  });
  return rasterOfPixels('JPEG', pixels, options);
}
