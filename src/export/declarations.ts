import * as z from 'zod';
import type { TargetDeclaration } from '../graph/registry.js';
import { BUILT_IN_MASKS } from './masks/drawing.js';
import { BUILT_IN_TARGETS } from './targets/built-in.js';

function asJson({ id, description, title, asset, cost, parameters }: TargetDeclaration): object {
  const { $schema: _, ...schema } = z.toJSONSchema(parameters, { io: 'input' });
  return { id, description, title, asset, cost, parameters: schema };
}

/** What the built-in masks and targets declare, for `npm run build` to write down. */
export async function declarations(): Promise<Record<'masks' | 'targets', object[]>> {
  const targets = await Promise.all(Object.values(BUILT_IN_TARGETS).map((load) => load()));
  return { masks: BUILT_IN_MASKS.map(asJson), targets: targets.map(asJson) };
}
