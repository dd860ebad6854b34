import { type Box, widened } from '../../core/geometry.js';
import { lerp, smoothstep } from '../../core/maths.js';
import { noiseGrid } from '../../core/noise.js';
import { partIn, rowStart, type Window } from '../../core/window.js';

/**
 * Mixes `read`'s values into a window: wholly within the lock, and less and less over its blend. The blend is up to
 * `widening` times as wide from place to place, so that the land's large forms do not follow the lock's straight sides.
 */
export function mixIn(
  values: Float32Array,
  window: Window,
  { box, blend }: { readonly box: Box; readonly blend: number },
  widening: number,
  read: (part: Window) => Float32Array,
): void {
  const part = partIn(window, widened(box, widening * blend));
  if (!part) return;
  const kept = read(part);
  const sway = widening > 1 ? noiseGrid(part, { seed: 0, wavelength: 6 * blend, octaves: 2 }).data : null;
  const beyond = (axis: number, index: number): number =>
    Math.max(0, box[axis] - index * window.spacing, index * window.spacing - box[axis + 2]);
  for (let row = 0, i = 0; row < part.rows; row++) {
    const north = beyond(1, part.north - row);
    for (let column = 0, at = rowStart(window, part, row); column < part.columns; column++, at++, i++) {
      const east = beyond(0, part.west + column);
      const width = sway ? blend * lerp((1 + widening) / 3, widening, smoothstep(-0.8, 0.8, sway[i])) : blend;
      values[at] = lerp(values[at], kept[i], smoothstep(width, 0, Math.sqrt(east * east + north * north)));
    }
  }
}
