import { inBands, withBands } from '../core/bands.js';
import type { Box } from '../core/geometry.js';
import type { Grid } from '../core/grid.js';
import { seedFor } from '../core/hash.js';
import type { Host } from '../core/host.js';
import { breathe, type Job, Pool } from '../core/pool.js';
import { type Warn, type Warning, warningInto } from '../core/warnings.js';
import { type CacheEntry, keep, recall } from './cache.js';
import type { Node, Program, Values } from './graph.js';
import type { Frame, Operator } from './operator.js';
import type { Field, Port } from './ports.js';

/** How far a job has come. */
export interface Progress {
  /** The stage or step under way, to show to a person. Its names may change between releases. */
  readonly step: string;
  /** Of the whole job, from 0 to 1. */
  readonly fraction: number;
  /** In a tiled build: the tiles of this step that are finished, and all of them. */
  readonly tiles?: readonly [number, number];
}

/** What a graph runs with. */
export interface Runtime {
  readonly host: Host;
  readonly pool: Pool;
  readonly cache: boolean;
  readonly signal?: AbortSignal;
  /** For a preview that must come at once: it skips work finer than its grid, and runs without a pause. */
  readonly draft?: boolean;
  report(progress: Progress): void;
  readonly warn: Warn;
}

export interface StageRecord {
  readonly name: string;
  readonly cached: boolean;
  readonly milliseconds: number;
}

type Outcome<Result> = { result: Result; stages: StageRecord[] };

export interface OperatorRequest<Parameters, Inputs> {
  readonly parameters: Parameters;
  readonly inputs: Inputs;
  readonly frame: Frame & Pick<Runtime, 'draft'>;
}

/** What a worker needs to run an operator whose parameters are plain data. */
export function jobOf<Parameters, Inputs, Outputs>(
  operator: Operator<Parameters, Inputs, Outputs>,
): Job<OperatorRequest<Parameters, Inputs>, CacheEntry> {
  return {
    name: `operator ${operator.id}`,
    async run({ parameters, inputs, frame }, codecs): Promise<CacheEntry> {
      const warnings: Warning[] = [];
      const own = { pool: new Pool({ codecs } as Host, 1), inBands, warn: warningInto(warnings) };
      const context = { ...frame, ...own, progress: async () => {} };
      return { layers: (await operator.run(parameters, inputs, context)) as Values, warnings };
    },
  };
}

/** Tells each field of an output its place and its unit. */
function placed(value: unknown, { kind, unit }: Port<unknown>, box: Box): unknown {
  const place = (grid: Grid): Field => ({ ...grid, box, unit });
  if (kind === 'fields')
    return Object.fromEntries(Object.entries(value as Record<string, Grid>).map(([name, grid]) => [name, place(grid)]));
  return kind === 'field' && value ? place(value as Grid) : value;
}

/** Runs each node as soon as its inputs are there, unless the cache has its outputs. Gives the last node's. */
export function runGraph<Result>(nodes: Program<Result>, frame: Frame, runtime: Runtime): Promise<Outcome<Result>> {
  return withBands(runtime.pool, frame.window, () => runNodes(nodes, frame, runtime));
}

async function runNodes<Result>(nodes: Program<Result>, frame: Frame, runtime: Runtime): Promise<Outcome<Result>> {
  const { host, pool, cache, signal, draft, report, warn } = runtime;
  const runs = new Map<Node, Promise<CacheEntry>>();
  const [records, shares] = [new Map<Node, StageRecord>(), new Map<Node, number>()];
  const writes: Promise<void>[] = [];
  /** The nodes under way on this thread. */
  let busy = 0;
  const failure = new AbortController();
  const stop = signal ? AbortSignal.any([signal, failure.signal]) : failure.signal;
  const computed = new Set<Node>();
  /** The nodes that have yet to take their inputs. */
  const waiting = new Set(nodes);

  const advance = (node: Node, share: number): void => {
    stop.throwIfAborted();
    shares.set(node, Math.max(shares.get(node) ?? 0, share * (node.weight ?? 0)));
    report({ step: node.name, fraction: nodes.reduce((sum, each) => sum + (shares.get(each) ?? 0), 0) });
  };
  const compute = async (node: Node, inputs: Values): Promise<CacheEntry> => {
    const { operator, parameters, job } = node;
    const own = { ...frame, seed: seedFor(frame.seed, operator.id), draft };
    // A worker costs a copy and a cold start, so it pays only while this thread has other work.
    if (job && pool.threads > 1 && busy > 0)
      return pool.run(job, { parameters, inputs: pool.share(inputs), frame: own } as never);
    const warnings: Warning[] = [];
    const progress = async (share: number): Promise<void> => {
      advance(node, share);
      if (!draft) await breathe();
      stop.throwIfAborted();
    };
    const inputsKey = cache ? node.inputsKey : undefined;
    const context = { ...own, pool, inBands, inputsKey, progress, warn: warningInto(warnings) };
    busy++;
    try {
      // The pause also lets the nodes that became ready with this one leave for their threads.
      if (operator.isCached !== false) await progress(0);
      return { layers: await operator.run(parameters, inputs, context), warnings };
    } finally {
      busy--;
    }
  };
  /** Lets go of each layer that no other node waits for, since one field of a large grid takes 64 MB. */
  const takeInputs = async (node: Node): Promise<Values> => {
    const wires = Object.entries(node.wires);
    const sources = await Promise.all(wires.map(([, wire]) => runs.get(wire.node) as Promise<CacheEntry>));
    const inputs: Values = {};
    for (const [name, { fallback }] of Object.entries(node.operator.inputs)) inputs[name] = fallback;
    for (const [index, [name, { output }]] of wires.entries()) inputs[name] = sources[index].layers[output];
    waiting.delete(node);
    const wanted = [...waiting].flatMap((other) => Object.values(other.wires));
    for (const [index, [, { node: source, output }]] of wires.entries())
      if (!wanted.some((wire) => wire.node === source && wire.output === output))
        sources[index].layers[output] = undefined;
    return inputs;
  };
  const run = async (node: Node): Promise<CacheEntry> => {
    const { operator, wires, outputsKey, job } = node;
    const isStage = operator.isCached !== false;
    const inputs = await takeInputs(node);
    // With a new input a job is hardly in the cache, and by the time that it knew, this thread would be too busy to send it.
    const isNew = job && Object.values(wires).some((wire) => computed.has(wire.node));
    const kept = cache && isStage && !isNew ? await recall(outputsKey, host) : undefined;
    if (isStage && !kept) computed.add(node);
    const started = performance.now();
    if (kept) advance(node, 0);
    const entry = kept ?? (await compute(node, inputs));
    if (cache && isStage && !kept) writes.push(keep(outputsKey, entry, host));
    const milliseconds = Math.round(performance.now() - started);
    if (isStage) records.set(node, { name: node.name, cached: Boolean(kept), milliseconds });
    shares.set(node, node.weight ?? 0);
    const layers = { ...entry.layers };
    for (const [name, port] of Object.entries(operator.outputs))
      layers[name] = placed(layers[name], port, [0, 0, ...frame.size]);
    return { ...entry, layers };
  };

  for (const node of nodes) {
    const running = run(node);
    running.catch((error) => failure.abort(error));
    runs.set(node, running);
  }
  // Warnings come in the graph's order, whichever node finishes first.
  let last: CacheEntry | undefined;
  try {
    for (const running of runs.values()) {
      last = await running;
      for (const { message, code, recipePath } of last.warnings) warn(message, code, recipePath);
    }
  } catch (error) {
    // The first cause counts: another operator may have wrapped it in an error of its own.
    failure.abort(error);
    throw stop.reason;
  } finally {
    await Promise.allSettled(runs.values());
    await Promise.all(writes);
  }
  return { result: last?.layers as Result, stages: nodes.flatMap((node) => records.get(node) ?? []) };
}
