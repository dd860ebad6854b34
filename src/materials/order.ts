// The order in which materials are painted.
import { findMaterial } from './paint-layers.js';

/** What a recipe says of where a material lies. */
export interface Placing {
  readonly where?: unknown;
  readonly also?: unknown;
  readonly under?: string;
}

/** One coat of paint: a default's own rule, or one of the recipe's masks. */
export interface Coat {
  readonly name: string;
  readonly from: 'rule' | 'where' | 'also';
}

/**
 * From the bottom up: the defaults' `rules`, then the recipe's masks as it writes them. `under` then moves a material's coats
 * to just below those of another. `edits` are of the materials that are on. `stuck` are those whose `under` leads in a circle.
 */
export function coatsOf(
  rules: readonly string[],
  edits: ReadonlyMap<string, Placing>,
): { coats: Coat[]; stuck: string[] } {
  const all = [
    ...rules.filter((name) => edits.get(name)?.where === undefined).map((name): Coat => ({ name, from: 'rule' })),
    ...[...edits].flatMap(([name, edit]) =>
      (['where', 'also'] as const).filter((from) => edit[from] !== undefined).map((from) => ({ name, from })),
    ),
  ];
  const names = [...new Set(all.map(({ name }) => name))];
  const above = (name: string): string | undefined => names[findMaterial(names, edits.get(name)?.under ?? '')];
  const coats = all.filter(({ name }) => above(name) === undefined);
  const waiting = new Set(names.filter(above));
  for (let left = Infinity; waiting.size < left; ) {
    left = waiting.size;
    for (const name of waiting) {
      const place = coats.findIndex((coat) => coat.name === above(name));
      if (place < 0) continue;
      coats.splice(place, 0, ...all.filter((coat) => coat.name === name));
      waiting.delete(name);
    }
  }
  return { coats, stuck: [...waiting] };
}
