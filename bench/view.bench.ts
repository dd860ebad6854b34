import { PerspectiveCamera } from 'three';
import { findChromium } from '../src/build/view/chromium.js';
import { drawPictures } from '../src/build/view/pictures.js';
import { generate } from '../src/entries/node.js';
import { Landscape } from '../src/three/landscape.js';
import { Navigator } from '../src/three/navigator.js';
import type { World } from '../src/world/world.js';
import { type Benchmark, median } from './measure.js';

/** What is drawn depends on the frame's shape and not on its size, so a small one will do. */
const FRAME = { width: 160, height: 90 };

/** The middle of the thickest woods. */
function deepInWoods(world: World): { x: number; y: number } {
  const { layers, columns, rows, spacing } = world.window({
    x: 0,
    y: 0,
    width: world.size[0],
    height: world.size[1],
    spacing: 64,
  });
  const woods = (at: number): number =>
    [-2, -1, 0, 1, 2].reduce((sum, step) => sum + layers.forest[at + step] + layers.forest[at + step * columns], 0);
  const best = layers.forest.reduce((most, _, at) => (woods(at) > (woods(most) || 0) ? at : most), 0);
  return { x: (best % columns) * spacing, y: (rows - 1 - Math.floor(best / columns)) * spacing };
}

async function scriptTime(world: World, { x, y }: { x: number; y: number }): Promise<number> {
  const [landscape, camera] = [new Landscape(), new PerspectiveCamera(50, 16 / 9)];
  const navigator = new Navigator(camera, landscape, () => {});
  void landscape.setWorld(world);
  navigator.enter(world, true);
  navigator.walkAt(x, y);
  do {
    navigator.apply();
    landscape.stream(camera);
    await new Promise((turn) => setTimeout(turn, 50));
  } while (landscape.pending > 0);
  const times = Array.from({ length: 300 }, () => {
    const start = performance.now();
    navigator.travel(1, 0, 0, 1 / 60);
    landscape.stream(camera);
    return performance.now() - start;
  });
  landscape.dispose();
  return median(times);
}

export const run: Benchmark = async (report, skip) => {
  const world = await generate('island');
  const woods = deepInWoods(world);
  report({
    name: 'choosing chunks and plants, a frame of a walk in woods',
    value: await scriptTime(world, woods),
    unit: 'ms',
  });
  try {
    findChromium();
  } catch {
    return skip('counting triangles needs Chromium');
  }
  const [whole, walking] = await drawPictures(world, [
    FRAME,
    { ...FRAME, walk: true, pose: { ...woods, z: 0, heading: 0, pitch: 0 } },
  ]);
  report({ name: 'the default view: triangles', value: whole.triangles / 1e6, unit: 'million', atMost: 2 });
  report({ name: 'the default view: draw calls', value: whole.calls, unit: '', atMost: 300 });
  report({ name: 'eye level in woods: triangles', value: walking.triangles / 1e6, unit: 'million' });
  report({ name: 'eye level in woods: draw calls', value: walking.calls, unit: '' });
};
