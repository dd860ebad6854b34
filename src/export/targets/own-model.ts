// Engines scatter single meshes, so a user's model becomes one: its nodes' transforms are baked into its vertices.
import {
  type Accessor,
  type Document,
  type Material,
  type Mesh,
  Primitive,
  type Texture,
  WebIO,
} from '@gltf-transform/core';
import { ALL_EXTENSIONS, KHRTextureTransform, type Transform } from '@gltf-transform/extensions';
import { InputError, messageOf } from '../../core/errors.js';
import { cos, hypot, sin } from '../../core/maths.js';
import { addAccessor, addPrimitive } from './glb.js';

type Triple = readonly number[];
const TEXTURES = ['BaseColor', 'Normal', 'MetallicRoughness', 'Occlusion', 'Emissive'] as const;

function cross(a: Triple, b: Triple): number[] {
  return [0, 1, 2].map((i) => a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]);
}

function combine(axes: readonly Triple[], [x, y, z]: Triple): number[] {
  return [0, 1, 2].map((i) => axes[0][i] * x + axes[1][i] * y + axes[2][i] * z);
}

function floatsOf(
  accessor: Accessor,
  size: number,
  change: (value: number[]) => number[] = (value) => value,
): Float32Array {
  const floats = new Float32Array(size * accessor.getCount());
  for (let i = 0; i < accessor.getCount(); i++) floats.set(change(accessor.getElement(i, [])).slice(0, size), size * i);
  return floats;
}

/** The coordinates that its colour texture is read at. Compressed models rescale theirs with a texture transform. */
function uvsOf(source: Primitive): Float32Array | null {
  const info = source.getMaterial()?.getBaseColorTextureInfo();
  const transform = info?.getExtension<Transform>(KHRTextureTransform.EXTENSION_NAME);
  const uvs = source.getAttribute(`TEXCOORD_${transform?.getTexCoord() ?? info?.getTexCoord() ?? 0}`);
  if (!uvs || !transform) return uvs && floatsOf(uvs, 2);
  const [offset, scale] = [transform.getOffset(), transform.getScale()];
  const [sine, cosine] = [sin(transform.getRotation()), cos(transform.getRotation())];
  return floatsOf(uvs, 2, ([u, v]) => [
    offset[0] + cosine * scale[0] * u + sine * scale[1] * v,
    offset[1] - sine * scale[0] * u + cosine * scale[1] * v,
  ]);
}

function bake(document: Document, source: Primitive, matrix: readonly number[]): Primitive {
  const axes = [0, 4, 8].map((at) => matrix.slice(at, at + 3));
  const duals = [0, 1, 2].map((i) => cross(axes[(i + 1) % 3], axes[(i + 2) % 3]));
  const handedness = Math.sign(duals[0].reduce((sum, value, i) => sum + value * axes[0][i], 0));
  const [positions, normals, colours] = ['POSITION', 'NORMAL', 'COLOR_0'].map((name) => source.getAttribute(name));
  const uvs = uvsOf(source);
  const count = positions?.getCount() ?? 0;
  const indices = Array.from<number>(source.getIndices()?.getArray() ?? new Uint32Array(count).map((_, i) => i));
  const turnNormal = (normal: number[]): number[] => {
    const [x, y, z] = combine(duals, normal);
    return hypot(x, y, z) > 0 ? [x, y, z].map((value) => (handedness * value) / hypot(x, y, z)) : [0, 1, 0];
  };
  const attributes = {
    POSITION: floatsOf(positions as Accessor, 3, (at) => combine(axes, at).map((value, i) => value + matrix[12 + i])),
    ...(normals && { NORMAL: floatsOf(normals, 3, turnNormal) }),
    ...(uvs && { TEXCOORD_0: uvs }),
  };
  const primitive = addPrimitive(document, attributes, handedness < 0 ? indices.reverse() : indices);
  return primitive.setAttribute('COLOR_0', colours && addAccessor(document, 'VEC3', floatsOf(colours, 3)));
}

function copyMaterial(document: Document, source: Material, name: string, copies: Map<Texture, Texture>): Material {
  const material = document
    .createMaterial(name)
    .setBaseColorFactor(source.getBaseColorFactor())
    .setEmissiveFactor(source.getEmissiveFactor())
    .setMetallicFactor(source.getMetallicFactor())
    .setRoughnessFactor(source.getRoughnessFactor())
    .setAlphaMode(source.getAlphaMode())
    .setAlphaCutoff(source.getAlphaCutoff())
    .setDoubleSided(source.getDoubleSided());
  for (const slot of TEXTURES) {
    const texture = source[`get${slot}Texture`]();
    if (!texture || !['image/png', 'image/jpeg'].includes(texture.getMimeType())) continue;
    const copy = copies.get(texture) ?? document.createTexture(`${name}_${slot}`);
    copies.set(texture, copy.setMimeType(texture.getMimeType()).setImage(texture.getImage()));
    material[`set${slot}Texture`](copy);
  }
  return material;
}

export async function addOwnModel(document: Document, glb: Uint8Array, name: string): Promise<Mesh> {
  const { MeshoptDecoder } = await import('meshoptimizer/decoder');
  await MeshoptDecoder.ready;
  const io = new WebIO().registerExtensions(ALL_EXTENSIONS).registerDependencies({ 'meshopt.decoder': MeshoptDecoder });
  const read = await io.readBinary(glb.slice()).catch((error) => {
    throw new InputError(`its model cannot be read (${messageOf(error)}). Export it again without Draco compression.`);
  });
  const mesh = document.createMesh(name);
  const [materials, textures] = [new Map<Material, Material>(), new Map<Texture, Texture>()];
  (read.getRoot().getDefaultScene() ?? read.getRoot().listScenes()[0])?.traverse((node) => {
    for (const source of node.getMesh()?.listPrimitives() ?? []) {
      if (source.getMode() !== Primitive.Mode.TRIANGLES || !source.getAttribute('POSITION')) continue;
      const own = source.getMaterial();
      if (own && !materials.has(own))
        materials.set(own, copyMaterial(document, own, `${name}_m${materials.size}`, textures));
      mesh.addPrimitive(bake(document, source, node.getWorldMatrix()).setMaterial((own && materials.get(own)) ?? null));
    }
  });
  if (mesh.listPrimitives().length === 0) throw new InputError('its model has no triangles.');
  return mesh;
}
