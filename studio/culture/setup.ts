// What the Culture view shows, as plain values, and how a recipe holds the same.

import { InputError, type RecipePath } from 'verdure';
import {
  type CheckedRecipe,
  type CultureOptions,
  type CultureSourceOptions,
  cultureSchema,
  isMapping,
  plainPath,
} from 'verdure/internal';
import { type FileSet, NO_FILES } from '../engine/file-set.js';
import { isSame } from '../state/values.js';

export interface Pictures {
  readonly path: string;
  readonly files: FileSet;
  /** For a world that is made of them. A world's own have none. */
  readonly name?: string;
}

/** Pictures, a server's address, or neither. */
export interface Setup {
  readonly pictures: Pictures | undefined;
  readonly address: string | undefined;
  readonly options: CultureOptions;
  /** Undefined for the first. */
  readonly plot: string | undefined;
  /** From the first frame, 0, to the last, 1. */
  readonly share: number;
}

/** A world's culture, and where its recipe has it. */
export interface HeldSetup extends Setup {
  readonly pictures: Pictures;
  readonly at: RecipePath;
}

export const NOTHING: Setup = { pictures: undefined, address: undefined, options: {}, plot: undefined, share: 1 };

export const PICTURES_FOLDER: string = 'scans';
const DEFAULTS: Readonly<Record<string, unknown>> = cultureSchema.parse({});
export const OPTION_KEYS = Object.keys(cultureSchema.shape) as (keyof CultureOptions)[];

/** Only the options that are not at their defaults. */
export function ownOptions(source: CultureOptions): CultureOptions {
  const own = OPTION_KEYS.filter((key) => source[key] !== undefined && !isSame(source[key], DEFAULTS[key]));
  return Object.fromEntries(own.map((key) => [key, source[key]]));
}

function culturesIn(value: unknown, at: RecipePath): [RecipePath, CultureSourceOptions & { path: string }][] {
  if (Array.isArray(value)) return value.flatMap((item, index) => culturesIn(item, [...at, index]));
  if (!isMapping(value)) return [];
  if (value.type === 'culture' && typeof value.path === 'string') return [[at, value as never]];
  return Object.entries(value).flatMap(([key, item]) => culturesIn(item, [...at, key]));
}

/** The base's pictures, or else the first that a mask or a relief names. */
export function setupIn(recipe: CheckedRecipe, set: FileSet): HeldSetup | undefined {
  const { base, ...rest } = recipe;
  const [found] = culturesIn({ base, ...rest }, []);
  if (!found) return undefined;
  const [at, source] = found;
  const start = `${plainPath(source.path).replace(/\/+$/, '')}/`.normalize();
  const own = Object.entries(set.blobs).filter(([path]) => `${path}/`.normalize().startsWith(start));
  // A blob never changes, so only files on the server need the revision.
  const files = own.length > 0 ? { ...NO_FILES, blobs: Object.fromEntries(own) } : { ...set, blobs: {} };
  const [plot, share] = [source.plot?.toLowerCase(), source.time];
  return { at, pictures: { path: source.path, files }, address: undefined, options: ownOptions(source), plot, share };
}

export function areSamePictures(a: Pictures | undefined, b: Pictures | undefined): boolean {
  if (!a || !b) return a === b;
  const paths = [...Object.keys(a.files.blobs), ...Object.keys(b.files.blobs)];
  return (
    a.path === b.path &&
    a.files.fromServer === b.files.fromServer &&
    a.files.revision === b.files.revision &&
    paths.every((path) => a.files.blobs[path] === b.files.blobs[path])
  );
}

/** Whether both give the same heights for every plot and time. */
export function readAlike(a: Setup, b: Setup): boolean {
  return areSamePictures(a.pictures, b.pictures) && a.address === b.address && isSame(a.options, b.options);
}

/** One time-lapse from what was dropped or picked. As on the command line, folders within a folder are passed over. */
export function picturesOf(given: readonly File[]): Pictures {
  const all = given.filter(({ name }) => /^[^.~].*\.(jpe?g|png|tiff?|gif)$/i.test(name));
  const folderOf = ({ webkitRelativePath = '' }: File): string[] => webkitRelativePath.split('/').slice(0, -1);
  const found = all.filter((file) => folderOf(file).length <= 1);
  if (all.length === 0)
    throw new InputError(
      given.some(({ name }) => /\.hei[cf]$/i.test(name))
        ? 'HEIC photographs cannot be read in a browser. Export them as JPEG.'
        : 'The Culture view opens JPEG, PNG, TIFF and GIF pictures. Open worlds in the World view.',
    );
  if (found.length === 0)
    throw new InputError(
      `The pictures are in folders within it, such as ${folderOf(all[0]).join('/')}. Open one of those.`,
    );
  const blobs = Object.fromEntries(found.map((file) => [`${PICTURES_FOLDER}/${file.name}`, file]));
  const twin = found.find((file) => blobs[`${PICTURES_FOLDER}/${file.name}`] !== file);
  if (twin) throw new InputError(`Two pictures are named ${twin.name}. Open one time-lapse at a time.`);
  return {
    path: PICTURES_FOLDER,
    files: { blobs, fromServer: false, revision: 0 },
    name: folderOf(found[0])[0] ?? 'Culture',
  };
}
