import {
  DataArrayTexture,
  DataTexture,
  FloatType,
  Group,
  LinearFilter,
  LinearMipmapLinearFilter,
  RGBAFormat,
  SRGBColorSpace,
  type Texture,
  Vector3,
} from 'three';
import { InputError, messageOf } from '../core/errors.js';
import { clamp } from '../core/maths.js';
import { growPlant, type PlantModel } from '../plants/model.js';
import type { Lod, Season } from '../plants/options.js';
import type { Job } from './loader.js';
import { PlantBatch } from './plant-batch.js';
import type { ProvidedAsset, WorldProvider } from './provider.js';
import type { SharedUniforms } from './uniforms.js';

const PICTURE_SIDE = 256;
const PICTURE_BYTES = 4 * PICTURE_SIDE * PICTURE_SIDE;
const STAND_INS = new Map(Object.entries({ trees: 'oak', shrubs: 'hazel', flowers: 'daisy', grass: 'meadow-grass' }));
/** The triangles of a mesh that can be drawn as far as a plant's are. */
const LIGHT_MESH = 1500;

/** One model of an asset, which is grown when it is first wanted and again in each new season. */
interface Stock {
  readonly asset: number;
  readonly variant: number;
  readonly lod: Lod;
  season?: Season;
  batch?: PlantBatch;
  layer?: number;
}

/** The meshes and pictures of a world's assets. */
export class Nursery extends Group {
  /** For each asset: its picture's layer, height and radius, and the distance within which it is drawn as a mesh. */
  readonly table: Float32Array;
  readonly uniforms: {
    assetMap: { value: Texture };
    pictureMap: { value: Texture | null };
    meshEye: { value: Vector3 };
  };
  /** For each asset, a factor on how far its mesh is drawn: a user's model has one level, however heavy. */
  readonly lightness: number[];
  /** Rises with each model that is grown. */
  growths = 0;
  private readonly stocks = new Map<number, Stock>();
  private readonly wanted = new Set<Stock>();
  private pictures = new Uint8Array(0);
  private hung = 0;
  private disposed = false;

  constructor(
    readonly assets: readonly ProvidedAsset[],
    private readonly shared: SharedUniforms,
  ) {
    super();
    this.lightness = assets.map(() => 1);
    this.table = new Float32Array(4 * assets.length);
    const assetMap = new DataTexture(this.table, assets.length, 1, RGBAFormat, FloatType);
    this.uniforms = { assetMap: { value: assetMap }, pictureMap: { value: null }, meshEye: { value: new Vector3() } };
  }

  /** Notes that a model is needed, and returns its meshes if they are there. Level 3 is the picture. */
  want(asset: number, variant: number, level: Lod): PlantBatch | undefined {
    const lod = this.assets[asset].model && level < 3 ? 0 : level;
    const key = 4 * (256 * asset + variant) + lod;
    let stock = this.stocks.get(key);
    if (!stock) {
      stock = { asset, variant, lod };
      this.stocks.set(key, stock);
    }
    this.wanted.add(stock);
    return stock.batch;
  }

  /** Shows the copies that were pushed, and forgets the wishes of the round before. */
  commit(origin: Vector3): Stock[] {
    for (const { batch } of this.stocks.values())
      for (const copies of batch ? [...batch.seen, ...batch.casters] : []) copies.commit(origin);
    this.uniforms.assetMap.value.needsUpdate = true;
    const wanted = [...this.wanted];
    this.wanted.clear();
    return wanted;
  }

  jobs(wanted: readonly Stock[], season: Season, provider: WorldProvider): Job[] {
    return wanted
      .filter((stock) => stock.season !== season)
      .map((stock) => ({ subject: stock, urgency: 5 + stock.lod, run: () => this.grow(stock, season, provider) }));
  }

  override dispose(): void {
    this.disposed = true;
    for (const { batch } of this.stocks.values()) batch?.dispose();
    this.uniforms.assetMap.value.dispose();
    this.uniforms.pictureMap.value?.dispose();
  }

  private async grow(stock: Stock, season: Season, provider: WorldProvider): Promise<void> {
    const model = await this.modelOf(stock, season, provider);
    if (this.disposed) return;
    if (stock.lod === 3) {
      this.hang(stock, model);
    } else {
      stock.batch?.dispose();
      stock.batch = new PlantBatch(model, this.shared);
      this.add(stock.batch);
    }
    stock.season = season;
    this.growths++;
  }

  private async modelOf(
    { asset: index, variant, lod }: Stock,
    season: Season,
    provider: WorldProvider,
  ): Promise<PlantModel> {
    const asset = this.assets[index];
    if (asset.model) {
      const { modelOfGlb } = await import('./glb-model.js');
      const model = await modelOfGlb(asset.name, asset.model, lod === 3).catch((error) => {
        throw new InputError(`the model of ${asset.name} cannot be shown: ${messageOf(error)}`);
      });
      if (lod < 3) this.lightness[index] = clamp(Math.sqrt((3 * LIGHT_MESH) / model.geometry.indices.length), 0.15, 1);
      return model;
    }
    const own = asset.variants[variant];
    const { plant, seed } = own ?? { plant: STAND_INS.get(asset.class) ?? 'boulder', seed: 1 };
    const options = { seed, season, lod };
    const grown = await (provider.grow ? provider.grow(plant, options) : growPlant(plant, options));
    return own || STAND_INS.has(asset.class) ? grown : widened(grown, asset.footprint || 1);
  }

  private hang(stock: Stock, { materials, height, radius }: PlantModel): void {
    const { pictureMap } = this.uniforms;
    stock.layer ??= this.hung++;
    if (!pictureMap.value || this.hung * PICTURE_BYTES > this.pictures.length) {
      const room = Math.min(this.assets.length, this.hung + 11);
      const pictures = new Uint8Array(room * PICTURE_BYTES);
      pictures.set(this.pictures);
      this.pictures = pictures;
      pictureMap.value?.dispose();
      const filters = { minFilter: LinearMipmapLinearFilter, magFilter: LinearFilter, generateMipmaps: true };
      const texture = new DataArrayTexture(pictures, PICTURE_SIDE, PICTURE_SIDE, room);
      pictureMap.value = Object.assign(texture, filters, { colorSpace: SRGBColorSpace });
    }
    this.pictures.set(materials[0].texture.pixels, stock.layer * PICTURE_BYTES);
    pictureMap.value.needsUpdate = true;
    this.table.set([stock.layer, 1.03 * height, 1.03 * radius], 4 * stock.asset);
  }
}

function widened(model: PlantModel, radius: number): PlantModel {
  const factor = radius / model.radius;
  const geometry = { ...model.geometry, positions: model.geometry.positions.map((metres) => metres * factor) };
  return { ...model, geometry, height: model.height * factor, radius: model.radius * factor };
}
