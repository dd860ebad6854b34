import { type Box, boxOf, type Point } from '../../core/geometry.js';
import { cos, RADIANS_PER_DEGREE, sin } from '../../core/maths.js';

/** Axes through a place, turned clockwise by so many degrees. */
export class Turned {
  readonly sine: number;
  readonly cosine: number;

  constructor(
    readonly at: Point,
    degrees: number,
  ) {
    [this.sine, this.cosine] = [sin(degrees * RADIANS_PER_DEGREE), cos(degrees * RADIANS_PER_DEGREE)];
  }

  /** Along the axis that was east. */
  across(x: number, y: number): number {
    return (x - this.at[0]) * this.cosine - (y - this.at[1]) * this.sine;
  }

  /** Along the axis that was north. */
  along(x: number, y: number): number {
    return (x - this.at[0]) * this.sine + (y - this.at[1]) * this.cosine;
  }

  /** What holds a rectangle that reaches this far along each axis. */
  boxOf(across: number, along: number): Box {
    const [sine, cosine] = [Math.abs(this.sine), Math.abs(this.cosine)];
    const [east, north] = [across * cosine + along * sine, across * sine + along * cosine];
    return boxOf([
      [this.at[0] - east, this.at[1] - north],
      [this.at[0] + east, this.at[1] + north],
    ]);
  }
}
