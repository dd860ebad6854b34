import * as z from 'zod';
import { createGrid, type Grid, mapGrid, rangeOf } from '../core/grid.js';
import { clamp, lerp, smoothstep } from '../core/maths.js';
import { quantity } from '../core/parameter.js';
import { field } from '../graph/ports.js';
import { lowGround, nearSea } from '../water/sea.js';
import { valleyScale } from './erosion-schema.js';
import {
  defineProcess,
  HEIGHT_PORT,
  type HeightLayer,
  type Process,
  raisedBy,
  SCALE,
  UPLIFT_PORT,
  valuesOn,
} from './process.js';

interface Inputs extends HeightLayer {
  /** The ground before erosion, on the window, whose coastline and sea floor are kept. With null it is `height`. */
  readonly uneroded: Grid | null;
  readonly uplift: Grid;
}

const schema = z.strictObject({
  scale: SCALE,
  drowning: quantity('', 0, 3, 'How far the coast sinks, which lets the sea into the valleys.').default(1),
});

/** In valley scales: how far a flat coast sinks, and what a mountainous one adds, which makes rias and fjords. */
const [FLAT_SINKING, MOUNTAIN_SINKING] = [0.004, 0.03];
/** The uplift from which a coast is mountainous. */
const MOUNTAIN_UPLIFT = 0.5;
/** Low islands would sink altogether, so no coast sinks by more than this share of the highest land. */
const MOST_SINKING = 0.03;
/** How far inland the sinking fades, in valley scales, and the uneroded slope, in cells. */
export const [COAST_WIDTH, SHORE_WIDTH]: number[] = [0.9, 1.5];
/** Factors on the nearness of the sea, which is a half at the waterline, so that both effects are whole there. */
const [COAST_GAIN, SHORE_GAIN] = [3, 2.2];
/** The share of its uneroded height that land keeps at the least, so that it stays dry. */
const LEAST_HEIGHT = 0.02;

/** The share of the sinking at a place that has this share of sea round it. */
export function coastal(sea: number): number {
  return clamp(COAST_GAIN * sea, 0, 1);
}

/**
 * Joins eroded land to the sea floor. At the shore the uneroded slope takes over, so the coast keeps its line.
 * Then all that is near it sinks, and the sea enters the valleys' mouths.
 */
export const coast: Process<typeof schema, Inputs, HeightLayer> = defineProcess({
  id: 'coast',
  parameters: schema,
  inputs: { height: HEIGHT_PORT, uneroded: field<Grid | null>('m', { fallback: null }), uplift: UPLIFT_PORT },
  outputs: { height: HEIGHT_PORT },
  reach: () => 'world',
  run(parameters, { height: land, uneroded, uplift }: Inputs, { window, size, seaLevel }): HeightLayer {
    const scale = valleyScale(parameters, size);
    const given = uneroded ? raisedBy(uneroded, -seaLevel) : land;
    const sinkingAt = (rate: number): number =>
      parameters.drowning * scale * (FLAT_SINKING + MOUNTAIN_SINKING * smoothstep(0, MOUNTAIN_UPLIFT, rate));
    const sinking = valuesOn(mapGrid(uplift, sinkingAt), window);
    const sea = lowGround(given, 0);
    const widths = [SHORE_WIDTH, (COAST_WIDTH * scale) / window.spacing];
    const [onShore, onCoast] = widths.map((cells) => nearSea(sea, given, cells).data);
    const deepest = MOST_SINKING * rangeOf(given.data)[1];
    const joined = createGrid(land.columns, land.rows);
    for (let i = 0; i < sea.length; i++) {
      const own = given.data[i];
      const height = sea[i]
        ? own
        : lerp(Math.max(land.data[i], LEAST_HEIGHT * own), own, Math.min(1, SHORE_GAIN * onShore[i]));
      joined.data[i] = height - Math.min(sinking[i], deepest) * coastal(onCoast[i]);
    }
    return { height: joined };
  },
});
