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
  const dx = sin(angle),
    dy = cos(angle);
  const stepU = dy / (squeeze * width),
    stepV = dx / (squeeze * length);
  const spanX = (0.5 * (Math.abs(dx) * length + Math.abs(dy) * width) + 1) * squeeze;
  const spanY = 0.5 * (Math.abs(dy) * length + Math.abs(dx) * width) + 1;
  const middleX = x + 0.5 * dx * length * squeeze,
    middleY = y + 0.5 * dy * length;
  const left = Math.max(columns.left, Math.floor(middleX - spanX)) | 0;
  const right = Math.min(columns.right, Math.ceil(middleX + spanX)) | 0;
  const bottom = Math.min(canvas.height - 1, Math.ceil(middleY + spanY)) | 0;
  for (let row = Math.max(1, Math.floor(middleY - spanY)) | 0; row < bottom; row++) {
    const px = (left + 0.5 - x) / squeeze,
      py = row + 0.5 - y;
    let v = (px * dx + py * dy) / length;
    let u = (px * dy - py * dx) / width + 0.5;
    for (let column = left; column < right; column++, u += stepU, v += stepV) {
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
  let source = 0;
  while (source < alpha.length - 1 && (alpha[source] === 0 || source % width < left || source % width >= right))
    source++;
  for (let row = 0; row < height; row++) {
    for (let at = row * width + left; at < row * width + right; at++) {
      if (alpha[at] > 0) {
        source = at;
        continue;
      }
      ink[at] = ink[source];
      mask[at] = mask[source];
      light[at] = light[source];
    }
  }
}
