import { InputError } from '../core/errors.js';
import { random, seedFor } from '../core/hash.js';
import type { Dna } from './dna-schema.js';
import { genomeOf } from './genes/genome.js';
import { checkSeed } from './options.js';
import { branchingTriangles } from './organs/branching-detail.js';
import { flowerTriangles } from './organs/flower-detail.js';
import { rockTriangles } from './organs/rock.js';
import { type Body, bodyOf } from './parts.js';
import { dnaOf } from './species.js';
import { type Strand, strandOf } from './strand.js';

/** The most triangles that one plant may have. */
export const TRIANGLE_LIMIT = 250_000;

/** One individual: its species' genes, a little varied. */
export interface Seed {
  readonly dna: Dna;
  readonly number: number;
  /** @internal */
  readonly body: Body;
}

/** An upper bound on the triangles at full detail, from the counts alone. */
export function triangleBound(body: Body): number {
  if (body.genome === 'rock') return rockTriangles(body.parts);
  return body.genome === 'flower' ? flowerTriangles(body.parts) : branchingTriangles(body.parts);
}

function refuseTooLarge(dna: Dna, body: Body): void {
  const triangles = triangleBound(body);
  if (triangles <= TRIANGLE_LIMIT) return;
  const high = genomeOf(dna.kind).loci.filter(
    ({ type, part, name, usual }) => type === 'count' && (dna.genes[part]?.[name] as number) > usual[1],
  );
  const genes = high.map(({ part, name }) => `${part}.${name} (${dna.genes[part][name]})`).join(', ');
  throw new InputError(
    `${dna.name} would have up to ${triangles} triangles; the limit is ${TRIANGLE_LIMIT}. Lower ${genes}.`,
  );
}

/** For a species' many seeds. `dnaOf` gives another object for DNA that was edited, so none of these is stale. */
const strands = new WeakMap<Dna, Strand>();

/**
 * Stage 2: sizes and leans vary from seed to seed; counts, colours and patterns never do.
 *
 * @example
 * ```ts
 * import { currentInfo, makeSeed } from 'verdure/plants';
 *
 * const thirdOak = makeSeed('oak', 3);
 * currentInfo(thirdOak);
 * ```
 */
export function makeSeed(plant: string | Dna, number: number = 1): Seed {
  const dna = dnaOf(plant);
  const genome = genomeOf(dna.kind);
  const shared = strands.get(dna) ?? strandOf(dna);
  strands.set(dna, shared);
  const strand = { start: shared.start.slice(), end: shared.end.slice() };
  const stream = seedFor(checkSeed(number), 'seed');
  const spread = (dna.genes.life?.variation as number | undefined) ?? 1;
  for (let index = 0; index < genome.loci.length; index++) {
    const { variation } = genome.loci[index];
    if (!variation) continue;
    const factor = 1 + Math.min(0.9, variation * spread) * (random(stream, index) - random(stream, index, 1));
    strand.start[index] *= factor;
    strand.end[index] *= factor;
  }
  const body = bodyOf(genome, strand);
  refuseTooLarge(dna, body);
  return { dna, number, body };
}
