import { withKernels } from '../../core/terrain-kernels.js';

export interface PointNoise {
  readonly seed: number;
  readonly octaves: number;
  readonly gain: number;
  readonly style?: 'fbm' | 'ridged';
}

/** Fractal noise at any places, which count in cells of its first octave. That octave spans about -1 to 1. */
export function noiseAtPoints(xs: Float32Array, ys: Float32Array, noise: PointNoise): Float32Array {
  const { seed, octaves, gain, style } = noise;
  const count = xs.length;
  if (octaves < 1) return new Float32Array(count);
  return withKernels((kernels) => {
    const [out, east, north, scratch] = [
      kernels.floats(count),
      kernels.put(xs),
      kernels.put(ys),
      kernels.floats(2 * count + 8),
    ];
    kernels.call.fractalNoise(
      out,
      east,
      north,
      scratch,
      count,
      seed,
      false,
      Number(style === 'ridged'),
      octaves,
      2,
      gain,
      1,
    );
    return kernels.f32(out, count).slice();
  });
}

/** How many of at most `most` octaves show on samples this far apart, if the first has cells this wide. */
export function visibleOctaves(cell: number, spacing: number, most: number): number {
  let octaves = 0;
  for (let width = cell; octaves < most && width >= 1.5 * spacing; width /= 2) octaves++;
  return octaves;
}
