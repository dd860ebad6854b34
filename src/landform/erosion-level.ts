import { type Grid, mapGrid } from '../core/grid.js';
import { hash } from '../core/hash.js';
import { RADIANS_PER_DEGREE, smoothstep, tan } from '../core/maths.js';
import { noiseGrid, smoothNoiseGrid } from '../core/noise.js';
import { blur, displace, resize } from '../core/resample.js';
import type { Window } from '../core/window.js';
import { drain } from '../water/drainage.js';
import { lowGround } from '../water/sea.js';
import { type CharacterLayers, traitOver } from './character.js';
import type { ErodeParameters } from './erosion-schema.js';
import { hardnessOver } from './geology.js';
import { gullyGrid } from './gullies.js';
import { incise, valleyOutlets } from './incision.js';
import { ALLUVIAL, GULLYING, hillsideSlope, type Landforms } from './landforms.js';
import type { Catchment } from './valleys.js';

export interface LevelLayers extends CharacterLayers, Pick<Landforms, 'steepness' | 'bedrock'> {
  precipitation: Grid;
}

/** Everything that one level of erosion needs. Heights count from the base level. */
export class ErosionLevel {
  readonly hardness: Grid;
  readonly outlets: Uint8Array;
  private readonly rain: Float32Array;
  readonly uplift: Float32Array;

  constructor(
    readonly window: Window,
    heights: Grid,
    private readonly layers: LevelLayers,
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
    const jitter = { seed: hash(this.seed, window.columns), amount: 0.95, diagonal: 0.6 };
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

  /** How much hard beds stand out: in the biomes that bare them and the belts of harder rock, but little in steep ranges. */
  strata(): Grid {
    const amounts = this.spread(traitOver(this.layers, 'strata', this.parameters.strata));
    return mapGrid(
      this.hardness,
      (hardness, i) =>
        amounts[i] * smoothstep(0.6, 1.05, hardness) * (1 - 0.85 * smoothstep(0.25, 0.6, this.uplift[i])),
    );
  }

  catchment(heights: Grid): Catchment {
    const drainage = drain(heights, this.outlets, this.rain, {
      seed: hash(this.seed, this.window.columns),
      amount: 0.5,
    });
    return { heights, drainage, spacing: this.window.spacing, scale: this.layers.bedrock.scale };
  }
}
