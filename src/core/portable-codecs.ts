import { Deflate, Gunzip, Inflate, Unzlib, zlibSync } from 'fflate';
import type { Codecs, DeflateOptions } from './host.js';

const LEVELS = { runs: 1, fast: 2, small: 6 } as const;
const INFLATERS = { zlib: Unzlib, raw: Inflate, gzip: Gunzip };
// Deflate expands at most about 1,000 times, so feeding it in steps bounds the overshoot of a limit.
const INFLATE_STEP = 16384;
const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let value = byte;
  for (let bit = 0; bit < 8; bit++) value = value & 1 ? 0xedb88320 ^ (value >>> 1) : value >>> 1;
  return value;
});

export function joinBytes(parts: readonly Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

function deflate(bytes: Uint8Array, { effort, framing }: DeflateOptions): Uint8Array {
  if (framing === 'zlib') return zlibSync(bytes, { level: LEVELS[effort] });
  const parts: Uint8Array[] = [];
  const stream = new Deflate({ level: LEVELS[effort] }, (part) => parts.push(part));
  stream.push(bytes);
  stream.flush(true);
  return joinBytes(parts);
}

function inflate(bytes: Uint8Array, framing: keyof typeof INFLATERS, limit: number): Uint8Array {
  const parts: Uint8Array[] = [];
  let length = 0;
  const stream = new INFLATERS[framing]((part) => {
    length += part.length;
    if (length > limit) throw new RangeError(`it unpacks to more than ${limit} bytes`);
    parts.push(part);
  });
  for (let at = 0; at < bytes.length; at += INFLATE_STEP) {
    stream.push(bytes.subarray(at, at + INFLATE_STEP), at + INFLATE_STEP >= bytes.length);
  }
  return joinBytes(parts);
}

function crc32(bytes: Uint8Array): number {
  let crc = -1;
  for (let i = 0; i < bytes.length; i++) crc = CRC_TABLE[(crc ^ bytes[i]) & 255] ^ (crc >>> 8);
  return ~crc >>> 0;
}

/** Codecs in plain JavaScript, for runtimes without a synchronous zlib. */
export const portableCodecs: Codecs = { deflate, inflate, crc32 };
