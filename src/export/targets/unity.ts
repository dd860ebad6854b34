import type { Size } from '../../core/window.js';
import { bytesOf } from '../../formats/bytes.js';
import { writeOutput } from '../output.js';
import { askedResolution, type Delivery, type Frame, nearest, noteResize, noteStep } from './delivery.js';
import { safeNames } from './flora.js';
import { Dressing, rounded, writeGroups, writeInstances, writeKit } from './kit.js';
import { passSpacing, sheetOver } from './sheet.js';
import { writeSheet } from './sheet-files.js';
import { decodedSurface, sixteenBits } from './surface.js';

const RESOLUTIONS = [33, 65, 129, 257, 513, 1025, 2049, 4097];
const MOST_CELLS = 4096;

const FRAME: Frame = {
  description: 'metres; X east, Y up, Z north; the origin is the south-west corner',
  unitsPerMetre: 1,
  turn: -1,
  place: (x, y, z) => [x, z, y],
};

/** Each terrain's samples on a side, and the terrains from west to east and from north to south. */
export function terrainsFor(size: Size, asked: number): { resolution: number; counts: [number, number] } {
  const along = Math.max(1, Math.round((asked - 1) / MOST_CELLS));
  const [across, down] = size.map((side) => Math.max(1, Math.round((along * side) / Math.max(...size))));
  return { resolution: nearest(RESOLUTIONS, asked), counts: [across, down] };
}

function southFirst(codes: Uint16Array, side: number): Uint8Array {
  const flipped = new Uint16Array(codes.length);
  for (let at = 0; at < codes.length; at += side) flipped.set(codes.subarray(at, at + side), codes.length - side - at);
  return bytesOf(flipped);
}

export async function writeUnity(delivery: Delivery): Promise<void> {
  const { size, terrain, output, plan } = delivery;
  const { resolution, counts } = terrainsFor(size, askedResolution(delivery));
  const [across, down] = counts;
  const cells = resolution - 1;
  const sheet = sheetOver(size, across * cells + 1, down * cells + 1);
  noteResize(delivery, Math.max(sheet.columns, sheet.rows), 'a terrain has 2^n + 1 samples a side, from 33 to 4097');
  noteStep(delivery, passSpacing(sheet));
  const coding = sixteenBits(terrain.heightRange);
  // Unity divides a code by 65536.
  const sides = [size[0] / across, 65536 * coding.step, size[1] / down];
  const dressing = new Dressing(delivery, sheet, passSpacing(sheet));
  const total = across * down;
  const terrains = [];
  for (let index = 0; index < total; index++) {
    const [column, row] = [index % across, Math.floor(index / across)];
    const name = `x${column}_y${row}`;
    const folder = total > 1 ? `${name}/` : '';
    const part = { column: column * cells, row: row * cells, columns: resolution, rows: resolution };
    const span = [index / total, (index + 1) / total] as const;
    const { codes, pools } = await writeSheet(delivery, sheet, part, { codes: true }, folder, span);
    await writeOutput(output, `${folder}height.raw`, southFirst(codes, resolution));
    dressing.add(part, decodedSurface(part, codes, coding), pools);
    terrains.push({
      name,
      folder,
      position: [column * sides[0], coding.low, (down - 1 - row) * sides[2]],
      left: column > 0 ? index - 1 : -1,
      top: row > 0 ? index - across : -1,
      right: column < across - 1 ? index + 1 : -1,
      bottom: row < down - 1 ? index + across : -1,
    });
  }
  await writeGroups(delivery);
  await writeInstances(delivery, FRAME, dressing.instances);
  // An assembly of its own lets the scripts of several worlds share a project.
  const assembly = {
    name: `Verdure.Import_${safeNames([plan.recipe.targets.name])[0]}`,
    includePlatforms: ['Editor'],
    autoReferenced: false,
  };
  await writeOutput(output, 'Editor/VerdureImport.asmdef', `${JSON.stringify(assembly, null, 1)}\n`);
  await writeKit(
    delivery,
    FRAME,
    dressing,
    { resolution, position: [0, coding.low, 0], size: sides, terrains },
    {
      resolution,
      terrains: `${across} × ${down}`,
      width: rounded(sides[0]),
      height: rounded(sides[1]),
      length: rounded(sides[2]),
      step: (200 * coding.step).toPrecision(2),
    },
  );
}
