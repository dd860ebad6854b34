import { InputError } from '../core/errors.js';
import { random, seedFor } from '../core/hash.js';
import { clamp, lerp } from '../core/maths.js';
import { mixColours } from './colour.js';
import type { Dna } from './dna.js';
import { DNA_VERSION, HABITATS, LONGEST_NAME } from './dna-schema.js';
import type { Gene } from './genes/gene.js';
import { genomeOf, type PlantKind } from './genes/genome.js';
import { checkNumber, checkSeed } from './options.js';
import { dnaOf, listSpecies, speciesDna } from './species.js';
import { genesFrom, type Strand, strandOf } from './strand.js';

export interface MutationOptions {
  readonly seed?: number;
  /** The share of genes that change, from 0 to 1. */
  readonly rate?: number;
  /** The largest change, from 0 to 1, as a share of a gene's value or range. */
  readonly strength?: number;
}

/** A gene is inherited with the rest of its part, but for this share, so that a petal stays a petal. */
const CROSSOVER = 0.2;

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

/** Cross-pollination: each gene of the child is one parent's, unless `mutation` (a rate from 0 to 1) changes it. */
export function crossDna(
  first: string | Dna,
  second: string | Dna,
  { seed = 1, mutation = 0 }: { readonly seed?: number; readonly mutation?: number } = {},
): Dna {
  const parents = parentsOf(first, second);
  const strands = parents.map(strandOf);
  const { loci } = genomeOf(parents[0].kind);
  const stream = seedFor(checkSeed(seed), 'cross');
  const partParent = (part: string): number => seedFor(stream, part) & 1;
  const donors = loci.map(({ part }, index) => partParent(part) ^ Number(random(stream, index) < CROSSOVER));
  const strand = mapStrand(parents[0].kind, (side, index) => strands[donors[index]][side][index]);
  const child = childOf(...parents, parents[partParent('trunk')].kind, strand);
  return mutateDna(child, { seed, rate: checkNumber('mutation', mutation, 0, 1) });
}

function between(gene: Gene, from: number, to: number, share: number): number {
  if (gene.type === 'pattern') return share < 0.5 ? from : to;
  return gene.type === 'colour' ? mixColours(from, to, share) : lerp(from, to, share);
}

/** The plant `share` of the way from one species to another. */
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

/** Changes a few genes a little. No gene leaves its usual range, or moves further outside it. */
export function mutateDna(plant: string | Dna, { seed = 1, rate = 0.1, strength = 0.3 }: MutationOptions = {}): Dna {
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

/**
 * A new plant of one kind. With `wildness` 1 every gene is drawn from its whole usual range, as in Flower Garden;
 * less keeps nearer to a chance hybrid of two known species, and so to something that could live.
 */
export function randomDna(
  kind: PlantKind = 'flower',
  { seed = 1, wildness = 0.15 }: { readonly seed?: number; readonly wildness?: number } = {},
): Dna {
  checkNumber('wildness', wildness, 0, 1);
  const relatives = listSpecies().filter((species) => species.kind === kind);
  if (relatives.length === 0) throw new InputError(`There is no kind of plant called "${kind}".`);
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
    const floral = /etals|corona/.test(gene.part) && (gene.type === 'colour' || gene.type === 'pattern');
    if (floral) return between(gene, known, Math.round(drawn), Math.min(1, 5 * wildness));
    // A part that neither relative has, and every size, strays more slowly.
    const cautious = known === 0 || gene.unit === 'm' || gene.type === 'count';
    return between(gene, known, Math.round(drawn * 1e6) / 1e6, cautious ? wildness * wildness * wildness : wildness);
  });
  return { version: DNA_VERSION, name: `${kind}-${seed}`, kind, habitats: [], genes: genesFrom(kind, strand) };
}
