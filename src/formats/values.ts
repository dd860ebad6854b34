// Passes over whole rasters.

/** Of the values that are not NaN. */
export interface Totals {
  min: number;
  max: number;
  sum: number;
  count: number;
}

/** V8 compiles a function that is called often into a loop four times as fast as one that is entered once. */
const BAND = 1 << 14;

function addBand(values: Float32Array, totals: Totals): Totals {
  let min = Infinity;
  let max = -Infinity;
  let sum = 0;
  let count = totals.count;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (Number.isNaN(value)) continue;
    if (value < min) min = value;
    if (value > max) max = value;
    sum += value;
    count++;
  }
  return { min: Math.min(min, totals.min), max: Math.max(max, totals.max), sum: sum + totals.sum, count };
}

export function totalsOf(
  values: Float32Array,
  totals: Totals = { min: Infinity, max: -Infinity, sum: 0, count: 0 },
): Totals {
  for (let at = 0; at < values.length; at += BAND) totals = addBand(values.subarray(at, at + BAND), totals);
  return totals;
}

/** Turns `nodata`, and whatever is larger in size than `limit`, into NaN, in place. */
export function markVoids(values: Float32Array, nodata: number = Number.NaN, limit: number = Infinity): Float32Array {
  // Tags often give the ends of the float range with too few digits to match exactly.
  const beyond = Math.fround(Math.abs(nodata) > 1e38 ? Math.min(limit, 1e38) : limit);
  const mark = Math.fround(nodata);
  if (Number.isNaN(mark) && beyond === Infinity) return values;
  for (let i = 0; i < values.length; i++)
    if (values[i] === mark || Math.abs(values[i]) > beyond) values[i] = Number.NaN;
  return values;
}

/** value * scale + offset, in place. */
export function rescale(values: Float32Array, scale: number, offset: number): Float32Array {
  if (scale !== 1 || offset !== 0) for (let i = 0; i < values.length; i++) values[i] = values[i] * scale + offset;
  return values;
}

/** A copy with room for as many values again. */
export function enlarged(values: Float64Array): Float64Array<ArrayBuffer> {
  const larger = new Float64Array(2 * values.length);
  larger.set(values);
  return larger;
}
