import type { Document, Material, Node } from '@gltf-transform/core';
import { clamp, hypot } from '../../core/maths.js';
import { sizeOf, type Window } from '../../core/window.js';
import { LINEAR } from '../../plants/colour.js';
import { isWetAt } from '../../water/river-beds.js';
import { POINT, type Rivers } from '../../water/rivers.js';
import { addPrimitive, smoothAndClamp } from './glb.js';
import { POOL } from './still-water.js';
import type { Spots } from './surface.js';
import { DEEP_WATER, type WaterLook } from './water-look.js';

/** Metres of river to a unit of texture coordinates. */
const TILE = 10;
/** A river reaches this share of its width under its banks. On one too narrow for the samples, that would flood the trees. */
const OVERLAP = 0.15;
/** A stream too narrow for the samples sinks into its notch, by at most this many of them, until it is this many metres deep. */
const [NOTCHED, LIFT] = [0.1, 0.3];
/** The open sea reaches this many of the world's longer sides beyond it, and at most this many metres. */
export const HORIZON_REACH: number = 12;
const FARTHEST_HORIZON = 400_000;
/** It starts this share of the shorter side inside the world, and lies this share of the longer under the sea there. */
const [TUCK, DIP] = [0.02, 1e-5];
const ROUGHNESS = 0.12;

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

/** Their texture coordinates are those of a picture of `window`. */
function poolTriangles(parts: readonly Float32Array[], { columns, rows, spacing }: Window): Triangles {
  const mesh: Triangles = { positions: [], uvs: [], indices: [] };
  for (const pools of parts) {
    for (let at = 0; at < pools.length; at += POOL) {
      const first = mesh.uvs.length / 2;
      for (let corner = 0; corner < 4; corner++) {
        const [x, y] = [pools[at + 2 * (corner & 1)], pools[at + 1 + 2 * (corner >> 1)]];
        mesh.positions.push(x, pools[at + 4], -y);
        mesh.uvs.push((x / spacing + 0.5) / columns, 1 - (y / spacing + 0.5) / rows);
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
    for (let point = first, travelled = 0, surface = Infinity; point <= last && last > first; point++) {
      const [before, after] = [point - 1, point + 1].map((other) => clamp(other, first, last));
      travelled += hypot(x[point] - x[before], y[point] - y[before]);
      const [level, width] = [points[POINT * point + 2], points[POINT * point + 3]];
      const [east, north] = [x[after] - x[before], y[after] - y[before]];
      const isWet = isWetAt(points[POINT * point + 4], spacing);
      const reachOut = ((0.5 + (isWet ? OVERLAP : 0)) * width) / (hypot(east, north) || 1);
      surface = Math.min(
        surface,
        isWet ? level : Math.max(level - NOTCHED * spacing, Math.min(level, z[point] + LIFT)),
      );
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

export interface TargetWater {
  readonly pools: readonly Float32Array[];
  readonly rivers: Rivers;
  /** The ground under each river point. */
  readonly beds: Spots;
  readonly spacing: number;
}

function addMaterial(document: Document, name: string): Material {
  return document.createMaterial(name).setMetallicFactor(0).setRoughnessFactor(ROUGHNESS);
}

function addTargetGrid(document: Document, material: Material, { positions, uvs, indices }: Triangles): Node {
  const attributes = {
    POSITION: Float32Array.from(positions),
    NORMAL: new Float32Array(positions.length).map((_, i) => Number(i % 3 === 1)),
    TEXCOORD_0: Float32Array.from(uvs),
  };
  const name = material.getName();
  const primitive = addPrimitive(document, attributes, indices).setMaterial(material);
  return document.createNode(name).setMesh(document.createMesh(name).addPrimitive(primitive));
}

/** A node for the sea and lakes and one for the rivers, where the world has them. */
export function addWater(document: Document, { pools, rivers, beds, spacing }: TargetWater, look: WaterLook): Node[] {
  const [still, ribbons] = [poolTriangles(pools, look.window), riverTriangles(rivers, beds, spacing)];
  const nodes: Node[] = [];
  if (still.indices.length > 0) {
    const texture = document.createTexture('water_colour').setMimeType('image/png').setImage(look.png);
    const material = addMaterial(document, 'water_still').setAlphaMode('BLEND').setBaseColorTexture(texture);
    smoothAndClamp(material.getBaseColorTextureInfo());
    nodes.push(addTargetGrid(document, material, still));
  }
  if (ribbons.indices.length > 0) {
    const material = addMaterial(document, 'water_rivers').setAlphaMode('BLEND');
    nodes.push(addTargetGrid(document, material.setBaseColorFactor([0.015, 0.085, 0.13, 0.7]), ribbons));
  }
  return nodes;
}

/** A node for the open sea round an island, so that the world's edge does not show; none for any other world. */
export function addHorizon(document: Document, { window, openSea }: WaterLook): Node[] {
  if (openSea === undefined) return [];
  const [east, north] = sizeOf(window);
  const [shorter, longer] = [Math.min(east, north), Math.max(east, north)];
  const mesh: Triangles = { positions: [], uvs: [], indices: [] };
  for (const out of [-TUCK * shorter, Math.min(HORIZON_REACH * longer, FARTHEST_HORIZON)]) {
    const corners = [
      [-out, -out],
      [east + out, -out],
      [east + out, north + out],
      [-out, north + out],
    ];
    for (const [x, y] of corners) {
      mesh.positions.push(x, openSea - DIP * longer, -y);
      mesh.uvs.push(x / east, 1 - y / north);
    }
  }
  for (let corner = 0; corner < 4; corner++) {
    const next = (corner + 1) % 4;
    mesh.indices.push(corner, corner + 4, next + 4, corner, next + 4, next);
  }
  const [red, green, blue] = DEEP_WATER.map((value) => LINEAR[value]);
  return [
    addTargetGrid(document, addMaterial(document, 'water_horizon').setBaseColorFactor([red, green, blue, 1]), mesh),
  ];
}
