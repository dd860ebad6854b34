import { defineLoop, inBands, type RowLoop, writeRows } from '../core/bands.js';
import { createGrid, type Grid, type GridShape } from '../core/grid.js';
import { padded, takeGrid, withKernels } from '../core/terrain-kernels.js';

/** D dt / dx²: one step at this rate takes two fifths off the depth of a slot one cell wide. */
const SLOT_CREEP = 0.2;

/** One step that changes each cell by its neighbours. All are addresses, and `heights` and `field` are padded. */
interface Relaxation {
  readonly process: 'creep' | 'slide' | 'cutWalls';
  readonly out: number;
  readonly heights: number;
  readonly field: number;
}

export const relaxLoop: RowLoop<Relaxation> = defineLoop({
  name: 'relax',
  outputs: {},
  fill({ process, out, heights, field }, _, band) {
    writeRows(out, band, (address, top, count) => {
      const offset = 4 * top * (band.columns + 2);
      withKernels(({ call }) => call[process](address, heights + offset, field + offset, band.columns, count));
    });
  },
});

/** One step, in place, on the grid at `ground`. `field` is the address of the padded rates or rests. */
export function relaxAt(process: Relaxation['process'], ground: number, field: number, shape: GridShape): void {
  withKernels((kernels) =>
    inBands(relaxLoop, { process, out: ground, heights: padded(kernels, ground, shape), field }, shape),
  );
}

function relax(process: Relaxation['process'], heights: Grid, field: Float32Array, steps: number): Grid {
  return withKernels((kernels) => {
    const ground = kernels.put(heights.data);
    const paddedField = padded(kernels, kernels.read(field), heights);
    for (let step = 0; step < steps; step++) relaxAt(process, ground, paddedField, heights);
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

/** The least value within `cells` cells each way. */
export function leastNear(values: Grid, cells: number): Grid {
  return relax('cutWalls', values, createGrid(values.columns, values.rows).data, cells);
}

/** Rise over run down from each sample, which on a crest is that of its flanks. */
export function downSlopeOf(heights: Grid, spacing: number): Grid {
  return withKernels((kernels) => {
    const out = kernels.floats(heights.data.length);
    const wider = padded(kernels, kernels.read(heights.data), heights);
    kernels.call.downSlopes(out, wider, heights.columns, heights.rows, 1 / spacing);
    return takeGrid(kernels, out, heights);
  });
}

/** Rounds the bottoms of channels one cell wide, which would enlarge into strings of beads. Crests stay sharp. */
export function fillSlots(heights: Grid): Grid {
  const smooth = creep(heights, createGrid(heights.columns, heights.rows, SLOT_CREEP).data, 1);
  for (let i = 0; i < smooth.data.length; i++) smooth.data[i] = Math.max(smooth.data[i], heights.data[i]);
  return smooth;
}
