// Writes a program as a WebAssembly module. The codes are those of its binary format.
import { OPERATIONS, type Operation, operandsOf, type Program } from './program.js';

/**
 * Works out one row. `table` has an address and the bytes between rows for each output, and then for each input.
 * Its first sample lies at x = west * spacing + east.
 * It goes four samples at a time, so it runs past the row's end. Gives 1 if it may have written NaN or infinity.
 */
export type RowKernel = (
  table: number,
  row: number,
  columns: number,
  west: number,
  east: number,
  y: number,
  spacing: number,
) => number;

const [I32, F32, V128] = [0x7f, 0x7d, 0x7b];
const [LOOP, END, BRANCH_IF, NO_RESULT] = [0x03, 0x0b, 0x0d, 0x40];
const [GET, SET, TEE, LOAD_I32, CONSTANT_I32] = [0x20, 0x21, 0x22, 0x28, 0x41];
const [LESS_I32, ADD_I32, MULTIPLY_I32] = [0x48, 0x6a, 0x6c];
const VECTOR = { load: 0, store: 11, constant: 12, splatInteger: 17, splat: 19, anyTrue: 83, addIntegers: 174 };
/** The kernel's parameters, and its first locals. */
const [TABLE, ROW, COLUMNS, WEST, EAST, Y, SPACING, OFFSET, END_OFFSET, FIRST_POINTER] = Array(10).keys();
const MOST_PAGES = 65536;

/** Signed LEB128, which also serves for unsigned numbers. */
function number(value: number): number[] {
  return value >= -64 && value < 64 ? [value & 0x7f] : [(value & 0x7f) | 0x80, ...number(value >> 7)];
}

const get = (local: number): number[] => [GET, ...number(local)];
const set = (local: number): number[] => [SET, ...number(local)];
const integer = (value: number): number[] => [CONSTANT_I32, ...number(value)];
const vector = (code: number): number[] => [0xfd, ...number(code)];
const lanes = (...values: number[]): number[] => [
  ...vector(VECTOR.constant),
  ...new Uint8Array(Int32Array.from(values).buffer),
];
const splat = (local: number): number[] => [...get(local), ...vector(VECTOR.splat)];
const sized = (bytes: number[]): number[] => number(bytes.length).concat(bytes);
const name = (text: string): number[] => sized([...new TextEncoder().encode(text)]);

function bodyOf({ instructions, outputs }: Program): number[] {
  const pointers = outputs.length + instructions.filter(([kind]) => kind === 'load').length;
  const [indices, faults] = [FIRST_POINTER + pointers, FIRST_POINTER + pointers + 1];
  const localOf = (value: number): number => faults + 1 + value;
  const [before, loop]: number[][][] = [[], []];
  let nextPointer = FIRST_POINTER;
  /** Gives the code that pushes the address of the current samples. */
  const addressIn = (entry: number, east: number, south: number): number[] => {
    const read = (word: number): number[] => [...get(TABLE), LOAD_I32, 2, ...number(8 * entry + 4 * word)];
    before.push(read(1), get(ROW), integer(south), [ADD_I32, MULTIPLY_I32], read(0), [ADD_I32]);
    before.push(integer(4 * east), [ADD_I32], set(nextPointer));
    return [...get(nextPointer++), ...get(OFFSET), ADD_I32];
  };
  const varying = new Set<number>();
  for (const [value, instruction] of instructions.entries()) {
    const [kind, first, east, south] = instruction;
    const operands = operandsOf(instruction);
    if (kind === 'load' || kind === 'x' || operands.some((operand) => varying.has(operand))) varying.add(value);
    const codes: Partial<Record<typeof kind, () => number[][]>> = {
      constant: () => [lanes(first, first, first, first)],
      load: () => [addressIn(outputs.length + first, east, south), vector(VECTOR.load), [2, 0]],
      x: () => [
        get(indices),
        vector(OPERATIONS.fromInteger),
        splat(SPACING),
        vector(OPERATIONS.multiply),
        splat(EAST),
        vector(OPERATIONS.add),
      ],
      y: () => [splat(Y)],
      spacing: () => [splat(SPACING)],
    };
    const code = codes[kind]?.() ?? [
      ...operands.map((operand) => get(localOf(operand))),
      vector(OPERATIONS[kind as Operation]),
    ];
    (varying.has(value) ? loop : before).push(...code, set(localOf(value)));
  }
  for (const [entry, output] of outputs.entries()) {
    const value = get(localOf(output));
    loop.push(addressIn(entry, 0, 0), value, vector(VECTOR.store), [2, 0]);
    // A finite number less itself has no bits set.
    loop.push(value, value, vector(OPERATIONS.subtract), get(faults), vector(OPERATIONS.or), set(faults));
  }
  if (instructions.some(([kind]) => kind === 'x')) {
    before.push(get(WEST), vector(VECTOR.splatInteger), lanes(0, 1, 2, 3), vector(VECTOR.addIntegers), set(indices));
    loop.push(get(indices), lanes(4, 4, 4, 4), vector(VECTOR.addIntegers), set(indices));
  }
  return [
    [2, ...number(2 + pointers), I32, ...number(2 + instructions.length), V128],
    ...before,
    [...get(COLUMNS), ...integer(4), MULTIPLY_I32, ...set(END_OFFSET), LOOP, NO_RESULT],
    ...loop,
    [...get(OFFSET), ...integer(16), ADD_I32, TEE, OFFSET, ...get(END_OFFSET), LESS_I32, BRANCH_IF, 0, END],
    [...get(faults), ...vector(VECTOR.anyTrue), END],
  ].flat();
}

/** A module that imports `env.memory`, and exports the program as the RowKernel `row`. */
export function assemble(program: Program, isShared: boolean): Uint8Array<ArrayBuffer> {
  const limits = isShared ? [3, 0, ...number(MOST_PAGES)] : [0, 0];
  /** Each holds one entry. */
  const sections = {
    1: [0x60, ...sized([I32, I32, I32, I32, F32, F32, F32]), ...sized([I32])],
    2: [...name('env'), ...name('memory'), 2, ...limits],
    3: [0],
    7: [...name('row'), 0, 0],
    10: sized(bodyOf(program)),
  };
  const parts = Object.entries(sections).map(([id, entry]) => [Number(id)].concat(sized([1].concat(entry))));
  return Uint8Array.from([[0, 0x61, 0x73, 0x6d, 1, 0, 0, 0], ...parts].flat());
}
