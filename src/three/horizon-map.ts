import { DataTexture, FloatType, LinearFilter, RGBAFormat } from 'three';
import { openSky } from '../core/horizon.js';
import { clamp, RADIANS_PER_DEGREE, smoothstep } from '../core/maths.js';
import type { ProvidedWindow } from './provider.js';
import type { LandscapeSettings } from './settings.js';
import type { SharedUniforms } from './uniforms.js';

const SKY_REACHES = [1, 3, 8, 22];

type Lattice = Pick<ProvidedWindow, 'columns' | 'rows' | 'spacing'>;

/** The share of the sun that reaches each sample, by one sweep away from it. Angles are in radians. */
export function sunlight(
  top: Float32Array,
  { columns, rows, spacing }: Lattice,
  azimuth: number,
  elevation: number,
): Float32Array {
  const [east, south] = [Math.sin(azimuth), -Math.cos(azimuth)];
  const byColumns = Math.abs(east) > Math.abs(south);
  const [lines, length, lineStride, stride] = byColumns ? [columns, rows, 1, columns] : [rows, columns, columns, 1];
  const [major, minor] = byColumns ? [east, south] : [south, east];
  const drift = minor / Math.abs(major);
  const run = spacing * Math.hypot(1, drift);
  const fall = run * Math.tan(Math.min(elevation, 1.55));
  const light = new Float32Array(top.length);
  // For the line before: the top of the shadow, and how far it has come, which softens it.
  let [shade, come] = [new Float32Array(length).fill(-1e9), new Float32Array(length)];
  let [nextShade, nextCome] = [new Float32Array(length), new Float32Array(length)];
  for (let step = 0; step < lines; step++) {
    const first = (major > 0 ? lines - 1 - step : step) * lineStride;
    for (let i = 0; i < length; i++) {
      const from = clamp(i + drift, 0, length - 1);
      const low = Math.floor(from);
      const shadow = shade[low] + (shade[Math.ceil(from)] - shade[low]) * (from - low) - fall;
      const distance = come[Math.round(from)] + run;
      const own = top[first + i * stride];
      light[first + i * stride] = smoothstep(0.3 * run + 0.02 * distance, -0.1 * fall, shadow - own);
      nextShade[i] = Math.max(own, shadow);
      nextCome[i] = own > shadow ? 0 : distance;
    }
    [shade, come, nextShade, nextCome] = [nextShade, nextCome, shade, come];
  }
  return light;
}

/** A coarse look at all the ground in sight, from which hills get their shadows without being drawn twice. */
export class HorizonMap {
  private readonly top: Float32Array;
  private readonly texels: Float32Array;
  private readonly texture: DataTexture;
  private litFrom = '';

  constructor(
    readonly window: ProvidedWindow,
    private readonly seaLevel: number,
  ) {
    const { columns, rows, heights, water } = window;
    this.top = heights.map((height, i) => (water && water[i] > height ? water[i] : height));
    this.texels = new Float32Array(4 * columns * rows);
    const open = openSky({ columns, rows, data: this.top }, window.spacing, SKY_REACHES).data;
    for (let i = 0; i < open.length; i++) this.texels[4 * i + 1] = open[i];
    this.texture = new DataTexture(this.texels, columns, rows, RGBAFormat, FloatType);
    this.texture.internalFormat = 'RGBA16F';
    this.texture.minFilter = this.texture.magFilter = LinearFilter;
  }

  /** The share of the world's edge that lies under the sea, and a depth that most of that has. */
  get seaAtEdge(): { share: number; depth: number } {
    const { columns, rows, heights, water } = this.window;
    const edge = [
      ...Array.from({ length: columns }, (_, i) => [i, (rows - 1) * columns + i]),
      ...Array.from({ length: rows }, (_, i) => [i * columns, (i + 1) * columns - 1]),
    ].flat();
    const wet = edge.filter((at) => water && Math.abs(water[at] - this.seaLevel) < 0.01);
    const depths = Float32Array.from(wet, (at) => this.seaLevel - heights[at]).sort();
    return { share: wet.length / edge.length, depth: depths[Math.floor(0.25 * depths.length)] ?? 0 };
  }

  /** Lights it, and hands it to the shaders. */
  shine(shared: SharedUniforms, { sun, shadows }: Pick<LandscapeSettings, 'sun' | 'shadows'>): void {
    const { x, y, columns, rows, spacing } = this.window;
    shared.surveyMap.value = this.texture;
    shared.surveyFrame.value.set(
      spacing / 2 - x,
      y + (rows - 0.5) * spacing,
      1 / (columns * spacing),
      1 / (rows * spacing),
    );
    if (this.litFrom === JSON.stringify([sun, shadows])) return;
    this.litFrom = JSON.stringify([sun, shadows]);
    const light =
      shadows && sunlight(this.top, this.window, sun.azimuth * RADIANS_PER_DEGREE, sun.elevation * RADIANS_PER_DEGREE);
    const { top, texels } = this;
    const towards = shared.sunDirection.value
      .clone()
      .divideScalar(2 * spacing * Math.max(0.3, shared.sunDirection.value.y));
    for (let i = 0; i < top.length; i++) {
      const [eastward, southward] = [top[i + 1] - top[i - 1], top[i + columns] - top[i - columns]];
      texels[4 * i] = light ? light[i] : 1;
      texels[4 * i + 3] = clamp(1 - (eastward * towards.x + southward * towards.z || 0), 0.1, 1.6);
    }
    this.texture.needsUpdate = true;
  }

  dispose(): void {
    this.texture.dispose();
  }
}
