import { InputError } from '../core/errors.js';
import type { ByteSource } from '../core/host.js';
import { cutShort, GREATEST_DEFLATE_RATIO, readWhole, viewOf } from './bytes.js';
import { type ExrBlock, exrCompressionOf, pickChannel, plainLength } from './exr-compression.js';
import { type ExrChannel, type ExrHeader, parseExrHeader } from './exr-header.js';
import { checkDimensions, overlapOf, type Raster, type ReadContext, type Region } from './raster.js';
import { numbersOf } from './samples.js';

const HEIGHT_NAMES = [/^(height|elevation)$/i, /^(y|v)$/i, /^(r|red)$/i, /^z$/i];
/** PXR24 drops one byte of each float's four before it deflates them. */
const GREATEST_RATIO = (GREATEST_DEFLATE_RATIO * 4) / 3;

interface StoredBlock extends ExrBlock, Region {
  readonly packed: Uint8Array;
}

function chooseChannel(channels: readonly ExrChannel[], asked: string | undefined): number {
  const find = (pattern: RegExp): number => {
    const whole = channels.findIndex(({ name }) => pattern.test(name));
    return whole >= 0 ? whole : channels.findIndex(({ name }) => pattern.test(name.slice(name.lastIndexOf('.') + 1)));
  };
  if (!asked) return HEIGHT_NAMES.map(find).find((index) => index >= 0) ?? Math.max(0, find(/^[^a]|../i));
  const index = find(new RegExp(`^(${asked[0]}|${asked})$`, 'i'));
  if (index < 0)
    throw new InputError(`it has no ${asked} channel, only ${channels.map(({ name }) => name).join(', ')}`);
  return index;
}

/** The blocks of the full-size level, which the table lists first. */
function blocksOf(bytes: Uint8Array, header: ExrHeader, blockRows: number, wanted: number): StoredBlock[] {
  const { columns, rows, channels, tile } = header;
  const view = viewOf(bytes);
  const blockColumns = tile?.[0] ?? columns;
  const across = Math.ceil(columns / blockColumns);
  const count = across * Math.ceil(rows / blockRows);
  if (header.end + count * 8 > bytes.length)
    throw cutShort(`the table of its ${columns} x ${rows} samples`, header.end + count * 8, bytes.length);
  let end = header.end + (count + header.otherBlocks) * 8;
  return Array.from({ length: count }, (_, index) => {
    // Some writers leave the table blank, and then blocks follow one another.
    const at = (Number(view.getBigUint64(header.end + index * 8, true)) || end) + (header.multipart ? 4 : 0);
    const start = at + (tile ? 20 : 8);
    end = start > bytes.length ? start : start + view.getUint32(start - 4, true);
    if (end > bytes.length) throw cutShort('its samples', end, bytes.length);
    const [column, row] = [(index % across) * blockColumns, Math.floor(index / across) * blockRows];
    const statedRow = tile ? view.getInt32(at + 4, true) * blockRows : view.getInt32(at, true) - header.firstRow;
    if (statedRow !== row || at < header.end)
      throw new InputError(`the EXR is damaged or was not written to the end: row ${row} is missing`);
    const block = {
      column,
      row,
      columns: Math.min(blockColumns, columns - column),
      rows: Math.min(blockRows, rows - row),
      channels,
      wanted,
      packed: bytes.subarray(start, end),
    };
    if (plainLength(block) > block.packed.length * GREATEST_RATIO) {
      throw new InputError(`the header promises ${columns} x ${rows} samples, which its data cannot hold`);
    }
    return block;
  });
}

/** OpenEXR in rows or tiles, of any sample type. Of several parts, the first is read. */
export async function readExr(source: ByteSource, { codecs, options }: ReadContext): Promise<Raster> {
  const bytes = await readWhole(source);
  const header = parseExrHeader(bytes);
  const { columns, rows, channels } = header;
  const compression = exrCompressionOf(header.compression);
  const wanted = chooseChannel(channels, options.channel);
  const sampleType = channels[wanted].type;
  const blockRows = header.tile?.[1] ?? compression.rows;
  const blocks = blocksOf(bytes, header, blockRows, wanted);
  checkDimensions(columns, rows);

  const read = async (region: Region): Promise<Float32Array> => {
    const target = new Float32Array(region.columns * region.rows);
    for (const block of blocks) {
      const part = overlapOf(block, region);
      if (!part) continue;
      // A block that compression would not shrink is stored plain.
      const plain = block.packed.length >= plainLength(block);
      const values = numbersOf(
        plain ? pickChannel(block.packed, block) : compression.unpack(block.packed, block, codecs),
        sampleType,
      );
      for (let row = part.row; row < part.row + part.rows; row++) {
        const from = (row - block.row) * block.columns + part.column - block.column;
        target.set(
          values.subarray(from, from + part.columns),
          (row - region.row) * region.columns + part.column - region.column,
        );
      }
    }
    return target;
  };
  const obvious = options.channel || channels.length === 1 || channels.every(({ name }) => /^[RGBAYZ]$/.test(name));
  const notes = obvious ? [] : [`it has ${channels.length} channels; "${channels[wanted].name}" is read as height`];
  return { format: 'OpenEXR', columns, rows, sampleType, blockRows, notes, read };
}
