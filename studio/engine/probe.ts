import type { WorldPoint } from 'verdure';
import type { Grid } from 'verdure/culture';
import { bilinear, RADIANS_PER_DEGREE, windowOf, windowOver } from 'verdure/internal';
import type { HeldWorld } from './generated.js';

const SURVEY = 41;

/** Every stage's values at one place. */
export interface Probe extends WorldPoint {
  readonly x: number;
  readonly y: number;
  readonly base: number;
  readonly refined: number;
  /** The compass bearing that the wind comes from, and its speed in m/s. */
  readonly windFrom: number;
  readonly windSpeed: number;
  readonly moisture: number;
  readonly wetness: number;
  readonly wear: number;
  readonly deposits: number;
  readonly discharge: number;
}

export function probe({ world, pass: { layers, terrain } }: HeldWorld, x: number, y: number): Probe {
  const [across, down] = [x / terrain.size[0], 1 - y / terrain.size[1]];
  const at = (grid: Grid): number => bilinear(grid, across * (grid.columns - 1), down * (grid.rows - 1));
  const [east, north] = [at(layers.wind.east), at(layers.wind.north)];
  return {
    ...world.at(x, y),
    x,
    y,
    base: at(layers.base),
    refined: at(layers.refined),
    windFrom: (Math.atan2(east, north) / RADIANS_PER_DEGREE + 180) % 360,
    windSpeed: Math.hypot(east, north),
    moisture: at(layers.moisture),
    wetness: at(terrain.cover.wetness),
    wear: at(layers.wear),
    deposits: at(layers.deposits),
    discharge: at(layers.discharge),
  };
}

export function landClimates({ pass: { layers, terrain } }: HeldWorld): [number, number][] {
  const [heights, warmth, rain] = [layers.eroded, terrain.cover.warmth, terrain.cover.rain].map(
    (grid) => windowOf(grid, terrain.size, windowOver(terrain.size, SURVEY), 'linear').data,
  );
  return [...heights.keys()]
    .filter((i) => heights[i] > terrain.seaLevel)
    .map((i) => [warmth[i] - layers.lapse * (heights[i] - terrain.seaLevel), rain[i]]);
}
