// GIF is read here because the small libraries for it loop for ever, or print, on damaged files.
import { InputError } from '../../core/errors.js';
import type { RgbImage } from '../../core/host.js';
import { joinBytes } from '../../core/portable-codecs.js';
import { viewOf } from '../../formats/bytes.js';

export interface Gif {
  readonly count: number;
  /** Whether the file ends within a frame, which is then left out. */
  readonly truncated: boolean;
  /** Each frame is drawn over those before it, so going forwards is quickest. */
  frame(index: number): RgbImage;
}

interface Part {
  /** Left, top, width and height. */
  readonly box: readonly number[];
  readonly palette: Uint8Array;
  readonly interlaced: boolean;
  readonly disposal: number;
  readonly transparent: number;
  readonly codeBits: number;
  readonly blocks: readonly Uint8Array[];
}

const [EXTENSION, IMAGE, TRAILER, CONTROL] = [0x21, 0x2c, 0x3b, 0xf9];
const [CLEAR, RESTORE] = [2, 3];
const CODES = 4096;
const MOST_PIXELS = 2_000_000_000;
/** The first row and the step of each interlaced pass. */
const PASSES = [
  [0, 8],
  [4, 8],
  [2, 4],
  [1, 2],
];

function damaged(cause: string): InputError {
  return new InputError(`the GIF is truncated or damaged: ${cause}`);
}

function partsOf(bytes: Uint8Array): { parts: Part[]; truncated: boolean } {
  let at = 13;
  const take = (length: number): Uint8Array => {
    at += length;
    return bytes.subarray(at - length, at);
  };
  const paletteBy = (flags: number): Uint8Array | undefined => (flags & 0x80 ? take(6 << (flags & 7)) : undefined);
  const takeBlocks = (): Uint8Array[] => {
    const blocks: Uint8Array[] = [];
    for (let length = bytes[at++]; length > 0; length = bytes[at++]) blocks.push(take(length));
    return blocks;
  };
  const [shared, parts]: [Uint8Array | undefined, Part[]] = [paletteBy(bytes[10]), []];
  let control: ArrayLike<number> = [0];
  while (at < bytes.length && bytes[at] !== TRAILER) {
    const [kind, label] = take(bytes[at] === EXTENSION ? 2 : 1);
    if (kind === EXTENSION) {
      const [first = [0]] = takeBlocks();
      if (label === CONTROL) control = first;
      continue;
    }
    if (kind !== IMAGE) throw damaged(`byte ${at - 1} begins no block`);
    const head = take(9);
    const [palette, codeBits, blocks] = [paletteBy(head[8]) ?? shared, bytes[at++], takeBlocks()];
    if (at > bytes.length) break;
    if (!palette || codeBits < 1 || codeBits > 8) throw damaged('a frame has no palette, or impossible codes');
    const box = [0, 2, 4, 6].map((offset) => viewOf(head).getUint16(offset, true));
    parts.push({
      box,
      palette,
      interlaced: (head[8] & 0x40) > 0,
      disposal: (control[0] >> 2) & 7,
      transparent: control[0] & 1 ? control[3] : -1,
      codeBits,
      blocks,
    });
    control = [0];
  }
  return { parts, truncated: at > bytes.length };
}

/** LZW, in which each code names a stretch of what has been written already. */
function indicesOf({ box, codeBits, blocks }: Part): Uint8Array {
  const [data, out] = [joinBytes(blocks), new Uint8Array(box[2] * box[3])];
  const [starts, lengths, clear] = [new Int32Array(CODES), new Int32Array(CODES), 1 << codeBits];
  let [width, next, bit] = [codeBits + 1, clear + 1, 0];
  for (let filled = 0; filled < out.length; ) {
    const code =
      ((data[bit >>> 3] | (data[(bit >>> 3) + 1] << 8) | (data[(bit >>> 3) + 2] << 16)) >> (bit & 7)) &
      ((1 << width) - 1);
    bit += width;
    if (bit > 8 * data.length || code === clear + 1 || code > next) throw damaged("a frame's pixels end early");
    if (code === clear) {
      [width, next] = [codeBits + 1, clear + 1];
      continue;
    }
    const length = code < clear ? 1 : lengths[code];
    if (code < clear) out[filled] = code;
    else for (let i = 0; i < length; i++) out[filled + i] = out[starts[code] + i];
    if (next < CODES - 1) {
      starts[++next] = filled;
      lengths[next] = length + 1;
      if (next >= 1 << width) width++;
    }
    filled += length;
  }
  return out;
}

export function openGif(bytes: Uint8Array): Gif {
  const [columns, rows] = [6, 8].map((at) => viewOf(bytes).getUint16(at, true));
  const { parts, truncated } = partsOf(bytes);
  if (parts.length === 0) throw damaged('it holds no whole frame');
  if (parts.some(({ box: [x, y, width, height] }) => x + width > columns || y + height > rows))
    throw damaged('a frame lies outside it');
  if (parts.length * columns * rows > MOST_PIXELS)
    throw new InputError(`a GIF's frames may hold ${MOST_PIXELS / 1e6} million pixels in all; give them as a folder`);
  /** What the next frame is drawn over. */
  let under = new Uint8Array(3 * columns * rows);
  let next = 0;

  const draw = (part: Part): Uint8Array<ArrayBuffer> => {
    const {
      box: [x, y, width, height],
      palette,
      transparent,
      disposal,
    } = part;
    const [indices, canvas] = [indicesOf(part), under.slice()];
    const cleared = disposal === CLEAR ? under.slice() : undefined;
    let from = 0;
    for (const [first, step] of part.interlaced ? PASSES : [[0, 1]]) {
      for (let row = first; row < height; row += step) {
        const start = 3 * ((y + row) * columns + x);
        cleared?.fill(0, start, start + 3 * width);
        for (let to = start; to < start + 3 * width; to += 3) {
          const index = indices[from++];
          for (let channel = 0; channel < 3 && index !== transparent; channel++)
            canvas[to + channel] = palette[3 * index + channel];
        }
      }
    }
    if (disposal !== RESTORE) under = cleared ?? canvas;
    return canvas;
  };
  const frame = (index: number): RgbImage => {
    if (index < next) [next, under] = [0, new Uint8Array(under.length)];
    // A damaged frame is refused when it is asked for itself; those after it are drawn over the one before.
    for (; next < index; next++) {
      try {
        draw(parts[next]);
      } catch {}
    }
    return { columns, rows, samples: draw(parts[next++]) };
  };
  return { count: parts.length, truncated, frame };
}
