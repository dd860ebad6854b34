import { clamp, exp, pow } from '../core/maths.js';
import type { OutlineGenes } from './genes/blade.js';

/** Where the lobes of a fan meet, along the blade. */
export const FAN_CENTRE = 0.4;

export function stalkOf(outline: OutlineGenes): number {
  return Math.min(0.9, outline.stalk);
}

/** The smooth outline's half width, from 0 to 1, at `v` along the blade without its stalk. */
export function envelope({ widest, base, tip }: OutlineGenes, v: number): number {
  if (v <= 0 || v >= 1) return 0;
  const peak = clamp(widest, 0.02, 0.98);
  const t = v < peak ? 1 - v / peak : (v - peak) / (1 - peak);
  return pow(1 - t * t, 2 * exp(-2.77 * (v < peak ? base : tip)));
}

function reach(outline: OutlineGenes, along: number): number {
  const stalk = stalkOf(outline);
  const v = (along - stalk) / (1 - stalk);
  const t = (v - FAN_CENTRE) / (v > FAN_CENTRE ? 1 - FAN_CENTRE : FAN_CENTRE);
  return Math.max(0.12, envelope(outline, v), outline.fan > 0 && t * t < 1 ? Math.sqrt(1 - t * t) : 0);
}

function fitHull(outline: OutlineGenes, segments: number): number[] {
  const SAMPLES = 6;
  const needed = Array.from({ length: segments * SAMPLES + 1 }, (_, i) => reach(outline, i / (segments * SAMPLES)));
  const hull = needed.filter((_, i) => i % SAMPLES === 0);
  for (let pass = 0; pass < 4; pass++) {
    for (let joint = 0; joint < segments; joint++) {
      let missing = 0;
      for (let i = 1; i < SAMPLES; i++) {
        const edge = hull[joint] + ((hull[joint + 1] - hull[joint]) * i) / SAMPLES;
        missing = Math.max(missing, needed[joint * SAMPLES + i] - edge);
      }
      hull[joint] = Math.min(1, hull[joint] + missing);
      hull[joint + 1] = Math.min(1, hull[joint + 1] + missing);
    }
  }
  return hull;
}

const hulls = new WeakMap<OutlineGenes, number[][]>();

/** Half widths at evenly spaced joints whose straight edges enclose the outline; the texture cuts the rest. */
export function hullOf(outline: OutlineGenes, segments: number): readonly number[] {
  const known = hulls.get(outline) ?? [];
  hulls.set(outline, known);
  known[segments] ??= fitHull(outline, segments);
  return known[segments];
}
