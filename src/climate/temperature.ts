import { createGrid, type Grid, mapGrid } from '../core/grid.js';
import { sin } from '../core/maths.js';
import { resize, type Shape } from '../core/resample.js';
import type { Normals } from './latitude.js';
import { type ClimateParameters, CORNERS } from './schema.js';

/** Bilinear between four values in the order of CORNERS. */
export function betweenCorners(values: readonly number[], shape: Shape): Grid {
  const corners = createGrid(2, 2);
  corners.data.set(values);
  return resize(corners, shape, 'linear');
}

/** The yearly mean in °C that each place would have at sea level. */
export function seaLevelTemperature(
  parameters: ClimateParameters['temperature'],
  normals: Normals,
  shape: Shape,
): Grid {
  const edges = [parameters.north ?? normals.north, parameters.south ?? normals.south];
  const corners = CORNERS.map((corner, index) => parameters[corner] ?? edges[index >> 1]);
  const even = betweenCorners(corners, shape);
  if (parameters.mode === 'bilinear') return even;
  const mean = corners.reduce((sum, value) => sum + value) / 4;
  const swell = (parameters.middle ?? mean + 12) - mean;
  return mapGrid(even, (value, i) => value + swell * sin((Math.PI * Math.floor(i / shape.columns)) / (shape.rows - 1)));
}
