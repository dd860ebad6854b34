import type { Command } from 'commander';
import { numberFrom, printJson, redisOption } from './terminal.js';

export function addWorkerCommand(program: Command): void {
  program
    .command('worker')
    .description('make tiles for builds that use --redis')
    .addOption(redisOption("the farm's Redis").makeOptionMandatory())
    .option('--threads <n>', 'tiles at a time (default: one a core)', numberFrom(1, 256, 'whole'))
    .option('--json', 'print its release and threads as JSON, once it has joined')
    .addHelpText('after', '\nExample:\n  verdure worker --redis redis://farm.local:6379 --threads 8')
    .action(async ({ redis, threads, json }: { redis: string; threads?: number; json?: boolean }) => {
      const [{ runWorker }, { tuneV8 }, { availableParallelism }] = await Promise.all([
        import('../cluster/worker.js'),
        import('../node/tune-v8.js'),
        import('node:os'),
      ]);
      tuneV8();
      const stop = new AbortController();
      for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => stop.abort());
      await runWorker(redis, {
        threads: threads ?? Math.min(availableParallelism(), 256),
        signal: stop.signal,
        log: console.error,
        onJoin: json ? printJson : undefined,
      });
    });
}
