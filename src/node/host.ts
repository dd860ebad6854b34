import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import type { Host, WorkerPort } from '../core/host.js';
import { nodeCodecs } from './codecs.js';
import { diskStore } from './disk-store.js';
import { nodeFiles } from './files.js';

function startWorker(): WorkerPort {
  // The parent's own flags, such as --input-type or a loader, may not suit a worker.
  const worker = new Worker(new URL('../../dist/entries/node-worker.js', import.meta.url), { execArgv: [] });
  return {
    post: (message, transfer) => worker.postMessage(message, transfer),
    listen(onMessage: (message: unknown) => void, onError: (error: Error) => void): void {
      worker.on('message', onMessage).on('error', onError);
      worker.on('exit', () => onError(new Error('A worker thread stopped.')));
    },
    close: async () => void (await worker.terminate()),
  };
}

/** Paths are relative to `folder`. `onUse` hears of each path that is asked for. */
export function nodeHost(folder: string = '.', onUse?: (path: string) => void): Host {
  return {
    files: nodeFiles(folder, onUse),
    codecs: nodeCodecs,
    store: diskStore(),
    cores: availableParallelism(),
    startWorker,
  };
}
