// Square fields of numbers whose edges wrap round. Their side is a power of two.
import { random } from '../../core/hash.js';
import { cos, sin, TAU } from '../../core/maths.js';
import { addNoise } from '../../plants/noise.js';

export type Field = Float32Array;

const sideOf = (field: Field): number => Math.sqrt(field.length);

/** Noise from `across` by `along` cells down to the pixel, with a mean of 0 and a deviation of 1. */
export function fractal(size: number, across: number, along: number, gain: number, seed: number): Field {
  const field = new Float32Array(size * size);
  // The octaves are not in simple ratios, so their lattices do not line up.
  for (let scale = 1, weight = 1; weight === 1 || (weight > 0.02 && scale * Math.min(across, along) < size); ) {
    addNoise(field, size, weight, Math.round(scale * across), Math.round(scale * along), seed++);
    scale *= 2.13;
    weight *= gain;
  }
  let [sum, squares] = [0, 0];
  for (let at = 0; at < field.length; at++) {
    sum += field[at];
    squares += field[at] * field[at];
  }
  const mean = sum / field.length;
  const deviation = Math.sqrt(squares / field.length - mean * mean);
  for (let at = 0; at < field.length; at++) field[at] = (field[at] - mean) / deviation;
  return field;
}

/** The mean over a square that reaches `radius` pixels each way. */
export function blurred(field: Field, radius: number): Field {
  const size = sideOf(field);
  const across = (from: Field): Field => {
    const turned = new Float32Array(from.length);
    for (let row = 0, first = 0; row < size; row++, first += size) {
      let sum = 0;
      for (let i = -radius; i <= radius; i++) sum += from[first + (i & (size - 1))];
      for (let i = 0; i < size; i++) {
        turned[i * size + row] = sum / (2 * radius + 1);
        sum += from[first + ((i + radius + 1) & (size - 1))] - from[first + ((i - radius) & (size - 1))];
      }
    }
    return turned;
  };
  return across(across(field));
}

/** Each pixel is fetched from a place that is moved by `reach` tiles for each unit of `right` and `down`. */
export function warped(field: Field, right: Field, down: Field, reach: number): Field {
  const size = sideOf(field);
  const wrap = size - 1;
  const moved = new Float32Array(field.length);
  for (let at = 0; at < field.length; at++) {
    const x = (at & wrap) + reach * size * right[at];
    const y = Math.floor(at / size) + reach * size * down[at];
    const column = Math.floor(x);
    const row = Math.floor(y);
    const upper = (row & wrap) * size;
    const lower = ((row + 1) & wrap) * size;
    const left = column & wrap;
    const next = (column + 1) & wrap;
    const top = field[upper + left] + (field[upper + next] - field[upper + left]) * (x - column);
    const bottom = field[lower + left] + (field[lower + next] - field[lower + left]) * (x - column);
    moved[at] = top + (bottom - top) * (y - row);
  }
  return moved;
}

/** A family of broken blocks. Sides are shares of the tile, and angles radians. */
export interface Jointing {
  readonly length: number;
  readonly width: number;
  readonly angle: number;
  /** How far a block may turn from that angle. */
  readonly spread: number;
}

const FACES = 6;
/** Blocks lie this many deep. */
const OVERLAP = 3.2;

/** Overlapping blocks with flat, tilted faces, as rock breaks. Heights and each block's tone run from about 0 to 1. */
export function blocks(size: number, { length, width, angle, spread }: Jointing, seed: number): [Field, Field] {
  const [heights, tones] = [new Float32Array(size * size), new Float32Array(size * size).fill(0.3)];
  const faces = new Float64Array(3 * FACES);
  for (let block = 0; block < OVERLAP / (length * width); block++) {
    let draws = 0;
    const draw = (low: number, high: number): number => low + (high - low) * random(seed, block, draws++);
    const [x, y, turn, tone] = [draw(0, size), draw(0, size), angle + draw(-spread, spread), draw(0, 1)];
    const [long, wide] = [length, width].map((side) => side * size * draw(0.25, 0.85));
    const [c, s, top] = [cos(turn), sin(turn), draw(0.25, 0.85)];
    // The first two faces are its top, which has a slight crest. The rest are its sides.
    for (let face = 0; face < FACES; face++) {
      const heading = face < 2 ? draw(0, TAU) : (TAU * (face + draw(-0.32, 0.32))) / 4;
      const steep = face < 2 ? draw(0.05, 0.4) : draw(1.1, 2.2) * draw(1, 2.2);
      const [along, across] = [(steep * cos(heading)) / long, (steep * sin(heading)) / wide];
      faces.set([across * s - along * c, -along * s - across * c, top + (face < 2 ? 0 : 0.72 * steep)], 3 * face);
    }
    const reachX = 1.5 * (Math.abs(c) * long + Math.abs(s) * wide);
    const reachY = 1.5 * (Math.abs(s) * long + Math.abs(c) * wide);
    for (let row = Math.ceil(y - reachY); row <= y + reachY; row++) {
      for (let column = Math.ceil(x - reachX); column <= x + reachX; column++) {
        const at = (row & (size - 1)) * size + (column & (size - 1));
        let height = Infinity;
        for (let face = 3 * FACES - 3; face >= 0 && height > heights[at]; face -= 3)
          height = Math.min(height, faces[face] * (column - x) + faces[face + 1] * (row - y) + faces[face + 2]);
        if (height <= heights[at]) continue;
        heights[at] = height;
        tones[at] = tone;
      }
    }
  }
  return [heights, tones];
}
