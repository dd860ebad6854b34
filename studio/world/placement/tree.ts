// Classes hold groups, and groups hold assets. Each hands its rules down.
import { computed, type ReadonlySignal, type Signal, signal } from '@preact/signals';
import {
  type AssetRecipe,
  type Catalogue,
  closedUp,
  compileScatter,
  defaultPlacement,
  findName,
  isForeign,
  knownKind,
  RULE_LEVELS,
  type RuleLevel,
  type Surroundings,
  standInsOf,
  surroundingsOf,
  variantCount,
  withStandIns,
} from 'verdure/internal';
import { listSpecies } from 'verdure/plants';
import { recipe } from '../../state/recipe.js';

export interface RuleNode {
  readonly level: RuleLevel;
  readonly name: string;
  readonly parent?: RuleNode;
  /** What Verdure gives it, under the recipe's keys. Undefined for one of the user's own. */
  readonly standard?: AssetRecipe;
  /** What the recipe gives it. */
  readonly own?: AssetRecipe & { readonly abundance?: number };
  /** Whether it belongs to another flora, and so is placed only if the recipe names it. */
  readonly isForeign: boolean;
  /** The two together. */
  readonly traits: AssetRecipe;
}

/** The node whose rules are open. */
export const opened: Signal<Pick<RuleNode, 'level' | 'name'> | null> = signal(null);

export const SPECIES: readonly string[] = listSpecies().map(({ name }) => name);

/** The placement as it would be with everything switched on. */
export const surroundings: ReadonlySignal<Surroundings | undefined> = computed(() => {
  const { checked } = recipe.value;
  const switchedOn = (level: RuleLevel): [RuleLevel, object] => [
    level,
    Object.fromEntries(Object.entries(checked.scatter[level]).map(([name, own]) => [name, { ...own, enabled: true }])),
  ];
  const scatter = { ...checked.scatter, flora: 'mixed' as const, ...Object.fromEntries(RULE_LEVELS.map(switchedOn)) };
  const catalogue = catalogueOf({ ...checked, scatter }) ?? catalogueOf(checked);
  return catalogue && surroundingsOf(checked, catalogue);
});

/** Every class, group and asset, with those that are switched off. */
export const nodes: ReadonlySignal<readonly RuleNode[]> = computed(() => {
  const { scatter, biomes } = recipe.value.checked;
  const standIns = standInsOf(biomes);
  const all: RuleNode[] = [];
  const find = (level: RuleLevel, name: string | undefined): RuleNode | undefined =>
    all.find((node) => node.level === level && name !== undefined && findName(name, [node.name]));
  // The catalogue knows which class suits a species.
  const entries = surroundings.value?.catalogue.entries ?? [];
  for (const level of RULE_LEVELS) {
    const standards: Record<string, AssetRecipe> =
      scatter.defaults || level === 'classes' ? withStandIns(defaultPlacement()[level], standIns) : {};
    const own = Object.entries(scatter[level]).map(([name, traits]) => [
      findName(name, Object.keys(standards)) ?? name,
      traits,
    ]);
    const owns: Record<string, AssetRecipe> = Object.fromEntries(own);
    for (const name of new Set([...Object.keys(standards), ...Object.keys(owns)])) {
      const standard = Object.hasOwn(standards, name) ? standards[name] : undefined;
      const traits = { ...standard, ...owns[name] };
      const placed = (level === 'assets' && entries.find((entry) => entry.name === name)) || traits;
      const parent = find('groups', placed.group) ?? find('classes', placed.class ?? 'landmarks');
      const foreign = level === 'assets' && standard !== undefined && isForeign(name, scatter.flora);
      all.push({
        level,
        name,
        standard,
        own: owns[name],
        isForeign: foreign,
        traits,
        parent: level === 'classes' ? undefined : parent,
      });
    }
  }
  return all;
});

function catalogueOf(checked: Parameters<typeof compileScatter>[0]): Catalogue | undefined {
  try {
    return compileScatter(checked, (_, species) => knownKind(species) ?? 'flower').catalogue;
  } catch {
    return undefined;
  }
}

export function childNodes(parent: RuleNode | undefined): RuleNode[] {
  return nodes.value.filter((node) => node.parent === parent);
}

export function assetsUnder(node: RuleNode): string[] {
  return node.level === 'assets' ? [node.name] : childNodes(node).flatMap(assetsUnder);
}

/** A node, after its class and its group. */
function lineOf(node: RuleNode): RuleNode[] {
  return [...(node.parent ? lineOf(node.parent) : []), node];
}

export function isPlaced(node: RuleNode): boolean {
  return lineOf(node).every(
    ({ traits, own, isForeign }) => traits.enabled !== false && (!isForeign || own !== undefined),
  );
}

/** What a node has in use before the recipe's own keys for it. Rules and abundance are not handed down, but combine. */
export function inherited(node: RuleNode): AssetRecipe {
  const line = lineOf(node);
  const above = line.slice(0, -1);
  const { rules: _, enabled: __, abundance: ___, ...handed } = Object.assign({}, ...above.map(({ traits }) => traits));
  const [kind, group] = above.map(({ name }) => name);
  const all: AssetRecipe = { ...handed, ...node.standard, class: kind, group };
  const giver = line.findLast((other) => (other === node ? other.standard : other.traits)?.spacing !== undefined);
  const abundance = line.reduce((product, { own }) => product * (own?.abundance ?? 1), 1);
  if (all.spacing && (giver === node || giver?.own?.spacing === undefined))
    all.spacing = Number(closedUp(all.spacing, abundance).toPrecision(3));
  return { variants: variantCount(node.traits.drift ?? all.drift), ...all };
}

/** A name for a new asset that no class, group or asset has. */
export function freeName(wanted: string): string {
  const taken = nodes.peek().map(({ name }) => name);
  for (let copy = 1; ; copy++) {
    const name = copy === 1 ? wanted : `${wanted}-${copy}`;
    if (!findName(name, taken)) return name;
  }
}
