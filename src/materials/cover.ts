import type { Biomes } from '../climate/biomes.js';
import { type BiomeTable, biomeAt } from '../climate/whittaker.js';
import { createGrid, type Grid } from '../core/grid.js';
import { blur } from '../core/resample.js';
import type { Ports } from '../graph/ports.js';
import { field, scalar } from '../graph/ports.js';
import { colourOf, mixColours } from '../plants/colour.js';
import type { Season } from '../plants/options.js';
import type { Soil } from '../terrain/soil.js';
import { PAINT_LAYERS } from './paint-layers.js';

/** How a biome is painted. */
export interface BiomeLook {
  /** From 1; 0 is the sea. */
  readonly id: number;
  readonly name: string;
  readonly colour: string;
  readonly seasonal: number;
  readonly cover: Readonly<Record<string, number | undefined>>;
  /** Whether its colour is that of its ground, since it has no plants to take it. */
  readonly isBare: boolean;
}

/** What decides each sample's biome and paint; plain data. */
export interface Cover extends Pick<Soil, 'soilDepth' | 'sand' | 'gravel' | 'wetness' | 'patchSize'> {
  readonly patches: Soil['fertility'];
  readonly warmth: Grid;
  readonly rain: Grid;
  readonly lapse: number;
  /** Snow lies where the year's mean is below this many °C. */
  readonly snowLine: number;
  readonly temperatureEdges: Float32Array;
  readonly rainEdges: Float32Array;
  /** The biome's id for each cell of the Whittaker table. */
  readonly ids: Uint8Array;
  /** Climate charts of the eight paint weights, and of the biome's red, green, blue and bareness. */
  readonly weights: Float32Array;
  readonly colours: Float32Array;
}

export const SNOW_LINES: Record<Season, number> = { spring: 1.5, summer: -3, autumn: -1.5, winter: 11 };
/** The colour that a wholly seasonal biome leans to, and how far. */
const SEASON_COLOURS: Record<Season, readonly [number, number]> = {
  spring: [0x86b444, 0.45],
  summer: [0, 0],
  autumn: [0xb08538, 0.8],
  winter: [0x877a62, 0.9],
};

// A climate chart holds values by temperature and the root of precipitation. kernels/terrain/chart.ts has the same layout.
const COLDEST = -24;
const STEPS_PER_DEGREE = 2;
const STEPS_PER_ROOT = 0.8;
const CHART_COLUMNS = 64;
const CHART_ROWS = 128;
const CHANNELS = 8;

/** Interleaved values of each biome over the chart, blurred so that neighbours in the table blend. */
function chart(table: BiomeTable, types: readonly BiomeLook[], valuesOf: (type: BiomeLook) => number[]): Float32Array {
  const byName = new Map(types.map((type) => [type.name, valuesOf(type)]));
  const channels = valuesOf(types[0]).map(() => createGrid(CHART_COLUMNS, CHART_ROWS));
  for (let i = 0; i < CHART_COLUMNS * CHART_ROWS; i++) {
    const root = (i % CHART_COLUMNS) / STEPS_PER_ROOT;
    const values = byName.get(
      biomeAt(table, COLDEST + Math.floor(i / CHART_COLUMNS) / STEPS_PER_DEGREE, root * root),
    ) as number[];
    for (let channel = 0; channel < values.length; channel++) channels[channel].data[i] = values[channel];
  }
  const interleaved = new Float32Array(CHANNELS * CHART_COLUMNS * CHART_ROWS);
  for (const [index, channel] of channels.entries()) {
    const { data } = blur(channel, 1.4);
    for (let i = 0; i < data.length; i++) interleaved[CHANNELS * i + index] = Math.max(0, data[i]);
  }
  return interleaved;
}

function paintWeights({ cover }: BiomeLook): number[] {
  const weights = PAINT_LAYERS.map((layer) => cover[layer] ?? 0);
  const total = weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight) => weight / total);
}

function plantColour({ colour: own, seasonal, isBare }: BiomeLook, season: Season): number[] {
  const [towards, share] = SEASON_COLOURS[season];
  const colour = mixColours(colourOf(own), towards, share * seasonal);
  return [...[16, 8, 0].map((shift) => (colour >> shift) & 255), Number(isBare)];
}

export type CoverLayers = Pick<Cover, 'soilDepth' | 'sand' | 'gravel' | 'wetness' | 'patchSize' | 'lapse'> &
  Pick<Biomes, 'borderWarmth' | 'borderRain'> &
  Pick<Soil, 'fertility'>;

export const COVER_PORTS: Ports<CoverLayers> = {
  soilDepth: field('m'),
  sand: field(''),
  gravel: field(''),
  wetness: field(''),
  fertility: field(''),
  patchSize: scalar('m'),
  lapse: scalar('°C/m'),
  borderWarmth: field('°C'),
  borderRain: field('mm/year'),
};

export function coverOf(
  { table, types }: { table: BiomeTable; types: readonly BiomeLook[] },
  season: Season,
  layers: CoverLayers,
): Cover {
  const { soilDepth, sand, gravel, wetness, fertility: patches, patchSize, lapse } = layers;
  return {
    soilDepth,
    sand,
    gravel,
    wetness,
    lapse,
    snowLine: SNOW_LINES[season],
    warmth: layers.borderWarmth,
    rain: layers.borderRain,
    patches,
    patchSize,
    temperatureEdges: Float32Array.from(table.temperature),
    rainEdges: Float32Array.from(table.precipitation),
    ids: Uint8Array.from(table.cells.flat(), (name) => types.find((type) => type.name === name)?.id ?? 0),
    weights: chart(table, types, paintWeights),
    colours: chart(table, types, (type) => plantColour(type, season)),
  };
}
