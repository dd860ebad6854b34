import { smoothstep } from '../../core/maths.js';
import { addCloud, addNoise } from '../noise.js';
import type { RockParts } from '../parts.js';
import { Canvas, type Ink } from './canvas.js';
import { cellsOver, grain, kept, type SurfaceTexture, saturate, sumOver, type TextureSize } from './grain.js';
import { ReliefMaps, raise, surfaceWord } from './relief.js';

/** Grey, which the vertices colour, and the crusts of lichen on it. */
export const STONE_INK: Ink = [0xcccccc, 0xfcffe8];

const EAST = grain(-0.5, [addCloud, 0.8, 6, 6, 2], [addNoise, 0.07, 70, 70, 3]);
const SOUTH = grain(-0.5, [addCloud, 0.8, 5, 5, 0], [addNoise, 0.07, 60, 60, 6]);

/** Stone breaks away in sheets, which leaves flats with a sharp step between them. */
function stepsOver(size: TextureSize): Float32Array {
  const levels = sumOver(size, 0, [addCloud, 7, 3, 5, 4], [addCloud, 1.1, 13, 17, 1]);
  for (let at = 0; at < levels.length; at++) {
    const part = levels[at] - Math.floor(levels[at]);
    levels[at] = (Math.floor(levels[at]) + 0.45 * part + 0.55 * smoothstep(0.8, 1, part)) / 8 - 0.5;
  }
  return levels;
}

function cracksOver(size: TextureSize): Float32Array {
  const { edges } = cellsOver(size, [2, 3], [EAST(size), SOUTH(size)], [0.25, 0.3]);
  const open = sumOver(size, 0, [addCloud, 1, 3, 3, 7]);
  return edges.map((edge, at) => (edge < 0.02 ? smoothstep(0.02, 0, edge) * smoothstep(0.45, 0.6, open[at]) : 0));
}

const STONE = {
  steps: kept(stepsOver),
  cracks: kept(cracksOver),
  pits: grain(-0.5, [addCloud, 1, 22, 22, 5]),
  speckle: grain(-0.5, [addNoise, 0.5, 256, 256, 1], [addNoise, 0.5, 110, 110, 8]),
  lichen: grain(0, [addCloud, 0.6, 11, 11, 9], [addNoise, 0.4, 3, 3, 2]),
};

/** The height of the stone's whole relief, as a share of the texture's width. */
const RELIEF = 0.075;

/** Stone that tiles both ways. `sharpness` is that of its edges: water wears the steps off its faces too. */
export function paintStone(
  {
    grain: coarseness,
    cracks,
    sharpness,
  }: Pick<RockParts['surface']['end'], 'grain' | 'cracks'> & { sharpness: number },
  size: number,
): SurfaceTexture {
  const [canvas, relief] = [new Canvas(size, size), new ReliefMaps(size, size)];
  const [steps, fissures, pits, speckles, lichens] = [
    STONE.steps,
    STONE.cracks,
    STONE.pits,
    STONE.speckle,
    STONE.lichen,
  ].map((values) => values(canvas));
  const broken = 0.12 + 0.88 * Math.min(1, sharpness);
  const heights = new Float32Array(size * size);
  for (let at = 0; at < heights.length; at++) {
    const crack = saturate(1.6 * cracks * fissures[at]);
    const speckle = coarseness * speckles[at];
    heights[at] = broken * (steps[at] + 0.17 * pits[at]) + 0.05 * speckle - 0.08 * crack;
    canvas.light[at] = 128 * (0.92 + 0.6 * steps[at] + 0.6 * pits[at] + 1.1 * speckle) * (1 - 0.4 * crack);
    canvas.mask[at] = 255 * broken * saturate(16 * (lichens[at] + 0.12 * speckles[at] - 0.63));
    const x = at % size;
    const y = (at - x) / size;
    if ((x | y) & 1) continue;
    const open = saturate(0.92 + 0.5 * broken * pits[at]) * (1 - 0.7 * crack);
    relief.surfaces[(y >> 1) * (size >> 1) + (x >> 1)] = surfaceWord(open, 0.62 + 0.28 * broken + 0.15 * pits[at], 0);
  }
  raise(relief, heights, RELIEF * size);
  canvas.alpha.fill(255);
  return { canvas, relief };
}
