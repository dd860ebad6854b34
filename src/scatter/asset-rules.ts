import type { TreeForm } from '../plants/options.js';
import type { Attraction } from './relations.js';

/** What a spot can be asked for. `slope` is rise over run. */
export const MEASURES = [
  'slope',
  'height',
  'temperature',
  'precipitation',
  'moisture',
  'soilDepth',
  'water',
  'freshWater',
  'coast',
  'road',
  'site',
] as const;

export interface Limit {
  /** An index into MEASURES. */
  readonly measure: number;
  readonly least: number;
  readonly greatest: number;
}

/** One asset's rules as plain numbers. */
export interface AssetRules {
  readonly name: string;
  /** An index into the classes. */
  readonly class: number;
  readonly seed: number;
  readonly limits: readonly Limit[];
  /** The temperature at which it gives out; null if it has none. */
  readonly coldest: number | null;
  /** A bit for each of SOIL_TYPES. */
  readonly soils: number;
  /** Pairs of an index into COVERS and its weight; null for any ground. */
  readonly cover: readonly number[] | null;
  /** An index into the masks, or -1. */
  readonly mask: number;
  readonly patches: { readonly seed: number; readonly size: number; readonly depth: number };
  readonly cluster: {
    readonly seed: number;
    readonly radius: number;
    readonly spacing: number;
    readonly coverage: number;
  } | null;
  readonly footprint: number;
  readonly crown: number;
  readonly scale: readonly [number, number];
  readonly shade: readonly [number, number] | null;
  readonly attractions: readonly Attraction[];
  /** Its meshes: one from the open if it has `crowding`, then its `individuals`, then its `ages`. */
  readonly variants: number;
  readonly individuals: number;
  readonly crowding: number;
  readonly ages: readonly { readonly form: TreeForm; readonly share: number }[];
  readonly drifts: boolean;
  readonly levels: boolean;
  readonly facesRoad: boolean;
}

export interface RulesContext {
  /** The recipe's materials beyond the defaults. */
  readonly ownMaterials?: readonly string[];
  readonly seed: number;
  /** The biomes that the world may have. */
  readonly biomes: readonly { readonly id: number; readonly name: string }[];
  /** Every name of a biome that a recipe may use. */
  readonly biomeNames: readonly string[];
}
