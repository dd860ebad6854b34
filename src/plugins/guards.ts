// Wraps a plug-in's operators, so that what they throw or get wrong is named, and cannot reach a file or a cache.
import { InputError, messageOf } from '../core/errors.js';
import type { Grid } from '../core/grid.js';
import type { Window } from '../core/window.js';
import type { MaskOperator } from '../export/masks/mask.js';
import type { TargetFiles, TargetOperator } from '../export/targets/target.js';
import { HEIGHT } from '../graph/operator.js';
import type { PluginId, SourceOperator, StepOperator } from '../graph/registry.js';

/** In metres, above and below zero. Beyond it a height is surely a slip, and the stages lose their precision. */
const GREATEST_VALUE = 1e6;
/** Folders and a name, with none of the signs that some file system refuses, and no step upwards. */
const FILE_NAME = /^(?!.*(^|\/)\.)[^\p{Cc}\\:*?"<>|/]+(\/[^\p{Cc}\\:*?"<>|/]+)*$/u;

/** A result that breaks an operator's contract. */
class WrongResult extends Error {}

function lineOf({ url }: PluginId, error: unknown): string | undefined {
  return url && error instanceof Error ? error.stack?.split(`${url}:`)[1]?.match(/^\d+/)?.[0] : undefined;
}

/** An error of a plug-in's, with its name and, if the stack has it, its line. */
export function pluginError(plugin: PluginId, what: string, error: unknown): InputError {
  const [{ name, url }, line] = [plugin, lineOf(plugin, error)];
  const message = url ? messageOf(error).replaceAll(url, name) : messageOf(error);
  const verb = error instanceof WrongResult ? '' : 'failed: ';
  return new InputError(`plug-in ${name}${line ? `:${line}` : ''}: ${what} ${verb}${message}`, {
    code: 'plugin-failed',
    cause: error,
  });
}

type Guard = <Given, Result>(
  work: () => Given,
  check: (given: Awaited<Given>) => Result,
) => Given extends Promise<unknown> ? Promise<Result> : Result;

/** Runs and checks an operator's work, which stays synchronous if it is. */
function guardOf(kind: string, { id, plugin }: Pick<SourceOperator, 'id' | 'plugin'>): Guard {
  const blame = (error: unknown): never => {
    throw pluginError(plugin as PluginId, `the ${kind} "${id}"`, error);
  };
  return (work, check): never => {
    try {
      const given = work();
      return (given instanceof Promise ? given.then(check).catch(blame) : check(given as never)) as never;
    } catch (error) {
      return blame(error);
    }
  };
}

/** Its fault is shown by whatever wanted a result at once. */
function atOnce<Value>(given: Value): Value {
  if (!(given instanceof Promise)) return given;
  given.catch(() => undefined);
  throw new WrongResult('gave a promise where it must give its result at once.');
}

function checkValues(given: unknown, count: number, placeOf: (index: number) => string): ArrayLike<number> {
  if (!Array.isArray(given) && !ArrayBuffer.isView(given))
    throw new WrongResult(
      `gave ${given === undefined ? 'nothing' : `a value of type ${typeof given}`} in place of an array of ${count} numbers.`,
    );
  const values = given as ArrayLike<number>;
  if (values.length !== count) throw new WrongResult(`gave ${values.length} values, but ${count} were asked for.`);
  for (let i = 0; i < count; i++)
    if (typeof values[i] !== 'number' || !(Math.abs(values[i]) <= GREATEST_VALUE))
      throw new WrongResult(`gave ${values[i]} ${placeOf(i)}; values must be numbers within ±${GREATEST_VALUE}.`);
  return values;
}

function checkWindow(
  given: unknown,
  { columns, rows, west, north, spacing }: Window,
  channels: number = 1,
): ArrayLike<number> {
  return checkValues(given, columns * rows * channels, (index) => {
    const sample = Math.floor(index / channels);
    const place = [west + (sample % columns), north - Math.floor(sample / columns)];
    return `at [${place.map((steps) => +(steps * spacing).toFixed(2)).join(', ')}]`;
  });
}

function checkGrid(given: Grid | undefined): Grid {
  const { columns = 0, rows = 0, data } = given ?? {};
  if (![columns, rows].every((side) => Number.isInteger(side) && side > 1))
    throw new WrongResult('gave no grid: that is { columns, rows, data }, at least 2 by 2.');
  return {
    columns,
    rows,
    data: new Float32Array(checkValues(data, columns * rows, (i) => `at index ${i} of its grid`)),
  };
}

/** Others read the same arrays, and caches hold them, so a plug-in gets its own copy of each that it asks for. */
function copied<Value>(value: Value): Value {
  if (ArrayBuffer.isView(value)) return (value as unknown as Float32Array).slice() as Value;
  if (typeof value !== 'object' || value === null || Object.getPrototypeOf(value) !== Object.prototype) return value;
  const copy = {};
  for (const [key, part] of Object.entries(value)) {
    const settle = (own: unknown): unknown => {
      Object.defineProperty(copy, key, { value: own, writable: true });
      return own;
    };
    Object.defineProperty(copy, key, {
      enumerable: true,
      configurable: true,
      get: () => settle(copied(part)),
      set: settle,
    });
  }
  return copy as Value;
}

function checkFile(name: string, content: unknown): void {
  if (typeof name !== 'string' || !FILE_NAME.test(name))
    throw new WrongResult(`named a file "${name}"; a name lies inside the target's folder, as in "maps/a.txt".`);
  if (typeof content !== 'string' && !(content instanceof Uint8Array))
    throw new WrongResult(`gave neither text nor a Uint8Array for "${name}".`);
}

export function guardSource(source: SourceOperator): SourceOperator {
  const guard = guardOf('source', source);
  return {
    ...source,
    open: (parameters, context) =>
      guard(
        async () =>
          source.open(structuredClone(parameters), {
            ...context,
            fromGrid: (ground) => context.fromGrid({ ...ground, grid: checkGrid(ground.grid) }),
          }),
        (opened) => {
          if (typeof opened?.sample !== 'function') throw new WrongResult('must open as { sample(window) }.');
          const sample = (window: Window): Float32Array =>
            guard(
              () => atOnce(opened.sample({ ...window })),
              (heights) => new Float32Array(checkWindow(heights, window)),
            );
          return { fingerprint: opened.fingerprint, credits: opened.credits, sample };
        },
      ),
  };
}

/** Every step's inputs are copied and its results checked where it runs, so this adds only the line of what it throws. */
export function guardStep(step: StepOperator): StepOperator {
  const locate = (error: unknown): never => {
    const line = lineOf(step.plugin as PluginId, error);
    throw line ? new Error(`${messageOf(error)} (line ${line})`, { cause: error }) : error;
  };
  return {
    ...step,
    inputs: step.inputs ?? HEIGHT,
    outputs: step.outputs ?? HEIGHT,
    run(...call): ReturnType<StepOperator['run']> {
      try {
        const outputs = step.run(...call);
        return outputs instanceof Promise ? outputs.catch(locate) : outputs;
      } catch (error) {
        return locate(error);
      }
    },
  };
}

export function guardMask(mask: MaskOperator): MaskOperator {
  const guard = guardOf('mask', mask);
  return {
    ...mask,
    prepare:
      mask.prepare &&
      ((parameters, layers): Grid => guard(() => atOnce(mask.prepare?.(parameters, copied(layers))), checkGrid)),
    draw: (parameters, ground) =>
      guard(
        () => atOnce(mask.draw(parameters, copied(ground))),
        (values) => checkWindow(values, ground.window, mask.channels),
      ),
  };
}

export function guardTarget(target: TargetOperator): TargetOperator {
  const guard = guardOf('target', target);
  const checkFiles = (files: TargetFiles | undefined): TargetFiles => {
    if (typeof files !== 'object' || files === null || ArrayBuffer.isView(files) || Array.isArray(files))
      throw new WrongResult("must give a tile's files by name, as in { 'a.txt': text }.");
    const entries = Object.entries(files);
    for (const [name, content] of entries) checkFile(name, content);
    // A thread gives its results away, and the plug-in may use its arrays again.
    return Object.fromEntries(
      entries.map(([name, content]) => [name, typeof content === 'string' ? content : new Uint8Array(content)]),
    );
  };
  const write: TargetOperator['write'] = (parameters, { world, resolution, tiles, warn, progress, writeFile }) =>
    guard(
      async () => {
        const writes: Promise<void>[] = [];
        const checkedWrite = (name: string, content: string | Uint8Array): Promise<void> => {
          checkFile(name, content);
          const writing = writeFile(name, content);
          writing.catch(() => undefined);
          writes.push(writing);
          return writing;
        };
        // A write that the plug-in does not await must still end before the build does.
        try {
          await target.write?.(parameters, { world, resolution, tiles, warn, progress, writeFile: checkedWrite });
        } finally {
          await Promise.allSettled(writes);
        }
        await Promise.all(writes);
      },
      () => undefined,
    );
  return {
    ...target,
    tile:
      target.tile &&
      ((parameters, tile): Promise<TargetFiles> => guard(async () => target.tile?.(parameters, tile), checkFiles)),
    write,
  };
}
