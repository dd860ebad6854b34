import { type Accessor, Document, type Node, type Primitive, TextureInfo, WebIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS, EXTMeshoptCompression } from '@gltf-transform/extensions';
import { VERSION } from '../../core/generated/release.js';

const TYPES = { POSITION: 'VEC3', NORMAL: 'VEC3', TANGENT: 'VEC4', TEXCOORD_0: 'VEC2' } as const;

export function createDocument(credits: readonly string[] = []): Document {
  const document = new Document();
  const asset = document.getRoot().getAsset();
  asset.generator = `verdure ${VERSION}`;
  if (credits.length > 0) asset.copyright = credits.join('; ');
  return document;
}

export function addAccessor(
  document: Document,
  type: ReturnType<Accessor['getType']>,
  values: Float32Array | Uint16Array | Uint32Array,
): Accessor {
  const buffer = document.getRoot().listBuffers()[0] ?? document.createBuffer();
  return document
    .createAccessor()
    .setBuffer(buffer)
    .setType(type)
    .setArray(values as Float32Array<ArrayBuffer>);
}

export function addPrimitive(
  document: Document,
  attributes: Partial<Record<keyof typeof TYPES, Float32Array>> & { POSITION: Float32Array },
  indices: ArrayLike<number>,
): Primitive {
  const narrowest = attributes.POSITION.length / 3 < 0xffff ? new Uint16Array(indices) : new Uint32Array(indices);
  const primitive = document.createPrimitive().setIndices(addAccessor(document, 'SCALAR', narrowest));
  for (const [semantic, values] of Object.entries(attributes))
    primitive.setAttribute(semantic, addAccessor(document, TYPES[semantic as keyof typeof TYPES], values));
  return primitive;
}

/** For a picture that lies once over a mesh. */
export function smoothAndClamp(info: TextureInfo | null): void {
  info?.setMinFilter(TextureInfo.MinFilter.LINEAR_MIPMAP_LINEAR).setMagFilter(TextureInfo.MagFilter.LINEAR);
  info?.setWrapS(TextureInfo.WrapMode.CLAMP_TO_EDGE).setWrapT(TextureInfo.WrapMode.CLAMP_TO_EDGE);
}

/** A binary glTF file whose scene holds `nodes`. Compression loses nothing. */
export async function encodeGlb(
  document: Document,
  nodes: readonly Node[],
  compressed: boolean = false,
): Promise<Uint8Array> {
  const scene = document.createScene('world');
  for (const node of nodes) scene.addChild(node);
  document.getRoot().setDefaultScene(scene);
  const io = new WebIO().registerExtensions(ALL_EXTENSIONS);
  if (compressed) {
    const { MeshoptEncoder } = await import('meshoptimizer/encoder');
    await MeshoptEncoder.ready;
    io.registerDependencies({ 'meshopt.encoder': MeshoptEncoder });
    document.createExtension(EXTMeshoptCompression).setRequired(true);
  }
  return io.writeBinary(document);
}
