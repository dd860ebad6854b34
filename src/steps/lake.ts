import * as z from 'zod';
import { type Box, boxOf, NOWHERE, placeText, widened } from '../core/geometry.js';
import { type Grid, quantile, rangeOf } from '../core/grid.js';
import { clamp, lerp, smoothstep } from '../core/maths.js';
import { noiseGrid } from '../core/noise.js';
import { quantity, share } from '../core/parameter.js';
import { blur, windowOf } from '../core/resample.js';
import { cropped, partIn, placeOf, sampleAt, type Window, windowOver } from '../core/window.js';
import { HEIGHT } from '../graph/operator.js';
import { defineStep } from '../graph/registry.js';
import type { StepFrame, SurveyContext } from '../graph/step.js';
import { distanceToContour } from '../masks/distance.js';
import { drain, edgeCells, openOutlets } from '../water/drainage.js';
import { DRY, STATED_LAKES, type StatedLake } from '../water/edits.js';
import { flood } from '../water/sea.js';
import { Area, areaKeys, statesArea } from './common/area.js';
import { elevation, HIGHEST, length, middleOf } from './common/keys.js';
import { samplesOf } from './common/samples.js';

/** The shore rises by `slope` to a bank `height` metres above the water, which is `cells` wide so that the grid shows it. */
const SHORE = { slope: 0.1, height: 1, cells: 2.5 };
/** The usual slope to the old ground is this many times as wide as it is high, within these shares of the lake's half width. */
const BANK = { run: 2, least: 0.4, most: 2.5 };
/** In half widths: the usual depth, the width of the slope down to it, and bays at their most ragged. */
const [USUAL_DEPTH, SHELF] = [0.06, 0.6];
const BAYS = { wavelength: 2, octaves: 5, gain: 0.45, swing: 0.85 };
/** The usual level is that of the shore's ground at this share of the way from its lowest to its highest. */
const USUAL_LEVEL = 0.15;

const parameters = z.strictObject({
  level: elevation("Of the water's surface. Default: that of the lower ground round it.").optional(),
  ...areaKeys,
  depth: quantity('m', 0.1, HIGHEST, 'Of the bed that is dug. Default: 3% of its width.').optional(),
  ragged: share('How far bays and points break up the disc or rectangle.').default(0.5),
  falloff: length(
    'Width of the slope from the shore to the old ground. Default: as wide as the ground needs.',
  ).optional(),
});

type Lake = z.output<typeof parameters>;

/** In metres. */
interface Basin {
  readonly half: number;
  readonly falloff: number;
  /** From the shore that a mask gives; negative within it. */
  readonly distances: Grid | null;
}

interface Surveyed {
  readonly level: number;
  readonly bounds: Box;
  readonly label: string;
  /** What is dug, or else the cells of a hollow that holds the lake as it is. */
  readonly basin: Basin | null;
  readonly hollow: Int32Array | null;
}

function boxOfCells(cells: Iterable<number>, window: Window, margin: number): Box {
  const places = Array.from(cells, (cell) => placeOf(window, cell));
  return boxOf(places, margin);
}

function shoreDistances(
  lake: Lake,
  { distances, half }: Omit<Basin, 'falloff'>,
  frame: Omit<StepFrame, 'weights'>,
): Float32Array {
  const { window, size, seed } = frame;
  if (distances) return windowOf(distances, size, window).data;
  const area = new Area(lake, size);
  const bays = noiseGrid(window, { ...BAYS, seed, wavelength: BAYS.wavelength * half }).data;
  return samplesOf(window, (x, y, i) => {
    const swing = bays[i] / Math.sqrt(1 + bays[i] * bays[i]);
    return area.beyond(x, y) + BAYS.swing * lake.ragged * half * swing;
  });
}

/** The cells that water at this level covers, or why it cannot stand there. */
function hollowAt(lake: Lake, level: number, height: Grid, { window, size }: SurveyContext): Int32Array | string {
  const { data } = height;
  const at = middleOf(lake.at, size);
  const start = sampleAt(window, at);
  if (data[start] >= level) return `the ground at ${placeText(at)} is ${Math.round(data[start])} m high`;
  const marks = new Uint8Array(data.length);
  const cells = flood(height, marks, new Int32Array(data.length), start, (cell) => data[cell] < level);
  if (!edgeCells(height).some((cell) => marks[cell])) return cells.slice();
  const brim = drain(height, openOutlets(height), 1).filled[start];
  return `the ground at ${placeText(at)} holds water only up to ${Math.floor(10 * brim) / 10} m`;
}

function dugBasin(lake: Lake, { data }: Grid, context: SurveyContext): Pick<Surveyed, 'level' | 'bounds' | 'basin'> {
  const { window, size, cell, hasMask, weights, label, warn } = context;
  const area = new Area(lake, size);
  const isDrawn = weights && hasMask && !statesArea(lake);
  const contour =
    isDrawn && distanceToContour({ ...window, data: weights }, Math.max(1e-6, rangeOf(weights)[1] / 2), window);
  const distances = contour ? { columns: window.columns, rows: window.rows, data: blur(contour, 1).data } : null;
  const half = distances ? Math.max(0, -rangeOf(distances.data)[0]) : Math.min(...area.halves);
  const part = distances ? window : partIn(window, area.bounds(BAYS.swing * half + cell));
  const nothing = { level: 0, bounds: NOWHERE, basin: null };
  if (!part) return { ...nothing, bounds: area.bounds(0) };
  const beyond = shoreDistances(lake, { distances, half }, { ...context, window: part });
  const inside: number[] = [];
  for (let i = 0; i < beyond.length; i++) if (beyond[i] < 0) inside.push(i);
  const shore = cropped(data, window, part).filter((_, i) => Math.abs(beyond[i]) <= cell);
  if (inside.length === 0 || shore.length === 0) {
    warn(
      `${label} has no effect: it needs both a shore and a cell of the simulation grid, which is ${+cell.toPrecision(3)} m wide.`,
      'no-effect',
    );
    return nothing;
  }
  const { level = quantile(shore, USUAL_LEVEL) } = lake;
  const [low, high] = rangeOf(shore);
  const { falloff = clamp(BANK.run * Math.max(high - level, level - low), BANK.least * half, BANK.most * half) } = lake;
  const outer = falloff + (SHORE.cells + 1) * cell;
  const bounds = distances ? widened(boxOfCells(inside, part, cell), outer) : area.bounds(BAYS.swing * half + outer);
  return { level, bounds, basin: { half, falloff, distances } };
}

export const lake = defineStep({
  id: 'lake',
  description:
    'Holds water at a stated level. With only at and level it fills a hollow; with an area it digs a bed and banks it.',
  parameters,
  inputs: HEIGHT,
  outputs: { ...HEIGHT, dry: DRY, statedLakes: STATED_LAKES },
  reach: () => 'point',
  survey(own, { height }, context): Surveyed {
    const { level, radius, size } = own;
    const { window, cell, hasMask, label, warn } = context;
    const isOnMap = partIn(window, boxOf([middleOf(own.at, context.size)], cell));
    if (level !== undefined && (radius ?? size) === undefined && !hasMask && isOnMap) {
      const hollow = hollowAt(own, level, height, context);
      if (typeof hollow !== 'string')
        return { level, bounds: boxOfCells(hollow, window, 2 * cell), label, basin: null, hollow };
      warn(`${label} digs a bed of its own, since ${hollow}. Give it a radius, or another level.`, 'lake');
    }
    return { ...dugBasin(own, height, context), label, hollow: null };
  },
  bounds: (_, { surveyed }) => surveyed.bounds,
  // Its mask gives the shore. Mixing by it would leave the bank too low.
  isSelfMasked: true,
  run(own, { height }, context) {
    const { window, size, cell, surveyed, isSimulation } = context;
    const { level, basin, hollow, label } = surveyed;
    const { data } = height;
    const beyond = basin && shoreDistances(own, basin, context);
    if (basin && beyond) {
      const { half, falloff } = basin;
      const [{ depth = USUAL_DEPTH * half }, crest] = [own, SHORE.cells * cell];
      for (let i = 0; i < data.length; i++) {
        const [away, ground] = [beyond[i], data[i]];
        if (away < 0) {
          const rest = Math.max(0, 1 + away / (SHELF * half));
          const bed = level - depth * (1 - rest * rest);
          data[i] = lerp(bed, Math.min(bed, ground), smoothstep(0, SHELF * half, -away));
          continue;
        }
        const bank = level + Math.min(SHORE.slope * away, SHORE.height);
        const kept = ground > bank ? smoothstep(0, falloff, away) : smoothstep(crest, crest + falloff, away);
        data[i] = bank * (1 - kept) + ground * kept;
      }
    }
    if (!isSimulation) return { height };
    const whole = windowOver(size, Math.round(Math.max(...size) / cell) + 1);
    const wet = hollow ? Array.from(hollow, (each) => placeOf(whole, each)) : [];
    for (let i = 0; beyond && i < data.length; i++) if (beyond[i] < 0) wet.push(placeOf(window, i));
    const dry = new Float32Array(data.length).fill(Number.NaN);
    for (const place of wet) dry[sampleAt(window, place)] = 0;
    const stated: StatedLake = { label, level, cells: Int32Array.from(wet, (place) => sampleAt(whole, place)) };
    return { height, dry: { data: dry }, statedLakes: [stated] };
  },
});
