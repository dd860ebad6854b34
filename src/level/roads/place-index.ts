import { distance, type Point } from '../../core/geometry.js';

/** More than the cells along any side of a map. */
const STRIDE = 1e7;

/** Finds those of some places that lie within `reach` of another. */
export class PlaceIndex {
  private readonly cells: Map<number, number[]> = new Map();

  constructor(
    private readonly places: readonly Point[],
    private readonly reach: number,
  ) {
    for (const [i, at] of places.entries()) {
      const cell = this.cells.get(this.keyOf(at)) ?? [];
      if (cell.push(i) === 1) this.cells.set(this.keyOf(at), cell);
    }
  }

  /** The indices of all within reach, and of some beyond. */
  near(at: Point): number[] {
    const [key, found] = [this.keyOf(at), [] as number[]];
    for (let east = -STRIDE; east <= STRIDE; east += STRIDE)
      for (let north = -1; north <= 1; north++) for (const i of this.cells.get(key + east + north) ?? []) found.push(i);
    return found;
  }

  nearest(at: Point): Point | null {
    let [best, least] = [-1, this.reach];
    for (const i of this.near(at))
      if (distance(at, this.places[i]) < least) [best, least] = [i, distance(at, this.places[i])];
    return best < 0 ? null : this.places[best];
  }

  private keyOf([x, y]: Point): number {
    return Math.floor(x / this.reach) * STRIDE + Math.floor(y / this.reach);
  }
}
