// What a press does in each mode of the Level tool.
import { type Signal, signal } from '@preact/signals';
import { clamp, distance } from 'verdure/internal';
import { shown, worldSide } from '../../state/generation.js';
import { notify, report } from '../../state/notices.js';
import { edit, recipe } from '../../state/recipe.js';
import { valueAtPath } from '../../state/values.js';
import { dotsAlong, type LinePoint, pointAt } from '../tools/line.js';
import { toTwoDigits } from '../tools/settings.js';
import type { Press } from '../tools/tool.js';
import { markers, showResult } from '../view-state.js';
import type { MapPoint } from '../viewport/viewport.js';
import { addLock } from './locks.js';

export type List = 'sites' | 'roads' | 'rivers' | 'locks';

/** The keys of the next item of each list, beside those that a press gives. */
export const drafts: Signal<Partial<Record<List, Record<string, unknown>>>> = signal({});
export const isRouted: Signal<boolean> = signal(true);

export function siteRadius(): number {
  return (drafts.value.sites?.radius as number | undefined) ?? toTwoDigits(Math.max(4, worldSide() / 50));
}

export function append(list: List, item: object, label: string): void {
  edit([list], [...((valueAtPath(recipe.peek().written, [list]) as unknown[] | undefined) ?? []), item], label);
}

export function freshSiteName(stem: string): string {
  const taken = recipe.peek().checked.sites.map(({ name }) => name);
  let number = 1;
  while (taken.includes(`${stem} ${number}`)) number++;
  return `${stem} ${number}`;
}

export function circle([x, y]: readonly number[], radius: number): LinePoint[] {
  return Array.from({ length: 25 }, (_, i) => [
    x + radius * Math.cos((i * Math.PI) / 12),
    y + radius * Math.sin((i * Math.PI) / 12),
  ]);
}

export function rectangle([x, y]: readonly number[], [width, height]: readonly number[]): LinePoint[] {
  return [
    [x, y],
    [x + width, y],
    [x + width, y + height],
    [x, y + height],
    [x, y],
  ];
}

function onMap({ x, y }: MapPoint): LinePoint {
  const [width, height] = shown.peek()?.size ?? [Infinity, Infinity];
  const [east, north] = pointAt({ x, y }, worldSide() / 100);
  return [clamp(east, 0, Math.floor(width)), clamp(north, 0, Math.floor(height))];
}

/** Follows the pointer, showing `outline` of the points so far, which lie `gap` apart but for the last. */
function drag(
  at: MapPoint,
  gap: number,
  outline: (points: LinePoint[]) => LinePoint[],
  finish: (points: LinePoint[]) => void,
): Press {
  const points = [onMap(at)];
  let last = points[0];
  const cancel = (): void => {
    markers.value = null;
  };
  const show = (): void => {
    markers.value = dotsAlong(outline([...points, last]), worldSide() / 40);
  };
  show();
  return {
    move(to: MapPoint): void {
      last = onMap(to);
      if (distance(points[points.length - 1], last) > gap) points.push(last);
      show();
    },
    release(): void {
      cancel();
      if (points.length > 1 && distance(points[points.length - 1], last) < gap / 2) points.pop();
      finish([...points, last]);
    },
    cancel,
  };
}

function isTooShort([from, ...rest]: LinePoint[], what: string): boolean {
  const isShort = rest.every((point) => distance(from, point) < worldSide() / 200);
  if (isShort) notify('warning', `Drag to make ${what}.`);
  return isShort;
}

function pressSite(at: MapPoint): Press {
  const { sites } = recipe.peek().checked;
  const held = sites.findLastIndex((site) => site.at && distance(site.at, [at.x, at.y]) < site.radius);
  const radius = sites[held]?.radius ?? siteRadius();
  const placeOf = ([from, to]: LinePoint[]): LinePoint =>
    held < 0
      ? to
      : ([0, 1].map((axis) =>
          Number(((sites[held].at as LinePoint)[axis] + to[axis] - from[axis]).toFixed(2)),
        ) as LinePoint);
  return drag(
    at,
    Infinity,
    (points) => circle(placeOf(points), radius),
    (points) => {
      if (held >= 0) edit(['sites', held, 'at'], placeOf(points), 'moving the site');
      else
        append(
          'sites',
          { name: freshSiteName('Site'), at: placeOf(points), ...drafts.peek().sites, radius },
          'the site',
        );
    },
  );
}

function pressRoad(at: MapPoint): Press {
  const own = drafts.peek().roads;
  showResult();
  if (!isRouted.peek())
    return drag(
      at,
      worldSide() / 40,
      (points) => points,
      (points) => isTooShort(points, 'a road') || append('roads', { points, ...own }, 'the road'),
    );
  // An end on a site names it, so that the road follows when the site moves.
  const stopAt = (point: LinePoint): string | LinePoint =>
    shown.peek()?.sites.find(({ x, y, radius }) => distance([x, y], point) < 1.2 * radius)?.name ?? point;
  return drag(
    at,
    Infinity,
    (points) => points,
    (points) => isTooShort(points, 'a road') || append('roads', { between: points.map(stopAt), ...own }, 'the road'),
  );
}

function pressRiver(at: MapPoint): Press {
  return drag(
    at,
    worldSide() / 40,
    (points) => points,
    (points) => isTooShort(points, 'a river') || append('rivers', { points, ...drafts.peek().rivers }, 'the river'),
  );
}

function pressLock(at: MapPoint): Press {
  const areaOf = ([from, to]: LinePoint[]): [LinePoint, LinePoint] => [
    [Math.min(from[0], to[0]), Math.min(from[1], to[1])],
    [0, 1].map((axis) => Number(Math.abs(to[axis] - from[axis]).toFixed(2))) as LinePoint,
  ];
  return drag(
    at,
    Infinity,
    (points) => rectangle(...areaOf(points)),
    (points) => {
      const [corner, size] = areaOf(points);
      if (
        !isTooShort(
          [
            [0, 0],
            [Math.min(...size), 0],
          ],
          'a rectangle',
        )
      )
        addLock(corner, size, drafts.peek().locks).catch(report);
    },
  );
}

export const PRESSES: Readonly<Record<List, (at: MapPoint) => Press>> = {
  sites: pressSite,
  roads: pressRoad,
  rivers: pressRiver,
  locks: pressLock,
};
