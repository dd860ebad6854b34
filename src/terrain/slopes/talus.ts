// Chutes carry rubble out of the crags, and drop it as cones at their feet.
import type { Grid } from '../../core/grid.js';
import { smoothstep } from '../../core/maths.js';
import { type Channels, drawChannels } from './channels.js';
import type { Setting } from './setting.js';

/** A chute's load is its length through bare rock, in units. It drops this share in each unit beyond the rock. */
const DROPPED = 0.16;
/** The loads between which a chute comes to be filled. */
const FILLING = [1, 4] as const;
/** The sizes between which a channel becomes a stream, which carries its rubble away. */
const STREAM = [4, 2.6] as const;
/** In units: the half-width and thickness of a cone near its tip, and lower down. */
const [TIP, TOE] = [
  { sigma: 1, thickness: 0.22 },
  { sigma: 2.4, thickness: 0.4 },
];

/** From 0 to 1 at each node: how far talus fills its channel. Also gives the metres that the cones stand above the slope. */
export function talusOf(
  channels: Channels,
  exposure: Grid,
  { window, unit, slope }: Setting,
): { filled: Float32Array; cones: Grid } {
  const { cells, next, sizes } = channels;
  const [loads, filled, tips, toes] = [0, 1, 2, 3].map(() => new Float32Array(cells.length));
  const unitsInCell = window.spacing / unit;
  for (let node = 0; node < cells.length; node++) {
    const [own, load] = [exposure.data[cells[node]], loads[node]];
    const loose = smoothstep(-0.02, -0.14, own);
    loads[next[node]] += load + unitsInCell * (1 - loose - loose * DROPPED * load);
    filled[node] = loose * smoothstep(FILLING[0], FILLING[1], load) * smoothstep(STREAM[0], STREAM[1], sizes[node]);
    const [heap, spread] = [
      filled[node] * unit * Math.min(1, 2 * slope.data[cells[node]]),
      smoothstep(-0.1, -0.45, own),
    ];
    tips[node] = heap * (1 - spread) * TIP.thickness;
    toes[node] = heap * spread * TOE.thickness;
  }
  const cones = drawChannels(channels, tips, TIP.sigma / unitsInCell, window);
  const { data } = drawChannels(channels, toes, TOE.sigma / unitsInCell, window);
  for (let i = 0; i < data.length; i++) cones.data[i] += data[i];
  return { filled, cones };
}
