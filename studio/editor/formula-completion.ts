// The names that may stand at a place in a formula.
import { FORMULA_NAMES } from 'verdure/internal';

export interface Suggestion {
  readonly label: string;
  /** What is put in. */
  readonly apply: string;
  readonly type: 'property' | 'enum' | 'variable' | 'function';
  readonly detail?: string;
  readonly info?: string;
}

/** The names that a recipe adds to those of every formula. */
export interface RecipeNames {
  readonly masks: readonly string[];
  readonly biomes: readonly string[];
}

export interface Suggestions {
  /** How many characters before the cursor they replace. */
  readonly length: number;
  readonly options: readonly Suggestion[];
}

function optionsAfter(before: string, { masks, biomes }: RecipeNames): Suggestion[] {
  const [, quote] = /\bbiome\(\s*(['"]*)[\p{L}\p{N}_-]*$/u.exec(before) ?? [];
  if (quote !== undefined) return biomes.map((label) => ({ label, apply: label + quote, type: 'enum' }));
  const builtIn = FORMULA_NAMES.filter(({ name }) => !masks.includes(name)).map(
    ({ name: label, parameters, description: info }): Suggestion =>
      parameters
        ? { label, apply: `${label}(`, type: 'function', detail: `(${parameters.join(', ')})`, info }
        : { label, apply: label, type: 'variable', info },
  );
  return [
    ...masks.map((label): Suggestion => ({ label, apply: label, type: 'variable', detail: 'your mask' })),
    ...builtIn,
  ];
}

/** `before` is the text up to the cursor. A hyphen is a minus sign, unless some name goes on with it. */
export function formulaSuggestions(before: string, names: RecipeNames): Suggestions {
  const options = optionsAfter(before, names);
  const parts = (/[\p{L}\p{N}_-]*$/u.exec(before.slice(-100))?.[0] ?? '').split('-');
  const words = parts.map((_, index) => parts.slice(index).join('-'));
  const word = words.find((own) => options.some(({ label }) => label.startsWith(own))) ?? words[words.length - 1];
  return { length: word.length, options: /^\p{N}/u.test(word) ? [] : options };
}
