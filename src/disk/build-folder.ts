import { existsSync, mkdirSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { type FileHandle, mkdir, open, readdir, readFile, rm } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import * as z from 'zod';
import { InputError } from '../core/errors.js';
import { jsonFields } from '../core/text.js';
import type { Output, OutputFile } from '../export/output.js';
import { isDiskFull, makeFolder, pathError, SAFE_NAME, systemCodeOf } from '../node/files.js';
import { type Move, moveTogether, renamePatientlySync } from '../node/rename.js';
import { digestOfFile } from './file-digest.js';
import { lockFolder, type Unlock } from './folder-lock.js';
import { type Claim, digestOfParts, entryAt, type ReplaceRule } from './replace-rule.js';

/** A command that fills a folder. Each has its own record, so that it never clears away another's files. */
export interface FolderKind {
  /** What messages call a run of it. */
  readonly noun: string;
  readonly manifest: string;
  /** How the names of its staging folders start. */
  readonly staging: string;
}

const BUILD: FolderKind = { noun: 'build', manifest: '.verdure-files.json', staging: '.verdure-staging-' };
const MANIFEST_VERSION = 1;

/** The digests of what Verdure wrote under each name: two while a new build is replacing an old one. */
const manifestSchema = z.object({
  version: z.number(),
  files: z.record(z.string().regex(SAFE_NAME), z.array(z.string())),
});
type Digests = Map<string, readonly string[]>;

/** The files of a build that did not go through its staging folder. */
export interface TileFiles {
  has(name: string): boolean;
  /** Those that wait elsewhere, by name. What one replaces goes to `aside`, if that is given, and is kept. */
  readonly waiting: ReadonlyMap<string, { readonly from: string; readonly aside?: string }>;
}

const NO_TILES: TileFiles = { has: () => false, waiting: new Map() };

/** A record that is damaged vouches for nothing. */
async function readManifest(folder: string, { manifest }: FolderKind): Promise<Digests> {
  const text = await readFile(join(folder, manifest), 'utf8').catch((error) =>
    systemCodeOf(error) === 'ENOENT' ? '' : Promise.reject(error),
  );
  const fields = jsonFields(text);
  if (Number(fields.version) > MANIFEST_VERSION)
    throw new InputError(`${folder} was built by a newer Verdure. Upgrade, or choose another folder.`);
  return new Map(Object.entries(manifestSchema.safeParse(fields).data?.files ?? {}));
}

/**
 * A folder that one run fills, while no other can. Files are written to a staging folder and moved in together, so a
 * failed run changes nothing. The last run's files are replaced or removed as far as `ReplaceRule` allows.
 */
export class BuildFolder implements Output {
  private readonly written: Map<string, string> = new Map();
  private readonly handles: Set<FileHandle> = new Set();

  private constructor(
    readonly folder: string,
    readonly staging: string,
    readonly rule: ReplaceRule,
    private readonly kind: FolderKind,
    private readonly before: Digests,
    private readonly wasCreated: boolean,
    private readonly unlock: Unlock,
  ) {}

  static async open(folder: string, rule: ReplaceRule, kind: FolderKind = BUILD): Promise<BuildFolder> {
    let unlock: Unlock | undefined;
    try {
      const created = await makeFolder(folder);
      unlock = await lockFolder(folder, kind.noun);
      const before = await readManifest(folder, kind);
      // With the lock held, these can only be what killed runs left.
      for (const name of await readdir(folder))
        if (name.startsWith(kind.staging) && /^\d+-\d+$/.test(name.slice(kind.staging.length)))
          await rm(join(folder, name), { recursive: true, force: true });
      const staging = join(folder, `${kind.staging}${process.pid}-${Date.now()}`);
      await mkdir(staging);
      return new BuildFolder(folder, staging, rule, kind, before, created, unlock);
    } catch (error) {
      await unlock?.();
      throw pathError(error, folder);
    }
  }

  /** The names of the last run's files. */
  get earlier(): string[] {
    return [...this.before.keys()];
  }

  /** Takes these files for the last run's too, so that this one replaces or removes them. */
  adopt(digests: ReadonlyMap<string, readonly string[]>): void {
    for (const [name, own] of digests) this.before.set(name, [...(this.before.get(name) ?? []), ...own]);
  }

  /** Refuses unless every one of these names may be written. */
  async claim(names: readonly string[]): Promise<void> {
    const blocked = this.blockedAmong(names);
    if (blocked) throw new InputError(`${blocked} is not a folder. Move it, or choose another folder.`);
    await this.rule.check(names.map((name) => this.claimOf(name)));
  }

  /** Whether the name holds something other than what Verdure wrote. */
  async isChanged(name: string): Promise<boolean> {
    return (await this.rule.standingOf(this.claimOf(name))) === 'changed';
  }

  async create(name: string): Promise<OutputFile> {
    const path = await this.stagedPath(name);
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
        this.written.set(name, await digestOfFile(path));
      },
    };
  }

  /** A whole file in one step, which costs less than `create` where there are thousands. */
  async put(name: string, content: string | Uint8Array): Promise<void> {
    writeFileSync(await this.stagedPath(name), content);
    this.written.set(name, digestOfParts([content]));
  }

  /** Moves the new files in and the last run's out, and returns the names of those that were staged. */
  async commit(tiles: TileFiles = NO_TILES): Promise<string[]> {
    const names = [...this.written.keys()].sort();
    const arriving: TileFiles['waiting'] = new Map([
      ...names.map((name) => [name, { from: join(this.staging, 'new', name) }] as const),
      ...tiles.waiting,
    ]);
    const stale: string[] = [];
    for (const name of this.before.keys()) {
      if (arriving.has(name) || tiles.has(name) || this.blockedAmong([name]) !== undefined) continue;
      if ((await this.rule.standingOf(this.claimOf(name))) === 'own') stale.push(name);
    }
    await this.claim([...arriving.keys()]);

    // Nothing below yields, so no signal handler can run between the moves.
    this.checkStaging();
    const leaving = [...stale, ...arriving.keys()].filter((name) => entryAt(join(this.folder, name)));
    const newOf = (name: string): string[] => [this.written.get(name) ?? []].flat();
    this.writeManifest([...leaving, ...names], (name) => [...(this.before.get(name) ?? []), ...newOf(name)]);
    moveTogether([
      ...leaving.map((name): Move => {
        const shown = join(this.folder, name);
        return { from: shown, to: arriving.get(name)?.aside ?? join(this.staging, 'old', name), shown };
      }),
      ...[...arriving].map(([name, { from }]) => ({
        from,
        to: join(this.folder, name),
        shown: join(this.folder, name),
      })),
    ]);
    this.writeManifest(names, newOf);
    removeEmptyFolders(this.folder, stale);
    return names;
  }

  /** An error of the run, in the user's terms where it is the folder's doing. */
  explain(error: unknown): unknown {
    if (isDiskFull(error))
      return new Error(`the disk of ${this.folder} is full. Make room, and run the same command again.`);
    return existsSync(this.staging) ? error : this.displaced();
  }

  /** Removes the staging folder, and the folder itself too if this made it and nothing came of it. */
  async close(): Promise<void> {
    try {
      await Promise.allSettled([...this.handles].map((handle) => handle.close()));
      rmSync(this.staging, { recursive: true, force: true, maxRetries: 5 });
      if (this.wasCreated) removeIfEmpty(this.folder);
    } finally {
      await this.unlock();
    }
  }

  private async stagedPath(name: string): Promise<string> {
    await this.claim([name]);
    this.checkStaging();
    const path = join(this.staging, 'new', name);
    mkdirSync(dirname(path), { recursive: true });
    return path;
  }

  private claimOf(name: string): Claim {
    return { path: join(this.folder, name), digests: this.before.get(name) };
  }

  /** A link or a file where a subfolder belongs, which would lead a write elsewhere. */
  private blockedAmong(names: readonly string[]): string | undefined {
    return foldersOf(names)
      .map((name) => join(this.folder, name))
      .find((path) => entryAt(path)?.isDirectory() === false);
  }

  /** The lock reaches no other computer or container, and a run that starts there clears this one's staging folder. */
  private displaced(): InputError {
    return new InputError(
      `another ${this.kind.noun} has started in ${this.folder} from elsewhere, or the folder was cleared. Run one at a time.`,
    );
  }

  private checkStaging(): void {
    if (!existsSync(this.staging)) throw this.displaced();
  }

  private writeManifest(names: readonly string[], digestsOf: (name: string) => string[]): void {
    const files = Object.fromEntries(names.map((name) => [name, digestsOf(name)]));
    const temporary = join(this.staging, this.kind.manifest);
    writeFileSync(temporary, `${JSON.stringify({ version: MANIFEST_VERSION, files }, null, 1)}\n`);
    renamePatientlySync(temporary, join(this.folder, this.kind.manifest));
  }
}

/** The folders of these files and those above them, the outermost first. */
function foldersOf(names: readonly string[]): string[] {
  const above = (name: string): string[] =>
    name.includes('/') ? [posix.dirname(name), ...above(posix.dirname(name))] : [];
  return [...new Set(names.flatMap(above))].sort();
}

function removeEmptyFolders(root: string, names: readonly string[]): void {
  for (const name of foldersOf(names).reverse()) removeIfEmpty(join(root, name));
}

function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // It holds something, so it stays.
  }
}
