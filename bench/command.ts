import { execFileSync, spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const CLI: string = fileURLToPath(new URL('../bin/verdure.cjs', import.meta.url));
const PRINT_PEAK = 'data:text/javascript,process.on("exit",()=>console.log(process.resourceUsage().maxRSS))';

/** Runs the command line from its start to its exit, and gives its peak memory in MB. */
export function buildContinent(out: string, resolution: number, flags: readonly string[]): number {
  const args = [
    'build',
    'continent',
    '--out',
    out,
    '--resolution',
    `${resolution}`,
    '--threads',
    '2',
    '--no-cache',
    ...flags,
  ];
  const { status, stdout, stderr } = spawnSync(process.execPath, ['--import', PRINT_PEAK, CLI, ...args], {
    encoding: 'utf8',
  });
  if (status !== 0) throw new Error(stderr);
  return Number(stdout.trim().split('\n').at(-1)) / 1024;
}

/** The same world through the library's `build()`, in a program of its own. */
export function buildContinentFromCode(out: string, resolution: number): void {
  const entry = new URL('../dist/entries/node.js', import.meta.url);
  const options = { out, set: [`resolution=${resolution}`], threads: 2, cache: false };
  const program = `import(${JSON.stringify(entry)}).then(({ build }) => build('continent', ${JSON.stringify(options)}))`;
  execFileSync(process.execPath, ['--eval', program]);
}
