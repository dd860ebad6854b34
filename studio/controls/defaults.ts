// The value in use for a key that the recipe leaves out, where that depends on the world. The formulas are the generator's own.

import type { RecipePath, Size, Sketch, SourceContext } from 'verdure';
import {
  bent,
  type CheckedRecipe,
  type CheckedStroke,
  type ClimateParameters,
  CORNERS,
  COVERS,
  connectSchema,
  DEFAULT_RESOLUTION,
  DEFAULT_SIZE,
  defaultError,
  isMapping,
  keyOfSource,
  materialOf,
  measuresOf,
  mobilityOf,
  normalsAt,
  PAINT_LAYERS,
  REAL_LAPSE,
  radiusOf,
  resolveBiomes,
  resolveNoise,
  resolveStroke,
  resolveTemperature,
  type SourceRecipe,
  seedFor,
  sizeOf,
  USUAL_REACH_RADII,
  USUAL_WIND_SPEED,
  usualBorders,
  usualCultureFloor,
  usualCultureHeight,
  usualFalloff,
  usualHeight,
  usualLapse,
  usualLeastLake,
  usualLockBlend,
  usualPatch,
  usualPoints,
  usualRiver,
  usualStepSeed,
  usualWavelength,
  valleyScale,
  type Window,
  windowOver,
} from 'verdure/internal';
import { keyOf, type Measures } from '../engine/measures.js';
import { valueAtPath } from '../state/values.js';

type Keys = Readonly<Record<string, unknown>>;

interface Setting {
  readonly recipe: CheckedRecipe;
  readonly measures: Measures;
  /** The mapping that holds the key, and its path. */
  readonly own: Keys;
  readonly path: RecipePath;
  /** As the recipe asks for it, and as the simulation grid spans it. */
  readonly asked: Size;
  readonly size: Size;
  readonly window: Window;
}

export const NO_MEASURES: Measures = { values: {}, hasGround: false, summit: 0 };

function each(keys: readonly string[], value: unknown): Keys {
  return Object.fromEntries(keys.map((key) => [key, value]));
}

export function roleAt(path: RecipePath): SourceContext['role'] {
  if (path[0] === 'biomes' && path.at(-1) === 'relief') return 'example';
  if (path[0] === 'steps' && path.at(-1) === 'source') return 'layer';
  if (path[0] !== 'base' || path.includes('mask')) return 'mask';
  return path[1] ? 'layer' : 'base';
}

function ofSource({ recipe, own, path, asked }: Setting): object {
  const source = own as SourceRecipe;
  const seed = source.seed ?? seedFor(recipe.seed, keyOfSource(path));
  const context = { seed, size: asked, seaLevel: recipe.seaLevel, role: roleAt(path) };
  if (source.type === 'noise') return { ...resolveNoise({ ...source, scale: source.scale ?? 1 }, context), seed };
  if (source.type === 'patch') return { ...usualPatch(asked), seed };
  if (source.type === 'curve' || source.type === 'polygon')
    return {
      falloff: usualFalloff(asked),
      points: usualPoints(asked, source.type === 'polygon' || source.closed),
      seed,
    };
  if (source.type !== 'culture') return { seed };
  const height = source.height ?? usualCultureHeight(context.role, asked);
  return { seed, height, floor: usualCultureFloor(source, height, context) };
}

function ofClimate({ recipe: { climate }, measures, own, path, size }: Setting): object {
  const normals = normalsAt(climate.latitude ?? (measures.values['climate/latitude'] as number), size[1]);
  if (path[1] === 'precipitation') return { amount: normals.rain };
  if (path[1] === 'wind') {
    const { from = normals.windFrom, speed = USUAL_WIND_SPEED } = path.length > 2 ? climate.wind : {};
    return { from, speed };
  }
  const { corners, middle } = resolveTemperature(own as ClimateParameters['temperature'], normals);
  return {
    ...normals,
    ...Object.fromEntries(CORNERS.map((corner, index) => [corner, corners[index]])),
    middle,
    lapse: measures.hasGround ? REAL_LAPSE : usualLapse(size),
  };
}

function ofStroke({ own, size }: Setting): object {
  const stroke = { action: 'raise', points: [[0, 0]], ...own } as CheckedStroke;
  const { radius, strength, seed } = resolveStroke(stroke, size);
  return { radius, seed, strength: Number.isFinite(strength) ? strength : undefined };
}

function ofSketch({ recipe, measures, own, window }: Setting): object {
  const radius = radiusOf(own, window);
  return { radius, height: usualHeight(own.paint as Sketch['paint'], radius, measures.summit - recipe.seaLevel) };
}

function ofConnect({ recipe, own, size }: Setting): object {
  const { walkableSlope } = recipe.output;
  const { width, span } = mobilityOf(
    { ...recipe, connect: { ...connectSchema.parse({}), ...own } },
    walkableSlope,
    size,
  );
  return { width, span, slope: walkableSlope };
}

function ofPlay({ recipe: { sites } }: Setting): object {
  const radii = new Set(sites.map(({ radius }) => radius));
  return { reach: radii.size === 1 ? USUAL_REACH_RADII * sites[0].radius : undefined };
}

function ofTarget({ recipe, measures, own, asked }: Setting): object {
  const resolution = (own.resolution ?? recipe.resolution ?? measures.values.resolution) as number | undefined;
  return { resolution, error: resolution && defaultError(windowOver(asked, resolution).spacing) };
}

function biomesOf({ recipe }: Setting): string[] {
  return resolveBiomes(recipe.biomes).types.map(({ name }) => name);
}

function ofScatter(setting: Setting): object {
  if (setting.path.at(-1) === 'cover') return each(COVERS, 0);
  const zeros = each(['spacing', 'footprint', 'crown', 'patchiness', 'stands', 'drift'], 0);
  return { ...zeros, scale: [1, 1], biomes: biomesOf(setting) };
}

/** Every second pair draws nearly the same curve, and leaves room to drag them. */
function fewPairs(pairs: readonly (readonly number[])[]): number[][] {
  return pairs.filter((_, index) => index % 2 === 0).map((pair) => pair.map((height) => Number(height.toFixed(1))));
}

function ofStep({ recipe, measures, own, path }: Setting): object {
  if (path.length !== 2 || !recipe.steps[Number(path[1])]) return {};
  const seed = usualStepSeed(recipe, Number(path[1]));
  const ground = measures.values[keyOf([...path, 'land'])] as [number, number] | undefined;
  return { seed, heights: own.op === 'curve' && ground ? fewPairs(bent(own.bend as number, ...ground)) : undefined };
}

function ofMaterial({ recipe, path: [, name, inner] }: Setting): object {
  if (name === undefined || inner !== undefined) return {};
  const { ramp: _, ...look } = materialOf(String(name), recipe.materials[name]);
  return { ...look, opacity: 1 };
}

/** By the recipe's top key. */
const DEFAULTS: Readonly<Record<string, (setting: Setting) => object>> = {
  '': () => ({ size: [DEFAULT_SIZE, DEFAULT_SIZE], resolution: DEFAULT_RESOLUTION }),
  climate: ofClimate,
  biomes: ({ path, size }) => (path.at(-1) === 'cover' ? each(PAINT_LAYERS, 0) : usualBorders(size)),
  refine: ({ measures, size }) => ({ enabled: !measures.hasGround, wavelength: usualWavelength(size) }),
  erosion: ({ measures, size }) => ({ enabled: !measures.hasGround, scale: valleyScale({}, size) }),
  water: ({ window }) => ({ leastLake: usualLeastLake(window.spacing ** 2) }),
  detail: ({ recipe }) => ({ gullies: Number(recipe.erosion.enabled !== false) }),
  steps: ofStep,
  materials: ofMaterial,
  strokes: ofStroke,
  sketch: ofSketch,
  scatter: ofScatter,
  sites: (setting) => ({ biomes: biomesOf(setting), altitude: setting.measures.values.heightRange }),
  roads: ({ own, size }) => measuresOf(own, size),
  rivers: ({ own, size }) => usualRiver(own, size),
  locks: ({ size }) => ({ blend: usualLockBlend(size) }),
  connect: ofConnect,
  play: ofPlay,
  targets: ofTarget,
};

/** What is in use at `path` while it is left out; undefined if nothing is, or no one value. `parent` holds the key. */
export function defaultAt(
  recipe: CheckedRecipe,
  measures: Measures,
  path: RecipePath,
  parent: unknown = valueAtPath(recipe, path.slice(0, -1)),
): unknown {
  const measured = measures.values[keyOf(path)];
  if (measured !== undefined) return measured;
  const key = String(path.at(-1));
  const { [key]: _, ...own } = isMapping(parent) ? parent : {};
  const [east, north = east] = [recipe.size ?? measures.values.size ?? DEFAULT_SIZE].flat() as number[];
  const window = windowOver([east, north], recipe.simulation);
  const setting: Setting = {
    recipe,
    measures,
    own,
    path: path.slice(0, -1),
    asked: [east, north],
    size: sizeOf(window),
    window,
  };
  const isSource = typeof own.type === 'string' && path.at(-2) !== 'raw';
  const find = isSource ? ofSource : DEFAULTS[setting.path[0] ?? ''];
  return (find?.(setting) as Keys | undefined)?.[key];
}
