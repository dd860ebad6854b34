// The calls of the default erosion, with the masks that hold it back.

import * as z from 'zod';
import type { Grid } from '../core/grid.js';
import { type Call, call, given } from '../graph/graph.js';
import { field } from '../graph/ports.js';
import { erode } from '../terrain/erode.js';
import { type ErodeParameters, erodeSchema, landformsSchema } from '../terrain/erosion-schema.js';
import { landforms } from '../terrain/landforms.js';
import { dryUnderShield } from '../terrain/shield.js';
import { slopes } from '../terrain/slopes/slopes.js';
import { gridCalls } from './masks/prepare.js';
import type { Plan } from './plan/plan.js';

/** Under a mask of hardness, the rock also varies as it does by default. */
function parametersOf({ recipe: { erosion } }: Plan): ErodeParameters {
  const hardness = typeof erosion.hardness === 'number' ? erosion.hardness : undefined;
  return z.object(erodeSchema.shape).parse({ ...erosion, hardness });
}

export function landformsCall(plan: Plan): Call {
  return call(landforms, z.object(landformsSchema.shape).parse(parametersOf(plan)));
}

/** They read the base, which is the ground that their author knows. */
export function erosionMaskCalls({ shield, hardRock, recipe }: Plan): Call[] {
  return Object.entries({ shield, hardRock }).flatMap(([output, mask]) =>
    mask ? gridCalls(mask, recipe, { output, height: 'base' }) : [given(output, field<Grid | null>(''), null)],
  );
}

export function erosionCall(plan: Plan): Call {
  return call(erode, parametersOf(plan));
}

export function slopesCall(plan: Plan): Call | false {
  return Boolean(plan.recipe.erosion.enabled) && call(slopes, parametersOf(plan));
}

export function dryingCall({ shield }: Plan): Call | false {
  return shield !== null && call(dryUnderShield, null);
}
