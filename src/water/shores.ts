import type { Grid, GridShape } from '../core/grid.js';
import type { Lake } from './lakes.js';

/**
 * Which still water may cover each cell of the simulation grid. A sample of any resolution is wet if its height lies
 * between the bed and the level of the body on the nearest cell, so shores follow the final ground.
 */
export interface Shores extends GridShape {
  readonly bodies: Uint16Array;
  readonly levels: Float32Array;
  readonly beds: Float32Array;
  /** 1 on the cells that are themselves under the sea, 2 under a lake. */
  readonly wet: Uint8Array;
  /** If so, a sample half-way between two cells takes the one nearer the map's centre, as its images do. */
  readonly isSymmetric?: boolean;
}

// The kernel knows the sea by this number.
const SEA = 0;
const DRY = 1;
/** Each has a 16-bit number. */
export const MAX_LAKES: number = 65_000;
/** A level surface in an elevation model counts as water a little above its recorded height. */
const FLAT_SLACK = 0.05;

export function forCellsNear(
  { columns, rows }: GridShape,
  cell: number,
  reach: number,
  visit: (other: number) => void,
): void {
  const [column, row] = [cell % columns, Math.floor(cell / columns)];
  for (let y = Math.max(0, row - reach); y <= Math.min(rows - 1, row + reach); y++) {
    for (let x = Math.max(0, column - reach); x <= Math.min(columns - 1, column + reach); x++) visit(y * columns + x);
  }
}

export function mapShores(heights: Grid, sea: Uint8Array, lakes: readonly Lake[], seaLevel: number): Shores {
  const { columns, rows, data } = heights;
  const bodies = new Uint16Array(data.length).fill(sea.includes(1) ? SEA : DRY);
  const wet = sea.slice();
  const levels = Float32Array.from([
    seaLevel,
    -Infinity,
    ...lakes.map((lake) => lake.level + (lake.isFlat ? FLAT_SLACK : 0)),
  ]);
  const beds = Float32Array.from([
    -Infinity,
    Infinity,
    ...lakes.map((lake) => (lake.isFlat ? lake.level - 0.6 : -Infinity)),
  ]);
  const keepDry = (other: number): void => {
    if (!sea[other]) bodies[other] = DRY;
  };
  for (let cell = 0; cell < data.length; cell++)
    if (data[cell] <= seaLevel && !sea[cell]) forCellsNear(heights, cell, 1, keepDry);
  for (const lake of lakes) for (const cell of lake.cells) wet[cell] = 2;
  for (const [index, lake] of lakes.entries()) {
    // The rim takes the lake too, but not the ground that falls away beyond its outlet.
    const claim = (other: number): void => {
      if (!wet[other] && (lake.isFlat || data[other] >= lake.level - 0.01)) bodies[other] = index + 2;
    };
    for (const cell of lake.cells) {
      bodies[cell] = index + 2;
      forCellsNear(heights, cell, lake.isFlat ? 2 : 1, claim);
    }
  }
  return { columns, rows, bodies, levels, beds, wet };
}
