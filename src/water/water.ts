import * as z from 'zod';
import { keyError } from '../core/errors.js';
import { createGrid, type Grid, mapGrid } from '../core/grid.js';
import { clamp, pow } from '../core/maths.js';
import { smoothNoiseGrid } from '../core/noise.js';
import { flag, quantity } from '../core/parameter.js';
import { blur, resize, samplePoints } from '../core/resample.js';
import { type Size, sizeOf, type Window } from '../core/window.js';
import type { Context, Operator } from '../graph/operator.js';
import { field, plain } from '../graph/ports.js';
import { drain, openOutlets } from './drainage.js';
import { DryGround } from './dry-ground.js';
import { DRY, STATED_LAKES, type StatedLake } from './edits.js';
import { findFlatLakes } from './flat-lakes.js';
import { drainPastLakes, drainToClosedLakes, fillLakes, type Lake } from './lakes.js';
import { type DrainageNetwork, depthOf, type Rivers, type Spring, traceRivers, widthOf } from './rivers.js';
import { lakeLoss, runoffOf } from './runoff.js';
import { findSea } from './sea.js';
import { MAX_LAKES, mapShores, type Shores } from './shores.js';
import { withStatedLakes } from './stated-lakes.js';

export const waterSchema = z.strictObject({
  sea: flag('Whether the sea floods the low ground that it can reach from the edge.').default(true),
  lakes: z
    .enum(['auto', 'basins', 'flats', 'none'])
    .default('auto')
    .describe(
      'Lakes fill the basins, or are the level surfaces of an elevation model; auto picks flats for one that is not eroded.',
    ),
  leastLake: quantity('m²', 1, 1e11, 'Area of the smallest lake. Default: from the size of the world.').optional(),
  rivers: quantity('', 0, 20, 'How dense the rivers are; 0 for none.').default(1),
  width: quantity('', 0.1, 10, 'Factor on the width of rivers.').default(1),
  meanders: quantity('', 0, 1.5, 'How widely rivers swing on level ground.').default(1),
});

/** A file whose samples are finer than the simulation grid. The true ground is `rest` plus `share` times the file. */
export interface Original {
  readonly grid: Grid;
  /** What the file spans, which the simulation grid rounds to whole cells. */
  readonly size: Size;
  readonly share: Grid;
  readonly rest: Grid;
}

export interface WaterInputs {
  eroded: Grid;
  temperature: Grid;
  precipitation: Grid;
  bedrock: { readonly scale: number };
  original: Original | null;
  /** Whether the ground is a real elevation model as it was measured. */
  surveyed: boolean;
  /** Those of drawn rivers, and those where rivers leave locked areas. */
  springs: readonly Spring[];
  exits: readonly Spring[];
  /** Cells that are the sea if they lie low enough, even where it cannot reach them. */
  inlets: Int32Array;
  dry: Grid | null;
  statedLakes: readonly StatedLake[];
}

export interface Water {
  rivers: Rivers;
  shores: Shores;
  /** In m³/s. */
  discharge: Grid;
}

const SECONDS_A_YEAR = 31_557_600;

/** A basin is inland if more than this share of it is level water, at least this many metres below the sea. */
const INLAND = { share: 0.1, depth: 20 };
/** The smallest level surface of measured ground that is a lake, in m² and in cells. */
const LEAST_FLAT = { area: 150_000, cells: 16 };
/** The smallest lake in a basin: in cells, and its area and depth in squares and lengths of the valleys' scale. */
const LEAST_LAKE = { cells: 30, area: 0.06, depth: 0.003 };
/** The smallest river drains this many squares of the valleys' scale, and this many cells, at a runoff in metres a year. */
const LEAST_RIVER = { area: 2.2, cells: 150, runoff: 0.45 };
/** Noise that leads water over level ground; its wavelength and height are in cells. */
const RIPPLES = { wavelength: 24, height: 1e-4, octaves: 3 };
/** On measured ground, this share of the slope blurred over this many cells does so too. */
const WIDER_SLOPE = { share: 0.03, cells: 6 };
/** The dam across an arm of a drawn river is this many times as high as the arm is deep. */
const DAM_DEPTHS = 3;
const JITTER = { amount: 0.6, diagonal: 0.58 };
/** Where valleys lie closer than this many metres, rivers are widened by this power of the ratio, and at most so many times. */
const [LIFE_SIZE_SCALE, WIDTH_EXPONENT, MOST_WIDENED] = [1000, 1.2, 3.3];

export function groundReader(heights: Grid, window: Window, original: Original | null): DrainageNetwork['groundAt'] {
  return (columns, rows): Float32Array => {
    if (!original) return samplePoints(heights, columns, rows);
    const read = (grid: Grid, size: Size): Float32Array => {
      const [east, up] = [
        (window.spacing * (grid.columns - 1)) / size[0],
        (window.spacing * (grid.rows - 1)) / size[1],
      ];
      return samplePoints(
        grid,
        columns.map((column) => column * east),
        rows.map((row) => grid.rows - 1 - (window.north - row) * up),
      );
    };
    const [file, share] = [read(original.grid, original.size), read(original.share, sizeOf(window))];
    return samplePoints(original.rest, columns, rows).map((height, i) => height + share[i] * file[i]);
  };
}

/** Leaves out of the sea a basin, such as the Dead Sea's, whose own level water lies far below it. */
function isInlandBasin(heights: Grid, sea: Uint8Array, seaLevel: number): boolean {
  let [low, level] = [0, 0];
  for (let i = heights.columns; i < sea.length; i++) {
    const height = heights.data[i];
    low += sea[i];
    if (sea[i] && height === heights.data[i - 1] && height === heights.data[i - heights.columns])
      level += height < seaLevel - INLAND.depth ? 1 : -1;
  }
  return level > INLAND.share * low;
}

/** Both in m². */
export function usualLeastLake(cellArea: number): number {
  return Math.max(LEAST_FLAT.area, LEAST_FLAT.cells * cellArea);
}

/** `groundAt` reads the ground between the samples of `eroded`, which may be finer than those. */
export async function findWater(
  parameters: z.output<typeof waterSchema>,
  layers: WaterInputs,
  { window, seaLevel, seed, progress, warn }: Context,
  groundAt: DrainageNetwork['groundAt'] = groundReader(layers.eroded, window, layers.original),
): Promise<Water> {
  const {
    eroded: heights,
    temperature,
    precipitation,
    surveyed,
    bedrock: { scale },
  } = layers;
  const cellArea = window.spacing * window.spacing;
  const perMillimetre = cellArea / 1000 / SECONDS_A_YEAR;
  const runoff = mapGrid(precipitation, (rain, i) => runoffOf(rain, temperature.data[i]));
  const netLoss = mapGrid(runoff, (own, i) => Math.max(0, own + lakeLoss(precipitation.data[i], temperature.data[i])));
  const [rain, evaporation] = [runoff, netLoss].map(
    (depth) =>
      resize(
        mapGrid(depth, (value) => value * perMillimetre),
        window,
        'linear',
      ).data,
  );

  const dry = DryGround.of(layers.dry, heights, window);
  for (let cell = 0; dry && cell < rain.length; cell++) if (dry.has(cell)) rain[cell] = 0;
  const springs = [...layers.springs, ...layers.exits];
  for (const { cell, discharge } of springs) rain[cell] += discharge;

  const sea = findSea(heights, parameters.sea ? seaLevel : -Infinity, layers.inlets, dry?.below(seaLevel));
  if (surveyed && isInlandBasin(heights, sea, seaLevel)) sea.fill(0);
  const mode = parameters.lakes === 'auto' ? (surveyed ? 'flats' : 'basins') : parameters.lakes;
  // A breath of noise, and on measured ground a hint of the wider slope, lead water over level stretches.
  const ripples = smoothNoiseGrid(window, {
    seed,
    wavelength: RIPPLES.wavelength * window.spacing,
    octaves: RIPPLES.octaves,
  }).data;
  const broad = mode === 'flats' ? blur(heights, WIDER_SLOPE.cells).data : heights.data;
  const routed = mapGrid(
    heights,
    (height, i) => height + WIDER_SLOPE.share * (broad[i] - height) + RIPPLES.height * window.spacing * ripples[i],
  );
  for (const { arm } of springs)
    for (const cell of arm?.dam ?? []) routed.data[cell] += DAM_DEPTHS * depthOf(arm?.width ?? 0);
  const outlets = openOutlets(heights, sea);
  const jitter = { seed, ...JITTER };
  let drainage = drain(routed, outlets, rain, jitter);
  await progress(0.4);

  const leastDischarge =
    parameters.rivers > 0
      ? Math.max(LEAST_RIVER.area * scale * scale, LEAST_RIVER.cells * cellArea) *
        (LEAST_RIVER.runoff / SECONDS_A_YEAR / parameters.rivers)
      : Infinity;
  const leastCells = Math.ceil(
    parameters.leastLake === undefined
      ? Math.max(LEAST_LAKE.cells, (LEAST_LAKE.area * scale * scale) / cellArea)
      : parameters.leastLake / cellArea,
  );
  const basins = {
    heights: routed,
    drainage,
    evaporation,
    leastCells,
    leastDepth: LEAST_LAKE.depth * scale,
    leastRiver: leastDischarge,
  };
  const flatCells = Math.ceil((parameters.leastLake ?? usualLeastLake(cellArea)) / cellArea);
  const natural: Lake[] =
    mode === 'basins'
      ? fillLakes(basins)
      : mode === 'flats'
        ? findFlatLakes(heights, sea, flatCells, drainage.flow)
        : [];
  const kept = dry ? natural.flatMap((lake) => dry.lowered(lake, leastCells) ?? []) : natural;
  const isBarred = (cell: number): boolean => Boolean(sea[cell] || dry?.has(cell));
  let lakes = withStatedLakes(kept, layers.statedLakes, heights, basins, isBarred, warn);
  if (lakes.length > MAX_LAKES)
    throw keyError(
      ['water'],
      `a world holds at most ${MAX_LAKES} lakes, but this one has ${lakes.length}. Raise leastLake.`,
    );
  // Small worlds are scale models, so their streams stand for larger ones.
  const widthFactor = parameters.width * clamp(pow(LIFE_SIZE_SCALE / scale, WIDTH_EXPONENT), 1, MOST_WIDENED);
  const walled = dry?.walled(basins, (flow) => widthFactor * widthOf(flow));
  const closed = lakes.filter((lake) => lake.outlet < 0);
  if (walled || layers.statedLakes.length > 0)
    ({ drainage, lakes } = drainPastLakes({ heights: walled ?? routed, evaporation }, lakes, outlets, rain, jitter));
  else if (closed.length > 0) drainage = drainToClosedLakes(basins, closed, outlets, rain, jitter);
  const still = createGrid(window.columns, window.rows, Number.NaN).data;
  for (let i = 0; i < sea.length; i++) if (sea[i]) still[i] = seaLevel;
  for (const lake of lakes) for (const cell of lake.cells) still[cell] = lake.level;
  await progress(0.6);

  const network = {
    heights: walled ?? heights,
    widestAt: dry?.widestAt,
    groundAt,
    drainage,
    still,
    sea,
    lakes,
    springs,
    spacing: window.spacing,
    seed,
    leastDischarge,
    widthFactor,
    isGiven: layers.original !== null,
    meanders: parameters.meanders,
  };
  return {
    rivers: traceRivers(network),
    shores: mapShores(heights, sea, lakes, seaLevel),
    discharge: { ...heights, data: drainage.flow },
  };
}

const SPRINGS = plain<readonly Spring[]>('springs', { fallback: [] });

export const water: Operator<z.output<typeof waterSchema>, WaterInputs, Water> = {
  id: 'water',
  parameters: waterSchema,
  inputs: {
    eroded: field('m'),
    temperature: field('°C'),
    precipitation: field('mm/year'),
    bedrock: plain<WaterInputs['bedrock']>('bedrock'),
    original: plain<Original | null>('original'),
    surveyed: plain<boolean>('flag'),
    springs: SPRINGS,
    exits: SPRINGS,
    inlets: plain<Int32Array>('cells', { fallback: new Int32Array(0) }),
    dry: DRY,
    statedLakes: STATED_LAKES,
  },
  outputs: { rivers: plain<Rivers>('rivers'), shores: plain<Shores>('shores'), discharge: field('m³/s') },
  reach: () => 'world',
  run: findWater,
};
