import { DataTexture, FloatType, Group, RGBAFormat, type Texture, Vector3 } from 'three';
import { InputError, messageOf } from '../core/errors.js';
import { clamp } from '../core/maths.js';
import { type Impostor, impostorOf } from '../plants/impostor.js';
import { growPlant, type PlantModel } from '../plants/model.js';
import type { Lod, Season } from '../plants/options.js';
import { AssetForms } from './asset-forms.js';
import { ImpostorAtlas } from './impostor-atlas.js';
import type { LoadTask } from './loader.js';
import { PlantBatch } from './plant-batch.js';
import { SharedTextures } from './plant-texture.js';
import type { ProvidedAsset, WorldProvider } from './provider.js';
import { type TierName, tierOf } from './tiers.js';
import type { SharedUniforms } from './uniforms.js';

const STAND_INS = new Map(Object.entries({ trees: 'oak', shrubs: 'hazel', flowers: 'daisy', grass: 'meadow-grass' }));
/** The triangles of a mesh that can be drawn as far as a plant's are. */
const LIGHT_MESH = 1500;

/** One model of an asset, which is grown when it is first wanted and again in each new season. */
interface MeshSlot {
  readonly form: number;
  /** Among those of its form. */
  readonly variant: number;
  readonly lod: Lod;
  season?: Season;
  batch?: PlantBatch;
  layer?: number;
}

/** The meshes and impostors of a world's assets. */
export class AssetMeshes extends Group {
  /** For each form: its impostor's layer, height and radius, and the distance within which it is drawn as a mesh. */
  readonly table: Float32Array;
  readonly uniforms: { assetMap: { value: Texture }; meshEye: { value: Vector3 } };
  readonly atlases: Readonly<Record<TierName, ImpostorAtlas>> = {
    tall: new ImpostorAtlas(128),
    middling: new ImpostorAtlas(64),
    low: new ImpostorAtlas(64),
  };
  readonly forms: AssetForms;
  /** For each form, a factor on how far its mesh is drawn: a user's model has one level, however heavy. */
  readonly lightness: number[];
  /** Rises with each model that is grown. */
  growths = 0;
  private readonly meshSlots = new Map<number, MeshSlot>();
  private readonly wanted = new Set<MeshSlot>();
  private readonly textures = new SharedTextures();
  private disposed = false;

  constructor(
    readonly assets: readonly ProvidedAsset[],
    private readonly shared: SharedUniforms,
  ) {
    super();
    this.forms = new AssetForms(assets);
    const { length } = this.forms.all;
    this.lightness = this.forms.all.map(({ reach }) => reach);
    this.table = new Float32Array(4 * length);
    const assetMap = new DataTexture(this.table, length, 1, RGBAFormat, FloatType);
    this.uniforms = { assetMap: { value: assetMap }, meshEye: { value: new Vector3() } };
  }

  /** Notes that a model is needed, and returns its meshes if they are there. Level 3 is the impostor. */
  want(form: number, variant: number, level: Lod): PlantBatch | undefined {
    const lod = this.forms.all[form].asset.model && level < 3 ? 0 : level;
    const key = 4 * (256 * form + variant) + lod;
    let meshSlot = this.meshSlots.get(key);
    if (!meshSlot) {
      meshSlot = { form, variant, lod };
      this.meshSlots.set(key, meshSlot);
    }
    this.wanted.add(meshSlot);
    return meshSlot.batch;
  }

  /** Shows the copies that were pushed, and forgets the wishes of the round before. */
  commit(origin: Vector3): MeshSlot[] {
    for (const { batch } of this.meshSlots.values())
      for (const copies of batch ? [...batch.seen, ...batch.casters] : []) copies.commit(origin);
    this.uniforms.assetMap.value.needsUpdate = true;
    const wanted = [...this.wanted];
    this.wanted.clear();
    return wanted;
  }

  jobs(wanted: readonly MeshSlot[], season: Season, provider: WorldProvider): LoadTask[] {
    return wanted
      .filter((meshSlot) => meshSlot.season !== season)
      .map((meshSlot) => ({
        subject: meshSlot,
        urgency: 5 + meshSlot.lod,
        run: () => this.grow(meshSlot, season, provider),
      }));
  }

  override dispose(): void {
    this.disposed = true;
    for (const { batch } of this.meshSlots.values()) batch?.dispose();
    this.uniforms.assetMap.value.dispose();
    for (const atlas of Object.values(this.atlases)) atlas.dispose();
  }

  private async grow(meshSlot: MeshSlot, season: Season, provider: WorldProvider): Promise<void> {
    const model = await this.modelOf(meshSlot, season, provider);
    if (this.disposed) return;
    if (meshSlot.lod === 3) {
      const impostor = model.impostor as Impostor;
      meshSlot.layer = this.atlasOf(meshSlot).put(impostor, meshSlot.layer);
      this.table.set([meshSlot.layer, impostor.height, impostor.radius], 4 * meshSlot.form);
    } else {
      const { variants } = this.forms.all[meshSlot.form];
      // Individuals of one species, in any form, are painted alike.
      const painting = JSON.stringify([variants[meshSlot.variant]?.plant ?? meshSlot.form, meshSlot.lod, season]);
      meshSlot.batch?.dispose();
      const textures = this.textures.borrow(painting, model.materials);
      meshSlot.batch = new PlantBatch(model, textures, meshSlot.lod, this.shared);
      this.add(meshSlot.batch);
    }
    meshSlot.season = season;
    this.growths++;
  }

  private atlasOf({ form }: MeshSlot): ImpostorAtlas {
    return this.atlases[tierOf(this.forms.all[form].asset.class, this.assets)];
  }

  private async modelOf(meshSlot: MeshSlot, season: Season, provider: WorldProvider): Promise<PlantModel> {
    const { form, variant, lod } = meshSlot;
    const { asset, variants } = this.forms.all[form];
    const impostor = lod === 3 ? this.atlasOf(meshSlot).side : undefined;
    const pictured = (model: PlantModel): PlantModel =>
      impostor ? { ...model, impostor: impostorOf(model, impostor) } : model;
    if (asset.model) {
      const { modelOfGlb } = await import('./glb-model.js');
      const model = await modelOfGlb(asset.name, asset.model).catch((error) => {
        throw new InputError(`the model of ${asset.name} cannot be shown: ${messageOf(error)}`);
      });
      this.lightness[form] = clamp(Math.sqrt((3 * LIGHT_MESH) / model.geometry.indices.length), 0.15, 1);
      return pictured(model);
    }
    const own = variants[variant];
    const { plant, ...individual } = own ?? { plant: STAND_INS.get(asset.class) ?? 'boulder', seed: 1 };
    // An impostor's pictures are too small to need the finest mesh.
    const options = { ...individual, season, lod: impostor ? 1 : lod, impostor } as const;
    const grown = await (provider.grow ? provider.grow(plant, options) : growPlant(plant, options));
    return own || STAND_INS.has(asset.class) ? grown : pictured(widened(grown, asset.footprint || 1));
  }
}

function widened(model: PlantModel, radius: number): PlantModel {
  const factor = radius / model.radius;
  const geometry = { ...model.geometry, positions: model.geometry.positions.map((metres) => metres * factor) };
  return { ...model, geometry, height: model.height * factor, radius: model.radius * factor };
}
