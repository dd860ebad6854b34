import { withPlantKernels } from '../kernels.js';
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
  const count = end - first;
  return withPlantKernels((kernels) => {
    const [sums, tangents] = [kernels.floats(8 * count, 0), kernels.floats(4 * count)];
    const own = (values: Float32Array, size: number): number => kernels.put(values.subarray(size * first, size * end));
    const corners = kernels.floats(indices.length);
    kernels.i32(corners, indices.length).set(indices);
    kernels.call.sumTangents(sums, own(positions, 3), own(uvs, 2), corners, indices.length);
    kernels.call.finishTangents(tangents, sums, own(normals, 3), count);
    return kernels.f32(tangents, 4 * count).slice();
  });
}
