import type { Climate } from '../climate/climate.js';
import type { Grid } from '../core/grid.js';
import { type Size, sizeOf, type Window, windowOver } from '../core/window.js';
import type { LockRule, Ports } from '../graph/ports.js';
import type { StageRecord } from '../graph/scheduler.js';
import type { Infrastructure } from '../level/infrastructure.js';
import type { Locked } from '../level/locks/area.js';
import type { Mobility } from '../level/passable.js';
import { type Mask, OPTIONAL_MASK_PORT } from '../masks/mask.js';
import { COVER_PORTS, type Cover, type CoverLayers, coverOf } from '../materials/cover.js';
import type { Material } from '../materials/material.js';
import type { PaintRules } from '../materials/rules.js';
import type { HabitatLayers } from '../scatter/habitat.js';
import type { Rules } from '../scatter/rules.js';
import type { Patch } from '../sculpt/patch.js';
import type { Landforms } from '../terrain/landforms.js';
import type { Soil } from '../terrain/soil.js';
import type { Waters } from '../water/carve.js';
import { type Water, water } from '../water/water.js';
import type { FinalLayers } from './masks/measures.js';
import type { Plan } from './plan/plan.js';
import { splatsOf } from './recipe/material-names.js';
import type { StepPreview } from './steps/calls.js';
import { EDIT_PORTS, type Edits } from './window/ground.js';

/** The recipe's masks that place biomes, those of its materials, and the albedo's; null where it has none. */
export type PaintMasks = Readonly<Record<'biomeMask' | 'paintMask' | 'albedoMask', Mask | null>>;

export const PAINT_PORTS: Ports<PaintMasks> = {
  biomeMask: OPTIONAL_MASK_PORT,
  paintMask: OPTIONAL_MASK_PORT,
  albedoMask: OPTIONAL_MASK_PORT,
};

/** All that the window pass needs, as plain data that threads can share. */
export interface Terrain extends Edits, PaintMasks {
  readonly seed: number;
  readonly seaLevel: number;
  readonly size: Size;
  /** These two change when a stroke is made on a generated world. */
  heightRange: readonly [number, number];
  patches: readonly (Patch | null)[];
  readonly waters: Waters;
  readonly cover: Cover;
  /** Without their maps, which no window needs. */
  readonly materials: readonly Material[];
  readonly paint: PaintRules;
  /** For each splat picture and each of its channels, the materials that it holds. */
  readonly splats: readonly (readonly (readonly string[])[])[];
  readonly scatter: { readonly rules: Rules; readonly land: HabitatLayers; readonly budget: number | 'none' };
  readonly infrastructure: Infrastructure | null;
  /** Beds and pads widen to keep their form on samples up to this far apart. */
  readonly widestBeds: number;
  readonly mobility: Mobility;
}

/** All that shaping and painting a window needs. */
export type ShapedTerrain = Omit<Terrain, 'scatter'>;

export type TerrainLayers = Edits & PaintMasks & CoverLayers & Pick<Water, 'rivers' | 'shores'>;

export const TERRAIN_PORTS: Ports<TerrainLayers> = {
  ...EDIT_PORTS,
  ...COVER_PORTS,
  ...PAINT_PORTS,
  rivers: water.outputs.rivers,
  shores: water.outputs.shores,
};

/** In metres: a range that clips no ground. */
const ANY_HEIGHT = [-1e6, 1e6] as const;

/** The world pass's layers that outputs draw on besides the terrain. */
export interface Layers extends Climate, Pick<Soil, 'soilTypes'>, Pick<Landforms, 'raised' | 'steepness'> {
  readonly window: Window;
  readonly base: Grid;
  readonly refined: Grid;
  /** The eroded ground before any stroke, and with them. */
  readonly unsculpted: Grid;
  readonly eroded: Grid;
  readonly wear: Grid;
  readonly deposits: Grid;
  readonly discharge: Grid;
  /** Typical spacing of side valleys, in metres. */
  readonly scale: number;
  /** The base's highest ground before any sketch. */
  readonly summit: number;
  readonly stepPreviews: readonly StepPreview[];
}

/** A field as a lock's file keeps it. */
export interface Hint {
  readonly rule: LockRule;
  readonly grid: Grid;
}

export interface WorldPass {
  readonly terrain: Terrain;
  readonly layers: Layers & FinalLayers;
  readonly hints: readonly Hint[];
  readonly stages: readonly StageRecord[];
  /** With the plan, it gives the pass's graph again. */
  readonly locked: Locked;
}

/** The terrain with nothing built on it, and no bound on its heights. */
export function unbuiltTerrain(plan: Plan, layers: TerrainLayers): ShapedTerrain {
  const { recipe, window, level } = plan;
  const { relief, steps, symmetry, patches, locks, rivers, shores, biomeMask, paintMask, albedoMask } = layers;
  return {
    ...{ relief, steps, symmetry, patches, locks, biomeMask, paintMask, albedoMask },
    seed: recipe.seed,
    seaLevel: recipe.seaLevel,
    size: sizeOf(window),
    heightRange: ANY_HEIGHT,
    waters: { rivers, shores, spacing: window.spacing },
    cover: coverOf(plan, recipe.season, layers),
    materials: plan.materials.map(({ maps: _, ...material }) => material),
    paint: plan.paint.rules,
    splats: splatsOf(recipe),
    infrastructure: null,
    widestBeds: Math.max(window.spacing, windowOver(recipe.size, recipe.resolution).spacing),
    mobility: level.mobility,
  };
}
