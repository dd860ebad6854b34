import * as z from 'zod';
import type { RecipePath } from '../core/errors.js';
import { type Grid, mapGrid } from '../core/grid.js';
import { seedFor } from '../core/hash.js';
import { windowOf } from '../core/resample.js';
import type { Source } from '../core/source.js';
import { grow, type Window } from '../core/window.js';
import { type Call, call, tap, type Values } from '../graph/graph.js';
import { HEIGHT, marginOf, type Operator } from '../graph/operator.js';
import { field, type Port } from '../graph/ports.js';
import { type OperatorRef, operatorNamed, type Registry, refTo, type StepOperator } from '../graph/registry.js';
import { declaredReach, StepRun, type StepUse } from '../graph/step.js';
import { type Mask, sampleMask } from '../terrain/base.js';
import type { CheckedRecipe } from './recipe/recipe.js';
import type { SourceRecipe } from './recipe/source-schema.js';
import { MOST_MARGIN, STEP_PORTS, type WindowStep, type WindowSteps } from './window/window-steps.js';

export interface PlannedStep {
  readonly step: StepOperator;
  readonly ref: OperatorRef;
  readonly use: StepUse;
  readonly mask: Mask | null;
}

/** Steps may differ to either side of a seam as much as erosion does, so they are mixed as widely. */
const SEAM = { symmetry: { seam: 0.02 } };
const MASK = field<Grid | null>('', { fallback: null });

export async function planSteps(
  { steps, seed }: CheckedRecipe,
  registry: Registry,
  open: (source: SourceRecipe, path: RecipePath) => Promise<Source>,
): Promise<PlannedStep[]> {
  const planned: PlannedStep[] = [];
  for (const [index, { op, mask, opacity, seed: own, ...parameters }] of steps.entries()) {
    const step = operatorNamed(registry.steps, op);
    const recipePath = ['steps', index];
    const label = `steps[${index}] (${op}${step.plugin ? `, from the plug-in ${step.plugin.name}` : ''})`;
    // A step of another kind can then come or go without changing this one.
    const earlier = steps.slice(0, index).filter((other) => other.op === op).length;
    const named = { label, recipePath, isFromPlugin: step.plugin !== undefined };
    const use = {
      ...named,
      parameters,
      opacity,
      seed: own ?? seedFor(seed, `${op} ${earlier}`),
      reach: declaredReach(step, parameters, named),
    };
    planned.push({
      step,
      ref: refTo(step),
      use,
      mask: mask ? { ...mask, source: await open(mask, [...recipePath, 'mask']) } : null,
    });
  }
  return planned;
}

const sampledMask: Operator<Mask, object, { mask: Grid | null }> = {
  id: 'mask',
  parameters: z.custom<Mask>(),
  inputs: {},
  outputs: { mask: MASK },
  // It is stretched between its least and greatest values.
  reach: () => 'world',
  run: async (mask, _, { window, pool }) => ({ mask: await sampleMask(mask, window, pool) }),
};

/** A step on the simulation grid. Beyond the map it finds the edge repeated. */
function onGrid({ step, use }: PlannedStep, isFolded: boolean): Operator<unknown, Values, Values> {
  return {
    id: 'step',
    parameters: z.unknown(),
    inputs: { ...step.inputs, mask: MASK },
    outputs: { ...step.outputs, height: field('m', isFolded ? SEAM : {}) },
    reach: () => use.reach,
    run(_, layers, context): Values | Promise<Values> {
      const { window, size } = context;
      const ground = layers.height as Grid;
      const margin = use.reach === 'world' ? 0 : Math.min(marginOf(use.reach, window.spacing), MOST_MARGIN);
      const wider = grow(window, margin);
      const run = new StepRun(
        step,
        use,
        layers,
        context,
        wider,
        margin > 0 ? windowOf(ground, size, wider, 'linear').data : ground.data,
      );
      return use.reach === 'world' ? run.later() : run.now();
    },
  };
}

/** The index of the first of the steps that the window pass repeats: those of short reach with no other after them. */
function firstLocal(steps: readonly PlannedStep[], { spacing }: Window): number {
  return 1 + steps.findLastIndex(({ use: { reach } }) => reach === 'world' || marginOf(reach, spacing) > MOST_MARGIN);
}

export function stepCalls(steps: readonly PlannedStep[], window: Window): Call[] {
  return steps.flatMap((planned, index) => {
    const { ref, use, mask } = planned;
    const name = use.label;
    const bind = { height: 'eroded', mask: `${name} mask` };
    // The window pass folds once, after its last step.
    const isFolded = index < firstLocal(steps, window) || index === steps.length - 1;
    const own = call(onGrid(planned, isFolded), [ref, use], { name, bind });
    return mask ? [call(sampledMask, mask, { bind }), own] : [own];
  });
}

/** Gathers what the window pass needs to repeat the last steps. */
export function windowStepsCall(steps: readonly PlannedStep[], window: Window): Call | false {
  const local = steps.slice(firstLocal(steps, window));
  if (local.length === 0) return false;
  const readBy = ({ step, use }: PlannedStep): [string, string, Port<unknown>][] =>
    Object.entries({ ...step.inputs, mask: MASK }).map(([name, port]) => [name, tap(use.label, 'inputs', name), port]);
  const before = tap(local[0].use.label, 'inputs', 'height');
  const after = tap(local[local.length - 1].use.label, 'outputs', 'height');
  const read = Object.fromEntries(local.flatMap(readBy).map(([, layer, port]) => [layer, port]));
  const gather: Operator<unknown, Values, { steps: WindowSteps | null; unstepped: Grid | null }> = {
    id: 'window steps',
    parameters: z.unknown(),
    inputs: { ...read, [after]: HEIGHT.height, eroded: HEIGHT.height },
    outputs: STEP_PORTS,
    isCached: false,
    reach: () => 'point',
    run(_, layers, { seaLevel }): { steps: WindowSteps; unstepped: Grid } {
      const list = local.map((planned): WindowStep => {
        const own = readBy(planned).filter(([name]) => name !== 'height');
        return {
          ...planned.use,
          ref: planned.ref,
          layers: Object.fromEntries(own.map(([name, layer]) => [name, layers[layer]])),
        } as WindowStep;
      });
      const change = mapGrid(layers.eroded as Grid, (height, i) => height - (layers[after] as Grid).data[i]);
      return {
        steps: { list, seaLevel, laterChange: change.data.some(Boolean) ? change : null },
        unstepped: layers[before] as Grid,
      };
    },
  };
  // Its inputs' keys hold the steps' own.
  return call(gather, null);
}
