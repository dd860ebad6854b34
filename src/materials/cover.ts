import type { Biomes } from '../climate/biomes.js';
import { type BiomeTable, biomeAt } from '../climate/whittaker.js';
import { createGrid, type Grid } from '../core/grid.js';
import { blur } from '../core/resample.js';
import type { Ports } from '../graph/ports.js';
import { field, scalar } from '../graph/ports.js';
import { colourOf, mixColours } from '../plants/colour.js';
import type { Season } from '../plants/options.js';
import type { Soil } from '../terrain/soil.js';
import { findMaterial } from './paint-layers.js';
import type { PaintRules } from './rules.js';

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
  /** For one that a mask places: the climate that it has there, however the weather is. */
  readonly climate?: ClimateSpans;
  /** Its place among those that the recipe writes; -1 if it is not there. */
  readonly written: number;
}

/** Those that masks place, from the bottom up. */
export function placedBiomes<Look extends BiomeLook>(types: readonly Look[]): Look[] {
  return types.filter(({ climate }) => climate).sort((a, b) => a.written - b.written);
}

/** The least and the greatest, in °C and in mm a year. */
export type ClimateSpans = Readonly<Record<'celsius' | 'rain', readonly [number, number]>>;

/** A biome that a mask places, with its values of the two charts. */
export interface PlacedBiome extends ClimateSpans {
  readonly id: number;
  readonly weights: readonly number[];
  readonly colour: readonly number[];
}

/** What decides each sample's biome and paint; plain data. */
export interface Cover extends Pick<Soil, 'soilDepth' | 'sand' | 'gravel' | 'outcrop' | 'wetness' | 'patchSize'> {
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
  /** Climate charts of the cover's weights, and of the biome's red, green, blue and bareness. */
  readonly weights: Float32Array;
  readonly colours: Float32Array;
  /** Later ones lie over earlier ones. */
  readonly placed: readonly PlacedBiome[];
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

/** A chart's values come in groups of four. */
export function groupsOf(values: number): number {
  return Math.ceil(values / 4);
}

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
  const stride = 4 * groupsOf(channels.length);
  const interleaved = new Float32Array(stride * CHART_COLUMNS * CHART_ROWS);
  for (const [index, channel] of channels.entries()) {
    const { data } = blur(channel, 1.4);
    for (let i = 0; i < data.length; i++) interleaved[stride * i + index] = Math.max(0, data[i]);
  }
  return interleaved;
}

function paintWeights({ cover }: BiomeLook, charted: readonly string[]): number[] {
  const weights = charted.map((name) => Object.values(cover)[findMaterial(Object.keys(cover), name)] ?? 0);
  const total = weights.reduce((sum, weight) => sum + weight) || 1;
  return weights.map((weight) => weight / total);
}

function plantColour({ colour: own, seasonal, isBare }: BiomeLook, season: Season): number[] {
  const [towards, share] = SEASON_COLOURS[season];
  const colour = mixColours(colourOf(own), towards, share * seasonal);
  return [...[16, 8, 0].map((shift) => (colour >> shift) & 255), Number(isBare)];
}

export type CoverLayers = Pick<Cover, 'soilDepth' | 'sand' | 'gravel' | 'outcrop' | 'wetness' | 'patchSize' | 'lapse'> &
  Pick<Biomes, 'borderWarmth' | 'borderRain'> &
  Pick<Soil, 'fertility'>;

export const COVER_PORTS: Ports<CoverLayers> = {
  soilDepth: field('m'),
  sand: field(''),
  gravel: field(''),
  outcrop: field(''),
  wetness: field(''),
  fertility: field(''),
  patchSize: scalar('m'),
  lapse: scalar('°C/m'),
  borderWarmth: field('°C'),
  borderRain: field('mm/year'),
};

export function coverOf(
  { table, types, paint: { rules } }: { table: BiomeTable; types: readonly BiomeLook[]; paint: { rules: PaintRules } },
  season: Season,
  layers: CoverLayers,
): Cover {
  const { soilDepth, sand, gravel, outcrop, wetness, fertility: patches, patchSize, lapse } = layers;
  const weightsOf = (type: BiomeLook): number[] => paintWeights(type, rules.charted);
  return {
    soilDepth,
    sand,
    gravel,
    outcrop,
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
    weights: chart(table, types, weightsOf),
    colours: chart(table, types, (type) => plantColour(type, season)),
    placed: placedBiomes(types).flatMap((type) =>
      type.climate
        ? [{ ...type.climate, id: type.id, weights: weightsOf(type), colour: plantColour(type, season) }]
        : [],
    ),
  };
}
