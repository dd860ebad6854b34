import { fingerprintOf } from '../core/fingerprint.js';
import { ENGINE } from '../core/generated/release.js';
import { seedFor } from '../core/hash.js';
import type { Host } from '../core/host.js';
import { breathe, type Pool } from '../core/pool.js';
import type { Stage, StageContext } from '../core/stage.js';
import type { Registry } from '../graph/registry.js';
import { keep, recall } from './cache.js';
import type { LockSettings } from './locks/keeper.js';
import type { SourceMemory } from './source-memory.js';

/** How far a job has come. */
export interface Progress {
  /** The stage or step under way, to show to a person. Its names may change between releases. */
  readonly step: string;
  /** Of the whole job, from 0 to 1. */
  readonly fraction: number;
  /** In a tiled build: the tiles of this step that are finished, and all of them. */
  readonly tiles?: readonly [number, number];
}

/** What a generation runs with. */
export interface Session {
  readonly host: Host;
  readonly pool: Pool;
  readonly registry: Registry;
  readonly cache: boolean;
  readonly signal?: AbortSignal;
  readonly memory?: SourceMemory;
  readonly locks?: LockSettings;
  /** For a preview that must come at once: it skips work finer than its grid, and runs without a pause. */
  readonly draft?: boolean;
  report(progress: Progress): void;
  warn(message: string): void;
}

export interface StageRecord {
  readonly name: string;
  readonly cached: boolean;
  readonly milliseconds: number;
}

/** Runs stages over named layers. A stage's key hashes its parameters and its inputs' keys, so a change reruns only what follows it. */
export class Pipeline {
  readonly records: StageRecord[] = [];
  private readonly layers: Map<string, { value: unknown; key: string }> = new Map();
  private done: number = 0;

  constructor(
    private readonly frame: Pick<StageContext, 'seed' | 'seaLevel' | 'window' | 'size'>,
    private readonly session: Session,
  ) {}

  /** Adds a layer that no stage writes. `identity` is plain data that changes whenever `value` does. */
  provide(name: string, value: unknown, identity: unknown = value): void {
    this.layers.set(name, { value, key: fingerprintOf(identity) });
  }

  /** The named layers as the latest stages left them. */
  read<Layers>(...names: (keyof Layers & string)[]): Layers {
    return Object.fromEntries(names.map((name) => [name, this.layer(name).value])) as Layers;
  }

  keyOf(name: string): string {
    return this.layer(name).key;
  }

  /** `weight` is the stage's rough share of the whole pass, for progress. */
  async run<Parameters, Reads, Writes>(
    stage: Stage<Parameters, Reads, Writes>,
    parameters: Parameters,
    weight: number,
  ): Promise<Writes> {
    const { host, pool, cache, signal, report, warn, draft } = this.session;
    const progress = async (share: number): Promise<void> => {
      report({ step: stage.name, fraction: this.done + share * weight });
      if (!draft) await breathe();
      signal?.throwIfAborted();
    };
    await progress(0);
    const started = performance.now();
    const key = fingerprintOf([
      ENGINE,
      stage.name,
      this.frame,
      draft ?? false,
      parameters,
      stage.reads.map((name) => this.keyOf(name)),
    ]);
    const cached = cache ? await recall(key, host) : undefined;
    let entry = cached;
    if (!entry) {
      const warnings: string[] = [];
      const inputs = Object.fromEntries(stage.reads.map((name) => [name, this.layer(name).value])) as Reads;
      const context = {
        ...this.frame,
        seed: seedFor(this.frame.seed, stage.name),
        pool,
        draft,
        progress,
        warn: (message: string): void => void warnings.push(message),
      };
      entry = { layers: (await stage.run(parameters, inputs, context)) as Record<string, unknown>, warnings };
      if (cache) await keep(key, entry, host);
    }
    for (const message of entry.warnings) warn(message);
    for (const name of stage.writes) this.layers.set(name, { value: entry.layers[name], key: `${key}/${name}` });
    this.records.push({
      name: stage.name,
      cached: cached !== undefined,
      milliseconds: Math.round(performance.now() - started),
    });
    this.done += weight;
    return entry.layers as Writes;
  }

  private layer(name: string): { value: unknown; key: string } {
    const layer = this.layers.get(name);
    if (!layer) throw new Error(`No stage has written the layer "${name}" yet.`);
    return layer;
  }
}
