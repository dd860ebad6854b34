import { type Box, boxOf, joined, NOWHERE } from '../../core/geometry.js';
import { lerp, smoothstep } from '../../core/maths.js';
import { boxOfWindow, forSamplesNear, partIn, rowStart, type Window } from '../../core/window.js';
import { forSamplesNearRivers } from '../../water/near-rivers.js';
import { POINT, type Rivers } from '../../water/rivers.js';
import { type Pad, PLINTH, VALLEY_REACH } from '../infrastructure.js';

/** Of cuttings and embankments, where they leave the level. */
export const BANK_SLOPE: number = 0.7;

/** Draws the ground towards each pad, before water cuts into it. Pads that lie close share the ground between them. */
export function blendPads(
  sites: readonly Pad[],
  heights: Float32Array,
  window: Window,
  spacing: number,
  rivers: Rivers,
): void {
  const boxOfPad = ({ x, y, radius, blend }: Pad): Box => boxOf([[x, y]], radius + spacing + blend);
  const near = sites.filter((site) => partIn(window, boxOfPad(site)));
  const part = partIn(window, near.map(boxOfPad).reduce(joined, NOWHERE));
  if (!part) return;
  const [weights, sums] = [0, 1].map(() => new Float64Array(part.columns * part.rows));
  for (const { x, y, z, radius, blend } of near) {
    const rim = radius + spacing;
    forSamplesNear(part, [x, y], [x, y], rim + blend, (sample, away) => {
      const share = smoothstep(rim + blend, rim, away);
      weights[sample] += share / (1 + 1e-9 - share);
      sums[sample] += (z * share) / (1 + 1e-9 - share);
    });
  }
  for (let row = 0, i = 0; row < part.rows; row++) {
    for (let at = rowStart(window, part, row), end = at + part.columns; at < end; at++, i++)
      if (weights[i] > 0) heights[at] = (heights[at] + sums[i]) / (1 + weights[i]);
  }
  for (const pad of near) openBanks(pad, heights, window, partIn(window, boxOfPad(pad)) as Window, spacing, rivers);
}

/** Gives a river that runs through a pad's surroundings a valley there, or it would run in a slot. */
function openBanks(
  { x, y, z, radius, blend }: Pad,
  heights: Float32Array,
  window: Window,
  part: Window,
  spacing: number,
  rivers: Rivers,
): void {
  const { points } = rivers;
  const reach = Math.min(blend / 2, VALLEY_REACH);
  const [rim, ceilings] = [radius + spacing, new Float32Array(part.columns * part.rows).fill(Infinity)];
  forSamplesNearRivers(
    rivers,
    part,
    (width) => width / 2 + reach,
    (sample, away, at, along) => {
      const beyond = Math.max(0, away - points[at + 3] / 2);
      const rise = beyond * (0.3 + (0.5 * beyond) / Math.max(0.01, reach - beyond));
      ceilings[sample] = Math.min(ceilings[sample], lerp(points[at + 2], points[at + POINT + 2], along) + rise + 0.2);
    },
  );
  forSamplesNear(part, [x, y], [x, y], rim + blend, (sample, away) => {
    const at = rowStart(window, part, Math.floor(sample / part.columns)) + (sample % part.columns);
    const lowest = Math.max(ceilings[sample], z - BANK_SLOPE * (away - rim));
    if (lowest < heights[at]) heights[at] = lerp(heights[at], lowest, smoothstep(rim + blend, rim + 0.6 * blend, away));
  });
}

/** Levels the ground under buildings. `isFree` says how much of a sample they may have, from 0 to 1. */
export function levelPlinths(
  plinths: Float64Array,
  heights: Float32Array,
  window: Window,
  spacing: number,
  isFree: (sample: number) => number,
): void {
  const [west, south, east, north] = boxOfWindow(window);
  const pulls = new Map<number, { weight: number; sum: number }>();
  for (let at = 0; at < plinths.length; at += PLINTH) {
    const [x, y, rim] = [plinths[at], plinths[at + 1], plinths[at + 3] + spacing];
    const reach = rim + plinths[at + 4];
    if (x < west - reach || x > east + reach || y < south - reach || y > north + reach) continue;
    forSamplesNear(window, [x, y], [x, y], reach, (sample, away) => {
      // Where two overlap, each keeps what is nearer to it.
      const near = Math.max(0.25, (away / rim) * (away / rim));
      const share = smoothstep(reach, rim, away);
      const weight = share / (1 + 1e-7 - share) / (near * near * near * near * near * near);
      const { weight: before = 0, sum = 0 } = pulls.get(sample) ?? {};
      pulls.set(sample, { weight: before + weight, sum: sum + weight * plinths[at + 2] });
    });
  }
  for (const [sample, { weight, sum }] of pulls)
    heights[sample] = lerp(heights[sample], (heights[sample] + sum) / (1 + weight), isFree(sample));
}
