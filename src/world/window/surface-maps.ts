import { clamp, smoothstep } from '../../core/maths.js';
import { windowOf } from '../../core/resample.js';
import type { Window } from '../../core/window.js';
import { chartAt } from '../../materials/cover.js';
import { forSamplesNearRivers } from '../../water/carve.js';
import type { Terrain } from '../terrain.js';

/** What a renderer needs beside the paint layers, sample by sample. */
export interface SurfaceMaps {
  /** Three sRGB bytes: the colour of the plants, blended between biomes. */
  readonly tint: Uint8Array;
  /** The year's mean in °C. */
  readonly temperature: Int8Array;
  /** From 0 to 255, a hot desert. */
  readonly dryness: Uint8Array;
  /** From 0 to 255: the cover of rivers too narrow for the window's `water`. */
  readonly streams: Uint8Array;
}

function drawStreams({ waters: { rivers } }: Terrain, window: Window): Uint8Array {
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

export function surfaceMapsOf(terrain: Terrain, window: Window, heights: Float32Array): SurfaceMaps {
  const { cover, size, seaLevel } = terrain;
  const [warmth, rain] = [cover.warmth, cover.rain].map((grid) => windowOf(grid, size, window, 'linear').data);
  const count = heights.length;
  const [tint, temperature, dryness] = [new Uint8Array(3 * count), new Int8Array(count), new Uint8Array(count)];
  const colour = new Float32Array(3);
  for (let i = 0; i < count; i++) {
    const celsius = warmth[i] - cover.lapse * Math.max(0, heights[i] - seaLevel);
    chartAt(cover.colours, celsius, rain[i], colour);
    for (let channel = 0; channel < 3; channel++) tint[3 * i + channel] = colour[channel];
    temperature[i] = Math.round(clamp(celsius, -100, 100));
    dryness[i] = 255 * smoothstep(650, 250, rain[i]) * smoothstep(2, 12, celsius);
  }
  return { tint, temperature, dryness, streams: drawStreams(terrain, window) };
}
