// ground.glb: the mesh of a tile, or of Godot's whole grid.
import type { Codecs } from '../../core/host.js';
import { wholeOf } from '../../formats/raster.js';
import type { Rivers } from '../../water/rivers.js';
import { type Draped, Draper } from './draper.js';
import { createDocument, encodeGlb } from './glb.js';
import { addGround, type GroundMesh, type MeshOrder } from './ground-mesh.js';
import type { Grouped } from './grouping.js';

interface FileOrder extends MeshOrder {
  /** Of the south-west corner, in the target's frame. */
  readonly position: [number, number, number];
  readonly hasCollision: boolean;
  readonly credits?: readonly string[];
}

export interface GroundOrder extends FileOrder {
  readonly pools: readonly Float32Array[];
  readonly rivers: Rivers;
  readonly flora: Grouped;
}

export interface GroundGlb extends Draped {
  readonly glb: Uint8Array;
  readonly triangles: number;
}

export async function groundGlb(
  order: FileOrder,
  codecs: Codecs,
): Promise<Omit<GroundMesh, 'nodes'> & { glb: Uint8Array }> {
  const document = createDocument(order.credits);
  const { nodes, surface, triangles } = addGround(document, order, codecs);
  for (const node of nodes) {
    node.setTranslation(order.position);
    // Godot gives a node with this suffix a collision shape.
    if (order.hasCollision) node.setName(`${node.getName()}-col`);
  }
  return { glb: await encodeGlb(document, nodes), surface, triangles };
}

export async function dressedGroundGlb(order: GroundOrder, codecs: Codecs): Promise<GroundGlb> {
  const { targetGrid, rivers, flora, pools } = order;
  const { glb, surface, triangles } = await groundGlb(order, codecs);
  return { glb, triangles, ...new Draper(rivers, flora, targetGrid).add(wholeOf(targetGrid), surface, pools).result() };
}
