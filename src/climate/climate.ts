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
import { blowWind, type Wind } from './wind.js';

const CLIMATE_RESOLUTION: number = 257;
const SEAM = { symmetry: { seam: 0.1 } };

export interface Climate {
  /** °C at sea level, and its fall per metre, from which any height's temperature follows. */
  warmth: Grid;
  lapse: number;
  temperature: Grid;
  wind: Wind;
  moisture: Grid;
  precipitation: Grid;
}

/** In °C a km. A small world is a scale model, whose hills must do what mountains would. */
export function usualLapse(size: Size): number {
  return clamp(6.5 * pow(40000 / Math.sqrt(size[0] * size[1]), 0.6), 6.5, 18);
}

export const climate: Operator<ClimateParameters, { raised: Grid }, Climate> = {
  id: 'climate',
  parameters: climateSchema,
  inputs: { raised: field('m') },
  outputs: {
    warmth: field('°C', SEAM),
    lapse: scalar('°C/m'),
    temperature: field('°C', SEAM),
    wind: plain<Wind>('wind'),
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
    const scaleHeight = 2500 * pow(6.5 / Math.max(6.5, perKilometre), 0.25);
    const weather = { altitude, temperature, wind, spacing: window.spacing, fetch: 3 * Math.max(...size), scaleHeight };
    const rain = precipitate(weather, parameters.precipitation.amount ?? normals.rain, parameters.precipitation);
    return { warmth, lapse, temperature, wind, ...rain };
  },
};
