// The one place where a paint layer gets its colour, for the map, the albedo, the view and the targets.
import { type Channels, channelsOf } from '../core/colour.js';
import { windowAt } from '../core/resample.js';
import type { TerrainKernels } from '../core/terrain-kernels.js';
import type { Size, Window } from '../core/window.js';
import type { Cover } from './cover.js';
import type { Material } from './material.js';
import type { Painted } from './paint.js';
import { RAMP_STEPS } from './ramp.js';

export interface ColourInputs {
  readonly cover: Cover;
  readonly materials: readonly Material[];
  readonly size: Size;
  readonly seaLevel: number;
}

/** Where the biome has this colour, a temperate wood's in summer, a tinted layer has just its own. */
const USUAL_BIOME = Float32Array.of(0x5d, 0x85, 0x41);
/** The 32-bit words of a layer in kernels/terrain/colours.ts. */
const LAYER_WORDS = 13;

/** Those words: the layer whose weights count, if it does not cover all; its ramp's, if it has one; and the rest. */
interface Shade {
  readonly index?: number;
  readonly isPlain: boolean;
  readonly ramp: readonly number[];
  readonly floats: readonly number[];
}

/** The biome's red, green and blue, the share of it that is bare, and dryness. */
export const BIOME_PLANES = { bare: 3, dryness: 4, count: 5 } as const;

/** Whether a bare biome gives a layer its own colour. Snow lies on any ground. */
function takesStain({ isNatural, name }: Material): boolean {
  return isNatural && name !== 'snow';
}

export function colourVaries(material: Material): boolean {
  return Boolean(material.ramp) || material.tint > 0 || material.dryColour !== material.colour || takesStain(material);
}

/** The colours of some rows of painted ground, as planes of floats in the kernels' memory. */
export class GroundColours {
  /** The bytes from one plane to the next. */
  readonly pitch: number;
  /** Addresses: of the BIOME_PLANES, and of the year's mean temperature. */
  readonly biome: number;
  readonly celsius: number;
  private readonly count: number;
  private readonly weights: number[] = [];

  /** `window` is those rows, which start at the sample `first` of `painted`. `heights` is the address of theirs. */
  constructor(
    private readonly kernels: TerrainKernels,
    private readonly inputs: ColourInputs,
    window: Window,
    heights: number,
    private readonly painted: Painted,
    private readonly first: number = 0,
  ) {
    const { call } = kernels;
    const { cover, size, seaLevel } = inputs;
    const count = window.columns * window.rows;
    const [celsius, rain] = [cover.warmth, cover.rain].map((grid) => windowAt(kernels, grid, size, window, 'linear'));
    [this.count, this.pitch, this.celsius] = [count, 4 * (count + 4), celsius];
    this.biome = kernels.allocate(BIOME_PLANES.count * this.pitch);
    call.coolWithHeight(celsius, heights, count, seaLevel, cover.lapse);
    call.lookUpChart(this.biome, this.pitch, kernels.put(cover.colours), 1, celsius, rain, count);
    for (const [index, biome] of cover.placed.entries()) {
      const shares = this.rowsOf(painted.placed[index]);
      call.pullWithin(celsius, ...biome.celsius, shares, count);
      call.pullWithin(rain, ...biome.rain, shares, count);
      for (const [plane, value] of biome.colour.entries())
        call.pullWithin(this.biome + plane * this.pitch, value, value, shares, count);
    }
    call.findDryness(this.biome + BIOME_PLANES.dryness * this.pitch, celsius, rain, count);
  }

  /** The address of the red, green and blue of all layers, mixed by their weights. */
  mixed(): number {
    return this.mix(this.inputs.materials.map((material, index) => ({ ...this.shadeOf(material, index), index })));
  }

  /** The same of one layer, wherever it lies. */
  ofLayer(index: number): number {
    return this.mix([this.shadeOf(this.inputs.materials[index], index)]);
  }

  /** The same of any three numbers that each material has. */
  shares(valuesOf: (material: Material) => Channels): number {
    const values = this.inputs.materials.map(valuesOf);
    return this.mix(values.map((own, index) => ({ index, isPlain: true, ramp: [], floats: [0, 0, ...own, ...own] })));
  }

  /** The addresses of three planes, from that of the first. */
  planes(first: number): number[] {
    return [first, first + this.pitch, first + 2 * this.pitch];
  }

  /** Three planes as interleaved bytes. */
  bytes([red, green, blue]: readonly number[]): Uint8Array {
    const out = this.kernels.allocate(3 * this.count);
    this.kernels.call.packColours(out, red, green, blue, this.count);
    return this.kernels.u8(out, 3 * this.count).slice();
  }

  /** The address of a layer's bytes. */
  weightsOf(index: number): number {
    this.weights[index] ??= this.rowsOf(this.painted.layers[index]);
    return this.weights[index];
  }

  private rowsOf(values: Uint8Array | Float32Array): number {
    return this.kernels.put(values.subarray(this.first, this.first + this.count));
  }

  private shadeOf(material: Material, index: number): Shade {
    const [{ ramp, tint, colour, dryColour }, positions] = [material, this.painted.ramps[index]];
    return {
      isPlain: !colourVaries(material),
      ramp: ramp && positions ? [this.kernels.put(ramp.palette), this.rowsOf(positions), Number(ramp.isRepeated)] : [],
      floats: [tint, Number(takesStain(material)), ...channelsOf(colour), ...channelsOf(dryColour)],
    };
  }

  private mix(shades: readonly Shade[]): number {
    const { kernels, pitch } = this;
    const words = new Uint32Array(LAYER_WORDS * shades.length);
    for (const [place, { index, isPlain, ramp, floats }] of shades.entries()) {
      words.set([index === undefined ? 0 : this.weightsOf(index), Number(isPlain), ...ramp], LAYER_WORDS * place);
      new Float32Array(words.buffer).set(floats, LAYER_WORDS * (place + 1) - floats.length);
    }
    const [out, layers, usual] = [kernels.allocate(3 * pitch), kernels.put(words), kernels.put(USUAL_BIOME)];
    kernels.call.mixLayerColours(out, pitch, layers, shades.length, this.biome, usual, RAMP_STEPS, this.count);
    return out;
  }
}
