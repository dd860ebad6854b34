import { type Band, defineLoop, inBands, type RowLoop, writeRows } from './bands.js';
import type { Grid } from './grid.js';
import { hash, random } from './hash.js';
import { cos, pow, RADIANS_PER_DEGREE, sin } from './maths.js';
import { axesIn, interpolate } from './resample.js';
import { type TerrainKernels, takeGrid, withKernels } from './terrain-kernels.js';
import type { Window } from './window.js';

export const NOISE_STYLES = ['fbm', 'ridged', 'billow'] as const;

export interface Noise {
  readonly seed: number;
  /** Metres from one crest of the first octave to the next. */
  readonly wavelength: number;
  readonly octaves: number;
  readonly basis?: 'simplex' | 'perlin';
  readonly style?: (typeof NOISE_STYLES)[number];
  readonly lacunarity?: number;
  readonly gain?: number;
  /** How far the domain is pushed about, in wavelengths. */
  readonly warp?: number;
  /** How many times longer features are along `direction`, a compass bearing, than across it. */
  readonly stretch?: number;
  readonly direction?: number;
}

interface NoiseRows {
  readonly out: number;
  readonly window: Window;
  readonly noise: Noise;
  readonly wanted?: number;
}

// Lattice cells from one crest of simplex noise to the next.
const CELLS_PER_WAVE = 1.4;
const WARP_OCTAVES = 3;
const SAMPLES_PER_WAVE = 5;

function fillNoise({ out, window, noise, wanted }: NoiseRows, band: Band, kernels: TerrainKernels): void {
  const { seed, octaves, lacunarity = 2, gain = 0.5, warp = 0, stretch = 1 } = noise;
  const { columns, west, north } = window;
  const bearing = (noise.direction ?? 360 * random(seed, 1)) * RADIANS_PER_DEGREE;
  const step = (window.spacing * CELLS_PER_WAVE) / noise.wavelength;
  const [east, up] = [sin(bearing) * step, cos(bearing) * step];
  const [shiftX, shiftY] = [random(seed, 2), random(seed, 3)];
  let power = 0;
  for (let octave = 0, amplitude = 1; octave < octaves; octave++, amplitude *= gain) power += amplitude * amplitude;
  const scale = 1 / Math.sqrt(power);
  const style = NOISE_STYLES.indexOf(noise.style ?? 'fbm');
  const isPerlin = noise.basis === 'perlin';

  const { fractalNoise, linearRun, addScaled, findBlock, keepWanted } = kernels.call;
  const [xs, ys, pushX, pushY] = [0, 1, 2, 3].map(() => kernels.floats(columns));
  const scratch = kernels.floats(2 * columns + 8);
  const fillRun = (line: number, row: number, column: number, count: number): void => {
    const place = (): void => {
      linearRun(xs, count, west + column, east / stretch, ((north - row) * up) / stretch + shiftX);
      linearRun(ys, count, west + column, -up, (north - row) * east + shiftY);
    };
    if (warp) {
      for (const [salt, push] of [pushX, pushY].entries()) {
        place();
        fractalNoise(push, xs, ys, scratch, count, hash(seed, 4 + salt), false, 0, WARP_OCTAVES, 2, 0.45, 1);
      }
    }
    place();
    if (warp) {
      addScaled(xs, xs, pushX, warp * CELLS_PER_WAVE, count);
      addScaled(ys, ys, pushY, warp * CELLS_PER_WAVE, count);
    }
    const to = line + 4 * column;
    fractalNoise(to, xs, ys, scratch, count, hash(seed, 0), isPerlin, style, octaves, lacunarity, gain, scale);
  };
  const fillWanted = (line: number, row: number, own: number): void => {
    for (let column = findBlock(own, 0, columns, false); column < columns; ) {
      const end = findBlock(own, column, columns, true);
      fillRun(line, row, column, end - column);
      column = findBlock(own, end, columns, false);
    }
    keepWanted(line, own, columns);
  };
  writeRows(out, band, (address, top, count) => {
    for (let row = top; row < top + count; row++) {
      const line = address + (row - top) * columns * 4;
      if (wanted) fillWanted(line, row, wanted + row * columns * 4);
      else fillRun(line, row, 0, columns);
    }
  });
}

export const noiseLoop: RowLoop<NoiseRows> = defineLoop({
  name: 'noise rows',
  outputs: {},
  fill: (inputs, _, band) => withKernels((kernels) => fillNoise(inputs, band, kernels)),
});

/** Writes noise of about -1 to 1 at a new address in the kernels' memory. It is 0 where any floats at `wanted` are. */
export function noiseAt(kernels: TerrainKernels, window: Window, noise: Noise, wanted?: number): number {
  const out = kernels.floats(window.columns * window.rows);
  inBands(noiseLoop, { out, window, noise, wanted }, window);
  return out;
}

export function noiseGrid(window: Window, noise: Noise): Grid {
  return withKernels((kernels) => takeGrid(kernels, noiseAt(kernels, window, noise), window));
}

/** Noise over a whole grid, worked out no more finely than its last octave needs. */
export function smoothNoiseGrid(window: Window, noise: Noise): Grid {
  const finest = noise.wavelength / pow(noise.lacunarity ?? 2, noise.octaves - 1);
  const step = Math.floor(finest / (SAMPLES_PER_WAVE * window.spacing));
  if (step < 2) return noiseGrid(window, noise);
  const [columns, rows] = [window.columns, window.rows].map((count) => Math.ceil(count / step) + 5);
  const [west, north] = [Math.floor(window.west / step) - 1, Math.ceil(window.north / step) + 1];
  const coarse = { spacing: window.spacing * step, west, north, columns, rows };
  return interpolate(noiseGrid(coarse, noise), ...axesIn(coarse, window), 'cubic');
}
