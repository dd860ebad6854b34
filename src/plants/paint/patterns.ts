import { hypot, smoothstep } from '../../core/maths.js';
import type { Markings } from '../genes/blade.js';
import { PATTERNS } from '../genes/gene.js';
import { cellularNoise, cloud, noise } from '../noise.js';

export type PatternGenes = Pick<Markings, 'pattern' | 'patternSize' | 'patternSoftness' | 'patternRepeat'>;

/** 0 at whole numbers and 1 half way between. */
export function zigzag(value: number): number {
  return 2 * Math.abs(value - Math.round(value));
}

/** A place on a blade: `u` from -1 to 1 across its tile and `v` from 0 to 1 along. */
export interface BladePoint {
  u: number;
  v: number;
  /** From 0 on the midrib to 1 at the edge, with the side's sign. */
  across: number;
  /** From 0 on a vein to 1 between two. */
  vein: number;
}

/** A field that is low where the pattern lies, so that one threshold sets the reach of any pattern. */
function patternField({ pattern, patternRepeat }: PatternGenes, { u, v, across, vein }: BladePoint): number {
  const repeat = Math.max(1, patternRepeat);
  const streak = noise(across / 2, v, 24, 2) - 0.5;
  switch (PATTERNS[pattern]) {
    case 'base':
      return v + 0.12 * streak;
    case 'tip':
      return 1 - v + 0.12 * streak;
    case 'edge':
      return Math.min(1 - Math.abs(across), 2 * (1 - v)) + 0.1 * streak;
    case 'midrib':
      return Math.abs(across) * (1 + v);
    case 'veins':
      return Math.min(vein, 5 * Math.abs(across)) + 0.25 * v;
    case 'stripes':
      return zigzag((across * repeat) / 2) * 0.7 + 0.55 * v * v + 0.2 * streak;
    case 'spots':
      return (
        1.5 * cellularNoise(u / 2 + 0.5, v, Math.round(repeat), Math.round(2 * repeat)).distance +
        3 * Math.max(0, v - 0.65)
      );
    case 'blotch':
      return hypot(0.62 * u, 1.5 * (v - 0.22)) + 0.25 * streak;
    case 'flame':
      return 0.55 * Math.abs(across) + 0.4 * v + 0.9 * (cloud(across / 2, v, Math.round(2 * repeat), 1) - 0.4);
    case 'band':
      return 3 * Math.abs(v - 0.55 + 0.25 * Math.abs(u)) + 0.2 * streak;
    case 'chequer':
      return 0.5 + 2 * (zigzag((across * repeat) / 4) - 0.5) * (zigzag(v * repeat * 0.75) - 0.5);
    default:
      return 9;
  }
}

/** The mask that blends a part's two colours. */
export function patternAt(genes: PatternGenes, place: BladePoint): number {
  if (genes.pattern === 0) return 0;
  const blur = 0.015 + 0.45 * genes.patternSoftness * genes.patternSoftness;
  return smoothstep(genes.patternSize + blur, genes.patternSize - blur, patternField(genes, place));
}
