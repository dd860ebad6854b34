import { powerOfTwo } from '../core/maths.js';

const ARRAYS = {
  uint8: Uint8Array,
  int8: Int8Array,
  uint16: Uint16Array,
  int16: Int16Array,
  uint32: Uint32Array,
  int32: Int32Array,
  uint64: BigUint64Array,
  int64: BigInt64Array,
  float16: Uint16Array,
  float32: Float32Array,
  float64: Float64Array,
};

type Unsigned = Readonly<Record<number, Uint8ArrayConstructor>>;
export type SampleType = keyof typeof ARRAYS;
export type Numbers =
  Uint8Array | Int8Array | Uint16Array | Int16Array | Uint32Array | Int32Array | Float32Array | Float64Array;

/** Arrays of whole numbers, by the bytes in each. Those of eight hold bigints, which add up alike. */
export const UNSIGNED = { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array, 8: BigUint64Array } as unknown as Unsigned;

export function isSampleType(name: string): name is SampleType {
  return Object.hasOwn(ARRAYS, name);
}

export function bytesPerSample(type: SampleType): number {
  return ARRAYS[type].BYTES_PER_ELEMENT;
}

let halves: Float32Array | undefined;

/** The value of each half-precision float, by its bits. */
function halfFloats(): Float32Array {
  halves ??= Float32Array.from({ length: 65536 }, (_, bits) => {
    const exponent = (bits >> 10) & 31;
    const fraction = bits & 1023;
    const finite = exponent === 0 ? fraction * powerOfTwo(-24) : (1024 + fraction) * powerOfTwo(exponent - 25);
    const size = exponent < 31 ? finite : fraction === 0 ? Infinity : Number.NaN;
    return bits & 0x8000 ? -size : size;
  });
  return halves;
}

/** A copy with each sample's bytes reversed. */
export function swapped(bytes: Uint8Array, sampleBytes: number): Uint8Array {
  const result = new Uint8Array(bytes);
  // Reversing all the bytes, and then the order of the samples, leaves the work to the runtime.
  if (sampleBytes > 1) new UNSIGNED[sampleBytes](result.reverse().buffer).reverse();
  return result;
}

/** Bytes as numbers; a view of them where that is possible. */
export function numbersOf(bytes: Uint8Array, type: SampleType, bigEndian: boolean = false): Numbers {
  const size = bytesPerSample(type);
  const aligned =
    bigEndian && size > 1 ? swapped(bytes, size) : bytes.byteOffset % size === 0 ? bytes : new Uint8Array(bytes);
  const values = new ARRAYS[type](aligned.buffer as ArrayBuffer, aligned.byteOffset, Math.floor(aligned.length / size));
  if (values instanceof BigInt64Array || values instanceof BigUint64Array)
    return Float64Array.from(values as BigInt64Array, Number);
  if (type !== 'float16') return values;
  const table = halfFloats();
  const floats = new Float32Array(values.length);
  for (let i = 0; i < floats.length; i++) floats[i] = table[values[i]];
  return floats;
}

/** Samples of any number of bits, high bit first, in rows that begin on a byte. */
export function unpackBits(bytes: Uint8Array, bits: number, rowLength: number, rows: number): Uint32Array {
  const values = new Uint32Array(rowLength * rows);
  const rowBytes = Math.ceil((rowLength * bits) / 8);
  for (let row = 0, out = 0; row < rows; row++) {
    for (let bit = 0; bit < rowLength * bits; out++) {
      let value = 0;
      for (const end = bit + bits; bit < end; bit++)
        value = (value << 1) | ((bytes[row * rowBytes + (bit >> 3)] >> (~bit & 7)) & 1);
      values[out] = value;
    }
  }
  return values;
}
