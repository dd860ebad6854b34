import { damagedFile, InputError } from '../core/errors.js';
import { cutShort, lettersOf, viewOf } from './bytes.js';
import { checkDimensions } from './raster.js';

export interface ExrChannel {
  readonly name: string;
  readonly type: 'uint32' | 'float16' | 'float32';
  readonly bytes: number;
}

/** The first part of an OpenEXR file. */
export interface ExrHeader {
  readonly columns: number;
  readonly rows: number;
  readonly firstRow: number;
  readonly channels: readonly ExrChannel[];
  /** The same, as the file holds them. */
  readonly channelList: Uint8Array;
  readonly compression: number;
  readonly tile?: readonly [number, number];
  readonly multipart: boolean;
  /** How many blocks the other parts list, after those of this one. */
  readonly otherBlocks: number;
  /** Where the table of blocks begins. */
  readonly end: number;
}

const TYPES = ['uint32', 'float16', 'float32'] as const;
const DEEP = 0x800;
const MULTIPART = 0x1000;

function damaged(cause: string): InputError {
  return damagedFile(`the EXR header is damaged: ${cause}`);
}

function parseChannels(bytes: Uint8Array): ExrChannel[] {
  const view = viewOf(bytes);
  const channels: ExrChannel[] = [];
  for (let at = 0; at < bytes.length && bytes[at] !== 0; ) {
    const end = bytes.indexOf(0, at);
    const type = end >= 0 && end + 17 <= bytes.length ? TYPES[view.getInt32(end + 1, true)] : undefined;
    if (!type) throw damaged('a channel is unreadable');
    if (view.getInt32(end + 9, true) !== 1 || view.getInt32(end + 13, true) !== 1)
      throw new InputError('subsampled EXR channels are not supported');
    channels.push({ name: lettersOf(bytes, at, end - at), type, bytes: type === 'float16' ? 2 : 4 });
    at = end + 17;
  }
  if (channels.length === 0) throw damaged('it lists no channel');
  return channels;
}

export function parseExrHeader(bytes: Uint8Array): ExrHeader {
  const view = viewOf(bytes);
  let at = 0;
  const take = (count: number): Uint8Array => {
    if (at + count > bytes.length) throw cutShort('its header', at + count, bytes.length);
    at += count;
    return bytes.subarray(at - count, at);
  };
  const word = (): string => {
    const end = bytes.indexOf(0, at);
    return lettersOf(take((end < 0 ? bytes.length : end) - at + 1), 0, 256).slice(0, -1);
  };
  const attributes = (): Map<string, Uint8Array> => {
    const found = new Map<string, Uint8Array>();
    for (let name = word(); name !== ''; name = word()) {
      word();
      found.set(name, take(viewOf(take(4)).getUint32(0, true)));
    }
    return found;
  };
  take(8);
  const flags = view.getUint32(4, true);
  if ((flags & 0xff) !== 2) throw new InputError(`version ${flags & 0xff} of EXR is not supported`);
  if (flags & DEEP) throw new InputError('it holds deep data, which is no heightmap');
  const first = attributes();
  const multipart = (flags & MULTIPART) !== 0;
  let otherBlocks = 0;
  for (let part = multipart ? attributes() : undefined; part?.size; part = attributes()) {
    const count = part.get('chunkCount');
    if (count?.length === 4) otherBlocks += viewOf(count).getUint32(0, true);
  }

  const attribute = (name: string, least: number): Uint8Array => {
    const value = first.get(name);
    if (!value || value.length < least) throw damaged(`it has no ${name}`);
    return value;
  };
  const [left, top, right, bottom] = [0, 4, 8, 12].map((field) =>
    viewOf(attribute('dataWindow', 16)).getInt32(field, true),
  );
  const [columns, rows] = [right - left + 1, bottom - top + 1];
  checkDimensions(columns, rows, Infinity);
  const tiled = multipart ? lettersOf(attribute('type', 1)).startsWith('tiled') : (flags & 0x200) !== 0;
  const tiles = tiled ? viewOf(attribute('tiles', 8)) : undefined;
  const tile = tiles && ([tiles.getUint32(0, true), tiles.getUint32(4, true)] as const);
  if (tile?.includes(0)) throw damaged('its tiles have no size');
  const [channelList, [compression]] = [attribute('channels', 1), attribute('compression', 1)];
  const channels = parseChannels(channelList);
  return { columns, rows, firstRow: top, channels, channelList, compression, tile, multipart, otherBlocks, end: at };
}
