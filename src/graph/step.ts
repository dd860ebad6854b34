import { InputError, messageOf, type RecipePath } from '../core/errors.js';
import { placeText } from '../core/geometry.js';
import type { Grid } from '../core/grid.js';
import { lerp } from '../core/maths.js';
import { windowOf } from '../core/resample.js';
import { boxOfWindow, cropped, placeOf, type Window } from '../core/window.js';
import type { Values } from './graph.js';
import type { Reach, Step, StepContext } from './operator.js';

/** How a recipe uses a step; plain data. */
export interface StepUse {
  /** For messages, such as `steps[0] (terrace)`. */
  readonly label: string;
  readonly recipePath: RecipePath;
  readonly isFromPlugin?: boolean;
  readonly parameters: object;
  readonly seed: number;
  readonly opacity: number;
  readonly reach: Reach;
}

/** In metres, above and below zero. */
const HEIGHT_LIMIT = 100_000;

type Named = Pick<StepUse, 'label' | 'recipePath' | 'isFromPlugin'>;

function failure({ label, recipePath, isFromPlugin }: Named, error: unknown): InputError {
  return new InputError(`${label} failed: ${messageOf(error)}`, {
    code: error instanceof InputError ? error.code : isFromPlugin ? 'plugin-failed' : undefined,
    recipePath,
  });
}

export function declaredReach(step: Step, parameters: Values, named: Named): Reach {
  try {
    const reach = step.reach(parameters);
    if (reach === 'point' || reach === 'world') return reach;
    const { metres, samples = 0 } = reach ?? {};
    if (Number.isFinite(metres) && metres >= 0 && Number.isInteger(samples) && samples >= 0) return { metres, samples };
    throw new Error(`its reach must be 'point', 'world' or { metres }, but is ${JSON.stringify(reach)}.`);
  } catch (error) {
    throw failure(named, error);
  }
}

/** A step's inputs on a window. It gets copies of the fields, so it can do no harm by changing them. */
function inputsOn(window: Window, step: Step, ground: Float32Array, layers: Values, { size }: StepContext): Values {
  const { columns, rows } = window;
  const entries = Object.entries(step.inputs).map(([name, { kind, unit }]) => {
    if (kind !== 'field' || !(name === 'height' || layers[name])) return [name, layers[name]];
    const data = name === 'height' ? ground.slice() : windowOf(layers[name] as Grid, size, window, 'linear').data;
    return [name, { columns, rows, data, box: boxOfWindow(window), unit }];
  });
  return Object.fromEntries(entries);
}

/** The part `part` of a field that a step gave for `window`. The rest is its margin, where it may be wrong. */
function checkedPart(output: unknown, name: string, window: Window, part: Window): Grid {
  const { data } = (output ?? {}) as Partial<Grid>;
  const { columns, rows } = part;
  if (!(data instanceof Float32Array))
    throw new Error(`it must return { ${name}: { data } }, with a Float32Array as data.`);
  if (data.length !== window.columns * window.rows)
    throw new Error(
      `it returned ${data.length} samples of ${name} for a window of ${window.columns} x ${window.rows}.`,
    );
  const own = cropped(data, window, part);
  const limit = name === 'height' ? HEIGHT_LIMIT : Number.MAX_VALUE;
  for (let i = 0; i < own.length; i++) {
    if (Math.abs(own[i]) <= limit) continue;
    const at = placeText(placeOf(part, i));
    throw new Error(
      `it returned ${own[i]} as the ${name} at ${at}${Number.isFinite(own[i]) ? `, beyond ${limit} m` : ''}.`,
    );
  }
  return { columns, rows, data: own };
}

/** One run of a step, for `context.window`. `ground` holds the heights of `wider`, which adds its margin. */
export class StepRun {
  constructor(
    private readonly step: Step,
    private readonly use: StepUse,
    /** What it reads besides the ground, and its `mask`. Fields span the map. */
    private readonly layers: Values,
    private readonly context: StepContext,
    private readonly wider: Window,
    private readonly ground: Float32Array,
  ) {}

  /** For a step of bounded reach, which sees only its frame, so that it acts the same in both passes. */
  now(): Values {
    const { seaLevel, size } = this.context;
    try {
      const outputs = this.start({ seaLevel, size });
      if (!(outputs instanceof Promise)) return this.finish(outputs);
      outputs.catch(() => undefined);
      throw new Error("it returned a promise, which only a step whose reach is 'world' may do.");
    } catch (error) {
      throw failure(this.use, error);
    }
  }

  async later(): Promise<Values> {
    try {
      return this.finish(await this.start(this.context));
    } catch (error) {
      throw failure(this.use, error);
    }
  }

  private start(given: Omit<StepContext, 'seed' | 'window'>): unknown {
    const { step, use, wider, ground, layers, context } = this;
    const inputs = inputsOn(wider, step, ground, layers, context);
    return step.run(use.parameters as Values, inputs as never, { ...given, seed: use.seed, window: wider });
  }

  private finish(given: unknown): Values {
    const { step, use, wider, layers } = this;
    const { window, size } = this.context;
    const outputs = { ...(given as Values) };
    for (const [name, { kind }] of Object.entries(step.outputs))
      if (kind === 'field') outputs[name] = checkedPart(outputs[name], name, wider, window);
    if (!layers.mask && use.opacity === 1) return outputs;
    const [before, { data }] = [cropped(this.ground, wider, window), outputs.height as Grid];
    const mask = layers.mask ? windowOf(layers.mask as Grid, size, window, 'linear').data : null;
    for (let i = 0; i < data.length; i++) data[i] = lerp(before[i], data[i], use.opacity * (mask ? mask[i] : 1));
    return outputs;
  }
}
