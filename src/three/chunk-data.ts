import { InputError } from '../core/errors.js';
import { clamp } from '../core/maths.js';
import type { Material } from '../materials/material.js';
import { CHANNEL, type ChunkPaint, packPaint } from './chunk-paint.js';
import type { ProvidedWindow } from './provider.js';

export { CHANNEL };

/** Cells a side of a chunk's maps. Its mesh has half as many. */
export const CHUNK_CELLS = 128;
export const MESH_CELLS: number = CHUNK_CELLS / 2;
/** Samples a side of the maps, and of the window behind them, which has one more all round. */
export const CHUNK_SIDE: number = CHUNK_CELLS + 1;
const WINDOW_SIDE: number = CHUNK_SIDE + 2;
export const MESH_SIDE: number = MESH_CELLS + 1;
/** Open water is noted at every so many samples. */
export const POOL_STEP = 4;
/** Water that drops by this much for each metre throws spray. */
const FALL_GRADIENT = 0.5;
const PLANE = 4 * CHUNK_SIDE * CHUNK_SIDE;

/** A window as a chunk draws it. Rows run from the north. */
export interface ChunkData extends Omit<ChunkPaint, 'strata'> {
  /** For each vertex: the ground, and the surface, which is the water's where there is any. */
  readonly ground: Float32Array;
  readonly surface: Float32Array;
  /** For each sample: the rise eastwards and northwards, the water's depth (negative on the shore), and convexity. */
  readonly shape: Float32Array;
  /** The index of the material whose ramp is drawn sharp, or -1; and each vertex's position on that ramp. */
  readonly ramped: number;
  readonly rampPositions: Float32Array;
  /** Samples of open water: metres east, up and south of the north-west corner's foot. */
  readonly pools: Float32Array;
  /** The same for vertices of waterfalls. */
  readonly falls: Float32Array;
  readonly lowest: number;
  readonly highest: number;
  /** Whether it has any water or streams. */
  readonly wet: boolean;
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

function isFall({ water, spacing }: ProvidedWindow, at: number): boolean {
  return (
    water !== undefined &&
    [1, -1, WINDOW_SIDE, -WINDOW_SIDE].some((step) => water[at + step] - water[at] > FALL_GRADIENT * spacing)
  );
}

export function packChunk(window: ProvidedWindow, materials: readonly Material[]): ChunkData {
  checkWindow(window, WINDOW_SIDE, WINDOW_SIDE);
  const { heights, water, spacing, looks } = window;
  const { strata, ...painted } = packPaint(window, materials);
  const [ground, surface, rampPositions] = [0, 1, 2].map(() => new Float32Array(MESH_SIDE * MESH_SIDE));
  const shape = new Float32Array(PLANE);
  const [pools, falls]: number[][] = [[], []];
  let [lowest, highest, shallowest, wet] = [Infinity, -Infinity, Infinity, false];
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
      wet ||= depth > -0.3 || (looks !== undefined && looks.streams[at] > 0);
      shallowest = Math.min(shallowest, Math.max(0, depth));
      if ((row | column) & 1) continue;
      ground[vertex] = heights[at];
      surface[vertex] = depth > 0 && water ? water[at] : heights[at];
      if (strata) rampPositions[vertex] = strata.positions[at];
      if (depth > 0 && isFall(window, at)) falls.push(column * spacing, surface[vertex], row * spacing);
      else if (depth > 0 && row % POOL_STEP === 2 && column % POOL_STEP === 2)
        pools.push(column * spacing, surface[vertex], row * spacing);
      lowest = Math.min(lowest, ground[vertex]);
      highest = Math.max(highest, surface[vertex++]);
    }
  }
  const flat = shallowest > 0 && surface.every((level) => highest - level < 0.001);
  const waters = { pools: Float32Array.from(pools), falls: Float32Array.from(falls), wet, flat, shallowest };
  return {
    ...painted,
    ...waters,
    ground,
    surface,
    shape,
    ramped: strata?.material ?? -1,
    rampPositions,
    lowest,
    highest,
  };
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
