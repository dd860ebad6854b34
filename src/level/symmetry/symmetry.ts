import { keyError } from '../../core/errors.js';
import { type Box, boxOf, type Point } from '../../core/geometry.js';
import type { Size } from '../../core/window.js';
import type { SymmetryRecipe } from '../schema.js';

/** A turn or a reflection about the map's centre: x' = a x + b y, y' = c x + d y. */
export type Turn = readonly [number, number, number, number];

/** Plain data. The first player's part lies to the west, the south or both, and the others are its images. */
export interface Symmetry {
  /** The identity first. Each even one is followed by its opposite, if the symmetry has that. */
  readonly turns: readonly Turn[];
  /** Whether the first part ends half-way east, and half-way north. */
  readonly cuts: readonly [boolean, boolean];
  readonly size: Size;
}

const SAME: Turn = [1, 0, 0, 1];
const OPPOSITE: Turn = [-1, 0, 0, -1];
const WEST_EAST: Turn = [-1, 0, 0, 1];
const SOUTH_NORTH: Turn = [1, 0, 0, -1];
const QUARTER: Turn = [0, -1, 1, 0];

export function inverseOf([a, b, c, d]: Turn): Turn {
  return [a, c, b, d];
}

export function isReflection([a, b, c, d]: Turn): boolean {
  return a * d - b * c < 0;
}

export function symmetryOf(recipe: SymmetryRecipe | undefined, size: Size): Symmetry | null {
  if (!recipe) return null;
  const isTurned = recipe.kind === 'turned';
  const isAcross = recipe.halves === 'west-east';
  const other = isTurned ? OPPOSITE : isAcross ? WEST_EAST : SOUTH_NORTH;
  if (recipe.players === 2) return { turns: [SAME, other], cuts: [isAcross, !isAcross], size };
  if (isTurned && size[0] !== size[1])
    throw keyError(
      ['symmetry'],
      `a map turned for four players must be square, but this one is ${size.map(Math.round).join(' x ')} m. Make it square, or mirrored.`,
    );
  const others = isTurned ? [QUARTER, inverseOf(QUARTER)] : [WEST_EAST, SOUTH_NORTH];
  return { turns: [SAME, OPPOSITE, ...others], cuts: [true, true], size };
}

export function turned([a, b, c, d]: Turn, [width, height]: Size, [x, y]: Point): Point {
  const flipped = (sign: number, value: number, side: number): number => (sign > 0 ? value : side - value);
  return a ? [flipped(a, x, width), flipped(d, y, height)] : [flipped(b, y, width), flipped(c, x, height)];
}

export function turnedBox(turn: Turn, size: Size, [west, south, east, north]: Box): Box {
  return boxOf([turned(turn, size, [west, south]), turned(turn, size, [east, north])]);
}

/** The points themselves, and then each image of them. */
export function imagesOf(symmetry: Symmetry | null, points: readonly Point[]): Point[][] {
  return symmetry?.turns.map((turn) => points.map((point) => turned(turn, symmetry.size, point))) ?? [[...points]];
}

export function boxImages(symmetry: Symmetry | null, box: Box): Box[] {
  return symmetry?.turns.map((turn) => turnedBox(turn, symmetry.size, box)) ?? [box];
}

/** The first player's part, and `margin` beyond its seams. */
export function firstPart({ cuts, size }: Symmetry, margin: number = 0): Box {
  const [east, north] = size.map((side, axis) => (cuts[axis] ? side / 2 + margin : Infinity));
  return [-Infinity, -Infinity, east, north];
}
