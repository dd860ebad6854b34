// Each stage's direct view, for any part of the world.

import type { Grid } from 'verdure/culture';
import {
  channelsOf,
  clamp,
  coarser,
  forSamplesNearRivers,
  grow,
  MARGIN,
  mapGrid,
  paintWindow,
  quantile,
  rangeOf,
  resize,
  type Shaped,
  shapeWindow,
  type Window,
  windowOf,
  withoutMargin,
} from 'verdure/internal';
import { drawArrows } from './arrows.js';
import type { HeldWorld, Subject } from './generated.js';
import { passability } from './passability.js';
import { densityOf, mapWithPlants } from './plant-pictures.js';
import * as ramps from './ramps.js';

export interface StagePicture {
  readonly window: Window;
  /** RGBA, north first. */
  readonly pixels: Uint8Array;
  readonly legend: ramps.Legend;
}

const WATERS = [
  { label: 'Sea', colour: '#24486b' },
  { label: 'Lake', colour: '#3f9fc4' },
  { label: 'River', colour: '#1f6fe0' },
];
const WATER_COLOURS = WATERS.map(({ colour }) => channelsOf(colour));
const CLAY = { land: channelsOf('#b9b2a6'), water: channelsOf('#56697a') };
/** Legends take their ranges from this many samples a side. */
const SURVEY = 65;

/** Shades a window's pixels by its `ground`, which has a margin. */
export function lightRelief(pixels: Uint8Array, ground: Float32Array, { columns, rows, spacing }: Window): void {
  const stride = columns + 2 * MARGIN;
  for (let row = 0, i = 0; row < rows; row++) {
    for (let column = 0, at = (row + MARGIN) * stride + MARGIN; column < columns; column++, at++, i++) {
      const east = (ground[at + 1] - ground[at - 1]) / spacing;
      const north = (ground[at - stride] - ground[at + stride]) / spacing;
      const sun = (1 + 0.55 * (east - north)) / Math.sqrt(1 + 0.5 * (east * east + north * north));
      const gain = 0.42 + 0.55 * Math.max(0, sun);
      for (let channel = 4 * i; channel < 4 * i + 3; channel++) pixels[channel] = Math.min(255, pixels[channel] * gain);
    }
  }
}

/** Draws any stage for one window, shaping its ground at most once. */
export class Painter {
  private cached?: Shaped;

  constructor(
    private readonly generated: HeldWorld,
    private readonly window: Window,
  ) {}

  /** `isLit` adds the shading of the relief, which a 3D view makes for itself. */
  draw(stage: Subject, isLit: boolean): StagePicture {
    const { layers, terrain } = this.generated.pass;
    const { pixels, legend } =
      typeof stage === 'string' ? this[stage]() : this.overCoast(...densityOf(this.generated, stage, this.window));
    if (isLit && stage !== 'assets') {
      const early = stage === 'base' || stage === 'refined';
      const ground = early ? windowOf(layers[stage], terrain.size, grow(this.window, MARGIN)).data : this.surface();
      lightRelief(pixels, ground, this.window);
    }
    if (stage === 'wind') drawArrows(pixels, this.window, layers.wind, terrain.size, rangeOf(this.windSpeed().data)[1]);
    return { window: this.window, pixels, legend };
  }

  private get shaped(): Shaped {
    this.cached ??= shapeWindow(this.generated.pass.terrain, this.window);
    return this.cached;
  }

  private inner<Values extends Float32Array | Uint8Array>(values: Values): Values {
    return withoutMargin(values, this.shaped.window);
  }

  private field(grid: Grid): Float32Array {
    return windowOf(grid, this.generated.pass.terrain.size, this.window).data;
  }

  private surface(): Float32Array {
    const { heights, water, kinds } = this.shaped;
    return heights.map((height, i) => (kinds[i] ? water[i] : height));
  }

  private ramped(values: Float32Array, ramp: ramps.Ramp): Omit<StagePicture, 'window'> {
    return { pixels: ramps.colourise(values, ramp), legend: { ramp } };
  }

  /** Climate runs on over the sea, which is dimmed so that the coast shows. */
  private overCoast(values: Float32Array, ramp: ramps.Ramp): Omit<StagePicture, 'window'> {
    const picture = this.ramped(values, ramp);
    const kinds = this.inner(this.shaped.kinds);
    for (let i = 0; i < kinds.length; i++) if (kinds[i] === 1) ramps.tint(picture.pixels, i, [16, 28, 44], 0.38);
    return picture;
  }

  private heights(grid: Grid): Omit<StagePicture, 'window'> {
    return this.ramped(this.field(grid), ramps.heightRamp(rangeOf(grid.data), this.generated.world.seaLevel));
  }

  private windSpeed(): Grid {
    const { east, north } = this.generated.pass.layers.wind;
    return mapGrid(east, (speed, i) => Math.sqrt(speed * speed + north.data[i] * north.data[i]));
  }

  private base(): Omit<StagePicture, 'window'> {
    return this.heights(this.generated.pass.layers.base);
  }

  private refined(): Omit<StagePicture, 'window'> {
    return this.heights(this.generated.pass.layers.refined);
  }

  private temperature(): Omit<StagePicture, 'window'> {
    const { layers, terrain } = this.generated.pass;
    const heights = this.inner(this.shaped.heights);
    const cooled = (celsius: number, i: number): number =>
      celsius - layers.lapse * Math.max(0, heights[i] - terrain.seaLevel);
    return this.overCoast(
      this.field(layers.warmth).map(cooled),
      ramps.temperatureRamp(rangeOf(layers.temperature.data)),
    );
  }

  private wind(): Omit<StagePicture, 'window'> {
    const speed = this.windSpeed();
    return this.overCoast(this.field(speed), ramps.windRamp(rangeOf(speed.data)[1]));
  }

  private moisture(): Omit<StagePicture, 'window'> {
    const percent = this.field(this.generated.pass.layers.moisture).map((share) => 100 * share);
    return this.overCoast(percent, ramps.MOISTURE);
  }

  private rain(): Omit<StagePicture, 'window'> {
    return this.overCoast(this.field(this.generated.pass.layers.precipitation), ramps.RAIN);
  }

  private biomes(): Omit<StagePicture, 'window'> {
    const { types } = this.generated.plan;
    const { biomes } = paintWindow(this.generated.pass.terrain, this.shaped);
    const colours = [WATER_COLOURS[0]];
    for (const type of types) colours[type.id] = channelsOf(ramps.keyColour(type));
    const [pixels, counts] = [new Uint8Array(4 * biomes.length).fill(255), new Uint32Array(256)];
    for (let i = 0; i < biomes.length; i++) {
      pixels.set(colours[biomes[i]], 4 * i);
      counts[biomes[i]]++;
    }
    const land = biomes.length - counts[0];
    const present = types.filter(({ id }) => counts[id] > 0).sort((a, b) => counts[b.id] - counts[a.id]);
    const swatches = present.map((type) => ({
      label: type.name,
      colour: ramps.keyColour(type),
      share: counts[type.id] / land,
    }));
    return { pixels, legend: { swatches } };
  }

  private eroded(): Omit<StagePicture, 'window'> {
    const { wear, deposits, window } = this.generated.pass.layers;
    const [deepest, thickest] = [wear, deposits].map((grid) =>
      Math.max(0.1, quantile(resize(grid, coarser(window, SURVEY), 'linear').data, 0.99)),
    );
    const laid = this.field(deposits);
    const change = this.field(wear).map((worn, i) => laid[i] - worn);
    return this.overCoast(change, ramps.erosionRamp(deepest, thickest));
  }

  private water(): Omit<StagePicture, 'window'> {
    const { cover, waters } = this.generated.pass.terrain;
    const stops = ramps.evenStops(['#d8cfbd', '#c2cbb0', '#7fae9b'], 0, 100);
    const percent = this.field(cover.wetness).map((share) => 100 * share);
    const { pixels, legend } = this.ramped(percent, { title: 'Wetness of the ground', unit: '%', stops });
    const { spacing } = this.window;
    const kinds = this.inner(this.shaped.kinds);
    const reach = (width: number): number => Math.max(width, 1.2 * spacing) / 2 + spacing / 2;
    forSamplesNearRivers(waters.rivers, this.window, reach, (sample, distance, point) =>
      ramps.tint(
        pixels,
        sample,
        WATER_COLOURS[2],
        clamp((reach(waters.rivers.points[point + 3]) - distance) / spacing, 0, 1),
      ),
    );
    for (let i = 0; i < kinds.length; i++) if (kinds[i]) pixels.set(WATER_COLOURS[kinds[i] - 1], 4 * i);
    return { pixels, legend: { ...legend, swatches: WATERS } };
  }

  private clay(): Omit<StagePicture, 'window'> {
    const kinds = this.inner(this.shaped.kinds);
    const pixels = new Uint8Array(4 * kinds.length).fill(255);
    for (let i = 0; i < kinds.length; i++) pixels.set(kinds[i] ? CLAY.water : CLAY.land, 4 * i);
    return { pixels, legend: {} };
  }

  private passable(): Omit<StagePicture, 'window'> {
    return passability(this.generated, this.shaped);
  }

  private assets(): Omit<StagePicture, 'window'> {
    const rgb = mapWithPlants(this.generated, this.shaped);
    const pixels = new Uint8Array((4 * rgb.length) / 3).fill(255);
    for (let from = 0, to = 0; from < rgb.length; from++, to += from % 3 === 0 ? 2 : 1) pixels[to] = rgb[from];
    return { pixels, legend: {} };
  }
}
