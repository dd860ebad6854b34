import { add, all, get4, getFloat, getInt, mul, set4, setFloat, sub } from '../common/simd';

/** Adds each triangle's ways right and up the texture to its corners, which have four floats in `sums` for each. */
export function sumTangents(sums: usize, positions: usize, uvs: usize, indices: usize, count: i32): void {
  for (let at = 0; at < count; at += 3) {
    const a = getInt(indices, at);
    const b = getInt(indices, at + 1);
    const c = getInt(indices, at + 2);
    const bu = getFloat(uvs, 2 * b) - getFloat(uvs, 2 * a);
    const bv = getFloat(uvs, 2 * b + 1) - getFloat(uvs, 2 * a + 1);
    const cu = getFloat(uvs, 2 * c) - getFloat(uvs, 2 * a);
    const cv = getFloat(uvs, 2 * c + 1) - getFloat(uvs, 2 * a + 1);
    const sign: f32 = bu * cv < cu * bv ? -1 : 1;
    const toB = sub(get4(positions, 3 * b), get4(positions, 3 * a));
    const toC = sub(get4(positions, 3 * c), get4(positions, 3 * a));
    const right = sub(mul(toB, all(sign * cv)), mul(toC, all(sign * bv)));
    const up = sub(mul(toB, all(sign * cu)), mul(toC, all(sign * bu)));
    for (let corner = at; corner < at + 3; corner++) {
      const own = 8 * getInt(indices, corner);
      set4(sums, own, add(get4(sums, own), right));
      set4(sums, own + 4, add(get4(sums, own + 4), up));
    }
  }
}

/** Makes each way right a unit vector square to the normal, and adds the sign of the way up. */
export function finishTangents(tangents: usize, sums: usize, normals: usize, count: i32): void {
  for (let vertex = 0; vertex < count; vertex++) {
    const own = sums + (vertex << 5);
    const nx = f64(getFloat(normals, 3 * vertex));
    const ny = f64(getFloat(normals, 3 * vertex + 1));
    const nz = f64(getFloat(normals, 3 * vertex + 2));
    const along = getFloat(own, 0) * nx + getFloat(own, 1) * ny + getFloat(own, 2) * nz;
    let x = getFloat(own, 0) - along * nx;
    let y = getFloat(own, 1) - along * ny;
    let z = getFloat(own, 2) - along * nz;
    // Where the texture has no direction, any tangent will do.
    if (!(x * x + y * y + z * z > 1e-6 * along * along + 1e-40)) {
      const isAcross = abs(nx) < 0.9;
      x = isAcross ? 0 : -nz;
      y = isAcross ? nz : 0;
      z = isAcross ? -ny : nx;
    }
    const unit = 1 / sqrt(x * x + y * y + z * z);
    const upward =
      (ny * z - nz * y) * getFloat(own, 4) +
      (nz * x - nx * z) * getFloat(own, 5) +
      (nx * y - ny * x) * getFloat(own, 6);
    setFloat(tangents, 4 * vertex, f32(x * unit));
    setFloat(tangents, 4 * vertex + 1, f32(y * unit));
    setFloat(tangents, 4 * vertex + 2, f32(z * unit));
    setFloat(tangents, 4 * vertex + 3, upward < 0 ? -1 : 1);
  }
}
