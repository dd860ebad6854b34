import sharp from 'sharp';
import type { WorldWindow } from '../src/entries/index.js';

export type Tint = (sample: number) => readonly number[];

/** A window lit from the north-west, as a PNG. */
export function shaded(
  { columns, rows, spacing, heights, water }: WorldWindow,
  tint: Tint = () => [1, 1, 1],
): Promise<Buffer> {
  const pixels = new Uint8ClampedArray(3 * columns * rows);
  for (let i = 0; i < heights.length; i++) {
    const [left, right] = [i % columns > 0 ? i - 1 : i, i % columns < columns - 1 ? i + 1 : i];
    const east = (heights[right] - heights[left]) / (2 * spacing);
    const north = ((heights[i - columns] ?? heights[i]) - (heights[i + columns] ?? heights[i])) / (2 * spacing);
    const light = 50 + (200 * Math.max(0, 0.5 * (east - north) + Math.SQRT1_2)) / Math.hypot(east, north, 1);
    pixels.set(Number.isNaN(water[i]) ? tint(i).map((share) => share * light) : [104, 140, 180], 3 * i);
  }
  return sharp(pixels, { raw: { width: columns, height: rows, channels: 3 } })
    .png()
    .toBuffer();
}
