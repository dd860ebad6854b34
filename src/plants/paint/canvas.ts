import { mixColours } from '../colour.js';
import { withPlantKernels } from '../kernels.js';
import type { AtlasRegion } from '../organs/organ.js';

/** 8-bit sRGB with alpha, top row first. */
export interface PlantTexture {
  readonly width: number;
  readonly height: number;
  readonly pixels: Uint8Array;
}

/** The two colours that a mask blends. */
export type Ink = readonly [number, number];

/** One point of a picture, before it has colours. */
export interface Texel {
  /** From 0, the ink's first colour, to 1, its second. */
  mask: number;
  /** Multiplies the colour; up to 2. */
  light: number;
  alpha: number;
}

/** A picture as masks. Colouring it is quick, so a plant's colours can change as it grows. */
export class Canvas {
  readonly ink: Uint8Array;
  readonly mask: Uint8ClampedArray;
  readonly light: Uint8ClampedArray;
  readonly alpha: Uint8ClampedArray;

  constructor(
    readonly width: number,
    readonly height: number,
  ) {
    this.ink = new Uint8Array(width * height);
    this.mask = new Uint8ClampedArray(width * height);
    this.light = new Uint8ClampedArray(width * height).fill(105);
    this.alpha = new Uint8ClampedArray(width * height);
  }

  /** Paints a tile and the margin round it. `paint` gets coordinates from 0 to 1 within the tile. */
  fill(tile: AtlasRegion, ink: number, paint: (u: number, v: number, texel: Texel) => void): void {
    const { width, height } = this;
    const margin = tile.width < 1 ? 1 / 256 : 0;
    const [left, right] = [tile.u - margin, tile.u + tile.width + margin].map((u) => Math.round(u * width));
    const [top, bottom] = [tile.v - margin, tile.v + tile.height + margin].map((v) => Math.round(v * height));
    const texel: Texel = { mask: 0.5, light: 0.5, alpha: 0.5 };
    for (let y = top; y < bottom; y++) {
      for (let x = left; x < right; x++) {
        texel.mask = 0;
        texel.light = 1;
        texel.alpha = 1;
        const at = y * width + x;
        paint(((x + 0.5) / width - tile.u) / tile.width, ((y + 0.5) / height - tile.v) / tile.height, texel);
        this.ink[at] = ink;
        this.mask[at] = 255 * texel.mask;
        this.light[at] = 128 * texel.light;
        this.alpha[at] = 255 * texel.alpha;
      }
    }
  }

  /** Clear pixels are coloured too, so that filtering draws no dark fringe. */
  colour(inks: readonly Ink[], into: Uint8Array = new Uint8Array(4 * this.ink.length)): PlantTexture {
    const { length } = this.ink;
    withPlantKernels((kernels) => {
      const [blends, pixels] = [kernels.floats(256 * inks.length), kernels.floats(length)];
      const [ink, mask, light, alpha] = [this.ink, this.mask, this.light, this.alpha].map(({ buffer }) =>
        kernels.put(new Uint8Array(buffer)),
      );
      const table = kernels.i32(blends, 256 * inks.length);
      for (const [index, [first, second]] of inks.entries())
        for (let share = 0; share < 256; share++) table[256 * index + share] = mixColours(first, second, share / 255);
      for (let first = 0; first < length; first += this.width)
        kernels.call.lightRow(pixels, ink, mask, light, alpha, blends, first, this.width);
      into.set(kernels.u8(pixels, 4 * length));
    });
    return { width: this.width, height: this.height, pixels: into };
  }
}
