import { InputError } from '../../core/errors.js';
import type { ByteSource } from '../../core/host.js';
import { lettersOf, memorySource, NeedsGdal, readExactly, viewOf } from '../../formats/bytes.js';
import { type Directory, readDirectories } from '../../formats/tiff-directory.js';
import { TAG } from '../../formats/tiff-tags.js';

/** What a picture says of itself before its pixels. */
export interface PictureHeader {
  readonly kind: 'jpeg' | 'png' | 'tiff' | 'gif';
  /** Once it is turned upright. */
  readonly columns: number;
  readonly rows: number;
  /** As EXIF numbers them, from 1 to 8. */
  readonly orientation: number;
  /** By the camera's clock, in milliseconds. */
  readonly taken?: number;
  readonly simulated: boolean;
}

type Notes = Partial<Pick<PictureHeader, 'orientation' | 'taken' | 'simulated'>>;
type Stored = Notes & Pick<PictureHeader, 'kind' | 'columns' | 'rows'>;

export const EXTENSIONS = { jpeg: 'jpg', png: 'png', tiff: 'tif' } as const;
export const MAX_PIXELS: number = 150_000_000;
const MAX_FILE_BYTES: number = 1_000_000_000;
/** The simulator's PNG files hold this text chunk. */
export const SIMULATED_NOTE: string = 'Source\0Simulated by Verdure';
const LEAST_SIDE = 32;
const [ORIENTATION, DATE_TIME] = [274, 306];
const MOST_SEGMENTS = 1000;

/** A date and time in a name or a tag, such as 2031-05-17T09-30-00, 20310517_0930 or 2031:05:17 09:30:00. */
export function timeIn(text: string): number | undefined {
  const parts = /(?<!\d)((?:19|20)\d\d)\D?([01]\d)\D?([0-3]\d)\D{0,4}([0-2]\d)\D?([0-5]\d)(?:\D?([0-5]\d))?/.exec(text);
  const time = parts && Date.parse(`${parts[1]}-${parts[2]}-${parts[3]}T${parts[4]}:${parts[5]}:${parts[6] ?? '00'}Z`);
  return time || undefined;
}

/** A time as a file name may hold it on any system. */
export function timestampOf(time: number): string {
  return new Date(time).toISOString().slice(0, 19).replaceAll(':', '-');
}

async function notesOf(directory: Directory): Promise<Notes> {
  const orientation = await directory.number(ORIENTATION, 1);
  return { orientation, taken: timeIn((await directory.text(DATE_TIME)) ?? '') };
}

/** Damaged EXIF data spoils no pixels, so it is passed over. */
async function exifNotes(bytes: Uint8Array): Promise<Notes> {
  const notes: Notes = await readDirectories(memorySource('EXIF', bytes))
    .then(([first]) => notesOf(first))
    .catch(() => ({}));
  // Of the times of change, digitising and exposure, the last is the earliest.
  const times = lettersOf(bytes, 0, 4096).match(/\d{4}:\d\d:\d\d \d\d:\d\d:\d\d/g) ?? [];
  return { ...notes, taken: timeIn(times.filter(timeIn).sort()[0] ?? '') ?? notes.taken };
}

async function jpegHeader(source: ByteSource): Promise<Stored> {
  let notes: Notes = {};
  for (let at = 2, count = 0; count < MOST_SEGMENTS; count++) {
    const head = await readExactly(source, at, 10, 'its header');
    const [mark, type] = head;
    const length = viewOf(head).getUint16(2);
    if (mark !== 0xff) break;
    if (type >= 0xc0 && type <= 0xcf && (type & 3 || type === 0xc0))
      return { ...notes, kind: 'jpeg', rows: viewOf(head).getUint16(5), columns: viewOf(head).getUint16(7) };
    if (type === 0xe1 && length > 8 && lettersOf(head, 4, 4) === 'Exif')
      notes = await exifNotes(await source.read(at + 10, length - 8));
    at += type === 0xff ? 1 : 2 + length;
  }
  throw new InputError('the JPEG is damaged in its header');
}

async function pngHeader(source: ByteSource): Promise<Stored> {
  const size = viewOf(await readExactly(source, 16, 8, 'its header'));
  let notes: Notes = {};
  for (let at = 8, count = 0; count < MOST_SEGMENTS; count++) {
    const head = await readExactly(source, at, 8, 'its header');
    const [length, type] = [viewOf(head).getUint32(0), lettersOf(head, 4, 4)];
    if (type === 'IDAT') break;
    const content = (): Promise<Uint8Array> => source.read(at + 8, Math.min(length, 1 << 16));
    if (type === 'eXIf') notes = { ...notes, ...(await exifNotes(await content())) };
    if (type === 'tEXt' && lettersOf(await content()) === SIMULATED_NOTE) notes = { ...notes, simulated: true };
    at += 12 + length;
  }
  return { ...notes, kind: 'png', columns: size.getUint32(0), rows: size.getUint32(4) };
}

async function tiffHeader(source: ByteSource): Promise<Stored> {
  const [directory] = await readDirectories(source);
  const [columns, rows] = [await directory.number(TAG.columns, 0), await directory.number(TAG.rows, 0)];
  return { ...(await notesOf(directory)), kind: 'tiff', columns, rows };
}

async function storedHeader(source: ByteSource): Promise<Stored> {
  const head = await source.read(0, 12);
  const letters = lettersOf(head);
  if (letters.startsWith('\xff\xd8')) return jpegHeader(source);
  if (letters.startsWith('\x89PNG')) return pngHeader(source);
  if (/^(II[*+]|MM.[*+])/s.test(letters)) return tiffHeader(source);
  if (/^GIF8.{6}/s.test(letters))
    return { kind: 'gif', columns: viewOf(head).getUint16(6, true), rows: viewOf(head).getUint16(8, true) };
  if (/^.{4}ftyp(hei[cx]|hevc|mif1)/s.test(letters)) throw new NeedsGdal('a HEIC photograph', 'export it as JPEG');
  throw new InputError(source.length === 0 ? 'the file is empty' : 'it is not a JPEG, PNG, TIFF or GIF picture');
}

export function checkSize({ columns, rows }: Pick<PictureHeader, 'columns' | 'rows'>): void {
  if (columns * rows > MAX_PIXELS || Math.min(columns, rows) < LEAST_SIDE) {
    throw new InputError(
      `it has ${columns} x ${rows} pixels; a picture needs ${LEAST_SIDE} a side, and may have ${MAX_PIXELS / 1e6} million`,
    );
  }
}

/** Refuses a picture beyond the limits before any of it is decoded. */
export async function readHeader(source: ByteSource): Promise<PictureHeader> {
  if (source.length > MAX_FILE_BYTES)
    throw new InputError(`a picture's file may hold at most ${MAX_FILE_BYTES / 1e6} MB`);
  const { kind, columns, rows, taken, simulated = false, orientation: given = 1 } = await storedHeader(source);
  checkSize({ columns, rows });
  const orientation = given >= 1 && given <= 8 ? given : 1;
  const upright = orientation > 4 ? { columns: rows, rows: columns } : { columns, rows };
  return { kind, ...upright, orientation, taken, simulated };
}
