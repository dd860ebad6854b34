import { appendFile, type FileHandle, open, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { refuseNewer } from '../core/errors.js';
import { jsonFields } from '../core/text.js';
import { pathError, SAFE_NAME, systemCodeOf } from '../node/files.js';
import { writeWhole } from '../node/write-whole.js';

/** New tiles whose place the last build still holds. */
export const PENDING: string = '.verdure-pending';
const JOURNAL = '.verdure-tiles.jsonl';
const JOURNAL_VERSION = 2;

export const boxSchema = z.tuple([z.number(), z.number(), z.number(), z.number()]).readonly();
const entrySchema = z.object({
  id: z.string(),
  /** Of its inputs. */
  key: z.string(),
  /** The area that its placement read. Version 1 has none, and keys that match no tile of a later release. */
  placed: boxSchema.nullable().default(null),
  /** The digest of each of its files. */
  files: z.record(z.string().regex(SAFE_NAME), z.string()),
  facts: z.unknown(),
});
export type TileEntry = z.output<typeof entrySchema>;

function lineOf(value: unknown): Buffer {
  return Buffer.from(`${JSON.stringify(value)}\n`);
}

/** A line for each tile that was made. It only grows during a build, so a kill can tear at most its last line. */
export class TileJournal {
  private writing?: Promise<void>;

  private constructor(
    private readonly path: string,
    /** From earlier builds, the oldest first. */
    readonly entries: readonly TileEntry[],
  ) {}

  static async read(folder: string): Promise<TileJournal> {
    const path = join(folder, JOURNAL);
    const entries: TileEntry[] = [];
    let file: FileHandle | undefined;
    try {
      file = await open(path);
      // A vast build's journal is longer than a string can be.
      for await (const line of file.readLines()) {
        const value = jsonFields(line);
        refuseNewer(value.version, JOURNAL_VERSION, path);
        const entry = entrySchema.safeParse(value).data;
        if (entry) entries.push(entry);
      }
    } catch (error) {
      if (systemCodeOf(error) !== 'ENOENT') throw pathError(error, path);
    } finally {
      await file?.close();
    }
    return new TileJournal(path, entries);
  }

  /** Every content that each file has had from Verdure. */
  digests(): Map<string, string[]> {
    const digests = new Map<string, string[]>();
    for (const { files } of this.entries)
      for (const [name, digest] of Object.entries(files)) digests.set(name, [...(digests.get(name) ?? []), digest]);
    return digests;
  }

  add(entry: TileEntry): Promise<void> {
    this.writing = (this.writing ?? this.replace(this.entries)).then(() => appendFile(this.path, lineOf(entry)));
    return this.writing;
  }

  replace(entries: readonly TileEntry[]): Promise<void> {
    return writeWhole(this.path, [{ version: JOURNAL_VERSION }, ...entries].map(lineOf));
  }

  /** With the tiles that still wait. */
  async remove(): Promise<void> {
    await rm(join(dirname(this.path), PENDING), { recursive: true, force: true });
    await rm(this.path, { force: true });
  }
}
