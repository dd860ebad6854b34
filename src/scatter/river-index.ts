import type { Box } from '../core/geometry.js';
import { clamp } from '../core/maths.js';
import { coarsestWet, wetReach } from '../water/river-beds.js';
import { POINT, type Rivers } from '../water/rivers.js';
import { overlaps } from './clearings.js';

/** Within this many metres of a bank, the distance to it is exact. */
export const EXACT_REACH: number = 10;
const BUCKETS = 64;

/** From the middle of a river to the top of its bank. The sample nearest to a point beyond this is dry at `spacing` or any finer one. */
export function bankOf(width: number, spacing: number): number {
  const coarsest = Math.min(spacing, coarsestWet(width));
  return wetReach(width, coarsest) + Math.SQRT1_2 * coarsest;
}

/** The stretches of river near a square, sorted into buckets. */
export class RiverIndex {
  private readonly firsts: Int32Array = new Int32Array(BUCKETS * BUCKETS);
  /** Pairs of a stretch's point and the bucket's next pair; the first pair is unused. */
  private readonly links: number[] = [0, 0];
  private readonly perMetre: number;

  constructor(
    private readonly rivers: Rivers,
    private readonly bounds: Box,
    private readonly spacing: number,
  ) {
    const { points, starts } = rivers;
    const [west, south, east, north] = bounds;
    this.perMetre = BUCKETS / (east - west);
    const slack = EXACT_REACH + spacing;
    const near: Box = [west - slack, south - slack, east + slack, north + slack];
    for (let reach = 0; reach < starts.length - 1; reach++) {
      const box = rivers.bounds;
      if (!overlaps(near, [box[4 * reach], box[4 * reach + 1], box[4 * reach + 2], box[4 * reach + 3]])) continue;
      for (let point = POINT * starts[reach]; point < POINT * (starts[reach + 1] - 1); point += POINT) {
        const radius = bankOf(Math.max(points[point + 3], points[point + POINT + 3]), spacing) + EXACT_REACH;
        const bucket = (value: number): number => Math.floor(value * this.perMetre);
        const left = Math.max(0, bucket(Math.min(points[point], points[point + POINT]) - radius - west));
        const right = Math.min(BUCKETS - 1, bucket(Math.max(points[point], points[point + POINT]) + radius - west));
        const top = Math.min(
          BUCKETS - 1,
          bucket(Math.max(points[point + 1], points[point + POINT + 1]) + radius - south),
        );
        for (
          let row = Math.max(0, bucket(Math.min(points[point + 1], points[point + POINT + 1]) - radius - south));
          row <= top;
          row++
        ) {
          for (let at = row * BUCKETS + left; at <= row * BUCKETS + right; at++)
            this.firsts[at] = this.links.push(point, this.firsts[at]) - 2;
        }
      }
    }
  }

  /** False only if `distance` is EXACT_REACH all over the part of the square that lies within `area`. */
  mayReach(area: Box): boolean {
    if (this.links.length === 2) return false;
    const bucket = (side: number): number =>
      clamp(Math.floor((area[side] - this.bounds[side & 1]) * this.perMetre), 0, BUCKETS - 1);
    const [left, right, top] = [bucket(0), bucket(2), bucket(3)];
    for (let row = bucket(1); row <= top; row++)
      for (let at = row * BUCKETS + left; at <= row * BUCKETS + right; at++) if (this.firsts[at] > 0) return true;
    return false;
  }

  /** Metres beyond the nearest bank, at most EXACT_REACH; negative in a river. */
  distance(x: number, y: number): number {
    const { links, bounds, perMetre } = this;
    if (links.length === 2) return EXACT_REACH;
    const { points } = this.rivers;
    const column = Math.min(BUCKETS - 1, ((x - bounds[0]) * perMetre) | 0);
    const row = Math.min(BUCKETS - 1, ((y - bounds[1]) * perMetre) | 0);
    let least = EXACT_REACH;
    for (let link = this.firsts[row * BUCKETS + column]; link > 0; link = links[link + 1]) {
      const point = links[link];
      const dx = points[point + POINT] - points[point];
      const dy = points[point + POINT + 1] - points[point + 1];
      const along = clamp(((x - points[point]) * dx + (y - points[point + 1]) * dy) / (dx * dx + dy * dy || 1), 0, 1);
      const east = x - points[point] - along * dx;
      const north = y - points[point + 1] - along * dy;
      const width = points[point + 3] + (points[point + POINT + 3] - points[point + 3]) * along;
      least = Math.min(least, Math.sqrt(east * east + north * north) - bankOf(width, this.spacing));
    }
    return least;
  }
}
