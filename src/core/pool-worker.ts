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

let answered: Promise<void> = Promise.resolve();

/** The worker's side: answers a pool's request, after those that came before it. */
export function answer(...call: Parameters<typeof answerNow>): Promise<void> {
  answered = answered.then(() => answerNow(...call));
  return answered;
}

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
