// Lays a source on the ground, placed, turned and scaled.
import type { Box } from '../../core/geometry.js';
import type { Grid } from '../../core/grid.js';
import { clamp, hypot, smoothstep } from '../../core/maths.js';
import { resize } from '../../core/resample.js';
import { rowStart, type Size, type Window } from '../../core/window.js';
import type { StepSource } from '../../graph/operands.js';
import { type Blending, blend } from './blending.js';
import { withStepKernels } from './kernels.js';
import { samplesOf } from './samples.js';
import type { Turned } from './turned.js';

export const OUTLINES = ['square', 'round'] as const;

/** Where a source lies. What would cover the map, or all of a file, covers `size` instead. */
export interface Placement {
  readonly axes: Turned;
  readonly size: Size;
  /** Null for a source that goes on without end. `falloff` is in metres. */
  readonly edge: { readonly outline: (typeof OUTLINES)[number]; readonly falloff: number } | null;
}

/** A source's samples, in rows from north to south. Those from `first` to `first` plus `span` cover a placement. */
interface Lattice {
  readonly first: readonly [number, number];
  readonly span: readonly [number, number];
  /** A part that holds these columns and rows, but for any beyond an edge that it repeats. */
  read(box: Box): Grid & { readonly left: number; readonly top: number };
}

/** Cubic interpolation reads this many samples further. */
const TAPS = 2;
/** A turned strip comes from a far larger box of the source, so it is read in blocks this many samples wide. */
const BLOCK_SIDE = 256;
/** In samples: one that rounding puts this little beyond an edge lies on it. */
const HAIR = 1e-4;

const halved = new WeakMap<Float32Array, Grid>();

/** Averaged until it has fewer than two samples to a step of `span`, which is in a window's samples. */
function thinned(grid: Grid, span: Size): Grid {
  const { columns, rows, data } = grid;
  if (Math.min((columns - 1) / span[0], (rows - 1) / span[1]) < 2 || Math.min(columns, rows) < 8) return grid;
  const half = halved.get(data) ?? resize(grid, { columns: (columns + 1) >> 1, rows: (rows + 1) >> 1 });
  halved.set(data, half);
  return thinned(half, span);
}

function gridLattice({ columns, rows, data }: Grid): Lattice {
  return {
    first: [0, 0],
    span: [columns - 1, rows - 1],
    read([west, north, east, south]): ReturnType<Lattice['read']> {
      const [left, top] = [clamp(west, -TAPS, columns - TAPS), clamp(north, -TAPS, rows - TAPS)];
      const width = clamp(east, left + 3, columns + TAPS) - left + 1;
      const height = clamp(south, top + 3, rows + TAPS) - top + 1;
      const part = new Float32Array(width * height);
      for (let row = 0, i = 0; row < height; row++) {
        const from = clamp(top + row, 0, rows - 1) * columns;
        for (let column = left; column < left + width; column++) part[i++] = data[from + clamp(column, 0, columns - 1)];
      }
      return { left, top, columns: width, rows: height, data: part };
    },
  };
}

function endlessLattice(source: StepSource, map: Size, spacing: number): Lattice {
  return {
    first: [0, -map[1] / spacing],
    span: [map[0] / spacing, map[1] / spacing],
    read([left, top, east, south]): ReturnType<Lattice['read']> {
      const window = { spacing, west: left, north: -top, columns: east - left + 1, rows: south - top + 1 };
      return { left, top, ...window, data: source.sample(window) };
    },
  };
}

function placedSamples(source: StepSource, { axes, size }: Placement, window: Window, map: Size): Float32Array {
  const { spacing } = window;
  const { first, span, read } = source.own
    ? gridLattice(thinned(source.own.grid, [size[0] / spacing, size[1] / spacing]))
    : endlessLattice(source, map, spacing * Math.sqrt((map[0] * map[1]) / (size[0] * size[1])));
  const columnAt = (x: number, y: number): number =>
    first[0] + span[0] * (0.5 + axes.across(x * spacing, y * spacing) / size[0]);
  const rowAt = (x: number, y: number): number =>
    first[1] + span[1] * (0.5 - axes.along(x * spacing, y * spacing) / size[1]);
  const steps = [(span[0] * axes.cosine * spacing) / size[0], (-span[1] * axes.sine * spacing) / size[1]];
  const values = new Float32Array(window.columns * window.rows);
  for (let west = window.west; west < window.west + window.columns; west += BLOCK_SIDE) {
    const block = { ...window, west, columns: Math.min(BLOCK_SIDE, window.west + window.columns - west) };
    const corners = [west, west + block.columns - 1].flatMap((x) =>
      [block.north, block.north - block.rows + 1].map((y) => [x, y]),
    );
    const [across, down] = [columnAt, rowAt].map((indexAt) => corners.map(([x, y]) => Math.floor(indexAt(x, y))));
    const part = read([
      Math.min(...across) - TAPS,
      Math.min(...down) - TAPS,
      Math.max(...across) + TAPS + 1,
      Math.max(...down) + TAPS + 1,
    ]);
    withStepKernels((kernels) => {
      const [address, line] = [kernels.put(part.data), kernels.floats(block.columns)];
      const [{ left, top, columns, rows }, view] = [part, kernels.f32(line, block.columns)];
      for (let row = 0; row < block.rows; row++) {
        const [x, y] = [columnAt(0, block.north - row), rowAt(0, block.north - row)];
        kernels.call.sampleAlong(
          line,
          block.columns,
          west,
          address,
          left,
          top,
          columns,
          rows,
          x,
          steps[0],
          y,
          steps[1],
        );
        values.set(view, rowStart(window, block, row));
      }
    });
  }
  return values;
}

/** 1 well within a placement's edge, and 0 beyond it. */
export function edgeWeights({ axes, size, edge }: Placement, window: Window): Float32Array | null {
  if (!edge) return null;
  const [across, along, { falloff }] = [size[0] / 2, size[1] / 2, edge];
  const [least, hair] = [Math.min(across, along), HAIR * window.spacing];
  const eased = (inside: number): number => (falloff > 0 ? smoothstep(0, falloff, inside) : Number(inside > -hair));
  if (edge.outline === 'round')
    return samplesOf(window, (x, y) =>
      eased(least * (1 - hypot(axes.across(x, y) / across, axes.along(x, y) / along))),
    );
  const { columns, rows, west, north, spacing } = window;
  const weights = new Float32Array(columns * rows);
  for (let row = 0, i = 0; row < rows; row++) {
    for (let column = 0, y = (north - row) * spacing; column < columns; column++, i++) {
      const x = (west + column) * spacing;
      const first = across - Math.abs(axes.across(x, y));
      const second = along - Math.abs(axes.along(x, y));
      // Most samples are wholly in or wholly out.
      if (first > falloff && second > falloff) weights[i] = 1;
      else if (first > -hair && second > -hair) weights[i] = eased(first) * eased(second);
    }
  }
  return weights;
}

/** Changes `heights`. With no placement, the source covers the map as a base does. */
export function lay(
  heights: Float32Array,
  window: Window,
  source: StepSource,
  placement: Placement | null,
  blending: Blending,
  map: Size,
): void {
  const values = placement ? placedSamples(source, placement, window, map) : source.sample(window);
  blend(heights, values, placement && edgeWeights(placement, window), blending);
}

/** The width and height of a source whose longer side is `size`, or that has both stated. */
export function sizeFor(size: number | Size, { own }: StepSource, map: Size): Size {
  if (typeof size !== 'number') return size;
  const [width, height] = own ? (own.size ?? [own.grid.columns - 1, own.grid.rows - 1]) : map;
  return [(size * width) / Math.max(width, height), (size * height) / Math.max(width, height)];
}
