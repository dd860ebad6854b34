// The disc or rectangle that flatten and lake act on.
import type * as z from 'zod';
import type { Box, Point } from '../../core/geometry.js';
import { hypot } from '../../core/maths.js';
import type { Size } from '../../core/window.js';
import { atKey, length, middleOf, rotationKey, sizeKey } from './keys.js';
import { Turned } from './turned.js';

/** As a share of the map's shorter side. */
const USUAL_RADIUS = 0.04;

export const areaKeys = {
  at: atKey,
  radius: length(
    'Of a disc, or of the corners of a rectangle. Default: 4% of the map, or all of the mask.',
    0.1,
  ).optional(),
  size: sizeKey('Of a rectangle, in place of a disc: its side, or [width, height].'),
  rotation: rotationKey,
};

export type AreaKeys = z.output<z.ZodObject<typeof areaKeys>>;

export function statesArea({ at, radius, size }: AreaKeys): boolean {
  return (at ?? radius ?? size) !== undefined;
}

/** A rectangle with round corners, of which a disc is one. */
export class Area {
  readonly axes: Turned;
  /** Half its width and height. */
  readonly halves: Size;
  private readonly corner: number;

  constructor({ at, radius, size, rotation }: AreaKeys, map: Size) {
    const side = size ?? 2 * (radius ?? USUAL_RADIUS * Math.min(...map));
    this.axes = new Turned(middleOf(at, map), rotation);
    this.halves = typeof side === 'number' ? [side / 2, side / 2] : [side[0] / 2, side[1] / 2];
    this.corner = Math.min(...this.halves, size === undefined ? Infinity : (radius ?? 0));
  }

  /** In metres from its edge; negative within it. */
  beyond(x: number, y: number): number {
    const { axes, halves, corner } = this;
    const across = Math.abs(axes.across(x, y)) - halves[0] + corner;
    const along = Math.abs(axes.along(x, y)) - halves[1] + corner;
    return (across > 0 && along > 0 ? hypot(across, along) : Math.max(across, along)) - corner;
  }

  bounds(margin: number): Box {
    return this.axes.boxOf(this.halves[0] + margin, this.halves[1] + margin);
  }

  /** Places spread evenly over it. */
  places(): Point[] {
    const { at, sine, cosine } = this.axes;
    const shares = [-0.95, -0.7, -0.42, -0.14, 0.14, 0.42, 0.7, 0.95];
    const all = shares.flatMap((across) =>
      shares.map((along): Point => {
        const [a, b] = [across * this.halves[0], along * this.halves[1]];
        return [at[0] + a * cosine + b * sine, at[1] - a * sine + b * cosine];
      }),
    );
    return all.filter(([x, y]) => this.beyond(x, y) <= 0);
  }
}
