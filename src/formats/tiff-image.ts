import { InputError } from '../core/errors.js';
import type { ByteSource, Codecs } from '../core/host.js';
import { cutShort, readExactly, tooLittleData } from './bytes.js';
import { formatKernels } from './kernels.js';
import { checkDimensions, overlapOf, type Region } from './raster.js';
import { copyAsFloats, isSampleType, type Numbers, numbersOf, type SampleType, unpackBits } from './samples.js';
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

/** A strip or tile, or the rows wanted from it. */
interface Block extends Region {
  readonly plane: number;
  readonly offset: number;
  readonly length: number;
}

const KINDS: Readonly<Record<number, string>> = { 1: 'uint', 2: 'int', 3: 'float', 4: 'uint' };
const GREATEST_SIDE = 2_000_000;
const BLOCK_BYTE_LIMIT = 1_100_000_000;
const BATCH_BYTES = 1 << 22;
const GAP_BYTES = 4096;

function sampleTypeOf(format: number, bits: number): SampleType {
  const name = `${KINDS[format]}${bits}`;
  if (isSampleType(name)) return name;
  if (KINDS[format] === 'uint' && bits > 0 && bits < 32) return bits < 8 ? 'uint8' : bits < 16 ? 'uint16' : 'uint32';
  throw new InputError(`its samples (${bits} bits, format ${format}) are not supported; save it as float32`);
}

/** Blocks that lie close together in the file, so that each batch takes one read. */
function batchesOf(blocks: Block[]): { offset: number; end: number; blocks: Block[] }[] {
  const batches: ReturnType<typeof batchesOf> = [];
  for (const block of blocks.sort((a, b) => a.offset - b.offset)) {
    const last = batches.at(-1);
    const end = block.offset + block.length;
    if (last && block.offset <= last.end + GAP_BYTES && end - last.offset <= BATCH_BYTES) {
      last.blocks.push(block);
      last.end = Math.max(last.end, end);
    } else {
      batches.push({ offset: block.offset, end, blocks: [block] });
    }
  }
  return batches;
}

function copyBlock(
  values: Numbers,
  block: Block,
  stride: number,
  target: Float32Array,
  region: Region,
  bands: number,
): void {
  const shared = overlapOf(block, region) as Region;
  for (let row = shared.row; row < shared.row + shared.rows; row++) {
    const from = ((row - block.row) * block.columns + shared.column - block.column) * stride;
    const to = ((row - region.row) * region.columns + shared.column - region.column) * bands + block.plane;
    if (stride === bands) {
      copyAsFloats(values.subarray(from, from + shared.columns * stride), target, to);
      continue;
    }
    for (let band = 0; band < Math.min(stride, bands); band++) {
      for (let i = 0; i < shared.columns; i++) target[to + i * bands + band] = values[from + i * stride + band];
    }
  }
}

function undoPrediction(
  bytes: Uint8Array,
  predictor: number,
  rowBytes: number,
  sampleBytes: number,
  stride: number,
  bigEndian: boolean,
): void {
  const kernels = formatKernels();
  const step = Math.ceil(BATCH_BYTES / rowBytes) * rowBytes;
  for (let at = 0; at < bytes.length; at += step) {
    const part = bytes.subarray(at, at + step);
    kernels.scope(() => {
      const from = kernels.put(part);
      const to = predictor === 3 ? kernels.allocate(part.length) : from;
      if (predictor === 3) {
        kernels.call.undoFloatPrediction(from, to, rowBytes, part.length / rowBytes, sampleBytes, stride);
      } else {
        if (bigEndian) kernels.call.swapBytes(from, part.length, sampleBytes);
        kernels.call.undoDifferences(from, rowBytes, part.length / rowBytes, sampleBytes, stride);
      }
      part.set(kernels.u8(to, part.length));
    });
  }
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
  const predictor = plain || compression.finished ? 1 : await directory.number(TAG.predictor, 1);
  if (predictor !== 1 && !(wholeBytes && (predictor === 2 || predictor === 3)))
    throw new InputError(`its predictor (${predictor}) is not supported`);
  const planes = (await directory.number(TAG.planarConfiguration, 1)) === 2 ? bands : 1;
  const stride = bands / planes;

  const tiled = (await directory.number(TAG.tileColumns, 0)) > 0;
  const blockColumns = tiled ? await directory.number(TAG.tileColumns, 0) : columns;
  const blockRows = tiled
    ? await directory.number(TAG.tileRows, 0)
    : Math.min(rows, (await directory.number(TAG.rowsPerStrip, 0)) || rows);
  const rowBytes = Math.ceil((blockColumns * stride * bits) / 8);
  if (![blockColumns, blockRows, stride].every((count) => Number.isInteger(count) && count > 0))
    throw new InputError('the TIFF is damaged: its blocks have no size');
  const across = Math.ceil(columns / blockColumns);
  const down = Math.ceil(rows / blockRows);
  const offsets = (await directory.numbers(TAG.tileOffsets)) ?? (await directory.numbers(TAG.stripOffsets)) ?? [];
  const lengths = (await directory.numbers(TAG.tileByteCounts)) ?? (await directory.numbers(TAG.stripByteCounts)) ?? [];
  const promise = `the header promises ${columns} x ${rows} samples`;
  if (Math.min(offsets.length, lengths.length) < across * down * planes) {
    throw new InputError(
      `${promise} in ${across * down * planes} blocks, but lists only ${Math.min(offsets.length, lengths.length)}`,
    );
  }
  const rowsIn = (blockRow: number): number => Math.min(blockRows, rows - blockRow * blockRows);
  for (let index = 0; index < across * down * planes; index++) {
    if (lengths[index] === 0) continue;
    if (offsets[index] + lengths[index] > source.length)
      throw cutShort('its samples', offsets[index] + lengths[index], source.length);
    if (!(lengths[index] * compression.ratio >= rowsIn(Math.floor(index / across) % down) * rowBytes)) {
      throw new InputError(`${promise}, but a block of ${lengths[index]} bytes cannot hold its share of them`);
    }
  }
  if (!plain && rowBytes * blockRows > BLOCK_BYTE_LIMIT)
    throw new InputError(`${promise} in blocks of over 1 GB; save it with tiles`);

  const blocksOver = (region: Region, bandsWanted: number): Block[] => {
    const blocks: Block[] = [];
    for (let plane = 0; plane < Math.min(planes, bandsWanted); plane++) {
      for (let y = Math.floor(region.row / blockRows); y * blockRows < region.row + region.rows; y++) {
        for (let x = Math.floor(region.column / blockColumns); x * blockColumns < region.column + region.columns; x++) {
          const index = (plane * down + y) * across + x;
          const block = {
            column: x * blockColumns,
            row: y * blockRows,
            columns: blockColumns,
            rows: rowsIn(y),
            plane,
            offset: offsets[index],
            length: lengths[index],
          };
          blocks.push(...(plain && block.length > 0 ? rowsWanted(block, region, rowBytes) : [block]));
        }
      }
    }
    return blocks;
  };

  const unpack = await compression.prepare(directory, codecs);
  const unpackedRow = compression.floats ? blockColumns * stride * 4 : rowBytes;
  const decode = async (packed: Uint8Array, block: Block): Promise<Numbers> => {
    const bytes = (await unpack(packed, unpackedRow * blockRows)).subarray(0, block.rows * unpackedRow);
    if (bytes.length < block.rows * unpackedRow) throw tooLittleData(block.rows * unpackedRow, bytes.length);
    if (compression.floats) return numbersOf(bytes, 'float32');
    if (!wholeBytes) return unpackBits(bytes, bits, blockColumns * stride, block.rows);
    if (predictor !== 1) undoPrediction(bytes, predictor, rowBytes, bits / 8, stride, directory.bigEndian);
    return numbersOf(bytes, sampleType, directory.bigEndian && predictor === 1 && !compression.finished);
  };

  const read = async (region: Region, bandsWanted: number, absent: number): Promise<Float32Array> => {
    const target = new Float32Array(region.columns * region.rows * bandsWanted);
    const blocks = blocksOver(region, bandsWanted);
    const present = blocks.filter((block) => block.length > 0);
    if (present.length < blocks.length) target.fill(absent);
    for (const batch of batchesOf(present)) {
      const bytes = await readExactly(source, batch.offset, batch.end - batch.offset, 'its samples');
      for (const block of batch.blocks) {
        const at = block.offset - batch.offset;
        copyBlock(
          await decode(bytes.subarray(at, at + block.length), block),
          block,
          stride,
          target,
          region,
          bandsWanted,
        );
      }
    }
    return target;
  };
  return { columns, rows, bands, bits, sampleType, blockRows: plain ? 1 : blockRows, read };
}

/** An uncompressed block as pieces that hold only the region's rows, since one strip may be the whole file. */
function rowsWanted(block: Block, region: Region, rowBytes: number): Block[] {
  const pieces: Block[] = [];
  const end = Math.min(block.row + block.rows, region.row + region.rows);
  const step = Math.ceil(BATCH_BYTES / rowBytes);
  for (let row = Math.max(block.row, region.row); row < end; row += step) {
    const rows = Math.min(step, end - row);
    pieces.push({ ...block, row, rows, offset: block.offset + (row - block.row) * rowBytes, length: rows * rowBytes });
  }
  return pieces;
}
