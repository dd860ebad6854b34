import type { Rivers } from '../../water/rivers.js';
import type { Grouped } from './grouping.js';
import type { Seated } from './instance-files.js';
import { type Part, passSpacing, type Sheet } from './sheet.js';
import { type Spots, type Surface, seat } from './surface.js';
import { riverSpots, type Water } from './water-mesh.js';

/** What a job that dresses a whole sheet sends back: the water, and the height of each instance. */
export interface Dressed {
  readonly water: Water;
  readonly z: Float32Array;
}

/** Collects a target's water, and seats its rivers and instances, as the parts of its ground are written. */
export class Dressing implements Water {
  readonly pools: Float32Array[] = [];
  readonly beds: Spots;
  readonly instances: Seated;

  constructor(
    readonly rivers: Rivers,
    grouped: Grouped,
    private readonly sheet: Sheet,
    /** Of the finest ground that the water will lie on. */
    readonly spacing: number = passSpacing(sheet),
  ) {
    this.beds = riverSpots(rivers);
    this.instances = { ...grouped, z: new Float32Array(grouped.x.length) };
  }

  add(part: Part, surface: Surface, pools: readonly Float32Array[]): this {
    for (const spots of [this.beds, this.instances]) seat(spots, this.sheet, part, surface);
    this.pools.push(...pools);
    return this;
  }

  result(): Dressed {
    const { pools, rivers, beds, spacing, instances } = this;
    return { water: { pools, rivers, beds, spacing }, z: instances.z };
  }
}
