import { withPlantKernels } from '../kernels.js';
import type { Canvas, PlantTexture } from './canvas.js';

/** A material's linear maps, laid out as glTF has them. */
export interface PlantMaps {
  /** Tangent-space normals, with green towards the top of the picture. */
  readonly normal: PlantTexture;
  /** Occlusion in red, roughness in green and translucency in alpha, at half the size. */
  readonly surface: PlantTexture;
}

/** Steps of two degrees do not show on bark or leaves, and their files are a third smaller. */
const SIX_BITS = 0xfcfcfc;

/** A texel of the normal map, for a surface that leans `right` and `down` the picture by these slopes. */
export function normalWord(right: number, down: number): number {
  const unit = 125 / Math.sqrt(right * right + down * down + 1);
  return (((130 + right * unit) | ((130 - down * unit) << 8) | ((130 + unit) << 16)) & SIX_BITS) | (255 << 24);
}

/** A texel of the surface map. Each share runs from 0 to 1. */
export function surfaceWord(open: number, roughness: number, translucency: number): number {
  return (255 * open) | ((255 * roughness) << 8) | ((255 * translucency) << 24);
}

/** How each texel of a canvas takes light, as one little-endian word in each map. */
export class ReliefMaps {
  readonly normals: Int32Array;
  /** One for each square of four texels. */
  readonly surfaces: Int32Array;

  constructor(
    readonly width: number,
    readonly height: number,
    surface: number = 0,
  ) {
    this.normals = new Int32Array(width * height).fill(normalWord(0, 0));
    this.surfaces = new Int32Array((width * height) >> 2).fill(surface);
  }

  maps(): PlantMaps {
    const { width, height } = this;
    return {
      normal: { width, height, pixels: new Uint8Array(this.normals.slice().buffer) },
      surface: { width: width >> 1, height: height >> 1, pixels: new Uint8Array(this.surfaces.slice().buffer) },
    };
  }
}

/** Takes the normals from heights that tile both ways. `steepness` is the texels that a height of 1 stands for. */
export function raise({ width, height, normals }: ReliefMaps, heights: Float32Array, steepness: number): void {
  withPlantKernels((kernels) => {
    const [levels, words, scratch] = [kernels.put(heights), kernels.floats(normals.length), kernels.floats(width + 2)];
    for (let y = 0; y < height; y++) kernels.call.raiseRow(words, levels, width, height, y, steepness, scratch);
    normals.set(kernels.i32(words, normals.length));
  });
}

/** The slope of a blade for each step of its paint's light across two texels. */
export const VEIN_SLOPE = 0.012;

/** Gives painted blades their relief between two columns: the veins, which are paler, lie in grooves and pass less light. */
export function embossBlades(canvas: Canvas, relief: ReliefMaps, left: number, right: number, roughness: number): void {
  const { width, height, light, alpha } = canvas;
  for (let y = 1; y < height - 1; y++) {
    for (let x = left + 1, at = y * width + x; x < right - 1; x++, at++) {
      if (alpha[at] < 255) continue;
      const across = Math.min(alpha[at - 1], alpha[at + 1]) > 0 ? light[at + 1] - light[at - 1] : 0;
      const along = Math.min(alpha[at - width], alpha[at + width]) > 0 ? light[at + width] - light[at - width] : 0;
      relief.normals[at] = normalWord(VEIN_SLOPE * across, VEIN_SLOPE * along);
      if ((x | y) & 1) continue;
      const vein = Math.min(1, Math.max(0, (light[at] - 120) / 40));
      relief.surfaces[(y >> 1) * (width >> 1) + (x >> 1)] = surfaceWord(1, roughness, 0.85 - 0.5 * vein);
    }
  }
}
