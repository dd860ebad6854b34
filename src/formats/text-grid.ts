import { InputError } from '../core/errors.js';
import type { ByteSource } from '../core/host.js';
import { joinBytes } from '../core/portable-codecs.js';
import { decodeText } from '../core/text.js';
import { isAsciiGrid, readAsciiGrid, refuseCutShort } from './asc.js';
import { lettersOf, readWhole, utf8, WHOLE_FILE_LIMIT } from './bytes.js';
import type { Raster, ReadContext } from './raster.js';
import type { HeadLine } from './text-dialect.js';
import { isAscii } from './text-scanner.js';
import { readXyz } from './xyz.js';

const HEAD_BYTES = 1 << 16;
const PIECE_BYTES = 1 << 21;
const HEAD_LINES = 200;
const MOST_DECODED = 500_000_000;

/** UTF-8 with plain digits, spaces and minus signs, no byte-order mark and a final line feed. */
function plainBytes(bytes: Uint8Array): Uint8Array {
  if (isAscii(bytes)) return bytes.at(-1) === 10 ? bytes : joinBytes([bytes, utf8('\n')]);
  if (bytes.length > MOST_DECODED) throw new InputError('a text grid of over 500 MB must be plain ASCII');
  const text = decodeText(bytes)
    .normalize('NFKC')
    .replace(/[\u2212\u2013]/g, '-')
    .replace(/[\ufeff\u200b]/g, '')
    .replaceAll('\u2019', "'");
  return utf8(`${text}\n`);
}

function headLines(bytes: Uint8Array): HeadLine[] {
  const lines: HeadLine[] = [];
  let line = 0;
  for (const match of lettersOf(bytes, 0, HEAD_BYTES).matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    line++;
    if (/[^\s,;"|]/.test(match[1])) lines.push({ text: match[1].slice(0, 2000), offset: match.index, line });
    if (lines.length === HEAD_LINES) break;
  }
  return lines;
}

/** An Esri or GRASS ASCII grid, or gridded XYZ. */
export async function readTextGrid(source: ByteSource, { options }: ReadContext): Promise<Raster> {
  if (source.length > 8 * PIECE_BYTES && source.length <= WHOLE_FILE_LIMIT) {
    const first = await source.read(0, PIECE_BYTES);
    const lines = isAscii(first) ? headLines(first) : [];
    if (isAsciiGrid(lines)) await refuseCutShort(source, first, lines, options);
  }
  const bytes = plainBytes(await readWhole(source));
  const head = headLines(bytes);
  return (isAsciiGrid(head) ? readAsciiGrid : readXyz)(bytes, head, options);
}
