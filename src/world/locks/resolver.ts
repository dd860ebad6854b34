// Finds each lock's ground: in its file, or else in an earlier build or its recipe, and never other ground unasked.

import { entryError, InputError, labelled } from '../../core/errors.js';
import { type Box, shared, widened } from '../../core/geometry.js';
import { boxOfWindow, partIn } from '../../core/window.js';
import { areaSchema, type KeptArea, type StoredLevel, type Taken } from '../../level/locks/area.js';
import { LockChangeError } from '../../level/locks/change.js';
import { haveSameBits } from '../../level/locks/file.js';
import { fileOf, sourceOf } from '../../level/locks/names.js';
import { hasSpacing, keptIn, nearestIn } from '../../level/locks/samples.js';
import { type LockSettings, LockStore } from '../../level/locks/store.js';
import { boxOfLock, type LockRecipe } from '../../level/schema.js';
import { entryName } from '../../level/sites/search.js';
import type { PlannedLock } from '../plan/level-plan.js';
import type { Plan } from '../plan/plan.js';
import type { Session } from '../session.js';
import { surveyOf } from '../window/window-pass.js';
import { BuildFiles } from './build-files.js';
import { hasLock, takeFromBuild } from './from-build.js';
import { areAmong } from './instances.js';
import { isSameStamp, stampOf } from './stamp.js';
import { AreaSampler, type LockArea, type SourceWorld, spacingWithRoom } from './take.js';

function covers(outer: Box, inner: Box): boolean {
  return outer[0] <= inner[0] && outer[1] <= inner[1] && outer[2] >= inner[2] && outer[3] >= inner[3];
}

function overlap(one: Box, other: Box): boolean {
  return one[0] < other[2] && other[0] < one[2] && one[1] < other[3] && other[1] < one[3];
}

/** Compares every sample of the area's finest level that was stored unasked. */
function givesGround({ pass }: SourceWorld, area: Taken): boolean {
  const { window } = area.levels.find(({ isExtra }) => !isExtra) ?? area.levels[0];
  const part = partIn(window, area.box) ?? window;
  const [kept, now] = [keptIn(area, part), surveyOf(pass.terrain, part)];
  return haveSameBits(kept.heights, now.heights) && kept.water.every((z, i) => Object.is(z, now.water[i]));
}

/** A level with the paint of another, if that has the same spacing. */
function paintedAs(level: StoredLevel, { window, biomes, biomeNames, layers, season }: StoredLevel): StoredLevel {
  if (!hasSpacing(level, window.spacing) || Object.keys(layers).length === 0) return level;
  const fitted = (values: Uint8Array): Uint8Array => nearestIn(values, window, level.window);
  const named = Object.entries(layers).map(([name, values]) => [name, fitted(values)]);
  return { ...level, biomes: fitted(biomes), biomeNames, layers: Object.fromEntries(named), season };
}

/** A fault of the user's, as a value. */
function faultOf(error: unknown): InputError {
  if (error instanceof InputError) return error;
  throw error;
}

/** One area that a lock asks for, and its file. */
interface Wanted extends LockArea {
  readonly lock: PlannedLock;
  readonly store: LockStore;
}

export class LockResolver {
  private readonly stores: Map<string, LockStore> = new Map();
  private readonly toStore: Set<LockStore> = new Set();
  private readonly settings: LockSettings;
  /** An output's edge may lie a part of a cell beyond the simulation grid's. */
  private readonly map: Box;
  private build?: Promise<BuildFiles | null>;

  /** `spacing` is that of the output, and `generate` makes the world that a lock keeps to. */
  constructor(
    private readonly plan: Plan,
    private readonly session: Session,
    private readonly spacing: number,
    private readonly generate: (lock: PlannedLock) => Promise<SourceWorld>,
  ) {
    this.settings = session.locks ?? {};
    this.map = widened(boxOfWindow(plan.window), plan.window.spacing);
  }

  async areaFor(lock: PlannedLock): Promise<KeptArea> {
    const path = fileOf(lock.given);
    const store =
      this.stores.get(path) ?? (await labelled(lock.recipePath, () => LockStore.open(path, this.session.host)));
    this.stores.set(path, store);
    if (this.isStored(lock.given)) this.toStore.add(store);
    const wanted = { lock, store, box: shared(lock.box, this.map) as Box, blend: lock.blend };
    const held = store.areas.filter((area) => covers(area.box, wanted.box) && this.isOwn(area, lock.given));
    const found = held.findLast(({ box }) => covers(wanted.box, box)) ?? held.at(-1);
    const area = found ? await this.completed(found, wanted) : await this.taken(wanted);
    store.used.add(area);
    if (!area.levels.some((level) => hasSpacing(level, this.spacing))) {
      const spacings = new Intl.ListFormat('en-GB').format(
        area.levels.slice(0, 3).map(({ window }) => `${+window.spacing.toPrecision(3)}`),
      );
      const cause =
        spacingWithRoom(area, this.spacing, this.map) > this.spacing
          ? 'it is too large to store at this resolution'
          : 'it was not stored at this resolution, and no recipe gives it now';
      this.session.warn(
        `${lock.label}: its ground is interpolated, since ${cause}. Its finest samples lie ${spacings} m apart.`,
        'lock',
      );
    }
    return area;
  }

  /** Hands over the files that have changed. */
  async store(): Promise<void> {
    for (const store of this.toStore) if (store.isChanged) await this.settings.store?.(store.encode());
  }

  private isStored({ file }: LockRecipe): boolean {
    return this.settings.store !== undefined && (file !== undefined || !this.settings.storesNamedOnly);
  }

  /** A seed names one world in each recipe, so its area is another recipe's unless the lock names the file. */
  private isOwn({ source, owner, stamp }: KeptArea, lock: LockRecipe): boolean {
    // Its recipe's text may have been rewritten, for files that have moved.
    if (lock.recipe !== undefined && lock.file !== undefined && stamp === lock.stamp) return true;
    if (source !== (sourceOf(lock) ?? source)) return false;
    if (lock.seed === undefined || lock.file !== undefined) return true;
    return owner === null || owner === (this.settings.owner ?? owner);
  }

  private samplerOf(old: SourceWorld): AreaSampler {
    return new AreaSampler(old, this.plan.window, this.map);
  }

  private add(taken: Taken, { lock: { given }, store }: Wanted, supersedes?: KeptArea): KeptArea {
    const labels = { source: sourceOf(given), owner: this.settings.owner ?? null, stamp: given.stamp ?? null };
    // Parsing orders the keys as reading the file will, so the next build finds its tiles up to date.
    const area = areaSchema.parse({ ...taken, ...labels, source: labels.source ?? 'file' });
    store.add(area, supersedes);
    return area;
  }

  /** Adds the output's spacing or a wider blend to a stored area, while its recipe still gives the same ground. */
  private async completed(area: KeptArea, wanted: Wanted): Promise<KeptArea> {
    const { lock, blend } = wanted;
    const spacing = spacingWithRoom(area, this.spacing, this.map);
    if (blend <= area.blend && area.levels.some((level) => hasSpacing(level, spacing))) return area;
    const old = await this.generate(lock).catch(faultOf);
    if (old instanceof InputError || !givesGround(old, area)) {
      if (blend > area.blend)
        this.session.warn(
          `${lock.label}: its blend stays ${+area.blend.toPrecision(4)} m, since no more of the ground round it was stored.`,
          'lock',
        );
      return area;
    }
    const sampler = this.samplerOf(old);
    const { instances, unthinned, levels } = area;
    const wider = blend > area.blend ? { ...sampler.area({ box: area.box, blend }), instances, unthinned } : area;
    const spacings = [...levels.map(({ window }) => window.spacing), this.spacing];
    const whole = spacings.reduce<Taken>((sum, own) => sampler.withSpacing(sum, own), wider);
    return this.add(whole, wanted, area);
  }

  private fromRecipe(old: SourceWorld, { box, blend }: LockArea): Taken {
    const sampler = this.samplerOf(old);
    return sampler.withSpacing(sampler.area({ box, blend }), this.spacing);
  }

  /** An area that the file lacks. */
  private async taken(wanted: Wanted): Promise<KeptArea> {
    const { lock, store, box } = wanted;
    const { given, label } = lock;
    const earlier = store.areas.findLast((area) => !store.used.has(area) && overlap(area.box, box));
    if (earlier && sourceOf(given) !== null) return this.moved(earlier, wanted);

    const built = await this.fromBuild(wanted).catch(faultOf);
    const old = await this.generate(lock).catch(faultOf);
    if (built && !(built instanceof InputError)) return this.add(this.migrated(built, old, wanted), wanted);
    const why = built ? `. The folder ${this.settings.earlier?.name} will not do: ${built.message}` : '';
    const absence = store.exists ? `${store.path} does not hold this area` : `there is no file ${store.path}`;
    if (sourceOf(given) === null)
      throw entryError(lock, `${absence}, and the lock has no recipe, path or seed to make its ground from${why}.`);
    if (old instanceof InputError) throw old;

    const now = stampOf(old.pass.terrain, boxOfLock(given));
    const isVouched = (stamp: string): boolean =>
      isSameStamp(stamp, now) || store.areas.some((area) => area.stamp === stamp);
    if (given.stamp !== undefined && !isVouched(given.stamp) && !this.settings.accepts) {
      const [release] = given.stamp.split('/');
      const cause = `${absence}, and its recipe no longer gives the ground that Verdure ${release} stamped. That release can still build it`;
      throw new LockChangeError(lock.recipePath, cause + why, { stamp: now });
    }
    if (built && given.stamp === undefined && !this.settings.accepts)
      throw new LockChangeError(lock.recipePath, absence + why);
    if (given.stamp === undefined && !this.isStored(given))
      this.session.warn(
        `${label} has no stamp and is not stored, so a change in its ground would go unnoticed. Build from a recipe file to store it, or add stamp: "${now}" to it.`,
        'lock',
      );
    return this.add(this.fromRecipe(old, wanted), wanted);
  }

  /** The lock has moved, grown or changed its world, and overlaps an area that was stored. */
  private async moved(earlier: KeptArea, wanted: Wanted): Promise<KeptArea> {
    const { lock, store } = wanted;
    const old = await this.generate(lock);
    const { instances } = this.samplerOf(old).instances(earlier.box);
    const isSame =
      givesGround(old, earlier) &&
      instances.asset.length === earlier.instances.asset.length &&
      areAmong(instances, earlier.instances);
    const isOwn = this.isOwn(earlier, lock.given);
    if (isSame || this.settings.accepts)
      return this.add(this.fromRecipe(old, wanted), wanted, isSame && isOwn ? earlier : undefined);
    const [west, south, east, north] = earlier.box.map((metres) => +metres.toPrecision(12));
    const place = `at: [${west}, ${south}], size: [${+(east - west).toPrecision(12)}, ${+(north - south).toPrecision(12)}]`;
    if (isOwn)
      throw new LockChangeError(
        lock.recipePath,
        `it reaches beyond the area in ${store.path}, and its recipe no longer gives what is stored there`,
        { remedy: `keep the lock within ${place}` },
      );
    const isShared = earlier.source === sourceOf(lock.given);
    throw new LockChangeError(
      lock.recipePath,
      `${store.path} holds this area as ${isShared ? earlier.owner : 'another recipe'} made it, and this lock's recipe makes it otherwise`,
      { remedy: isShared ? `add file: ${store.path} to the lock` : 'take recipe, path and seed out of the lock' },
    );
  }

  /** Null if no build with this lock is at hand, and none was named. */
  private async fromBuild({ lock: { given }, box, blend }: Wanted): Promise<Taken | null> {
    const { earlier } = this.settings;
    if (!earlier) return null;
    this.build ??= BuildFiles.open(earlier.files, this.session.host.codecs);
    const build = await this.build;
    if (!build || !hasLock(build, given, this.plan.registry)) {
      if (earlier.isNamed) throw new InputError(build ? 'it was not built with this lock' : 'it holds no build');
      return null;
    }
    const entries = this.plan.recipe.sites.map(entryName);
    return takeFromBuild(build, { box, blend }, this.plan.window, this.map, entries);
  }

  /** The recipe gives more than a build holds, so it is the better source wherever it gives the same. */
  private migrated(built: Taken, old: SourceWorld | InputError, wanted: Wanted): Taken {
    const { label, given } = wanted.lock;
    if (!(old instanceof InputError)) {
      if (givesGround(old, built)) {
        const taken = this.samplerOf(old).withSpacing(this.fromRecipe(old, wanted), built.levels[0].window.spacing);
        const { instances, unthinned } = areAmong(built.instances, taken.instances) ? taken : built;
        return { ...taken, instances, unthinned, levels: taken.levels.map((own) => paintedAs(own, built.levels[0])) };
      }
      if (given.stamp !== undefined && isSameStamp(given.stamp, stampOf(old.pass.terrain, boxOfLock(given))))
        return this.fromRecipe(old, wanted);
    }
    this.session.warn(
      `${label} had no file, and its recipe does not give the ground that was built, so that is kept from ${this.settings.earlier?.name}.`,
      'lock',
    );
    return built;
  }
}
