import { hypot, smoothstep } from '../../core/maths.js';
import { mixColours } from '../colour.js';
import { addCloud, addNoise } from '../noise.js';
import type { BranchingParts } from '../parts.js';
import { Canvas, type Ink } from './canvas.js';
import { cellsOver, grain, kept, type SurfaceTexture, saturate, sumOver, type TextureSize } from './grain.js';
import { zigzag } from './patterns.js';
import { ReliefMaps, raise, surfaceWord } from './relief.js';

type Bark = BranchingParts['bark']['end'];

/** The bark's colour blends either with that of its marks, or with the warmer bark that lies under its skin. */
const [MARKED, INNER] = [0, 1];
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

/** What the broad patterns give at a texel: six numbers, of which the last two are cut sharply at full size. */
const [HEIGHT, TONE, SUNK, WARMTH, LICHEN, SCAR, FIELDS] = [0, 1, 2, 3, 4, 5, 6];

/** Ridges, furrows and stains at half the size. */
function platesOver(half: TextureSize, bark: Bark): Float32Array {
  const { furrows, stretch, rings, patches, dashes } = bark;
  const depth = Math.min(1.5, bark.furrowDepth);
  const rugged = Math.min(1, 2 * depth);
  const across = Math.max(1, furrows);
  const along = Math.max(1, Math.round((2 * across) / Math.max(0.1, stretch)));
  const [warps, stains, flakes, scars] = [BROAD.warp(half), BROAD.patches(half), FLAKES(half), BROAD.scars(half)];
  const { edges, values } = cellsOver(half, [across, along], [warps, BROAD.shear(half)], [0.9, 0.16]);
  const fields = new Float32Array(FIELDS * edges.length);
  const [lichenFrom, scarFrom] = [patches > 0 ? 0.76 - 0.5 * patches : 9, dashes > 0 ? 0.87 - 0.24 * dashes : 9];
  const [ringDepth, ringsATexel] = [Math.min(1, rings), rings / edges.length];
  for (let at = 0, out = 0; at < edges.length; at++, out += FIELDS) {
    const flake = flakes[at];
    const warp = warps[at];
    const slope = saturate((edges[at] - 0.03 + 0.1 * flake) / (0.5 + 0.5 * warp));
    const ridge = slope * (2 - slope);
    const plate = values[at] - 0.5;
    const ring = ringDepth * saturate(1 - 3 * zigzag(at * ringsATexel + 0.35 * warp));
    const sunk = saturate(depth * (1 - ridge) + 0.5 * ring);
    fields[out + HEIGHT] = depth * ridge * (0.85 + 0.35 * plate) + 0.085 * rugged * flake - 0.25 * ring;
    fields[out + TONE] = 128 * (1.06 + 0.22 * warp + rugged * (0.2 * plate * ridge + 0.24 * flake)) * (1 - 0.52 * sunk);
    fields[out + SUNK] = sunk;
    fields[out + WARMTH] = 1.3 * sunk - 0.3 * rugged * flake + 0.55 * (0.5 - stains[at]);
    fields[out + LICHEN] = stains[at] - lichenFrom - 0.2 * sunk;
    fields[out + SCAR] = scars[at] - scarFrom;
  }
  return fields;
}

/** Lays the fine grain over the plates, and gives the heights from about 0 to 1. */
function paintGrain(
  canvas: Canvas,
  { surfaces }: ReliefMaps,
  fields: Float32Array,
  rugged: number,
  dashes: number,
): Float32Array {
  const { width, height, light, mask, ink } = canvas;
  const [ragged, fibres, lenticels] = [FINE.ragged(canvas), FINE.fibres(canvas), FINE.lenticels(canvas)];
  const heights = new Float32Array(width * height);
  const [columns, rows, jitter] = [width >> 1, height >> 1, width / 90];
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at++) {
      const rag = ragged[at];
      const fibre = fibres[at];
      // Reading the broad patterns a little aside tears their edges.
      const column = (x + width + jitter * rag) * 0.5;
      const row = (((y + height + jitter * fibre) >> 1) & (rows - 1)) * columns;
      const near = FIELDS * (row + (column & (columns - 1)));
      const next = FIELDS * (row + ((column + 1) & (columns - 1)));
      const part = column - (column | 0);
      const pore = (1 - rugged) * saturate(9 * (lenticels[at] - 0.8 + 0.12 * dashes));
      const scar = saturate(22 * (fields[near + SCAR] + 0.16 * fibre + 0.14 * lenticels[at]));
      const lichen = 0.8 * saturate(9 * (fields[near + LICHEN] + 0.3 * rag + 0.2 * fibre));
      const rough = rugged + (1 - rugged) * scar;
      heights[at] = fields[near] + (fields[next] - fields[near]) * part + 0.11 * rough * fibre + 0.012 * (pore + rag);
      const tone = fields[near + TONE] + (fields[next + TONE] - fields[near + TONE]) * part;
      light[at] = (tone * (1 + (0.2 + 0.55 * rough) * fibre - 0.2 * pore + scar * (0.3 + 1.2 * rag))) | 0;
      const marked = lichen + scar + dashes * pore;
      const isMarked = (saturate(marked) + 0.9) | 0;
      ink[at] = INNER - isMarked;
      mask[at] = (255 * saturate(isMarked * marked + (1 - isMarked) * fields[near + WARMTH])) | 0;
      if ((x | y) & 1) continue;
      const sunk = fields[near + SUNK];
      surfaces[(y >> 1) * columns + (x >> 1)] = surfaceWord(1 - 0.6 * sunk, 0.62 + 0.26 * rough + 0.1 * sunk, 0);
    }
  }
  return heights;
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
  const fields = platesOver({ width: width >> 1, height: width }, bark);
  const heights = paintGrain(canvas, relief, fields, Math.min(1, 2 * bark.furrowDepth), Math.min(1, bark.dashes));
  raise(relief, heights, FURROW_DEPTH * width);
  if (bark.spines > 0) paintSpines(canvas, bark);
  canvas.alpha.fill(255);
  return { canvas, relief };
}
