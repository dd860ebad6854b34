import { clamp } from '../core/maths.js';
import type { CultureKernels } from './kernels.js';
import type { DishWindow } from './sampling.js';

/** How colonies differ from the medium. */
export type Polarity = 'paler' | 'darker' | 'both';

/** A frame's medium over a dish's survey: red, green, blue and blemishes, interleaved. */
export interface Backdrop {
  readonly view: DishWindow;
  readonly colours: Float32Array;
  /** The medium's mean brightness, over the gain of the frame's light. */
  readonly light: number;
  readonly gain: number;
  /** Contrast up to this is noise. */
  readonly threshold: number;
}

/** Light is not evened out on a medium much darker than this, where nothing shows how it falls. */
const STRAY_LIGHT = 0.08;

/** The first and the count of a survey's rows that lie under a view, with two to spare on each side. */
export function rowsUnder(view: DishWindow, survey: DishWindow): [number, number] {
  const [top, bottom] = [0, view.rows - 1].map((row) =>
    Math.floor((view.y + row * view.step - survey.y) / survey.step),
  );
  const first = clamp(top - 1, 0, survey.rows - 1);
  return [first, clamp(bottom + 3, first + 1, survey.rows) - first];
}

/** Writes how far each of a view's colours stands out from the medium. Up to three values past the end are spoilt. */
export function writeContrast(
  kernels: CultureKernels,
  out: number,
  colours: number,
  view: DishWindow,
  backdrop: Backdrop,
  polarity: Polarity,
): void {
  kernels.scope(() => {
    const { x, y, step, columns } = backdrop.view;
    const [first, rows] = rowsUnder(view, backdrop.view);
    kernels.call.contrastOf(
      colours,
      view.columns,
      view.rows,
      kernels.put(backdrop.colours.subarray(4 * first * columns, 4 * (first + rows) * columns)),
      columns,
      rows,
      (view.x - x) / step,
      (view.y - y) / step - first,
      view.step / step,
      Number(polarity !== 'darker'),
      Number(polarity !== 'paler'),
      backdrop.light + STRAY_LIGHT,
      STRAY_LIGHT * backdrop.gain,
      backdrop.threshold,
      kernels.floats(4 * (columns + 1) + 2 * view.columns + 8),
      out,
    );
  });
}
