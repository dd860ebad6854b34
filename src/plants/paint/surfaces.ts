import { clamp, hypot, smoothstep } from '../../core/maths.js';
import { cells, cloud, noise } from '../noise.js';
import { WHOLE_TEXTURE } from '../organs/organ.js';
import type { BranchingParts, RockParts } from '../parts.js';
import { Canvas } from './canvas.js';
import { zigzag } from './patterns.js';

/** A picture's worth of one noise, made on first use. Every species draws on the same few, so they are kept. */
function sheet(valueAt: (u: number, v: number) => number): (canvas: Canvas) => Float32Array {
  const sizes = new Map<number, Float32Array>();
  return ({ width, height }): Float32Array => {
    let values = sizes.get(width);
    if (!values) {
      values = new Float32Array(width * height);
      for (let y = 0, at = 0; y < height; y++)
        for (let x = 0; x < width; x++) values[at++] = valueAt((x + 0.5) / width, (y + 0.5) / height);
      sizes.set(width, values);
    }
    return values;
  };
}

const BARK = {
  warp: sheet((u, v) => cloud(u, v, 5, 14, 3) - 0.5),
  grain: sheet((u, v) => cloud(u, v, 26, 14, 1) - 0.5),
  patches: sheet((u, v) => cloud(u, v, 3, 4, 5)),
  dashes: sheet((u, v) => 0.7 * noise(u, v, 7, 90, 2) + 0.45 * cloud(u, v, 3, 9, 6)),
};

const STONE = {
  height: sheet((u, v) => cloud(u, v, 7, 7, 2) + 0.3 * cloud(u, v, 24, 24, 5)),
  speckle: sheet((u, v) => noise(u, v, 128, 128, 1) - 0.5),
  cracks: sheet((u, v) => {
    const { edge, value } = cells(u + 0.13 * cloud(u, v, 7, 7, 2), v + 0.1 * cloud(u, v, 5, 5), 3, 4);
    const crack = edge < 0.035 ? smoothstep(0.035, 0, edge) * smoothstep(0.4, 0.65, noise(u, v, 4, 4, 7)) : 0;
    return 0.16 * (value - 0.5) - 0.8 * crack;
  }),
};

/** Bark that tiles both ways, twice as tall as it is wide. */
export function barkMasks(bark: BranchingParts['bark']['end'], width: number): Canvas {
  const canvas = new Canvas(width, 2 * width);
  const across = Math.max(1, bark.furrows);
  const along = Math.max(1, Math.round((2 * across) / Math.max(0.1, bark.stretch)));
  const [warps, grains] = [BARK.warp(canvas), BARK.grain(canvas)];
  const patches = bark.patches > 0 ? BARK.patches(canvas) : null;
  const dashes = bark.dashes > 0 ? BARK.dashes(canvas) : null;
  canvas.fill(WHOLE_TEXTURE, 0, (u, v, texel, at) => {
    const warp = warps[at];
    const grain = grains[at];
    const plate = cells(u + (0.7 * warp) / across, v + (0.5 * grain) / along, across, along);
    const raised = smoothstep(0, 0.42, plate.edge + 0.25 * grain);
    texel.light =
      1 +
      bark.furrowDepth * (0.62 * raised - 0.5 + 0.22 * (plate.value - 0.5) + 0.4 * grain) +
      0.16 * grain +
      0.14 * warp;
    if (bark.rings > 0) texel.light *= 1.06 - 0.42 * smoothstep(0.4, 0, zigzag(v * bark.rings + 0.35 * warp));
    if (patches) {
      texel.mask =
        0.8 * smoothstep(-0.06, 0.1, patches[at] + 0.25 * grain - 0.78 + 0.5 * bark.patches) * (0.4 + 0.6 * raised);
    }
    if (dashes) texel.mask = Math.max(texel.mask, smoothstep(0, 0.08, dashes[at] - 0.95 + 0.3 * bark.dashes));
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
