import * as z from 'zod';
import { type Biomes, biomes } from '../climate/biomes.js';
import { climate } from '../climate/climate.js';
import { seedFor } from '../core/hash.js';
import { type Base, base } from '../landform/base.js';
import { erode } from '../landform/erode.js';
import { landformsSchema } from '../landform/erosion-schema.js';
import { landforms } from '../landform/landforms.js';
import { refine } from '../landform/refine.js';
import { type Soil, soil } from '../landform/soil.js';
import { imagesOf } from '../play/symmetry.js';
import { biomeMarks, paintClimate, pinBiomes } from '../sculpt/painted-biomes.js';
import { type CheckedSketch, sketch } from '../sculpt/sketch.js';
import { water } from '../water/water.js';
import { type Cover, coverOf } from './cover.js';
import type { Fitting } from './fitting.js';
import type { KeptArea } from './locks/area.js';
import { heightsOf, landOf } from './locks/locked.js';
import { WIDEST_BLEND } from './locks/take.js';
import type { Pipeline } from './pipeline.js';
import type { Plan } from './plan.js';

/** From the base to the eroded ground. Seams are mixed widely at first, so that erosion has little left to mend. */
export async function shapeLand(plan: Plan, pipeline: Pipeline, fitting: Fitting): Promise<Base> {
  const { recipe, ground, types, table, level } = plan;
  const { shield: _, ...erosion } = recipe.erosion;
  pipeline.provide('layers', plan.layers, [plan.layers, recipe.size]);
  pipeline.provide('shieldMask', plan.shield);
  pipeline.provide('rockSeed', seedFor(recipe.seed, 'rock'));
  pipeline.provide('examples', plan.examples);
  pipeline.provide('characters', new Map(types.map(({ name, landform }) => [name, landform])));
  pipeline.provide('surveyed', Boolean(ground?.surveyed) && !erosion.enabled);
  const forAll = (mark: CheckedSketch): CheckedSketch[] =>
    imagesOf(level.symmetry, mark.points).map((points) => ({ ...mark, points: points as CheckedSketch['points'] }));
  const shapes = recipe.sketch.filter(({ paint }) => paint !== 'biome').flatMap(forAll);
  const painting = { marks: biomeMarks(recipe.sketch, table).flatMap(forAll), table };

  const stacked = await pipeline.run(base, null, 0.06);
  await fitting.fold(0.14, 'base');
  if (shapes.length > 0) {
    await pipeline.run(sketch, shapes, 0);
    await fitting.fold(0.02, 'base');
  }
  await fitting.lock(WIDEST_BLEND, { base: heightsOf('base') });
  await pipeline.run(landforms, z.object(landformsSchema.shape).parse(erosion), 0.08);
  // Erosion works towards these, so it would otherwise undo what is blended later.
  if (erosion.enabled)
    await fitting.lock(WIDEST_BLEND, { raised: heightsOf('raised'), steepness: ({ hints }) => hints.steepness });
  await fitting.fold(0.06, 'raised', 'steepness', 'reliefRoom');
  await pipeline.run(climate, recipe.climate, 0.05);
  if (painting.marks.length > 0) await pipeline.run(paintClimate, painting, 0);
  await fitting.fold(0.1, 'warmth', 'temperature', 'precipitation', 'moisture');
  await pipeline.run(biomes, { table, distortion: recipe.biomes.distortion, blend: recipe.biomes.blend }, 0.03);
  await pipeline.run(refine, recipe.refine, 0.08);
  await fitting.fold(0.03, 'refined', 'biomeWeights');
  if (erosion.enabled) await fitting.cutValleys('refined');
  if (erosion.enabled) await fitting.drainLocks('refined', 3, heightsOf('refined'));
  await fitting.lock(3, { refined: heightsOf('refined') });
  await pipeline.run(erode, erosion, 0.5);
  await fitting.fold(0.02, 'eroded', 'wear', 'deposits', 'scree', 'duneSand');
  await fitting.roundMirrors();
  await fitting.cutValleys('eroded');
  await fitting.drainLocks('eroded', 2.5, landOf);
  await fitting.lock(2.5, { eroded: landOf });
  await fitting.fold(0.002, 'eroded');
  if (painting.marks.length > 0) await pipeline.run(pinBiomes, painting, 0);
  await fitting.fold(0.02, 'borderWarmth', 'borderRain');
  return stacked;
}

export async function runWater({ recipe }: Plan, pipeline: Pipeline, fitting: Fitting, weight: number): Promise<Soil> {
  await pipeline.run(water, recipe.water, 0.6 * weight);
  await fitting.water();
  return pipeline.run(soil, recipe.soil, 0.4 * weight);
}

export async function fittedCover(plan: Plan, pipeline: Pipeline, fitting: Fitting, earth: Soil): Promise<Cover> {
  const soils = ['soilDepth', 'sand', 'gravel', 'wetness', 'patches'] as const;
  await fitting.fold(0.01, ...soils);
  await fitting.lock(1, {
    ...Object.fromEntries(soils.map((name) => [name, ({ hints }: KeptArea) => hints[name]])),
    borderWarmth: ({ hints }) => hints.warmth,
    borderRain: ({ hints }) => hints.rain,
  });
  const fitted = pipeline.read<Biomes & { lapse: number }>('borderWarmth', 'borderRain', 'biomeWeights', 'lapse');
  return coverOf(plan, plan.recipe.season, { ...earth, ...fitted, ...pipeline.read<Partial<Soil>>(...soils) });
}
