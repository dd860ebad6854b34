import { windowOver } from '../../core/window.js';
import { bytesOf } from '../../formats/bytes.js';
import { writeOutput } from '../output.js';
import { askedResolution, type Delivery, type Frame, noteResize, noteStep } from './delivery.js';
import { createDocument, encodeGlb } from './glb.js';
import { addGround, MAX_MESH_SAMPLES } from './ground-mesh.js';
import { Dressing, writeGroups, writeInstances, writeKit } from './kit.js';
import { extentOf, type Sheet, wholeOf } from './sheet.js';
import { writeSheet } from './sheet-files.js';
import { decodedSurface, seat, sixteenBits } from './surface.js';
import { HOLE } from './terrain3d-control.js';

/** Terrain3D holds its vertex spacing between these. */
const SPACINGS = [0.25, 100];

/** Terrain3D's regions share no edge, so the longer side is a whole number of them. */
export function regionsFor(asked: number): { samples: number; regionSize: number } {
  const wanted = Math.min(asked, MAX_MESH_SAMPLES);
  const regionSize = wanted > 900 ? 256 : 64;
  return { samples: regionSize * Math.max(1, Math.round(wanted / regionSize)), regionSize };
}

/** Extends a raster eastwards and southwards with its edge values, and `flag` set in each. */
function padded<Values extends Uint16Array | Uint32Array>(
  values: Values,
  { columns, rows }: Sheet,
  [width, height]: readonly number[],
  flag: number,
): Values {
  const wide = new (values.constructor as new (length: number) => Values)(width * height);
  for (let row = 0; row < height; row++) {
    const line = values.subarray(Math.min(row, rows - 1) * columns).subarray(0, columns);
    wide.set(row < rows ? line : line.map((value) => value | flag), row * width);
    wide.fill(line[columns - 1] | flag, row * width + columns, (row + 1) * width);
  }
  return wide;
}

export async function writeGodot(delivery: Delivery): Promise<void> {
  const { terrain, output, plan, session } = delivery;
  const { samples, regionSize } = regionsFor(askedResolution(delivery));
  const { columns, rows, spacing } = windowOver(delivery.size, samples);
  const sheet: Sheet = { columns, rows, spacing: [spacing, spacing] };
  const [whole, size] = [wholeOf(sheet), extentOf(sheet)];
  noteResize(delivery, samples, `Terrain3D has regions of ${regionSize} samples, and the mesh has at most 4096`);
  noteStep(delivery, spacing);
  if (spacing < SPACINGS[0] || spacing > SPACINGS[1]) {
    session.warn(
      `godot: samples are ${spacing.toPrecision(3)} m apart, but Terrain3D takes ${SPACINGS.join(' to ')} m, so only the mesh can be used. Change targets.godot.resolution.`,
    );
  }
  const frame: Frame = {
    description: 'metres; X east, Y up, Z south; the origin is the north-west corner',
    unitsPerMetre: 1,
    turn: 1,
    place: (x, y, z) => [x, z, size[1] - y],
  };

  const rasters = await writeSheet(delivery, sheet, whole, { codes: true, metres: true, colour: true, control: true });
  const document = createDocument(plan.credits);
  const ground = addGround(document, sheet, rasters, session.host.codecs, plan.recipe.targets.godot.error);
  // Godot gives a node with this suffix a collision shape.
  const chunks = ground.nodes.map((node) => node.setName(`${node.getName()}-col`).setTranslation(frame.place(0, 0, 0)));
  await writeOutput(output, 'ground.glb', await encodeGlb(document, chunks));
  const dressing = new Dressing(delivery, sheet, spacing).add(whole, ground.surface, rasters.pools);
  await writeGroups(delivery);
  await writeInstances(delivery, frame, dressing.instances);

  const sides = [columns, rows].map((count) => Math.ceil(count / regionSize) * regionSize);
  await writeOutput(output, 'terrain3d/height.r16', bytesOf(padded(rasters.codes, sheet, sides, 0)));
  await writeOutput(output, 'terrain3d/control.u32', bytesOf(padded(rasters.control, sheet, sides, HOLE)));
  seat(dressing.instances, sheet, whole, decodedSurface(whole, rasters.codes, sixteenBits(terrain.heightRange)));
  await writeInstances(delivery, frame, dressing.instances, 'terrain3d/instances');

  const { error, triangles } = ground;
  await writeKit(
    { ...delivery, size },
    frame,
    dressing,
    { samples: [columns, rows], spacing, error, triangles, terrain3d: { samples: sides, regionSize } },
    { error, triangles, spacing, regionSize, samples: sides.join(' × ') },
  );
}
