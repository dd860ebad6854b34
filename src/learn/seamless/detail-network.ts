import type { Grid } from '../../core/grid.js';
import { joinBytes } from '../../core/portable-codecs.js';
import { series } from '../filters.js';
import { learnKernels, PANEL, panelsOf } from '../kernels.js';
import type { SeamlessModel } from '../model.js';
import { FEATURES, HIDDEN_LAYERS, LEAK, layerShapes } from './shape.js';

const WINOGRAD = [
  [1, 0, 0],
  [0.5, 0.5, 0.5],
  [0.5, -0.5, 0.5],
  [0, 0, 1],
];

function transformed(weights: Float32Array, inputs: number, outputs: number): Uint8Array {
  const matrices = series(16).map((k) =>
    panelsOf(inputs, outputs, (row, column) => {
      let sum = 0;
      for (let tap = 0; tap < 9; tap++)
        sum +=
          WINOGRAD[k >> 2][Math.floor(tap / 3)] *
          WINOGRAD[k & 3][tap % 3] *
          weights[(tap * inputs + row) * outputs + column];
      return sum;
    }),
  );
  return joinBytes(matrices.map((matrix) => new Uint8Array(matrix.buffer)));
}

/** The seamless generator's network on the SIMD kernels, for some of its landforms. */
export class DetailNetwork {
  private readonly weights: Uint8Array[];

  constructor(
    private readonly model: SeamlessModel,
    private readonly landforms: readonly number[],
  ) {
    this.weights = layerShapes(model.width).map(({ inputs, outputs }, layer) =>
      transformed(model.weights[`g${layer}.weights`], inputs, outputs),
    );
  }

  private conditioned(name: string, level: number): Float32Array {
    const { width, weights, landforms } = this.model;
    return Float32Array.from(
      { length: this.landforms.length * width },
      (_, i) => weights[name][(level * landforms.length + this.landforms[Math.floor(i / width)]) * width + (i % width)],
    );
  }

  /**
   * Fine detail from the features of all but the outer `inset` cells of a coarse grid, whose sides are even. Each layer
   * loses a further cell. With several landforms, `shares` holds each coarse cell's mix of them.
   */
  run(
    level: number,
    features: Float32Array,
    { columns, rows }: Pick<Grid, 'columns' | 'rows'>,
    inset: number,
    shares?: Float32Array,
  ): Float32Array {
    const kernels = learnKernels();
    const { convolveRowPair, activate, scratchBytes } = kernels.call;
    const { width } = this.model;
    const count = this.landforms.length;
    return kernels.scope(() => {
      const scratch = kernels.allocate(scratchBytes(width, width));
      const mix = shares ? kernels.put(shares) : 0;
      let [across, down] = [columns - 2 * inset, rows - 2 * inset];
      let [source, target] = [0, 1].map(() => kernels.floats(across * down * Math.max(width, FEATURES)));
      kernels.f32(source, features.length).set(features);
      for (const [layer, shape] of layerShapes(width).entries()) {
        const [inputs, outputs] = [shape.inputs, Math.max(PANEL, shape.outputs)];
        const weights = kernels.put(this.weights[layer]);
        const [scales, shifts] =
          layer < HIDDEN_LAYERS
            ? ['scale', 'shift'].map((name) => kernels.put(this.conditioned(`g${layer}.${name}`, level)))
            : [];
        const lost = inset + layer + 1;
        across -= 2;
        down -= 2;
        for (let row = 0; row < down; row++) {
          const line = target + 4 * row * across * outputs;
          if (row % 2 === 0)
            convolveRowPair(source + 4 * row * (across + 2) * inputs, weights, line, scratch, across, inputs, outputs);
          if (layer < HIDDEN_LAYERS)
            activate(
              line,
              across,
              outputs,
              scales,
              shifts,
              mix + 4 * count * ((row + lost) * columns + lost),
              count,
              LEAK,
            );
        }
        [source, target] = [target, source];
      }
      return unfold(kernels.f32(source, across * down * PANEL), across, down);
    });
  }
}

/** Each cell's first four channels become its four quarters. */
function unfold(cells: Float32Array, columns: number, rows: number): Float32Array {
  const fine = new Float32Array(4 * columns * rows);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const from = (row * columns + column) * PANEL;
      const to = 4 * row * columns + 2 * column;
      fine[to] = cells[from];
      fine[to + 1] = cells[from + 1];
      fine[to + 2 * columns] = cells[from + 2];
      fine[to + 2 * columns + 1] = cells[from + 3];
    }
  }
  return fine;
}
