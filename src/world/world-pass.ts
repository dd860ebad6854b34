import type { Climate } from '../climate/climate.js';
import { fingerprintOf } from '../core/fingerprint.js';
import { type Grid, rangeOf } from '../core/grid.js';
import { type Size, sizeOf, type Window, windowOver } from '../core/window.js';
import { sampleMask } from '../landform/base.js';
import type { Relief } from '../landform/detail.js';
import type { Eroded } from '../landform/erode.js';
import type { Landforms } from '../landform/landforms.js';
import type { Soil } from '../landform/soil.js';
import type { Gait } from '../play/passable.js';
import type { Works } from '../play/works.js';
import type { Land } from '../scatter/habitat.js';
import type { Rules } from '../scatter/rules.js';
import { furthestAsked, NO_WATER, waterDistance } from '../scatter/water-distance.js';
import { boundPatches, type Patch } from '../sculpt/patch.js';
import type { Waters } from '../water/carve.js';
import { groundReader, type Water } from '../water/water.js';
import { arranged, lostAssets, plinthsOf } from './arranging.js';
import type { Cover } from './cover.js';
import { Fitting } from './fitting.js';
import type { Edits } from './ground.js';
import { boundHeights, boundWorks } from './height-bound.js';
import { fittedCover, runWater, shapeLand } from './land-pass.js';
import { checkMeetings, wallWarnings } from './locks/checks.js';
import { heightsOf, type Nesting, openLocks } from './locks/locked.js';
import { Pipeline, type Session, type StageRecord } from './pipeline.js';
import { placementSpacing } from './placement.js';
import type { Plan } from './plan.js';
import { originalOf, reliefOf } from './relief.js';
import { editedGround, replay } from './replay.js';
import { buildWorks } from './works-stage.js';

/** All that the window pass needs, as plain data that threads can share. */
export interface Terrain extends Edits {
  readonly seed: number;
  readonly seaLevel: number;
  readonly size: Size;
  /** These two change when a stroke is made on a generated world. */
  heightRange: readonly [number, number];
  patches: readonly (Patch | null)[];
  readonly waters: Waters;
  readonly cover: Cover;
  readonly scatter: { readonly rules: Rules; readonly land: Land; readonly budget: number | 'none' };
  readonly works: Works | null;
  /** Beds and pads widen to keep their form on samples up to this far apart. */
  readonly widestBeds: number;
  readonly gait: Gait;
}

/** All that shaping and painting a window needs. */
export type ShapedTerrain = Omit<Terrain, 'scatter'>;

/** The world pass's layers that outputs draw on besides the terrain. */
export interface Layers extends Climate, Pick<Soil, 'soilTypes'>, Pick<Landforms, 'raised' | 'steepness'> {
  readonly window: Window;
  readonly base: Grid;
  readonly refined: Grid;
  /** The eroded ground before any stroke, and with them. */
  readonly unsculpted: Grid;
  readonly eroded: Grid;
  readonly wear: Grid;
  readonly deposits: Grid;
  readonly discharge: Grid;
  /** Typical spacing of side valleys, in metres. */
  readonly scale: number;
  /** The base's highest ground before any sketch. */
  readonly summit: number;
}

export interface WorldPass {
  readonly terrain: Terrain;
  readonly layers: Layers;
  readonly stages: readonly StageRecord[];
  /** Changes whenever the terrain does. */
  readonly key: string;
}

async function landFor(
  { recipe, scatter, window }: Plan,
  pipeline: Pipeline,
  relief: Relief,
  waters: Waters,
  { pool }: Session,
): Promise<Land> {
  const masks: Grid[] = [];
  for (const mask of scatter.masks) masks.push(await sampleMask(mask, window, pool));
  return {
    ...(scatter.rules.layers.length > 0
      ? await pipeline.run(waterDistance, furthestAsked(scatter.rules), 0)
      : NO_WATER),
    ...pipeline.read<Pick<Land, 'warmth' | 'lapse' | 'wetness' | 'soilDepth' | 'soilTypes'>>(
      'warmth',
      'lapse',
      'wetness',
      'soilDepth',
      'soilTypes',
    ),
    size: relief.size,
    spacing: placementSpacing(relief, recipe.scatter.detail),
    seaLevel: recipe.seaLevel,
    waters,
    rain: pipeline.read<Climate>('precipitation').precipitation,
    masks,
  };
}

function layersOf(pipeline: Pipeline, window: Window, unsculpted: Grid, stacked: Grid): Layers {
  return {
    ...pipeline.read<Climate>('warmth', 'lapse', 'temperature', 'wind', 'moisture', 'precipitation'),
    ...pipeline.read<Omit<Layers, keyof Climate>>(
      'base',
      'raised',
      'steepness',

      'refined',
      'eroded',
      'wear',
      'deposits',
      'discharge',
      'soilTypes',
    ),
    window,
    unsculpted,
    summit: rangeOf(stacked.data)[1],
    scale: pipeline.read<Landforms>('bedrock').bedrock.scale,
  };
}

function warnOfLosses(terrain: Terrain, needed: readonly [number, number], { warn }: Session): void {
  for (const name of lostAssets(terrain))
    warn(`Locked areas lose their "${name}", since this recipe has no such asset.`);
  if (needed[0] + 1 < terrain.heightRange[0] || needed[1] - 1 > terrain.heightRange[1]) {
    warn(
      `The ground needs a heightRange of about [${needed.join(', ')}], so [${terrain.heightRange.join(', ')}] clips it.`,
    );
  }
}

export async function runWorldPass(plan: Plan, session: Session, nesting?: Nesting): Promise<WorldPass> {
  const { recipe, window, level } = plan;
  const { seed, seaLevel } = recipe;
  const size = sizeOf(window);
  const { spacing } = windowOver(recipe.size, recipe.resolution);
  const locked = await openLocks(plan, session, nesting ?? { depth: 0, known: new Map(), spacing }, runWorldPass);
  const widestBeds = Math.max(window.spacing, spacing);
  for (const message of checkMeetings(locked.locks, level.locks, widestBeds)) session.warn(message);
  const pipeline = new Pipeline({ seed, seaLevel, window, size }, session);
  const fitting = new Fitting(pipeline, level, locked);
  const stacked = await shapeLand(plan, pipeline, fitting);
  const { eroded: unsculpted } = pipeline.read<Eroded>('eroded');
  const original = originalOf(plan, stacked, unsculpted);
  pipeline.provide('original', original, pipeline.keyOf('eroded'));
  pipeline.provide('editedGround', null);
  let earth = await runWater(plan, pipeline, fitting, 0.2);

  const relief = reliefOf(plan, unsculpted, original, earth);
  let edits: Edits = {
    relief,
    symmetry: level.symmetry,
    patches: [],
    locks: locked.locks,
  };
  // Detail keeps to the water as it was before the strokes, so a stroke finds the same ground live and in a replay.
  if (recipe.strokes.length > 0 || edits.locks.length > 0) {
    const key = fingerprintOf([pipeline.keyOf('vigour'), recipe.detail, locked.key]);
    pipeline.provide('unsculpted', { ...edits, key: session.cache ? key : null }, key);
    edits = { ...edits, patches: (await pipeline.run(replay, recipe.strokes, 0)).patches };
    // Windows mix locked ground in once more, with its strokes, and the water must run on the same.
    await fitting.lock(1, { eroded: heightsOf('sculpted') });
    const between = editedGround(edits, window, groundReader(unsculpted, window, original));
    pipeline.provide('editedGround', between, pipeline.keyOf('patches'));
    earth = await runWater(plan, pipeline, fitting, 0);
  }
  const cover = await fittedCover(plan, pipeline, fitting, earth);
  const waters = { ...pipeline.read<Pick<Water, 'rivers' | 'shores'>>('rivers', 'shores'), spacing: window.spacing };
  let needed = locked.areas.reduce<[number, number]>(
    ([low, high], { heightRange }) => [Math.min(low, heightRange[0]), Math.max(high, heightRange[1])],
    boundPatches(boundHeights(unsculpted, relief, waters, recipe.detail.roughness), edits.patches),
  );
  let shaped: ShapedTerrain = {
    ...edits,
    seed,
    seaLevel,
    size,
    heightRange: needed,
    waters,
    cover,
    works: null,
    widestBeds,
    gait: level.gait,
  };
  let key = fingerprintOf([
    ['soilDepth', 'borderWarmth'].map((name) => pipeline.keyOf(name)),
    recipe.detail,
    locked.key,
  ]);
  if (
    level.sites.length + level.roads.length > 0 ||
    edits.locks.some(({ sites, roads }) => sites.length + roads.length > 0)
  ) {
    const names = new Map(plan.types.map(({ id, name }) => [id, name]));
    pipeline.provide('unbuilt', { terrain: { ...shaped, heightRange: [-1e6, 1e6] }, biomes: names }, [key, names]);
    const { works, rivers } = await pipeline.run(
      buildWorks,
      { sites: level.sites, roads: level.roads, gait: level.gait },
      0,
    );
    shaped = { ...shaped, works, waters: { ...waters, rivers } };
    [needed, key] = [boundWorks(needed, works), pipeline.keyOf('works')];
  }
  const land = await landFor(plan, pipeline, relief, shaped.waters, session);
  const scatter = arranged({ rules: plan.scatter.rules, land, budget: recipe.scatter.budget }, shaped);
  let terrain: Terrain = { ...shaped, scatter, heightRange: recipe.heightRange ?? needed };
  const plinths = session.draft ? null : plinthsOf(terrain);
  if (plinths) terrain = { ...terrain, works: { sites: [], ways: [], ...terrain.works, plinths } };
  warnOfLosses(terrain, needed, session);
  for (const message of wallWarnings(terrain, level.locks)) session.warn(message);
  await locked.store();
  return {
    terrain,
    layers: layersOf(pipeline, window, unsculpted, stacked.base),
    stages: pipeline.records,
    key: fingerprintOf([key, recipe.heightRange]),
  };
}
