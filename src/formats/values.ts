// Passes over whole rasters, a band at a time through the kernels' memory so that it stays small and in cache.
import { formatKernels } from './kernels.js';

/** Of the values that are not NaN. */
export interface Totals {
  min: number;
  max: number;
  sum: number;
  count: number;
}

const BAND = 1 << 15;

/** `work` says whether it changed its band. */
function inBands(values: Float32Array, work: (address: number, count: number, first: number) => boolean): void {
  const kernels = formatKernels();
  kernels.scope(() => {
    const address = kernels.floats(BAND + 8) + 16;
    const padded = kernels.f32(address - 16, BAND + 8).fill(Number.NaN, 0, 4);
    for (let first = 0; first < values.length; first += BAND) {
      const count = Math.min(BAND, values.length - first);
      padded.set(values.subarray(first, first + count), 4);
      padded.fill(Number.NaN, 4 + count, 8 + count);
      if (work(address, count, first)) values.set(padded.subarray(4, 4 + count), first);
    }
  });
}

export function totalsOf(
  values: Float32Array,
  totals: Totals = { min: Infinity, max: -Infinity, sum: 0, count: 0 },
): Totals {
  const kernels = formatKernels();
  const result = { ...totals };
  kernels.scope(() => {
    const lanes = kernels.allocate(80);
    inBands(values, (address, count) => {
      kernels.call.tally(address, count, lanes);
      const floats = kernels.f32(lanes, 12);
      const sums = new Float64Array(floats.buffer, lanes + 48, 4);
      for (let lane = 0; lane < 4; lane++) {
        result.min = Math.min(result.min, floats[lane]);
        result.max = Math.max(result.max, floats[4 + lane]);
        result.count += floats[8 + lane];
        result.sum += sums[lane];
      }
      return false;
    });
  });
  return result;
}

/** Turns `nodata`, and whatever is larger in size than `limit`, into NaN, in place. */
export function markVoids(values: Float32Array, nodata: number = Number.NaN, limit: number = Infinity): Float32Array {
  // Tags often give the ends of the float range with too few digits to match exactly.
  const beyond = Math.abs(nodata) > 1e38 ? Math.min(limit, 1e38) : limit;
  if (!Number.isNaN(nodata) || beyond < Infinity)
    inBands(values, (address, count) => formatKernels().call.markVoids(address, count, nodata, beyond));
  return values;
}

/** value * scale + offset, in place. */
export function rescale(values: Float32Array, scale: number, offset: number): Float32Array {
  if (scale === 1 && offset === 0) return values;
  inBands(values, (address, count) => {
    formatKernels().call.rescale(address, count, scale, offset);
    return true;
  });
  return values;
}

/** Visits at least every value that differs by more than `least` from both the one before it and the one after. */
export function visitLeaps(values: Float32Array, least: number, visit: (index: number) => void): void {
  const { nextLeap } = formatKernels().call;
  inBands(values, (address, count, first) => {
    for (let at = nextLeap(address, 0, count, least); at < count; at = nextLeap(address, at + 1, count, least))
      visit(first + at);
    return false;
  });
}
