// Writes the files that an artist would bring: `node examples/own-shapes/make-inputs.mjs`.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { encode } from 'fast-png';
import { generate } from 'verdure/node';

const PIXELS = 256;
const WHITE_16 = 65535;
/** In metres: the side of the finished heightmap, and the heights of its black and its white. */
const [SIDE, LOWEST, HIGHEST] = [4000, -100, 800];

/** @typedef {{ grey: number; radius: number; soft: number; points: number[][] }} Stroke In pixels, from the top left. */

/** @type {Stroke[]} */
const BLOCKOUT = [
  {
    grey: 62,
    radius: 34,
    soft: 22,
    points: [
      [-10, 40],
      [60, 48],
      [150, 58],
      [266, 70],
    ],
  },
  {
    grey: 140,
    radius: 14,
    soft: 42,
    points: [
      [-10, 8],
      [60, 22],
      [140, 24],
      [205, 44],
      [266, 40],
    ],
  },
  {
    grey: 250,
    radius: 0,
    soft: 44,
    points: [
      [52, 16],
      [84, 24],
    ],
  },
  {
    grey: 225,
    radius: 0,
    soft: 40,
    points: [
      [176, 30],
      [214, 44],
    ],
  },
  {
    grey: 92,
    radius: 32,
    soft: 9,
    points: [
      [44, 136],
      [58, 152],
    ],
  },
  {
    grey: 150,
    radius: 0,
    soft: 46,
    points: [
      [20, 244],
      [84, 232],
      [122, 246],
    ],
  },
  {
    grey: 110,
    radius: 2,
    soft: 30,
    points: [
      [228, 112],
      [246, 142],
    ],
  },
  {
    grey: 0,
    radius: 22,
    soft: 34,
    points: [
      [214, 246],
      [256, 222],
    ],
  },
];
/** @type {Stroke[]} */
const PLAY_AREAS = [
  { grey: 255, radius: 17, soft: 7, points: [[50, 143]] },
  {
    grey: 255,
    radius: 19,
    soft: 9,
    points: [
      [150, 150],
      [166, 144],
    ],
  },
];
/** @type {Stroke[]} */
const FOREST = [
  {
    grey: 255,
    radius: 13,
    soft: 5,
    points: [
      [8, 78],
      [62, 84],
      [104, 92],
      [150, 88],
    ],
  },
  {
    grey: 255,
    radius: 15,
    soft: 5,
    points: [
      [36, 212],
      [96, 204],
      [132, 218],
    ],
  },
  {
    grey: 255,
    radius: 12,
    soft: 5,
    points: [
      [206, 104],
      [214, 140],
      [236, 166],
    ],
  },
];

/** @type {(x: number, y: number, points: number[][]) => number} */
function distanceTo(x, y, points) {
  const distances = points.map(([ax, ay], i) => {
    const [bx, by] = points[i + 1] ?? [ax, ay];
    const along = ((x - ax) * (bx - ax) + (y - ay) * (by - ay)) / ((bx - ax) ** 2 + (by - ay) ** 2 || 1);
    const share = Math.min(1, Math.max(0, along));
    return Math.hypot(x - ax - share * (bx - ax), y - ay - share * (by - ay));
  });
  return Math.min(...distances);
}

/** @type {(background: number, strokes: Stroke[]) => Uint8Array} A picture of 8 bits, painted with a round brush. */
function painted(background, strokes) {
  const data = new Uint8Array(PIXELS * PIXELS).map((_, i) => {
    let value = background;
    for (const { grey, radius, soft, points } of strokes) {
      const edge = Math.min(1, Math.max(0, (distanceTo(i % PIXELS, Math.floor(i / PIXELS), points) - radius) / soft));
      value += (grey - value) * (1 - edge * edge * (3 - 2 * edge));
    }
    return Math.round(value);
  });
  return encode({ width: PIXELS, height: PIXELS, channels: 1, data });
}

/** @type {(resolution: number) => Promise<Uint8Array>} Stands in for a heightmap of 16 bits from another tool. */
async function finished(resolution) {
  /** @type {import('verdure/node').Recipe} */
  const recipe = {
    seed: 12,
    size: SIDE,
    simulation: Math.min(resolution, 1025),
    base: { type: 'noise', height: 420 },
    erosion: { enabled: false },
    refine: { enabled: false },
    steps: [{ op: 'weather', amount: 0.7 }],
    water: { rivers: 0 },
    scatter: { enabled: false },
  };
  const world = await generate(recipe, { cache: false });
  const { heights } = world.window({ x: 0, y: 0, width: SIDE, height: SIDE, spacing: SIDE / (resolution - 1) });
  const data = Uint16Array.from(heights, (height) => WHITE_16 * Math.max(0, (height - LOWEST) / (HIGHEST - LOWEST)));
  return encode({ width: resolution, height: resolution, channels: 1, depth: 16, data });
}

/** @type {(folder: string, resolution?: number) => Promise<void>} */
export async function makeInputs(folder, resolution = 1025) {
  writeFileSync(join(folder, 'blockout.png'), painted(30, BLOCKOUT));
  writeFileSync(join(folder, 'play.png'), painted(0, PLAY_AREAS));
  writeFileSync(join(folder, 'forest.png'), painted(0, FOREST));
  writeFileSync(join(folder, 'heightmap.png'), await finished(resolution));
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await makeInputs(fileURLToPath(new URL('.', import.meta.url)));
