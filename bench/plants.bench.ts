import { getHeapStatistics } from 'node:v8';
import { describePlant } from '../src/plants/description.js';
import { Garden } from '../src/plants/garden.js';
import { buildStillGeometry } from '../src/plants/geometry.js';
import { currentInfo } from '../src/plants/info.js';
import { growPlant } from '../src/plants/model.js';
import { makeSeed } from '../src/plants/seed.js';
import { speciesDna } from '../src/plants/species.js';
import { type Benchmark, type Figure, median, medianTimes } from './measure.js';

type Report = (figure: Figure) => void;

/** Species whose full meshes average about 2,000 triangles. */
const FLOWERS = ['tulip', 'rose', 'iris', 'sunflower', 'fritillary', 'carnation', 'calla-lily', 'lily-of-the-valley'];
const BREEZE = { x: 4, z: 1.5 };
const FRAME = 1 / 60;

function gardenOf(age: number): Garden {
  const garden = new Garden();
  for (let seed = 0; seed < 100; seed++) garden.plant(FLOWERS[seed % FLOWERS.length], seed, 0, { seed, age });
  return garden;
}

function frameTimes(garden: Garden, frames: number): number[] {
  return Array.from({ length: frames }, () => {
    const start = performance.now();
    garden.update(FRAME, BREEZE);
    return performance.now() - start;
  });
}

/** The heap's growth over some frames, less what reading it costs. The median skips rounds that met a collection. */
function bytesPerFrame(garden: Garden): number {
  const growth = (frames: number): number => {
    const before = getHeapStatistics().used_heap_size;
    for (let frame = 0; frame < frames; frame++) garden.update(FRAME, BREEZE);
    return getHeapStatistics().used_heap_size - before;
  };
  const typical = (frames: number): number => median(Array.from({ length: 15 }, () => growth(frames)));
  return (typical(10) - typical(0)) / 10;
}

function flowers(report: Report): void {
  const garden = gardenOf(1);
  const triangles = garden.plantings.reduce((sum, { plant }) => sum + plant.geometry.indices.length / 3, 0);
  frameTimes(garden, 200);
  const detail = `${Math.round(triangles / 100)} triangles each`;
  report({
    name: 'rebuild 100 swaying flowers',
    value: median(frameTimes(garden, 200)),
    unit: 'ms',
    atMost: 16,
    detail,
  });
  report({ name: 'allocated in such a frame', value: bytesPerFrame(garden), unit: 'bytes', atMost: 0 });
  const growing = frameTimes(gardenOf(0.6), 300).slice(100);
  report({
    name: 'the same while all 100 grow',
    value: growing.reduce((sum, time) => sum + time) / growing.length,
    unit: 'ms',
    detail: 'mean',
  });
}

async function trees(report: Report): Promise<void> {
  // ez-tree loads its pictures on import, and needs only somewhere to put them.
  Object.assign(globalThis, { document: { createElementNS: () => new EventTarget() } });
  const { Tree } = await import('@dgreenheck/ez-tree');
  const pairs = [
    ['oak', 'Oak Medium'],
    ['birch', 'Aspen Medium'],
    ['spruce', 'Pine Medium'],
  ];
  const TREES = 10;
  for (const [species, preset] of pairs) {
    const dna = speciesDna(species);
    const peer = new Tree();
    peer.loadPreset(preset);
    const triangles = [0, 0];
    const builders = [
      (seed: number): number => buildStillGeometry(describePlant(currentInfo(makeSeed(dna, seed)))).indices.length / 3,
      (seed: number): number => {
        peer.options.seed = seed;
        peer.generate();
        return peer.triangleCount;
      },
    ];
    const infrastructure = builders.map((build, side) => (): void => {
      triangles[side] = 0;
      for (let seed = 1; seed <= TREES; seed++) triangles[side] += build(seed);
    });
    await medianTimes(infrastructure, 4);
    const [ours, theirs] = (await medianTimes(infrastructure, 31)).map((time, side) => triangles[side] / time / 1000);
    const detail = `${ours.toFixed(2)} against ${theirs.toFixed(2)} million a second`;
    report({
      name: `triangles a second: ${species} against ez-tree's ${preset}`,
      value: ours / theirs,
      unit: 'x',
      atLeast: 3,
      detail,
    });
  }
  const [painted] = await medianTimes([() => growPlant('oak')]);
  report({ name: 'an oak with its textures', value: painted, unit: 'ms' });
}

export const run: Benchmark = async (report) => {
  flowers(report);
  await trees(report);
};
