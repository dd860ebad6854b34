import type { Size } from '../../core/window.js';
import type { Target } from '../../world/targets-schema.js';

/** An engine's axes and units. */
export interface Frame {
  readonly description: string;
  readonly unitsPerMetre: number;
  /** -1 where a positive yaw turns clockwise, seen from above. */
  readonly turn: 1 | -1;
  place(x: number, y: number, z: number): [number, number, number];
}

/** `extent` is that of the ground that the target writes. */
export function frameOf(target: Target, [, north]: Size): Frame {
  const metric = (axes: string, turn: Frame['turn'], place: Frame['place']): Frame => ({
    description: `metres; ${axes}`,
    unitsPerMetre: 1,
    turn,
    place,
  });
  switch (target) {
    case 'unreal':
      return {
        description: 'centimetres; X east, Y south, Z up; the origin is the north-west corner',
        unitsPerMetre: 100,
        turn: -1,
        place: (x, y, z) => [100 * x, 100 * (north - y), 100 * z],
      };
    case 'unity':
      return metric('X east, Y up, Z north; the origin is the south-west corner', -1, (x, y, z) => [x, z, y]);
    case 'godot':
      return metric('X east, Y up, Z south; the origin is the north-west corner', 1, (x, y, z) => [x, z, north - y]);
    case 'gltf':
      return metric('X east, Y up, Z south; the origin is the south-west corner', 1, (x, y, z) => [x, z, 0 - y]);
    case 'tiles':
      return metric(
        'X east, Y north, Z up; the origin is the south-west corner, at `origin` on the globe',
        1,
        (x, y, z) => [x, y, z],
      );
  }
}
