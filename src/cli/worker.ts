import type { Command } from 'commander';
import { interruption } from './interruption.js';
import { pluginOption, printJson, redisOption, whole } from './terminal.js';

interface WorkerFlags {
  readonly redis: string;
  readonly threads?: number;
  readonly plugin?: readonly string[];
  readonly json?: boolean;
}

export function addWorkerCommand(program: Command): void {
  program
    .command('worker')
    .description('make tiles for builds that use --redis')
    .addOption(redisOption("the farm's Redis").makeOptionMandatory())
    .option('--threads <n>', 'tiles at a time (default: one a core)', whole(1, 256))
    .addOption(pluginOption())
    .option('--json', 'print its release and threads as JSON, once it has joined')
    .addHelpText('after', '\nExample:\n  verdure worker --redis redis://farm.local:6379 --threads 8')
    .action(async ({ redis, threads, json, plugin }: WorkerFlags) => {
      const [{ runWorker }, { tuneV8 }, { availableParallelism }] = await Promise.all([
        import('../cluster/worker.js'),
        import('../node/tune-v8.js'),
        import('node:os'),
      ]);
      tuneV8();
      await runWorker(redis, {
        threads: threads ?? Math.min(availableParallelism(), 256),
        plugins: plugin,
        signal: interruption(),
        log: console.error,
        onJoin: json ? printJson : undefined,
      });
      process.exit(0);
    });
}
