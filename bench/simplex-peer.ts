import { createNoise2D } from 'simplex-noise';

export const OCTAVES: number = 8;

/** The bare heightmap that a game would make with npm's `simplex-noise`. */
export function simplexHeightmap(side: number): Float32Array {
  const noise = createNoise2D();
  const heights = new Float32Array(side * side);
  for (let row = 0; row < side; row++) {
    for (let column = 0; column < side; column++) {
      let sum = 0;
      for (
        let octave = 0, frequency = 2 / side, amplitude = 1;
        octave < OCTAVES;
        octave++, frequency *= 2, amplitude /= 2
      ) {
        sum += amplitude * noise(column * frequency, row * frequency);
      }
      heights[row * side + column] = sum;
    }
  }
  return heights;
}
