import { type Grid, mapGrid } from '../core/grid.js';
import { clamp, smoothstep } from '../core/maths.js';
import { blur, slopeOf } from '../core/resample.js';
import type { Operator } from '../graph/operator.js';
import { field } from '../graph/ports.js';
import { drain, openOutlets } from '../water/drainage.js';
import { DRY } from '../water/edits.js';
import { lowGround } from '../water/sea.js';
import { Bowls } from './bowls.js';

/** In metres. `scale` is the spacing of side valleys. */
interface Setting {
  readonly spacing: number;
  readonly scale: number;
  readonly seaLevel: number;
}

/** Ground is wholly shielded between these values of the mask. */
const WHOLE = [0.85, 1] as const;
/** In cells: the narrowest blur of the join. Each is this many times as wide as the next. */
const [NARROWEST_JOIN, JOIN_RATIO] = [3, 3];
/** The land follows a shielded area fully where that makes up this share of its surroundings, as at its edge. */
const EDGE_SHARE = 0.4;

/** The way out for the water: its fall, and the slope and curve of its sides over a length of 1, in valley scales. */
const OUTLET = { fall: 0.002, slope: 0.03, curve: 0.3 };
/** In valley scales: that way lies no deeper than this below the kept ground, so it cuts through no rim that was drawn. */
const DEEPEST_OUTLET = 0.01;
const JITTER = { seed: 0, amount: 0.6 };

/** Raises or lowers the land to meet the shielded ground, over about `cells` cells. */
function joined(ground: Grid, kept: Grid, whole: Grid, cells: number): Grid {
  const heights = mapGrid(ground, (height) => height);
  for (let width = cells; width >= NARROWEST_JOIN; width /= JOIN_RATIO) {
    const gaps = mapGrid(whole, (share, i) => share * (kept.data[i] - heights.data[i]));
    const [gap, near] = [blur(gaps, width).data, blur(whole, width).data];
    for (let i = 0; i < gap.length; i++) {
      // Only towards its own kept height, so that a shielded table digs no moat in the plain below it.
      const room = kept.data[i] - heights.data[i];
      heights.data[i] += clamp(gap[i] / Math.max(near[i], EDGE_SHARE), Math.min(0, room), Math.max(0, room));
    }
  }
  return heights;
}

/** Lowers the pass by which the shielded ground's water leaves, where erosion has raised it. */
function opened(ground: Grid, kept: Grid, whole: Grid, { spacing, scale, seaLevel }: Setting): Grid {
  const { receivers, order } = drain(ground, openOutlets(ground, lowGround(ground, seaLevel)), 1, JITTER);
  const levels = mapGrid(kept, (height, i) => (whole.data[i] === 1 && height > seaLevel ? height : Infinity)).data;
  const bowls = new Bowls(ground.columns);
  for (const cell of order) {
    if (levels[cell] === Infinity) continue;
    const fall = whole.data[cell] === 1 ? 0 : OUTLET.fall * spacing;
    levels[receivers[cell]] = Math.min(levels[receivers[cell]], levels[cell] - fall);
    const bed = Math.max(levels[cell], kept.data[cell] - DEEPEST_OUTLET * scale);
    if (fall > 0 && bed < ground.data[cell] && kept.data[cell] <= levels[cell] + 2 * DEEPEST_OUTLET * scale)
      bowls.add(cell, bed, 0, OUTLET.slope * spacing, (OUTLET.curve * spacing * spacing) / scale);
  }
  return bowls.pressInto(ground);
}

/**
 * `ground`, with `kept` in its place under the shield. The land round it is fitted to it and lets its water out,
 * since a plain blend would leave the area in a pit or on a plinth, with a ribbed bank.
 */
export function shielded(ground: Grid, kept: Grid, shield: Grid, setting: Setting): Grid {
  const whole = mapGrid(shield, (share) => smoothstep(...WHOLE, share));
  const land = opened(joined(ground, kept, whole, setting.scale / setting.spacing), kept, whole, setting);
  return mapGrid(land, (height, i) => height * (1 - shield.data[i]) + kept.data[i] * shield.data[i]);
}

/** Ground is level below this slope. An area is where this share of it is level, within a blur of this share of the map. */
const LEVEL = { slope: 0.005, share: 0.25, blur: 0.01 };

/** Level land under the shield is there to be built on, so it stays dry. A shielded valley keeps its river. */
export const dryUnderShield: Operator<null, { eroded: Grid; shield: Grid }, { dry: Grid | null }> = {
  id: 'dry under the shield',
  inputs: { eroded: field('m', { isRaw: true }), shield: field('') },
  outputs: { dry: DRY },
  run(_, { eroded, shield }, { window, seaLevel }): { dry: Grid } {
    const level = mapGrid(slopeOf(eroded, window.spacing), (slope) => Number(slope < LEVEL.slope));
    const near = blur(level, LEVEL.blur * Math.max(window.columns, window.rows)).data;
    return { dry: mapGrid(shield, (share, i) => (near[i] > LEVEL.share && eroded.data[i] > seaLevel ? share : 0)) };
  },
};
