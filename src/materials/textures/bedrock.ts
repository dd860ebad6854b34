// Painters of rock and ice. The top of each picture is up, where it stands on a cliff.
import { random } from '../../core/hash.js';
import { sin, smoothstep, TAU } from '../../core/maths.js';
import { mixColours } from '../../plants/colour.js';
import { cellularNoise } from '../../plants/noise.js';
import type { TextureCanvas } from './canvas.js';
import { blocks, blurred, type Field, type Jointing, warped } from './fields.js';
import { grain } from './marks.js';

interface Fractured {
  /** All about 0. `edges` is positive on corners and negative in cracks. */
  readonly heights: Field;
  readonly tones: Field;
  readonly edges: Field;
}

/** Families of blocks laid one on another, each with its weight. The finer ones come and go in patches. */
function fractured(plate: TextureCanvas, families: readonly (readonly [number, Jointing])[]): Fractured {
  const { size } = plate;
  const [heights, tones] = [new Float32Array(size * size), new Float32Array(size * size)];
  for (const [index, [weight, jointing]] of families.entries()) {
    const [own, tone] = blocks(size, jointing, Math.floor(plate.draw(0, 1e6)));
    const patches = index > 0 ? plate.noise(4, 5, 0.3) : undefined;
    for (let at = 0; at < own.length; at++) {
      const share = patches ? 0.15 + 0.85 * smoothstep(-0.7, 0.7, patches[at]) : 1;
      heights[at] += weight * share * (own[at] - 0.5);
      tones[at] += Math.sqrt(weight) * share * (tone[at] - 0.5);
    }
  }
  const [right, down] = [plate.noise(7, 7, 0.55), plate.noise(7, 7, 0.55)];
  const [ragged, raggedTones] = [heights, tones].map((field) => warped(field, right, down, 0.0042));
  const around = blurred(ragged, Math.ceil(size / 170));
  return { heights: ragged, tones: raggedTones, edges: ragged.map((height, at) => 30 * (height - around[at])) };
}

const wornEdge = (edge: number): number => 1 + Math.max(-0.45, Math.min(0.14, 0.26 * edge));

export function rock(plate: TextureCanvas): void {
  const { heights, tones, edges } = fractured(plate, [
    [0.7, { length: 0.4, width: 0.2, angle: 1.35, spread: 0.35 }],
    [0.3, { length: 0.2, width: 0.075, angle: 0.22, spread: 0.25 }],
    [0.11, { length: 0.06, width: 0.032, angle: 1.3, spread: 0.8 }],
  ]);
  const [rough, mottle, rust] = [plate.noise(9, 14, 0.6), plate.noise(6, 6, 0.85), plate.noise(5, 3, 0.65)];
  const lichen = plate.noise(22, 22, 0.75);
  plate.each((at) => {
    const grey = mixColours(0x666462, 0xa09b92, 0.5 + 0.3 * tones[at] + 0.14 * mottle[at]);
    const stained = mixColours(grey, 0x8c7860, 0.3 * smoothstep(0.1, 1.8, rust[at] + tones[at]));
    const crust = smoothstep(1.25, 1.6, lichen[at] - 0.5 * rust[at] + 2 * heights[at] - 0.3);
    const colour = mixColours(stained, 0xb0b0a0, 0.55 * crust);
    plate.put(at, 0.48 + heights[at] + 0.022 * rough[at], colour, grain(at, 0.13) * wornEdge(edges[at]));
    plate.roughness[at] = 1 + 0.2 * crust - 0.08 * mottle[at];
  });
}

/** Beds of uneven thickness: how far each stands out, from 0 to 1, rounded off towards the partings between them. */
function bedding(plate: TextureCanvas, beds: number): Field {
  const sag = plate.noise(3, 2, 0.45);
  const ledges = new Float32Array(sag.length);
  plate.each((at, _, v) => {
    const level = beds * (v + 1 + 0.006 * sag[at] + 0.022 * sin(3 * TAU * v) + 0.008 * sin(7 * TAU * v));
    const within = level % 1;
    const whole = smoothstep(0, 0.25, within) * smoothstep(1, 0.9, within);
    ledges[at] = whole * (0.3 + 0.7 * random(7, Math.floor(level) % beds));
  });
  return ledges;
}

export function sandstone(plate: TextureCanvas): void {
  const { heights, tones, edges } = fractured(plate, [
    [0.5, { length: 0.42, width: 0.15, angle: TAU / 4, spread: 0.08 }],
    [0.26, { length: 0.2, width: 0.06, angle: 0, spread: 0.05 }],
    [0.07, { length: 0.08, width: 0.022, angle: 0, spread: 0.12 }],
  ]);
  const [ledges, laminae, mottle] = [bedding(plate, 9), plate.noise(3, 40, 0.7), plate.noise(7, 7, 0.75)];
  const varnish = plate.noise(22, 2, 0.6);
  plate.each((at) => {
    const bed = mixColours(0x96603e, 0xc89668, 0.35 + 0.25 * ledges[at] + 0.09 * laminae[at] + 0.22 * tones[at]);
    const colour = mixColours(bed, 0x664632, 0.4 * smoothstep(0.4, 2, varnish[at] + 0.6 * mottle[at]));
    const height = 0.4 + heights[at] + 0.15 * ledges[at] + 0.007 * laminae[at] + 0.012 * mottle[at];
    plate.put(at, height, colour, grain(at, 0.09) * wornEdge(edges[at]));
  });
}

export function chalk(plate: TextureCanvas): void {
  const { heights, tones, edges } = fractured(plate, [
    [0.6, { length: 0.5, width: 0.16, angle: 1.5, spread: 0.2 }],
    [0.2, { length: 0.1, width: 0.06, angle: 0, spread: 0.4 }],
  ]);
  const [ledges, crumbs, runs] = [bedding(plate, 7), plate.noise(36, 50, 0.7), plate.noise(14, 2, 0.65)];
  plate.each((at) => {
    // Flints lie in rows, along the partings.
    const flint = smoothstep(0.12, 0.02, ledges[at]) * smoothstep(0.5, 1, crumbs[at]);
    const stained = mixColours(0xeeebe2, 0xc6bca0, 0.25 + 0.18 * runs[at] + 0.25 * tones[at]);
    const height = 0.48 + heights[at] + 0.03 * ledges[at] + 0.009 * crumbs[at];
    plate.put(at, height, mixColours(stained, 0x6a6866, 0.6 * flint), grain(at, 0.04) * wornEdge(0.4 * edges[at]));
  });
}

export function lava(plate: TextureCanvas): void {
  const { heights, tones } = fractured(plate, [
    [0.4, { length: 0.16, width: 0.12, angle: 0, spread: 3 }],
    [0.3, { length: 0.045, width: 0.035, angle: 0, spread: 3 }],
  ]);
  const [lobes, pits, ropy] = [plate.noise(3, 3, 0.3), plate.noise(70, 70, 0.8), plate.noise(4, 4, 0.5)];
  plate.each((at) => {
    // Smooth lobes, wrinkled like rope, run between fields of clinker.
    const smooth = smoothstep(0.1, 0.6, ropy[at]);
    const ropes = 0.035 * Math.abs(sin(16 * lobes[at])) + 0.06;
    const height = 0.42 + 0.09 * lobes[at] + smooth * ropes + (1 - smooth) * (heights[at] + 0.025 * pits[at]);
    const clinker = mixColours(0x2c2a2a, 0x4e4038, 0.4 + 0.6 * tones[at] + 0.15 * pits[at]);
    plate.put(at, height, mixColours(clinker, 0x3c3c3e, smooth), grain(at, 0.25));
    plate.roughness[at] = 1.15 - 0.5 * smooth;
  });
}

export function ice(plate: TextureCanvas): void {
  const [frost, right, down] = [plate.noise(4, 6, 0.7), plate.noise(6, 6, 0.5), plate.noise(6, 6, 0.5)];
  plate.each((at, u, v) => {
    const [x, y] = [u + 0.005 * right[at], v + 0.005 * down[at]];
    const { edge, value } = cellularNoise(x, y, 4, 5);
    const hairline = smoothstep(0.04, 0, cellularNoise(x, y, 11, 13).edge) * smoothstep(-0.5, 1, right[at]);
    const white = Math.max(smoothstep(0.03, 0, edge), 0.6 * hairline, 0.7 * smoothstep(0.3, 2, frost[at]));
    const clear = mixColours(0x94bacc, 0xbcd6e0, 0.25 + 0.4 * value + 0.12 * frost[at]);
    plate.put(at, 0.45 + 0.1 * down[at] + 0.06 * white, mixColours(clear, 0xeaf2f6, white), grain(at, 0.02));
    plate.roughness[at] = 0.6 + 2.5 * white;
  });
}
