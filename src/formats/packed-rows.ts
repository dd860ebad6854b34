import type { ByteSource } from '../core/host.js';
import { readExactly } from './bytes.js';
import type { Region } from './raster.js';
import { bytesPerSample, numbersOf, type SampleType } from './samples.js';

/** Uncompressed samples, row after row. */
export interface PackedRows {
  readonly offset: number;
  readonly columns: number;
  readonly sampleType: SampleType;
  readonly bigEndian: boolean;
}

const BAND_BYTES = 1 << 21;

export async function readPackedRows(
  source: ByteSource,
  { offset, columns, sampleType, bigEndian }: PackedRows,
  region: Region,
): Promise<Float32Array> {
  const rowBytes = columns * bytesPerSample(sampleType);
  const bandRows = Math.ceil(BAND_BYTES / rowBytes);
  const target = new Float32Array(region.columns * region.rows);
  for (let first = 0; first < region.rows; first += bandRows) {
    const rows = Math.min(bandRows, region.rows - first);
    const bytes = await readExactly(source, offset + (region.row + first) * rowBytes, rows * rowBytes, 'its samples');
    const values = numbersOf(bytes, sampleType, bigEndian);
    for (let row = 0; row < rows; row++) {
      const from = row * columns + region.column;
      target.set(values.subarray(from, from + region.columns), (first + row) * region.columns);
    }
  }
  return target;
}
