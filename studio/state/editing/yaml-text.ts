// Values as YAML in the style of the presets: short things on one line, long ones as blocks.
import { isMapping } from 'verdure/internal';
import { isSame } from '../values.js';

const WIDTH = 90;

function scalar(value: unknown): string {
  const isPlain = typeof value === 'string' && /^[A-Za-z][\w./-]*$/.test(value) && !/^(true|false|null)$/i.test(value);
  return isPlain ? value : JSON.stringify(value);
}

export function flowPair(key: string, value: unknown): string {
  return `${scalar(key)}: ${flowText(value)}`;
}

export function flowText(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(flowText).join(', ')}]`;
  if (!isMapping(value)) return scalar(value);
  const pairs = Object.entries(value).map(([key, item]) => flowPair(key, item));
  return pairs.length > 0 ? `{ ${pairs.join(', ')} }` : '{}';
}

/** Painting grows stroke by stroke, and is only readable with a line for each. */
export function holdsPainting(value: unknown): boolean {
  return isMapping(value)
    ? (value.type === 'painted' && 'strokes' in value) || Object.values(value).some(holdsPainting)
    : false;
}

/** What follows the dash of a list's item that stands at `indent`. */
export function afterDash(item: unknown, indent: string): string {
  return holdsPainting(item) ? afterKey(item, indent).trimStart() : flowText(item);
}

/** What follows the colon of a key that stands at `indent`. */
export function afterKey(value: unknown, indent: string, isBlock: boolean = holdsPainting(value)): string {
  const line = flowText(value);
  const fits = line.length + indent.length <= WIDTH;
  const inner = `${indent}  `;
  if (Array.isArray(value) && (value.some(isMapping) || (!fits && value.some(Array.isArray))))
    return value.map((item) => `\n${inner}- ${afterDash(item, inner)}`).join('');
  const isNested = isMapping(value) && Object.values(value).some(isMapping);
  if (!isMapping(value) || (fits && !isNested && !isBlock)) return ` ${line}`;
  return Object.entries(value)
    .map(([key, item]) => `\n${blockPair(key, item, inner)}`)
    .join('');
}

export function blockPair(key: string, value: unknown, indent: string): string {
  return `${indent}${scalar(key)}:${afterKey(value, indent, (key === 'masks' && !isSame(value, {})) || undefined)}`;
}
