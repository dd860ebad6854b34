import { type Grid, mapGrid } from '../core/grid.js';
import { clamp, pow } from '../core/maths.js';
import { resize } from '../core/resample.js';
import { coarser, type Size } from '../core/window.js';
import type { Operator } from '../graph/operator.js';
import { field, plain, scalar } from '../graph/ports.js';
import { normalsAt } from './latitude.js';
import { precipitate } from './precipitation.js';
import { type ClimateParameters, climateSchema } from './schema.js';
import { seaLevelTemperature } from './temperature.js';
import { blowWind, type WindField } from './wind.js';

export const CLIMATE_RESOLUTION: number = 257;
const SEAM = { symmetry: { seam: 0.1 } };

/** In °C a km: the real atmosphere's, and the most that a small world is given. */
export const REAL_LAPSE: number = 6.5;
const GREATEST_LAPSE = 18;
/** In metres: a world with sides of this length or more is life-size. Below it, the lapse grows by this power of the scale. */
const [LIFE_SIZE, LAPSE_EXPONENT] = [40_000, 0.6];
/** In metres: the air's moisture falls by a factor of e over this height at the real lapse, and over less by this power of it. */
const [SCALE_HEIGHT, SCALE_HEIGHT_EXPONENT] = [2500, 0.25];
/** In lengths of the map: the stretch over which air takes up water. */
const FETCH = 3;

export interface Climate {
  /** °C at sea level, and its fall per metre, from which any height's temperature follows. */
  warmth: Grid;
  lapse: number;
  temperature: Grid;
  wind: WindField;
  moisture: Grid;
  precipitation: Grid;
}

/** In °C a km. A small world is a scale model, whose hills must do what mountains would. */
export function usualLapse(size: Size): number {
  return clamp(REAL_LAPSE * pow(LIFE_SIZE / Math.sqrt(size[0] * size[1]), LAPSE_EXPONENT), REAL_LAPSE, GREATEST_LAPSE);
}

export const climate: Operator<ClimateParameters, { raised: Grid }, Climate> = {
  id: 'climate',
  parameters: climateSchema,
  inputs: { raised: field('m') },
  outputs: {
    warmth: field('°C', SEAM),
    lapse: scalar('°C/m'),
    temperature: field('°C', SEAM),
    wind: plain<WindField>('wind'),
    moisture: field('', SEAM),
    precipitation: field('mm/year', SEAM),
  },
  reach: () => 'world',
  async run(parameters, { raised }, { window: simulation, size, seaLevel, draft }): Promise<Climate> {
    const window = coarser(simulation, CLIMATE_RESOLUTION);
    const normals = normalsAt(parameters.latitude, size[1]);
    const perKilometre = parameters.temperature.lapse ?? usualLapse(size);
    const lapse = perKilometre / 1000;
    const altitude = mapGrid(resize(raised, window), (height) => Math.max(0, height - seaLevel));
    const warmth = seaLevelTemperature(parameters.temperature, normals, window);
    const temperature = mapGrid(warmth, (celsius, i) => celsius - lapse * altitude.data[i]);
    const wind = blowWind(parameters.wind, normals.windFrom, window, draft);
    const scaleHeight = SCALE_HEIGHT * pow(REAL_LAPSE / Math.max(REAL_LAPSE, perKilometre), SCALE_HEIGHT_EXPONENT);
    const weather = {
      altitude,
      temperature,
      wind,
      spacing: window.spacing,
      fetch: FETCH * Math.max(...size),
      scaleHeight,
    };
    const rain = precipitate(weather, parameters.precipitation.amount ?? normals.rain, parameters.precipitation);
    return { warmth, lapse, temperature, wind, ...rain };
  },
};
