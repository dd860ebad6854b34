// From the defaults' rules and a recipe's edits to one formula for the weights of all layers.
import { parse } from 'yaml';
import { texts } from '../core/generated/materials-presets.js';
import { compileGiven, type GivenFormulas } from './formulas.js';
import { type Coat, coatsOf, type Placing } from './order.js';
import { findMaterial, PAINT_LAYERS } from './paint-layers.js';

type Formulas = Readonly<Record<string, string>>;

let parsed: Record<'terms' | 'climate' | 'cover' | 'rules', Formulas> | undefined;

/** presets/materials/rules.yaml. */
export function defaultRules(): NonNullable<typeof parsed> {
  parsed ??= parse(texts.rules);
  return parsed as NonNullable<typeof parsed>;
}

export interface PaintEdit extends Placing {
  readonly except?: unknown;
  readonly opacity?: number;
}

/** The keys of a material that hold masks. */
export const MASK_KEYS = ['where', 'also', 'except'] as const;

/** The layers that woods change, by their places among the materials. */
export interface ForestFloor {
  readonly forest: number;
  readonly open: readonly number[];
  readonly opacity: number;
}

export interface Weighing {
  /** Gives each material's weight, but for any at the end that have none. */
  readonly weights: GivenFormulas;
  /** The layer that alone covers the sea's bed, or -1 if the recipe may have changed that. */
  readonly seabed: number;
}

/** How a world is painted; plain data. */
export interface PaintRules {
  /** Gives the climate at which the cover is looked up. */
  readonly climate: GivenFormulas;
  /** What all coats give, and what they give where every one of `masks` is 0, as most are in most places. */
  readonly masked: Weighing;
  readonly unmasked: Weighing;
  /** The materials that biomes' covers may name, in the order of the chart's values. */
  readonly charted: readonly string[];
  /** The recipe's masks that the weights read, in the order of the paint mask's outputs. Those of ramps and of woods follow. */
  readonly masks: readonly { readonly name: string; readonly key: (typeof MASK_KEYS)[number] }[];
  /** Null unless masks place woods. */
  readonly floor: ForestFloor | null;
}

const GROUND = [
  ...['here', 'east', 'west', 'north', 'south', 'perMetre', 'water', 'warmth', 'rain', 'snowLine'],
  ...['soil', 'sandy', 'stony', 'outcrop', 'moisture', 'patch', 'speck'],
];
/** Ground whose cover is all switched off takes the first of these that is on, or else the first material. */
const FALLBACKS = ['dirt', 'gravel'];
const OPEN_GROUND = ['dirt', 'grass', 'scrub'];

/** The name by which formulas read a value of the chart. */
export function chartName(index: number): string {
  const name: string | undefined = PAINT_LAYERS[index];
  return name ? `of${name[0].toUpperCase()}${name.slice(1)}` : `ofOwn${index}`;
}

export function maskName(index: number): string {
  return `mask${index}`;
}

/** `names` are the materials that are on, `edits` the recipe's as it writes them, and `covered` all that its biomes name. */
export function compileRules(
  names: readonly string[],
  edits: ReadonlyMap<string, PaintEdit>,
  covered: readonly string[],
  hasWoods: boolean,
): PaintRules {
  const { terms: usual, climate, cover, rules } = defaultRules();
  const charted = [...new Set([...PAINT_LAYERS, ...names.filter((name) => findMaterial(covered, name) >= 0)])];
  const masks = names.flatMap((name) =>
    MASK_KEYS.filter((key) => edits.get(name)?.[key] !== undefined).map((key) => ({ name, key })),
  );
  const read = (name: string, key: string): string =>
    maskName(masks.findIndex((mask) => mask.name === name && mask.key === key));
  const given = [
    ...GROUND,
    ...charted.map((_, index) => chartName(index)),
    ...masks.map((_, index) => maskName(index)),
  ];
  const ruled = Object.keys(rules).filter((name) => names.includes(name));
  const fallback = FALLBACKS.find((name) => names.includes(name)) ?? names[0];

  const weighing = (isMasked: boolean): Weighing => {
    const limited = (name: string, formula: string): string => {
      const { opacity = 1, except } = edits.get(name) ?? {};
      const factors = [opacity < 1 && opacity, isMasked && except !== undefined && `(1 - ${read(name, 'except')})`];
      return [`(${formula})`, ...factors.filter((factor) => factor !== false)].join(' * ');
    };
    // From the top down, each coat takes its share of what those above it leave.
    const terms: Record<string, string> = { ...usual, left0: '1' };
    const coats = coatsOf(ruled, edits)
      .coats.filter(({ from }) => isMasked || from === 'rule')
      .reverse();
    for (const [index, { name, from }] of coats.entries()) {
      terms[`coat${index}`] = `left${index} * (${limited(name, from === 'rule' ? rules[name] : read(name, from))})`;
      terms[`left${index + 1}`] = `left${index} - coat${index}`;
    }
    const shares = names.map((name) => {
      const own = Object.hasOwn(cover, name) ? cover[name] : `${chartName(charted.indexOf(name))} * open`;
      return [...(charted.includes(name) ? [limited(name, own)] : []), ...(name === fallback ? ['0.000001'] : [])];
    });
    terms.uncoated = `left${coats.length} / (${shares.flat().join(' + ')})`;
    const weights = names.map((name, layer) => {
      const own = coats.flatMap((coat, index) => (coat.name === name ? [`coat${index}`] : []));
      return [...own, ...shares[layer].map((share) => `${share} * uncoated`)].join(' + ') || '0';
    });
    const sand = coats.findIndex(({ name, from }) => name === 'sand' && from === 'rule');
    const isSandWhole = limited('sand', '') === '()' && edits.get('sand')?.under === undefined;
    const sparesBed = ({ name, from }: Coat): boolean => from === 'rule' && ruled.indexOf(name) > ruled.indexOf('sand');
    const isBedPlain = sand >= 0 && isSandWhole && coats.slice(0, sand).every(sparesBed);
    return {
      weights: compileGiven(weights.slice(0, weights.findLastIndex((weight) => weight !== '0') + 1), terms, given),
      seabed: isBedPlain ? names.indexOf('sand') : -1,
    };
  };
  const masked = weighing(true);

  // What the recipe paints by a mask of its own stays as it is.
  const isOpen = (name: string): boolean => !masks.some((mask) => mask.name === name && mask.key !== 'except');
  const open = names.flatMap((name, layer) => (OPEN_GROUND.includes(name) && isOpen(name) ? [layer] : []));
  const floor = { forest: names.indexOf('forest'), open, opacity: edits.get('forest')?.opacity ?? 1 };
  return {
    floor: hasWoods && floor.forest >= 0 ? floor : null,
    ...{ charted, masks, masked, unmasked: masks.length > 0 ? weighing(false) : masked },
    climate: compileGiven([climate.temperature, climate.precipitation], usual, given),
  };
}
