import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { mapGrid } from '../src/core/grid.js';
import { noiseGrid } from '../src/core/noise.js';
import { withKernels } from '../src/core/terrain-kernels.js';
import { NO_JITTER, openOutlets, Router } from '../src/water/drainage.js';
import { type Benchmark, median } from './measure.js';

const SIDE = 1024;
const SPACING = 40;
const SCRIPT = fileURLToPath(new URL('peers/drainage.py', import.meta.url));

function timed(work: () => unknown): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

export const run: Benchmark = async (report, skip): Promise<void> => {
  const window = { spacing: SPACING, west: 0, north: SIDE - 1, columns: SIDE, rows: SIDE };
  const heights = mapGrid(
    noiseGrid(window, { seed: 1, wavelength: 15_000, octaves: 8 }),
    (value) => 2000 + 900 * value,
  );
  const outlets = openOutlets(heights);
  const count = SIDE * SIDE;
  const streamPowerStep = (): number =>
    withKernels((kernels) => {
      const router = new Router(kernels, heights, outlets);
      const ground = kernels.put(heights.data);
      const [area, zero, erodibility] = [SPACING * SPACING, 0, 0.02 / SPACING].map((value) =>
        kernels.floats(count, value),
      );
      return timed(() => {
        router.route(ground, area, NO_JITTER);
        kernels.call.incise(
          ground,
          router.receivers,
          router.order,
          router.reach,
          area,
          zero,
          erodibility,
          zero,
          zero,
          0,
          count,
        );
      });
    });
  // As the peer does, it takes heights and gives back two grids: the filled heights and the flow.
  const fillAndAccumulate = (): Float32Array[] =>
    withKernels((kernels) => {
      const [ground, flow] = [kernels.put(heights.data), kernels.floats(count, 1)];
      new Router(kernels, heights, outlets).route(ground, flow, NO_JITTER, ground);
      return [ground, flow].map((address) => kernels.f32(address, count).slice());
    });
  const contests = [
    {
      peer: 'richdem',
      name: 'Fill and accumulate 1024², against RichDEM',
      ours: (): number => timed(fillAndAccumulate),
    },
    { peer: 'fastscape', name: 'A stream-power step at 1024², against Fastscape', ours: streamPowerStep },
  ];

  const folder = mkdtempSync(join(tmpdir(), 'verdure-bench-'));
  const file = join(folder, 'heights.r32');
  writeFileSync(file, heights.data);
  for (const { peer, name, ours } of contests) {
    const python = join(process.env.VERDURE_PEERS ?? 'peers', peer, 'bin', 'python');
    if (!existsSync(python)) {
      skip(`${peer} is not at ${python}; see docs/speed.md`);
      continue;
    }
    const theirs = (): number =>
      Number(
        execFileSync(python, [SCRIPT, peer, file, `${SIDE}`, `${SPACING}`], { encoding: 'utf8', stdio: 'pipe' })
          .split('\n')
          .at(-2),
      );
    // Each side times its second run: starting the peer's process leaves this one's pages and caches cold.
    const rounds = Array.from({ length: 5 }, () => [[ours(), ours()][1], theirs()]);
    const [own, other] = [0, 1].map((side) => median(rounds.map((round) => round[side])));
    report({ name, value: other / own, unit: 'x', atLeast: 4, detail: `${own.toFixed(0)} ms, ${other.toFixed(0)} ms` });
  }
  rmSync(folder, { recursive: true });
};
