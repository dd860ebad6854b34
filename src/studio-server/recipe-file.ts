import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { access, chmod, constants, realpath, stat } from 'node:fs/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import { withFile } from '../core/files.js';
import { decodeText } from '../core/text.js';
import { nodeFiles, pathError } from '../node/files.js';
import { writeWhole } from '../node/write-whole.js';
import { MAX_RECIPE_BYTES } from '../world/recipe/text.js';

export interface RecipeState {
  /** With LF line ends and no byte-order mark. */
  readonly text: string;
  /** Changes whenever the file's bytes do. */
  readonly revision: string;
  /** Whether the file has been moved or deleted. Its text is then empty. */
  readonly isMissing?: boolean;
}

/** `text` in the encoding and line ends of `former`. Windows-1252, which cannot hold all text, becomes UTF-8. */
function encodedLike(text: string, former: Uint8Array): Uint8Array {
  const lines = decodeText(former).includes('\r\n') ? text.replaceAll('\n', '\r\n') : text;
  const [first, second] = former;
  if (first === 0xff) return Buffer.from(`\uFEFF${lines}`, 'utf16le');
  if (first === 0xfe) return Buffer.from(`\uFEFF${lines}`, 'utf16le').swap16();
  return Buffer.from(first === 0xef && second === 0xbb ? `\uFEFF${lines}` : lines);
}

/** The recipe file that the studio was started on. */
export class RecipeFile {
  private readonly writing: LimitFunction = pLimit(1);

  constructor(readonly path: string) {}

  async read(): Promise<RecipeState> {
    const bytes = await this.bytes();
    const revision = this.revisionOf(bytes);
    return bytes
      ? { text: decodeText(bytes).replace(/\r\n?/g, '\n'), revision }
      : { text: '', revision, isMissing: true };
  }

  /** Gives the new revision, or undefined if the file is no longer at `expected`. */
  write(text: string, expected: string): Promise<string | undefined> {
    const done = this.writing(() => this.replace(text, expected));
    return done.catch((error) => Promise.reject(pathError(error, this.path)));
  }

  private async replace(text: string, expected: string): Promise<string | undefined> {
    const status = await stat(this.path).catch(() => undefined);
    const former = await this.bytes();
    if (this.revisionOf(former) !== expected) return undefined;
    // Renaming over the file would otherwise replace a link, and ignore that the file is read-only.
    const target = status ? await realpath(this.path) : this.path;
    if (status) await access(target, constants.W_OK);
    const bytes = encodedLike(text, former ?? new Uint8Array());
    await writeWhole(target, bytes);
    if (status) await chmod(target, status.mode);
    return this.revisionOf(bytes);
  }

  /** It holds the path, so that what was meant for one file can never be written over another. */
  private revisionOf(bytes: Uint8Array | undefined): string {
    return createHash('sha256')
      .update(`${this.path}\0`)
      .update(bytes ?? '\0')
      .digest('hex')
      .slice(0, 24);
  }

  private async bytes(): Promise<Uint8Array | undefined> {
    if (!existsSync(this.path)) return undefined;
    return withFile(nodeFiles(), this.path, async (file) => file.read(0, 2 * MAX_RECIPE_BYTES + 4));
  }
}
