import type { Codecs } from '../core/host.js';
import { encodePng } from '../formats/png-writer.js';
import type { PlantGeometry } from '../plants/mesh/buffers.js';
import type { PlantModel } from '../plants/model.js';
import type { PlantMaterial } from '../plants/textures.js';

/** The triangles of one material, as glTF names their arrays. */
export interface PlantPrimitive {
  readonly material: PlantMaterial;
  readonly indices: Uint16Array<ArrayBuffer> | Uint32Array<ArrayBuffer>;
  readonly attributes: [string, 'VEC2' | 'VEC3', Float32Array<ArrayBuffer>][];
}

/** A species' individuals share their materials. */
const encoded = new WeakMap<PlantMaterial, Uint8Array>();

export function pngOf(material: PlantMaterial, codecs: Codecs): Uint8Array {
  const { width, height, pixels } = material.texture;
  const png =
    encoded.get(material) ?? encodePng(pixels, { columns: width, rows: height, channels: 4, depth: 8 }, codecs);
  encoded.set(material, png);
  return png;
}

function pairsOf(fours: Float32Array, offset: number): Float32Array<ArrayBuffer> {
  const pairs = new Float32Array(fours.length / 2);
  for (let at = 0; at < pairs.length; at++) pairs[at] = fours[4 * (at >> 1) + offset + (at & 1)];
  return pairs;
}

/** The run of vertices that some triangles use, and their indices counted from its start. */
function ownIndices(used: PlantGeometry['indices']): {
  first: number;
  end: number;
  indices: PlantPrimitive['indices'];
} {
  let [first, end] = [used[0], 0];
  for (let at = 0; at < used.length; at++) {
    first = Math.min(first, used[at]);
    end = Math.max(end, used[at] + 1);
  }
  const indices = end - first < 0xffff ? new Uint16Array(used.length) : new Uint32Array(used.length);
  for (let at = 0; at < used.length; at++) indices[at] = used[at] - first;
  return { first, end, indices };
}

/** Engines drop custom attributes on import but keep texture coordinates, so the wind weights travel as two more sets. */
function attributesOf(geometry: PlantGeometry, first: number, end: number): PlantPrimitive['attributes'] {
  const slice = (values: Float32Array, size: number): Float32Array<ArrayBuffer> =>
    values.slice(size * first, size * end);
  const wind = geometry.wind.subarray(4 * first, 4 * end);
  return [
    ['POSITION', 'VEC3', slice(geometry.positions, 3)],
    ['NORMAL', 'VEC3', slice(geometry.normals, 3)],
    ['COLOR_0', 'VEC3', slice(geometry.colours, 3)],
    ['TEXCOORD_0', 'VEC2', slice(geometry.uvs, 2)],
    ['TEXCOORD_1', 'VEC2', pairsOf(wind, 0)],
    ['TEXCOORD_2', 'VEC2', pairsOf(wind, 2)],
  ];
}

export function primitivesOf({ geometry, materials }: PlantModel): PlantPrimitive[] {
  return geometry.groups.map(({ start, count }, group) => {
    const { first, end, indices } = ownIndices(geometry.indices.subarray(start, start + count));
    return { material: materials[group], indices, attributes: attributesOf(geometry, first, end) };
  });
}
