// Keeps the sea, lakes and rivers off the ground that steps have marked dry.
import { bilinear, type Grid, mapGrid, rangeOf } from '../core/grid.js';
import { clamp } from '../core/maths.js';
import { resize } from '../core/resample.js';
import type { Window } from '../core/window.js';
import { cutBypasses } from './bypasses.js';
import type { Basins, Lake } from './lakes.js';
import { bankReach } from './rivers.js';
import { forCellsNear } from './shores.js';

/** In cells: the true edge of a dry area may lie this far beyond its last cell. */
const EDGE_CELLS = 1.2;
/** In cells: the least and the most room that rivers leave it. */
const BERTH = [2.5, 24] as const;
/** Steps along and across the grid measure up to this much more than a straight line. */
const CHAMFER_EXCESS = 1.09;
/** In metres: a lake stays this far below dry ground that it would cover. */
const FREEBOARD = 0.3;
/** In cells. A river with no way round goes on at this width, as through a culvert. */
const CULVERT_WIDTH = 0.001;

/** In cells, to the nearest that is dry. */
function clearanceOf({ columns, rows, data }: Grid): Grid {
  const away = data.map((dry) => (dry >= 0.5 ? 0 : columns + rows));
  for (const way of [1, -1]) {
    for (let row = way > 0 ? 0 : rows - 1; row >= 0 && row < rows; row += way) {
      const hasRow = row - way >= 0 && row - way < rows;
      for (let column = way > 0 ? 0 : columns - 1; column >= 0 && column < columns; column += way) {
        const [cell, behind] = [row * columns + column, (row - way) * columns + column];
        let least = away[cell];
        if (column - way >= 0 && column - way < columns) least = Math.min(least, away[cell - way] + 1);
        if (hasRow) least = Math.min(least, away[behind] + 1);
        if (hasRow && column > 0) least = Math.min(least, away[behind - 1] + Math.SQRT2);
        if (hasRow && column < columns - 1) least = Math.min(least, away[behind + 1] + Math.SQRT2);
        away[cell] = least;
      }
    }
  }
  return { columns, rows, data: away };
}

export class DryGround {
  private readonly clearance: Grid;

  private constructor(
    dry: Grid,
    private readonly heights: Grid,
    private readonly window: Window,
  ) {
    this.clearance = clearanceOf(dry);
  }

  /** Null if nothing is dry. */
  static of(dry: Grid | null, heights: Grid, window: Window): DryGround | null {
    return dry && rangeOf(dry.data)[1] >= 0.5 ? new DryGround(resize(dry, window, 'linear'), heights, window) : null;
  }

  has(cell: number): boolean {
    return this.clearance.data[cell] === 0;
  }

  /** 1 on the dry cells that water at this level would cover, and on those beside them. */
  below(level: number): Uint8Array {
    const { data } = this.heights;
    const marks = new Uint8Array(data.length);
    const mark = (cell: number): void => {
      marks[cell] = 1;
    };
    for (let cell = 0; cell < data.length; cell++)
      if (data[cell] <= level && this.has(cell)) forCellsNear(this.heights, cell, 1, mark);
    return marks;
  }

  /** The lake, lowered until it reaches no dry ground; null if fewer than `leastCells` are left of it. */
  lowered(lake: Lake, leastCells: number): Lake | null {
    const { data } = this.heights;
    const outside = lake.cells.filter((cell) => !this.has(cell));
    let lowest = Infinity;
    const lower = (cell: number): void => {
      if (this.has(cell)) lowest = Math.min(lowest, data[cell]);
    };
    for (const cell of outside) if (this.clearance.data[cell] < 2) forCellsNear(this.heights, cell, 1, lower);
    if (outside.length === lake.cells.length && lowest > lake.level + FREEBOARD) return lake;
    const level = Math.min(lake.level, lowest - FREEBOARD);
    const cells = lake.isFlat ? outside : outside.filter((cell) => data[cell] < level);
    if (cells.length < leastCells) return null;
    // A surveyed lake has no bed to sink to, and one that barely sinks still overflows.
    if (lake.isFlat || lake.level - level < 2 * FREEBOARD)
      return { ...lake, cells, level: lake.isFlat ? lake.level : level };
    return { level, cells, outlet: -1, isFlat: false };
  }

  /** The ground with a hill on each dry area, wide enough for the largest river that came by, and a way round for each. `widthOf` gives metres. */
  walled({ heights: routed, drainage, leastRiver }: Basins, widthOf: (discharge: number) => number): Grid {
    const [away, { flow }, { spacing }] = [this.clearance.data, drainage, this.window];
    let largest = 0;
    for (let cell = 0; cell < away.length; cell++) if (away[cell] < BERTH[0]) largest = Math.max(largest, flow[cell]);
    const berth = clamp(CHAMFER_EXCESS * (bankReach(widthOf(largest) / spacing) + EDGE_CELLS) + 1, ...BERTH);
    const [low, high] = rangeOf(routed.data);
    const walled = mapGrid(routed, (height, cell) => {
      const near = Math.max(0, 1 - away[cell] / berth);
      return height + (high - low + 1) * near * near * near;
    });
    cutBypasses(walled, drainage, (cell) => away[cell] < berth, leastRiver, spacing);
    return walled;
  }

  /** In cells: the widest river whose banks stay off dry ground, at a column and row. */
  readonly widestAt = (column: number, row: number): number =>
    Math.max(CULVERT_WIDTH, (bilinear(this.clearance, column, row) / CHAMFER_EXCESS - EDGE_CELLS) / bankReach(1));
}
