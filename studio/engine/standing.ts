import type { World } from 'verdure';
import { RADIANS_PER_DEGREE } from 'verdure/internal';

export interface Stance {
  readonly x: number;
  readonly y: number;
  /** Compass degrees. */
  readonly heading: number;
}

const STEP_ASIDE = 7;
const SIGHT = 14;
const TRIES = 60;

/** The place near `wanted` with the most room before the eye, so that a walk does not start against a trunk. */
export function clearStance(world: World, wanted: Stance): Stance {
  const reach = STEP_ASIDE + SIGHT;
  const classes = [...new Set(world.assets.filter(({ groundCover }) => !groundCover).map((asset) => asset.class))];
  const area = { x: wanted.x - reach, y: wanted.y - reach, width: 2 * reach, height: 2 * reach };
  const { count, x, y, asset, scale } = world.instances(area, { classes });
  const [east, north] = [Math.sin, Math.cos].map((part) => part(wanted.heading * RADIANS_PER_DEGREE));
  let [best, most] = [wanted, -Infinity];
  for (let turn = 0; turn < TRIES; turn++) {
    const away = STEP_ASIDE * Math.sqrt(turn / TRIES);
    const at = { ...wanted, x: wanted.x + away * Math.cos(2.4 * turn), y: wanted.y + away * Math.sin(2.4 * turn) };
    let room = SIGHT;
    for (let i = 0; i < count; i++) {
      const distance = Math.hypot(x[i] - at.x, y[i] - at.y);
      const isAhead = (x[i] - at.x) * east + (y[i] - at.y) * north > 0.55 * distance;
      room = Math.min(room, (distance - 3 * world.assets[asset[i]].footprint * scale[i]) * (isAhead ? 1 : 4));
    }
    if (room > most) [best, most] = [at, room];
  }
  return best;
}
