import type { Box } from '../../core/geometry.js';
import type { Window } from '../../core/window.js';
import { SNOW_LINES } from '../../materials/cover.js';
import { namesOf, ownMaterials, PAINT_LAYERS } from '../../materials/paint-layers.js';
import { type GroundReader, type HabitatLayers, HabitatTiles } from '../../scatter/habitat.js';
import { type Instances, seatInstances } from '../../scatter/instances.js';
import { Placer } from '../../scatter/placer.js';
import { Trace } from '../../scatter/trace.js';
import { originalSpacing } from '../../terrain/detail.js';
import { Pyramid } from '../../terrain/pyramid.js';
import { withoutMargin } from '../../water/shaped-window.js';
import { keptInstances } from '../locks/instances.js';
import type { Terrain } from '../terrain.js';
import { finerUnderStrokes } from './finer-ground.js';
import { finalGround } from './masks.js';
import { paintWindow } from './paint.js';
import { shapeWindow } from './window-pass.js';

/** Instances are seated on windows of this many cells a side. */
const SEAT_CELLS = 256;
const MAX_DEFAULT_SAMPLES = 4200;

/** The spacing at which rules read the ground. A file finer than the simulation grid has inlets that the grid lacks. */
export function placementSpacing(relief: Terrain['relief'], detail: number | undefined): number {
  let spacing = relief.spacing;
  const isWorthIt = (): boolean =>
    spacing > 1.5 * originalSpacing(relief) && (2 * Math.max(...relief.size)) / spacing < MAX_DEFAULT_SAMPLES;
  for (let level = 0; level < (detail ?? 2) && (detail !== undefined || isWorthIt()); level++) spacing /= 2;
  return spacing;
}

/** Rules read the summer's ground whatever the season, so that one placement serves all four. */
export function placerOf(
  terrain: Terrain,
  pyramid: Pyramid = new Pyramid(terrain.relief),
  trace: Trace = new Trace(),
  earlier?: Placer,
): Placer {
  const { rules, land } = terrain.scatter;
  const locks = terrain.locks.map((lock) => ({ ...lock, palette: null }));
  const summer = { ...terrain, locks, cover: { ...terrain.cover, snowLine: SNOW_LINES.summer } };
  // Trees do not answer to the floor that they make themselves.
  const unwooded = { ...summer, paint: { ...terrain.paint, floor: null } };
  const unbuilt = {
    ...terrain,
    infrastructure: terrain.infrastructure && { ...terrain.infrastructure, plinths: undefined },
  };
  const names = namesOf(terrain.materials);
  const order = [...PAINT_LAYERS, ...ownMaterials(names)].map((name) => names.indexOf(name));
  const read: GroundReader = (window) => {
    const ground = terrain.infrastructure?.plinths ? unbuilt : terrain;
    const shaped = shapeWindow(ground, window, pyramid);
    const { biomes, layers } = paintWindow(unwooded, shaped);
    const inOrder = (own: readonly Uint8Array[]): Uint8Array[] =>
      order.map((index) => own[index] ?? new Uint8Array(biomes.length));
    return {
      heights: withoutMargin(shaped.heights, shaped.window),
      biomes,
      layers: inOrder(layers),
      underTrees: rules.hasFloor ? inOrder(paintWindow(summer, shaped).layers) : undefined,
      groundFor: (mask) => finalGround(ground, mask, shaped),
      finer: finerUnderStrokes(terrain.patches, window),
    };
  };
  const { placed } = terrain.cover;
  const placedWarmth =
    placed.length > 0 ? Object.fromEntries(placed.map(({ id, celsius }) => [id, celsius])) : undefined;
  const habitatOn = (own: HabitatLayers): HabitatTiles =>
    new HabitatTiles({ ...own, placedWarmth }, rules.clearings, read);
  const unlocked = { ...land, arrangement: land.arrangement && { ...land.arrangement, locked: [] } };
  const openSower = (): Placer => new Placer(rules, habitatOn(unlocked), trace);
  const kept = locks.length > 0 ? keptInstances(locks, rules, openSower) : undefined;
  return new Placer(rules, earlier?.spot.habitat ?? habitatOn(land), trace, kept, earlier);
}

/** The ground whose instances belong to a strip of a raster: the cells south of its rows, within the raster's `limits`. */
export function boxOfStrip({ spacing, north, rows }: Window, [west, south, east]: Box): Box {
  return [west, Math.max(south, (north - rows) * spacing), east, north * spacing];
}

/** Seats instances, wherever they lie, on the ground as sampled at `spacing`. */
export function seatAll(instances: Instances, terrain: Terrain, spacing: number, pyramid: Pyramid): Instances {
  const { x, y } = instances;
  const across = Math.ceil(terrain.size[0] / spacing / SEAT_CELLS) + 1;
  const chunks = new Map<number, { box: number[]; which: number[] }>();
  for (let i = 0; i < instances.count; i++) {
    const column = (x[i] / spacing) | 0;
    const row = (y[i] / spacing) | 0;
    const key = ((row / SEAT_CELLS) | 0) * across + ((column / SEAT_CELLS) | 0);
    let chunk = chunks.get(key);
    if (!chunk) {
      chunk = { box: [column, row, column, row], which: [] };
      chunks.set(key, chunk);
    }
    chunk.which.push(i);
    // Instances run from north to south.
    chunk.box[0] = Math.min(chunk.box[0], column);
    chunk.box[1] = row;
    chunk.box[2] = Math.max(chunk.box[2], column);
  }
  for (const { box, which } of chunks.values()) {
    const [west, south, east, north] = box;
    const window = { spacing, west, north: north + 1, columns: east - west + 2, rows: north - south + 2 };
    const shaped = shapeWindow(terrain, window, pyramid);
    seatInstances(instances, terrain.scatter.rules.assets, shaped.window, shaped.heights, which);
  }
  return instances;
}
