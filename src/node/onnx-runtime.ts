import { InputError, messageOf } from '../core/errors.js';
import type { Arrays, OnnxRuntime, OnnxSession, Program } from '../learn/graph/onnx.js';
import { systemCodeOf } from './files.js';

type Library = typeof import('onnxruntime-node');

export type Device = 'cpu' | 'cuda' | 'dml' | 'coreml' | 'webgpu' | 'wasm';

async function loadLibrary(device: Device): Promise<Library> {
  // The native library reads this as it loads.
  process.env.ORT_DISABLE_TELEMETRY = '1';
  const name = device === 'wasm' ? 'onnxruntime-web' : 'onnxruntime-node';
  try {
    return await import(name);
  } catch (error) {
    const missing = systemCodeOf(error) === 'ERR_MODULE_NOT_FOUND';
    const cause = missing ? 'is not installed' : `did not load (${messageOf(error).split('\n')[0]})`;
    const fallback = device === 'wasm' ? '' : '\nWhere it has no build, install onnxruntime-web and add --device wasm.';
    throw new InputError(
      `Training needs ONNX Runtime, which ${cause}. Run: npm install --ignore-scripts ${name}${fallback}`,
    );
  }
}

/** The library's own errors give no remedy. */
const NEEDS: Partial<Record<Device, string>> = {
  webgpu: ' It needs a GPU, and on Linux the Vulkan loader and a driver.',
  cuda: ' It needs CUDA, cuDNN, and onnxruntime-node installed without --ignore-scripts.',
};

export async function openRuntime(device: Device, threads: number): Promise<OnnxRuntime> {
  const { InferenceSession, Tensor, env } = await loadLibrary(device);
  if (device === 'wasm') env.wasm.numThreads = threads;
  const options = {
    executionProviders: [device],
    intraOpNumThreads: threads,
    logSeverityLevel: 4 as const,
    // Threads spin within a step, as waking them is slow, but not after it, where they would starve the cutting of crops.
    extra: { session: { force_spinning_stop: '1' } },
  };
  return async ({ onnx, inputs }: Program): Promise<OnnxSession> => {
    const session = await InferenceSession.create(onnx, options).catch((error) => {
      if (device === 'cpu') throw error;
      const [cause] = messageOf(error).split('\n');
      throw new InputError(
        `ONNX Runtime cannot use the device "${device}" here (${cause}).${NEEDS[device] ?? ''} Try --device cpu.`,
      );
    });
    return {
      async run(arrays: Arrays): Promise<Arrays> {
        const feeds = Object.entries(inputs).map(([name, shape]) => [name, new Tensor('float32', arrays[name], shape)]);
        const results = await session.run(Object.fromEntries(feeds));
        return Object.fromEntries(Object.entries(results).map(([name, { data }]) => [name, data as Float32Array]));
      },
      release: () => session.release(),
    };
  };
}
