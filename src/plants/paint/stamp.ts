import { cos, sin } from '../../core/maths.js';
import type { Canvas } from './canvas.js';

/** One sprite laid on a canvas, in pixels: it starts at (x, y) and points `angle` from straight down the rows. */
export interface Stamp {
  readonly x: number;
  readonly y: number;
  readonly angle: number;
  readonly length: number;
  readonly width: number;
  readonly ink: number;
  readonly light: number;
}

/** The columns of a canvas that may be painted. */
export interface Columns {
  readonly left: number;
  readonly right: number;
}

/** Lays a sprite over what is there. `squeeze` is a pixel's height over its width, for tiles that are not square. */
export function stamp(canvas: Canvas, columns: Columns, squeeze: number, sprite: Canvas, laid: Stamp): void {
  const { x, y, angle, length, width, ink, light } = laid;
  const [dx, dy] = [sin(angle), cos(angle)];
  const spanX = (0.5 * (Math.abs(dx) * length + Math.abs(dy) * width) + 1) * squeeze;
  const spanY = 0.5 * (Math.abs(dy) * length + Math.abs(dx) * width) + 1;
  const [middleX, middleY] = [x + 0.5 * dx * length * squeeze, y + 0.5 * dy * length];
  const [left, right] = [Math.max(columns.left, Math.floor(middleX - spanX)), Math.min(columns.right, middleX + spanX)];
  const bottom = Math.min(canvas.height - 1, middleY + spanY);
  for (let row = Math.max(1, Math.floor(middleY - spanY)); row < bottom; row++) {
    for (let column = left; column < right; column++) {
      const px = (column + 0.5 - x) / squeeze,
        py = row + 0.5 - y;
      const v = (px * dx + py * dy) / length;
      const u = (px * dy - py * dx) / width + 0.5;
      if (!(u >= 0 && u < 1 && v >= 0 && v < 1)) continue;
      const from = ((v * sprite.height) | 0) * sprite.width + ((u * sprite.width) | 0);
      const alpha = sprite.alpha[from];
      const to = row * canvas.width + column;
      if (alpha < 128 && alpha <= canvas.alpha[to]) continue;
      canvas.ink[to] = ink;
      canvas.mask[to] = sprite.mask[from];
      canvas.light[to] = sprite.light[from] * light * (0.86 + 0.2 * v);
      canvas.alpha[to] = Math.max(alpha, canvas.alpha[to]);
    }
  }
}

/** Gives clear pixels the look of a drawn neighbour, so that an engine's mipmaps keep the colour of what is drawn. */
export function bleed({ width, height, ink, mask, light, alpha }: Canvas, { left, right }: Columns): void {
  let source = Math.max(
    0,
    alpha.findIndex((value, at) => value > 0 && at % width >= left && at % width < right),
  );
  for (let row = 0; row < height; row++) {
    for (let at = row * width + left; at < row * width + right; at++) {
      if (alpha[at] > 0) source = at;
      ink[at] = ink[source];
      mask[at] = mask[source];
      light[at] = light[source];
    }
  }
}
