import fc from 'fast-check';
import { expect, it } from 'vitest';
import { random } from '../../src/core/hash.js';
import { AdaptiveMesh } from '../../src/export/targets/adaptive-mesh.js';
import { bakeNormals, vertexSlopes } from '../../src/export/targets/ground-normals.js';
import { areaOf, largest, surfaceOf } from './support.js';

function gridOf(columns, rows, height) {
  return {
    columns,
    rows,
    data: new Float32Array(columns * rows).map((_, i) => height(i % columns, Math.floor(i / columns), i)),
  };
}

const rough = (columns, rows, seed) =>
  gridOf(columns, rows, (x, y, i) => 4 * Math.sin(x / 7 + seed) * Math.cos(y / 5) + random(seed, i) ** 8);

function trianglesOf({ columns, data }, chunks) {
  return chunks.flatMap(({ samples, indices }) =>
    Array.from({ length: indices.length / 3 }, (_, at) =>
      [0, 1, 2].map((i) => samples[indices[3 * at + i]]).map((i) => [i % columns, -Math.floor(i / columns), data[i]]),
    ),
  );
}

it('covers a grid of any size within its error, facing up and without cracks', () => {
  const side = fc.integer({ min: 2, max: 70 });
  const property = fc.property(
    side,
    side,
    fc.constantFrom(0, 0.2, 0.6, 3),
    fc.constantFrom(4, 16, 256),
    fc.nat(99),
    (columns, rows, error, chunk, seed) => {
      const grid = rough(columns, rows, seed);
      const mesh = new AdaptiveMesh(grid, error, chunk);
      const triangles = trianglesOf(grid, mesh.chunks());
      expect(triangles.every((triangle) => areaOf(triangle) > 0)).toBe(true);
      expect(triangles.reduce((sum, triangle) => sum + areaOf(triangle), 0)).toBe((columns - 1) * (rows - 1));
      // Every edge inside the grid is also an edge of a neighbour, the other way round.
      const edges = triangles.flatMap((corners) => corners.map((from, i) => [from, corners[(i + 1) % 3]]));
      const known = new Set(edges.map(String));
      const onRim = ([a, b]) =>
        [0, columns - 1].some((x) => a[0] === x && b[0] === x) || [0, 1 - rows].some((y) => a[1] === y && b[1] === y);
      expect(edges.filter((edge) => !onRim(edge) && !known.has(String([edge[1], edge[0]])))).toEqual([]);
      const surface = surfaceOf(triangles, 4);
      expect(
        largest(grid.data.map((height, i) => surface(i % columns, -Math.floor(i / columns)) - height)),
      ).toBeLessThanOrEqual(error + 1e-5);
      const places = Array.from({ length: 50 }, (_, i) => [random(1, i) * (columns - 1), random(2, i) * (rows - 1)]);
      places.push([0, 0], [columns - 1, rows - 1]);
      expect(largest(places.map(([x, y]) => mesh.heightAt(x, y) - surface(x, -y)))).toBeLessThan(1e-3);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 60 });
});

it('needs two triangles a chunk for a plane', () => {
  const chunks = new AdaptiveMesh(
    gridOf(65, 33, (x, y) => 2 * x - y),
    0,
    32,
  ).chunks();
  expect(chunks.map(({ indices }) => indices.length)).toEqual([6, 6]);
});

it("bakes a normal map that gives back the grid's own normals on a coarse mesh", () => {
  const grid = rough(33, 33, 3);
  const chunks = new AdaptiveMesh(grid, 2).chunks();
  const [east, south] = vertexSlopes(grid, 2, chunks);
  const pixels = bakeNormals(grid, 2, chunks, [east, south]);
  const unit = (vector) => vector.map((value) => value / Math.hypot(...vector));
  const normals = grid.data.map((_, i) => i);
  const across = [0, 1, 2].map((axis) =>
    surfaceOf(trianglesOf({ ...grid, data: normals.map((i) => unit([-east[i], 1, -south[i]])[axis]) }, chunks), 4),
  );
  for (let i = 34; i < 32 * 33; i += 33 + 1) {
    const normal = unit(across.map((surface) => surface(i % 33, -Math.floor(i / 33))));
    const tangent = unit([normal[1], -normal[0], 0]);
    const bitangent = [0, 1, 2].map(
      (a) => normal[(a + 1) % 3] * tangent[(a + 2) % 3] - normal[(a + 2) % 3] * tangent[(a + 1) % 3],
    );
    const [r, g, b] = [0, 1, 2].map((band) => pixels[3 * i + band] / 127.5 - 1);
    const wanted = unit([grid.data[i - 1] - grid.data[i + 1], 4, grid.data[i - 33] - grid.data[i + 33]]);
    expect(largest(wanted.map((value, a) => r * tangent[a] + g * bitangent[a] + b * normal[a] - value))).toBeLessThan(
      0.015,
    );
  }
});
