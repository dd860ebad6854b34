import * as z from 'zod';
import { createGrid, type Grid, mapGrid } from '../core/grid.js';
import { hash } from '../core/hash.js';
import { clamp, smoothstep } from '../core/maths.js';
import { smoothNoiseGrid } from '../core/noise.js';
import { blur, resize } from '../core/resample.js';
import { Bowls } from './bowls.js';
import { type Catchment, catchmentOf, DRAINED_PORTS, type Drained, streamSlopes } from './catchment.js';
import { erodeSchema, valleyScale } from './erosion-schema.js';
import {
  defineProcess,
  evenField,
  HARDNESS_PORT,
  HEIGHT_PORT,
  type HeightLayer,
  type Process,
  SCALE,
} from './process.js';

interface Inputs extends Drained {
  readonly hardness: Grid;
  /** 0 to 1: how much of the ground feeds a glacier. */
  readonly snowfields: Grid;
}

interface Outputs extends HeightLayer {
  /** The metres, 0 or fewer, to add for lakes. They are apart, since any later incision would fill them. */
  readonly basins: Grid;
}

const schema = z.strictObject({ scale: SCALE, amount: erodeSchema.shape.glaciers, basins: erodeSchema.shape.basins });

// Areas are in squares of the valley scale, and lengths in valley scales. A width grows as the fourth root of an area.

/** The share of its ice that a glacier loses over a length of 1 in the warm. */
const MELTING = 0.35;
/** Nothing melts where snowfields cover the inverse of this share. */
const SHELTER = 1.4;
/** The area of snowfield that makes a glacier. */
const LEAST_ICE = 0.35;
/** A trough's half-width under an area of 1, and the height of its rim as a share of that half-width. */
const [TROUGH_WIDTH, TROUGH_DEPTH] = [0.62, 0.62];
/** The slope across a trough's floor, which keeps its stream in the middle. */
const TROUGH_CAMBER = 0.03;
/** The area that a river must drain to plane a floor, and about the fourth root of it, where the width is nothing. */
const [PLANING_AREA, PLANING_SIZE] = [1.5, 1.1];
/** A river steeper than the first slope planes nothing, and one gentler than the second planes the full width. */
const [STEEP_RIVER, SLACK_RIVER] = [0.12, 0.02];
/** A flood plain's half-width for each unit of size. */
const PLAIN_WIDTH = 0.085;
/** The slope at the foot of the bluffs beside a flood plain, and half of what it gains over a length of 1. */
const [BLUFF_SLOPE, BLUFF_CURVE] = [0.12, 2.2];
/** In cells' widths: a bowl spreads only from a cell that it lowers. */
const FIRST_CUT = 0.002;
/** In cells: the blur that rounds the shoulders, and the most that it may dig below the floors. */
const [SHOULDER_BLUR, MOST_UNDERCUT] = [0.7, 0.02];

/** A lake lies only on a river that drains this area, and is no steeper than this slope. */
const [LAKE_AREA, LAKE_SLOPE] = [3, 0.07];
/** The noise that picks the stretches for lakes. Its wavelength is a length. */
const CHANCE = { salt: 1, wavelength: 9, octaves: 2, gain: 0.6 };
/** The noise at which a basin starts, what each unit of `basins` or of ice takes off that, and the rise to full depth. */
const [BASIN_THRESHOLD, BASIN_FAVOUR, BASIN_ONSET] = [0.72, 0.2, 0.3];
/** Lengths: a basin's depth on a level river, its radius, and the blur of its rim. */
const [BASIN_DEPTH, BASIN_RADIUS, BASIN_BLUR] = [0.012, 0.55, 0.1];
/** On a slope a basin must be deeper to hold water: by the fall over this length, up to this slope. */
const [BASIN_LENGTH, BASIN_TILT] = [1.6, 0.04];
/** The share of its height above the sea that a basin may take. */
const DEEPEST_BASIN = 0.6;

function widenValleys(catchment: Catchment, slopes: Float32Array, glacial: Grid, softness: Grid): Grid {
  const { heights, spacing, scale } = catchment;
  const { receivers, order, flow } = catchment.drainage;
  const side = spacing / scale;
  const ice = glacial.data.map((share) => share * side * side);
  const bowls = new Bowls(heights.columns);
  for (let i = 0; i < order.length; i++) {
    const cell = order[i];
    const receiver = receivers[cell];
    if (receiver === cell) continue;
    ice[receiver] += ice[cell] * (1 - Math.min(1, MELTING * side * Math.max(0, 1 - SHELTER * glacial.data[cell])));
    const bottom = heights.data[cell] - FIRST_CUT * spacing;
    if (ice[cell] > LEAST_ICE) {
      const size = Math.sqrt(Math.sqrt(ice[cell]));
      const halfWidth = (TROUGH_WIDTH * size * Math.sqrt(softness.data[cell])) / side;
      const rim = TROUGH_DEPTH * halfWidth * spacing;
      bowls.add(cell, bottom, 0, TROUGH_CAMBER * spacing, rim / (halfWidth * halfWidth));
    } else if (flow[cell] > PLANING_AREA && slopes[cell] < STEEP_RIVER) {
      const size = Math.sqrt(Math.sqrt(flow[cell])) - PLANING_SIZE;
      const slackness = smoothstep(STEEP_RIVER, SLACK_RIVER, slopes[cell]);
      const halfWidth = (PLAIN_WIDTH * size * softness.data[cell] * slackness) / side;
      bowls.add(cell, bottom, halfWidth, BLUFF_SLOPE * spacing, BLUFF_CURVE * spacing * side);
    }
  }
  const pressed = bowls.pressInto(heights).data;
  const removed = blur(
    mapGrid(heights, (height, i) => height - pressed[i]),
    SHOULDER_BLUR,
  ).data;
  return mapGrid(heights, (height, i) => {
    const floor = Math.min(height, pressed[i]) - MOST_UNDERCUT * spacing * Math.min(1, removed[i] / spacing);
    return Math.max(height - removed[i], floor);
  });
}

/** How far to lower stretches of the main valleys so that they hold lakes, as ice and faults do. */
function lakeBasins(catchment: Catchment, slopes: Float32Array, glacial: Grid, chance: Grid, amount: number): Grid {
  const { heights, spacing, scale } = catchment;
  const bowls = new Bowls(heights.columns);
  const side = spacing / scale;
  const radius = BASIN_RADIUS / side;
  const { flow } = catchment.drainage;
  for (let cell = 0; cell < flow.length; cell++) {
    if (flow[cell] < LAKE_AREA || slopes[cell] > LAKE_SLOPE) continue;
    const threshold = BASIN_THRESHOLD - BASIN_FAVOUR * amount - BASIN_FAVOUR * glacial.data[cell];
    const depth =
      smoothstep(threshold, threshold + BASIN_ONSET, chance.data[cell]) *
      scale *
      (BASIN_DEPTH + clamp(slopes[cell], 0, BASIN_TILT) * BASIN_LENGTH) *
      Math.min(1, amount);
    if (depth > 0)
      bowls.add(cell, -Math.min(depth, DEEPEST_BASIN * heights.data[cell]), 0, 0, depth / (radius * radius));
  }
  return blur(bowls.pressInto(createGrid(heights.columns, heights.rows)), BASIN_BLUR / side);
}

/** Ice, fed by the snowfields upstream, makes wide U-shaped troughs. Below it, rivers plane their valleys' floors. */
export const glaciers: Process<typeof schema, Inputs, Outputs> = defineProcess({
  id: 'glaciers',
  parameters: schema,
  inputs: { ...DRAINED_PORTS, hardness: HARDNESS_PORT, snowfields: evenField('', 1) },
  outputs: { height: HEIGHT_PORT, basins: HEIGHT_PORT },
  reach: () => 'world',
  run(parameters, inputs: Inputs, frame): Outputs {
    const { window } = frame;
    const scale = valleyScale(parameters, frame.size);
    const catchment = catchmentOf(inputs, scale, frame);
    const slopes = streamSlopes(catchment);
    const snow = mapGrid(inputs.snowfields, (share) => parameters.amount * share);
    const glacial = resize(snow, window, 'linear');
    const softness = mapGrid(resize(inputs.hardness, window, 'linear'), (hardness) => 1 / hardness);
    const seed = hash(frame.seed, window.columns, CHANCE.salt);
    const chance = smoothNoiseGrid(window, { ...CHANCE, seed, wavelength: CHANCE.wavelength * scale });
    return {
      basins: lakeBasins(catchment, slopes, glacial, chance, parameters.basins),
      height: widenValleys(catchment, slopes, glacial, softness),
    };
  },
});
