// The steps in the world pass.
import * as z from 'zod';
import { shared } from '../../core/geometry.js';
import { createGrid, type Grid, mapGrid } from '../../core/grid.js';
import { resize, windowOf } from '../../core/resample.js';
import { type Source, sampleSource } from '../../core/source.js';
import { coarser, cropped, type Window } from '../../core/window.js';
import { type Call, call, tap, type Values } from '../../graph/graph.js';
import type { GroundReader } from '../../graph/operands.js';
import { type Context, HEIGHT, marginOf, type Operator } from '../../graph/operator.js';
import { field, type Port, type Ports, plain } from '../../graph/ports.js';
import { gridCalls } from '../masks/prepare.js';
import type { CheckedRecipe } from '../recipe/recipe.js';
import { STEP_PORTS, type WindowStep, type WindowSteps } from '../window/window-steps.js';
import { holdsWindow } from './held-ground.js';
import type { PlannedStep } from './plan.js';
import { MOST_MARGIN, mixPart, type Stepped, StepRunner } from './run.js';
import type { StepUse } from './use.js';

/** Steps may differ to either side of a seam as much as erosion does, so they are mixed as widely. */
const SEAM = { symmetry: { seam: 0.02 } };
const MASK = field<Grid>('');
/** What a step's node gives besides the step's own outputs. */
const RECORD: Port<unknown> = { kind: 'step record', unit: '' };
const PREVIEW_RESOLUTION = 129;
/** In cells: a narrower step may fall between the samples of the grid. */
const LEAST_SEEN = 3;

/** The ground as one step left it, on a small grid that spans the map. */
export interface StepPreview {
  /** In the recipe's `steps`. The ground before all of them has -1. */
  readonly index: number;
  readonly heights: Grid;
}

interface StepRecord {
  readonly surveyed: unknown;
  readonly preview: Grid;
}

const sampledSource: Operator<{ source: Source }, object, { mask: Grid }> = {
  id: 'source',
  inputs: {},
  outputs: { mask: MASK },
  parameters: z.custom<{ source: Source }>(),
  reach: () => 'world',
  run: async ({ source }, _, { window, pool }) => ({ mask: await sampleSource(source, window, pool) }),
};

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
function readBy(planned: PlannedStep): Record<string, Port<unknown>> {
  const ports = withInner(planned).flatMap((each) => [
    ...Object.entries(each.step.inputs).filter(([name]) => name !== 'height'),
    ...Object.keys({ ...each.masks, ...each.sources }).map((name) => [operandLayer(each, name), MASK]),
  ]);
  return Object.fromEntries(ports);
}

function useOf(planned: PlannedStep, read: (layer: string) => unknown): StepUse {
  const { height: _, ...inputs } = planned.step.inputs;
  return {
    ...planned.use,
    masks: mapValues(planned.masks, (_, name) => read(operandLayer(planned, name)) as Grid),
    sources: mapValues(planned.sources, (_, name) => read(operandLayer(planned, name)) as Grid),
    steps: mapValues(planned.steps, (inner) => useOf(inner, read)),
    layers: mapValues(inputs, (_, name) => read(name)),
  };
}

function otherOutputs({ step }: PlannedStep): Record<string, Port<unknown>> {
  const { height: _, ...others } = step.outputs;
  return others;
}

/** A layer, after what the step gave for it. */
function merged(name: string, port: Port<unknown>, old: unknown, { others }: Stepped, context: Context): unknown {
  const { window, size } = context;
  const given = others?.layers[name];
  if (port.kind !== 'field') return Array.isArray(given) ? [...((old ?? []) as unknown[]), ...given] : (given ?? old);
  if (!others || !given) return old ?? createGrid(2, 2);
  const grid = old ? windowOf(old as Grid, size, window, 'linear') : createGrid(window.columns, window.rows);
  mixPart(grid.data, window, given as Float32Array, others.part, others.weights);
  return grid;
}

function warnIfIdle(runner: StepRunner, surveyed: unknown, isChanged: boolean, label: string, context: Context): void {
  const { size, window, warn } = context;
  const bounds = runner.bounds(surveyed);
  const within = bounds ? shared(bounds, [0, 0, ...size]) : ([0, 0, ...size] as const);
  // A step that found nothing to do in its survey has said why.
  if (isChanged || (bounds && bounds[0] > bounds[2])) return;
  if (!within) warn(`${label} has no effect: it lies outside the map, which spans ${size.join(' x ')} m.`, 'no-effect');
  else if (Math.min(within[2] - within[0], within[3] - within[1]) > LEAST_SEEN * window.spacing)
    warn(`${label} has no effect: it leaves the ground as it is, or its mask is empty there.`, 'no-effect');
}

/** A step on the simulation grid. Beyond the map it finds the edge repeated. */
function onGrid(planned: PlannedStep, isFolded: boolean): Operator<unknown, Values, Values> {
  const others = otherOutputs(planned);
  const olds = Object.entries(others).map(([name, port]) => [
    `old ${name}`,
    { ...port, fallback: port.fallback ?? null },
  ]);
  return {
    id: 'step',
    parameters: z.unknown(),
    inputs: { ...readBy(planned), ...Object.fromEntries(olds), ...HEIGHT },
    outputs: { ...others, height: field('m', isFolded ? SEAM : {}), record: RECORD },
    reach: () => planned.use.reach,
    async run(_, layers, context): Promise<Values> {
      const { window, size, seaLevel, warn } = context;
      const before = layers.height as Grid;
      const ground: GroundReader = (part) =>
        holdsWindow(window, part) ? cropped(before.data, window, part) : windowOf(before, size, part).data;
      const use = useOf(planned, (layer) => layers[layer]);
      const runner = new StepRunner(use, { seaLevel, size, cell: window.spacing, isSimulation: true });
      const surveyed = runner.survey(window, ground, warn);
      const stepped =
        use.reach === 'world' ? await runner.later(context, ground, surveyed) : runner.now(window, ground, surveyed);
      const height = { columns: window.columns, rows: window.rows, data: stepped.heights };
      const isChanged =
        Object.keys(stepped.others?.layers ?? {}).length > 0 || height.data.some((own, i) => own !== before.data[i]);
      warnIfIdle(runner, surveyed, isChanged, use.label, context);
      return {
        ...mapValues(others, (port, name) => merged(name, port, layers[`old ${name}`], stepped, context)),
        height,
        record: { surveyed, preview: previewOf(height, window) },
      };
    },
  };
}

function previewOf(heights: Grid, window: Window): Grid {
  const { columns, rows, data } = resize(heights, coarser(window, PREVIEW_RESOLUTION));
  return { columns, rows, data };
}

/** The index of the first of the steps that the window pass repeats: those of short reach with no other after them. */
function firstLocal(steps: readonly PlannedStep[], { spacing }: Window): number {
  const isFar = ({ step, use: { reach } }: PlannedStep): boolean =>
    reach === 'world' || (!step.margin && marginOf(reach, spacing) > MOST_MARGIN);
  return 1 + steps.findLastIndex(isFar);
}

function operandCalls(planned: PlannedStep, recipe: CheckedRecipe): Call[] {
  const writing = (name: string): object => ({ bind: { mask: operandLayer(planned, name) } });
  return [
    ...Object.entries(planned.masks).flatMap(([name, mask]) =>
      gridCalls(mask, recipe, { output: operandLayer(planned, name), height: 'eroded' }),
    ),
    ...Object.entries(planned.sources).map(([name, source]) =>
      call(sampledSource, { source }, { ...writing(name), key: [planned.use, name, source.fingerprint] }),
    ),
  ];
}

export function stepCalls(steps: readonly PlannedStep[], window: Window, recipe: CheckedRecipe): Call[] {
  return steps.flatMap((planned, index) => {
    const olds = Object.keys(otherOutputs(planned)).map((name) => [`old ${name}`, name]);
    const name = planned.use.label;
    const bind = { ...Object.fromEntries(olds), height: 'eroded', record: `${name} record` };
    // The window pass folds once, after its last step.
    const isFolded = index < firstLocal(steps, window) || index === steps.length - 1;
    const key = withInner(planned).map(({ use }) => use);
    return [
      ...withInner(planned).flatMap((each) => operandCalls(each, recipe)),
      call(onGrid(planned, isFolded), key, { name, bind }),
    ];
  });
}

export const PREVIEW_PORTS: Ports<{ stepPreviews: readonly StepPreview[] }> = {
  stepPreviews: plain<readonly StepPreview[]>('step previews', { fallback: [] }),
};

function recordLayer({ use }: PlannedStep): string {
  return tap(use.label, 'outputs', 'record');
}

function previewsCall(steps: readonly PlannedStep[]): Call {
  const before = tap(steps[0].use.label, 'inputs', 'height');
  const gather: Operator<unknown, Values, { stepPreviews: readonly StepPreview[] }> = {
    id: 'step previews',
    parameters: z.unknown(),
    inputs: { ...Object.fromEntries(steps.map((planned) => [recordLayer(planned), RECORD])), [before]: HEIGHT.height },
    outputs: PREVIEW_PORTS,
    isCached: false,
    reach: () => 'world',
    run: (_, layers, { window }) => ({
      stepPreviews: [
        { index: -1, heights: previewOf(layers[before] as Grid, window) },
        ...steps.flatMap((planned) => {
          const [key, index] = planned.use.recipePath as [string, number];
          return key === 'steps' ? { index, heights: (layers[recordLayer(planned)] as StepRecord).preview } : [];
        }),
      ],
    }),
  };
  return call(gather, null);
}

/** Gathers what the window pass needs to repeat the last steps. */
export function windowStepsCalls(steps: readonly PlannedStep[], window: Window): Call[] {
  if (steps.length === 0) return [];
  const local = steps.slice(firstLocal(steps, window));
  if (local.length === 0) return [previewsCall(steps)];
  const tapOf = ({ use }: PlannedStep, layer: string): string => tap(use.label, 'inputs', layer);
  const before = tapOf(local[0], 'height');
  const after = tap(local[local.length - 1].use.label, 'outputs', 'height');
  const read = local.flatMap((planned) => [
    [recordLayer(planned), RECORD],
    ...Object.entries(readBy(planned)).map(([layer, port]) => [tapOf(planned, layer), port]),
  ]);
  const gather: Operator<unknown, Values, { steps: WindowSteps | null; unstepped: Grid | null }> = {
    id: 'window steps',
    parameters: z.unknown(),
    inputs: { ...Object.fromEntries(read), [before]: HEIGHT.height, [after]: HEIGHT.height, eroded: HEIGHT.height },
    outputs: STEP_PORTS,
    isCached: false,
    reach: () => 'point',
    run(_, layers, { seaLevel }): { steps: WindowSteps; unstepped: Grid } {
      const list = local.map(
        (planned): WindowStep => ({
          use: useOf(planned, (layer) => layers[tapOf(planned, layer)]),
          surveyed: (layers[recordLayer(planned)] as StepRecord).surveyed,
        }),
      );
      const change = mapGrid(layers.eroded as Grid, (height, i) => height - (layers[after] as Grid).data[i]);
      return {
        steps: { list, seaLevel, laterChange: change.data.some(Boolean) ? change : null },
        unstepped: layers[before] as Grid,
      };
    },
  };
  // Its inputs' keys hold the steps' own.
  return [previewsCall(steps), call(gather, null)];
}
