// Where a stone's vertices lie, as directions from its middle: on a cube if it is worn, and face by face if it is broken.
import { atan2, hypot } from '../../core/maths.js';
import { axesOf, between, type Plane, type Point, type Wedge } from '../organs/facets.js';

/** A vertex's direction, then three more in a triangle round it, which give its normal: x, y and z each. */
export const PROBES = 12;
const CORNERS = [-0.87, -0.5, 0.87, -0.5, 0, 1];

/** The probes come from the direction alone, so sheets that share an edge agree on its normals. */
function writeProbes(probes: Float64Array, vertex: number, point: Point, step: number, centre: Point = point): void {
  const size = hypot(...centre);
  const [east, north] = axesOf([centre[0] / size, centre[1] / size, centre[2] / size]);
  probes.set(point, PROBES * vertex);
  for (let at = 0; at < 9; at++) {
    const [axis, corner] = [at % 3, 2 * Math.floor(at / 3)];
    probes[PROBES * vertex + 3 + at] =
      centre[axis] + step * (CORNERS[corner] * east[axis] + CORNERS[corner + 1] * north[axis]);
  }
}

/** A point of the cube's face: (a, b) run from -1 to 1, turning anticlockwise as seen from outside. */
function cubePoint(face: number, a: number, b: number): Point {
  const faces: Point[] = [
    [a, b, 1],
    [1, b, -a],
    [-a, b, -1],
    [-1, b, a],
    [a, 1, -b],
    [a, -1, b],
  ];
  return faces[face];
}

const cubes: Float64Array[] = [];

export function cubeProbes(sides: number): Float64Array {
  if (cubes[sides]) return cubes[sides];
  const probes = new Float64Array(PROBES * 6 * (sides + 1) * (sides + 1));
  for (let vertex = 0; PROBES * vertex < probes.length; vertex++) {
    const row = Math.floor(vertex / (sides + 1));
    const [a, b] = [(2 * (vertex % (sides + 1))) / sides - 1, (2 * (row % (sides + 1))) / sides - 1];
    writeProbes(probes, vertex, cubePoint(Math.floor(row / (sides + 1)), a, b), 0.5 / sides);
  }
  cubes[sides] = probes;
  return probes;
}

/** Each face of the cube takes the texture by its angles from the middle. `spans` are the tiles in a radian along each axis. */
export function mapCube(probes: Float64Array, spans: readonly number[], uvs: Float32Array): void {
  for (let at = 0, out = 0; at < probes.length; at += PROBES, out += 2) {
    const face = Math.floor((6 * at) / probes.length);
    const [sideways, outward] = face === 1 || face === 3 ? [2, 0] : [0, face < 4 ? 2 : 1];
    const [upward, away] = [face < 4 ? 1 : 2, Math.abs(probes[at + outward])];
    uvs[out] = spans[sideways] * atan2(probes[at + sideways], away) + 0.37 * face;
    uvs[out + 1] = spans[upward] * atan2(probes[at + upward], away) + 0.37 * face;
  }
}

/** By a wedge's rows: how far towards the face's middle each lies. The first strip is the worn edge. */
const ROWS = [[], [0, 1], [0, 0.12, 1], [0, 0.07, 0.45, 1]];

export function wedgeProbes(wedges: readonly Wedge[], sides: number): Float64Array {
  const probes = new Float64Array(PROBES * wedges.length * (sides + 1) * (sides + 1));
  let vertex = 0;
  for (const { from, to, middle } of wedges) {
    for (const inward of ROWS[sides]) {
      for (let column = 0; column <= sides; column++) {
        const edge = between(from, to, column / sides);
        // A worn edge is lit as half of each face. Elsewhere the probes keep clear of the next one.
        const centre = between(edge, middle, inward === 0 && sides > 1 ? 0 : Math.max(0.3, inward));
        writeProbes(probes, vertex++, between(edge, middle, inward), 0.015, centre);
      }
    }
  }
  return probes;
}

/** Each face takes the texture flat, as it lies once the stone has its own shape in `points`. */
export function mapWedges(
  wedges: readonly Wedge[],
  points: Float64Array,
  sides: number,
  perMetre: number,
  uvs: Float32Array,
): void {
  const each = points.length / wedges.length;
  const normals = new Map<Plane, number[]>();
  for (const [index, { plane }] of wedges.entries()) {
    const [from, to, middle] = [index * each, index * each + sides * PROBES, (index + 1) * each - PROBES];
    const side = (end: number, axis: number): number => points[end + (axis % 3)] - points[middle + (axis % 3)];
    const sum = normals.get(plane) ?? [0, 1e-20, 0];
    normals.set(
      plane,
      sum.map(
        (part, axis) => part + side(from, axis + 1) * side(to, axis + 2) - side(from, axis + 2) * side(to, axis + 1),
      ),
    );
  }
  for (const [index, { plane }] of wedges.entries()) {
    const [x, y, z] = normals.get(plane) as number[];
    const size = hypot(x, y, z);
    for (const [which, [a, b, c]] of axesOf([x / size, y / size, z / size]).entries())
      for (let at = index * each; at < (index + 1) * each; at += PROBES)
        uvs[(2 * at) / PROBES + which] =
          (a * points[at] + b * points[at + 1] + c * points[at + 2]) * perMetre + 3 * plane[which];
  }
}
