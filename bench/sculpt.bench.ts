import { generate, type Stroke, type World } from '../src/entries/index.js';
import { type Benchmark, median } from './measure.js';

const ROUNDS = 21;

/** Mean milliseconds a step, with the reading of new ground and of the agents. Each round works on fresh ground. */
function timeStroke(world: World, brush: Stroke['brush'], round: number): number {
  const [x, y] = [world.size[0] / 2 - 1500, world.size[1] / 2 - 1600 + 160 * round];
  const points: [number, number][] =
    brush === 'path'
      ? [
          [x, y],
          [x + 3000, y],
        ]
      : [[x + (brush === 'grow' ? 4000 : -1500), y]];
  const start = performance.now();
  const live = world.sculpt({ brush, points, radius: 100, swarm: 200, falloff: 'geodesic' });
  let steps = 0;
  for (; !live.done && live.agents.length > 0; steps++) live.step();
  const time = (performance.now() - start) / steps;
  world.undoStroke();
  return time;
}

export const run: Benchmark = async (report): Promise<void> => {
  const small = await generate({ size: 8000, simulation: 257 }, { cache: false });
  const large = await generate({ size: 32_000, simulation: 1025 }, { cache: false });
  for (const brush of ['grow', 'wander', 'path'] as const) {
    const rounds = Array.from({ length: ROUNDS }, (_, round) =>
      [small, large].map((world) => timeStroke(world, brush, round)),
    );
    const [near, far] = [0, 1].map((side) => median(rounds.map((times) => times[side])));
    report({ name: `A step of 200 agents, ${brush}`, value: near, unit: 'ms', atMost: 2 });
    report({
      name: '  on a map 16 times larger (within timing noise)',
      value: far / near,
      unit: 'x',
      atMost: 1.15,
      detail: `${far.toFixed(2)} ms`,
    });
  }
};
