import { type Distance, NO_DISTANCE, totalOf } from '../../graph/operator.js';
import { detailReach } from '../../terrain/pyramid.js';
import { SHAPING_REACHES } from '../../water/shaped-window.js';
import { type Edits, symmetryReach } from './ground.js';
import { stepsReach } from './window-steps.js';

/** Every part of the window pass, with its reach. Detail reads the simulation grid; a stroke changes all within its `patchReach`. */
export function partReaches(terrain: Edits): Record<string, Distance> {
  const { relief, steps } = terrain;
  return {
    detail: detailReach(relief),
    steps: stepsReach(steps, relief),
    symmetry: symmetryReach(terrain),
    strokes: NO_DISTANCE,
    ...SHAPING_REACHES,
  };
}

/** In metres: a window of this spacing depends on no sample of the simulation grid that lies further from it, or from its images. */
export function windowReach(terrain: Edits, spacing: number): number {
  const { metres, samples } = totalOf(Object.values(partReaches(terrain)));
  return metres + samples * spacing;
}
