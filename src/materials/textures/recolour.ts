import { colourOf, LINEAR, srgbByte } from '../../plants/colour.js';
import { meanColour } from '../mean-colour.js';

/** Light above this is squeezed towards white, so that a pale colour keeps some of its pattern. */
const KNEE = 0.7;

const squeezed = (light: number): number =>
  light < KNEE ? light : KNEE + ((1 - KNEE) * (light - KNEE)) / (light - 2 * KNEE + 1);

/** The share of RGBA pixels that has each value in one channel. */
function histogram(pixels: ArrayLike<number>, channel: number): Float64Array {
  const shares = new Float64Array(256);
  for (let at = channel; at < pixels.length; at += 4) shares[pixels[at]] += 4 / pixels.length;
  return shares;
}

/** Tints RGBA pixels in place, so that their mean is `colour`. */
export function recolour(pixels: Uint8Array, colour: string): void {
  if (meanColour(pixels, 4) === colour) return;
  for (let channel = 0; channel < 3; channel++) {
    const shares = histogram(pixels, channel);
    const wanted = LINEAR[(colourOf(colour) >> (16 - 8 * channel)) & 255];
    // Black is raised a little, or no gain could move it.
    const tinted = (byte: number, gain: number): number => squeezed(gain * LINEAR[Math.max(1, byte)]);
    let [low, high] = [1e-5, 1e7];
    for (let step = 0; step < 24; step++) {
      const gain = Math.sqrt(low * high);
      if (shares.reduce((sum, share, byte) => sum + share * tinted(byte, gain), 0) < wanted) low = gain;
      else high = gain;
    }
    const table = Uint8Array.from(shares, (_, byte) => srgbByte(tinted(byte, low)));
    for (let at = channel; at < pixels.length; at += 4) pixels[at] = table[pixels[at]];
  }
}
