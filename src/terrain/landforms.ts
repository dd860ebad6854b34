import { createGrid, type Grid, mapGrid, rangeOf } from '../core/grid.js';
import { hash } from '../core/hash.js';
import { clamp, lerp, pow, RADIANS_PER_DEGREE, smoothstep, tan } from '../core/maths.js';
import { noiseGrid } from '../core/noise.js';
import { blur, displace, resize, windowOf } from '../core/resample.js';
import { coarser, doubled, grow, sizeOf, type Window, windowOver } from '../core/window.js';
import type { Context, Operator } from '../graph/operator.js';
import { field, plain, scalar, WIDEST_BLEND } from '../graph/ports.js';
import { drain, edgeCells, openOutlets } from '../water/drainage.js';
import { lowGround, nearSea } from '../water/sea.js';
import { type LandformsParameters, landformsSchema, valleyScale } from './erosion-schema.js';
import { type Bedrock, hardnessOver } from './geology.js';
import { ALLUVIAL, GULLYING, hillsideSlope, incise, valleyOutlets } from './stream-power.js';

export interface Landforms {
  /** Ranges and main valleys, on the simulation grid. */
  raised: Grid;
  /** The slope of a river that drains one square of `Bedrock.scale`; it stands for the uplift. */
  steepness: Grid;
  /** How much example relief a place takes: little on plains, and none where it would dam a main valley. */
  reliefRoom: Grid;
  bedrock: Bedrock;
  /** The base level that rivers cut down to; null if nothing is to be eroded. */
  datum: number | null;
}

interface Level {
  readonly steps: number;
  /** Per step, as a share of the peak. */
  readonly uplift: number;
  readonly steepness: number;
  readonly creep: number;
}

const FIRST_RESOLUTION = 65;
/** Ground beyond the map, in first-level cells, so that its edge cuts through a landscape instead of ending it. */
const APRON = 6;
const FITTING_ROUNDS = 10;
const LEVELS: readonly Level[] = [
  { steps: 16, uplift: 0.014, steepness: 0.9, creep: 0.004 },
  { steps: 14, uplift: 0.008, steepness: 0.8, creep: 0.008 },
];
const LANDFORM_RESOLUTION: number = 257;

/** The landscape being raised. Heights count from the base level. */
class Orogen {
  window: Window;
  heights: Grid;
  steepness: Grid;
  private target: Grid;
  private hardness: Grid;
  private outlets: Uint8Array;
  private readonly peak: number;

  constructor(
    private readonly base: Grid,
    private readonly bedrock: Bedrock,
    private readonly limit: number,
    private readonly context: Context,
  ) {
    this.peak = rangeOf(base.data)[1];
    this.window = grow(windowOver(context.size, FIRST_RESOLUTION), APRON);
    this.target = this.sampleBase();
    this.hardness = hardnessOver(this.window, bedrock);
    const bumps = this.noise(0, 6);
    this.heights = mapGrid(this.target, (height, i) => Math.max(0, height) * (0.6 + 0.12 * bumps.data[i]));
    this.outlets = this.findOutlets();
    this.steepness = mapGrid(
      this.target,
      (height) =>
        (0.5 * Math.max(height, 0.002 * this.peak)) /
        Math.sqrt(1 + (3 * height * height) / (this.peak * this.peak)) /
        bedrock.scale,
    );
  }

  /** Runs to a steady state, adjusting the uplift until the ranges stand where the base has them, and as high. */
  fit(): void {
    const first = this.steepness;
    const wanted = blur(
      mapGrid(this.target, (height) => Math.max(0, height)),
      2.5,
    ).data;
    const slack = 0.01 * this.peak;
    let gain = 1;
    let local = createGrid(first.columns, first.rows, 1);
    for (let round = 0; round < FITTING_ROUNDS; round++) {
      this.run({ steps: 6, uplift: 0.1, steepness: 1, creep: 0 });
      const reached = blur(this.heights, 2.5).data;
      const fullness = rangeOf(reached)[1] / rangeOf(wanted)[1] || 1;
      gain = clamp(gain * pow((0.86 * this.peak) / (rangeOf(this.heights.data)[1] + slack), 0.8), 0.1, 2.2);
      local = mapGrid(local, (factor, i) =>
        clamp(factor * Math.sqrt((wanted[i] * fullness + slack) / (Math.max(0, reached[i]) + slack)), 0.55, 1.7),
      );
      this.steepness = mapGrid(first, (value, i) => value * gain * local.data[i]);
    }
    this.run({ steps: 6, uplift: 0.1, steepness: 1, creep: 0 });
  }

  /** Halves the spacing. The warp and the noise hide the coarser grid's straight lines. */
  enlarge(): void {
    this.window = doubled(this.window);
    this.target = this.sampleBase();
    this.hardness = hardnessOver(this.window, this.bedrock);
    this.steepness = resize(this.steepness, this.window, 'linear');
    const warped = displace(this.heights, this.noise(1, 16), this.noise(2, 16), 1.5);
    const bumps = this.noise(3, 6).data;
    const { spacing } = this.window;
    this.heights = mapGrid(warped, (height, i) =>
      Math.max(0, height + 0.2 * spacing * bumps[i] * hillsideSlope(this.steepness.data[i], this.limit)),
    );
    this.outlets = this.findOutlets();
  }

  run(level: Level): void {
    const { window, steepness, hardness } = this;
    const count = steepness.data.length;
    const side = window.spacing / this.bedrock.scale;
    this.heights = incise(this.heights, {
      spacing: window.spacing,
      steps: level.steps,
      uplift: steepness.data.map((value) => level.uplift * this.peak * Math.min(1, 0.05 + 2 * value)),
      steepness: steepness.data.map((value, i) => value * level.steepness * hardness.data[i]),
      hillside: steepness.data.map((value, i) => hillsideSlope(value, this.limit) * hardness.data[i]),
      gullying: new Float32Array(count).fill(GULLYING),
      alluvial: ALLUVIAL,
      rain: new Float32Array(count).fill(side * side),
      outlets: this.outlets,
      creep: new Float32Array(count).fill(level.creep),
      // A diagonal channel captures more of its neighbours; at this weight the main valleys favour no direction.
      jitter: { seed: hash(this.context.seed, window.columns), amount: 0.95, diagonal: 0.55 },
    });
  }

  /** The part of a layer that lies on the map. */
  crop(layer: Grid, onto: Window): Grid {
    const apron = Math.round((-this.window.west * this.window.spacing) / onto.spacing);
    return windowOf(layer, sizeOf(this.window), { ...onto, west: apron, north: onto.north + apron });
  }

  private sampleBase(): Grid {
    const whole = windowOver(this.context.size, Math.round(Math.max(...this.context.size) / this.window.spacing) + 1);
    return windowOf(resize(this.base, whole), this.context.size, this.window, 'linear');
  }

  private findOutlets(): Uint8Array {
    const sea = lowGround(this.target, 0);
    for (let i = 0; i < sea.length; i++) if (sea[i]) this.heights.data[i] = 0;
    return valleyOutlets(this.heights, sea, Math.round((this.window.columns + this.window.rows) / 7));
  }

  private noise(salt: number, cells: number): Grid {
    const { window } = this;
    return noiseGrid(window, {
      seed: hash(this.context.seed, window.columns, salt),
      wavelength: cells * window.spacing,
      octaves: 2,
    });
  }
}

/** How far each place stands above the river that it drains to, eased to 0..1. */
function uplandOf(heights: Grid, spacing: number, scale: number): Grid {
  const side = spacing / scale;
  const { receivers, order, flow } = drain(heights, openOutlets(heights, lowGround(heights, 0)), side * side);
  const distance = createGrid(heights.columns, heights.rows);
  for (let i = order.length - 1; i >= 0; i--) {
    const cell = order[i];
    const isEdge = receivers[cell] === cell && heights.data[cell] > 0;
    distance.data[cell] =
      flow[cell] > 6 ? 0 : isEdge ? 1 : receivers[cell] === cell ? 0 : distance.data[receivers[cell]] + side;
  }
  return blur(
    mapGrid(distance, (value) => smoothstep(0.05, 0.7, value)),
    1,
  );
}

const SEAM = { finalSeam: 0.06 };
const KEPT = { widening: WIDEST_BLEND, blends: 'if eroded' } as const;

export const landforms: Operator<
  LandformsParameters,
  { base: Grid; shield: Grid | null; rockSeed: number },
  Landforms
> = {
  id: 'landforms',
  parameters: landformsSchema,
  inputs: { base: field('m'), shield: field(''), rockSeed: scalar('') },
  outputs: {
    // Erosion works towards these two, so it would otherwise undo what is blended later.
    raised: field('m', { symmetry: SEAM, locks: { ...KEPT, hint: 'raised', isGround: true } }),
    steepness: field('', { symmetry: SEAM, locks: { ...KEPT, hint: 'steepness' } }),
    reliefRoom: field('', { symmetry: SEAM }),
    bedrock: plain<Bedrock>('bedrock'),
    datum: scalar('m'),
  },
  reach: () => 'world',
  async run(parameters, { base, shield, rockSeed }, context): Promise<Landforms> {
    const { window, size, seaLevel } = context;
    const bedrock = { seed: rockSeed, scale: valleyScale(parameters, size), contrast: parameters.hardness };
    const coarse = coarser(window, LANDFORM_RESOLUTION);

    const [lowest, highest] = rangeOf(base.data);
    const datum = edgeCells(base).some((cell) => base.data[cell] <= seaLevel)
      ? seaLevel
      : lowest - 0.002 * (highest - lowest);
    const peak = (parameters.peak ?? highest) - datum;
    if (!parameters.enabled || highest - datum < 1e-3 || peak < 1e-3) {
      if (parameters.enabled && highest - datum >= 1e-3)
        context.warn(`erosion.peak is not above the lowest land, at ${Math.round(datum)} m, so nothing was eroded.`);
      return { raised: base, steepness: createGrid(2, 2), reliefRoom: createGrid(2, 2, 1), bedrock, datum: null };
    }

    const stretch = peak / (highest - datum);
    const target = mapGrid(base, (height) => (height > datum ? (height - datum) * stretch : height - datum));
    const orogen = new Orogen(target, bedrock, tan(parameters.steepness * RADIANS_PER_DEGREE), context);
    orogen.fit();
    for (const [index, level] of LEVELS.entries()) {
      if (context.draft && orogen.window.spacing <= window.spacing) break;
      await context.progress((index + 1) / 4);
      orogen.enlarge();
      orogen.run(level);
    }

    const raised = orogen.crop(orogen.heights, window);
    const toPeak = peak / (rangeOf(raised.data)[1] || 1);
    const shore = nearSea(lowGround(base, datum), window, 2).data;
    for (let i = 0; i < raised.data.length; i++) {
      const own = base.data[i];
      // Near the coast the base's own slope takes over, so the coast stays as it was drawn.
      const land = lerp(
        Math.max(raised.data[i] * toPeak, 0.03 * target.data[i]),
        target.data[i],
        Math.min(1, 2.5 * shore[i]),
      );
      const wanted = own > datum ? datum + land : own;
      raised.data[i] = own + (wanted - own) * parameters.strength * (1 - (shield?.data[i] ?? 0));
    }
    const steepness = mapGrid(orogen.crop(orogen.steepness, coarse), (value) => Math.max(1e-4, value * toPeak));
    const above = mapGrid(resize(raised, coarse), (height) => height - datum);
    const reliefRoom = mapGrid(
      uplandOf(above, coarse.spacing, bedrock.scale),
      (upland, i) => upland * (0.4 + 0.6 * smoothstep(0, 0.2, steepness.data[i])),
    );
    return { raised, steepness, reliefRoom, bedrock, datum };
  },
};
