import { parse } from 'yaml';
import { didYouMean } from '../core/errors.js';
import { texts } from '../core/generated/scatter-presets.js';
import { fold } from '../core/text.js';
import type { PlantKind } from '../plants/genes/genome.js';
import { listSpecies, speciesName } from '../plants/species.js';
import {
  type AssetRecipe,
  DNA_PATH,
  type PlacementRecipe,
  type PlacementRule,
  placementSchema,
  ScatterFault,
  type Traits,
} from './schema.js';

export type RulePath = readonly (string | number)[];
/** Pairs of a recipe's own biome and the default one of the same climate. */
export type StandIns = readonly (readonly [string, string])[];
export const RULE_LEVELS = ['classes', 'groups', 'assets'] as const;
export type RuleLevel = (typeof RULE_LEVELS)[number];

/** A rule, with where it is written. All the assets that inherit it hold the same object. */
export interface PlacedRule extends PlacementRule {
  readonly place: RulePath;
}

/** An asset with all that it inherits. */
export interface AssetEntry extends Omit<AssetRecipe, 'rules'> {
  readonly name: string;
  readonly class: string;
  readonly rules: readonly PlacedRule[];
  /** Its class's times its group's. */
  readonly abundance: number;
  /** The class, group or asset that gives each trait. */
  readonly givers: Partial<Record<keyof Traits, RulePath>>;
}

export interface AssetClass {
  readonly name: string;
  readonly groundCover: boolean;
}

export interface Catalogue {
  /** From large to small; only those with assets. */
  readonly classes: readonly AssetClass[];
  /** With those that have none. */
  readonly classNames: readonly string[];
  /** By class. */
  readonly entries: readonly AssetEntry[];
  /** The entries that an asset's, group's or class's name stands for. */
  named(name: string, place: RulePath): number[];
}

export const BY_BIOME = ['biomes', 'density', 'weight'] as const;
export const MAX_ASSETS: number = 400;
const MAX_CLASSES = 24;
const CLASS_OF_KIND: Record<PlantKind, string> = {
  broadleaf: 'trees',
  conifer: 'trees',
  palm: 'trees',
  rock: 'rocks',
  shrub: 'shrubs',
  cactus: 'shrubs',
  flower: 'flowers',
  grass: 'grass',
  reed: 'grass',
  fern: 'grass',
};

const TREES: readonly PlantKind[] = ['broadleaf', 'conifer'];

let parsedDefaults: PlacementRecipe | undefined;

/** The classes, groups and assets that a recipe's own are laid over. */
export function defaultPlacement(): PlacementRecipe {
  parsedDefaults ??= placementSchema.parse(parse(texts.defaults));
  return parsedDefaults;
}

let parsedFloras: Record<string, string[]> | undefined;

/** Whether a default asset grows only in another flora. */
export function isForeign(asset: string, flora: PlacementRecipe['flora']): boolean {
  parsedFloras ??= parse(texts.floras) as Record<string, string[]>;
  return flora !== 'mixed' && Object.entries(parsedFloras).some(([name, own]) => name !== flora && own.includes(asset));
}

export function findName(given: string, names: readonly string[]): string | undefined {
  return names.find((name) => name === given) ?? names.find((name) => fold(name) === fold(given));
}

/** Gives each of the recipe's own biomes the default plants of the biome that it stands in for. */
export function withStandIns<Node extends Traits>(
  nodes: Record<string, Node>,
  standIns: StandIns,
): Record<string, Node> {
  const extend = (given: unknown): unknown => {
    if (Array.isArray(given))
      return [...given, ...standIns.filter(([, like]) => given.includes(like)).map(([name]) => name)];
    if (typeof given !== 'object') return given;
    const amounts = given as Record<string, number>;
    return { ...amounts, ...Object.fromEntries(standIns.map(([name, like]) => [name, amounts[like] ?? 0])) };
  };
  const extendNode = (node: Node): unknown =>
    Object.fromEntries(
      Object.entries(node).map(([key, given]) => [key, BY_BIOME.includes(key as 'biomes') ? extend(given) : given]),
    );
  return Object.fromEntries(Object.entries(nodes).map(([name, node]) => [name, extendNode(node) as Node]));
}

function overlay<Node extends object>(under: Record<string, Node>, over: Record<string, Node>): Map<string, Node> {
  const nodes = new Map(Object.entries(under));
  for (const [given, node] of Object.entries(over)) {
    const name = findName(given, Object.keys(under)) ?? given;
    // Naming an asset's model or species replaces whichever it had.
    const { species: _, ...rest } = (nodes.get(name) ?? {}) as AssetRecipe;
    nodes.set(name, { ...('model' in node || 'external' in node ? rest : nodes.get(name)), ...node });
  }
  return nodes;
}

function lookUp(given: string, names: readonly string[], what: string, place: RulePath): string {
  const name = findName(given, names);
  if (name === undefined) throw new ScatterFault(place, `unknown ${what} "${given}".${didYouMean(given, names)}`);
  return name;
}

/** Whether `species` names a DNA file rather than a species that ships. */
export function isDnaPath(species: string): boolean {
  return DNA_PATH.test(species);
}

/** The species of an asset, as a name, a path or DNA; undefined for a model or a mere name. */
function speciesOf(name: string, { species, model, external }: AssetRecipe): AssetRecipe['species'] {
  if ([species, model, external || undefined].filter((given) => given !== undefined).length > 1)
    throw new ScatterFault(['assets', name], 'give only one of species, model and external.');
  if (model !== undefined || external) return undefined;
  if (typeof species === 'object' || (species !== undefined && isDnaPath(species))) return species;
  const known = speciesName(species ?? name);
  if (known) return known;
  const hint = didYouMean(
    species ?? name,
    listSpecies().map((entry) => entry.name),
  );
  if (species !== undefined)
    throw new ScatterFault(['assets', name, 'species'], `unknown species "${species}".${hint}`);
  throw new ScatterFault(
    ['assets', name],
    `unknown asset "${name}".${hint} Give it a species or a model, or write external: true for a name that the engine resolves.`,
  );
}

/** A default spacing at an abundance. Woods are nearly as dense as their spacing allows, so more of them must stand closer. */
export function closedUp(spacing: number, abundance: number): number {
  return spacing / Math.sqrt(Math.max(1, abundance));
}

/** What the recipe itself says of a class, group or asset. */
export function writtenAt(recipe: Pick<PlacementRecipe, RuleLevel>, [level, name]: RulePath): AssetRecipe | undefined {
  const nodes = recipe[level as RuleLevel];
  const given = findName(String(name), Object.keys(nodes));
  return given === undefined ? undefined : nodes[given];
}

/** `kindOf` gives the kind of an asset's species, which picks its class where the recipe names none. */
export function buildCatalogue(
  recipe: PlacementRecipe,
  standIns: StandIns,
  kindOf: (asset: string, species: NonNullable<AssetRecipe['species']>) => PlantKind,
): Catalogue {
  const standard = defaultPlacement();
  const classes = overlay(standard.classes, recipe.classes);
  const groups = overlay(recipe.defaults ? withStandIns(standard.groups, standIns) : {}, recipe.groups);
  const assets = overlay(recipe.defaults ? withStandIns(standard.assets, standIns) : {}, recipe.assets);
  if (assets.size > MAX_ASSETS)
    throw new ScatterFault(
      ['assets'],
      `at most ${MAX_ASSETS} are allowed, the default ones included, but there are ${assets.size}.`,
    );
  if (classes.size > MAX_CLASSES)
    throw new ScatterFault(
      ['classes'],
      `at most ${MAX_CLASSES} are allowed, the default ones included, but there are ${classes.size}.`,
    );
  const classNames = [...classes].sort(([, a], [, b]) => (b.size ?? 5) - (a.size ?? 5)).map(([name]) => name);
  for (const [name, group] of groups)
    if (group.class !== undefined) lookUp(group.class, classNames, 'class', ['groups', name, 'class']);

  const placed = new Map<PlacementRule, PlacedRule>();
  const inherit = (
    entry: AssetEntry,
    [level, name, node]: [RuleLevel, string, Traits & { abundance?: number }],
  ): AssetEntry => {
    const rules = (node.rules ?? []).map((rule, index) => {
      if (!placed.has(rule)) placed.set(rule, { ...rule, place: [level, name, 'rules', index] });
      return placed.get(rule) as PlacedRule;
    });
    const givers = Object.fromEntries(Object.keys(node).map((key) => [key, [level, name]]));
    const enabled = entry.enabled !== false && node.enabled !== false;
    return {
      ...entry,
      ...node,
      enabled,
      abundance: entry.abundance * (node.abundance ?? 1),
      rules: [...entry.rules, ...rules],
      givers: { ...entry.givers, ...givers },
    };
  };
  const resolve = ([name, asset]: [string, AssetRecipe]): AssetEntry => {
    const species = speciesOf(name, asset);
    const own = writtenAt(recipe, ['assets', name]);
    // A default asset that the recipe moves to another class leaves its default group.
    const wanted = own?.class !== undefined ? own.group : asset.group;
    const group =
      wanted === undefined ? undefined : lookUp(wanted, [...groups.keys()], 'group', ['assets', name, 'group']);
    const groupNode = group === undefined ? undefined : groups.get(group);
    const fitting = (): string => (species === undefined ? 'landmarks' : CLASS_OF_KIND[kindOf(name, species)]);
    const className = lookUp(asset.class ?? groupNode?.class ?? fitting(), classNames, 'class', [
      'assets',
      name,
      'class',
    ]);
    const line: [RuleLevel, string, Traits][] = [
      ['classes', className, classes.get(className) as Traits],
      ['assets', name, asset],
    ];
    if (groupNode) line.splice(1, 0, ['groups', group as string, groupNode]);
    const entry = line.reduce(inherit, { name, class: className, abundance: 1, rules: [], givers: {} });
    const { spacing, abundance, givers } = entry;
    const isGiven = givers.spacing && writtenAt(recipe, givers.spacing)?.spacing !== undefined;
    const hasAges =
      (entry.ages ?? entry.crowding) !== undefined && species !== undefined && TREES.includes(kindOf(name, species));
    return {
      ...entry,
      ...(!hasAges && { ages: undefined, crowding: undefined }),
      // It stays in the catalogue, since a locked area may hold some.
      ...(!own && isForeign(name, recipe.flora) && { weight: 0 }),
      spacing: spacing === undefined || isGiven ? spacing : closedUp(spacing, abundance),
      species,
      group,
      class: className,
    };
  };
  const entries = [...assets]
    .map(resolve)
    .filter((entry) => entry.enabled)
    .sort((a, b) => classNames.indexOf(a.class) - classNames.indexOf(b.class));

  const allNames = [...assets.keys(), ...groups.keys(), ...classNames];
  return {
    classes: classNames
      .filter((name) => entries.some((entry) => entry.class === name))
      .map((name) => ({ name, groundCover: classes.get(name)?.groundCover ?? false })),
    classNames,
    entries,
    named(given: string, place: RulePath): number[] {
      const name = lookUp(given, allNames, 'asset, group or class', place);
      return entries.flatMap((entry, index) => ([entry.name, entry.group, entry.class].includes(name) ? [index] : []));
    },
  };
}
