// Leads rivers round dry ground. A wall alone would turn one back, or over a pass into another valley.
import FlatQueue from 'flatqueue';
import type { Grid } from '../core/grid.js';
import { hypot, lerp } from '../core/maths.js';
import type { Drainage } from './drainage.js';
import { forCellsNear } from './shores.js';

/** A cell of the way costs this much more for each cell's width that the river must cut down there. */
const CUT_COST = 4;
/** The search gives up after this many cells for each of the old course, squared. */
const SEARCHED = 40;

/** The cells of the cheapest way between two, from the last back to the first. */
function cheapestWay(walled: Grid, from: number, to: number, cutOf: (cell: number) => number, most: number): number[] {
  const { columns } = walled;
  const apart = (a: number, b: number): number =>
    hypot((a % columns) - (b % columns), Math.floor(a / columns) - Math.floor(b / columns));
  const reached = new Map([[from, { cost: 0, before: -1 }]]);
  const queue = new FlatQueue<number>();
  queue.push(from, 0);
  for (let cell = queue.pop(); cell !== to; cell = queue.pop()) {
    if (cell === undefined || reached.size > most) return [];
    const [own, before] = [reached.get(cell)?.cost as number, cell];
    forCellsNear(walled, cell, 1, (next) => {
      const cost = own + apart(before, next) * (1 + CUT_COST * cutOf(next));
      if (cost >= (reached.get(next)?.cost ?? Infinity)) return;
      reached.set(next, { cost, before });
      queue.push(next, cost + apart(next, to));
    });
  }
  const way: number[] = [];
  for (let cell = to; cell >= 0; cell = reached.get(cell)?.before as number) way.push(cell);
  return way;
}

/** Lowers `walled` along a new course for each stream of `natural` that carries `leastFlow` into cells that are `isNear`. */
export function cutBypasses(
  walled: Grid,
  { receivers, flow }: Drainage,
  isNear: (cell: number) => boolean,
  leastFlow: number,
  spacing: number,
): void {
  const { data } = walled;
  for (let entry = 0; entry < flow.length; entry++) {
    if (flow[entry] < leastFlow || isNear(entry) || !isNear(receivers[entry])) continue;
    let [exit, length] = [receivers[entry], 2];
    for (; isNear(exit) && receivers[exit] !== exit; length++) exit = receivers[exit];
    if (isNear(exit)) continue;
    const [high, low] = [data[entry], Math.min(data[entry], data[exit])];
    const cutOf = (cell: number): number => Math.max(0, data[cell] - high) / spacing;
    const way = cheapestWay(walled, entry, exit, cutOf, SEARCHED * length * length);
    for (const [index, cell] of way.entries())
      data[cell] = Math.min(data[cell], lerp(low, high, index / (way.length - 1)));
  }
}
