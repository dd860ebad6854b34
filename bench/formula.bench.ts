import { noiseGrid } from '../src/core/noise.js';
import { withKernels } from '../src/core/terrain-kernels.js';
import { grow, windowOver } from '../src/core/window.js';
import { runProgram } from '../src/formula/run.js';
import { compileMasks } from '../src/masks/compile.js';
import { maskIn } from '../src/masks/evaluate.js';
import type { Mask } from '../src/masks/mask.js';
import { scopeOf } from '../src/world/recipe/mask-check.js';
import { parseRecipe } from '../src/world/recipe/text.js';
import { type Benchmark, median, medianTimes } from './measure.js';

const SIZE = 8192;
const ROUNDS = 9;
const WINDOW = windowOver([SIZE, SIZE], 4097);
const GROUND = grow(WINDOW, 1);

function smoothstep(from: number, to: number, value: number): number {
  const share = Math.min(1, Math.max(0, (value - from) / (to - from)));
  return share * share * (3 - 2 * share);
}

function millisecondsOf(work: () => unknown): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** Each has ten operators and functions. The loops are what a programmer would write, and are not shared, so that each is inlined. */
const CASES: Record<string, { text: string; loop(heights: Float32Array, out: Float32Array): void }> = {
  'of heights': {
    text: 'max(smoothstep(100, 400, height) * (1 - abs(x - 4000) / 5000), min(height * 0.001, y / 9000))',
    loop(heights, out): void {
      const { columns, rows, spacing, north } = WINDOW;
      for (let row = 0, i = 0; row < rows; row++) {
        const y = (north - row) * spacing;
        for (let column = 0, at = (row + 1) * (columns + 2) + 1; column < columns; column++, i++, at++) {
          const band = smoothstep(100, 400, heights[at]) * (1 - Math.abs(column * spacing - 4000) / 5000);
          out[i] = Math.max(band, Math.min(heights[at] * 0.001, y / 9000));
        }
      }
    },
  },
  'of slopes': {
    text: 'clamp(smoothstep(30, 45, slope) * (1 - smoothstep(200, 600, height)) + max(0, slope / 90 - 0.5) * 2)',
    loop(heights, out): void {
      const { columns, rows, spacing } = WINDOW;
      for (let row = 0, i = 0; row < rows; row++) {
        for (let column = 0, at = (row + 1) * (columns + 2) + 1; column < columns; column++, i++, at++) {
          const east = heights[at + 1] - heights[at - 1];
          const south = heights[at + columns + 2] - heights[at - columns - 2];
          const slope = Math.atan(Math.sqrt(east * east + south * south) / (2 * spacing)) * (180 / Math.PI);
          const rock = smoothstep(30, 45, slope) * (1 - smoothstep(200, 600, heights[at]));
          out[i] = Math.min(1, Math.max(0, rock + Math.max(0, slope / 90 - 0.5) * 2));
        }
      }
    },
  },
};

export const run: Benchmark = async (report) => {
  const heights = noiseGrid(GROUND, { seed: 1, wavelength: 2000, octaves: 8 }).data.map((value) => 400 + 400 * value);
  const count = WINDOW.columns * WINDOW.rows;
  const scope = { ...scopeOf(parseRecipe({})), stage: 'final' as const };
  for (const [name, { text, loop }] of Object.entries(CASES)) {
    const mask = { ...compileMasks([{ recipe: text, path: [], isClamped: false }], scope), size: [SIZE, SIZE] } as Mask;
    const expected = new Float32Array(count).fill(1);
    // Both sides have their heights and the room for their results ready, as a build does.
    const [plain, kernel, values] = withKernels((kernels) => {
      const input = { address: kernels.put(heights) + 4 * (GROUND.columns + 1), pitch: GROUND.columns };
      const output = { address: kernels.floats(count, 1), pitch: WINDOW.columns };
      const works = [() => loop(heights, expected), () => runProgram(kernels, mask.program, WINDOW, [input], [output])];
      const rounds = Array.from({ length: ROUNDS }, () => works.map(millisecondsOf));
      const [loops, runs] = works.map((_, index) => median(rounds.map((round) => round[index])));
      return [loops, runs, kernels.f32(output.address, count).slice()] as const;
    });
    if (expected.some((value, i) => Math.abs(value - values[i]) > 1e-4))
      throw new Error(`The formula ${name} differs from its loop.`);
    const detail = `${kernel.toFixed(0)} ms against ${plain.toFixed(0)}`;
    report({ name: `a formula ${name}, against a plain loop`, value: plain / kernel, unit: 'x', atLeast: 5, detail });
    const [fresh, copied] = await medianTimes([
      () => loop(heights, new Float32Array(count)),
      () => maskIn(mask, WINDOW, { window: GROUND, heights }),
    ]);
    report({
      name: '  the same, copied in and out to a new array',
      value: fresh / copied,
      unit: 'x',
      detail: `${copied.toFixed(0)} ms against ${fresh.toFixed(0)}`,
    });
  }
};
