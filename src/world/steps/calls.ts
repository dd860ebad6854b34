// The steps in the world pass.
import { shared } from '../../core/geometry.js';
import { createGrid, type Grid } from '../../core/grid.js';
import { windowOf } from '../../core/resample.js';
import type { Portable } from '../../core/source.js';
import type { Warn } from '../../core/warnings.js';
import { cropped, partIn, sizeOf, type Window } from '../../core/window.js';
import { type Call, call, tap, type Values } from '../../graph/graph.js';
import type { GroundReader } from '../../graph/operands.js';
import { type Context, type Frame, HEIGHT, marginOf, type Operator } from '../../graph/operator.js';
import { field, type Port, type Ports, plain } from '../../graph/ports.js';
import { firstPart, type Symmetry, symmetryOf } from '../../level/symmetry/symmetry.js';
import { MASK_PORT, type Mask } from '../../masks/mask.js';
import { portableOf } from '../../masks/portable.js';
import { prepareCalls } from '../masks/prepare.js';
import type { CheckedRecipe } from '../recipe/recipe.js';
import { holdsWindow, unshared } from './held-ground.js';
import { mixPart } from './parts.js';
import type { PlannedStep } from './plan.js';
import { type Preview, previewOf } from './preview.js';
import { MOST_MARGIN, StepRunner, type Written } from './run.js';
import type { StepUse } from './use.js';

/** Steps may differ to either side of a seam as much as erosion does, so they are mixed as widely. */
const SEAM = { symmetry: { seam: 0.02 } };
const SOURCE: Port<Portable> = { kind: 'source', unit: '' };
/** What a step's node gives besides the step's own outputs. */
export const RECORD: Port<unknown> = { kind: 'step record', unit: '' };
/** In cells: a narrower step may fall between the samples of the grid. */
const LEAST_SEEN = 3;

export interface StepPreview extends Preview {
  /** In the recipe's `steps`. */
  readonly index: number;
}

export interface StepRecord {
  readonly surveyed: unknown;
  readonly preview: Preview;
}

/** One that has no form as plain data is sampled on the grid, which is slow enough to keep. */
function portableCall({ source, key }: PlannedStep['sources'][string], layer: string): Call {
  const operator: Operator<null, object, { source: Portable }> = {
    id: 'source',
    inputs: {},
    outputs: { source: SOURCE },
    isCached: !source.portable,
    run: (_, __, { window }) => ({ source: portableOf(source, window) }),
  };
  return call(operator, null, { key, bind: { source: layer } });
}

function mapValues<From, To>(
  record: Readonly<Record<string, From>>,
  change: (value: From, name: string) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, change(value, name)]));
}

function withInner(planned: PlannedStep): PlannedStep[] {
  return [planned, ...Object.values(planned.steps)];
}

function operandLayer({ use }: PlannedStep, name: string): string {
  return `${use.label} ${name}`;
}

/** The layers besides the ground that a step and those within it read. */
export function readBy(planned: PlannedStep): Record<string, Port<unknown>> {
  const ports = withInner(planned).flatMap((each) => [
    ...Object.entries(each.step.inputs).filter(([name]) => name !== 'height'),
    ...Object.keys(each.masks).map((name) => [operandLayer(each, name), MASK_PORT]),
    ...Object.keys(each.sources).map((name) => [operandLayer(each, name), SOURCE]),
  ]);
  return Object.fromEntries(ports);
}

export function useOf(planned: PlannedStep, read: (layer: string) => unknown): StepUse {
  const { height: _, ...inputs } = planned.step.inputs;
  return {
    ...planned.use,
    masks: mapValues(planned.masks, (_, name) => read(operandLayer(planned, name)) as Mask),
    sources: mapValues(planned.sources, (_, name) => read(operandLayer(planned, name)) as Portable),
    steps: mapValues(planned.steps, (inner) => useOf(inner, read)),
    layers: mapValues(inputs, (_, name) => read(name)),
  };
}

function otherOutputs(planned: PlannedStep): Record<string, Port<unknown>> {
  const { height: _, ...others } = Object.assign({}, ...withInner(planned).map(({ step }) => step.outputs));
  return others;
}

/** A layer, after what the step gave for it. */
function merged(name: string, port: Port<unknown>, old: unknown, given: readonly Written[], frame: Frame): unknown {
  const { window, size } = frame;
  const own = given.filter(({ layers }) => name in layers);
  if (own.length === 0) return old ?? (port.kind === 'field' ? createGrid(2, 2) : port.fallback);
  const values = own.map(({ layers }) => layers[name]);
  if (port.kind !== 'field') return Array.isArray(values[0]) ? [old ?? [], ...values].flat() : values.at(-1);
  const grid = old ? windowOf(old as Grid, size, window, 'linear') : createGrid(window.columns, window.rows);
  for (const { part, weights, layers } of own) {
    const [next, before] = [layers[name] as Float32Array, cropped(grid.data, window, part)];
    for (let i = 0; i < next.length; i++) if (Number.isNaN(next[i])) next[i] = before[i];
    mixPart(grid.data, window, next, part, weights);
  }
  return grid;
}

function warnIfIdle(
  runner: StepRunner,
  surveyed: unknown,
  isChanged: boolean,
  { label, reach }: StepUse,
  context: Context,
): void {
  const { size, window, warn } = context;
  const isFine = typeof reach === 'object' && reach.metres < LEAST_SEEN * window.spacing;
  const bounds = runner.bounds(surveyed);
  const within = bounds ? shared(bounds, [0, 0, ...size]) : ([0, 0, ...size] as const);
  // A step that found nothing to do in its survey has said why.
  if (isChanged || (bounds && bounds[0] > bounds[2])) return;
  if (!within) warn(`${label} has no effect: it lies outside the map, which spans ${size.join(' x ')} m.`, 'no-effect');
  else if (!isFine && Math.min(within[2] - within[0], within[3] - within[1]) > LEAST_SEEN * window.spacing)
    warn(`${label} has no effect: it leaves the ground as it is, or its mask is empty there.`, 'no-effect');
}

/** The other players' parts become images of the first, so a step that changes only those is lost. */
function warnIfOverwritten(
  before: Grid,
  after: Grid,
  symmetry: Symmetry,
  label: string,
  { window, warn }: Context,
): void {
  const part = partIn(window, firstPart(symmetry, SEAM.symmetry.seam * Math.min(...symmetry.size))) as Window;
  const old = cropped(before.data, window, part);
  if (cropped(after.data, window, part).some((height, i) => height !== old[i])) return;
  const where = symmetry.cuts[0] ? (symmetry.cuts[1] ? 'south-west quarter' : 'west half') : 'south half';
  warn(`${label} has no effect: symmetry repeats the ${where} over it. Move it there.`, 'no-effect');
}

/** A step on the simulation grid. Beyond the map it finds the edge repeated. */
function onGrid(planned: PlannedStep, isFolded: boolean, symmetry: Symmetry | null): Operator<unknown, Values, Values> {
  const others = otherOutputs(planned);
  const olds = Object.entries(others).map(([name, port]) => [
    `old ${name}`,
    { ...port, fallback: port.fallback ?? null },
  ]);
  return {
    id: 'step',
    inputs: { ...readBy(planned), ...Object.fromEntries(olds), ...HEIGHT },
    outputs: { ...others, height: field('m', isFolded ? SEAM : {}), record: RECORD },
    reach: () => planned.use.reach,
    async run(_, layers, given): Promise<Values> {
      const warn: Warn = (message, code) => given.warn(message, code, planned.use.recipePath);
      const context = { ...given, warn };
      const { window, size, seaLevel } = context;
      const before = layers.height as Grid;
      const ground: GroundReader = (part) =>
        holdsWindow(window, part) ? cropped(before.data, window, part) : windowOf(before, size, part).data;
      const use = useOf(planned, (layer) => layers[layer]);
      const runner = new StepRunner(use, { seaLevel, size, cell: window.spacing, isSimulation: true });
      const surveyed = runner.survey(window, ground, warn);
      const data =
        use.reach === 'world' ? await runner.later(context, ground, surveyed) : runner.now(window, ground, surveyed);
      const height = { columns: window.columns, rows: window.rows, data: unshared(data) };
      const isMoved = data.some((own, i) => own !== before.data[i]);
      warnIfIdle(runner, surveyed, isMoved || runner.written.length > 0, use, context);
      if (symmetry && isMoved) warnIfOverwritten(before, height, symmetry, use.label, context);
      return {
        ...mapValues(others, (port, name) => merged(name, port, layers[`old ${name}`], runner.written, context)),
        height,
        record: { surveyed, preview: previewOf(before, height, surveyed, context) },
      };
    },
  };
}

/** Whether windows cannot repeat it, since it reads too far. */
export function isFar({ step, use: { reach } }: PlannedStep, { spacing }: Window): boolean {
  return reach === 'world' || (!step.margin && marginOf(reach, spacing) > MOST_MARGIN);
}

function operandCalls(planned: PlannedStep, recipe: CheckedRecipe): Call[] {
  return [
    ...Object.entries(planned.masks).flatMap(([name, mask]) =>
      prepareCalls(mask, recipe, { output: operandLayer(planned, name), height: 'eroded' }),
    ),
    ...Object.entries(planned.sources).map(([name, source]) => portableCall(source, operandLayer(planned, name))),
  ];
}

export function stepCalls(steps: readonly PlannedStep[], window: Window, recipe: CheckedRecipe): Call[] {
  const symmetry = symmetryOf(recipe.symmetry, sizeOf(window));
  return steps.flatMap((planned, index) => {
    const olds = Object.keys(otherOutputs(planned)).map((name) => [`old ${name}`, name]);
    const name = planned.use.label;
    const bind = { ...Object.fromEntries(olds), height: 'eroded', record: `${name} record` };
    // The window pass cannot fold between two steps that it repeats.
    const isFolded = index === steps.length - 1 || isFar(planned, window) || isFar(steps[index + 1], window);
    const key = [isFolded, symmetry, ...withInner(planned).map(({ use }) => use)];
    return [
      ...withInner(planned).flatMap((each) => operandCalls(each, recipe)),
      call(onGrid(planned, isFolded, symmetry), key, { name, bind }),
    ];
  });
}

/** The layer that holds the ground before the first of some steps. */
export function unsteppedLayer([{ use }]: readonly PlannedStep[]): string {
  return tap(use.label, 'inputs', 'height');
}

export const PREVIEW_PORTS: Ports<{ stepPreviews: readonly StepPreview[] }> = {
  stepPreviews: plain<readonly StepPreview[]>('step previews', { fallback: [] }),
};

export function recordLayer({ use }: PlannedStep): string {
  return tap(use.label, 'outputs', 'record');
}

export function previewsCall(steps: readonly PlannedStep[]): Call {
  const gather: Operator<unknown, Values, { stepPreviews: readonly StepPreview[] }> = {
    id: 'step previews',
    inputs: Object.fromEntries(steps.map((planned) => [recordLayer(planned), RECORD])),
    outputs: PREVIEW_PORTS,
    isCached: false,
    run: (_, layers) => ({
      stepPreviews: steps.flatMap((planned) => {
        const [key, index] = planned.use.recipePath as [string, number];
        return key === 'steps' ? { index, ...(layers[recordLayer(planned)] as StepRecord).preview } : [];
      }),
    }),
  };
  return call(gather, null);
}
