import { csvText } from '../core/csv.js';
import { utf8 } from '../formats/bytes.js';
import type { Instances } from '../scatter/instances.js';
import type { Rules } from '../scatter/rules.js';

export const INSTANCES_HEADER: string = 'asset,x,y,z,yaw,scale,class,variant\n';
const [COMMA, MINUS, POINT, ZERO, NEWLINE] = [44, 45, 46, 48, 10];
/** Room for a row's numbers and commas. */
const NUMBERS = 64;

/** Writes `whole` with a point before its last `decimals` digits, and then a comma. Returns the next place. */
function writeNumber(bytes: Uint8Array, start: number, whole: number, decimals: number): number {
  let at = start;
  if (whole < 0) bytes[at++] = MINUS;
  let rest = Math.abs(whole) | 0;
  let digits = 1;
  for (let bound = 10; bound <= rest || digits <= decimals; bound *= 10) digits++;
  const end = at + digits + (decimals > 0 ? 1 : 0);
  for (let to = end - 1; to >= at; to--) {
    if (decimals > 0 && to === end - 1 - decimals) bytes[to--] = POINT;
    const tens = (rest / 10) | 0;
    bytes[to] = ZERO + rest - 10 * tens;
    rest = tens;
  }
  bytes[end] = COMMA;
  return end + 1;
}

function writeText(bytes: Uint8Array, at: number, text: Uint8Array): number {
  for (let i = 0; i < text.length; i++) bytes[at + i] = text[i];
  return at + text.length;
}

/** Rows of instances.csv. A world has up to millions, so they are written as bytes, with no strings between. */
export function instanceRows(
  { count, asset, variant, x, y, z, yaw, scale }: Instances,
  { assets, classes }: Rules,
): Uint8Array {
  const names = assets.map(({ name }) => utf8(`${csvText(name)},`));
  const kinds = assets.map((rules) => utf8(`${csvText(classes[rules.class].name)},`));
  let length = 0;
  for (let i = 0; i < count; i++) length += names[asset[i]].length + kinds[asset[i]].length + NUMBERS;
  const bytes = new Uint8Array(length);
  let at = 0;
  for (let i = 0; i < count; i++) {
    at = writeText(bytes, at, names[asset[i]]);
    at = writeNumber(bytes, at, Math.round(100 * x[i]), 2);
    at = writeNumber(bytes, at, Math.round(100 * y[i]), 2);
    at = writeNumber(bytes, at, Math.round(100 * z[i]), 2);
    at = writeNumber(bytes, at, yaw[i], 0);
    at = writeNumber(bytes, at, Math.round(100 * scale[i]), 2);
    at = writeText(bytes, at, kinds[asset[i]]);
    at = writeNumber(bytes, at, variant[i], 0);
    bytes[at - 1] = NEWLINE;
  }
  return bytes.slice(0, at);
}
