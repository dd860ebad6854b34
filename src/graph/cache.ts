import type { Host } from '../core/host.js';
import { fromJson, toJson } from '../core/plain-data.js';
import type { Warning } from '../core/warnings.js';

/** What a stage wrote, and what it warned of. */
export interface CacheEntry {
  readonly layers: Record<string, unknown>;
  readonly warnings: readonly Warning[];
}

const MEMORY_LIMIT = 256 * 1024 * 1024;
const ALIGNMENT = 8;

function aligned(length: number): number {
  return Math.ceil(length / ALIGNMENT) * ALIGNMENT;
}

/** A count, a length and a checksum for each part, then the parts. Keys hold the engine's digest, so it needs no version. */
function pack(parts: readonly Uint8Array[], { codecs }: Host): Uint8Array[] {
  const head = Uint32Array.from([parts.length, 0, ...parts.flatMap((part) => [part.length, codecs.crc32(part)])]);
  const padded = parts.flatMap((part) => [part, new Uint8Array(aligned(part.length) - part.length)]);
  return [new Uint8Array(head.buffer), ...padded];
}

function unpack(stored: Uint8Array, { codecs }: Host): CacheEntry | undefined {
  const bytes = stored.byteOffset % ALIGNMENT === 0 ? stored : new Uint8Array(stored);
  const words = new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2);
  const parts: Uint8Array[] = [];
  if (!(words[0] > 0 && 8 + 8 * words[0] <= bytes.length)) return undefined;
  for (let index = 0, at = 8 + 8 * words[0]; index < words[0]; at += aligned(parts[index++].length)) {
    const [length, checksum] = words.subarray(2 + 2 * index);
    parts.push(bytes.subarray(at, at + length));
    if (parts[0].length === 0 || parts[index].length !== length || codecs.crc32(parts[index]) !== checksum)
      return undefined;
  }
  return fromJson<CacheEntry, { part: number }>(new TextDecoder().decode(parts[0]), ({ part }) => parts[part]);
}

/** The entries used most recently come last. */
const remembered = new Map<string, { entry: CacheEntry; bytes: number }>();

function remember(key: string, entry: CacheEntry, bytes: number): void {
  remembered.delete(key);
  remembered.set(key, { entry, bytes });
  let total = [...remembered.values()].reduce((sum, item) => sum + item.bytes, 0);
  for (const [oldest, item] of remembered) {
    if (total <= MEMORY_LIMIT) break;
    remembered.delete(oldest);
    total -= item.bytes;
  }
}

/** Looks in memory, then in the host's store. A damaged entry counts as missing. */
export async function recall(key: string, host: Host): Promise<CacheEntry | undefined> {
  const held = remembered.get(key);
  const stored = held ? undefined : await host.store?.get(key);
  const entry = held?.entry ?? (stored && unpack(stored, host));
  if (entry) remember(key, entry, held?.bytes ?? stored?.length ?? 0);
  return entry;
}

export async function keep(key: string, entry: CacheEntry, host: Host): Promise<void> {
  const arrays: Uint8Array[] = [];
  // The JSON is part 0, and an array that an entry holds twice is stored once.
  const parts = new Map<ArrayBufferView, number>();
  const json = toJson(entry, (bytes, array) => {
    if (!parts.has(array)) parts.set(array, arrays.push(bytes));
    return { part: parts.get(array) };
  });
  const bytes = arrays.reduce((sum, array) => sum + array.length, json.length);
  remember(key, entry, bytes);
  await host.store?.set(key, pack([new TextEncoder().encode(json), ...arrays], host));
}
