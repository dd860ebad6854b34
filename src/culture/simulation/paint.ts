import { hash } from '../../core/hash.js';
import type { RgbImage } from '../../core/host.js';
import { clamp, hypot, smoothstep } from '../../core/maths.js';
import { blur } from '../../core/resample.js';
import { FLOOR } from './agar.js';
import type { Growth } from './fronts.js';
import { STRAIN_LIST } from './strains.js';

const [MEDIUM, LID] = [
  [24, 25, 28],
  [150, 154, 158],
];
const WALL = 0.016;
/** The word SIMULATED, five dots high. */
const LABEL = [
  '### # #   # # # #    #  ### ### ## ',
  '#   # ## ## # # #   # #  #  #   # #',
  '### # # # # # # #   ###  #  ##  # #',
  '  # # #   # # # #   # #  #  #   # #',
  '### # #   # ### ### # #  #  ### ## ',
];

function writeLabel(samples: Uint8Array, size: number): void {
  // It lies within the square around the dish, so that it shows in the dish's own plot.
  const [dot, margin] = [Math.max(1, Math.floor(size / 230)), Math.round(0.03 * size)];
  for (let row = 0; row < LABEL.length * dot; row++) {
    for (let column = 0; column < LABEL[0].length * dot; column++) {
      const at = 3 * ((row + margin) * size + column + margin);
      if (LABEL[Math.floor(row / dot)][Math.floor(column / dot)] === '#') samples.fill(20, at, at + 3);
    }
  }
}

/** A black medium under a lamp that is a little uneven, with glints on wet colonies, and a sensor's noise. */
export function paintDish(
  { seed, size, strains, mass, born }: Growth,
  hour: number,
): RgbImage & { readonly samples: Uint8Array } {
  const count = size * size;
  const tints = [0, 1, 2].map(() => new Float32Array(count));
  for (let i = 0; i < count; i++) {
    if (strains[i] === 0) continue;
    const { young, old } = STRAIN_LIST[strains[i] - 1];
    const age = smoothstep(8, 50, hour - born[i]);
    for (let channel = 0; channel < 3; channel++)
      tints[channel][i] = mass[i] * (young[channel] + (old[channel] - young[channel]) * age);
  }
  // Sharp strands lie in a haze of finer ones.
  const [thickness, ...colours] = [mass, ...tints].map((data) => {
    const [sharp, haze] = [0.65, size / 230].map((sigma) => blur({ columns: size, rows: size, data }, sigma).data);
    for (let i = 0; i < count; i++) sharp[i] = 0.62 * sharp[i] + 0.38 * Math.max(0, haze[i]);
    return sharp;
  });
  const samples = new Uint8Array(3 * count);
  for (let row = 0, i = 0; row < size; row++) {
    for (let column = 0; column < size; column++, i++) {
      const away = (hypot((column + 0.5) / size - 0.5, (row + 0.5) / size - 0.5) - FLOOR - 0.006) * size;
      const wall = clamp(away + 0.5, 0, 1) * 0.42 + clamp(away - WALL * size + 0.5, 0, 1) * 0.58;
      const lamp = 1.04 - (0.1 * column) / size - (0.04 * row) / size;
      const opacity = thickness[i] > 1e-4 ? Math.min(1, (1.75 * thickness[i]) / (thickness[i] + 0.62)) : 0;
      const slope =
        opacity > 0 && STRAIN_LIST[strains[i] - 1]?.glossy ? (thickness[i + size] - thickness[i - size]) * size : 0;
      const dice = hash(seed + hour, i);
      const glint = slope > 14 && hash(seed, i) % 41 === 0 ? 120 : 0;
      for (let channel = 0; channel < 3; channel++) {
        const grown =
          opacity > 0
            ? MEDIUM[channel] + (colours[channel][i] / thickness[i] - MEDIUM[channel]) * opacity
            : MEDIUM[channel];
        const noise = ((dice >>> (8 * channel)) & 255) / 64 - 1.5;
        samples[3 * i + channel] = clamp((grown + (LID[channel] - grown) * wall) * lamp + glint + noise, 0, 255);
      }
    }
  }
  writeLabel(samples, size);
  return { columns: size, rows: size, samples };
}
