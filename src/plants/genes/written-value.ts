import { colourText } from '../colour.js';
import { type Gene, PATTERNS } from './gene.js';

/** Six digits are what a 32-bit float is sure to keep, so the binary form loses nothing. */
export function tidy(gene: Gene, value: number): number {
  const held = Math.min(gene.limits[1], Math.max(gene.limits[0], value));
  if (gene.type !== 'number') return Math.round(held) + 0;
  // Most values are short already, and printing a number is slow.
  if (Math.abs(held) < 1000 && Math.round(held * 1000) / 1000 === held) return held + 0;
  return Math.abs(held) < 1e-9 ? 0 : Number(held.toPrecision(6));
}

export function writtenValue(gene: Gene, value: number): number | string {
  const held = tidy(gene, value);
  return gene.type === 'colour' ? colourText(held) : gene.type === 'pattern' ? PATTERNS[held] : held;
}
