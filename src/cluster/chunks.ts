// Plain data as chunks that are named by their content, so that a worker fetches only those that it lacks.
import { createHash } from 'node:crypto';
import * as z from 'zod';
import { fromJson, toJson } from '../core/plain-data.js';
import { CHUNK_BYTES, hashSchema } from './protocol.js';

/** Smaller arrays travel inside the document. */
const INLINE_BYTES = 16_384;
const MOST_BYTES = 16 * 2 ** 30;

const documentSchema = z.strictObject({
  arrays: z.array(
    z.strictObject({
      bytes: z
        .int()
        .min(0)
        .max(2 ** 32),
      content: z.union([z.string(), z.array(hashSchema)]),
    }),
  ),
  data: z.string(),
});
type Document = z.output<typeof documentSchema>;

export function hashOf(bytes: Uint8Array): string {
  return createHash('sha256').update(bytes).digest('hex').slice(0, 32);
}

export function inChunks(bytes: Uint8Array): Buffer[] {
  return Array.from({ length: Math.ceil(bytes.length / CHUNK_BYTES) }, (_, index) =>
    Buffer.from(
      bytes.buffer,
      bytes.byteOffset + index * CHUNK_BYTES,
      Math.min(CHUNK_BYTES, bytes.length - index * CHUNK_BYTES),
    ),
  );
}

/** Adds the data's chunks to `chunks`, as views and not copies, and gives the names of its document's. */
export function packChunks(data: unknown, chunks: Map<string, Buffer>): string[] {
  const add = (bytes: Uint8Array): string[] =>
    inChunks(bytes).map((chunk) => {
      const hash = hashOf(chunk);
      chunks.set(hash, chunk);
      return hash;
    });
  const arrays: Document['arrays'] = [];
  const seen = new Map<ArrayBufferView, number>();
  const text = toJson(data, (bytes, array) => {
    if (!seen.has(array)) {
      const content = bytes.length < INLINE_BYTES ? Buffer.from(bytes).toString('base64') : add(bytes);
      seen.set(array, arrays.push({ bytes: bytes.length, content }) - 1);
    }
    return { index: seen.get(array) };
  });
  return add(Buffer.from(JSON.stringify({ arrays, data: text })));
}

/** The data again, with its arrays in memory that threads can share. */
export async function unpackChunks(
  names: readonly string[],
  fetch: (hash: string) => Promise<Uint8Array>,
): Promise<unknown> {
  const parts: Uint8Array[] = [];
  for (const hash of names) parts.push(await fetch(hash));
  const document = documentSchema.parse(JSON.parse(Buffer.concat(parts).toString()));
  if (document.arrays.reduce((sum, { bytes }) => sum + bytes, 0) > MOST_BYTES)
    throw new Error('the world is larger than a worker takes');
  const arrays: Uint8Array[] = [];
  for (const { bytes, content } of document.arrays) {
    const into = new Uint8Array(new SharedArrayBuffer(bytes));
    if (typeof content === 'string') into.set(Buffer.from(content, 'base64'));
    else for (const [index, hash] of content.entries()) into.set(await fetch(hash), index * CHUNK_BYTES);
    arrays.push(into);
  }
  return fromJson<unknown, { index: number }>(document.data, ({ index }) => arrays[index]);
}
