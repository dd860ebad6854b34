import { InputError } from '../core/errors.js';
import { OutputFiles, writtenPaths } from '../disk/output-files.js';
import type { GroundOptions } from '../formats/ground-options.js';
import { type Ground, loadGround } from '../formats/load-ground.js';
import { extensionOf } from '../formats/paths.js';
import { hasGroundName } from '../formats/recognise.js';
import { totalsOf } from '../formats/values.js';
import { holdsLevels, type WriteOptions } from '../formats/write-ground.js';
import { nodeCodecs } from '../node/codecs.js';
import { nodeFiles } from '../node/files.js';
import { groundFiles, groundPaths } from './save-ground.js';

export interface ConvertOptions extends WriteOptions {
  /** Write voids as nodata rather than filled. */
  readonly keepVoids?: boolean;
  /** Replace files that Verdure did not write, or that have changed since. */
  readonly force?: boolean;
}

export interface Conversion extends Pick<Ground, 'repairs' | 'warnings'> {
  readonly files: string[];
  readonly width: number;
  readonly height: number;
  readonly size: Ground['size'] | null;
  /** The heights of 0 and 65535 in a 16-bit file, and else the lowest and highest. */
  readonly heightRange: readonly [number, number];
}

/** Marks the inputs before they are read, so that a clash with one is refused at once. */
async function markInputs(inputs: readonly string[], output: OutputFiles): Promise<void> {
  const files = nodeFiles('.', output.reads);
  for (const input of inputs)
    for (const path of ((await files.list(input)) ?? []).filter(hasGroundName)) output.reads(path);
}

/** Writes ground as a build would see it: in metres, cropped and repaired. */
export async function convertGround(
  source: GroundOptions,
  output: string,
  options: ConvertOptions = {},
): Promise<Conversion> {
  const levels = holdsLevels(output);
  if (levels && options.keepVoids)
    throw new InputError(`${output}: a 16-bit file cannot mark voids; write .tif, .asc, .exr or .r32 to keep them`);
  if (options.range && !levels) throw new InputError(`${output}: it holds metres, so it takes no output range`);
  if (options.range && options.range[0] >= options.range[1])
    throw new InputError('the output range must run from low to high');
  if (options.rgb && extensionOf(output) !== '.exr') throw new InputError(`${output}: --rgb is only for an EXR`);
  const target = new OutputFiles(options.force);
  await markInputs([source.path].flat(), target);
  await target.check(await groundPaths(output));
  const ground = await loadGround(source, { files: nodeFiles('.', target.reads), codecs: nodeCodecs });
  const { grid, voids } = ground;
  if (options.keepVoids && voids) for (let i = 0; i < voids.length; i++) if (voids[i]) grid.data[i] = Number.NaN;
  const { files, range, warnings } = await groundFiles(ground, output, options);
  await target.write(files);
  const { min, max } = totalsOf(grid.data);
  return {
    files: writtenPaths(files),
    width: grid.columns,
    height: grid.rows,
    size: ground.size ?? null,
    heightRange: range ?? [min, max],
    repairs: options.keepVoids ? { ...ground.repairs, voids: 0 } : ground.repairs,
    warnings: [...ground.warnings.filter(({ code }) => !(options.keepVoids && code === 'voids-filled')), ...warnings],
  };
}
