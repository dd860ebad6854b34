import { type Grid, mapGrid } from '../core/grid.js';
import type { Codecs } from '../core/host.js';
import type { Job, Pool } from '../core/pool.js';
import { blur } from '../core/resample.js';
import type { Window } from '../core/window.js';
import { encodePngStrip, type PngStrip } from '../formats/png-writer.js';
import type { Terrain, WorldPass } from '../world/world-pass.js';
import { shadowHeights, skyOcclusion } from './lighting.js';
import { drawMap, type Scene, SUN_RISE } from './map-drawing.js';
import type { Output } from './output.js';
import { startPng } from './raster-files.js';
import { stripsFor } from './rasters.js';

export const MAP_RESOLUTION: number = 2049;

export const mapJob: Job<{ terrain: Terrain; scene: Scene; strip: Window }, PngStrip> = {
  name: 'map',
  run: ({ terrain, scene, strip }, codecs: Codecs) =>
    encodePngStrip(drawMap(terrain, scene, strip), { ...strip, channels: 3, depth: 8 }, codecs),
};

/** What the picture needs of the whole world: shadows, the sky's light, and how far water is from its shore. */
export function lightScene({ terrain, layers: { eroded, window, scale } }: WorldPass): Scene {
  const { wet, levels, bodies } = terrain.waters.shores;
  const lit: Grid = mapGrid(eroded, (height, i) => (wet[i] ? levels[bodies[i]] : height));
  const offshore = blur(
    mapGrid(eroded, (_, i) => Number(wet[i] > 0)),
    (0.35 * scale) / window.spacing,
  );
  return {
    shadow: shadowHeights(lit, window.spacing, SUN_RISE),
    sky: skyOcclusion(lit, window.spacing),
    offshore,
    scale,
  };
}

export async function writeMap(
  output: Output,
  window: Window,
  terrain: Terrain,
  scene: Scene,
  pool: Pool,
  progress: (share: number) => void,
): Promise<void> {
  const file = await startPng(output, 'map', window, { channels: 3, depth: 8 });
  const strips = stripsFor(window);
  let done = 0;
  for await (const encoded of pool.stream(
    mapJob,
    strips.map((strip) => ({ terrain, scene, strip })),
  )) {
    await file.add(encoded);
    progress(++done / strips.length);
  }
  await file.finish();
}
