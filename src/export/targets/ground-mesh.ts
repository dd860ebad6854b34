import type { Document, Material, Node } from '@gltf-transform/core';
import { KHRMaterialsSpecular } from '@gltf-transform/extensions';
import type { Grid } from '../../core/grid.js';
import type { Codecs } from '../../core/host.js';
import { hypot } from '../../core/maths.js';
import { joinBytes } from '../../core/portable-codecs.js';
import { COLOUR, encodePng, GREY, pngHead, pngTail } from '../../formats/png-writer.js';
import { AdaptiveMesh, type MeshChunk } from './adaptive-mesh.js';
import { addPrimitive, smoothAndClamp } from './glb.js';
import type { Rasters } from './grid-files.js';
import { bakeNormals, type VertexSlopes, vertexSlopes } from './ground-normals.js';
import type { Surface } from './surface.js';
import type { TargetGrid } from './target-grid.js';

/** A larger mesh would not open in an editor. */
export const MAX_MESH_SAMPLES: number = 4097;
const CHUNK_CELLS = 256;

export interface MeshOrder extends Pick<Rasters, 'metres' | 'colour' | 'roughness'> {
  readonly targetGrid: TargetGrid;
  /** The most that the mesh may miss a sample by, in metres. */
  readonly error: number;
  /** A tile keeps every sample of its rim, so that it meets its neighbours. */
  readonly isTile?: boolean;
}

export interface GroundMesh {
  readonly nodes: Node[];
  readonly surface: Surface;
  readonly triangles: number;
}

function addMaterial(
  document: Document,
  colour: Uint8Array,
  normal: Uint8Array,
  roughness: Uint8Array | null,
): Material {
  const [base, bumps, rough] = Object.entries({ colour, normal, roughness }).map(
    ([name, png]) => png && document.createTexture(`ground_${name}`).setMimeType('image/png').setImage(png),
  );
  // Seen at a low angle, a whole landscape would otherwise have a grey sheen.
  const matt = document.createExtension(KHRMaterialsSpecular).createSpecular().setSpecularFactor(0.1);
  const material = document
    .createMaterial('ground')
    .setBaseColorTexture(base)
    .setNormalTexture(bumps)
    .setMetallicFactor(0)
    .setMetallicRoughnessTexture(rough)
    .setRoughnessFactor(rough ? 1 : 0.95)
    .setExtension(KHRMaterialsSpecular.EXTENSION_NAME, matt);
  smoothAndClamp(material.getBaseColorTextureInfo());
  smoothAndClamp(material.getNormalTextureInfo());
  if (rough) smoothAndClamp(material.getMetallicRoughnessTextureInfo());
  return material;
}

function attributesOf(
  { columns, rows, data }: Grid,
  spacing: number,
  { samples }: MeshChunk,
  [east, south]: VertexSlopes,
): Parameters<typeof addPrimitive>[1] {
  const [POSITION, NORMAL, TANGENT, TEXCOORD_0] = [3, 3, 4, 2].map((size) => new Float32Array(size * samples.length));
  for (let i = 0; i < samples.length; i++) {
    const sample = samples[i];
    const column = sample % columns;
    const row = (sample - column) / columns;
    const length = hypot(east[sample], 1, south[sample]);
    const level = hypot(east[sample], 1);
    POSITION[3 * i] = column * spacing;
    POSITION[3 * i + 1] = data[sample];
    POSITION[3 * i + 2] = (row - rows + 1) * spacing;
    NORMAL[3 * i] = -east[sample] / length;
    NORMAL[3 * i + 1] = 1 / length;
    NORMAL[3 * i + 2] = -south[sample] / length;
    TANGENT[4 * i] = 1 / level;
    TANGENT[4 * i + 1] = east[sample] / level;
    TANGENT[4 * i + 3] = 1;
    TEXCOORD_0[2 * i] = (column + 0.5) / columns;
    TEXCOORD_0[2 * i + 1] = (row + 0.5) / rows;
  }
  return { POSITION, NORMAL, TANGENT, TEXCOORD_0 };
}

/** A node for each chunk of a grid with square cells, all under one colour texture and one normal texture. */
export function addGround(
  document: Document,
  { targetGrid, metres, colour, roughness, error, isTile }: MeshOrder,
  codecs: Codecs,
): GroundMesh {
  const { columns, rows } = targetGrid;
  const [spacing] = targetGrid.spacing;
  const grid = { columns, rows, data: metres };
  const mesh = new AdaptiveMesh(grid, error, CHUNK_CELLS, isTile);
  const chunks = mesh.chunks();
  const slopes = vertexSlopes(grid, spacing, chunks);
  const layout = { columns, rows, ...COLOUR };
  const joined = (strips: typeof colour, format: typeof COLOUR | typeof GREY): Uint8Array =>
    joinBytes([pngHead({ columns, rows, ...format }), ...strips.map(({ bytes }) => bytes), pngTail(strips)]);
  const material = addMaterial(
    document,
    joined(colour, COLOUR),
    encodePng(bakeNormals(grid, spacing, chunks, slopes), layout, codecs),
    roughness.length > 0 ? joined(roughness, GREY) : null,
  );
  const nodes = chunks.map((chunk) => {
    const name = `ground_x${chunk.column}_y${chunk.row}`;
    const primitive = addPrimitive(document, attributesOf(grid, spacing, chunk, slopes), chunk.indices);
    return document.createNode(name).setMesh(document.createMesh(name).addPrimitive(primitive.setMaterial(material)));
  });
  const triangles = chunks.reduce((sum, { indices }) => sum + indices.length / 3, 0);
  return { nodes, triangles, surface: (column, row) => mesh.heightAt(column, row) };
}
