// Densities and weights, which are one number or one for each biome.
import { type AssetEntry, amountIn, type Surroundings, sharersOf, weightIn } from 'verdure/internal';

export type ByBiome = Readonly<Record<string, number>>;

const DIGITS = 4;

export function largestOf(table: ByBiome): number {
  return Math.max(0, ...Object.values(table));
}

/** One number as a table. It takes the proportions of the table that it came from, or else is the same in all `biomes`. */
export function spreadOver(amount: number, biomes: readonly string[], former: ByBiome = {}): ByBiome {
  const largest = largestOf(former);
  if (largest === 0) return Object.fromEntries(biomes.map((name) => [name, amount]));
  if (largest === amount) return former;
  return Object.fromEntries(
    Object.entries(former).map(([name, own]) => [name, Number(((own * amount) / largest).toPrecision(DIGITS))]),
  );
}

/** An asset's part of the density that it shares, in each biome where it has any. */
export function partOf({ catalogue, biomes }: Surroundings, entry: AssetEntry): ByBiome {
  const sharers = sharersOf(catalogue, entry);
  const parts = biomes.map((biome) => {
    const share = weightIn(entry, biome) / sharers.reduce((sum, other) => sum + weightIn(other, biome), 0);
    return [biome, Number((share * (amountIn(entry.density, biome) ?? 1)).toPrecision(DIGITS))] as const;
  });
  return Object.fromEntries(parts.filter(([, part]) => part > 0));
}
