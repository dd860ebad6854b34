import type { Region } from '../../formats/raster.js';
import type { Material } from '../../materials/material.js';
import { PAINT_LAYERS } from '../../materials/paint-layers.js';
import { KIND_DEFAULTS } from '../../materials/texture-kinds.js';
import { withoutMargin } from '../../water/shaped-window.js';
import type { Terrain } from '../../world/terrain.js';
import { paintWindow } from '../../world/window/paint.js';
import { shapeWindow } from '../../world/window/window-pass.js';
import { groundColours } from './ground-colour.js';
import { stillWaterOf } from './still-water.js';
import {
  resampledBytes,
  resampledHeights,
  resamplingOf,
  restoreSums,
  sizeOfGrid,
  type TargetGrid,
} from './target-grid.js';

export interface PartSamples {
  readonly heights: Float32Array;
  /** In the order of the materials; they sum to 255. */
  readonly layers: readonly Uint8Array[];
  /** The sea and lakes as rectangles: west, south, east, north and level. */
  readonly pools: Float32Array;
  /** 255 under water. */
  wetness(): Uint8Array;
  /** Red, green and blue, unlit. */
  colours(): Uint8Array[];
  /** From 0 to 255; nothing unless the recipe adds a material or changes one's roughness. */
  roughness(): Uint8Array | undefined;
}

function roughnessOf(materials: readonly Material[], layers: readonly Uint8Array[]): Uint8Array | undefined {
  const isUsual = ({ name, roughness }: Material): boolean =>
    PAINT_LAYERS.some((usual) => usual === name && KIND_DEFAULTS[usual].roughness === roughness);
  if (materials.every(isUsual)) return undefined;
  const sums = new Float32Array(layers[0].length).fill(0.5);
  for (const [index, weights] of layers.entries()) {
    const { roughness } = materials[index];
    for (let i = 0; i < sums.length; i++) sums[i] += roughness * weights[i];
  }
  return new Uint8Array(sums);
}

/** The window pass on a part of a target's grid. */
export function samplePart(terrain: Terrain, targetGrid: TargetGrid, part: Region): PartSamples {
  const footing = resamplingOf(targetGrid, part);
  const shaped = shapeWindow(terrain, footing.window);
  const painted = paintWindow(terrain, shaped);
  const [heights, water] = [shaped.heights, shaped.water].map((values) => withoutMargin(values, shaped.window));
  const kinds = withoutMargin(shaped.kinds, shaped.window);
  const layers = painted.layers.map((layer) => resampledBytes(layer, footing));
  if (footing.places) restoreSums(layers);
  return {
    heights: resampledHeights(heights, footing, terrain.heightRange),
    layers,
    pools: stillWaterOf({ window: footing.window, heights, water, kinds }, footing.cells, sizeOfGrid(targetGrid)),
    roughness: () => roughnessOf(terrain.materials, layers),
    wetness: () =>
      resampledBytes(
        kinds.map((kind) => (kind ? 255 : 0)),
        footing,
      ),
    colours: () => groundColours(terrain, shaped, heights, water, painted).map((band) => resampledBytes(band, footing)),
  };
}

export function interleave([red, green, blue]: readonly Uint8Array[]): Uint8Array {
  const pixels = new Uint8Array(3 * red.length);
  for (let i = 0, to = 0; i < red.length; i++) {
    pixels[to++] = red[i];
    pixels[to++] = green[i];
    pixels[to++] = blue[i];
  }
  return pixels;
}
