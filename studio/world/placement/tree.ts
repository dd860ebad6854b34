// Classes hold groups, and groups hold assets. Each hands its rules down.
import { computed, type ReadonlySignal, type Signal, signal } from '@preact/signals';
import { listSpecies } from '../../../src/plants/species.js';
import { defaultPlacement, findName } from '../../../src/scatter/catalogue.js';
import type { AssetRecipe } from '../../../src/scatter/schema.js';
import { compileScatter, knownKind } from '../../../src/world/scatter-recipe.js';
import { recipe } from '../../state/recipe.js';

export type Level = 'classes' | 'groups' | 'assets';

export interface Node {
  readonly level: Level;
  readonly name: string;
  readonly parent?: Node;
  /** What Verdure gives it, under the recipe's keys. Undefined for one of the user's own. */
  readonly standard?: AssetRecipe;
  /** The two together. */
  readonly traits: AssetRecipe;
}

/** The node whose rules are open. */
export const opened: Signal<Pick<Node, 'level' | 'name'> | null> = signal(null);

export const SPECIES: readonly string[] = listSpecies().map(({ name }) => name);

/** Every class, group and asset, with those that are switched off. */
export const nodes: ReadonlySignal<readonly Node[]> = computed(() => {
  const { checked } = recipe.value;
  const { scatter } = checked;
  const all: Node[] = [];
  const find = (level: Level, name: string | undefined): Node | undefined =>
    all.find((node) => node.level === level && name !== undefined && findName(name, [node.name]));
  // The catalogue knows which class suits a species, but leaves out what is switched off.
  const switchedOn = <Traits>(set: Record<string, Traits>): Record<string, Traits> =>
    Object.fromEntries(Object.entries(set).map(([name, traits]) => [name, { ...traits, enabled: true }]));
  const whole = {
    ...scatter,
    classes: switchedOn(scatter.classes),
    groups: switchedOn(scatter.groups),
    assets: switchedOn(scatter.assets),
  };
  const entries = catalogueOf({ ...checked, scatter: whole }) ?? catalogueOf(checked) ?? [];
  for (const level of ['classes', 'groups', 'assets'] as const) {
    const standards: Record<string, AssetRecipe> =
      scatter.defaults || level === 'classes' ? defaultPlacement()[level] : {};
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
      all.push({ level, name, standard, traits, parent: level === 'classes' ? undefined : parent });
    }
  }
  return all;
});

function catalogueOf(
  checked: Parameters<typeof compileScatter>[0],
): readonly (AssetRecipe & { name: string })[] | undefined {
  try {
    return compileScatter(checked, (_, species) => knownKind(species) ?? 'flower').catalogue.entries as never;
  } catch {
    return undefined;
  }
}

export function childrenOf(parent: Node | undefined): Node[] {
  return nodes.value.filter((node) => node.parent === parent);
}

export function assetsUnder(node: Node): string[] {
  return node.level === 'assets' ? [node.name] : childrenOf(node).flatMap(assetsUnder);
}

/** What a node has before the recipe's own keys for it. Rules are not handed down here, as they add up instead. */
export function inherited({ parent, standard }: Node): AssetRecipe {
  const { rules: _, enabled: __, ...above } = parent ? { ...inherited(parent), ...parent.traits } : ({} as AssetRecipe);
  return { ...above, ...standard };
}

/** A name for a new asset that no class, group or asset has. */
export function freeName(wanted: string): string {
  const taken = nodes.peek().map(({ name }) => name);
  for (let copy = 1; ; copy++) {
    const name = copy === 1 ? wanted : `${wanted}-${copy}`;
    if (!findName(name, taken)) return name;
  }
}
