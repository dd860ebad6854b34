import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import type { Host, WorkerPort } from '../core/host.js';
import { nodeCodecs } from './codecs.js';
import { diskStore } from './disk-store.js';
import { nodeFiles } from './files.js';
import { packageUrl } from './package-url.js';

export function portOf(script: URL): WorkerPort {
  // The parent's own flags, such as --input-type or a loader, may not suit a worker.
  const worker = new Worker(script, { execArgv: [] });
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
    startWorker: () => portOf(packageUrl('dist/bundles/node-worker.cjs')),
    decodePicture: async (source) => (await import('./decode-picture.js')).decodeWithSharp(source, folder),
  };
}
