import type { RecipePath } from 'verdure';
import {
  type AssetRecipe,
  type BiomeTable,
  BY_BIOME,
  biomeAt,
  climateOf,
  defaultBiomeNames,
  defaultPlacement,
  findName,
  isMapping,
  RULE_LEVELS,
  resolveBiomes,
  standInsOf,
  withStandIns,
} from 'verdure/internal';
import { valueAtPath } from '../../state/values.js';
import type { Draft } from './draft.js';

/** The places in `scatter` that list biomes, or give an amount for each. */
function placesByBiome(draft: Draft): RecipePath[] {
  return RULE_LEVELS.flatMap((level) =>
    draft.names('scatter', level).flatMap((name) => BY_BIOME.map((key) => ['scatter', level, name, key])),
  );
}

/** Sketches and sites need a biome that has a cell, so they pass to the one that took its climate. */
function handOver(draft: Draft, gone: string, heir: string): void {
  const isGone = (name: unknown): boolean => typeof name === 'string' && findName(name, [gone]) !== undefined;
  for (const index of draft.list('sketch').keys()) {
    if (!isGone(draft.at('sketch', index, 'biome'))) continue;
    draft.set(['sketch', index, 'biome'], heir);
    draft.notes.add(`What was painted as ${gone} is now ${heir}, which took its place in the table.`);
  }
  for (const index of draft.list('sites').keys()) {
    const names = draft.list<string>('sites', index, 'biomes');
    if (!names.some(isGone)) continue;
    draft.set(['sites', index, 'biomes'], [...new Set(names.map((name) => (isGone(name) ? heir : name)))]);
    draft.notes.add(`Sites that lay in ${gone} now lie in ${heir}, which took its place in the table.`);
  }
}

/** A new biome gets the default plants of its climate, even where the recipe has its own table for them. */
function plant(draft: Draft, name: string, like: string): void {
  for (const path of placesByBiome(draft)) {
    const [, level, node, key] = path as [string, (typeof RULE_LEVELS)[number], string, (typeof BY_BIOME)[number]];
    const given = draft.at(...path);
    const hasIt = Array.isArray(given) ? given.includes(name) : valueAtPath(given, [name]) !== undefined;
    if (typeof given !== 'object' || hasIt || !findName(node, Object.keys(defaultPlacement()[level]))) continue;
    const extended = withStandIns({ node: { [key]: given } as AssetRecipe }, [[name, like]]).node[key];
    if (valueAtPath(extended, [name]) !== 0) draft.set(path, extended);
  }
}

function forget(draft: Draft, name: string): void {
  for (const path of placesByBiome(draft)) {
    const given = draft.at(...path);
    const isOther = (other: string): boolean => !findName(other, [name]);
    // These stay when empty, as none at all would mean every biome.
    if (Array.isArray(given)) draft.set(path, given.filter(isOther));
    else if (isMapping(given))
      draft.set(path, Object.fromEntries(Object.entries(given).filter(([key]) => isOther(key))));
  }
}

/** Sketches, sites and placement name biomes. One of the user's own keeps its settings while it has no cell. */
export function followBiomes(draft: Draft): void {
  const { biomes } = draft.before;
  const described = draft.names('biomes', 'types');
  const before = resolveBiomes(biomes).table;
  const edits = {
    table: draft.at('biomes', 'table') as BiomeTable | undefined,
    types: Object.fromEntries(described.map((name) => [name, {}])),
  };
  const after = resolveBiomes(edits).table;
  const [had, has] = [before, after].map(({ cells }) => [...new Set(cells.flat())]);
  for (const gone of had.filter((name) => !findName(name, has)))
    handOver(draft, gone, biomeAt(after, ...climateOf(before, gone)));
  for (const [name, like] of standInsOf(edits)) if (!had.includes(name)) plant(draft, name, like);
  const isOwn = (name: string): boolean => !findName(name, defaultBiomeNames());
  for (const name of described.filter(isOwn))
    draft.set(['biomes', 'types', name, 'spare'], has.includes(name) ? undefined : true);
  for (const name of Object.keys(biomes.types).filter(isOwn)) if (!described.includes(name)) forget(draft, name);
}
