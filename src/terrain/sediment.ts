import * as z from 'zod';
import { withFields } from '../core/fields.js';
import { type Grid, mapGrid } from '../core/grid.js';
import { clamp, smoothstep } from '../core/maths.js';
import { scalar } from '../graph/ports.js';
import { Bowls } from './bowls.js';
import {
  type Catchment,
  catchmentOf,
  DRAINED_PORTS,
  type Drained,
  SHORTEST_STRETCH,
  streamSlopes,
} from './catchment.js';
import { erodeSchema, valleyScale } from './erosion-schema.js';
import { creep } from './hillslope.js';
import { defineProcess, evenField, HEIGHT_PORT, type HeightLayer, type Process, SCALE, valuesOn } from './process.js';

interface Inputs extends Drained {
  /** The metres that erosion is seen to have taken from each place. */
  readonly wear: Grid;
}

interface Outputs extends HeightLayer {
  /** The metres laid down. */
  readonly deposits: Grid;
  /** What reached the outlets, in metres over one cell. */
  readonly exported: number;
}

const schema = z.strictObject({ scale: SCALE, amount: erodeSchema.shape.sediment });

// Lengths are in valley scales. A stream's size is the fourth root of the squares of that scale which it drains.

/** Uplift has made good far more wear than shows: this share of the land's height went down the rivers too. */
const HIDDEN_WEAR = 0.5;
/** Streams carry sediment once they drain this many squares of the valley scale. */
const CHANNEL_AREA = 0.25;
/** Slopes of the fill: towards its stream, the least along it, and the most by which it thickens upstream. */
const [CROSS_SLOPE, LEAST_SLOPE, THICKENING] = [0.018, 0.0012, 0.006];
/** The size of a stream that would lay no fill. */
const BARE_SIZE = 0.6;
/** Lengths, for each unit of size: the fill on a level stream, what each unit of slope adds, and the most. */
const [LEVEL_FILL, FILL_PER_SLOPE, DEEPEST_FILL] = [0.0015, 0.35, 0.011];
/** A stream steeper than the first slope keeps no fill, and one gentler than the second keeps it all. */
const [TORRENT_SLOPE, SETTLING_SLOPE] = [0.14, 0.04];
/** The slope of the fan of a stream of size 1, and how many times steeper a stream must be to feed one. */
const [FAN_SLOPE, FEEDER_STEEPNESS] = [0.11, 1.5];
/** Lengths: a fan's thickness and radius for each unit of size, and the slack stretch that it needs below it. */
const [FAN_THICKNESS, FAN_RADIUS, FAN_RUNOUT] = [0.012, 0.3, 0.6];
/** Fresh fill creeps at this D dt / dx², for so many steps, once it is this share of a cell's width deep. */
const [LOOSE_CREEP, SETTLING_STEPS, LOOSE_DEPTH] = [0.3, 6, 0.02];

/** The height to which streams would fill their valleys, were there sediment enough. */
function gradedSurface(catchment: Catchment, amount: number): Float32Array {
  const { heights, spacing, scale } = catchment;
  const { receivers, order, flow } = catchment.drainage;
  const slopes = streamSlopes(catchment);
  const onward = streamSlopes(catchment, Math.max(SHORTEST_STRETCH, (FAN_RUNOUT * scale) / spacing));
  const ground = heights.data;
  const floor = new Float32Array(ground.length);
  const fans = new Bowls(heights.columns);
  for (let i = order.length - 1; i >= 0; i--) {
    const cell = order[i];
    const receiver = receivers[cell];
    if (receiver === cell) {
      floor[cell] = ground[cell];
    } else if (flow[cell] < CHANNEL_AREA) {
      floor[cell] = floor[receiver] + CROSS_SLOPE * spacing;
    } else {
      const size = Math.sqrt(Math.sqrt(flow[cell]));
      const slope = slopes[cell];
      const fill = Math.min(LEVEL_FILL + FILL_PER_SLOPE * slope, DEEPEST_FILL);
      const depth = amount * scale * (size - BARE_SIZE) * fill * smoothstep(TORRENT_SLOPE, SETTLING_SLOPE, slope);
      // The fill thickens only gradually upstream, from nothing at the sea.
      const reachable = floor[receiver] + Math.max(0, ground[cell] - ground[receiver]) + THICKENING * spacing;
      floor[cell] = Math.max(Math.min(ground[cell] + depth, reachable), floor[receiver] + LEAST_SLOPE * spacing);
      // Where a steep stream slackens, it drops a cone; small streams make steep ones.
      const fanSlope = FAN_SLOPE / size;
      const feederSlope = FEEDER_STEEPNESS * fanSlope;
      const slackens = slopes[receiver] < feederSlope && slope >= feederSlope && onward[receiver] < fanSlope;
      if (slackens) {
        const thickness = amount * FAN_THICKNESS * scale * size;
        const radius = (FAN_RADIUS * scale * size) / spacing;
        fans.add(
          cell,
          -(floor[cell] + thickness),
          0,
          Math.max(fanSlope, slopes[receiver]) * spacing,
          thickness / (radius * radius),
        );
      }
    }
  }
  const sunken = fans.pressInto(mapGrid(heights, (height, i) => -Math.max(height, floor[i])));
  return sunken.data.map((depth, i) => (receivers[i] === i ? ground[i] : -depth));
}

/** Carries `load`, the metres worn from each cell, downstream in place, and lays it down where there is room. */
function layDown(catchment: Catchment, load: Float32Array, amount: number): Outputs {
  const { heights } = catchment;
  const { receivers, order, flow } = catchment.drainage;
  const surface = withFields(() => gradedSurface(catchment, amount));
  const room = surface.map((height, i) => height - heights.data[i]);
  // A stream fills the room on the ground beside it as well as in its bed.
  const served = room.slice();
  const filled = new Float32Array(room.length);
  let exported = 0;
  for (let i = 0; i < order.length; i++) {
    const cell = order[i];
    const receiver = receivers[cell];
    if (flow[cell] < CHANNEL_AREA && receiver !== cell) {
      served[receiver] += served[cell];
      load[receiver] += load[cell];
      continue;
    }
    filled[cell] = served[cell] > 0 ? clamp(load[cell] / served[cell], 0, 1) : 1;
    const left = load[cell] - filled[cell] * served[cell];
    if (receiver === cell) exported += left;
    else load[receiver] += left;
  }
  for (let i = order.length - 1; i >= 0; i--)
    if (flow[order[i]] < CHANNEL_AREA) filled[order[i]] = filled[receivers[order[i]]];
  const deposits = mapGrid(heights, (_, i) => room[i] * filled[i]);
  const loose = deposits.data.map((depth) => LOOSE_CREEP * Math.min(1, depth / (LOOSE_DEPTH * catchment.spacing)));
  const covered = mapGrid(heights, (height, i) => height + deposits.data[i]);
  return { height: creep(covered, loose, SETTLING_STEPS), deposits, exported };
}

/** Streams lay what was worn from the land down as valley floors and fans. The rest leaves by the outlets. */
export const sediment: Process<typeof schema, Inputs, Outputs> = defineProcess({
  id: 'sediment',
  parameters: schema,
  inputs: { ...DRAINED_PORTS, wear: evenField('m', 0) },
  outputs: { height: HEIGHT_PORT, deposits: HEIGHT_PORT, exported: scalar('m') },
  reach: () => 'world',
  run(parameters, inputs: Inputs, frame): Outputs {
    const wear = valuesOn(inputs.wear, frame.window);
    const load = mapGrid(inputs.height, (height, i) => wear[i] + HIDDEN_WEAR * Math.max(0, height));
    return layDown(
      withFields(() => catchmentOf(inputs, valleyScale(parameters, frame.size), frame)),
      load.data,
      parameters.amount,
    );
  },
});
