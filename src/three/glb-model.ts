import { type BufferGeometry, Color, type Material, Mesh, type MeshStandardMaterial, Texture, Vector3 } from 'three';
import { GLTFLoader, type GLTFLoaderPlugin, type GLTFParser } from 'three/addons/loaders/GLTFLoader.js';
import { allocateGeometry, type PlantGeometry } from '../plants/mesh/buffers.js';
import { type PlantModel, sizeOfPlant } from '../plants/model.js';
import type { PlantMaterial } from '../plants/textures.js';

const TEXTURE_SIDE = 512;
const WHITE = { width: 1, height: 1, pixels: Uint8Array.of(255, 255, 255, 255) };

/** Decodes pictures from the file's own bytes. The loader would fetch them by URL, which a strict page forbids. */
function ownPictures(parser: GLTFParser): GLTFLoaderPlugin {
  return {
    name: 'own pictures',
    async loadTexture(index: number): Promise<Texture> {
      const { bufferView } = parser.json.images?.[parser.json.textures[index].source] ?? {};
      if (bufferView === undefined) return new Texture();
      return new Texture(await createImageBitmap(new Blob([await parser.getDependency('bufferView', bufferView)])));
    },
  };
}

function pixelsOf(picture: unknown): PlantMaterial['texture'] {
  const context = picture ? new OffscreenCanvas(TEXTURE_SIDE, TEXTURE_SIDE).getContext('2d') : null;
  if (!context) return WHITE;
  context.drawImage(picture as ImageBitmap, 0, 0, TEXTURE_SIDE, TEXTURE_SIDE);
  const { width, height, data } = context.getImageData(0, 0, TEXTURE_SIDE, TEXTURE_SIDE);
  return { width, height, pixels: new Uint8Array(data.buffer) };
}

/** All the meshes in one set of arrays, with a group for each material. */
function joined(byMaterial: Map<Material, Mesh[]>, isCutOut: (material: Material) => boolean): PlantGeometry {
  const indicesIn = ({ index, attributes }: BufferGeometry): number => index?.count ?? attributes.position.count;
  let end = 0;
  const groups = [...byMaterial].map(([material, meshes]) => {
    const count = meshes.reduce((sum, { geometry }) => sum + indicesIn(geometry), 0);
    end += count;
    return { material: Number(isCutOut(material)), start: end - count, count };
  });
  const meshes = [...byMaterial.values()].flat();
  const whole = allocateGeometry(
    meshes.reduce((sum, { geometry }) => sum + geometry.attributes.position.count, 0),
    groups,
  );
  let [first, next] = [0, 0];
  const [point, tint] = [new Vector3(), new Color()];
  for (const { geometry, matrixWorld, material } of meshes) {
    if (!geometry.hasAttribute('normal')) geometry.computeVertexNormals();
    const { position, normal, uv, color } = geometry.attributes;
    for (let i = 0; i < indicesIn(geometry); i++) whole.indices[next++] = first + (geometry.index?.getX(i) ?? i);
    for (let i = 0; i < position.count; i++, first++) {
      point
        .fromBufferAttribute(position, i)
        .applyMatrix4(matrixWorld)
        .toArray(whole.positions, 3 * first);
      point
        .fromBufferAttribute(normal, i)
        .transformDirection(matrixWorld)
        .toArray(whole.normals, 3 * first);
      if (uv) whole.uvs.set([uv.getX(i), uv.getY(i)], 2 * first);
      if (color) tint.fromBufferAttribute(color, i);
      else tint.setScalar(1);
      tint.multiply((material as MeshStandardMaterial).color).toArray(whole.colours, 3 * first);
    }
  }
  return whole;
}

/** A GLB file's shape, base colours and cut-outs, in the form of a plant that does not sway. */
export async function modelOfGlb(name: string, bytes: Uint8Array): Promise<PlantModel> {
  const { scene } = await new GLTFLoader().register(ownPictures).parseAsync(bytes.slice().buffer, '');
  const byMaterial = new Map<Material, Mesh[]>();
  scene.updateMatrixWorld(true);
  scene.traverse((mesh) => {
    if (mesh instanceof Mesh) byMaterial.set(mesh.material, [...(byMaterial.get(mesh.material) ?? []), mesh]);
  });
  if (byMaterial.size === 0) throw new Error('it has no triangles');
  const isCutOut = ({ alphaTest, transparent }: Material): boolean => alphaTest > 0 || transparent;
  const geometry = joined(byMaterial, isCutOut);
  const materials = [...byMaterial.keys()].map((material): PlantMaterial => {
    const [cutout, texture] = [isCutOut(material), pixelsOf((material as MeshStandardMaterial).map?.image)];
    return { name: cutout ? 'foliage' : 'stone', texture, cutout, twoSided: true, crownNormals: false, roughness: 1 };
  });
  return { name, geometry, materials, ...sizeOfPlant(geometry) };
}
