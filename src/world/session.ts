import { InputError, type RecipePath } from '../core/errors.js';
import type { Host } from '../core/host.js';
import { Pool } from '../core/pool.js';
import type { Warn, WarningCode } from '../core/warnings.js';
import type { Registry } from '../graph/registry.js';
import type { Progress, Runtime } from '../graph/scheduler.js';
import type { LockFile, LockSettings } from '../level/locks/store.js';
import type { SourceMemory } from './plan/source-memory.js';
import { BUILT_IN } from './recipe/built-in.js';

/** How a world is generated. No option but `acceptLocks` changes its samples. */
export interface GenerateOptions {
  /** Worker threads; 1 keeps all work on the calling thread. Default: one a core, at most 8. */
  readonly threads?: number;
  /** Whether stages may reuse earlier results. Default: true. */
  readonly cache?: boolean;
  /** Cancels the work, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  /** Called often, on the calling thread. */
  readonly onProgress?: (progress: Progress) => void;
  /** Called once for each distinct warning. */
  readonly onWarning?: (message: string, code: WarningCode) => void;
  /** Called with each lock's file that is new or has changed. Keep it, and give it back among the recipe's files. */
  readonly onLockFile?: (file: LockFile) => void | Promise<void>;
  /** Lets a lock whose ground cannot be kept take what its recipe gives now. Default: false, which throws. */
  readonly acceptLocks?: boolean;
}

/** What a generation runs with. */
export interface Session extends Runtime {
  readonly registry: Registry;
  readonly memory?: SourceMemory;
  readonly locks?: LockSettings;
}

/** With what the hosts add. */
export type SessionOptions = GenerateOptions & {
  readonly locks?: LockSettings;
  readonly registry?: Registry;
  /** The file and line of a key of the recipe. */
  readonly locate?: (path: RecipePath) => string;
};

const MAX_THREADS = 256;

/** Runs `work` with worker threads, and stops them afterwards. */
export async function withSession<Result>(
  host: Host,
  options: SessionOptions,
  work: (session: Session) => Promise<Result>,
): Promise<Result> {
  const { threads = Math.min(host.cores, 8), cache = true, registry = BUILT_IN, signal, onWarning } = options;
  if (!Number.isInteger(threads) || threads < 1 || threads > MAX_THREADS)
    throw new InputError(`threads must be a whole number from 1 to ${MAX_THREADS}, but is ${threads}`);
  signal?.throwIfAborted();
  // A plug-in that was given as a function cannot reach another thread.
  const pool = new Pool(host, registry.plugins.every(({ url }) => url) ? threads : 1);
  const warned = new Set<string>();
  const warn: Warn = (given, code = 'other', recipePath) => {
    const message = recipePath && options.locate ? `${options.locate(recipePath)}: ${given}` : given;
    if (!warned.has(message)) onWarning?.(message, code);
    warned.add(message);
  };
  const locks = { store: options.onLockFile, accepts: options.acceptLocks, ...options.locks };
  try {
    return await work({ host, pool, registry, cache, signal, locks, warn, report: options.onProgress ?? (() => {}) });
  } catch (error) {
    // A plug-in may have passed the signal's reason on as a failure of its own.
    signal?.throwIfAborted();
    throw error;
  } finally {
    await pool.close();
  }
}
