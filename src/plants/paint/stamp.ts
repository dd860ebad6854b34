import { cos, sin } from '../../core/maths.js';
import type { Canvas } from './canvas.js';
import { normalWord, type ReliefMaps, surfaceWord, VEIN_SLOPE } from './relief.js';

/** A small picture of a leaf, flower or piece of twig, and how its surface leans across and along it. */
export interface Sprite {
  readonly canvas: Canvas;
  readonly slopes: Float32Array;
  readonly roughness: number;
  readonly translucency: number;
}

/** `arch` is the slope at its sides, and half of that at its ends. `fold` raises each half from the middle. */
export function spriteOf(
  canvas: Canvas,
  { arch, fold, ...surface }: Record<'arch' | 'fold' | 'roughness' | 'translucency', number>,
): Sprite {
  const { width, height, light } = canvas;
  const slopes = new Float32Array(2 * light.length);
  const rise = (at: number, step: number): number =>
    at >= step && at + step < light.length ? VEIN_SLOPE * (light[at + step] - light[at - step]) : 0;
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at++) {
      const across = (2 * x + 1) / width - 1;
      slopes[2 * at] = arch * across - fold * Math.sign(across) + rise(at, 1);
      slopes[2 * at + 1] = 0.5 * arch * ((2 * y + 1) / height - 1) + rise(at, width);
    }
  }
  return { canvas, slopes, ...surface };
}

/** One sprite laid on a canvas, in pixels: it starts at (x, y) and points `angle` from straight down the rows. */
export interface Stamp {
  readonly x: number;
  readonly y: number;
  readonly angle: number;
  readonly length: number;
  readonly width: number;
  readonly ink: number;
  readonly light: number;
  /** Its slopes across and along, out of the card's plane. */
  readonly roll: number;
  readonly pitch: number;
  /** How far its tip curves aside, as a share of its width. */
  readonly bend: number;
  /** How open it is to the sky, from 0 to 1. */
  readonly open: number;
}

/** The part of a canvas that may be painted. `squeeze` is a pixel's height over its width. */
export interface Sheet {
  readonly canvas: Canvas;
  readonly relief: ReliefMaps;
  readonly left: number;
  readonly right: number;
  readonly squeeze: number;
}

/** The share of light that gets through where one leaf lies over another. */
const OVERLAP = 0.45;

/** Lays a sprite over what is there. */
export function stamp(sheet: Sheet, sprite: Sprite, laid: Stamp): void {
  const { canvas, squeeze } = sheet;
  const { normals, surfaces } = sheet.relief;
  const { x, y, angle, length, width, ink, light, roll, pitch, bend, open } = laid;
  const { slopes, roughness, translucency } = sprite;
  const { width: columns, height: rows, alpha: alphas, mask: masks, light: lights } = sprite.canvas;
  const dx = sin(angle),
    dy = cos(angle);
  const stepU = dy / (squeeze * width),
    stepV = dx / (squeeze * length);
  const breadth = width * (1 + 2 * Math.abs(bend));
  const spanX = (0.5 * (Math.abs(dx) * length + Math.abs(dy) * breadth) + 1) * squeeze;
  const spanY = 0.5 * (Math.abs(dy) * length + Math.abs(dx) * breadth) + 1;
  const middleX = x + 0.5 * dx * length * squeeze,
    middleY = y + 0.5 * dy * length;
  const left = Math.max(sheet.left, Math.floor(middleX - spanX)) | 0;
  const right = Math.min(sheet.right, Math.ceil(middleX + spanX)) | 0;
  const bottom = Math.min(canvas.height - 1, Math.ceil(middleY + spanY)) | 0;
  const perU = 1 / (stepU || 1e-9),
    reachU = Math.abs((0.5 + Math.abs(bend)) * perU);
  for (let row = Math.max(1, Math.floor(middleY - spanY)) | 0; row < bottom; row++) {
    const px = (left + 0.5 - x) / squeeze,
      py = row + 0.5 - y;
    const firstU = (px * dy - py * dx) / width;
    // Only the columns where the row crosses the sprite are visited.
    const first = Math.min(right, Math.max(left, left - firstU * perU - reachU)) | 0;
    const end = Math.max(left, Math.min(right, left - firstU * perU + reachU + 1)) | 0;
    let v = (px * dx + py * dy) / length + (first - left) * stepV;
    let straight = firstU + 0.5 + (first - left) * stepU;
    for (let column = first; column < end; column++, straight += stepU, v += stepV) {
      const u = straight - bend * v * v;
      if (!(u >= 0 && u < 1 && v >= 0 && v < 1)) continue;
      const from = ((v * rows) | 0) * columns + ((u * columns) | 0);
      const alpha = alphas[from];
      const to = row * canvas.width + column;
      const under = canvas.alpha[to];
      if (alpha < 128 && alpha <= under) continue;
      canvas.ink[to] = ink;
      canvas.mask[to] = masks[from];
      canvas.light[to] = (lights[from] * light * (0.92 + 0.12 * v)) | 0;
      canvas.alpha[to] = alpha > under ? alpha : under;
      const across = slopes[2 * from] + roll,
        along = slopes[2 * from + 1] + pitch;
      normals[to] = normalWord(across * dy + along * dx, along * dy - across * dx);
      if ((row | column) & 1) continue;
      const thin = translucency * (under > 128 ? OVERLAP : 1) * (lights[from] > 140 ? 0.7 : 1);
      surfaces[(row >> 1) * (canvas.width >> 1) + (column >> 1)] = surfaceWord(
        open * (0.75 + 0.25 * v),
        roughness,
        thin,
      );
    }
  }
}

/** Gives clear pixels the look of a drawn neighbour, so that an engine's mipmaps keep the colour of what is drawn. */
export function bleed({ canvas: { width, height, ink, mask, light, alpha }, left, right }: Sheet): void {
  let source = 0;
  while (source < alpha.length - 1 && (alpha[source] === 0 || source % width < left || source % width >= right))
    source++;
  for (let row = 0; row < height; row++) {
    for (let at = row * width + left, end = row * width + right; at < end; at++) {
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
