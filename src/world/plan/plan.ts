import { REAL_LAPSE } from '../../climate/climate.js';
import { keyError, located, type RecipePath } from '../../core/errors.js';
import { seedFor } from '../../core/hash.js';
import { clamp } from '../../core/maths.js';
import type { Source, SourceContext } from '../../core/source.js';
import { type Size, sizeOf, type Window, windowOver } from '../../core/window.js';
import type { Ground } from '../../formats/ground.js';
import type { Registry } from '../../graph/registry.js';
import type { Material } from '../../materials/material.js';
import { lengthFault, resolveStroke } from '../../sculpt/stroke.js';
import { type BaseLayer, erodedLayerCount } from '../../terrain/base.js';
import type { Example } from '../../terrain/refine.js';
import { MaskPlanner, type PlannedMask } from '../masks/planner.js';
import { maskOverBase } from '../masks/prepare.js';
import { type BiomeType, resolveBiomes } from '../recipe/biome-types.js';
import { IneffectiveKeys, ineffectiveWarnings } from '../recipe/ineffective/keys.js';
import { outputMasksOf } from '../recipe/output-masks.js';
import { type CheckedRecipe, MAX_ASPECT, type ResolvedRecipe, SIDE_LIMITS } from '../recipe/recipe.js';
import type { SourceRecipe } from '../recipe/source-schema.js';
import type { Session } from '../session.js';
import { type PlannedStep, planSteps } from '../steps/plan.js';
import { type LevelPlan, planLevel } from './level-plan.js';
import { planMaterials } from './material-plan.js';
import { type PaintPlan, planPaint } from './paint-plan.js';
import { planScatter, type ScatterPlan } from './scatter-plan.js';
import { keyAtFault, keyOfSource, Sources } from './sources.js';

export const DEFAULT_SIZE: number = 8000;
const MOST_FROM_A_FILE = 32_769;
export const DEFAULT_RESOLUTION: number = 2049;

/** A recipe made ready to run: its files are read and its sources open. */
export interface Plan {
  readonly recipe: ResolvedRecipe;
  readonly registry: Registry;
  readonly window: Window;
  /** The file under everything else, if the base is one. */
  readonly ground?: Ground;
  readonly table: ReturnType<typeof resolveBiomes>['table'];
  readonly types: readonly BiomeType[];
  /** These three hold their recipes and their sources' fingerprints, so their JSON changes whenever they do. */
  readonly layers: readonly BaseLayer[];
  readonly shield: PlannedMask | null;
  readonly hardRock: PlannedMask | null;
  readonly examples: ReadonlyMap<string, Example>;
  readonly masks: MaskPlanner;
  /** Those with no plan are registered masks. */
  readonly outputMasks: readonly { readonly file: string; readonly planned?: PlannedMask }[];
  readonly steps: readonly PlannedStep[];
  readonly materials: readonly Material[];
  readonly paint: PaintPlan;
  readonly scatter: ScatterPlan;
  readonly level: LevelPlan;
  readonly credits: readonly string[];
}

/** Cells that are square but for a map projection's slight stretch are made so, which keeps each sample as it is. */
function squared(size: Size, { grid }: Ground): Size {
  const cells = [grid.columns - 1, grid.rows - 1];
  const [across, down] = size.map((side, axis) => side / cells[axis]);
  return Math.abs(across / down - 1) < 0.01
    ? [(cells[0] * (across + down)) / 2, (cells[1] * (across + down)) / 2]
    : size;
}

function sizeFor(recipe: CheckedRecipe, ground: Ground | undefined, warn: Session['warn']): Size {
  if (recipe.size !== undefined) return typeof recipe.size === 'number' ? [recipe.size, recipe.size] : recipe.size;
  if (!ground) return [DEFAULT_SIZE, DEFAULT_SIZE];
  const cell = DEFAULT_SIZE / (Math.max(ground.grid.columns, ground.grid.rows) - 1);
  const size = squared(ground.size ?? [cell * (ground.grid.columns - 1), cell * (ground.grid.rows - 1)], ground);
  if (!ground.size)
    warn(
      `The base gives no ground size, so its longer side is taken as ${DEFAULT_SIZE} m; set size to change that.`,
      'file-assumed',
    );
  const [shorter, longer] = [Math.min(...size), Math.max(...size)];
  if (shorter < SIDE_LIMITS[0] || longer > SIDE_LIMITS[1] || longer > MAX_ASPECT * shorter) {
    const limits = `sides run from ${SIDE_LIMITS.join(' to ')} m, the longer at most ${MAX_ASPECT} times the shorter`;
    throw keyError(
      ['base'],
      `the file covers ${size.map((side) => +side.toPrecision(7)).join(' x ')} m, but a world's ${limits}. Crop it, or set size.`,
    );
  }
  return size;
}

/** Enough samples for square cells as fine as the file's finer axis. */
function resolutionFor({ grid }: Ground, size: Size): number {
  const spacing = Math.min(size[0] / (grid.columns - 1), size[1] / (grid.rows - 1));
  return clamp(Math.round(Math.max(...size) / spacing) + 1, 17, MOST_FROM_A_FILE);
}

/** Whether level ground lies under the layers that are kept, and so is only there to hold them. */
function isHeld(base: CheckedRecipe['base']): boolean {
  const stack = [base].flat();
  const under = stack.slice(0, erodedLayerCount(stack));
  return under.length < stack.length && under.every(({ type }) => type === 'flat');
}

/** A later file keeps its own samples, unless it would hide a sketch, or the recipe asks to erode ground made of files. */
function withFilesKept({ base, erosion, sketch }: CheckedRecipe): CheckedRecipe['base'] {
  if (!Array.isArray(base)) return base;
  const isSketched = sketch.some(({ paint }) => paint !== 'biome');
  const kept = base.map((layer, index) => {
    const isShaping = layer.blend === 'multiply' || (isSketched && layer.blend === 'replace' && !layer.mask);
    return index > 0 && layer.type === 'file' ? { ...layer, eroded: layer.eroded ?? isShaping } : layer;
  });
  // Where erosion is on by default, saying so must change nothing: stored recipes have their defaults written out.
  return erosion.enabled && (base[0].type === 'file' || isHeld(kept)) ? base : kept;
}

function isWeathered({ steps }: CheckedRecipe): boolean {
  return steps.some(({ op, enabled }) => op === 'weather' && enabled);
}

function resolve(recipe: CheckedRecipe, ground: Ground | undefined, warn: Session['warn']): ResolvedRecipe {
  const size = sizeFor(recipe, ground, warn);
  const { $schema: _, climate, refine, erosion, detail, ...rest } = recipe;
  const lapse = climate.temperature.lapse ?? (ground ? REAL_LAPSE : undefined);
  const base = withFilesKept(recipe);
  const isHolder = isHeld(base);
  const isGrown = !ground && !isHolder;
  return {
    ...rest,
    base,
    size: [size[0], size[1]],
    resolution: recipe.resolution ?? (ground ? resolutionFor(ground, size) : DEFAULT_RESOLUTION),
    climate: {
      ...climate,
      latitude: climate.latitude ?? ground?.place?.latitude,
      temperature: { ...climate.temperature, lapse },
    },
    refine: { ...refine, enabled: refine.enabled ?? isGrown },
    erosion: { ...erosion, enabled: erosion.enabled ?? isGrown },
    detail:
      isHolder && !isWeathered(recipe)
        ? { roughness: 0, gullies: 0 }
        : { ...detail, gullies: detail.gullies ?? Number(erosion.enabled !== false || isWeathered(recipe)) },
  };
}

/** The recipe's own check cannot know a radius that comes from the size of the world. */
function refuseLongStrokes(strokes: CheckedRecipe['strokes'], size: Size): void {
  for (const [index, stroke] of strokes.entries()) {
    const fault = stroke.brush === 'path' && lengthFault(stroke.points, resolveStroke(stroke, size).radius);
    if (fault) throw keyError(['strokes', index], `${fault}.`);
  }
}

export async function planWorld(checked: CheckedRecipe, session: Session): Promise<Plan> {
  const { host, warn, signal, memory, draft, registry } = session;
  const sources = new Sources(host, registry, memory);
  const stack = Array.isArray(checked.base) ? checked.base : [checked.base];
  const layerPath = (index: number): RecipePath => (Array.isArray(checked.base) ? ['base', index] : ['base']);
  const [first] = stack;
  const ground =
    first.type === 'file'
      ? await sources
          .ground(first)
          .catch((error) => Promise.reject(located(keyAtFault(first, layerPath(0), error), error)))
      : undefined;
  const recipe = resolve(checked, ground, warn);
  const window = windowOver(recipe.size, recipe.simulation);
  refuseLongStrokes(recipe.strokes, sizeOf(window));
  const open = (source: SourceRecipe, path: RecipePath, role: SourceContext['role']): Promise<Source> => {
    signal?.throwIfAborted();
    return sources.open(source, path, {
      seed: seedFor(recipe.seed, keyOfSource(path)),
      size: recipe.size,
      seaLevel: recipe.seaLevel,
      role,
      host,
      draft,
      warn,
    });
  };

  const masks = new MaskPlanner(recipe, (source, path) => open(source, path, 'mask'));
  const layers: BaseLayer[] = [];
  for (const [index, { mask, ...layer }] of stack.slice(0, erodedLayerCount([recipe.base].flat())).entries()) {
    const path = layerPath(index);
    const source = await open(layer, path, index === 0 ? 'base' : 'layer');
    const key = mask === undefined ? undefined : await masks.plan(mask, [...path, 'mask']);
    layers.push({
      ...layer,
      source,
      mask: key && { key, over: (under, context) => maskOverBase(key, under, context) },
    });
  }
  const shieldRecipe = recipe.erosion.enabled ? recipe.erosion.shield : undefined;
  const shield = shieldRecipe === undefined ? null : await masks.plan(shieldRecipe, ['erosion', 'shield']);
  const { enabled, hardness } = recipe.erosion;
  const hardRock = enabled && typeof hardness !== 'number' ? await masks.plan(hardness, ['erosion', 'hardness']) : null;
  const steps = await planSteps(recipe, { registry, cell: window.spacing, warn, open, masks });
  const { table, types } = resolveBiomes(recipe.biomes);
  const examples = new Map<string, Example>();
  for (const { name, relief, landform } of recipe.refine.enabled ? types : []) {
    if (relief)
      examples.set(name, {
        ...relief,
        source: await open(relief, ['biomes', 'types', name, 'relief'], 'example'),
        strength: landform.relief,
      });
  }
  const level = await planLevel(
    recipe,
    window,
    ground,
    types.map(({ name }) => name),
    session,
  );
  const scatter = await planScatter(recipe, host, masks);
  const outputMasks: Plan['outputMasks'][number][] = [];
  for (const { file, use } of outputMasksOf(recipe, registry))
    outputMasks.push({ file, planned: use && (await masks.planAll([use])) });
  const idle = new IneffectiveKeys(checked).all.filter(({ isSet }) => isSet);
  for (const message of ineffectiveWarnings([...idle, ...scatter.ineffective])) warn(message, 'no-effect');
  return {
    recipe,
    registry,
    window,
    ground,
    materials: await planMaterials(recipe, session),
    paint: await planPaint(recipe, window.spacing, types, scatter.woods, masks),
    scatter,
    level,
    table,
    types,
    layers,
    shield,
    hardRock,
    masks,
    outputMasks,
    examples,
    steps,
    credits: [...sources.credits],
  };
}
