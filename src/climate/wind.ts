import { bilinear, type Grid, mapGrid } from '../core/grid.js';
import { cos, hypot, lerp, RADIANS_PER_DEGREE, sin } from '../core/maths.js';
import { blur, resize } from '../core/resample.js';
import { coarser, type Window } from '../core/window.js';
import { type ClimateParameters, CORNERS } from './schema.js';
import { betweenCorners } from './temperature.js';

/** Where the air goes, in m/s. */
export interface WindField {
  readonly east: Grid;
  readonly north: Grid;
}

/** In m/s. */
export const USUAL_WIND_SPEED: number = 8;
const RESOLUTION = 33;
const ITERATIONS = 64;
/** The pull of the corner forces each iteration: weak enough that currents carry far from them. */
const FORCING = 0.06;

/** Spreads persistent forces at the corners by semi-Lagrangian self-advection. */
export function blowWind(
  parameters: ClimateParameters['wind'],
  defaultFrom: number,
  window: Window,
  draft: boolean = false,
): WindField {
  const shape = coarser(window, RESOLUTION);
  const forces = CORNERS.map((corner) => {
    const bearing = (parameters[corner]?.from ?? parameters.from ?? defaultFrom) * RADIANS_PER_DEGREE;
    const speed = parameters[corner]?.speed ?? parameters.speed ?? USUAL_WIND_SPEED;
    return [-speed * sin(bearing), -speed * cos(bearing)];
  });
  const forced = [0, 1].map((axis) =>
    betweenCorners(
      forces.map((force) => force[axis]),
      shape,
    ),
  );
  const fastest = Math.max(1e-6, ...forces.map(([x, y]) => hypot(x, y)));
  let field = forced;
  // One force everywhere is already settled.
  const isEven = forces.every((force) => force.join() === forces[0].join());
  for (let iteration = 0; iteration < (isEven && draft ? 0 : ITERATIONS); iteration++) {
    const [east, north] = field;
    field = field.map((component, axis) => {
      const carried = mapGrid(component, (_, i) => {
        const upwind = bilinear(
          component,
          (i % shape.columns) - east.data[i] / fastest,
          Math.floor(i / shape.columns) + north.data[i] / fastest,
        );
        return lerp(upwind, forced[axis].data[i], FORCING);
      });
      return blur(carried, 0.6);
    });
  }
  return { east: resize(field[0], window), north: resize(field[1], window) };
}
