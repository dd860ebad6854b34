// A plot's heights from 0 to 1. Lengths are given for a plot of 512 samples, and scale with it.
import { exp } from '../core/maths.js';
import { type Backdrop, writeContrast } from './contrast.js';
import type { Dish } from './dishes.js';
import type { CultureKernels } from './kernels.js';
import { coloursAt, type DishPose, type DishWindow, grownView, type PictureCrop, UNMOVED } from './sampling.js';
import type { HeightScale } from './scale.js';

/** What is known of the part of a dish under a view, in one frame. */
export interface Specimen {
  readonly floor: Dish['floor'];
  readonly scale: HeightScale;
  readonly pose: DishPose;
  readonly backdrop: Backdrop;
  /** Broad heights, on the backdrop's lattice. */
  readonly swell: Float32Array;
}

const USUAL_SIDE = 512;
/** The least distance over which ground rises from the medium to a summit. */
const SHORTEST_RISE = 11;
/** Features narrower than this are glare if they stand more than the allowance above their surroundings. */
const [GLARE_RADIUS, GLARE_ALLOWANCE] = [2, 0.11];
const SWELL_SHARE = 0.45;
const RIM_FADE = 10;
/** How much halving a grid and doubling it again blur it, in samples squared. */
const HALVING_VARIANCE = 1.25;
const BAND_ROWS = 24;

/** A grid in the kernels' memory, with a spare of its size to filter into. */
interface Sheet extends DishWindow {
  values: number;
  spare: number;
}

export function unitOf({ columns, rows }: DishWindow): number {
  return Math.max(columns, rows) / USUAL_SIDE;
}

/** A view with the margin that its filters read. */
export function reachOf(view: DishWindow, blurring: number): DishWindow {
  return grownView(view, Math.ceil((2 * GLARE_RADIUS + SHORTEST_RISE + 2.5 * blurring) * unitOf(view)) + 14);
}

function sheetOf(kernels: CultureKernels, view: DishWindow, values: number): Sheet {
  return { ...view, values, spare: kernels.floats(view.columns * view.rows + 16) };
}

function swap(sheet: Sheet): void {
  [sheet.values, sheet.spare] = [sheet.spare, sheet.values];
}

function blurSheet(kernels: CultureKernels, sheet: Sheet, sigma: number): void {
  if (sigma < 0.2) return;
  const radius = Math.ceil(2.5 * sigma);
  const curve = Array.from({ length: radius + 1 }, (_, tap) => exp((-tap * tap) / (2 * sigma * sigma)));
  const total = curve.reduce((sum, weight) => sum + 2 * weight, -1);
  const weights = kernels.put(Float32Array.from(curve, (weight) => weight / total));
  for (const stride of [1, sheet.columns]) {
    kernels.call.blurAlong(sheet.values, sheet.spare, sheet.columns * sheet.rows, stride, weights, radius);
    swap(sheet);
  }
}

/** Steps, each at most twice the last, that add up to `radius`. */
function stepsTo(radius: number): number[] {
  const steps: number[] = [];
  for (let step = 1, left = radius; left > 0; left -= step, step *= 2) steps.push(Math.min(step, left));
  return steps;
}

function removeGlare(kernels: CultureKernels, sheet: Sheet, radius: number): void {
  const count = sheet.columns * sheet.rows;
  kernels.scope(() => {
    const buffers = [sheet.spare, kernels.floats(count + 16)];
    let from = sheet.values;
    for (const greatest of [false, true]) {
      for (const stride of stepsTo(radius).flatMap((step) => [step, step * sheet.columns])) {
        kernels.call.spread(from, buffers[0], count, stride, greatest, 0);
        from = buffers.reverse()[1];
      }
    }
    kernels.call.capAbove(sheet.values, from, count, GLARE_ALLOWANCE);
  });
}

/** Flat-topped colonies become hills as high as they are wide, so nothing narrow can be tall. */
function limitSlopes(kernels: CultureKernels, sheet: Sheet, rise: number): void {
  for (const step of stepsTo(Math.ceil(rise))) {
    kernels.call.spread(sheet.values, sheet.spare, sheet.columns * sheet.rows, step, false, step / rise);
    swap(sheet);
  }
  kernels.call.limitSlopes(sheet.values, sheet.columns, sheet.rows, 1 / rise);
}

/** Gives whether anything has grown. */
export function compress(
  kernels: CultureKernels,
  values: number,
  view: DishWindow,
  { floor, scale }: Pick<Specimen, 'floor' | 'scale'>,
  fade: number,
): boolean {
  const { x, y, radius } = floor ?? { x: 0, y: 0, radius: 1e9 };
  const [column, row] = [(x - view.x) / view.step, (y - view.y) / view.step];
  return kernels.call.compress(values, view.columns, view.rows, scale.contrast, column, row, radius / view.step, fade);
}

function swellAt(kernels: CultureKernels, view: DishWindow, { swell, backdrop }: Specimen): number {
  const { x, y, step, columns, rows } = backdrop.view;
  const [out, scratch] = [view.rows, rows].map((count) => kernels.floats(count * view.columns));
  const [column, row] = [(view.x - x) / step, (view.y - y) / step];
  kernels.call.enlarge(
    kernels.put(swell),
    columns,
    rows,
    column,
    row,
    view.step / step,
    out,
    view.columns,
    view.rows,
    scratch,
  );
  return out;
}

function finish(kernels: CultureKernels, sheet: Sheet, { columns, rows }: DishWindow, swell?: number): number {
  const out = swell ?? kernels.floats(columns * rows, 0);
  const share = swell ? SWELL_SHARE : 0;
  kernels.call.finishHeights(sheet.values, (sheet.columns - columns) / 2, out, columns, rows, 1 - share, share);
  return out;
}

/** It goes by bands, whose colours stay in the processor's cache. */
function grownSheet(
  kernels: CultureKernels,
  picture: PictureCrop,
  specimen: Specimen,
  view: DishWindow,
  unit: number,
): Sheet & { grown: boolean } {
  const { pose, backdrop, scale } = specimen;
  const values = kernels.floats(view.columns * view.rows + 16);
  const bandRows = pose.angle === 0 ? BAND_ROWS : 8 * BAND_ROWS;
  let grown = false;
  for (let row = 0; row < view.rows; row += bandRows) {
    const band = { ...view, y: view.y + row * view.step, rows: Math.min(bandRows, view.rows - row) };
    const out = values + 4 * row * view.columns;
    kernels.scope(() =>
      writeContrast(kernels, out, coloursAt(kernels, picture, band, pose), band, backdrop, scale.polarity),
    );
    grown = compress(kernels, out, band, specimen, RIM_FADE * unit) || grown;
  }
  return { ...sheetOf(kernels, view, values), grown };
}

function shapedAt(
  kernels: CultureKernels,
  picture: PictureCrop,
  specimen: Specimen,
  view: DishWindow,
  unit: number,
  sigma: number,
): number {
  const [glare, rise] = [Math.max(1, Math.round(GLARE_RADIUS * unit)), SHORTEST_RISE * unit];
  const sheet = grownSheet(
    kernels,
    picture,
    specimen,
    grownView(view, Math.ceil(2 * glare + rise + 2.5 * sigma) + 2),
    unit,
  );
  if (sheet.grown) {
    removeGlare(kernels, sheet, glare);
    limitSlopes(kernels, sheet, rise);
    blurSheet(kernels, sheet, sigma);
  }
  return finish(kernels, sheet, view, swellAt(kernels, view, specimen));
}

/** What grows, without the medium, the light or glare, at a new address. `blurring` is in samples of a 512-sample plot. */
export function growthAt(
  kernels: CultureKernels,
  picture: PictureCrop,
  specimen: Specimen,
  view: DishWindow,
  blurring: number,
): number {
  const { x, y, step, columns, rows } = view;
  const [unit, sigma] = [unitOf(view), blurring * unitOf(view)];
  if (sigma * sigma < HALVING_VARIANCE) return shapedAt(kernels, picture, specimen, view, unit, sigma);
  // What the blur would take away need not be worked out: a quarter of the samples do.
  const half = grownView(
    { x: x + step / 2, y: y + step / 2, step: 2 * step, columns: Math.ceil(columns / 2), rows: Math.ceil(rows / 2) },
    1,
  );
  const small = shapedAt(kernels, picture, specimen, half, unit / 2, Math.sqrt(sigma * sigma - HALVING_VARIANCE) / 2);
  const out = kernels.floats(columns * rows);
  kernels.call.doubleSize(small, half.columns, out, columns, rows, kernels.floats(half.columns + 8));
  return out;
}

/** How densely each sample is overgrown, with no shaping but a slight blur. */
export function growthCover(
  kernels: CultureKernels,
  picture: PictureCrop,
  specimen: Specimen,
  view: DishWindow,
): number {
  const sheet = grownSheet(kernels, picture, specimen, grownView(view, 3), 0.2);
  blurSheet(kernels, sheet, 0.7);
  return finish(kernels, sheet, view);
}

/** Lamers and van Eck's mapping: luminance in 256 levels is height, after a blur. */
export function luminanceAt(kernels: CultureKernels, picture: PictureCrop, view: DishWindow, blurring: number): number {
  const sigma = blurring * unitOf(view);
  const wide = grownView(view, Math.ceil(2.5 * sigma) + 1);
  const sheet = sheetOf(kernels, wide, kernels.floats(wide.columns * wide.rows + 16));
  kernels.call.greyLevels(coloursAt(kernels, picture, wide, UNMOVED), wide.columns * wide.rows, sheet.values);
  blurSheet(kernels, sheet, sigma);
  return finish(kernels, sheet, view);
}
