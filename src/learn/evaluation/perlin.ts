import { createGrid, type Grid } from '../../core/grid.js';
import { hash, random } from '../../core/hash.js';
import { lerp } from '../../core/maths.js';

/** The paper does not give its noise's settings. These are the usual ones: each octave has half the size and weight. */
const OCTAVES = 4;
const LATTICE = 32;
const D = Math.SQRT1_2;
const GRADIENTS = [
  [1, 0],
  [D, D],
  [0, 1],
  [-D, D],
  [-1, 0],
  [-D, -D],
  [0, -1],
  [D, -D],
];

function perlin(seed: number, x: number, y: number): number {
  const [left, top] = [Math.floor(x), Math.floor(y)];
  const corner = (column: number, row: number): number => {
    const gradient = GRADIENTS[hash(seed, column, row) & 7];
    return gradient[0] * (x - column) + gradient[1] * (y - row);
  };
  const fade = (t: number): number => t * t * t * (t * (6 * t - 15) + 10);
  const edge = (row: number): number => lerp(corner(left, row), corner(left + 1, row), fade(x - left));
  return lerp(edge(top), edge(top + 1), fade(y - top));
}

export function perlinMap(seed: number, side: number): Grid {
  const map = createGrid(side, side);
  for (let octave = 0; octave < OCTAVES; octave++) {
    const [own, spacing] = [hash(seed, octave), LATTICE >> octave];
    const [x, y] = [random(own, 0), random(own, 1)];
    for (let i = 0; i < map.data.length; i++)
      map.data[i] += spacing * perlin(own, x + (i % side) / spacing, y + Math.floor(i / side) / spacing);
  }
  return map;
}
