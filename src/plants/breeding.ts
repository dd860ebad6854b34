import { InputError } from '../core/errors.js';
import { random, seedFor } from '../core/hash.js';
import { clamp, lerp } from '../core/maths.js';
import { refuseUnknown } from '../core/options.js';
import { mixColours } from './colour.js';
import { DNA_VERSION, type Dna, HABITATS, LONGEST_NAME } from './dna-schema.js';
import type { Gene } from './genes/gene.js';
import { checkKind, genomeOf, type Locus, type PlantKind } from './genes/genome.js';
import { checkNumber, checkSeed } from './options.js';
import { dnaOf, listSpecies, speciesDna } from './species.js';
import { genesFrom, type Strand, strandOf } from './strand.js';

/** How much `mutateDna` changes. */
export interface MutationOptions {
  readonly seed?: number;
  /** The share of genes that change, from 0 to 1. */
  readonly rate?: number;
  /** The largest change, from 0 to 1, as a share of a gene's value or range. */
  readonly strength?: number;
}

/** The share of the genes for shape that leave their part and come from the other parent. */
const CROSSOVER = 0.2;

const BLOOM = ['inflorescence', 'sepals', 'petals', 'innerPetals', 'corona', 'head', 'stamens', 'pistil'];
const COROLLA = ['petals', 'innerPetals', 'corona'];

function isMarking({ type, name }: Locus): boolean {
  return type === 'colour' || name.startsWith('pattern');
}

/**
 * Genes travel in linked groups, as on chromosomes. The sizes and counts of the bloom stay together, as do those
 * of the body, or a tulip's three petals would ring a sunflower's disc. Colours and shapes go their own ways.
 */
function linkageOf(gene: Locus): { group: string; tight: boolean } {
  const { part, name, unit } = gene;
  const organ = COROLLA.includes(part) ? 'corolla' : part;
  if (isMarking(gene)) return { group: `colour of ${organ}`, tight: true };
  if (unit === 'm' || ['count', 'length', 'whorl', 'span'].includes(name) || part === 'head') {
    return { group: BLOOM.includes(part) ? 'bloom' : 'body', tight: true };
  }
  // A pose is a balance of its angle and curls.
  return { group: organ, tight: /^(angle|curl|cup|last)/.test(name) };
}

function parentsOf(first: string | Dna, second: string | Dna): [Dna, Dna] {
  const [a, b] = [dnaOf(first), dnaOf(second)];
  if (genomeOf(a.kind) === genomeOf(b.kind)) return [a, b];
  throw new InputError(
    `${a.name} (${a.kind}) cannot be crossed or blended with ${b.name} (${b.kind}): they have different genes. ` +
      'Flowers breed with flowers and rocks with rocks; trees, shrubs, palms, cacti, grasses, reeds and ferns breed with each other.',
  );
}

function childOf(a: Dna, b: Dna, kind: PlantKind, strand: Strand): Dna {
  const name = a.name === b.name ? a.name : [...`${a.name}-x-${b.name}`].slice(0, LONGEST_NAME / 2).join('');
  const habitats = HABITATS.filter((habitat) => a.habitats.includes(habitat) || b.habitats.includes(habitat));
  return { version: DNA_VERSION, name, kind, habitats, genes: genesFrom(kind, strand) };
}

function mapStrand(kind: PlantKind, value: (side: keyof Strand, index: number) => number): Strand {
  const { loci } = genomeOf(kind);
  return { start: loci.map((_, index) => value('start', index)), end: loci.map((_, index) => value('end', index)) };
}

/**
 * Cross-pollination: each gene of the child is one parent's, unless `mutation` (a rate from 0 to 1) changes it.
 *
 * @example
 * ```ts
 * import { crossDna, growPlant } from 'verdure/plants';
 *
 * growPlant(crossDna('rose', 'lily', { seed: 4 }));
 * ```
 */
export function crossDna(
  first: string | Dna,
  second: string | Dna,
  options: { readonly seed?: number; readonly mutation?: number } = {},
): Dna {
  refuseUnknown('crossDna', options, { seed: true, mutation: true });
  const { seed = 1, mutation = 0 } = options;
  const parents = parentsOf(first, second);
  const strands = parents.map(strandOf);
  const { loci } = genomeOf(parents[0].kind);
  const stream = seedFor(checkSeed(seed), 'cross');
  const donorOf = (group: string): number => seedFor(stream, group) & 1;
  const donors = loci
    .map(linkageOf)
    .map(({ group, tight }, index) => donorOf(group) ^ Number(!tight && random(stream, index) < CROSSOVER));
  const strand = mapStrand(parents[0].kind, (side, index) => strands[donors[index]][side][index]);
  const child = childOf(...parents, parents[donorOf('body')].kind, strand);
  return mutateDna(child, { seed, rate: checkNumber('mutation', mutation, 0, 1) });
}

function between(gene: Gene, from: number, to: number, share: number): number {
  if (gene.type === 'pattern') return share < 0.5 ? from : to;
  return gene.type === 'colour' ? mixColours(from, to, share) : lerp(from, to, share);
}

/**
 * The plant `share` of the way from one species to another.
 *
 * @example
 * ```ts
 * import { blendDna, growPlant } from 'verdure/plants';
 *
 * growPlant(blendDna('rose', 'lily', 0.25));
 * ```
 */
export function blendDna(first: string | Dna, second: string | Dna, share: number = 0.5): Dna {
  checkNumber('the share of a blend', share, 0, 1);
  const [a, b] = parentsOf(first, second);
  const [from, to] = [strandOf(a), strandOf(b)];
  const { loci } = genomeOf(a.kind);
  const strand = mapStrand(a.kind, (side, index) => between(loci[index], from[side][index], to[side][index], share));
  return childOf(a, b, share < 0.5 ? a.kind : b.kind, strand);
}

function mutated(gene: Gene, value: number, draw: number, strength: number): number {
  const [least, greatest] = gene.usual;
  if (gene.type === 'colour') return mixColours(value, Math.floor(draw * 0x1000000), strength);
  if (gene.type === 'pattern') return Math.floor(draw * (greatest + 1));
  // Sizes and counts change in proportion, or a daisy could gain a sunflower's disc in one step.
  const proportional = gene.unit === 'm' || gene.unit === 's' || gene.type === 'count';
  const step = (2 * draw - 1) * strength * (proportional ? value : (greatest - least) / 2);
  return clamp(value + step, Math.min(least, value), Math.max(greatest, value));
}

/**
 * Changes a few genes a little. No gene leaves its usual range, or moves further outside it.
 *
 * @example
 * ```ts
 * import { growPlant, mutateDna } from 'verdure/plants';
 *
 * growPlant(mutateDna('tulip', { seed: 2 }));
 * ```
 */
export function mutateDna(plant: string | Dna, options: MutationOptions = {}): Dna {
  refuseUnknown('mutateDna', options, { seed: true, rate: true, strength: true });
  const { seed = 1, rate = 0.1, strength = 0.3 } = options;
  checkNumber('rate', rate, 0, 1);
  checkNumber('strength', strength, 0, 1);
  const dna = dnaOf(plant);
  const before = strandOf(dna);
  const { loci } = genomeOf(dna.kind);
  const stream = seedFor(checkSeed(seed), 'mutate');
  const strand = mapStrand(dna.kind, (side, index) => {
    const value = before[side][index];
    return random(stream, index) < rate ? mutated(loci[index], value, random(stream, index, 1), strength) : value;
  });
  return { ...dna, genes: genesFrom(dna.kind, strand) };
}

const PETAL_COLOURS = [0x3c64e6, 0x7d46d2, 0xdc46b4, 0xf59bc3, 0xe1192d, 0xfa7814, 0xfad21e, 0xfcfaf0];

function petalColour(draw: number): number {
  const place = draw * (PETAL_COLOURS.length - 1);
  return mixColours(PETAL_COLOURS[Math.floor(place)], PETAL_COLOURS[Math.floor(place) + 1], place % 1);
}

/**
 * A new plant of one kind. With `wildness` 1 every gene is drawn from its whole usual range, as in Flower Garden;
 * less keeps nearer to a chance hybrid of two known species, and so to something that could live.
 *
 * @example
 * ```ts
 * import { growPlant, randomDna } from 'verdure/plants';
 *
 * growPlant(randomDna('flower', { seed: 9 }));
 * ```
 */
export function randomDna(
  kind: PlantKind = 'flower',
  options: { readonly seed?: number; readonly wildness?: number } = {},
): Dna {
  refuseUnknown('randomDna', options, { seed: true, wildness: true });
  const { seed = 1, wildness = 0.15 } = options;
  checkNumber('wildness', wildness, 0, 1);
  checkKind(kind);
  const relatives = listSpecies().filter((species) => species.kind === kind);
  const stream = seedFor(checkSeed(seed), 'random');
  const pick = (turn: number): Dna =>
    speciesDna(relatives[Math.floor(random(stream, -1, turn) * relatives.length)].name);
  const hybrid = strandOf(blendDna(pick(0), pick(1), random(stream, -1, 2)));
  const { loci } = genomeOf(kind);
  const strand = mapStrand(kind, (side, index) => {
    const gene = loci[index];
    const [least, greatest] = gene.usual;
    const drawn = lerp(least, greatest, random(stream, index));
    const known = hybrid[side][index];
    if (COROLLA.includes(gene.part) && gene.type !== 'number' && isMarking(gene)) {
      // All the petals of a flower share their markings.
      const draw = random(seedFor(stream, gene.name), 0);
      return gene.type === 'colour' ? petalColour(draw) : Math.floor(draw * (greatest + 1));
    }
    // A part that neither relative has stays away until the plant is quite wild, and sizes stray slowly.
    const cautious = gene.unit === 'm' || gene.type === 'count';
    const share = known === 0 && (cautious || gene.name === 'lace') ? Math.max(0, 2 * wildness - 1) : wildness;
    return between(
      gene,
      known,
      gene.type === 'number' ? drawn : Math.round(drawn),
      cautious ? share * share * share : share,
    );
  });
  return { version: DNA_VERSION, name: `${kind}-${seed}`, kind, habitats: [], genes: genesFrom(kind, strand) };
}
