import { InputError, messageOf } from '../../core/errors.js';
import { PAINT_LAYERS, type PaintLayer } from '../../core/paint-layers.js';
import type { Job } from '../../core/pool.js';
import type { Season } from '../../plants/options.js';
import { type LayerTexture, layerTexture } from '../../world/layer-textures.js';
import type { Session } from '../../world/pipeline.js';
import type { Plan } from '../../world/plan.js';
import type { Flora } from './flora.js';
import { type PlantFile, plantFileOf } from './plant-meshes.js';

const LOOK_UP_MS = 30;

export const textureJob: Job<{ layer: PaintLayer; size: number }, LayerTexture> = {
  name: 'texture',
  run: ({ layer, size }) => layerTexture(layer, size),
};

export interface Assets {
  /** In the order of PAINT_LAYERS. */
  readonly textures: readonly LayerTexture[];
  /** By plant and then by season; empty for a mere name. */
  readonly plantFiles: readonly (readonly PlantFile[])[];
}

/** What is the same for every target, made once. */
export class Stock {
  /** The recipe's own first. */
  readonly seasons: readonly Season[];
  private made?: Promise<Assets>;

  constructor(
    readonly flora: Flora,
    private readonly plan: Plan,
    private readonly session: Session,
  ) {
    this.seasons = [...new Set([plan.recipe.season, ...plan.recipe.targets.seasons])];
  }

  /** Has the assets made while the calling thread does long work of its own. */
  async start(): Promise<void> {
    if (this.session.pool.threads === 1) return;
    // A failure is reported when they are asked for.
    this.made ??= this.make(true);
    this.made.catch(() => undefined);
    // Lets the look-ups in the cache end, so that the jobs go out first.
    await new Promise((resolve) => setTimeout(resolve, LOOK_UP_MS));
  }

  assets(): Promise<Assets> {
    this.made ??= this.make(false);
    return this.made;
  }

  private async make(isBackground: boolean): Promise<Assets> {
    const { seasons, session } = this;
    const size = this.plan.recipe.targets.textureSize;
    const painting = PAINT_LAYERS.map((layer) => session.pool.run(textureJob, { layer, size }, isBackground));
    const growing = this.flora.plants.map((plant) =>
      Promise.all(
        (plant.model ? seasons.slice(0, 1) : seasons).map((season) =>
          plantFileOf(plant, season, session, isBackground),
        ),
      ).then(
        (files) => {
          session.signal?.throwIfAborted();
          return files.filter((file) => file !== undefined);
        },
        (error) =>
          Promise.reject(plant.model ? new InputError(`scatter.assets.${plant.name}: ${messageOf(error)}`) : error),
      ),
    );
    const [textures, plantFiles] = await Promise.all([Promise.all(painting), Promise.all(growing)]);
    return { textures, plantFiles };
  }
}
