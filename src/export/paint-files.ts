// A build's pictures of its paint: one for each layer, and those that `output` asks for.
import type { PngLayout } from '../formats/png-writer.js';
import { albedoOf } from '../materials/albedo.js';
import type { Painted } from '../materials/paint.js';
import { findMaterial, layerFiles, namesOf } from '../materials/paint-layers.js';
import type { Shaped } from '../water/shaped-window.js';
import type { Terrain } from '../world/terrain.js';

export interface PaintFile extends Pick<PngLayout, 'channels' | 'depth'> {
  /** Without its extension. */
  readonly name: string;
  draw(terrain: Terrain, shaped: Shaped, painted: Painted): Uint8Array;
}

/** Each channel is the sum of the layers that it lists. */
function packed({ layers }: Painted, channels: readonly (readonly number[])[]): Uint8Array {
  const pixels = new Uint8Array(4 * layers[0].length);
  for (const [channel, members] of channels.entries())
    for (const weights of members.map((index) => layers[index]))
      for (let i = 0; i < weights.length; i++) pixels[4 * i + channel] += weights[i];
  return pixels;
}

export function paintFiles({
  materials,
  splats,
  albedoMask,
}: Pick<Terrain, 'materials' | 'splats'> & { readonly albedoMask: object | null }): PaintFile[] {
  const names = namesOf(materials);
  return [
    ...layerFiles(materials).map(
      (name, index): PaintFile => ({
        ...{ name: `layers/${name}`, channels: 1, depth: 8 },
        draw: (_, __, { layers }) => layers[index],
      }),
    ),
    ...splats.map(
      (channels, index): PaintFile => ({
        ...{ name: `splat/${index}`, channels: 4, depth: 8 },
        draw: (_, __, painted) =>
          packed(
            painted,
            channels.map((members) => members.map((name) => findMaterial(names, name))),
          ),
      }),
    ),
    ...(albedoMask ? [{ name: 'albedo', channels: 3, depth: 8, draw: albedoOf } as const] : []),
  ];
}
