import { statfs } from 'node:fs/promises';
import { availableParallelism, totalmem } from 'node:os';
import { InputError } from '../core/errors.js';
import { noiseGrid } from '../core/noise.js';
import { windowOver } from '../core/window.js';
import { MAP_RESOLUTION } from '../export/map.js';
import { operatorNamed, type TargetDeclaration } from '../graph/registry.js';
import { peakDensities } from '../scatter/density.js';
import type { Plan } from '../world/plan/plan.js';
import { parametersIn } from '../world/recipe/output-schema.js';
import type { Session } from '../world/session.js';

/** Rough figures for a build with nothing cached. */
export interface Estimate {
  readonly seconds: number;
  readonly memoryBytes: number;
  readonly diskBytes: number;
  /** The disk that it cannot do without: the heights alone. @internal */
  readonly leastDiskBytes: number;
}

export interface BuildShape {
  readonly threads: number;
  readonly tile?: number;
  readonly targets: readonly string[];
}

/** Of one thing: its processor microseconds where a sample of noise takes FITTED_PACE, and its bytes on disk. */
type Cost = readonly [time: number, disk: number];

// Fitted to the steps of builds of the presets. `npm run bench -- estimate` checks them on others.
const FITTED_PACE = 0.0465;
const WORLD_TIME = { fixed: 2.3e6, eroded: 3.3, uneroded: 1.6 };
const COSTS = {
  sample: [0.27, 6.2],
  mask: [0.13, 1.2],
  mapSample: [0.26, 1.6],
  /** A sample of the simulation grid, as rules and density maps read it. */
  habitat: [2.6, 1],
  instance: [6, 49],
  /** Where tiles cannot share one placement, each pass makes its own. */
  placedAgain: [4, 0],
  meshes: [6e6, 75e6],
  sharedMeshes: [8e6, 0],
  kit: [1e6, 4e6],
  kitMeshes: [0, 100e6],
  targetInstance: [1, 25],
} as const satisfies Record<string, Cost>;
/** For a target that states none. */
const USUAL_TARGET_COST: NonNullable<TargetDeclaration['cost']> = { microseconds: 1, bytes: 5 };
const MEMORY = {
  fixed: 150e6,
  simulated: 150,
  /** Workers read a copy of the world. */
  shared: 60,
  worker: 60e6,
  plants: 70e6,
  targets: 150e6,
  strip: 60,
  heldTile: 8,
  targetSample: 30,
};
const STRIP_SAMPLES = 1.1e6;
/** Typical instances a hectare, without ground cover and with it. A budget takes cover only if it holds much of it. */
const [SPARSE, DENSE] = [80, 1500];
/** A world's mean density over that of its best ground. */
const PEAK_SHARE = 0.3;

let pace: number | undefined;

/** This machine's microseconds for one sample of noise. Of many short runs, one escapes a busy machine's other work. */
function measurePace(): number {
  const window = windowOver([1000, 1000], 150);
  const times = Array.from({ length: 16 }, () => {
    const start = performance.now();
    noiseGrid(window, { seed: 1, wavelength: 300, octaves: 8 });
    return performance.now() - start;
  });
  return (1000 * Math.min(...times)) / (window.columns * window.rows);
}

function likelyInstances({ recipe: { size, scatter }, scatter: { rules } }: Plan): number {
  const hectares = (size[0] * size[1]) / 1e4;
  const budget = scatter.budget === 'none' ? Infinity : scatter.budget;
  const [peak] = peakDensities(
    rules,
    rules.assets.map(() => 0),
    1,
  );
  const typical = budget > (hectares * DENSE) / 3 ? DENSE : SPARSE;
  return Math.min(budget, hectares * Math.min(typical, PEAK_SHARE * peak));
}

export function estimateBuild(plan: Plan, { threads, tile, targets }: BuildShape): Estimate {
  const { recipe, window, scatter } = plan;
  const samplesAt = (resolution: number): number => {
    const { columns, rows } = windowOver(recipe.size, resolution);
    return columns * rows;
  };
  const [samples, simulated] = [samplesAt(recipe.resolution), window.columns * window.rows];
  const planted = Number(scatter.rules.layers.length > 0);
  const grown = planted * Number(scatter.assets.some(({ plant }) => plant));
  const instances = planted * likelyInstances(plan);
  const costs = targets.map((id) => operatorNamed(plan.registry.targets, id).cost ?? USUAL_TARGET_COST);
  const targetSamples = targets.map((target, index) =>
    samplesAt(
      Math.min(
        parametersIn(recipe.targets, target).resolution ?? recipe.resolution,
        tile ? Infinity : (costs[index].mostUntiled ?? Infinity),
      ),
    ),
  );
  const items: [count: number, Cost][] = [
    [samples, COSTS.sample],
    [samples * recipe.output.masks.length, COSTS.mask],
    [samplesAt(Math.min(recipe.resolution, MAP_RESOLUTION)), COSTS.mapSample],
    [planted * simulated, COSTS.habitat],
    [instances, COSTS.instance],
    [tile ? instances * (1 + targets.length) : 0, COSTS.placedAgain],
    [grown, COSTS.meshes],
    [grown * Math.min(1, targets.length), COSTS.sharedMeshes],
    [targets.length, COSTS.kit],
    [grown * targets.length, COSTS.kitMeshes],
    [instances * targets.length, COSTS.targetInstance],
    ...costs.map(({ microseconds, bytes }, index): [number, Cost] => [targetSamples[index], [microseconds, bytes]]),
  ];
  const [time, diskBytes] = [0, 1].map((kind) => items.reduce((sum, [count, cost]) => sum + count * cost[kind], 0));
  const worldTime = WORLD_TIME.fixed + simulated * WORLD_TIME[recipe.erosion.enabled ? 'eroded' : 'uneroded'];

  const tileSamples = Math.min((tile ?? 0) * (tile ?? 0), samples);
  const strip = Math.min(samples, tile ? Math.min(tileSamples, STRIP_SAMPLES) : STRIP_SAMPLES);
  // A target samples a tile whole, and an untiled one up to 4097 a side.
  const wholeSamples = Math.min(Math.max(0, ...targetSamples), tile ? threads * tileSamples : samplesAt(4097));
  pace ??= measurePace();
  return {
    seconds: ((pace / FITTED_PACE) * (worldTime + time / Math.min(threads, availableParallelism()))) / 1e6,
    memoryBytes:
      MEMORY.fixed +
      simulated * MEMORY.simulated +
      (threads > 1 ? simulated * MEMORY.shared + threads * MEMORY.worker : 0) +
      threads * (planted * MEMORY.plants + strip * MEMORY.strip) +
      (threads + 1) * tileSamples * MEMORY.heldTile +
      (targets.length > 0 ? MEMORY.targets + wholeSamples * MEMORY.targetSample : 0),
    diskBytes,
    leastDiskBytes: 4 * samples,
  };
}

/** Refuses a first build that cannot fit, and warns of one that may not. */
export async function checkRoom(
  folder: string,
  estimate: Estimate,
  isFirst: boolean,
  warn: Session['warn'],
): Promise<void> {
  const free = await statfs(folder).then(
    ({ bavail, bsize }) => bavail * bsize,
    () => Infinity,
  );
  const gigabytes = (bytes: number): string => `${Number((bytes / 1e9).toPrecision(2))} GB`;
  const message = `this build needs about ${gigabytes(estimate.diskBytes)} of disk, and ${folder} has ${gigabytes(free)} free`;
  if (isFirst && estimate.leastDiskBytes > free)
    throw new InputError(`${message}. Make room, or lower the resolution.`);
  if (estimate.diskBytes > free) warn(`The disk may fill: ${message}.`, 'resources');
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  if (estimate.memoryBytes > memory)
    warn(
      `This build needs about ${gigabytes(estimate.memoryBytes)} of memory, and there is ${gigabytes(memory)}. Lower --threads, --tile or simulation.`,
      'resources',
    );
}
