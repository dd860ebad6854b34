// Gathers what the window pass needs to repeat the steps.
import { type Grid, mapGrid } from '../../core/grid.js';
import type { Window } from '../../core/window.js';
import { type Call, call, tap, type Values } from '../../graph/graph.js';
import { HEIGHT, type Operator } from '../../graph/operator.js';
import { type EarlierSteps, STEP_PORTS, type WindowStep, type WindowSteps } from '../window/window-steps.js';
import { isFar, RECORD, readBy, recordLayer, type StepRecord, useOf } from './calls.js';
import type { PlannedStep } from './plan.js';
import { reworkingOf } from './reworking.js';

function tapOf({ use }: PlannedStep, layer: string): string {
  return tap(use.label, 'inputs', layer);
}

function difference(after: Grid, before: Grid): Grid {
  return mapGrid(after, (height, i) => height - before.data[i]);
}

export function windowStepsCall(steps: readonly PlannedStep[], window: Window): Call | false {
  // Runs of steps that windows can repeat. Those between the runs are known only on the simulation grid.
  const runs: PlannedStep[][] = [];
  for (const [index, planned] of steps.entries()) {
    if (isFar(planned, window)) continue;
    if (index === 0 || isFar(steps[index - 1], window)) runs.push([]);
    runs[runs.length - 1].push(planned);
  }
  if (runs.length === 0) return false;
  const starts = runs.map(([first]) => tapOf(first, 'height'));
  const ends = runs.map((run) => tap(run[run.length - 1].use.label, 'outputs', 'height'));
  const earlierRuns = runs.length - Number(!isFar(steps[steps.length - 1], window));
  const read = runs
    .flat()
    .flatMap((planned) => [
      [recordLayer(planned), RECORD],
      ...Object.entries(readBy(planned)).map(([layer, port]) => [tapOf(planned, layer), port]),
    ]);
  const grounds = [...starts, ...ends, 'eroded'].map((layer) => [layer, HEIGHT.height]);
  const gather: Operator<null, Values, { steps: WindowSteps | null; unstepped: Grid | null }> = {
    id: 'window steps',
    inputs: Object.fromEntries([...read, ...grounds]),
    outputs: STEP_PORTS,
    isCached: false,
    run(_, layers, { seaLevel }): { steps: WindowSteps; unstepped: Grid } {
      const groundOf = (layer: string = 'eroded'): Grid => layers[layer] as Grid;
      const lists = runs.map((run) =>
        run.map(
          (planned): WindowStep => ({
            use: useOf(planned, (layer) => layers[tapOf(planned, layer)]),
            surveyed: (layers[recordLayer(planned)] as StepRecord).surveyed,
          }),
        ),
      );
      const changes = ends.map((end, index) => difference(groundOf(starts[index + 1]), groundOf(end)));
      const unstepped = groundOf(starts[earlierRuns]);
      const earlierOf = (own: readonly Grid[]): EarlierSteps => ({
        runs: own.map((change, index) => ({ list: lists[index], change })),
        rise: difference(unstepped, groundOf(starts[0])),
        ...reworkingOf(
          groundOf(starts[0]),
          own.reduce((sum, change) => mapGrid(sum, (value, i) => value + change.data[i])),
          unstepped,
          window.spacing,
        ),
      });
      const later = changes[earlierRuns];
      return {
        steps: {
          earlier: earlierRuns > 0 ? earlierOf(changes.slice(0, earlierRuns)) : null,
          list: lists[earlierRuns] ?? [],
          seaLevel,
          laterChange: later?.data.some(Boolean) ? later : null,
        },
        unstepped,
      };
    },
  };
  // Its inputs' keys hold the steps' own.
  return call(gather, null);
}
