import type * as z from 'zod';
import type { Grid } from '../core/grid.js';
import type { Source, SourceContext } from '../core/source.js';
import type { Size } from '../core/window.js';
import type { Field } from './ports.js';
import type { Step } from './step.js';

/** Names a plug-in and its exact code. */
export interface PluginId {
  /** The name of its file. */
  readonly name: string;
  readonly digest: string;
  /** Where another thread can import it from, unless it was given as a function. @internal */
  readonly url?: string;
}

/** What a recipe's schema, its reference and the studio's controls know of an operator. */
export interface Declaration<Parameters extends z.ZodObject = z.ZodObject, Id extends string = string> {
  /** Its name in a recipe. */
  readonly id: Id;
  /** One sentence, for the reference and the studio. */
  readonly description: string;
  readonly parameters: Parameters;
  /** Set when a plug-in is loaded. Keys hold its digest, through `refTo`. @internal */
  readonly plugin?: PluginId;
}

/** What a source is opened with. */
export interface OpenContext extends SourceContext {
  /** Reads a file beside the recipe. The world is made again whenever its content changes. */
  readFile(path: string): Promise<Uint8Array>;
  /** A source of these heights, stretched over the world. As a biome's relief they span `size` metres instead. */
  fromGrid(ground: { readonly grid: Grid; readonly size?: Size; readonly credits?: readonly string[] }): Source;
  /** Makes a value once for as long as plans keep asking for the same `identity`. @internal */
  recall<Value>(identity: unknown, make: () => Promise<Value>): Promise<Value>;
}

/** Heights as a function of position. A recipe can use one as a base, a layer, a mask or a biome's relief. */
export interface SourceOperator<Parameters extends z.ZodObject = z.ZodObject, Id extends string = string>
  extends Declaration<Parameters, Id> {
  open(parameters: z.output<Parameters>, context: OpenContext): Source | Promise<Source>;
}

export type StepOperator = Step & Omit<Declaration, 'parameters'>;

/** What is known of a target without its code. */
export interface TargetDeclaration<Parameters extends z.ZodObject = z.ZodObject, Id extends string = string>
  extends Declaration<Parameters, Id> {
  /** Its name in the studio. Default: the id. */
  readonly title?: string;
  /** What stands for a scattered asset in its engine, if `targets.assets` may name one. */
  readonly asset?: string;
  /** For a build's estimate: what one sample takes, and the most samples a side that it writes without tiles. */
  readonly cost?: { readonly microseconds: number; readonly bytes: number; readonly mostUntiled?: number };
}

/** Plain data that finds an operator's code on any thread. As part of a key, it changes whenever that code does. */
export interface OperatorRef {
  readonly id: string;
  /** The digest of its plug-in. */
  readonly plugin?: string;
}

/** The operators that one call knows: those built in, and those of its plug-ins. It never changes. */
export interface Registry {
  readonly sources: readonly SourceOperator[];
  readonly steps: readonly StepOperator[];
  /** These two write files, which not every call does. So their code is found apart, by `codeOf`. */
  readonly masks: readonly Declaration[];
  readonly targets: readonly TargetDeclaration[];
  readonly plugins: readonly PluginId[];
}

/** Ends the message about a name that no registered operator has. */
export const PLUGIN_HINT: string = ' If a plug-in adds it, load that with --plugin FILE, or with the plugins option.';

export type Kind = Exclude<keyof Registry, 'plugins'>;

/** The code of each plug-in that this thread has loaded, by its digest. Names are a registry's alone. */
export const pluginCode: Map<string, Pick<Registry, Kind>> = new Map();

/** @internal */
export function refTo({ id, plugin }: Pick<Declaration, 'id' | 'plugin'>): OperatorRef {
  return { id, plugin: plugin?.digest };
}

/** The operator that `ref` names, among `builtIn` or in its plug-in. */
export function codeOf<Operator extends { readonly id: string }>(
  kind: Kind,
  ref: OperatorRef,
  builtIn: readonly Operator[],
): Operator {
  return operatorNamed(ref.plugin ? ((pluginCode.get(ref.plugin)?.[kind] ?? []) as never) : builtIn, ref.id);
}

/** Gives `open` the types of the parameters. */
export function defineSource<Parameters extends z.ZodObject, const Id extends string>(
  source: SourceOperator<Parameters, Id>,
): SourceOperator<Parameters, Id> {
  return source;
}

/** Gives `reach` and `run` the types of the parameters. */
export function defineStep<
  Parameters extends z.ZodObject,
  const Id extends string,
  Inputs extends { height: Field },
  Surveyed = null,
>(step: Declaration<Parameters, Id> & Omit<Step<z.output<Parameters>, Inputs, Surveyed>, 'parameters'>): typeof step {
  return step;
}

/** The operator that a checked recipe names. */
export function operatorNamed<Operator extends { readonly id: string }>(
  operators: readonly Operator[],
  id: string,
): Operator {
  const found = operators.find((operator) => operator.id === id);
  if (!found) throw new Error(`The registry has no operator "${id}".`);
  return found;
}

/** Remembers what `make` derives from each registry, such as a schema. */
export function perRegistry<Value>(make: (registry: Registry) => Value): (registry: Registry) => Value {
  const made = new WeakMap<Registry, Value>();
  return (registry) => {
    if (!made.has(registry)) made.set(registry, make(registry));
    return made.get(registry) as Value;
  };
}
