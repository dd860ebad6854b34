/** Terrain3D draws nothing, and has no collision, at a sample with this bit. */
export const HOLE: number = 1 << 2;

/** Terrain3D blends two textures at a sample: the strongest layer is its base, and the next its overlay. */
export function controlWords(layers: readonly Uint8Array[]): Uint32Array {
  const words = new Uint32Array(layers[0].length);
  for (let i = 0; i < words.length; i++) {
    let base = 0;
    let overlay = 0;
    let most = layers[0][i];
    let next = 0;
    for (let layer = 1; layer < layers.length; layer++) {
      const weight = layers[layer][i];
      if (weight <= next) continue;
      overlay = weight > most ? base : layer;
      next = Math.min(weight, most);
      if (weight > most) base = layer;
      most = Math.max(weight, most);
    }
    words[i] = (base << 27) | ((next > 0 ? overlay : base) << 22) | (((255 * next) / (most + next) + 0.5) << 14);
  }
  return words;
}
