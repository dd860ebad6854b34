import { Pool } from '../../core/pool.js';
import { nodeHost, portOf } from '../../node/host.js';
import { packageUrl } from '../../node/package-url.js';

/** Fewer plots are made sooner than workers start. */
const FEWEST_PLOTS = 16;
/** Each worker takes memory, and beyond these the decoding sets the pace. */
const MOST_THREADS = 4;

/** Workers that load only what a culture's plots need. */
export function plotPool(plots: number, threads?: number): Pool {
  const host = nodeHost();
  const script = packageUrl('dist/bundles/culture-worker.cjs');
  const count = threads ?? (plots < FEWEST_PLOTS ? 1 : Math.min(host.cores, MOST_THREADS));
  return new Pool({ ...host, startWorker: () => portOf(script) }, count);
}
