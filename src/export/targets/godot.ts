import { windowOver } from '../../core/window.js';
import { bytesOf } from '../../formats/bytes.js';
import { writeOutput } from '../output.js';
import { askedResolution, type Delivery, nearest, noteResize, noteStep } from './delivery.js';
import { frameOf } from './frames.js';
import { createDocument, encodeGlb } from './glb.js';
import { addGround, defaultError, MAX_MESH_SAMPLES } from './ground-mesh.js';
import { instanceBytes, writeInstances } from './instance-files.js';
import { Dressing, writeKit } from './kit.js';
import { extentOf, type Sheet, wholeOf } from './sheet.js';
import { writeSheet } from './sheet-files.js';
import { decodedSurface, fitted, seat, sixteenBits } from './surface.js';
import { HOLE } from './terrain3d-control.js';
import { noteTileSize, type Tiled, writeTiled } from './tiled.js';

/** Terrain3D holds its vertex spacing between these, and has this many regions east or south of its origin. */
const SPACINGS = [0.25, 100];
const MOST_REGIONS = 16;
const REGION_SIZES = [64, 128, 256, 512, 1024, 2048];

/** Terrain3D's regions share no edge, so the longer side is a whole number of them. In a tiled build each is a tile. */
export function regionsFor(asked: number, tileCells?: number): { samples: number; regionSize: number } {
  const wanted = tileCells ? asked : Math.min(asked, MAX_MESH_SAMPLES);
  const regionSize = tileCells ? nearest(REGION_SIZES, Math.min(tileCells, asked)) : wanted > 900 ? 256 : 64;
  return { samples: regionSize * Math.max(1, Math.round(wanted / regionSize)), regionSize };
}

async function writeWhole(delivery: Delivery, sheet: Sheet, sides: readonly number[], error: number): Promise<Tiled> {
  const { terrain, output, plan, session } = delivery;
  const [whole, frame] = [wholeOf(sheet), frameOf('godot', extentOf(sheet))];
  const rasters = await writeSheet(delivery, sheet, whole, { codes: true, metres: true, colour: true, control: true });
  const document = createDocument(plan.credits);
  const ground = addGround(document, sheet, rasters, session.host.codecs, error);
  // Godot gives a node with this suffix a collision shape.
  const chunks = ground.nodes.map((node) => node.setName(`${node.getName()}-col`).setTranslation(frame.place(0, 0, 0)));
  await writeOutput(output, 'ground.glb', await encodeGlb(document, chunks));
  const dressing = new Dressing(delivery, sheet, sheet.spacing[0]).add(whole, ground.surface, rasters.pools);
  await writeInstances(output, dressing.instances, frame);

  await writeOutput(output, 'terrain3d/height.r16', bytesOf(fitted(rasters.codes, sheet, sides)));
  await writeOutput(output, 'terrain3d/control.u32', bytesOf(fitted(rasters.control, sheet, sides, HOLE)));
  seat(dressing.instances, sheet, whole, decodedSurface(whole, rasters.codes, sixteenBits(terrain.heightRange)));
  await writeOutput(output, 'terrain3d/instances.bin', instanceBytes(dressing.instances, frame));
  return { parts: [whole], folders: [''], triangles: ground.triangles, water: dressing };
}

export async function writeGodot(delivery: Delivery): Promise<void> {
  const { plan, session, tiler } = delivery;
  const { samples, regionSize } = regionsFor(askedResolution(delivery), tiler?.cells);
  const { columns, rows, spacing } = windowOver(delivery.size, samples);
  const sheet: Sheet = { columns, rows, spacing: [spacing, spacing] };
  noteResize(
    delivery,
    samples,
    `Terrain3D has regions of ${regionSize} samples${tiler ? '' : ', and the mesh has at most 4096'}`,
  );
  noteStep(delivery, spacing);
  if (tiler) noteTileSize(delivery, tiler, regionSize, "each is one of Terrain3D's regions");
  if (spacing < SPACINGS[0] || spacing > SPACINGS[1]) {
    session.warn(
      `godot: samples are ${spacing.toPrecision(3)} m apart, but Terrain3D takes ${SPACINGS.join(' to ')} m, so only the mesh can be used. Change targets.godot.resolution.`,
    );
  }
  if (samples > MOST_REGIONS * regionSize)
    session.warn(
      `godot: Terrain3D will take only ${MOST_REGIONS} of the ${samples / regionSize} tiles along a side. Raise --tile, up to 2048.`,
    );

  const error = plan.recipe.targets.godot.error ?? defaultError(spacing);
  const sides = [columns, rows].map((count) => (tiler ? regionSize : Math.ceil(count / regionSize) * regionSize));
  const { parts, folders, triangles, water } = await (tiler
    ? writeTiled(delivery, tiler, sheet, [regionSize, regionSize], error)
    : writeWhole(delivery, sheet, sides, error));
  const terrain3d = { samples: sides, regionSize, corners: parts.map(({ column, row }) => [column, row]) };
  await writeKit(
    { ...delivery, size: extentOf(sheet) },
    frameOf('godot', extentOf(sheet)),
    water,
    { folders, samples: [columns, rows], spacing, error, triangles, terrain3d },
    { error, triangles, spacing, regionSize, samples: sides.join(' × ') },
  );
}
