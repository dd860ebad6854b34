import { InputError, MissingFileError } from '../core/errors.js';
import { plainPath } from '../core/files.js';
import type { ByteSource, Files, Host, WorkerPort } from '../core/host.js';
import { portableCodecs } from '../core/portable-codecs.js';

/** The files that a recipe names, by path. */
export type FileTable = Readonly<Record<string, Blob | Uint8Array | ArrayBuffer>>;

/** Bundlers copy a file along only if its whole path is written out like this. */
const ASSETS: Readonly<Record<string, () => URL>> = {
  'models/alps-dcgan.model': () => new URL('../../assets/models/alps-dcgan.model', import.meta.url),
};

/** Reads only the files that it is given, so a recipe from elsewhere can reach nothing else. */
export function tableFiles(table: FileTable): Files {
  // Recipes from Windows have backslashes, and files from macOS may spell "é" as two characters.
  const plain = (path: string): string => plainPath(path.normalize());
  return {
    async open(path: string): Promise<ByteSource> {
      const key = Object.hasOwn(table, path) ? path : Object.keys(table).find((name) => plain(name) === plain(path));
      if (key === undefined)
        throw new MissingFileError(`${path}: there is no such file among those given in the files option`, {
          file: path,
        });
      const blob = new Blob([table[key] as BlobPart]);
      const read = async (offset: number, length: number): Promise<Uint8Array> =>
        new Uint8Array(await blob.slice(offset, offset + length).arrayBuffer());
      return {
        name: path,
        length: blob.size,
        modified: (table[key] as Partial<File>).lastModified,
        read,
        close: () => Promise.resolve(),
      };
    },
    async list(path: string): Promise<string[] | undefined> {
      const prefix = `${plain(path).replace(/\/$/, '')}/`;
      const inside = Object.keys(table)
        .map(plain)
        .filter((name) => name.startsWith(prefix) && !name.includes('/', prefix.length));
      return inside.length > 0 ? inside.sort() : undefined;
    },
    async asset(name: string): Promise<Uint8Array> {
      const url = ASSETS[name]();
      if (url.protocol === 'file:')
        throw new InputError(`${name} ships as a file; in Node, import generate from "verdure/node" to use it`);
      const response = await fetch(url);
      if (!response.ok) throw new Error(`${url} could not be loaded: HTTP ${response.status}`);
      return new Uint8Array(await response.arrayBuffer());
    },
  };
}

export function portOfWorker(worker: Worker): WorkerPort {
  return {
    post: (message, transfer = []) => worker.postMessage(message, transfer),
    listen(onMessage: (message: unknown) => void, onError: (error: Error) => void): void {
      worker.onmessage = ({ data }: MessageEvent): void => onMessage(data);
      worker.onerror = ({ message }: ErrorEvent): void =>
        onError(new Error(message ?? 'A worker could not be loaded; threads: 1 needs none.'));
    },
    close: async () => worker.terminate(),
  };
}

function startWorker(): WorkerPort {
  // Bundlers recognise this exact form and bundle the worker too.
  return portOfWorker(new Worker(new URL('../entries/browser-worker.js', import.meta.url), { type: 'module' }));
}

/** Workers need shared memory, which a page has only if it is cross-origin isolated. */
export function browserHost(files: FileTable = {}): Host {
  const cores = globalThis.navigator?.hardwareConcurrency ?? 1;
  return {
    files: tableFiles(files),
    codecs: portableCodecs,
    cores,
    startWorker: globalThis.crossOriginIsolated ? startWorker : undefined,
  };
}
