// Learned ground is only heights. What lies and grows on it is decided here, from height and slope alone.
import type { Area, LearnedGround } from 'verdure';
import type { WorldProvider } from 'verdure/three';

type Heights = ReturnType<LearnedGround['window']>;
type Painted = Awaited<ReturnType<WorldProvider['window']>>;
type Placed = Awaited<ReturnType<NonNullable<WorldProvider['instances']>>>;

const LAYERS = ['sand', 'dirt', 'grass', 'scrub', 'forest', 'gravel', 'rock', 'snow'] as const;
type Weights = Partial<Record<(typeof LAYERS)[number], number>>;

/** `cell` is the metres between candidates, and `on` the chance of each on a paint layer. */
const SPECIES: readonly { name: string; class: string; cell: number; on: Weights }[] = [
  { name: 'spruce', class: 'trees', cell: 7, on: { forest: 0.9, grass: 0.01 } },
  { name: 'birch', class: 'trees', cell: 18, on: { forest: 0.6, grass: 0.04 } },
  { name: 'boulder', class: 'rocks', cell: 9, on: { gravel: 0.5, scrub: 0.1, grass: 0.03 } },
  { name: 'meadow-grass', class: 'grass', cell: 0.9, on: { grass: 1, scrub: 0.5, forest: 0.15 } },
  { name: 'lupin', class: 'flowers', cell: 2.5, on: { grass: 0.4 } },
];

export const ASSETS: NonNullable<WorldProvider['assets']> = SPECIES.map((species) => ({
  name: species.name,
  class: species.class,
  variants: [1, 2].map((seed) => ({ plant: species.name, seed })),
}));

function ramp(from: number, to: number, value: number): number {
  return Math.min(1, Math.max(0, (value - from) / (to - from)));
}

function chance(...numbers: number[]): number {
  const mixed = numbers.reduce((bits, number) => Math.imul(bits ^ (bits >>> 15) ^ number, 0x2c1b3c6d), 0x9e3779b9);
  return (Math.imul(mixed ^ (mixed >>> 13), 0x297a2d39) >>> 0) / 2 ** 32;
}

function weightsAt(
  { heights, columns, rows, spacing, x, y }: Heights,
  at: number,
  [low, high]: readonly number[],
): Weights {
  const rise = (step: number): number =>
    ((heights[at + step] ?? heights[at]) - (heights[at - step] ?? heights[at])) / (2 * spacing);
  const slope = Math.hypot(rise(1), rise(columns));
  const [east, north] = [x + (at % columns) * spacing, y + (rows - 1 - Math.floor(at / columns)) * spacing];
  const patch = Math.sin(east / 130 + 2 * Math.sin(north / 170)) * Math.sin(north / 110 + 2 * Math.sin(east / 230));
  const altitude = (heights[at] - low) / (high - low) + 0.03 * patch;
  const rock = ramp(0.7, 0.95, slope);
  const snow = (1 - rock) * ramp(0.68, 0.72, altitude);
  const gravel = (1 - rock - snow) * Math.max(ramp(0.6, 0.8, slope), ramp(0.58, 0.66, altitude));
  const green = 1 - rock - snow - gravel;
  const forest = green * ramp(0.48, 0.42, altitude) * ramp(0.1, 0.2, slope + 0.3 * patch);
  const scrub = (green - forest) * ramp(0.45, 0.6, altitude);
  return { rock, snow, gravel, forest, scrub, grass: green - forest - scrub };
}

/** The area with a sample more all round, so that slopes at its edges match its neighbours'. */
function withMargin(ground: LearnedGround, { x, y, width, height }: Area, spacing: number): Heights {
  return ground.window({
    x: x - spacing,
    y: y - spacing,
    width: width + 2 * spacing,
    height: height + 2 * spacing,
    spacing,
  });
}

export function paintedWindow(ground: LearnedGround, area: Area): Painted {
  const window = ground.window(area);
  const layers = Object.fromEntries(LAYERS.map((name) => [name, new Uint8Array(window.heights.length)]));
  // The view paints nothing with a window's outer samples, so their slopes need no margin.
  for (let at = 0; at < window.heights.length; at++) {
    const weights = weightsAt(window, at, ground.heightRange);
    for (const name of LAYERS) layers[name][at] = 255 * (weights[name] ?? 0);
  }
  return { ...window, layers: layers as Painted['layers'] };
}

/** One candidate in each cell of a lattice, so a place has the same plants whenever it is asked for. */
export function plantsIn(ground: LearnedGround, area: Area, classes: readonly string[]): Placed {
  const window = withMargin(ground, area, Math.max(4, area.width / 128));
  const weights = Array.from(window.heights, (_, at) => weightsAt(window, at, ground.heightRange));
  const [asset, variant, x, y, yaw, scale] = Array.from({ length: 6 }, (): number[] => []);
  for (const [index, { cell, on, class: kind }] of SPECIES.entries()) {
    if (!classes.includes(kind)) continue;
    const homes = Object.entries(on) as [keyof Weights, number][];
    for (let row = Math.floor(area.y / cell); row * cell < area.y + area.height; row++) {
      for (let column = Math.floor(area.x / cell); column * cell < area.x + area.width; column++) {
        const draw = (turn: number): number => chance(index, column, row, turn);
        const [east, north] = [(column + draw(0)) * cell, (row + draw(1)) * cell];
        if (east < area.x || north < area.y || east >= area.x + area.width || north >= area.y + area.height) continue;
        const down = window.rows - 1 - Math.round((north - window.y) / window.spacing);
        const here = weights[down * window.columns + Math.round((east - window.x) / window.spacing)];
        if (draw(2) >= homes.reduce((sum, [layer, share]) => sum + share * (here[layer] ?? 0), 0)) continue;
        asset.push(index);
        variant.push(Math.floor(2 * draw(3)));
        x.push(east);
        y.push(north);
        yaw.push(360 * draw(4));
        scale.push(0.6 + 0.6 * draw(5));
      }
    }
  }
  return { count: asset.length, asset, variant, x, y, yaw, scale };
}
