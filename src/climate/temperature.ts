import { createGrid, type Grid, type GridShape, mapGrid } from '../core/grid.js';
import { sin } from '../core/maths.js';
import { resize } from '../core/resample.js';
import type { Normals } from './latitude.js';
import { type ClimateParameters, CORNERS } from './schema.js';

/** Bilinear between four values in the order of CORNERS. */
export function betweenCorners(values: readonly number[], shape: GridShape): Grid {
  const corners = createGrid(2, 2);
  corners.data.set(values);
  return resize(corners, shape, 'linear');
}

/** °C at sea level at the corners, in the order of CORNERS, with their mean and the middle of the sine mode. */
export function resolveTemperature(
  parameters: ClimateParameters['temperature'],
  normals: Normals,
): { corners: number[]; mean: number; middle: number } {
  const edges = [parameters.north ?? normals.north, parameters.south ?? normals.south];
  const corners = CORNERS.map((corner, index) => parameters[corner] ?? edges[index >> 1]);
  const mean = corners.reduce((sum, value) => sum + value) / 4;
  return { corners, mean, middle: parameters.middle ?? mean + 12 };
}

/** The yearly mean in °C that each place would have at sea level. */
export function seaLevelTemperature(
  parameters: ClimateParameters['temperature'],
  normals: Normals,
  shape: GridShape,
): Grid {
  const { corners, mean, middle } = resolveTemperature(parameters, normals);
  const even = betweenCorners(corners, shape);
  if (parameters.mode === 'bilinear') return even;
  const swell = middle - mean;
  return mapGrid(even, (value, i) => value + swell * sin((Math.PI * Math.floor(i / shape.columns)) / (shape.rows - 1)));
}
