import PoissonDiskSampling from 'poisson-disk-sampling';
import { random } from '../src/core/hash.js';
import { generate, type Recipe } from '../src/entries/index.js';
import { type Benchmark, medianTimes } from './measure.js';

const INSTANCES = 200_000;
/** Both sides fill a square whose density falls to a quarter from west to east, with points at least this far apart. */
const SPACING = 3;

function recipeFor(side: number): Recipe {
  const ramp = {
    type: 'patch' as const,
    points: [
      [0, -side],
      [0, 2 * side],
    ] as [number, number][],
    radius: 0,
    falloff: 1.5 * side,
    height: 1,
  };
  return {
    size: side,
    simulation: 257,
    resolution: 257,
    base: { type: 'flat', height: 100 },
    refine: { enabled: false },
    erosion: { enabled: false },
    water: { rivers: 0 },
    scatter: {
      defaults: false,
      budget: 'none',
      masks: { ramp: { ...ramp, between: [0, 1] } },
      assets: { spruce: { density: 450, spacing: SPACING, mask: 'ramp' } },
    },
  };
}

/** Times the first query of a new world, which also reads the ground, sorts the instances and seats them. */
async function placing(side: number): Promise<{ work: () => void; count: () => number }> {
  const worlds = await Promise.all(Array.from({ length: 6 }, () => generate(recipeFor(side), { threads: 1 })));
  let count = 0;
  const work = (): void => {
    count = worlds.pop()?.instances({ x: 0, y: 0, width: side, height: side }).count ?? 0;
  };
  work();
  return { work, count: (): number => count };
}

export const run: Benchmark = async (report): Promise<void> => {
  const [small, large] = [await placing(2560), await placing(2560 * Math.sqrt(10))];
  let [draws, peerCount] = [0, 0];
  const peer = (): void => {
    const side = 2100;
    const options = {
      shape: [side, side],
      minDistance: SPACING,
      maxDistance: 2 * SPACING,
      distanceFunction: ([x]: number[]): number => x / side,
    };
    peerCount = new PoissonDiskSampling(options, () => random(1, draws++)).fill().length;
  };
  const [theirs, ours, tenfold] = await medianTimes([peer, small.work, large.work]);
  const told = (count: number, milliseconds: number): string => `${count} in ${milliseconds.toFixed(0)} ms`;
  report({
    name: `About ${INSTANCES} of varying density, against poisson-disk-sampling`,
    value: small.count() / ours / (peerCount / theirs),
    unit: 'x',
    atLeast: 5,
    detail: `${told(small.count(), ours)}, ${told(peerCount, theirs)}`,
  });
  report({
    name: 'Time for ten times the instances',
    value: (10 * (tenfold / large.count())) / (ours / small.count()),
    unit: 'x',
    atMost: 12,
    detail: told(large.count(), tenfold),
  });
};
