import { accessSync, constants, statSync } from 'node:fs';
import { readdir, readFile, realpath, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import * as z from 'zod';
import { InputError, refuseNewer } from '../core/errors.js';
import { jsonFields } from '../core/text.js';
import { isDiskFull, makeFolder, pathError } from '../node/files.js';
import { type Move, moveTogether } from '../node/rename.js';
import { writeWhole } from '../node/write-whole.js';
import { awaitFolder, type Unlock } from './folder-lock.js';
import { type Claim, digestOfParts, entryAt, ReplaceRule } from './replace-rule.js';

export type Content = string | Uint8Array | readonly Uint8Array[];

export interface NewFile {
  readonly path: string;
  /** Null removes the file, under the same rule. */
  readonly content: Content | null;
  /** For a file that the command edits, such as a recipe: what it held when it was read. The file stays the user's. */
  readonly edits?: Content;
}

const RECORD = '.verdure-written.json';
const RECORD_VERSION = 1;
/** The digests of what was written under each name in a folder: two while one is replacing the other. */
const filesSchema = z.record(z.string(), z.array(z.string()));
type Digests = Map<string, string[]>;

function digestOf(content: Content): string {
  return digestOfParts([content].flat());
}

/** The paths of those that are written, and not removed. */
export function writtenPaths(files: readonly NewFile[]): string[] {
  return files.filter(({ content }) => content !== null).map(({ path }) => path);
}

/** A record that is missing or damaged vouches for nothing. */
async function readRecord(folder: string): Promise<Digests> {
  const path = join(folder, RECORD);
  const { version, files } = jsonFields(await readFile(path, 'utf8').catch(() => ''));
  refuseNewer(version, RECORD_VERSION, path);
  return new Map(Object.entries(filesSchema.safeParse(files).data ?? {}));
}

/** Changes the digests of these files in their folders' records, and forgets other files that are gone. */
async function record(
  files: readonly NewFile[],
  digestsOf: (file: NewFile, before: readonly string[]) => string[],
): Promise<void> {
  for (const folder of new Set(files.map(({ path }) => dirname(path)))) {
    const [before, present] = [await readRecord(folder), new Set(await readdir(folder))];
    const after = new Map([...before].filter(([name]) => present.has(name)));
    for (const file of files.filter(({ path }) => dirname(path) === folder))
      after.set(basename(file.path), digestsOf(file, before.get(basename(file.path)) ?? []));
    const kept = Object.fromEntries([...after].filter(([, digests]) => digests.length > 0).sort());
    await writeWhole(join(folder, RECORD), `${JSON.stringify({ version: RECORD_VERSION, files: kept }, null, 1)}\n`);
  }
}

/** Tries the nearest folder that exists, so that a command which fails later leaves none. */
function checkWritable(folder: string): void {
  try {
    let nearest = resolve(folder);
    while (!statSync(nearest, { throwIfNoEntry: false }) && dirname(nearest) !== nearest) nearest = dirname(nearest);
    accessSync(nearest, constants.W_OK);
  } catch (error) {
    throw pathError(error, folder);
  }
}

/** A file has the same spare name each time, so the next run clears what a killed one left. */
function spare(path: string, kind: 'new' | 'old'): string {
  return join(dirname(path), `.verdure-${kind}-${digestOf(basename(path)).slice(0, 12)}`);
}

/** The first file moves last and in one step, so it is never missing. The others can be put back until then. */
function movesFor(files: readonly NewFile[]): Move[] {
  return files.toReversed().flatMap((file) => {
    const { path, content } = file;
    const isSetAside = entryAt(path) && (content === null || file !== files[0]);
    return [
      ...(isSetAside ? [{ from: path, to: spare(path, 'old'), shown: path }] : []),
      ...(content === null ? [] : [{ from: spare(path, 'new'), to: path, shown: path }]),
    ];
  });
}

async function stage({ path, content, edits }: NewFile): Promise<void> {
  await rm(spare(path, 'new'), { force: true });
  if (content === null) return;
  const mode = edits === undefined ? undefined : entryAt(path)?.mode;
  await writeFile(spare(path, 'new'), content, { flag: 'wx', flush: true, mode }).catch((error) => {
    throw isDiskFull(error)
      ? new Error(`the disk of ${path} is full. Make room, and run the same command again.`)
      : pathError(error, path);
  });
}

/** An edit goes to the file that a link leads to, as an editor's does. */
async function followed(file: NewFile): Promise<NewFile> {
  return file.edits !== undefined && entryAt(file.path)?.isSymbolicLink()
    ? { ...file, path: await realpath(file.path) }
    : file;
}

/**
 * The files that one run of a command writes, under the rule of `ReplaceRule`. Name the inputs with `reads`, `check` the
 * outputs before the work starts, and `write` them together after it. Each folder keeps a record of what was written.
 */
export class OutputFiles {
  private readonly rule: ReplaceRule;
  private readonly vouched: Map<string, string> = new Map();
  readonly reads: (path: string) => void;

  constructor(readonly force: boolean = false) {
    this.rule = new ReplaceRule(force);
    this.reads = this.rule.reads;
  }

  /** Takes a file for Verdure's own if it holds this, even without a record. */
  vouchFor(path: string, content: Content): void {
    this.vouched.set(path, digestOf(content));
  }

  /** Refuses unless every one of these paths could be written. */
  async check(paths: readonly string[]): Promise<void> {
    await this.rule.check(await this.claims(paths));
    for (const folder of new Set(paths.map(dirname))) checkWritable(folder);
  }

  /** Whether the path is free, or holds what Verdure wrote there. */
  async owns(path: string): Promise<boolean> {
    const [claim] = await this.claims([path]);
    return ['free', 'own'].includes(await this.rule.standingOf(claim));
  }

  /** Writes all of these whole, or none. A file that holds the new content already is never in the way. */
  async write(given: readonly NewFile[]): Promise<void> {
    const files = await Promise.all(
      given.filter(({ path, content }) => content !== null || entryAt(path)).map(followed),
    );
    const digests = new Map(files.map((file) => [file, file.content === null ? [] : [digestOf(file.content)]]));
    const newOf = (file: NewFile): string[] => digests.get(file) ?? [];
    const outputs = files.filter(({ edits }) => edits === undefined);
    const unlocks: Unlock[] = [];
    try {
      const folders = new Set<string>();
      for (const folder of new Set(files.map(({ path }) => dirname(path)))) {
        await makeFolder(folder);
        folders.add(await realpath(folder));
      }
      // Every command takes its folders in one order, so no two wait for each other.
      for (const folder of [...folders].sort()) unlocks.push(await awaitFolder(folder, 'write'));
      try {
        const claims = await this.claims(outputs.map(({ path }) => path));
        await this.rule.check(
          claims.map(({ path, digests }, i) => ({ path, digests: [...digests, ...newOf(outputs[i])] })),
        );
        for (const file of files) await stage(file);
        for (const file of files) await this.checkUnedited(file);
        // The record comes first, so that no file of Verdure's is ever there without it.
        await record(outputs, (file, before) => [...new Set([...before, ...newOf(file)])]);
        moveTogether(movesFor(files));
        for (const { path } of files) await rm(spare(path, 'old'), { force: true });
        await record(outputs, newOf);
      } finally {
        await Promise.allSettled(files.map(({ path }) => rm(spare(path, 'new'), { force: true })));
      }
    } finally {
      for (const unlock of unlocks) await unlock();
    }
  }

  /** Even force does not undo what was typed while the command ran. */
  private async checkUnedited({ path, edits }: NewFile): Promise<void> {
    if (edits === undefined) return;
    const standing = await new ReplaceRule().standingOf({ path, digests: [digestOf(edits)] });
    if (standing !== 'free' && standing !== 'own')
      throw new InputError(`${path} changed while this command ran, so nothing was written. Run the command again.`);
  }

  private async claims(paths: readonly string[]): Promise<Required<Claim>[]> {
    const records = new Map<string, Digests>();
    for (const folder of new Set(paths.map(dirname))) records.set(folder, await readRecord(folder));
    return paths.map((path) => ({
      path,
      digests: [records.get(dirname(path))?.get(basename(path)) ?? [], this.vouched.get(path) ?? []].flat(),
    }));
  }
}
