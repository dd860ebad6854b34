import { type Grid, mapGrid } from '../core/grid.js';
import { hash } from '../core/hash.js';
import { lerp } from '../core/maths.js';
import type { Window } from '../core/window.js';
import type { Frame } from '../graph/operator.js';
import { type Ports, plain } from '../graph/ports.js';
import { type Drainage, drain } from '../water/drainage.js';
import { lowGround } from '../water/sea.js';
import { evenField, HEIGHT_PORT, type HeightLayer, valuesOn } from './process.js';
import { valleyOutlets } from './stream-power.js';

/** What a process reads to find the streams. */
export interface Drained extends HeightLayer {
  readonly precipitation: Grid;
  /** 1 on the window's cells where water leaves. With null, those are the sea and the low points of the edge. */
  readonly outlets: Uint8Array | null;
}

/** A landscape and its streams. `drainage.flow` is area in squares of `scale`, weighted by rain. */
export interface Catchment {
  readonly heights: Grid;
  readonly drainage: Drainage;
  readonly spacing: number;
  readonly scale: number;
}

/** In mm a year: the rain under which a cell's runoff is just its area. */
const TEMPERATE_RAIN = 1000;
/** Shares of that runoff. Rare storms do most of the work in dry lands, so erosion falls off more slowly than rain. */
const [STORM_RUNOFF, STEADY_RUNOFF] = [0.3, 0.7];
/** In multiples of the temperate rain: more than this erodes no faster. */
const WETTEST = 3;
/** In valley scales: the least distance between two valleys that leave the map. */
const OUTLET_SPACING = 0.8;
/** The share by which a cell's slopes are varied at random, to keep streams off the grid's directions. */
const ROUTING_JITTER = 0.5;
/** In cells: the mean length of a step downstream, straight or diagonal. */
const MEAN_STEP = 1.2;
/** In cells: the shortest stretch whose slope is not mostly the grid's noise. */
export const SHORTEST_STRETCH: number = 3;

export const DRAINED_PORTS: Ports<Drained> = {
  height: HEIGHT_PORT,
  precipitation: evenField('mm/year', TEMPERATE_RAIN),
  outlets: plain<Uint8Array | null>('outlets', { fallback: null }),
};

export function outletsOf(height: Grid, spacing: number, scale: number): Uint8Array {
  return valleyOutlets(height, lowGround(height, 0), Math.ceil(OUTLET_SPACING / (spacing / scale)));
}

/** Each cell's area in squares of `scale`, weighted by its rain. */
export function weightedAreas(precipitation: Grid, window: Window, scale: number): Float32Array {
  const side = window.spacing / scale;
  const weigh = (rain: number): number =>
    side * side * (STORM_RUNOFF + STEADY_RUNOFF * Math.min(rain / TEMPERATE_RAIN, WETTEST));
  return valuesOn(mapGrid(precipitation, weigh), window);
}

export function catchmentOf(
  { height, precipitation, outlets }: Drained,
  scale: number,
  { window, seed }: Frame,
): Catchment {
  const { spacing } = window;
  const jitter = { seed: hash(seed, window.columns), amount: ROUTING_JITTER };
  const runoff = weightedAreas(precipitation, window, scale);
  const drainage = drain(height, outlets ?? outletsOf(height, spacing, scale), runoff, jitter);
  return { heights: height, drainage, spacing, scale };
}

/** Each cell's slope down its stream, averaged over about the next `cells` cells. */
export function streamSlopes(
  { heights, drainage: { receivers, order }, spacing }: Catchment,
  cells: number = SHORTEST_STRETCH,
): Float32Array {
  const slopes = new Float32Array(order.length);
  for (let i = order.length - 1; i >= 0; i--) {
    const cell = order[i];
    const drop = Math.max(0, heights.data[cell] - heights.data[receivers[cell]]);
    slopes[cell] = lerp(slopes[receivers[cell]], drop / (MEAN_STEP * spacing), 1 / cells);
  }
  return slopes;
}
