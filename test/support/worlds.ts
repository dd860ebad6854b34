import { loadRecipe } from '../../src/build/load-recipe.js';
import { Pool } from '../../src/core/pool.js';
import { sizeOf, windowOver } from '../../src/core/window.js';
import { nodeHost } from '../../src/node/host.js';
import { planWorld } from '../../src/world/plan/plan.js';
import { withSession } from '../../src/world/session.js';
import { createWorld } from '../../src/world/world.js';
import { runWorldPass } from '../../src/world/world-pass.js';

/** A world with its inner layers, on one thread and with no cache. */
export async function inspectWorld(recipe, set: string[] = []) {
  const loaded = await loadRecipe(recipe, set);
  const warnings: string[] = [];
  const options = { threads: 1, cache: false, onWarning: (message) => warnings.push(message) };
  return withSession(nodeHost(loaded.folder), options, async (session) => {
    const plan = await planWorld(loaded.recipe, session);
    const pass = await runWorldPass(plan, session);
    const world = createWorld(plan, pass);
    const whole = (resolution = plan.recipe.resolution) => {
      const window = windowOver(plan.recipe.size, resolution);
      const [width, height] = sizeOf(window);
      return world.window({ x: 0, y: 0, width, height, spacing: window.spacing });
    };
    return { ...pass, plan, world, warnings, whole };
  });
}

/** What one stage needs to run alone. */
export function stageContext(size: [number, number], resolution: number) {
  const window = windowOver(size, resolution);
  const pool = new Pool(nodeHost(), 1);
  return { seed: 1, seaLevel: 0, window, size: sizeOf(window), pool, warn() {}, async progress() {} };
}

/** A grid of `height(x, y)`, in metres from the origin. */
export function gridOver({ columns, rows, spacing }, height: (x: number, y: number) => number) {
  const data = new Float32Array(columns * rows).map((_, i) =>
    height((i % columns) * spacing, (rows - 1 - Math.floor(i / columns)) * spacing),
  );
  return { columns, rows, data };
}

export function mean(values: ArrayLike<number>) {
  return Array.from(values).reduce((sum, value) => sum + value, 0) / values.length;
}

export function sameBytes(a: ArrayBufferView, b: ArrayBufferView) {
  return Buffer.from(a.buffer, a.byteOffset, a.byteLength).equals(Buffer.from(b.buffer, b.byteOffset, b.byteLength));
}
