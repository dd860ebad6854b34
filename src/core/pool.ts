import { type ErrorData, errorFromData } from './errors.js';
import type { Codecs, Host, WorkerPort } from './host.js';
import type { Numbers } from './kernel.js';
import { mapArrays } from './plain-data.js';

/** Work that can run on any thread: a pure function of plain data. Large inputs should lie in shared memory. */
export interface Job<Input, Output> {
  readonly name: string;
  run(input: Input, codecs: Codecs): Output | Promise<Output>;
}

export interface Request {
  readonly name: string;
  readonly input: unknown;
}

type Reply = { readonly output: unknown } | { readonly error: unknown } | { readonly badInput: ErrorData };

interface Task extends Request {
  resolve(output: never): void;
  reject(error: unknown): void;
}

/** With the tasks that it has been given, in the order in which it answers. */
type Worker = { readonly port: WorkerPort; readonly tasks: Task[] };

function give({ port, tasks }: Worker, task: Task): void {
  port.post({ name: task.name, input: task.input });
  tasks.push(task);
}

/** Lets timers, signals and progress bars run during long work. */
export function breathe(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, 0));
}

function sharedCopy(values: Numbers): Numbers {
  if (values.buffer instanceof SharedArrayBuffer) return values;
  const buffer = new SharedArrayBuffer(values.byteLength);
  new Uint8Array(buffer).set(new Uint8Array(values.buffer, values.byteOffset, values.byteLength));
  return new (values.constructor as new (buffer: SharedArrayBuffer) => Numbers)(buffer);
}

/** Runs jobs on `threads` workers, or on the calling thread if that is one or the host has no workers. */
export class Pool {
  readonly threads: number;
  private readonly workers: Worker[] = [];
  private readonly waiting: Task[] = [];
  private failure?: Error;

  constructor(
    private readonly host: Host,
    threads: number,
    /** Keeps the calling thread free even with one thread. */
    isAside: boolean = false,
  ) {
    this.threads = host.startWorker ? threads : 1;
    for (let i = 0; (this.threads > 1 || isAside) && host.startWorker && i < threads; i++) {
      const worker: Worker = { port: host.startWorker(), tasks: [] };
      worker.port.listen((reply) => this.finish(worker, reply as Reply), this.fail.bind(this));
      this.workers.push(worker);
    }
  }

  /** Whether a worker has died, after which it runs nothing. */
  get isBroken(): boolean {
    return this.failure !== undefined;
  }

  /** Plain data with its arrays moved to shared memory, if workers will read it. */
  share<Data>(data: Data): Data {
    return this.workers.length === 0 ? data : mapArrays(data, sharedCopy);
  }

  /** Gives a job to the first `count` workers at once, and waits for none: the caller does whatever they do not. */
  offer(name: string, input: unknown, count: number): void {
    if (this.failure) return;
    for (const worker of this.workers.slice(0, count)) give(worker, { name, input, resolve() {}, reject() {} });
  }

  /**
   * A background job is for when the calling thread is too busy to hand out work. It joins a worker's queue at once,
   * and keeps to half of the workers, so that the rest stay free and need not compile its code.
   */
  async run<Input, Output>(job: Job<Input, Output>, input: Input, isBackground: boolean = false): Promise<Output> {
    if (this.workers.length === 0) await breathe();
    if (this.failure) throw this.failure;
    if (this.workers.length === 0) return job.run(input, this.host.codecs);
    return new Promise((resolve, reject) => {
      const task = { name: job.name, input, resolve, reject };
      const half = this.workers.slice(this.workers.length >> 1);
      if (isBackground) return give(half.sort((a, b) => a.tasks.length - b.tasks.length)[0], task);
      this.waiting.push(task);
      this.dispatch();
    });
  }

  /** Runs a job once on each worker, ahead of all that is asked for later. */
  async broadcast<Input>(job: Job<Input, unknown>, input: Input): Promise<void> {
    if (this.failure) throw this.failure;
    const ask = (worker: Worker): Promise<unknown> =>
      new Promise((resolve, reject) => give(worker, { name: job.name, input, resolve, reject }));
    await Promise.all(this.workers.map(ask));
  }

  /** The job's results in the order of `inputs`. Only a few are held at once, however many there are. */
  async *stream<Input, Output>(job: Job<Input, Output>, inputs: readonly Input[]): AsyncGenerator<Output> {
    const ahead = this.threads === 1 ? 1 : this.threads + 2;
    const results: Promise<Output>[] = [];
    for (let next = 0; next < inputs.length || results.length > 0; ) {
      while (next < inputs.length && results.length < ahead) {
        const result = this.run(job, inputs[next++]);
        // A failure is reported when its turn comes.
        result.catch(() => undefined);
        results.push(result);
      }
      yield await (results.shift() as Promise<Output>);
    }
  }

  async close(): Promise<void> {
    this.fail(new Error('The workers were stopped.'));
    await Promise.all(this.workers.map(({ port }) => port.close()));
  }

  private dispatch(): void {
    for (const worker of this.workers)
      if (worker.tasks.length === 0 && this.waiting.length > 0) give(worker, this.waiting.shift() as Task);
  }

  private finish({ tasks }: Worker, reply: Reply): void {
    const task = tasks.shift();
    this.dispatch();
    if ('error' in reply) task?.reject(reply.error);
    else if ('badInput' in reply) task?.reject(errorFromData(reply.badInput));
    else task?.resolve(reply.output as never);
  }

  private fail(error: Error): void {
    this.failure ??= error;
    for (const task of [...this.workers.flatMap(({ tasks }) => tasks.splice(0)), ...this.waiting.splice(0)])
      task.reject(error);
  }
}
