import { fileNames } from '../core/file-names.js';
import { fingerprintOf } from '../core/fingerprint.js';
import { ENGINE } from '../core/generated/release.js';
import type { Codecs } from '../core/host.js';
import type { Job } from '../core/pool.js';
import { growPlant } from '../plants/model.js';
import type { Season } from '../plants/options.js';
import type { Variant } from '../scatter/variants.js';
import { keep, recall } from '../world/cache.js';
import type { Session } from '../world/pipeline.js';
import type { Plan } from '../world/plan.js';
import { assetOf } from '../world/population.js';
import { type Output, writeOutput } from './output.js';

type Order = Variant & { readonly season: Season };

export const meshJob: Job<Order, Uint8Array> = {
  name: 'mesh',
  async run({ plant, seed, season }: Order, codecs: Codecs): Promise<Uint8Array> {
    const { plantToGlb } = await import('./plant-gltf.js');
    return plantToGlb(growPlant(plant, { seed, season }), codecs);
  },
};

async function glbOf(order: Order, { pool, host, cache }: Session): Promise<Uint8Array> {
  const key = fingerprintOf([ENGINE, meshJob.name, order]);
  const kept = cache ? await recall(key, host) : undefined;
  if (kept) return kept.layers.glb as Uint8Array;
  const glb = await pool.run(meshJob, order);
  if (cache) await keep(key, { layers: { glb }, warnings: [] }, host);
  return glb;
}

/** Grows each mesh once, however many assets share it. */
export class Nursery {
  private readonly grown: Map<string, Promise<Uint8Array>> = new Map();

  constructor(
    private readonly plan: Plan,
    private readonly session: Session,
  ) {}

  /** Starts an asset's meshes, one for each variant. */
  order(index: number): Promise<Uint8Array>[] {
    const { variants, model } = assetOf(this.plan, index);
    if (model) return [Promise.resolve(model)];
    return variants.map((variant) => {
      const key = JSON.stringify(variant);
      const glb = this.grown.get(key) ?? glbOf({ ...variant, season: this.plan.recipe.season }, this.session);
      // A failure is reported if the mesh is written.
      glb.catch(() => undefined);
      this.grown.set(key, glb);
      return glb;
    });
  }

  /** Writes the meshes of the assets that have instances, and gives each asset's files. */
  async write(output: Output, counts: readonly number[], progress: (share: number) => void): Promise<string[][]> {
    const stems = fileNames(this.plan.scatter.assets.map(({ entry }) => entry.name));
    const orders = counts.map((count, index) => (count > 0 ? this.order(index) : []));
    const files = orders.map((glbs, index) =>
      glbs.map((_, variant) => `meshes/${stems[index]}${variant > 0 ? `.${variant}` : ''}.glb`),
    );
    for (const [index, glbs] of orders.entries()) {
      for (const [variant, glb] of glbs.entries()) {
        await writeOutput(output, files[index][variant], await glb);
      }
      progress((index + 1) / orders.length);
    }
    return files;
  }
}
