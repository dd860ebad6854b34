import { createGrid, type Grid, mapGrid, rangeOf } from '../core/grid.js';
import { hash } from '../core/hash.js';
import { clamp, RADIANS_PER_DEGREE, smoothstep, tan } from '../core/maths.js';
import { noiseGrid } from '../core/noise.js';
import { blur, displace, resize } from '../core/resample.js';
import type { Stage, StageContext } from '../core/stage.js';
import { coarser, type Window } from '../core/window.js';
import { drain } from '../water/drainage.js';
import { findSea } from '../water/sea.js';
import { type CharacterLayers, traitOver } from './character.js';
import { type DuneField, raiseDunes } from './dunes.js';
import { type ErodeParameters, erodeSchema } from './erosion-schema.js';
import { exposeStrata, hardnessOver } from './geology.js';
import { slide } from './hillslope.js';
import { incise, valleyOutlets } from './incision.js';
import { ALLUVIAL, hillsideSlope, type Landforms } from './landforms.js';
import { layDownSediment } from './sediment.js';
import { type Catchment, lakeBasins, widenValleys } from './valleys.js';

interface Reads extends CharacterLayers, Pick<Landforms, 'steepness' | 'bedrock' | 'datum'> {
  base: Grid;
  refined: Grid;
  shield: Grid | null;
  precipitation: Grid;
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

/** Everything that one level of erosion needs. Heights count from the base level. */
class Level {
  readonly hardness: Grid;
  readonly outlets: Uint8Array;
  private readonly rain: Float32Array;
  private readonly uplift: Float32Array;

  constructor(
    readonly window: Window,
    heights: Grid,
    private readonly layers: Reads,
    private readonly parameters: ErodeParameters,
    private readonly seed: number,
  ) {
    const side = window.spacing / layers.bedrock.scale;
    this.hardness = hardnessOver(window, layers.bedrock);
    this.outlets = valleyOutlets(heights, findSea(heights, 0), Math.ceil(0.8 / side));
    // Rare storms do most of the work in dry lands, so erosion falls off more slowly than rain.
    this.rain = this.spread(
      mapGrid(layers.precipitation, (rain) => side * side * (0.3 + 0.7 * Math.min(rain / 1000, 3))),
    );
    this.uplift = this.spread(layers.steepness);
  }

  spread(coarse: Grid): Float32Array {
    return resize(coarse, this.window, 'linear').data;
  }

  noise(salt: number, wavelength: number, octaves: number): Grid {
    return noiseGrid(this.window, { seed: hash(this.seed, this.window.columns, salt), wavelength, octaves, gain: 0.6 });
  }

  incise(heights: Grid, steps: number, steepness: number): Grid {
    const { window, uplift, layers, parameters, outlets } = this;
    const { spacing } = window;
    const hardness = this.hardness.data;
    const limit = tan(parameters.steepness * RADIANS_PER_DEGREE);
    const dissection = this.spread(traitOver(layers, 'dissection', parameters.dissection));
    const creepFactor = (0.0005 * parameters.creep * layers.bedrock.scale) / spacing;
    const creep = this.spread(traitOver(layers, 'creep', creepFactor));
    const bumps = this.noise(0, 6 * spacing, 2).data;
    const [rise, rivers, hillside, ground] = [0, 1, 2, 3].map(() => new Float32Array(uplift.length));
    for (let i = 0; i < uplift.length; i++) {
      const slope = hillsideSlope(uplift[i], limit);
      hillside[i] = slope * hardness[i];
      rise[i] = 0.17 * spacing * slope;
      // Small streams cut by the biome's dissection, but no steeper than the hillsides can follow.
      rivers[i] = (uplift[i] * steepness * hardness[i] * hardness[i]) / (0.15 + 0.85 * dissection[i]);
      creep[i] = Math.min(0.25, creep[i] * (0.6 + 0.012 / (uplift[i] + 0.003)));
      const height = heights.data[i];
      ground[i] = outlets[i] ? Math.max(0, height) : Math.max(0.5 * height, height + 0.16 * spacing * slope * bumps[i]);
    }
    const jitter = { seed: hash(this.seed, window.columns), amount: 0.85 };
    const law = {
      spacing,
      steps,
      uplift: rise,
      steepness: rivers,
      hillside,
      alluvial: ALLUVIAL,
      rain: this.rain,
      outlets,
      creep,
      jitter,
    };
    return incise({ ...heights, data: ground }, law);
  }

  catchment(heights: Grid): Catchment {
    const drainage = drain(heights, this.outlets, this.rain, {
      seed: hash(this.seed, this.window.columns),
      amount: 0.5,
    });
    return { heights, drainage, spacing: this.window.spacing, scale: this.layers.bedrock.scale };
  }
}

function resolutionsUpTo(window: Window): Window[] {
  const levels = [coarser(window, FIRST_RESOLUTION)];
  for (let resolution = 2 * FIRST_RESOLUTION - 1; levels.at(-1) !== window; resolution = 2 * resolution - 1)
    levels.push(coarser(window, resolution));
  // The first level shapes the valleys, so another must follow to roughen them.
  return levels.length > 1 ? levels : [coarser(window, (Math.max(window.columns, window.rows) + 1) >> 1), window];
}

async function cutLevels(
  start: Grid,
  layers: Reads,
  parameters: ErodeParameters,
  { window, seed, progress }: StageContext,
): Promise<{ level: Level; heights: Grid; basins: Grid }> {
  const [first, ...finer] = resolutionsUpTo(window);
  const { bedrock } = layers;
  let given = resize(start, first);
  let level = new Level(first, given, layers, parameters, seed);
  let heights = level.incise(given, 10, 0.62);
  await progress(0.2);
  const glacial = resize(traitOver(layers, 'glacial', parameters.glaciers), first, 'linear');
  const catchment = level.catchment(heights);
  const basins = lakeBasins(catchment, glacial, level.noise(1, 9 * bedrock.scale, 2), parameters.basins);
  heights = widenValleys(
    catchment,
    glacial,
    mapGrid(level.hardness, (hardness) => 1 / hardness),
  );

  for (const [index, next] of finer.entries()) {
    await progress(0.3 + (0.4 * index) / finer.length);
    // What the coarser level could not hold of the examples' relief comes back.
    const lost = resize(given, next).data;
    given = resize(start, next);
    level = new Level(next, given, layers, parameters, seed);
    const enlarged = displace(
      heights,
      level.noise(2, 10 * next.spacing, 1),
      level.noise(3, 10 * next.spacing, 1),
      0.8,
    ).data;
    heights = mapGrid(given, (height, i) =>
      height <= 0 ? height : Math.max(0.1 * enlarged[i], enlarged[i] + 0.6 * (height - lost[i]), 1e-3),
    );
    heights = level.incise(heights, 5, 0.5);
  }
  return { level, heights, basins: resize(basins, window) };
}

export const erode: Stage<ErodeParameters, Reads, Eroded> = {
  name: 'erode',
  schema: erodeSchema,
  reads: [
    'base',
    'refined',
    'shield',
    'steepness',
    'bedrock',
    'datum',
    'precipitation',
    'wind',
    'biomeWeights',
    'characters',
  ],
  writes: ['eroded', 'wear', 'deposits', 'scree', 'duneSand'],
  async run(parameters, layers, context): Promise<Eroded> {
    const { refined, datum, bedrock, shield } = layers;
    const { window, seed, progress } = context;
    const none = createGrid(2, 2);
    if (datum === null) return { eroded: refined, wear: none, deposits: none, scree: none, duneSand: none };
    const start = mapGrid(refined, (height) => height - datum);
    const cut = await cutLevels(start, layers, parameters, context);
    const { level } = cut;
    await progress(0.7);

    const strata = mapGrid(
      resize(traitOver(layers, 'strata', parameters.strata), window, 'linear'),
      (amount, i) => amount * smoothstep(0.55, 1.1, level.hardness.data[i]),
    );
    const rock = exposeStrata(cut.heights, window, strata, bedrock);
    const rest = tan(parameters.restAngle * RADIANS_PER_DEGREE) * window.spacing;
    const rests = level.hardness.data.map(
      (hardness, i) => rest * Math.max(1, 1.25 * hardness * hardness + 5 * strata.data[i]),
    );
    const weathered = slide(rock, rests, 6);
    const envelope = blur(start, (0.15 * bedrock.scale) / window.spacing).data;
    const wear = mapGrid(weathered, (height, i) =>
      start.data[i] > 0 ? Math.max(0, Math.max(envelope[i], start.data[i]) - height) : 0,
    );
    // Uplift has made good far more wear than shows, and all of it went down the rivers.
    const supply = wear.data.map((depth, i) => depth + 0.5 * weathered.data[i]);
    const { heights: settled, deposits } = layDownSediment(level.catchment(weathered), supply, parameters.sediment);
    await progress(0.9);

    const hollowed = mapGrid(settled, (height, i) => Math.max(height + cut.basins.data[i], 0.2 * height));
    const field = {
      seed,
      window,
      scale: bedrock.scale,
      amount: parameters.dunes,
      desert: traitOver(layers, 'dunes'),
      wind: layers.wind,
    };
    const { heights, sand } = raiseDunes(hollowed, field);
    const wantedPeak = parameters.peak ?? rangeOf(layers.base.data)[1];
    const toPeak = (wantedPeak - datum) / (rangeOf(heights.data)[1] || 1);
    const eroded = mapGrid(refined, (own, i) => {
      const above = own - datum;
      // Near the coast the given slope takes over, so the coast stays as it was drawn.
      const wanted =
        above > 0
          ? datum + clamp(heights.data[i] * toPeak, 0.05 * above, 3 * above + 0.5 * Math.sqrt(above * window.spacing))
          : own;
      return own + (wanted - own) * parameters.strength * (1 - (shield?.data[i] ?? 0));
    });
    return {
      eroded,
      wear,
      deposits,
      scree: mapGrid(weathered, (height, i) => Math.max(0, height - rock.data[i])),
      duneSand: sand,
    };
  },
};
