import { EventEmitter } from 'node:events';
import { createWriteStream } from 'node:fs';
import { lstat, realpath, rm } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { type FSWatcher, watch } from 'chokidar';
import { stringify } from 'yaml';
import { loadRecipe } from '../build/load-recipe.js';
import { InputError, MissingFileError } from '../core/errors.js';
import { withFile } from '../core/files.js';
import { fingerprintOf } from '../core/fingerprint.js';
import type { Files } from '../core/host.js';
import { digestOfFile } from '../disk/file-digest.js';
import { OutputFiles } from '../disk/output-files.js';
import { checksumIn } from '../level/locks/file.js';
import { LockStore } from '../level/locks/store.js';
import { locateFile, makeFolder, nodeFiles, pathError } from '../node/files.js';
import { nodeHost } from '../node/host.js';
import { renamePatiently } from '../node/rename.js';
import { namedFiles } from '../world/recipe/named-files.js';
import { parseRecipe, presetText } from '../world/recipe/text.js';
import { FileAccess } from './file-access.js';
import { RecipeFile, type RecipeState } from './recipe-file.js';
import type { ServedPlugins } from './served-plugins.js';

export interface ProjectName {
  /** The same for the same file or preset, whenever the studio is started on it. */
  readonly id: string;
  readonly name: string;
  /** Whether it is a recipe file, rather than a preset or an elevation file. */
  readonly saves: boolean;
}

export interface ProjectState extends ProjectName, RecipeState {
  /** The last text that had no fault. */
  readonly lastGood: string;
}

/** A file's length, or the paths in a folder. */
export type FileStatus = { readonly length: number } | { readonly files: readonly string[] };

/** What the studio was started on. It emits `change` with 'recipe' or 'files'. */
export class Project extends EventEmitter {
  private readonly reach: FileAccess;
  private readonly files: Files;
  private readonly watcher: FSWatcher;
  private lastGood: string = '';

  private constructor(
    readonly id: string,
    private readonly name: string,
    private readonly content: RecipeFile | string,
    /** A preset has no folder. */
    private readonly folder: string | undefined,
    private readonly plugins: ServedPlugins,
  ) {
    super();
    this.setMaxListeners(0);
    this.reach = new FileAccess(folder ?? '.');
    this.files = nodeFiles(folder);
    const recipePath = typeof content === 'string' ? [] : [content.path];
    // Editors save in several steps, so a change counts once the size has stood still.
    const awaitWriteFinish = { stabilityThreshold: 80, pollInterval: 20 };
    this.watcher = watch(recipePath, { ignoreInitial: true, depth: 0, awaitWriteFinish })
      .on('all', (_, path) => this.emit('change', recipePath.includes(path) ? 'recipe' : 'files'))
      .on('error', () => undefined);
  }

  /** `given` is a recipe file, a preset or an elevation file. */
  static async open(given: string, plugins: ServedPlugins): Promise<Project> {
    const { recipe, folder, kind } = await loadRecipe(given, [], plugins.registry);
    const name = basename(given);
    const content = {
      preset: (): string => presetText(given),
      ground: (): string => stringify({ version: 1, base: { type: 'file', path: name } }),
      recipe: (): RecipeFile => new RecipeFile(locateFile('.', given)),
    }[kind]();
    const id = fingerprintOf([kind, kind === 'preset' ? given.toLowerCase() : await realpath(locateFile('.', given))]);
    const project = new Project(id, name, content, kind === 'preset' ? undefined : folder, plugins);
    project.follow(namedFiles(recipe, plugins.registry));
    await project.state();
    return project;
  }

  async state(): Promise<ProjectState> {
    const { id, name, content } = this;
    if (typeof content === 'string') return { id, name, saves: false, text: content, lastGood: content, revision: '' };
    const state = await content.read();
    try {
      this.follow(this.filesIn(state.text));
      if (!state.isMissing) this.lastGood = state.text;
    } catch (error) {
      // The page reports the fault, and keeps its world.
      if (!(error instanceof InputError)) throw error;
    }
    return { ...state, id, name, saves: true, lastGood: this.lastGood };
  }

  /** Gives the new revision, or undefined if the file has changed since `expected`. */
  async save(text: string, expected: string): Promise<string | undefined> {
    const file = this.recipeFile();
    const paths = this.filesIn(text);
    await this.reach.checkNaming(paths);
    const revision = await file.write(text, expected);
    if (!revision) return undefined;
    this.follow(paths);
    this.lastGood = text;
    return revision;
  }

  async status(path: string): Promise<FileStatus> {
    await this.checkRead(path);
    const files = await this.files.list(path);
    return files ? { files } : { length: await withFile(this.files, path, async ({ length }) => length) };
  }

  async read(path: string, offset: number, length: number): Promise<Uint8Array> {
    await this.checkRead(path);
    return withFile(this.files, path, (file) => file.read(offset, length));
  }

  /** Stores a dropped file beside the recipe. It replaces nothing: false says that another file has the name. */
  async add(path: string, content: AsyncIterable<Uint8Array>): Promise<boolean> {
    this.recipeFile();
    await this.reach.checkWrite(path);
    const target = this.reach.locate(path);
    const temporary = `${target}.${process.pid}-${performance.now()}.tmp`;
    try {
      await makeFolder(dirname(target));
      await pipeline(content, createWriteStream(temporary, { flags: 'wx' }));
      const there = await lstat(target).catch(() => undefined);
      if (there) return there.isFile() && (await digestOfFile(target)) === (await digestOfFile(temporary));
      await renamePatiently(temporary, target);
      return true;
    } catch (error) {
      throw pathError(error, path);
    } finally {
      await rm(temporary, { force: true }).catch(() => undefined);
    }
  }

  /** Stores a lock's file, in place of the one with the checksum `replaces`. False says that another has come since. */
  async storeLock(path: string, content: Uint8Array, replaces: number | undefined): Promise<boolean> {
    this.recipeFile();
    await this.reach.checkWrite(path);
    const { before } = await LockStore.open(path, nodeHost(this.folder));
    if ((before && checksumIn(before)) !== replaces) return false;
    await new OutputFiles().write([{ path: this.reach.locate(path), content, edits: before ?? content }]);
    return true;
  }

  close(): Promise<void> {
    return this.watcher.close();
  }

  private recipeFile(): RecipeFile {
    if (typeof this.content === 'string') throw new InputError('the studio was not started on a recipe file');
    return this.content;
  }

  private filesIn(text: string): string[] {
    const { registry } = this.plugins;
    return namedFiles(parseRecipe(text, { name: this.name, registry }), registry);
  }

  private follow(paths: readonly string[]): void {
    this.reach.trust(paths);
    this.watcher.add(paths.map((path) => this.reach.locate(path)));
  }

  private async checkRead(path: string): Promise<void> {
    if (this.folder === undefined)
      throw new MissingFileError(`${path}: there is no such file; drop it on the studio first`);
    await this.reach.checkRead(path);
  }
}
