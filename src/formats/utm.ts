// The commonest projection of elevation files, by Krüger's series, which is good to a millimetre within a zone.
// Having it here spares loading the projection library, which takes longer than reading most files.
import { asin, atan2, cos, exp, log, RADIANS_PER_DEGREE, sin } from '../core/maths.js';
import type { Point, Projection } from './geodesy.js';

/** The third flattening of WGS 84. */
const N = 1 / (2 * 298.257223563 - 1);
const ECCENTRICITY = (2 * Math.sqrt(N)) / (1 + N);
const SCALE = ((0.9996 * 6378137) / (1 + N)) * (1 + (N * N) / 4);
const FORWARD = [N * (1 / 2 - N * (2 / 3 - (N * 5) / 16)), N * N * (13 / 48 - (N * 3) / 5), (N * N * N * 61) / 240];
const BACKWARD = [-N * (1 / 2 - N * (2 / 3 - (N * 37) / 96)), -N * N * (1 / 48 + N / 15), (-N * N * N * 17) / 480];
const TO_LATITUDE = [N * (2 - N * (2 / 3 + 2 * N)), N * N * (7 / 3 - (N * 8) / 5), (N * N * N * 56) / 15];
const FALSE_EASTING = 500_000;

const sinh = (value: number): number => (exp(value) - exp(-value)) / 2;
const cosh = (value: number): number => (exp(value) + exp(-value)) / 2;
const atanh = (value: number): number => log((1 + value) / (1 - value)) / 2;

function corrected([east, north]: Point, terms: readonly number[]): Point {
  return terms.reduce<Point>(
    ([x, y], term, index) => {
      const order = 2 * (index + 1);
      return [x + term * cos(order * north) * sinh(order * east), y + term * sin(order * north) * cosh(order * east)];
    },
    [east, north],
  );
}

/** A zone of UTM on WGS 84, negative in the south. */
export function utmProjection(zone: number): Projection {
  const meridian = Math.abs(zone) * 6 - 183;
  const falseNorthing = zone < 0 ? 10_000_000 : 0;
  return {
    fromDegrees([longitude, latitude]: Point): Point {
      const [across, up] = [(longitude - meridian) * RADIANS_PER_DEGREE, sin(latitude * RADIANS_PER_DEGREE)];
      const slope = sinh(atanh(up) - ECCENTRICITY * atanh(ECCENTRICITY * up));
      const [x, y] = corrected([atanh(sin(across) / Math.sqrt(1 + slope * slope)), atan2(slope, cos(across))], FORWARD);
      return [FALSE_EASTING + SCALE * x, falseNorthing + SCALE * y];
    },
    toDegrees([easting, northing]: Point): Point {
      const [x, y] = corrected([(easting - FALSE_EASTING) / SCALE, (northing - falseNorthing) / SCALE], BACKWARD);
      const conformal = asin(sin(y) / cosh(x));
      const latitude = TO_LATITUDE.reduce(
        (sum, term, index) => sum + term * sin(2 * (index + 1) * conformal),
        conformal,
      );
      return [meridian + atan2(sinh(x), cos(y)) / RADIANS_PER_DEGREE, latitude / RADIANS_PER_DEGREE];
    },
  };
}
