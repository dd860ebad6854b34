import { InputError } from '../../core/errors.js';
import { clamp, cos, log, powerOfTwo, RADIANS_PER_DEGREE } from '../../core/maths.js';
import { sizeOf, windowOver } from '../../core/window.js';
import { MERCATOR_SIDE, mercator } from '../../formats/geodesy.js';
import type { Plan } from '../../world/plan/plan.js';
import type { Placing } from './pyramid-walk.js';
import { TILE_PIXELS } from './tile-pyramid.js';

const MAX_ZOOM = 24;
/** A pyramid ends where the world would be fewer pixels wide. */
const LEAST_PIXELS = 24;

/** Lays the world on the Web Mercator map, at the zoom nearest to its resolution. */
export function placeOnGlobe(options: { centre?: [number, number]; resolution?: number }, plan: Plan): Placing {
  const size = sizeOf(windowOver(plan.recipe.size, plan.recipe.resolution));
  const { longitude = 0, latitude = 0 } = plan.ground?.place ?? {};
  const centre = options.centre ?? [longitude, clamp(latitude, -85, 85)];
  const coarsest = (MERCATOR_SIDE * cos(centre[1] * RADIANS_PER_DEGREE)) / TILE_PIXELS;
  const wanted = Math.max(...size) / ((options.resolution ?? plan.recipe.resolution) - 1);
  const zoom = clamp(Math.round(log(coarsest / wanted) / Math.LN2), 0, MAX_ZOOM);
  const [spacing, pixels] = [coarsest / powerOfTwo(zoom), TILE_PIXELS * powerOfTwo(zoom)];
  const [columns, rows] = size.map((side) => Math.ceil(side / spacing) + 1);
  const [east, north] = mercator.fromDegrees(centre).map((metres) => metres / MERCATOR_SIDE);
  const [left, top] = [(0.5 + east) * pixels - columns / 2, (0.5 - north) * pixels - rows / 2].map(Math.round);
  if (Math.min(left, top) < 0 || Math.max(left + columns, top + rows) > pixels)
    throw new InputError(
      `tiles: centred on ${centre.join(', ')}, the world crosses the edge of the map. Set targets.tiles.centre.`,
    );
  const minZoom = Math.max(0, zoom - Math.max(0, Math.floor(log(Math.max(columns, rows) / LEAST_PIXELS) / Math.LN2)));
  return { zoom, minZoom, left, top, targetGrid: { columns, rows, spacing: [spacing, spacing] } };
}
