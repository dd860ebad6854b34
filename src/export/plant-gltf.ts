// glTF-Transform writes vertices number by number, which takes longer than growing them. This copies whole arrays.
import type { GLTF } from '@gltf-transform/core';
import type { Codecs } from '../core/host.js';
import { portableCodecs } from '../core/portable-codecs.js';
import { bytesOf, utf8, viewOf } from '../formats/bytes.js';
import type { PlantModel } from '../plants/model.js';
import { ALPHA_CUTOFF, type PlantMaterial, TRANSLUCENCY } from '../plants/textures.js';
import { COMPONENTS, type PlantPrimitive, pngsOf, primitivesOf, specularOf, TRANSMITTED } from './plant-primitives.js';

const GL = {
  UNSIGNED_BYTE: 5121,
  UNSIGNED_SHORT: 5123,
  UNSIGNED_INT: 5125,
  FLOAT: 5126,
  LINEAR: 9729,
  LINEAR_MIPMAP_LINEAR: 9987,
  REPEAT: 10497,
  CLAMP_TO_EDGE: 33071,
  ARRAY_BUFFER: 34962,
  ELEMENT_ARRAY_BUFFER: 34963,
} as const;
const [MAGIC, JSON_CHUNK, BINARY_CHUNK] = [0x46546c67, 0x4e4f534a, 0x004e4942];

function toWords(bytes: number): number {
  return 4 * Math.ceil(bytes / 4);
}

function boxOf(positions: Float32Array): { min: number[]; max: number[] } {
  const box = Float32Array.of(Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity);
  for (let at = 0; at < positions.length; at++) {
    if (positions[at] < box[at % 3]) box[at % 3] = positions[at];
    if (positions[at] > box[3 + (at % 3)]) box[3 + (at % 3)] = positions[at];
  }
  return { min: [...box.subarray(0, 3)], max: [...box.subarray(3)] };
}

/** Keeps a picture outside the GLB file, and gives its URI from there. `role` is such as "bark-normal". */
export type PictureStore = (role: string, png: Uint8Array) => string;

class PlantsFile {
  private readonly lists = {
    nodes: [] as GLTF.INode[],
    meshes: [] as GLTF.IMesh[],
    materials: [] as GLTF.IMaterial[],
    textures: [] as GLTF.ITexture[],
    samplers: [] as GLTF.ISampler[],
    images: [] as GLTF.IImage[],
    accessors: [] as GLTF.IAccessor[],
    bufferViews: [] as GLTF.IBufferView[],
  };
  private readonly materials: PlantMaterial[] = [];
  private readonly blocks: Uint8Array[] = [];
  private byteLength: number = 0;

  constructor(
    private readonly codecs: Codecs,
    private readonly store?: PictureStore,
  ) {}

  add(model: PlantModel): void {
    const { name } = model;
    const primitives = primitivesOf(model).map((primitive) => this.primitive(name, primitive));
    const mesh = primitives.length > 0 ? this.lists.meshes.push({ name, primitives }) - 1 : undefined;
    this.lists.nodes.push({ name, mesh });
  }

  encode(): Uint8Array {
    const { lists, byteLength } = this;
    const all = {
      ...lists,
      scenes: [{ name: lists.nodes[0]?.name, nodes: lists.nodes.length > 0 ? [...lists.nodes.keys()] : undefined }],
      buffers: byteLength > 0 ? [{ byteLength }] : [],
      extensionsUsed: [...new Set(lists.materials.flatMap(({ extensions = {} }) => Object.keys(extensions)))],
    };
    // glTF forbids empty lists.
    const used = Object.fromEntries(Object.entries(all).filter(([, list]) => list.length > 0));
    const json = utf8(JSON.stringify({ asset: { version: '2.0', generator: 'Verdure' }, scene: 0, ...used }));
    const jsonEnd = 20 + toWords(json.length);
    const file = new Uint8Array(jsonEnd + (byteLength > 0 ? 8 + byteLength : 0));
    const putWords = (at: number, ...words: number[]): void => {
      for (const [index, word] of words.entries()) viewOf(file).setUint32(at + 4 * index, word, true);
    };
    putWords(0, MAGIC, 2, file.length, jsonEnd - 20, JSON_CHUNK);
    file.fill(32, 20, jsonEnd).set(json, 20);
    if (byteLength > 0) putWords(jsonEnd, byteLength, BINARY_CHUNK);
    for (const [index, block] of this.blocks.entries())
      file.set(block, jsonEnd + 8 + (lists.bufferViews[index].byteOffset ?? 0));
    return file;
  }

  private view(values: ArrayBufferView, target?: number): number {
    const view = { buffer: 0, byteOffset: this.byteLength, byteLength: values.byteLength, target };
    this.blocks.push(bytesOf(values));
    this.byteLength += toWords(values.byteLength);
    return this.lists.bufferViews.push(view) - 1;
  }

  private primitive(plant: string, { material, indices, attributes }: PlantPrimitive): GLTF.IMeshPrimitive {
    const accessor = (definition: GLTF.IAccessor): number => this.lists.accessors.push(definition) - 1;
    const named = attributes.map(([semantic, type, values]) => [
      semantic,
      accessor({
        bufferView: this.view(values, GL.ARRAY_BUFFER),
        componentType:
          values instanceof Float32Array
            ? GL.FLOAT
            : values instanceof Uint16Array
              ? GL.UNSIGNED_SHORT
              : GL.UNSIGNED_BYTE,
        normalized: !(values instanceof Float32Array) || undefined,
        type,
        count: values.length / COMPONENTS[type],
        ...(semantic === 'POSITION' && boxOf(values as Float32Array)),
      }),
    ]);
    return {
      attributes: Object.fromEntries(named),
      indices: accessor({
        bufferView: this.view(indices, GL.ELEMENT_ARRAY_BUFFER),
        componentType: indices instanceof Uint16Array ? GL.UNSIGNED_SHORT : GL.UNSIGNED_INT,
        type: 'SCALAR',
        count: indices.length,
      }),
      material: this.material(plant, material),
    };
  }

  /** Each material has the sampler of its own index. */
  private material(plant: string, source: PlantMaterial): number {
    if (this.materials.includes(source)) return this.materials.indexOf(source);
    const index = this.materials.push(source) - 1;
    const wrap = source.cutout ? GL.CLAMP_TO_EDGE : GL.REPEAT;
    this.lists.samplers.push({ magFilter: GL.LINEAR, minFilter: GL.LINEAR_MIPMAP_LINEAR, wrapS: wrap, wrapT: wrap });
    const texture = (role: string, png: Uint8Array): GLTF.ITextureInfo => {
      const place = this.store ? { uri: this.store(role, png) } : { bufferView: this.view(png) };
      const image = this.lists.images.push({ name: `${plant}-${role}`, mimeType: 'image/png', ...place }) - 1;
      return { index: this.lists.textures.push({ source: image, sampler: index }) - 1 };
    };
    const pngs = pngsOf(source, this.codecs);
    const colour = texture(source.name, pngs.colour);
    const [normal, surface] = (['normal', 'surface'] as const).map(
      (map) => pngs[map] && texture(`${source.name}-${map}`, pngs[map]),
    );
    const specularFactor = specularOf(source);
    const extensions = {
      ...(specularFactor !== undefined && { KHR_materials_specular: { specularFactor } }),
      ...(source.name === 'foliage' && {
        KHR_materials_diffuse_transmission: {
          diffuseTransmissionFactor: TRANSLUCENCY,
          diffuseTransmissionTexture: surface,
          diffuseTransmissionColorFactor: TRANSMITTED,
          diffuseTransmissionColorTexture: colour,
        },
      }),
    };
    this.lists.materials.push({
      name: `${plant}-${source.name}`,
      pbrMetallicRoughness: {
        baseColorTexture: colour,
        metallicFactor: 0,
        roughnessFactor: surface ? 1 : source.roughness,
        metallicRoughnessTexture: surface,
      },
      normalTexture: normal,
      occlusionTexture: surface,
      ...(source.cutout && { alphaMode: 'MASK', alphaCutoff: ALPHA_CUTOFF, doubleSided: source.twoSided }),
      ...(Object.keys(extensions).length > 0 && { extensions }),
    });
    return index;
  }
}

/** A binary glTF file with a node for each plant. Their textures are inside it, unless there is a `store` for them. */
export function plantsToGlb(
  models: readonly PlantModel[],
  codecs: Codecs = portableCodecs,
  store?: PictureStore,
): Uint8Array {
  const file = new PlantsFile(codecs, store);
  for (const model of models) file.add(model);
  return file.encode();
}
