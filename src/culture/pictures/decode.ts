import { InputError } from '../../core/errors.js';
import type { ByteSource, Codecs, Host, RgbImage } from '../../core/host.js';
import { readWhole } from '../../formats/bytes.js';
import { decodeJpeg } from '../../formats/jpeg.js';
import type { DecodedPicture } from '../../formats/picture.js';
import { decodePng } from '../../formats/png.js';
import { readDirectories } from '../../formats/tiff-directory.js';
import { openImage } from '../../formats/tiff-image.js';
import { TAG } from '../../formats/tiff-tags.js';
import { openGif } from './gif.js';
import type { PictureHeader } from './header.js';

const [WHITE_IS_ZERO, PALETTE, CMYK] = [0, 3, 5];
const BAND_ROWS = 256;

async function decodeTiff(source: ByteSource, codecs: Codecs): Promise<DecodedPicture> {
  const [directory] = await readDirectories(source);
  const { columns, rows, bands, bits, sampleType, blockRows, read } = await openImage(source, directory, codecs);
  const photometric = await directory.number(TAG.photometric, 1);
  if ((sampleType !== 'uint8' && sampleType !== 'uint16') || photometric === CMYK)
    throw new InputError('a TIFF must be grey or RGB, of 8 or 16 bits');
  const palette = photometric === PALETTE ? await directory.numbers(TAG.colourMap) : undefined;
  const [stored, white] = [bands >= 3 ? 3 : 1, palette ? 65535 : (1 << bits) - 1];
  const channels = palette ? 3 : stored;
  const samples = new (white > 255 ? Uint16Array : Uint8Array)(columns * rows * channels);
  const step = Math.ceil(BAND_ROWS / blockRows) * blockRows;
  for (let row = 0; row < rows; row += step) {
    const values = await read({ column: 0, row, columns, rows: Math.min(step, rows - row) }, stored, 0);
    const start = row * columns * channels;
    if (!palette) samples.set(photometric === WHITE_IS_ZERO ? values.map((value) => white - value) : values, start);
    else
      for (let i = 0; i < values.length * 3; i++)
        samples[start + i] = palette[((i % 3) * palette.length) / 3 + values[Math.floor(i / 3)]];
  }
  return { columns, rows, channels, white, samples };
}

function uprightRgb({ columns, rows, channels, white, samples }: DecodedPicture, orientation: number): RgbImage {
  const full = white > 255 ? 65535 : 255;
  if (channels === 3 && orientation === 1 && white === full) return { columns, rows, samples };
  const [width, height] = orientation > 4 ? [rows, columns] : [columns, rows];
  const [mirrored, flipped] = [[2, 3, 7, 8].includes(orientation), [3, 4, 6, 7].includes(orientation)];
  const first = (mirrored ? columns - 1 : 0) + (flipped ? (rows - 1) * columns : 0);
  const steps = [mirrored ? -1 : 1, flipped ? -columns : columns];
  const [across, down] = orientation > 4 ? steps.reverse() : steps;
  const [next, gain] = [channels >= 3 ? 1 : 0, full / white];
  const out = new (white > 255 ? Uint16Array : Uint8Array)(width * height * 3);
  for (let row = 0, to = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const at = (first + column * across + row * down) * channels;
      out[to++] = samples[at] * gain;
      out[to++] = samples[at + next] * gain;
      out[to++] = samples[at + 2 * next] * gain;
    }
  }
  return { columns: width, rows: height, samples: out };
}

async function decodeStored(source: ByteSource, kind: PictureHeader['kind'], codecs: Codecs): Promise<DecodedPicture> {
  if (kind === 'tiff') return decodeTiff(source, codecs);
  const bytes = await readWhole(source);
  return kind === 'png' ? decodePng(bytes, codecs) : decodeJpeg(bytes);
}

/** A TIFF that is upright already. */
export async function decodeUprightTiff(source: ByteSource, codecs: Codecs): Promise<RgbImage> {
  return uprightRgb(await decodeTiff(source, codecs), 1);
}

/** Of a GIF, the last frame. */
export async function decodePicture(source: ByteSource, header: PictureHeader, host: Host): Promise<RgbImage> {
  if (header.kind === 'gif') {
    const gif = openGif(await readWhole(source));
    return gif.frame(gif.count - 1);
  }
  if (host.decodePicture) return host.decodePicture(source);
  return uprightRgb(await decodeStored(source, header.kind, host.codecs), header.orientation);
}
