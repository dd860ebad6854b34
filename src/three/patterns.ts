// The small tiling patterns that shaders share.
import {
  Data3DTexture,
  DataTexture,
  LinearFilter,
  LinearMipmapLinearFilter,
  RedFormat,
  RepeatWrapping,
  type Texture,
} from 'three';
import { random } from '../core/hash.js';
import { smoothstep } from '../core/maths.js';
import { fractal } from '../materials/textures/fields.js';
import { cellularNoise } from '../plants/noise.js';

const NOISE_SIDE = 256;
const WAVES = 110;

export function tiling<Kind extends Texture>(texture: Kind, anisotropy: number): Kind {
  const filters = { minFilter: LinearMipmapLinearFilter, magFilter: LinearFilter, generateMipmaps: true, anisotropy };
  return Object.assign(texture, filters, { wrapS: RepeatWrapping, wrapT: RepeatWrapping, needsUpdate: true });
}

/** A sum of waves that all fit the tile, so it shows no lattice: two clouds, then the slope of a rougher surface. */
export function noiseTexture(): DataTexture {
  const mask = NOISE_SIDE - 1;
  const sine = Float32Array.from({ length: NOISE_SIDE }, (_, i) => Math.sin((2 * Math.PI * i) / NOISE_SIDE));
  const sums = new Float32Array(4 * NOISE_SIDE * NOISE_SIDE);
  for (let wave = 0; wave < WAVES; wave++) {
    const [frequency, angle] = [2.5 * 18 ** (wave / WAVES), 2.39996 * wave + random(1, wave)];
    const [u, v] = [Math.round(frequency * Math.cos(angle)), Math.round(frequency * Math.sin(angle))];
    const [first, second] = [2, 3].map((seed) => Math.floor(random(seed, wave) * NOISE_SIDE));
    const height = 0.062 / frequency ** 0.6;
    const [alongU, alongV] = [u, v].map((part) => (0.0135 * part) / frequency ** 0.8);
    for (let y = 0, at = 0; y < NOISE_SIDE; y++) {
      for (let x = 0, phase = v * y; x < NOISE_SIDE; x++, at += 4, phase += u) {
        sums[at] += height * sine[(phase + first) & mask];
        sums[at + 1] += height * sine[(phase + second) & mask];
        const slope = sine[(phase + first + NOISE_SIDE / 4) & mask];
        sums[at + 2] += alongU * slope;
        sums[at + 3] += alongV * slope;
      }
    }
  }
  const bytes = new Uint8ClampedArray(sums.map((sum) => 127.5 + 255 * sum));
  return tiling(new DataTexture(new Uint8Array(bytes.buffer), NOISE_SIDE, NOISE_SIDE), 4);
}

const RIPPLES = 72;

/** Ripples that run mostly along U: their slope along U and V, and their height. The alpha is the lace of foam. */
export function waveTexture(): DataTexture {
  const mask = NOISE_SIDE - 1;
  const count = NOISE_SIDE * NOISE_SIDE;
  // Water has sharp crests and flat troughs.
  const [crest, flank] = [0, 1].map(() => new Float32Array(NOISE_SIDE));
  for (let i = 0; i < NOISE_SIDE; i++) {
    const phase = (2 * Math.PI * i) / NOISE_SIDE;
    crest[i] = Math.cos(phase) + 0.25 * Math.cos(2 * phase);
    flank[i] = -Math.sin(phase) - 0.5 * Math.sin(2 * phase);
  }
  const sums = new Float32Array(4 * count);
  for (let wave = 0; wave < RIPPLES; wave++) {
    const [frequency, angle] = [4 * 7 ** (wave / RIPPLES), 1.5 * (random(4, wave) - random(5, wave))];
    const [u, v] = [Math.round(frequency * Math.cos(angle)), Math.round(frequency * Math.sin(angle))];
    const [alongU, alongV, height] = [u, v, 8].map((part) => (0.027 * part) / frequency);
    const first = Math.floor(random(6, wave) * NOISE_SIDE);
    for (let y = 0, at = 0; y < NOISE_SIDE; y++) {
      for (let x = 0, phase = first + v * y; x < NOISE_SIDE; x++, at += 4, phase += u) {
        sums[at] += alongU * flank[phase & mask];
        sums[at + 1] += alongV * flank[phase & mask];
        sums[at + 2] += height * crest[phase & mask];
      }
    }
  }
  const [right, down, froth] = [1, 11, 21].map((seed) => fractal(NOISE_SIDE, 6, 6, seed > 20 ? 0.8 : 0.5, seed));
  for (let at = 0; at < count; at++) {
    const [u, v] = [(at & mask) / NOISE_SIDE + 0.018 * right[at], at / count + 0.018 * down[at]];
    const lace =
      smoothstep(0.5, 0, cellularNoise(u, v, 9, 9).edge) + smoothstep(0.6, 0, cellularNoise(u, v, 26, 26).edge);
    sums[4 * at + 3] = 0.24 * lace + 0.13 * froth[at] - 0.3;
  }
  const bytes = new Uint8ClampedArray(sums.map((sum) => 127.5 + 255 * sum));
  return tiling(new DataTexture(new Uint8Array(bytes.buffer), NOISE_SIDE, NOISE_SIDE), 4);
}

const BILLOW_SIDE = 64;

/** The lumps of a cloud: heaps of balls of three sizes. */
export function billowTexture(): Data3DTexture {
  const mask = BILLOW_SIDE - 1;
  const sums = new Float32Array(BILLOW_SIDE ** 3);
  for (const [radius, weight] of [
    [13, 0.55],
    [6, 0.3],
    [3, 0.15],
  ]) {
    const nearest = new Float32Array(sums.length).fill(1);
    for (let ball = 0; ball < 0.8 * (BILLOW_SIDE / radius) ** 3; ball++) {
      const [x, y, z] = [0, 1, 2].map((axis) => Math.floor(BILLOW_SIDE * random(radius, ball, axis)));
      for (let k = 1 - radius; k < radius; k++) {
        for (let j = 1 - radius; j < radius; j++) {
          const row = (((z + k) & mask) * BILLOW_SIDE + ((y + j) & mask)) * BILLOW_SIDE;
          for (let i = 1 - radius; i < radius; i++) {
            const at = row + ((x + i) & mask);
            nearest[at] = Math.min(nearest[at], (i * i + j * j + k * k) / (radius * radius));
          }
        }
      }
    }
    for (let at = 0; at < sums.length; at++) sums[at] += 255 * weight * nearest[at];
  }
  const texture = new Data3DTexture(new Uint8Array(sums), BILLOW_SIDE, BILLOW_SIDE, BILLOW_SIDE);
  const plain = { minFilter: LinearFilter, generateMipmaps: false };
  return Object.assign(tiling(texture, 1), plain, { format: RedFormat, wrapR: RepeatWrapping });
}
