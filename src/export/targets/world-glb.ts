// world.glb: the ground, the water and the plants in one file.
import type { Document, Mesh, Node } from '@gltf-transform/core';
import { EXTMeshGPUInstancing } from '@gltf-transform/extensions';
import type { Codecs } from '../../core/host.js';
import { cos, RADIANS_PER_DEGREE, sin } from '../../core/maths.js';
import { wholeOf } from '../../formats/raster.js';
import type { Lod, Season } from '../../plants/options.js';
import type { Rivers } from '../../water/rivers.js';
import { Draper } from './draper.js';
import { type EngineAxes, metricAxes } from './engine-axes.js';
import { addAccessor, createDocument, encodeGlb } from './glb.js';
import type { GroundGlb } from './ground-glb.js';
import { addGround, type MeshOrder } from './ground-mesh.js';
import type { Group } from './grouping.js';
import { addPlantMeshes } from './plant-meshes.js';
import type { Spots } from './surface.js';
import type { TargetPlants } from './target-plants.js';
import type { WaterLook } from './water-look.js';
import { addWater } from './water-mesh.js';

export interface WorldOrder extends MeshOrder {
  readonly pools: readonly Float32Array[];
  readonly rivers: Rivers;
  readonly waterLook: WaterLook;
  readonly flora: TargetPlants;
  readonly season: Season;
  readonly options: { plants: number; detail: number; instancing: boolean; compression: boolean };
  readonly credits: readonly string[];
}

export interface WorldGlb extends GroundGlb {
  /** The instances that it holds, and whether its limit left any out. */
  readonly placed: number;
  readonly isThinned: boolean;
}

export const FRAME: EngineAxes = metricAxes(
  'X east, Y up, Z south; the origin is the south-west corner',
  1,
  (x, y, z) => [x, z, 0 - y],
);

function rotationOf(yaw: number): [number, number, number, number] {
  return [0, sin((yaw * RADIANS_PER_DEGREE) / 2), 0, cos((yaw * RADIANS_PER_DEGREE) / 2)];
}

/** The share of each plant that fits. Rare classes stay whole, and the rest split what is left of `most` evenly. */
export function sharesWithin(plants: readonly { class: string; count: number }[], most: number): number[] {
  const totals = new Map<string, number>();
  for (const plant of plants) totals.set(plant.class, (totals.get(plant.class) ?? 0) + plant.count);
  const shares = new Map<string, number>();
  // Trees make the picture, so they count as several classes.
  const weightOf = (name: string): number => (name === 'trees' ? 8 : 1);
  const classes = [...totals].sort(([a, first], [b, second]) => first / weightOf(a) - second / weightOf(b));
  let [left, weights] = [most, classes.reduce((sum, [name]) => sum + weightOf(name), 0)];
  for (const [name, total] of classes) {
    const kept = Math.min(total, (left * weightOf(name)) / weights);
    shares.set(name, total > 0 ? kept / total : 1);
    [left, weights] = [left - kept, weights - weightOf(name)];
  }
  return plants.map((plant) => shares.get(plant.class) as number);
}

function instancedNode(document: Document, flora: TargetPlants, { x, y, z }: Spots, { first, count }: Group): Node {
  const [places, turns, scales] = [3, 4, 3].map((size) => new Float32Array(size * count));
  for (let i = 0, from = first; i < count; i++, from++) {
    places.set(FRAME.place(x[from], y[from], z[from]), 3 * i);
    turns.set(rotationOf(flora.yaw[from]), 4 * i);
    scales.fill(flora.scale[from], 3 * i, 3 * i + 3);
  }
  const batch = document
    .createExtension(EXTMeshGPUInstancing)
    .createInstancedMesh()
    .setAttribute('TRANSLATION', addAccessor(document, 'VEC3', places))
    .setAttribute('ROTATION', addAccessor(document, 'VEC4', turns))
    .setAttribute('SCALE', addAccessor(document, 'VEC3', scales));
  return document.createNode().setExtension(EXTMeshGPUInstancing.EXTENSION_NAME, batch);
}

/** A node for each cell that holds plants. A mere name becomes an empty node. */
async function addPlants(
  document: Document,
  { flora, options, season }: WorldOrder,
  spots: Spots,
  codecs: Codecs,
): Promise<Pick<WorldGlb, 'placed' | 'isThinned'> & { cells: Node[] }> {
  const { instancing, detail, plants: most } = options;
  const shares = sharesWithin(flora.plants, instancing ? Infinity : most);
  const owed = flora.plants.map(() => 0);
  const meshes: Mesh[][][] = [];
  const meshOf = async ({ plant, variant }: Group): Promise<Mesh | undefined> => {
    const { id, model, variants } = flora.plants[plant];
    const order = model ? { id, model } : { id, variants, season, lods: [detail as Lod] };
    meshes[plant] ??= await addPlantMeshes(document, order, codecs);
    return meshes[plant][variant]?.[0];
  };
  const cells = new Map<string, Node>();
  let placed = 0;
  for (const group of flora.groups) {
    const { id, name, kind } = flora.plants[group.plant];
    const chosen = [];
    for (let i = group.first; i < group.first + group.count; i++) {
      owed[group.plant] += shares[group.plant];
      if (owed[group.plant] < 1) continue;
      owed[group.plant]--;
      chosen.push(i);
    }
    const mesh = chosen.length > 0 ? await meshOf(group) : undefined;
    if (chosen.length === 0 || (!mesh && kind !== 'external')) continue;
    const key = `plants_${group.cell.join('_')}`;
    const cell = cells.get(key) ?? document.createNode(key);
    cells.set(key, cell);
    placed += chosen.length;
    if (instancing && mesh) {
      cell.addChild(instancedNode(document, flora, spots, group).setName(`${id}_${group.first}`).setMesh(mesh));
      continue;
    }
    for (const i of chosen) {
      const node = document
        .createNode(`${id}_${i}`)
        .setTranslation(FRAME.place(spots.x[i], spots.y[i], spots.z[i]))
        .setRotation(rotationOf(flora.yaw[i]))
        .setScale([flora.scale[i], flora.scale[i], flora.scale[i]]);
      cell.addChild(mesh ? node.setMesh(mesh) : node.setExtras({ asset: name }));
    }
  }
  return { cells: [...cells.values()], placed, isThinned: shares.some((share) => share < 1) };
}

export async function worldGlb(order: WorldOrder, codecs: Codecs): Promise<WorldGlb> {
  const { targetGrid, rivers, flora, pools } = order;
  const document = createDocument(order.credits);
  const { nodes: ground, surface, triangles } = addGround(document, order, codecs);
  const draper = new Draper(rivers, flora, targetGrid).add(wholeOf(targetGrid), surface, pools);
  const { cells, ...census } = await addPlants(document, order, draper.instances, codecs);
  const groups = Object.entries({ ground, water: addWater(document, draper, order.waterLook), plants: cells })
    .filter(([, nodes]) => nodes.length > 0)
    .map(([name, nodes]) => nodes.reduce((group, node) => group.addChild(node), document.createNode(name)));
  const glb = await encodeGlb(document, groups, order.options.compression);
  return { glb, triangles, ...census, ...draper.result() };
}
