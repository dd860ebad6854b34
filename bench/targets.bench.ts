import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { generate } from '../src/entries/node.js';
import { AdaptiveMesh } from '../src/export/targets/adaptive-mesh.js';
import { BUILT_IN } from '../src/world/recipe/built-in.js';
import { CLI } from './command.js';
import { type Benchmark, type Figure, medianTimes } from './measure.js';

const TARGETS = BUILT_IN.targets.map(({ id }) => id);
const SIDE = 1025;
const ERROR = 1;

async function meshing(): Promise<Figure> {
  const Martini = createRequire(import.meta.url)('@mapbox/martini');
  const world = await generate({ simulation: 513, resolution: SIDE });
  const { heights } = world.window({ x: 0, y: 0, width: world.size[0], height: world.size[1] });
  const triangles = [0, 0];
  const [ours, theirs] = await medianTimes([
    (): void => {
      const chunks = new AdaptiveMesh({ columns: SIDE, rows: SIDE, data: heights }, ERROR).chunks();
      triangles[0] = chunks.reduce((sum, { indices }) => sum + indices.length / 3, 0);
    },
    (): void => {
      triangles[1] = new Martini(SIDE).createTile(heights).getMesh(ERROR).triangles.length / 3;
    },
  ]);
  const detail = `${ours.toFixed(0)} against ${theirs.toFixed(0)} ms; ${triangles.join(' against ')} triangles`;
  return {
    name: 'meshing 1025² to 1 m, against martini with its set-up',
    value: theirs / ours,
    unit: 'x',
    atLeast: 1,
    detail,
  };
}

function buildIsland(...flags: string[]): void {
  const folder = mkdtempSync(join(tmpdir(), 'verdure-bench-'));
  const args = [CLI, 'build', 'island', '--out', folder, '--threads', '2', '--no-cache', ...flags];
  const { status, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
  rmSync(folder, { recursive: true });
  if (status !== 0) throw new Error(stderr);
}

export const run: Benchmark = async (report): Promise<void> => {
  report(await meshing());
  const flags = [[], ...TARGETS.map((target) => ['--target', target])];
  const [plain, ...times] = await medianTimes(
    flags.map((own) => (): void => buildIsland(...own)),
    3,
  );
  for (const [index, target] of TARGETS.entries()) {
    const whole = times[index];
    const detail = `${((whole - plain) / 1000).toFixed(1)} s on top of ${(plain / 1000).toFixed(1)} s`;
    report({
      name: `what ${target} adds to island, in plain builds`,
      value: whole / plain - 1,
      unit: 'x',
      atMost: 1,
      detail,
    });
  }
};
