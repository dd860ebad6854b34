import { random } from '../../core/hash.js';
import { clamp, cos, hypot, lerp, sin, smoothstep, TAU } from '../../core/maths.js';
import { LINEAR, mixColours } from '../colour.js';
import { JOINT, type PlantDescription } from '../description.js';
import { cloud, noise } from '../noise.js';
import type { Organ, Stone } from '../organs/organ.js';
import type { PlantGeometry } from './buffers.js';

type Point = readonly [number, number, number];

const SNOW = 0xffffff;

/** The planes that break faces from a ball: a unit normal and a distance each. */
function facetsOf(seed: number, count: number): number[][] {
  return Array.from({ length: count }, (_, index) => {
    const y = 1 - (2 * (index + random(seed, index))) / count;
    const turn = TAU * (0.382 * index + 0.3 * random(seed, index, 1));
    const flat = Math.sqrt(1 - y * y);
    return [flat * cos(turn), y, flat * sin(turn), 0.6 + 0.28 * random(seed, index, 2)];
  });
}

function lumps([x, y, z]: Point, seed: number): number {
  const shift = (seed & 1023) / 97;
  return (
    (cloud(x / 8 + shift, y / 8, 12, 12) +
      cloud(y / 8, z / 8 + shift, 12, 12, 3) +
      cloud(z / 8 + shift, x / 8, 12, 12, 6)) /
      3 -
    0.5
  );
}

function bedAt(y: number, seed: number): number {
  return smoothstep(0.35, 0.65, noise((seed & 255) / 256, y / 8 + 0.5, 1, 40));
}

/** The point of the stone's surface in a direction, in its own frame, about its middle. */
function surfacePoint(direction: Point, organ: Organ, { stone }: Stone, facets: readonly number[][]): Point {
  const size = hypot(...direction);
  const [x, y, z] = direction.map((value) => value / size);
  const rounding = 0.3 * (1 - Math.min(0.97, stone.sharpness));
  let radius = 1;
  for (const [nx, ny, nz, distance] of facets) {
    const cut = distance / Math.max(0.05, nx * x + ny * y + nz * z);
    const overlap = Math.max(0, rounding - Math.abs(cut - radius)) / rounding;
    radius = Math.min(radius, cut) - (overlap * overlap * rounding) / 4;
  }
  radius *= (facets.length > 0 ? 1.22 : 1) * Math.max(0.2, 1 + 1.1 * stone.roughness * lumps([x, y, z], organ.seed));
  const ledge = 1 + 0.16 * stone.strata * (bedAt(y * radius, organ.seed) - 0.5);
  return [
    x * radius * ledge * organ.width,
    (y * radius * organ.length) / 2,
    z * radius * ledge * organ.width * stone.depth,
  ];
}

/** A point of the cube's face: (a, b) run from -1 to 1, turning anticlockwise as seen from outside. */
export function cubePoint(face: number, a: number, b: number): Point {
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

function turned(joints: Float32Array, at: number, [x, y, z]: Point): Point {
  const [qx, qy, qz, qw] = joints.subarray(at + 3, at + JOINT);
  const [tx, ty, tz] = [2 * (qy * z - qz * y), 2 * (qz * x - qx * z), 2 * (qx * y - qy * x)];
  return [x + qw * tx + qy * tz - qz * ty, y + qw * ty + qz * tx - qx * tz, z + qw * tz + qx * ty - qy * tx];
}

/** A cube blown up to a ball, broken by planes and roughened. Its texture is grey; its colours are in its vertices. */
export function sweepBoulder(
  description: PlantDescription,
  index: number,
  geometry: PlantGeometry,
  first: number,
): void {
  const { info, joints, firstJoints } = description;
  const organ = info.organs[index];
  const rock = info.rock as Stone;
  const { surface } = rock;
  const { sides } = organ.skin;
  const facets = facetsOf(organ.seed, rock.stone.facets);
  const at = firstJoints[index];
  const step = 0.5 / sides;
  let out = 3 * first;
  for (let face = 0; face < 6; face++) {
    for (let corner = 0; corner < (sides + 1) * (sides + 1); corner++, out += 3) {
      const [a, b] = [corner % (sides + 1), Math.floor(corner / (sides + 1))].map((i) => (2 * i) / sides - 1);
      const direction = cubePoint(face, a, b);
      const [x, y, z] = direction;
      // Tangents come from the direction alone, so faces that share an edge agree on its normals.
      const east: Point = x === 0 && z === 0 ? [1, 0, 0] : [z / hypot(x, z), 0, -x / hypot(x, z)];
      const north = [y * east[2], z * east[0] - x * east[2], -y * east[0]].map((value) => value / hypot(x, y, z));
      const [u, v] = [east, north].map(([tx, ty, tz]) => {
        const ahead = surfacePoint([x + step * tx, y + step * ty, z + step * tz], organ, rock, facets);
        const behind = surfacePoint([x - step * tx, y - step * ty, z - step * tz], organ, rock, facets);
        return ahead.map((value, axis) => value - behind[axis]);
      });
      const normal = turned(joints, at, [
        u[1] * v[2] - u[2] * v[1],
        u[2] * v[0] - u[0] * v[2] + 1e-20,
        u[0] * v[1] - u[1] * v[0],
      ]);
      const size = hypot(...normal);
      const local = surfacePoint(direction, organ, rock, facets);
      const point = turned(joints, at, [local[0], local[1] + organ.length / 2, local[2]]);
      // Each face of the cube takes the texture flat, so that a broken corner does not smear it.
      const flat = [local[face === 1 || face === 3 ? 2 : 0], local[face < 4 ? 1 : 2]];
      geometry.uvs.set(
        flat.map((metres) => metres / Math.max(0.01, surface.scale) + 0.37 * face),
        (2 * out) / 3,
      );
      const patch = 2.5 * lumps([z * 1.3, x * 1.3, y * 1.3], organ.seed >> 4);
      const top = (0.5 * normal[1]) / size + 0.5 + 0.6 * patch;
      const stain = lerp(
        smoothstep(-0.25, 0.3, patch),
        1 - bedAt((2 * local[1]) / (organ.length || 1), organ.seed),
        Math.min(0.85, rock.stone.strata),
      );
      let colour = mixColours(surface.colour, surface.stainColour, stain);
      colour = mixColours(
        colour,
        surface.mossColour,
        Math.min(1, 8 * surface.moss) *
          smoothstep(1, 1.2, top + 0.6 * surface.moss + 0.8 * lumps([5 * x, 5 * y, 5 * z], organ.seed)),
      );
      colour = mixColours(
        colour,
        SNOW,
        Math.min(1, 8 * rock.snow) * smoothstep(1.1, 1.17, top - 0.45 * patch + 0.55 * rock.snow),
      );
      const light = lerp(0.5, 1, smoothstep(-0.05, 0.35, (joints[at + 1] + point[1]) / (organ.length || 1)));
      for (let axis = 0; axis < 3; axis++) {
        geometry.positions[out + axis] = joints[at + axis] + point[axis];
        geometry.normals[out + axis] = normal[axis] / size;
        // The texture darkens by about a third.
        geometry.colours[out + axis] = clamp(1.45 * LINEAR[(colour >> (16 - 8 * axis)) & 255], 0, 1) * light;
      }
    }
  }
}
