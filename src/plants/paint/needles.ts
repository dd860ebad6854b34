import { random } from '../../core/hash.js';
import { clamp, cos, RADIANS_PER_DEGREE as RADIANS, sin, smoothstep } from '../../core/maths.js';
import { speck } from '../noise.js';
import type { BranchingParts } from '../parts.js';
import { normalWord, surfaceWord } from './relief.js';
import type { Sheet } from './stamp.js';

type Genes = Pick<BranchingParts, 'foliage' | 'leaf'>;

/** A straight piece of a shoot, in pixels from the middle of the card's base. */
interface Piece {
  readonly x: number;
  readonly y: number;
  readonly angle: number;
  readonly length: number;
  readonly depth: number;
  /** The pixels from its start to its shoot's tip, and that shoot's whole length. */
  readonly left: number;
  readonly whole: number;
  /** Its shoot's own number, from 0 to 1. */
  readonly chance: number;
}

/** A card to paint on. Its length is `pixels`, and stands for `metres`. */
export interface NeedleCard extends Sheet {
  readonly top: number;
  readonly pixels: number;
  readonly metres: number;
  /** From 1 for a spray of natural size; a card that stands for several is fuller. */
  readonly fullness: number;
  readonly roughness: number;
  readonly inks: { readonly leaves: number; readonly twig: number };
  inside(x: number, y: number, margin: number): boolean;
}

/** Whether a conifer's leaf is a shoot of separate needles, and not one of scales. */
export function hasNeedles({ leaf }: Genes): boolean {
  return leaf.end.lobes >= 10 && leaf.end.lobeDepth > 0.75;
}

/** The shortest needle that can be painted, in pixels, and the angle of needles from their twig, in radians. */
const [LEAST_NEEDLE, NEEDLE_ANGLE] = [3, 0.9];
const MOST_PIECES = 4000;

/** Side shoots stand in pairs, and each is as many years younger, and so shorter, as it is nearer the tip. */
function growShoots({ pixels, fullness, inside }: NeedleCard, { foliage }: Genes, needle: number): Piece[] {
  const { density, forks, forkAngle } = foliage.end;
  const gap = Math.min((4 * needle) / (0.75 + 0.6 * density), (1.1 * pixels) / Math.max(1, forks)) / fullness;
  const pieces: Piece[] = [];
  const grow = (start: Pick<Piece, 'x' | 'y' | 'angle' | 'depth'>, whole: number, seed: number): void => {
    let { x, y, angle } = start;
    const { depth } = start;
    const chance = random(seed, -1);
    for (let node = 0, left = whole; left > 1 && pieces.length < MOST_PIECES; node++) {
      const length = Math.min(left, gap * (depth === 0 ? 1.1 : 0.95) * (0.75 + 0.5 * random(seed, node)));
      angle += 0.2 * (random(seed, node, 1) - 0.5) - (depth === 0 ? 0.3 * angle + x / pixels : 0.05 * angle);
      const [nextX, nextY] = [x + length * sin(angle), y + length * cos(angle)];
      if (depth > 0 && node > 0 && !inside((0.8 * nextX) / pixels, nextY / pixels, needle / pixels)) return;
      pieces.push({ x, y, angle, length, depth, left, whole, chance });
      [x, y, left] = [nextX, nextY, left - length];
      for (const side of depth < 2 && left > 1.5 * needle ? [-1, 1] : []) {
        const draw = (which: number): number => random(seed, node, 4 + side + 3 * which);
        if (draw(0) < (depth === 0 ? 0.08 : 0.3)) continue;
        const reach = Math.min(needle + 0.6 * left, depth === 0 ? 0.5 * pixels : 1.7 * gap) * (0.6 + 0.55 * draw(1));
        const turn = side * forkAngle * RADIANS * (0.8 + 0.4 * draw(2));
        grow({ x, y, angle: angle + turn, depth: depth + 1 }, reach, (seed * 31 + 2 * node + side + 2) | 0);
      }
    }
  };
  grow({ x: 0, y: 0, angle: 0, depth: 0 }, pixels - 1.5 * needle - 2, 5);
  return pieces;
}

/** How one line is painted. It is reused, since needles are many. */
const pen = { ink: 0, mask: 0, light: 0.5, brighten: 0.5, normal: 0, surface: 0, width: 1 };

function stroke(card: NeedleCard, x: number, y: number, dx: number, dy: number): void {
  const { canvas, relief, left, right, squeeze } = card;
  const { width, height } = canvas;
  const across = dx * squeeze;
  const isSteep = Math.abs(dy) > Math.abs(across);
  const steps = Math.ceil(Math.max(Math.abs(across), Math.abs(dy), 1));
  const [fromX, fromY] = [(left + right) / 2 + x * squeeze, card.top + y];
  for (let step = 0; step <= steps; step++) {
    const along = step / steps;
    const thickness = Math.max(1, Math.round(pen.width * (isSteep ? squeeze : 1) * (along > 0.7 ? 0.7 : 1)));
    for (let line = -(thickness >> 1); line < (thickness + 1) >> 1; line++) {
      const column = ((fromX + across * along) | 0) + (isSteep ? line : 0);
      const row = ((fromY + dy * along) | 0) + (isSteep ? 0 : line);
      if (column < left || column >= right || row < 1 || row >= height - 1) continue;
      const at = row * width + column;
      canvas.ink[at] = pen.ink;
      canvas.mask[at] = pen.mask;
      canvas.light[at] = (pen.light + pen.brighten * along) | 0;
      canvas.alpha[at] = 255;
      relief.normals[at] = pen.normal;
      relief.surfaces[(row >> 1) * (width >> 1) + (column >> 1)] = pen.surface;
    }
  }
}

/** Paints the needles behind a piece of twig, or those before it. They stand all round it, as on a brush. */
function paintBrush(
  card: NeedleCard,
  piece: Piece,
  index: number,
  needle: number,
  bare: number,
  isFront: boolean,
): void {
  const [dx, dy] = [sin(piece.angle), cos(piece.angle)];
  const [out, forward] = [needle * sin(NEEDLE_ANGLE), needle * cos(NEEDLE_ANGLE)];
  const count = Math.ceil((piece.length * (isFront ? 0.45 : 0.66) * clamp(needle / 20, 1, 2)) / pen.width);
  const roll = 1.6 * (piece.chance - 0.5);
  // Shoots lie over and under one another, and each is pale at its tip and dark at its base.
  const own = 0.72 + 0.5 * ((13 * piece.chance) % 1);
  pen.ink = Math.floor(piece.chance * card.inks.leaves);
  for (let number = 0; number < count; number++) {
    const draw = (which: number): number => speck(number + 29 * which + (isFront ? 64 : 0), index + 11 * which);
    const along = (piece.length * (number + draw(0))) / count;
    const left = piece.left - along;
    if (left > Math.max(3 * needle, piece.whole * (1 - bare))) continue;
    // This year's growth, at the tips, is paler.
    const young = smoothstep(5 * needle, 1.5 * needle, left);
    const tone = own * (0.72 + 0.4 * smoothstep(12 * needle, needle, left));
    const round = isFront ? 1.7 * draw(1) - 0.85 : (number & 1 ? 1 : -1) * (0.75 + 0.3 * draw(1));
    const aside = out * round * Math.min(1, 0.45 + left / needle);
    const ahead = forward * (0.7 + 0.7 * draw(2));
    const lean = 0.7 * round + roll + 1.1 * (draw(3) - 0.5);
    pen.mask = 255 * young;
    pen.light = 128 * ((isFront ? 0.66 : 0.55) + 0.55 * draw(2) * draw(3) + 0.12 * young) * tone;
    pen.brighten = 56 * tone;
    pen.normal = normalWord(lean * dy, -lean * dx);
    pen.surface = surfaceWord(0.68 + 0.14 * Number(isFront) + 0.18 * young, card.roughness, 0.1 + 0.2 * young);
    stroke(card, piece.x + along * dx, piece.y + along * dy, ahead * dx + aside * dy, ahead * dy - aside * dx);
  }
}

/** Paints a flat branch of a conifer, needle by needle. `kept` is the share of its needles that the season leaves. */
export function paintNeedles(card: NeedleCard, genes: Genes, kept: number): void {
  const [leaf, foliage] = [genes.leaf.end, genes.foliage.end];
  const perMetre = card.pixels / card.metres;
  const needle = clamp(0.85 * leaf.length * leaf.width * perMetre, LEAST_NEEDLE, 0.12 * card.pixels);
  const pieces = growShoots(card, genes, needle);
  for (const [index, piece] of pieces.entries()) {
    const isGreen = piece.chance < kept;
    const brush = (isFront: boolean): void => {
      pen.width = Math.max(1, 0.045 * needle);
      if (isGreen) paintBrush(card, piece, index, needle, Math.min(1, leaf.tuft) * Number(piece.depth < 2), isFront);
    };
    brush(false);
    const width = Math.max(
      1,
      Math.min(2, needle / 7),
      (foliage.twigWidth * perMetre * (0.4 + (0.6 * piece.left) / piece.whole)) / (1 + piece.depth),
    );
    Object.assign(pen, { ink: card.inks.twig, mask: 0, light: 128, brighten: 0, width });
    Object.assign(pen, { normal: normalWord(0, 0), surface: surfaceWord(0.65, 0.85, 0) });
    if (!isGreen || needle > 2 * LEAST_NEEDLE || piece.depth === 0)
      stroke(card, piece.x, piece.y, piece.length * sin(piece.angle), piece.length * cos(piece.angle));
    brush(true);
  }
}
