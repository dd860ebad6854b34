// Streams on a grid tend to run along its rows. So the largest gullies are cut on a twisted copy of the ground, where rows are curves.
import { type Grid, mapGrid } from '../../core/grid.js';
import { hash } from '../../core/hash.js';
import { smoothstep } from '../../core/maths.js';
import { noiseGrid } from '../../core/noise.js';
import { displace, resize } from '../../core/resample.js';
import type { Window } from '../../core/window.js';

/** Metres east and south, on grids that span the map. */
type Push = readonly Grid[];

export interface Twist {
  /** From a place on the ground to where the copy has it. */
  readonly out: Push;
  /** From a place on the copy to the ground that it shows. */
  readonly back: Push;
}

/** In spacings of the largest gullies. With a longer reach the copy would fold over itself. */
const [WAVELENGTH, REACH] = [3.2, 0.3];
/** In those spacings: the push across an edge of the map fades over this distance from it. */
const EDGE_FADE = 1.2;
/** Each round brings the inverse several times closer. */
const INVERTING_ROUNDS = 6;

function inCells(push: Push, window: Window): Grid[] {
  return push.map((metres) => mapGrid(resize(metres, window), (own) => own / window.spacing));
}

export function twistOn(window: Window, scale: number, seed: number): Twist {
  const { columns, rows, spacing } = window;
  const out = [columns, rows].map((count, axis) =>
    mapGrid(noiseGrid(window, { seed: hash(seed, axis), wavelength: WAVELENGTH * scale, octaves: 1 }), (push, i) => {
      const along = axis === 0 ? i % columns : Math.floor(i / columns);
      return REACH * scale * push * smoothstep(0, EDGE_FADE * scale, Math.min(along, count - 1 - along) * spacing);
    }),
  );
  const opposite = out.map((push) => mapGrid(push, (metres) => -metres));
  let back = opposite;
  for (let round = 0; round < INVERTING_ROUNDS; round++) {
    const [east, south] = back;
    back = opposite.map((push) => displace(push, east, south, 1 / spacing));
  }
  return { out, back };
}

/** The twisted copy of a grid, on `window`. */
export function twisted(grid: Grid, { back }: Twist, window: Window): Grid {
  const [east, south] = inCells(back, window);
  return displace(resize(grid, window), east, south, 1);
}

/** The pushes, in cells of `window`, that take a twisted copy back to the ground. */
export function untwisting({ out }: Twist, window: Window): Grid[] {
  return inCells(out, window);
}
