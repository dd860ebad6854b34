import { InputError } from '../../core/errors.js';
import { BRANCHING } from './branching.js';
import { FLOWER } from './flower.js';
import type { Gene, PartGenes } from './gene.js';
import { ROCK } from './rock.js';

export const KINDS = [
  'flower',
  'broadleaf',
  'conifer',
  'palm',
  'shrub',
  'cactus',
  'grass',
  'reed',
  'fern',
  'rock',
] as const;
/** A form of growth. A flower breeds only with flowers and a rock with rocks; all the others breed with each other. */
export type PlantKind = (typeof KINDS)[number];

/** A gene with its place in DNA. */
export interface Locus extends Gene {
  readonly part: string;
  readonly name: string;
}

/** The genes that one family of kinds shares. Only plants of one genome can breed. */
export interface Genome {
  readonly name: 'flower' | 'branching' | 'rock';
  readonly parts: Readonly<Record<string, PartGenes>>;
  readonly loci: readonly Locus[];
}

function genome(name: Genome['name'], parts: Genome['parts']): Genome {
  const loci = Object.entries(parts).flatMap(([part, genes]) =>
    Object.entries(genes).map(([geneName, gene]) => ({ ...gene, part, name: geneName })),
  );
  return { name, parts, loci };
}

const GENOMES = {
  flower: genome('flower', FLOWER),
  branching: genome('branching', BRANCHING),
  rock: genome('rock', ROCK),
};

export function checkKind(kind: PlantKind): PlantKind {
  if (KINDS.includes(kind)) return kind;
  throw new InputError(`kind must be one of ${KINDS.join(', ')}, not ${JSON.stringify(kind)}`);
}

export function genomeOf(kind: PlantKind): Genome {
  return kind === 'flower' || kind === 'rock' ? GENOMES[kind] : GENOMES.branching;
}

/**
 * Every gene of a kind of plant, with its unit, ranges, default and description: enough to build sliders.
 *
 * @example
 * ```ts
 * import { genesOf } from 'verdure/plants';
 *
 * for (const { part, name, limits } of genesOf('flower')) console.log(part, name, limits);
 * ```
 */
export function genesOf(kind: PlantKind): readonly Locus[] {
  return genomeOf(checkKind(kind)).loci;
}
