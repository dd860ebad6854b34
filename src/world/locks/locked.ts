import { InputError, labelled } from '../../core/errors.js';
import { fingerprintOf } from '../../core/fingerprint.js';
import type { Window } from '../../core/window.js';
import type { KeptArea, Lock, Locked, StoredField } from '../../level/locks/area.js';
import { mixIn } from '../../level/locks/blend.js';
import type { OldWorld } from '../../level/locks/drainage.js';
import { contentKey, haveSameBits } from '../../level/locks/file.js';
import { fieldIn, nearestIn } from '../../level/locks/samples.js';
import { pointsOf, riversOf } from '../../water/reaches.js';
import { RIVER_ENDS, type Rivers } from '../../water/rivers.js';
import type { PlannedLock } from '../plan/level-plan.js';
import { type Plan, planWorld } from '../plan/plan.js';
import type { Session } from '../session.js';
import type { WorldPass } from '../terrain.js';
import { LockResolver } from './resolver.js';
import { biomeNamesOf, type SourceWorld } from './take.js';

const DEEPEST_LOCKS = 8;

/** What the worlds that locks keep to share with the one on show. */
export interface Nesting {
  readonly depth: number;
  readonly known: Map<string, SourceWorld>;
  /** That of the output. */
  readonly spacing: number;
}

/** Reads each lock's area from its file. Only for one that is not there does `run` generate the world that it keeps to. */
export async function openLocks(
  plan: Plan,
  session: Session,
  nesting: Nesting,
  run: (plan: Plan, session: Session, nesting: Nesting) => Promise<WorldPass>,
): Promise<Locked> {
  const { depth, known, spacing } = nesting;
  // Its warnings and its locks' stamps were for the time when it was the world on show.
  const quiet: Session = {
    ...session,
    locks: { accepts: true },
    warn: (): void => {},
    report: (): void => session.report({ step: 'locks', fraction: 0 }),
  };
  const generate = ({ recipePath, readRecipe }: PlannedLock): Promise<SourceWorld> =>
    labelled(recipePath, async () => {
      if (depth === DEEPEST_LOCKS)
        throw new InputError(`locks may keep to recipes with locks only ${DEEPEST_LOCKS} deep.`);
      const recipe = await readRecipe();
      const key = fingerprintOf(recipe);
      if (!known.has(key)) {
        const old = await planWorld(recipe, quiet);
        known.set(key, { plan: old, pass: await run(old, quiet, { ...nesting, depth: depth + 1 }) });
      }
      return known.get(key) as SourceWorld;
    });
  const resolver = new LockResolver(plan, session, spacing, generate);
  const areas: KeptArea[] = [];
  for (const lock of plan.level.locks) areas.push(await resolver.areaFor(lock));
  const palette = { biomeNames: biomeNamesOf(plan), season: plan.recipe.season };
  const locks = plan.level.locks.map(({ box, blend }, index): Lock => {
    const { levels, instances, unthinned, sites, roads, blend: stored } = areas[index];
    return { box, blend: Math.min(blend, stored), levels, instances, unthinned, sites, roads, palette };
  });
  const key = contentKey([locks.map(({ box, blend }) => [box, blend]), areas], session.host.codecs);
  return { locks, areas, key, store: () => resolver.store() };
}

export function keptRivers({ rivers }: KeptArea): Rivers {
  return riversOf(
    rivers.map((reach) => ({ ...reach, points: pointsOf(reach.points), end: RIVER_ENDS.indexOf(reach.end) })),
  );
}

/** The worlds that the locks keep to, each once, on the new one's simulation grid. `groundOf` picks their ground. */
export function oldWorldsOf(
  { locks, areas }: Locked,
  groundOf: (area: KeptArea) => StoredField,
  widening: number,
  window: Window,
): OldWorld[] {
  const isSameLand = (one: KeptArea, other: KeptArea): boolean => haveSameBits(one.land.heights, other.land.heights);
  const firsts = areas.filter((area, index) => areas.findIndex((other) => isSameLand(area, other)) === index);
  return firsts.map((area) => {
    const own = locks.filter((_, index) => isSameLand(areas[index], area));
    const kept = new Float32Array(window.columns * window.rows);
    for (const lock of own)
      mixIn(kept, window, lock, widening, ({ columns, rows }) => new Float32Array(columns * rows).fill(1));
    return {
      ground: { columns: window.columns, rows: window.rows, data: fieldIn(groundOf(area), window, 'linear') },
      wet: nearestIn(area.land.wet, area.land.window, window),
      kept,
      blend: Math.max(...own.map(({ blend }) => blend)),
    };
  });
}
