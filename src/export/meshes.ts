import { fileNames } from '../core/file-names.js';
import { fingerprintOf } from '../core/fingerprint.js';
import type { Codecs } from '../core/host.js';
import type { Job } from '../core/pool.js';
import { growWith } from '../plants/model.js';
import type { Season } from '../plants/options.js';
import type { PlantMaterial } from '../plants/textures.js';
import type { Variant } from '../scatter/variants.js';
import type { Plan } from '../world/plan/plan.js';
import { assetOf } from '../world/population.js';
import type { Session } from '../world/session.js';
import { runCached } from './cached-job.js';
import { type Output, writeOutput } from './output.js';
import { plantsToGlb } from './plant-gltf.js';

/** Species under way at once, for each thread. */
const AHEAD = 2;

interface Order {
  readonly variants: readonly Variant[];
  readonly season: Season;
}

interface Grown {
  /** One for each variant. */
  readonly glbs: readonly Uint8Array[];
  /** The PNG files that they share, by their paths from the GLB files' folder. */
  readonly textures: Readonly<Record<string, Uint8Array>>;
}

const NOTHING: Grown = { glbs: [], textures: {} };
/** Digits of a fingerprint that tell apart the textures of two plants of one name. */
const TAG_LENGTH = 8;

function textureStem(plant: Variant['plant']): string {
  if (typeof plant === 'string') return fileNames([plant])[0];
  return `${fileNames([plant.name])[0]}-${fingerprintOf(plant).slice(0, TAG_LENGTH)}`;
}

/** Variants with the same genes share texture files. Any other has its textures inside. */
export const meshJob: Job<Order, Grown> = {
  name: 'meshes',
  run({ variants, season }: Order, codecs: Codecs): Grown {
    const painted: PlantMaterial[] = [];
    const textures: Record<string, Uint8Array> = {};
    const areAlike = variants.length > 1 && new Set(variants.map(({ plant }) => JSON.stringify(plant))).size === 1;
    const store = (role: string, png: Uint8Array): string => {
      const path = `textures/${textureStem(variants[0].plant)}-${role}.png`;
      textures[path] = png;
      return path;
    };
    const glbs = variants.map(({ plant, ...individual }) =>
      plantsToGlb(
        [growWith(plant, { ...individual, season }, areAlike ? painted : [])],
        codecs,
        areAlike ? store : undefined,
      ),
    );
    return { glbs, textures };
  },
};

/** Grows each species' meshes once, however many assets share them. */
export class MeshCache {
  private readonly grown: Map<string, Promise<Grown>> = new Map();

  constructor(
    private readonly plan: Plan,
    private readonly session: Session,
  ) {}

  /** The world pass leaves workers idle, so until `stop` is aborted they grow what it is likely to need. */
  growAhead(stop: AbortSignal): void {
    const { assets, classes, layers } = this.plan.scatter.rules;
    if (this.session.pool.threads === 1 || this.plan.recipe.scatter.budget === 0) return;
    const biomesOf = (asset: number): number =>
      layers.flatMap(({ mixes }) => mixes.flat()).filter(({ members }) => members.includes(asset)).length;
    const likely = assets
      .flatMap((asset, index) => (classes[asset.class].groundCover ? [] : [{ index, biomes: biomesOf(index) }]))
      .filter(({ biomes }) => biomes > 0)
      .sort((a, b) => b.biomes - a.biomes);
    const growNext = (): void => {
      const next = stop.aborted ? undefined : likely.shift();
      if (next) this.order(next.index, true).then(growNext, () => undefined);
    };
    for (let lane = 0; lane < AHEAD * this.session.pool.threads; lane++) growNext();
  }

  /** Writes the meshes of the assets that are `held`, and gives each asset's files. */
  async write(output: Output, held: readonly boolean[], progress: (share: number) => void): Promise<string[][]> {
    const stems = fileNames(this.plan.scatter.assets.map(({ entry }) => entry.name));
    const orders = held.map((isHeld, index) => (isHeld ? this.order(index) : NOTHING));
    const files: string[][] = [];
    const written = new Set<string>();
    for (const [index, order] of orders.entries()) {
      const { glbs, textures } = await order;
      for (const [path, png] of Object.entries(textures)) {
        if (!written.has(path)) await writeOutput(output, `meshes/${path}`, png);
        written.add(path);
      }
      files.push(glbs.map((_, variant) => `meshes/${stems[index]}${variant > 0 ? `.${variant}` : ''}.glb`));
      for (const [variant, glb] of glbs.entries()) await writeOutput(output, files[index][variant], glb);
      progress((index + 1) / orders.length);
    }
    return files;
  }

  private order(index: number, isAhead: boolean = false): Promise<Grown> {
    const { variants, model } = assetOf(this.plan, index);
    if (variants.length === 0) return Promise.resolve(model ? { ...NOTHING, glbs: [model] } : NOTHING);
    const key = JSON.stringify(variants);
    const files =
      this.grown.get(key) ?? runCached(meshJob, { variants, season: this.plan.recipe.season }, this.session, isAhead);
    // A failure is reported if the meshes are written.
    files.catch(() => undefined);
    this.grown.set(key, files);
    return files;
  }
}
