import type { Box } from '../../core/geometry.js';
import type { Grid } from '../../core/grid.js';
import { resampled, windowOf } from '../../core/resample.js';
import type { Portable } from '../../core/source.js';
import type { Warn } from '../../core/warnings.js';
import { boxOfWindow, coverAt, cropped, grow, partIn, type Size, type Window } from '../../core/window.js';
import type { Values } from '../../graph/graph.js';
import type { GroundReader, InnerStep, PlacedStep, StepSource } from '../../graph/operands.js';
import { type Context, marginOf } from '../../graph/operator.js';
import { codeOf, type StepOperator } from '../../graph/registry.js';
import type { StepContext, StepFrame, SurveyContext } from '../../graph/step.js';
import { maskIn } from '../../masks/evaluate.js';
import { maskMargin, readsGround } from '../../masks/mask.js';
import { samplePortable } from '../../masks/portable.js';
import type { StretchedGrid } from '../../terrain/file-source.js';
import { BUILT_IN } from '../recipe/built-in.js';
import { HeldGround, holdsWindow } from './held-ground.js';
import { lazily } from './lazily.js';
import { checkedPart, mixPart, weighedPart } from './parts.js';
import { blaming, failure, type StepUse } from './use.js';

/** The world that a step runs in. */
export interface StepSetting {
  readonly seaLevel: number;
  readonly size: Size;
  /** The spacing of the simulation grid. */
  readonly cell: number;
  readonly isSimulation: boolean;
}

/** The layers besides the ground that a step gave for a part of the simulation grid. */
export interface Written {
  readonly part: Window;
  readonly weights: Float32Array | null;
  readonly layers: Values;
}

/** In samples round a window. */
export const MOST_MARGIN: number = 64;

function sourceOf(portable: Portable): StepSource {
  const sample: GroundReader = (window) => samplePortable(portable, window);
  if (portable.kind !== 'grid') return { sample };
  const { columns, rows, samples, ownSize } = portable.data as StretchedGrid;
  return { sample, own: { grid: { columns, rows, data: samples }, size: ownSize } };
}

/** Runs one use of a step on any window, in either pass. */
export class StepRunner {
  readonly step: StepOperator;

  constructor(
    private readonly use: StepUse,
    private readonly setting: StepSetting,
    /** Filled as it runs on the simulation grid. */
    readonly written: Written[] = [],
  ) {
    this.step = codeOf('steps', use.ref, BUILT_IN.steps);
  }

  /** The samples that it needs round a window of this spacing. */
  margin(spacing: number): number {
    const { reach, parameters } = this.use;
    return reach === 'world'
      ? 0
      : (this.step.margin?.(parameters, spacing, this.setting.cell) ?? marginOf(reach, spacing));
  }

  bounds(surveyed: unknown): Box | null {
    const { size, cell } = this.setting;
    return blaming(this.use, () => this.step.bounds?.(this.use.parameters, { size, cell, surveyed }) ?? null);
  }

  survey(window: Window, ground: GroundReader, warn: Warn): unknown {
    return this.surveyor(window, new HeldGround(ground, window), warn)(this.use);
  }

  /** For a step of bounded reach, which sees only its frame, so that it acts the same in both passes. */
  now(window: Window, source: GroundReader, surveyed: unknown): Float32Array {
    return blaming(this.use, () => {
      const [{ spacing }, masks] = [window, Object.values(this.use.masks)];
      const margin = Math.min(this.margin(spacing), MOST_MARGIN);
      const bounds = this.bounds(surveyed);
      const near = bounds ? partIn(window, bounds) : window;
      if (!near) return source(window);
      const ground = new HeldGround(
        source,
        grow(window, margin + Math.max(0, ...masks.map((mask) => maskMargin(mask, spacing)))),
      );
      const all = this.weightsOn(near, ground);
      const part = all && this.use.masks.mask ? weighedPart(all, near) : near;
      if (!part) return ground.take(window);
      const weights = all && (holdsWindow(part, near) ? all : cropped(all, near, part));
      const wider = grow(part, margin);
      // A step that replaces all of the window, from its heights alone, may have the only copy of them.
      const isLast =
        this.use.reach === 'point' &&
        !weights &&
        holdsWindow(part, window) &&
        Object.keys({ ...this.use.masks, ...this.use.steps }).length === 0;
      const outputs = this.start(
        wider,
        ground,
        surveyed,
        margin === 0 ? weights : undefined,
        isLast ? (own) => ground.take(own) : ground.read,
      );
      if (!(outputs instanceof Promise)) return this.finish(outputs, wider, part, weights, window, ground);
      outputs.catch(() => undefined);
      throw new Error("it returned a promise, which only a step whose reach is 'world' may do.");
    });
  }

  /** As `now`, but where its margin would be too wide it runs on a coarser lattice, and its change is interpolated. */
  heights(window: Window, source: GroundReader, surveyed: unknown): Float32Array {
    let { spacing } = window;
    while (this.margin(spacing) > MOST_MARGIN && !this.setting.isSimulation) spacing *= 2;
    if (spacing === window.spacing) return this.now(window, source, surveyed);
    const coarse = coverAt(window, spacing);
    const before = new HeldGround(source, grow(coarse, this.margin(spacing)));
    const { mask: _, ...masks } = this.use.masks;
    // Its mask stays as sharp as the window.
    const runner = this.step.isSelfMasked ? this : new StepRunner({ ...this.use, masks, opacity: 1 }, this.setting);
    const after = runner.now(coarse, before.read, surveyed);
    const change = resampled(
      before.read(coarse).map((height, i) => after[i] - height),
      coarse,
      window,
    );
    const ground = new HeldGround(source, window);
    const weights = runner === this ? null : this.weightsOn(window, ground);
    return ground.take(window).map((height, i) => height + change[i] * (weights ? weights[i] : 1));
  }

  /** For a step that reaches the whole world. */
  async later(context: Context, source: GroundReader, surveyed: unknown): Promise<Float32Array> {
    const { window } = context;
    try {
      const ground = new HeldGround(source, window);
      const weights = this.weightsOn(window, ground);
      const outputs = await this.start(window, ground, surveyed, weights, source, context);
      return this.finish(outputs, window, window, weights, window, ground);
    } catch (error) {
      throw failure(this.use, error);
    }
  }

  private maskOn(name: string, window: Window, ground: HeldGround): Float32Array {
    const mask = this.use.masks[name];
    const wider = grow(window, maskMargin(mask, window.spacing));
    return maskIn(
      mask,
      window,
      readsGround(mask) ? ground.view(wider) : { window: wider, heights: new Float32Array() },
    );
  }

  private weightsOn(window: Window, ground: HeldGround): Float32Array | null {
    const { masks, opacity } = this.use;
    if (!masks.mask) return opacity === 1 ? null : new Float32Array(window.columns * window.rows).fill(opacity);
    const weights = this.maskOn('mask', window, ground);
    if (opacity !== 1) for (let i = 0; i < weights.length; i++) weights[i] *= opacity;
    return weights;
  }

  private inner(use: StepUse, window: Window, ground: HeldGround, isSurvey: boolean): InnerStep {
    const setting = { ...this.setting, isSimulation: this.setting.isSimulation && !isSurvey };
    const runner = new StepRunner(use, setting);
    // The outer step speaks for its many uses of this one.
    const survey = isSurvey ? runner.surveyor(window, ground, () => undefined) : undefined;
    return {
      shape: runner.step.parameters.shape,
      parameters: use.parameters,
      isPointwise: use.reach === 'point' && !Object.values(use.masks).some(readsGround),
      placed: (changes, seed): PlacedStep => {
        const changed = { ...use, seed, parameters: { ...use.parameters, ...changes } };
        const placed = new StepRunner(changed, setting, this.written);
        return {
          survey: (height) => survey?.(changed, height),
          bounds: (surveyed) => placed.bounds(surveyed),
          run: (part, source, surveyed) => placed.heights(part, source, surveyed),
        };
      },
    };
  }

  /** The parameters that the planner opened. */
  private operandsOn(window: Window, ground: HeldGround, isSurvey: boolean = false): Values {
    const { masks, sources, steps } = this.use;
    const masked = Object.keys(masks).filter((name) => name !== 'mask');
    return lazily({}, [
      ...masked.map((name) => [name, () => this.maskOn(name, window, ground)] as const),
      ...Object.entries(sources).map(([name, source]) => [name, () => sourceOf(source)] as const),
      ...Object.entries(steps).map(([name, use]) => [name, () => this.inner(use, window, ground, isSurvey)] as const),
    ]);
  }

  private inputsOn(window: Window, ground: GroundReader): never {
    const { layers } = this.use;
    const { columns, rows } = window;
    const makers = Object.entries(this.step.inputs).map(([name, { kind, unit }]) => {
      const make = (): unknown => {
        if (kind !== 'field' || !(name === 'height' || layers[name])) return layers[name];
        const data =
          name === 'height' ? ground(window) : windowOf(layers[name] as Grid, this.setting.size, window, 'linear').data;
        return { columns, rows, data, box: boxOfWindow(window), unit };
      };
      return [name, make] as const;
    });
    return lazily({}, makers) as never;
  }

  private frameOn(window: Window, seed: number): Omit<StepFrame, 'weights'> {
    const { seaLevel, size, cell } = this.setting;
    return { seaLevel, size, cell, seed, window };
  }

  /** Surveys uses that differ in their plain parameters and their ground alone, and so share their other inputs. */
  private surveyor(window: Window, ground: HeldGround, warn: Warn): (use: StepUse, height?: Grid) => unknown {
    const [operands, inputs] = [this.operandsOn(window, ground, true), this.inputsOn(window, ground.read)];
    const shared = lazily<Pick<StepFrame, 'weights'>>({}, [['weights', () => this.weightsOn(window, ground)]]);
    return (use, height): unknown => {
      if (!this.step.survey) return null;
      const given = { ...this.frameOn(window, use.seed), label: use.label, hasMask: 'mask' in use.masks, warn };
      const context = lazily<SurveyContext>(given, [['weights', () => shared.weights]]);
      if (height) (inputs as Values).height = height;
      return blaming(use, () => this.step.survey?.(opened(use, operands), inputs, context) ?? null);
    };
  }

  /** `weights` are left out if those of `window` are not known yet. `heights` gives its input. */
  private start(
    window: Window,
    ground: HeldGround,
    surveyed: unknown,
    weights: Float32Array | null | undefined,
    heights: GroundReader,
    world?: Context,
  ): unknown {
    const { use, setting } = this;
    const given = {
      ...world,
      ...this.frameOn(window, use.seed),
      isSimulation: setting.isSimulation,
      surveyed,
      ground: ground.read,
    };
    // They are used again after the step, and only those built in are known to leave them alone.
    const lent = (): Float32Array | null => (use.ref.plugin ? weights?.slice() : weights) ?? null;
    const context = lazily<StepContext>(given, [
      ['weights', () => (weights === undefined ? this.weightsOn(window, ground) : lent())],
    ]);
    return this.step.run(opened(use, this.operandsOn(window, ground)), this.inputsOn(window, heights), context);
  }

  /** The step ran on `wider`, for `part` of `window`. */
  private finish(
    given: unknown,
    wider: Window,
    part: Window,
    own: Float32Array | null,
    window: Window,
    ground: HeldGround,
  ): Float32Array {
    const { step, use, setting } = this;
    const outputs = { ...(given as Values) };
    const partOf = (name: string): Float32Array => {
      // One that is built in has shown any fault on the simulation grid, and never uses its arrays again.
      const isTrusted = !use.ref.plugin && !setting.isSimulation && holdsWindow(part, wider);
      return isTrusted ? (outputs[name] as Grid).data : checkedPart(outputs[name], name, wider, part);
    };
    const [changed, weights] = [partOf('height'), step.isSelfMasked ? null : own];
    const heights = !weights && holdsWindow(part, window) ? changed : ground.take(window);
    if (heights !== changed) mixPart(heights, window, changed, part, weights);
    if (!setting.isSimulation) return heights;
    const others = Object.entries(step.outputs).filter(([name]) => name !== 'height' && outputs[name] !== undefined);
    const layers = others.map(([name, { kind }]) => [name, kind === 'field' ? partOf(name) : outputs[name]]);
    if (layers.length > 0)
      this.written.push({ part, weights: step.isSelfMasked ? null : own, layers: Object.fromEntries(layers) });
    return heights;
  }
}

function opened({ parameters }: StepUse, operands: Values): Values {
  return lazily(
    parameters,
    Object.keys(operands).map((name) => [name, () => operands[name]]),
  );
}
