import { createGrid } from '../src/core/grid.js';
import { type Builder, RoadNetwork } from '../src/level/roads/network.js';
import { nodeHost } from '../src/node/host.js';
import { incise } from '../src/terrain/stream-power.js';
import { openOutlets } from '../src/water/drainage.js';
import { landOf } from '../src/world/infrastructure-stage.js';
import { planWorld } from '../src/world/plan/plan.js';
import { parseRecipe } from '../src/world/recipe/text.js';
import { withSession } from '../src/world/session.js';
import { runWorldPass } from '../src/world/world-pass.js';
import { type Benchmark, medianTimes } from './measure.js';

const STEPS = 5;
const HILLS = {
  size: 8000,
  simulation: 1025,
  base: { shape: 'none', floor: 300, height: 500 },
  scatter: { enabled: false },
};
const ROAD = {
  name: 'road',
  label: 'road',
  isRamp: false,
  width: 6,
  grade: 0.12,
  cut: 15,
  span: 150,
  crossing: 'auto',
  wade: 0.3,
  layer: 'dirt',
} as const;

export const run: Benchmark = async (report): Promise<void> => {
  const { terrain, layers } = await withSession(nodeHost(), { threads: 1 }, async (session) =>
    runWorldPass(await planWorld(parseRecipe(HILLS), session), session),
  );
  const { eroded, window } = layers;
  const even = (value: number): Float32Array => createGrid(eroded.columns, eroded.rows, value).data;
  const law = {
    ...{
      spacing: window.spacing,
      steps: STEPS,
      alluvial: 1.2,
      outlets: openOutlets(eroded),
      jitter: { seed: 1, amount: 0.9 },
    },
    ...{
      uplift: even(1),
      steepness: even(0.2),
      hillside: even(0.6),
      gullying: even(5),
      rain: even(0.001),
      creep: even(0.004),
    },
  };
  const route = (build?: Builder): void => {
    // A new relief has no tiles of detail in its cache.
    const fresh = { ...terrain, relief: { ...terrain.relief } };
    const network = new RoadNetwork(landOf({ terrain: fresh, biomes: new Map() }, terrain.waters.rivers, 1), []);
    network.join({ name: 'start', at: [200, 200] }, { name: 'end', at: [7800, 7800] }, ROAD, undefined, build);
  };
  const [eroding, routing, building] = await medianTimes([
    () => incise(eroded, law),
    () => route(() => [[]]),
    () => route(),
  ]);
  const detail = (time: number): string => `${time.toFixed(0)} ms, ${(eroding / STEPS).toFixed(0)} ms`;
  report({
    name: 'Routing a road across 1025², in erosion steps',
    value: (STEPS * routing) / eroding,
    unit: 'steps',
    atMost: 5,
    detail: detail(routing),
  });
  report({
    name: '  with the heights of its bed and its crossings',
    value: (STEPS * building) / eroding,
    unit: 'steps',
    detail: detail(building),
  });
};
