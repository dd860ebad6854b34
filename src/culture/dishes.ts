import type { Grid } from '../core/grid.js';
import type { RgbImage } from '../core/host.js';
import { hypot } from '../core/maths.js';
import { type Circle, type Edge, edgesOf, fitRim, type Rim, rimsIn, type Search } from './rims.js';
import { brightnessOf, type DishWindow, planesOf, viewOver } from './sampling.js';

/** In pixels from the centre of the top left one. */
export interface Dish extends Circle {
  /** The medium inside the innermost rim; null for a picture with no rim in view, all of which is one culture. */
  readonly floor: Circle | null;
}

/** A whole picture, reduced. */
export interface Overview {
  readonly view: DishWindow;
  readonly grey: Grid;
  readonly edges: readonly Edge[];
}

const OVERVIEW_SAMPLES = 420;
/** Circles that cover less of the picture than this between them are colonies. */
const LEAST_COVER = 0.08;
const INNER_RIM = 0.8;
/** Of the picture's shorter side. Dishes of a smaller radius may be too many for the first search. */
const SMALL_DISH = 0.14;
/** Small circles are dishes only as a crowd: this many, alike in radius to this share, that cover this much. */
const CROWD = { count: 12, likeness: 0.15, cover: 0.3 };

export function overviewOf(picture: RgbImage): Overview {
  const { columns, rows } = picture;
  const view = viewOver(0, 0, columns, rows, Math.min(OVERVIEW_SAMPLES, Math.max(columns, rows)));
  const grey = { columns: view.columns, rows: view.rows, data: brightnessOf(planesOf(picture, view)) };
  return { view, grey, edges: edgesOf(grey) };
}

function inPixels({ x, y, radius }: Circle, view: DishWindow): Circle {
  return { x: view.x + x * view.step, y: view.y + y * view.step, radius: radius * view.step };
}

function apart(a: Circle, b: Circle): number {
  return hypot(a.x - b.x, a.y - b.y);
}

/** A small circle must be whole and true, as a large colony is nearly round too. */
function isRim({ radius, oval, visible, support }: Rim, { columns, rows }: Grid): boolean {
  if (radius < 0.3 * Math.min(columns, rows)) return radius > 10 && visible > 0.7 && support > 0.72;
  return oval < 0.1 * radius && (visible > 0.7 ? support > 0.5 : visible > 0.18 && support > 0.8);
}

/** Row by row, as they would be read. */
function inReadingOrder(dishes: readonly Dish[]): Dish[] {
  const rows: Dish[][] = [];
  for (const dish of dishes.toSorted((a, b) => a.y - b.y)) {
    const row = rows.at(-1);
    if (row && dish.y - row[0].y < dish.radius) row.push(dish);
    else rows.push([dish]);
  }
  return rows.flatMap((row) => row.sort((a, b) => a.x - b.x));
}

function clarity({ visible, support }: Rim): number {
  return visible * support * support;
}

/** A dish and its lid show several rims around one middle. One that crosses the clearest is a false fit to it. */
function dishAround(clearest: Rim, rims: readonly Rim[], view: DishWindow): Dish {
  const nested = rims
    .filter((rim) => apart(rim, clearest) < 0.035 * clearest.radius && clarity(rim) > 0.3 * clarity(clearest))
    .filter(({ radius }) => radius > INNER_RIM * clearest.radius && INNER_RIM * radius < clearest.radius)
    .filter((rim) => rim === clearest || Math.abs(rim.radius - clearest.radius) > apart(rim, clearest) + rim.oval + 0.5)
    .sort((a, b) => a.radius - b.radius);
  const floor = { ...nested[0], radius: 0.985 * nested[0].radius - nested[0].oval - 1 };
  return { ...inPixels(nested[nested.length - 1], view), floor: inPixels(floor, view) };
}

/** All the rims that a search finds, and the clearest of each dish. */
function rimsFound({ grey, edges }: Overview, search: Search): { rims: Rim[]; clearest: Rim[] } {
  const rims = rimsIn(grey, edges, search).filter((rim) => isRim(rim, grey));
  const overlap = (a: Circle, b: Circle): boolean => apart(a, b) < 0.85 * (a.radius + b.radius);
  const isColony = (rim: Rim): boolean => rims.some((other) => clarity(other) > 0.4 && rim.radius < 0.6 * other.radius);
  const clearest: Rim[] = [];
  for (const rim of rims.toSorted((a, b) => clarity(b) - clarity(a)))
    if (!isColony(rim) && !clearest.some((other) => overlap(other, rim))) clearest.push(rim);
  return { rims, clearest };
}

function coverOf(circles: readonly Circle[], { data }: Grid): number {
  return circles.reduce((sum, { radius }) => sum + Math.PI * radius * radius, 0) / data.length;
}

function crowdIn(overview: Overview, most: number): { rims: Rim[]; clearest: Rim[] } | undefined {
  const { rims, clearest } = rimsFound(overview, { least: 11, most, centres: 400 });
  const usual = clearest.map(({ radius }) => radius).sort((a, b) => a - b)[clearest.length >> 1];
  const alike = clearest.filter(({ radius }) => Math.abs(radius / usual - 1) < CROWD.likeness);
  const isCrowd = alike.length >= Math.max(CROWD.count, 0.9 * clearest.length);
  return isCrowd && coverOf(alike, overview.grey) >= CROWD.cover ? { rims, clearest } : undefined;
}

/** None where no rim is in view. */
export function dishesIn(overview: Overview): Dish[] {
  const { view, grey } = overview;
  const shorter = Math.min(grey.columns, grey.rows);
  const few = rimsFound(overview, { least: Math.max(12, 0.09 * shorter), most: 0.85 * shorter, centres: 30 });
  const small = SMALL_DISH * shorter;
  const crowd = few.clearest.every(({ radius }) => radius < small) ? crowdIn(overview, small + 2) : undefined;
  const { rims, clearest } = crowd && crowd.clearest.length > few.clearest.length ? crowd : few;
  return coverOf(clearest, grey) < LEAST_COVER
    ? []
    : inReadingOrder(clearest.map((rim) => dishAround(rim, rims, view)));
}

/** A dish as manifests and the server give it. */
export function dishFacts({ x, y, radius, floor }: Dish): Circle & { rim: boolean } {
  return { x: +x.toFixed(1), y: +y.toFixed(1), radius: +radius.toFixed(1), rim: floor !== null };
}

export function wholePicture({ columns, rows }: RgbImage): Dish {
  return { x: (columns - 1) / 2, y: (rows - 1) / 2, radius: Math.min(columns, rows) / 2, floor: null };
}

/** The dishes in a scan or photo. With no rim in view, the whole picture is one. */
export function findDishes(picture: RgbImage): Dish[] {
  const dishes = dishesIn(overviewOf(picture));
  return dishes.length > 0 ? dishes : [wholePicture(picture)];
}

/** The rim that lies at or very near a circle, and the share of it that shows. */
export function rimAt({ view, grey, edges }: Overview, { x, y, radius }: Circle): Circle & { support: number } {
  const guess = { x: (x - view.x) / view.step, y: (y - view.y) / view.step, radius: radius / view.step };
  const rim = fitRim(edges, grey, guess, [1.5, 1], false);
  return { ...inPixels(rim, view), support: rim.support };
}
