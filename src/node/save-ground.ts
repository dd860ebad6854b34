import { existsSync } from 'node:fs';
import { readdir, readFile, rm, stat } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { InputError } from '../core/errors.js';
import { withFile } from '../core/files.js';
import { decodeText } from '../core/text.js';
import { besidePath, extensionOf } from '../formats/paths.js';
import { readDirectories } from '../formats/tiff-directory.js';
import { TAG } from '../formats/tiff-tags.js';
import {
  encodeGround,
  SOFTWARE,
  SOFTWARE_ITEM,
  type WritableGround,
  type WriteOptions,
  type Written,
} from '../formats/write-ground.js';
import { nodeCodecs } from './codecs.js';
import { codeOf, nodeFiles, pathError } from './files.js';
import { writeWhole } from './write-whole.js';

/** Companions that an earlier file of the same name may have left, which would misplace or rescale the new one. */
const LEFTOVERS: Readonly<Record<string, string>> = {
  '.tif': '+.aux.xml',
  '.tiff': '+.aux.xml',
  '.png': '.pgw',
  '.asc': '.prj',
};

async function bearsOwnMark(path: string): Promise<boolean> {
  if (!extensionOf(path).startsWith('.tif')) return (await readFile(`${path}.aux.xml`, 'utf8')).includes(SOFTWARE_ITEM);
  return withFile(nodeFiles(), path, async (file) => {
    const [directory] = await readDirectories(file);
    return (await directory.text(TAG.software)) === SOFTWARE;
  });
}

/** Refuses a path that holds anything but ground which Verdure saved there. Call it before the work starts. */
export async function checkReplaceable(path: string, force: boolean = false): Promise<void> {
  const status = await stat(path).catch((error) =>
    codeOf(error) === 'ENOENT' ? undefined : Promise.reject(pathError(error, path)),
  );
  if (status?.isDirectory()) throw new InputError(`${path}: it is a folder; name a file to write`);
  if (force || !status?.size || (await bearsOwnMark(path).catch(() => false))) return;
  throw new InputError(`${path} exists already; name another file to write, or replace it with --force`);
}

/** A .prj file serves every file of its name: dem.prj is dem.flt's and dem.shp's as well as dem.asc's. */
async function isShared(projection: string, path: string): Promise<boolean> {
  const [own, text] = [path, projection].map((name) => basename(name));
  const names = await readdir(dirname(path)).catch((): string[] => []);
  return (
    names.includes(text) && names.some((name) => name !== own && name !== text && besidePath(name, '.prj') === text)
  );
}

/** Writes ground and its companions, in the format that `path` names. */
export async function saveGround(ground: WritableGround, path: string, options: WriteOptions = {}): Promise<Written> {
  const { files, range, warnings } = encodeGround(ground, path, options, nodeCodecs);
  const ending = LEFTOVERS[extensionOf(path)];
  const companion = ending && besidePath(path, ending);
  const shared = ending === '.prj' && (await isShared(companion, path));
  const written = files.filter((file) => !(shared && file.path === companion));
  const replaces = existsSync(path);
  for (const file of written) await writeWhole(file.path, file.parts);

  const wanted = files.find((file) => file.path === companion)?.parts[0];
  if (replaces && companion && !wanted && !shared) await rm(companion, { force: true });
  if (shared && decodeText(await readFile(companion)).trim() !== (wanted && decodeText(wanted)))
    warnings.push(
      `${companion} serves another file too, so it is left as it is; GIS programs will read it for ${path}`,
    );
  return { files: written, range, warnings };
}
