import {
  DataArrayTexture,
  DataTexture,
  LinearFilter,
  LinearMipmapLinearFilter,
  RepeatWrapping,
  SRGBColorSpace,
  type Texture,
} from 'three';
import { random } from '../core/hash.js';
import { type LayerTexture, layerTexture } from '../materials/layer-textures.js';
import { PAINT_LAYERS } from '../materials/paint-layers.js';
import { LINEAR } from '../plants/colour.js';
import type { LoadTask } from './loader.js';
import type { SharedUniforms } from './uniforms.js';

const NOISE_SIDE = 256;
const WAVES = 110;

function tiling<Kind extends Texture>(texture: Kind, anisotropy: number): Kind {
  const filters = { minFilter: LinearMipmapLinearFilter, magFilter: LinearFilter, generateMipmaps: true, anisotropy };
  return Object.assign(texture, filters, { wrapS: RepeatWrapping, wrapT: RepeatWrapping, needsUpdate: true });
}

/** A sum of waves that all fit the tile, so it shows no lattice: two clouds, then the slope of a rougher surface. */
function noiseTexture(): DataTexture {
  const mask = NOISE_SIDE - 1;
  const sine = Float32Array.from({ length: NOISE_SIDE }, (_, i) => Math.sin((2 * Math.PI * i) / NOISE_SIDE));
  const sums = new Float32Array(4 * NOISE_SIDE * NOISE_SIDE);
  for (let wave = 0; wave < WAVES; wave++) {
    const [frequency, angle] = [2.5 * 18 ** (wave / WAVES), 2.39996 * wave + random(1, wave)];
    const [u, v] = [Math.round(frequency * Math.cos(angle)), Math.round(frequency * Math.sin(angle))];
    const [first, second] = [2, 3].map((seed) => Math.floor(random(seed, wave) * NOISE_SIDE));
    const height = 0.062 / frequency ** 0.6;
    const [alongU, alongV] = [u, v].map((part) => (0.0135 * part) / frequency ** 0.8);
    for (let y = 0, at = 0; y < NOISE_SIDE; y++) {
      for (let x = 0, phase = v * y; x < NOISE_SIDE; x++, at += 4, phase += u) {
        sums[at] += height * sine[(phase + first) & mask];
        sums[at + 1] += height * sine[(phase + second) & mask];
        const slope = sine[(phase + first + NOISE_SIDE / 4) & mask];
        sums[at + 2] += alongU * slope;
        sums[at + 3] += alongV * slope;
      }
    }
  }
  const bytes = new Uint8ClampedArray(sums.map((sum) => 127.5 + 255 * sum));
  return tiling(new DataTexture(new Uint8Array(bytes.buffer), NOISE_SIDE, NOISE_SIDE), 4);
}

function stacked(layers: readonly LayerTexture[], map: 'colour' | 'normal'): DataArrayTexture {
  const { size } = layers[0];
  const bytes = new Uint8Array(4 * size * size * layers.length);
  for (const [index, layer] of layers.entries()) bytes.set(layer[map], 4 * size * size * index);
  return tiling(new DataArrayTexture(bytes, size, size, layers.length), size > 256 ? 8 : 2);
}

/** The ground's materials. They are painted one to a job; until all are, the ground has plain colours. */
export class GroundTextures {
  private painted: LayerTexture[] = [];
  private shownSize = 0;

  constructor(private readonly shared: SharedUniforms) {
    shared.noiseMap.value = noiseTexture();
  }

  jobs(size: number): LoadTask[] {
    return size === this.shownSize ? [] : [{ subject: this, urgency: 5, run: () => this.paintNext(size) }];
  }

  dispose(): void {
    for (const map of ['noiseMap', 'layerColourMap', 'layerNormalMap'] as const) this.shared[map].value?.dispose();
  }

  private paintNext(size: number): void {
    if (size === this.shownSize) return;
    if (this.painted[0]?.size !== size) this.painted = [];
    this.painted.push(layerTexture(PAINT_LAYERS[this.painted.length], size));
    if (this.painted.length < PAINT_LAYERS.length) return;
    const { layerColourMap, layerNormalMap, layerMeans } = this.shared;
    layerColourMap.value?.dispose();
    layerNormalMap.value?.dispose();
    layerColourMap.value = Object.assign(stacked(this.painted, 'colour'), { colorSpace: SRGBColorSpace });
    layerNormalMap.value = stacked(this.painted, 'normal');
    for (const [index, { colour, metres }] of this.painted.entries()) {
      const mean = [0, 0, 0, 0];
      for (let at = 0; at < colour.length; at++) mean[at & 3] += LINEAR[colour[at]] / (size * size);
      layerMeans.value[index].set(mean[0], mean[1], mean[2], metres);
    }
    this.painted = [];
    this.shownSize = size;
  }
}
