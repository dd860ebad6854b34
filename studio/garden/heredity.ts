// Comparing, naming and reverting DNA.

import { genomeOf, LONGEST_NAME } from 'verdure/internal';
import type { Dna } from 'verdure/plants';
import { isSame } from '../state/values.js';

/** What decides how a plant looks at any age. */
export interface Heredity {
  readonly dna: Dna;
  readonly seed: number;
}

/** Characters of a name that are kept before a number. Even of four bytes each, they leave it room. */
const LONGEST_STEM = 60;

export function numberedName(name: string, copy: number): string {
  if (copy === 1) return name;
  const fits = (stem: string): boolean => `${stem}-${copy}`.length <= LONGEST_NAME;
  const letters = [...name].slice(0, LONGEST_STEM);
  while (!fits(letters.join(''))) letters.pop();
  return `${letters.join('')}-${copy}`;
}

/** The DNA under its own name or else a numbered one: the first that no other DNA among `others` has. */
export function namedApart(dna: Dna, others: readonly Dna[]): Dna {
  for (let copy = 1; ; copy++) {
    const named = { ...dna, name: numberedName(dna.name, copy) };
    if (others.every((other) => other.name !== named.name || isSame(other, named))) return named;
  }
}

/**
 * Makes the change that leads from `from` to `to` in `now`, and keeps all else that `now` has.
 * Undefined if something that it changes has been changed since, unless it `overrides` that.
 */
export function carriedOver(
  now: Heredity,
  from: Heredity,
  to: Heredity,
  overrides: boolean = false,
): Heredity | undefined {
  if (new Set([now, from, to].map(({ dna }) => genomeOf(dna.kind))).size > 1)
    return overrides || isSame(now, from) ? to : undefined;
  let clashes = false;
  const pick = <Value>(of: (heredity: Heredity) => Value): Value => {
    if (isSame(of(from), of(to))) return of(now);
    clashes ||= !isSame(of(now), of(from));
    return of(to);
  };
  const genes = Object.entries(now.dna.genes).map(([part, values]) => [
    part,
    Object.fromEntries(Object.keys(values).map((gene) => [gene, pick(({ dna }) => dna.genes[part][gene])])),
  ]);
  const dna = {
    ...now.dna,
    name: pick(({ dna }) => dna.name),
    kind: pick(({ dna }) => dna.kind),
    habitats: pick(({ dna }) => dna.habitats),
    genes: Object.fromEntries(genes),
  };
  const seed = pick(({ seed }) => seed);
  return clashes && !overrides ? undefined : { dna, seed };
}
