import { type Grid, mapGrid } from '../core/grid.js';
import type { Codecs } from '../core/host.js';
import { resize } from '../core/resample.js';
import type { Size } from '../core/window.js';
import { encodeTiff } from '../formats/tiff-writer.js';
import type { WorldPass } from '../world/terrain.js';
import { type Output, writeOutput } from './output.js';

function climateTiff(grid: Grid, size: Size, codecs: Codecs): Uint8Array {
  const cellSize = [size[0] / (grid.columns - 1), size[1] / (grid.rows - 1)] as const;
  return encodeTiff(
    grid,
    {
      columns: grid.columns,
      rows: grid.rows,
      rowsPerStrip: grid.rows,
      compression: 'none',
      west: 0,
      north: size[1],
      cellSize,
    },
    codecs,
  );
}

export async function writeClimate(
  output: Output,
  { layers, terrain }: WorldPass,
  size: Size,
  codecs: Codecs,
): Promise<void> {
  const { warmth, lapse, precipitation, eroded } = layers;
  const finalHeights = resize(eroded, warmth).data;
  const temperature = mapGrid(
    warmth,
    (celsius, i) => celsius - lapse * Math.max(0, finalHeights[i] - terrain.seaLevel),
  );
  await writeOutput(output, 'temperature.tif', climateTiff(temperature, size, codecs));
  await writeOutput(output, 'precipitation.tif', climateTiff(precipitation, size, codecs));
}
