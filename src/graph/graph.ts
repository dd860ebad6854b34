import { didYouMean, InputError } from '../core/errors.js';
import { fingerprintOf } from '../core/fingerprint.js';
import type { Job } from '../core/pool.js';
import type { CacheEntry } from './cache.js';
import type { Frame, Operator } from './operator.js';
import type { Port, Ports } from './ports.js';

export type Values = Record<string, unknown>;

export interface CallOptions {
  /** For progress and messages. Default: the operator's id. */
  readonly name?: string;
  /** Its rough share of the whole graph's time. */
  readonly weight?: number;
  /** The layer that a port reads or writes, where that is not the port's own name. */
  readonly bind?: Readonly<Record<string, string>>;
  /** Stands for the parameters in the cache key, if they are large. It must change whenever they do. */
  readonly key?: unknown;
  /** Its operator's `jobOf`, if it takes long enough for a worker thread to pay. */
  readonly job?: Job<never, CacheEntry>;
}

/** One use of an operator. */
export interface Call extends CallOptions {
  readonly operator: Operator<unknown, Values, Values>;
  readonly parameters: unknown;
}

/** One output of a node. */
export interface Wire {
  readonly node: Node;
  readonly output: string;
}

export interface Node extends Call {
  readonly name: string;
  /** An input with no wire takes its fallback. */
  readonly wires: Readonly<Record<string, Wire>>;
  /** These change whenever its inputs do, and whenever its outputs do. */
  readonly inputsKey: string;
  readonly outputsKey: string;
}

/** The calls that carry out a port's rules of symmetry and locks. Each reads and writes its port `value`. */
export interface PortRules {
  afterWriting(port: Port<unknown>): Call[];
  /** Before an operator reads the layer without reworking it. */
  beforeUse(port: Port<unknown>): Call[];
}

/** Nodes in an order in which they can run. The last one gives `Result`. */
export type Program<Result> = readonly Node[] & { readonly result?: Result };

interface Layer {
  readonly raw: Wire;
  latest: Wire;
  /** The port whose `beforeUse` rules are still to come. */
  pending?: Port<unknown>;
}

export function call<Parameters, Inputs, Outputs>(
  operator: Operator<Parameters, Inputs, Outputs>,
  parameters: NoInfer<Parameters>,
  options: CallOptions = {},
): Call {
  return { operator: operator as unknown as Call['operator'], parameters, ...options };
}

/** Writes a value that the recipe gives. `key` stands for a large one. */
export function given<Value>(layer: string, port: Port<Value>, value: NoInfer<Value>, key: unknown = value): Call {
  const run = (): Values => ({ [layer]: value });
  return call({ id: layer, inputs: {}, outputs: { [layer]: port }, isCached: false, run }, null, { key });
}

/** A call that carries out one rule of a port. `id` and `parameters` must say all that `change` depends on. */
export function rule<Value>(
  id: string,
  { kind, unit }: Port<unknown>,
  parameters: unknown,
  change: (value: Value, frame: Frame) => Value,
): Call {
  const ports: Ports<{ value: Value }> = { value: { kind, unit } };
  return call(
    { id, inputs: ports, outputs: ports, run: (_, { value }, frame) => ({ value: change(value, frame) }) },
    parameters,
  );
}

/** The name of a layer that holds what one port of the latest call of this name read, or wrote. */
export function tap(name: string, side: 'inputs' | 'outputs', port: string): string {
  return `${name} ${side} ${port}`;
}

/** Wires calls together, in order, by the names of their layers. */
export class Graph {
  readonly nodes: Node[] = [];
  private readonly layers: Map<string, Layer> = new Map();

  /** `key` is plain data that changes whenever what all operators are given does. */
  constructor(
    private readonly key: unknown,
    private readonly rules: PortRules,
  ) {}

  add(added: Call): void {
    const layerOf = (port: string): string => added.bind?.[port] ?? port;
    const { inputs, outputs } = added.operator;
    const written = Object.keys(outputs).map(layerOf);
    for (const [port, { isRaw }] of Object.entries(inputs))
      if (!isRaw && !written.includes(layerOf(port))) this.settle(layerOf(port));
    const node = this.append(added);
    for (const [port, wire] of Object.entries(node.wires)) this.write(tap(node.name, 'inputs', port), wire);
    for (const [output, port] of Object.entries(outputs)) {
      const hasLastRules = port.locks || port.symmetry?.finalSeam;
      const pending = hasLastRules ? port : (this.layers.get(layerOf(output))?.pending ?? port);
      this.write(tap(node.name, 'outputs', output), { node, output });
      this.write(layerOf(output), { node, output }, pending);
      for (const rule of this.rules.afterWriting(port)) this.rework(layerOf(output), rule);
    }
  }

  /** The nodes that these layers need. */
  nodesFor<Wanted>(wanted: Ports<Wanted>): Program<Wanted> {
    this.add(
      call({ id: 'result', inputs: wanted, outputs: {} as Ports<Wanted>, isCached: false, run: (_, all) => all }, null),
    );
    const needed = new Set(this.nodes.slice(-1));
    for (const node of needed) for (const wire of Object.values(node.wires)) needed.add(wire.node);
    return this.nodes.filter((node) => needed.has(node));
  }

  private write(name: string, wire: Wire, pending?: Port<unknown>): void {
    this.layers.set(name, { raw: wire, latest: wire, pending });
  }

  private settle(name: string): void {
    const layer = this.layers.get(name);
    if (!layer?.pending) return;
    for (const rule of this.rules.beforeUse(layer.pending)) this.rework(name, rule);
    layer.pending = undefined;
  }

  private rework(name: string, rule: Call): void {
    const node = this.append({ ...rule, bind: { value: name } });
    for (const output of Object.keys(rule.operator.outputs)) {
      if (output === 'value') (this.layers.get(name) as Layer).latest = { node, output };
      else this.write(output, { node, output });
    }
  }

  private append(added: Call): Node {
    const { operator, parameters, bind, name = operator.id, key = parameters } = added;
    const wires: Record<string, Wire> = {};
    for (const [input, port] of Object.entries(operator.inputs)) {
      const wire = this.wireTo(bind?.[input] ?? input, port, name);
      if (wire) wires[input] = wire;
    }
    const sources = Object.entries(wires).map(([input, { node, output }]) => [input, node.outputsKey, output]);
    const inputsKey = fingerprintOf([this.key, operator.id, sources]);
    const node = { ...added, name, wires, inputsKey, outputsKey: fingerprintOf([inputsKey, key]) };
    this.nodes.push(node);
    return node;
  }

  private wireTo(name: string, port: Port<unknown>, reader: string): Wire | undefined {
    const wire = this.layers.get(name)?.[port.isRaw ? 'raw' : 'latest'];
    if (!wire && port.fallback !== undefined) return undefined;
    if (!wire)
      throw new InputError(
        `${reader} reads "${name}", which nothing before it writes.${didYouMean(name, [...this.layers.keys()])}`,
      );
    const written = wire.node.operator.outputs[wire.output];
    const typeOf = ({ kind, unit }: Port<unknown>): string => `${kind} ${unit ? `in ${unit}` : 'with no unit'}`;
    if (typeOf(written) !== typeOf(port))
      throw new InputError(
        `${reader} reads "${name}" as ${typeOf(port)}, but ${wire.node.name} writes it as ${typeOf(written)}.`,
      );
    return wire;
  }
}
