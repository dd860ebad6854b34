import { colourOf } from './colour.js';
import type { Dna } from './dna-schema.js';
import { type Gene, type GeneValue, PATTERNS } from './genes/gene.js';
import { genomeOf, type PlantKind } from './genes/genome.js';
import { tidy, writtenValue } from './genes/written-value.js';

/** DNA as numbers: each gene's start and end value, in the order of its genome. */
export interface Strand {
  readonly start: number[];
  readonly end: number[];
}

export function defaultStart(gene: Gene, end: number): number {
  return (
    gene.start ?? (gene.startShare === undefined || gene.startShare === 1 ? end : tidy(gene, end * gene.startShare))
  );
}

function numberOf(gene: Gene, value: number | string): number {
  if (typeof value === 'number') return value;
  return gene.type === 'colour' ? colourOf(value) : PATTERNS.indexOf(value as 'plain');
}

/** Genes that are left out take their defaults. */
export function strandOf({ kind, genes }: Pick<Dna, 'kind' | 'genes'>): Strand {
  const start: number[] = [];
  const end: number[] = [];
  for (const gene of genomeOf(kind).loci) {
    const value = genes[gene.part]?.[gene.name] ?? gene.value;
    const last = numberOf(gene, typeof value === 'object' ? value[1] : value);
    start.push(typeof value === 'object' ? numberOf(gene, value[0]) : defaultStart(gene, last));
    end.push(last);
  }
  return { start, end };
}

export function genesFrom(kind: PlantKind, { start, end }: Strand): Dna['genes'] {
  const genes: Record<string, Record<string, GeneValue>> = {};
  for (const [index, gene] of genomeOf(kind).loci.entries()) {
    const last = writtenValue(gene, end[index]);
    genes[gene.part] ??= {};
    genes[gene.part][gene.name] = gene.grows ? ([writtenValue(gene, start[index]), last] as GeneValue) : last;
  }
  return genes;
}
