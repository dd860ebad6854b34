// A walk with no end, over mountains that a trained network makes as they come into sight.
import { wrap } from 'comlink';
import { type Quality, WorldView } from 'verdure/three';
import { ASSETS } from './cover.js';
import type { GroundWorker } from './worker.js';

const options = new URLSearchParams(location.search);
const canvas = document.querySelector('canvas') as HTMLCanvasElement;
const status = document.querySelector('output') as HTMLOutputElement;
const number = (name: string, otherwise: number): number => Number(options.get(name) ?? otherwise);
let strolling = false;

const view: WorldView = new WorldView(canvas, {
  quality: (options.get('quality') ?? undefined) as Quality | undefined,
  plants: options.get('plants') !== 'none',
  onFrame(seconds: number): void {
    if (strolling) view.controls.travel(1, 0, 0, seconds);
    const { x, y, z } = view.controls.pose;
    if (view.landscape.provider) status.value = `${x.toFixed(0)} m east, ${y.toFixed(0)} m north, ${z.toFixed(0)} m up`;
  },
});

const ground = wrap<GroundWorker>(new Worker(new URL('worker.js', import.meta.url), { type: 'module' }));
const heightRange = await ground
  .open({ landform: options.get('landform') ?? 'alps', seed: number('seed', 1), scale: 0.35 })
  .catch((error: Error) => {
    status.value = error.message;
    throw error;
  });

// A provider with no size is endless.
void view.setWorld({
  heightRange,
  assets: ASSETS,
  window: (area) => ground.window(area),
  instances: (area, { classes }) => ground.instances(area, classes),
  grow: (plant, how) => ground.grow(plant, how),
});
view.controls.walkAt(number('x', 0), number('y', 0), 30);
canvas.focus();

addEventListener('keydown', ({ code }) => {
  if (code === 'KeyF') view.controls.mode = view.controls.mode === 'fly' ? 'walk' : 'fly';
  if (code !== 'Enter') return;
  strolling = !strolling;
  if (strolling) view.set({ animate: true });
});
