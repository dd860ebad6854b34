import { fingerprintOf } from '../core/fingerprint.js';
import { ENGINE } from '../core/generated/release.js';
import type { Job } from '../core/pool.js';
import { keep, recall } from '../graph/cache.js';
import type { Session } from '../world/session.js';

/** Runs a job whose result follows from its request alone, unless the cache has that result. */
export async function runCached<Request, Result>(
  job: Job<Request, Result>,
  request: Request,
  { pool, host, cache }: Session,
  isBackground: boolean = false,
): Promise<Result> {
  const key = fingerprintOf([ENGINE, job.name, request]);
  const kept = cache ? await recall(key, host) : undefined;
  if (kept) return kept.layers.result as Result;
  const result = await pool.run(job, request, isBackground);
  if (cache) await keep(key, { layers: { result }, warnings: [] }, host);
  return result;
}
