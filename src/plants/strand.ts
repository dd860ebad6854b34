import { colourOf, colourText } from './colour.js';
import type { Dna, GeneValue } from './dna.js';
import { type Gene, PATTERNS } from './genes/gene.js';
import { genomeOf, type PlantKind } from './genes/genome.js';

/** DNA as numbers: each gene's start and end value, in the order of its genome. */
export interface Strand {
  readonly start: number[];
  readonly end: number[];
}

/** Six digits are what a 32-bit float is sure to keep, so the binary form loses nothing. */
function tidy(gene: Gene, value: number): number {
  const held = Math.min(gene.limits[1], Math.max(gene.limits[0], value));
  if (gene.type !== 'number') return Math.round(held) + 0;
  // Most values are short already, and printing a number is slow.
  if (Math.abs(held) < 1000 && Math.round(held * 1000) / 1000 === held) return held + 0;
  return Math.abs(held) < 1e-9 ? 0 : Number(held.toPrecision(6));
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

export function writtenValue(gene: Gene, value: number): number | string {
  const held = tidy(gene, value);
  return gene.type === 'colour' ? colourText(held) : gene.type === 'pattern' ? PATTERNS[held] : held;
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
