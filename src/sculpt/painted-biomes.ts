import * as z from 'zod';
import { biomes } from '../climate/biomes.js';
import { climate } from '../climate/climate.js';
import { type BiomeTable, tableSchema } from '../climate/whittaker.js';
import { didYouMean, keyError } from '../core/errors.js';
import { type Grid, mapGrid } from '../core/grid.js';
import { clamp, lerp, smoothstep } from '../core/maths.js';
import { resize } from '../core/resample.js';
import { fold } from '../core/text.js';
import { windowOver } from '../core/window.js';
import type { Context, Operator } from '../graph/operator.js';
import { field, scalar } from '../graph/ports.js';
import { type CheckedSketch, forOutline, outlineOf, sketchSchema } from './sketch.js';

// A biome follows from the climate, so painting one moves the climate just far enough to have it.

const parametersSchema = z.object({ marks: z.array(sketchSchema), table: tableSchema });
export type Painting = z.output<typeof parametersSchema>;
type Span = readonly [number, number];

/** The share of a cell of the table that is left free at each of its ends. */
const CELL_MARGIN = 0.45;
/** The same for a cell with one end: in °C, and as a share of the first edge of precipitation. */
const OPEN_MARGIN = { celsius: 4, rain: 0.4 };
/** Steps of climate that count as alike: in °C, and in the root of mm a year. */
const LIKE_STEP = { celsius: 6, rootOfRain: 8 };
/** In radii of a mark: the width over which the weather, and the biomes' borders, return to their own. */
const FADE = { weather: 0.3, borders: 0.1 };

/** The middle of a row or column of the table, so that small hills and hollows stay within it. */
function coreOf(edges: readonly number[], index: number, open: number): Span {
  const [low, high] = [edges[index - 1] ?? -Infinity, edges[index] ?? Infinity];
  const margin = high - low < Infinity ? CELL_MARGIN * (high - low) : open;
  return [low + margin, high - margin];
}

/** The temperatures and precipitations that give `biome`, nearest to the given ones. */
function climateFor(table: BiomeTable, biome: string, celsius: number, rain: number): [Span, Span] {
  let [best, least]: [[Span, Span] | undefined, number] = [undefined, Infinity];
  for (const [row, names] of table.cells.entries()) {
    for (const [column, name] of names.entries()) {
      if (name !== biome) continue;
      const warmth = coreOf(table.temperature, row, OPEN_MARGIN.celsius);
      const wet = coreOf(table.precipitation, column, OPEN_MARGIN.rain * (table.precipitation[0] ?? 0));
      const gap =
        Math.abs(clamp(celsius, ...warmth) - celsius) / LIKE_STEP.celsius +
        Math.abs(Math.sqrt(clamp(rain, ...wet)) - Math.sqrt(rain)) / LIKE_STEP.rootOfRain;
      if (gap < least) [best, least] = [[warmth, wet], gap];
    }
  }
  return best as [Span, Span];
}

/** The marks that paint biomes, with each name as the table has it. */
export function biomeMarks(sketches: readonly CheckedSketch[], table: BiomeTable): CheckedSketch[] {
  const names = [...new Set(table.cells.flat())];
  return sketches.flatMap((mark, index) => {
    const given = mark.biome;
    if (given === undefined) return [];
    const biome = names.find((name) => name === given) ?? names.find((name) => fold(name) === fold(given));
    if (biome) return [{ ...mark, biome }];
    throw keyError(
      ['sketch', index, 'biome'],
      `the table has no biome "${given}".${didYouMean(given, names)} It has ${names.join(', ')}.`,
    );
  });
}

/** `cooling` is how much colder than `warmth` the ground is. The climate returns to its own over `fade` radii. */
function paint(
  { marks, table }: Painting,
  layers: readonly [Grid, Grid],
  cooling: Float32Array,
  fade: number,
  { size }: Context,
): [Grid, Grid] {
  const [warmth, rain] = layers.map((layer) => ({ ...layer, data: layer.data.slice() }));
  const window = windowOver(size, Math.max(warmth.columns, warmth.rows));
  for (const mark of marks) {
    const outline = outlineOf(mark, window, 1 + fade);
    if (!outline) continue;
    let [count, celsius, wet] = [0, 0, 0];
    forOutline(window, outline, (sample, own) => {
      if (outline.away[own] > 1) return;
      count++;
      celsius += warmth.data[sample] - cooling[sample];
      wet += Math.max(0, rain.data[sample]);
    });
    if (count === 0) continue;
    const [warm, moist] = climateFor(table, mark.biome as string, celsius / count, wet / count);
    forOutline(window, outline, (sample, own) => {
      const weight = smoothstep(1 + fade, 1, outline.away[own]);
      const now = warmth.data[sample] - cooling[sample];
      warmth.data[sample] += weight * (clamp(now, ...warm) - now);
      rain.data[sample] = lerp(rain.data[sample], clamp(rain.data[sample], ...moist), weight);
    });
  }
  return [warmth, rain];
}

const RAW = { isRaw: true };

type Weather = Record<'warmth' | 'temperature' | 'precipitation', Grid>;

/** Before erosion, so that a painted desert has dunes and dry valleys. */
export const paintClimate: Operator<Painting, Weather, Weather> = {
  id: 'painted climate',
  parameters: parametersSchema,
  inputs: { warmth: field('°C', RAW), temperature: field('°C', RAW), precipitation: field('mm/year', RAW) },
  outputs: {
    warmth: climate.outputs.warmth,
    temperature: climate.outputs.temperature,
    precipitation: climate.outputs.precipitation,
  },
  reach: () => 'world',
  async run(parameters, layers, context): Promise<Weather> {
    const cooling = layers.warmth.data.map((celsius, i) => celsius - layers.temperature.data[i]);
    const [warmth, precipitation] = paint(
      parameters,
      [layers.warmth, layers.precipitation],
      cooling,
      FADE.weather,
      context,
    );
    return { warmth, precipitation, temperature: mapGrid(warmth, (celsius, i) => celsius - cooling[i]) };
  },
};

type Borders = Record<'borderWarmth' | 'borderRain', Grid>;

/** After it, since the borders have been pushed about and the heights have changed. */
export const pinBiomes: Operator<Painting, Borders & { eroded: Grid; lapse: number }, Borders> = {
  id: 'painted biomes',
  parameters: parametersSchema,
  inputs: {
    borderWarmth: field('°C', RAW),
    borderRain: field('mm/year', RAW),
    eroded: field('m'),
    lapse: scalar('°C/m'),
  },
  outputs: { borderWarmth: biomes.outputs.borderWarmth, borderRain: biomes.outputs.borderRain },
  reach: () => 'world',
  async run(parameters, layers, context): Promise<Borders> {
    const heights = resize(layers.eroded, layers.borderWarmth).data;
    const cooling = heights.map((height) => layers.lapse * Math.max(0, height - context.seaLevel));
    const [borderWarmth, borderRain] = paint(
      parameters,
      [layers.borderWarmth, layers.borderRain],
      cooling,
      FADE.borders,
      context,
    );
    return { borderWarmth, borderRain };
  },
};
