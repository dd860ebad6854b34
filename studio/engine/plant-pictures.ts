import {
  densityMaps,
  drawMap,
  groundInView,
  grow,
  lightScene,
  MARGIN,
  markersFor,
  paintWindow,
  peakDensities,
  placerOf,
  type Scene,
  type Shaped,
  type Window,
  type WorldPass,
} from 'verdure/internal';
import type { HeldWorld } from './generated.js';
import { evenStops, type Ramp } from './ramps.js';

/** Further out, single crowns are under a pixel, and the forest's paint stands for them. */
const CROWN_SPACING = 3;

/** The cache gives the same arrays for the same ground and water, so a change of paint or plants lights nothing anew. */
let lit: { readonly ground: Float32Array; readonly wet: Uint8Array; readonly scene: Scene } | undefined;

function sceneOf(pass: WorldPass): Scene {
  const [ground, { wet }] = [pass.layers.eroded.data, pass.terrain.waters.shores];
  if (lit?.ground !== ground || lit.wet !== wet) lit = { ground, wet, scene: lightScene(pass) };
  return lit.scene;
}

/** The map's red, green and blue, with each tree and rock once they are large enough to see. */
export function mapWithPlants(generated: HeldWorld, shaped: Shaped): Uint8Array {
  const { pass, plan, world } = generated;
  const window = grow(shaped.window, -MARGIN);
  generated.scene ??= sceneOf(pass);
  const painted = paintWindow(pass.terrain, shaped);
  if (window.spacing > CROWN_SPACING || generated.isDraft)
    return drawMap(pass.terrain, generated.scene, shaped, painted);
  const markers = markersFor(plan, window.spacing);
  const [x, y, east, north] = groundInView(window, markers, pass.terrain.scatter.rules);
  const classes = [
    ...new Set(plan.scatter.assets.filter((_, i) => markers[i].radius > 0).map(({ entry }) => entry.class)),
  ];
  const instances = world.instances({ x, y, width: east - x, height: north - y, spacing: 8 }, { classes });
  return drawMap(pass.terrain, { ...generated.scene, markers }, shaped, painted, instances);
}

/** Where the named assets would grow, before any budget. */
export function densityOf({ plan, pass }: HeldWorld, names: readonly string[], window: Window): [Float32Array, Ramp] {
  const mapOf = plan.scatter.assets.map(({ entry }) => (names.includes(entry.name) ? 0 : -1));
  const [peak] = peakDensities(pass.terrain.scatter.rules, mapOf, 1);
  const colours = ['#5d6166', '#3f8a6e', '#8fcf5c', '#f8ef7a'];
  // A rare asset has a small part of a shared density, so the scale gives most of its length to low ones.
  const stops = evenStops(colours, 0, 1).map(([share, colour]) => [share ** 3 * (peak || 1), colour] as const);
  return [densityMaps(placerOf(pass.terrain), window, mapOf, 1)[0], { title: 'Density', unit: 'a hectare', stops }];
}
