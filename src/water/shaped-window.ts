import type { Window } from '../core/window.js';
import { type Distance, NO_DISTANCE, totalOf } from '../graph/operator.js';
import { CARVE_MARGIN } from './carve.js';

/** The ground and water of a window. */
export interface Shaped {
  readonly window: Window;
  readonly heights: Float32Array;
  /** NaN on dry land. */
  readonly water: Float32Array;
  /** 0 on dry land, 1 under the sea, 2 under a lake, 3 under a river. */
  readonly kinds: Uint8Array;
}

/** The parts of the window pass that work on a shaped window, with how far each reads what those before it left. */
export const SHAPING_REACHES: Readonly<Record<string, Distance>> = {
  // A road or a lock acts on each sample by itself. How far its shape spreads is in its own box.
  roads: NO_DISTANCE,
  locks: NO_DISTANCE,
  carving: { metres: 0, samples: CARVE_MARGIN },
  // Slopes read the samples on either side.
  paint: { metres: 0, samples: 1 },
};

/** The samples round a shaped window, which are there only for those within to read. */
export const MARGIN: number = totalOf(Object.values(SHAPING_REACHES)).samples;

/** Copies all but `margin` samples round a block `columns` wide to `into`, from `first` on. */
export function copyInner(
  from: Float32Array | Uint8Array,
  columns: number,
  margin: number,
  into: Float32Array | Uint8Array,
  first: number,
): void {
  const width = columns - 2 * margin;
  for (let at = margin * columns + margin, to = first; at < from.length - margin * columns; at += columns, to += width)
    into.set(from.subarray(at, at + width), to);
}

/** One of a shaped window's arrays without its margin. */
export function withoutMargin<Values extends Float32Array | Uint8Array>(
  values: Values,
  { columns, rows }: Window,
): Values {
  const inner = new (values.constructor as new (length: number) => Values)(
    (columns - 2 * MARGIN) * (rows - 2 * MARGIN),
  );
  copyInner(values, columns, MARGIN, inner, 0);
  return inner;
}
