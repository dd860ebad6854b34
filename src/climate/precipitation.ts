import { createGrid, type Grid, mapGrid } from '../core/grid.js';
import { clamp, exp, hypot, lerp, pow } from '../core/maths.js';
import { blur } from '../core/resample.js';
import type { ClimateParameters } from './schema.js';
import type { WindField } from './wind.js';

type Parameters = ClimateParameters['precipitation'];

export interface Weather {
  /** Above the sea, which is at 0. */
  readonly altitude: Grid;
  readonly temperature: Grid;
  readonly wind: WindField;
  readonly spacing: number;
  /** The distance over which air dries out inland, in metres. */
  readonly fetch: number;
  /** Saturated air holds 1/e as much this many metres up. */
  readonly scaleHeight: number;
}

const ROUNDS = 3;
const NEIGHBOURS = [
  [-1, -1],
  [0, -1],
  [1, -1],
  [-1, 0],
  [1, 0],
  [-1, 1],
  [0, 1],
  [1, 1],
];

/** For each cell, the share of its air that comes from each neighbour: most from straight upwind. */
function upwindShares({ east, north }: WindField, dispersion: number): Float32Array {
  const shares = new Float32Array(east.data.length * 8);
  const cutOff = 0.68 * (1 - dispersion);
  for (let i = 0; i < east.data.length; i++) {
    const speed = hypot(east.data[i], north.data[i]) || 1;
    let sum = 0;
    for (let n = 0; n < 8; n++) {
      const [x, y] = NEIGHBOURS[n];
      const facing = (north.data[i] * y - east.data[i] * x) / (speed * (x && y ? Math.SQRT2 : 1));
      shares[i * 8 + n] = Math.max(facing - cutOff, 0) + 1e-9;
      sum += shares[i * 8 + n];
    }
    for (let n = 0; n < 8; n++) shares[i * 8 + n] /= sum;
  }
  return shares;
}

/** Moisture, as a share of what saturated air holds at sea level, once its sources and losses balance. */
function carryMoisture(weather: Weather, capacity: Grid, parameters: Parameters): Grid {
  const { columns, rows } = capacity;
  const shares = upwindShares(weather.wind, parameters.dispersion);
  const step = weather.spacing / weather.fetch;
  const uptake = weather.temperature.data.map((celsius, i) => {
    const surface = weather.altitude.data[i] > 0 ? 0.5 : 7;
    return 1 - exp(-step * parameters.evaporation * surface * exp(0.05 * (celsius - 15)));
  });
  const keptInland = exp(-step * parameters.shadow);
  let moisture = mapGrid(capacity, (most) => most * parameters.border);
  const offsets = Int32Array.from(NEIGHBOURS, ([x, y]) => y * columns + x);
  const settle = (column: number, row: number): void => {
    const i = row * columns + column;
    const { data } = moisture;
    const onEdge = column === 0 || row === 0 || column === columns - 1 || row === rows - 1;
    let arriving = 0;
    if (!onEdge) for (let n = 0; n < 8; n++) arriving += shares[i * 8 + n] * data[i + offsets[n]];
    for (let n = 0; onEdge && n < 8; n++) {
      const x = column + NEIGHBOURS[n][0];
      const y = row + NEIGHBOURS[n][1];
      const outside = x < 0 || y < 0 || x >= columns || y >= rows;
      // Air that only skirts the edge is taken to be like the air on it, or a shadow would fade from its sides.
      const beyond = shares[i * 8 + n] > 0.3 ? capacity.data[i] * parameters.border : data[i];
      arriving += shares[i * 8 + n] * (outside ? beyond : data[y * columns + x]);
    }
    const kept = weather.altitude.data[i] > 0 ? arriving * keptInland : arriving;
    const spare = capacity.data[i] - kept;
    // Air lifted past saturation rains the excess out.
    data[i] = kept + spare * (spare > 0 ? uptake[i] : 0.7);
  };
  // Sweeping from each side in turn carries air across the whole map in one pass, whatever its direction.
  for (let round = 0; round < ROUNDS; round++) {
    for (let column = 0; column < columns; column++) for (let row = 0; row < rows; row++) settle(column, row);
    for (let row = 0; row < rows; row++) for (let column = columns - 1; column >= 0; column--) settle(column, row);
    for (let column = columns - 1; column >= 0; column--) for (let row = rows - 1; row >= 0; row--) settle(column, row);
    for (let row = rows - 1; row >= 0; row--) for (let column = 0; column < columns; column++) settle(column, row);
    moisture = blur(moisture, 5 * parameters.equalisation);
  }
  return moisture;
}

/** Metres a second that the ground forces the air up. */
function ascent({ altitude, wind, spacing }: Weather): Grid {
  const { columns, rows, data } = blur(altitude, 4);
  const lift = createGrid(columns, rows);
  for (let row = 0, i = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++, i++) {
      const eastward = data[column < columns - 1 ? i + 1 : i] - data[column > 0 ? i - 1 : i];
      const northward = data[row > 0 ? i - columns : i] - data[row < rows - 1 ? i + columns : i];
      lift.data[i] = (wind.east.data[i] * eastward + wind.north.data[i] * northward) / (2 * spacing);
    }
  }
  return lift;
}

/** Relative humidity from 0 to 1, and precipitation in mm a year. */
export function precipitate(
  weather: Weather,
  amount: number,
  parameters: Parameters,
): { moisture: Grid; precipitation: Grid } {
  // Air rides over narrow valleys instead of sinking into each and drying it.
  const broad = blur(weather.altitude, 0.04 * Math.max(weather.altitude.columns, weather.altitude.rows)).data;
  const ground = mapGrid(blur(weather.altitude, 1.2), (height, i) => (height > 0 ? Math.max(height, broad[i]) : 0));
  const capacity = mapGrid(ground, (height) => exp((-height * parameters.shadow) / weather.scaleHeight));
  const moisture = mapGrid(carryMoisture(weather, capacity, parameters), (held, i) =>
    clamp(held / (capacity.data[i] + 1e-12), 0, 1),
  );
  const lift = ascent(weather).data;
  // Local storms bring some rain even to the deepest shadow.
  const driest = 0.2 / Math.max(1, parameters.shadow);
  const fall = mapGrid(moisture, (humidity, i) => {
    const forced = (parameters.lift * lift[i]) / (1.2 + Math.abs(lift[i]));
    const terrain = exp(forced * (forced > 0 ? 1.25 : 0.35)) * (1 + (0.45 * ground.data[i]) / weather.scaleHeight);
    const warmth = exp(0.012 * (weather.temperature.data[i] - 15));
    return amount * warmth * terrain * lerp(driest, 1, pow(humidity, 2.2));
  });
  return { moisture, precipitation: blur(fall, 1.5) };
}
