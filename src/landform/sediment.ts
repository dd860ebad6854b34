import { type Grid, mapGrid } from '../core/grid.js';
import { clamp, smoothstep } from '../core/maths.js';
import { Bowls } from './bowls.js';
import { creep } from './hillslope.js';
import { type Catchment, streamSlopes } from './valleys.js';

/** Streams carry sediment once they drain this many squares of the valley scale. */
const CHANNEL_AREA = 0.25;

/** The height to which streams would fill their valleys, were there sediment enough. */
function gradedSurface(catchment: Catchment, amount: number): Float32Array {
  const { heights, spacing, scale } = catchment;
  const { receivers, order, flow } = catchment.drainage;
  const slopes = streamSlopes(catchment);
  const onward = streamSlopes(catchment, Math.max(3, (0.6 * scale) / spacing));
  const ground = heights.data;
  const floor = new Float32Array(ground.length);
  const fans = new Bowls(heights.columns);
  for (let i = order.length - 1; i >= 0; i--) {
    const cell = order[i];
    const receiver = receivers[cell];
    if (receiver === cell) {
      floor[cell] = ground[cell];
    } else if (flow[cell] < CHANNEL_AREA) {
      floor[cell] = floor[receiver] + 0.018 * spacing;
    } else {
      const size = Math.sqrt(Math.sqrt(flow[cell]));
      const slope = slopes[cell];
      const depth =
        amount * scale * (size - 0.6) * Math.min(0.0015 + 0.35 * slope, 0.011) * smoothstep(0.14, 0.04, slope);
      // The fill thickens only gradually upstream, from nothing at the sea.
      const reachable = floor[receiver] + Math.max(0, ground[cell] - ground[receiver]) + 0.006 * spacing;
      floor[cell] = Math.max(Math.min(ground[cell] + depth, reachable), floor[receiver] + 0.0012 * spacing);
      // Where a steep stream slackens, it drops a cone; small streams make steep ones.
      const fanSlope = 0.11 / size;
      const slackens = slopes[receiver] < 1.5 * fanSlope && slope >= 1.5 * fanSlope && onward[receiver] < fanSlope;
      if (slackens) {
        const thickness = amount * 0.012 * scale * size;
        const radius = (0.3 * scale * size) / spacing;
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

export interface Deposition {
  readonly heights: Grid;
  /** Metres laid down. */
  readonly deposits: Grid;
  /** What reached the outlets, in metres over one cell. */
  readonly exported: number;
}

/** Carries `supply`, the metres worn from each cell, downstream, and lays it down as valley floors and fans. */
export function layDownSediment(catchment: Catchment, supply: Float32Array, amount: number): Deposition {
  const { heights } = catchment;
  const { receivers, order, flow } = catchment.drainage;
  const surface = gradedSurface(catchment, amount);
  const room = surface.map((height, i) => height - heights.data[i]);
  // A stream fills the room on the ground beside it as well as in its bed.
  const served = room.slice();
  const load = supply.slice();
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
  const loose = deposits.data.map((depth) => 0.3 * Math.min(1, depth / (0.02 * catchment.spacing)));
  return {
    heights: creep(
      mapGrid(heights, (height, i) => height + deposits.data[i]),
      loose,
      6,
    ),
    deposits,
    exported,
  };
}
