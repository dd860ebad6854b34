import { Zip, ZipDeflate, ZipPassThrough } from 'fflate';
import { InputError } from 'verdure';
import type { Output, OutputFile } from 'verdure/internal';

/** A plain zip holds 4 GB, and browsers give up on a download well before that. */
export const LARGEST_ZIP = 2e9;
const COMPRESSIBLE = /\.(json|geojson|csv|txt|md|py|cs|gd|tscn|tres|raw)$/;

/** Collects a build's files in blobs, which the browser may keep on disk, and zips them. */
export class ZipOutput implements Output {
  private readonly files: Map<string, Blob> = new Map();
  private bytes: number = 0;

  async create(name: string): Promise<OutputFile> {
    let [parts, size]: [Blob[], number] = [[], 0];
    return {
      write: async (bytes: Uint8Array, position: number = size): Promise<void> => {
        this.bytes += bytes.length;
        if (this.bytes > LARGEST_ZIP)
          throw new InputError('This build is over 2 GB. Download the recipe, and build it with `verdure build`.');
        // A blob takes no view of shared memory.
        const part = new Blob([
          (bytes.buffer instanceof ArrayBuffer ? bytes : bytes.slice()) as Uint8Array<ArrayBuffer>,
        ]);
        if (position === size) parts.push(part);
        else {
          const whole = new Blob([...parts, new Uint8Array(Math.max(0, position - size))]);
          parts = [whole.slice(0, position), part, whole.slice(position + bytes.length)];
        }
        size = Math.max(size, position + bytes.length);
      },
      close: async (): Promise<void> => void this.files.set(name, new Blob(parts)),
    };
  }

  async finish(signal?: AbortSignal): Promise<Blob> {
    const parts: Blob[] = [];
    const zip = new Zip((error, chunk) => {
      if (error) throw error;
      parts.push(new Blob([chunk as Uint8Array<ArrayBuffer>]));
    });
    for (const [name, content] of this.files) {
      const entry = COMPRESSIBLE.test(name) ? new ZipDeflate(name, { level: 3 }) : new ZipPassThrough(name);
      zip.add(entry);
      const reader = content.stream().getReader();
      for (let next = await reader.read(); !next.done; next = await reader.read()) entry.push(next.value);
      entry.push(new Uint8Array(), true);
      signal?.throwIfAborted();
    }
    zip.end();
    return new Blob(parts, { type: 'application/zip' });
  }
}
