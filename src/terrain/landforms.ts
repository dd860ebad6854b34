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

/** The first guess: heights are this share of the base's, with bumps of this share and this many cells. */
const START = { share: 0.6, bumps: 0.12, cells: 6 };
/** Its rivers rise this share of the height over one valley's scale. That is at least `least` of the peak, and less near it. */
const START_STEEPNESS = { share: 0.5, least: 0.002, easing: 3 };
const FITTING_LEVEL: Level = { steps: 6, uplift: 0.1, steepness: 1, creep: 0 };
/** Fitting compares heights blurred over so many cells, with a slack and an aim that are shares of the peak. */
const FITTING = { blur: 2.5, slack: 0.01, aim: 0.86, damping: 0.8, gain: [0.1, 2.2], local: [0.55, 1.7] } as const;
/** In cells, when the spacing halves: a warp's length and wavelength, and the height of bumps on a slope of 1, and theirs. */
const ROUGHENING = { warp: 1.5, warpCells: 16, bumps: 0.2, bumpCells: 6 };
/** A place gets this share of the uplift, and this much more for each unit of steepness. */
const UPLIFT = { least: 0.05, bySteepness: 2 };
/** A diagonal channel captures more of its neighbours; at this weight the main valleys favour no direction. */
const JITTER = { amount: 0.95, diagonal: 0.55 };
/** In cells along two sides of the map, for each valley that leaves it. */
const CELLS_TO_AN_OUTLET = 7;
/** A main river drains so many squares of the valleys' scale, and uplands start between these many lengths of it away. */
const UPLAND = { river: 6, distance: [0.05, 0.7] } as const;
/** Plains take `least` of the example relief, and ground of this steepness the rest too. */
const RELIEF_ROOM = { least: 0.4, rest: 0.6, steepness: 0.2 };
/** With no sea, the base level lies this share of the relief under the lowest ground. */
const DRY_DATUM = 0.002;
/** In metres: less relief than this is not eroded. */
const LEAST_RELIEF = 1e-3;
/** Land keeps at least this share of the base's height. Its own slope takes over by `firmness` times a blur of the sea, in cells. */
const COAST = { least: 0.03, blur: 2, firmness: 2.5 };
const LEAST_STEEPNESS = 1e-4;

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
    const bumps = this.noise(0, START.cells);
    this.heights = mapGrid(
      this.target,
      (height, i) => Math.max(0, height) * (START.share + START.bumps * bumps.data[i]),
    );
    this.outlets = this.findOutlets();
    this.steepness = mapGrid(
      this.target,
      (height) =>
        (START_STEEPNESS.share * Math.max(height, START_STEEPNESS.least * this.peak)) /
        Math.sqrt(1 + (START_STEEPNESS.easing * height * height) / (this.peak * this.peak)) /
        bedrock.scale,
    );
  }

  /** Runs to a steady state, adjusting the uplift until the ranges stand where the base has them, and as high. */
  fit(): void {
    const first = this.steepness;
    const wanted = blur(
      mapGrid(this.target, (height) => Math.max(0, height)),
      FITTING.blur,
    ).data;
    const slack = FITTING.slack * this.peak;
    let gain = 1;
    let local = createGrid(first.columns, first.rows, 1);
    for (let round = 0; round < FITTING_ROUNDS; round++) {
      this.run(FITTING_LEVEL);
      const reached = blur(this.heights, FITTING.blur).data;
      const fullness = rangeOf(reached)[1] / rangeOf(wanted)[1] || 1;
      gain = clamp(
        gain * pow((FITTING.aim * this.peak) / (rangeOf(this.heights.data)[1] + slack), FITTING.damping),
        ...FITTING.gain,
      );
      local = mapGrid(local, (factor, i) =>
        clamp(factor * Math.sqrt((wanted[i] * fullness + slack) / (Math.max(0, reached[i]) + slack)), ...FITTING.local),
      );
      this.steepness = mapGrid(first, (value, i) => value * gain * local.data[i]);
    }
    this.run(FITTING_LEVEL);
  }

  /** Halves the spacing. The warp and the noise hide the coarser grid's straight lines. */
  enlarge(): void {
    this.window = doubled(this.window);
    this.target = this.sampleBase();
    this.hardness = hardnessOver(this.window, this.bedrock);
    this.steepness = resize(this.steepness, this.window, 'linear');
    const warped = displace(
      this.heights,
      this.noise(1, ROUGHENING.warpCells),
      this.noise(2, ROUGHENING.warpCells),
      ROUGHENING.warp,
    );
    const bumps = this.noise(3, ROUGHENING.bumpCells).data;
    const { spacing } = this.window;
    this.heights = mapGrid(warped, (height, i) =>
      Math.max(0, height + ROUGHENING.bumps * spacing * bumps[i] * hillsideSlope(this.steepness.data[i], this.limit)),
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
      uplift: steepness.data.map(
        (value) => level.uplift * this.peak * Math.min(1, UPLIFT.least + UPLIFT.bySteepness * value),
      ),
      steepness: steepness.data.map((value, i) => value * level.steepness * hardness.data[i]),
      hillside: steepness.data.map((value, i) => hillsideSlope(value, this.limit) * hardness.data[i]),
      gullying: new Float32Array(count).fill(GULLYING),
      alluvial: ALLUVIAL,
      rain: new Float32Array(count).fill(side * side),
      outlets: this.outlets,
      creep: new Float32Array(count).fill(level.creep),
      jitter: { seed: hash(this.context.seed, window.columns), ...JITTER },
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
    return valleyOutlets(this.heights, sea, Math.round((this.window.columns + this.window.rows) / CELLS_TO_AN_OUTLET));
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
      flow[cell] > UPLAND.river ? 0 : isEdge ? 1 : receivers[cell] === cell ? 0 : distance.data[receivers[cell]] + side;
  }
  return blur(
    mapGrid(distance, (value) => smoothstep(...UPLAND.distance, value)),
    1,
  );
}

const SEAM = { finalSeam: 0.06 };
const KEPT = { widening: WIDEST_BLEND, blends: 'if eroded' } as const;

export const landforms: Operator<LandformsParameters, { base: Grid; rockSeed: number }, Landforms> = {
  id: 'landforms',
  parameters: landformsSchema,
  inputs: { base: field('m'), rockSeed: scalar('') },
  outputs: {
    // Erosion works towards these two, so it would otherwise undo what is blended later.
    raised: field('m', { symmetry: SEAM, locks: { ...KEPT, hint: 'raised', isGround: true } }),
    steepness: field('', { symmetry: SEAM, locks: { ...KEPT, hint: 'steepness' } }),
    reliefRoom: field('', { symmetry: SEAM }),
    bedrock: plain<Bedrock>('bedrock'),
    datum: scalar('m'),
  },
  reach: () => 'world',
  async run(parameters, { base, rockSeed }, context): Promise<Landforms> {
    const { window, size, seaLevel } = context;
    const bedrock = { seed: rockSeed, scale: valleyScale(parameters, size), contrast: parameters.hardness };
    const coarse = coarser(window, LANDFORM_RESOLUTION);

    const [lowest, highest] = rangeOf(base.data);
    const datum = edgeCells(base).some((cell) => base.data[cell] <= seaLevel)
      ? seaLevel
      : lowest - DRY_DATUM * (highest - lowest);
    const peak = (parameters.peak ?? highest) - datum;
    if (!parameters.enabled || highest - datum < LEAST_RELIEF || peak < LEAST_RELIEF) {
      if (parameters.enabled && highest - datum >= LEAST_RELIEF)
        context.warn(
          `erosion.peak is not above the lowest land, at ${Math.round(datum)} m, so nothing was eroded.`,
          'no-effect',
        );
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
    const shore = nearSea(lowGround(base, datum), window, COAST.blur).data;
    for (let i = 0; i < raised.data.length; i++) {
      const own = base.data[i];
      // Near the coast the base's own slope takes over, so the coast stays as it was drawn.
      const land = lerp(
        Math.max(raised.data[i] * toPeak, COAST.least * target.data[i]),
        target.data[i],
        Math.min(1, COAST.firmness * shore[i]),
      );
      const wanted = own > datum ? datum + land : own;
      raised.data[i] = own + (wanted - own) * parameters.strength;
    }
    const steepness = mapGrid(orogen.crop(orogen.steepness, coarse), (value) =>
      Math.max(LEAST_STEEPNESS, value * toPeak),
    );
    const above = mapGrid(resize(raised, coarse), (height) => height - datum);
    const reliefRoom = mapGrid(
      uplandOf(above, coarse.spacing, bedrock.scale),
      (upland, i) =>
        upland * (RELIEF_ROOM.least + RELIEF_ROOM.rest * smoothstep(0, RELIEF_ROOM.steepness, steepness.data[i])),
    );
    return { raised, steepness, reliefRoom, bedrock, datum };
  },
};
