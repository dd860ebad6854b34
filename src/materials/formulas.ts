// Verdure's own formulas, which read only what their caller gives them.
import type { TerrainKernels } from '../core/terrain-kernels.js';
import type { Program } from '../formula/program.js';
import { kernelOf, type Plane, tableOf } from '../formula/run.js';
import { type CompiledMask, compileMasks, type MaskScope, type MaskUse } from '../masks/compile.js';

/** Plain data. */
export interface GivenFormulas {
  readonly program: Program;
  /** The name of each input. */
  readonly reads: readonly string[];
}

/** With no recipe's masks or biomes. */
export function compileBuiltIn(
  uses: readonly MaskUse[],
  scope: Pick<MaskScope, 'terms' | 'given' | 'seed' | 'seaLevel'>,
): CompiledMask {
  const table = { temperature: [], precipitation: [], cells: [] };
  return compileMasks(uses, { ...scope, masks: {}, stage: 'final', table, biomes: [] });
}

export function compileGiven(
  outputs: readonly string[],
  terms: Readonly<Record<string, string>>,
  given: readonly string[],
): GivenFormulas {
  const uses = outputs.map((recipe) => ({ recipe, path: ['materials'], isClamped: false, isBuiltIn: true }));
  const { program, inputs } = compileBuiltIn(uses, { terms, given, seed: 0, seaLevel: 0 });
  return { program, reads: inputs.map((input) => (input as { name: string }).name) };
}

/** Works out some samples of one row. */
export type RunOfSamples = (row: number, column: number, count: number) => void;

/** A plane whose pitch is 0 holds just the run, from its start. So what passes between kernels stays in the nearest cache. */
export function runnerOf(
  kernels: TerrainKernels,
  { program, reads }: GivenFormulas,
  given: Readonly<Record<string, Plane>>,
  outputs: readonly Plane[],
): RunOfSamples {
  const planes = [...outputs, ...reads.map((name) => given[name])];
  const [kernel, table] = [kernelOf(program, kernels.memory), tableOf(kernels, planes)];
  const moving = planes.flatMap(({ address, pitch }, index) => (pitch > 0 ? [2 * index, address] : []));
  let words = kernels.i32(table, 2 * planes.length);
  return (row, column, count): void => {
    // Memory that has grown since leaves the view empty.
    if (words.length === 0) words = kernels.i32(table, 2 * planes.length);
    for (let i = 0; i < moving.length; i += 2) words[moving[i]] = moving[i + 1] + 4 * column;
    kernel(table, row, count, 0, 0, 0, 1);
  };
}
