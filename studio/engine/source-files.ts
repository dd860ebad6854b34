// Finds the files that a world is made from by watching what is read, so that sidecars are included and nothing else.
import { InputError } from 'verdure';
import type { CheckedRecipe, Host } from 'verdure/internal';
import { LARGEST_READ, withFile } from 'verdure/internal';
import { namedFiles } from '../plugins.js';
import type { Blobs } from '../state/files/paths.js';
import type { FileSet } from './file-set.js';
import { studioHost } from './host.js';

export class SourceFiles {
  /** A host that notes each file that it opens. */
  readonly host: Host;
  private readonly lengths: Map<string, number> = new Map();

  constructor(private readonly set: FileSet) {
    const host = studioHost(set);
    const open: Host['files']['open'] = async (path) => {
      const file = await host.files.open(path);
      this.lengths.set(path, file.length);
      return file;
    };
    this.host = { ...host, files: { ...host.files, open } };
  }

  /** The files that were opened, and those that the recipe names, which may not all have been needed. */
  async blobs(recipe: CheckedRecipe, mostBytes: number = Infinity): Promise<Blobs> {
    const { files } = this.host;
    for (const named of namedFiles(recipe)) {
      // One that is missing has been reported already, if the world needs it.
      const paths = (await files.list(named).catch(() => undefined)) ?? [named];
      for (const path of paths) await withFile(files, path, async () => undefined).catch(() => undefined);
    }
    if ([...this.lengths.values()].reduce((sum, length) => sum + length, 0) > mostBytes)
      throw new InputError(`Its files hold over ${Math.round(mostBytes / 1e9)} GB.`);
    const entries: [string, Blob][] = [];
    for (const path of this.lengths.keys())
      entries.push([path, Object.hasOwn(this.set.blobs, path) ? this.set.blobs[path] : await this.read(path)]);
    return Object.fromEntries(entries);
  }

  private read(path: string): Promise<Blob> {
    return withFile(this.host.files, path, async (file) => {
      const parts: Blob[] = [];
      for (let offset = 0; offset < file.length; offset += LARGEST_READ)
        parts.push(new Blob([(await file.read(offset, LARGEST_READ)) as BlobPart]));
      return new Blob(parts);
    });
  }
}
