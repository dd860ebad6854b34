import { InputError } from '../core/errors.js';
import type { GridShape } from '../core/grid.js';
import { clamp, hypot } from '../core/maths.js';
import type { Dish } from './dishes.js';
import { type DishWindow, viewOver } from './sampling.js';

/** A part of a dish that becomes one heightmap. */
export interface Plot {
  /** `d2` is all of the second dish, `d2p19` its nineteenth plot, and `crop` a rectangle of the user's. */
  readonly id: string;
  /** Counted from 0. */
  readonly dish: number;
  readonly view: DishWindow;
}

export interface PlotChoice {
  readonly plotSize: number;
  readonly crop?: readonly number[];
  readonly samples?: number;
}

export const MAX_SAMPLES: number = 4096;
const WHOLE_SAMPLES = [512, 1024] as const;
const MOST_PLOTS = 4096;

/** The part of the picture that a dish fills, with a sample for each pixel as far as the limits allow. */
export function dishView(
  { x, y, radius, floor }: Dish,
  { columns, rows }: GridShape,
  least: number,
  most: number,
): DishWindow {
  const reach = floor ? radius : Infinity;
  const [left, top] = [x, y].map((middle) => Math.max(0, Math.round(middle + 0.5 - reach)));
  const width = Math.min(columns, Math.round(x + 0.5 + reach)) - left;
  const height = Math.min(rows, Math.round(y + 0.5 + reach)) - top;
  const side = Math.max(width, height);
  // A dish that is in full view stays square, however its edges round.
  const square = floor && side - Math.min(width, height) < 0.02 * side;
  return viewOver(left, top, square ? side : width, square ? side : height, clamp(side, least, most));
}

/** The top left pixels of the squares that fit, row by row. A dish has a square in its middle. */
function cornersIn({ x, y, radius, floor }: Dish, { columns, rows }: GridShape, size: number): number[][] {
  const [across, down] = [columns, rows].map((side) =>
    floor ? 2 * Math.ceil(radius / size) + 1 : Math.floor(side / size),
  );
  const [left, top] = [Math.round(x + 0.5 - (across * size) / 2), Math.round(y + 0.5 - (down * size) / 2)];
  const fits = ([column, row]: number[]): boolean =>
    Math.min(column, row, columns - column - size, rows - row - size) >= 0 &&
    (!floor || hypot(Math.abs(column + size / 2 - x) + size / 2, Math.abs(row + size / 2 - y) + size / 2) <= radius);
  return Array.from({ length: across * down }, (_, index) => [
    left + (index % across) * size,
    top + Math.floor(index / across) * size,
  ]).filter(fits);
}

function cropPlot(
  dishes: readonly Dish[],
  { columns, rows }: GridShape,
  crop: readonly number[],
  samples?: number,
): Plot {
  const [left, top, width, height] = crop;
  if (left + width > columns || top + height > rows)
    throw new InputError(
      `the crop ${crop.join(',')} reaches beyond the pictures, which have ${columns} x ${rows} pixels`,
    );
  const away = dishes.map(({ x, y }) => hypot(left + width / 2 - x, top + height / 2 - y));
  const view = viewOver(left, top, width, height, samples ?? Math.min(MAX_SAMPLES, Math.max(width, height)));
  return { id: 'crop', dish: away.indexOf(Math.min(...away)), view };
}

/** The crop, if there is one; then for each dish the whole of it, and its square plots. */
export function plotsOf(dishes: readonly Dish[], frame: GridShape, { plotSize, crop, samples }: PlotChoice): Plot[] {
  const plots = dishes.flatMap((dish, index) => [
    {
      id: `d${index + 1}`,
      dish: index,
      view: dishView(dish, frame, samples ?? WHOLE_SAMPLES[0], samples ?? WHOLE_SAMPLES[1]),
    },
    ...cornersIn(dish, frame, plotSize).map(([left, top], number) => ({
      id: `d${index + 1}p${number + 1}`,
      dish: index,
      view: viewOver(left, top, plotSize, plotSize, samples ?? plotSize),
    })),
  ]);
  if (plots.length > MOST_PLOTS)
    throw new InputError(`plots of ${plotSize} pixels would number ${plots.length}; the limit is ${MOST_PLOTS}`);
  return crop ? [cropPlot(dishes, frame, crop, samples), ...plots] : plots;
}

/** A plot as manifests and the server give it. */
export interface PlotFacts {
  readonly id: string;
  /** Counted from 1. */
  readonly dish: number;
  /** Left, top, width and height, in pixels of the first frame. */
  readonly crop: number[];
  readonly columns: number;
  readonly rows: number;
}

export function plotFacts({ id, dish, view: { x, y, step, columns, rows } }: Plot): PlotFacts {
  const crop = [x - (step - 1) / 2, y - (step - 1) / 2, columns * step, rows * step].map(Math.round);
  return { id, dish: dish + 1, crop, columns, rows };
}

export function isWholeDish({ id }: Pick<Plot, 'id'>): boolean {
  return /^d\d+$/.test(id);
}

export function isSquarePlot({ id }: Pick<Plot, 'id'>): boolean {
  return /p\d/.test(id);
}

export function plotNamed<Named extends Pick<Plot, 'id'>>(plots: readonly Named[], id: string): Named {
  const plot = plots.find((known) => known.id === id.toLowerCase());
  if (plot) return plot;
  const lasts = plots.filter((known, index) => !isSquarePlot(known) || !isSquarePlot(plots[index + 1] ?? { id: '' }));
  const names = lasts.map((last) =>
    isSquarePlot(last) && !last.id.endsWith('p1') ? `${last.id.replace(/\d+$/, '1')} to ${last.id}` : last.id,
  );
  throw new InputError(`there is no plot "${id.slice(0, 40)}"; these pictures have ${names.join(', ')}`);
}
