import { createGrid } from '../../src/core/grid.js';
import { perlinMap } from '../../src/learn/evaluation/perlin.js';
import { compileOnnx } from '../../src/learn/graph/onnx.js';
import { nodeCodecs } from '../../src/node/codecs.js';
import { nodeFiles } from '../../src/node/files.js';
import { openRuntime } from '../../src/node/onnx-runtime.js';

export const runtime = await openRuntime('cpu', 1);
export const host = { files: nodeFiles(), codecs: nodeCodecs, cores: 1 };

export async function runOnce(outputs, inputs) {
  const session = await runtime(compileOnnx(outputs));
  const results = await session.run(inputs);
  await session.release();
  return results;
}

export function largestGap(first, second) {
  if (first.length !== second.length) throw new Error(`${first.length} values against ${second.length}`);
  return first.reduce((most, value, i) => Math.max(most, Math.abs(value - second[i])), 0);
}

/** Ridged ground with samples 90 m apart; tall, so that its southern strip holds whole crops. */
export function ridges(seed = 1, columns = 200, rows = 640) {
  const noise = perlinMap(seed, Math.max(columns, rows));
  const grid = createGrid(columns, rows);
  for (let i = 0; i < grid.data.length; i++)
    grid.data[i] = 2000 - 40 * Math.abs(noise.data[Math.floor(i / columns) * noise.columns + (i % columns)]);
  return { name: 'ridges.tif', landform: 'ridges', grid, size: [90 * (columns - 1), 90 * (rows - 1)] as const };
}
