import {
  baseNameOf,
  type CultureOptions,
  type Host,
  isFrameName,
  listFrames,
  readWhole,
  withFile,
} from 'verdure/internal';
import { PICTURES_FOLDER, type Pictures } from './setup.js';

export interface Copy {
  readonly path: string;
  readonly blobs: Record<string, Blob>;
  /** Those that give the same frames from the copy. */
  readonly options: CultureOptions;
}

/** Pictures as a folder that a world can keep. */
export async function copyPictures({ path, files }: Pictures, options: CultureOptions, host: Host): Promise<Copy> {
  const listed = (await host.files.list(path))?.filter((file) => isFrameName(baseNameOf(file)) || /\.gif$/i.test(file));
  const frames = options.order === 'time' ? await listFrames(path, { order: 'time', every: 1 }, host, () => {}) : [];
  // A copy loses its file's date, so an order that rests on dates goes into the names.
  const isByFileDate = frames.some(({ taken, modified }) => modified !== undefined && taken === modified);
  const blobs: Record<string, Blob> = {};
  for (const file of listed ?? [path]) {
    const name = baseNameOf(file);
    const place = frames.findIndex((frame) => frame.name === name);
    if (isByFileDate && place < 0) continue;
    blobs[`${PICTURES_FOLDER}/${isByFileDate ? `${place + 1}_` : ''}${name}`] =
      files.blobs[file] ?? new Blob([(await withFile(host.files, file, readWhole)) as BlobPart]);
  }
  const { order: _, ...unordered } = options;
  return { path: PICTURES_FOLDER, blobs, options: isByFileDate ? unordered : options };
}
