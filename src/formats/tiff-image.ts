// The library's own way through a picture holds a whole strip, which may be the whole file. It also misreads predicted
// samples that are big-endian, and takes five times as long as GDAL. So the blocks are found and placed here.
import { damagedFile, InputError } from '../core/errors.js';
import type { ByteSource, Codecs } from '../core/host.js';
import { cutShort, decoding, NeedsGdal, tooLittleData } from './bytes.js';
import { checkDimensions, copyBlock, type Region } from './raster.js';
import { isSampleType, type Numbers, numbersOf, type SampleType, swapped, UNSIGNED, unpackBits } from './samples.js';
import { compressionOf } from './tiff-compression.js';
import type { Directory } from './tiff-directory.js';
import { TAG } from './tiff-tags.js';

/** One picture of a TIFF. */
export interface TiffImage {
  readonly columns: number;
  readonly rows: number;
  readonly bands: number;
  readonly bits: number;
  readonly sampleType: SampleType;
  readonly blockRows: number;
  /** The first `bands` bands, interleaved; blocks that the file leaves out hold `absent`. */
  read(region: Region, bands: number, absent: number): Promise<Float32Array>;
}

const KINDS: Readonly<Record<number, string>> = { 1: 'uint', 2: 'int', 3: 'float', 4: 'uint' };
const GREATEST_SIDE = 2_000_000;
const BLOCK_BYTE_LIMIT = 1_100_000_000;
const [PIECE_BYTES, READ_AHEAD_BYTES] = [1 << 22, 1 << 19];

function sampleTypeOf(format: number, bits: number): SampleType {
  const name = `${KINDS[format]}${bits}`;
  if (isSampleType(name)) return name;
  if (KINDS[format] === 'uint' && bits > 0 && bits < 32) return bits < 8 ? 'uint8' : bits < 16 ? 'uint16' : 'uint32';
  throw new InputError(`its samples (${bits} bits, format ${format}) are not supported; save it as float32`);
}

/** Predictor 2 keeps each whole number as its step from the same band of the pixel before. */
function addUpNumbers(steps: Uint8Array, row: Uint8Array, stride: number, size: number): void {
  row.set(steps);
  const sums = new UNSIGNED[size](row.buffer as ArrayBuffer, row.byteOffset, row.length / size);
  for (let i = stride; i < sums.length; i++) sums[i] += sums[i - stride];
}

/** Predictor 3 splits floats into planes of bytes, the highest first, and keeps the steps of those. */
function addUpPlanes(steps: Uint8Array, row: Uint8Array, stride: number, size: number): void {
  for (let band = 0; band < stride; band++)
    for (let byte = size - 1, from = band, sum = 0; byte >= 0; byte--)
      for (let to = band * size + byte; to < row.length; to += stride * size, from += stride)
        row[to] = sum = (sum + steps[from]) & 255;
}

/** Checks that the file holds every block that the directory promises, and reads none of them. */
export async function openImage(source: ByteSource, directory: Directory, codecs: Codecs): Promise<TiffImage> {
  const columns = await directory.number(TAG.columns, 0);
  const rows = await directory.number(TAG.rows, 0);
  checkDimensions(columns, rows, GREATEST_SIDE * GREATEST_SIDE);
  const bands = await directory.number(TAG.samplesPerPixel, 1);
  const bits = await directory.number(TAG.bitsPerSample, 1);
  const sampleType = sampleTypeOf(await directory.number(TAG.sampleFormat, 1), bits);
  const wholeBytes = sampleType.endsWith(`t${bits}`);
  const compression = compressionOf(await directory.number(TAG.compression, 1));
  const plain = compression.ratio === 1;
  const predictor = plain || compression.gives ? 1 : await directory.number(TAG.predictor, 1);
  if (predictor !== 1 && !(wholeBytes && (predictor === 2 || predictor === 3)))
    throw new NeedsGdal(`a TIFF with a rare predictor (number ${predictor})`);
  const planes = (await directory.number(TAG.planarConfiguration, 1)) === 2 ? bands : 1;
  const stride = bands / planes;

  const tiled = (await directory.number(TAG.tileColumns, 0)) > 0;
  const blockColumns = tiled ? await directory.number(TAG.tileColumns, 0) : columns;
  const blockRows = tiled
    ? await directory.number(TAG.tileRows, 0)
    : Math.min(rows, (await directory.number(TAG.rowsPerStrip, 0)) || rows);
  const rowBytes = Math.ceil((blockColumns * stride * bits) / 8);
  if (![blockColumns, blockRows, stride].every((count) => Number.isInteger(count) && count > 0))
    throw damagedFile('the TIFF is damaged: its blocks have no size');
  const across = Math.ceil(columns / blockColumns);
  const down = Math.ceil(rows / blockRows);
  const offsets = (await directory.numbers(TAG.tileOffsets)) ?? (await directory.numbers(TAG.stripOffsets)) ?? [];
  const lengths = (await directory.numbers(TAG.tileByteCounts)) ?? (await directory.numbers(TAG.stripByteCounts)) ?? [];
  const promise = `the header promises ${columns} x ${rows} samples`;
  const [blocks, listed] = [across * down * planes, Math.min(offsets.length, lengths.length)];
  if (listed < blocks) throw new InputError(`${promise} in ${blocks} blocks, but lists only ${listed}`);
  const rowsIn = (blockRow: number): number => Math.min(blockRows, rows - blockRow * blockRows);
  for (let index = 0; index < blocks; index++) {
    if (lengths[index] === 0) continue;
    if (offsets[index] + lengths[index] > source.length)
      throw cutShort('its samples', offsets[index] + lengths[index], source.length);
    if (!(lengths[index] * compression.ratio >= rowsIn(Math.floor(index / across) % down) * rowBytes)) {
      throw new InputError(`${promise}, but a block of ${lengths[index]} bytes cannot hold its share of them`);
    }
  }
  if (!plain && rowBytes * blockRows > BLOCK_BYTE_LIMIT)
    throw new InputError(`${promise} in blocks of over 1 GB; save it with tiles`);

  const unpack = await compression.prepare(directory, codecs);
  const unpackedRow = compression.gives === 'float32' ? blockColumns * stride * 4 : rowBytes;
  const decode = async (packed: Uint8Array, count: number): Promise<Numbers> => {
    const bytes = (await unpack(packed, unpackedRow * blockRows)).subarray(0, count * unpackedRow);
    if (bytes.length < count * unpackedRow) throw tooLittleData(count * unpackedRow, bytes.length);
    if (compression.gives) return numbersOf(bytes, compression.gives);
    if (!wholeBytes) return unpackBits(bytes, bits, blockColumns * stride, count);
    const ordered = directory.bigEndian && predictor !== 3 ? swapped(bytes, bits / 8) : bytes;
    if (predictor === 1) return numbersOf(ordered, sampleType);
    const [addUp, sums] = [predictor === 2 ? addUpNumbers : addUpPlanes, new Uint8Array(ordered.length)];
    for (let at = 0; at < sums.length; at += rowBytes)
      addUp(ordered.subarray(at, at + rowBytes), sums.subarray(at, at + rowBytes), stride, bits / 8);
    return numbersOf(sums, sampleType);
  };

  const read = async (region: Region, bandsWanted: number, absent: number): Promise<Float32Array> => {
    // Whole rows are in blocks that mostly follow each other, so one read serves many.
    const ahead = region.columns === columns ? READ_AHEAD_BYTES : 0;
    let [heldAt, held]: [number, Uint8Array] = [0, new Uint8Array()];
    const target = new Float32Array(region.columns * region.rows * bandsWanted);
    if (lengths.includes(0)) target.fill(absent);
    const bottom = region.row + region.rows;
    for (let plane = 0; plane < Math.min(planes, bandsWanted); plane++) {
      for (let row = region.row; row < bottom; ) {
        // Of an uncompressed block, a few of the rows wanted are read at a time.
        const y = Math.floor(row / blockRows);
        const top = plain ? row : y * blockRows;
        const last = plain ? Math.min(bottom, row + Math.ceil(PIECE_BYTES / rowBytes)) : rows;
        const end = Math.min(y * blockRows + rowsIn(y), last);
        for (let x = Math.floor(region.column / blockColumns); x * blockColumns < region.column + region.columns; x++) {
          const index = (plane * down + y) * across + x;
          if (lengths[index] === 0) continue;
          const offset = offsets[index] + (top - y * blockRows) * rowBytes;
          const length = plain ? (end - top) * rowBytes : lengths[index];
          if (offset < heldAt || offset + length > heldAt + held.length)
            [heldAt, held] = [offset, await source.read(offset, Math.max(length, ahead))];
          const packed = held.subarray(offset - heldAt, offset - heldAt + length);
          const values = await decoding('its compressed data', () => decode(packed, end - top));
          const block = { column: x * blockColumns, row: top, columns: blockColumns, rows: end - top };
          copyBlock(
            { ...block, values, bands: stride },
            { ...region, values: target.subarray(plane), bands: bandsWanted },
          );
        }
        row = end;
      }
    }
    return target;
  };
  return { columns, rows, bands, bits, sampleType, blockRows: plain ? 1 : blockRows, read };
}
