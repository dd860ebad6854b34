import { windowOver } from '../../core/window.js';
import { writeOutput } from '../output.js';
import { askedResolution, type Delivery, noteResize } from './delivery.js';
import { frameOf } from './frames.js';
import { createDocument, encodeGlb } from './glb.js';
import { MAX_MESH_SAMPLES } from './ground-mesh.js';
import { writeInstances } from './instance-files.js';
import { writeKit } from './kit.js';
import { defaultError } from './mesh-error.js';
import { worldGlbJob } from './mesh-jobs.js';
import { extentOf, type Sheet, wholeOf } from './sheet.js';
import { writeSheet } from './sheet-files.js';
import { MOST_TILE_CELLS, noteTileSize, type Tiled, writeTiled } from './tiled.js';
import { addHorizon, HORIZON_REACH } from './water-mesh.js';

type Written = Omit<Tiled, 'parts'> & { readonly placed?: number };

const FRAME = frameOf('gltf', [0, 0]);
const SIZE_RULE = 'a larger mesh would not open in an editor';

async function writeWhole(delivery: Delivery, sheet: Sheet, error: number): Promise<Written> {
  const { plan, terrain, stock, session, output } = delivery;
  const { flora, waterLook } = stock;
  const { season, targets } = plan.recipe;
  const { metres, colour, pools } = await writeSheet(delivery, sheet, wholeOf(sheet), { metres: true, colour: true });
  const ground = { sheet, metres, colour, error, pools, rivers: terrain.waters.rivers, waterLook };
  const [{ glb, triangles, placed, isThinned, water, z }] = await Promise.all([
    session.pool.run(worldGlbJob, { ...ground, flora, season, options: targets.gltf, credits: plan.credits }),
    stock.assets(),
  ]);
  if (isThinned) {
    session.warn(
      `gltf: world.glb holds ${placed} of the ${z.length} instances, so that editors can open it. Raise targets.gltf.plants, or set targets.gltf.instancing for all.`,
    );
  }
  await writeOutput(output, 'world.glb', glb);
  await writeInstances(output, { ...flora, z }, FRAME);
  // In world.glb it would shrink the land to a speck in any viewer that frames the whole file.
  const document = createDocument();
  const horizon = addHorizon(document, waterLook);
  if (horizon.length > 0) await writeOutput(output, 'horizon.glb', await encodeGlb(document, horizon));
  return { folders: [''], triangles, water, placed };
}

export async function writeGltf(delivery: Delivery): Promise<void> {
  const { plan, tiler } = delivery;
  const samples = Math.min(askedResolution(delivery), tiler ? Infinity : MAX_MESH_SAMPLES);
  noteResize(delivery, samples, SIZE_RULE);
  const { columns, rows, spacing } = windowOver(delivery.size, samples);
  const sheet: Sheet = { columns, rows, spacing: [spacing, spacing] };
  const error = plan.recipe.targets.gltf.error ?? defaultError(spacing);
  const cells = Math.min(tiler?.cells ?? 0, MOST_TILE_CELLS);
  if (tiler) noteTileSize(delivery, tiler, cells, SIZE_RULE);
  const written: Written = await (tiler
    ? writeTiled(delivery, tiler, sheet, [cells, cells], error)
    : writeWhole(delivery, sheet, error));
  const { folders, triangles, water, placed = 0 } = written;
  await writeKit(
    { ...delivery, size: extentOf(sheet) },
    FRAME,
    water,
    { folders, samples: [columns, rows], spacing, error, triangles, placed },
    { error, triangles, placed, farthest: Math.ceil((2 + HORIZON_REACH) * Math.max(...delivery.size)) },
  );
}
