import { InputError, MissingFileError } from '../../core/errors.js';
import { withFile } from '../../core/files.js';
import type { Files, Host } from '../../core/host.js';
import { readWhole } from '../../formats/bytes.js';
import type { KeptArea } from './area.js';
import { decodeLockFile, encodeLockFile, MAX_LOCK_FILE_BYTES } from './file.js';

/** A lock's file with new areas in it. */
export interface LockFile {
  /** As the recipe's paths are given. */
  readonly path: string;
  readonly bytes: Uint8Array;
  /** What the file held when it was read; absent if there was none. @internal */
  readonly before?: Uint8Array;
}

/** How a generation finds and stores its locks' ground. */
export interface LockSettings {
  /** The name of the recipe's file, which tells its locks from those of other recipes in the folder. */
  readonly owner?: string;
  /** A build from which a lock that has no file may take its ground. `isNamed` if the user chose it for that. */
  readonly earlier?: { readonly name: string; readonly isNamed: boolean; readonly files: Pick<Files, 'open'> };
  /** Whether a lock whose ground cannot be kept takes what its recipe gives now. */
  readonly accepts?: boolean;
  /** Stores a file that is new or has changed. */
  readonly store?: (file: LockFile) => void | Promise<void>;
  /** Whether only the locks that name a `file` are stored. */
  readonly storesNamedOnly?: boolean;
}

/** The areas of one lock file, oldest first, while a generation reads and adds to them. */
export class LockStore {
  readonly areas: KeptArea[];
  /** Those that the recipe's locks have. */
  readonly used: Set<KeptArea> = new Set();
  /** Those that a newer area stands in for, and whose recipe still gives them. */
  private readonly spare: Set<KeptArea> = new Set();
  isChanged: boolean = false;

  private constructor(
    readonly path: string,
    readonly before: Uint8Array | undefined,
    private readonly host: Host,
  ) {
    this.areas = before ? [...decodeLockFile(before, path, host.codecs)] : [];
  }

  static async open(path: string, host: Host): Promise<LockStore> {
    const bytes = await withFile(host.files, path, async (file) => {
      if (file.length > MAX_LOCK_FILE_BYTES) throw new InputError(`${path}: a lock's file holds at most 1 GB`);
      return readWhole(file);
    }).catch((error) => (error instanceof MissingFileError ? undefined : Promise.reject(error)));
    return new LockStore(path, bytes, host);
  }

  get exists(): boolean {
    return this.before !== undefined;
  }

  add(area: KeptArea, supersedes: KeptArea | undefined): void {
    this.areas.push(area);
    if (supersedes) this.spare.add(supersedes);
    this.isChanged = true;
  }

  encode(): LockFile {
    const areas = this.areas.filter((area) => this.used.has(area) || !this.spare.has(area));
    return { path: this.path, bytes: encodeLockFile(areas, this.host.codecs), before: this.before };
  }
}
