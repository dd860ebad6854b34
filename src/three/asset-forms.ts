import { isDead, type TreeForm } from '../plants/options.js';
import { speciesName, writtenSpecies } from '../plants/species.js';
import type { Variant } from '../scatter/variants.js';
import type { ProvidedAsset } from './provider.js';

/** The variants of an asset that have one outline, and so share an impostor. */
export interface AssetForm {
  readonly asset: ProvidedAsset;
  readonly variants: Variant[];
  /** Whether it is a living tree of a closed wood. */
  readonly isCrowded: boolean;
  /** Whether it lies on the slope instead of standing upright. */
  readonly lies: boolean;
  /** A factor on how far its meshes are drawn. Dead wood has few triangles, and saplings stand at eye level. */
  readonly reach: number;
  /** Radii in metres: of what stops a walker, and of a base that cannot follow the slope, which is 0 for what is grown. */
  readonly footprint: number;
  readonly rigidBase: number;
}

const REACHES: Record<TreeForm, number> = { mature: 1, veteran: 1, sapling: 1.6, snag: 0.8, log: 1.3, stump: 2 };

const STONE_REACH = 1.5;

function isStone({ plant }: Variant): boolean {
  // A name that is no species is reported when it is grown.
  const name = typeof plant === 'string' && speciesName(plant);
  const dna = typeof plant === 'string' ? name && writtenSpecies(name) : plant;
  return Boolean(dna && dna.kind === 'rock');
}

function formOf(asset: ProvidedAsset, first?: Variant): AssetForm {
  const { model, footprint = 0 } = asset;
  const { form, crowding = 0 } = first ?? {};
  const isGrown = !model && first !== undefined;
  return {
    asset,
    variants: [],
    isCrowded: crowding > 0.5 && !isDead(form),
    lies: isGrown && (form === 'log' || isStone(first)),
    reach: isGrown && isStone(first) ? STONE_REACH : REACHES[form ?? 'mature'],
    footprint: form === 'sapling' || form === 'log' ? 0 : footprint,
    rigidBase: isGrown ? 0 : footprint,
  };
}

/** Sorts the variants of a world's assets by form. */
export class AssetForms {
  readonly all: AssetForm[] = [];
  /** By asset and variant: its form, and its rank among that form's variants. */
  private readonly places: { form: number; rank: number }[][];

  constructor(assets: readonly ProvidedAsset[]) {
    this.places = assets.map((asset) => {
      if (asset.variants.length === 0) return [{ form: this.all.push(formOf(asset)) - 1, rank: 0 }];
      const known = new Map<string, number>();
      return asset.variants.map((variant) => {
        const outline = `${variant.form} ${variant.crowding}`;
        const form = known.get(outline) ?? this.all.push(formOf(asset, variant)) - 1;
        known.set(outline, form);
        return { form, rank: this.all[form].variants.push(variant) - 1 };
      });
    });
  }

  get assetCount(): number {
    return this.places.length;
  }

  placeOf(asset: number, variant: number): { form: number; rank: number } {
    return this.places[asset][variant % this.places[asset].length];
  }
}
