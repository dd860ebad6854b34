import { clamp, hypot, smoothstep } from '../../core/maths.js';
import { addCloud, addNoise, cells } from '../noise.js';
import type { BranchingParts, RockParts } from '../parts.js';
import { Canvas } from './canvas.js';
import { zigzag } from './patterns.js';

type Bark = BranchingParts['bark']['end'];
type Sheet = (canvas: Canvas) => Float32Array;
/** A noise, its weight, its cells across and along, and its layer. */
type Term = readonly [typeof addNoise, number, number, number, number];

/** Every species draws on the same few pictures of noise, so they are made on first use and kept. */
function kept(make: Sheet): Sheet {
  const sizes = new Map<number, Float32Array>();
  return (canvas): Float32Array => {
    const values = sizes.get(canvas.width) ?? make(canvas);
    sizes.set(canvas.width, values);
    return values;
  };
}

function sumOver({ width, height }: Canvas, start: number, ...terms: Term[]): Float32Array {
  const values = new Float32Array(width * height).fill(start);
  for (const [add, ...shape] of terms) add(values, width, ...shape);
  return values;
}

function sheet(start: number, ...terms: Term[]): Sheet {
  return kept((canvas) => sumOver(canvas, start, ...terms));
}

function cracksOver(canvas: Canvas): Float32Array {
  const { width, height } = canvas;
  const east = sumOver(canvas, 0, [addCloud, 0.13, 7, 7, 2]);
  const south = sumOver(canvas, 0, [addCloud, 0.1, 5, 5, 0]);
  const values = sumOver(canvas, 0, [addNoise, 1, 4, 4, 7]);
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at++) {
      const { edge, value } = cells((x + 0.5) / width + east[at], (y + 0.5) / height + south[at], 3, 4);
      const crack = edge < 0.035 ? smoothstep(0.035, 0, edge) * smoothstep(0.4, 0.65, values[at]) : 0;
      values[at] = 0.16 * (value - 0.5) - 0.8 * crack;
    }
  }
  return values;
}

const BARK = {
  warp: sheet(-0.5, [addCloud, 1, 5, 14, 3]),
  grain: sheet(-0.5, [addCloud, 1, 26, 14, 1]),
  patches: sheet(0, [addCloud, 1, 3, 4, 5]),
  dashes: sheet(0, [addNoise, 0.7, 7, 90, 2], [addCloud, 0.45, 3, 9, 6]),
  fuzz: sheet(-0.5, [addNoise, 1, 90, 180, 0]),
};

const STONE = {
  height: sheet(0, [addCloud, 1, 7, 7, 2], [addCloud, 0.3, 24, 24, 5]),
  speckle: sheet(-0.5, [addNoise, 1, 128, 128, 1]),
  cracks: kept(cracksOver),
};

function paintPlates(canvas: Canvas, { furrows, stretch, furrowDepth, rings, patches }: Bark): void {
  const { width, height, light, mask } = canvas;
  const across = Math.max(1, furrows);
  const along = Math.max(1, Math.round((2 * across) / Math.max(0.1, stretch)));
  const warps = BARK.warp(canvas);
  const grains = BARK.grain(canvas);
  const stains = BARK.patches(canvas);
  for (let y = 0, at = 0; y < height; y++) {
    const v = (y + 0.5) / height;
    for (let x = 0; x < width; x++, at++) {
      const warp = warps[at];
      const grain = grains[at];
      const plate = cells((x + 0.5) / width + (0.7 * warp) / across, v + (0.5 * grain) / along, across, along);
      const raised = smoothstep(0, 0.42, plate.edge + 0.25 * grain);
      const relief = 0.62 * raised - 0.5 + 0.22 * (plate.value - 0.5) + 0.4 * grain;
      const ring = rings > 0 ? 1.06 - 0.42 * smoothstep(0.4, 0, zigzag(v * rings + 0.35 * warp)) : 1;
      light[at] = 128 * (1 + furrowDepth * relief + 0.16 * grain + 0.14 * warp) * ring;
      const stain = stains[at] + 0.25 * grain - 0.78 + 0.5 * patches;
      if (patches > 0 && stain > -0.06) mask[at] = 204 * smoothstep(-0.06, 0.1, stain) * (0.4 + 0.6 * raised);
    }
  }
}

function paintDashes(canvas: Canvas, dashes: number): void {
  const { mask } = canvas;
  const marks = BARK.dashes(canvas);
  for (let at = 0; at < mask.length; at++)
    mask[at] = Math.max(mask[at], 255 * smoothstep(0, 0.08, marks[at] - 0.95 + 0.3 * dashes));
}

/** Four ribs cross the texture, with tufts along their crests; without ribs the tufts alternate. */
function paintSpines(canvas: Canvas, { spines, ribs }: Bark): void {
  const { width, height, mask } = canvas;
  const fuzz = BARK.fuzz(canvas);
  for (let at = 0; at < mask.length; at++) {
    const u = ((at % width) + 0.5) / width;
    const v = (Math.floor(at / width) + 0.5) / height;
    const shift = ribs > 1 ? 0 : 0.5 * Math.round(4 * u);
    const tuft = hypot(zigzag(4 * u), (8 * zigzag(v * spines + shift)) / spines);
    mask[at] = Math.max(mask[at], 255 * smoothstep(0.24, 0.08, tuft + 0.25 * fuzz[at]));
  }
}

/** Bark that tiles both ways, twice as tall as it is wide. */
export function barkMasks(bark: Bark, width: number): Canvas {
  const canvas = new Canvas(width, 2 * width);
  paintPlates(canvas, bark);
  if (bark.dashes > 0) paintDashes(canvas, bark.dashes);
  if (bark.spines > 0) paintSpines(canvas, bark);
  canvas.alpha.fill(255);
  return canvas;
}

/** Grey stone that tiles both ways; the vertices colour it. */
export function stoneMasks({ grain, cracks }: RockParts['surface']['end'], size: number): Canvas {
  const canvas = new Canvas(size, size);
  const [heights, speckles, fissures] = [STONE.height(canvas), STONE.speckle(canvas), STONE.cracks(canvas)];
  // Relief is lit from a little way across and down.
  const [aside, down] = [Math.round(size / 512), Math.max(1, Math.round(size / 256))];
  const lighting = (3.2 * 0.004 * size) / down;
  for (let at = 0; at < heights.length; at++) {
    const relief = clamp(lighting * (heights[at] - heights[(at + down * size + aside) % heights.length]), -0.25, 0.25);
    canvas.light[at] =
      128 * (0.82 + 0.28 * heights[at] + relief * (0.4 + grain) + 0.3 * grain * speckles[at] + cracks * fissures[at]);
  }
  canvas.alpha.fill(255);
  return canvas;
}
