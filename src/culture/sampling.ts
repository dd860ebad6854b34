import type { RgbImage } from '../core/host.js';
import { clamp, cos, hypot, sin } from '../core/maths.js';
import { type CultureKernels, withCultureKernels } from './kernels.js';

/** A lattice of samples in the first frame, in its pixels; pixel (0, 0) is centred on the origin. */
export interface DishWindow {
  /** The top left sample. */
  readonly x: number;
  readonly y: number;
  readonly step: number;
  readonly columns: number;
  readonly rows: number;
}

/** How a dish has moved since the first frame: turned clockwise about (x, y), in radians, and then shifted. */
export interface DishPose {
  readonly x: number;
  readonly y: number;
  readonly angle: number;
  readonly east: number;
  readonly south: number;
}

/** A picture, of which `samples` may hold only a rectangle. */
export interface PictureCrop extends RgbImage {
  readonly held?: { readonly left: number; readonly top: number; readonly columns: number };
}

/** Red, green and blue from 0 to 1, each row by row. */
export type Planes = readonly Float32Array[];

export const UNMOVED: DishPose = { x: 0, y: 0, angle: 0, east: 0, south: 0 };
const MOST_TAPS = 4;
/** Shared memory is copied byte by byte unless both ends lie alike within words of this size. */
const WORD = 8;

/** A rectangle with `samples` on its longer side. `left` and `top` are its first pixel. */
export function viewOver(left: number, top: number, width: number, height: number, samples: number): DishWindow {
  const step = Math.max(width, height) / samples;
  const [columns, rows] = [width, height].map((side) => Math.max(2, Math.round(side / step)));
  return { x: left + (step - 1) / 2, y: top + (step - 1) / 2, step, columns, rows };
}

export function grownView({ x, y, step, columns, rows }: DishWindow, margin: number): DishWindow {
  return { x: x - margin * step, y: y - margin * step, step, columns: columns + 2 * margin, rows: rows + 2 * margin };
}

/** Where the view's first sample lies in a frame, and the move from one column to the next. */
export function placementOf(
  view: DishWindow,
  { x, y, angle, east, south }: DishPose,
): [number, number, number, number] {
  const [along, aside] = angle === 0 ? [1, 0] : [cos(angle), sin(angle)];
  const [dx, dy] = [view.x - x, view.y - y];
  return [
    x + east + dx * along - dy * aside,
    y + south + dx * aside + dy * along,
    view.step * along,
    view.step * aside,
  ];
}

/** The first pixel and the count of blocks of `span` pixels that cover these places, within the picture. */
function blocksOver(places: readonly number[], span: number, length: number): [number, number] {
  const first = clamp(Math.floor(Math.min(...places) - (span - 1) / 2), 0, length - span);
  const wanted = Math.ceil((Math.max(...places) - first - (span - 1) / 2) / span) + 1;
  return [first, clamp(wanted, 1, Math.floor((length - first) / span))];
}

/** A view's colours at a new address, four floats a sample. Shrinking averages; beyond the picture its edge repeats. */
export function coloursAt(kernels: CultureKernels, picture: PictureCrop, view: DishWindow, pose: DishPose): number {
  const { columns, rows } = view;
  const [x, y, east, south] = placementOf(view, pose);
  const corners = [0, columns - 1].flatMap((column) => [0, rows - 1].map((row) => [column, row]));
  const span = clamp(Math.floor(hypot(east, south) + 1e-9), 1, Math.min(picture.columns, picture.rows));
  const [left, width] = blocksOver(
    corners.map(([column, row]) => x + column * east - row * south),
    span,
    picture.columns,
  );
  const [top, height] = blocksOver(
    corners.map(([column, row]) => y + column * south + row * east),
    span,
    picture.rows,
  );
  const [startX, startY] = [(x - left - (span - 1) / 2) / span, (y - top - (span - 1) / 2) / span];
  const aligned = startX === 0 && startY === 0 && east === span && width === columns && height === rows;

  const out = kernels.floats(4 * columns * rows + 16);
  kernels.scope(() => {
    const { samples, held = { left: 0, top: 0, columns: picture.columns } } = picture;
    const wide = samples instanceof Uint16Array;
    const blocks = aligned ? out : kernels.floats(4 * width * height);
    const [length, taps] = [3 * width * span, Math.min(span, MOST_TAPS)];
    const address = kernels.allocate(2 * (length + WORD));
    const line = wide ? kernels.u16(address, length + WORD) : kernels.u8(address, length + WORD);
    const weight = 1 / (taps * taps * (wide ? 65535 : 255));
    for (let row = 0; row < height; row++) {
      for (let tap = 0; tap < taps; tap++) {
        const from =
          3 *
          ((top - held.top + row * span + Math.floor(((tap + 0.5) * span) / taps)) * held.columns + left - held.left);
        line.set(samples.subarray(from, from + length), from % WORD);
        const start = address + (from % WORD) * samples.BYTES_PER_ELEMENT;
        kernels.call.gatherRow(start, wide, width, span, taps, weight, blocks + 16 * row * width, tap > 0);
      }
    }
    if (!aligned)
      kernels.call.warpColours(blocks, width, height, startX, startY, east / span, south / span, out, columns, rows);
  });
  return out;
}

/** Copies into `buffer` all that sampling the view can read. Undefined if that does not fit. */
export function clipping(
  picture: RgbImage,
  view: DishWindow,
  pose: DishPose,
  buffer: ArrayBufferLike,
): PictureCrop | undefined {
  const [x, y, east, south] = placementOf(view, pose);
  const corners = [0, view.columns - 1].flatMap((column) =>
    [0, view.rows - 1].map((row) => [x + column * east - row * south, y + column * south + row * east]),
  );
  const spare = 6 * Math.ceil(view.step) + 2;
  const [[left, right], [top, bottom]] = [picture.columns, picture.rows].map((length, axis) => {
    const places = corners.map((corner) => clamp(Math.floor(corner[axis]), 0, length));
    return [
      WORD * Math.floor(Math.max(0, Math.min(...places) - spare) / WORD),
      Math.min(length, Math.max(...places) + spare),
    ];
  });
  const samples = picture.samples instanceof Uint16Array ? new Uint16Array(buffer) : new Uint8Array(buffer);
  const length = 3 * (right - left);
  const columns = right - left + ((picture.columns - right + left) % WORD);
  if (3 * columns * (bottom - top) > samples.length) return undefined;
  for (let row = top, from = 3 * (top * picture.columns + left); row < bottom; row++, from += 3 * picture.columns)
    samples.set(picture.samples.subarray(from, from + length), 3 * (row - top) * columns);
  return { ...picture, samples, held: { left, top, columns } };
}

function planesAt(kernels: CultureKernels, address: number, count: number): Planes {
  const colours = kernels.f32(address, 4 * count);
  const [red, green, blue] = [0, 1, 2].map(() => new Float32Array(count));
  for (let i = 0; i < count; i++) {
    red[i] = colours[4 * i];
    green[i] = colours[4 * i + 1];
    blue[i] = colours[4 * i + 2];
  }
  return [red, green, blue];
}

export function interleaved(planes: Planes): Float32Array {
  const colours = new Float32Array(4 * planes[0].length);
  for (const [lane, plane] of planes.entries()) for (let i = 0; i < plane.length; i++) colours[4 * i + lane] = plane[i];
  return colours;
}

export function planesOf(picture: RgbImage, view: DishWindow, pose: DishPose = UNMOVED): Planes {
  return withCultureKernels((kernels) =>
    planesAt(kernels, coloursAt(kernels, picture, view, pose), view.columns * view.rows),
  );
}

/** Three bytes a sample. */
export function bytesOfView(picture: RgbImage, view: DishWindow, pose: DishPose = UNMOVED): Uint8Array {
  return withCultureKernels((kernels) => {
    const count = view.columns * view.rows;
    const out = kernels.allocate(3 * count);
    kernels.call.packColours(coloursAt(kernels, picture, view, pose), count, out);
    return kernels.u8(out, 3 * count).slice();
  });
}

/** Planes that cover a view, as seen from a pose that has turned but not shifted. */
export function seenFrom(planes: Planes, view: DishWindow, pose: DishPose): Planes {
  if (pose.angle === 0) return planes;
  const { columns, rows, step } = view;
  const [x, y, east, south] = placementOf(view, { ...pose, east: 0, south: 0 });
  return withCultureKernels((kernels) => {
    const [from, out] = [kernels.put(interleaved(planes)), kernels.floats(4 * columns * rows)];
    const [startX, startY] = [(x - view.x) / step, (y - view.y) / step];
    kernels.call.warpColours(from, columns, rows, startX, startY, east / step, south / step, out, columns, rows);
    return planesAt(kernels, out, columns * rows);
  });
}

export function brightnessOf([red, green, blue]: Planes): Float32Array {
  const grey = new Float32Array(red.length);
  for (let i = 0; i < grey.length; i++) grey[i] = (red[i] + green[i] + blue[i]) / 3;
  return grey;
}
