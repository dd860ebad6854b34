import * as z from 'zod';
import type { Grid } from '../core/grid.js';
import type { StageContext } from '../core/stage.js';
import { sampleAt } from '../core/window.js';
import { cutValleys } from '../play/drawn-rivers.js';
import { foldedGrid, roundedAtSeams } from '../play/folding.js';
import { drainedForLocks, inletsOf } from '../play/lock-drainage.js';
import { exitsOf, splicedRivers } from '../play/lock-rivers.js';
import { followCurves } from '../play/river-fitting.js';
import { symmetricRivers, symmetricShores } from '../play/symmetric-water.js';
import { isReflection } from '../play/symmetry.js';
import type { Spring } from '../water/rivers.js';
import type { Water } from '../water/water.js';
import type { LevelPlan } from './level-plan.js';
import type { Field, KeptArea } from './locks/area.js';
import { mixIn } from './locks/blend.js';
import { keptRivers, type Locked, oldWorldsOf } from './locks/locked.js';
import { fieldIn } from './locks/samples.js';
import { latticeOf } from './locks/take.js';
import type { Pipeline } from './pipeline.js';

type Layers = Record<string, unknown>;

/** The small stages between the large ones, which fit their layers to a level's symmetry, drawn rivers and locks. */
export class Fitting {
  constructor(
    private readonly pipeline: Pipeline,
    private readonly level: LevelPlan,
    private readonly locked: Locked,
  ) {
    pipeline.provide('springs', []);
    pipeline.provide('inlets', new Int32Array(0));
  }

  /** `band` is how far to each side of a seam the layers are mixed, as a share of the map. */
  async fold(band: number, ...names: string[]): Promise<void> {
    const { symmetry } = this.level;
    if (!symmetry) return;
    const fold = (layer: unknown): unknown =>
      'data' in (layer as Grid) && (layer as Grid).data instanceof Float32Array
        ? foldedGrid(symmetry, band, layer as Grid)
        : Object.fromEntries(Object.entries(layer as Layers).map(([name, part]) => [name, fold(part)]));
    await this.rework('symmetry', [symmetry, band, names], names, names, (layers) => fold(layers) as Layers);
  }

  /** Gives each layer the old world's values in locked areas, where those are kept. `widening` is a factor on the locks' blends. */
  async lock(widening: number, olds: Record<string, (area: KeptArea) => Field | undefined>): Promise<void> {
    const { locks, areas, key } = this.locked;
    const names = Object.keys(olds);
    if (locks.length === 0) return;
    await this.rework('locks', [key, widening, names], names, names, (layers, { size }) => {
      const entries = names.map((name) => {
        const grid = layers[name] as Grid;
        const data = grid.data.slice();
        for (const [index, lock] of locks.entries()) {
          const old = olds[name](areas[index]);
          if (old) mixIn(data, latticeOf(grid, size), lock, widening, (part) => fieldIn(old, part, 'linear'));
        }
        return [name, { ...grid, data }];
      });
      return Object.fromEntries(entries);
    });
  }

  /** Opens the new ground to the water of locked areas. It goes before `lock`, with the same `widening`. */
  async drainLocks(name: 'refined' | 'eroded', widening: number, old: (area: KeptArea) => Field): Promise<void> {
    const { locked, level } = this;
    if (locked.locks.length === 0) return;
    const [parameters, writes] = [
      [locked.key, level.symmetry, name, widening],
      [name, 'inlets', 'springs'],
    ];
    await this.rework('locks', parameters, [name, 'springs'], writes, (layers, { window, seaLevel }) => {
      const olds = oldWorldsOf(locked, old, widening, window);
      const setting = { window, seaLevel, symmetry: level.symmetry };
      // A spring of no flow keeps a river running that the new rain alone would not.
      const exits = locked.locks.flatMap(({ box }, index) => exitsOf(keptRivers(locked.areas[index]), box));
      return {
        [name]: olds.reduce((ground, old) => drainedForLocks(ground, old, setting), layers[name] as Grid),
        inlets: Int32Array.from(olds.flatMap(inletsOf)),
        springs: [
          ...(layers.springs as Spring[]),
          ...(name === 'eroded' ? exits.map((at) => ({ cell: sampleAt(window, at), discharge: 0 })) : []),
        ],
      };
    });
  }

  /** Once before erosion, which then dissects the valleys' sides, and once after, so that nothing dams them. */
  async cutValleys(name: 'refined' | 'eroded'): Promise<void> {
    const { rivers } = this.level;
    if (rivers.length === 0) return;
    await this.rework('drawn rivers', [rivers, name], [name], [name, 'springs'], (layers, { window, seaLevel }) => {
      const { eroded, springs } = cutValleys(layers[name] as Grid, window, rivers, seaLevel);
      return { [name]: eroded, springs };
    });
  }

  /** A crest or a gully that lies in a mirror would be dead straight, so there the ground is rounded off. */
  async roundMirrors(): Promise<void> {
    const { symmetry } = this.level;
    if (!symmetry?.turns.some(isReflection)) return;
    await this.rework('symmetry', [symmetry, 'round'], ['eroded'], ['eroded'], ({ eroded }) => ({
      eroded: roundedAtSeams(symmetry, eroded as Grid),
    }));
  }

  async water(): Promise<void> {
    const { symmetry, rivers: drawn } = this.level;
    const { locks, areas, key } = this.locked;
    if (!symmetry && drawn.length + locks.length === 0) return;
    await this.rework(
      'fitted water',
      [symmetry, drawn, key],
      ['rivers', 'shores'],
      ['rivers', 'shores'],
      (layers, { window }) => {
        const { shores, rivers: traced } = layers as unknown as Water;
        let rivers = drawn.length > 0 ? followCurves(traced, drawn, window) : traced;
        if (symmetry) rivers = symmetricRivers(symmetry, rivers, window);
        for (const [index, { box }] of locks.entries())
          rivers = splicedRivers(rivers, keptRivers(areas[index]), box, window.spacing);
        return { rivers, shores: symmetry ? symmetricShores(symmetry, shores) : shores };
      },
    );
  }

  private async rework(
    name: string,
    parameters: unknown,
    reads: readonly string[],
    writes: readonly string[],
    change: (layers: Layers, context: StageContext) => Layers,
  ): Promise<void> {
    const run = async (_: unknown, layers: Layers, context: StageContext): Promise<Layers> => change(layers, context);
    await this.pipeline.run({ name, schema: z.unknown(), reads, writes, run }, parameters, 0);
  }
}
