import { type Box, NOWHERE } from '../core/geometry.js';
import { RECORD } from './record.js';

const { HUNDREDTHS } = RECORD;

/** The area whose darts placement has consulted. A dart's fate passes along a chain of earlier ones, which no rule bounds. */
export class Trace {
  /** West, south, east and north, in centimetres. */
  private readonly edges: Float64Array = Float64Array.from(NOWHERE);

  /** Adds all within `radius` of a point. All three are in centimetres. */
  add(x: number, y: number, radius: number): void {
    const { edges } = this;
    if (x - radius < edges[0]) edges[0] = x - radius;
    if (y - radius < edges[1]) edges[1] = y - radius;
    if (x + radius > edges[2]) edges[2] = x + radius;
    if (y + radius > edges[3]) edges[3] = y + radius;
  }

  /** In whole metres; null if nothing was placed. */
  get box(): Box | null {
    const [west, south, east, north] = this.edges.map((edge) => edge / HUNDREDTHS);
    return west > east ? null : [Math.floor(west), Math.floor(south), Math.ceil(east), Math.ceil(north)];
  }
}
