// The values of any mask of a finished world, for an editor to show.
import type { RecipePath } from '../../core/errors.js';
import type { Grid } from '../../core/grid.js';
import { windowOf } from '../../core/resample.js';
import { grow, type Window } from '../../core/window.js';
import { tap } from '../../graph/graph.js';
import { field, type Ports } from '../../graph/ports.js';
import { runGraph } from '../../graph/scheduler.js';
import type { MaskUse } from '../../masks/compile.js';
import { maskIn } from '../../masks/evaluate.js';
import { MASK_PORT, type Mask, maskMargin, readsGround } from '../../masks/mask.js';
import { graphOf } from '../pipeline.js';
import type { Plan } from '../plan/plan.js';
import { stageOf } from '../recipe/mask-check.js';
import type { Session } from '../session.js';
import type { WorldPass } from '../terrain.js';
import { shapeWindow } from '../window/window-pass.js';
import { portAt } from './measures.js';
import { prepareCalls } from './prepare.js';

/** The layer whose heights the mask at a key reads. */
function groundUnder(path: RecipePath, { steps }: Plan): string {
  const stage = stageOf(path);
  if (stage === 'base') return 'base';
  if (stage === 'erosion') return 'refined';
  const next = stage === 'steps' && steps.find(({ use }) => use.recipePath[1] >= path[1]);
  return next ? tap(next.use.label, 'inputs', 'height') : 'eroded';
}

/** Gives a mask's values for any window, on the ground as it is at `use.path`. The stages before come from the cache. */
export async function inspectMask(
  plan: Plan,
  { terrain, locked }: WorldPass,
  use: MaskUse,
  session: Session,
): Promise<(window: Window) => Float32Array> {
  const { recipe, window } = plan;
  const planned = await plan.masks.planAll([use]);
  const [graph, height] = [graphOf(plan, locked, session.draft), groundUnder(use.path, plan)];
  for (const call of prepareCalls(planned, recipe, { output: 'inspected', height })) graph.add(call);
  const isFinal = planned.stage === 'final';
  const ports = { inspected: MASK_PORT, ...(!isFinal && { [height]: portAt(planned.stage, field('m')) }) };
  const frame = { seed: recipe.seed, seaLevel: recipe.seaLevel, window, size: terrain.size };
  const { result } = await runGraph(graph.nodesFor(ports as Ports<Record<string, unknown>>), frame, session);
  const mask = result.inspected as Mask;
  return (part) => {
    const wider = grow(part, maskMargin(mask, part.spacing));
    if (!readsGround(mask)) return maskIn(mask, part, { window: wider, heights: new Float32Array() });
    if (isFinal) return maskIn(mask, part, shapeWindow(terrain, wider));
    return maskIn(mask, part, { window: wider, heights: windowOf(result[height] as Grid, terrain.size, wider).data });
  };
}
