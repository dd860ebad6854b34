import type { Codecs } from '../core/host.js';
import { encodePng } from '../formats/png-writer.js';
import type { PlantGeometry } from '../plants/mesh/buffers.js';
import { tangentsOf } from '../plants/mesh/tangents.js';
import type { PlantModel } from '../plants/model.js';
import type { PlantTexture } from '../plants/paint/canvas.js';
import type { PlantMaterial } from '../plants/textures.js';

export const COMPONENTS = { VEC2: 2, VEC3: 3, VEC4: 4 } as const;
/** The colour that a leaf gives to the light that passes through it, over its own. */
export const TRANSMITTED: [number, number, number] = [1, 1, 0.45];

/** Whole numbers stand for shares from 0 to 1. */
export type VertexValues = Float32Array<ArrayBuffer> | Uint16Array<ArrayBuffer> | Uint8Array<ArrayBuffer>;

/** The triangles of one material, as glTF names their arrays. */
export interface PlantPrimitive {
  readonly material: PlantMaterial;
  readonly indices: Uint16Array<ArrayBuffer> | Uint32Array<ArrayBuffer>;
  readonly attributes: [string, keyof typeof COMPONENTS, VertexValues][];
}

/** The strength of a material's highlights, where that is not glTF's own. */
export function specularOf({ crownNormals, maps }: PlantMaterial): number | undefined {
  // Highlights from borrowed normals would lie over the crown as a grey sheen, unless each leaf has its own tilt.
  return crownNormals ? (maps ? 0.3 : 0) : undefined;
}

/** Four pixels at a time, as little-endian words. */
function withoutAlpha(pixels: Uint8Array): Uint8Array {
  const words = new Int32Array(pixels.buffer, pixels.byteOffset, pixels.length / 4);
  const packed = new Int32Array(3 * Math.ceil(words.length / 4));
  for (let at = 0, out = 0; at < words.length; at += 4, out += 3) {
    packed[out] = (words[at] & 0xffffff) | (words[at + 1] << 24);
    packed[out + 1] = ((words[at + 1] >> 8) & 0xffff) | (words[at + 2] << 16);
    packed[out + 2] = ((words[at + 2] >> 16) & 0xff) | (words[at + 3] << 8);
  }
  return new Uint8Array(packed.buffer, 0, 3 * words.length);
}

/** A material's pictures as PNG files. */
export interface PlantPngs {
  readonly colour: Uint8Array;
  readonly normal?: Uint8Array;
  readonly surface?: Uint8Array;
}

/** A species' individuals share their materials. */
const encoded = new WeakMap<PlantMaterial, PlantPngs>();

export function pngsOf(material: PlantMaterial, codecs: Codecs): PlantPngs {
  const { texture, maps, cutout } = material;
  const png = ({ width: columns, height: rows, pixels }: PlantTexture, hasAlpha: boolean): Uint8Array =>
    encodePng(
      hasAlpha ? pixels : withoutAlpha(pixels),
      { columns, rows, channels: hasAlpha ? 4 : 3, depth: 8 },
      codecs,
    );
  const pngs = encoded.get(material) ?? {
    colour: png(texture, cutout),
    ...(maps && { normal: png(maps.normal, false), surface: png(maps.surface, cutout) }),
  };
  encoded.set(material, pngs);
  return pngs;
}

function pairsOf(fours: Float32Array, offset: number): VertexValues {
  const pairs = new Uint16Array(fours.length / 2);
  for (let at = 0, from = offset; at < pairs.length; at += 2, from += 4) {
    pairs[at] = 0xffff * fours[from] + 0.5;
    pairs[at + 1] = 0xffff * fours[from + 1] + 0.5;
  }
  return pairs;
}

/** glTF wants four bytes a vertex, so they get an alpha. */
function colourBytes(colours: Float32Array): VertexValues {
  const bytes = new Uint8ClampedArray((4 * colours.length) / 3).fill(255);
  for (let at = 0, from = 0; at < bytes.length; at += 4, from += 3) {
    bytes[at] = 255 * colours[from];
    bytes[at + 1] = 255 * colours[from + 1];
    bytes[at + 2] = 255 * colours[from + 2];
  }
  return new Uint8Array(bytes.buffer);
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
    values.subarray(size * first, size * end) as Float32Array<ArrayBuffer>;
  const wind = geometry.wind.subarray(4 * first, 4 * end);
  return [
    ['POSITION', 'VEC3', slice(geometry.positions, 3)],
    ['NORMAL', 'VEC3', slice(geometry.normals, 3)],
    ['COLOR_0', 'VEC4', colourBytes(slice(geometry.colours, 3))],
    ['TEXCOORD_0', 'VEC2', slice(geometry.uvs, 2)],
    ['TEXCOORD_1', 'VEC2', pairsOf(wind, 0)],
    ['TEXCOORD_2', 'VEC2', pairsOf(wind, 2)],
  ];
}

export function primitivesOf({ geometry, materials }: PlantModel): PlantPrimitive[] {
  return geometry.groups.map(({ start, count }, group) => {
    const { first, end, indices } = ownIndices(geometry.indices.subarray(start, start + count));
    const attributes = attributesOf(geometry, first, end);
    if (materials[group].maps) attributes.push(['TANGENT', 'VEC4', tangentsOf(geometry, indices, first, end)]);
    return { material: materials[group], indices, attributes };
  });
}
