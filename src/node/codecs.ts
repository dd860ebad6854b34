import zlib from 'node:zlib';
import type { Codecs, DeflateOptions } from '../core/host.js';

const { Z_RLE, Z_SYNC_FLUSH } = zlib.constants;
const EFFORTS = { runs: { level: 1, strategy: Z_RLE }, fast: { level: 1 }, small: { level: 6 } };
const INFLATERS = { zlib: zlib.inflateSync, raw: zlib.inflateRawSync, gzip: zlib.gunzipSync };
const chunkSize = 1 << 18;

function deflate(bytes: Uint8Array, { effort, framing }: DeflateOptions): Uint8Array {
  const options = { ...EFFORTS[effort], chunkSize };
  if (framing === 'zlib') return zlib.deflateSync(bytes, options);
  return zlib.deflateRawSync(bytes, { ...options, finishFlush: Z_SYNC_FLUSH });
}

function inflate(bytes: Uint8Array, framing: keyof typeof INFLATERS, limit: number): Uint8Array {
  // One chunk that holds the whole result saves joining them; deflate expands at most 1,032 times.
  const whole = Math.min(Math.max(64, limit + 1), 1 << 30, 64 + bytes.length * 1032);
  return INFLATERS[framing](bytes, { maxOutputLength: Math.max(1, limit), chunkSize: whole });
}

export const nodeCodecs: Codecs = {
  deflate,
  inflate,
  crc32: zlib.crc32,
  openWithGdal: async (source, request) => (await import('./gdal/dataset.js')).openWithGdal(source, request),
};
