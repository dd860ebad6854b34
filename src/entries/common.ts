// What `verdure` and `verdure/node` both export.
import { refuseUnknown } from '../core/options.js';
import type { Recipe } from '../export/recipe-types.js';
import type { Plugin } from '../plugins/load.js';
import { registryOf } from '../plugins/registry.js';
import { parseRecipe as parse } from '../world/recipe/text.js';

export { type ErrorCode, type ErrorDetails, InputError, type RecipePath } from '../core/errors.js';
export type { Grid } from '../core/grid.js';
export type { Source, SourceContext } from '../core/source.js';
export type { Warn, WarningCode } from '../core/warnings.js';
export type { Size, Window as SampleWindow } from '../core/window.js';
export type { MaskOperator, MaskWindow, WorldLayers } from '../export/masks/mask.js';
export type { Recipe } from '../export/recipe-types.js';
export type { TargetContext, TargetFiles, TargetOperator, TilePlace, TileWindow } from '../export/targets/target.js';
export type { Frame as StepFrame, Reach } from '../graph/operator.js';
export type { Declaration, OpenContext, SourceOperator, TargetDeclaration } from '../graph/registry.js';
export type { Progress } from '../graph/scheduler.js';
export type { Road, Site } from '../level/infrastructure.js';
export type { LockFile } from '../level/locks/store.js';
export type { PlayReport } from '../level/report.js';
export type { ColourRamp, MapPicture, Material, MaterialMaps } from '../materials/material.js';
export type { PaintLayer } from '../materials/paint-layers.js';
export type { TextureKind } from '../materials/texture-kinds.js';
export type { Season, TreeForm } from '../plants/options.js';
export type { PluginFunction, PluginKit, PluginOperator, PluginOperators, PluginStep } from '../plugins/kit.js';
export type { Plugin, PluginInput, PluginOptions } from '../plugins/load.js';
export type { Instances } from '../scatter/instances.js';
export type { Variant } from '../scatter/variants.js';
export type { Sketch } from '../sculpt/sketch.js';
export type { Stroke } from '../sculpt/stroke.js';
export type { Area } from '../world/area.js';
export type { LearnedGround, LearnedRecipe } from '../world/learned-ground.js';
export type { Asset, InstanceOptions } from '../world/population.js';
export type { LiveStroke } from '../world/sculptor.js';
export type { GenerateOptions } from '../world/session.js';
export type { HeightWindow, World, WorldPoint, WorldWindow } from '../world/world.js';

/**
 * Reads a recipe's YAML or JSON. A fault throws an InputError that gives `name`, the line and the key.
 *
 * @example
 * ```ts
 * import { generate, parseRecipe } from 'verdure';
 *
 * const recipe = parseRecipe('{ seed: 7, size: 4000 }', 'world.yaml');
 * await generate(recipe);
 * ```
 */
export function parseRecipe(
  text: string | Uint8Array,
  name: string = 'recipe',
  options: { readonly plugins?: readonly Plugin[] } = {},
): Recipe {
  refuseUnknown('parseRecipe', options, { plugins: true });
  return parse(text, { name, registry: registryOf(options.plugins) }) as Recipe;
}
