import { random } from '../../core/hash.js';
import { atan2, clamp, cos, hypot, lerp, sin, smoothstep, TAU } from '../../core/maths.js';
import { LINEAR, mixColours } from '../colour.js';
import type { PlantDescription } from '../description.js';
import { cloud, noise } from '../noise.js';
import type { Organ, Stone } from '../organs/organ.js';
import type { PlantGeometry } from './buffers.js';

type Point = readonly [number, number, number];

const SNOW = 0xffffff;
/** What shade and splashed soil take from red, green and blue where a stone meets the ground. */
const SOIL = [0.5, 0.55, 0.62];
/** A vertex's direction, then three more in a triangle round it: x, y and z each. */
const PROBES = 12;

/** The planes that break faces from a ball: a unit normal and a distance each. */
function facetsOf(seed: number, count: number): number[][] {
  return Array.from({ length: count }, (_, index) => {
    const y = 1 - (2 * (index + random(seed, index))) / count;
    const turn = TAU * (0.382 * index + 0.3 * random(seed, index, 1));
    const flat = Math.sqrt(1 - y * y);
    return [flat * cos(turn), y, flat * sin(turn), 0.6 + 0.28 * random(seed, index, 2)];
  });
}

/** The slabs that have split off a freshly broken stone. */
const CHIPS = 9;

/** For each: the way to its middle and the cosine of its reach, then the normal of the joint that it left as a step, and its depth. */
function chipsOf(seed: number, count: number): number[] {
  return facetsOf(seed + 1, count).flatMap(([x, y, z], index) => {
    // Joints run in two sets: along the bedding, and square to it.
    const joint = index & 1 ? [-x * y, 1 - y * y, -z * y] : [z, 0, -x];
    const unit = (random(seed, index, 3) < 0.3 ? -1 : 1) / (hypot(joint[0], joint[1], joint[2]) + 1e-9);
    const [reach, depth] = [0.55 + 0.25 * random(seed, index, 4), 0.06 + 0.1 * random(seed, index, 5)];
    return [x, y, z, reach, ...joint.map((part) => part * unit), depth];
  });
}

/** Noise on each of the three planes through a point. */
function lumps(x: number, y: number, z: number, seed: number): number {
  const shift = (seed & 1023) / 97;
  let sum = 0;
  for (let plane = 0; plane < 3; plane++) {
    const u = plane === 0 ? x / 8 + shift : plane === 1 ? y / 8 : z / 8 + shift;
    const v = plane === 0 ? y / 8 : plane === 1 ? z / 8 + shift : x / 8;
    sum += cloud(u, v, 12, 12, 3 * plane);
  }
  return sum / 3 - 0.5;
}

function bedAt(y: number, seed: number): number {
  return smoothstep(0.35, 0.65, noise((seed & 255) / 256, y / 8 + 0.5, 1, 40));
}

/** How far from a true edge a vertex is drawn onto it, in radians for a cube of one quad a side. */
const SNAP = 0.72;

/** Moves each vertex that is near the edge between two facets onto it, so that edges run straight across the mesh. */
function snapToEdges(points: Float64Array, facets: Float64Array, reach: number): void {
  for (let at = 0; at < points.length; at += PROBES) {
    const size = hypot(points[at], points[at + 1], points[at + 2]);
    let [first, second, nearest, next] = [0, 0, 0, 0];
    for (let i = 0; i < facets.length; i += 4) {
      const nearness =
        (facets[i] * points[at] + facets[i + 1] * points[at + 1] + facets[i + 2] * points[at + 2]) / facets[i + 3];
      if (nearness > nearest) {
        second = first;
        next = nearest;
        first = i;
        nearest = nearness;
      } else if (nearness > next) {
        second = i;
        next = nearness;
      }
    }
    const across = (axis: number): number =>
      facets[first + axis] / facets[first + 3] - facets[second + axis] / facets[second + 3];
    const steepness = hypot(across(0), across(1), across(2));
    if (next === 0 || !(nearest - next < reach * size * steepness)) continue;
    for (let i = 0; i < PROBES; i++) points[at + i] -= (across(i % 3) * (nearest - next)) / (steepness * steepness);
  }
}

/** Under ground a stone goes on this much deeper and wider, so that no slope shows its underside. */
const [ROOT_DEPTH, ROOT_SPREAD] = [0.7, 0.34];

/** Replaces each direction with the point of the stone's surface that lies that way, in its own frame, about its middle. */
function projectOnStone(points: Float64Array, organ: Organ, { stone }: Stone): void {
  const facets = Float64Array.from(facetsOf(organ.seed, stone.facets).flat());
  const { seed, width, length } = organ;
  const chips = chipsOf(seed, facets.length > 0 ? Math.round(CHIPS * smoothstep(0.5, 0.9, stone.sharpness)) : 0);
  const { roughness, strata, depth } = stone;
  const sharpness = Math.min(0.97, stone.sharpness);
  const rounding = 0.3 * (1 - sharpness);
  // What the facets leave of the ball is round, so a sharp stone is cut from a larger one.
  const ball = facets.length > 0 ? 1 + 0.16 * smoothstep(0.6, 0.95, sharpness) : 1;
  snapToEdges(points, facets, (SNAP * smoothstep(0.4, 0.8, sharpness)) / organ.skin.sides);
  for (let at = 0; at < points.length; at += 3) {
    const size = hypot(points[at], points[at + 1], points[at + 2]);
    const x = points[at] / size,
      y = points[at + 1] / size,
      z = points[at + 2] / size;
    let radius = ball;
    for (let i = 0; i < facets.length; i += 4) {
      const cut = facets[i + 3] / Math.max(0.05, facets[i] * x + facets[i + 1] * y + facets[i + 2] * z);
      const overlap = Math.max(0, rounding - Math.abs(cut - radius)) / rounding;
      radius = Math.min(radius, cut) - (overlap * overlap * rounding) / 4;
    }
    let chipped = 0;
    for (let i = 0; i < chips.length; i += 8) {
      const toward = chips[i] * x + chips[i + 1] * y + chips[i + 2] * z;
      const beyond = chips[i + 4] * x + chips[i + 5] * y + chips[i + 6] * z;
      chipped = Math.max(chipped, chips[i + 7] * Math.min(1, 14 * beyond, 4 * (toward - chips[i + 3])));
    }
    radius *= 1 - chipped;
    radius *= (facets.length > 0 ? 1.22 : 1) * Math.max(0.2, 1 + 1.1 * roughness * lumps(x, y, z, seed));
    const buried = smoothstep(0.08, -0.6, y);
    const ledge = (1 + 0.16 * strata * (bedAt(y * radius, seed) - 0.5)) * (1 + ROOT_SPREAD * buried);
    points[at] = x * radius * ledge * width;
    points[at + 1] = (y * radius * length * (1 + ROOT_DEPTH * buried)) / 2;
    points[at + 2] = z * radius * ledge * width * depth;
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

function turned(joints: Float32Array, at: number, x: number, y: number, z: number): Point {
  const qx = joints[at + 3],
    qy = joints[at + 4],
    qz = joints[at + 5],
    qw = joints[at + 6];
  const tx = 2 * (qy * z - qz * y),
    ty = 2 * (qz * x - qx * z),
    tz = 2 * (qx * y - qy * x);
  return [x + qw * tx + qy * tz - qz * ty, y + qw * ty + qz * tx - qx * tz, z + qw * tz + qx * ty - qy * tx];
}

const cubes: Float64Array[] = [];

/** Tangents come from the direction alone, so faces that share an edge agree on its normals. */
function probesOf(sides: number): Float64Array {
  const probes = new Float64Array(PROBES * 6 * (sides + 1) * (sides + 1));
  const step = 0.35 / sides;
  for (let vertex = 0; PROBES * vertex < probes.length; vertex++) {
    const row = Math.floor(vertex / (sides + 1));
    const [a, b] = [(2 * (vertex % (sides + 1))) / sides - 1, (2 * (row % (sides + 1))) / sides - 1];
    const [x, y, z] = cubePoint(Math.floor(row / (sides + 1)), a, b);
    const [eastX, eastZ] = x === 0 && z === 0 ? [step, 0] : [(step * z) / hypot(x, z), (-step * x) / hypot(x, z)];
    const size = hypot(x, y, z);
    const north = [(y * eastZ) / size, (z * eastX - x * eastZ) / size, -(y * eastX) / size];
    const aside = (east: number, up: number): number[] => [
      x + east * eastX + up * north[0],
      y + up * north[1],
      z + east * eastZ + up * north[2],
    ];
    probes.set([x, y, z, ...aside(-0.87, -0.5), ...aside(0.87, -0.5), ...aside(0, 1)], PROBES * vertex);
  }
  return probes;
}

/** The colour in a direction. `upward` is the height of the surface's normal, and `level` that of the point, from -1 to 1. */
function colourAt(rock: Stone, seed: number, x: number, y: number, z: number, upward: number, level: number): number {
  const { surface, snow } = rock;
  const patch = 2.5 * lumps(z * 1.3, x * 1.3, y * 1.3, seed >> 4);
  const top = 0.5 * upward + 0.5 + 0.6 * patch;
  const stain = lerp(smoothstep(-0.25, 0.3, patch), 1 - bedAt(level, seed), Math.min(0.85, rock.stone.strata));
  const moss =
    surface.moss > 0 ? smoothstep(1, 1.2, top + 0.6 * surface.moss + 0.8 * lumps(5 * x, 5 * y, 5 * z, seed)) : 0;
  const stained = mixColours(surface.colour, surface.stainColour, stain);
  const mossy = mixColours(stained, surface.mossColour, Math.min(1, 8 * surface.moss) * moss);
  return mixColours(mossy, SNOW, Math.min(1, 8 * snow) * smoothstep(1.1, 1.17, top - 0.45 * patch + 0.55 * snow));
}

/** A cube blown up to a ball, broken by planes and roughened. Its texture is grey; its colours are in its vertices. */
export function sweepBoulder(
  { info, joints, firstJoints }: PlantDescription,
  index: number,
  { positions, normals, colours, uvs }: PlantGeometry,
  first: number,
): void {
  const organ = info.organs[index];
  const rock = info.rock as Stone;
  const { sides } = organ.skin;
  cubes[sides] ??= probesOf(sides);
  const directions = cubes[sides];
  const points = directions.slice();
  projectOnStone(points, organ, rock);
  const joint = firstJoints[index];
  const perMetre = 1 / Math.max(0.01, rock.surface.scale);
  // An arc of the stone is longer than the flat axis that it spans.
  const spans = [organ.width, 0.3 * organ.width + 0.4 * organ.length, organ.width * rock.stone.depth].map(
    (metres) => metres * perMetre,
  );
  for (let at = 0, vertex = first; at < points.length; at += PROBES, vertex++) {
    const x = points[at],
      y = points[at + 1],
      z = points[at + 2];
    const ux = points[at + 6] - points[at + 3],
      uy = points[at + 7] - points[at + 4],
      uz = points[at + 8] - points[at + 5];
    const vx = points[at + 9] - points[at + 3],
      vy = points[at + 10] - points[at + 4],
      vz = points[at + 11] - points[at + 5];
    const normal = turned(joints, joint, uy * vz - uz * vy, uz * vx - ux * vz + 1e-20, ux * vy - uy * vx);
    const size = hypot(normal[0], normal[1], normal[2]);
    const point = turned(joints, joint, x, y + organ.length / 2, z);
    // Each face of the cube takes the texture by its angles from the middle, which no facet lies edge on to.
    const face = Math.floor((6 * at) / points.length);
    const [sideways, outward] = face === 1 || face === 3 ? [2, 0] : [0, face < 4 ? 2 : 1];
    const upward = face < 4 ? 1 : 2;
    const away = Math.abs(directions[at + outward]);
    uvs[2 * vertex] = spans[sideways] * atan2(directions[at + sideways], away) + 0.37 * face;
    uvs[2 * vertex + 1] = spans[upward] * atan2(directions[at + upward], away) + 0.37 * face;
    const colour = colourAt(
      rock,
      organ.seed,
      directions[at],
      directions[at + 1],
      directions[at + 2],
      normal[1] / size,
      (2 * y) / (organ.length || 1),
    );
    const soiled = smoothstep(0.22, -0.02, (joints[joint + 1] + point[1]) / (organ.length || 1));
    for (let axis = 0; axis < 3; axis++) {
      positions[3 * vertex + axis] = joints[joint + axis] + point[axis];
      normals[3 * vertex + axis] = normal[axis] / size;
      // The texture darkens by about a third.
      colours[3 * vertex + axis] =
        clamp(1.45 * LINEAR[(colour >> (16 - 8 * axis)) & 255], 0, 1) * (1 - soiled * SOIL[axis]);
    }
  }
}
