// The small things that lie on the ground.
import { random } from '../../core/hash.js';
import { mixColours } from '../../plants/colour.js';
import { speck } from '../../plants/noise.js';
import type { MarkShape, TextureCanvas } from './canvas.js';

/** The outward directions of a stone's five sides. */
const SIDES = [1, 0.1, 0.35, 0.94, -0.78, 0.62, -0.85, -0.53, 0.28, -0.96];

/** A broken stone with a tilted top and steep sides. */
export const chip: MarkShape = (along, across, variety, out) => {
  const own = Math.floor(128 * variety);
  let height = 0.8 + 0.5 * along * (speck(own, 9) - 0.5) + 0.5 * across * (speck(own, 10) - 0.5);
  for (let side = 0; side < 5; side++) {
    const inside = 0.6 + 0.3 * speck(own, side) - along * SIDES[2 * side] - across * SIDES[2 * side + 1];
    height = Math.min(height, inside * (1.2 + 3 * speck(own, side + 20)));
  }
  out[0] = height;
  out[1] = 0.8 + 0.2 * height + 0.16 * speck(Math.floor(own + 9 * along), Math.floor(9 * across));
  return height > 0;
};

/** A stone that water has rounded. */
export const pebble: MarkShape = (along, across, variety, out) => {
  const left = 1 - along * along - across * across * (1.25 + 0.5 * along * (2 * variety - 1));
  if (left <= 0) return false;
  out[0] = Math.sqrt(left);
  out[1] = 0.8 + 0.15 * out[0] + 0.14 * speck(Math.floor(99 * variety + 8 * along), Math.floor(8 * across));
  return true;
};

export const blade: MarkShape = (along, across, _, out) => {
  out[0] = 0.5 + along / 2;
  out[1] = 0.72 + 0.42 * out[0];
  return Math.abs(across) < 1.25 - out[0] * out[0];
};

export const twig: MarkShape = (along, across, variety, out) => {
  const aside = 4 * (across - (1.4 * variety - 0.7) * (2 * along * along - 1));
  out[0] = 1 - aside * aside;
  out[1] = 0.75 + 0.3 * out[0];
  return out[0] > 0;
};

export const leaf: MarkShape = (along, across, variety, out) => {
  out[0] = 0.5 + 0.3 * across * across + 0.2 * along * (2 * variety - 1);
  out[1] = (across > 0 ? 1.03 : 0.92) - (Math.abs(across) < 0.12 ? 0.1 : 0);
  return Math.abs(across) < (1 - along * along) * (1 - 0.25 * along);
};

/** A factor on one pixel's brightness. */
export const grain = (at: number, strength: number): number => 1 + strength * (random(3, at) - 0.5);

/** Stones from `least` to `most` metres long, most of them small. */
export interface Stones {
  readonly count: number;
  readonly least: number;
  readonly most: number;
  readonly foot: number;
  readonly tones: readonly [number, number];
  /** They gather where this is high. */
  readonly drifts?: Float32Array;
}

export function strewStones(plate: TextureCanvas, shape: MarkShape, stones: Stones): void {
  const { count, least, most, foot, tones, drifts } = stones;
  plate.strew(count, shape, (u, v) => {
    const [chance, share] = [plate.draw(-1.5, 1.2), plate.draw() * plate.draw() * plate.draw(0.4, 1)];
    const length = least + (most - least) * share;
    const colour = mixColours(mixColours(...tones, plate.draw()), 0x94785c, 0.5 * plate.draw() * plate.draw());
    const mark = { length, width: length * plate.draw(0.55, 0.95), foot, top: foot + 0.12 + 4 * length, colour };
    return drifts && drifts[plate.pixelAt(u, v)] < chance ? undefined : { ...mark, top: Math.min(1, mark.top) };
  });
}
