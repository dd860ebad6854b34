import { lstatSync, mkdirSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { type FileHandle, lstat, mkdir, open, readdir, readFile, rm } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import * as z from 'zod';
import { InputError } from '../core/errors.js';
import type { Output, OutputFile } from '../export/output.js';
import { digestOfFile } from './file-digest.js';
import { codeOf, makeFolder, pathError, SAFE_NAME } from './files.js';
import { renamePatientlySync } from './rename.js';

const MANIFEST = '.verdure-files.json';
const MANIFEST_VERSION = 1;
const STAGING = /^\.verdure-staging-(\d+)-\d+$/;

/** The digests of what Verdure wrote under each name: two while a new build is replacing an old one. */
const manifestSchema = z.object({
  version: z.number(),
  files: z.record(z.string().regex(SAFE_NAME), z.array(z.string())),
});
type Digests = Record<string, string[]>;

let builds = 0;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

async function readManifest(folder: string): Promise<Digests> {
  const path = join(folder, MANIFEST);
  const text = await readFile(path, 'utf8').catch((error) =>
    codeOf(error) === 'ENOENT' ? undefined : Promise.reject(error),
  );
  if (text === undefined) return {};
  const parsed = await Promise.resolve(text)
    .then(JSON.parse)
    .catch(() => undefined);
  if (parsed?.version > MANIFEST_VERSION)
    throw new InputError(`${folder} was built by a newer Verdure. Upgrade, or choose another folder.`);
  const manifest = manifestSchema.safeParse(parsed);
  if (!manifest.success)
    throw new InputError(
      `${path} is damaged, so Verdure cannot tell which files there are its own. Choose another folder.`,
    );
  return manifest.data.files;
}

/**
 * A build's folder. Files are written to a staging folder and moved in together, so a failed build changes nothing.
 * Only files whose content is still what Verdure wrote are ever replaced or removed.
 */
export class BuildFolder implements Output {
  private readonly written: Digests = {};
  private readonly handles: Set<FileHandle> = new Set();

  private constructor(
    readonly folder: string,
    readonly staging: string,
    private readonly before: Digests,
    private readonly wasCreated: boolean,
  ) {}

  static async open(folder: string): Promise<BuildFolder> {
    try {
      const created = await makeFolder(folder);
      const before = await readManifest(folder);
      for (const name of await readdir(folder)) {
        const pid = STAGING.exec(name)?.[1];
        if (pid && !isRunning(Number(pid))) await rm(join(folder, name), { recursive: true, force: true });
      }
      const staging = join(folder, `.verdure-staging-${process.pid}-${builds++}`);
      await mkdir(staging, { recursive: true });
      return new BuildFolder(folder, staging, before, created);
    } catch (error) {
      throw pathError(error, folder);
    }
  }

  /** Takes these files for the last build's too, so that this one replaces or removes them. */
  adopt(digests: ReadonlyMap<string, readonly string[]>): void {
    for (const [name, own] of digests)
      this.before[name] = [...(Object.hasOwn(this.before, name) ? this.before[name] : []), ...own];
  }

  /** Leaves these files of the last build alone, since this one has them as tiles. */
  disown(isTile: (name: string) => boolean): void {
    for (const name of Object.keys(this.before)) if (isTile(name)) delete this.before[name];
  }

  /** The staging folders of other builds that are running in this folder. */
  async rivals(): Promise<string[]> {
    const paths = (await readdir(this.folder))
      .filter((name) => STAGING.test(name))
      .map((name) => join(this.folder, name));
    return paths.filter((path) => path !== this.staging);
  }

  holds(name: string): boolean {
    return Object.hasOwn(this.written, name);
  }

  /** Refuses if any of these names is taken by something that is not Verdure's. */
  async claim(names: readonly string[]): Promise<void> {
    const taken: string[] = [];
    for (const name of names) if ((await this.ownerOf(name)) === 'user') taken.push(name);
    if (taken.length === 0) return;
    const list = taken.slice(0, 5).join(', ') + (taken.length > 5 ? ` and ${taken.length - 5} more` : '');
    throw new InputError(
      `${this.folder} holds ${list}, which Verdure did not write or which changed since. Move ${taken.length > 1 ? 'them' : 'it'}, or choose another folder.`,
    );
  }

  async create(name: string): Promise<OutputFile> {
    const path = join(this.staging, 'new', name);
    await mkdir(dirname(path), { recursive: true });
    const handle = await open(path, 'w');
    this.handles.add(handle);
    let end = 0;
    return {
      async write(bytes: Uint8Array, position: number = end): Promise<void> {
        end = Math.max(end, position + bytes.length);
        for (let done = 0; done < bytes.length; )
          done += (await handle.write(bytes, done, bytes.length - done, position + done)).bytesWritten;
      },
      close: async (): Promise<void> => {
        this.handles.delete(handle);
        await handle.close();
        this.written[name] = [await digestOfFile(path)];
      },
    };
  }

  /** Moves the new files in and the old build's out, and returns the new names. */
  async commit(): Promise<string[]> {
    const names = Object.keys(this.written).sort();
    await this.claim(names);
    const old: string[] = [];
    for (const name of Object.keys(this.before))
      if (Object.hasOwn(this.written, name) || (await this.ownerOf(name)) === 'verdure') old.push(name);

    // Nothing below yields, so no signal handler can run between the moves.
    const during = Object.fromEntries(
      [...old, ...names].map((name) => [name, [...(this.before[name] ?? []), ...(this.written[name] ?? [])]]),
    );
    this.writeManifest(during);
    const moves = [
      ...old
        .filter((name) => lstatSync(join(this.folder, name), { throwIfNoEntry: false }))
        .map((name) => [join(this.folder, name), join(this.staging, 'old', name)]),
      ...names.map((name) => [join(this.staging, 'new', name), join(this.folder, name)]),
    ];
    let moved = 0;
    try {
      for (; moved < moves.length; moved++) {
        const [from, to] = moves[moved];
        mkdirSync(dirname(to), { recursive: true });
        renamePatientlySync(from, to, from.startsWith(this.staging) ? to : from);
      }
    } catch (error) {
      for (const [from, to] of moves.slice(0, moved).reverse()) renamePatientlySync(to, from);
      throw error;
    }
    this.writeManifest(Object.fromEntries(names.map((name) => [name, this.written[name]])));
    removeEmptyFolders(this.folder, old);
    return names;
  }

  /** Removes the staging folder, and the build's folder too if this made it and nothing came of it. */
  async close(): Promise<void> {
    await Promise.allSettled([...this.handles].map((handle) => handle.close()));
    rmSync(this.staging, { recursive: true, force: true, maxRetries: 5 });
    if (this.wasCreated) removeIfEmpty(this.folder);
  }

  private async ownerOf(name: string): Promise<'nobody' | 'verdure' | 'user'> {
    const path = join(this.folder, name);
    // A link or a file where a subfolder belongs would lead the write elsewhere.
    const parent = name.includes('/') ? await lstat(dirname(path)).catch(() => undefined) : undefined;
    if (parent && !parent.isDirectory()) return 'user';
    const status = await lstat(path).catch(() => undefined);
    if (!status) return 'nobody';
    return status.isFile() && Object.hasOwn(this.before, name) && this.before[name].includes(await digestOfFile(path))
      ? 'verdure'
      : 'user';
  }

  private writeManifest(files: Digests): void {
    const temporary = join(this.staging, MANIFEST);
    writeFileSync(temporary, `${JSON.stringify({ version: MANIFEST_VERSION, files }, null, 1)}\n`);
    renamePatientlySync(temporary, join(this.folder, MANIFEST));
  }
}

/** Removes the folders of these files, and those above them, as far as they are empty. */
export function removeEmptyFolders(root: string, names: readonly string[]): void {
  const above = (name: string): string[] =>
    name.includes('/') ? [posix.dirname(name), ...above(posix.dirname(name))] : [];
  for (const name of [...new Set(names.flatMap(above))].sort().reverse()) removeIfEmpty(join(root, name));
}

function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // It holds something, so it stays.
  }
}
