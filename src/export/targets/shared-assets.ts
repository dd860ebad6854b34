import { labelledError } from '../../core/errors.js';
import type { Job } from '../../core/pool.js';
import { type LayerTexture, type MaterialLook, materialTexture } from '../../materials/layer-textures.js';
import type { Material } from '../../materials/material.js';
import type { Season } from '../../plants/options.js';
import type { Plan } from '../../world/plan/plan.js';
import type { Session } from '../../world/session.js';
import { type PlantFile, plantFileOf } from './plant-meshes.js';
import type { Plant, TargetPlants } from './target-plants.js';
import type { WaterLook } from './water-look.js';

export const textureJob: Job<{ look: MaterialLook; size: number }, LayerTexture> = {
  name: 'texture',
  run: ({ look, size }) => materialTexture(look, size),
};

/** A default's colour is that of its ground from above, treetops and all, so its texture keeps the colour that it has underfoot. */
function lookOf({ name, isNatural, texture, maps, colour, roughness, tileSize }: Material): MaterialLook {
  return { texture, maps, roughness, tileSize, ...(!(isNatural && texture === name) && { colour }) };
}

export interface Assets {
  /** In the order of the materials. */
  readonly textures: readonly LayerTexture[];
  /** By plant and then by season; empty for a mere name. */
  readonly plantFiles: readonly (readonly PlantFile[])[];
}

/** What is the same for every target, made once. */
export class SharedAssets {
  /** The recipe's own first. */
  readonly seasons: readonly Season[];
  private readonly files: Map<Plant, Promise<PlantFile[]>> = new Map();
  private made?: Promise<Assets>;
  private plantsDone: number = 0;

  constructor(
    readonly flora: TargetPlants,
    readonly waterLook: WaterLook,
    private readonly plan: Plan,
    private readonly session: Session,
    /** Takes the share of the plants that are made. It throws if the build is cancelled. */
    private readonly progress: (share: number) => void,
  ) {
    this.seasons = [...new Set([plan.recipe.season, ...plan.recipe.targets.seasons])];
  }

  /** Refuses a user's model that cannot be read. */
  async checkModels(): Promise<void> {
    await Promise.all(this.flora.plants.filter(({ model }) => model).map((plant) => this.filesOf(plant)));
  }

  /** The first call queues the work, so a target with one long job of its own queues that first, and the two overlap. */
  assets(): Promise<Assets> {
    this.made ??= this.make();
    return this.made;
  }

  private async make(): Promise<Assets> {
    const size = this.plan.recipe.targets.textureSize;
    const [textures, plantFiles] = await Promise.all([
      Promise.all(this.plan.materials.map((own) => this.session.pool.run(textureJob, { look: lookOf(own), size }))),
      Promise.all(this.flora.plants.map((plant) => this.filesOf(plant))),
    ]);
    return { textures, plantFiles };
  }

  private filesOf(plant: Plant): Promise<PlantFile[]> {
    const files = this.files.get(plant) ?? this.grow(plant);
    this.files.set(plant, files);
    return files;
  }

  private async grow(plant: Plant): Promise<PlantFile[]> {
    const seasons = plant.model ? this.seasons.slice(0, 1) : this.seasons;
    const files = await Promise.all(seasons.map((season) => plantFileOf(plant, season, this.session))).catch(
      (error) => {
        throw labelledError(['scatter', 'assets', plant.name], error);
      },
    );
    this.progress(++this.plantsDone / this.flora.plants.length);
    return files.filter((file) => file !== undefined);
  }
}
