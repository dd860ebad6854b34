export const LATENT = 100;
export const SIDE = 64;
export const SEED_SIDE = 4;
export const TAPS = 16;
export const LAYERS = 4;

/** The generator's channels at 4, 8, 16, 32 and 64 samples a side; the discriminator has them in reverse. */
export function layerChannels(width: number): number[] {
  return [8 * width, 4 * width, 2 * width, width, 1];
}
