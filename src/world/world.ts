import { InputError } from '../core/errors.js';
import { bilinear } from '../core/grid.js';
import type { Host } from '../core/host.js';
import { refuseUnknown } from '../core/options.js';
import { keepRecent } from '../core/recent.js';
import { grow, sizeOf, windowOver } from '../core/window.js';
import { type Road, roadsOf, type Site } from '../level/infrastructure.js';
import { passableIn } from '../level/passable.js';
import type { PlayReport } from '../level/report.js';
import { maskIn } from '../masks/evaluate.js';
import type { Mask } from '../masks/mask.js';
import type { Material } from '../materials/material.js';
import type { PaintLayer } from '../materials/paint-layers.js';
import type { Season } from '../plants/options.js';
import type { Instances } from '../scatter/instances.js';
import type { Stroke } from '../sculpt/stroke.js';
import { Pyramid } from '../terrain/pyramid.js';
import { MARGIN, type Shaped, withoutMargin } from '../water/shaped-window.js';
import { type Area, checkArea, placeOfWindow, windowFor } from './area.js';
import { finalMask } from './masks/prepare.js';
import { type Plan, planWorld } from './plan/plan.js';
import { playOn } from './play.js';
import { type Asset, assetOf, type InstanceOptions, Population } from './population.js';
import type { Recipe } from './recipe/recipe.js';
import { parseRecipe, presetText } from './recipe/text.js';
import { type LiveStroke, Sculptor } from './sculptor.js';
import { type SessionOptions, withSession } from './session.js';
import type { WorldPass } from './terrain.js';
import { type FlowMap, flowMapOf } from './window/flow-map.js';
import { finalGround } from './window/masks.js';
import { paintWindow } from './window/paint.js';
import { type SurfaceMaps, surfaceMapsOf } from './window/surface-maps.js';
import { shapeWindow } from './window/window-pass.js';
import { runWorldPass } from './world-pass.js';

/** Samples row by row, from north to south. They lie at whole multiples of `spacing`, and cover the area asked for. */
export interface HeightWindow {
  /** The south-west sample. */
  readonly x: number;
  readonly y: number;
  readonly spacing: number;
  readonly columns: number;
  readonly rows: number;
  readonly heights: Float32Array;
}

/** Heights, with all else that is known at the same samples. */
export interface WorldWindow extends HeightWindow {
  /** The height of the water's surface; NaN on dry land. */
  readonly water: Float32Array;
  /** The ids of the world's `biomes`. */
  readonly biomes: Uint8Array;
  /** Paint weights that sum to 255, for each of the world's `materials`. */
  readonly layers: Readonly<Record<PaintLayer, Uint8Array> & Record<string, Uint8Array>>;
  /** @internal */
  readonly looks?: SurfaceMaps;
  /** @internal */
  readonly flow?: FlowMap;
}

/** The ground and its climate at one place. */
export interface WorldPoint {
  readonly height: number;
  /** The height of the water's surface; null on dry land. */
  readonly water: number | null;
  readonly biome: string;
  /** The name of the paint layer that covers most of it. */
  readonly material: string;
  /** Yearly means, in °C and mm. */
  readonly temperature: number;
  readonly precipitation: number;
}

/** A generated world. Between strokes its queries are pure: a place has the same bits in every window, and in the built files. */
export interface World {
  /** East-west and north-south, in metres. */
  readonly size: readonly [number, number];
  readonly seaLevel: number;
  /** No height lies outside it. */
  readonly heightRange: readonly [number, number];
  readonly biomes: readonly { readonly id: number; readonly name: string }[];
  /** The paint layers that are switched on, in the order of the files. */
  readonly materials: readonly Material[];
  readonly season: Season;
  /** All that the recipe may place. */
  readonly assets: readonly Asset[];
  /** Samples an area, at most 4097 x 4097 of them at once. */
  window(area: Area): WorldWindow;
  /** What stands in an area, its north and east edges aside. They are seated on the ground as sampled at the area's spacing. */
  instances(area: Area, options?: InstanceOptions): Instances;
  /** One place, between the samples of the recipe's resolution. */
  at(x: number, y: number): WorldPoint;
  /** Starts a stroke, after finishing any that is under way. With `held`, it lasts until its `release()`. */
  sculpt(stroke: Stroke, options?: { readonly held?: boolean }): LiveStroke;
  /** Takes back the stroke under way, or else the last one, and gives the area that changes. */
  undoStroke(): Area | null;
  /** The recipe's strokes, and those finished since. */
  readonly strokes: Stroke[];
  readonly sites: readonly Site[];
  /** Roads, and the ramps that `connect` cut, in stretches that end at each ford and bridge. */
  readonly roads: readonly Road[];
  /** One of the recipe's masks by name, or any formula: its values from 0 to 1 for the samples of `window(area)`. */
  mask(formula: string, area: Area): Promise<Float32Array>;
  /** 1 where a unit can walk, for the samples of `window(area)`. */
  passable(area: Area): Uint8Array;
  /** The report on play, measured on at most `resolution` samples a side. Default: 2049. */
  playReport(options?: { readonly resolution?: number }): PlayReport;
}

const KEPT_MASKS = 32;

export function biomeList({ types }: Plan): World['biomes'] {
  return [{ id: 0, name: 'sea' }, ...types.map(({ id, name }) => ({ id, name }))];
}

export function worldWindowOf(terrain: WorldPass['terrain'], shaped: Shaped, hasLooks: boolean = false): WorldWindow {
  const window = grow(shaped.window, -MARGIN);
  const painted = paintWindow(terrain, shaped);
  const [heights, water] = [shaped.heights, shaped.water].map((values) => withoutMargin(values, shaped.window));
  const layers = Object.fromEntries(terrain.materials.map(({ name }, index) => [name, painted.layers[index]]));
  const looks = hasLooks && {
    looks: surfaceMapsOf(terrain, window, heights, painted),
    flow: flowMapOf(terrain.waters.rivers, window),
  };
  const painting = { biomes: painted.biomes, layers: layers as WorldWindow['layers'] };
  return { ...placeOfWindow(window), heights, water, ...painting, ...looks };
}

export function createWorld(plan: Plan, { terrain, layers }: WorldPass): World {
  const whole = windowOver(plan.recipe.size, plan.recipe.resolution);
  const size = sizeOf(whole);
  const pyramid = new Pyramid(terrain.relief);
  const biomes = biomeList(plan);
  const window = (area: Area): WorldWindow => {
    const lattice = windowFor(area, area.spacing ?? whole.spacing, size);
    return worldWindowOf(terrain, shapeWindow(terrain, lattice, pyramid), area.looks);
  };
  const at = (x: number, y: number): WorldPoint => {
    const around = window({ x, y, width: 0, height: 0 });
    const [column, row] = [(x - around.x) / around.spacing, around.rows - 1 - (y - around.y) / around.spacing];
    const nearest = Math.round(row) * around.columns + Math.round(column);
    const height = bilinear({ ...around, data: around.heights }, column, row);
    const [warmth, precipitation] = [layers.warmth, layers.precipitation].map((grid) =>
      bilinear(grid, (x / terrain.size[0]) * (grid.columns - 1), (1 - y / terrain.size[1]) * (grid.rows - 1)),
    );
    const water = Number.isNaN(around.water[nearest]) ? null : around.water[nearest];
    const biome = biomes.find(({ id }) => id === around.biomes[nearest])?.name as string;
    return {
      height,
      water,
      biome,
      material: Object.keys(around.layers).reduce((most, name) =>
        around.layers[name][nearest] > around.layers[most][nearest] ? name : most,
      ),
      temperature: warmth - layers.lapse * Math.max(0, height - terrain.seaLevel),
      precipitation,
    };
  };
  const population = new Population(plan, terrain, pyramid);
  const sculptor = new Sculptor(plan, terrain, pyramid, () => population.forget());
  const masks = new Map<string, Mask>();
  let assets: Asset[] | undefined;
  return {
    season: plan.recipe.season,
    materials: plan.materials,
    get assets(): Asset[] {
      assets ??= plan.scatter.assets.map((_, index) => assetOf(plan, index));
      return assets;
    },
    instances(area, options = {}): Instances {
      const spacing = area.spacing ?? whole.spacing;
      checkArea(area, spacing, size);
      return population.within(area, spacing, size, options);
    },
    size,
    seaLevel: terrain.seaLevel,
    get heightRange(): World['heightRange'] {
      return terrain.heightRange;
    },
    get strokes(): Stroke[] {
      return sculptor.strokes;
    },
    sculpt(stroke, options = {}): LiveStroke {
      refuseUnknown('sculpt', options, { held: true });
      return sculptor.begin(stroke, options.held ?? false);
    },
    sites: terrain.infrastructure?.sites.map(({ name, x, y, z, radius }) => ({ name, x, y, z, radius })) ?? [],
    roads: terrain.infrastructure ? roadsOf(terrain.infrastructure) : [],
    async mask(formula, area): Promise<Float32Array> {
      const lattice = windowFor(area, area.spacing ?? whole.spacing, size);
      if (typeof formula !== 'string')
        throw new InputError(`mask takes a name or a formula, but got ${typeof formula}`);
      const prepare = async (): Promise<Mask> =>
        finalMask(await plan.masks.plan(formula, ['mask']), layers, { window: layers.window, size: terrain.size });
      const mask = keepRecent(masks, formula, masks.get(formula) ?? (await prepare()), KEPT_MASKS);
      return maskIn(mask, lattice, finalGround(terrain, mask, shapeWindow(terrain, lattice, pyramid)));
    },
    passable(area): Uint8Array {
      const shaped = shapeWindow(terrain, windowFor(area, area.spacing ?? whole.spacing, size), pyramid);
      return withoutMargin(passableIn(shaped, terrain.infrastructure, terrain.mobility), shaped.window);
    },
    playReport(options = {}): PlayReport {
      refuseUnknown('playReport', options, { resolution: true });
      const { resolution } = options;
      if (resolution !== undefined && !(Number.isInteger(resolution) && resolution >= 17 && resolution <= 4097))
        throw new InputError(`resolution must be a whole number from 17 to 4097, but is ${resolution}`);
      return playOn(plan, terrain, resolution);
    },
    undoStroke: () => sculptor.undo(),
    biomes,
    window,
    at,
  };
}

export async function generateOn(host: Host, recipe: Recipe | string, options: SessionOptions): Promise<World> {
  const [given, name] = typeof recipe === 'string' ? [presetText(recipe), recipe] : [recipe];
  const checked = parseRecipe(given, { name, registry: options.registry });
  return withSession(host, options, async (session) => {
    const plan = await planWorld(checked, session);
    const world = createWorld(plan, await runWorldPass(plan, session));
    session.report({ step: 'done', fraction: 1 });
    return world;
  });
}
