import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { compileOnnx } from '../../src/learn/graph/onnx.js';
import { input } from '../../src/learn/graph/tensor.js';
import { openRuntime } from '../../src/node/onnx-runtime.js';
import { ROOT } from '../support/programs.js';

const installed = readdirSync(join(ROOT, 'node_modules/onnxruntime-node/bin'), { recursive: true }).join();
const lacksCuda = process.platform === 'linux' && process.arch === 'x64' && !installed.includes('providers_cuda');

it.skipIf(!lacksCuda)("says how to get CUDA's provider when it is missing", async () => {
  const runtime = await openRuntime('cuda', 1);
  await expect(runtime(compileOnnx({ y: input('x', [1]) }))).rejects.toThrow(
    /without --ignore-scripts\. Try --device cpu/,
  );
});
