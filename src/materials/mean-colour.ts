import { colourText, LINEAR, srgbByte } from '../plants/colour.js';

/** The colour of sRGB pixels, each of `channels` bytes, as seen from afar, where light adds up. */
export function meanColour(samples: Uint8Array, channels: 3 | 4): string {
  const sums = [0, 0, 0, 0];
  for (let at = 0; at < samples.length; at++) sums[at % channels] += LINEAR[samples[at]];
  const [red, green, blue] = sums.map((sum) => srgbByte((channels * sum) / samples.length));
  return colourText((red << 16) | (green << 8) | blue);
}
