import type { AtlasRegion } from '../organs/organ.js';
import type { BranchingParts } from '../parts.js';

function sixteenths(u: number, v: number, width: number, height: number): AtlasRegion {
  // The margin keeps filtering from reaching a neighbour.
  const margin = 1 / 256;
  return { u: u / 16 + margin, v: v / 16 + margin, width: width / 16 - 2 * margin, height: height / 16 - 2 * margin };
}

/** Where each part of a flower lies in its one texture. */
export const FLOWER_TILES = {
  leaves: sixteenths(0, 0, 4, 8),
  rosette: sixteenths(4, 0, 4, 8),
  petals: sixteenths(8, 0, 4, 8),
  innerPetals: sixteenths(12, 0, 4, 8),
  head: sixteenths(0, 8, 8, 8),
  corona: sixteenths(8, 8, 5, 8),
  sepals: sixteenths(13, 8, 3, 4),
  stem: sixteenths(13, 12, 1, 4),
  stalk: sixteenths(14, 12, 1, 2),
  filament: sixteenths(14, 14, 1, 1),
  anther: sixteenths(14, 15, 1, 1),
  style: sixteenths(15, 12, 1, 2),
  stigma: sixteenths(15, 14, 1, 2),
} as const;

export type GreenPart = 'foliage' | 'fronds' | 'tuft';

/** The green parts that a branching plant has share its texture side by side. */
export function greenTiles(parts: BranchingParts): Partial<Record<GreenPart, AtlasRegion>> {
  const present = (['foliage', 'fronds', 'tuft'] as const).filter((name) => parts[name].end.count > 0);
  const width = 16 / present.length;
  return Object.fromEntries(present.map((name, index) => [name, sixteenths(index * width, 0, width, 16)]));
}
