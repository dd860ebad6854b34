import { InputError } from 'verdure';
import {
  type ByteSource,
  type FileStatus,
  type Files,
  type Host,
  joinBytes,
  LARGEST_READ,
  MissingFileError,
  portableCodecs,
  portOfWorker,
  tableFiles,
  type WorkerPort,
} from 'verdure/internal';
import { apiUrl, ask, request } from '../state/storing/server.js';
import type { FileSet } from './file-set.js';

const BYTES_A_REQUEST = LARGEST_READ / 2;
const assets = new Map<string, Uint8Array>();

async function bytesAt(url: URL): Promise<Uint8Array> {
  return new Uint8Array(await (await request(url)).arrayBuffer());
}

async function asset(name: string): Promise<Uint8Array> {
  const bytes = assets.get(name) ?? (await bytesAt(new URL(`assets/${name}`, import.meta.url)));
  assets.set(name, bytes);
  return bytes;
}

async function openOnServer(project: string, path: string): Promise<ByteSource> {
  const status = await ask<FileStatus>(apiUrl('status', { project, path }));
  if (!('length' in status)) throw new InputError(`${path}: it is a folder`, { file: path });
  const read = async (start: number, length: number): Promise<Uint8Array> => {
    const parts: Uint8Array[] = [];
    for (let offset = start, end = Math.min(start + length, status.length); offset < end; offset += BYTES_A_REQUEST)
      parts.push(
        await bytesAt(apiUrl('file', { project, path, offset, length: Math.min(BYTES_A_REQUEST, end - offset) })),
      );
    return joinBytes(parts);
  };
  return { name: path, length: status.length, read, close: () => Promise.resolve() };
}

async function listOnServer(project: string, path: string): Promise<string[] | undefined> {
  const status = await ask<FileStatus>(apiUrl('status', { project, path }));
  return 'files' in status ? [...status.files] : undefined;
}

function filesOf({ blobs, fromServer }: FileSet): Files {
  const dropped = tableFiles(blobs);
  return {
    asset,
    async open(path: string): Promise<ByteSource> {
      if (Object.hasOwn(blobs, path)) return dropped.open(path);
      if (fromServer) return openOnServer(fromServer, path);
      throw new MissingFileError(
        `${path}: the studio does not have this file. Drop it on the studio, together with any recipe that names it`,
        { file: path },
      );
    },
    list: async (path) =>
      (await dropped.list(path)) ??
      (fromServer && !Object.hasOwn(blobs, path) ? listOnServer(fromServer, path) : undefined),
  };
}

function startWorker(): WorkerPort {
  return portOfWorker(new Worker(new URL('pool-worker.js', import.meta.url), { type: 'module' }));
}

export function studioHost(files: FileSet): Host {
  return {
    files: filesOf(files),
    codecs: portableCodecs,
    cores: navigator.hardwareConcurrency,
    startWorker: crossOriginIsolated ? startWorker : undefined,
  };
}
