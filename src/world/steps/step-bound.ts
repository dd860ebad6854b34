import { type Box, shared } from '../../core/geometry.js';
import { type Grid, rangeOf } from '../../core/grid.js';
import { boxOfWindow, type Window, windowOn } from '../../core/window.js';
import { type Edits, pyramidOf } from '../window/ground.js';
import { allSteps, steppedGround } from '../window/window-steps.js';
import { StepRunner } from './run.js';

/** So many blocks of so many cells a side are probed for each end of the range, on samples this many times as fine. */
const PROBE = { blocks: 4, cells: 6, fineness: 8 };
/** The share of the range that is added at each end, for what the probes miss. */
const HEADROOM = 0.005;

/** The blocks where finer ground is likeliest to pass the grid's own extremes: those that are both extreme and rough. */
function likeliest({ data }: Grid, window: Window): Box[] {
  const blocks: { box: Box; low: number; high: number }[] = [];
  for (let row = 0; row < window.rows - 1; row += PROBE.cells) {
    for (let column = 0; column < window.columns - 1; column += PROBE.cells) {
      const [columns, rows] = [window.columns - column, window.rows - row].map((left) =>
        Math.min(PROBE.cells + 1, left),
      );
      const part = { spacing: window.spacing, west: column, north: window.north - row, columns, rows };
      let [low, high] = [Infinity, -Infinity];
      for (let first = row * window.columns + column, left = rows; left > 0; left--, first += window.columns) {
        for (let i = first; i < first + columns; i++) {
          if (data[i] < low) low = data[i];
          if (data[i] > high) high = data[i];
        }
      }
      const rough = (high - low) / PROBE.cells;
      blocks.push({ box: boxOfWindow(part), low: low - rough, high: high + rough });
    }
  }
  const lowest = blocks.sort((a, b) => a.low - b.low).slice(0, PROBE.blocks);
  return [...lowest, ...blocks.sort((a, b) => b.high - a.high).slice(0, PROBE.blocks)].map(({ box }) => box);
}

/** Widens a range by what steps add between the samples of the simulation grid. */
export function boundSteps(range: [number, number], edits: Edits, eroded: Grid, window: Window): [number, number] {
  const { steps, relief } = edits;
  if (!steps) return range;
  const setting = { seaLevel: steps.seaLevel, size: relief.size, cell: window.spacing, isSimulation: false };
  // The grid may miss a small step altogether.
  const small = allSteps(steps).flatMap(({ use, surveyed }) => {
    const bounds = new StepRunner(use, setting).bounds(surveyed);
    const box = bounds && shared(bounds, boxOfWindow(window));
    return box && Math.max(box[2] - box[0], box[3] - box[1]) < 2 * PROBE.cells * window.spacing ? [box] : [];
  });
  const probed = [...likeliest(eroded, window), ...small].flatMap((box) => {
    const side = Math.max(box[2] - box[0], box[3] - box[1], window.spacing / PROBE.fineness);
    const spacing = Math.min(window.spacing, side / PROBE.cells) / PROBE.fineness;
    return rangeOf(steppedGround(steps, relief, windowOn(box, spacing), pyramidOf(edits)));
  });
  const [low, high] = rangeOf(probed);
  const headroom = HEADROOM * (high - low);
  return [Math.min(range[0], Math.floor(low - headroom)), Math.max(range[1], Math.floor(high + headroom) + 1)];
}
