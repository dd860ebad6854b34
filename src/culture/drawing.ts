// A slanting view of a plot, drawn without a GPU, for previews and for the viewer on any school computer.
import type { Grid } from '../core/grid.js';
import { cos, RADIANS_PER_DEGREE, sin } from '../core/maths.js';
import { RELIEF } from './colouring.js';

export interface Camera {
  readonly width: number;
  readonly height: number;
  /** The compass bearing that it looks along, and how far it looks down, in degrees. */
  readonly heading?: number;
  readonly pitch?: number;
  readonly zoom?: number;
}

export interface DrawnGround {
  /** From 0 to 1. */
  readonly heights: Grid;
  /** Three bytes a sample. */
  readonly colours: Uint8Array;
  /** Lower ground is drawn level with this height. */
  readonly water?: number;
}

const BACKGROUND = [22, 26, 31];
const SIDE_COLOUR = [58, 50, 44];
/** The slab's thickness, over the plot's longer side. */
const SLAB = 0.014;
/** The sun stands in the north-west, and its rays drop this much for each diagonal sample. */
const SUN_DROP = 1.05;

/** Each sample's colour in the sun, and then its height in samples. */
function litSamples({ heights: { columns, rows, data }, colours, water = 0 }: DrawnGround): Float32Array {
  const rise = RELIEF * Math.max(columns, rows);
  const [lit, shade, tops] = [
    new Float32Array(4 * data.length),
    new Float32Array(data.length),
    new Float32Array(data.length),
  ];
  for (let i = 0; i < data.length; i++) tops[i] = rise * Math.max(water, data[i]);
  for (let row = 0, i = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++, i++) {
      const east = (tops[column < columns - 1 ? i + 1 : i] - tops[column > 0 ? i - 1 : i]) / 2;
      const south = (tops[row < rows - 1 ? i + columns : i] - tops[row > 0 ? i - columns : i]) / 2;
      const upright = 1 / Math.sqrt(1 + east * east + south * south);
      shade[i] = Math.max(tops[i], row > 0 && column > 0 ? shade[i - columns - 1] - SUN_DROP : 0);
      const sunlit = Math.max(0, 1 - (shade[i] - tops[i]) / (0.04 * rise));
      const sun = sunlit * Math.max(0, (0.57 * (east + south) + 0.6) * upright);
      const sky = 0.4 + 0.24 * upright;
      lit[4 * i] = colours[3 * i] * (0.94 * sky + 0.7 * sun);
      lit[4 * i + 1] = colours[3 * i + 1] * (sky + 0.64 * sun);
      lit[4 * i + 2] = colours[3 * i + 2] * (1.1 * sky + 0.52 * sun);
      lit[4 * i + 3] = tops[i];
    }
  }
  return lit;
}

/** Four bytes a pixel. Each column of the picture is filled from the nearest ground to the furthest. */
export function drawGround(
  ground: DrawnGround,
  { width, height, heading = 20, pitch = 42, zoom = 1 }: Camera,
): Uint8ClampedArray<ArrayBuffer> {
  const { columns, rows } = ground.heights;
  const lit = litSamples(ground);
  const pixels = new Uint8ClampedArray(4 * width * height);
  pixels.set([...BACKGROUND, 255]);
  for (let filled = 4; filled < pixels.length; filled *= 2) pixels.copyWithin(filled, 0, filled);
  const [aheadX, aheadY] = [sin(heading * RADIANS_PER_DEGREE), -cos(heading * RADIANS_PER_DEGREE)];
  const [squash, stand] = [sin(pitch * RADIANS_PER_DEGREE), cos(pitch * RADIANS_PER_DEGREE)];
  const [side, reach] = [Math.max(columns, rows), Math.sqrt(columns * columns + rows * rows) / 2];
  const scale = zoom * Math.min(width / (2.02 * reach), height / (2.02 * reach * squash + RELIEF * side * stand));
  const stride = Math.min(1, 1 / scale);
  const middle = height / 2 + 0.2 * RELIEF * side * stand * scale;
  const now = new Float32Array(4);
  for (let x = 0; x < width; x++) {
    const aside = (x + 0.5 - width / 2) / scale;
    let top = -1;
    for (let depth = -reach; depth < reach && top !== 0; depth += stride) {
      const column = (columns - 1) / 2 + depth * aheadX - aside * aheadY;
      const row = (rows - 1) / 2 + depth * aheadY + aside * aheadX;
      if (column < 0 || row < 0 || column >= columns - 1 || row >= rows - 1) continue;
      const [u, v] = [column - (column | 0), row - (row | 0)];
      const at = 4 * ((row | 0) * columns + (column | 0));
      for (let lane = 0, below = at + 4 * columns; lane < 4; lane++) {
        const upper = lit[at + lane] + (lit[at + 4 + lane] - lit[at + lane]) * u;
        now[lane] = upper + (lit[below + lane] + (lit[below + 4 + lane] - lit[below + lane]) * u - upper) * v;
      }
      const y = Math.max(0, Math.round(middle - scale * (depth * squash + now[3] * stand)));
      if (top < 0) {
        top = Math.max(y, Math.min(height, Math.round(middle - scale * (depth * squash - SLAB * side * stand))));
        now.set(SIDE_COLOUR);
      }
      for (; top > y; top--) {
        const to = 4 * ((top - 1) * width + x);
        pixels[to] = now[0];
        pixels[to + 1] = now[1];
        pixels[to + 2] = now[2];
      }
    }
  }
  return pixels;
}
