// Plain data as one run of bytes: the length of a JSON header, that header, then the arrays. Grow houses store these.
import { fromJson, toJson } from './plain-data.js';

export function wrapPayload(value: unknown): Blob {
  const arrays: BlobPart[] = [];
  let end = 0;
  const json = toJson(value, (bytes) => {
    arrays.push(bytes.slice());
    end += bytes.length;
    return { from: end - bytes.length, to: end };
  });
  const header = new TextEncoder().encode(json);
  return new Blob([Uint32Array.of(header.length), header, ...arrays]);
}

export function openPayload<Value>(bytes: ArrayBuffer): Value {
  const start = 4 + new Uint32Array(bytes, 0, 1)[0];
  return fromJson<Value, { from: number; to: number }>(
    new TextDecoder().decode(bytes.slice(4, start)),
    ({ from, to }) => new Uint8Array(bytes.slice(start + from, start + to)),
  );
}
