import { type DrawnGround, drawGround } from './drawing.js';
import { bytesOfView, viewOver } from './sampling.js';

const [HEIGHT, GROUND_WIDTH] = [300, 480];
const WIDTH = HEIGHT + GROUND_WIDTH;
export const PREVIEW_SIZE = { width: WIDTH, height: HEIGHT } as const;

/** The scan and its ground side by side, four bytes a pixel. */
export function previewFrame(scan: Uint8Array, ground: DrawnGround): Uint8ClampedArray {
  const { columns, rows } = ground.heights;
  const view = viewOver(0, 0, columns, rows, HEIGHT);
  const small = bytesOfView({ columns, rows, samples: scan }, view);
  const drawn = drawGround(ground, { width: GROUND_WIDTH, height: HEIGHT });
  const pixels = new Uint8ClampedArray(4 * WIDTH * HEIGHT);
  const [left, top] = [(HEIGHT - view.columns) >> 1, (HEIGHT - view.rows) >> 1];
  for (let row = 0; row < HEIGHT; row++)
    pixels.set(drawn.subarray(4 * row * GROUND_WIDTH, 4 * (row + 1) * GROUND_WIDTH), 4 * (row * WIDTH + HEIGHT));
  for (let i = 0; i < small.length; i++) {
    const pixel = Math.floor(i / 3);
    pixels[4 * ((top + Math.floor(pixel / view.columns)) * WIDTH + left + (pixel % view.columns)) + (i % 3)] = small[i];
  }
  return pixels;
}
