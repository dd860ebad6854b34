// Reads a recipe's files in a worker of its own, whose memory is freed afterwards.
import type { Remote } from 'comlink';
import { EngineClient } from '../engine/client.js';
import type { Engine } from '../engine/engine.js';
import type { FileSet } from '../engine/file-set.js';
import type { Blobs } from './files/paths.js';
import type { Version } from './version.js';

type Files = Omit<FileSet, 'revision'>;

function inOwnWorker<Result>(work: (engine: Remote<Engine>) => Promise<Result>): Promise<Result> {
  const client = new EngineClient('check');
  return client.call(work).finally(() => client.close());
}

/** Throws what a generation would throw about the recipe's files. */
export function checkSources({ checked }: Version, files: Files): Promise<void> {
  return inOwnWorker((engine) => engine.check(checked, { ...files, revision: 0 }));
}

/** The files that the recipe names, with the sidecars that are read with them. */
export function sourceFilesOf({ checked }: Version, files: Files, mostBytes?: number): Promise<Blobs> {
  return inOwnWorker((engine) => engine.sourceFiles(checked, { ...files, revision: 0 }, mostBytes));
}
