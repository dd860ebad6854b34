import { InputError, labelled } from '../core/errors.js';
import { fingerprintOf } from '../core/fingerprint.js';
import { windowOf } from '../core/resample.js';
import { placeOf, sampleAt, type Window } from '../core/window.js';
import type { OldWorld } from '../play/lock-drainage.js';
import { boxOfLock } from '../play/schema.js';
import { type Lock, mixIn } from './lock-blend.js';
import { stampOf, stampWarning } from './lock-stamp.js';
import type { Session } from './pipeline.js';
import { type Plan, planWorld } from './plan.js';
import type { WorldPass } from './world-pass.js';

const DEEPEST_LOCKS = 8;

export interface Locked {
  readonly locks: readonly Lock[];
  readonly passes: readonly WorldPass[];
  /** Changes whenever a lock or its world does. */
  readonly key: string;
}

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
  const locks: Lock[] = [];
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

/** One of the locked worlds on the new one's simulation grid, as it was at one stage. */
export function oldWorldOf(
  { locks, passes }: Locked,
  world: number,
  stage: 'refined' | 'eroded',
  widening: number,
  window: Window,
): OldWorld {
  const { layers, terrain } = passes[world];
  const own = locks.filter((lock) => lock.world === world);
  const kept = new Float32Array(window.columns * window.rows);
  for (const lock of own)
    mixIn(kept, window, lock, widening, ({ columns, rows }) => new Float32Array(columns * rows).fill(1));
  const { wet } = terrain.waters.shores;
  return {
    ground: windowOf(stage === 'refined' ? layers.refined : layers.unsculpted, terrain.size, window, 'linear'),
    wet: new Uint8Array(kept.length).map((_, cell) => wet[sampleAt(layers.window, placeOf(window, cell))]),
    kept,
    blend: Math.max(...own.map(({ blend }) => blend)),
  };
}
