import { bytesOf, utf8 } from '../../formats/bytes.js';
import { type Output, writeOutput } from '../output.js';
import type { EngineAxes } from './engine-axes.js';
import type { Grouped } from './grouping.js';

/** Grouped instances on a target's ground. */
export interface Seated extends Grouped {
  readonly z: Float32Array;
}

/** Values for each instance in instances.bin: its position, its yaw in degrees, and its scale. */
const INSTANCE = 5;
const ROWS_AT_A_TIME = 50_000;

/** Float32 values, little-endian, in the order of the groups that instances.json lists. */
export function instanceBytes({ x, y, z, yaw, scale }: Seated, frame: EngineAxes): Uint8Array {
  const values = new Float32Array(INSTANCE * z.length);
  for (let i = 0, to = 0; i < z.length; i++) {
    const position = frame.place(x[i], y[i], z[i]);
    for (let axis = 0; axis < 3; axis++) values[to++] = position[axis];
    values[to++] = (360 + frame.turn * yaw[i]) % 360;
    values[to++] = scale[i];
  }
  return bytesOf(values);
}

export async function writeInstances(output: Output, seated: Seated, frame: EngineAxes): Promise<void> {
  await writeOutput(output, 'instances.json', JSON.stringify({ cellSize: seated.cellSize, groups: seated.groups }));
  await writeOutput(output, 'instances.bin', instanceBytes(seated, frame));
}

/** Unreal's DataTable. */
export async function writeInstanceTable(output: Output, seated: Seated, frame: EngineAxes): Promise<void> {
  const { ids, groups, x, y, z, yaw, scale } = seated;
  const file = await output.create('instances.csv');
  let rows = ['Name,Plant,Variant,CellX,CellY,X,Y,Z,Yaw,Scale\n'];
  for (const { plant, variant, cell, first, count } of groups) {
    const common = `${ids[plant]},${variant},${cell[0]},${cell[1]}`;
    for (let i = first; i < first + count; i++) {
      const [east, south, up] = frame.place(x[i], y[i], z[i]);
      const pose = `${(360 + frame.turn * yaw[i]) % 360},${Math.round(100 * scale[i]) / 100}`;
      rows.push(`${i + 1},${common},${Math.round(east)},${Math.round(south)},${Math.round(up)},${pose}\n`);
    }
    if (rows.length < ROWS_AT_A_TIME) continue;
    await file.write(utf8(rows.join('')));
    rows = [];
  }
  await file.write(utf8(rows.join('')));
  await file.close();
}
