// Verdure's own point-by-point arithmetic, written as formulas and run as one kernel.
import { createGrid, type Grid } from '../core/grid.js';
import { type Noise, noiseAt } from '../core/noise.js';
import { windowAt } from '../core/resample.js';
import { type TerrainKernels, withKernels } from '../core/terrain-kernels.js';
import { rowStart, sizeOf, stripsOf, type Window } from '../core/window.js';
import { Arithmetic } from './arithmetic.js';
import { FUNCTIONS, OPERATORS } from './functions.js';
import { type Expression, parseFormula } from './parse.js';
import type { Program, Value } from './program.js';
import { type Plane, runProgram } from './run.js';

/** Strips of this many samples keep a dozen inputs in the processor's cache. */
const STRIP_SAMPLES = 1 << 14;

/** Lines of `name = formula`. Any name that no line gives is an input, but for `x` and `y`. It is compiled on first use. */
export class Pointwise<Output extends string> {
  private compiled?: { program: Program; reads: string[] };

  constructor(
    private readonly outputs: readonly Output[],
    private readonly text: string,
  ) {}

  /** Gives the new address of each output. A number is the same for every sample. */
  at(
    kernels: TerrainKernels,
    window: Window,
    inputs: Readonly<Record<string, Plane | number>>,
  ): Record<Output, number> {
    this.compiled ??= this.compile();
    const { columns, rows } = window;
    const outputs = this.outputs.map(() => ({ address: kernels.floats(columns * rows), pitch: columns }));
    const { program, reads } = this.compiled;
    kernels.scope(() => {
      const planes = reads.map((name) => {
        const input = inputs[name];
        return typeof input === 'number' ? { address: kernels.floats(columns + 4, input), pitch: 0 } : input;
      });
      runProgram(kernels, program, window, planes, outputs);
    });
    return Object.fromEntries(this.outputs.map((name, index) => [name, outputs[index].address])) as Record<
      Output,
      number
    >;
  }

  /** Over a whole map. A grid may be a coarser one of the same extent. */
  over(window: Window, inputs: Readonly<Record<string, Grid | Noise | number>>): Record<Output, Grid> {
    const { columns, rows } = window;
    const results = this.outputs.map((name) => [name, createGrid(columns, rows)] as const);
    for (const strip of stripsOf(window, Math.ceil(STRIP_SAMPLES / columns)))
      withKernels((kernels) => {
        const [first, count] = [rowStart(window, strip, 0), columns * strip.rows];
        const addressOf = (input: Grid | Noise): number => {
          if (!('data' in input)) return noiseAt(kernels, strip, input);
          const isWhole = input.columns === columns && input.rows === rows;
          return isWhole
            ? kernels.read(input.data.subarray(first, first + count))
            : windowAt(kernels, input, sizeOf(window), strip, 'cubic');
        };
        const planes = Object.entries(inputs).map(([name, input]) => [
          name,
          typeof input === 'number' ? input : { address: addressOf(input), pitch: columns },
        ]);
        const addresses = this.at(kernels, strip, Object.fromEntries(planes));
        for (const [name, { data }] of results) data.set(kernels.f32(addresses[name], count), first);
      });
    return Object.fromEntries(results) as Record<Output, Grid>;
  }

  private compile(): { program: Program; reads: string[] } {
    const [math, reads] = [new Arithmetic(), [] as string[]];
    const named = new Map<string, Value>([
      ['x', math.add('x')],
      ['y', math.add('y')],
    ]);
    const build = (part: Expression): Value => {
      if (part.kind === 'number') return math.constant(part.value);
      if (part.kind === 'call')
        return math.safe((OPERATORS[part.name] ?? FUNCTIONS[part.name].build)(math, ...part.parts.map(build)));
      if (!named.has(part.name)) named.set(part.name, math.add('load', reads.push(part.name) - 1, 0, 0));
      return named.get(part.name) as Value;
    };
    for (const [, name, formula] of this.text.matchAll(/^\s*(\w+) = (.*)$/gm))
      named.set(name, build(parseFormula(formula, new Set())));
    return { program: math.finish(this.outputs.map((name) => named.get(name) as Value)), reads };
  }
}
