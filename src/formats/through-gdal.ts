// GDAL gives any part of a file as a GeoTIFF. The tags of its first sample then describe the whole.
import type { ByteSource, GdalRequest } from '../core/host.js';
import { memorySource, NeedsGdal } from './bytes.js';
import { copyBlock, type Raster, type ReadContext, type Region } from './raster.js';
import { readTiff } from './tiff.js';
import { readDirectories } from './tiff-directory.js';
import { openImage, type TiffImage } from './tiff-image.js';

/** How many samples are converted at a time. */
const PART_SAMPLES = 1 << 24;

export async function readThroughGdal(
  source: ByteSource,
  context: ReadContext & Pick<GdalRequest, 'files'>,
  kind: string,
  overview?: number,
): Promise<Raster> {
  const { codecs, files, options } = context;
  if (!codecs.openWithGdal) throw new NeedsGdal(kind);
  const dataset = await codecs.openWithGdal(source, { kind, files, variable: options.variable, overview });
  const cut = async (part: Region): Promise<ByteSource> => memorySource(source.name, await dataset.cut(part));
  const { columns, rows } = dataset;
  const enlarged = (image: TiffImage, index: number): TiffImage => ({
    ...{ ...image, columns, rows, blockRows: Math.ceil(PART_SAMPLES / columns) },
    async read(region: Region, bands: number, absent: number): Promise<Float32Array> {
      const target = { ...region, bands, values: new Float32Array(region.columns * region.rows * bands) };
      const [step, end] = [Math.ceil(PART_SAMPLES / region.columns), region.row + region.rows];
      for (let row = region.row; row < end; row += step) {
        const part = { ...region, row, rows: Math.min(step, end - row) };
        const file = await cut(part);
        const { read } = await openImage(file, (await readDirectories(file))[index], codecs);
        copyBlock({ ...part, bands, values: await read({ ...part, column: 0, row: 0 }, bands, absent) }, target);
      }
      return target.values;
    },
  });
  const raster = await readTiff(await cut({ column: 0, row: 0, columns: 1, rows: 1 }), context, enlarged);
  return {
    ...raster,
    format: `${kind.replace(/^an? /, '')}, through GDAL`,
    heightRule: dataset.depths ? { scale: 1, offset: 0, ...raster.heightRule, depths: true } : raster.heightRule,
    notes: [...dataset.notes, ...(raster.notes ?? [])],
    overviews: Array.from(
      { length: dataset.overviews },
      (_, at) => () => readThroughGdal(source, context, kind, at + 1),
    ),
  };
}
