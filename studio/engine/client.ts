import { type Endpoint, type Remote, wrap } from 'comlink';
import { pluginQuery } from '../plugins.js';
import type { Engine } from './engine.js';

/** A call's worker died under it. Whoever listens for crashes does the work again. */
export class WorkerLost extends Error {
  override readonly name: string = 'WorkerLost';
  override readonly message: string =
    'A worker stopped, or could not be loaded. Check that the studio’s server runs, and try again.';
}

interface Running {
  readonly worker: Worker;
  readonly remote: Remote<Engine>;
  readonly waiting: Set<(error: Error) => void>;
}

/** A worker hears nothing while it loads plug-ins, so messages wait until it says that it is ready. */
function endpointOf(worker: Worker): Endpoint {
  let held: [unknown, Transferable[]][] | undefined = [];
  worker.addEventListener('message', ({ data }) => {
    if (data !== 'ready') return;
    for (const call of held ?? []) worker.postMessage(...call);
    held = undefined;
  });
  return {
    postMessage: (message, transfer = []) =>
      held ? held.push([message, transfer]) : worker.postMessage(message, transfer),
    addEventListener: worker.addEventListener.bind(worker),
    removeEventListener: worker.removeEventListener.bind(worker),
  };
}

/** A worker that starts on first use, and again after a crash. */
export class EngineClient {
  onCrash?: () => void;
  private running?: Running;

  constructor(private readonly role: string) {}

  call<Result>(work: (engine: Remote<Engine>) => Promise<Result>): Promise<Result> {
    this.running ??= this.start();
    const running = this.running;
    return new Promise((resolve, reject) => {
      running.waiting.add(reject);
      work(running.remote)
        // A WebAssembly trap leaves the kernels' memory in an unknown state.
        .then(resolve, (error) => (error?.name === 'RuntimeError' ? this.lose(running) : reject(error)))
        .finally(() => running.waiting.delete(reject));
    });
  }

  /** Ends the worker, which alone frees all its memory. No call may be under way. */
  close(): void {
    this.running?.worker.terminate();
    this.running = undefined;
  }

  private start(): Running {
    const name = `verdure-${this.role}-${Math.random()}`;
    const worker = new Worker(new URL(`engine-worker.js${pluginQuery}`, import.meta.url), { type: 'module', name });
    const running = { worker, remote: wrap<Engine>(endpointOf(worker)), waiting: new Set<(error: Error) => void>() };
    worker.addEventListener('error', (event) => {
      event.preventDefault();
      this.lose(running);
    });
    worker.addEventListener('message', ({ data }) => {
      if (data === 'locked') void navigator.locks.request(name, () => this.lose(running));
    });
    return running;
  }

  private lose(running: Running): void {
    if (running !== this.running) return;
    this.running = undefined;
    running.worker.terminate();
    for (const reject of running.waiting) reject(new WorkerLost());
    this.onCrash?.();
  }
}

/** Makes the true world and the download. */
export const finalEngine: EngineClient = new EngineClient('final');
/** Makes drafts, which must never wait behind the true world. */
export const draftEngine: EngineClient = new EngineClient('draft');
/** Does what may wait: galleries and plants. */
export const spareEngine: EngineClient = new EngineClient('spare');
