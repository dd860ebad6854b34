// The one rule for every file that a command writes: it replaces a file only if Verdure wrote it and it is unchanged
// since, or by force, and never an input.
import { createHash } from 'node:crypto';
import { lstatSync, realpathSync, type Stats, statSync } from 'node:fs';
import { InputError } from '../core/errors.js';
import { pathError } from '../node/files.js';
import { digestOfFile } from './file-digest.js';

/** A path that a command means to write or remove. */
export interface Claim {
  readonly path: string;
  /** The digests of the contents that may be lost: what Verdure wrote there, or is about to write. */
  readonly digests?: readonly string[];
}

/** What a path holds. Another's empty file is `free`, since it has nothing to lose. */
export type Standing = 'free' | 'own' | 'changed' | 'input' | 'folder' | 'special';

const MOST_LISTED = 5;
/** Some file systems keep times this coarsely, so a younger file can change and keep its time. */
const SETTLED_MS = 2000;
const NEVER_REPLACED: Partial<Record<Standing, string>> = {
  input: 'it is also an input, and no input is ever replaced; write the result elsewhere',
  folder: 'it is a folder, where a file is to be written',
  special: 'it is not a plain file',
};

/** SHA-256, in hexadecimal. */
export function digestOfParts(parts: readonly (string | Uint8Array)[]): string {
  return parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest('hex');
}

/** The same for every link to a file, and every spelling of its path. */
function identityOf(path: string): string | undefined {
  try {
    const { dev, ino } = statSync(path, { bigint: true });
    // Some network drives number no file.
    return ino === 0n ? realpathSync.native(path) : `${dev}:${ino}`;
  } catch {
    return undefined;
  }
}

/** Of the path itself, even if it is a link. */
export function entryAt(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    throw pathError(error, path);
  }
}

export function listText(paths: readonly string[]): string {
  const more = paths.length - MOST_LISTED;
  return paths.slice(0, MOST_LISTED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

/** What one run of a command may replace. */
export class ReplaceRule {
  private readonly inputs: Set<string> = new Set();
  private readonly digests: Map<string, { readonly stamp: string; readonly digest: string }> = new Map();

  constructor(readonly force: boolean = false) {}

  /** Marks a file as an input. It suits the `onUse` of `nodeFiles` and `nodeHost`. */
  readonly reads = (path: string): void => {
    const identity = identityOf(path);
    if (identity) this.inputs.add(identity);
  };

  async standingOf({ path, digests = [] }: Claim): Promise<Standing> {
    const entry = entryAt(path);
    if (!entry) return 'free';
    if (entry.isDirectory()) return 'folder';
    if (this.inputs.has(identityOf(path) ?? '')) return 'input';
    // Verdure makes no links. Force replaces the link itself, and not the file that it leads to.
    if (entry.isSymbolicLink()) return 'changed';
    if (!entry.isFile()) return 'special';
    if (entry.size === 0) return digests.includes(digestOfParts([])) ? 'own' : 'free';
    if (digests.length === 0) return 'changed';
    const digest = await this.digestOf(path).catch((error) => Promise.reject(pathError(error, path)));
    return digests.includes(digest) ? 'own' : 'changed';
  }

  /** A file is checked before the work and after it, and is read only once unless it has been touched. */
  async digestOf(path: string): Promise<string> {
    const { ino, size, mtimeMs, ctimeMs } = statSync(path);
    const [stamp, known] = [`${ino} ${size} ${mtimeMs} ${ctimeMs}`, this.digests.get(path)];
    if (known?.stamp === stamp) return known.digest;
    const isSettled = Date.now() - ctimeMs > SETTLED_MS;
    const digest = await digestOfFile(path);
    if (isSettled) this.digests.set(path, { stamp, digest });
    return digest;
  }

  /** Refuses unless every one of these may be replaced. */
  async check(claims: Iterable<Claim>): Promise<void> {
    const changed: string[] = [];
    for (const claim of claims) {
      const standing = await this.standingOf(this.force ? { path: claim.path } : claim);
      if (NEVER_REPLACED[standing]) throw new InputError(`${claim.path}: ${NEVER_REPLACED[standing]}`);
      if (standing === 'changed' && !this.force) changed.push(claim.path);
    }
    if (changed.length === 0) return;
    const [exist, they, them] = changed.length > 1 ? ['exist', 'they have', 'them'] : ['exists', 'it has', 'it'];
    throw new InputError(
      `${listText(changed)} ${exist} already, and Verdure has no record of writing ${them}, or ${they} changed since. Move ${them}, write elsewhere, or replace ${them} with --force.`,
    );
  }
}
