import type { Output, OutputFile } from './output.js';

/** Keeps files in memory. */
export class MemoryOutput implements Output {
  readonly files: Map<string, Uint8Array> = new Map();

  async create(name: string): Promise<OutputFile> {
    const writes: [number, Uint8Array][] = [];
    let end = 0;
    return {
      async write(bytes: Uint8Array, position: number = end): Promise<void> {
        writes.push([position, bytes]);
        end = Math.max(end, position + bytes.length);
      },
      close: async (): Promise<void> => {
        const whole = new Uint8Array(end);
        for (const [position, bytes] of writes.splice(0)) whole.set(bytes, position);
        this.files.set(name, whole);
      },
    };
  }
}
