import type { Size } from '../core/window.js';
import { whiteWaterOf } from '../water/river-profile.js';
import { POINT, RIVER_ENDS, type Rivers } from '../water/rivers.js';
import { geoJsonText, toMillimetres } from './geojson-text.js';

/** A LineString of [x, y, surface z] for each reach, running downstream, in the world's own metres. */
export function riversGeoJson({ points, starts, discharges, ends }: Rivers, size: Size): string {
  const features = Array.from(discharges, (discharge, reach) => {
    const coordinates: number[][] = [];
    const widths: number[] = [];
    for (let at = POINT * starts[reach]; at < POINT * starts[reach + 1]; at += POINT) {
      // The output's shorter side may be a fraction of a cell less than the simulation's.
      coordinates.push(
        [Math.min(points[at], size[0]), Math.min(points[at + 1], size[1]), points[at + 2]].map(toMillimetres),
      );
      widths.push(Math.round(points[at + 3] * 10) / 10);
    }
    const last = POINT * (starts[reach + 1] - 1);
    const properties = {
      end: RIVER_ENDS[ends[reach]],
      discharge: Number(discharge.toPrecision(4)),
      width: toMillimetres(points[last + 3]),
      depth: toMillimetres(points[last + 4]),
      widths,
      ...whiteWaterOf(coordinates),
    };
    return { properties, geometry: { type: 'LineString', coordinates } };
  });
  return geoJsonText(features);
}
