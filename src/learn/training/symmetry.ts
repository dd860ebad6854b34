// Ground looks the same turned or mirrored. Tying weights so that a network does too lets every crop teach as much as
// eight, and leaves the network no favourite direction to draw streaks in.
import { series } from '../filters.js';

/** An index along one axis of a weight array. Turning the image turns (x, y), and so swaps the members of a family. */
export interface Member {
  readonly family: number;
  readonly x: number;
  readonly y: number;
  /** What (-x, -y) is: another member, the same one, or the same one negated. */
  readonly opposite: 'other' | 'same' | 'negated';
}

export type SymmetryAxis = readonly Member[];

function turned(x: number, y: number, turn: number): [number, number] {
  const [a, b] = turn & 4 ? [y, x] : [x, y];
  return [turn & 1 ? -a : a, turn & 2 ? -b : b];
}

function find(axis: SymmetryAxis, { family, opposite }: Member, x: number, y: number): { index: number; sign: number } {
  const at = (sign: number): number =>
    axis.findIndex((other) => other.family === family && other.x === sign * x && other.y === sign * y);
  return at(1) >= 0 || opposite === 'other'
    ? { index: at(1), sign: 1 }
    : { index: at(-1), sign: opposite === 'negated' ? -1 : 1 };
}

function family(id: number, x: number, y: number, opposite: Member['opposite']): Member[] {
  const members: Member[] = [];
  for (const turn of series(8)) {
    const [a, b] = turned(x, y, turn);
    const member = { family: id, x: a, y: b, opposite };
    if (find(members, member, a, b).index < 0) members.push(member);
  }
  return members;
}

/** One channel; a vector's eastward and southward parts; a value in each quarter of a cell, row by row. */
const KINDS = { scalar: [0, 0, 'same'], vector: [1, 0, 'negated'], quarters: [-1, -1, 'other'] } as const;

export function quantities(kinds: readonly (keyof typeof KINDS)[]): SymmetryAxis {
  return kinds.flatMap((kind, id) => family(id, KINDS[kind][0], KINDS[kind][1], KINDS[kind][2]));
}

export function scalars(count: number): SymmetryAxis {
  return series(count).map((id) => ({ family: id, x: 0, y: 0, opposite: 'same' }));
}

/** The cells of a square, row by row. */
export function cellsOfSquare(side: number): SymmetryAxis {
  return series(side * side).map((i) => ({
    family: 0,
    x: 2 * (i % side) - side + 1,
    y: 2 * Math.floor(i / side) - side + 1,
    opposite: 'other',
  }));
}

/** Hidden channels, a multiple of 8: a mix of features with eight directions, four, two and none. */
export function hidden(count: number): SymmetryAxis {
  return series(count / 8).flatMap((block) => {
    const id = 8 * block;
    if (block % 2 === 0) return family(id, 2, 1, 'other');
    if (block % 4 === 3) return [...family(id, 1, 0, 'other'), ...family(id + 1, 1, 1, 'other')];
    return [
      ...family(id, 1, 0, 'same'),
      ...family(id + 1, 1, 1, 'same'),
      ...series(4, id + 2).flatMap((own) => family(own, 0, 0, 'same')),
    ];
  });
}

/** Which weights of an array must be equal, or equal and opposite. */
export class TiedWeights {
  private readonly leader: Int32Array;
  /** 0 for a weight that must be its own negative. */
  private readonly sign: Int8Array;

  constructor(axes: readonly SymmetryAxis[]) {
    const count = axes.reduce((product, { length }) => product * length, 1);
    this.leader = Int32Array.from(series(count));
    this.sign = new Int8Array(count).fill(1);
    for (const turn of series(8)) {
      const moves = axes.map((axis) => axis.map((member) => find(axis, member, ...turned(member.x, member.y, turn))));
      for (let i = 0; i < count; i++) {
        let [target, sign, stride] = [0, 1, 1];
        for (let k = axes.length - 1; k >= 0; stride *= axes[k--].length) {
          const move = moves[k][Math.floor(i / stride) % axes[k].length];
          target += move.index * stride;
          sign *= move.sign;
        }
        if (target > this.leader[i] || this.sign[i] === 0) continue;
        this.sign[i] = target === this.leader[i] && sign !== this.sign[i] ? 0 : sign;
        this.leader[i] = target;
      }
    }
  }

  /** Gives every weight its leader's value. */
  copy(values: Float32Array): void {
    for (let i = 0; i < values.length; i++) values[i] = this.sign[i] * values[this.leader[i]];
  }

  /** Gives every weight the gradient of all that are tied to it. */
  pool(gradient: Float32Array): void {
    for (let i = 0; i < gradient.length; i++)
      if (this.leader[i] !== i) gradient[this.leader[i]] += this.sign[i] * gradient[i];
    this.copy(gradient);
  }
}
