import { type Box, boxOf, footOn, type Point } from '../../core/geometry.js';
import { hypot } from '../../core/maths.js';
import { type Infrastructure, placesOf } from '../infrastructure.js';

/** A short run of a way, so that its box is a good first test; plain data. */
export interface Piece {
  readonly points: readonly Point[];
  readonly box: Box;
  readonly half: number;
  readonly isRamp: boolean;
}

const PIECE = 16;

export function piecesOf({ ways }: Infrastructure): Piece[] {
  return ways.flatMap((way) => {
    const places = placesOf(way);
    return Array.from({ length: Math.ceil((places.length - 1) / PIECE) }, (_, piece) => {
      const points = places.slice(piece * PIECE, (piece + 1) * PIECE + 1);
      return { points, box: boxOf(points), half: way.width / 2, isRamp: way.isRamp };
    });
  });
}

/** How far the nearest road's edge is, and which way its centre line lies. */
export function nearestRoad(roads: readonly Piece[], x: number, y: number): { away: number; towards: Point } {
  const gapTo = ({ box, half }: Piece): number =>
    hypot(Math.max(0, box[0] - x, x - box[2]), Math.max(0, box[1] - y, y - box[3])) - half;
  const nearest = { away: Infinity, towards: [0, 0] as Point };
  const measure = ({ points, half }: Piece): void => {
    for (let i = 1; i < points.length; i++) {
      const foot = footOn(points[i - 1], points[i], [x, y]);
      const [east, north] = [foot[0] - x, foot[1] - y];
      const away = hypot(east, north) - half;
      if (away < nearest.away) [nearest.away, nearest.towards] = [away, [east, north]];
    }
  };
  const gaps = roads.map(gapTo);
  if (roads.length > 0) measure(roads[gaps.reduce((best, gap, i) => (gap < gaps[best] ? i : best), 0)]);
  for (const [i, gap] of gaps.entries()) if (gap < nearest.away) measure(roads[i]);
  return nearest;
}
