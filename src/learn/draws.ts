import { hash, random, seedFor } from '../core/hash.js';
import { cos, log, TAU } from '../core/maths.js';

/** A stream of random numbers that is fixed by seed, purpose and index, so a resumed run needs no saved state. */
export class Draws {
  private readonly seed: number;
  private count: number = 0;

  constructor(seed: number, purpose: string, index: number = 0) {
    this.seed = hash(seedFor(seed, purpose), index);
  }

  uniform(): number {
    return random(this.seed, this.count++);
  }

  below(limit: number): number {
    return Math.floor(this.uniform() * limit);
  }

  normal(): number {
    return Math.sqrt(-2 * log(1 - this.uniform())) * cos(TAU * this.uniform());
  }

  normals(count: number, deviation: number = 1, mean: number = 0): Float32Array {
    return Float32Array.from({ length: count }, () => mean + deviation * this.normal());
  }
}
