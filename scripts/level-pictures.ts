// Draws the pictures of docs/sculpting.md and docs/levels.md. Run with: npx tsx scripts/level-pictures.ts [NAME...]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Recipe, Sketch, Stroke, World } from '../src/entries/index.js';
import { build, generate } from '../src/entries/node.js';
import { shaded, type Tint } from './hillshade.js';
import { writeSheet } from './picture-sheet.js';

const folder = mkdtempSync(join(tmpdir(), 'verdure-pictures-'));
const BARE = { scatter: { enabled: false } };

async function mapOf(recipe: Recipe | string, name: string): Promise<{ map: string; world: World }> {
  const { world } = await build(recipe, { out: join(folder, name), threads: 1 });
  return { map: join(folder, name, 'map.png'), world };
}

const PICTURES: Record<string, () => Promise<void>> = {
  async brushes(): Promise<void> {
    const path = (y: number, own: Partial<Stroke>): Stroke => ({
      brush: 'path',
      points: [
        [450, y],
        [2650, y + 100],
      ],
      ...own,
    });
    const strokes = [
      ...[
        path(2900, {}),
        path(2100, { action: 'lower' }),
        path(1300, { swarm: 200, cohesion: 0.1 }),
        path(400, { swarm: 8, cohesion: 0.9 }),
      ],
      { brush: 'grow', points: [[3550, 2900]] },
      { brush: 'grow', points: [[4400, 2900]], action: 'lower' },
      { brush: 'grow', points: [[5100, 2900]], steps: 24 },
      { brush: 'wander', points: [[3500, 500]], seed: 3 },
    ].map((stroke) => ({ radius: 300, ...stroke }) as Stroke);
    const off = {
      erosion: { enabled: false },
      refine: { enabled: false },
      detail: { roughness: 0 },
      water: { rivers: 0, lakes: 'none' },
    } as const;
    const world = await generate({
      size: [5600, 3400],
      simulation: 65,
      base: { type: 'flat', height: 200 },
      ...off,
      strokes,
    });
    await writeSheet(
      'brushes',
      [await shaded(world.window({ x: 0, y: 0, width: 5600, height: 3400, spacing: 4 }))],
      1,
      1400,
      850,
    );
  },
  async sketch(): Promise<void> {
    const sketch: Sketch[] = [
      {
        paint: 'land',
        points: [
          [1200, 1200],
          [600, 2500],
        ],
        radius: 500,
      },
      {
        paint: 'sea',
        points: [
          [8000, 4000],
          [5500, 4300],
        ],
        radius: 400,
      },
      {
        paint: 'fault',
        points: [
          [1500, 6000],
          [4000, 6900],
          [6000, 6700],
        ],
        radius: 700,
      },
      { paint: 'biome', biome: 'desert', points: [[4000, 2300]], radius: 700 },
    ];
    const island = { simulation: 385, resolution: 769, ...BARE };
    await writeSheet(
      'sketch',
      [(await mapOf(island, 'before')).map, (await mapOf({ ...island, sketch }, 'after')).map],
      2,
      700,
    );
  },
  async 'mountain-road'(): Promise<void> {
    const world = await generate({
      size: 2000,
      simulation: 257,
      base: { type: 'noise', shape: 'none', floor: 900, height: 330, plains: 0.15 },
      water: { width: 2 },
      sites: [
        { name: 'village', altitude: [900, 930], slope: 15, radius: 40 },
        { name: 'pass', altitude: [1130, 1230], slope: 40, radius: 16 },
      ],
      roads: [{ between: ['village', 'pass'], grade: 9, layer: 'sand' }],
      ...BARE,
    });
    const [xs, ys] = [0, 1].map((axis) => world.roads.flatMap(({ points }) => points.map((point) => point[axis])));
    const [x, y] = [xs, ys].map((values) => Math.max(0, Math.min(...values) - 90));
    const [width, height] = [Math.min(2000, Math.max(...xs) + 90) - x, Math.min(2000, Math.max(...ys) + 90) - y];
    const view = world.window({ x, y, width, height, spacing: Math.max(width, height) / 1100 });
    const paved: Tint = (i) => [0.95 + 0.0012 * view.layers.sand[i], 1, 0.93 - 0.0016 * view.layers.sand[i]];
    await writeSheet('mountain-road', [await shaded(view, paved)], 1, view.columns, view.rows);
  },
  async skirmish(): Promise<void> {
    const { world } = await build('skirmish', {
      out: join(folder, 'skirmish'),
      threads: 1,
      set: ['scatter.enabled=false'],
    });
    const area = { x: 0, y: 0, width: 2048, height: 2048 };
    const [view, passable] = [world.window(area), world.passable(area)];
    const ramps = world.roads.flatMap(({ kind, points }) => (kind === 'ramp' ? points : []));
    const onRamp = new Set(
      ramps.flatMap(([x, y]) =>
        [-1, 0, 1].flatMap((down) =>
          [-1, 0, 1].map((across) => (1024 - Math.round(y / 2) + down) * 1025 + Math.round(x / 2) + across),
        ),
      ),
    );
    const tint: Tint = (i) => (onRamp.has(i) ? [1.3, 0.85, 0.2] : passable[i] ? [1, 1, 1] : [1.15, 0.68, 0.64]);
    await writeSheet('skirmish', [join(folder, 'skirmish', 'map.png'), await shaded(view, tint)], 2, 700);
  },
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PICTURES)) await PICTURES[name]();
rmSync(folder, { recursive: true });
