import { browserHost } from '../../src/browser/host.js';
import { InputError } from '../../src/core/errors.js';
import { random } from '../../src/core/hash.js';
import { portableCodecs } from '../../src/core/portable-codecs.js';
import { cultureSchema } from '../../src/culture/options.js';
import { sequenceOf } from '../../src/culture/sequence.js';
import { encodePng } from '../../src/formats/png-writer.js';

export const DARK = { medium: [30, 32, 36], colony: [210, 200, 170], lid: [225, 225, 228] };
export const PALE = { medium: [214, 208, 190], colony: [96, 70, 40], lid: [120, 124, 130] };

/** Well-spaced colonies as [x, y, radius, colour?], in shares of the dish's radius. */
export function coloniesOf(count: number, radius: number, seed = 1) {
  const found: number[][] = [];
  for (let attempt = 0; found.length < count; attempt++) {
    const [x, y] = [1, 2].map((axis) => 1.6 * random(seed, attempt, axis) - 0.8);
    if (Math.hypot(x, y) < 0.78 && found.every(([u, v]) => Math.hypot(u - x, v - y) > 0.22)) found.push([x, y]);
  }
  return found.map(([x, y], index) => [x, y, radius * (0.7 + 0.3 * random(seed, index, 3))]);
}

/** A scan whose every part is known. `light` gives the lamp's strength at shares of the width and height. */
export function scanOf({
  size = [240, 240],
  dishes = [[120, 120, 100]],
  colonies = [],
  look = DARK,
  angle = 0,
  light = () => 1,
  noise = 3,
  seed = 1,
  rim = true,
} = {}) {
  const [columns, rows] = size;
  const samples = new Uint8Array(3 * columns * rows);
  const [along, aside] = [Math.cos(angle), Math.sin(angle)];
  const mix = (from, to, share) =>
    share <= 0 ? from : from.map((level, i) => level + (to[i] - level) * Math.min(1, share));
  for (let at = 0; at < columns * rows; at++) {
    const [column, row] = [at % columns, Math.floor(at / columns)];
    let colour = rim ? look.lid : look.medium;
    for (const [x, y, radius] of dishes) {
      const inside = rim ? radius - Math.hypot(column - x, row - y) + 0.5 : 1;
      if (inside <= 0) continue;
      colour = mix(colour, look.medium, inside);
      const u = ((column - x) * along + (row - y) * aside) / radius;
      const v = ((row - y) * along - (column - x) * aside) / radius;
      for (const spot of colonies) {
        if (Math.abs(u - spot[0]) > spot[2] + 0.02) continue;
        colour = mix(
          colour,
          spot[3] ?? look.colony,
          Math.min(inside, (spot[2] - Math.hypot(u - spot[0], v - spot[1])) * radius + 0.5),
        );
      }
    }
    const lamp = light(column / columns, row / rows);
    for (let channel = 0; channel < 3; channel++) {
      const level = colour[channel] * lamp + 2 * noise * (random(seed, at, channel) - 0.5);
      samples[3 * at + channel] = Math.max(0, Math.min(255, Math.round(level)));
    }
  }
  return { columns, rows, samples };
}

export function pngOf({ columns, rows, samples }) {
  return encodePng(samples, { columns, rows, channels: 3, depth: samples.BYTES_PER_ELEMENT * 8 }, portableCodecs);
}

/** A sequence straight from pictures, of which one may fail to load. */
export function sequenceFrom(pictures, options = {}, damaged = -1) {
  const frames = pictures.map((picture, index) => ({
    ...picture,
    name: `${index}.png`,
    simulated: false,
    load: async () => (index === damaged ? Promise.reject(new InputError('it is damaged')) : picture),
  }));
  return sequenceOf(frames, cultureSchema.parse(options), { warn: () => undefined });
}

export async function heightsOf(pictures, options = {}) {
  const sequence = await sequenceFrom(pictures, { samples: 256, ...options });
  const grids = [];
  for (const index of pictures.keys()) grids.push((await sequence.scan(index)).heights(sequence.plots[0]));
  return grids;
}

export function folderHost(files) {
  return browserHost(Object.fromEntries(Object.entries(files).map(([name, bytes]) => [`scans/${name}`, bytes])));
}

export const highest = ({ data }) => data.reduce((most, value) => Math.max(most, value));
export const mean = ({ data }) => data.reduce((sum, value) => sum + value) / data.length;
export const gapBetween = (a, b) => highest({ data: a.data.map((value, i) => Math.abs(value - b.data[i])) });

/** The height at a place given in shares of the dish's radius. */
export function heightAt({ columns, rows, data }, x: number, y: number) {
  return data[Math.round(((y + 1) / 2) * (rows - 1)) * columns + Math.round(((x + 1) / 2) * (columns - 1))];
}

/** The most that any sample stands above all of a ring of samples around it. */
export function tallestNeedle({ columns, rows, data }, radius: number) {
  const ring = [0, 1, 2, 3, 4, 5, 6, 7].map(
    (i) =>
      Math.round(radius * Math.sin((i * Math.PI) / 4)) * columns + Math.round(radius * Math.cos((i * Math.PI) / 4)),
  );
  let tallest = 0;
  for (let i = (radius + 1) * columns; i < (rows - radius - 1) * columns; i++) {
    if (data[i] > tallest) tallest = Math.max(tallest, data[i] - Math.max(...ring.map((step) => data[i + step])));
  }
  return tallest;
}
