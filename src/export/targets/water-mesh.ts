import type { Document, Node } from '@gltf-transform/core';
import { clamp, hypot } from '../../core/maths.js';
import { POINT, type Rivers } from '../../water/rivers.js';
import { addPrimitive } from './glb.js';
import { POOL } from './still-water.js';
import type { Spots } from './surface.js';

/** Metres to a unit of texture coordinates. */
const TILE = 10;
/** Ribbons reach this share of their width under the banks. */
const OVERLAP = 0.15;
/** A stream too narrow to have a bed lies this far above the ground, in metres. */
const LIFT = 0.1;

interface Triangles {
  readonly positions: number[];
  readonly uvs: number[];
  readonly indices: number[];
}

/** The river points, to be seated on a target's ground. */
export function riverSpots({ points }: Rivers): Spots {
  const field = (offset: number): Float64Array =>
    new Float64Array(points.length / POINT).map((_, i) => points[POINT * i + offset]);
  return { x: field(0), y: field(1), z: new Float32Array(points.length / POINT) };
}

function poolTriangles(parts: readonly Float32Array[]): Triangles {
  const mesh: Triangles = { positions: [], uvs: [], indices: [] };
  for (const pools of parts) {
    for (let at = 0; at < pools.length; at += POOL) {
      const first = mesh.uvs.length / 2;
      for (let corner = 0; corner < 4; corner++) {
        const [x, y] = [pools[at + 2 * (corner & 1)], pools[at + 1 + 2 * (corner >> 1)]];
        mesh.positions.push(x, pools[at + 4], -y);
        mesh.uvs.push(x / TILE, -y / TILE);
      }
      mesh.indices.push(first, first + 1, first + 3, first, first + 3, first + 2);
    }
  }
  return mesh;
}

/** U runs from the left bank to the right, and V downstream. */
function riverTriangles({ points, starts }: Rivers, { x, y, z }: Spots, spacing: number): Triangles {
  const mesh: Triangles = { positions: [], uvs: [], indices: [] };
  for (let reach = 0; reach < starts.length - 1; reach++) {
    const [first, last] = [starts[reach], starts[reach + 1] - 1];
    for (let point = first, travelled = 0; point <= last && last > first; point++) {
      const [before, after] = [point - 1, point + 1].map((other) => clamp(other, first, last));
      travelled += hypot(x[point] - x[before], y[point] - y[before]);
      const [level, width] = [points[POINT * point + 2], points[POINT * point + 3]];
      const [east, north] = [x[after] - x[before], y[after] - y[before]];
      const reachOut = ((0.5 + OVERLAP) * width) / (hypot(east, north) || 1);
      const surface = width < 2 * spacing ? Math.max(level, z[point] + LIFT) : level;
      const vertex = mesh.uvs.length / 2;
      for (const side of [-1, 1]) {
        mesh.positions.push(x[point] + side * reachOut * north, surface, -(y[point] - side * reachOut * east));
        mesh.uvs.push((side + 1) / 2, travelled / TILE);
      }
      if (point > first) mesh.indices.push(vertex - 2, vertex - 1, vertex + 1, vertex - 2, vertex + 1, vertex);
    }
  }
  return mesh;
}

export interface Water {
  readonly pools: readonly Float32Array[];
  readonly rivers: Rivers;
  /** The ground under each river point. */
  readonly beds: Spots;
  readonly spacing: number;
}

/** A node for the sea and lakes and one for the rivers, where the world has them. */
export function addWater(document: Document, { pools, rivers, beds, spacing }: Water): Node[] {
  const meshes = Object.entries({ still: poolTriangles(pools), rivers: riverTriangles(rivers, beds, spacing) }).filter(
    ([, { indices }]) => indices.length > 0,
  );
  if (meshes.length === 0) return [];
  const material = document
    .createMaterial('water')
    .setBaseColorFactor([0.015, 0.085, 0.13, 0.7])
    .setAlphaMode('BLEND')
    .setMetallicFactor(0)
    .setRoughnessFactor(0.12);
  return meshes.map(([kind, { positions, uvs, indices }]) => {
    const attributes = {
      POSITION: Float32Array.from(positions),
      NORMAL: new Float32Array(positions.length).map((_, i) => Number(i % 3 === 1)),
      TEXCOORD_0: Float32Array.from(uvs),
    };
    const name = `water_${kind}`;
    const primitive = addPrimitive(document, attributes, indices).setMaterial(material);
    return document.createNode(name).setMesh(document.createMesh(name).addPrimitive(primitive));
  });
}
