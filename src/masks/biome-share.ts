import type { BiomeTable } from '../climate/whittaker.js';
import type { Value } from '../formula/program.js';
import { cooled, type WorldReader } from './names.js';

/** To each side of a border of the table, biomes mix over this many °C, and over this share of the precipitation. */
const MIXING = { celsius: 0.4, rain: 0.04 };

/** By the Whittaker table. The shares of all biomes sum to 1. */
export function biomeShare(world: WorldReader, table: BiomeTable, name: string): Value {
  const { math } = world;
  /** The share of the band between two of `edges`. */
  const within = (edges: readonly number[], band: number, value: Value, half: (edge: number) => number): Value => {
    const past = (index: number): Value => {
      if (index < 0 || index === edges.length) return math.constant(Number(index < 0));
      const edge = edges[index];
      return math.smoothstep(math.constant(edge - half(edge)), math.constant(edge + half(edge)), value);
    };
    return math.minus(past(band - 1), past(band));
  };
  const [celsius, rain] = [cooled(world, 'borderWarmth'), world.measure('borderRain')];
  let share = math.constant(0);
  for (const [row, names] of table.cells.entries()) {
    for (const [column, own] of names.entries()) {
      if (own !== name) continue;
      const warm = within(table.temperature, row, celsius, () => MIXING.celsius);
      share = math.plus(
        share,
        math.times(
          warm,
          within(table.precipitation, column, rain, (edge) => MIXING.rain * edge),
        ),
      );
    }
  }
  return math.clamp(share);
}
