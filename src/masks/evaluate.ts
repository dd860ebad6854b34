import { keyError } from '../core/errors.js';
import { holds, placeText } from '../core/geometry.js';
import type { Grid } from '../core/grid.js';
import { clamp } from '../core/maths.js';
import { noiseAt } from '../core/noise.js';
import { windowAt, windowOf } from '../core/resample.js';
import { type TerrainKernels, withKernels } from '../core/terrain-kernels.js';
import { cropped, grow, placeOf, rowStart, type Size, stripsOf, type Window } from '../core/window.js';
import { gateOf } from '../formula/gate.js';
import type { Program } from '../formula/program.js';
import { type Plane, runProgram } from '../formula/run.js';
import { blurMargin, blurredAt } from './blur.js';
import { distancesAt } from './distance.js';
import { type Mask, type MaskGround, type MaskInput, maskMargin, readsGround, type SourceInput } from './mask.js';
import { paintStrokes } from './painted.js';
import { samplePortable } from './portable.js';

/** The ground in the kernels' memory. Its window must reach `maskMargin` samples past the one asked for. */
export interface GroundAt {
  readonly window: Window;
  readonly address: number;
}

/** Strips of this many samples keep a formula's inputs in the processor's cache. */
const STRIP_SAMPLES = 1 << 16;

export function shareOf(value: number, { between: [low, high], invert }: Omit<SourceInput, 'source'>): number {
  const share = low === high ? Number(value >= low) : clamp((value - low) / (high - low), 0, 1);
  return invert ? 1 - share : share;
}

function sourceAt(kernels: TerrainKernels, input: SourceInput, window: Window): number {
  const values = samplePortable(input.source, window);
  for (let i = 0; i < values.length; i++) values[i] = shareOf(values[i], input);
  return kernels.put(values);
}

/** The values of one input on a window. */
export function inputAt(
  kernels: TerrainKernels,
  input: MaskInput,
  size: Size,
  window: Window,
  ground: GroundAt,
  given: Readonly<Record<string, Plane>> = {},
): Plane {
  const packed = (address: number): Plane => ({ address, pitch: window.columns });
  switch (input.kind) {
    case 'height':
      return { address: ground.address + 4 * rowStart(ground.window, window, 0), pitch: ground.window.columns };
    case 'given':
      return given[input.name];
    case 'number':
      return { address: kernels.floats(window.columns + 4, input.value), pitch: 0 };
    case 'noise':
      return packed(noiseAt(kernels, window, input.noise));
    case 'strokes':
      return packed(
        kernels.put(
          paintStrokes(new Float32Array(window.columns * window.rows).fill(input.under), window, input.strokes),
        ),
      );
    case 'field':
      return packed(windowAt(kernels, input.grid, size, window, 'linear'));
    case 'distance':
      return packed(distancesAt(kernels, input, size, window));
    case 'source':
      return packed(sourceAt(kernels, input, window));
    case 'blur': {
      const wider = grow(window, blurMargin(input.metres, window.spacing));
      return blurredAt(kernels, masksAt(kernels, input.mask, wider, ground)[0], wider, input.metres);
    }
  }
}

const knownGates = new WeakMap<Program, (Program | null)[]>();

/** For each input that is noise, any program that tells where it matters. */
function gatesOf({ program, inputs }: Mask): (Program | null)[] {
  const noises = inputs.flatMap(({ kind }, index) => (kind === 'noise' ? [index] : []));
  const gates =
    knownGates.get(program) ??
    inputs.map(({ kind }, index) => (kind === 'noise' ? gateOf(program, index, noises) : null));
  knownGates.set(program, gates);
  return gates;
}

/** Noise costs more than the rest of most formulas, so it is left at 0 where it has no effect. */
function inputsAt(
  kernels: TerrainKernels,
  mask: Mask,
  window: Window,
  ground: GroundAt,
  given?: Readonly<Record<string, Plane>>,
): Plane[] {
  const gates = gatesOf(mask);
  const planes = mask.inputs.map((input, index) =>
    gates[index]
      ? { address: kernels.floats(window.columns * window.rows), pitch: window.columns }
      : inputAt(kernels, input, mask.size, window, ground, given),
  );
  return mask.inputs.map((input, index) => {
    const [gate, plane] = [gates[index], planes[index]];
    if (!gate || input.kind !== 'noise') return plane;
    runProgram(kernels, gate, window, planes, [plane]);
    return { ...plane, address: noiseAt(kernels, window, input.noise, plane.address) };
  });
}

/** The error for an output that is not finite at a place. */
export function notFinite({ paths }: Mask, output: number, place: readonly [number, number]): Error {
  const causes = 'a division by 0, the root or logarithm of a number too low for it, or a value too large';
  return keyError(
    paths[output],
    `the formula gives NaN or infinity at ${placeText(place)}. The cause is ${causes}; guard it, as in sqrt(max(0, height)).`,
  );
}

/** Beyond the map, where a margin may lie, such a value only becomes 0. */
function refuseNotFinite(mask: Mask, output: number, values: Float32Array, window: Window, row: number): void {
  for (let i = row * window.columns, end = i + window.columns; i < end; i++) {
    if (Number.isFinite(values[i])) continue;
    if (holds([0, 0, ...mask.size], placeOf(window, i))) throw notFinite(mask, output, placeOf(window, i));
    values[i] = 0;
  }
}

/** Works out all of a mask's outputs on a window, and gives their new addresses. */
export function masksAt(
  kernels: TerrainKernels,
  mask: Mask,
  window: Window,
  ground: GroundAt,
  given?: Readonly<Record<string, Plane>>,
): number[] {
  const count = window.columns * window.rows;
  const addresses = mask.program.outputs.map(() => kernels.floats(count));
  const outputs = addresses.map((address) => ({ address, pitch: window.columns }));
  const suspects = kernels.scope(() =>
    runProgram(kernels, mask.program, window, inputsAt(kernels, mask, window, ground, given), outputs),
  );
  for (const [index, address] of addresses.entries())
    for (const row of suspects) refuseNotFinite(mask, index, kernels.f32(address, count), window, row);
  return addresses;
}

/** Puts in the kernels' memory the part of the ground that a mask reads for `window`. */
export function groundAt(kernels: TerrainKernels, mask: Mask, window: Window, ground: MaskGround): GroundAt {
  if (!readsGround(mask)) return { window, address: 0 };
  const wider = grow(window, maskMargin(mask, window.spacing));
  const { west, north, columns, rows } = ground.window;
  const [left, top] = [wider.west - west, north - wider.north];
  if (Math.min(left, top, columns - left - wider.columns, rows - top - wider.rows) < 0)
    throw new Error('A mask was given too little ground.');
  if (columns > 2 * wider.columns)
    return { window: wider, address: kernels.put(cropped(ground.heights, ground.window, wider)) };
  const address = kernels.read(ground.heights.subarray(top * columns, (top + wider.rows) * columns));
  return { window: { ...ground.window, north: wider.north, rows: wider.rows }, address };
}

/** All of a mask's outputs on a window. A place has the same bits in every window of one spacing. */
export function masksIn(mask: Mask, window: Window, ground: MaskGround): Float32Array[] {
  const results = mask.program.outputs.map(() => new Float32Array(window.columns * window.rows));
  const blurs = mask.inputs.map((input) => (input.kind === 'blur' ? blurMargin(input.metres, window.spacing) : 0));
  // Each strip works a blur's margin out again.
  for (const strip of stripsOf(window, Math.max(STRIP_SAMPLES / window.columns, 8, 6 * Math.max(...blurs)) | 0))
    withKernels((kernels) => {
      for (const [index, address] of masksAt(kernels, mask, strip, groundAt(kernels, mask, strip, ground)).entries())
        results[index].set(kernels.f32(address, strip.columns * strip.rows), rowStart(window, strip, 0));
    });
  return results;
}

export function maskIn(mask: Mask, window: Window, ground: MaskGround): Float32Array {
  return masksIn(mask, window, ground)[0];
}

/** A mask on the simulation grid. Beyond the map it finds the ground's edge repeated. */
export function maskOnGrid(mask: Mask, window: Window, ground: Grid | null): Grid {
  const wider = grow(window, maskMargin(mask, window.spacing));
  const heights = ground && readsGround(mask) ? windowOf(ground, mask.size, wider, 'linear').data : new Float32Array();
  return { columns: window.columns, rows: window.rows, data: maskIn(mask, window, { window: wider, heights }) };
}
