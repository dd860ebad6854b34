// The bytes of a lock file: a signature, its version, a JSON header, the arrays, and a checksum. See docs/formats.md.
import * as z from 'zod';
import { InputError, refuseNewer } from '../../core/errors.js';
import { fingerprintOf } from '../../core/fingerprint.js';
import { VERSION } from '../../core/generated/release.js';
import type { Codecs } from '../../core/host.js';
import { joinBytes } from '../../core/portable-codecs.js';
import { keepRecent } from '../../core/recent.js';
import { bytesOf, inflateBlock, lettersOf, utf8, viewOf } from '../../formats/bytes.js';
import { areaSchema, type KeptArea } from './area.js';

const SIGNATURE = 'VERDLOCK';
const LOCK_FILE_VERSION = 1;
/** The signature, the version, the header's length and the file's. */
const HEAD_BYTES = 20;
const CHECKSUM_BYTES = 4;
export const MAX_LOCK_FILE_BYTES: number = 1 << 30;
const MAX_UNPACKED_BYTES = 4 * MAX_LOCK_FILE_BYTES;
const FILES_REMEMBERED = 8;

const TYPES = { uint8: Uint8Array, uint16: Uint16Array, float32: Float32Array, float64: Float64Array };
type TypeName = keyof typeof TYPES;
type Values = InstanceType<(typeof TYPES)[TypeName]>;
const TYPE_NAMES = Object.keys(TYPES) as TypeName[];

const size = z.int().nonnegative();
const placeSchema = z.object({ array: z.enum(TYPE_NAMES), count: size, offset: size, bytes: size });
type Place = z.output<typeof placeSchema>;

/** Every value's first byte, then every second and so on, each less the byte before. Smooth fields then deflate well. */
function planesOf(values: Values): Uint8Array {
  const [bytes, width] = [bytesOf(values), values.BYTES_PER_ELEMENT];
  const planes = new Uint8Array(bytes.length);
  for (let plane = 0, to = 0, before = 0; plane < width; plane++) {
    for (let from = plane; from < bytes.length; from += width) {
      planes[to++] = bytes[from] - before;
      before = bytes[from];
    }
  }
  return planes;
}

function valuesOf(planes: Uint8Array, { array, count }: Place): Values {
  const values = new TYPES[array](count);
  const [bytes, width] = [bytesOf(values), values.BYTES_PER_ELEMENT];
  for (let plane = 0, from = 0, sum = 0; plane < width; plane++) {
    for (let to = plane; to < bytes.length; to += width) {
      sum = (sum + planes[from++]) & 255;
      bytes[to] = sum;
    }
  }
  return values;
}

function withArrays(data: unknown, replace: (values: Values) => unknown): string {
  return JSON.stringify(data, (_, value) => (ArrayBuffer.isView(value) ? replace(value as Values) : value));
}

const checksums = new WeakMap<Values, string>();

function checksumOf(values: Values, codecs: Codecs): string {
  const checksum =
    checksums.get(values) ?? `${values.constructor.name} ${values.length} ${codecs.crc32(bytesOf(values))}`;
  checksums.set(values, checksum);
  return checksum;
}

/** Changes whenever the data or any of its arrays does. */
export function contentKey(data: unknown, codecs: Codecs): string {
  return fingerprintOf(withArrays(data, (values) => checksumOf(values, codecs)));
}

export function haveSameBits(one: ArrayBufferView, other: ArrayBufferView): boolean {
  const [first, second] = [bytesOf(one), bytesOf(other)];
  if (first.length !== second.length) return false;
  for (let i = 0; i < first.length; i++) if (first[i] !== second[i]) return false;
  return true;
}

/** The checksum that a whole file ends with, which tells one state of it from another. */
export function checksumIn(file: Uint8Array): number {
  return viewOf(file).getUint32(file.length - CHECKSUM_BYTES, true);
}

export function encodeLockFile(areas: readonly KeptArea[], codecs: Codecs): Uint8Array {
  const parts: Uint8Array[] = [];
  // The areas of one world have its whole map in common, which is stored once.
  const stored = new Map<string, { values: Values; place: Place }>();
  let end = 0;
  const store = (values: Values): Place => {
    const twin = stored.get(checksumOf(values, codecs));
    if (twin && haveSameBits(twin.values, values)) return twin.place;
    const packed = codecs.deflate(planesOf(values), { effort: 'fast', framing: 'zlib' });
    const array = TYPE_NAMES.find((name) => values instanceof TYPES[name]) as TypeName;
    const place = { array, count: values.length, offset: end, bytes: packed.length };
    stored.set(checksumOf(values, codecs), { values, place });
    parts.push(packed);
    end += packed.length;
    return place;
  };
  const header = utf8(withArrays({ generator: `verdure ${VERSION}`, areas }, store));
  const length = HEAD_BYTES + header.length + end + CHECKSUM_BYTES;
  if (length > MAX_LOCK_FILE_BYTES)
    throw new InputError("a lock's file holds at most 1 GB. Lock less ground, or give some locks a file of their own.");
  const numbers = bytesOf(Uint32Array.of(LOCK_FILE_VERSION, header.length, length));
  const file = joinBytes([utf8(SIGNATURE), numbers, header, ...parts, new Uint8Array(CHECKSUM_BYTES)]);
  viewOf(file).setUint32(length - CHECKSUM_BYTES, codecs.crc32(file.subarray(0, -CHECKSUM_BYTES)), true);
  return file;
}

function areasIn(header: Uint8Array, arrays: Uint8Array, codecs: Codecs): KeptArea[] {
  const unpacked = new Map<string, Values>();
  let total = 0;
  const unpack = (place: Place): Values => {
    const length = place.count * TYPES[place.array].BYTES_PER_ELEMENT;
    total += length;
    if (total > MAX_UNPACKED_BYTES) throw new RangeError('too many values');
    const packed = arrays.subarray(place.offset, place.offset + place.bytes);
    return valuesOf(length === 0 ? packed : inflateBlock(packed, length, length, codecs), place);
  };
  const content = JSON.parse(new TextDecoder().decode(header), (_, value) => {
    if (typeof value?.array !== 'string') return value;
    const key = JSON.stringify(value);
    if (!unpacked.has(key)) unpacked.set(key, unpack(placeSchema.parse(value)));
    return unpacked.get(key);
  });
  return z.object({ areas: z.array(areaSchema) }).parse(content).areas;
}

/** The studio and a watching build read the same files at every change. */
const remembered = new Map<string, KeptArea[]>();

export function decodeLockFile(file: Uint8Array, name: string, codecs: Codecs): KeptArea[] {
  const fault = (what: string): InputError =>
    new InputError(
      `${name}: ${what}. Put back a whole copy. Or remove it, and the lock is taken again from an earlier build or its recipe.`,
    );
  if (!SIGNATURE.startsWith(lettersOf(file, 0, SIGNATURE.length))) throw fault("it is not a lock's file");
  if (file.length < HEAD_BYTES) throw fault('the file is cut short');
  const view = viewOf(file);
  const [version, headerBytes, length] = [8, 12, 16].map((at) => view.getUint32(at, true));
  refuseNewer(version, LOCK_FILE_VERSION, name);
  if (file.length < length) throw fault(`the file is cut short, at ${file.length} of ${length} bytes`);
  const checksum = codecs.crc32(file.subarray(0, -CHECKSUM_BYTES));
  if (file.length > length || checksum !== checksumIn(file))
    throw fault('the file is damaged, for its checksum does not match');
  const [key, start] = [`${name} ${length} ${checksum}`, HEAD_BYTES + headerBytes];
  try {
    const areas = remembered.get(key) ?? areasIn(file.subarray(HEAD_BYTES, start), file.subarray(start), codecs);
    return keepRecent(remembered, key, areas, FILES_REMEMBERED);
  } catch {
    throw fault('the file is damaged, for its header does not describe locked areas');
  }
}
