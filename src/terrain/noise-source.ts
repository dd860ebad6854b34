import * as z from 'zod';
import { createGrid, type Grid, quantile, rangeOf } from '../core/grid.js';
import { random, seedFor } from '../core/hash.js';
import { clamp, cos, hypot, lerp, pow, RADIANS_PER_DEGREE, sin, smoothstep } from '../core/maths.js';
import { type Noise, noiseGrid } from '../core/noise.js';
import type { Job, Pool } from '../core/pool.js';
import { blur, windowOf } from '../core/resample.js';
import type { Source, SourceContext } from '../core/source.js';
import { type Size, stripsOf, type Window, windowOver } from '../core/window.js';
import { defineSource } from '../graph/registry.js';
import { drain, openOutlets } from '../water/drainage.js';
import { type NoiseOptions, noiseOptions } from './noise-options.js';

/** Everything that the heights depend on, as plain data for workers. The last five are fitted to the map. */
export interface ShapedNoise {
  readonly relief: Noise;
  readonly outline: Noise;
  readonly regions: Noise;
  readonly shape: 'island' | 'coast' | 'none';
  readonly size: Size;
  readonly seaward: number;
  readonly headland: number;
  readonly floor: number;
  readonly depth: number;
  reliefRange: [number, number];
  shore: number;
  /** Added inland, to keep the sea out of hollows that it could not reach. */
  infill: Grid;
  /** The value of `regions` below which land is plain; null for no plains. */
  foothills: number | null;
  scale: number;
}

const STRIP_SAMPLES = 16_384;
const SURVEY_RESOLUTION = { full: 193, draft: 97 };

/** Rises inland; the coast is one of its contours. */
function inlandness({ shape, size, seaward, headland, outline, infill }: ShapedNoise, window: Window): Float32Array {
  const { columns, rows, spacing, west, north } = window;
  if (shape === 'none') return new Float32Array(columns * rows).fill(1);
  const values = noiseGrid(window, outline).data;
  const raised = windowOf(infill, size, window).data;
  const [seaEast, seaNorth] = [sin(seaward * RADIANS_PER_DEGREE), cos(seaward * RADIANS_PER_DEGREE)];
  const shorter = Math.min(...size);
  for (let row = 0, i = 0; row < rows; row++) {
    const y = (2 * (north - row) * spacing) / size[1] - 1;
    for (let column = 0; column < columns; column++, i++) {
      const x = (2 * (west + column) * spacing) / size[0] - 1;
      if (shape === 'coast') {
        const aside = x * seaNorth - y * seaEast;
        values[i] =
          raised[i] +
          0.42 * values[i] -
          0.8 * (x * seaEast + y * seaNorth) -
          1.5 * headland * aside * aside * aside * aside;
        continue;
      }
      // A long map gets a long island with round ends.
      const across = Math.max(0, 1 - ((1 - Math.abs(x)) * size[0]) / shorter);
      const along = Math.max(0, 1 - ((1 - Math.abs(y)) * size[1]) / shorter);
      const out = hypot(across, along);
      const rim = Math.max(0, lerp(out, Math.max(across, along), 0.6) - 0.76);
      values[i] = raised[i] + 0.5 * values[i] - 0.9 * out * out - 15 * rim * rim;
    }
  }
  return values;
}

function upland(noise: ShapedNoise, window: Window, inland: Float32Array): Float32Array {
  const values = noiseGrid(window, noise.regions).data;
  if (noise.shape === 'none') return values;
  for (let i = 0; i < values.length; i++) values[i] += 1.3 * Math.min(inland[i] - noise.shore, 0.6);
  return values;
}

function shapedHeights(noise: ShapedNoise, window: Window): Float32Array {
  const { shape, floor, scale, shore, foothills, depth } = noise;
  const heights = noiseGrid(window, noise.relief).data;
  const low = noise.reliefRange[0];
  const perUnit = 1 / (noise.reliefRange[1] - low || 1);
  if (shape === 'none' && foothills === null) {
    for (let i = 0; i < heights.length; i++) heights[i] = floor + (heights[i] - low) * perUnit * scale;
    return heights;
  }
  const inland = inlandness(noise, window);
  const regions = foothills === null ? undefined : upland(noise, window, inland);
  for (let i = 0; i < heights.length; i++) {
    const relief = Math.max(0, (heights[i] - low) * perUnit);
    const mountain = regions && foothills !== null ? smoothstep(foothills - 0.1, foothills + 0.55, regions[i]) : 1;
    const ashore = inland[i] - shore;
    if (ashore <= 0) {
      // A shelf, narrower under mountains, then the drop to deep water.
      const out = -ashore * (1 + 1.5 * mountain);
      heights[i] =
        floor - depth * (0.85 + 0.3 * relief) * ((0.25 * out) / (0.5 + out) + (0.75 * out * out) / (0.25 + out * out));
      continue;
    }
    const taper = shape === 'none' ? 1 : (ashore * 1.12) / (ashore + 0.12);
    heights[i] = floor + scale * taper * lerp(0.008 + 0.024 * relief, 0.2 + 0.8 * relief, mountain);
  }
  return heights;
}

interface NoiseWork {
  readonly noise: ShapedNoise;
  readonly window: Window;
  readonly out: Float32Array;
  /** The number of strips taken so far, by any thread. */
  readonly taken: Int32Array;
}

/** Goes a few rows at a time, so that the working arrays stay in the processor's cache and threads end together. */
function fillHeights({ noise, window, out, taken }: NoiseWork): void {
  const strips = stripsOf(window, Math.ceil(STRIP_SAMPLES / window.columns));
  for (let next = Atomics.add(taken, 0, 1); next < strips.length; next = Atomics.add(taken, 0, 1))
    out.set(shapedHeights(noise, strips[next]), (window.north - strips[next].north) * window.columns);
}

export function sampleNoise(noise: ShapedNoise, window: Window): Float32Array {
  const out = new Float32Array(window.columns * window.rows);
  fillHeights({ noise, window, out, taken: new Int32Array(1) });
  return out;
}

export const noiseJob: Job<NoiseWork, void> = { name: 'noise', run: fillHeights };

/** Sets the coast, the plains and the scale from a coarse look at the map, so that shares and heights come out as asked. */
function fit(noise: ShapedNoise, land: number, plains: number, height: number, resolution: number): void {
  const survey = windowOver(
    noise.size,
    Math.round(resolution * Math.sqrt(Math.max(...noise.size) / Math.min(...noise.size))),
  );
  noise.reliefRange = rangeOf(noiseGrid(survey, noise.relief).data);
  let inland = inlandness(noise, survey);
  if (noise.shape !== 'none') {
    noise.shore = quantile(inland, 1 - land) - 1e-6;
    const { filled } = drain({ ...survey, data: inland }, openOutlets(survey), 1);
    const lift = inland.map((value, i) =>
      filled[i] > Math.max(value, noise.shore)
        ? Math.max(0, clamp(filled[i], noise.shore + 0.07, noise.shore + 0.2) - value)
        : 0,
    );
    noise.infill = blur({ columns: survey.columns, rows: survey.rows, data: lift.map((value) => 1.15 * value) }, 1.5);
    inland = inlandness(noise, survey);
  }
  if (plains > 0)
    noise.foothills = quantile(
      upland(noise, survey, inland).filter((_, i) => inland[i] > noise.shore),
      plains,
    );
  noise.scale = height / (rangeOf(shapedHeights({ ...noise, floor: 0 }, survey))[1] || 1);
}

type Setting = Pick<SourceContext, 'seed' | 'size' | 'seaLevel' | 'role'>;

/** A strip has no room for the mountains of a square of its area. */
function spanOf(size: Size): number {
  return Math.min(Math.sqrt(size[0] * size[1]), 1.25 * Math.min(...size));
}

function fittingHeight(span: number): number {
  return Math.min(2500 * pow(span / 40000, span < 40000 ? 0.9 : 0.25), 6000);
}

/** The options, with the defaults that depend on the world and on the source's place in the recipe. */
export function resolveNoise(options: NoiseOptions, { seed, size, seaLevel, role }: Setting): Required<NoiseOptions> {
  const isBase = role === 'base';
  const span = spanOf(size);
  const height = options.height ?? options.scale * fittingHeight(span) * (role === 'example' ? 0.05 : 1);
  // Ranges keep a real width on a vast map, so that it gets more of them.
  const fittingWavelength = span * clamp(pow(span / 40000, -0.3), 0.3, 1.15) * (role === 'example' ? 0.08 : 0.62);
  return {
    ...options,
    height,
    shape: options.shape ?? (isBase ? 'island' : 'none'),
    wavelength: options.wavelength ?? options.scale * fittingWavelength,
    direction: options.direction ?? 180 * random(seed, 0),
    octaves: options.octaves ?? (role === 'example' ? 5 : 7),
    warp: options.warp ?? (isBase ? 0.025 : 0),
    style: options.style ?? (isBase ? 'ridged' : 'fbm'),
    stretch: options.stretch ?? (isBase ? 1.6 : 1),
    floor: options.floor ?? (isBase ? seaLevel + 1 + 0.05 * height : 0),
    plains: options.plains ?? (isBase ? 0.4 : 0),
  };
}

export function openNoise(given: NoiseOptions, context: SourceContext): Source {
  const { seed, size, seaLevel, draft } = context;
  const options = resolveNoise(given, context);
  const { shape, wavelength, direction } = options;
  const span = spanOf(size);
  const noise: ShapedNoise = {
    relief: { ...options, seed },
    outline: {
      seed: seedFor(seed, 'outline'),
      wavelength: 0.62 * span,
      octaves: 8,
      gain: 0.5,
    },
    regions: { seed: seedFor(seed, 'regions'), wavelength, octaves: 4, gain: 0.4, stretch: 1.4, direction },
    shape,
    size,
    seaward: options.seaward,
    headland: options.headland,
    floor: shape === 'none' ? options.floor : seaLevel,
    depth: 0.16 * fittingHeight(span),
    reliefRange: [-1, 1],
    shore: 0,
    infill: createGrid(2, 2),
    foothills: null,
    scale: 1,
  };
  fit(noise, options.land, options.plains, options.height, SURVEY_RESOLUTION[draft ? 'draft' : 'full']);
  return {
    fingerprint: '',
    sample: (window) => sampleNoise(noise, window),
    portable: () => ({ kind: 'noise', data: noise }),
    async sampleOn(pool: Pool, window: Window): Promise<Float32Array> {
      const out = new Float32Array(new SharedArrayBuffer(4 * window.columns * window.rows));
      const work = { noise, window, out, taken: new Int32Array(new SharedArrayBuffer(4)) };
      await Promise.all(Array.from({ length: pool.threads }, () => pool.run(noiseJob, work)));
      return out;
    },
  };
}

export const noiseSource = defineSource({
  id: 'noise',
  description: 'Fractal noise, shaped as an island or a coast if asked.',
  parameters: z.strictObject(noiseOptions),
  open: openNoise,
});
