import { limitFunction } from 'p-limit';
import { errorData, InputError } from './errors.js';
import type { Codecs, WorkerPort } from './host.js';
import type { Job, Request } from './pool.js';

function movableBuffers(value: unknown): ArrayBuffer[] {
  if (!ArrayBuffer.isView(value))
    return typeof value === 'object' && value ? Object.values(value).flatMap(movableBuffers) : [];
  const { buffer } = value;
  // A view of part of a buffer may share it with others, so that is copied instead.
  return buffer instanceof ArrayBuffer && value.byteLength === buffer.byteLength ? [buffer] : [];
}

/** The worker's side: answers a pool's request, after those that came before it. */
export const answer: typeof answerNow = limitFunction(answerNow, { concurrency: 1 });

async function answerNow(
  request: unknown,
  jobs: readonly Job<never, unknown>[],
  codecs: Codecs,
  post: WorkerPort['post'],
): Promise<void> {
  const { name, input } = request as Request;
  try {
    const job = jobs.find((known) => known.name === name);
    if (!job) throw new Error(`The worker has no job "${name}".`);
    const output = await job.run(input as never, codecs);
    post({ output }, [...new Set(movableBuffers(output))]);
  } catch (error) {
    post(error instanceof InputError ? { badInput: errorData(error) } : { error });
  }
}
