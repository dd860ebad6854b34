import type { PlantGeometry } from './buffers.js';

/**
 * glTF's tangents for the vertices from `first` to `end`, which `indices` counts from 0: the way to the texture's right,
 * square to the normal, and the sign that makes the normal's cross product with that point to the texture's top.
 */
export function tangentsOf(
  { positions, normals, uvs }: PlantGeometry,
  indices: PlantGeometry['indices'],
  first: number,
  end: number,
): Float32Array<ArrayBuffer> {
  // For each vertex: the sums of its triangles' ways right and up.
  const sums = new Float32Array(6 * (end - first));
  for (let at = 0; at < indices.length; at += 3) {
    const a = first + indices[at],
      b = first + indices[at + 1],
      c = first + indices[at + 2];
    const bu = uvs[2 * b] - uvs[2 * a],
      bv = uvs[2 * b + 1] - uvs[2 * a + 1],
      cu = uvs[2 * c] - uvs[2 * a],
      cv = uvs[2 * c + 1] - uvs[2 * a + 1];
    const sign = bu * cv < cu * bv ? -1 : 1;
    for (let axis = 0; axis < 3; axis++) {
      const toB = positions[3 * b + axis] - positions[3 * a + axis],
        toC = positions[3 * c + axis] - positions[3 * a + axis];
      const right = sign * (toB * cv - toC * bv),
        up = sign * (toB * cu - toC * bu);
      for (let corner = at; corner < at + 3; corner++) {
        sums[6 * indices[corner] + axis] += right;
        sums[6 * indices[corner] + 3 + axis] += up;
      }
    }
  }
  const tangents = new Float32Array(4 * (end - first));
  for (let at = 0, out = 0, from = 3 * first; at < sums.length; at += 6, out += 4, from += 3) {
    const nx = normals[from],
      ny = normals[from + 1],
      nz = normals[from + 2];
    const along = sums[at] * nx + sums[at + 1] * ny + sums[at + 2] * nz;
    let x = sums[at] - along * nx,
      y = sums[at + 1] - along * ny,
      z = sums[at + 2] - along * nz;
    // Where the texture has no direction, any tangent will do.
    if (!(x * x + y * y + z * z > 1e-6 * along * along + 1e-40))
      [x, y, z] = Math.abs(nx) < 0.9 ? [0, nz, -ny] : [-nz, 0, nx];
    const unit = 1 / Math.sqrt(x * x + y * y + z * z);
    const upward =
      (ny * z - nz * y) * sums[at + 3] + (nz * x - nx * z) * sums[at + 4] + (nx * y - ny * x) * sums[at + 5];
    tangents[out] = x * unit;
    tangents[out + 1] = y * unit;
    tangents[out + 2] = z * unit;
    tangents[out + 3] = upward < 0 ? -1 : 1;
  }
  return tangents;
}
