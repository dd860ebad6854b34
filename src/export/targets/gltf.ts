import type { Document, Mesh, Node } from '@gltf-transform/core';
import { EXTMeshGPUInstancing } from '@gltf-transform/extensions';
import { cos, RADIANS_PER_DEGREE, sin } from '../../core/maths.js';
import { windowOver } from '../../core/window.js';
import type { Lod } from '../../plants/options.js';
import { writeOutput } from '../output.js';
import { askedResolution, type Delivery, noteResize } from './delivery.js';
import type { Flora } from './flora.js';
import { frameOf } from './frames.js';
import { addAccessor, createDocument, encodeGlb } from './glb.js';
import { addGround, defaultError, MAX_MESH_SAMPLES } from './ground-mesh.js';
import type { Group } from './grouping.js';
import { writeInstances } from './instance-files.js';
import { Dressing, writeKit } from './kit.js';
import { addPlantMeshes } from './plant-meshes.js';
import { extentOf, type Sheet, wholeOf } from './sheet.js';
import { writeSheet } from './sheet-files.js';
import type { Spots } from './surface.js';
import { MOST_TILE_CELLS, noteTileSize, type Tiled, writeTiled } from './tiled.js';
import { addWater } from './water-mesh.js';

const FRAME = frameOf('gltf', [0, 0]);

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

function instancedNode(document: Document, flora: Flora, { x, y, z }: Spots, { first, count }: Group): Node {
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

/** A node for each cell that holds its plants, and how many those are. A mere name becomes an empty node. */
async function addPlants(
  document: Document,
  { stock, plan, session }: Delivery,
  spots: Spots,
): Promise<[Node[], number]> {
  const { flora } = stock;
  const { instancing, detail, plants: most } = plan.recipe.targets.gltf;
  const shares = sharesWithin(flora.plants, instancing ? Infinity : most);
  const owed = flora.plants.map(() => 0);
  const meshes: Mesh[][][] = [];
  const meshOf = async ({ plant, variant }: Group): Promise<Mesh | undefined> => {
    const { id, model, variants } = flora.plants[plant];
    const order = model ? { id, model } : { id, variants, season: plan.recipe.season, lods: [detail as Lod] };
    meshes[plant] ??= await addPlantMeshes(document, order, session.host.codecs);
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
  if (shares.some((share) => share < 1)) {
    session.warn(
      `gltf: world.glb holds ${placed} of the ${spots.z.length} instances, so that editors can open it. Raise targets.gltf.plants, or set targets.gltf.instancing for all.`,
    );
  }
  return [[...cells.values()], placed];
}

async function writeWhole(
  delivery: Delivery,
  sheet: Sheet,
  error: number,
): Promise<Omit<Tiled, 'parts'> & { placed?: number }> {
  const { plan, session, output } = delivery;
  const rasters = await writeSheet(delivery, sheet, wholeOf(sheet), { metres: true, colour: true });
  await delivery.stock.start();
  const document = createDocument(plan.credits);
  const ground = addGround(document, sheet, rasters, session.host.codecs, error);
  const dressing = new Dressing(delivery, sheet, sheet.spacing[0]).add(wholeOf(sheet), ground.surface, rasters.pools);
  const [plants, placed] = await addPlants(document, delivery, dressing.instances);
  const groups = Object.entries({ ground: ground.nodes, water: addWater(document, dressing), plants })
    .filter(([, nodes]) => nodes.length > 0)
    .map(([name, nodes]) => nodes.reduce((group, node) => group.addChild(node), document.createNode(name)));
  await writeOutput(output, 'world.glb', await encodeGlb(document, groups, plan.recipe.targets.gltf.compression));
  await writeInstances(output, dressing.instances, FRAME);
  return { folders: [''], triangles: ground.triangles, water: dressing, placed };
}

export async function writeGltf(delivery: Delivery): Promise<void> {
  const { plan, tiler } = delivery;
  const samples = Math.min(askedResolution(delivery), tiler ? Infinity : MAX_MESH_SAMPLES);
  noteResize(delivery, samples, 'a larger mesh would not open in an editor');
  const { columns, rows, spacing } = windowOver(delivery.size, samples);
  const sheet: Sheet = { columns, rows, spacing: [spacing, spacing] };
  const error = plan.recipe.targets.gltf.error ?? defaultError(spacing);
  const cells = Math.min(tiler?.cells ?? 0, MOST_TILE_CELLS);
  if (tiler) noteTileSize(delivery, tiler, cells, 'a larger mesh would not open in an editor');
  const written: Awaited<ReturnType<typeof writeWhole>> = await (tiler
    ? writeTiled(delivery, tiler, sheet, [cells, cells], error)
    : writeWhole(delivery, sheet, error));
  const { folders, triangles, water, placed = 0 } = written;
  await writeKit(
    { ...delivery, size: extentOf(sheet) },
    FRAME,
    water,
    { folders, samples: [columns, rows], spacing, error, triangles, placed },
    { error, triangles, placed, farthest: Math.ceil(3 * Math.max(...delivery.size)) },
  );
}
