// What locks ask for and cannot have.
import { InputError } from '../../core/errors.js';
import { type Box, placeText, shared, widened } from '../../core/geometry.js';
import { partIn, placeOf, rowStart, type Window, windowOn, windowOver } from '../../core/window.js';
import type { Lock } from '../../level/locks/area.js';
import { hasSpacing, keptIn } from '../../level/locks/samples.js';
import type { PlannedLock } from '../plan/level-plan.js';
import type { Terrain } from '../terrain.js';

/** In metres: a lower wall is lost among the bumps of the ground. */
const LEAST_WALL = 1;

/** The ground, or the water on it. */
function surfaceOf(lock: Lock, window: Window): Float32Array {
  const { heights, water } = keptIn(lock, window);
  return heights.map((height, i) => (water[i] > height ? water[i] : height));
}

/** The greatest difference between the surfaces of two locks in a box, on the finest samples that both have, and where it is. */
function stepBetween(first: Lock, second: Lock, box: Box | null, fallback: number): { step: number; at: string } {
  const common = first.levels.find(({ window }) => second.levels.some((level) => hasSpacing(level, window.spacing)));
  const window = box && partIn(windowOn(box, common?.window.spacing ?? fallback), box);
  if (!window) return { step: 0, at: '' };
  const [one, other] = [first, second].map((lock) => surfaceOf(lock, window));
  const steps = one.map((height, i) => Math.abs(height - other[i]));
  const worst = steps.reduce((best, step, i) => (step > steps[best] ? i : best), 0);
  return { step: steps[worst], at: placeText(placeOf(window, worst)) };
}

/** Refuses locks that ask for two grounds in one place, and warns of those with no sample `spacing` apart between them. */
export function checkMeetings(locks: readonly Lock[], planned: readonly PlannedLock[], spacing: number): string[] {
  return locks.flatMap((one, a) =>
    locks.slice(0, a).flatMap((other, b) => {
      const differing = ({ step, at }: ReturnType<typeof stepBetween>): string =>
        `their worlds differ by ${+step.toPrecision(3)} m near ${at}`;
      const [both, { recipePath }] = [`${planned[b].label} and ${planned[a].label}`, planned[a]];
      const overlap = stepBetween(one, other, shared(one.box, other.box), spacing);
      if (overlap.step > 0)
        throw new InputError(`${both} overlap, but ${differing(overlap)}. Leave a gap between them.`, { recipePath });
      // A recipe that had the other lock already agrees with it within that lock.
      const [near] = [
        stepBetween(one, other, shared(widened(one.box, spacing), other.box), spacing),
        stepBetween(one, other, shared(widened(other.box, spacing), one.box), spacing),
      ].sort((first, second) => first.step - second.step);
      if (near.step === 0) return [];
      return `${both} nearly meet, but ${differing(near)}. That leaves a step, where water may hang. Widen the gap.`;
    }),
  );
}

/** Names each lock that holds new water back. */
export function wallWarnings(terrain: Terrain, planned: readonly PlannedLock[]): string[] {
  const { shores } = terrain.waters;
  const whole = windowOver(terrain.size, Math.max(shores.columns, shores.rows));
  return terrain.locks.flatMap((lock, index) => {
    const inside = partIn(whole, lock.box);
    if (!inside) return [];
    const [lastColumn, lastRow] = [inside.west + inside.columns - 1, inside.north - inside.rows + 1];
    const sides = [{ rows: 1 }, { columns: 1 }, { rows: 1, north: lastRow }, { columns: 1, west: lastColumn }];
    let worst = { wall: LEAST_WALL, at: '' };
    for (const side of sides.map((change) => ({ ...inside, ...change }))) {
      for (const [i, height] of surfaceOf(lock, side).entries()) {
        const cell = side.rows === 1 ? rowStart(whole, side, 0) + i : rowStart(whole, side, i);
        const wall = shores.wet[cell] ? shores.levels[shores.bodies[cell]] - height : 0;
        if (wall > worst.wall) worst = { wall, at: placeText(placeOf(side, i)) };
      }
    }
    if (!worst.at) return [];
    return `${planned[index].label}: new water stands ${worst.wall.toFixed(1)} m above the locked ground near ${worst.at}, behind a thin wall. Give it a way out, or move the lock.`;
  });
}
