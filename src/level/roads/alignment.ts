import type { RecipePath } from '../../core/errors.js';
import { boxOf, distance, type Point } from '../../core/geometry.js';
import { clamp, hypot } from '../../core/maths.js';
import { forSamplesNear, sampleAt, valueAt, windowOn } from '../../core/window.js';
import { depthOf } from '../../water/rivers.js';
import { BRIDGE, bedOf, FORD, type Infrastructure, LAND, type Pad } from '../infrastructure.js';
import { type LevelGround, withRivers } from '../survey.js';
import { runsOf } from './curve.js';

/** What a road or ramp is built to. Lengths are in metres. */
export interface RoadStandard {
  readonly name: string;
  /** Its place in the recipe, for messages. */
  readonly label: string;
  readonly recipePath?: RecipePath;
  readonly isRamp: boolean;
  readonly width: number;
  readonly grade: number;
  readonly cut: number;
  readonly span: number;
  readonly crossing: 'auto' | 'ford' | 'bridge';
  readonly wade: number;
  readonly layer: string;
}

/** One station of a line whose heights are still to be settled. */
export interface Station {
  readonly at: Point;
  readonly ground: number;
  /** The heights that the bed may have. */
  low: number;
  high: number;
  footing: number;
  level: number;
  riverWidth: number;
  fade: number;
  /** The share of the grade that it may use. */
  ease: number;
}

export interface Alignment {
  readonly standard: RoadStandard;
  readonly stations: readonly Station[];
}

/** The width that a lake or the sea counts as. */
const STILL_WATER = 1e6;
/** The share of its grade that a bend gives up, where its radius is the road's width. */
export const BEND_EASE: number = 0.55;
const CHUNK = 72;
const CLEARANCE = 1;
const FREEBOARD = 0.15;
const DEEPEST_FORD = 1.3;
const STEEPEST_FORD = 0.025;

/** The spacing that a way is planned for: that of a usual export, or as fine as its width calls for. */
export function planningSpacing({ size }: LevelGround, width: number): number {
  return Math.max(Math.min(width / 3, 2), width / 8, Math.max(...size) / 2048);
}

/** How far apart two centre lines must be for neither bed to touch the other's. */
export function clearance(land: LevelGround, width: number): number {
  const spacing = planningSpacing(land, width);
  const { half, verge } = bedOf(width, spacing);
  return half + verge + Math.SQRT2 * spacing;
}

export function stationSpacing(land: LevelGround, width: number): number {
  const spacing = planningSpacing(land, width);
  return clamp(width / 2, spacing, 2 * spacing);
}

interface Reading {
  ground: number;
  /** Of any water that the bed would touch; else NaN. */
  level: number;
  /** The highest water near enough to flood it. */
  flood: number;
  riverWidth: number;
  riverFall: number;
}

function readGround(land: LevelGround, built: Infrastructure, points: readonly Point[], width: number): Reading[] {
  const spacing = stationSpacing(land, width);
  const { half, verge } = bedOf(width, planningSpacing(land, width));
  const reach = half + verge + spacing;
  const readings: Reading[] = [];
  for (let first = 0; first < points.length; first += CHUNK) {
    const chunk = points.slice(first, first + CHUNK);
    const window = windowOn(boxOf(chunk, reach), spacing);
    const survey = land.survey(window, built);
    const { heights, water, riverWidths, riverFalls } = withRivers(survey, land.rivers, 1.7 * spacing);
    for (const at of chunk) {
      const own = sampleAt(window, at);
      let flood = -Infinity;
      forSamplesNear(window, at, at, reach, (sample) => {
        // A stream that tumbles past keeps to its own bed.
        if (water[sample] > flood && riverFalls[sample] < STEEPEST_FORD) flood = water[sample];
      });
      readings.push({
        ground: valueAt(window, heights, at),
        level: water[own],
        flood,
        riverWidth: riverWidths[own] || STILL_WATER,
        riverFall: riverFalls[own],
      });
    }
  }
  return readings;
}

/** Makes a ford or a bridge of the stations from `first` to `last`, which are wet. */
function cross(stations: Station[], readings: Reading[], [first, last]: number[], standard: RoadStandard): void {
  const wet = readings.slice(first, last + 1);
  const highest = wet.reduce((most, { level }) => Math.max(most, level), -Infinity);
  const isCalm = wet.every(
    ({ riverWidth, riverFall, level }) =>
      depthOf(riverWidth) < DEEPEST_FORD && riverFall < STEEPEST_FORD && highest - level < 0.16,
  );
  if (standard.crossing === 'bridge' || (standard.crossing === 'auto' && !isCalm)) {
    for (const [i, { level, riverWidth }] of wet.entries()) {
      const deck = { ground: level + CLEARANCE, low: level + FREEBOARD, high: Infinity };
      Object.assign(stations[first + i], { footing: BRIDGE, riverWidth, ...deck });
    }
    return;
  }
  const depth = 0.6 * standard.wade;
  const step = distance(stations[0].at, stations[1].at);
  const approach = Math.ceil((depth + FREEBOARD + 0.3) / (0.5 * standard.grade * step)) + 1;
  for (let i = Math.max(0, first - approach); i <= Math.min(stations.length - 1, last + approach); i++) {
    const nearest = readings[Math.min(Math.max(i, first), last)];
    const station = stations[i];
    if (station.footing === BRIDGE || (station.footing === FORD && nearest !== readings[i])) continue;
    const level = isCalm ? wet[wet.length >> 1].level : nearest.level;
    Object.assign(station, { footing: FORD, level, riverWidth: nearest.riverWidth, ease: Math.min(station.ease, 0.7) });
    station.low = Math.max(station.ground - standard.cut, level - depth);
    if (nearest === readings[i]) [station.low, station.high] = [level - depth, level - (isCalm ? 0.8 : 0.1) * depth];
  }
}

/** A tight bend is built flatter, since its inner edge is steeper than its centre line. */
function easeAt(points: readonly Point[], i: number, width: number): number {
  if (i === 0 || i === points.length - 1) return 1;
  const [before, own, after] = points.slice(i - 1, i + 2);
  const step = distance(before, own) || 1;
  const curvature = hypot(before[0] + after[0] - 2 * own[0], before[1] + after[1] - 2 * own[1]) / (step * step);
  return Math.max(0.4, 1 - BEND_EASE * curvature * width);
}

/** Reads the ground along a line, and sets the heights that the bed may have at each station. */
export function align(
  land: LevelGround,
  infrastructure: Infrastructure,
  points: readonly Point[],
  standard: RoadStandard,
): Alignment {
  const readings = readGround(land, infrastructure, points, standard.width);
  const { half, verge } = bedOf(standard.width, planningSpacing(land, standard.width));
  const stations = readings.map(({ ground, level, flood }, i): Station => {
    const surface = level > ground ? level : ground;
    const [low, high] = [Math.max(ground - standard.cut, flood + FREEBOARD), Math.max(surface, flood) + standard.cut];
    const ease = easeAt(points, i, 2 * half);
    return { at: points[i], ground: surface, low, high, footing: LAND, level: 0, riverWidth: 0, fade: 0, ease };
  });
  const padAt = (at: Point, margin: number): Pad | undefined =>
    infrastructure.sites.find(({ x, y, radius }) => distance(at, [x, y]) < radius + margin);
  const isWet = readings.map(({ level }, i) => !Number.isNaN(level) && !padAt(points[i], 0));
  for (const run of runsOf(isWet)) cross(stations, readings, run, standard);
  for (const station of stations) {
    const pad = padAt(station.at, station.footing === LAND ? half + verge : 0);
    if (pad) Object.assign(station, { low: pad.z, high: pad.z, footing: LAND });
  }
  return { standard, stations };
}
