import { describe, expect, it } from 'vitest';
import { describePlant } from '../../src/plants/description.js';
import { buildStillGeometry } from '../../src/plants/geometry.js';
import { currentInfo } from '../../src/plants/info.js';
import { layOut } from '../../src/plants/mesh/layout.js';
import { growPlant } from '../../src/plants/model.js';
import { COLLAR_RING_COUNT } from '../../src/plants/organs/joins.js';
import { findSeat, seat } from '../../src/plants/seat.js';
import { makeSeed } from '../../src/plants/seed.js';
import { edited, geometryOf, namesOf } from './support.js';

const pointAt = (values, vertex) => [...values.subarray(3 * vertex, 3 * vertex + 3)];
const dot = (a, b) => a.reduce((sum, part, axis) => sum + part * b[axis], 0);

describe.each([3, 40, 500])('an oak of seed %i', (seed) => {
  it.each([0.5, 1])(
    'has limbs that start inside what bears them, and leave it at a glancing angle, at age %f',
    (age) => {
      const description = describePlant(currentInfo(makeSeed('oak', seed), { age }));
      const { positions } = buildStillGeometry(description);
      const { organs } = description.info;
      const { organs: drawn, firstVertices } = layOut(description, true).layout;
      const boughs = drawn.filter((index) => organs[index].parent === 0 && organs[index].breaks === 0);
      expect(boughs.length).toBe(15);
      for (const index of boughs) {
        const { at, parentGirth, skin } = organs[index];
        seat[7] = at;
        findSeat(description, 0);
        const [x, y, z, w] = seat.subarray(3);
        const axis = [2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)];
        const ring = (row) =>
          Array.from({ length: skin.sides }, (_, side) =>
            pointAt(positions, firstVertices[drawn.indexOf(index)] + row * (skin.sides + 1) + side).map(
              (part, i) => part - seat[i],
            ),
          );
        const apart = (point) => Math.sqrt(dot(point, point) - dot(point, axis) ** 2) / (organs[0].width * parentGirth);
        expect(Math.max(...ring(0).map(apart))).toBeLessThan(1);
        expect(Math.max(...ring(COLLAR_RING_COUNT - 1).map(apart))).toBeGreaterThan(1.2);
        const [from, to] = [0, 1].map((row) =>
          [0, 1, 2].map((i) => ring(row).reduce((sum, point) => sum + point[i], 0)),
        );
        const step = to.map((part, i) => part - from[i]);
        expect(dot(step, axis) / Math.hypot(...step)).toBeGreaterThan(Math.cos(Math.PI / 6));
      }
    },
  );

  it('has roots with hollows between, which reach below a slope of 30 degrees', () => {
    const { positions } = geometryOf('oak', { seed });
    const ring = (index) => Array.from({ length: 32 }, (_, side) => pointAt(positions, 33 * index + side));
    const reaches = ring(3).map(([x, , z]) => Math.hypot(x, z));
    expect(Math.max(...reaches)).toBeGreaterThan(1.4 * Math.min(...reaches));
    const rises = ring(0).map(([x, y, z]) => -y / Math.hypot(x, z));
    expect(Math.min(...rises)).toBeGreaterThan(Math.tan(Math.PI / 6));
  });
});

describe('crowding', () => {
  const lowestLeaf = ({ geometry: { positions, indices, groups } }) =>
    indices.subarray(groups[1].start).reduce((least, vertex) => Math.min(least, positions[3 * vertex + 1]), Infinity);

  it.each(['oak', 'beech', 'birch', 'spruce'])('gives %s a long bare stem and a narrow crown', (name) => {
    const [open, closed] = [0, 1].map((crowding) => growPlant(name, { seed: 8, lod: 1, crowding }));
    expect(lowestLeaf(closed)).toBeGreaterThan(Math.max(lowestLeaf(open) + 2, 0.2 * closed.height));
    expect(closed.radius / closed.height).toBeLessThan((0.9 * open.radius) / open.height);
  });

  it.each(['hazel', 'date-palm', 'tulip', 'boulder'])('leaves %s alone', (name) => {
    const [open, closed] = [0, 1].map((crowding) => growPlant(name, { lod: 2, crowding }).geometry.positions);
    expect(closed).toEqual(open);
  });

  it('is refused outside 0 to 1', () => {
    expect(() => growPlant('oak', { crowding: 2 })).toThrow('crowding must be a number from 0 to 1, not 2');
  });
});

describe('stones', () => {
  const trianglesOf = (positions, indices) =>
    Array.from({ length: indices.length / 3 }, (_, at) =>
      [0, 1, 2].map((corner) => pointAt(positions, indices[3 * at + corner])),
    );
  /** As long as twice the triangle's area. */
  const normalOf = ([a, b, c]) =>
    [
      [1, 2],
      [2, 0],
      [0, 1],
    ].map(([i, j]) => (b[i] - a[i]) * (c[j] - a[j]) - (b[j] - a[j]) * (c[i] - a[i]));

  /** The share of the surface that faces its commonest way, to six degrees. */
  function flatness(name, seed) {
    const { positions, indices } = geometryOf(edited(name, { 'stone.count': 1 }), { seed });
    const faces = trianglesOf(positions, indices)
      .map(normalOf)
      .filter((normal) => Math.hypot(...normal) > 1e-9);
    const area = (some) => some.reduce((sum, normal) => sum + Math.hypot(...normal), 0);
    const isAlike = (a, b) => dot(a, b) > 0.995 * Math.hypot(...a) * Math.hypot(...b);
    const sample = faces.filter((_, index) => index % 40 === 0);
    return Math.max(...sample.map((one) => area(faces.filter((other) => isAlike(one, other))))) / area(faces);
  }

  it.each([2, 30, 400])('that fell have flat faces, and those of a river have none: seed %i', (seed) => {
    expect(flatness('scree', seed)).toBeGreaterThan(1.5 * flatness('river-boulder', seed));
  });

  it.each([2, 30, 400])('are closed, and their texture is not smeared: seed %i', (seed) => {
    const { positions, uvs, indices } = geometryOf('boulder', { seed });
    const normals = trianglesOf(positions, indices).map(normalOf);
    for (const axis of [0, 1, 2]) expect(normals.reduce((sum, normal) => sum + normal[axis], 0)).toBeCloseTo(0, 2);
    const stretches = normals.flatMap((normal, index) => {
      const [a, b, c] = [0, 1, 2].map((corner) => uvs.subarray(2 * indices[3 * index + corner]));
      const tiles = Math.abs((b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1]));
      const isSeen = positions[3 * indices[3 * index] + 1] > 0 && Math.hypot(...normal) > 0.01;
      return isSeen ? [Math.hypot(...normal) / tiles / 1.1 ** 2] : [];
    });
    // A face that lay at 60 degrees to its picture would have 2.
    expect(Math.max(...stretches)).toBeLessThan(1.6);
  });

  it.each(namesOf('rock'))('reach at least two thirds as far under the ground as over it: %s', (name) => {
    for (const seed of [2, 30, 400]) {
      const heights = geometryOf(name, { seed, lod: 1 }).positions.filter((_, at) => at % 3 === 1);
      expect(-Math.min(...heights)).toBeGreaterThan((2 / 3) * Math.max(...heights));
    }
  });
});

describe('an impostor', () => {
  const { impostor, height } = growPlant('spruce', { lod: 1, impostor: 64 });
  const rowOf = (view, row) =>
    Array.from(
      { length: 64 },
      (_, x) => impostor.colours.pixels[4 * ((64 * (view >> 2) + row) * 256 + 64 * (view & 3) + x) + 3],
    ).filter(Boolean).length;

  it('shows a spire from every side, and a disc from above', () => {
    expect(impostor.height / height).toBeCloseTo(1.04, 2);
    for (let view = 0; view < 8; view++) expect(rowOf(view, 50)).toBeGreaterThan(2 * rowOf(view, 12));
    expect(rowOf(15, 32)).toBeGreaterThan(1.5 * Math.max(rowOf(15, 6), rowOf(15, 58)));
  });

  it('has normals that face whoever sees them', () => {
    const { normals } = growPlant('river-boulder', { lod: 1, impostor: 64 }).impostor;
    const meanOf = (view, axis) => {
      let sum = 0;
      for (let at = 0; at < 1024; at++)
        sum += normals.pixels[4 * ((32 * (view >> 2) + (at >> 5)) * 128 + 32 * (view & 3) + (at & 31)) + axis] - 128;
      return sum / 1024 / 127;
    };
    for (const facing of [meanOf(0, 2), meanOf(2, 0), -meanOf(4, 2), -meanOf(6, 0), meanOf(15, 1)])
      expect(facing).toBeGreaterThan(0.35);
  });

  it('of another size is refused', () => {
    expect(() => growPlant('scree', { impostor: 100 })).toThrow('impostor must be one of 32, 64, 128, 256, not 100');
  });
});
