import { InputError, messageOf } from '../../core/errors.js';
import type { Job } from '../../core/pool.js';
import type { Size } from '../../core/window.js';
import type { Season } from '../../plants/options.js';
import { PAINT_LAYERS, type PaintLayer } from '../../world/biome-types.js';
import { type LayerTexture, layerTexture } from '../../world/layer-textures.js';
import type { Session } from '../../world/pipeline.js';
import type { Plan } from '../../world/plan.js';
import type { Terrain } from '../../world/world-pass.js';
import { type Census, type Flora, gatherFlora } from './flora.js';
import { type PlantFile, plantFileOf } from './plant-meshes.js';

export const textureJob: Job<{ layer: PaintLayer; size: number }, LayerTexture> = {
  name: 'texture',
  run: ({ layer, size }) => layerTexture(layer, size),
};

/** What is the same for every target, made once. */
export interface Stock {
  readonly flora: Flora;
  /** In the order of PAINT_LAYERS. */
  readonly textures: readonly LayerTexture[];
  /** The recipe's own first. */
  readonly seasons: readonly Season[];
  /** By plant and then by season; empty for a mere name. */
  readonly plantFiles: readonly (readonly PlantFile[])[];
}

export async function gatherStock(
  plan: Plan,
  terrain: Terrain,
  size: Size,
  census: Census,
  session: Session,
  progress: (share: number) => void,
): Promise<Stock> {
  const { recipe } = plan;
  const flora = await gatherFlora(plan, terrain, size, census, session.pool);
  const seasons = [...new Set([recipe.season, ...recipe.targets.seasons])];
  const total = 1 + PAINT_LAYERS.length + flora.plants.length;
  let done = 0;
  const counted = <Result>(result: Result): Result => {
    progress(++done / total);
    return result;
  };
  counted(flora);
  const textures = PAINT_LAYERS.map((layer) =>
    session.pool.run(textureJob, { layer, size: recipe.targets.textureSize }).then(counted),
  );
  const plantFiles = flora.plants.map((plant) =>
    Promise.all(
      (plant.model ? seasons.slice(0, 1) : seasons).map((season) => plantFileOf(plant, season, session)),
    ).then(
      (files) => counted(files.filter((file) => file !== undefined)),
      (error) =>
        Promise.reject(plant.model ? new InputError(`scatter.assets.${plant.name}: ${messageOf(error)}`) : error),
    ),
  );
  const [painted, grown] = await Promise.all([Promise.all(textures), Promise.all(plantFiles)]);
  return { flora, seasons, textures: painted, plantFiles: grown };
}
