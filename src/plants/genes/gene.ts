export const PATTERNS = [
  'plain',
  'base',
  'tip',
  'edge',
  'midrib',
  'veins',
  'stripes',
  'spots',
  'blotch',
  'flame',
  'band',
  'chequer',
] as const;

/** One heritable parameter. Schemas, sliders, breeding and both stored forms derive from this. */
export interface Gene {
  readonly type: 'number' | 'count' | 'colour' | 'pattern';
  readonly unit: string;
  readonly description: string;
  /** The range that sliders and random DNA cover. */
  readonly usual: readonly [number, number];
  /** How far the gene may be pushed. */
  readonly limits: readonly [number, number];
  /** The default. Inside the engine a colour is 0xRRGGBB and a pattern is its index. */
  readonly value: number;
  /** Whether it has a start and an end value: a size moves while its part grows, a pose while the part opens. */
  readonly grows?: 'size' | 'pose';
  /** Where DNA gives one value, the start is this value... @internal */
  readonly start?: number;
  /** ...or this share of the end, or else the end itself. @internal */
  readonly startShare?: number;
  /** The most that one seed differs from the next, as a share of the value. */
  readonly variation?: number;
}

export type PartGenes = Readonly<Record<string, Gene>>;
export type GeneValues<Part> = { readonly [Name in keyof Part]: number };

/** A number, a colour or a pattern's name; a gene that changes with growth holds `[start, end]`. */
export type GeneValue = number | string | readonly [number, number] | readonly [string, string];

/** A gene may be pushed three times its usual range past either end. */
function widened(least: number, greatest: number): [number, number] {
  const beyond = 3 * (greatest - least);
  return [Number((least - beyond).toPrecision(5)), Number((greatest + beyond).toPrecision(5))];
}

export function amount(unit: string, least: number, greatest: number, value: number, description: string): Gene {
  const [low, high] = widened(least, greatest);
  const limits = [least < 0 ? low : 0, high] as const;
  return { type: 'number', unit, description, usual: [least, greatest], limits, value };
}

export function fraction(value: number, description: string): Gene {
  return amount('', 0, 1, value, description);
}

export function balance(value: number, description: string): Gene {
  return amount('', -1, 1, value, description);
}

export function degrees(least: number, greatest: number, value: number, description: string): Gene {
  return { ...amount('°', least, greatest, value, description), limits: widened(least, greatest) };
}

function seconds(least: number, greatest: number, value: number, description: string): Gene {
  return { ...amount('s', least, greatest, value, description), limits: [0.1, 1e9] };
}

export function count(least: number, greatest: number, value: number, description: string): Gene {
  return { type: 'count', unit: '', description, usual: [least, greatest], limits: [0, 100 * greatest], value };
}

export function colour(value: number, description: string): Gene {
  return { type: 'colour', unit: '', description, usual: [0, 0xffffff], limits: [0, 0xffffff], value };
}

export function pattern(description: string): Gene {
  const range = [0, PATTERNS.length - 1] as const;
  return { type: 'pattern', unit: '', description, usual: range, limits: range, value: 0 };
}

export function size(gene: Gene, startShare: number = 1, variation: number = 0): Gene {
  return { ...gene, grows: 'size', startShare, variation };
}

export function pose(gene: Gene, start?: number): Gene {
  return { ...gene, grows: 'pose', start };
}

export function varied(gene: Gene, variation: number): Gene {
  return { ...gene, variation };
}

/** Keeps a part's exact gene names in its type. */
export function part<Name extends string>(genes: Record<Name, Gene>): Readonly<Record<Name, Gene>> {
  return genes;
}

export function timing(begin: number, finish: number): Record<'begin' | 'finish', Gene> {
  return {
    begin: amount('', 0, 0.7, begin, 'Age at which the part starts to grow'),
    finish: amount('', 0.3, 1, finish, 'Age at which the part stops growing'),
  };
}

export const LIFE = part({
  germination: seconds(1, 60, 2, 'Time from planting to the first sprout'),
  duration: varied(seconds(10, 600, 60, 'Time from sprout to full growth'), 0.1),
  thirst: seconds(60, 7200, 600, 'How long one watering lasts'),
  wilting: seconds(5, 600, 60, 'Time to wilt fully once dry'),
  recovery: seconds(1, 120, 8, 'Time to stand up again once watered'),
  stiffness: varied(amount('Hz', 0.2, 3, 0.9, 'Natural frequency of the sway'), 0.15),
  damping: amount('', 0.05, 1, 0.2, 'Damping ratio of the sway'),
  sway: amount('', 0, 2, 1, 'How far wind bends the plant'),
  variation: amount('', 0, 2, 1, 'How much one seed differs from the next'),
  gloss: fraction(0.25, 'Shine of leaves and petals'),
});

export const SEASON = part({
  spring: colour(0x8fba45, 'Colour that leaves lean to in spring'),
  autumn: colour(0xc9a032, 'Colour of leaves in autumn'),
  autumnLate: colour(0xa8642a, 'Colour of the leaves that have turned furthest'),
  winter: colour(0x9a8055, 'Colour of dead leaves and stalks'),
  turn: fraction(0.6, 'How far leaves change colour through the year; 0 is evergreen'),
  shed: fraction(1, 'Share of the leaves that drop or die back in winter'),
  snow: fraction(0, 'Snow that lies on the plant in winter'),
});
