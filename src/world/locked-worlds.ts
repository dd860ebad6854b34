import { InputError, labelled } from '../core/errors.js';
import { fingerprintOf } from '../core/fingerprint.js';
import { boxOfLock } from '../play/schema.js';
import type { Locked } from './fitting.js';
import { stampOf, stampWarning } from './lock-stamp.js';
import type { Session } from './pipeline.js';
import { type Plan, planWorld } from './plan.js';
import type { WorldPass } from './world-pass.js';

const DEEPEST_LOCKS = 8;

export type Generated = WorldPass['locked'][number];

/** Generates each world that a lock keeps to, once. */
export async function runLocked(
  { level }: Plan,
  session: Session,
  depth: number,
  known: Map<string, Generated>,
  run: (plan: Plan, session: Session) => Promise<WorldPass>,
): Promise<Locked & { worlds: Generated[] }> {
  const worlds: Generated[] = [];
  const locks: Locked['locks'][number][] = [];
  // Its warnings were for the time when it was the world on show.
  const quiet = {
    ...session,
    warn: (): void => {},
    report: (): void => session.report({ step: 'locks', fraction: 0 }),
  };
  for (const { label, box, blend, recipe, given } of level.locks) {
    if (depth === DEEPEST_LOCKS)
      throw new InputError(`${label}: locks may keep to recipes with locks only ${DEEPEST_LOCKS} deep.`);
    const key = fingerprintOf(recipe);
    const world =
      known.get(key) ??
      (await labelled(label, async () => {
        const plan = await planWorld(recipe, quiet);
        return { plan, pass: await run(plan, quiet) };
      }));
    known.set(key, world);
    const warning =
      given && depth === 0 && stampWarning(label, given.stamp, stampOf(world.pass.terrain, boxOfLock(given)));
    if (warning) session.warn(warning);
    if (!worlds.includes(world)) worlds.push(world);
    locks.push({ box, blend, world: worlds.indexOf(world) });
  }
  const passes = worlds.map(({ pass }) => pass);
  return { locks, worlds, passes, key: fingerprintOf([locks, passes.map(({ key }) => key)]) };
}
