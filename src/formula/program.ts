import { fingerprintOf } from '../core/fingerprint.js';

/** Operations on four samples at once, with their WebAssembly SIMD codes. A comparison gives all bits or none. */
export const OPERATIONS = {
  equal: 65,
  unequal: 66,
  less: 67,
  atMost: 69,
  and: 78,
  andNot: 79,
  or: 80,
  xor: 81,
  select: 82,
  ceil: 103,
  floor: 104,
  nearest: 106,
  abs: 224,
  negate: 225,
  sqrt: 227,
  add: 228,
  subtract: 229,
  multiply: 230,
  divide: 231,
  min: 232,
  max: 233,
  /** These two are several times quicker, but pass a NaN on only from their first operand. */
  quickMin: 234,
  quickMax: 235,
  toInteger: 248,
  fromInteger: 250,
} as const;

export type Operation = keyof typeof OPERATIONS;

/** The index of the instruction that gives it. */
export type Value = number;

/**
 * A constant is the bits of a 32-bit float. A load has the index of its input, and how many samples east and south it reads.
 * The others have their operands.
 */
export type Instruction = readonly ['constant' | 'load' | 'x' | 'y' | 'spacing' | Operation, ...number[]];

/** Arithmetic on each sample by itself; plain data. */
export interface Program {
  readonly key: string;
  readonly instructions: readonly Instruction[];
  readonly outputs: readonly Value[];
  /** Whether ordinary inputs could give NaN or infinity. */
  readonly mayFail: boolean;
}

const FOLDS: Partial<Record<Instruction[0], (a: number, b: number) => number>> = {
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
  divide: (a, b) => a / b,
  negate: (a) => -a,
};

const float = new Float32Array(1);
const bits = new Int32Array(float.buffer);

export function operandsOf([kind, ...operands]: Instruction): Value[] {
  return kind in OPERATIONS ? operands : [];
}

/** Builds a program in which nothing is worked out twice. */
export class Builder {
  readonly instructions: Instruction[] = [];
  private readonly known: Map<string, Value> = new Map();
  private readonly fallible: Set<Value> = new Set();

  add(...instruction: Instruction): Value {
    const operands = operandsOf(instruction);
    const numbers = operands.map((operand) => this.numberOf(operand));
    const fold = FOLDS[instruction[0]];
    if (fold && !numbers.includes(undefined)) return this.constant(fold(numbers[0] as number, numbers[1] as number));
    const key = instruction.join();
    if (!this.known.has(key)) {
      const value = this.instructions.push(instruction) - 1;
      this.known.set(key, value);
      const isRisky = instruction[0] === 'sqrt' || (instruction[0] === 'divide' && !numbers[1]);
      if (isRisky || operands.some((operand) => this.mayFail(operand))) this.fallible.add(value);
    }
    return this.known.get(key) as Value;
  }

  constant(number: number): Value {
    float[0] = number;
    // Runtimes differ in the bits of a NaN.
    const value = this.add('constant', Number.isNaN(number) ? 0x7fc00000 : bits[0]);
    if (!Number.isFinite(Math.fround(number))) this.fallible.add(value);
    return value;
  }

  numberOf(value: Value): number | undefined {
    const [kind, own] = this.instructions[value];
    bits[0] = own;
    return kind === 'constant' ? float[0] : undefined;
  }

  mayFail(value: Value): boolean {
    return this.fallible.has(value);
  }

  /** Marks a value whose divisions and roots are known to be safe. */
  safe(value: Value): Value {
    this.fallible.delete(value);
    return value;
  }

  /** The program that gives these values, with nothing else in it. */
  finish(wanted: readonly Value[]): Program {
    const needed = new Set(wanted);
    for (const value of needed) for (const operand of operandsOf(this.instructions[value])) needed.add(operand);
    const places = new Map([...needed].sort((a, b) => a - b).map((value, place) => [value, place]));
    const moved = (value: Value): Value => places.get(value) as Value;
    const instructions = [...places.keys()].map((value): Instruction => {
      const own = this.instructions[value];
      return own[0] in OPERATIONS ? [own[0], ...operandsOf(own).map(moved)] : own;
    });
    const outputs = wanted.map(moved);
    const mayFail = wanted.some((value) => this.mayFail(value));
    return { key: fingerprintOf([instructions, outputs]), instructions, outputs, mayFail };
  }
}
