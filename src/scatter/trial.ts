import { HECTARE, type Mix } from './layers.js';
import type { Placer } from './placer.js';
import { RECORD } from './record.js';
import { strideFor, visitSample } from './sample.js';
import { chanceAt } from './throw.js';

const { ASSET, BITS, SCALE, X, Y } = RECORD;
const SAMPLED_DARTS = 32_768;

export interface Shortfall {
  readonly giver: Mix['giver'];
  /** Both a hectare of suitable ground. */
  readonly asked: number;
  readonly reached: number;
}

/** What a sample of the map shows of some densities, before any budget. */
export interface Trial {
  /** Those of which the spacing leaves under 85%. */
  readonly shortfalls: readonly Shortfall[];
  /** Their assets that stand somewhere in the sample. */
  readonly seen: readonly number[];
}

/** Tries the densities that `isOwn` picks. */
export function tryDensities(placer: Placer, isOwn: (mix: Mix) => boolean): Trial {
  const seen = new Set<number>();
  const tallies = new Map<string, { giver: Mix['giver']; asked: number; area: number; standing: number }>();
  for (const darts of placer.layers.filter(({ layer }) => layer.mixes.flat().some(isOwn))) {
    const { records, thrower, layer } = darts;
    visitSample(darts, 1, strideFor(darts, 1, SAMPLED_DARTS), (column, row) => {
      const at = darts.rethrow(column, row);
      const { mix, wanted } = thrower;
      if (at < 0 || !mix || !isOwn(mix)) return;
      const tally = tallies.get(mix.giver.join('/')) ?? { giver: mix.giver, asked: 0, area: 0, standing: 0 };
      tallies.set(mix.giver.join('/'), tally);
      // Ground that shade or an attraction rules out is not suitable ground.
      const { shade, attractions } = placer.rules.assets[records[at + ASSET]];
      const isChoosy = shade !== null || attractions.length > 0;
      if (
        isChoosy &&
        !darts.admits(records[at + X], records[at + Y], records[at + ASSET], records[at + SCALE], records[at + BITS])
      )
        return;
      const area = (wanted * layer.cell * layer.cell) / chanceAt(mix, wanted);
      tally.area += area;
      tally.asked += area * mix.asked;
      if (darts.standing(column, row) < 0) return;
      tally.standing++;
      seen.add(records[at + ASSET]);
    });
  }
  const shortfalls = [...tallies.values()]
    .filter(({ asked, standing }) => standing + 3 * Math.sqrt(standing + 1) < 0.85 * asked)
    .map(({ giver, asked, area, standing }) => ({
      giver,
      asked: (HECTARE * asked) / area,
      reached: (HECTARE * standing) / area,
    }));
  return { shortfalls, seen: [...seen] };
}
