import { seedFor } from '../core/hash.js';
import type { RulesContext } from './asset-rules.js';
import { type AssetEntry, type Catalogue, findName, type RulePath } from './catalogue.js';
import { dartsFor, reachable } from './packing.js';
import type { Relations } from './relations.js';
import { ScatterFault } from './schema.js';

/** The assets that share a density in one biome. */
export interface Mix {
  /** The class, group or asset that gives the density. */
  readonly giver: RulePath;
  readonly members: readonly number[];
  /** Each member's part; they sum to 1. */
  readonly weights: readonly number[];
  /** Both a square metre: what the recipe asks, and what of it the spacing has room for. */
  readonly asked: number;
  readonly density: number;
  /** The chance that a cell gets a dart, at evenly spaced shares of the density from none to all. */
  readonly chances: readonly number[];
  /** Whether the members have the same cover, mask, patches and clusters. */
  readonly isUniform: boolean;
  readonly stands: { readonly seed: number; readonly size: number; readonly strength: number };
}

/** Assets of one class that are thrown together, one dart to each cell of a lattice. */
export interface ScatterLayer {
  readonly class: number;
  readonly seed: number;
  /** The side of a cell, in metres. */
  readonly cell: number;
  readonly assets: readonly number[];
  /** By biome id. */
  readonly mixes: readonly (readonly Mix[])[];
}

export const HECTARE: number = 10_000;
export const CHANCE_STEPS: number = 16;
/** Assets whose reach is this many times shorter get a finer lattice of their own. */
const TIER = 4;
/** A dart looks this many cells of its own lattice away at most. */
const FURTHEST = 48;

const PATTERN_KEYS = ['cover', 'mask', 'patchiness', 'patchSize', 'cluster'] as const;

type Draft = Omit<Mix, 'chances'> & { readonly spacing: number };

export function amountIn(amount: AssetEntry['density'], biome: string): number | undefined {
  if (typeof amount !== 'object') return amount;
  const name = findName(biome, Object.keys(amount));
  return name === undefined ? 0 : amount[name];
}

export function weightIn(entry: AssetEntry, biome: string): number {
  return entry.biomes && !findName(biome, entry.biomes) ? 0 : (amountIn(entry.weight, biome) ?? 1);
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function giverOf({ givers, name }: AssetEntry): RulePath {
  return givers.density ?? ['assets', name];
}

function groupBy(assets: readonly number[], keyOf: (asset: number) => unknown): number[][] {
  const groups = new Map<string, number[]>();
  for (const asset of assets) {
    const key = JSON.stringify(keyOf(asset));
    groups.set(key, [...(groups.get(key) ?? []), asset]);
  }
  return [...groups.values()];
}

function draftOf(
  pool: readonly number[],
  biome: string,
  entries: readonly AssetEntry[],
  gaps: Float32Array,
  seed: number,
): Draft[] {
  const members = pool.filter((asset) => weightIn(entries[asset], biome) > 0);
  if (members.length === 0) return [];
  const first = entries[members[0]];
  const giver = giverOf(first);
  const own = members.map((asset) => weightIn(entries[asset], biome));
  // Others may share this density from another wave.
  const sharers = entries.filter((entry) => giverOf(entry).join('/') === giver.join('/'));
  const part = sum(own) / sum(sharers.map((entry) => weightIn(entry, biome)));
  const asked = (part * (amountIn(first.density, biome) ?? 1) * first.abundance) / HECTARE;
  if (asked === 0) return [];
  const weights = own.map((weight) => weight / sum(own));
  const squares = members.flatMap((a, i) =>
    members.map((b, j) => weights[i] * weights[j] * gaps[a * entries.length + b] * gaps[a * entries.length + b]),
  );
  const spacing = Math.sqrt(sum(squares));
  const stands = {
    seed: seedFor(seed, `stands/${giver.join('/')}`),
    size: first.patchSize ?? 60,
    strength: first.stands ?? 0,
  };
  const isUniform = members.every((asset) => PATTERN_KEYS.every((key) => entries[asset][key] === first[key]));
  return [{ giver, members, weights, isUniform, asked, density: reachable(asked, spacing), spacing, stands }];
}

/** The coarsest lattice that still holds the darts of the densest biome. */
function cellFor(drafts: readonly (readonly Draft[])[]): number {
  const need = (cell: number): number =>
    Math.max(...drafts.map((own) => sum(own.map(({ density, spacing }) => dartsFor(density, spacing, cell)))));
  let cell = 1 / Math.sqrt(need(0));
  while (need(1.04 * cell) * 1.04 * cell * 1.04 * cell <= 1) cell *= 1.04;
  return cell;
}

/** Sorts the assets into layers: by class, then by what they need, then from the widely spaced to the close. */
export function layersOf(
  { classes, entries }: Catalogue,
  { gaps, waves }: Relations,
  { seed, biomes }: RulesContext,
): ScatterLayer[] {
  const classOf = (asset: number): number => classes.findIndex(({ name }) => name === entries[asset].class);
  const reachOf = (assets: readonly number[]): number =>
    assets.reduce((reach, a) => Math.max(reach, ...assets.map((b) => gaps[a * entries.length + b])), 0);
  const inOrder = entries.map((_, asset) => asset).sort((a, b) => classOf(a) - classOf(b) || waves[a] - waves[b]);
  const tiers: number[][][] = [];
  for (const wave of groupBy(inOrder, (asset) => [classOf(asset), waves[asset]])) {
    let tier: number[][] = [];
    const pools = groupBy(wave, (asset) => [giverOf(entries[asset]), entries[asset].abundance]);
    for (const pool of pools.sort((a, b) => reachOf(b) - reachOf(a))) {
      const fits = tier.length > 0 && TIER * reachOf(pool) >= reachOf([...tier.flat(), ...pool]);
      if (!fits) tier = tiers[tiers.push([]) - 1];
      tier.push(pool);
    }
  }
  return tiers.flatMap((pools): ScatterLayer[] => {
    const drafts: Draft[][] = Array.from({ length: Math.max(...biomes.map(({ id }) => id)) + 1 }, () => []);
    for (const { id, name } of biomes) drafts[id] = pools.flatMap((pool) => draftOf(pool, name, entries, gaps, seed));
    if (drafts.flat().length === 0) return [];
    const [assets, cell] = [pools.flat(), cellFor(drafts)];
    const widest =
      entries[assets.find((a) => assets.some((b) => gaps[a * entries.length + b] > FURTHEST * cell)) ?? -1];
    if (widest) {
      throw new ScatterFault(
        ['assets', widest.name],
        `it shares a density with assets that stand about ${cell.toPrecision(2)} m apart, so it can keep at most ${Math.floor(FURTHEST * cell)} m from them. Give it a density of its own.`,
      );
    }
    const mixOf = ({ spacing, ...mix }: Draft): Mix => ({
      ...mix,
      chances: Array.from(
        { length: CHANCE_STEPS + 1 },
        (_, step) => dartsFor((mix.density * step) / CHANCE_STEPS, spacing, cell) * cell * cell,
      ),
    });
    const own = seedFor(
      seed,
      `layer/${giverOf(entries[assets[0]]).join('/')}/${classes[classOf(assets[0])].name}/${waves[assets[0]]}`,
    );
    return [{ class: classOf(assets[0]), seed: own, cell, assets, mixes: drafts.map((list) => list.map(mixOf)) }];
  });
}
