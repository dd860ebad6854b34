import { DataArrayTexture, DataTexture, LinearFilter, SRGBColorSpace } from 'three';
import { materialTexture } from '../materials/layer-textures.js';
import type { Material, MaterialMaps } from '../materials/material.js';
import { KIND_DEFAULTS } from '../materials/texture-kinds.js';
import { LINEAR } from '../plants/colour.js';
import { habitOf } from './ground-materials.js';
import type { LoadTask } from './loader.js';
import { billowTexture, noiseTexture, tiling, waveTexture } from './patterns.js';
import { MANNER } from './shaders/grain.js';
import { LAYER_ROWS, PERIOD, type SharedUniforms } from './uniforms.js';

/** Colour and height; then the normal's X and Y, occlusion and roughness. The shader divides the colour by its mean. */
interface Painted {
  readonly colour: Uint8Array;
  readonly surface: Uint8Array;
  readonly mean: readonly number[];
  readonly relief: number;
  readonly roughness: number;
}

/** A texture serves every material of its kind, whatever their colours, so a new colour paints nothing. */
function paint({ texture, maps }: Material, size: number): Painted {
  const { colour, normal, surface, relief, roughness } = materialTexture({ texture, maps }, size);
  const mean = [0, 0, 0];
  for (let at = 0; at < colour.length; at += 4) {
    for (let band = 0; band < 3; band++) mean[band] += LINEAR[colour[at + band]] / (size * size);
    normal[at + 2] = surface[at];
    normal[at + 3] = surface[at + 1];
  }
  return { colour, surface: normal, mean, relief, roughness };
}

const digests = new WeakMap<MaterialMaps, string>();

/** Each world from a worker brings new copies of the same maps. */
function keyOf({ texture, maps }: Material): string {
  if (!maps) return texture;
  const digest =
    digests.get(maps) ??
    Object.entries(maps)
      .map(([kind, map]) => [
        kind,
        map?.width,
        (map?.pixels as Uint8Array)?.reduce((sum, byte) => (31 * sum + byte) | 0, 0),
      ])
      .join();
  digests.set(maps, digest);
  return digest;
}

const isUsualRock = ({ isNatural, texture, maps }: Material): boolean => isNatural && texture === 'rock' && !maps;

/** The materials by their rows in the uniforms. The last is what the default rock turns to in a desert. */
function rowsOf(materials: readonly Material[]): [number, Material][] {
  const rock = materials.find(isUsualRock);
  const rows = [...materials.entries()];
  return rock ? [...rows, [LAYER_ROWS - 1, { ...rock, texture: 'sandstone' }]] : rows;
}

function mannerOf(material: Material): number {
  const { isBedrock, isRegular, broad = 0 } = habitOf(material);
  if (isBedrock) return isUsualRock(material) ? MANNER.usualRock : MANNER.bedrock;
  return isRegular ? MANNER.regular : broad;
}

const RAMP_STEPS = 1024;

function rampTexture(materials: readonly Material[]): DataTexture {
  const bytes = new Uint8Array(4 * RAMP_STEPS * LAYER_ROWS);
  for (const [row, { ramp }] of materials.entries()) {
    for (let step = 0; ramp && step < RAMP_STEPS; step++) {
      const at = 3 * Math.round((step / (RAMP_STEPS - 1)) * (ramp.palette.length / 3 - 1));
      bytes.set([...ramp.palette.subarray(at, at + 3), ramp.isRepeated ? 255 : 0], 4 * (row * RAMP_STEPS + step));
    }
  }
  const settings = { minFilter: LinearFilter, magFilter: LinearFilter, colorSpace: SRGBColorSpace, needsUpdate: true };
  return Object.assign(new DataTexture(bytes, RAMP_STEPS, LAYER_ROWS), settings);
}

/** The ground's materials. Textures are painted one to a job; a material has a plain colour until all have come. */
export class GroundTextures {
  private readonly painted = new Map<string, Painted>();
  private paintedSize = 0;
  /** The keys of the textures in the arrays, in order, with what they hold. */
  private stacked = new Map<string, Painted>();
  private shown: readonly Material[] = [];

  constructor(private readonly shared: SharedUniforms) {
    shared.noiseMap.value = noiseTexture();
  }

  /** Tells the shaders about a world's materials. */
  present(materials: readonly Material[]): void {
    if (materials === this.shown) return;
    this.shown = materials;
    this.shared.rampMap.value?.dispose();
    this.shared.rampMap.value = rampTexture(materials);
    this.describe();
  }

  /** Makes the patterns that only drawing needs. */
  prepare(): void {
    this.shared.waveMap.value ??= waveTexture();
    this.shared.billowMap.value ??= billowTexture();
  }

  jobs(size: number): LoadTask[] {
    const isDone = size === this.paintedSize && this.wanted.every((material) => this.stacked.has(keyOf(material)));
    return isDone ? [] : [{ subject: this, urgency: 5, run: () => this.paintNext(size) }];
  }

  dispose(): void {
    for (const map of ['noiseMap', 'waveMap', 'billowMap', 'rampMap', 'layerColourMap', 'layerNormalMap'] as const)
      this.shared[map].value?.dispose();
  }

  private get wanted(): Material[] {
    return rowsOf(this.shown).map(([, material]) => material);
  }

  private paintNext(size: number): void {
    const { painted, wanted, shared } = this;
    if (size !== this.paintedSize) {
      painted.clear();
      this.stacked = new Map();
      this.paintedSize = size;
    }
    const next = wanted.find((material) => !painted.has(keyOf(material)));
    if (next) return void painted.set(keyOf(next), paint(next, size));
    this.stacked = new Map(wanted.map((material) => [keyOf(material), painted.get(keyOf(material)) as Painted]));
    for (const key of painted.keys()) if (!this.stacked.has(key) && !(key in KIND_DEFAULTS)) painted.delete(key);
    const stack = (map: 'colour' | 'surface'): DataArrayTexture => {
      const bytes = new Uint8Array(4 * size * size * this.stacked.size);
      for (const [index, own] of [...this.stacked.values()].entries()) bytes.set(own[map], 4 * size * size * index);
      return tiling(
        new DataArrayTexture(bytes, size, size, this.stacked.size),
        size <= 256 ? 2 : map === 'colour' ? 8 : 4,
      );
    };
    shared.layerColourMap.value?.dispose();
    shared.layerNormalMap.value?.dispose();
    shared.layerColourMap.value = Object.assign(stack('colour'), { colorSpace: SRGBColorSpace });
    shared.layerNormalMap.value = stack('surface');
    this.describe();
  }

  private describe(): void {
    const [means, traits] = [this.shared.layerMeans.value.fill(0), this.shared.layerTraits.value.fill(0)];
    const keys = [...this.stacked.keys()];
    for (const [row, material] of rowsOf(this.shown)) {
      const own = this.stacked.get(keyOf(material));
      traits[4 * row + 3] = mannerOf(material);
      if (!own) continue;
      // A whole number of tiles must fit the patterns' period.
      const tile = PERIOD / Math.max(1, Math.round(PERIOD / material.tileSize));
      const rougher = material.maps?.roughness ? 1 : material.roughness / own.roughness;
      means.set([...own.mean.map((light) => Math.max(1e-3, light)), tile], 4 * row);
      traits.set([keys.indexOf(keyOf(material)), own.relief, rougher], 4 * row);
    }
  }
}
