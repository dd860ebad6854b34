// The libraries hold every channel of a picture at once, and fail on a file of several parts. So each block is found
// here, and given to them as a file of its own.
import { damagedFile, InputError } from '../core/errors.js';
import type { ByteSource } from '../core/host.js';
import { joinBytes } from '../core/portable-codecs.js';
import { bytesOf, cutShort, decoding, GREATEST_DEFLATE_RATIO, NeedsGdal, readWhole, viewOf } from './bytes.js';
import { type ExrChannel, type ExrHeader, parseExrHeader } from './exr-header.js';
import { exrHeader } from './exr-writer.js';
import {
  checkDimensions,
  copyBlock,
  overlapOf,
  type Raster,
  type ReadContext,
  type Region,
  reverseRows,
} from './raster.js';

type Block = Region & { readonly packed: Uint8Array };

const HEIGHT_NAMES = [/^(height|elevation)$/i, /^(y|v)$/i, /^(r|red)$/i, /^z$/i];
/** The rows in a block, by compression: none, RLE, ZIPS, ZIP, PIZ, PXR24, B44, B44A, DWAA and DWAB. */
const BLOCK_ROWS = [1, 1, 1, 16, 32, 16, 32, 32, 32, 256];
const FIRST_DWA = 8;
/** Before they deflate, PXR24 drops one byte of a float's four, and DWA may keep one value of 64. */
const GREATEST_RATIOS = { lossless: (GREATEST_DEFLATE_RATIO * 4) / 3, dwa: GREATEST_DEFLATE_RATIO * 64 };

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
function blocksOf(bytes: Uint8Array, header: ExrHeader, blockRows: number): Block[] {
  const { columns, rows, channels, tile } = header;
  const view = viewOf(bytes);
  const blockColumns = tile?.[0] ?? columns;
  const across = Math.ceil(columns / blockColumns);
  const count = across * Math.ceil(rows / blockRows);
  if (header.end + count * 8 > bytes.length)
    throw cutShort(`the table of its ${columns} x ${rows} samples`, header.end + count * 8, bytes.length);
  const pixelBytes = channels.reduce((sum, channel) => sum + channel.bytes, 0);
  const ratio = GREATEST_RATIOS[header.compression < FIRST_DWA ? 'lossless' : 'dwa'];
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
      throw damagedFile(`the EXR is damaged or was not written to the end: row ${row} is missing`);
    const block = {
      column,
      row,
      columns: Math.min(blockColumns, columns - column),
      rows: Math.min(blockRows, rows - row),
      packed: bytes.subarray(start, end),
    };
    if (block.columns * block.rows * pixelBytes > block.packed.length * ratio) {
      throw new InputError(`the header promises ${columns} x ${rows} samples, which its data cannot hold`);
    }
    return block;
  });
}

/** Gives one channel of a file of one block. Only three.js knows DWA, and only for grey and RGB. */
async function decoderFor(
  { compression, channels }: ExrHeader,
  name: string,
): Promise<(file: Uint8Array, columns: number) => Float32Array> {
  if (compression < FIRST_DWA) {
    const { startExr, readExr } = await import('#decoders/exr');
    await startExr();
    return (file) => {
      const picture = readExr(file);
      const values = picture.getLayerPixels(0, [name]);
      picture.free();
      return values;
    };
  }
  const alike = channels.every(({ type }) => type === channels[0].type);
  if (!alike || !/^(A,)?(B,G,R|Y)$/.test(channels.map((channel) => channel.name).join()))
    throw new NeedsGdal('an EXR with DWA compression and layers');
  const { decodeDwa } = await import('#decoders/exr-dwa');
  const place = Math.max(0, 'RGBA'.indexOf(name));
  const isWanted = (_: number, at: number): boolean => at % 4 === place;
  return (file, columns) => reverseRows(decodeDwa(file.buffer).filter(isWanted), columns);
}

/** OpenEXR in rows or tiles, of any sample type. Of several parts, the first is read. */
export async function readExr(source: ByteSource, { options }: ReadContext): Promise<Raster> {
  const bytes = await readWhole(source);
  const header = parseExrHeader(bytes);
  const { columns, rows, channels, compression } = header;
  if (compression >= BLOCK_ROWS.length) throw new NeedsGdal(`an EXR with a rare compression (number ${compression})`);
  const { name, type: sampleType } = channels[chooseChannel(channels, options.channel)];
  const blockRows = header.tile?.[1] ?? BLOCK_ROWS[compression];
  const blocks = blocksOf(bytes, header, blockRows);
  checkDimensions(columns, rows);
  const decode = await decoderFor(header, name);

  const read = async (region: Region): Promise<Float32Array> => {
    const target = new Float32Array(region.columns * region.rows);
    for (const block of blocks.filter((block) => overlapOf(block, region))) {
      const head = exrHeader(block, header.channelList, compression, [block.columns, block.rows]);
      // The table of one offset, and then the tile's place, level and length.
      const table = Uint32Array.of(head.length + 8, 0, 0, 0, 0, 0, block.packed.length);
      const values = await decoding('the EXR', () =>
        decode(joinBytes([head, bytesOf(table), block.packed]), block.columns),
      );
      copyBlock({ ...block, values, bands: 1 }, { ...region, values: target, bands: 1 });
    }
    return target;
  };
  const obvious = options.channel || channels.length === 1 || channels.every(({ name }) => /^[RGBAYZ]$/.test(name));
  const notes = obvious ? [] : [`it has ${channels.length} channels; "${name}" is read as height`];
  return { format: 'OpenEXR', columns, rows, sampleType, blockRows, notes, read };
}
