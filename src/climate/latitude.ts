import { clamp, lerp } from '../core/maths.js';

/** What a place gets unless the recipe says otherwise. */
export interface Normals {
  readonly north: number;
  readonly south: number;
  readonly windFrom: number;
  readonly rain: number;
}

const METRES_PER_DEGREE = 111_132;
/** Rough lowland rain in mm a year, every 9° from the equator: the tropics, the desert belt, the westerlies, the pole. */
const ZONAL_RAIN = [2200, 1700, 800, 330, 620, 1100, 1050, 700, 400, 220, 150];

function zonalTemperature(latitude: number): number {
  const degrees = Math.min(Math.abs(latitude), 90);
  return 27.5 - 0.0066 * degrees * degrees;
}

/** `span` is the map's north-south extent in metres. */
export function normalsAt(latitude: number | undefined, span: number): Normals {
  if (latitude === undefined) return { north: 10, south: 14, windFrom: 270, rain: 1150 };
  const half = span / 2 / METRES_PER_DEGREE;
  const degrees = Math.abs(latitude);
  const band = clamp(Math.floor(degrees / 9), 0, ZONAL_RAIN.length - 2);
  const easterly = latitude >= 0 ? 60 : 120;
  return {
    north: zonalTemperature(latitude + half),
    south: zonalTemperature(latitude - half),
    windFrom: degrees < 28 || degrees > 68 ? easterly : 270,
    rain: lerp(ZONAL_RAIN[band], ZONAL_RAIN[band + 1], degrees / 9 - band),
  };
}
