import type { Size } from 'verdure';
import { bilinear, clamp, type WindField, type Window } from 'verdure/internal';
import { tint } from './ramps.js';

const MOST_ACROSS = 18;
const LEAST_PIXELS_APART = 22;
const WHITE = [255, 255, 255] as const;

function drawLine(pixels: Uint8Array, { columns, rows }: Window, [ax, ay, bx, by]: number[], radius: number): void {
  const squared = (bx - ax) ** 2 + (by - ay) ** 2 || 1;
  const span = (a: number, b: number, count: number): number[] => [
    Math.max(0, Math.floor(Math.min(a, b) - radius - 1)),
    Math.min(count - 1, Math.ceil(Math.max(a, b) + radius + 1)),
  ];
  const [[left, right], [top, bottom]] = [span(ax, bx, columns), span(ay, by, rows)];
  for (let y = top; y <= bottom; y++) {
    for (let x = left; x <= right; x++) {
      const along = clamp(((x - ax) * (bx - ax) + (y - ay) * (by - ay)) / squared, 0, 1);
      const distance = Math.hypot(x - ax - along * (bx - ax), y - ay - along * (by - ay));
      tint(pixels, y * columns + x, WHITE, clamp(radius + 0.5 - distance, 0, 1));
    }
  }
}

/** Arrows that point where the air goes, longest where it is fastest. */
export function drawArrows(pixels: Uint8Array, window: Window, wind: WindField, size: Size, fastest: number): void {
  const apart = Math.max(LEAST_PIXELS_APART, Math.max(window.columns, window.rows) / MOST_ACROSS);
  for (let row = Math.min(apart, window.rows) / 2; row < window.rows; row += apart) {
    for (let column = Math.min(apart, window.columns) / 2; column < window.columns; column += apart) {
      const [x, y] = [(window.west + column) * window.spacing, (window.north - row) * window.spacing];
      const [east, north] = [wind.east, wind.north].map((grid) =>
        bilinear(grid, (x / size[0]) * (grid.columns - 1), (1 - y / size[1]) * (grid.rows - 1)),
      );
      const [dx, dy] = [east, -north].map((part) => (0.36 * apart * part) / (fastest || 1));
      const tip = [column + dx, row + dy];
      const radius = Math.max(0.7, apart / 32);
      drawLine(pixels, window, [column - dx, row - dy, ...tip], radius);
      for (const side of [-0.4, 0.4])
        drawLine(pixels, window, [...tip, tip[0] - 0.6 * dx - side * dy, tip[1] - 0.6 * dy + side * dx], radius);
    }
  }
}
