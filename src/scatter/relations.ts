import type { AssetEntry, Catalogue, PlacedRule, RulePath } from './catalogue.js';
import { ScatterFault } from './schema.js';

/** An asset stands only within `distance` of one of `hosts`. */
export interface Attraction {
  readonly hosts: readonly number[];
  readonly distance: number;
  readonly strength: number;
}

export interface Relations {
  /** For each pair of assets, row by row: the least distance between them. */
  readonly gaps: Float32Array;
  readonly attractions: readonly (readonly Attraction[])[];
  /** Within its class, each asset comes in a later wave than those that it needs. */
  readonly waves: readonly number[];
}

export function shadeRange({ shade }: AssetEntry): [number, number] | null {
  if (shade === undefined || shade === 'any') return null;
  return shade === 'needs' ? [1, 1e9] : shade === 'avoids' ? [0, 0] : shade;
}

function gapsOf({ entries, named }: Catalogue): Float32Array {
  const count = entries.length;
  const gaps = new Float32Array(count * count);
  const widen = (a: number, b: number, gap: number): void => {
    gaps[a * count + b] = Math.max(gaps[a * count + b], gap);
    gaps[b * count + a] = gaps[a * count + b];
  };
  for (const [a, entry] of entries.entries()) {
    for (const [b, other] of entries.entries())
      if (other.class === entry.class) widen(a, b, ((entry.spacing ?? 0) + (other.spacing ?? 0)) / 2);
    for (const { repel, distance, place } of entry.rules)
      if (repel !== undefined) for (const b of named(repel, [...place, 'repel'])) widen(a, b, distance);
  }
  return gaps;
}

type Need = { readonly host: number; readonly place: RulePath };

function wavesOf(entries: readonly AssetEntry[], needs: readonly Need[][]): number[] {
  const waves: number[] = [];
  const visit = (asset: number, trail: readonly number[]): number => {
    const path = [...trail, asset];
    waves[asset] ??= needs[asset].reduce((wave, { host, place }) => {
      if (!path.includes(host)) return Math.max(wave, visit(host, path) + 1);
      const ring = [...path.slice(path.indexOf(host)), host].map((index) => entries[index].name).join(' needs ');
      throw new ScatterFault(
        place,
        `a cycle of rules: ${ring}, so none can be placed first. To gather a kind, use cluster.`,
      );
    }, 0);
    return waves[asset];
  };
  return entries.map((_, asset) => visit(asset, []));
}

/** Turns each side's rules into what the later of the two must check. */
export function relate(catalogue: Catalogue): Relations {
  const { entries, classes, named } = catalogue;
  const turns = entries.map((entry) => classes.findIndex(({ name }) => name === entry.class));
  const attractions = entries.map((): Attraction[] => []);
  const needs = entries.map((): Need[] => []);
  const holdersOf = (rule: PlacedRule): number[] =>
    entries.flatMap(({ rules }, index) => (rules.includes(rule) ? [index] : []));

  for (const rule of new Set(entries.flatMap(({ rules }) => rules))) {
    if (rule.attract === undefined) continue;
    const place = [...rule.place, 'attract'];
    const [holders, targets] = [holdersOf(rule), named(rule.attract, place)];
    const bind = (asset: number, hosts: number[]): void => {
      attractions[asset].push({ hosts, distance: rule.distance, strength: rule.strength ?? 1 });
      for (const host of hosts) if (turns[host] === turns[asset]) needs[asset].push({ host, place });
    };
    for (const holder of holders) {
      const others = targets.length > 1 ? targets.filter((target) => !holders.includes(target)) : targets;
      const hosts = (others.length > 0 ? others : targets).filter((target) => turns[target] <= turns[holder]);
      if (hosts.length > 0 || targets.length === 0) bind(holder, hosts);
    }
    for (const target of targets) {
      const hosts = holders.filter((holder) => turns[holder] < turns[target]);
      if (hosts.length > 0) bind(target, hosts);
    }
  }
  for (const [asset, entry] of entries.entries()) {
    if (!shadeRange(entry)) continue;
    for (const [host, other] of entries.entries()) {
      if (other.class === entry.class && other.crown && !shadeRange(other))
        needs[asset].push({ host, place: [...(entry.givers.shade as RulePath), 'shade'] });
    }
  }
  return { gaps: gapsOf(catalogue), attractions, waves: wavesOf(entries, needs) };
}
