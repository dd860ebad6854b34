import gifenc from 'gifenc/dist/gifenc.js';
import { drawGround, type Ground } from './drawing.js';
import { bytesOfView, viewOver } from './sampling.js';

const [HEIGHT, GROUND_WIDTH] = [300, 480];
const WIDTH = HEIGHT + GROUND_WIDTH;
const [FRAME_MILLISECONDS, LAST_MILLISECONDS] = [120, 1500];

/** The scan and its ground side by side, four bytes a pixel. */
function pairOf(scan: Uint8Array, ground: Ground): Uint8ClampedArray {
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

/** An animated GIF of a plot as it grows. */
export class Preview {
  private readonly encoder: ReturnType<typeof gifenc.GIFEncoder> = gifenc.GIFEncoder();

  add(scan: Uint8Array, ground: Ground, isLast: boolean): void {
    const pixels = pairOf(scan, ground);
    const palette = gifenc.quantize(pixels, 256);
    const delay = isLast ? LAST_MILLISECONDS : FRAME_MILLISECONDS;
    this.encoder.writeFrame(gifenc.applyPalette(pixels, palette), WIDTH, HEIGHT, { palette, delay });
  }

  finish(): Uint8Array {
    this.encoder.finish();
    return this.encoder.bytes();
  }
}
