import { clamp } from '../../core/maths.js';
import { withKernels } from '../../core/terrain-kernels.js';
import type { Window } from '../../core/window.js';
import { BIOME_PLANES, colourVaries, GroundColours } from '../../materials/colours.js';
import type { Painted } from '../../materials/paint.js';
import { forSamplesNearRivers } from '../../water/near-rivers.js';
import type { Terrain } from '../terrain.js';

/** What a renderer needs beside the paint layers, sample by sample. */
export interface SurfaceMaps {
  /** Three sRGB bytes: the colour of the plants, blended between biomes. */
  readonly tint: Uint8Array;
  /** Three sRGB bytes for each material whose colour varies, by its name. Any other has its plain colour. */
  readonly colours: Readonly<Record<string, Uint8Array>>;
  /** The positions on each ramp, from which its colours can be found between the samples too. */
  readonly ramps: Readonly<Record<string, Float32Array>>;
  /** The year's mean in °C. */
  readonly temperature: Int8Array;
  /** From 0 to 255, a hot desert. */
  readonly dryness: Uint8Array;
  /** From 0 to 255: the cover of rivers too narrow for the window's `water`. */
  readonly streams: Uint8Array;
}

export function drawStreams({ waters: { rivers } }: Terrain, window: Window): Uint8Array {
  const { spacing } = window;
  const streams = new Uint8Array(window.columns * window.rows);
  // Rivers a little wider than `water` needs are drawn too, so that the two overlap.
  const reach = (width: number): number => (width < 3 * spacing ? width / 2 + 1.2 * spacing : 0);
  forSamplesNearRivers(rivers, window, reach, (sample, distance, point) => {
    const samples = rivers.points[point + 3] / spacing;
    const cover = clamp(Math.max(samples, 1.2) / 2 + 0.5 - distance / spacing, 0, 1);
    streams[sample] = Math.max(streams[sample], 255 * cover * Math.min(1, 0.3 + 0.9 * samples));
  });
  return streams;
}

export function surfaceMapsOf(terrain: Terrain, window: Window, heights: Float32Array, painted: Painted): SurfaceMaps {
  const count = heights.length;
  const byName = <Values>(valuesOf: (index: number) => Values | false | undefined): Record<string, Values> =>
    Object.fromEntries(terrain.materials.map(({ name }, index) => [name, valuesOf(index)]).filter(([, own]) => own));
  return withKernels((kernels) => {
    const ground = new GroundColours(kernels, terrain, window, kernels.put(heights), painted);
    const [temperature, dryness] = [new Int8Array(count), new Uint8Array(count)];
    const celsius = kernels.f32(ground.celsius, count);
    const dry = kernels.f32(ground.biome + BIOME_PLANES.dryness * ground.pitch, count);
    for (let i = 0; i < count; i++) {
      temperature[i] = Math.round(clamp(celsius[i], -100, 100));
      dryness[i] = 255 * dry[i];
    }
    const coloursOf = (index: number): Uint8Array =>
      kernels.scope(() => ground.bytes(ground.planes(ground.ofLayer(index))));
    return {
      ...{ temperature, dryness, tint: ground.bytes(ground.planes(ground.biome)) },
      colours: byName((index) => colourVaries(terrain.materials[index]) && coloursOf(index)),
      ramps: byName((index) => painted.ramps[index]),
      streams: drawStreams(terrain, window),
    };
  });
}
