import { dotted } from '../../core/errors.js';
import { type Grid, rangeOf } from '../../core/grid.js';
import { blur } from '../../core/resample.js';
import { sampleSource } from '../../core/source.js';
import { type Call, call, type Values } from '../../graph/graph.js';
import type { Context, Operator } from '../../graph/operator.js';
import { field, type Port } from '../../graph/ports.js';
import { SIGMA_PER_RADIUS } from '../../masks/blur.js';
import type { CompiledInput, CompiledMask } from '../../masks/compile.js';
import { distanceToContour } from '../../masks/distance.js';
import { maskOnGrid } from '../../masks/evaluate.js';
import { MASK_PORT, type Mask, type MaskInput, type SourceInput } from '../../masks/mask.js';
import type { Measure } from '../../masks/names.js';
import { portableOf } from '../../masks/portable.js';
import type { CheckedRecipe } from '../recipe/recipe.js';
import type { MaskSourceRecipe } from '../recipe/source-schema.js';
import { type FinalLayers, MEASURES_PORT, type Measures, measuresCall, measuresOf, portAt } from './measures.js';
import { allInputs, type PlannedMask } from './planner.js';

type Surroundings = Pick<Context, 'window' | 'size'> & Partial<Pick<Context, 'pool'>>;

/** In cells of the simulation grid. A wider blur is smooth enough to be worked out there, once. */
const WIDEST_IN_WINDOW = 6;
/** The least number above 0 that a sample can hold. */
const ABOVE_ZERO = 1.5e-45;

async function sourceInput(
  { sources }: PlannedMask,
  { recipe, path }: Extract<CompiledInput, { kind: 'source' }>,
  { window, pool }: Surroundings,
): Promise<SourceInput> {
  const [source, { between, invert }] = [sources[dotted(path)], recipe as MaskSourceRecipe];
  const range =
    between ??
    source.fullRange ??
    rangeOf(pool ? (await sampleSource(source, window, pool)).data : source.sample(window));
  // A level source has no range: it masks all or nothing.
  const isLevel = !between && range[0] === range[1];
  return {
    kind: 'source',
    source: portableOf(source, window),
    between: isLevel ? [ABOVE_ZERO, ABOVE_ZERO] : range,
    invert,
  };
}

/** Works out, on the simulation grid, all that a window cannot. `ground` is null only for a mask that reads none. */
async function prepareMask(
  planned: PlannedMask,
  ground: Grid | null,
  measures: Measures,
  surroundings: Surroundings,
): Promise<Mask> {
  const { window, size } = surroundings;
  const inputOf = async (input: CompiledInput): Promise<MaskInput> => {
    if (input.kind === 'measure') return measures[input.name] as MaskInput;
    if (input.kind === 'source') return sourceInput(planned, input, surroundings);
    if (!('of' in input)) return input;
    const mask = await maskOf(input.of);
    if (input.kind === 'distance')
      return { kind: 'field', grid: distanceToContour(maskOnGrid(mask, window, ground), 0.5, window) };
    const cells = input.metres / window.spacing;
    if (cells <= WIDEST_IN_WINDOW && !planned.blursOnGrid) return { kind: 'blur', metres: input.metres, mask };
    return { kind: 'field', grid: blur(maskOnGrid(mask, window, ground), SIGMA_PER_RADIUS * cells) };
  };
  const maskOf = async ({ program, paths, inputs: own }: CompiledMask): Promise<Mask> => {
    const inputs: MaskInput[] = [];
    for (const input of own) inputs.push(await inputOf(input));
    const isSource =
      inputs[0]?.kind === 'source' &&
      program.instructions.length === 1 &&
      program.instructions[0][0] === 'load' &&
      inputs.length === 1;
    return { program, paths, size, inputs, isSource };
  };
  return maskOf(planned.compiled);
}

function measuresIn({ compiled }: PlannedMask): Measure[] {
  return [...new Set(allInputs(compiled).flatMap((input) => (input.kind === 'measure' ? input.name : [])))].sort();
}

/** Whether to try it on the simulation grid, so that a fault is found now, and not when a game first asks for that place. */
function isTried({ compiled: { program, inputs } }: PlannedMask): boolean {
  return program.mayFail && !inputs.some(({ kind }) => kind === 'given');
}

/** A mask of the base, which reads nothing but the layers beneath it. */
export async function maskOverBase(planned: PlannedMask, ground: Grid, surroundings: Surroundings): Promise<Grid> {
  const measures = measuresOf(measuresIn(planned), { height: ground }, surroundings.window);
  return maskOnGrid(await prepareMask(planned, ground, measures, surroundings), surroundings.window, ground);
}

/** Found once for all the masks of a world. */
const finalMeasures = new WeakMap<object, Measures>();

/** A mask of the final ground, from the layers that the world pass left. */
export async function finalMask(planned: PlannedMask, layers: FinalLayers, surroundings: Surroundings): Promise<Mask> {
  const known = finalMeasures.get(layers) ?? {};
  const missing = measuresIn(planned).filter((name) => !known[name]);
  const measures = { ...known, ...measuresOf(missing, { ...layers, height: layers.eroded }, surroundings.window) };
  finalMeasures.set(layers, measures);
  const mask = await prepareMask(planned, layers.eroded, measures, surroundings);
  if (isTried(planned)) maskOnGrid(mask, surroundings.window, layers.eroded);
  return mask;
}

/** The layer that a mask is written to, and the one whose heights it reads. */
export interface MaskPlace {
  readonly output: string;
  readonly height: string;
}

type WaterAndSoil = Pick<CheckedRecipe, 'water' | 'soil'>;

function callsOf(
  planned: PlannedMask,
  recipe: WaterAndSoil,
  { output, height }: MaskPlace,
  gridPort?: Port<Grid>,
): Call[] {
  const { compiled, stage } = planned;
  const [inputs, names] = [allInputs(compiled), measuresIn(planned)];
  const isSurveyed = inputs.some((input) => 'of' in input);
  const readsHeight = inputs.some(({ kind }) => kind === 'height') && (gridPort || isSurveyed || isTried(planned));
  const bind = { height, mask: output, measures: `${output} measures` };
  const operator: Operator<PlannedMask, Values, { mask: unknown }> = {
    id: gridPort ? 'mask on the grid' : 'mask',
    inputs: {
      ...(readsHeight && { height: portAt(stage, field('m')) }),
      ...(names.length > 0 && { measures: MEASURES_PORT }),
    },
    outputs: { mask: gridPort ?? MASK_PORT },
    isCached: Boolean(gridPort) || isSurveyed || isTried(planned),
    async run(_, layers, context): Promise<{ mask: unknown }> {
      const ground = (layers.height ?? null) as Grid | null;
      const mask = await prepareMask(planned, ground, layers.measures as Measures, context);
      const grid = gridPort || isTried(planned) ? maskOnGrid(mask, context.window, ground) : null;
      return { mask: gridPort ? grid : mask };
    },
  };
  const own = call(operator, planned, { bind, name: 'masks' });
  return names.length > 0 ? [measuresCall(names, stage, recipe, bind), own] : [own];
}

/** The calls that write a `Mask`, for any window. Read it through MASK_PORT. */
export function prepareCalls(planned: PlannedMask, recipe: WaterAndSoil, place: MaskPlace): Call[] {
  return callsOf(planned, recipe, place);
}

/** The calls that write a mask's values on the simulation grid. */
export function gridCalls(
  planned: PlannedMask,
  recipe: WaterAndSoil,
  place: MaskPlace,
  port: Port<Grid> = field(''),
): Call[] {
  return callsOf(planned, recipe, place, port);
}
