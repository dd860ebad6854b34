import { createGrid, type Grid, mapGrid } from '../core/grid.js';
import { skyOcclusion } from '../core/horizon.js';
import type { Codecs } from '../core/host.js';
import type { Job, Pool } from '../core/pool.js';
import type { Window } from '../core/window.js';
import { encodePngStrip, type PngStrip } from '../formats/png-writer.js';
import type { Cuts } from '../scatter/placer.js';
import { nearSea } from '../water/sea.js';
import type { Terrain, WorldPass } from '../world/terrain.js';
import { paintWindow } from '../world/window/paint.js';
import { shapeWindow } from '../world/window/window-pass.js';
import { shadowHeights } from './lighting.js';
import { drawMap, MAP_FORMAT, type Scene, SUN_RISE } from './map-drawing.js';
import { groundInView } from './map-plants.js';
import type { Output } from './output.js';
import { startPng } from './raster-files.js';
import { stripsFor } from './rasters.js';
import { threadPlacer } from './thread-placer.js';

export const MAP_RESOLUTION: number = 2049;

export const mapJob: Job<{ terrain: Terrain; scene: Scene; cuts: Cuts; strip: Window }, PngStrip> = {
  name: 'map',
  run({ terrain, scene, cuts, strip }, codecs: Codecs): PngStrip {
    const { rules } = terrain.scatter;
    const shaped = shapeWindow(terrain, strip);
    const drawn = cuts.map((cut, kind) =>
      rules.assets.some((asset, i) => asset.class === kind && scene.markers[i].radius > 0) ? cut : 0,
    );
    const instances = threadPlacer(terrain).place(groundInView(strip, scene.markers, rules), drawn);
    return encodePngStrip(
      drawMap(terrain, scene, shaped, paintWindow(terrain, shaped), instances),
      { ...strip, ...MAP_FORMAT },
      codecs,
    );
  },
};

/** What the picture needs of the whole world: shadows, the sky's light, and how far water is from its shore. */
export function lightScene(
  { terrain, layers: { eroded, window, scale } }: WorldPass,
  markers: Scene['markers'] = [],
): Scene {
  const { wet, levels, bodies } = terrain.waters.shores;
  const lit = createGrid(window.columns, window.rows);
  let shallowLead = 0;
  for (let i = 0; i < wet.length; i++) {
    lit.data[i] = wet[i] ? levels[bodies[i]] : eroded.data[i];
    if (wet[i]) shallowLead += lit.data[i] - eroded.data[i] < 0.1 ? 1 : -1;
  }
  const openWater = (): Grid =>
    nearSea(
      wet.map((kind) => Math.min(kind, 1)),
      window,
      (0.35 * scale) / window.spacing,
    );
  const offshore = shallowLead > 0 ? mapGrid(openWater(), (share) => Math.max(share, 0.01)) : createGrid(2, 2);
  return {
    shadow: shadowHeights(lit, window.spacing, SUN_RISE),
    sky: skyOcclusion(lit, window.spacing),
    offshore,
    scale,
    markers,
  };
}

export async function writeMap(
  output: Output,
  window: Window,
  inputs: { terrain: Terrain; scene: Scene; cuts: Cuts },
  pool: Pool,
  progress: (share: number) => void,
): Promise<void> {
  const file = await startPng(output, 'map', window, MAP_FORMAT);
  const strips = stripsFor(window);
  let done = 0;
  for await (const encoded of pool.stream(
    mapJob,
    strips.map((strip) => ({ ...inputs, strip })),
  )) {
    await file.add(encoded);
    progress(++done / strips.length);
  }
  await file.finish();
}
