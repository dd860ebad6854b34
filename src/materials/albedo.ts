// The ground's colour in even light: the materials' own, varied by its shape and by what water did to it.
import { parse } from 'yaml';
import type { Channels } from '../core/colour.js';
import { texts } from '../core/generated/materials-presets.js';
import type { Grid } from '../core/grid.js';
import { seedFor } from '../core/hash.js';
import { noiseAt } from '../core/noise.js';
import { keepRecent } from '../core/recent.js';
import { windowAt } from '../core/resample.js';
import { withKernels } from '../core/terrain-kernels.js';
import { cropped, grow, rowStart, stripsOf } from '../core/window.js';
import type { Plane } from '../formula/run.js';
import type { MaskUse } from '../masks/compile.js';
import { groundAt, masksAt } from '../masks/evaluate.js';
import type { Mask, MaskInput } from '../masks/mask.js';
import { MARGIN, type Shaped } from '../water/shaped-window.js';
import { BIOME_PLANES, type ColourInputs, GroundColours } from './colours.js';
import { compileBuiltIn } from './formulas.js';
import type { Material } from './material.js';
import type { Painted } from './paint.js';
import type { TextureKind } from './texture-kinds.js';

export interface AlbedoInputs extends ColourInputs {
  readonly seed: number;
  readonly relief: { readonly spacing: number; readonly dips: Grid };
  /** With all that it reads of the world pass; null unless the recipe asks for an albedo. */
  readonly albedoMask: Mask | null;
}

const STRIP_SAMPLES = 1 << 15;
/** The crests of the finest noise are this many samples apart. */
const GRAIN = 2.6;
const GIVEN = [
  ...['red', 'green', 'blue', 'stone', 'living', 'frozen', 'varied', 'wooded', 'natural'],
  ...['dryness', 'moisture', 'dip', 'grain', 'pixel', 'surface', 'sandy'],
];
/** Any other kind is loose ground. */
const KINDS: readonly (readonly TextureKind[])[] = [
  ['rock', 'lava', 'chalk', 'sandstone'],
  ['grass', 'scrub', 'forest', 'moss', 'crops'],
  ['snow', 'ice'],
];

/** What to compile, for a simulation grid whose samples are `cell` metres apart. */
export function albedoFormulas(
  cell: number,
  isSurveyed: boolean,
): { uses: MaskUse[]; terms: Record<string, string | number>; given: string[] } {
  const { surveyed, terms, colour } = parse(texts.albedo);
  const read = isSurveyed ? surveyed : Object.fromEntries(Object.keys(surveyed).map((name) => [name, 0]));
  return {
    uses: colour.map((recipe: string) => ({ recipe, path: ['output', 'albedo'], isClamped: false, isBuiltIn: true })),
    terms: { ...read, ...terms, cell },
    given: GIVEN,
  };
}

const KEPT_MASKS = 4;
const unsurveyed = new Map<string, Mask>();

function maskOf({ albedoMask, relief, seed, seaLevel, size }: AlbedoInputs): Mask {
  const key = [relief.spacing, seed, seaLevel, size].join();
  const known = albedoMask ?? unsurveyed.get(key);
  if (known) return known;
  const { uses, ...scope } = albedoFormulas(relief.spacing, false);
  const { program, inputs, paths } = compileBuiltIn(uses, { ...scope, seed, seaLevel });
  return keepRecent(unsurveyed, key, { program, paths, size, inputs: inputs as MaskInput[] }, KEPT_MASKS);
}

function kindShares({ texture }: Material): Channels {
  const [stone, living, frozen] = KINDS.map((kinds) => Number(kinds.includes(texture)));
  return [stone, living, frozen];
}

function traitShares({ texture, isNatural }: Material): Channels {
  return [Number(texture !== 'plain'), Number(texture === 'forest'), Number(isNatural)];
}

/** Interleaved sRGB bytes for a shaped window, without its margin. */
export function albedoOf(inputs: AlbedoInputs, shaped: Shaped, painted: Painted): Uint8Array {
  const { cover, size, relief, seed } = inputs;
  const [whole, mask] = [grow(shaped.window, -MARGIN), maskOf(inputs)];
  const pixels = new Uint8Array(3 * whole.columns * whole.rows);
  const grain = { seed: seedFor(seed, 'albedo'), wavelength: GRAIN * whole.spacing, octaves: 1 };
  for (const window of stripsOf(whole, Math.max(8, Math.floor(STRIP_SAMPLES / whole.columns)))) {
    withKernels((kernels) => {
      const first = rowStart(whole, window, 0);
      const heights = kernels.put(cropped(shaped.heights, shaped.window, window));
      const ground = new GroundColours(kernels, inputs, window, heights, painted, first);
      const count = window.columns * window.rows;
      const triples = [ground.mixed(), ground.shares(kindShares), ground.shares(traitShares)];
      const addresses = [
        ...triples.flatMap((address) => ground.planes(address)),
        ground.biome + BIOME_PLANES.dryness * ground.pitch,
        ...[cover.wetness, relief.dips].map((grid) => windowAt(kernels, grid, size, window, 'linear')),
        noiseAt(kernels, window, grain),
        kernels.floats(count, window.spacing),
        kernels.put(cropped(shaped.water, shaped.window, window)),
        windowAt(kernels, cover.sand, size, window, 'linear'),
      ];
      const given = Object.fromEntries(
        GIVEN.map((name, index): [string, Plane] => [name, { address: addresses[index], pitch: window.columns }]),
      );
      const colour = masksAt(kernels, mask, window, groundAt(kernels, mask, window, shaped), given);
      pixels.set(ground.bytes(colour), 3 * first);
    });
  }
  return pixels;
}
