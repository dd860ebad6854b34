import { Draws } from '../draws.js';
import { gradients } from '../graph/gradients.js';
import type { Arrays } from '../graph/onnx.js';
import { countOf, input, type Tensor, type TensorShape } from '../graph/tensor.js';
import { type SymmetryAxis, TiedWeights } from './symmetry.js';

export const GRADIENT = 'gradient:';

/** The trained inputs of one network. */
export class Variables {
  private readonly known = new Map<string, { tensor: Tensor; deviation: number; mean: number }>();
  private readonly ties = new Map<string, TiedWeights>();

  /** Declares a variable, and the normal distribution that it starts from, on first use. */
  get(name: string, shape: TensorShape, deviation: number, mean: number = 0): Tensor {
    const entry = this.known.get(name) ?? { tensor: input(name, shape), deviation, mean };
    this.known.set(name, entry);
    return entry.tensor;
  }

  /** Declares a variable that is the same when the image and its channels are turned or mirrored. */
  symmetric(name: string, axes: readonly SymmetryAxis[], deviation: number): Tensor {
    if (!this.ties.has(name)) this.ties.set(name, new TiedWeights(axes));
    return this.get(
      name,
      axes.map(({ length }) => length),
      deviation,
    );
  }

  tie(outputs: Arrays): void {
    for (const [name, ties] of this.ties) ties.pool(outputs[GRADIENT + name]);
  }

  get names(): string[] {
    return [...this.known.keys()];
  }

  initial(seed: number): Arrays {
    const arrays: Arrays = {};
    for (const [name, { tensor, deviation, mean }] of this.known)
      arrays[name] = new Draws(seed, name).normals(countOf(tensor.shape), deviation, mean);
    for (const [name, ties] of this.ties) ties.copy(arrays[name]);
    return arrays;
  }

  /** Graph outputs, each named `GRADIENT` plus its variable's name. */
  gradientsOf(loss: Tensor): Record<string, Tensor> {
    const found = gradients(
      loss,
      [...this.known.values()].map(({ tensor }) => tensor),
    );
    return Object.fromEntries(this.names.map((name, i) => [GRADIENT + name, found[i]]));
  }
}
