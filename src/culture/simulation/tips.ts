// Hyphae and swarming branches: tips that wander outwards, keep clear of other growth, and fork.
import { hash, random } from '../../core/hash.js';
import { cos, hypot, sin, TAU } from '../../core/maths.js';
import { type Growth, isOnFloor } from './fronts.js';
import { STRAIN_LIST } from './strains.js';

export interface Tip {
  x: number;
  y: number;
  heading: number;
  /** How far it has come since it last forked, and in all. */
  length: number;
  reach: number;
  /** Steps for which it has found no room or no food. */
  stalled: number;
  /** Where its colony began. */
  readonly home: readonly [number, number];
  readonly strain: number;
  readonly seed: number;
}

const FIRST_TIPS = 7;
const MOST_TIPS = 20_000;
const STEPS_AN_HOUR = 2;
const FEELER = 0.7;

export function sprout(x: number, y: number, strain: number, seed: number): Tip[] {
  return Array.from({ length: FIRST_TIPS }, (_, index) => ({
    x,
    y,
    heading: (TAU * (index + 0.7 * random(seed, index))) / FIRST_TIPS,
    length: 0,
    reach: 0,
    stalled: 0,
    home: [x, y],
    strain,
    seed: hash(seed, index, 1),
  }));
}

function lay({ size, strains, mass, born }: Growth, { x, y, strain }: Tip, width: number, hour: number): void {
  const radius = Math.max(0.6, (width * size) / 2);
  const [across, down] = [x * size, y * size];
  for (let row = Math.ceil(down - radius - 0.3); row <= down + radius + 0.3; row++) {
    for (let column = Math.ceil(across - radius - 0.3); column <= across + radius + 0.3; column++) {
      const [dx, dy, cell] = [column - across, row - down, row * size + column];
      const density = 1 - (dx * dx + dy * dy) / ((radius + 0.3) * (radius + 0.3));
      if (density <= 0 || (strains[cell] !== 0 && strains[cell] !== strain + 1)) continue;
      if (strains[cell] === 0) [strains[cell], born[cell]] = [strain + 1, hour];
      mass[cell] = Math.max(mass[cell], 0.16 * density);
    }
  }
}

/** How much grows along a feeler. */
function crowding({ size, strains }: Growth, { x, y }: Tip, heading: number, width: number, reach: number): number {
  const [east, south] = [cos(heading), sin(heading)];
  const start = width / 2 + 1.6 / size;
  let count = 0;
  for (let step = 0; step < 4; step++) {
    const away = start + (reach * step) / 4;
    count += Number(strains[Math.round((y + away * south) * size) * size + Math.round((x + away * east) * size)] !== 0);
  }
  return count;
}

/** Moves a tip on, and gives the branch that it puts out, if any. */
function advance(growth: Growth, tip: Tip, step: number): Tip | undefined {
  const { speed, wander, width = 0, branching = 1, shyness = 0 } = STRAIN_LIST[tip.strain];
  const [left, ahead, right] = [-FEELER, 0, FEELER].map((turn) =>
    crowding(growth, tip, tip.heading + turn, width, shyness),
  );
  const [outX, outY] = [tip.x - tip.home[0], tip.y - tip.home[1]];
  const outward = (outY * cos(tip.heading) - outX * sin(tip.heading)) / (Math.abs(outX) + Math.abs(outY) + 0.01);
  tip.heading += 0.05 * (left - right) + 0.035 * outward + wander * (random(tip.seed, step) - 0.5);
  const vigour = growth.agar.vigourAt(tip.x, tip.y);
  // Young colonies are all crowd, and must be let grow.
  const crowded = ahead > 0 && Math.abs(outX) + Math.abs(outY) > 2 * shyness;
  tip.stalled = crowded ? tip.stalled + 1 : vigour < 0.12 ? tip.stalled + 0.02 : 0;
  const stride = (speed / STEPS_AN_HOUR) * Math.min(2, vigour) * (0.75 + 0.5 * random(tip.seed, 0));
  for (let part = Math.ceil(stride * growth.size), parts = part; part > 0 && isOnFloor(tip.x, tip.y); part--) {
    tip.x += (stride / parts) * cos(tip.heading);
    tip.y += (stride / parts) * sin(tip.heading);
    lay(growth, tip, width, step / STEPS_AN_HOUR);
  }
  tip.length += stride;
  tip.reach += stride;
  if (
    tip.length < branching * (0.6 + random(tip.seed, step, 1)) ||
    Math.min(left, right) > 0 ||
    tip.reach < 1.1 * shyness
  )
    return undefined;
  const side = left === right ? Math.sign(random(tip.seed, step, 2) - 0.5) : Math.sign(left - right);
  tip.length = 0;
  tip.heading -= 0.2 * side;
  return { ...tip, heading: tip.heading + 1.05 * side, reach: 0, stalled: 0, seed: hash(tip.seed, step, 3) };
}

/** Of tips that run side by side, only the oldest goes on. A new branch is let get clear of its parent first. */
function thinned(tips: readonly Tip[]): Tip[] {
  const cells = new Map<number, Tip>();
  return tips.filter((tip) => {
    const { shyness = 1 } = STRAIN_LIST[tip.strain];
    if (tip.reach < 1.1 * shyness) return true;
    const side = 0.7 * shyness;
    const cell = (Math.floor(tip.y / side) * 4096 + Math.floor(tip.x / side)) * 8 + tip.strain;
    for (const row of [-4096, 0, 4096]) {
      for (const column of [-1, 0, 1]) {
        const other = cells.get(cell + 8 * (row + column));
        if (other && hypot(other.x - tip.x, other.y - tip.y) < 0.8 * shyness) return false;
      }
    }
    cells.set(cell, tip);
    return true;
  });
}

/** The tips that are still alive after an hour, with the new ones. */
export function advanceTips(growth: Growth, tips: readonly Tip[], hour: number): Tip[] {
  let alive = [...tips];
  for (let step = hour * STEPS_AN_HOUR; step < (hour + 1) * STEPS_AN_HOUR; step++) {
    const branches = alive.flatMap((tip) => advance(growth, tip, step) ?? []);
    alive = thinned(alive.concat(alive.length < MOST_TIPS ? branches : [])).filter(
      ({ x, y, stalled }) => stalled < 4 && isOnFloor(x, y) && growth.agar.poisonAt(x, y) < 0.3,
    );
  }
  return alive;
}
