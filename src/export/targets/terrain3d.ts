// The files that Godot's Terrain3D plugin is filled from.
import { bytesOf } from '../../formats/bytes.js';
import type { Region } from '../../formats/raster.js';
import { type Output, writeOutput } from '../output.js';
import { type EngineAxes, metricAxes } from './engine-axes.js';
import { instanceBytes, type Seated } from './instance-files.js';
import { fitted } from './surface.js';
import { sizeOfGrid, type TargetGrid } from './target-grid.js';

/** Terrain3D draws nothing, and has no collision, at a sample with this bit. */
const HOLE = 1 << 2;

export function godotFrame(targetGrid: TargetGrid): EngineAxes {
  const [, north] = sizeOfGrid(targetGrid);
  return metricAxes('X east, Y up, Z south; the origin is the north-west corner', 1, (x, y, z) => [x, z, north - y]);
}

/** Terrain3D blends two textures at a sample: the strongest layer is its base, and the next its overlay. */
export function controlWords(layers: readonly Uint8Array[]): Uint32Array {
  const words = new Uint32Array(layers[0].length);
  for (let i = 0; i < words.length; i++) {
    let base = 0;
    let overlay = 0;
    let most = layers[0][i];
    let next = 0;
    for (let layer = 1; layer < layers.length; layer++) {
      const weight = layers[layer][i];
      if (weight <= next) continue;
      overlay = weight > most ? base : layer;
      next = Math.min(weight, most);
      if (weight > most) base = layer;
      most = Math.max(weight, most);
    }
    words[i] = (base << 27) | ((next > 0 ? overlay : base) << 22) | (((255 * next) / (most + next) + 0.5) << 14);
  }
  return words;
}

/** A part's maps are whole regions. Regions share no edge, so a part leaves its last samples to a neighbour, if it has one. */
export function mapSamples(
  targetGrid: TargetGrid,
  { column, row, columns, rows }: Region,
  regionSize: number,
): [number, number] {
  const side = (count: number, isLast: boolean): number =>
    regionSize * Math.ceil((isLast ? count : count - 1) / regionSize);
  return [side(columns, column + columns === targetGrid.columns), side(rows, row + rows === targetGrid.rows)];
}

export async function writeTerrain3d(
  output: Output,
  targetGrid: TargetGrid,
  part: Region,
  regionSize: number,
  { codes, control, instances }: { codes: Uint16Array; control: Uint32Array; instances: Seated },
): Promise<void> {
  const samples = mapSamples(targetGrid, part, regionSize);
  await writeOutput(output, 'terrain3d/height.r16', bytesOf(fitted(codes, part, samples)));
  await writeOutput(output, 'terrain3d/control.u32', bytesOf(fitted(control, part, samples, HOLE)));
  await writeOutput(output, 'terrain3d/instances.bin', instanceBytes(instances, godotFrame(targetGrid)));
}
