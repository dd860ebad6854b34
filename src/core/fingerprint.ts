import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';

/** A key for plain data and Maps of it. */
export function fingerprintOf(value: unknown): string {
  const json = JSON.stringify(value, (_, part) => (part instanceof Map ? [...part] : part));
  return fingerprintOfBytes(new TextEncoder().encode(json));
}

export function fingerprintOfBytes(bytes: Uint8Array): string {
  return bytesToHex(sha256(bytes).subarray(0, 16));
}

/** A key for many samples: 64 bits, quick, and meant to catch change rather than forgery. */
export function fingerprintOfSamples(samples: Float32Array): string {
  const words = new Int32Array(samples.buffer, samples.byteOffset, samples.length);
  let first = 0x243f6a88;
  let second = 0x13198a2e;
  for (let i = 0; i < words.length; i++) {
    first = Math.imul(first ^ words[i], 0x7feb352d);
    first ^= first >>> 15;
    second = Math.imul(second + words[i], 0x846ca68b);
    second ^= second >>> 13;
  }
  return `${words.length}:${first}:${second}`;
}
