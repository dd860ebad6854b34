import { hypot, smoothstep } from '../../core/maths.js';
import { mixColours } from '../colour.js';
import { type PlantKernels, withPlantKernels } from '../kernels.js';
import { addCloud, addNoise } from '../noise.js';
import type { BranchingParts } from '../parts.js';
import { Canvas, type Ink } from './canvas.js';
import { cellsOver, grain, kept, type SurfaceTexture, sumOver, type TextureSize } from './grain.js';
import { zigzag } from './patterns.js';
import { ReliefMaps, raise } from './relief.js';

type Bark = BranchingParts['bark']['end'];

/** The bark's colour blends either with that of its marks, or with the warmer bark that lies under its skin. */
const MARKED = 0;
const INNER_BARK = 0x5c3a22;

export function barkInks([colour, markColour]: Ink): Ink[] {
  return [
    [colour, markColour],
    [colour, mixColours(colour, INNER_BARK, 0.55)],
  ];
}

/** Broad patterns are worked out at half the size. */
const BROAD = {
  warp: grain(-0.5, [addCloud, 1, 5, 9, 3]),
  shear: grain(-0.5, [addCloud, 1, 22, 10, 1]),
  patches: grain(0, [addCloud, 0.8, 3, 4, 5], [addCloud, 0.2, 14, 24, 2]),
  scars: grain(0, [addNoise, 0.55, 6, 29, 2], [addCloud, 0.25, 4, 7, 6], [addCloud, 0.2, 13, 40, 4]),
};

/** Thin scales that lie one over another, each at its own height and parted by a crack. */
function flakesOver(size: TextureSize): Float32Array {
  const { edges, values } = cellsOver(size, [30, 46], [BROAD.shear(size), BROAD.warp(size)], [1.2, 2.5]);
  for (let at = 0; at < values.length; at++) values[at] += -0.5 - 0.7 * Math.max(0, 1 - edges[at] / 0.13);
  return values;
}

const FLAKES = kept(flakesOver);
const FINE = {
  ragged: grain(-0.5, [addNoise, 0.55, 36, 110, 4], [addNoise, 0.45, 90, 250, 7]),
  fibres: grain(-0.5, [addNoise, 0.4, 120, 70, 0], [addNoise, 0.3, 250, 260, 5], [addNoise, 0.3, 64, 128, 8]),
  /** The pores of smooth bark, which stretch as it widens. */
  lenticels: kept((size) => sumOver(size, 0, [addNoise, 0.75, 17, 330, 2], [addNoise, 0.25, 5, 31, 6])),
};

/** The numbers that the broad patterns give at each texel. */
const FIELDS = 7;

/** The address of ridges, furrows and stains at half the size. */
function platesOver(kernels: PlantKernels, half: TextureSize, bark: Bark): number {
  const { furrows, stretch, rings, patches, dashes } = bark;
  const across = Math.max(1, furrows);
  const along = Math.max(1, Math.round((2 * across) / Math.max(0.1, stretch)));
  const { edges, values } = cellsOver(half, [across, along], [BROAD.warp(half), BROAD.shear(half)], [0.9, 0.16]);
  const patterns = [edges, values, BROAD.warp(half), BROAD.patches(half), FLAKES(half), BROAD.scars(half)];
  const [borders, plates, warps, stains, flakes, scars] = patterns.map((pattern) => kernels.put(pattern));
  const fields = kernels.floats(FIELDS * edges.length);
  const [lichenFrom, scarFrom] = [patches > 0 ? 0.76 - 0.5 * patches : 9, dashes > 0 ? 0.87 - 0.24 * dashes : 9];
  const genes = [
    Math.min(1.5, bark.furrowDepth),
    Math.min(1, rings),
    rings / edges.length,
    lichenFrom,
    scarFrom,
  ] as const;
  for (let first = 0; first < edges.length; first += half.width)
    kernels.call.barkPlatesRow(fields, borders, plates, warps, stains, flakes, scars, ...genes, first, half.width);
  return fields;
}

/** Lays the fine grain over the plates, and gives the heights, from about 0 to 1. */
function paintGrain(
  kernels: PlantKernels,
  canvas: Canvas,
  relief: ReliefMaps,
  fields: number,
  bark: Bark,
): Float32Array {
  const { width, height } = canvas;
  const count = width * height;
  const [ragged, fibres, lenticels] = [FINE.ragged, FINE.fibres, FINE.lenticels].map((fine) =>
    kernels.put(fine(canvas)),
  );
  const heights = kernels.floats(count);
  const [ink, mask, light, surfaces] = [0, 1, 2, 3].map(() => kernels.allocate(count));
  const genes = [
    Math.min(1.5, bark.furrowDepth),
    Math.min(1, bark.dashes),
    Math.max(1, Math.round(0.8 * bark.furrows)),
  ] as const;
  for (let y = 0; y < height; y++)
    kernels.call.barkGrainRow(
      heights,
      ink,
      mask,
      light,
      surfaces,
      fields,
      ragged,
      fibres,
      lenticels,
      ...genes,
      width,
      y,
    );
  canvas.ink.set(kernels.u8(ink, count));
  canvas.mask.set(kernels.u8(mask, count));
  canvas.light.set(kernels.u8(light, count));
  relief.surfaces.set(kernels.i32(surfaces, count / 4));
  return kernels.f32(heights, count).slice();
}

/** Four ribs cross the texture, with tufts along their crests; without ribs the tufts alternate. */
function paintSpines(canvas: Canvas, { spines, ribs }: Bark): void {
  const { width, height, mask, ink } = canvas;
  const fuzz = FINE.ragged(canvas);
  for (let at = 0; at < mask.length; at++) {
    const u = ((at % width) + 0.5) / width;
    const v = (Math.floor(at / width) + 0.5) / height;
    const shift = ribs > 1 ? 0 : 0.5 * Math.round(4 * u);
    const tuft = hypot(zigzag(4 * u), (8 * zigzag(v * spines + shift)) / spines);
    mask[at] = Math.max(ink[at] === MARKED ? mask[at] : 0, 255 * smoothstep(0.24, 0.08, tuft + 0.25 * fuzz[at]));
    ink[at] = MARKED;
  }
}

/** The depth of the deepest furrows, as a share of the texture's width. */
const FURROW_DEPTH = 0.03;

/** Bark that tiles both ways, twice as tall as it is wide. */
export function paintBark(bark: Bark, width: number): SurfaceTexture {
  const [canvas, relief] = [new Canvas(width, 2 * width), new ReliefMaps(width, 2 * width)];
  const heights = withPlantKernels((kernels) =>
    paintGrain(kernels, canvas, relief, platesOver(kernels, { width: width >> 1, height: width }, bark), bark),
  );
  raise(relief, heights, FURROW_DEPTH * width);
  if (bark.spines > 0) paintSpines(canvas, bark);
  canvas.alpha.fill(255);
  return { canvas, relief };
}
