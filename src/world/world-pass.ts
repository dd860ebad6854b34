import { climate } from '../climate/climate.js';
import type { Grid } from '../core/grid.js';
import { sizeOf, windowOver } from '../core/window.js';
import { call, type Graph } from '../graph/graph.js';
import { field, type LockRule, type Port, type Ports, plain, scalar } from '../graph/ports.js';
import { runGraph } from '../graph/scheduler.js';
import type { Mask } from '../masks/mask.js';
import { NO_WATER } from '../scatter/water-distance.js';
import { boundPatches } from '../sculpt/patch.js';
import type { Landforms } from '../terrain/landforms.js';
import { soil } from '../terrain/soil.js';
import { arranged, clearances, lostAssets, plinthsOf } from './arranging.js';
import { boundHeights, boundInfrastructure } from './height-bound.js';
import { buildInfrastructure } from './infrastructure-stage.js';
import { checkMeetings, wallWarnings } from './locks/checks.js';
import { type Nesting, openLocks } from './locks/locked.js';
import { finalMask } from './masks/prepare.js';
import { graphOf } from './pipeline.js';
import type { Plan } from './plan/plan.js';
import { replay } from './replay.js';
import type { Session } from './session.js';
import { PREVIEW_PORTS } from './steps/calls.js';
import { boundSteps } from './steps/step-bound.js';
import { type Layers, TERRAIN_PORTS, type Terrain, unbuiltTerrain, type WorldPass } from './terrain.js';
import { placementSpacing } from './window/placement.js';

/** All that the window pass and placement get from the graph. A port's kind says how a tile's key slices it by area. */
export const WINDOW_PORTS = {
  ...TERRAIN_PORTS,
  ...clearances.outputs,
  soilTypes: soil.outputs.soilTypes,
  freshDistance: field<Grid>('m', { fallback: NO_WATER.freshDistance }),
  coastDistance: field<Grid>('m', { fallback: NO_WATER.coastDistance }),
} as const;

const LAYER_PORTS: Ports<Omit<Layers, 'window' | 'scale' | 'soilTypes'> & Pick<Landforms, 'bedrock'>> = {
  ...climate.outputs,
  ...PREVIEW_PORTS,
  ...{ base: field('m'), raised: field('m'), refined: field('m'), unsculpted: field('m'), eroded: field('m') },
  ...{ steepness: field(''), wear: field('m'), deposits: field('m'), discharge: field('m³/s') },
  summit: scalar('m'),
  bedrock: plain<Landforms['bedrock']>('bedrock'),
};

function warnOfLosses(terrain: Terrain, needed: readonly [number, number], { warn }: Session): void {
  for (const name of lostAssets(terrain))
    warn(`Locked areas lose their "${name}", since this recipe has no such asset.`, 'lock');
  const [range, [low, high]] = [terrain.heightRange.join(', '), terrain.heightRange];
  if (needed[0] + 1 < low || needed[1] - 1 > high)
    warn(`The ground needs a heightRange of about [${needed.join(', ')}], so [${range}] clips it.`, 'heights-clipped');
}

/** The layers that locks keep, by name. They keep the sculpted ground even of a world with no strokes. */
function hintedPorts({ nodes }: Graph): Record<string, Port<Grid>> {
  const outputs = [...nodes.map(({ operator }) => operator), replay].flatMap(({ outputs }) => Object.entries(outputs));
  return Object.fromEntries(outputs.filter(([, port]) => port.locks?.hint)) as Record<string, Port<Grid>>;
}

export async function runWorldPass(plan: Plan, session: Session, nesting?: Nesting): Promise<WorldPass> {
  const { recipe, window, level } = plan;
  const { seed, seaLevel } = recipe;
  const { rules } = plan.scatter;
  const size = sizeOf(window);
  const { spacing } = windowOver(recipe.size, recipe.resolution);
  const locked = await openLocks(plan, session, nesting ?? { depth: 0, known: new Map(), spacing }, runWorldPass);
  for (const message of checkMeetings(locked.locks, level.locks, Math.max(window.spacing, spacing)))
    session.warn(message, 'lock');

  const graph = graphOf(plan, locked, session.draft);
  const hinted = hintedPorts(graph);
  // Nothing that is cached reads them, so they need no key.
  graph.add(call(clearances, rules, { key: null }));
  const nodes = graph.nodesFor({ ...hinted, ...LAYER_PORTS, ...WINDOW_PORTS, ...buildInfrastructure.outputs });
  const { result, stages } = await runGraph(nodes, { seed, seaLevel, window, size }, session);
  const { built, infrastructure, clearings, relief, patches, unsculpted } = result;

  const unbuilt = unbuiltTerrain(plan, result);
  let needed = locked.areas.reduce<[number, number]>(
    ([low, high], { heightRange }) => [Math.min(low, heightRange[0]), Math.max(high, heightRange[1])],
    boundPatches(boundHeights(unsculpted, relief, unbuilt.waters, recipe.detail.roughness), patches),
  );
  needed = boundSteps(needed, unbuilt, unsculpted, window);
  if (built) needed = boundInfrastructure(needed, built.infrastructure);
  const waters = { ...unbuilt.waters, rivers: built?.rivers ?? result.rivers };
  const shaped = { ...unbuilt, waters, infrastructure, heightRange: recipe.heightRange ?? needed };
  const layers = { ...result, window, scale: result.bedrock.scale };
  const masks: Mask[] = [];
  for (const mask of plan.scatter.masks)
    masks.push(await finalMask(mask, layers, { window, size, pool: session.pool }));
  const { freshDistance, coastDistance, warmth, lapse, wetness, soilDepth, soilTypes } = result;
  const land = {
    ...{ freshDistance, coastDistance, warmth, lapse, wetness, soilDepth, soilTypes, size, seaLevel, waters, masks },
    spacing: placementSpacing(relief, recipe.scatter.detail),
    rain: result.precipitation,
    arrangement: arranged(rules, shaped),
  };
  let terrain: Terrain = {
    ...shaped,
    scatter: { rules: { ...rules, clearings }, land, budget: recipe.scatter.budget },
  };
  const plinths = session.draft ? null : plinthsOf(terrain);
  if (plinths) terrain = { ...terrain, infrastructure: { sites: [], ways: [], ...terrain.infrastructure, plinths } };
  warnOfLosses(terrain, needed, session);
  for (const message of wallWarnings(terrain, level.locks)) session.warn(message, 'lock');
  await locked.store();
  const hints = Object.entries(hinted).map(([name, { locks }]) => ({
    rule: locks as LockRule,
    grid: result[name as keyof typeof result] as Grid,
  }));
  return { terrain, layers, hints, stages, locked };
}
