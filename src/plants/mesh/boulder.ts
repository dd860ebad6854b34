import { clamp, hypot, lerp, smoothstep } from '../../core/maths.js';
import { LINEAR, mixColours } from '../colour.js';
import type { PlantDescription } from '../description.js';
import { cloud, noise } from '../noise.js';
import type { Point } from '../organs/facets.js';
import type { Organ, Stone } from '../organs/organ.js';
import type { PlantGeometry } from './buffers.js';
import { cubeProbes, mapCube, mapWedges, PROBES, wedgeProbes } from './stone-sheets.js';

const SNOW = 0xffffff;
/** What shade and splashed soil take from red, green and blue where a stone meets the ground. */
const SOIL = [0.5, 0.55, 0.62];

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
  const facets = Float64Array.from((organ.planes ?? []).flat());
  const { seed, width, length } = organ;
  const { roughness, strata, depth } = stone;
  const sharpness = Math.min(0.97, stone.sharpness);
  const rounding = 0.3 * (1 - sharpness);
  // What the facets leave of the ball is round, so a sharp stone is cut from a larger one. Chips leave none of it.
  const ball =
    facets.length > 4 * stone.facets ? 2 : facets.length > 0 ? 1 + 0.16 * smoothstep(0.6, 0.95, sharpness) : 1;
  if (!organ.wedges) snapToEdges(points, facets, (SNAP * smoothstep(0.4, 0.8, sharpness)) / organ.skin.sides);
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
    radius *= (facets.length > 0 ? 1.22 : 1) * Math.max(0.2, 1 + 1.1 * roughness * lumps(x, y, z, seed));
    const buried = smoothstep(0.08, -0.6, y);
    const ledge = (1 + 0.16 * strata * (bedAt(y * radius, seed) - 0.5)) * (1 + ROOT_SPREAD * buried);
    points[at] = x * radius * ledge * width;
    points[at + 1] = (y * radius * length * (1 + ROOT_DEPTH * buried)) / 2;
    points[at + 2] = z * radius * ledge * width * depth;
  }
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

/** A ball, broken by planes and roughened. Its texture is grey; its colours are in its vertices. */
export function sweepBoulder(
  { info, joints, firstJoints }: PlantDescription,
  index: number,
  { positions, normals, colours, uvs }: PlantGeometry,
  first: number,
): void {
  const organ = info.organs[index];
  const rock = info.rock as Stone;
  const { sides } = organ.skin;
  const { wedges, width, length } = organ;
  const directions = wedges ? wedgeProbes(wedges, sides) : cubeProbes(sides);
  const points = directions.slice();
  projectOnStone(points, organ, rock);
  const joint = firstJoints[index];
  const perMetre = 1 / Math.max(0.01, rock.surface.scale);
  const deep = width * rock.stone.depth;
  // An arc of the stone is longer than the flat axis that it spans.
  const spans = [width, 0.3 * width + 0.4 * length, deep].map((metres) => metres * perMetre);
  if (wedges) mapWedges(wedges, points, sides, perMetre, uvs.subarray(2 * first));
  else mapCube(directions, spans, uvs.subarray(2 * first));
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
    // Edges are worn pale, and faces have lain bare for different times.
    const [sheet, row] = [
      Math.floor((vertex - first) / (sides + 1) / (sides + 1)),
      Math.floor((vertex - first) / (sides + 1)) % (sides + 1),
    ];
    const wear = !wedges ? 1 : row === 0 && sides > 1 ? 1.15 : 0.72 + 0.4 * ((97 * wedges[sheet].plane[3]) % 1);
    const colour = colourAt(
      rock,
      organ.seed,
      directions[at],
      directions[at + 1],
      directions[at + 2],
      normal[1] / size,
      (2 * y) / (organ.length || 1),
    );
    const soiled = smoothstep(0.36, 0.04, (joints[joint + 1] + point[1]) / (organ.length || 1));
    for (let axis = 0; axis < 3; axis++) {
      positions[3 * vertex + axis] = joints[joint + axis] + point[axis];
      normals[3 * vertex + axis] = normal[axis] / size;
      // The texture darkens by about a third.
      colours[3 * vertex + axis] =
        clamp(1.45 * wear * LINEAR[(colour >> (16 - 8 * axis)) & 255], 0, 1) * (1 - soiled * SOIL[axis]);
    }
  }
}
