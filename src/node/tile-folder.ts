import { createHash } from 'node:crypto';
import { lstat, mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { InputError } from '../core/errors.js';
import type { TileResult } from '../export/tiling.js';
import { type BuildFolder, digestOf, removeEmptyFolders } from './build-folder.js';
import { SAFE_NAME } from './files.js';
import { PENDING, type TileEntry, type TileJournal } from './tile-journal.js';

const SET_ASIDE = '.verdure-replaced';

/**
 * The tiles in a build's folder. Each appears as soon as it is finished, and stays if the build stops. One that replaces
 * another waits beside the build until all are done, so the last good build stays whole until then.
 */
export class TileFolder {
  private readonly earlier: Map<string, TileEntry> = new Map();
  private readonly known: Map<string, string[]>;
  private readonly current: Map<string, TileEntry> = new Map();
  private readonly waiting: Set<string> = new Set();
  private readonly folders: Map<string, Promise<unknown>> = new Map();
  private writes: number = 0;

  constructor(
    private readonly build: BuildFolder,
    private readonly journal: TileJournal,
  ) {
    for (const entry of journal.entries) this.earlier.set(`${entry.id} ${entry.key}`, entry);
    this.known = journal.digests();
  }

  get finished(): number {
    return this.current.size;
  }

  /** The tile that was made from these inputs, if all its files are still whole. */
  async find(id: string, key: string): Promise<TileEntry | undefined> {
    const entry = this.earlier.get(`${id} ${key}`);
    if (!entry) return undefined;
    const waiting: string[] = [];
    for (const [name, digest] of Object.entries(entry.files)) {
      if ((await this.digestAt(name)) === digest) continue;
      if ((await this.digestAt(PENDING, name)) !== digest) return undefined;
      waiting.push(name);
    }
    for (const name of waiting) this.waiting.add(name);
    this.current.set(id, entry);
    return entry;
  }

  async add(id: string, key: string, { files, facts }: TileResult): Promise<TileEntry> {
    const stray = files.find(({ name }) => !SAFE_NAME.test(name));
    if (stray) throw new Error(`tile ${id} came with a file that does not belong in a build`);
    const digests = files.map(({ name, bytes }) => [name, createHash('sha256').update(bytes).digest('hex')]);
    const entry: TileEntry = { id, key, files: Object.fromEntries(digests), facts };
    const isTaken = await Promise.all(
      files.map(({ name }) => lstat(join(this.build.folder, name)).then(Boolean, () => false)),
    );
    await this.build.claim(
      files.filter(({ name }, index) => isTaken[index] && !this.known.has(name)).map(({ name }) => name),
    );
    // The journal comes first, so that no file of Verdure's is ever there without it.
    await this.journal.add(entry);
    for (const [index, { name, bytes }] of files.entries()) {
      if (isTaken[index] && (await this.digestAt(name)) === entry.files[name]) continue;
      const temporary = join(this.build.staging, `tile-${this.writes++}`);
      await writeFile(temporary, bytes);
      await this.move(temporary, isTaken[index] ? `${PENDING}/${name}` : name);
      if (isTaken[index]) this.waiting.add(name);
    }
    this.current.set(id, entry);
    return entry;
  }

  /** Moves the waiting tiles in and the last build's others out. Returns the files of this one, and those set aside. */
  async commit(): Promise<{ files: string[]; setAside: string[] }> {
    const { folder } = this.build;
    const entries = [...this.current.values()].sort((a, b) => (a.id < b.id ? -1 : 1));
    const files = new Set(entries.flatMap((entry) => Object.keys(entry.files)));
    const setAside: string[] = [];
    for (const name of this.waiting) {
      const found = await this.digestAt(name);
      if (found && !this.known.get(name)?.includes(found)) {
        await this.move(join(folder, name), `${SET_ASIDE}/${name}`);
        setAside.push(name);
      }
      // Clearing the last build's untiled files may have removed the folder.
      await mkdir(dirname(join(folder, name)), { recursive: true });
      await rename(join(folder, PENDING, name), join(folder, name));
    }
    const stale = [...this.known.keys()].filter((name) => !files.has(name) && !this.build.holds(name));
    for (const name of stale)
      if (this.known.get(name)?.includes((await this.digestAt(name)) ?? '')) await rm(join(folder, name));
    removeEmptyFolders(folder, stale);
    await this.journal.replace(entries);
    await rm(join(folder, PENDING), { recursive: true, force: true });
    return { files: [...files], setAside: setAside.map((name) => `${SET_ASIDE}/${name}`) };
  }

  private digestAt(...names: string[]): Promise<string | undefined> {
    return digestOf(join(this.build.folder, ...names)).catch(() => undefined);
  }

  private async move(from: string, name: string): Promise<void> {
    await this.prepare(name.split('/').slice(0, -1));
    await rename(from, join(this.build.folder, name));
  }

  /** Makes a folder once. A link in its path would lead the writes elsewhere, so it is refused. */
  private async prepare(steps: readonly string[]): Promise<void> {
    if (steps.length === 0) return;
    const path = join(this.build.folder, ...steps);
    const make = async (): Promise<void> => {
      await this.prepare(steps.slice(0, -1));
      const status = await lstat(path).catch(() => undefined);
      if (!status) await mkdir(path);
      else if (!status.isDirectory())
        throw new InputError(`${path} is not a folder. Move it, or choose another folder.`);
    };
    if (!this.folders.has(path)) this.folders.set(path, make());
    await this.folders.get(path);
  }
}
