import type * as z from 'zod';
import type { Floats } from '../core/bands.js';
import { withFields } from '../core/fields.js';
import { createGrid, type Grid, mapGrid } from '../core/grid.js';
import { resize } from '../core/resample.js';
import type { Window } from '../core/window.js';
import type { Frame, Operator } from '../graph/operator.js';
import { field, type Port, type Unit } from '../graph/ports.js';
import { landformsSchema } from './erosion-schema.js';

export interface HeightLayer {
  readonly height: Grid;
}

/**
 * One process of erosion. `height` lies on the frame's window; any other field may be a coarser grid of the same extent.
 * The default erosion calls `run` directly, so that no field between two processes is kept or cached.
 */
export interface Process<Schema extends z.ZodObject, Inputs, Outputs>
  extends Operator<z.output<Schema>, Inputs, Outputs, Frame> {
  readonly parameters: Schema & z.ZodType<z.output<Schema>>;
  run(parameters: z.output<Schema>, inputs: Inputs, frame: Frame): Outputs;
}

/** The uplift of low hills, as the slope of a river that drains one square of the valley scale. */
const HILLS_UPLIFT = 0.1;

/** Every length that a process does not take as a parameter is a multiple of this one. */
export const SCALE: typeof landformsSchema.shape.scale = landformsSchema.shape.scale;
export const HEIGHT_PORT: Port<Grid> = field<Grid>('m');
/** About 1, from 0.5 to 2. */
export const HARDNESS_PORT: Port<Grid> = evenField('', 1);
/** The slope of a river that drains one square of the valley scale: near 0 on plains, and 0.6 in steep ranges. */
export const UPLIFT_PORT: Port<Grid> = evenField('', HILLS_UPLIFT);

/** An input that has this value everywhere unless something writes it. */
export function evenField(unit: Unit, value: number): Port<Grid> {
  return field<Grid>(unit, { fallback: createGrid(2, 2, value) });
}

/** A field's values on the window. They are the field's own if it lies there already. */
export function valuesOn(grid: Grid, window: Window): Float32Array {
  return resize(grid, window, 'linear').data;
}

/** Each of these fields' values on the window. */
export function allValuesOn<Name extends string>(grids: Record<Name, Grid>, window: Window): Floats<Name> {
  const entries = Object.entries<Grid>(grids).map(([name, grid]) => [name, valuesOn(grid, window)]);
  return Object.fromEntries(entries);
}

export function raisedBy(grid: Grid, metres: number): Grid {
  return metres === 0 ? grid : mapGrid(grid, (height) => height + metres);
}

/** Makes an operator of a process whose `height`, in and out, counts from the sea. */
export function defineProcess<Schema extends z.ZodObject, Inputs extends HeightLayer, Outputs extends HeightLayer>(
  process: Process<Schema, Inputs, Outputs>,
): Process<Schema, Inputs, Outputs> {
  return {
    ...process,
    run: (parameters, inputs, frame) =>
      withFields(() => {
        const outputs = process.run(parameters, { ...inputs, height: raisedBy(inputs.height, -frame.seaLevel) }, frame);
        return { ...outputs, height: raisedBy(outputs.height, frame.seaLevel) };
      }),
  };
}
