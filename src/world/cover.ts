import type { Biomes } from '../climate/biomes.js';
import { type BiomeTable, biomeAt } from '../climate/whittaker.js';
import { createGrid, type Grid } from '../core/grid.js';
import { clamp } from '../core/maths.js';
import { blur } from '../core/resample.js';
import type { Soil } from '../landform/soil.js';
import { type BiomeType, PAINT_LAYERS } from './biome-types.js';

/** What decides each sample's biome and paint; plain data. */
export interface Cover extends Pick<Soil, 'soilDepth' | 'sand' | 'gravel' | 'wetness' | 'patches' | 'patchSize'> {
  readonly warmth: Grid;
  readonly rain: Grid;
  readonly lapse: number;
  readonly temperatureEdges: Float32Array;
  readonly rainEdges: Float32Array;
  /** The biome's id for each cell of the Whittaker table. */
  readonly ids: Uint8Array;
  /** Climate charts of the eight paint weights, and of the plants' red, green and blue. */
  readonly weights: Float32Array;
  readonly colours: Float32Array;
}

// A climate chart holds values by temperature and the root of precipitation. The paint kernel has the same layout.
const COLDEST = -24;
const STEPS_PER_DEGREE = 2;
const STEPS_PER_ROOT = 0.8;
export const CHART_COLUMNS: number = 64;
const CHART_ROWS = 128;

export function chartRow(celsius: number): number {
  return clamp((celsius - COLDEST) * STEPS_PER_DEGREE, 0, CHART_ROWS - 1.001);
}

export function chartColumn(rain: number): number {
  return Math.min(Math.sqrt(Math.max(0, rain)) * STEPS_PER_ROOT, CHART_COLUMNS - 1.001);
}

/** Interleaved values of each biome over the chart, blurred so that neighbours in the table blend. */
function chart(table: BiomeTable, types: readonly BiomeType[], valuesOf: (type: BiomeType) => number[]): Float32Array {
  const byName = new Map(types.map((type) => [type.name, valuesOf(type)]));
  const channels = valuesOf(types[0]).map(() => createGrid(CHART_COLUMNS, CHART_ROWS));
  for (let i = 0; i < CHART_COLUMNS * CHART_ROWS; i++) {
    const root = (i % CHART_COLUMNS) / STEPS_PER_ROOT;
    const values = byName.get(
      biomeAt(table, COLDEST + Math.floor(i / CHART_COLUMNS) / STEPS_PER_DEGREE, root * root),
    ) as number[];
    for (let channel = 0; channel < values.length; channel++) channels[channel].data[i] = values[channel];
  }
  const blurred = channels.map((channel) => blur(channel, 1.4).data);
  return new Float32Array(channels.length * CHART_COLUMNS * CHART_ROWS).map((_, i) =>
    Math.max(0, blurred[i % channels.length][Math.floor(i / channels.length)]),
  );
}

function paintWeights({ cover }: BiomeType): number[] {
  const weights = PAINT_LAYERS.map((layer) => cover[layer] ?? 0);
  const total = weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight) => weight / total);
}

export function coverOf(
  { table, types }: { table: BiomeTable; types: readonly BiomeType[] },
  layers: Biomes & Soil & { lapse: number },
): Cover {
  const { soilDepth, sand, gravel, wetness, patches, patchSize, lapse } = layers;
  return {
    soilDepth,
    sand,
    gravel,
    wetness,
    lapse,
    warmth: layers.borderWarmth,
    rain: layers.borderRain,
    patches,
    patchSize,
    temperatureEdges: Float32Array.from(table.temperature),
    rainEdges: Float32Array.from(table.precipitation),
    ids: Uint8Array.from(table.cells.flat(), (name) => types.find((type) => type.name === name)?.id ?? 0),
    weights: chart(table, types, paintWeights),
    colours: chart(table, types, ({ color }) => [1, 3, 5].map((at) => Number.parseInt(color.slice(at, at + 2), 16))),
  };
}
