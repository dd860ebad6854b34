import { InputError } from '../core/errors.js';
import { clamp, smoothstep } from '../core/maths.js';
import { PAINT_LAYERS } from '../materials/paint-layers.js';
import type { ProvidedWindow } from './provider.js';

/** Cells a side of a chunk's maps. Its mesh has half as many. */
export const CHUNK_CELLS = 128;
export const MESH_CELLS: number = CHUNK_CELLS / 2;
/** Samples a side of the maps, and of the window behind them, which has one more all round. */
export const CHUNK_SIDE: number = CHUNK_CELLS + 1;
const WINDOW_SIDE: number = CHUNK_SIDE + 2;
export const MESH_SIDE: number = MESH_CELLS + 1;
/** The layers of `paint`: two of weights, then tint and streams, then temperature and dryness. */
export const PAINT_PLANES = 4;

/** Channels of `paint`, four to a plane. Scrub lies between grass and forest. */
export const CHANNEL = { grass: 2, forest: 4, tint: 8, dryness: 13 } as const;

const [GRASS, GRAVEL, ROCK] = (['grass', 'gravel', 'rock'] as const).map((name) => PAINT_LAYERS.indexOf(name));
const PLAIN_TINT = [0x6a, 0x88, 0x48];
const PLANE = 4 * CHUNK_SIDE * CHUNK_SIDE;

/** A window as a chunk draws it. Rows run from the north. */
export interface ChunkData {
  /** For each vertex: the ground, and the surface, which is the water's where there is any. */
  readonly ground: Float32Array;
  readonly surface: Float32Array;
  /** For each sample: the rise eastwards and northwards, the water's depth (negative on the shore), and convexity. */
  readonly shape: Float32Array;
  readonly paint: Uint8Array;
  readonly lowest: number;
  readonly highest: number;
  /** Whether it has any water or streams, and any rock. */
  readonly wet: boolean;
  readonly rocky: boolean;
  /** Whether it is all one sheet of still water. */
  readonly flat: boolean;
  /** The depth of its shallowest place; 0 if any is dry. */
  readonly shallowest: number;
}

function checkWindow({ columns, rows, heights }: ProvidedWindow, wantedColumns: number, wantedRows: number): void {
  if (columns !== wantedColumns || rows !== wantedRows || heights.length !== columns * rows)
    throw new InputError(
      `window() must give ${wantedColumns} x ${wantedRows} samples here, but gave ${columns} x ${rows} with ${heights.length} heights`,
    );
}

/** A dry sample takes its neighbours' level, so that depth passes through zero where the shore really is. */
function depthAt({ heights, water, spacing }: ProvidedWindow, at: number): number {
  if (!water) return -spacing;
  if (!Number.isNaN(water[at])) return Math.max(0.01, water[at] - heights[at]);
  let level = -Infinity;
  for (let row = at - WINDOW_SIDE; row <= at + WINDOW_SIDE; row += WINDOW_SIDE)
    for (let near = row - 1; near <= row + 1; near++) if (water[near] > level) level = water[near];
  return clamp(level - heights[at], -spacing, -0.01);
}

function paintBySlope(paint: Uint8Array, out: number, slope: number): void {
  const rock = smoothstep(0.7, 1, slope);
  const gravel = smoothstep(0.5, 0.8, slope) * (1 - rock);
  const put = (layer: number, weight: number): void => {
    paint[out + (layer >> 2) * PLANE + (layer & 3)] = 255 * weight;
  };
  put(ROCK, rock);
  put(GRAVEL, gravel);
  put(GRASS, 1 - rock - gravel);
}

export function packChunk(window: ProvidedWindow): ChunkData {
  checkWindow(window, WINDOW_SIDE, WINDOW_SIDE);
  const { heights, water, spacing, layers, looks } = window;
  const weights = layers && PAINT_LAYERS.map((name) => layers[name]);
  const [ground, surface] = [0, 1].map(() => new Float32Array(MESH_SIDE * MESH_SIDE));
  const [shape, paint] = [new Float32Array(PLANE), new Uint8Array(PAINT_PLANES * PLANE)];
  let [lowest, highest, shallowest] = [Infinity, -Infinity, Infinity];
  let [wet, rocky] = [false, false];
  for (let row = 0, out = 0, vertex = 0; row < CHUNK_SIDE; row++) {
    for (let column = 0, at = (row + 1) * WINDOW_SIDE + 1; column < CHUNK_SIDE; column++, at++, out += 4) {
      const west = heights[at - 1];
      const east = heights[at + 1];
      const north = heights[at - WINDOW_SIDE];
      const south = heights[at + WINDOW_SIDE];
      const depth = depthAt(window, at);
      shape[out] = (east - west) / (2 * spacing);
      shape[out + 1] = (north - south) / (2 * spacing);
      shape[out + 2] = depth;
      shape[out + 3] = (4 * heights[at] - west - east - north - south) / spacing;
      if (weights) for (let i = 0; i < 8; i++) paint[out + (i >> 2) * PLANE + (i & 3)] = weights[i][at];
      else paintBySlope(paint, out, Math.hypot(shape[out], shape[out + 1]));
      for (let i = 0; i < 3; i++) paint[2 * PLANE + out + i] = looks ? looks.tint[3 * at + i] : PLAIN_TINT[i];
      paint[2 * PLANE + out + 3] = looks ? looks.streams[at] : 0;
      paint[3 * PLANE + out] = 128 + (looks ? looks.temperature[at] : 10);
      paint[3 * PLANE + out + 1] = looks ? looks.dryness[at] : 0;
      wet ||= depth > -0.3 || paint[2 * PLANE + out + 3] > 0;
      rocky ||= paint[out + (ROCK >> 2) * PLANE + (ROCK & 3)] > 40;
      shallowest = Math.min(shallowest, Math.max(0, depth));
      if ((row | column) & 1) continue;
      ground[vertex] = heights[at];
      surface[vertex] = depth > 0 && water ? water[at] : heights[at];
      lowest = Math.min(lowest, ground[vertex]);
      highest = Math.max(highest, surface[vertex++]);
    }
  }
  const flat = shallowest > 0 && surface.every((level) => highest - level < 0.001);
  return { ground, surface, shape, paint, lowest, highest, wet, rocky, flat, shallowest };
}

/** The height of the mesh's own triangles. `east` and `south` run from 0 to 1 across the chunk. */
export function meshHeight(vertices: Float32Array, east: number, south: number): number {
  const x = clamp(east * MESH_CELLS, 0, MESH_CELLS - 1e-6);
  const y = clamp(south * MESH_CELLS, 0, MESH_CELLS - 1e-6);
  const at = Math.floor(y) * MESH_SIDE + Math.floor(x);
  const across = x - Math.floor(x);
  const down = y - Math.floor(y);
  const corner = vertices[across > down ? at + 1 : at + MESH_SIDE];
  const far = vertices[at + MESH_SIDE + 1];
  return vertices[at] + (corner - vertices[at]) * Math.max(across, down) + (far - corner) * Math.min(across, down);
}

/** The byte of one of the paint's channels, at the nearest sample. */
export function paintByte({ paint }: ChunkData, east: number, south: number, channel: number): number {
  const sample =
    Math.round(clamp(south, 0, 1) * CHUNK_CELLS) * CHUNK_SIDE + Math.round(clamp(east, 0, 1) * CHUNK_CELLS);
  return paint[(channel >> 2) * PLANE + 4 * sample + (channel & 3)];
}
