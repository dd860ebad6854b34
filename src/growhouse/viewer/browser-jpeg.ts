// In the viewer's bundle this takes the place of formats/jpeg.ts, whose decoder is three times the size of all the rest.
import type { DecodedPicture } from '../../formats/picture.js';

async function decode(bytes: Uint8Array): Promise<DecodedPicture> {
  const bitmap = await createImageBitmap(new Blob([bytes as BlobPart]), { colorSpaceConversion: 'none' });
  const { width: columns, height: rows } = bitmap;
  const canvas = new OffscreenCanvas(columns, rows);
  const context = canvas.getContext('2d', { willReadFrequently: true }) as OffscreenCanvasRenderingContext2D;
  context.drawImage(bitmap, 0, 0);
  bitmap.close();
  const { data } = context.getImageData(0, 0, columns, rows);
  const samples = new Uint8Array(columns * rows * 3);
  for (let i = 0; i < samples.length; i++) samples[i] = data[i + Math.floor(i / 3)];
  return { columns, rows, channels: 3, white: 255, samples };
}

export async function jpegDecoder(): Promise<typeof decode> {
  return decode;
}
