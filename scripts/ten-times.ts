// Runs each command at ten times its usual size, on one thread, and prints its CPU time and peak memory.
// `npx tsx scripts/ten-times.ts FOLDER [WORD]` needs 5 GB of disk there; WORD picks the runs whose names have it.
import { mkdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { IS_CAPPED, isInstalled } from './ten-times/command.js';
import { RUNS } from './ten-times/runs.js';

const [folder, word = ''] = process.argv.slice(2);
if (!folder) throw new Error('Give the folder to work in.');
mkdirSync(folder, { recursive: true });
process.chdir(folder);
process.env.VERDURE_CACHE = resolve('cache');
if (!IS_CAPPED) console.log('Memory is not capped, as prlimit is not installed.');

for (const [name, work, program] of RUNS.filter(([name]) => name.includes(word))) {
  const outcome =
    program && !isInstalled(program)
      ? `SKIPPED, as ${program} is not installed`
      : await work().then(
          ({ seconds, megabytes }) => `${Math.round(seconds)} s, ${Math.round(megabytes)} MB`,
          (error) => {
            process.exitCode = 1;
            return `FAILED: ${error.message}`;
          },
        );
  console.log(`${name.padEnd(42)} ${outcome}`);
}
