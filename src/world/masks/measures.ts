import { createGrid, type Grid, mapGrid } from '../../core/grid.js';
import { skyOcclusion } from '../../core/horizon.js';
import type { Window } from '../../core/window.js';
import { type Call, call, type Values } from '../../graph/graph.js';
import type { Context } from '../../graph/operator.js';
import { field, type Port, plain, scalar } from '../../graph/ports.js';
import { type Infrastructure, STATION } from '../../level/infrastructure.js';
import { distanceToContour, distanceToLines } from '../../masks/distance.js';
import type { MaskInput } from '../../masks/mask.js';
import type { MaskStage, Measure } from '../../masks/names.js';
import { flowShares, rootShares } from '../../masks/shares.js';
import { soil } from '../../terrain/soil.js';
import { POINT, type Rivers } from '../../water/rivers.js';
import type { Shores } from '../../water/shores.js';
import { type Water, water } from '../../water/water.js';
import type { CheckedRecipe } from '../recipe/recipe.js';

export type Measures = Partial<Record<Measure, MaskInput>>;
export const MEASURES_PORT: Port<Measures> = plain<Measures>('measures');

type Grids =
  'height' | 'warmth' | 'precipitation' | 'borderWarmth' | 'borderRain' | 'wetness' | 'soilDepth' | 'wear' | 'deposits';
type Read = Water &
  Record<Grids, Grid> & { lapse: number; built: { infrastructure: Infrastructure; rivers: Rivers } | null };

export type FinalLayers = Omit<Read, 'height'> & { readonly eroded: Grid };

const PORTS: Record<keyof Read, Port<unknown>> = {
  ...water.outputs,
  ...{ height: field('m'), wear: field('m'), deposits: field('m'), soilDepth: field('m'), wetness: field('') },
  ...{ warmth: field('°C'), borderWarmth: field('°C'), precipitation: field('mm/year'), borderRain: field('mm/year') },
  lapse: scalar('°C/m'),
  built: plain<Read['built']>('works', { fallback: null }),
};
/** Before the water and the soil are made, these are found for the ground as it then is. */
const LATER = new Set(['rivers', 'shores', 'discharge', 'wetness', 'soilDepth']);
/** In metres: so that a shore on level ground lies half-way between two cells. */
const LEAST_DEPTH = 1e-3;

interface Recipe {
  readonly reads: readonly (keyof Read)[];
  /** Absent for a layer that is taken as it is. */
  find?(layers: Read, window: Window): MaskInput;
}

function asField({ columns, rows, data }: Grid): MaskInput {
  return { kind: 'field', grid: { columns, rows, data } };
}

function toShore(kind: number): Recipe {
  const depthsOf = (ground: Grid, { wet, levels, bodies }: Shores): Grid =>
    mapGrid(ground, (height, i) => {
      const depth = Math.abs(levels[bodies[i]] - height);
      return (wet[i] === kind ? 1 : -1) * (LEAST_DEPTH + (Number.isFinite(depth) ? depth : 0));
    });
  return {
    reads: ['height', 'shores'],
    find: ({ height, shores }, window) => asField(distanceToContour(depthsOf(height, shores), 0, window)),
  };
}

function riverLines({ points, starts }: Rivers): Float32Array {
  const lines: number[] = [];
  for (let reach = 0; reach < starts.length - 1; reach++)
    for (let at = POINT * starts[reach]; at < POINT * (starts[reach + 1] - 1); at += POINT)
      lines.push(points[at], points[at + 1], points[at + POINT], points[at + POINT + 1], points[at + 3] / 2);
  return Float32Array.from(lines);
}

function roadLines({ built }: Read): Float32Array {
  const lines: number[] = [];
  for (const { stations, width, isRamp } of built?.infrastructure.ways ?? [])
    for (let at = 0; !isRamp && at + STATION < stations.length; at += STATION)
      lines.push(stations[at], stations[at + 1], stations[at + STATION], stations[at + STATION + 1], width / 2);
  return Float32Array.from(lines);
}

function siteLines({ built }: Read): Float32Array {
  return Float32Array.from(built?.infrastructure.sites.flatMap(({ x, y, radius }) => [x, y, x, y, radius]) ?? []);
}

const RECIPES: Record<Measure, Recipe> = {
  warmth: { reads: ['warmth'] },
  lapse: { reads: ['lapse'] },
  precipitation: { reads: ['precipitation'] },
  borderWarmth: { reads: ['borderWarmth'] },
  borderRain: { reads: ['borderRain'] },
  discharge: { reads: ['discharge'] },
  wetness: { reads: ['wetness'] },
  soilDepth: { reads: ['soilDepth'] },
  wearDepth: { reads: ['wear'] },
  depositDepth: { reads: ['deposits'] },
  flow: { reads: ['discharge'], find: ({ discharge }) => asField(flowShares(discharge)) },
  wear: { reads: ['wear'], find: ({ wear }) => asField(rootShares(wear)) },
  deposits: { reads: ['deposits'], find: ({ deposits }) => asField(rootShares(deposits)) },
  openSky: { reads: ['height'], find: ({ height }, { spacing }) => asField(skyOcclusion(height, spacing)) },
  toSea: toShore(1),
  toLakes: toShore(2),
  toRivers: {
    reads: ['rivers', 'built'],
    find: ({ rivers, built }, window) => distanceToLines(riverLines(built?.rivers ?? rivers), window),
  },
  toRoads: { reads: ['built'], find: (layers, window) => distanceToLines(roadLines(layers), window) },
  toSites: { reads: ['built'], find: (layers, window) => distanceToLines(siteLines(layers), window) },
};

export function measuresOf(names: readonly Measure[], layers: Partial<Read>, window: Window): Measures {
  const measure = ({ reads: [first], find }: Recipe): MaskInput => {
    const layer = layers[first];
    return (
      find?.(layers as Read, window) ??
      (typeof layer === 'number' ? { kind: 'number', value: layer } : asField(layer as Grid))
    );
  };
  return Object.fromEntries(names.map((name) => [name, measure(RECIPES[name])]));
}

/** The ports of the water and the soil, but for what they themselves make and what only the final ground has. */
function portsOfLater(): Record<string, Port<unknown>> {
  const { eroded: _eroded, original: _original, ...ports } = { ...water.inputs, ...soil.inputs };
  const none = createGrid(2, 2);
  const beforeErosion: Values = { deposits: none, scree: none, duneSand: none, shield: null };
  const own = Object.entries<Port<unknown>>(ports).filter(([name]) => !LATER.has(name));
  return Object.fromEntries(
    own.map(([name, port]) => [name, name in beforeErosion ? { ...port, fallback: beforeErosion[name] } : port]),
  );
}

async function withLater(
  recipe: Pick<CheckedRecipe, 'water' | 'soil'>,
  layers: Values,
  needsSoil: boolean,
  context: Context,
): Promise<Values> {
  const quiet = { ...context, warn: (): void => {} };
  const given = { ...layers, eroded: layers.height, original: null };
  const watered = { ...given, ...(await water.run(recipe.water, given as never, quiet)) };
  return needsSoil ? { ...watered, ...(await soil.run(recipe.soil, watered as never, quiet)) } : watered;
}

/** Before the final ground, layers are read as they were written: reading them otherwise would apply their locks too soon. */
export function portAt<Value>(stage: MaskStage, port: Port<Value>): Port<Value> {
  return { kind: port.kind, unit: port.unit, fallback: port.fallback, isRaw: stage !== 'final' };
}

/** Writes the layer `output`. */
export function measuresCall(
  names: readonly Measure[],
  stage: MaskStage,
  recipe: Pick<CheckedRecipe, 'water' | 'soil'>,
  bind: { readonly height: string; readonly measures: string },
): Call {
  const reads = names.flatMap((name) => RECIPES[name].reads);
  const later = stage === 'final' ? [] : reads.filter((name) => LATER.has(name));
  const ports = {
    ...Object.fromEntries(reads.filter((name) => !later.includes(name)).map((name) => [name, PORTS[name]])),
    ...(later.length > 0 && { ...portsOfLater(), height: PORTS.height }),
  };
  const needsSoil = later.some((name) => name in soil.outputs);
  const operator = {
    id: 'measures',
    inputs: Object.fromEntries(Object.entries(ports).map(([name, port]) => [name, portAt(stage, port)])),
    outputs: { measures: MEASURES_PORT },
    isCached: later.length > 0 || names.some((name) => RECIPES[name].find),
    reach: () => 'world' as const,
    async run(_: unknown, layers: Values, context: Context): Promise<{ measures: Measures }> {
      const all = later.length > 0 ? await withLater(recipe, layers, needsSoil, context) : layers;
      return { measures: measuresOf(names, all, context.window) };
    },
  };
  return call(operator, [names, later.length > 0 && [recipe.water, recipe.soil]], { bind });
}
