// Channels cut V-shaped ravines, which widen and deepen downstream.
import { createGrid, type Grid } from '../../core/grid.js';
import { clamp, smoothstep } from '../../core/maths.js';
import { resize } from '../../core/resample.js';
import { type Channels, drawChannels } from './channels.js';
import type { Setting } from './setting.js';

/**
 * A ravine is a sum of grooves, each about twice as wide as the last, which together have a sharp bed and round shoulders.
 * Lengths are in units. A groove grows between two sizes of channel, to a depth for each unit of slope and one on level ground.
 */
const GROOVES = [
  { sigma: 0.55, sizes: [-0.1, 1.6], onSlopes: 0.55, onPlains: 0.085 },
  { sigma: 1.25, sizes: [0.5, 2.6], onSlopes: 0.85, onPlains: 0.11 },
  { sigma: 2.8, sizes: [1.8, 4.6], onSlopes: 1.45, onPlains: 0.14 },
  { sigma: 6.5, sizes: [3.5, 7], onSlopes: 1.6, onPlains: 0.1 },
] as const;
/** In cells: however fine they are, one groove is this narrow. */
const SHARPEST = 0.55;
/** As rise over run: a wall grows with the root of the ground's slope, up to the first, once that passes the second. */
const [STEEPEST_WALL, GENTLE] = [0.7, 0.22];
/** What bare rock adds to a groove's depth. */
const CHUTE = 0.5;
/** In metres: with a larger unit, grooves on plains are shallower in proportion. */
const PLAINS_UNIT = 8;
/** Between these sizes a channel becomes a river, which needs a level floor to wind over, and loses this share of its grooves there. */
const RIVERS = { sizes: [5, 7], share: 0.9 } as const;
/** Going upstream a ravine deepens by at most this share of the ground's rise, so that its bed never climbs. */
const DEEPENING = 0.7;
/** The greatest share of the height above the sea that is cut. */
const DEEPEST = 0.5;

/** `amounts` is a factor of about 1, `strength` is 0 on spared ground, and `filled` the share of each node's channel that is full of talus. */
type Causes = Record<'rounded' | 'exposure' | 'amounts' | 'strength', Grid> & { readonly filled: Float32Array };

/** The metres that each place is cut by. */
export function ravinesOf(
  channels: Channels,
  { rounded: ground, exposure, amounts, strength, filled }: Causes,
  setting: Setting,
): Grid {
  const { window, unit, datum, slope } = setting;
  const { cells, next, sizes } = channels;
  const [dissection, factors] = [setting.dissection, amounts].map((grid) => resize(grid, window, 'linear').data);
  const depths = GROOVES.map(() => new Float32Array(cells.length));
  const totals = new Float32Array(cells.length);
  const lowland = Math.sqrt(Math.min(1, PLAINS_UNIT / unit));
  for (let node = cells.length - 1; node >= 0; node--) {
    const cell = cells[node];
    const patchy = clamp(1.05 + 0.5 * dissection[cell], 0.6, 1.6) * factors[cell] * unit * (1 - 0.5 * filled[node]);
    const wall =
      Math.min(0.95 * Math.sqrt(slope.data[cell]) * smoothstep(0, GENTLE, slope.data[cell]), STEEPEST_WALL) *
      (1 + CHUTE * smoothstep(-0.1, 0.15, exposure.data[cell]));
    const onPlains = lowland * (1 - RIVERS.share * smoothstep(...RIVERS.sizes, sizes[node]));
    const rise = ground.data[cell] - ground.data[cells[next[node]]];
    const most = Math.max(0, DEEPEST * (ground.data[cell] - datum)) * smoothstep(0.5, 1, strength.data[cell]);
    let room = clamp(totals[next[node]] + DEEPENING * rise, 0, most);
    for (let index = 0; index < GROOVES.length; index++) {
      const groove = GROOVES[index];
      const wanted =
        patchy *
        smoothstep(groove.sizes[0], groove.sizes[1], sizes[node]) *
        (groove.onSlopes * wall + groove.onPlains * onPlains);
      // The narrowest runs on over level ground.
      const depth = Math.min(wanted, Math.max(room, index === 0 ? Math.min(0.6 * wanted, most) : 0));
      depths[index][node] = depth;
      totals[node] += depth;
      room -= depth;
    }
  }
  const cellsInUnit = unit / window.spacing;
  const grooves = GROOVES.map(({ sigma }, index): [number, Float32Array] => [sigma * cellsInUnit, depths[index]]);
  if (cellsInUnit > 1.5) grooves.push([SHARPEST, depths[0].map((depth) => depth / cellsInUnit)]);
  const cut = createGrid(window.columns, window.rows);
  for (const [sigma, values] of grooves) {
    const { data } = drawChannels(channels, values, sigma, window);
    for (let i = 0; i < data.length; i++) cut.data[i] += data[i];
  }
  return cut;
}
