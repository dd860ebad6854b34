import { random } from '../../core/hash.js';
import {
  atan2,
  clamp,
  cos,
  hypot,
  lerp,
  RADIANS_PER_DEGREE as RADIANS,
  sin,
  smoothstep,
  TAU,
} from '../../core/maths.js';
import { cloud, noise } from '../noise.js';
import type { Season } from '../options.js';
import type { BranchingDetail } from '../organs/branching-detail.js';
import { type AtlasRegion, WHOLE_TEXTURE } from '../organs/organ.js';
import type { BranchingParts } from '../parts.js';
import { paintBlade } from './blade.js';
import { Canvas } from './canvas.js';
import { hasNeedles, paintNeedles } from './needles.js';
import { zigzag } from './patterns.js';
import { surfaceWord } from './relief.js';
import { bleed, type Sheet, type Sprite, type Stamp, spriteOf, stamp } from './stamp.js';

/** Leaves use the first inks, from the greenest to the furthest turned. */
export const LEAF_INKS = 4;
export const INK = { twig: 4, blossom: 5, fruit: 6, snow: 7, fronds: 8, tuft: 9 } as const;

/** A straight piece of twig on a card of length 1, with x from its middle. */
interface Twig {
  readonly x: number;
  readonly y: number;
  readonly angle: number;
  readonly length: number;
  readonly depth: number;
  /** How far along its shoot it ends. */
  readonly along: number;
}

/** Whether a point lies within the spray's outline, `margin` from its edge. */
type Outline = (x: number, y: number, margin: number) => boolean;

function outlineOf(aspect: number, point: number): Outline {
  return (x, y, margin) => {
    const along = (y - 0.5) / (0.5 - (y > 0.5 ? margin : 0));
    const half = (aspect / 2) * (1 - 0.85 * Math.min(1, point) * Math.max(0, y - 0.25) * 1.33) - margin;
    // A ragged edge keeps a dense spray from reading as one great leaf.
    const across =
      x / Math.max(0.02, half * (1 - 0.42 * zigzag(4.5 * y - (3 * Math.abs(x)) / aspect + (x < 0 ? 0.5 : 0))));
    return Math.abs(across * across * across) + Math.abs(along * along * along) < 1;
  };
}

/** Grows a flat branch to fill a card, leaving `margin` for the leaves. */
function growTwigs(foliage: BranchingParts['foliage']['end'], inside: Outline, margin: number): Twig[] {
  const twigs: Twig[] = [];
  const grow = (start: Omit<Twig, 'along'>, forks: number, seed: number): void => {
    let { x, y, angle } = start;
    const { depth } = start;
    const pieces = Math.max(3, forks + 1);
    for (let piece = 0; piece < pieces; piece++) {
      const length = (start.length / pieces) * (depth === 0 ? 0.55 + (0.9 * piece) / (pieces - 1) : 1);
      angle +=
        (depth === 0 ? 0.2 : 0.4) * (random(seed, piece) - 0.5) - (depth === 0 ? 0.3 * angle + 1.5 * x : 0.02 * angle);
      const [nextX, nextY] = [x + length * sin(angle), y + length * cos(angle)];
      if (depth > 0 && !inside(0.85 * nextX, nextY, margin)) break;
      twigs.push({ x, y, angle, length, depth, along: (piece + 1) / pieces });
      [x, y] = [nextX, nextY];
      if (depth === 3 || piece >= forks) continue;
      const side = (piece + seed) & 1 ? 1 : -1;
      const turn =
        side *
        foliage.forkAngle *
        RADIANS *
        (0.85 + 0.3 * random(seed, piece, 1)) *
        (depth === 0 ? 1.25 - (0.5 * piece) / pieces : 0.9);
      const reach =
        start.length *
        (depth === 0 ? 0.75 : 0.42) *
        (1 - (0.7 * piece) / pieces) *
        (0.8 + 0.35 * random(seed, piece, 2));
      grow(
        { x, y, angle: angle + turn, length: reach, depth: depth + 1 },
        Math.min(6, Math.round(forks * (depth === 0 ? 0.7 : 0.35))),
        (seed * 17 + piece + 1) | 0,
      );
    }
  };
  grow({ x: 0, y: 0, angle: 0, length: 1 - 1.4 * margin, depth: 0 }, Math.min(30, foliage.forks), 3);
  return twigs;
}

const PETALS = { arch: -0.4, fold: 0, roughness: 0.8, translucency: 0.7 };
const FRUIT = { arch: 1.2, fold: 0, roughness: 0.35, translucency: 0 };
const WOOD = { arch: 1.3, fold: 0, roughness: 0.85, translucency: 0 };
const SNOW = surfaceWord(1, 0.9, 0.1);
const FLAT = { roll: 0, pitch: 0, bend: 0, open: 0.8 };
/** The density at which a card has few gaps left. */
const FULL_CARD = 1.3;
/** The steepest that a leaf leans out of its card. */
const LEAF_TILT = 0.95;

/** How rough the leaves of a plant are. */
export function leafRoughness(gloss: number): number {
  return Math.max(0.2, 0.58 - 0.4 * gloss);
}

function roundSprite(petals: number): Sprite {
  const sprite = new Canvas(48, 48);
  sprite.fill(WHOLE_TEXTURE, 0, (u, v, texel) => {
    const radius = hypot(2 * u - 1, 2 * v - 1);
    const valley = petals > 0 ? zigzag((atan2(2 * u - 1, 2 * v - 1) * petals) / TAU) : 0;
    texel.alpha = Number(radius < 1 - 0.4 * valley * valley * valley);
    texel.mask = petals > 0 ? smoothstep(0.45, 0.1, radius) : 0;
    texel.light = petals > 0 ? 1.08 - 0.1 * valley : 1.3 - 0.6 * hypot(2 * u - 0.7, 2 * v - 0.7);
  });
  return spriteOf(sprite, petals > 0 ? PETALS : FRUIT);
}

function laySnow({ canvas, relief, left, right }: Sheet, snow: number, scale: number): void {
  for (let row = 0; row < canvas.height; row++) {
    for (let column = left; column < right; column++) {
      const at = row * canvas.width + column;
      if (canvas.alpha[at] === 0) continue;
      const [u, v] = [(column - left) / (right - left), row / canvas.height];
      const depth = 0.7 * noise(u, v, scale, scale) - 0.6 * Math.abs(u - 0.5) - 0.15 * v - 0.42 + 0.5 * snow;
      if (depth < 0) continue;
      relief.surfaces[(row >> 1) * (canvas.width >> 1) + (column >> 1)] = SNOW;
      canvas.ink[at] = INK.snow;
      canvas.mask[at] = 255 * smoothstep(0, 0.12, depth);
      canvas.light[at] = 100 + 0.25 * canvas.light[at];
    }
  }
}

/** Paints a twig with its leaves, blossom, fruit or snow. A card made `enlarge` times larger holds more of them. */
export function paintSpray(
  { canvas, relief }: Pick<Sheet, 'canvas' | 'relief'>,
  tile: AtlasRegion,
  parts: BranchingParts,
  needles: boolean,
  season: Season,
  { enlarge, widen }: BranchingDetail,
): void {
  const [foliage, leaf, blossom, year] = [parts.foliage.end, parts.leaf.end, parts.blossom.end, parts.season.end];
  const metres = Math.max(0.01, foliage.length) * enlarge;
  const aspect = clamp(foliage.width * widen, 0.05, 4);
  const pixels = tile.height * canvas.height;
  const squeeze = (tile.width * canvas.width) / (pixels * aspect);
  const columns = { left: Math.ceil(tile.u * canvas.width), right: Math.floor((tile.u + tile.width) * canvas.width) };
  const sheet = { canvas, relief, squeeze, ...columns };
  // Things too small to paint are drawn larger and fewer.
  const sized = (size: number, leastPixels: number): number => clamp(size / metres, leastPixels / pixels, 0.7);
  const leafLength = sized(leaf.length, enlarge > 3 ? 4.5 : 7);
  const inside = outlineOf(aspect, foliage.point);
  const twigs = growTwigs(
    { ...foliage, forkAngle: foliage.forkAngle * widen },
    inside,
    0.6 * Math.min(leafLength, 0.4 * aspect),
  );
  const lay = (sprite: Sprite, laid: Stamp): void => {
    const place = {
      x: (columns.left + columns.right) / 2 + laid.x * pixels * squeeze,
      y: tile.v * canvas.height + laid.y * pixels,
    };
    stamp(sheet, sprite, {
      ...laid,
      ...place,
      length: laid.length * pixels,
      width: laid.width * pixels,
    });
  };

  // Bare twigs are all that is left of a crown in winter, so they are drawn bolder.
  const bare = season === 'winter' ? 1 + 0.7 * Math.min(1, year.shed) : 1;
  const bark = new Canvas(4, 1);
  bark.alpha.fill(255);
  bark.light.fill(128);
  const wood = spriteOf(bark, WOOD);
  const isBrush = needles && hasNeedles(parts);
  for (const twig of foliage.twigWidth > 0 && !isBrush ? twigs : []) {
    // On a far card the finest twigs would be drawn too thick.
    if (twig.depth > (pixels < 200 ? 1 : pixels < 400 ? 2 : 3)) continue;
    const width =
      (bare *
        Math.max(1.15 / pixels, ((foliage.twigWidth * Math.sqrt(enlarge)) / metres) * (1.25 - 0.7 * twig.along))) /
      (1 + 0.6 * twig.depth);
    lay(wood, {
      ...twig,
      ...FLAT,
      length: twig.length * 1.08,
      width: Math.max((1.15 * bare) / pixels, width),
      ink: INK.twig,
      light: 1,
    });
  }

  const seats = twigs.filter((twig) => twig.depth > 0 || twig.along > 0.2);
  const covered = (x: number, y: number, ink: number): number => {
    const column = Math.floor((columns.left + columns.right) / 2 + x * pixels * squeeze);
    const at = Math.floor(tile.v * canvas.height + y * pixels) * canvas.width + column;
    return Number(canvas.alpha[at] > 128 && (ink < LEAF_INKS ? canvas.ink[at] < LEAF_INKS : canvas.ink[at] === ink));
  };
  /** Lays sprites along the twigs, back to front. Of a few places, each takes the least covered, as leaves do. */
  const scatter = (sprite: Sprite, density: number, length: number, width: number, ink: number): void => {
    const count = Math.min(6000, Math.round((0.85 * density * aspect) / (length * width + 1e-5)));
    const isLeaf = ink === 0;
    // The leaves of a large card stand on twigs too fine to paint.
    const stray = 0.12 * (1 - 1 / enlarge);
    for (let index = 0; index < count; index++) {
      let best: Stamp | undefined;
      let least = Infinity;
      for (let attempt = 0; attempt < (count > 1000 ? 2 : 5) && least > 0; attempt++) {
        const draw = (which: number): number => random(ink + 16 * attempt, index, which);
        const twig = seats[Math.floor(draw(0) * seats.length)];
        const along = twig.length * lerp(draw(3), 1, Math.min(1, leaf.tuft));
        const spread = twig.along === 1 ? draw(4) : 1 + leaf.jitter * (2 * draw(4) - 1);
        const size = 0.72 + 0.4 * draw(5);
        const x = twig.x + along * sin(twig.angle) + stray * (draw(11) - draw(12));
        const y = twig.y + along * cos(twig.angle) + stray * (draw(13) - draw(14));
        const angle = twig.angle + (index & 1 ? 1 : -1) * leaf.angle * RADIANS * spread;
        const [dx, dy] = [length * size * sin(angle), length * size * cos(angle)];
        const cost =
          9 * Number(!inside(x + dx, y + dy, 0.2 * width)) +
          covered(x + 0.4 * dx, y + 0.4 * dy, ink) +
          covered(x + 0.75 * dx, y + 0.75 * dy, ink) +
          4 * leaf.tuft * (1 - twig.along);
        if (cost >= least) continue;
        least = cost;
        const [roll, pitch] = [LEAF_TILT * (2 * draw(6) - 1), 0.7 * LEAF_TILT * (2 * draw(9) - 1)];
        best = {
          x,
          y,
          angle,
          // A leaf that leans out of the card is seen foreshortened.
          length: (length * size) / hypot(1, isLeaf ? 0.6 * pitch : 0),
          width: (width * size) / hypot(1, isLeaf && !needles ? 1.2 * roll : 0),
          ink: isLeaf
            ? clamp(Math.floor((0.8 * draw(7) + cloud(x, y, 3, 3) - 0.4) * LEAF_INKS), 0, LEAF_INKS - 1)
            : ink,
          // The hindmost leaves of a large card lie deep in the crown, and so do whole clumps of them.
          light: isLeaf
            ? lerp(0.88 - 3 * stray, 1.08, index / count) +
              9 * stray * (noise(x, y, 9, 9, 2) - 0.5) +
              0.34 * (draw(8) - 0.5)
            : 0.92 + 0.12 * draw(8),
          roll: needles ? 0.4 * roll : roll,
          pitch,
          bend: isLeaf ? (needles ? 1.2 : 0.4) * (draw(10) - 0.5) : 0,
          open: lerp(0.66, 1, index / count),
        };
      }
      if (best && (least < 9 || count < 12)) lay(sprite, best);
    }
  };

  const flowering = blossom.density * { spring: 1, summer: blossom.summer, autumn: 0, winter: 0 }[season];
  const young = season === 'spring' ? Math.min(1, year.shed) : 0;
  const kept = {
    spring: 1 / (1 + young * (0.35 + 1.5 * flowering)),
    summer: 1,
    autumn: 1 - 0.15 * year.shed,
    winter: 1 - year.shed,
  }[season];
  const roughness = leafRoughness(parts.life.end.gloss);
  const paintLeaves = (): void => {
    const side = Math.round(clamp(1.15 * leafLength * pixels, 12, 160));
    const blade = new Canvas(Math.max(8, Math.round(side * Math.min(0.99, leaf.width))), side + 1);
    paintBlade(blade, WHOLE_TEXTURE, 0, leaf);
    // A shoot of scales is round and dense; a leaf is a thin sheet, folded at its midrib.
    const sprite = spriteOf(
      blade,
      needles
        ? { arch: 0.9, fold: 0, roughness: roughness + 0.12, translucency: 0.35 }
        : { arch: 0.5, fold: 0.35, roughness, translucency: 1 },
    );
    const length = leafLength * (1 - 0.2 * young);
    // A large card stands for many small ones that lie one behind another, so it is fuller.
    const density = Math.min(Math.max(foliage.density, FULL_CARD), foliage.density * enlarge) * Math.max(0, kept);
    // Scales clothe the twigs themselves, as well as their side shoots.
    for (const twig of needles && density > 0 ? seats : []) {
      if (twig.along < leaf.tuft) continue;
      const shoot = { length: Math.max(1.25 * twig.length, 0.6 * length), width: length * leaf.width };
      if (inside(twig.x + shoot.length * sin(twig.angle), twig.y + shoot.length * cos(twig.angle), 0))
        lay(sprite, { ...twig, ...FLAT, ...shoot, ink: 0, light: 0.8, open: 0.7 });
    }
    scatter(sprite, density, length, length * leaf.width, 0);
  };
  if (isBrush) {
    const card = { ...sheet, top: tile.v * canvas.height, pixels, metres, inside, roughness: roughness + 0.3 };
    const inks = { leaves: LEAF_INKS, twig: INK.twig };
    paintNeedles({ ...card, inks, fullness: Math.min(1.35, Math.sqrt(enlarge)) }, parts, kept);
  } else paintLeaves();
  const [bloom, fruit] = [sized(blossom.size, 5), sized(blossom.fruitSize, 3)];
  if (flowering > 0) scatter(roundSprite(blossom.petals), 0.5 * flowering, bloom, bloom, INK.blossom);
  if (season === 'autumn' && blossom.fruit > 0) scatter(roundSprite(0), 0.06 * blossom.fruit, fruit, fruit, INK.fruit);
  if (season === 'winter' && year.snow > 0) laySnow(sheet, year.snow, Math.round(1 + enlarge));
  bleed(sheet);
}
