import { InputError, refuseNewer } from '../core/errors.js';
import { portableCodecs } from '../core/portable-codecs.js';
import { decodeText } from '../core/text.js';
import { parseDna } from './dna.js';
import { DNA_VERSION, type Dna, HABITATS } from './dna-schema.js';
import { genomeOf, KINDS } from './genes/genome.js';
import { genesFrom, type Strand, strandOf } from './strand.js';

// Little-endian: "VDNA", version, kind, habitat bits (2 bytes), the name's length, the name in UTF-8,
// a 32-bit float for each gene's end (after one for its start, if it grows), and a CRC-32 of all that.
const MAGIC = 0x414e4456;
const HEADER = 9;
export const MAX_DNA_BYTES: number = 1 << 20;

/** DNA in its binary form, of under 3 kB. */
export function writeDnaBytes(given: Dna): Uint8Array {
  const dna = parseDna(given);
  const { start, end } = strandOf(dna);
  const values = genomeOf(dna.kind).loci.flatMap((gene, index) =>
    gene.grows ? [start[index], end[index]] : end[index],
  );
  const name = new TextEncoder().encode(dna.name);
  const bytes = new Uint8Array(HEADER + name.length + 4 * values.length + 4);
  const view = new DataView(bytes.buffer);
  view.setUint32(0, MAGIC, true);
  bytes[4] = DNA_VERSION;
  bytes[5] = KINDS.indexOf(dna.kind);
  view.setUint16(
    6,
    dna.habitats.reduce((bits, habitat) => bits | (1 << HABITATS.indexOf(habitat)), 0),
    true,
  );
  bytes[8] = name.length;
  bytes.set(name, HEADER);
  for (const [index, value] of values.entries()) view.setFloat32(HEADER + name.length + 4 * index, value, true);
  view.setUint32(bytes.length - 4, portableCodecs.crc32(bytes.subarray(0, -4)), true);
  return bytes;
}

export function refuseLargeFile(length: number, source: string): void {
  if (length > MAX_DNA_BYTES)
    throw new InputError(`${source}: at ${length} bytes it is too large to be DNA (limit 1 MiB)`);
}

/**
 * Reads a DNA file of either form, binary or JSON.
 *
 * @example
 * ```ts
 * import { dnaFromBytes, dnaToBytes } from 'verdure/plants';
 *
 * console.log(dnaFromBytes(dnaToBytes('tulip')).name);
 * ```
 */
export function dnaFromBytes(bytes: Uint8Array, source: string = 'DNA'): Dna {
  refuseLargeFile(bytes.length, source);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (bytes.length < 4 || view.getUint32(0, true) !== MAGIC) return parseDna(decodeText(bytes), source);
  refuseNewer(bytes[4], DNA_VERSION, source);
  const kind = KINDS[bytes[5]];
  const { loci } = genomeOf(kind);
  let at = HEADER + bytes[8];
  const length = at + 4 * (loci.length + loci.filter((gene) => gene.grows).length) + 4;
  if (
    !kind ||
    bytes.length !== length ||
    view.getUint32(length - 4, true) !== portableCodecs.crc32(bytes.subarray(0, -4))
  ) {
    throw new InputError(`${source}: the binary DNA is damaged or cut short`);
  }
  const name = new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes.subarray(HEADER, at));
  const strand: Strand = { start: [], end: [] };
  for (const gene of loci) {
    strand.start.push(view.getFloat32(at, true));
    if (gene.grows) at += 4;
    strand.end.push(view.getFloat32(at, true));
    at += 4;
  }
  const habitats = HABITATS.filter((_, index) => view.getUint16(6, true) & (1 << index));
  return parseDna({ name, kind, habitats, genes: genesFrom(kind, strand) }, source);
}
