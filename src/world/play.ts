import { placeText } from '../core/geometry.js';
import { type Window, windowOver } from '../core/window.js';
import { type PlayReport, reportOn } from '../level/report.js';
import { gradesOn } from '../level/roads/grades.js';
import type { Plan } from './plan/plan.js';
import type { Terrain } from './terrain.js';
import { surveyOf } from './window/window-pass.js';

const FINEST = 2049;
/** Walks are measured from every site, over about this many samples in all. */
const WALKED_SAMPLES = 40_000_000;

/** Measured on the output's own samples, or on a coarser grid where those are too many. */
export function playOn({ recipe }: Plan, terrain: Terrain, finest: number = FINEST): PlayReport {
  let resolution = Math.min(recipe.resolution, finest);
  while (resolution * resolution * (terrain.infrastructure?.sites.length ?? 0) > WALKED_SAMPLES)
    resolution = (resolution + 1) >> 1;
  const survey = surveyOf(terrain, windowOver(recipe.size, resolution));
  return reportOn(survey, terrain.infrastructure, terrain.mobility, recipe.play.reach);
}

/** Names each road that is steeper than its grade on the samples of an output. */
export function steepRoads(terrain: Terrain, { spacing }: Window): string[] {
  const ways = terrain.infrastructure?.ways.filter(({ isRamp }) => !isRamp) ?? [];
  const faults = ways.flatMap((way) =>
    gradesOn(way, spacing, (window) => surveyOf(terrain, window))
      .filter(({ grade }) => grade > way.grade)
      .map((place) => ({ ...place, way })),
  );
  const worst = new Map(faults.sort((a, b) => a.grade - b.grade).map((fault) => [fault.way.name, fault]));
  return [...worst.values()].map(
    ({ way, grade, at }) =>
      `On samples ${+spacing.toPrecision(3)} m apart, "${way.name}" reaches a grade of ${(100 * grade).toFixed(1)}% near ${placeText(at)}, above its ${+(100 * way.grade).toFixed(2)}%. A higher resolution or a wider road keeps closer to its bed.`,
  );
}
