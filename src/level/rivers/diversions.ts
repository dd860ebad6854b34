import { distance } from '../../core/geometry.js';
import { atan2, clamp, cos, lerp, sin, TAU } from '../../core/maths.js';
import type { Size } from '../../core/window.js';
import { type RiverPoint, reachesOf, riversOf } from '../../water/reaches.js';
import type { Rivers } from '../../water/rivers.js';
import type { Pad } from '../infrastructure.js';

function rimOf(radius: number, riverWidth: number, spacing: number): number {
  return 1.1 * radius + 1.5 * riverWidth + spacing / 2;
}

/** How far from a pad's centre rivers of up to this width may be moved. */
export function diversionReach(radius: number, riverWidth: number, spacing: number): number {
  return 2 * rimOf(radius, riverWidth, spacing);
}

/** Leads each river that would cross a pad round its rim instead, with the same fall. */
export function divertRivers(rivers: Rivers, pads: readonly Pad[], spacing: number, size: Size): Rivers {
  let reaches = reachesOf(rivers);
  let isChanged = false;
  for (const { x, y, radius } of pads) {
    const away = (point: RiverPoint): number => distance([x, y], [point[0], point[1]]);
    const clearOf = (width: number): number => rimOf(radius, width, spacing);
    const widest = reaches
      .flatMap(({ points }) => points.filter((point) => away(point) < clearOf(point[3])))
      .reduce((most, point) => Math.max(most, point[3]), 0);
    if (widest === 0) continue;
    isChanged = true;
    const rim = clearOf(widest);
    // A point moves by its place alone, so reaches that met still meet; the push eases off out to two rims.
    const pushed = (from: number): number => rim + (from * from) / (4 * rim);
    const bearing = (point: RiverPoint): number => atan2(point[1] - y, point[0] - x);
    const placed = (angle: number, from: number, [, , ...rest]: RiverPoint): RiverPoint => [
      clamp(x + pushed(from) * cos(angle), 0, size[0]),
      clamp(y + pushed(from) * sin(angle), 0, size[1]),
      ...rest,
    ];
    reaches = reaches.map((reach) => ({
      ...reach,
      points: reach.points.flatMap((point, i): RiverPoint[] => {
        if (away(point) >= 2 * rim) return [point];
        const before = reach.points[Math.max(0, i - 1)];
        const turn = ((bearing(point) - bearing(before) + 1.5 * TAU) % TAU) - TAU / 2;
        const pieces = Math.ceil(Math.abs(turn) / 0.12);
        const arc = Array.from({ length: Math.max(0, pieces - 1) }, (_, piece) => {
          const share = (piece + 1) / pieces;
          const between = point.map((value, field) => lerp(before[field], value, share)) as RiverPoint;
          return placed(bearing(before) + share * turn, lerp(away(before), away(point), share), between);
        });
        return [...arc, placed(bearing(point), away(point), point)];
      }),
    }));
  }
  return isChanged ? riversOf(reaches) : rivers;
}
