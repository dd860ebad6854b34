import type { Region } from '../../formats/raster.js';
import type { Rivers } from '../../water/rivers.js';
import type { Grouped } from './grouping.js';
import type { Seated } from './instance-files.js';
import { drape, type Spots, type Surface } from './surface.js';
import { passSpacing, type TargetGrid } from './target-grid.js';
import { riverSpots, type TargetWater } from './water-mesh.js';

/** What a job that drapes a whole grid sends back: the water, and the height of each instance. */
export interface Draped {
  readonly water: TargetWater;
  readonly z: Float32Array;
}

/** Collects a target's water, and seats its rivers and instances, as the parts of its ground are written. */
export class Draper implements TargetWater {
  readonly pools: Float32Array[] = [];
  readonly beds: Spots;
  readonly instances: Seated;

  constructor(
    readonly rivers: Rivers,
    grouped: Grouped,
    private readonly targetGrid: TargetGrid,
    /** Of the finest ground that the water will lie on. */
    readonly spacing: number = passSpacing(targetGrid),
  ) {
    this.beds = riverSpots(rivers);
    this.instances = { ...grouped, z: new Float32Array(grouped.x.length) };
  }

  add(part: Region, surface: Surface, pools: readonly Float32Array[]): this {
    for (const spots of [this.beds, this.instances]) drape(spots, this.targetGrid, part, surface);
    this.pools.push(...pools);
    return this;
  }

  result(): Draped {
    const { pools, rivers, beds, spacing, instances } = this;
    return { water: { pools, rivers, beds, spacing }, z: instances.z };
  }
}
