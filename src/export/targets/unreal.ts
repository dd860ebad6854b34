import type { Size } from '../../core/window.js';
import { bytesOf, utf8 } from '../../formats/bytes.js';
import { writeOutput } from '../output.js';
import { askedResolution, type Delivery, type Frame, nearest, noteResize, noteStep } from './delivery.js';
import { Dressing, writeKit } from './kit.js';
import { passSpacing, sheetOver, wholeOf } from './sheet.js';
import { writeSheet } from './sheet-files.js';
import { decodedSurface, type Spots, sixteenBits } from './surface.js';

export interface Landscape {
  readonly sectionQuads: number;
  /** On each side of a component. */
  readonly sections: 1 | 2;
  /** East-west and north-south. */
  readonly components: readonly [number, number];
}

/** Epic advises at most 32 x 32 components. */
const MOST_COMPONENTS = 32;
const SECTION_QUADS = [63, 127, 255, 31, 15, 7];
const ROWS_AT_A_TIME = 50_000;

/** The sizes in Epic's table, and those between them with the same sections. */
function advisedSizes(): number[] {
  const counts = Array.from({ length: MOST_COMPONENTS }, (_, i) => i + 1);
  return counts.flatMap((count) => [63 * count + 1, 126 * count + 1, ...(count > 16 ? [254 * count + 1] : [])]);
}

/** A resolution that a landscape can have is kept; any other moves to the nearest that Epic's advice allows. */
export function landscapeFor(size: Size, resolution: number): Landscape {
  const layouts = SECTION_QUADS.flatMap((sectionQuads) =>
    ([2, 1] as const).map((sections) => ({ sectionQuads, sections })),
  );
  const fitting = (samples: number): typeof layouts =>
    layouts.filter(({ sectionQuads, sections }) => {
      const count = (samples - 1) / (sectionQuads * sections);
      return Number.isInteger(count) && count <= MOST_COMPONENTS;
    });
  const samples = fitting(resolution).length > 0 ? resolution : nearest(advisedSizes(), resolution);
  const options = fitting(samples).map((layout) => {
    const exact = size.map(
      (side) => ((samples - 1) * side) / Math.max(...size) / (layout.sectionQuads * layout.sections),
    );
    const [across, down] = exact.map((count) => Math.max(1, Math.round(count)));
    return {
      ...layout,
      components: [across, down] as const,
      stretch: Math.abs((across / exact[0]) * (down / exact[1]) - 1),
    };
  });
  const { stretch: _, ...best } =
    options.find(({ stretch }) => stretch < 0.05) ?? options.reduce((a, b) => (b.stretch < a.stretch ? b : a));
  return best;
}

async function writeTable({ output, stock: { flora } }: Delivery, frame: Frame, { x, y, z }: Spots): Promise<void> {
  const file = await output.create('instances.csv');
  let rows = ['Name,Plant,Variant,CellX,CellY,X,Y,Z,Yaw,Scale\n'];
  for (const { plant, variant, cell, first, count } of flora.groups) {
    const common = `${flora.plants[plant].id},${variant},${cell[0]},${cell[1]}`;
    for (let i = first; i < first + count; i++) {
      const [east, south, up] = frame.place(x[i], y[i], z[i]);
      const pose = `${(360 - flora.yaw[i]) % 360},${Math.round(100 * flora.scale[i]) / 100}`;
      rows.push(`${i + 1},${common},${Math.round(east)},${Math.round(south)},${Math.round(up)},${pose}\n`);
    }
    if (rows.length < ROWS_AT_A_TIME) continue;
    await file.write(utf8(rows.join('')));
    rows = [];
  }
  await file.write(utf8(rows.join('')));
  await file.close();
}

export async function writeUnreal(delivery: Delivery): Promise<void> {
  const { size, terrain, output } = delivery;
  const landscape = landscapeFor(size, askedResolution(delivery));
  const { sectionQuads, sections, components } = landscape;
  const [columns, rows] = components.map((count) => count * sections * sectionQuads + 1);
  const sheet = sheetOver(size, columns, rows);
  noteResize(delivery, size[0] >= size[1] ? columns : rows, 'a landscape has whole components, at most 32 to a side');
  noteStep(delivery, passSpacing(sheet));
  const frame: Frame = {
    description: 'centimetres; X east, Y south, Z up; the origin is the north-west corner',
    unitsPerMetre: 100,
    turn: -1,
    place: (x, y, z) => [100 * x, 100 * (size[1] - y), 100 * z],
  };

  const { codes, pools } = await writeSheet(delivery, sheet, wholeOf(sheet), { codes: true, heightPng: true });
  await writeOutput(output, 'height.r16', bytesOf(codes));
  const coding = sixteenBits(terrain.heightRange);
  const dressing = new Dressing(delivery, sheet, passSpacing(sheet));
  dressing.add(wholeOf(sheet), decodedSurface(wholeOf(sheet), codes, coding), pools);
  await writeTable(delivery, frame, dressing.instances);

  // A code is (code - 32768) / 128 times the Z scale above the actor. Six decimals are all that the editor shows.
  const typed = (value: number): number => Number(value.toFixed(6));
  const scale = [100 * sheet.spacing[0], 100 * sheet.spacing[1], 100 * 128 * coding.step].map(typed);
  const location = [0, 0, typed(100 * coding.low + 256 * scale[2])];
  const centre = [typed(50 * size[0]), typed(50 * size[1]), location[2]];
  const listed = (values: number[]): string => values.map((value, axis) => `${'XYZ'[axis]} ${value}`).join(', ');
  await writeKit(
    delivery,
    frame,
    dressing,
    { samples: [columns, rows], location, scale, centre, ...landscape },
    {
      samples: `${columns} × ${rows}`,
      location: listed(location),
      scale: listed(scale),
      centre: listed(centre),
      sectionQuads,
      sections,
      components: components.join(' × '),
      step: (100 * coding.step).toPrecision(2),
    },
  );
}
