// Writes a program as a WebAssembly module. The codes are those of its binary format.
import { OPERATIONS, operandsOf, type Program } from './program.js';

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
const [LOOP, IF, END, BRANCH_IF, NO_RESULT] = [0x03, 0x04, 0x0b, 0x0d, 0x40];
const [GET, SET, LOAD_I32, CONSTANT_I32] = [0x20, 0x21, 0x28, 0x41];
const [LESS_I32, ADD_I32, MULTIPLY_I32] = [0x48, 0x6a, 0x6c];
const VECTOR = { load: 0, store: 11, constant: 12, splatInteger: 17, splat: 19, anyTrue: 83, addIntegers: 174 };
/** The kernel's parameters, and its first locals. */
const [TABLE, ROW, COLUMNS, WEST, EAST, Y, SPACING, OFFSET, END_OFFSET, FIRST_POINTER] = Array(10).keys();
const MOST_PAGES = 65536;
/** Passes a vector through the module's global. V8 would otherwise work each constant out anew at every turn of a loop. */
const PIN = [0x24, 0, 0x23, 0];
const VECTOR_BYTES = 16;
/** Each operation waits for the one before, so those of this many vectors take turns. A program of more operations keeps the processor busy as it is. */
const [INTERLEAVED, MOST_INTERLEAVED] = [4, 240];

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
  const loads = instructions.flatMap(([kind], value) => (kind === 'load' ? [value] : []));
  const pointers = outputs.length + loads.length;
  const [indices, faults] = [FIRST_POINTER + pointers, FIRST_POINTER + pointers + 1];
  const widest = instructions.length > MOST_INTERLEAVED ? 1 : INTERLEAVED;
  const varying = new Set<number>();
  for (const [value, instruction] of instructions.entries())
    if (['load', 'x'].includes(instruction[0]) || operandsOf(instruction).some((operand) => varying.has(operand)))
      varying.add(value);
  /** A turn of a loop works out one or more vectors of samples, and `place` counts them. */
  const localOf = (value: number, place: number): number =>
    faults + 1 + value + (varying.has(value) ? place * instructions.length : 0);
  const point = (pointer: number, entry: number, east: number, south: number): number[] => {
    const read = (word: number): number[] => [...get(TABLE), LOAD_I32, 2, ...number(8 * entry + 4 * word)];
    const row = [...read(1), ...get(ROW), ...integer(south), ADD_I32, MULTIPLY_I32, ...read(0), ADD_I32];
    return [...row, ...integer(4 * east), ADD_I32, ...set(FIRST_POINTER + pointer)];
  };
  const addressIn = (pointer: number): number[] => [...get(FIRST_POINTER + pointer), ...get(OFFSET), ADD_I32];
  const access = (code: number, place: number): number[] => [...vector(code), 2, ...number(VECTOR_BYTES * place)];
  const movedIndices = (places: number): number[] => [
    ...get(indices),
    ...lanes(...Array(4).fill(4 * places)),
    ...vector(VECTOR.addIntegers),
  ];
  const codeOf = (value: number, place: number): number[][] => {
    const [kind, first] = instructions[value];
    switch (kind) {
      case 'constant':
        return [lanes(first, first, first, first)];
      case 'load':
        return [addressIn(outputs.length + loads.indexOf(value)), access(VECTOR.load, place)];
      case 'x':
        return [
          movedIndices(place),
          vector(OPERATIONS.fromInteger),
          splat(SPACING),
          vector(OPERATIONS.multiply),
          splat(EAST),
          vector(OPERATIONS.add),
        ];
      case 'y':
        return [splat(Y)];
      case 'spacing':
        return [splat(SPACING)];
      default:
        return [
          ...operandsOf(instructions[value]).map((operand) => get(localOf(operand, place))),
          vector(OPERATIONS[kind]),
        ];
    }
  };
  const assign = (value: number, place: number): number[][] => [...codeOf(value, place), set(localOf(value, place))];
  /** It turns while the last of its vectors starts within the row. */
  const loopOf = (width: number): number[][] => {
    const places = [...Array(width).keys()];
    const hasRoom = [...get(OFFSET), ...integer(VECTOR_BYTES * (width - 1)), ADD_I32, ...get(END_OFFSET), LESS_I32];
    const store = (output: number, entry: number, place: number): number[][] => {
      const value = get(localOf(output, place));
      // A finite number less itself has no bits set.
      const check = [value, value, vector(OPERATIONS.subtract), get(faults), vector(OPERATIONS.or), set(faults)];
      return [addressIn(entry), value, access(VECTOR.store, place), ...check];
    };
    return [
      [...hasRoom, IF, NO_RESULT, LOOP, NO_RESULT],
      ...[...varying].flatMap((value) => places.flatMap((place) => assign(value, place))),
      ...outputs.flatMap((output, entry) => places.flatMap((place) => store(output, entry, place))),
      [...movedIndices(width), ...set(indices)],
      [...get(OFFSET), ...integer(VECTOR_BYTES * width), ADD_I32, ...set(OFFSET), ...hasRoom, BRANCH_IF, 0, END, END],
    ];
  };
  return [
    [2, ...number(2 + pointers), I32, ...number(2 + widest * instructions.length), V128],
    ...outputs.map((_, entry) => point(entry, entry, 0, 0)),
    ...loads.map((value, index) => {
      const [, input, east, south] = instructions[value];
      return point(outputs.length + index, outputs.length + input, east, south);
    }),
    ...instructions.flatMap((_, value) =>
      varying.has(value) ? [] : [...codeOf(value, 0), PIN, set(localOf(value, 0))],
    ),
    [
      ...get(WEST),
      ...vector(VECTOR.splatInteger),
      ...lanes(0, 1, 2, 3),
      ...vector(VECTOR.addIntegers),
      ...set(indices),
    ],
    [...get(COLUMNS), ...integer(4), MULTIPLY_I32, ...set(END_OFFSET)],
    ...[...new Set([widest, 1])].flatMap(loopOf),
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
    6: [V128, 1, ...lanes(0, 0, 0, 0), END],
    7: [...name('row'), 0, 0],
    10: sized(bodyOf(program)),
  };
  const parts = Object.entries(sections).map(([id, entry]) => [Number(id)].concat(sized([1].concat(entry))));
  return Uint8Array.from([[0, 0x61, 0x73, 0x6d, 1, 0, 0, 0], ...parts].flat());
}
