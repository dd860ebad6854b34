// GDAL needs files on the disk. A VRT is given to it as a copy that names only files which were opened here first.
import { mkdtemp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../../core/errors.js';
import { withFile } from '../../core/files.js';
import type { ByteSource, Files } from '../../core/host.js';
import { decodeText } from '../../core/text.js';
import { lettersOf, readWhole } from '../../formats/bytes.js';
import { escaped, unescaped } from '../../formats/gdal-metadata.js';
import { baseNameOf } from '../../formats/paths.js';

const SOURCE = /<(SourceFilename|SourceDataset)\b([^<>]*)>([^<>]*)<\/\1>/gi;
/** A grid within a file, such as NETCDF:"sea.nc":elevation. */
const WITHIN = /^((?:NETCDF|HDF5):")(.+)(":[\w/]+)$/i;
/** GDAL's virtual file systems, Windows' network shares, web addresses and strings that connect to a database. */
const REMOTE = /^([/\\]vsi|[/\\]{2}|\w{2,}:)/i;
/** GDAL takes a file for a VRT if this much of it holds the tag. */
const HEAD_BYTES = 1024;
const MOST_NESTING = 4;

async function localVrt(
  source: ByteSource,
  files: Pick<Files, 'open'>,
  scratch: string,
  depth: number,
): Promise<string> {
  if (depth === MOST_NESTING) throw new InputError(`VRT files may name each other only ${MOST_NESTING} deep`);
  const text = decodeText(await readWhole(source));
  if (/Source(Filename|Dataset)/i.test(text.replace(SOURCE, '')))
    throw new InputError('it names a file in a form that GDAL does not write; convert it to GeoTIFF');
  const folder = source.name.slice(0, -baseNameOf(source.name).length);
  const elements: string[] = [];
  for (const [, tag, attributes, content] of text.matchAll(SOURCE)) {
    const name = unescaped(content.trim());
    const [, before = '', path = name, after = ''] = WITHIN.exec(name) ?? [];
    if (REMOTE.test(path))
      throw new InputError(`it names ${path.split('?')[0]}, but only files on this computer are read`);
    const isBeside = /relativeToVRT\s*=\s*["']1/i.test(attributes) && !/^([/\\]|\w:)/.test(path);
    const found = isBeside ? folder + path.replace(/^\.[/\\]/, '') : path;
    const local = await withFile(files, found, (file) => localPathOf(file, files, scratch, depth + 1));
    elements.push(`<${tag} relativeToVRT="0">${escaped(before + local + after)}</${tag}>`);
  }
  let next = 0;
  return text.replace(SOURCE, () => elements[next++]);
}

/** Where GDAL finds a file: its own place, or a copy under `scratch`. */
export async function localPathOf(
  source: ByteSource,
  files: Pick<Files, 'open'>,
  scratch: string,
  depth: number = 0,
): Promise<string> {
  const isVrt = lettersOf(await source.read(0, HEAD_BYTES)).includes('<VRTDataset');
  if (source.path && !isVrt) return source.path;
  const copy = join(await mkdtemp(join(scratch, 'file-')), baseNameOf(source.name).replace(/[^\w.]|\.$/g, '_'));
  await writeFile(copy, isVrt ? await localVrt(source, files, scratch, depth) : await readWhole(source));
  return copy;
}
