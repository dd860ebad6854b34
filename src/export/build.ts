import { sizeOf, type Window, windowOver } from '../core/window.js';
import type { Instances } from '../scatter/instances.js';
import { refuseOvercrowding } from '../world/foresight.js';
import type { Plan } from '../world/plan/plan.js';
import type { Session } from '../world/session.js';
import type { WorldPass } from '../world/terrain.js';
import { runWorldPass } from '../world/world-pass.js';
import { describePlacement, heldAssets, placementWarnings, surveyJob } from './census.js';
import { writeClimate } from './climate-files.js';
import { writeDensityMaps } from './density-maps.js';
import { lightScene, MAP_RESOLUTION, writeMap } from './map.js';
import { markersFor } from './map-plants.js';
import { prepareMasks } from './masks/drawing.js';
import { MeshCache } from './meshes.js';
import { type Output, writeOutput } from './output.js';
import { paintFiles } from './paint-files.js';
import { playRasters, writePlayFiles } from './play-files.js';
import { writeRasterTiles } from './raster-tiles.js';
import { stripsFor, writeRasters } from './rasters.js';
import { riversGeoJson } from './rivers-geojson.js';
import { checkTargets, writeTargets } from './targets/targets.js';
import { releasePlacer, stamped } from './thread-placer.js';
import type { TileContext, Tiler } from './tiling.js';
import { describeWorld } from './world-json.js';

/** Generates a world and writes a build's files. With `tilerFor`, those of full size are tiles, which its tiler writes. */
export async function buildWorld(
  plan: Plan,
  output: Output,
  session: Session,
  targets: readonly string[] = [],
  tilerFor?: (context: TileContext) => Tiler,
): Promise<WorldPass> {
  if (targets.length > 0) await checkTargets(plan, targets);
  await refuseOvercrowding(plan, session);
  const { recipe } = plan;
  const { pool, host, signal } = session;
  const window = windowOver(recipe.size, recipe.resolution);
  const mapWindow = windowOver(recipe.size, Math.min(recipe.resolution, MAP_RESOLUTION));
  const densityWindow = windowOver(recipe.size, Math.min(recipe.resolution, recipe.simulation, MAP_RESOLUTION));
  const samples = ({ columns, rows }: Window): number => columns * rows;
  // Rough costs for the progress bar, in samples of the window pass.
  const costs = [
    14 * samples(plan.window),
    (2 * samples(densityWindow)) / pool.threads,
    (samples(window) + 2 * samples(plan.window)) / pool.threads,
    tilerFor ? samples(mapWindow) / pool.threads : 0,
    (4 * samples(plan.window)) / pool.threads,
    targets.length > 0 ? (12 * samples(plan.window) + targets.length * samples(window)) / pool.threads : 0,
  ];
  const sumOf = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0);
  const step =
    (name: string, index: number) =>
    (share: number): void => {
      signal?.throwIfAborted();
      const fraction = (sumOf(costs.slice(0, index)) + costs[index] * share) / sumOf(costs);
      session.report({ step: name, fraction: Math.min(1, fraction) });
    };

  const nursery = new MeshCache(plan, session);
  const worldIsMade = new AbortController();
  nursery.growAhead(worldIsMade.signal);
  const pass = await runWorldPass(plan, {
    ...session,
    report: (progress) => step(progress.step, 0)(progress.fraction),
  }).finally(() => worldIsMade.abort());
  const terrain = stamped(pool.share(pass.terrain));
  const { classes, groups, assets, budget } = recipe.scatter;
  const surveying = pool.run(surveyJob, { terrain, recipe: { classes, groups, assets, budget } });
  // A failure is reported when the result is awaited.
  surveying.catch(() => undefined);
  // Without a budget it may refuse the build, which must come before any file.
  if (budget === 'none') await surveying;
  const masks = pool.share(await prepareMasks(plan, pass));
  const scene = pool.share(lightScene(pass, markersFor(plan, mapWindow.spacing)));
  await writeDensityMaps(output, densityWindow, terrain, pool, step('density', 1));
  const survey = await surveying;
  const { cuts } = survey;
  const context = { terrain, masks, cuts, size: sizeOf(window) };
  const tiler = tilerFor?.(context);
  const batches: Instances[] = [];
  const counts = tiler
    ? await writeRasterTiles(
        output,
        window,
        {
          masks: masks.orders,
          paint: paintFiles(terrain),
          extras: playRasters(terrain),
          assets: plan.scatter.assets.length,
        },
        tiler,
        step('tiles', 2),
      )
    : await writeRasters(
        output,
        window,
        stripsFor(window),
        { terrain, masks, cuts, map: { scene, window: mapWindow } },
        pool,
        step('rasters', 2),
        targets.length > 0 ? batches : undefined,
      );
  if (tiler) await writeMap(output, mapWindow, { terrain, scene, cuts }, pool, step('map', 3));
  const meshes = await nursery.write(output, heldAssets(plan, survey, counts), step('meshes', 4));
  for (const message of placementWarnings(plan, survey, counts)) session.warn(message, 'placement');
  await writeTargets(targets, plan, { pass, context, counts, batches, tiler }, output, {
    ...session,
    report: (progress) => step(progress.step, 5)(progress.fraction),
  });

  releasePlacer();

  await writeClimate(output, pass, sizeOf(window), host.codecs);
  await writeOutput(output, 'rivers.geojson', riversGeoJson(terrain.waters.rivers, sizeOf(window)));
  await writePlayFiles(output, plan, terrain, window, session.warn);
  await writeOutput(
    output,
    'world.json',
    describeWorld(plan, pass, window, describePlacement(plan, survey, counts, meshes), tiler?.cells),
  );
  return pass;
}
