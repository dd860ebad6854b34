import { appendFileSync, lstatSync, writeFileSync } from 'node:fs';
import { lstat, mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../core/errors.js';
import type { BuildFolder } from '../disk/build-folder.js';
import { SAFE_NAME } from '../node/files.js';
import { renamePatientlySync } from '../node/rename.js';
import { PENDING, type TileEntry, type TileJournal } from './tile-journal.js';
import type { SealedTile } from './tile-seal.js';

const SET_ASIDE = '.verdure-replaced';

// One build collects for a whole farm, and handing each small step to another thread costs it more than the step.
function exists(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch {
    return false;
  }
}

/**
 * The tiles in a build's folder. Each appears as soon as it is finished, and stays if the build stops. One that replaces
 * another waits beside the build until all are done, so the last good build stays whole until then.
 */
export class TileFolder {
  private readonly earlier: Map<string, TileEntry[]> = new Map();
  private readonly current: Map<string, TileEntry> = new Map();
  /** The files of the current tiles, with their digests. */
  private readonly files: Map<string, string> = new Map();
  private readonly waiting: Set<string> = new Set();
  private readonly folders: Map<string, Promise<unknown>> = new Map();
  private writes: number = 0;

  constructor(
    private readonly build: BuildFolder,
    private readonly journal: TileJournal,
  ) {
    for (const entry of journal.entries) this.earlier.set(entry.id, [...(this.earlier.get(entry.id) ?? []), entry]);
  }

  get finished(): number {
    return this.current.size;
  }

  /** The latest tile of this id that is up to date, if all its files are still whole. */
  async find(id: string, isCurrent: (entry: TileEntry) => boolean): Promise<TileEntry | undefined> {
    const entry = this.earlier.get(id)?.findLast(isCurrent);
    if (!entry) return undefined;
    const waiting: string[] = [];
    for (const [name, digest] of Object.entries(entry.files)) {
      if ((await this.digestAt(name)) === digest) continue;
      if ((await this.digestAt(PENDING, name)) !== digest) return undefined;
      waiting.push(name);
    }
    this.hold(entry, waiting);
    return entry;
  }

  async add(id: string, key: string, { files, facts, placed }: SealedTile): Promise<void> {
    if (!files.every(({ name }) => SAFE_NAME.test(name)))
      throw new Error('it came with a file that does not belong in a build');
    const digests = Object.fromEntries(files.map((file) => [file.name, file.digest]));
    const entry: TileEntry = { id, key, placed, files: digests, facts };
    const isTaken = files.map(({ name }) => exists(join(this.build.folder, name)));
    // A file that already has these bytes keeps its date, so an engine does not import it again.
    const isSame = await Promise.all(
      files.map(async ({ name, digest }, index) => isTaken[index] && (await this.digestAt(name)) === digest),
    );
    const waiting = files.filter((_, index) => isTaken[index] && !isSame[index]).map(({ name }) => name);
    await this.build.claim(waiting);
    // The journal comes first, so that no file of Verdure's is ever there without it.
    await this.journal.add(entry);
    for (const [index, { name, parts }] of files.entries()) {
      if (isSame[index]) continue;
      const temporary = join(this.build.staging, `tile-${this.writes++}`);
      writeFileSync(temporary, parts[0] ?? '');
      for (const part of parts.slice(1)) appendFileSync(temporary, part);
      const path = isTaken[index] ? `${PENDING}/${name}` : name;
      await this.prepare(path.split('/').slice(0, -1));
      renamePatientlySync(temporary, join(this.build.folder, path));
    }
    this.hold(entry, waiting);
  }

  /** Of files of the current tiles. */
  digestsOf(names: readonly string[]): string[] {
    return names.map((name) => this.files.get(name) ?? '');
  }

  /** A file of a current tile, wherever it is. */
  read(name: string): Promise<Uint8Array> {
    return readFile(join(this.build.folder, this.waiting.has(name) ? PENDING : '', name));
  }

  /** Commits the whole build, with the waiting tiles. Returns all its files, and those set aside. */
  async commit(): Promise<{ files: string[]; setAside: string[] }> {
    const { folder, rule } = this.build;
    const waiting = new Map<string, { from: string; aside?: string }>();
    const setAside: string[] = [];
    for (const name of this.waiting) {
      // Force is also how a damaged tile is mended, so it must not cost a painted one among thousands.
      const place = rule.force && (await this.build.isChanged(name)) ? this.placeAside(name) : undefined;
      if (place) setAside.push(place);
      waiting.set(name, { from: join(folder, PENDING, name), aside: place && join(folder, place) });
    }
    const others = await this.build.commit({ has: (name) => this.files.has(name), waiting });
    await this.journal.replace([...this.current.values()].sort((a, b) => (a.id < b.id ? -1 : 1)));
    await rm(join(folder, PENDING), { recursive: true, force: true });
    return { files: [...others, ...this.files.keys()].sort(), setAside };
  }

  private hold(entry: TileEntry, waiting: readonly string[]): void {
    this.current.set(entry.id, entry);
    for (const [name, digest] of Object.entries(entry.files)) this.files.set(name, digest);
    for (const name of waiting) this.waiting.add(name);
  }

  /** A new name for it, which no file that was set aside earlier has. */
  private placeAside(name: string): string {
    let place = `${SET_ASIDE}/${name}`;
    for (let turn = 2; exists(join(this.build.folder, place)); turn++) place = `${SET_ASIDE}/${turn}/${name}`;
    return place;
  }

  private digestAt(...names: string[]): Promise<string | undefined> {
    return this.build.rule.digestOf(join(this.build.folder, ...names)).catch(() => undefined);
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
