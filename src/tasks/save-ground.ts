import { readdir, readFile } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { decodeText } from '../core/text.js';
import type { NewFile } from '../disk/output-files.js';
import { besidePath } from '../formats/paths.js';
import {
  companionsOf,
  encodeGround,
  type WritableGround,
  type WriteOptions,
  type Written,
} from '../formats/write-ground.js';
import { nodeCodecs } from '../node/codecs.js';

/** A .prj file serves every file of its name: dem.prj is dem.flt's and dem.shp's as well as dem.asc's. */
async function isShared(projection: string, path: string): Promise<boolean> {
  const [own, text] = [path, projection].map((name) => basename(name));
  const names = await readdir(dirname(path)).catch((): string[] => []);
  return (
    names.includes(text) && names.some((name) => name !== own && name !== text && besidePath(name, '.prj') === text)
  );
}

/** The path, and those of the companions that belong to it alone. */
export async function groundPaths(path: string): Promise<string[]> {
  const projection = besidePath(path, '.prj');
  const isLeft = companionsOf(path).includes(projection) && (await isShared(projection, path));
  return [path, ...companionsOf(path).filter((companion) => !(isLeft && companion === projection))];
}

/**
 * Ground and its companions, in the format that `path` names. A companion that this ground does not need is to be
 * removed, since one that an earlier file left would misplace or rescale it.
 */
export async function groundFiles(
  ground: WritableGround,
  path: string,
  options: WriteOptions = {},
): Promise<Omit<Written, 'files'> & { files: NewFile[] }> {
  const { files, range, warnings } = encodeGround(ground, path, options, nodeCodecs);
  const partsOf = (own: string): readonly Uint8Array[] | undefined => files.find((file) => file.path === own)?.parts;
  const paths = await groundPaths(path);
  for (const shared of companionsOf(path).filter((companion) => !paths.includes(companion))) {
    const wanted = partsOf(shared)?.[0];
    if (decodeText(await readFile(shared)).trim() !== (wanted && decodeText(wanted)))
      warnings.push({
        code: 'file-kept',
        message: `${shared} serves another file too, so it is left as it is; GIS programs will read it for ${path}`,
      });
  }
  return { files: paths.map((own) => ({ path: own, content: partsOf(own) ?? null })), range, warnings };
}
