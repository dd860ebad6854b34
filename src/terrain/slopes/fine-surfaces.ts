// The same kinds of ground, at each level of detail below the simulation grid.
import { noiseAt } from '../../core/noise.js';
import type { TerrainKernels } from '../../core/terrain-kernels.js';
import type { Window } from '../../core/window.js';
import { Pointwise } from '../../formula/pointwise.js';
import type { Plane } from '../../formula/run.js';
import { noiseOf } from './setting.js';

const FINE = new Pointwise(
  ['change', 'vigour'],
  `
  rise = hypot(east - west, south - north) * 0.5 / spacing
  // Each level frays the rock's edge a little more, and soil stays on its ledges.
  bare = smoothstep(0.38, 0.62, bareRock + 0.22 * (joints - crossJoints) * min(1, 4 * bareRock)) * smoothstep(0.2, 0.55, rise)
  // Creep heals what is finer than a metre or two.
  lasting = 0.5 + 0.5 * smoothstep(0, 2, spacing)
  vigour = given * mix(0.62 * lasting, 0.95, bare)

  // Interpolation has rounded the bed of each channel, and the edges of rock. These are the two principal curvatures.
  // They are taken over two samples, since between neighbours they would show the coarser level's lattice.
  across = farEast + farWest - 2 * here
  down = farNorth + farSouth - 2 * here
  twist = 2 * (northEast + southWest - northWest - southEast)
  spread = hypot(across - down, twist)
  hollow = max(0, 0.5 * (across + down + spread))
  edge = min(0, 0.5 * (across + down - spread))
  crisp = -0.3 * hollow - (0.03 + 0.17 * bare) * edge

  level = (here + beds + 1.6 * spacing * (joints + crossJoints)) / (9 * spacing)
  phase = level + 0.3 * abs(2 * fract(0.381 * level) - 1)
  within = fract(phase)
  ledge = (smoothstep(0.3, 0.62, within) - within) * 9 * clamp(3 * fract(0.618 * floor(phase)) - 1.2) * clamp(0.6 + 1.5 * crossJoints)
  block = 0.6 - 0.9 * min(abs(joints), 0.6) - 0.7 * min(abs(crossJoints), 0.6) + 0.45 * clamp(4 * (joints - 0.6 * crossJoints - 0.3))
  change = crisp + bare * roughness * spacing * (0.6 * block + 0.13 * ledge * smoothstep(0.6, 1, rise) + 0.13 * grain) * min(1.3, rise + 0.3) + roughness * spacing * grain * lasting * (0.01 + 0.05 * min(rise, 0.7))
  `,
);

/** Addresses of a block's layers. */
export type FineLayers = Record<'heights' | 'vigour' | 'bareRock' | 'beds', number>;

/** Gives the addresses of a change to the heights, and of how actively gullies form. The first is spoilt on two outer rings, and the second on one. */
export function fineSurfaces(
  kernels: TerrainKernels,
  window: Window,
  layers: FineLayers,
  { seed, strike, roughness }: Record<'seed' | 'strike' | 'roughness', number>,
): Record<'change' | 'vigour', number> {
  const { columns, spacing } = window;
  const plane = (address: number): Plane => ({ address, pitch: columns });
  // The rows beyond the block are other scratch, which only the outer rings read.
  const beside = (east: number, south: number): Plane => plane(layers.heights + 4 * (south * columns + east));
  const joints = (salt: number, turn: number): Plane =>
    plane(
      noiseAt(
        kernels,
        window,
        noiseOf({ seed }, salt, (16 + 4 * salt) * spacing, 1, { stretch: 1.6, direction: strike + turn }),
      ),
    );
  return FINE.at(kernels, window, {
    ...{ here: beside(0, 0), east: beside(1, 0), west: beside(-1, 0), north: beside(0, -1), south: beside(0, 1) },
    ...{ farEast: beside(2, 0), farWest: beside(-2, 0), farNorth: beside(0, -2), farSouth: beside(0, 2) },
    ...{ northEast: beside(1, -1), northWest: beside(-1, -1), southEast: beside(1, 1), southWest: beside(-1, 1) },
    ...{ given: plane(layers.vigour), bareRock: plane(layers.bareRock), beds: plane(layers.beds), spacing, roughness },
    ...{ joints: joints(0, 0), crossJoints: joints(1, 70) },
    grain: plane(noiseAt(kernels, window, noiseOf({ seed }, 2, 4.5 * spacing, 1))),
  });
}
