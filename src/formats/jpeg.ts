import { InputError } from '../core/errors.js';
import type { ByteSource } from '../core/host.js';
import { decoding, NeedsGdal, readWhole } from './bytes.js';
import { type Pixels, rasterOfPixels } from './picture.js';
import { checkDimensions, type Raster, type ReadContext } from './raster.js';

/** Each block of 64 pixels takes at least a bit. */
const MOST_PIXELS_A_BYTE = 512;

/** A decoder by libjpeg-turbo, whose memory goes when the decoder does. */
export async function jpegDecoder(): Promise<(bytes: Uint8Array) => Promise<Pixels>> {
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
      if (channels > 3) throw new NeedsGdal('a JPEG in CMYK');
      decoder.decode();
      return { columns, rows, channels, white: 255, samples: new Uint8Array(decoder.getDecodedBuffer()) };
    });
}

export async function readJpeg(source: ByteSource, { options }: ReadContext): Promise<Raster> {
  const decode = await jpegDecoder();
  return rasterOfPixels('JPEG', await decode(await readWhole(source)), options);
}
