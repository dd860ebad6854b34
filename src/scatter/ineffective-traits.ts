// Which keys of a class, group or asset change nothing, and why. The recipe's warnings and the studio's controls both ask here.
import {
  type AssetEntry,
  type Catalogue,
  defaultPlacement,
  findName,
  RULE_LEVELS,
  type RuleLevel,
  type RulePath,
  writtenAt,
} from './catalogue.js';
import { amountIn, giverOf, weightIn } from './layers.js';
import { shadeRange } from './relations.js';
import type { PlacementRecipe, Traits } from './schema.js';

export interface Surroundings {
  readonly recipe: PlacementRecipe;
  readonly catalogue: Catalogue;
  /** Those that the table has. */
  readonly biomes: readonly string[];
  readonly hasRoads: boolean;
}

export interface NodeName {
  readonly level: RuleLevel;
  readonly name: string;
}

const NAME_AT = { classes: 'class', groups: 'group', assets: 'name' } as const;
/** These reach every asset under a node, whatever a nearer one says. */
const UNSHADOWED = ['enabled', 'rules', 'abundance', 'size', 'groundCover', 'class', 'group'];

function entriesUnder({ entries }: Catalogue, { level, name }: NodeName): AssetEntry[] {
  return entries.filter((entry) => entry[NAME_AT[level]] === name);
}

/** The assets that take `key` from a node, or would if it had that key. */
export function heirsOf(catalogue: Catalogue, node: NodeName, key: string): AssetEntry[] {
  const isNearer = (giver: RulePath | undefined): boolean =>
    giver !== undefined && RULE_LEVELS.indexOf(giver[0] as RuleLevel) > RULE_LEVELS.indexOf(node.level);
  return entriesUnder(catalogue, node).filter(
    ({ givers }) => UNSHADOWED.includes(key) || !isNearer(givers[key as keyof Traits]),
  );
}

/** The assets that share a density with `entry`, itself included. */
export function sharersOf({ entries }: Catalogue, entry: AssetEntry): AssetEntry[] {
  return entries.filter((other) => giverOf(other).join('/') === giverOf(entry).join('/'));
}

/** Those that live in each biome where `entry` has company. The first of them sets the stands for all. */
function mixesOf({ catalogue, biomes }: Surroundings, entry: AssetEntry): AssetEntry[][] {
  const sharers = sharersOf(catalogue, entry);
  return biomes
    .map((biome) => sharers.filter((other) => weightIn(other, biome) > 0))
    .filter((mix) => mix.length > 1 && mix.includes(entry));
}

function setsStands(surroundings: Surroundings, entry: AssetEntry): boolean {
  return mixesOf(surroundings, entry).some(([first]) => first === entry);
}

function isGroundCover({ catalogue }: Surroundings, entry: AssetEntry): boolean {
  return catalogue.classes.some(({ name, groundCover }) => name === entry.class && groundCover);
}

/** A weight of 0, or one by biome, also says where an asset lives, and so does a number that overrides one. */
function isPlacedByWeight({ recipe }: Surroundings, entry: AssetEntry): boolean {
  const weights = RULE_LEVELS.flatMap((level) =>
    (recipe.defaults ? [recipe, defaultPlacement()] : [recipe]).map(
      (nodes) => writtenAt(nodes, [level, entry[NAME_AT[level]] ?? ''])?.weight,
    ),
  );
  return weights.some((weight) => weight === 0 || typeof weight === 'object');
}

/** Why a key does nothing for one asset that takes it. */
function whyUnread(surroundings: Surroundings, entry: AssetEntry, key: string): string | undefined {
  const { entries, classNames } = surroundings.catalogue;
  const isEarlier = (other: AssetEntry): boolean =>
    other !== entry && classNames.indexOf(other.class) <= classNames.indexOf(entry.class);
  // The catalogue drops these keys from all but trees. Where none is given, the class tells.
  const isTree = entry.class === 'trees' && entry.species !== undefined;
  if ((key === 'variants' || key === 'drift') && entry.species === undefined) return 'only a species has variants';
  if ((key === 'ages' || key === 'crowding') && entry[key] === undefined && (entry.givers[key] || !isTree))
    return 'only a species of tree has it';
  if (key === 'drift' && entry.variants === 1) return 'there is only one variant';
  if (key === 'colour' && isGroundCover(surroundings, entry)) return 'the map does not draw ground cover';
  if (key === 'crown' && isGroundCover(surroundings, entry) && !entries.some(shadeRange))
    return 'no asset has a rule of shade';
  if (key === 'facesRoad' && !surroundings.hasRoads) return 'the recipe has no roads';
  if (key === 'shade' && shadeRange(entry)?.[0] === 0 && !entries.some((other) => other.crown && isEarlier(other)))
    return 'nothing with a crown is placed before it';
  if (key === 'stands' && !setsStands(surroundings, entry))
    return mixesOf(surroundings, entry).length > 0
      ? 'assets that share a density take their stands from the first of them; set it where the density is set'
      : 'it shares its density with no other asset';
  if (key === 'patchSize' && !entry.patchiness && !(entry.stands && setsStands(surroundings, entry)))
    return 'it has no patchiness, and sets no stands';
  return undefined;
}

/** Why `key` of a node changes nothing; undefined if it has an effect. */
export function whyIneffective(surroundings: Surroundings, node: NodeName, key: string): string | undefined {
  const { catalogue } = surroundings;
  if (entriesUnder(catalogue, node).length === 0)
    return node.level === 'assets' ? 'the asset is switched off' : 'no asset in it is switched on';
  const heirs = heirsOf(catalogue, node, key);
  if (heirs.length === 0) {
    const instead = key === 'density' ? '; abundance scales them all' : '';
    return `every asset in it has a nearer ${key}, its own or its group's${instead}`;
  }
  if (key === 'weight') {
    const isEven = heirs.every((heir) => !isPlacedByWeight(surroundings, heir));
    const isAlone = heirs.every((heir) => sharersOf(catalogue, heir).every((other) => heirs.includes(other)));
    return isEven && isAlone ? 'no asset of another weight shares its density' : undefined;
  }
  const reasons = heirs.map((heir) => whyUnread(surroundings, heir, key));
  return reasons.every(Boolean) ? reasons[0] : undefined;
}

/** Why a node's density or weight in one biome changes nothing. */
export function whyIneffectiveIn(
  { catalogue, biomes }: Surroundings,
  node: NodeName,
  key: 'density' | 'weight',
  biome: string,
): string | undefined {
  if (!findName(biome, biomes)) return 'the table of biomes has no cell for it';
  const livesThere = (entry: AssetEntry): boolean =>
    key === 'density'
      ? weightIn(entry, biome) > 0
      : weightIn({ ...entry, weight: 1 }, biome) > 0 && amountIn(entry.density, biome) !== 0;
  if (heirsOf(catalogue, node, key).some(livesThere)) return undefined;
  return key === 'density'
    ? 'none of the assets that share this density lives in that biome'
    : 'its biomes or its density keep it out of that biome';
}
