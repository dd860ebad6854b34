import { InputError } from '../core/errors.js';
import type { Box } from '../core/geometry.js';
import type { Darts } from './darts.js';
import { estimate, sampleOf } from './sample.js';
import { cellsUnder } from './walk.js';

export const MAX_AREA_INSTANCES: number = 16_000_000;
/** However few of them land, more darts than this take minutes. */
const MAX_AREA_DARTS = 10_000_000_000;
const SAMPLE_SIZES = [2048, 16_384, 131_072];
/** Standard errors by which an estimate must pass the limit to refuse an area, and stay under it to end the sampling. */
const [SURELY_OVER, LIKELY_UNDER] = [6, 3];
const ADVICE = 'Ask for less ground or fewer classes, or set scatter.budget.';

export function crowdedFault(count: string = 'more'): InputError {
  return new InputError(`an area holds at most ${MAX_AREA_INSTANCES} instances, but this one has ${count}. ${ADVICE}`);
}

/**
 * Refuses areas that together surely have too many instances, before any is placed. One that ever larger samples
 * cannot tell from the limit passes, and is then counted as it is placed.
 */
export function refuseCrowded(layers: readonly Darts[], areas: readonly Box[], cuts: readonly number[]): void {
  const parts = layers.flatMap((darts) =>
    areas.flatMap((area) => {
      const cut = cuts[darts.layer.class];
      const cells = cut > 0 ? cellsUnder(darts, area) : null;
      return cells ? [{ darts, cut, cells }] : [];
    }),
  );
  const thrown = parts.reduce(
    (sum, { cut, cells: [west, south, east, north] }) => sum + cut * (east - west + 1) * (north - south + 1),
    0,
  );
  for (const size of thrown > MAX_AREA_INSTANCES ? SAMPLE_SIZES : []) {
    const samples = parts.map(({ darts, cut, cells }) => sampleOf(darts, cut, Math.floor(thrown / size), cells));
    if (estimate(samples, 1, -SURELY_OVER) > MAX_AREA_INSTANCES)
      throw crowdedFault(`about ${Number(estimate(samples, 1, 0).toPrecision(2))}`);
    if (estimate(samples, 1, LIKELY_UNDER) < MAX_AREA_INSTANCES) break;
  }
  if (thrown > MAX_AREA_DARTS)
    throw new InputError(
      `placement tries at most ${MAX_AREA_DARTS} spots in an area, but its densest assets need ${Number(thrown.toPrecision(2))} in this one. ${ADVICE}`,
    );
}
