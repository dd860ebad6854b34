import { clamp, lerp, smoothstep } from '../core/maths.js';
import { mixColours } from './colour.js';
import type { BRANCHING } from './genes/branching.js';
import type { FLOWER } from './genes/flower.js';
import type { GeneValues } from './genes/gene.js';
import type { Genome, Locus } from './genes/genome.js';
import type { ROCK } from './genes/rock.js';
import type { DeadForm } from './options.js';
import type { Strand } from './strand.js';

/** One part's genes at both ends of its growth. */
export interface PlantPart<Genes> {
  readonly end: Genes;
  /** The genes whose start differs from their end. */
  readonly moving: readonly { readonly gene: Locus; readonly start: number }[];
  /** What `genesAt` last gave, and for what progress. */
  readonly latest: { genes?: Genes; progress: number };
}

type PartsOf<Definition> = { readonly [Name in keyof Definition]: PlantPart<GeneValues<Definition[Name]>> };
export type FlowerParts = PartsOf<typeof FLOWER>;
export type BranchingParts = PartsOf<typeof BRANCHING>;
export type RockParts = PartsOf<typeof ROCK>;

/** A plant's genes as numbers, by part. */
export type Body =
  | { readonly genome: 'flower'; readonly parts: FlowerParts }
  | {
      readonly genome: 'branching';
      readonly parts: BranchingParts;
      /** The share of the boughs, from the lowest, that neighbours' shade has left as stubs. */
      readonly shaded?: number;
      readonly dead?: DeadForm;
    }
  | { readonly genome: 'rock'; readonly parts: RockParts };

interface Timed {
  readonly begin: number;
  readonly finish: number;
}

const templates = new WeakMap<object, Record<string, number>>();

export function bodyOf(genome: Genome, strand: Strand): Body {
  const parts: Record<string, PlantPart<Record<string, number>> & { moving: { gene: Locus; start: number }[] }> = {};
  for (const [name, genes] of Object.entries(genome.parts)) {
    // Copies of one template share a layout, which keeps reading genes fast.
    if (!templates.has(genes)) templates.set(genes, Object.fromEntries(Object.keys(genes).map((key) => [key, 0.5])));
    parts[name] = { end: { ...templates.get(genes) }, moving: [], latest: { progress: -1 } };
  }
  for (const [index, gene] of genome.loci.entries()) {
    const { end, moving } = parts[gene.part];
    end[gene.name] = strand.end[index];
    if (gene.grows && strand.start[index] !== strand.end[index]) moving.push({ gene, start: strand.start[index] });
  }
  return { genome: genome.name, parts } as unknown as Body;
}

/** A part whose full-grown genes differ. */
export function changed<Genes extends object>(
  { end, moving }: PlantPart<Genes>,
  changes: Partial<Genes>,
): PlantPart<Genes> {
  return { end: { ...end, ...changes }, moving, latest: { progress: -1 } };
}

/** How far a part has come at an age, from 0 to 1. It takes at least a tenth of life, so that nothing pops. */
export function progressOf({ begin, finish }: Timed, age: number): number {
  // The earliest parts grew a little inside the seed, so age 0 is a sprout.
  const first = begin - Math.max(0, 0.04 - begin);
  return clamp((age - first) / Math.max(0.1, finish - first), 0, 1);
}

/** The progress of one of several, where the last (`rank` 1) starts `stagger` of the way through. */
export function staggered(progress: number, rank: number, stagger: number): number {
  const wait = Math.min(0.9, stagger);
  return clamp((progress - rank * wait) / (1 - wait), 0, 1);
}

/** The scale that brings a new part out of nothing. */
export function emergence(progress: number): number {
  return smoothstep(0, 0.25, progress);
}

/**
 * A part's genes at some progress. Poses wait for the part's `delay`, so a bud swells before it opens.
 * The result holds only until the next call for that part: a copy for each petal would double the cost of growing.
 */
export function genesAt<Genes extends object>({ end, moving, latest }: PlantPart<Genes>, progress: number): Genes {
  if (progress >= 1) return end;
  latest.genes ??= { ...end };
  if (latest.progress === progress) return latest.genes;
  latest.progress = progress;
  const [genes, last] = [latest.genes, end] as Record<string, number>[];
  const grown = lerp(progress, smoothstep(0, 1, progress), 0.6);
  const opened = smoothstep(Math.min(0.9, last.delay ?? 0), 1, progress);
  for (const { gene, start } of moving) {
    const share = gene.grows === 'pose' ? opened : grown;
    genes[gene.name] =
      gene.type === 'colour' ? mixColours(start, last[gene.name], share) : lerp(start, last[gene.name], share);
  }
  return latest.genes;
}

export function genesAtAge<Genes extends Timed>(part: PlantPart<Genes>, age: number): Genes {
  return genesAt(part, progressOf(part.end, age));
}
