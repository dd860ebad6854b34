import { clamp, hypot, smoothstep } from '../../core/maths.js';
import { cells, cloud, noise } from '../noise.js';
import { WHOLE_TEXTURE } from '../organs/organ.js';
import type { BranchingParts, RockParts } from '../parts.js';
import { Canvas } from './canvas.js';
import { zigzag } from './patterns.js';

/** Bark that tiles both ways, twice as tall as it is wide. */
export function barkMasks(bark: BranchingParts['bark']['end'], width: number): Canvas {
  const canvas = new Canvas(width, 2 * width);
  const across = Math.max(1, bark.furrows);
  const along = Math.max(1, Math.round((2 * across) / Math.max(0.1, bark.stretch)));
  canvas.fill(WHOLE_TEXTURE, 0, (u, v, texel) => {
    const warp = cloud(u, v, 5, 14, 3) - 0.5;
    const grain = cloud(u, v, 26, 14, 1) - 0.5;
    const plate = cells(u + (0.7 * warp) / across, v + (0.5 * grain) / along, across, along);
    const raised = smoothstep(0, 0.42, plate.edge + 0.25 * grain);
    texel.light =
      1 +
      bark.furrowDepth * (0.62 * raised - 0.5 + 0.22 * (plate.value - 0.5) + 0.4 * grain) +
      0.16 * grain +
      0.14 * warp;
    if (bark.rings > 0) texel.light *= 1.06 - 0.42 * smoothstep(0.4, 0, zigzag(v * bark.rings + 0.35 * warp));
    if (bark.patches > 0) {
      texel.mask =
        0.8 *
        smoothstep(-0.06, 0.1, cloud(u, v, 3, 4, 5) + 0.25 * grain - 0.78 + 0.5 * bark.patches) *
        (0.4 + 0.6 * raised);
    }
    if (bark.dashes > 0) {
      const dash = 0.7 * noise(u, v, 7, 90, 2) + 0.45 * cloud(u, v, 3, 9, 6);
      texel.mask = Math.max(texel.mask, smoothstep(0, 0.08, dash - 0.95 + 0.3 * bark.dashes));
    }
    if (bark.spines > 0) {
      // Four ribs cross the texture, with tufts along their crests; without ribs the tufts alternate.
      const shift = bark.ribs > 1 ? 0 : 0.5 * Math.round(4 * u);
      const tuft = hypot(zigzag(4 * u), (8 * zigzag(v * bark.spines + shift)) / bark.spines);
      texel.mask = Math.max(texel.mask, smoothstep(0.24, 0.08, tuft + 0.25 * (noise(u, v, 90, 180) - 0.5)));
    }
  });
  return canvas;
}

/** Grey stone that tiles both ways; the vertices colour it. */
export function stoneMasks({ grain, cracks }: RockParts['surface']['end'], size: number): Canvas {
  const canvas = new Canvas(size, size);
  const height = (u: number, v: number): number => cloud(u, v, 7, 7, 2) + 0.3 * cloud(u, v, 24, 24, 5);
  canvas.fill(WHOLE_TEXTURE, 0, (u, v, texel) => {
    const here = height(u, v);
    const relief = clamp(3.2 * (here - height(u + 0.002, v + 0.004)), -0.25, 0.25);
    const { edge, value } = cells(u + 0.1 * here, v + 0.1 * cloud(u, v, 5, 5), 3, 4);
    const crack = smoothstep(0.035, 0, edge) * smoothstep(0.4, 0.65, noise(u, v, 4, 4, 7));
    const speckle = noise(u, v, 128, 128, 1) - 0.5;
    texel.light =
      0.82 +
      0.28 * here +
      relief * (0.4 + grain) +
      0.3 * grain * speckle +
      cracks * (0.16 * (value - 0.5) - 0.8 * crack);
  });
  return canvas;
}
