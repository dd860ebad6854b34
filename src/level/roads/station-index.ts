import type { Point } from '../../core/geometry.js';

/** Stations by their place, for finding those near one. */
export class StationIndex<Item> {
  private readonly cells: Map<number, Item[]> = new Map();

  constructor(private readonly reach: number) {}

  add([x, y]: Point, item: Item): void {
    const key = Math.floor(x / this.reach) * 1e7 + Math.floor(y / this.reach);
    const cell = this.cells.get(key);
    if (cell) cell.push(item);
    else this.cells.set(key, [item]);
  }

  /** All within `reach`, and some beyond. */
  near([x, y]: Point): Item[] {
    const key = Math.floor(x / this.reach) * 1e7 + Math.floor(y / this.reach);
    const items: Item[] = [];
    for (let east = -1e7; east <= 1e7; east += 1e7) {
      for (let north = -1; north <= 1; north++)
        for (const item of this.cells.get(key + east + north) ?? []) items.push(item);
    }
    return items;
  }
}
