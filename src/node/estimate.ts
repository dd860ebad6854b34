import { noiseGrid } from '../core/noise.js';
import { windowOver } from '../core/window.js';
import type { Plan } from '../world/plan.js';

/** Rough figures for a build with nothing cached. */
export interface Estimate {
  readonly seconds: number;
  readonly memoryBytes: number;
  readonly diskBytes: number;
  /** The disk that it cannot do without: the heights alone. @internal */
  readonly leastDiskBytes: number;
}

// Work is counted in samples of eight-octave noise. The figures are fitted to builds of the presets.
const WORK = { simulated: 85, sample: 7.5, mask: 3, target: 8, planting: 130_000_000 };
const DISK = { sample: 6.6, mask: 1, target: 3.5, planting: 70_000_000 };
const MEMORY = { fixed: 170e6, simulated: 190, thread: 90e6, strip: 45, tile: 16 };

let pace: number | undefined;

/** This machine's seconds for one sample of noise. */
function measurePace(): number {
  const window = windowOver([1000, 1000], 400);
  const times = [0, 1, 2, 3].map(() => {
    const start = performance.now();
    noiseGrid(window, { seed: 1, wavelength: 300, octaves: 8 });
    return performance.now() - start;
  });
  return Math.min(...times) / 1000 / (window.columns * window.rows);
}

export function estimateBuild(
  { recipe, window, scatter }: Plan,
  { threads, tile, targets }: { threads: number; tile?: number; targets: number },
): Estimate {
  const { columns, rows } = windowOver(recipe.size, recipe.resolution);
  const [samples, simulated] = [columns * rows, window.columns * window.rows];
  const [masks, planting] = [recipe.output.masks.length, Number(scatter.rules.layers.length > 0)];
  const parallel =
    samples * (WORK.sample + masks * WORK.mask + targets * WORK.target) + planting * (1 + targets) * WORK.planting;
  const strip = tile ? Math.min(tile * tile, 1.1e6) : Math.max(1.1e6, 96 * columns);
  const tiles = tile ? (2 * threads + 1) * Math.min(tile * tile, samples) * MEMORY.tile : 0;
  pace ??= measurePace();
  return {
    seconds: pace * (simulated * WORK.simulated + parallel / threads),
    memoryBytes: MEMORY.fixed + simulated * MEMORY.simulated + threads * (MEMORY.thread + strip * MEMORY.strip) + tiles,
    diskBytes:
      samples * (DISK.sample + masks * DISK.mask + targets * DISK.target) + planting * (1 + targets) * DISK.planting,
    leastDiskBytes: 4 * samples,
  };
}
