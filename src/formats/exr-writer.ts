import type { Grid } from '../core/grid.js';
import type { Codecs } from '../core/host.js';
import { joinBytes } from '../core/portable-codecs.js';
import { bytesOf, utf8 } from './bytes.js';

const [MAGIC, VERSION, TILED, LONG_NAMES] = [20000630, 2, 0x200, 0x400];
const FLOAT = 2;
const ZIP = 3;
const BLOCK_ROWS = 16;

function integers(...values: number[]): Uint8Array {
  return bytesOf(Int32Array.from(values));
}

function attribute(name: string, type: string, value: Uint8Array): Uint8Array {
  return joinBytes([utf8(`${name}\0${type}\0`), integers(value.length), value]);
}

/** A header for a list of channels as the file holds it; `tile` is the size of its tiles, if it has them. */
export function exrHeader(
  { columns, rows }: Pick<Grid, 'columns' | 'rows'>,
  channels: Uint8Array,
  compression: number,
  tile?: readonly number[],
): Uint8Array {
  const window = integers(0, 0, columns - 1, rows - 1);
  const one = bytesOf(Float32Array.of(1));
  return joinBytes([
    integers(MAGIC, VERSION | (tile ? TILED | LONG_NAMES : 0)),
    attribute('channels', 'chlist', channels),
    attribute('compression', 'compression', Uint8Array.of(compression)),
    attribute('dataWindow', 'box2i', window),
    attribute('displayWindow', 'box2i', window),
    attribute('lineOrder', 'lineOrder', Uint8Array.of(0)),
    attribute('pixelAspectRatio', 'float', one),
    attribute('screenWindowCenter', 'v2f', integers(0, 0)),
    attribute('screenWindowWidth', 'float', one),
    ...(tile ? [attribute('tiles', 'tiledesc', integers(...tile, 0).subarray(0, 9))] : []),
    Uint8Array.of(0),
  ]);
}

function packBlock(plain: Uint8Array, codecs: Codecs): Uint8Array {
  const shuffled = new Uint8Array(plain.length);
  let previous = 128;
  let to = 0;
  for (const first of [0, 1]) {
    for (let from = first; from < plain.length; from += 2) {
      shuffled[to++] = plain[from] - previous + 128;
      previous = plain[from];
    }
  }
  const packed = codecs.deflate(shuffled, { effort: 'fast', framing: 'zlib' });
  return packed.length < plain.length ? packed : plain;
}

/** Float32 OpenEXR with ZIP compression: one grey channel, or the three equal ones that some importers want. */
export function encodeExr(grid: Grid, channels: 'Y' | 'RGB', codecs: Codecs): Uint8Array {
  const { columns, rows, data } = grid;
  const names = [...channels].sort();
  const list = names.flatMap((name) => [utf8(`${name}\0`), integers(FLOAT, 0, 1, 1)]);
  const header = exrHeader(grid, joinBytes([...list, Uint8Array.of(0)]), ZIP);
  const offsets = new BigUint64Array(Math.ceil(rows / BLOCK_ROWS));
  const parts = [header, bytesOf(offsets)];
  let end = header.length + offsets.byteLength;
  for (let first = 0; first < rows; first += BLOCK_ROWS) {
    const lines: Uint8Array[] = [];
    for (let row = first; row < Math.min(rows, first + BLOCK_ROWS); row++) {
      lines.push(...names.map(() => bytesOf(data.subarray(row * columns, (row + 1) * columns))));
    }
    const packed = packBlock(joinBytes(lines), codecs);
    offsets[first / BLOCK_ROWS] = BigInt(end);
    parts.push(integers(first, packed.length), packed);
    end += 8 + packed.length;
  }
  return joinBytes(parts);
}
