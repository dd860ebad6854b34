import { dotted, keyError, type RecipePath } from '../../core/errors.js';
import { seedFor } from '../../core/hash.js';
import type { Source, SourceContext } from '../../core/source.js';
import type { Warn } from '../../core/warnings.js';
import type { Values } from '../../graph/graph.js';
import { operandsOf } from '../../graph/operands.js';
import type { Reach } from '../../graph/operator.js';
import { operatorNamed, type Registry, refTo, type StepOperator } from '../../graph/registry.js';
import { layer } from '../../steps/layer.js';
import { erodedLayerCount } from '../../terrain/base.js';
import type { MaskPlanner, PlannedMask } from '../masks/planner.js';
import type { CheckedRecipe } from '../recipe/recipe.js';
import type { SourceRecipe } from '../recipe/source-schema.js';
import type { StepRecipe } from '../recipe/step-schema.js';
import { blaming, type StepUse } from './use.js';

/** A step with its sources open, and its masks still to be prepared. */
export interface PlannedStep {
  readonly step: StepOperator;
  readonly use: Omit<StepUse, 'masks' | 'sources' | 'steps' | 'layers'>;
  readonly masks: Readonly<Record<string, PlannedMask>>;
  readonly sources: Readonly<Record<string, { readonly source: Source; readonly key: unknown }>>;
  readonly steps: Readonly<Record<string, PlannedStep>>;
}

export interface StepPlanning {
  readonly registry: Registry;
  /** The spacing of the simulation grid. */
  readonly cell: number;
  readonly warn: Warn;
  readonly masks: MaskPlanner;
  open(source: SourceRecipe, path: RecipePath, role: SourceContext['role']): Promise<Source>;
}

function checkedReach(reach: Reach): Reach {
  if (reach === 'point' || reach === 'world') return reach;
  const { metres, samples = 0 } = reach ?? {};
  if (Number.isFinite(metres) && metres >= 0 && Number.isInteger(samples) && samples >= 0) return { metres, samples };
  throw new Error(`its reach must be 'point', 'world' or { metres }, but is ${JSON.stringify(reach)}.`);
}

async function planStep(
  recipe: StepRecipe,
  recipePath: RecipePath,
  usualSeed: number,
  planning: StepPlanning,
): Promise<PlannedStep> {
  const { op, mask: _mask, name: _name, enabled: _enabled, opacity = 1, seed = usualSeed, ...parameters } = recipe;
  const step = operatorNamed(planning.registry.steps, op);
  const label = `${dotted(recipePath)} (${op}${step.plugin ? `, from the plug-in ${step.plugin.name}` : ''})`;
  const isOfBase = recipePath[0] === 'base';
  const name = { label, recipePath, ref: refTo(step) };
  const opened = {
    masks: {} as Record<string, PlannedMask>,
    sources: {} as Record<string, PlannedStep['sources'][string]>,
    steps: {} as Record<string, PlannedStep>,
  };
  for (const [key, kind] of [['mask', 'mask'], ...operandsOf(step.parameters.shape)]) {
    const [given, path] = [(recipe as Values)[key] as never, [...recipePath, key]];
    if (given === undefined) continue;
    if (kind === 'source') {
      // Its noise must not change when the step moves in the list.
      const own = isOfBase ? given : { seed: seedFor(seed, key), ...(given as object) };
      const source = await planning.open(own as SourceRecipe, isOfBase ? recipePath : path, 'layer');
      opened.sources[key] = { source, key: [own, recipePath, source.fingerprint] };
    } else if (kind === 'step') opened.steps[key] = await planStep(given, path, seed, planning);
    else opened.masks[key] = await planning.masks.plan(given, path, { isClamped: kind === 'mask', stage: 'steps' });
    if (opened.steps[key]?.use.reach === 'world')
      throw keyError(path, 'this step works on the whole map at once. Make it a step of its own, with a mask.');
  }
  const reach = blaming(name, () => checkedReach(step.reach(parameters, planning.cell)));
  return { step, use: { ...name, parameters, opacity, seed, reach }, ...opened };
}

/** Plans the layers of the base that are laid after erosion, and then the steps that are switched on. */
export async function planSteps(recipe: CheckedRecipe, planning: StepPlanning): Promise<PlannedStep[]> {
  const { steps, seed } = recipe;
  const planned: PlannedStep[] = [];
  const stack = [recipe.base].flat();
  for (let index = erodedLayerCount(stack); index < stack.length; index++) {
    const { blend, opacity, mask, ...source } = stack[index];
    const step = { ...layer.parameters.parse({}), op: layer.id, source, blend, opacity, mask };
    if (opacity > 0) planned.push(await planStep(step as never, ['base', index], seed, planning));
  }
  for (const [index, step] of steps.entries()) {
    if (!step.enabled) continue;
    if (step.opacity === 0)
      planning.warn(`steps[${index}] has no effect: its opacity is 0.`, 'no-effect', ['steps', index]);
    else planned.push(await planStep(step, ['steps', index], usualStepSeed({ steps, seed }, index), planning));
  }
  return planned;
}

/** It counts only steps of the same kind, so that one of another kind can come or go without changing this one. */
export function usualStepSeed({ steps, seed }: Pick<CheckedRecipe, 'steps' | 'seed'>, index: number): number {
  const { op } = steps[index];
  return seedFor(seed, `${op} ${steps.slice(0, index).filter((step) => step.op === op).length}`);
}
