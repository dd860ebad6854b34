// A pack is one file that holds all that was made of a frame: a header in JSON, and then named parts.
import { open } from 'node:fs/promises';
import { InputError, refuseNewer } from '../core/errors.js';
import { jsonFields } from '../core/text.js';
import { writeDurably } from './durable.js';

const PACK_VERSION: number = 1;
const MAGIC = 'VGHP';
const LEAD = 12;
const MOST_HEADER_BYTES = 1 << 24;

export interface Pack<Facts> {
  readonly facts: Facts;
  /** The offset in the file and the length of each part. */
  readonly parts: ReadonlyMap<string, readonly [number, number]>;
}

export async function writePack(path: string, facts: unknown, parts: ReadonlyMap<string, Uint8Array>): Promise<void> {
  const header = Buffer.from(
    JSON.stringify({ facts, lengths: [...parts].map(([name, { length }]) => [name, length]) }),
  );
  const lead = Buffer.alloc(LEAD, MAGIC);
  lead.writeUInt32LE(PACK_VERSION, 4);
  lead.writeUInt32LE(header.length, 8);
  await writeDurably(path, [lead, header, ...parts.values()]);
}

export async function readSpan(
  path: string,
  [offset, length]: readonly [number, number],
): Promise<Buffer<ArrayBuffer>> {
  const handle = await open(path);
  const { buffer, bytesRead } = await handle
    .read(Buffer.allocUnsafeSlow(length), 0, length, offset)
    .finally(() => handle.close());
  if (bytesRead < length) throw new InputError(`${path} is cut short`);
  return buffer;
}

/** Reads only the header. */
export async function readPack<Facts>(path: string): Promise<Pack<Facts>> {
  const lead = await readSpan(path, [0, LEAD]);
  const [version, length] = [lead.readUInt32LE(4), lead.readUInt32LE(8)];
  if (lead.toString('latin1', 0, 4) !== MAGIC || length > MOST_HEADER_BYTES) throw new InputError(`${path} is damaged`);
  refuseNewer(version, PACK_VERSION, path);
  const header = jsonFields(String(await readSpan(path, [LEAD, length])));
  const { facts, lengths } = header as { facts: Facts; lengths?: [string, number][] };
  if (!lengths) throw new InputError(`${path} is damaged`);
  const parts = new Map<string, [number, number]>();
  let offset = LEAD + length;
  for (const [name, size] of lengths) {
    parts.set(name, [offset, size]);
    offset += size;
  }
  return { facts, parts };
}
