import { InputError } from '../../core/errors.js';
import { blaming, withFile } from '../../core/files.js';
import type { ByteSource, GdalDataset, Host, RgbImage } from '../../core/host.js';
import { memorySource, NeedsGdal, readWhole } from '../../formats/bytes.js';
import { baseNameOf } from '../../formats/paths.js';
import { decodePicture, decodeUprightTiff } from './decode.js';
import { openGif } from './gif.js';
import { checkSize, type PictureHeader, readHeader, timeIn } from './header.js';

export interface PictureFrame extends PictureHeader {
  readonly name: string;
  /** When its file was last changed, in milliseconds. */
  readonly modified?: number;
  /** How many frames come before it in a listing, those passed over included. */
  readonly place?: number;
  load(): Promise<RgbImage>;
}

export interface FrameChoice {
  readonly order: 'name' | 'time';
  readonly every: number;
}

/** Hears of a frame that is left out, with the cause. */
export type OnSkip = (name: string, cause: string) => void;

/** Hidden files, and the locks and leavings of other programs, are no frames whatever their extension. */
export function isFrameName(name: string): boolean {
  return /^[^.~].*\.(jpe?g|png|tiff?)$/i.test(name);
}

/** Puts image2 before image10, whatever the case and the locale. */
export function naturally(first: string, second: string): number {
  const keyOf = (name: string): string =>
    name
      .replace(/\.\w+$/, '')
      .toLowerCase()
      .replace(/\d+/g, (digits) => digits.padStart(24, '0'));
  const [a, b] = keyOf(first) === keyOf(second) ? [first, second] : [keyOf(first), keyOf(second)];
  return a < b ? -1 : Number(a > b);
}

/** Reads the header now, and the pixels when asked. Errors do not name the file. */
export function openFrame(path: string, host: Host): Promise<PictureFrame> {
  return withFile(host.files, path, async (source) => {
    const [name, header] = [baseNameOf(path), await readHeader(source)];
    const load = (): Promise<RgbImage> =>
      withFile(host.files, path, async (again) => decodePicture(again, await readHeader(again), host));
    return { ...header, name, taken: timeIn(name) ?? header.taken, modified: source.modified, load };
  });
}

/** The same, for a phone's HEIC photograph too, which GDAL gives as a TIFF where the host can run that. */
export async function openFrameOrHeic(path: string, host: Host): Promise<PictureFrame> {
  const { files, codecs } = host;
  return openFrame(path, host).catch((error) => {
    const { openWithGdal } = codecs;
    if (!(error instanceof NeedsGdal && openWithGdal)) throw error;
    const open = (source: ByteSource): Promise<GdalDataset> =>
      openWithGdal(source, { kind: error.kind, files }).catch((refusal) => {
        throw refusal instanceof InputError ? new InputError(`${refusal.message}. Or export it as JPEG`) : refusal;
      });
    return withFile(files, path, async (source) => {
      const [name, { columns, rows, taken }] = [baseNameOf(path), await open(source)];
      checkSize({ columns, rows });
      const load = (): Promise<RgbImage> =>
        withFile(files, path, async (again) => {
          const tiff = await (await open(again)).cut({ column: 0, row: 0, columns, rows });
          return decodeUprightTiff(memorySource(name, tiff), codecs);
        });
      const header = { kind: 'tiff', columns, rows, orientation: 1, simulated: false } as const;
      return { ...header, name, taken: timeIn(name) ?? timeIn(taken ?? ''), modified: source.modified, load };
    });
  });
}

/** Runs `work`; a fault in its input goes to `onSkip`, and gives undefined. */
export function unlessFaulty<Result>(name: string, work: Promise<Result>, onSkip: OnSkip): Promise<Result | undefined> {
  return work.catch((error) =>
    error instanceof InputError ? void onSkip(name, error.message) : Promise.reject(error),
  );
}

export function sizeText({ columns, rows }: Pick<RgbImage, 'columns' | 'rows'>): string {
  return `${columns} x ${rows}`;
}

/** The size that most frames have; of equals, the earliest. */
export function usualSize(frames: readonly PictureFrame[]): string | undefined {
  const counts = new Map<string, number>();
  for (const size of frames.map(sizeText)) counts.set(size, (counts.get(size) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}

/** By time, it goes by the files' own dates unless every frame says when it was taken. */
export function sortFrames(frames: readonly PictureFrame[], order: FrameChoice['order']): PictureFrame[] {
  const named = frames.toSorted((a, b) => naturally(a.name, b.name));
  if (order === 'name') return named;
  const dated = named.every(({ taken }) => taken !== undefined);
  return named
    .map((frame) => (dated ? frame : { ...frame, taken: frame.modified }))
    .sort((a, b) => (a.taken ?? 0) - (b.taken ?? 0));
}

async function framesOfFile(path: string, host: Host, onSkip: OnSkip): Promise<PictureFrame[]> {
  const whole = await openFrameOrHeic(path, host);
  if (whole.kind !== 'gif') return [whole];
  const { count, truncated, frame } = openGif(await withFile(host.files, path, readWhole));
  if (truncated) onSkip(`${whole.name} #${count + 1}`, 'the file ends within it');
  return Array.from({ length: count }, (_, index) => ({
    ...whole,
    name: `${whole.name} #${index + 1}`,
    taken: undefined,
    modified: undefined,
    load: async () => frame(index),
  }));
}

/** The frames of a folder, an animated GIF or one picture. */
export async function listFrames(
  path: string,
  { order, every }: FrameChoice,
  host: Host,
  onSkip: OnSkip,
): Promise<PictureFrame[]> {
  const inside = await host.files.list(path);
  const usual = inside?.filter((file) => isFrameName(baseNameOf(file))) ?? [];
  // Beside JPEG files, HEIC ones are most likely their originals.
  const heic = usual.length > 0 ? [] : (inside?.filter((file) => /^[^.].*\.hei[cf]$/i.test(baseNameOf(file))) ?? []);
  const stills = [...usual, ...heic];
  const gifs = inside?.filter((file) => /^[^.].*\.gif$/i.test(baseNameOf(file))) ?? [];
  const single = !inside ? path : stills.length === 0 && gifs.length === 1 ? gifs[0] : undefined;
  const found = single === undefined ? [] : await blaming(single, () => framesOfFile(single, host, onSkip));
  for (const file of stills) {
    const frame = await unlessFaulty(baseNameOf(file), openFrameOrHeic(file, host), onSkip);
    if (frame) found.push(frame);
  }
  const size = usualSize(found);
  // Where none can be read, the first one's fault says what to do.
  if (!size && heic.length > 0) await blaming(heic[0], () => openFrameOrHeic(heic[0], host));
  if (!size) throw new InputError(`${path}: the folder holds no sound JPEG, PNG or TIFF picture, nor a lone GIF`);
  const fitting = found.filter((frame) => {
    if (sizeText(frame) !== size) onSkip(frame.name, `it has ${sizeText(frame)} pixels, and the others ${size}`);
    return sizeText(frame) === size;
  });
  return sortFrames(fitting, order)
    .map((frame, place) => ({ ...frame, place }))
    .filter((_, index) => index % every === 0);
}
