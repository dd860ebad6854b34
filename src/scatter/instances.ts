import type { Box } from '../core/geometry.js';
import type { Window } from '../core/window.js';
import type { AssetRules } from './asset-rules.js';
import { RECORD } from './record.js';

const { ASSET, BITS, HUNDREDTHS, SCALE, X, Y } = RECORD;

/** Placed assets, one entry of each array for each, from north to south and then from west to east. */
export interface Instances {
  readonly count: number;
  /** An index into the world's assets, and into that asset's variants. */
  readonly asset: Uint16Array;
  readonly variant: Uint8Array;
  readonly x: Float64Array;
  readonly y: Float64Array;
  /** The ground's height, less what the footprint needs so as not to hang over a slope. */
  readonly z: Float32Array;
  /** In degrees, anticlockwise from above. */
  readonly yaw: Float32Array;
  readonly scale: Float32Array;
}

const FIELDS = BITS - X + 1;
/** The last field holds the variant in its low byte, and the yaw above that. */
const LOOK = BITS;

/** Gathers standing darts in any order. */
export class InstanceList {
  count: number = 0;
  private fields: Int32Array = new Int32Array(256 * FIELDS);

  add(records: Int32Array, at: number, variant: number, yaw: number): void {
    const end = this.count++ * FIELDS;
    if (end === this.fields.length) {
      const larger = new Int32Array(2 * end);
      larger.set(this.fields);
      this.fields = larger;
    }
    for (let field = 0; field < FIELDS; field++) this.fields[end + field] = records[at + X + field];
    this.fields[end + LOOK - X] = variant | (yaw << 8);
  }

  /** The instances in their fixed order, with z still 0. */
  finish(): Instances {
    const { count, fields } = this;
    const order = this.sorted();
    const [x, y] = [new Float64Array(count), new Float64Array(count)];
    const [z, yaw, scale] = [new Float32Array(count), new Float32Array(count), new Float32Array(count)];
    const [asset, variant] = [new Uint16Array(count), new Uint8Array(count)];
    for (let i = 0; i < count; i++) {
      const at = order[i] * FIELDS - X;
      x[i] = fields[at + X] / HUNDREDTHS;
      y[i] = fields[at + Y] / HUNDREDTHS;
      asset[i] = fields[at + ASSET];
      scale[i] = fields[at + SCALE] / HUNDREDTHS;
      yaw[i] = fields[at + LOOK] >> 8;
      variant[i] = fields[at + LOOK] & 255;
    }
    return { count, asset, variant, x, y, z, yaw, scale };
  }

  /** A counting sort into about as many bands of y as there are instances, and then an insertion sort. */
  private sorted(): Int32Array {
    const { count, fields } = this;
    let [south, north] = [Infinity, 0];
    for (let at = Y - X; at < count * FIELDS; at += FIELDS) {
      south = Math.min(south, fields[at]);
      north = Math.max(north, fields[at]);
    }
    const bandsPerUnit = Math.min(1, (4 * count) / (north - south + 1));
    const bandOf = (index: number): number => ((north - fields[index * FIELDS + Y - X]) * bandsPerUnit) | 0;
    const ends = new Int32Array(count > 0 ? Math.ceil((north - south) * bandsPerUnit) + 2 : 0);
    for (let i = 0; i < count; i++) ends[bandOf(i) + 1]++;
    for (let band = 1; band < ends.length; band++) ends[band] += ends[band - 1];
    const order = new Int32Array(count);
    const starts = ends.slice();
    for (let i = 0; i < count; i++) {
      const band = bandOf(i);
      const own = i * FIELDS;
      let to = ends[band]++;
      for (; to > starts[band]; to--) {
        const other = order[to - 1] * FIELDS;
        const lead =
          fields[own + Y - X] - fields[other + Y - X] ||
          fields[other] - fields[own] ||
          fields[other + ASSET - X] - fields[own + ASSET - X];
        if (lead <= 0) break;
        order[to] = order[to - 1];
      }
      order[to] = i;
    }
    return order;
  }
}

/** Those with west <= x < east and south <= y < north, in the same order. */
export function instancesWithin(instances: Instances, [west, south, east, north]: Box): Instances {
  const { count: all, ...arrays } = instances;
  const { x, y } = instances;
  const picked = new Int32Array(all);
  let count = 0;
  for (let i = 0; i < all; i++) if (x[i] >= west && y[i] >= south && x[i] < east && y[i] < north) picked[count++] = i;
  const first = picked[0] ?? 0;
  const isRun = count === 0 || picked[count - 1] === first + count - 1;
  const take = (values: Float64Array): Float64Array =>
    isRun ? values.subarray(first, first + count) : values.slice(0, count).map((_, i) => values[picked[i]]);
  const taken = Object.entries(arrays).map(([name, values]) => [name, take(values as Float64Array)]);
  return { count, ...Object.fromEntries(taken) };
}

/** Sets z of the instances `which` (default: all) on a raster that covers them, with a sample to spare on the north and east. */
export function seatInstances(
  instances: Instances,
  assets: readonly Pick<AssetRules, 'footprint'>[],
  { spacing, west, north, columns }: Window,
  heights: Float32Array,
  which?: readonly number[],
): void {
  const { x, y, z, asset, scale } = instances;
  for (let n = 0; n < (which?.length ?? instances.count); n++) {
    const i = which ? which[n] : n;
    const column = Math.floor(x[i] / spacing);
    const row = Math.floor(y[i] / spacing);
    const east = x[i] / spacing - column;
    const up = y[i] / spacing - row;
    const a = (north - row) * columns + column - west;
    const b = a - columns;
    const twist = heights[b + 1] - heights[b] - heights[a + 1] + heights[a];
    const eastward = heights[a + 1] - heights[a] + twist * up;
    const northward = heights[b] - heights[a] + twist * east;
    const sink =
      (Math.sqrt(eastward * eastward + northward * northward) / spacing) * assets[asset[i]].footprint * scale[i];
    z[i] = heights[a] + (heights[b] - heights[a]) * up + eastward * east - sink;
  }
}
