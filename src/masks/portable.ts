import type { Portable, Source } from '../core/source.js';
import { sizeOf, type Window } from '../core/window.js';
import { sampleDrawing } from '../terrain/drawn-sources.js';
import { gridOver, sampleGrid } from '../terrain/file-source.js';
import { sampleNoise } from '../terrain/noise-source.js';
import { sampleFlat, samplePatch } from '../terrain/shape-sources.js';

const SAMPLERS: Record<Portable['kind'], (data: never, window: Window) => Float32Array> = {
  grid: sampleGrid,
  noise: sampleNoise,
  flat: sampleFlat,
  patch: samplePatch,
  drawing: sampleDrawing,
};

/** The source as plain data. One that has no such form, as a plug-in's may not, is sampled on `window`, which spans the map. */
export function portableOf(source: Source, window: Window): Portable {
  const { columns, rows } = window;
  return (
    source.portable?.() ?? {
      kind: 'grid',
      data: gridOver({ columns, rows, data: source.sample(window) }, sizeOf(window)),
    }
  );
}

/** What the source itself gives, on any thread. */
export function samplePortable({ kind, data }: Portable, window: Window): Float32Array {
  return SAMPLERS[kind](data as never, window);
}
