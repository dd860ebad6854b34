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
import { cloud } from '../noise.js';
import type { Season } from '../options.js';
import { type Tile, WHOLE_TEXTURE } from '../organs/organ.js';
import type { BranchingParts } from '../parts.js';
import { paintBlade } from './blade.js';
import { Canvas } from './canvas.js';
import { zigzag } from './patterns.js';
import { type Stamp, stamp } from './stamp.js';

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

/** Grows a flat branch to fill a card, leaving `margin` for the leaves. */
function growTwigs(foliage: BranchingParts['foliage']['end'], aspect: number, margin: number, deepest: number): Twig[] {
  const twigs: Twig[] = [];
  const inside = (x: number, y: number): boolean =>
    y > 0 && hypot(x / Math.max(0.02, aspect / 2 - margin), (y - 0.48) / (y > 0.48 ? 0.54 - margin : 0.56)) < 1;
  const grow = (start: Omit<Twig, 'along'>, forks: number, seed: number): void => {
    let { x, y, angle } = start;
    const { depth } = start;
    const pieces = Math.max(3, forks + 1);
    const length = start.length / pieces;
    for (let piece = 0; piece < pieces; piece++) {
      angle += (depth === 0 ? 0.16 : 0.35) * (random(seed, piece) - 0.5) - 0.07 * angle - (depth === 0 ? 1.5 * x : 0);
      const [nextX, nextY] = [x + length * sin(angle), y + length * cos(angle)];
      if (depth > 0 && !inside(nextX, nextY)) return;
      twigs.push({ x, y, angle, length, depth, along: (piece + 1) / pieces });
      [x, y] = [nextX, nextY];
      if (depth >= deepest || piece >= forks) continue;
      const turn = (piece & 1 ? 1 : -1) * foliage.forkAngle * RADIANS * (0.8 + 0.4 * random(seed, piece, 1));
      const reach =
        start.length *
        (depth === 0 ? 0.72 : 0.5) *
        (1 - (0.72 * piece) / pieces) *
        (0.75 + 0.4 * random(seed, piece, 2));
      grow(
        { x, y, angle: angle + turn, length: reach, depth: depth + 1 },
        Math.min(5, Math.round(0.6 * forks)),
        seed * 17 + piece + 1,
      );
    }
  };
  grow({ x: 0, y: 0, angle: 0, length: 1 - 1.3 * margin, depth: 0 }, Math.min(30, foliage.forks), 3);
  return twigs;
}

function roundSprite(petals: number): Canvas {
  const sprite = new Canvas(48, 48);
  sprite.fill(WHOLE_TEXTURE, 0, (u, v, texel) => {
    const radius = hypot(2 * u - 1, 2 * v - 1);
    const valley = petals > 0 ? zigzag((atan2(2 * u - 1, 2 * v - 1) * petals) / TAU) : 0;
    texel.alpha = Number(radius < 1 - 0.4 * valley * valley * valley);
    texel.mask = petals > 0 ? smoothstep(0.45, 0.1, radius) : 0;
    texel.light = petals > 0 ? 1.08 - 0.1 * valley : 1.3 - 0.6 * hypot(2 * u - 0.7, 2 * v - 0.7);
  });
  return sprite;
}

function laySnow(canvas: Canvas, left: number, right: number, snow: number, scale: number): void {
  for (let row = 0; row < canvas.height; row++) {
    for (let column = left; column < right; column++) {
      const at = row * canvas.width + column;
      const [u, v] = [(column - left) / (right - left), row / canvas.height];
      const depth = cloud(u, v, scale, scale) - 0.35 * Math.abs(u - 0.5) - 0.66 + 0.5 * snow;
      if (depth < 0 || canvas.alpha[at] === 0) continue;
      canvas.ink[at] = INK.snow;
      canvas.mask[at] = 255 * smoothstep(0, 0.12, depth);
      canvas.light[at] = 100 + 0.25 * canvas.light[at];
    }
  }
}

/** Paints a twig with its leaves, blossom, fruit or snow. A card made `enlarge` times larger holds more of them. */
export function paintSpray(canvas: Canvas, tile: Tile, parts: BranchingParts, season: Season, enlarge: number): void {
  const [foliage, leaf, blossom, year] = [parts.foliage.end, parts.leaf.end, parts.blossom.end, parts.season.end];
  const metres = Math.max(0.01, foliage.length) * enlarge;
  const aspect = clamp(foliage.width, 0.05, 4);
  const pixels = tile.height * canvas.height;
  const squeeze = (tile.width * canvas.width) / (pixels * aspect);
  const columns = { left: Math.ceil(tile.u * canvas.width), right: Math.floor((tile.u + tile.width) * canvas.width) };
  // Things too small to paint are drawn larger and fewer.
  const sized = (size: number, leastPixels: number): number => clamp(size / metres, leastPixels / pixels, 0.7);
  const leafLength = sized(leaf.length, 11);
  const twigs = growTwigs(foliage, aspect, 0.7 * Math.min(leafLength, 0.4 * aspect), leafLength < 0.075 ? 3 : 2);
  const lay = (sprite: Canvas, laid: Stamp): void => {
    const place = {
      x: (columns.left + columns.right) / 2 + laid.x * pixels * squeeze,
      y: tile.v * canvas.height + laid.y * pixels,
    };
    stamp(canvas, columns, squeeze, sprite, {
      ...laid,
      ...place,
      length: laid.length * pixels,
      width: laid.width * pixels,
    });
  };

  const wood = new Canvas(4, 1);
  wood.alpha.fill(255);
  wood.light.set([100, 150, 135, 90]);
  for (const twig of foliage.twigWidth > 0 ? twigs : []) {
    const width =
      Math.max(1.15 / pixels, ((foliage.twigWidth * Math.sqrt(enlarge)) / metres) * (1.25 - 0.7 * twig.along)) /
      (1 + 0.6 * twig.depth);
    lay(wood, { ...twig, length: twig.length * 1.08, width: Math.max(1.15 / pixels, width), ink: INK.twig, light: 1 });
  }

  const seats = twigs.filter((twig) => twig.depth > 0 || twig.along > 0.2);
  /** Lays sprites along the twigs, from the back of the spray to the front. */
  const scatter = (
    sprite: Canvas,
    density: number,
    length: number,
    width: number,
    stream: number,
    ink: (draw: number) => number,
  ): void => {
    const count = Math.min(6000, Math.round((0.8 * density * aspect) / (length * width + 1e-5)));
    for (let index = 0; index < count; index++) {
      const draw = (which: number): number => random(stream, index, which);
      const [first, second] = [0, 1].map((which) => seats[Math.floor(draw(which) * seats.length)]);
      const twig = draw(2) < leaf.tuft && second.along > first.along ? second : first;
      const along = twig.length * lerp(draw(3), 1, Math.min(1, leaf.tuft));
      const spread = twig.along === 1 ? draw(4) : 1 + leaf.jitter * (2 * draw(4) - 1);
      const size = 0.72 + 0.4 * draw(5);
      lay(sprite, {
        x: twig.x + along * sin(twig.angle),
        y: twig.y + along * cos(twig.angle),
        angle: twig.angle + (index & 1 ? 1 : -1) * leaf.angle * RADIANS * spread,
        length: length * size,
        width: width * size * (sprite.width === sprite.height ? 1 : 0.7 + 0.3 * draw(6)),
        ink: ink(0.5 * draw(7) + cloud(twig.x, twig.y, 3, 3) - 0.25),
        light: stream === 1 ? lerp(0.66, 1.12, index / count) + 0.24 * (draw(8) - 0.5) : 0.92 + 0.12 * draw(8),
      });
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
  const side = Math.round(clamp(1.5 * leafLength * pixels, 12, 192));
  const sprite = new Canvas(Math.max(8, Math.round(side * Math.min(0.99, leaf.width))), side + 1);
  paintBlade(sprite, WHOLE_TEXTURE, 0, leaf);
  const length = leafLength * (1 - 0.2 * young);
  const density = foliage.density * Math.max(0, kept) * (enlarge > 1 ? 1.35 : 1);
  scatter(sprite, density, length, length * leaf.width, 1, (draw) =>
    clamp(Math.floor(draw * LEAF_INKS), 0, LEAF_INKS - 1),
  );
  const [bloom, fruit] = [sized(blossom.size, 5), sized(blossom.fruitSize, 3)];
  scatter(roundSprite(blossom.petals), 0.5 * flowering, bloom, bloom, 2, () => INK.blossom);
  scatter(roundSprite(0), season === 'autumn' ? 0.06 * blossom.fruit : 0, fruit, fruit, 3, () => INK.fruit);
  if (season === 'winter' && year.snow > 0)
    laySnow(canvas, columns.left, columns.right, year.snow, Math.round(3 + enlarge));
}
