import type { RgbImage } from '../core/host.js';
import type { MapPicture } from './material.js';

/** In pixels: the side of the largest texture that is made from a map. */
const LARGEST_MAP = 2048;

/** A map in bytes, shrunk by a whole factor if it is larger than any texture. */
export function mapPictureOf({ columns, rows, samples }: RgbImage, flipsGreen: boolean = false): MapPicture {
  const factor = Math.max(1, Math.floor(Math.max(columns, rows) / LARGEST_MAP));
  const [width, height] = [columns, rows].map((side) => Math.ceil(side / factor));
  const unit = factor * factor * (samples instanceof Uint16Array ? 257 : 1);
  const pixels = new Uint8Array(4 * width * height).fill(255);
  for (let y = 0, out = 0; y < height; y++) {
    for (let x = 0; x < width; x++, out += 4) {
      for (let channel = 0; channel < 3; channel++) {
        let sum = 0;
        // A map tiles, so a box that passes its edge goes on at the other side.
        for (let down = 0; down < factor; down++)
          for (let across = 0; across < factor; across++)
            sum += samples[3 * (((factor * y + down) % rows) * columns + ((factor * x + across) % columns)) + channel];
        pixels[out + channel] = Math.round(sum / unit);
      }
      if (flipsGreen) pixels[out + 1] = 255 - pixels[out + 1];
    }
  }
  return { width, height, pixels };
}
