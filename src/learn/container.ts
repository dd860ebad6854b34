// Model files and checkpoints: a signature, the length of a JSON header, the header, float32 arrays, and a CRC-32
// of all that. Numbers are little-endian.
import * as z from 'zod';
import { InputError, refuseNewer } from '../core/errors.js';
import { joinBytes, portableCodecs } from '../core/portable-codecs.js';
import { bytesOf, viewOf } from '../formats/bytes.js';
import type { Arrays } from './graph/onnx.js';

export type Kind = 'model' | 'checkpoint';

const SIGNATURE = new TextEncoder().encode('VERDURE\n');
const VERSION = 1;
const HEADER_START = SIGNATURE.length + 4;
export const CONTAINER_LIMIT = 1 << 30;

const headerSchema = z.object({
  kind: z.string(),
  arrays: z.array(z.tuple([z.string(), z.int().min(0)])),
  content: z.unknown(),
});

function word(value: number): Uint8Array {
  return new Uint8Array(Uint32Array.of(value).buffer);
}

export function checksumOf(values: ArrayBufferView): string {
  return portableCodecs.crc32(bytesOf(values)).toString(16);
}

export function pack(kind: Kind, content: unknown, arrays: Arrays): Uint8Array {
  const entries = Object.entries(arrays).sort(([a], [b]) => (a < b ? -1 : 1));
  const lengths = entries.map(([name, { length }]) => [name, length]);
  const header = new TextEncoder().encode(JSON.stringify({ version: VERSION, kind, content, arrays: lengths }));
  const parts = entries.map(([, array]) => bytesOf(array));
  const bytes = joinBytes([SIGNATURE, word(header.length), header, ...parts, word(0)]);
  bytes.set(word(portableCodecs.crc32(bytes.subarray(0, -4))), bytes.length - 4);
  return bytes;
}

export function damaged(name: string, kind: Kind, reason: string): InputError {
  return new InputError(`${name}: this ${kind} is damaged; ${reason}.`);
}

export function unpack<Content>(
  bytes: Uint8Array,
  name: string,
  kind: Kind,
  schema: z.ZodType<Content>,
): { content: Content; arrays: Arrays } {
  if (!SIGNATURE.every((byte, i) => bytes[i] === byte))
    throw new InputError(
      `${name}: it is not a Verdure ${kind}. Only files written by "verdure learn train" can be used.`,
    );
  const view = viewOf(bytes);
  if (bytes.length < HEADER_START + 4) throw damaged(name, kind, 'it is cut short');
  let at = HEADER_START + view.getUint32(SIGNATURE.length, true);
  let json: { version?: unknown } | null;
  try {
    json = JSON.parse(new TextDecoder().decode(bytes.subarray(HEADER_START, at)));
  } catch {
    throw damaged(name, kind, 'its header cannot be read');
  }
  refuseNewer(json?.version, VERSION, name);
  if (portableCodecs.crc32(bytes.subarray(0, -4)) !== view.getUint32(bytes.length - 4, true))
    throw damaged(name, kind, 'it is cut short or altered, as its checksum does not match');
  const header = headerSchema.safeParse(json).data;
  if (header && header.kind !== kind) throw new InputError(`${name}: it is a ${header.kind}, not a ${kind}.`);
  const content = schema.safeParse(header?.content).data;
  if (!header || !content) throw damaged(name, kind, 'its header is incomplete');
  if (at + 4 * header.arrays.reduce((sum, [, length]) => sum + length, 0) !== bytes.length - 4)
    throw damaged(name, kind, 'its length does not match its header');
  const arrays: Arrays = {};
  for (const [key, length] of header.arrays) {
    arrays[key] = new Float32Array(new Uint8Array(bytes.subarray(at, at + 4 * length)).buffer);
    if (!arrays[key].every(Number.isFinite)) throw damaged(name, kind, 'some of its weights are not numbers');
    at += 4 * length;
  }
  return { content, arrays };
}
