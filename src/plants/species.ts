import { didYouMean, InputError } from '../core/errors.js';
import { texts } from '../core/generated/species-presets.js';
import { checkedDna, parseDna } from './dna.js';
import { type Dna, valueText } from './dna-schema.js';

/**
 * The species that ship with Verdure, by name.
 *
 * @example
 * ```ts
 * import { listSpecies } from 'verdure/plants';
 *
 * console.log(listSpecies().filter(({ kind }) => kind === 'flower'));
 * ```
 */
export function listSpecies(): Pick<Dna, 'name' | 'kind' | 'habitats'>[] {
  return Object.entries(texts).map(([name, text]) => {
    const { kind, habitats } = JSON.parse(text) as Dna;
    return { name, kind, habitats };
  });
}

/** The name as the list spells it, so that "Scots pine" finds `scots-pine`. */
export function speciesName(given: string): string | undefined {
  const name = given
    .trim()
    .toLowerCase()
    .replace(/[\s_]+/g, '-');
  return Object.hasOwn(texts, name) ? name : undefined;
}

/** A species as its file has it, unchecked and without its default genes; far quicker than `speciesDna`. */
export function writtenSpecies(name: string): Dna {
  return JSON.parse(texts[name]);
}

/**
 * The DNA of a species that ships with Verdure, with every gene present.
 *
 * @example
 * ```ts
 * import { speciesDna } from 'verdure/plants';
 *
 * console.log(speciesDna('oak').genes);
 * ```
 */
export function speciesDna(given: string): Dna {
  const name = speciesName(given);
  if (name) return parseDna(texts[name], name);
  const hint = didYouMean(given, Object.keys(texts)) || ' "verdure plant list" shows them all.';
  throw new InputError(`There is no species ${valueText(given)}.${hint}`);
}

/** DNA from a species' name, or checked DNA from an object. */
export function dnaOf(plant: string | Dna): Dna {
  return typeof plant === 'string' ? speciesDna(plant) : checkedDna(plant);
}
