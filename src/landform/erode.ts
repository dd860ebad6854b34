import { createGrid, type Grid, mapGrid, rangeOf } from '../core/grid.js';
import { hash } from '../core/hash.js';
import { lerp, RADIANS_PER_DEGREE, smoothstep, tan } from '../core/maths.js';
import { noiseGrid, smoothNoiseGrid } from '../core/noise.js';
import { blur, displace, resize } from '../core/resample.js';
import type { Stage, StageContext } from '../core/stage.js';
import { coarser, type Window } from '../core/window.js';
import { drain } from '../water/drainage.js';
import { lowGround, nearSea } from '../water/sea.js';
import { type CharacterLayers, traitOver } from './character.js';
import { type DuneField, raiseDunes } from './dunes.js';
import { type ErodeParameters, erodeSchema } from './erosion-schema.js';
import { exposeStrata, hardnessOver } from './geology.js';
import { gullyGrid } from './gullies.js';
import { fillSlots, slide } from './hillslope.js';
import { incise, valleyOutlets } from './incision.js';
import { ALLUVIAL, GULLYING, hillsideSlope, type Landforms } from './landforms.js';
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
    this.outlets = valleyOutlets(heights, lowGround(heights, 0), Math.ceil(0.8 / side));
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
    return smoothNoiseGrid(this.window, {
      seed: hash(this.seed, this.window.columns, salt),
      wavelength,
      octaves,
      gain: 0.6,
    });
  }

  /** Resamples onto this level, pushed about by `reach` cells over `cells`, which bends what the grid made straight. */
  warp(heights: Grid, salt: number, cells: number, reach: number): Grid {
    const [east, south] = [salt, salt + 1].map((axis) =>
      smoothNoiseGrid(this.window, {
        seed: hash(this.seed, this.window.columns, axis),
        wavelength: cells * this.window.spacing,
        octaves: 2,
        lacunarity: 3,
        gain: 0.3,
      }),
    );
    return displace(heights, east, south, reach);
  }

  gully(heights: Grid): Grid {
    const dissection = this.spread(traitOver(this.layers, 'dissection', this.parameters.dissection));
    const patches = this.noise(0, 2.5 * this.layers.bedrock.scale, 2).data;
    const vigour = mapGrid(heights, (_, i) =>
      this.outlets[i] ? 0 : Math.sqrt(dissection[i]) * Math.max(0.25, 0.95 + 0.75 * patches[i]),
    );
    return gullyGrid(heights, vigour, this.window, {
      seed: hash(this.seed, this.window.columns),
      roughness: 0.8,
      depth: 1.15,
    });
  }

  /** Breaks the crests into peaks, saddles and crags, which streams alone leave too even. */
  breakCrests(heights: Grid): Grid {
    const { scale } = this.layers.bedrock;
    const broad = blur(heights, (0.3 * scale) / this.window.spacing).data;
    const crags = noiseGrid(this.window, {
      seed: this.seed,
      wavelength: 2.2 * scale,
      octaves: 3,
      gain: 0.55,
      style: 'ridged',
    }).data;
    return mapGrid(heights, (height, i) => {
      const crest = Math.max(0, height - broad[i] + 0.02 * scale * Math.min(1, this.uplift[i]));
      return height + 0.45 * crest * crags[i] * Math.min(1, 2.5 * this.uplift[i]);
    });
  }

  incise(heights: Grid, steps: number, steepness: number): Grid {
    const { window, uplift, layers, parameters, outlets } = this;
    const { spacing } = window;
    const hardness = this.hardness.data;
    const limit = tan(parameters.steepness * RADIANS_PER_DEGREE);
    const gullying = this.spread(traitOver(layers, 'dissection', parameters.dissection));
    const creepFactor = (0.0005 * parameters.creep * layers.bedrock.scale) / spacing;
    const creep = this.spread(traitOver(layers, 'creep', creepFactor));

    const [rise, rivers, hillside, ground] = [0, 1, 2, 3].map(() => new Float32Array(uplift.length));
    for (let i = 0; i < uplift.length; i++) {
      const slope = hillsideSlope(uplift[i], limit);
      hillside[i] = slope * hardness[i];
      rise[i] = 0.2 * spacing * slope;
      gullying[i] = (GULLYING * (0.35 + 0.9 * gullying[i])) / hardness[i];
      rivers[i] = uplift[i] * steepness * hardness[i];
      creep[i] = Math.min(0.25, creep[i] * (0.6 + 0.012 / (uplift[i] + 0.003)));

      ground[i] = Math.max(0, heights.data[i]);
    }
    const jitter = { seed: hash(this.seed, window.columns), amount: 0.95, diagonal: 0.7 };
    const law = {
      spacing,
      steps,
      uplift: rise,
      steepness: rivers,
      hillside,
      gullying,
      alluvial: ALLUVIAL,
      rain: this.rain,
      outlets,
      creep,
      jitter,
    };
    return incise({ ...heights, data: ground }, law);
  }

  /** How much hard beds stand out: only in the biomes that bare them, and in the belts of harder rock. */
  strata(): Grid {
    const amounts = this.spread(traitOver(this.layers, 'strata', this.parameters.strata));
    return mapGrid(this.hardness, (hardness, i) => amounts[i] * smoothstep(0.6, 1.05, hardness));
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
  let heights = level.incise(given, 10, 0.7);
  await progress(0.2);
  const glacial = resize(traitOver(layers, 'glacial', parameters.glaciers), first, 'linear');
  const catchment = level.catchment(heights);
  const basins = lakeBasins(catchment, glacial, level.noise(1, 9 * bedrock.scale, 2), parameters.basins);
  heights = level.gully(
    level.breakCrests(
      widenValleys(
        catchment,
        glacial,
        mapGrid(level.hardness, (hardness) => 1 / hardness),
      ),
    ),
  );

  for (const [index, next] of finer.entries()) {
    await progress(0.3 + (0.4 * index) / finer.length);
    // What the coarser level could not hold of the examples' relief comes back.
    const lost = resize(given, next).data;
    given = resize(start, next);
    level = new Level(next, given, layers, parameters, seed);
    const enlarged = level.warp(heights, 2, 44, 2.4).data;
    heights = mapGrid(given, (height, i) =>
      height <= 0 ? height : Math.max(0.1 * enlarged[i], enlarged[i] + 0.6 * (height - lost[i]), 1e-3),
    );

    heights = level.incise(heights, 5, 0.6);
  }
  heights = level.warp(fillSlots(level.gully(heights)), 4, 36, 1.9);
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

    const strata = level.strata();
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
    const sea = lowGround(start, 0);
    const [shore, coast] = [1.5, (0.9 * bedrock.scale) / window.spacing].map(
      (reach) => nearSea(sea, window, reach).data,
    );
    const drowning = level.spread(
      mapGrid(layers.steepness, (uplift) => bedrock.scale * (0.004 + 0.03 * smoothstep(0, 0.5, uplift))),
    );
    const eroded = mapGrid(refined, (own, i) => {
      const above = own - datum;
      // At the shore the given slope takes over, so the coast keeps its line; then the sea enters the valleys' mouths.
      const land =
        above > 0 ? lerp(Math.max(heights.data[i] * toPeak, 0.02 * above), above, Math.min(1, 2.2 * shore[i])) : above;
      const wanted = datum + land - drowning[i] * Math.min(1, 3 * Math.max(0, coast[i]));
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
