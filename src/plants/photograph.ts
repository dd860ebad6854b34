import { LINEAR } from './colour.js';
import type { PlantGeometry } from './mesh/buffers.js';
import { ALPHA_CUTOFF, type PlantMaterial } from './textures.js';

export interface Drawn {
  readonly geometry: PlantGeometry;
  /** One for each group. */
  readonly materials: readonly PlantMaterial[];
}

/** A picture plane: its corner, and the two edges from there. */
export type Plane = readonly [corner: number[], right: number[], down: number[]];

/** Four numbers for each pixel in each array. */
export interface Photograph {
  /** Linear RGB, unlit, and 1 where the plant is. */
  readonly colours: Float32Array;
  /** The normal in the plant's frame, and 1 on a leaf. */
  readonly normals: Float32Array;
}

function dot(a: ArrayLike<number>, b: readonly number[]): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/** Draws the plant onto a plane with a depth buffer, `side` pixels each way. */
export function photograph({ geometry, materials }: Drawn, [corner, right, down]: Plane, side: number): Photograph {
  const { positions, normals, uvs, colours, indices } = geometry;
  const forward = [0, 1, 2].map((i) => right[(i + 1) % 3] * down[(i + 2) % 3] - right[(i + 2) % 3] * down[(i + 1) % 3]);
  const project = (edge: number[]): Float32Array => {
    const [start, scale] = [dot(corner, edge), side / dot(edge, edge)];
    const along = new Float32Array(positions.length / 3);
    const [x, y, z] = edge;
    for (let i = 0; i < along.length; i++)
      along[i] = (positions[3 * i] * x + positions[3 * i + 1] * y + positions[3 * i + 2] * z - start) * scale;
    return along;
  };
  const [xs, ys, zs] = [right, down, forward].map(project);
  const image = new Float32Array(4 * side * side);
  const facings = new Float32Array(4 * side * side);
  const depths = new Float32Array(side * side).fill(Infinity);
  for (const [group, { start, count }] of geometry.groups.entries()) {
    const { width, height, pixels } = materials[group].texture;
    const leafy = Number(materials[group].cutout);
    for (let at = start; at < start + count; at += 3) {
      const a = indices[at],
        b = indices[at + 1],
        c = indices[at + 2];
      const ax = xs[a],
        ay = ys[a];
      const perArea = 1 / ((xs[b] - ax) * (ys[c] - ay) - (xs[c] - ax) * (ys[b] - ay));
      const bByX = (ys[c] - ay) * perArea,
        bByY = (ax - xs[c]) * perArea,
        cByX = (ay - ys[b]) * perArea,
        cByY = (xs[b] - ax) * perArea;
      const left = Math.max(0, Math.ceil(Math.min(ax, xs[b], xs[c]))) | 0;
      const last = Math.min(side - 1, Math.floor(Math.max(ax, xs[b], xs[c]))) | 0;
      const bottom = Math.min(side - 1, Math.floor(Math.max(ay, ys[b], ys[c]))) | 0;
      for (let y = Math.max(0, Math.ceil(Math.min(ay, ys[b], ys[c]))) | 0; y <= bottom; y++) {
        for (let x = left; x <= last; x++) {
          const wb = (x - ax) * bByX + (y - ay) * bByY;
          const wc = (x - ax) * cByX + (y - ay) * cByY;
          if (!(wb >= 0 && wc >= 0 && wb + wc <= 1)) continue;
          const wa = 1 - wb - wc;
          const depth = wa * zs[a] + wb * zs[b] + wc * zs[c];
          const pixel = y * side + x;
          if (depth >= depths[pixel]) continue;
          const u = wa * uvs[2 * a] + wb * uvs[2 * b] + wc * uvs[2 * c];
          const v = wa * uvs[2 * a + 1] + wb * uvs[2 * b + 1] + wc * uvs[2 * c + 1];
          const texel = 4 * ((Math.floor(v * height) & (height - 1)) * width + (Math.floor(u * width) & (width - 1)));
          if (pixels[texel + 3] < 255 * ALPHA_CUTOFF) continue;
          depths[pixel] = depth;
          for (let i = 0; i < 3; i++) {
            image[4 * pixel + i] =
              LINEAR[pixels[texel + i]] * (wa * colours[3 * a + i] + wb * colours[3 * b + i] + wc * colours[3 * c + i]);
            facings[4 * pixel + i] = wa * normals[3 * a + i] + wb * normals[3 * b + i] + wc * normals[3 * c + i];
          }
          facings[4 * pixel + 3] = leafy;
          image[4 * pixel + 3] = 1;
        }
      }
    }
  }
  return { colours: image, normals: facings };
}
