import type { MaskUse } from '../../masks/compile.js';
import { albedoFormulas } from '../../materials/albedo.js';
import { placedBiomes } from '../../materials/cover.js';
import { compileRules, type PaintRules } from '../../materials/rules.js';
import type { MaskPlanner, PlannedMask } from '../masks/planner.js';
import type { BiomeType } from '../recipe/biome-types.js';
import { materialNames, paintEdits } from '../recipe/material-schema.js';
import type { CheckedRecipe } from '../recipe/recipe.js';

export interface PaintPlan {
  readonly rules: PaintRules;
  /** Each becomes the terrain's mask of that name. */
  readonly biomeMask: PlannedMask | null;
  readonly paintMask: PlannedMask | null;
  readonly albedoMask: PlannedMask | null;
}

export async function planPaint(
  { materials, output }: CheckedRecipe,
  cell: number,
  types: readonly BiomeType[],
  woods: readonly MaskUse[],
  masks: MaskPlanner,
): Promise<PaintPlan> {
  const [names, edits] = [materialNames(materials), paintEdits(materials)];
  const covered = types.flatMap(({ cover }) => Object.keys(cover));
  const rules = compileRules(names, edits, covered, woods.length > 0);
  const plan = (uses: readonly MaskUse[]): Promise<PlannedMask> | null =>
    uses.length > 0 ? masks.planAll(uses) : null;
  const ramps = names.flatMap((name) => {
    const ramp = edits.get(name)?.ramp;
    return ramp ? [{ recipe: ramp.over, path: ['materials', name, 'ramp', 'over'], isClamped: false }] : [];
  });
  const albedo = output.albedo ? albedoFormulas(cell, true) : null;
  return {
    rules,
    albedoMask: albedo && { ...(await masks.planAll(albedo.uses, albedo)), blursOnGrid: true },
    biomeMask: await plan(
      placedBiomes(types).map(({ name, where = 0 }) => ({ recipe: where, path: ['biomes', 'types', name, 'where'] })),
    ),
    paintMask: await plan([
      ...rules.masks.map(({ name, key }) => ({ recipe: materials[name][key] ?? 0, path: ['materials', name, key] })),
      ...ramps,
      ...(rules.floor ? woods : []),
    ]),
  };
}
