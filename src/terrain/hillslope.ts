import type { Grid } from '../core/grid.js';
import { padded, takeGrid, withKernels } from '../core/terrain-kernels.js';

/** D dt / dx²: one step at this rate takes two fifths off the depth of a slot one cell wide. */
const SLOT_CREEP = 0.2;

function relax(process: 'creep' | 'slide', heights: Grid, field: Float32Array, steps: number): Grid {
  return withKernels((kernels) => {
    const ground = kernels.put(heights.data);
    const paddedField = padded(kernels, kernels.put(field), heights);
    for (let step = 0; step < steps; step++) {
      kernels.scope(() =>
        kernels.call[process](ground, padded(kernels, ground, heights), paddedField, heights.columns, heights.rows),
      );
    }
    return takeGrid(kernels, ground, heights);
  });
}

/** Diffuses the ground, keeping its mass. Each rate is D dt / dx², at most 0.3. */
export function creep(heights: Grid, rates: Float32Array, steps: number): Grid {
  return relax('creep', heights, rates, steps);
}

/** Moves what stands steeper than `rests`, each cell's greatest stable rise per cell, downhill as scree. Keeps mass. */
export function slide(heights: Grid, rests: Float32Array, steps: number): Grid {
  return relax('slide', heights, rests, steps);
}

/** Rounds the bottoms of channels one cell wide, which would enlarge into strings of beads. Crests stay sharp. */
export function fillSlots(heights: Grid): Grid {
  const smooth = creep(heights, new Float32Array(heights.data.length).fill(SLOT_CREEP), 1);
  for (let i = 0; i < smooth.data.length; i++) smooth.data[i] = Math.max(smooth.data[i], heights.data[i]);
  return smooth;
}
