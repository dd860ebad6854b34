import { biomes } from '../climate/biomes.js';
import { climate } from '../climate/climate.js';
import { ENGINE } from '../core/generated/release.js';
import { seedFor } from '../core/hash.js';
import { type Call, call, Graph, given } from '../graph/graph.js';
import type { Operator } from '../graph/operator.js';
import { scalar } from '../graph/ports.js';
import type { Locked } from '../level/locks/area.js';
import { drawnValleys } from '../level/rivers/drawn-rivers.js';
import { drawnCourses } from '../level/rivers/river-fitting.js';
import { imagesOf } from '../level/symmetry/symmetry.js';
import { foldedOver, madeSymmetric } from '../level/symmetry/symmetry-rules.js';
import { furthestAsked, waterDistance, waterDistanceJob } from '../scatter/water-distance.js';
import { biomeMarks, type Painting, paintClimate, pinBiomes } from '../sculpt/painted-biomes.js';
import { type CheckedSketch, sketch } from '../sculpt/sketch.js';
import { base } from '../terrain/base.js';
import { CHARACTER_PORTS } from '../terrain/character.js';
import { refine } from '../terrain/refine.js';
import { soil } from '../terrain/soil.js';
import { water } from '../water/water.js';
import { dryingCall, erosionCall, erosionMaskCalls, landformsCall, slopesCall } from './erosion.js';
import { buildInfrastructure } from './infrastructure-stage.js';
import { keptByLocks } from './locks/lock-rules.js';
import { prepareCalls } from './masks/prepare.js';
import type { Plan } from './plan/plan.js';
import type { CheckedRecipe } from './recipe/recipe.js';
import { gatherRelief, splitOriginal } from './relief.js';
import { replay, waterAfterStrokes } from './replay.js';
import { previewsCall, stepCalls, unsteppedLayer } from './steps/calls.js';
import { windowStepsCall } from './steps/gathering.js';
import { steppedLand } from './steps/stepped-land.js';
import type { PaintMasks } from './terrain.js';
import { EDIT_PORTS } from './window/ground.js';

type Key = keyof CheckedRecipe;

interface Stage {
  /** Its rough share of the whole pass. */
  readonly weight: number;
  /** The keys of the recipe that its parameters come from. */
  readonly keys: readonly Key[];
  calls(plan: Plan, locked: Locked): Call | Call[] | false;
}

function stage(weight: number, keys: readonly Key[], calls: Stage['calls']): Stage {
  return { weight, keys, calls };
}

/** Marks with their images for the other players. */
function forAll({ level }: Plan, marks: readonly CheckedSketch[]): CheckedSketch[] {
  return marks.flatMap((mark) =>
    imagesOf(level.symmetry, mark.points).map((points) => ({ ...mark, points: points as CheckedSketch['points'] })),
  );
}

function stack({ layers, recipe }: Plan): Call {
  // The sources were opened for this size, which the grid rounds.
  return call(base, { layers }, { key: [layers, recipe.size] });
}

function borders({ table, recipe }: Plan): Call {
  return call(biomes, { table, distortion: recipe.biomes.distortion, blend: recipe.biomes.blend });
}

function banks({ scatter: { rules } }: Plan): Call | false {
  return rules.layers.length > 0 && call(waterDistance, furthestAsked(rules), { job: waterDistanceJob });
}

function sketched(plan: Plan): Call | false {
  const shapes = forAll(
    plan,
    plan.recipe.sketch.filter(({ paint }) => paint !== 'biome'),
  );
  return shapes.length > 0 && call(sketch, shapes);
}

function painted<Inputs, Outputs>(operator: Operator<Painting, Inputs, Outputs>): Stage['calls'] {
  return (plan) => {
    const marks = forAll(plan, biomeMarks(plan.recipe.sketch, plan.table));
    return marks.length > 0 && call(operator, { marks, table: plan.table });
  };
}

/** The climate and the biomes once more, on the ground that the steps leave. */
function steppedClimate(plan: Plan, locked: Locked): Call[] {
  if (plan.steps.length === 0) return [];
  const again = [call(climate, plan.recipe.climate), painted(paintClimate)(plan, locked) || [], borders(plan)].flat();
  return [
    call(steppedLand, null, { bind: { before: unsteppedLayer(plan.steps), land: 'stepped land' } }),
    ...again.map((each) => ({ ...each, bind: { ...each.bind, raised: 'stepped land' } })),
  ];
}

function valleys({ level: { rivers } }: Plan, layer: string): Call | false {
  return rivers.length > 0 && call(drawnValleys, rivers, { bind: { height: layer } });
}

function courses({ level: { rivers } }: Plan): Call[] {
  return rivers.length > 0 ? [call(drawnCourses, rivers)] : [];
}

function givens({ recipe, types, ground, level }: Plan, locked: Locked): Call[] {
  return [
    given('rockSeed', scalar(''), seedFor(recipe.seed, 'rock')),
    given('characters', CHARACTER_PORTS.characters, new Map(types.map(({ name, landform }) => [name, landform]))),
    given('surveyed', water.inputs.surveyed, Boolean(ground?.surveyed) && !recipe.erosion.enabled),
    given('symmetry', EDIT_PORTS.symmetry, level.symmetry),
    given('locks', EDIT_PORTS.locks, locked.locks, locked.key),
  ];
}

function original({ ground, recipe: { erosion, size } }: Plan): Call {
  const strength = erosion.enabled ? erosion.strength : 0;
  // The file is in the key of the base.
  return call(splitOriginal, ground ? { grid: ground.grid, size, strength } : null, { key: strength });
}

function relief({ recipe: { seed, detail, erosion } }: Plan): Call {
  const { roughness, gullies = 1 } = detail;
  return call(gatherRelief, {
    seed: seedFor(seed, 'detail'),
    roughness,
    gullies,
    strata: erosion.enabled ? erosion.strata : 0,
  });
}

function strokes(plan: Plan, { locks }: Locked): Call[] {
  const { recipe } = plan;
  if (recipe.strokes.length + locks.length === 0) return [];
  return [
    call(replay, recipe.strokes),
    call(waterAfterStrokes, recipe.water),
    ...courses(plan),
    call(soil, recipe.soil),
  ];
}

function infrastructure(plan: Plan, { locks }: Locked): Call | false {
  const { sites, roads, mobility } = plan.level;
  // Of the biomes it reads only where each lies, so a new colour or season routes no road again.
  const key = [sites, roads, mobility, plan.table, plan.types.map(({ id, name }) => [id, name])];
  return (
    [plan.level, ...locks].some((own) => own.sites.length + own.roads.length > 0) &&
    call(buildInfrastructure, plan, { key })
  );
}

function paintMask({ paint, recipe }: Plan, output: keyof PaintMasks): Call[] {
  return paint[output] ? prepareCalls(paint[output], recipe, { output, height: 'eroded' }) : [];
}

/** The world pass. Symmetry and locks are not in it, since they follow from the operators' ports. */
const PIPELINE: readonly Stage[] = [
  stage(0, ['seed', 'size', 'simulation', 'seaLevel', 'symmetry', 'locks'], givens),
  stage(0.06, ['base'], stack),
  stage(0, ['sketch'], sketched),
  stage(0.08, ['erosion'], landformsCall),
  stage(0.05, ['climate'], ({ recipe }) => call(climate, recipe.climate)),
  stage(0, ['sketch'], painted(paintClimate)),
  stage(0.03, ['biomes'], borders),
  stage(0.08, ['refine'], ({ recipe, examples }) => call(refine, { ...recipe.refine, examples })),
  stage(0, ['rivers'], (plan) => Boolean(plan.recipe.erosion.enabled) && valleys(plan, 'refined')),
  stage(0, ['erosion', 'masks'], erosionMaskCalls),
  stage(0.4, ['erosion'], erosionCall),
  stage(0.1, ['erosion'], slopesCall),
  stage(0, ['erosion'], dryingCall),
  stage(0, ['steps'], ({ steps, window, recipe }) => stepCalls(steps, window, recipe)),
  stage(0, ['steps'], steppedClimate),
  stage(0, ['rivers'], (plan) => valleys(plan, 'eroded')),
  stage(0, ['sketch'], painted(pinBiomes)),
  stage(0, ['base'], original),
  stage(0.12, ['water', 'rivers'], (plan) => [call(water, plan.recipe.water), ...courses(plan)]),
  stage(0.08, ['soil'], ({ recipe }) => call(soil, recipe.soil)),
  stage(0, ['steps'], ({ steps, window }) => windowStepsCall(steps, window)),
  stage(0, ['steps'], ({ steps }) => steps.length > 0 && previewsCall(steps)),
  stage(0, ['detail'], relief),
  stage(0, ['strokes'], strokes),
  // Sites may ask for a biome, and a biome's mask for the distance to sites.
  stage(
    0,
    ['biomes', 'masks'],
    (plan) => plan.recipe.sites.some((site) => site.biomes) && paintMask(plan, 'biomeMask'),
  ),
  stage(0, ['sites', 'roads', 'connect'], infrastructure),
  stage(0, ['biomes', 'masks'], (plan) => paintMask(plan, 'biomeMask')),
  stage(0, ['materials', 'masks'], (plan) => paintMask(plan, 'paintMask')),
  stage(0, ['output'], (plan) => paintMask(plan, 'albedoMask')),
  stage(0, ['scatter'], banks),
];

/** The keys of a recipe that rerun the slow stages. A change to any other leaves those in the cache. */
export function slowKeys(): Key[] {
  const last = PIPELINE.findLastIndex(({ weight }) => weight > 0);
  return [...new Set(PIPELINE.slice(0, last + 1).flatMap(({ keys }) => keys))];
}

/** Compiles a recipe to the graph of its world pass. */
export function graphOf(plan: Plan, locked: Locked, draft: boolean = false): Graph {
  const {
    recipe,
    window,
    level: { symmetry },
  } = plan;
  const graph = new Graph([ENGINE, recipe.seed, recipe.seaLevel, window, draft], {
    afterWriting: (port) => madeSymmetric(symmetry, port),
    beforeUse: (port) => [
      ...keptByLocks(locked, port, symmetry, Boolean(recipe.erosion.enabled)),
      ...foldedOver(symmetry, port, port.symmetry?.finalSeam),
    ],
  });
  for (const { weight, calls } of PIPELINE) {
    const own = [calls(plan, locked) || []].flat();
    for (const each of own) graph.add({ weight: weight / own.length, ...each });
  }
  return graph;
}
