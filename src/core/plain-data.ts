// Plain data as JSON, with the two things that JSON lacks: typed arrays, and numbers that are not finite.

import type { Numbers } from './kernel.js';

const ARRAY_TYPE = /^((Int|Uint)(8|16|32)|Float(32|64))Array$/;

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The same plain data with each typed array replaced by what `change` gives. What it holds twice is changed once. */
export function mapArrays<Data>(
  data: Data,
  change: (values: Numbers) => Numbers,
  done: Map<unknown, unknown> = new Map(),
): Data {
  if (typeof data !== 'object' || data === null) return data;
  const within = (item: unknown): unknown => mapArrays(item, change, done);
  if (!done.has(data)) {
    if (ArrayBuffer.isView(data)) done.set(data, change(data as unknown as Numbers));
    else if (Array.isArray(data)) done.set(data, data.map(within));
    else if (data instanceof Map) done.set(data, new Map([...data].map(([key, item]) => [key, within(item)])));
    else done.set(data, Object.fromEntries(Object.entries(data).map(([key, item]) => [key, within(item)])));
  }
  return done.get(data) as Data;
}

/** `put` stores an array's bytes elsewhere, and gives the keys by which to find them. */
export function toJson(data: unknown, put: (bytes: Uint8Array, array: ArrayBufferView) => object): string {
  return JSON.stringify(data, (_, value) => {
    if (typeof value === 'number' && (!Number.isFinite(value) || Object.is(value, -0)))
      return { $number: value === 0 ? '-0' : `${value}` };
    if (!ArrayBuffer.isView(value)) return value;
    const bytes = new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
    return { $array: value.constructor.name, ...put(bytes, value) };
  });
}

/** `find` gives the bytes that `toJson` put away, aligned for their type. The arrays are views of them. */
export function fromJson<Data, Keys>(json: string, find: (keys: Keys) => Uint8Array): Data {
  // An array that was given twice comes back as one.
  const made = new Map<Uint8Array, ArrayBufferView>();
  return JSON.parse(json, (_, value) => {
    if (typeof value?.$number === 'string') return Number(value.$number);
    if (typeof value?.$array !== 'string' || !ARRAY_TYPE.test(value.$array)) return value;
    const [Type, bytes] = [globalThis[value.$array as 'Uint8Array'], find(value)];
    if (!made.has(bytes))
      made.set(bytes, new Type(bytes.buffer as ArrayBuffer, bytes.byteOffset, bytes.length / Type.BYTES_PER_ELEMENT));
    return made.get(bytes);
  });
}
