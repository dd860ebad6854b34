// What the view needs to know of a material beyond its maps.
import type { Material } from '../materials/material.js';
import { PAINT_LAYERS } from '../materials/paint-layers.js';
import { KIND_DEFAULTS, type TextureKind } from '../materials/texture-kinds.js';

/** A colour times this is an albedo that the default sun and exposure show as that colour. */
export const ALBEDO = 0.52;

/** For a provider that names no materials. */
export const PLAIN_MATERIALS: readonly Material[] = PAINT_LAYERS.map((name) => {
  const own = KIND_DEFAULTS[name];
  return { ...own, name, texture: name, dryColour: own.colour, isNatural: true, tint: 0 };
});

export interface Habit {
  /** Bedrock is drawn at many scales at once, from a hand's breadth to a mountainside. */
  readonly isBedrock?: boolean;
  /** A pattern in rows must not be shuffled to hide its tiling. */
  readonly isRegular?: boolean;
  /** How strongly enlarged copies of its texture show from afar. */
  readonly broad?: number;
  /** From 0 to 1: how thickly loose stones lie on it. */
  readonly stones?: number;
  /** The factor on a default's colour, which is chosen for a map, that gives its look from near by. */
  readonly grade?: readonly [number, number, number];
  /** A factor on its sRGB bytes in a desert. */
  readonly desertTint?: readonly [number, number, number];
}

const HABITS: Readonly<Record<TextureKind, Habit>> = {
  sand: { broad: 0.3, stones: 0.05, grade: [0.84, 0.84, 1], desertTint: [0.96, 0.86, 0.78] },
  dirt: { broad: 0.9, stones: 0.6, grade: [0.95, 1, 1.15] },
  grass: { broad: 0.45, grade: [1, 0.76, 0.95] },
  scrub: { broad: 0.9, stones: 0.35, grade: [1.05, 0.88, 1.05] },
  forest: { broad: 0.5, stones: 0.04 },
  gravel: { broad: 0.9, stones: 1, grade: [1.15, 1.15, 1.15] },
  rock: { isBedrock: true, stones: 0.6, grade: [1.35, 1.35, 1.35] },
  snow: { broad: 0.8, grade: [1.6, 1.6, 1.6] },
  moss: { broad: 0.6 },
  mud: { broad: 0.5 },
  lava: { isBedrock: true, stones: 0.6 },
  chalk: { isBedrock: true, stones: 0.3 },
  sandstone: { isBedrock: true, stones: 0.4 },
  clay: { broad: 0.15 },
  cobbles: { isRegular: true },
  crops: { isRegular: true },
  ice: { broad: 0.7 },
  plain: {},
};

/** A user's own maps are shown as they are, at their own size. */
export function habitOf({ texture, maps }: Material): Habit {
  return maps ? { isRegular: true } : HABITS[texture];
}
