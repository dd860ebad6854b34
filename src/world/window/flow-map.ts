import { clamp, exp, hypot, pow, smoothstep } from '../../core/maths.js';
import type { Window } from '../../core/window.js';
import { forSamplesNearRivers } from '../../water/near-rivers.js';
import { POINT, type Rivers } from '../../water/rivers.js';

/** How the rivers move, sample by sample. It runs on a little past their banks, so that it can be interpolated. */
export interface FlowMap {
  /** Two values: the surface's velocity east and north, in tenths of a metre a second. */
  readonly velocity: Int8Array;
  /** From 0 to 255: how much of the water is white, in rapids, falls and the pools below them. */
  readonly whitewater: Uint8Array;
}

/** Manning's roughness of a stony bed. */
const MANNING = 0.045;
/** In metres a second. */
const [SLOWEST, FASTEST] = [0.3, 6];
/** The gradients at which water starts to break, and is all white. */
const [RIFFLE, CASCADE] = [0.015, 0.3];
/** Foam gathers over this fall, which leaves a clear lip, and fades by e over this run; in metres. */
const [LIP_FALL, FOAM_RUN] = [0.6, 7];
/** The foam of a fall spreads this many widths into the pool at its foot. */
const POOL_WIDTHS = 1.6;

/** For each point of each river: the velocity east and north, and the share of foam. */
function currentsOf({ points, starts }: Rivers): Float32Array {
  const currents = new Float32Array((3 * points.length) / POINT);
  for (let reach = 0; reach < starts.length - 1; reach++) {
    for (let index = starts[reach], foam = 0; index < starts[reach + 1]; index++) {
      const back = POINT * Math.max(starts[reach], index - 1);
      const ahead = POINT * Math.min(starts[reach + 1] - 1, index + 1);
      const [east, north, rise] = [0, 1, 2].map((field) => points[ahead + field] - points[back + field]);
      const run = hypot(east, north) || 1;
      const gradient = Math.max(1e-6, -rise / run);
      const depth = Math.max(0.01, points[POINT * index + 4]);
      const speed = clamp((pow(depth, 2 / 3) * Math.sqrt(gradient)) / MANNING, SLOWEST, FASTEST);
      const broken = Math.sqrt(smoothstep(RIFFLE, CASCADE, gradient));
      foam = broken + (foam - broken) * exp(broken > foam ? rise / 2 / LIP_FALL : -run / 2 / FOAM_RUN);
      currents.set([(speed * east) / run, (speed * north) / run, foam], 3 * index);
    }
  }
  return currents;
}

const known = new WeakMap<Rivers, Float32Array>();

export function flowMapOf(rivers: Rivers, window: Window): FlowMap {
  const currents = known.get(rivers) ?? currentsOf(rivers);
  known.set(rivers, currents);
  const count = window.columns * window.rows;
  const [velocity, whitewater] = [new Int8Array(2 * count), new Uint8Array(count)];
  const nearest = new Float32Array(count).fill(Infinity);
  const reach = (width: number): number => POOL_WIDTHS * width + 2 * window.spacing;
  forSamplesNearRivers(rivers, window, reach, (sample, distance, point, along) => {
    const [width, own] = [rivers.points[point + 3], (3 * point) / POINT];
    const out = distance / reach(width);
    if (out >= nearest[sample]) return;
    nearest[sample] = out;
    const between = (at: number): number => currents[at] + (currents[at + 3] - currents[at]) * along;
    const share = smoothstep(1, 0.25, out);
    // The banks hold the water back.
    const pace = 10 * share * (1 - 0.5 * smoothstep(0, width / 2 + window.spacing, distance));
    velocity[2 * sample] = Math.round(pace * between(own));
    velocity[2 * sample + 1] = Math.round(pace * between(own + 1));
    whitewater[sample] = 255 * share * between(own + 2);
  });
  return { velocity, whitewater };
}
