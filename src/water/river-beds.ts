// Cuts every river's bed into a window, at the window's own spacing.
import { clamp, hypot, lerp, smoothstep } from '../core/maths.js';
import { placeOf, type Window } from '../core/window.js';
import type { Carved } from './flooded.js';
import { forSamplesNearRivers } from './near-rivers.js';
import { bankReach, depthOf, POINT, type Rivers } from './rivers.js';

/** In samples: a river this wide holds water in a raster, before its width swells and narrows. */
const NARROWEST_WET = 0.8;
/** In samples: water reaches at least this far from a river's middle, so that its samples touch side to side. */
const LEAST_WET_REACH = 0.72;
/** In samples: the corners of every cell that a river crosses lie within this distance of it. */
const CORNER_REACH = 1.6;
/** The points to each side of a stretch from which its bend and its fall are found. */
export const BEND_POINTS: number = 3;
/** The side slope of a bed that is too narrow for the samples: on level ground, for each unit of fall, and at most. */
const NOTCH = { level: 0.03, perFall: 2.5, steepest: 0.45, steepening: 0.3 };
/** Rise over run on a straight; and in a full bend, what a cut bank gains and the share that a point bar loses. */
const BANK = { slope: 0.55, cut: 1.5, bar: 0.85 };
/** As shares of the mean depth: in a riffle, and what a full bend and a plunge add. */
const POOL = { riffle: 0.8, bend: 0.8, plunge: 1.1 };
/** A bend is full when its radius is this many widths. */
const FULL_BEND = 4;

// Values per sample.
const [BEYOND, STRETCH, ALONG, REACH, CEILING, LOWEST, IS_SHARED, VALUES] = [0, 1, 2, 3, 4, 5, 6, 7];

/** Whether a river holds water in a raster of this spacing. Its depth follows its discharge, so the answer does not flicker. */
export function isWetAt(depth: number, spacing: number): boolean {
  return depth >= depthOf(NARROWEST_WET * spacing);
}

/** The widest spacing at which a river of this width may hold water. */
export function coarsestWet(width: number): number {
  return width / (NARROWEST_WET * 0.85);
}

export function wetReach(width: number, spacing: number): number {
  return Math.max(width / 2, LEAST_WET_REACH * spacing);
}

/** At a point: how sharply the river turns, from -1 to the right to 1 to the left; its fall; and how far it has just dropped. */
function courseAt(
  { points, starts }: Rivers,
  reach: number,
  point: number,
): [bend: number, fall: number, plunge: number] {
  const back = Math.max(point - BEND_POINTS * POINT, POINT * starts[reach]);
  const ahead = Math.min(point + BEND_POINTS * POINT, POINT * (starts[reach + 1] - 1));
  const [inX, inY] = [points[point] - points[back], points[point + 1] - points[back + 1]];
  const [outX, outY] = [points[ahead] - points[point], points[ahead + 1] - points[point + 1]];
  const [before, after] = [hypot(inX, inY), hypot(outX, outY)];
  const curvature = (2 * (inX * outY - inY * outX)) / (before * after * (before + after) || 1);
  const [above, below] = [points[back + 2] - points[point + 2], points[point + 2] - points[ahead + 2]];
  return [
    clamp(FULL_BEND * curvature * points[point + 3], -1, 1),
    (above + below) / (before + after || 1),
    smoothstep(0, 2, (above - 2 * below) / points[point + 4]),
  ];
}

/** `slots` is scratch, with a 0 for each sample. */
export function cutRivers(
  heights: Float32Array,
  window: Window,
  rivers: Rivers,
  seaLevel: number,
  { surface, kinds, mouths }: Carved,
  slots: Int32Array,
): void {
  const { points } = rivers;
  const { spacing } = window;
  const corner = CORNER_REACH * spacing;
  const wetDepth = depthOf(NARROWEST_WET * spacing);
  const at = (point: number, along: number, field: number): number =>
    lerp(points[point + field], points[point + POINT + field], along);
  const [samples, found]: number[][] = [[], []];
  let [lastPoint, notch] = [-1, 0];
  forSamplesNearRivers(
    rivers,
    window,
    (width) => Math.max(corner, bankReach(width)),
    (sample, distance, point, along, reach) => {
      if (slots[sample] === 0) {
        samples.push(sample);
        slots[sample] = found.push(Infinity, 0, 0, 0, Infinity, Infinity, 0);
      }
      const slot = slots[sample] - VALUES;
      // Each sample is shaped by the bank that it is nearest to.
      const beyond = distance - at(point, along, 3) / 2;
      if (beyond === found[slot + BEYOND] && reach !== found[slot + REACH]) found[slot + IS_SHARED] = 1;
      if (beyond < found[slot + BEYOND]) {
        found[slot + IS_SHARED] = 0;
        found[slot + BEYOND] = beyond;
        found[slot + STRETCH] = point;
        found[slot + ALONG] = along;
        found[slot + REACH] = reach;
      }
      if (distance >= corner) return;
      if (point !== lastPoint)
        [lastPoint, notch] = [
          point,
          Math.min(NOTCH.level + NOTCH.perFall * courseAt(rivers, reach, point)[1], NOTCH.steepest),
        ];
      // A notch whose sides are as far below the water at its middle as they are above it a sample away averages to the water.
      const level = at(point, along, 2);
      const outer = Math.max(0, distance - spacing);
      // This grows without bound towards the end of the reach, so that nothing jumps there.
      const wall = (NOTCH.steepening * outer * outer) / (corner - distance);
      const ceiling = level + notch * (distance - spacing / 2) + wall;
      found[slot + CEILING] = Math.min(found[slot + CEILING], Math.max(ceiling, Math.min(level, seaLevel)));
      found[slot + LOWEST] = Math.min(found[slot + LOWEST], level + wall);
    },
  );
  for (const [index, sample] of samples.entries()) {
    const slot = VALUES * index;
    const [point, along, reach] = [found[slot + STRETCH], found[slot + ALONG], found[slot + REACH]];
    const [width, depth, own] = [at(point, along, 3), at(point, along, 4), heights[sample]];
    if (!kinds[sample]) heights[sample] = Math.min(own, found[slot + CEILING]);
    if (depth < wetDepth) continue;

    // Dry samples are raised to the water beside them, so a narrow river takes its level from just downstream.
    const exact = at(point, along, 2);
    const level = lerp(exact, Math.min(exact, found[slot + LOWEST]), smoothstep(4 * spacing, 2 * spacing, width));
    const [distance, half] = [found[slot + BEYOND] + width / 2, wetReach(width, spacing)];
    const [from, to] = [courseAt(rivers, reach, point), courseAt(rivers, reach, point + POINT)];
    // On a mirror line a river shares its bed with its image, which bends the other way.
    const bend = found[slot + IS_SHARED] ? 0 : lerp(from[0], to[0], along);
    const plunge = lerp(from[2], to[2], along);
    const [x, y] = placeOf(window, sample);
    const side =
      (points[point + POINT] - points[point]) * (y - points[point + 1]) -
      (points[point + POINT + 1] - points[point + 1]) * (x - points[point]);
    /** 1 on the outside of a full bend, and -1 on its inside. */
    const outward = side > 0 ? -bend : bend;
    if (distance < half) {
      const across = distance / half;
      const deep = depth * (POOL.riffle + POOL.bend * Math.abs(bend) + POOL.plunge * plunge);
      heights[sample] = Math.min(heights[sample], level - deep * (1 - across * across) * (1 + across * outward));
      if (kinds[sample]) mouths.add(sample);
      else [surface[sample], kinds[sample]] = [level, 3];
    } else if (!kinds[sample]) {
      const slope = BANK.slope + (outward > 0 ? BANK.cut : BANK.bar * BANK.slope) * outward;
      const strength = smoothstep(Math.max(bankReach(width), half + spacing / 2), half, distance);
      const bank = level + slope * (distance - half);
      const shaped = lerp(own, own < level ? level : Math.min(own, bank), strength);
      heights[sample] = Math.min(shaped, Math.max(level, found[slot + CEILING]));
    }
  }
}
