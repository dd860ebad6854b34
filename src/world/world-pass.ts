import { z } from 'zod';
import { biomes } from '../climate/biomes.js';
import { type Climate, climate } from '../climate/climate.js';
import { fingerprintOf } from '../core/fingerprint.js';
import { createGrid, type Grid, mapGrid, rangeOf } from '../core/grid.js';
import { seedFor } from '../core/hash.js';
import { resize } from '../core/resample.js';
import { type Size, sizeOf, type Window } from '../core/window.js';
import { type Base, base, sampleMask } from '../landform/base.js';
import { originalSpacing, type Relief } from '../landform/detail.js';
import { erode } from '../landform/erode.js';
import { landformsSchema } from '../landform/erosion-schema.js';
import { landforms } from '../landform/landforms.js';
import { refine } from '../landform/refine.js';
import { type Soil, soil } from '../landform/soil.js';
import type { Land } from '../scatter/habitat.js';
import type { Rules } from '../scatter/rules.js';
import { furthestAsked, NO_WATER, waterDistance } from '../scatter/water-distance.js';
import { biomeMarks, paintClimate, pinBiomes } from '../sculpt/painted-biomes.js';
import { boundPatches, type Patch, patchedAt } from '../sculpt/patch.js';
import { sketch } from '../sculpt/sketch.js';
import type { Waters } from '../water/carve.js';
import { POINT } from '../water/rivers.js';
import { groundReader, type Original, water } from '../water/water.js';
import { type Cover, coverOf } from './cover.js';
import { Pipeline, type Session, type StageRecord } from './pipeline.js';
import { placementSpacing } from './placement.js';
import type { Plan } from './plan.js';
import { replay } from './replay.js';

/** All that the window pass needs, as plain data that threads can share. */
export interface Terrain {
  readonly seed: number;
  readonly seaLevel: number;
  readonly size: Size;
  /** These two change when a stroke is made on a generated world. */
  heightRange: readonly [number, number];
  patches: readonly (Patch | null)[];
  readonly relief: Relief;
  readonly waters: Waters;
  readonly cover: Cover;
  readonly scatter: { readonly rules: Rules; readonly land: Land };
}

/** The world pass's layers that outputs draw on besides the terrain. */
export interface Layers extends Climate, Pick<Soil, 'soilTypes'> {
  readonly window: Window;
  readonly base: Grid;
  readonly refined: Grid;
  readonly eroded: Grid;
  readonly wear: Grid;
  readonly deposits: Grid;
  readonly discharge: Grid;
  /** Typical spacing of side valleys, in metres. */
  readonly scale: number;
}

export interface WorldPass {
  readonly terrain: Terrain;
  readonly layers: Layers;
  readonly stages: readonly StageRecord[];
}

/** Splits the ground into the part that is still the base file and the rest, so that the file keeps all its samples. */
function originalOf(
  { ground, recipe: { erosion, size } }: Plan,
  { base: whole, firstLayer, firstLayerShare, shield }: Base,
  eroded: Grid,
): Original | null {
  if (!ground) return null;
  const left = (i: number): number =>
    (firstLayerShare?.data[i] ?? 1) * (erosion.enabled ? 1 - erosion.strength * (1 - (shield?.data[i] ?? 0)) : 1);
  const share = mapGrid(whole, (_, i) => left(i));
  const [least, most] = rangeOf(share.data);
  if (least === 0 && most === 0) return null;
  const file = (firstLayer ?? whole).data;
  return {
    grid: ground.grid,
    size,
    share: least === most ? createGrid(2, 2, most) : share,
    rest: mapGrid(eroded, (height, i) => height - share.data[i] * file[i]),
  };
}

/** A close bound on every window's heights, in whole metres. Windows are held within it. */
function boundHeights(eroded: Grid, relief: Relief, { rivers }: Waters, roughness: number): [number, number] {
  let [low, high] = rangeOf(eroded.data);
  if (relief.original) {
    const { grid, share } = relief.original;
    const [rests, shares] = [relief.heights, share].map((layer) => resize(layer, grid, 'linear').data);
    const [least, most] = rangeOf(grid.data.map((height, i) => rests[i] + shares[i] * height));
    [low, high] = [Math.min(low, least), Math.max(high, most)];
  }
  const headroom =
    Math.min(0.3 * Math.min(relief.spacing, originalSpacing(relief)), 0.01 * (high - low)) * (1 + roughness);
  for (let point = 0; point < rivers.points.length; point += POINT)
    low = Math.min(low, rivers.points[point + 2] - rivers.points[point + 4]);
  return [Math.floor(low - 0.1 * headroom), Math.floor(high + headroom) + 1];
}

/** The pyramid of detail starts from how much of the neighbourhood drains through each cell. */
function startingFlow(wetness: Grid): Grid {
  return mapGrid(wetness, (value) => 1 + 30 * value * value * value);
}

export async function runWorldPass(plan: Plan, session: Session): Promise<WorldPass> {
  const { recipe, window, ground, types } = plan;
  const { seed, seaLevel } = recipe;
  const size = sizeOf(window);
  const pipeline = new Pipeline({ seed, seaLevel, window, size }, session);
  const { shield: _, ...erosion } = recipe.erosion;
  pipeline.provide('layers', plan.layers, [plan.layers, recipe.size]);
  pipeline.provide('shieldMask', plan.shield);
  pipeline.provide('rockSeed', seedFor(seed, 'rock'));
  pipeline.provide('examples', plan.examples);
  pipeline.provide('characters', new Map(types.map(({ name, landform }) => [name, landform])));
  pipeline.provide('surveyed', Boolean(ground?.surveyed) && !erosion.enabled);

  pipeline.provide('editedGround', null);
  const shapes = recipe.sketch.filter(({ paint }) => paint !== 'biome');
  const painting = { marks: biomeMarks(recipe.sketch, plan.table), table: plan.table };
  const isPainted = painting.marks.length > 0;

  const stacked = await pipeline.run(base, null, 0.06);
  const sketched = shapes.length > 0 ? await pipeline.run(sketch, shapes, 0) : stacked;
  const { bedrock } = await pipeline.run(landforms, z.object(landformsSchema.shape).parse(erosion), 0.08);
  let weather = await pipeline.run(climate, recipe.climate, 0.05);
  if (isPainted) weather = { ...weather, ...(await pipeline.run(paintClimate, painting, 0)) };
  let borders = await pipeline.run(
    biomes,
    { table: plan.table, distortion: recipe.biomes.distortion, blend: recipe.biomes.blend },
    0.03,
  );
  const { refined } = await pipeline.run(refine, recipe.refine, 0.08);
  let { eroded, wear, deposits } = await pipeline.run(erode, erosion, 0.5);
  if (isPainted) borders = { ...borders, ...(await pipeline.run(pinBiomes, painting, 0)) };
  const original = originalOf(plan, stacked, eroded);
  pipeline.provide('original', original, pipeline.keyOf('eroded'));
  let { rivers, shores, discharge } = await pipeline.run(water, recipe.water, 0.12);
  let earth = await pipeline.run(soil, recipe.soil, 0.08);

  const relief: Relief = {
    seed: seedFor(seed, 'detail'),
    size,
    spacing: window.spacing,
    heights: original?.rest ?? eroded,
    original: original && { grid: original.grid, size: original.size, share: original.share },
    flow: startingFlow(earth.wetness),
    vigour: earth.vigour,
    ledges: earth.ledges,
    dips: earth.dips,
    roughness: recipe.detail.roughness,
    gullies: recipe.detail.gullies ?? 1,
    strata: erosion.enabled ? erosion.strata : 0,
  };
  const uncut = eroded;
  // Detail keeps to the water as it was before the strokes, so a stroke finds the same ground live and in a replay.
  let patches: Terrain['patches'] = [];
  if (recipe.strokes.length > 0) {
    const key = fingerprintOf([pipeline.keyOf('vigour'), recipe.detail]);
    pipeline.provide('unsculpted', { relief, key: session.cache ? key : null }, key);
    const unedited = groundReader(eroded, window, original);
    ({ patches, eroded } = await pipeline.run(replay, recipe.strokes, 0));
    const editedGround = (columns: Float32Array, rows: Float32Array): Float32Array =>
      unedited(columns, rows).map((ground, i) => {
        const [x, y] = [columns[i] * window.spacing, (window.north - rows[i]) * window.spacing];
        return patches.reduce((height, patch) => (patch ? patchedAt(patch, x, y, height) : height), ground);
      });
    pipeline.provide('editedGround', editedGround, pipeline.keyOf('patches'));
    ({ rivers, shores, discharge } = await pipeline.run(water, recipe.water, 0));
    earth = await pipeline.run(soil, recipe.soil, 0);
  }
  const waters = { rivers, shores, spacing: window.spacing };
  const needed = boundPatches(boundHeights(uncut, relief, waters, recipe.detail.roughness), patches);
  const heightRange = recipe.heightRange ?? needed;
  if (needed[0] + 1 < heightRange[0] || needed[1] - 1 > heightRange[1]) {
    session.warn(
      `The ground needs a heightRange of about [${needed.join(', ')}], so [${heightRange.join(', ')}] clips it.`,
    );
  }
  const cover = coverOf(plan, recipe.season, { ...borders, ...earth, lapse: weather.lapse });
  const masks: Grid[] = [];
  for (const mask of plan.scatter.masks) masks.push(await sampleMask(mask, window, session.pool));
  const land: Land = {
    ...(plan.scatter.rules.layers.length > 0
      ? await pipeline.run(waterDistance, furthestAsked(plan.scatter.rules), 0)
      : NO_WATER),
    size,
    spacing: placementSpacing(relief, recipe.scatter.detail),
    seaLevel,
    waters,
    warmth: weather.warmth,
    lapse: weather.lapse,
    rain: weather.precipitation,
    wetness: earth.wetness,
    soilDepth: earth.soilDepth,
    soilTypes: earth.soilTypes,
    masks,
  };
  const terrain = {
    scatter: { rules: plan.scatter.rules, land },
    seed,
    seaLevel,
    size,
    heightRange,
    patches,
    relief,
    waters,
    cover,
  };
  const layers = {
    ...weather,
    window,
    base: sketched.base,
    refined,
    eroded,
    wear,
    deposits,
    discharge,
    soilTypes: earth.soilTypes,
    scale: bedrock.scale,
  };
  return { terrain, layers, stages: pipeline.records };
}
