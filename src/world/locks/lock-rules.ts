import type { Grid } from '../../core/grid.js';
import { sampleAt } from '../../core/window.js';
import { type Call, call, rule } from '../../graph/graph.js';
import type { Frame, Operator } from '../../graph/operator.js';
import { field, type LockRule, type Port } from '../../graph/ports.js';
import type { KeptArea, Locked } from '../../level/locks/area.js';
import { mixIn } from '../../level/locks/blend.js';
import { drainedForLocks, inletsOf } from '../../level/locks/drainage.js';
import { exitsOf, splicedRivers } from '../../level/locks/rivers.js';
import { fieldIn } from '../../level/locks/samples.js';
import type { Symmetry } from '../../level/symmetry/symmetry.js';
import type { Rivers } from '../../water/rivers.js';
import { type WaterInputs, water } from '../../water/water.js';
import { keptRivers, oldWorldsOf } from './locked.js';
import { latticeOf } from './take.js';

/** What an area keeps of a field. Without a hint, ground has the finished land, and any other field nothing. */
function keptOf({ hints, land }: KeptArea, { hint, isGround }: LockRule): KeptArea['hints'][string] | undefined {
  const finished = { window: land.window, values: land.heights };
  return hint === null ? finished : (hints[hint] ?? (isGround ? finished : undefined));
}

type Draining = { readonly locked: Locked; readonly kept: LockRule; readonly symmetry: Symmetry | null };
type Drained = { value: Grid } & Pick<WaterInputs, 'inlets' | 'exits'>;

/** Opens the new ground to the water of locked areas. */
const drain: Operator<Draining, { value: Grid }, Drained> = {
  id: 'lock drainage',
  inputs: { value: field('m') },
  outputs: { value: field('m'), inlets: water.inputs.inlets, exits: water.inputs.exits },
  run({ locked, kept, symmetry }, { value }, { window, seaLevel }): Drained {
    const olds = oldWorldsOf(locked, (area) => keptOf(area, kept) as KeptArea['hints'][string], kept.widening, window);
    const exits = locked.locks.flatMap(({ box }, index) => exitsOf(keptRivers(locked.areas[index]), box));
    return {
      value: olds.reduce((ground, old) => drainedForLocks(ground, old, { window, seaLevel, symmetry }), value),
      inlets: Int32Array.from(olds.flatMap(inletsOf)),
      // A spring of no flow keeps a river running that the new rain alone would not.
      exits: exits.map((at) => ({ cell: sampleAt(window, at), discharge: 0 })),
    };
  },
};

/** What gives a layer the old world's values in locked areas. */
export function keptByLocks(locked: Locked, port: Port<unknown>, symmetry: Symmetry | null, isEroded: boolean): Call[] {
  const { locks, areas, key } = locked;
  const kept = port.locks;
  if (locks.length === 0) return [];
  const spliced = (traced: Rivers, { window }: Frame): Rivers =>
    locks.reduce((rivers, { box }, i) => splicedRivers(rivers, keptRivers(areas[i]), box, window.spacing), traced);
  if (port.kind === 'rivers') return [rule('locks', port, key, spliced)];
  if (!kept) return [];
  const holds = (when: LockRule['blends']): boolean => when === 'always' || (when === 'if eroded' && isEroded);
  const blend = rule<Grid>('locks', port, [key, kept], (grid, { size }) => {
    const data = grid.data.slice();
    for (const [index, lock] of locks.entries()) {
      const old = keptOf(areas[index], kept);
      if (old) mixIn(data, latticeOf(grid, size), lock, kept.widening, (part) => fieldIn(old, part, 'linear'));
    }
    return { ...grid, data };
  });
  return [
    ...(holds(kept.drains) ? [call(drain, { locked, kept, symmetry }, { key: [key, kept, symmetry] })] : []),
    ...(holds(kept.blends ?? 'always') ? [blend] : []),
  ];
}
