// Keys of sources and of the base's layers.

import type { RecipePath } from '../../../core/errors.js';
import type { SourceContext } from '../../../core/source.js';
import { cultureSourceOptions } from '../../../culture/source.js';
import { groundOptions } from '../../../formats/ground.js';
import { learnedOptions } from '../../../learn/source.js';
import { isPainted, type PaintedMask } from '../../../masks/painted.js';
import { layerOptions } from '../../../terrain/base.js';
import { noiseOptions } from '../../../terrain/noise-options.js';
import { flatSource, patchSource } from '../../../terrain/shape-sources.js';
import { BUILT_IN } from '../built-in.js';
import type { CheckedRecipe } from '../recipe.js';
import { type SourceRecipe, seedSchema } from '../source-schema.js';
import { type IneffectiveKey, keysBut, rulesOf, wholeEntry } from './finding.js';

type Role = SourceContext['role'];
type Placed = SourceRecipe & { readonly between?: unknown };
type Layer = Exclude<CheckedRecipe['base'], unknown[]>;

/** How a source is used. The two reasons are given where its use ignores a shift, or a factor, of all its heights. */
interface Use {
  readonly path: RecipePath;
  readonly role: Role;
  readonly shift?: string;
  readonly factor?: string;
}

const MASK_IS_STRETCHED = 'a mask runs from its least value to its greatest; give it "between" to make them count';
const EXAMPLE_IS_LEVELLED = "only an example's bumps are used, and not its level; remove it";
const PICTURE_NAME = /\.(png|jpe?g)$/i;
const BINARY_NAME = /\.(tiff?|png|jpe?g|exr|hgt|r16|r32)$/i;
const HEADED_NAME = /\.(tiff?|png|jpe?g|exr|asc)$/i;
const ONE_BAND_NAME = /\.(asc|xyz|hgt)$/i;
const STILL_NAME = /\.(tiff?|png|jpe?g)$/i;
const SQUARE_PLOT = /p\d+$/i;

function inNoise(noise: Extract<Placed, { type: 'noise' }>, { path, role, shift, factor }: Use): IneffectiveKey[] {
  const idle = rulesOf(path, noise, noiseOptions);
  const shape = noise.shape ?? (role === 'base' ? 'island' : 'none');
  const isSized = noise.wavelength !== undefined && noise.height !== undefined;
  return [
    ...idle(['land'], shape === 'none' && 'the shape is none, which has no sea; set shape to island or coast'),
    ...idle(['seaward', 'headland'], shape !== 'coast' && `the shape is ${shape}; set shape to coast`),
    ...idle(['floor'], shape === 'none' ? shift : `the ${shape} rises from the sea's level; set shape to none`),
    ...idle(['height'], shape === 'none' && noise.height !== 0 && factor),
    ...idle(['scale'], isSized && 'it scales the default wavelength and height, and both are given; change those'),
    ...idle(['lacunarity', 'gain'], noise.octaves === 1 && 'there is only one octave; raise octaves'),
  ];
}

function inFile(file: Extract<Placed, { type: 'file' }>, { path, role, shift }: Use): IneffectiveKey[] {
  const idle = rulesOf(path, file, groundOptions);
  const isStretched = role === 'layer' || role === 'mask';
  const isAll = (names: RegExp): boolean => [file.path].flat().every((name) => names.test(name));
  return [
    ...idle(['decimal'], isAll(BINARY_NAME) && 'the file is not a text grid; remove it'),
    ...idle(['raw'], isAll(HEADED_NAME) && 'the file has a header, which gives its layout; remove it'),
    ...idle(['channel'], isAll(ONE_BAND_NAME) && 'the file has no channels; remove it'),
    ...idle(['cropUnits'], !file.crop && 'there is no crop; give one'),
    ...idle(['size', 'cellSize'], isStretched && `a ${role} is stretched over the whole world; use crop or window`),
    ...idle(['heightOffset'], shift),
    ...idle(
      ['fillVoids', 'removeCollar', 'removeSpikes', 'smoothTerraces'],
      role === 'mask' && isAll(PICTURE_NAME) && 'a picture that is a mask is never repaired; remove it',
    ),
  ];
}

function inLearned(learned: Extract<Placed, { type: 'learned' }>, { path, shift, factor }: Use): IneffectiveKey[] {
  const idle = rulesOf(path, learned, learnedOptions);
  const isUnmixed = learned.morph?.amount === 0 && 'morph.amount is 0; raise it';
  return [
    ...idle(['fineDetail'], learned.model === 'alps-dcgan' && 'alps-dcgan makes one small map; use a seamless model'),
    ...idle(['meanHeight'], shift),
    ...idle(['relief'], learned.relief > 0 && factor),
    ...rulesOf([...path, 'morph'], learned.morph, learnedOptions.morph.unwrap().shape)(['seed', 'landform'], isUnmixed),
  ];
}

function inCulture(culture: Extract<Placed, { type: 'culture' }>, { path, shift, factor }: Use): IneffectiveKey[] {
  const idle = rulesOf(path, culture, cultureSourceOptions);
  const { plot, simulate } = culture;
  const isStill = STILL_NAME.test(culture.path ?? '');
  return [
    ...idle(['order', 'every'], simulate && 'the dish is simulated, so there are no pictures to choose from; use time'),
    ...idle(['time', 'order', 'every'], isStill && 'there is only one picture; name a folder of them'),
    ...idle(['classes'], !culture.class && 'no class is picked from them; give "class"'),
    ...idle(['plotSize'], !SQUARE_PLOT.test(plot ?? '') && 'the plot is not a square of a dish; set plot, as in d1p1'),
    ...idle(['crop'], plot !== undefined && !/^crop$/i.test(plot) && `the plot is ${plot}; remove plot`),
    ...idle(
      ['colonies'],
      culture.mapping === 'paper' && 'the paper mapping reads plain luminance; set mapping to growth',
    ),
    ...idle(['floor'], shift),
    ...idle(['height'], culture.height !== 0 && factor),
  ];
}

function inKind(source: Placed, use: Use): IneffectiveKey[] {
  switch (source.type) {
    case 'noise':
      return inNoise(source, use);
    case 'file':
      return inFile(source, use);
    case 'learned':
      return inLearned(source, use);
    case 'culture':
      return inCulture(source, use);
    case 'patch':
      return rulesOf(use.path, source, patchSource.parameters.shape)(['height'], source.height > 0 && use.factor);
    case 'flat':
      return rulesOf(use.path, source, flatSource.parameters.shape)(['height'], use.role === 'example' && use.shift);
    default:
      return [];
  }
}

/** An example from a file or a culture is quilted at random. */
export function isRandom(source: SourceRecipe, role: Role): boolean {
  if (source.type === 'culture') return role === 'example' || source.simulate !== undefined || source.noise > 0;
  if (source.type === 'curve' || source.type === 'polygon') return source.ragged > 0;
  return source.type === 'file' ? role === 'example' : source.type !== 'flat' && source.type !== 'patch';
}

export function inSource(
  source: Placed | PaintedMask | string | number | undefined,
  path: RecipePath,
  role: Role,
): IneffectiveKey[] {
  if (typeof source !== 'object') return [];
  if (isPainted(source)) return inSource(source.over as Placed, [...path, 'over'], role);
  const factor = role === 'mask' && !source.between ? MASK_IS_STRETCHED : undefined;
  const idle = rulesOf(path, source, { seed: seedSchema });
  return [
    ...idle(['seed'], !isRandom(source, role) && `nothing in this ${source.type} source is random; remove it`),
    ...inKind(source, { path, role, factor, shift: role === 'example' ? EXAMPLE_IS_LEVELLED : factor }),
  ];
}

export function baseLayersOf({ base }: CheckedRecipe): Layer[] {
  return [base].flat();
}

export function inBase(recipe: CheckedRecipe): IneffectiveKey[] {
  const layers = baseLayersOf(recipe);
  const cover = layers.findLastIndex(
    ({ blend, opacity, mask }) => blend === 'replace' && opacity === 1 && mask === undefined,
  );
  return layers.flatMap((layer, index) => {
    const path = Array.isArray(recipe.base) ? ['base', index] : ['base'];
    const own = BUILT_IN.sources.find(({ id }) => id === layer.type)?.parameters.shape ?? {};
    const shape = { ...own, seed: seedSchema, blend: layerOptions.blend };
    const idle = rulesOf(path, layer, shape);
    // A file in the first place gives the world its size, place and defaults, even if none of it shows.
    const isGround = index === 0 && layer.type === 'file';
    const isClear = layer.opacity === 0 && !isGround && "the layer's opacity is 0; raise it";
    return [
      ...wholeEntry(path, index < cover && !isGround && `base[${cover}] replaces all of it; give that layer a mask`),
      ...idle(keysBut(shape), isClear),
      ...wholeEntry([...path, 'mask'], layer.mask !== undefined && isClear),
      ...idle(['blend'], index === 0 && 'the first layer has nothing to blend with; put another before it'),
      ...inSource(layer, path, index === 0 ? 'base' : 'layer'),
      ...inSource(layer.mask, [...path, 'mask'], 'mask'),
    ];
  });
}
