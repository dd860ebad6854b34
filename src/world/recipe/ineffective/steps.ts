import type * as z from 'zod';
import type { RecipePath } from '../../../core/errors.js';
import { BUILT_IN } from '../built-in.js';
import type { CheckedRecipe } from '../recipe.js';
import type { StepRecipe } from '../step-schema.js';
import { type IneffectiveKey, rulesOf } from './finding.js';
import { inSource } from './sources.js';

const NO_CREASE = 'only max and min leave a crease; set blend to one of them';

function inStep(step: StepRecipe, path: RecipePath): IneffectiveKey[] {
  const shape: z.ZodRawShape = BUILT_IN.steps.find(({ id }) => id === step.op)?.parameters.shape ?? {};
  const idle = rulesOf(path, step, shape);
  const isCreased = 'blend' in step && ['max', 'min'].includes(step.blend);
  switch (step.op) {
    case 'curve':
      return idle(['bend'], step.heights && 'heights give the whole curve; remove them');
    case 'terrace':
      return idle(['direction'], step.tilt === 0 && 'the treads are level; raise tilt');
    case 'flatten':
    case 'lake':
      return idle(['rotation'], step.size === undefined && 'only a rectangle turns; give it a size');
    case 'layer':
      return idle(['fillet'], !isCreased && NO_CREASE);
    case 'stamps':
      return step.source
        ? idle(['fillet'], !isCreased && NO_CREASE)
        : [
            ...idle(['blend', 'scale', 'offset', 'fillet'], 'these stamps are a step; give them a source'),
            ...inStep(step.step as StepRecipe, [...path, 'step']),
          ];
    default:
      return [];
  }
}

export function inSteps({ steps }: CheckedRecipe): IneffectiveKey[] {
  return steps.flatMap((step, index) =>
    step.enabled ? [...inStep(step, ['steps', index]), ...inSource(step.mask, ['steps', index, 'mask'], 'mask')] : [],
  );
}
