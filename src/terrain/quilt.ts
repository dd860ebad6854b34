import { type Grid, mapGrid } from '../core/grid.js';
import { hash, random } from '../core/hash.js';
import { cos, sin, TAU } from '../core/maths.js';
import { noiseGrid } from '../core/noise.js';
import { blur, resize, samplePoints, windowOf } from '../core/resample.js';
import { type Size, type Window, windowOver } from '../core/window.js';

const ROW_HEIGHT = Math.sqrt(3) / 2;
/** The distance between patches, as a share of the example's shorter side. */
const PATCH = 0.3;
const WOBBLE = 0.12;

/** Where a patch lies in the example, and how it is turned. */
interface Patch {
  readonly x: number;
  readonly y: number;
  readonly cosine: number;
  readonly sine: number;
}

/** The example on square cells no finer than `spacing`, less its broad shape, so that any two parts of it can join. */
function reliefOf(example: Grid, size: Size, spacing: number): { relief: Grid; cell: number } {
  const own = Math.min(size[0] / (example.columns - 1), size[1] / (example.rows - 1));
  const shape = windowOver(size, Math.max(16, Math.round(Math.max(...size) / Math.max(own, spacing))) + 1);
  const square = resize(example, shape);
  const broad = blur(square, Math.min(shape.columns, shape.rows) / 10).data;
  return { relief: mapGrid(square, (height, i) => height - broad[i]), cell: shape.spacing };
}

/**
 * Covers any window with an example's relief at its own scale. If the world is larger, randomly placed and turned
 * patches sit on a triangular lattice and mix with weights that keep the variance (Heitz and Neyret 2018).
 */
export function quilt(example: Grid, size: Size, world: Size, seed: number, window: Window): Float32Array {
  const { relief, cell } = reliefOf(example, size, window.spacing);
  if (size[0] >= world[0] && size[1] >= world[1]) {
    const [east, up] = size.map((side, axis) => Math.floor((side - world[axis]) / 2 / window.spacing));
    return windowOf(relief, size, { ...window, west: window.west + east, north: window.north + up }).data;
  }

  const pitch = PATCH * Math.min(...size);
  const inset = (1 + 2 * WOBBLE) * pitch;
  const patches = new Map<number, Patch>();
  const patchAt = (u: number, v: number): Patch => {
    const key = hash(seed, u, v);
    let patch = patches.get(key);
    if (!patch) {
      const [x, y] = size.map((side, axis) => inset + (side - 2 * inset) * random(key, axis));
      patch = { x, y, cosine: cos(TAU * random(key, 2)), sine: sin(TAU * random(key, 2)) };
      patches.set(key, patch);
    }
    return patch;
  };

  const count = window.columns * window.rows;
  const [wobbleU, wobbleV] = [0, 1].map(
    (salt) => noiseGrid(window, { seed: hash(seed, salt), wavelength: pitch, octaves: 3 }).data,
  );
  const [xs, ys, weights] = [0, 1, 2].map(() => new Float32Array(3 * count));
  for (let i = 0; i < count; i++) {
    const x = (window.west + (i % window.columns)) * window.spacing;
    const y = (window.north - Math.floor(i / window.columns)) * window.spacing;
    const v = y / (pitch * ROW_HEIGHT) + WOBBLE * wobbleV[i];
    const u = x / pitch - v / 2 + WOBBLE * wobbleU[i];
    const du = u - Math.floor(u);
    const dv = v - Math.floor(v);
    const upper = Number(du + dv > 1);
    for (let corner = 0; corner < 3; corner++) {
      const cornerU = Math.floor(u) + (corner === 0 ? upper : 2 - corner);
      const cornerV = Math.floor(v) + (corner === 0 ? upper : corner - 1);
      const near = corner === 0 ? Math.abs(1 - du - dv) : upper ? 1 - (corner === 1 ? dv : du) : corner === 1 ? du : dv;
      const patch = patchAt(cornerU, cornerV);
      const east = x - (cornerU + cornerV / 2) * pitch;
      const north = y - cornerV * ROW_HEIGHT * pitch;
      xs[3 * i + corner] = (patch.x + east * patch.cosine - north * patch.sine) / cell;
      ys[3 * i + corner] = (patch.y - east * patch.sine - north * patch.cosine) / cell;
      weights[3 * i + corner] = near * near * near * near;
    }
  }
  const values = samplePoints(relief, xs, ys);
  return new Float32Array(count).map((_, i) => {
    const [a, b, c] = [weights[3 * i], weights[3 * i + 1], weights[3 * i + 2]];
    return (a * values[3 * i] + b * values[3 * i + 1] + c * values[3 * i + 2]) / Math.sqrt(a * a + b * b + c * c);
  });
}
