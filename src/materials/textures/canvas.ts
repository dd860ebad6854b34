import { random } from '../../core/hash.js';
import { clamp, cos, sin, TAU } from '../../core/maths.js';
import { blurred, type Field, fractal } from './fields.js';

/** The height (0 to 1) and brightness of a mark at a point of its own frame, which spans -1 to 1; false outside it. */
export type MarkShape = (along: number, across: number, variety: number, out: [number, number]) => boolean;

export interface Mark {
  /** In metres. */
  readonly length: number;
  readonly width: number;
  /** The heights of its foot and its top, from 0 to 1. Only what rises above the plate shows. */
  readonly foot: number;
  readonly top: number;
  readonly colour: number;
}

/** Occlusion is gathered over these shares of the tile. */
const OCCLUSION_REACHES = [1 / 256, 1 / 80, 1 / 24];

const sampled: [number, number] = [0, 0];

/** A square of coloured relief whose edges wrap round. Colours are sRGB, packed as 0xRRGGBB. */
export class TextureCanvas {
  readonly heights: Float32Array;
  readonly colours: Float32Array;
  /** Factors on the material's roughness. */
  readonly roughness: Float32Array;
  private draws = 0;

  constructor(
    readonly size: number,
    readonly metres: number,
  ) {
    this.heights = new Float32Array(size * size);
    this.colours = new Float32Array(3 * size * size);
    this.roughness = new Float32Array(size * size).fill(1);
  }

  /** A new field of noise, with a mean of 0 and a deviation of 1. A higher `gain` is rougher. */
  noise(across: number, along: number, gain: number): Field {
    return fractal(this.size, across, along, gain, Math.floor(this.draw(0, 100)));
  }

  /** The next of a fixed run of numbers from `low` up to `high`. */
  draw(low: number = 0, high: number = 1): number {
    return low + (high - low) * random(41, this.draws++);
  }

  pixelAt(u: number, v: number): number {
    return Math.floor(v * this.size) * this.size + Math.floor(u * this.size);
  }

  put(at: number, height: number, colour: number, brightness: number): void {
    this.heights[at] = height;
    for (let i = 0; i < 3; i++) this.colours[3 * at + i] = brightness * ((colour >> (16 - 8 * i)) & 255);
  }

  each(visit: (at: number, u: number, v: number) => void): void {
    const { size } = this;
    for (let at = 0; at < size * size; at++) visit(at, (at % size) / size, Math.floor(at / size) / size);
  }

  /** Tries `count` places for a mark of one shape. `describe` may return nothing, to leave a place bare. */
  strew(count: number, shape: MarkShape, describe: (u: number, v: number) => Mark | undefined): void {
    for (let index = 0; index < count; index++) {
      const [u, v, angle] = [this.draw(), this.draw(), this.draw(0, TAU)];
      const mark = describe(u, v);
      if (mark) this.stamp(shape, mark, u, v, angle);
    }
  }

  /** `u` and `v` are the mark's centre, as shares of the tile. */
  stamp(shape: MarkShape, { length, width, foot, top, colour }: Mark, u: number, v: number, angle: number): void {
    const { size } = this;
    const perMetre = size / this.metres;
    const [long, wide] = [(length * perMetre) / 2, (width * perMetre) / 2];
    const [c, s, x, y, variety] = [cos(angle), sin(angle), u * size, v * size, this.draw()];
    const [reachX, reachY] = [Math.abs(c) * long + Math.abs(s) * wide, Math.abs(s) * long + Math.abs(c) * wide];
    for (let row = Math.ceil(y - reachY); row <= y + reachY; row++) {
      for (let column = Math.ceil(x - reachX); column <= x + reachX; column++) {
        const along = ((column - x) * c + (row - y) * s) / long;
        const across = ((row - y) * c - (column - x) * s) / wide;
        if (Math.abs(along) > 1 || Math.abs(across) > 1 || !shape(along, across, variety, sampled)) continue;
        const at = (row & (size - 1)) * size + (column & (size - 1));
        const height = foot + (top - foot) * sampled[0];
        if (height > this.heights[at]) this.put(at, height, colour, sampled[1]);
      }
    }
  }

  /** RGBA, with the height in the alpha. */
  colourBytes(): Uint8Array {
    const bytes = new Uint8Array(4 * this.heights.length);
    for (let at = 0; at < this.heights.length; at++) {
      for (let i = 0; i < 3; i++) bytes[4 * at + i] = clamp(this.colours[3 * at + i], 0, 255);
      bytes[4 * at + 3] = 255 * clamp(this.heights[at], 0, 1);
    }
    return bytes;
  }

  /** RGBA with green towards the top row, for heights that span `relief` metres. */
  normalBytes(relief: number): Uint8Array {
    const { size, heights } = this;
    const bytes = new Uint8Array(4 * heights.length).fill(255);
    const [gain, wrap] = [(relief * size) / (2 * this.metres), size - 1];
    for (let row = 0, at = 0; row < size; row++) {
      for (let column = 0; column < size; column++, at += 4) {
        const x = gain * (heights[row * size + ((column - 1) & wrap)] - heights[row * size + ((column + 1) & wrap)]);
        const y = gain * (heights[((row + 1) & wrap) * size + column] - heights[((row - 1) & wrap) * size + column]);
        const scale = 127.5 / Math.sqrt(x * x + y * y + 1);
        bytes[at] = 128 + x * scale;
        bytes[at + 1] = 128 + y * scale;
        bytes[at + 2] = 128 + scale;
      }
    }
    return bytes;
  }

  /** RGBA: the share of the sky that each pixel sees, then its roughness about a mean of `roughness`. */
  surfaceBytes(relief: number, roughness: number): Uint8Array {
    const { size, heights } = this;
    const hidden = new Float32Array(heights.length);
    for (const reach of OCCLUSION_REACHES) {
      const radius = Math.ceil(reach * size);
      const around = blurred(heights, radius);
      const gain = (1.5 * relief * size) / (radius * this.metres);
      for (let at = 0; at < hidden.length; at++) hidden[at] += gain * Math.max(0, around[at] - heights[at]);
    }
    const scale = (255 * roughness * hidden.length) / this.roughness.reduce((sum, factor) => sum + factor);
    const bytes = new Uint8Array(4 * hidden.length).fill(255);
    for (let at = 0; at < hidden.length; at++) {
      bytes[4 * at] = 255 / (1 + hidden[at]);
      bytes[4 * at + 1] = Math.min(255, 0.5 + scale * this.roughness[at]);
      bytes[4 * at + 2] = 0;
    }
    return bytes;
  }
}
