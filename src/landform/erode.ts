import { createGrid, type Grid, mapGrid, rangeOf } from '../core/grid.js';
import { RADIANS_PER_DEGREE, smoothstep, tan } from '../core/maths.js';
import { blur, resize } from '../core/resample.js';
import { coarser, type Window } from '../core/window.js';
import type { Context, Operator } from '../graph/operator.js';
import { field, plain, scalar } from '../graph/ports.js';
import { CHARACTER_PORTS, traitOver } from './character.js';
import { meetTheSea } from './coast.js';
import { type DuneField, raiseDunes } from './dunes.js';
import { ErosionLevel, type LevelLayers } from './erosion-level.js';
import { type ErodeParameters, erodeSchema } from './erosion-schema.js';
import type { Bedrock } from './geology.js';
import { exposeStrata } from './geology.js';
import { fillSlots, slide } from './hillslope.js';
import type { Landforms } from './landforms.js';
import { layDownSediment } from './sediment.js';
import { lakeBasins, widenValleys } from './valleys.js';

interface Reads extends LevelLayers, Pick<Landforms, 'raised' | 'datum'> {
  base: Grid;
  refined: Grid;
  shield: Grid | null;
  wind: DuneField['wind'];
}

export interface Eroded {
  eroded: Grid;
  /** Metres taken away, laid down by water, and fallen as scree. */
  wear: Grid;
  deposits: Grid;
  scree: Grid;
  duneSand: Grid;
}

const FIRST_RESOLUTION = 513;
const SEAM = { symmetry: { seam: 0.02 } };

function resolutionsUpTo(window: Window): Window[] {
  const levels = [coarser(window, FIRST_RESOLUTION)];
  for (let resolution = 2 * FIRST_RESOLUTION - 1; levels.at(-1) !== window; resolution = 2 * resolution - 1)
    levels.push(coarser(window, resolution));
  // The first level shapes the valleys, so another must follow to roughen them.
  return levels.length > 1 ? levels : [coarser(window, (Math.max(window.columns, window.rows) + 1) >> 1), window];
}

/** Cuts each level in turn. Also gives the last level, and the hollows for lakes, which rivers would have filled. */
async function cutLevels(
  start: Grid,
  layers: Reads,
  parameters: ErodeParameters,
  { window, seed, progress }: Context,
): Promise<{ level: ErosionLevel; heights: Grid; basins: Grid }> {
  const [first, ...finer] = resolutionsUpTo(window);
  const given = resize(start, first);
  let level = new ErosionLevel(first, given, layers, parameters, seed);
  let heights = level.incise(given, 10, 0.7);
  await progress(0.2);
  const glacial = resize(traitOver(layers, 'glacial', parameters.glaciers), first, 'linear');
  const catchment = level.catchment(heights);
  const basins = lakeBasins(catchment, glacial, level.noise(1, 9 * layers.bedrock.scale, 2), parameters.basins);
  const softness = mapGrid(level.hardness, (hardness) => 1 / hardness);
  heights = level.gully(level.breakCrests(widenValleys(catchment, glacial, softness)));

  for (const [index, next] of finer.entries()) {
    await progress(0.3 + (0.4 * index) / finer.length);
    const coast = resize(start, next);
    level = new ErosionLevel(next, coast, layers, parameters, seed);
    heights = level.warp(heights, 2, 44, 2.4);
    for (let i = 0; i < coast.data.length; i++)
      heights.data[i] = coast.data[i] > 0 ? Math.max(heights.data[i], 1e-3) : 0;
    heights = level.incise(heights, 5, 0.6);
  }
  // Streams have planed most of the examples' relief off the lowlands, where it is what tells the biomes apart.
  const [refined, raised, { uplift }, ground] = [layers.refined.data, layers.raised.data, level, heights.data] as const;
  for (let i = 0; i < ground.length; i++) {
    const restored = (0.7 - 0.5 * Math.min(1, 3 * uplift[i])) * (refined[i] - raised[i]);
    ground[i] = Math.max(0.3 * ground[i], ground[i] + restored);
  }
  return { level, heights: level.warp(fillSlots(level.gully(heights)), 4, 36, 1.9), basins: resize(basins, window) };
}

/** Bares the hard beds, then lets all but the hardest rock slide to its angle of rest. */
function weather(
  cut: Grid,
  level: ErosionLevel,
  { bedrock }: Reads,
  restAngle: number,
): { heights: Grid; scree: Grid } {
  const strata = level.strata();
  const rock = exposeStrata(cut, level.window, strata, bedrock);
  const rest = tan(restAngle * RADIANS_PER_DEGREE) * level.window.spacing;
  const rests = mapGrid(
    level.hardness,
    (hardness, i) => rest * Math.max(1, 1.25 * hardness * hardness + 5 * strata.data[i]),
  );
  const heights = slide(rock, rests.data, 6);
  return { heights, scree: mapGrid(heights, (height, i) => Math.max(0, height - rock.data[i])) };
}

export const erode: Operator<ErodeParameters, Reads, Eroded> = {
  id: 'erode',
  parameters: erodeSchema,
  inputs: {
    ...CHARACTER_PORTS,
    base: field('m'),
    raised: field('m'),
    refined: field('m'),
    shield: field(''),
    steepness: field(''),
    bedrock: plain<Bedrock>('bedrock'),
    datum: scalar('m'),
    precipitation: field('mm/year'),
    wind: plain<Reads['wind']>('wind'),
  },
  outputs: {
    eroded: field('m', {
      symmetry: { ...SEAM.symmetry, isRounded: true, finalSeam: 0.002 },
      locks: { hint: null, widening: 2.5, drains: 'always' },
    }),
    wear: field('m', SEAM),
    deposits: field('m', SEAM),
    scree: field('m', SEAM),
    duneSand: field('', SEAM),
  },
  reach: () => 'world',
  async run(parameters, layers, context): Promise<Eroded> {
    const { refined, datum, shield, wind } = layers;
    const { scale } = layers.bedrock;
    const { window, seed, progress } = context;
    const none = createGrid(2, 2);
    if (datum === null) return { eroded: refined, wear: none, deposits: none, scree: none, duneSand: none };
    const start = mapGrid(refined, (height) => height - datum);
    const { level, basins, heights: cut } = await cutLevels(start, layers, parameters, context);
    await progress(0.7);

    const { heights: weathered, scree } = weather(cut, level, layers, parameters.restAngle);
    const envelope = blur(start, (0.15 * scale) / window.spacing).data;
    const [wear, supply] = [0, 1].map(() => createGrid(window.columns, window.rows));
    for (let i = 0; i < envelope.length; i++) {
      wear.data[i] = start.data[i] > 0 ? Math.max(0, Math.max(envelope[i], start.data[i]) - weathered.data[i]) : 0;
      // Uplift has made good far more wear than shows, and all of it went down the rivers.
      supply.data[i] = wear.data[i] + 0.5 * Math.max(0, weathered.data[i]);
    }
    const { heights: settled, deposits } = layDownSediment(
      level.catchment(weathered),
      supply.data,
      parameters.sediment,
    );
    await progress(0.9);

    const hollowed = mapGrid(settled, (height, i) => Math.max(height + basins.data[i], 0.2 * height));
    const dunes = raiseDunes(hollowed, {
      seed,
      window,
      scale,
      wind,
      amount: parameters.dunes,
      desert: traitOver(layers, 'dunes'),
    });
    const drowning = level.spread(
      mapGrid(layers.steepness, (uplift) => scale * (0.004 + 0.03 * smoothstep(0, 0.5, uplift))),
    );
    const eroded = meetTheSea(dunes.heights, start, drowning, (0.9 * scale) / window.spacing);

    const toPeak =
      ((parameters.peak ?? rangeOf(layers.base.data)[1]) - datum) / Math.max(1e-3, rangeOf(eroded.data)[1]);
    for (let i = 0; i < envelope.length; i++) {
      const wanted = datum + eroded.data[i] * (eroded.data[i] > 0 ? toPeak : 1);
      eroded.data[i] =
        refined.data[i] + (wanted - refined.data[i]) * parameters.strength * (shield ? 1 - shield.data[i] : 1);
    }
    return { eroded, wear, deposits, scree, duneSand: dunes.sand };
  },
};
