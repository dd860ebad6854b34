import type { RecipePath } from 'verdure';
import { clamp, type JsonSchema } from 'verdure/internal';
import { measures } from './field.js';
import type { Range } from './scale.js';
import { limitsOfSchema } from './schema.js';

/** The keys of a recipe whose lengths may be far beyond any one world's. */
const STACKS: readonly unknown[] = ['steps', 'masks', 'materials'];
const SHORTEST_SHARE = 1e-3;

/** For a length or a height in a stack: the part of its range that makes sense on this world. */
export function travelFor(schema: JsonSchema, [key]: RecipePath): Range | undefined {
  const { size, heightRange } = measures.value.values as Record<string, number[] | undefined>;
  if (schema.unit !== 'm' || !STACKS.includes(key) || !size || !heightRange) return undefined;
  const range = limitsOfSchema(schema);
  const side = Math.max(...size);
  // Powers of two stay put while the ground moves under the slider.
  const room = 2 ** Math.ceil(Math.log2(Math.max(1, heightRange[1] - heightRange[0]))) / 4;
  const [low, high] = schema.isElevation
    ? [room * Math.floor(heightRange[0] / room), room * (Math.ceil(heightRange[1] / room) + 1)]
    : [-side / 2, side];
  const [least, greatest] = [low, high].map((end) => clamp(Math.round(end), range.least, range.greatest));
  const usual = range.usual || 10 * SHORTEST_SHARE * side;
  return least < greatest ? { ...range, least, greatest, usual, isEven: schema.isElevation === true } : undefined;
}
