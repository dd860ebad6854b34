// Colonies over time, as tables for a spreadsheet.
import { csvText } from '../core/csv.js';
import { hypot } from '../core/maths.js';
import type { Colony } from './colonies.js';
import type { Dish } from './dishes.js';
import type { DishWindow } from './sampling.js';

/** One dish in one frame. */
export interface Census {
  /** Both count from 0. */
  readonly frame: number;
  readonly dish: number;
  readonly name: string;
  /** Since the first frame, where that is known. */
  readonly hours?: number;
  readonly colonies: number;
  /** The overgrown share of the dish's floor. */
  readonly cover: number;
  readonly area: number;
  readonly meanDiameter: number;
}

/** The lattice that a dish's colonies are measured on, and the length of one pixel in the report's unit. */
export interface Gauge {
  readonly view: DishWindow;
  readonly pixel: number;
  readonly floorSamples: number;
}

export type LengthUnit = 'mm' | 'px';

/** A dish with a rim is `diameter` millimetres across; without one, lengths stay in pixels. */
export function gaugeOf({ floor, radius }: Dish, view: DishWindow, diameter: number): Gauge {
  let floorSamples = 0;
  for (let row = 0; row < view.rows; row++)
    for (let column = 0; column < view.columns; column++)
      if (!floor || hypot(view.x + column * view.step - floor.x, view.y + row * view.step - floor.y) < floor.radius)
        floorSamples++;
  return { view, pixel: floor ? diameter / (2 * radius) : 1, floorSamples };
}

function diameterOf({ area }: Colony, { view, pixel }: Gauge): number {
  return 2 * Math.sqrt(area / Math.PI) * view.step * pixel;
}

function areaOf({ area }: Colony, { view, pixel }: Gauge): number {
  return area * view.step * pixel * view.step * pixel;
}

export function censusOf(
  when: Pick<Census, 'frame' | 'dish' | 'name' | 'hours'>,
  colonies: readonly Colony[],
  gauge: Gauge,
): Census {
  const total = (measure: (colony: Colony, gauge: Gauge) => number): number =>
    colonies.reduce((sum, colony) => sum + measure(colony, gauge), 0);
  return {
    ...when,
    colonies: colonies.length,
    cover: total(({ area }) => area) / gauge.floorSamples,
    area: total(areaOf),
    meanDiameter: total(diameterOf) / Math.max(1, colonies.length),
  };
}

function cellOf(value: string | number | undefined): string {
  return typeof value === 'number' ? String(+value.toFixed(3)) : csvText(value ?? '');
}

function lineOf(cells: readonly (string | number | undefined)[]): string {
  return `${cells.map(cellOf).join(',')}\n`;
}

export function growthTable(censuses: readonly Census[], unit: LengthUnit, simulated: boolean): string {
  const head = [
    'frame',
    'file',
    'hours',
    'dish',
    'colonies',
    'cover_percent',
    `area_${unit}2`,
    `mean_diameter_${unit}`,
    'simulated',
  ];
  const rows = censuses.map(({ frame, name, hours, dish, colonies, cover, area, meanDiameter }) => [
    frame,
    name,
    hours,
    dish + 1,
    colonies,
    100 * cover,
    area,
    meanDiameter,
    simulated ? 'yes' : 'no',
  ]);
  return [head, ...rows].map(lineOf).join('');
}

export function colonyHead(unit: LengthUnit): string {
  return lineOf(['frame', 'hours', 'dish', 'colony', 'x_px', 'y_px', `area_${unit}2`, `diameter_${unit}`]);
}

export function colonyLines({ frame, hours, dish }: Census, colonies: readonly Colony[], gauge: Gauge): string {
  const { x, y, step } = gauge.view;
  return colonies
    .map((colony) => [
      frame,
      hours,
      dish + 1,
      colony.id,
      x + colony.column * step,
      y + colony.row * step,
      areaOf(colony, gauge),
      diameterOf(colony, gauge),
    ])
    .map(lineOf)
    .join('');
}
