import * as z from 'zod';
import { boxOf, type Point } from '../core/geometry.js';
import { hash } from '../core/hash.js';
import { clamp, cos, lerp, pow, sin, smoothstep, TAU } from '../core/maths.js';
import { flag, quantity, share } from '../core/parameter.js';
import { valueAt, type Window } from '../core/window.js';
import { HEIGHT } from '../graph/operator.js';
import { defineStep } from '../graph/registry.js';
import { DRY } from '../water/edits.js';
import { atKey, HIGHEST, length, middleOf } from './common/keys.js';
import { noiseAtPoints, visibleOctaves } from './common/noise-at.js';

// Lengths are in radii and heights in depths, unless they say otherwise. Proportions follow Pike (1977).

/** Above `radius` metres, craters grow shallower by this power of their size. */
const USUAL_DEPTH = { share: 0.32, radius: 1500, exponent: -0.6 };
const USUAL_RIM = 0.27;
/** The rim follows the ground that it is dug in by at most this much up or down, so it always stands above the floor. */
const MOST_SWAY = 0.45;
/** In cells: a smaller crater is only added to the ground, whose level the grid does not know well enough. */
const LEVELLED_RADIUS = [1.5, 4] as const;
/** Half the height over which the crest is rounded. */
const CREST = 0.012;
const PEAK = { radius: 0.32, roughness: 0.2, ridges: 0.7 };
/** Noises: `cells` to a radius, and their effect at the most ragged. */
const OUTLINE = { cells: 0.62, octaves: 6, gain: 0.55, swing: 0.075 };
const RIBS = { cells: 3, stretch: 0.45, octaves: 5, gain: 0.5, wall: 0.07, ejecta: 0.22, bend: 0.02 };
const HUMMOCKS = { cells: 3, octaves: 7, gain: 0.47, wall: 0.045, floor: 0.006, ejecta: 0.14 };
/** The outline lies within this many swings of a circle. */
const WIDEST_SWING = 1.6;
const RIM_POINTS = Array.from({ length: 32 }, (_, i): Point => [cos((TAU * i) / 32), sin((TAU * i) / 32)]);
/** The rim must stand this far above the sea to keep it out. */
const FREEBOARD = 0.1;

const parameters = z.strictObject({
  at: atKey,
  radius: length('Of the rim.', 0.1).default(300),
  depth: quantity(
    'm',
    0,
    HIGHEST,
    'From the rim to the floor. Default: a third of the radius, and less for a large one.',
  ).optional(),
  floor: quantity('', 0, 0.9, 'The share of the radius that is level floor; 0 gives a bowl.').default(0.2),
  rim: quantity(
    'm',
    0,
    HIGHEST,
    'Height of the rim above the ground round it. Default: about a quarter of the depth.',
  ).optional(),
  ejecta: quantity('', 0.1, 5, 'How far the thrown rock reaches beyond the rim, in radii.').default(1.2),
  peak: share('Height of a central peak, as a share of the depth.').default(0),
  ragged: share('From a perfect circle to a broken rim, with ribs and rubble.').default(0.5),
  dry: flag('Keeps lakes and rivers out of it. A later lake step can still fill it.').default(true),
});

type Crater = z.output<typeof parameters>;

/** In metres, but for the flag. */
interface Setting {
  readonly depth: number;
  readonly rim: number;
  /** The level of the ground that it is dug in. */
  readonly datum: number;
  readonly isAboveSea: boolean;
}

/** Close to `offset` while that is small, and never beyond `limit`. */
function limited(offset: number, limit: number): number {
  return limit > 0 ? (offset * limit) / Math.sqrt(limit * limit + offset * offset) : 0;
}

function outermost({ radius, ejecta, ragged }: Crater): number {
  return radius * (1 + ejecta) * (1 + WIDEST_SWING * OUTLINE.swing * ragged);
}

/** The samples that a crater reaches, with their places in radii from its middle, and its noises there. */
interface Reached extends Record<'away' | 'ribs' | 'hummocks', Float32Array> {
  readonly samples: Int32Array;
}

function reachedBy(crater: Crater, [east, up]: Point, window: Window, seed: number): Reached {
  const { radius, ragged } = crater;
  const { columns, rows, west, north, spacing } = window;
  const [all, furthest] = [new Int32Array(columns * rows), outermost(crater) / radius];
  const places = [0, 1, 2].map(() => new Float32Array(all.length));
  let count = 0;
  for (let row = 0, i = 0; row < rows; row++) {
    const y = ((north - row) * spacing - up) / radius;
    for (let column = 0; column < columns; column++, i++) {
      const x = ((west + column) * spacing - east) / radius;
      if (x * x + y * y >= furthest * furthest) continue;
      places[0][count] = x;
      places[1][count] = y;
      places[2][count] = Math.max(1e-6, Math.sqrt(x * x + y * y));
      all[count++] = i;
    }
  }
  const [xs, ys, away] = places.map((values) => values.subarray(0, count));
  const [us, vs, scales] = [0, 1, 2].map(() => new Float32Array(count));
  const noise = (
    { cells, octaves, gain }: typeof OUTLINE | typeof RIBS | typeof HUMMOCKS,
    salt: number,
  ): Float32Array => {
    for (let i = 0; i < count; i++) {
      us[i] = xs[i] * scales[i] * cells;
      vs[i] = ys[i] * scales[i] * cells;
    }
    const shown = ragged > 0 ? visibleOctaves(radius / cells, spacing, octaves) : 0;
    return noiseAtPoints(us, vs, { seed: hash(seed, salt), octaves: shown, gain });
  };
  scales.fill(1);
  const hummocks = noise(HUMMOCKS, 0);
  // These two change little along a radius, so they draw the outline, and ribs and rays that run down from it.
  for (let i = 0; i < count; i++) scales[i] = (1 + RIBS.stretch * (away[i] - 1) + RIBS.bend * hummocks[i]) / away[i];
  const ribs = noise(RIBS, 1);
  for (let i = 0; i < count; i++) scales[i] = (1 + away[i]) / (2 * away[i]);
  const outline = noise(OUTLINE, 2);
  for (let i = 0; i < count; i++)
    away[i] /= 1 + OUTLINE.swing * ragged * clamp(outline[i], -WIDEST_SWING, WIDEST_SWING);
  return { samples: all.subarray(0, count), away, ribs, hummocks };
}

/** `levelled` is the share by which its floor is level, rather than parallel to the old ground. */
function dig(heights: Float32Array, reached: Reached, crater: Crater, setting: Setting, levelled: number): void {
  const { samples, away, ribs, hummocks } = reached;
  const { floor, ejecta, peak, ragged } = crater;
  const { depth, rim, datum } = setting;
  const edge = 1 + ejecta;
  // Rounding lowers the crest by a quarter of its width, which the wall and the ejecta make up.
  const crest = Math.min(CREST * depth, rim) * 2;
  const top = rim + crest / 4;
  for (let n = 0; n < samples.length; n++) {
    const u = away[n];
    if (u >= edge) continue;
    const ground = heights[samples[n]];
    const rib = ragged * (Math.sqrt(ribs[n] * ribs[n] + 0.0005) - 0.4);
    const hummock = ragged * hummocks[n];
    const level = lerp(ground, datum, levelled);
    const sway = limited(ground - level, MOST_SWAY * depth);

    const held = Math.max(u, 0.7);
    const fade = u <= 1 ? 1 : smoothstep(edge, 1, u);
    const blanket = (fade * top) / (held * held * held);
    const rubble =
      top * fade * Math.min(1, 0.25 + 3 * Math.max(0, u - 1)) * (HUMMOCKS.ejecta * hummock - RIBS.ejecta * rib);
    const outside = lerp(ground, level + sway, fade * fade) + blanket + rubble / (held * held);

    const t = Math.max(0, (u - floor) / (1 - floor));
    const wall = t < 1 ? t * t * (1.5 - 0.5 * t) : 1.5 * t - 0.5;
    const slope = t < 1 ? 4 * wall * (1 - wall) : 0;
    const cone = Math.max(0, 1 - (u * (1 - PEAK.roughness * hummock)) / PEAK.radius);
    const relief =
      slope * (HUMMOCKS.wall * hummock + RIBS.wall * rib * 2 * t) +
      HUMMOCKS.floor * hummock +
      peak * cone * cone * (2 - cone) * (1 - PEAK.ridges * (1 - cone) * limited(Math.abs(hummock), 1));
    const bottom = rim - depth;
    const inside = level + lerp(bottom, top, wall) + sway * Math.min(1, wall) + depth * relief;

    const near = Math.max(0, crest - Math.abs(inside - outside));
    const joined = Math.min(inside, outside) - (near > 0 ? (near * near) / (4 * crest) : 0);
    // Only at the rim do the two meet. Further off, uneven ground could put either below the other.
    heights[samples[n]] = lerp(joined, u < 1 ? inside : outside, smoothstep(0.1, 0.2, Math.abs(u - 1) / (1 - floor)));
  }
}

export const crater = defineStep({
  id: 'crater',
  description: 'Digs an impact crater: a floor, a wall, a raised rim and the rock thrown beyond it.',
  parameters,
  inputs: HEIGHT,
  outputs: { ...HEIGHT, dry: DRY },
  reach: () => 'point',
  survey(own, { height }, { window, size, seaLevel }): Setting {
    const { radius } = own;
    const { depth = radius * USUAL_DEPTH.share * pow(Math.max(1, radius / USUAL_DEPTH.radius), USUAL_DEPTH.exponent) } =
      own;
    const { rim = USUAL_RIM * depth } = own;
    const [x, y] = middleOf(own.at, size);
    const round = RIM_POINTS.map(([east, north]) =>
      valueAt(window, height.data, [x + radius * east, y + radius * north]),
    );
    const meanSway = (from: number): number =>
      round.reduce((sum, ground) => sum + limited(ground - from, MOST_SWAY * depth), 0) / round.length;
    // The level about which the rim sways evenly, so that its mean stands at the stated depth above the floor.
    let [low, high] = [Math.min(...round), Math.max(...round)];
    while (high - low > 1e-3 * depth + 1e-6) {
      if (meanSway((low + high) / 2) > 0) low = (low + high) / 2;
      else high = (low + high) / 2;
    }
    const lowest = low + rim + limited(Math.min(...round) - low, MOST_SWAY * depth);
    return { depth, rim, datum: low, isAboveSea: lowest > seaLevel + FREEBOARD * rim };
  },
  bounds: (own, { size }) => boxOf([middleOf(own.at, size)], outermost(own)),
  run(own, { height }, { window, size, cell, seed, surveyed, isSimulation }) {
    const reached = reachedBy(own, middleOf(own.at, size), window, seed);
    dig(height.data, reached, own, surveyed, smoothstep(...LEVELLED_RADIUS, own.radius / cell));
    if (!isSimulation || !own.dry || !surveyed.isAboveSea) return { height };
    const data = new Float32Array(height.data.length).fill(Number.NaN);
    for (const [n, sample] of reached.samples.entries()) if (reached.away[n] <= 1) data[sample] = 1;
    return { height, dry: { data } };
  },
});
