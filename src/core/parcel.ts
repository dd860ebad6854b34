// Plain data with typed arrays in it, as one run of bytes: the length of a JSON header, that header, then the arrays.

const KINDS = { Int8Array, Uint8Array, Uint16Array, Int32Array, Float32Array, Float64Array };

interface Slot {
  readonly $array: keyof typeof KINDS;
  readonly from: number;
  readonly to: number;
}

export function wrapParcel(value: unknown): Blob {
  const arrays: BlobPart[] = [];
  let end = 0;
  const json = JSON.stringify(value, (_, part) => {
    if (!ArrayBuffer.isView(part)) return part;
    arrays.push(new Uint8Array(part.buffer, part.byteOffset, part.byteLength).slice());
    end += part.byteLength;
    return { $array: part.constructor.name, from: end - part.byteLength, to: end };
  });
  const header = new TextEncoder().encode(json);
  return new Blob([Uint32Array.of(header.length), header, ...arrays]);
}

export function openParcel<Value>(bytes: ArrayBuffer): Value {
  const start = 4 + new Uint32Array(bytes, 0, 1)[0];
  return JSON.parse(new TextDecoder().decode(bytes.slice(4, start)), (_, part: Slot | null) =>
    part?.$array ? new KINDS[part.$array](bytes.slice(start + part.from, start + part.to)) : part,
  );
}
