import type { Grid } from '../../core/grid.js';
import type { MeshChunk } from './adaptive-mesh.js';

/** The mesh's slopes eastwards and southwards at its vertices, by sample. Chunks share them, so no seam shows. */
export type VertexSlopes = readonly [east: Float32Array, south: Float32Array];

export function vertexSlopes({ columns, data }: Grid, spacing: number, chunks: readonly MeshChunk[]): VertexSlopes {
  const [east, south, areas] = [0, 1, 2].map(() => new Float32Array(data.length));
  for (const { samples, indices } of chunks) {
    for (let at = 0; at < indices.length; at += 3) {
      const a = samples[indices[at]];
      const b = samples[indices[at + 1]];
      const c = samples[indices[at + 2]];
      const bx = (b % columns) - (a % columns);
      const cx = (c % columns) - (a % columns);
      const by = (b - a - bx) / columns;
      const cy = (c - a - cx) / columns;
      // The square root keeps one vast triangle from outweighing its small neighbours.
      const weight = Math.sqrt(cx * by - bx * cy);
      const eastward = ((data[c] - data[a]) * by - (data[b] - data[a]) * cy) / (weight * spacing);
      const southward = ((data[b] - data[a]) * cx - (data[c] - data[a]) * bx) / (weight * spacing);
      for (let corner = at; corner < at + 3; corner++) {
        const sample = samples[indices[corner]];
        east[sample] += eastward;
        south[sample] += southward;
        areas[sample] += weight;
      }
    }
  }
  for (let i = 0; i < areas.length; i++) {
    if (areas[i] === 0) continue;
    east[i] /= areas[i];
    south[i] /= areas[i];
  }
  return [east, south];
}

/** A tangent-space normal map, a pixel to a sample, that turns the mesh's normals into those of the full grid. */
export function bakeNormals(
  { columns, rows, data }: Grid,
  spacing: number,
  chunks: readonly MeshChunk[],
  [east, south]: VertexSlopes,
): Uint8Array {
  const pixels = new Uint8Array(3 * data.length);
  const normals = new Float64Array(9);
  const bake = (x: number, y: number, nx: number, ny: number, nz: number): void => {
    const i = y * columns + x;
    const left = x > 0 ? 1 : 0;
    const right = x < columns - 1 ? 1 : 0;
    const up = y > 0 ? 1 : 0;
    const down = y < rows - 1 ? 1 : 0;
    const tx = (data[i - left] - data[i + right]) / ((left + right) * spacing);
    const tz = (data[i - up * columns] - data[i + down * columns]) / ((up + down) * spacing);
    const toByte = 127 / Math.sqrt(tx * tx + 1 + tz * tz);
    const level = Math.sqrt(nx * nx + ny * ny);
    const length = Math.sqrt(level * level + nz * nz);
    // The tangent is (ny, -nx, 0), and the bitangent the normal's cross product with it.
    pixels[3 * i] = 128 + (toByte * (tx * ny - nx)) / level;
    pixels[3 * i + 1] = 128 + (toByte * (nz * (tx * nx + ny) - tz * level * level)) / (level * length);
    pixels[3 * i + 2] = 128 + (toByte * (tx * nx + ny + tz * nz)) / length;
  };
  for (const { samples, indices } of chunks) {
    for (let at = 0; at < indices.length; at += 3) {
      for (let corner = 0; corner < 3; corner++) {
        const sample = samples[indices[at + corner]];
        const unit = 1 / Math.sqrt(east[sample] * east[sample] + 1 + south[sample] * south[sample]);
        normals[3 * corner] = -east[sample] * unit;
        normals[3 * corner + 1] = unit;
        normals[3 * corner + 2] = -south[sample] * unit;
      }
      // The third corner is the right angle.
      const a = samples[indices[at]];
      const b = samples[indices[at + 1]];
      const c = samples[indices[at + 2]];
      const x = c % columns;
      const y = (c - x) / columns;
      const ax = (a % columns) - x;
      const bx = (b % columns) - x;
      const ay = (a - c - ax) / columns;
      const by = (b - c - bx) / columns;
      const squared = ax * ax + ay * ay;
      for (let j = Math.min(0, ay, by); j <= Math.max(0, ay, by); j++) {
        for (let i = Math.min(0, ax, bx); i <= Math.max(0, ax, bx); i++) {
          const u = i * ax + j * ay;
          const v = i * bx + j * by;
          const w = squared - u - v;
          if (u < 0 || v < 0 || w < 0 || pixels[3 * ((y + j) * columns + x + i) + 2] !== 0) continue;
          const nx = u * normals[0] + v * normals[3] + w * normals[6];
          const ny = u * normals[1] + v * normals[4] + w * normals[7];
          bake(x + i, y + j, nx, ny, u * normals[2] + v * normals[5] + w * normals[8]);
        }
      }
    }
  }
  return pixels;
}
