import type { Warn } from '../core/warnings.js';
import { grow, type Window } from '../core/window.js';
import { roadsOf } from '../level/infrastructure.js';
import { passableIn } from '../level/passable.js';
import { forRoadCover } from '../level/roads/road-cover.js';
import { MARGIN, type Shaped, withoutMargin } from '../water/shaped-window.js';
import type { Plan } from '../world/plan/plan.js';
import { playOn, steepRoads } from '../world/play.js';
import type { Terrain } from '../world/terrain.js';
import { geoJsonText, toMillimetres } from './geojson-text.js';
import { type Output, writeOutput } from './output.js';

const PLAY_JSON_VERSION = 1;

/** The 8-bit rasters that a world's sites and roads add to a build. */
export function playRasters({ infrastructure }: Terrain): ('passable' | 'roads')[] {
  if (!infrastructure) return [];
  return [
    ...(infrastructure.sites.length > 0 ? ['passable' as const] : []),
    ...(infrastructure.ways.some(({ isRamp }) => !isRamp) ? ['roads' as const] : []),
  ];
}

export function drawPlayRaster(
  name: 'passable' | 'roads',
  { infrastructure, mobility }: Terrain,
  shaped: Shaped,
): Uint8Array {
  if (name === 'passable')
    return withoutMargin(passableIn(shaped, infrastructure, mobility), shaped.window).map((value) => 255 * value);
  const window = grow(shaped.window, -MARGIN);
  const covers = new Uint8Array(window.columns * window.rows);
  for (const way of infrastructure?.ways.filter(({ isRamp }) => !isRamp) ?? []) {
    forRoadCover(way, window, 'bed', (sample, cover) => {
      covers[sample] = Math.max(covers[sample], Math.round(255 * cover));
    });
  }
  return covers;
}

/** Writes sites.geojson, roads.geojson and play.json where they apply, and warns of what the output's samples lose. */
export async function writePlayFiles(
  output: Output,
  plan: Plan,
  terrain: Terrain,
  window: Window,
  warn: Warn,
): Promise<void> {
  const { infrastructure, mobility } = terrain;
  if (!infrastructure) return;
  const roads = roadsOf(infrastructure).map(({ points, ...properties }) => ({
    properties,
    geometry: { type: 'LineString', coordinates: points.map((point) => point.map(toMillimetres)) },
  }));
  if (roads.length > 0) await writeOutput(output, 'roads.geojson', geoJsonText(roads));
  for (const message of steepRoads(terrain, window)) warn(message, 'road');
  if (infrastructure.sites.length === 0) return;

  const report = playOn(plan, terrain);
  const sites = infrastructure.sites.map(({ name, x, y, z, radius }, index) => ({
    properties: { name, radius, buildableArea: report.sites[index].buildableArea },
    geometry: { type: 'Point', coordinates: [x, y, z].map(toMillimetres) },
  }));
  await writeOutput(output, 'sites.geojson', geoJsonText(sites));
  await writeOutput(output, 'play.json', `${JSON.stringify({ version: PLAY_JSON_VERSION, ...report }, null, 2)}\n`);
  const broken = report.paths.find(({ length }) => length === null);
  if (broken) {
    const remedy = mobility.connects
      ? 'The ways that connect cut need a higher resolution to show.'
      : 'connect: true cuts ramps and fords.';
    warn(
      `On samples ${+report.spacing.toPrecision(3)} m apart, no unit ${mobility.room > 0 ? `${mobility.room} m wide ` : ''}can walk from "${broken.from}" to "${broken.to}". ${remedy}`,
      'sites-apart',
    );
  }
}
