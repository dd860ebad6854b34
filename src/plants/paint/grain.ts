import { type addNoise, cellularNoise } from '../noise.js';
import type { Canvas } from './canvas.js';
import type { ReliefMaps } from './relief.js';

export type TextureSize = Pick<Canvas, 'width' | 'height'>;
/** A number for each texel of a picture that tiles. */
export type Grain = (size: TextureSize) => Float32Array;
/** A noise, its weight, its cells across and along, and its layer. */
type Term = readonly [typeof addNoise, number, number, number, number];

/** A material's masks and relief. */
export interface SurfaceTexture {
  readonly canvas: Canvas;
  readonly relief?: ReliefMaps;
}

/** Holds a value from 0 to 1 with no branch, which noise would make the processor guess wrong. */
export function saturate(value: number): number {
  return 0.5 * (Math.abs(value) - Math.abs(value - 1) + 1);
}

/** Every species draws on the same few pictures of noise, so they are made on first use and kept. */
export function kept(make: Grain): Grain {
  const sizes = new Map<number, Float32Array>();
  return (size): Float32Array => {
    const values = sizes.get(size.width) ?? make(size);
    sizes.set(size.width, values);
    return values;
  };
}

export function sumOver({ width, height }: TextureSize, start: number, ...terms: Term[]): Float32Array {
  const values = new Float32Array(width * height).fill(start);
  for (const [add, ...shape] of terms) add(values, width, ...shape);
  return values;
}

export function grain(start: number, ...terms: Term[]): Grain {
  return kept((size) => sumOver(size, start, ...terms));
}

/** Cellular noise whose cells are pushed about by `east` and `south`: each texel's distance from an edge, and its cell's number. */
export function cellsOver(
  { width, height }: TextureSize,
  [across, along]: readonly [number, number],
  [east, south]: readonly [Float32Array, Float32Array],
  [eastward, southward]: readonly [number, number],
): Record<'edges' | 'values', Float32Array> {
  const [edges, values] = [new Float32Array(width * height), new Float32Array(width * height)];
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at++) {
      const u = (x + 0.5) / width + (eastward * east[at]) / across;
      const cell = cellularNoise(u, (y + 0.5) / height + (southward * south[at]) / along, across, along);
      edges[at] = cell.edge;
      values[at] = cell.value;
    }
  }
  return { edges, values };
}
