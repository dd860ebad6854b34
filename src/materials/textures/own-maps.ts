// A user's own PBR maps, brought to one size and packed as generated ones are.
import type { MapPicture, MaterialMaps } from '../material.js';
import { TextureCanvas } from './canvas.js';

/** The depth of a height map, as a share of the tile, where normals or occlusion must be found from it. */
export const OWN_RELIEF = 0.02;

/** Resamples the rows of RGBA values under a tent that wraps round, and turns them into columns. */
function resizedRows(from: ArrayLike<number>, width: number, size: number): Float32Array {
  const rows = from.length / 4 / width;
  const turned = new Float32Array(4 * size * rows);
  const radius = Math.max(1, width / size);
  for (let column = 0; column < size; column++) {
    const middle = ((column + 0.5) * width) / size - 0.5;
    const first = Math.ceil(middle - radius);
    const tent = Array.from(
      { length: Math.floor(middle + radius) - first + 1 },
      (_, tap) => 1 - Math.abs(first + tap - middle) / radius,
    );
    const total = tent.reduce((sum, weight) => sum + weight);
    for (let row = 0, to = 4 * column * rows; row < rows; row++, to += 4) {
      for (let tap = 0; tap < tent.length; tap++) {
        const at = 4 * (row * width + ((first + tap + width) % width));
        for (let i = 0; i < 4; i++) turned[to + i] += (from[at + i] * tent[tap]) / total;
      }
    }
  }
  return turned;
}

function resized({ width, height, pixels }: MapPicture, size: number): Uint8Array {
  return new Uint8Array(new Uint8ClampedArray(resizedRows(resizedRows(pixels, width, size), height, size)).buffer);
}

/** What is missing comes from the heights, and heights from the albedo's brightness. */
export function packOwnMaps(
  maps: MaterialMaps,
  size: number,
  roughness: number,
): Record<'colour' | 'normal' | 'surface', Uint8Array> {
  const [colour, heights] = [resized(maps.albedo, size), maps.height && resized(maps.height, size)];
  const plate = new TextureCanvas(size, 1);
  for (let at = 0; at < colour.length; at += 4) {
    colour[at + 3] = heights ? heights[at] : (colour[at] + 2 * colour[at + 1] + colour[at + 2]) / 4;
    plate.heights[at / 4] = colour[at + 3] / 255;
  }
  const relief = heights ? OWN_RELIEF : 0;
  const surface = plate.surfaceBytes(relief, roughness);
  for (const [channel, map] of [maps.occlusion, maps.roughness].entries()) {
    const own = map && resized(map, size);
    for (let at = 0; own && at < own.length; at += 4) surface[at + channel] = own[at];
  }
  return { colour, normal: maps.normal ? resized(maps.normal, size) : plate.normalBytes(relief), surface };
}
