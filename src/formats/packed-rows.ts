import type { ByteSource } from '../core/host.js';
import { readExactly } from './bytes.js';
import { copyBlock, type Region } from './raster.js';
import { bytesPerSample, numbersOf, type SampleType } from './samples.js';

/** Uncompressed samples, row after row. */
export interface PackedRows {
  readonly offset: number;
  readonly columns: number;
  readonly sampleType: SampleType;
  readonly bigEndian?: boolean;
}

const BAND_BYTES = 1 << 21;

export async function readPackedRows(source: ByteSource, layout: PackedRows, region: Region): Promise<Float32Array> {
  const { offset, columns, sampleType, bigEndian } = layout;
  const rowBytes = columns * bytesPerSample(sampleType);
  const bandRows = Math.ceil(BAND_BYTES / rowBytes);
  const target = { ...region, bands: 1, values: new Float32Array(region.columns * region.rows) };
  for (let row = region.row, end = row + region.rows; row < end; row += bandRows) {
    const rows = Math.min(bandRows, end - row);
    const bytes = await readExactly(source, offset + row * rowBytes, rows * rowBytes, 'its samples');
    copyBlock({ column: 0, row, columns, rows, bands: 1, values: numbersOf(bytes, sampleType, bigEndian) }, target);
  }
  return target.values;
}
