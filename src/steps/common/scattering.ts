// Picks the places, sizes and turns of stamps.
import * as z from 'zod';
import { InputError } from '../../core/errors.js';
import { random } from '../../core/hash.js';
import { lerp, pow } from '../../core/maths.js';
import { quantity, share, wholeNumber } from '../../core/parameter.js';
import { valueAt } from '../../core/window.js';
import { maskParameter } from '../../graph/operands.js';
import type { SurveyContext } from '../../graph/step.js';
import { length, rotationKey } from './keys.js';

export const MOST_STAMPS: number = 50_000;
const USUAL_COUNT = 20;
/** Places tried for each stamp where the mask is 1, and for all of them together. */
const [TRIES, MOST_TRIES] = [40, 20_000_000];
/** The stamps' squares together may cover the map this many times. */
const MOST_COVER = 100;

export const scatterKeys = {
  count: wholeNumber(1, MOST_STAMPS, `How many. Default: ${USUAL_COUNT}.`).optional(),
  density: quantity('/km²', 0, 1e6, 'In place of count: how many to a square kilometre where they may lie.').optional(),
  where: maskParameter('How likely each place is to get one.').optional(),
  sizes: z
    .tuple([length('The least.', 0.2), length('The greatest.', 0.2)])
    .meta({
      unit: 'm',
      description:
        "The least and greatest width. Default: from a quarter of the step's own, or of 8% of the map, up to it.",
    })
    .optional(),
  bias: quantity('', 0, 5, 'How much commoner small ones are: 0 for all sizes alike, and 3 as on the Moon.').default(2),
  spacing: length('The least distance between their middles.').default(0),
  overlap: share('How far they may overlap: 0 keeps them apart, and 1 lets them lie anywhere.').default(0.5),
  rotation: rotationKey,
  spin: quantity('°', 0, 180, 'How far each may turn from that, either way.').default(180),
};

export interface Stamp {
  readonly x: number;
  readonly y: number;
  readonly size: number;
  readonly rotation: number;
  /** Stays with a stamp when others come or go. */
  readonly id: number;
}

/** Sizes whose frequency falls with this power of the size. */
function sizeAt(share: number, [least, most]: readonly [number, number], bias: number): number {
  const power = 1 - bias;
  if (Math.abs(power) < 1e-6) return least * pow(most / least, share);
  return pow(lerp(pow(least, power), pow(most, power), share), 1 / power);
}

/** The stamps so far, in square buckets. Each is in every bucket from which it could keep a smaller one away. */
class Neighbours {
  private readonly buckets: Map<number, Stamp[]> = new Map();

  constructor(
    private readonly side: number,
    private readonly gapOf: (sizes: number) => number,
  ) {}

  hasRoom(x: number, y: number, size: number): boolean {
    const near = this.buckets.get(this.keyOf(Math.floor(x / this.side), Math.floor(y / this.side))) ?? [];
    return near.every((other) => {
      const gap = this.gapOf(size + other.size);
      return (x - other.x) * (x - other.x) + (y - other.y) * (y - other.y) >= gap * gap;
    });
  }

  add(stamp: Stamp): void {
    const reach = this.gapOf(2 * stamp.size);
    const [left, right, bottom, top] = [stamp.x - reach, stamp.x + reach, stamp.y - reach, stamp.y + reach].map(
      (metres) => Math.max(0, Math.min(MOST_BUCKETS, Math.floor(metres / this.side))),
    );
    for (let row = bottom; row <= top && reach > 0; row++) {
      for (let column = left; column <= right; column++) {
        const bucket = this.buckets.get(this.keyOf(column, row));
        if (bucket) bucket.push(stamp);
        else this.buckets.set(this.keyOf(column, row), [stamp]);
      }
    }
  }

  private keyOf(column: number, row: number): number {
    return row * (MOST_BUCKETS + 1) + column;
  }
}

/** Along a side of the map. */
const MOST_BUCKETS = 256;

/** From the largest to the smallest, so that the large find room and the small lie on top. */
export function scattered(
  rules: z.output<z.ZodObject<typeof scatterKeys>>,
  sizes: readonly [number, number],
  { window, size: map, seed, weights, label, warn }: SurveyContext,
): Stamp[] {
  const { density, where, bias, spacing, overlap, rotation, spin } = rules;
  const odds = weights ? weights.map((weight, i) => Number(weight > 0) * (where?.[i] ?? 1)) : where;
  const open = odds ? odds.reduce((sum, each) => sum + each, 0) / odds.length : 1;
  const count =
    density === undefined ? (rules.count ?? USUAL_COUNT) : Math.round((density * open * map[0] * map[1]) / 1e6);
  if (count > MOST_STAMPS) throw new InputError(`this density gives ${count} stamps, but the most is ${MOST_STAMPS}.`);
  const wanted = Array.from({ length: open > 0 ? count : 0 }, (_, id) => ({
    id,
    size: sizeAt(random(seed, id), sizes, bias),
  }));
  const cover =
    wanted.reduce((sum, { size }) => sum + Math.min(size, map[0]) * Math.min(size, map[1]), 0) / (map[0] * map[1]);
  if (cover > MOST_COVER)
    throw new InputError(
      `these stamps cover the map ${Math.round(cover)} times, but the most is ${MOST_COVER}. Use fewer or smaller ones.`,
    );

  const gapOf = (both: number): number => Math.max(spacing, ((1 - overlap) * both) / 2);
  const neighbours = new Neighbours(Math.max(Math.max(...map) / MOST_BUCKETS, gapOf(2 * sizes[0])), gapOf);
  const tries = Math.min(TRIES / open, MOST_TRIES / count);
  const stamps: Stamp[] = [];
  for (const { id, size } of wanted.sort((a, b) => b.size - a.size || a.id - b.id)) {
    for (let draw = 2; draw < 3 * tries; draw += 3) {
      const [x, y] = [map[0] * random(seed, id, draw), map[1] * random(seed, id, draw + 1)];
      if (odds && random(seed, id, draw + 2) >= valueAt(window, odds, [x, y])) continue;
      if (!neighbours.hasRoom(x, y, size)) continue;
      stamps.push({ x, y, size, id, rotation: rotation + spin * (2 * random(seed, id, 1) - 1) });
      neighbours.add(stamps[stamps.length - 1]);
      break;
    }
  }
  if (stamps.length === 0)
    warn(
      `${label} has no effect: ${open > 0 && count === 0 ? 'its density gives no stamp' : 'its masks leave no place for a stamp'}.`,
      'no-effect',
    );
  else if (stamps.length < count)
    warn(
      `${label} finds room for only ${stamps.length} of ${count} stamps. Lower spacing, raise overlap or widen where.`,
      'placement',
    );
  return stamps;
}
