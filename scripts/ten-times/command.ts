// One `verdure` command under the memory cap, and what it cost.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

export interface Cost {
  /** Of CPU time, without that of the programs that it starts. */
  readonly seconds: number;
  readonly megabytes: number;
  readonly printed: string;
}

export interface Running {
  /** Rejects if the command fails. */
  readonly ended: Promise<Cost>;
  readonly stdout: Readable;
  /** Waits for these words on standard error. */
  says(words: string): Promise<void>;
  stop(): Promise<Cost>;
}

const CLI = fileURLToPath(new URL('../../bin/verdure.cjs', import.meta.url));
const PRINT_USAGE = 'data:text/javascript,process.on("exit",()=>console.log(JSON.stringify(process.resourceUsage())))';
const CAP = isInstalled('prlimit') ? ['prlimit', `--data=${3 * 2 ** 30}`] : [];

export const IS_CAPPED: boolean = CAP.length > 0;

export function isInstalled(program: string): boolean {
  return spawnSync(program, ['--version']).status === 0;
}

export function heardOn(stream: Readable, words: string): Promise<void> {
  let said = '';
  return new Promise((succeed, fail) => {
    stream.on('close', () => fail(new Error(`it ended without saying "${words}": ${said}`)));
    stream.on('data', (more) => {
      if ((said + more).includes(words)) succeed();
      said = (said + more).slice(-400);
    });
  });
}

/** `line` is split at spaces, and `words` follow it as they are. */
export function start(line: string, ...words: string[]): Running {
  const [program, ...args] = [...CAP, process.execPath, '--import', PRINT_USAGE, CLI, ...line.split(' '), ...words];
  const child = spawn(program, args);
  let said = '';
  child.stderr.on('data', (more) => {
    said = (said + more).slice(-400);
  });
  const ended = Promise.all([text(child.stdout), once(child, 'close')]).then(([output, [status, signal]]): Cost => {
    if (status !== 0) throw new Error(`it ended with ${signal ?? `status ${status}`}: ${said}`);
    const lines = output.trim().split('\n');
    const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(lines.pop() as string);
    return { seconds: (userCPUTime + systemCPUTime) / 1e6, megabytes: maxRSS / 1024, printed: lines.join('\n') };
  });
  // A server may fail before anything waits for its end.
  ended.catch(() => undefined);
  return {
    ended,
    stdout: child.stdout,
    says: (words) => heardOn(child.stderr, words),
    stop(): Promise<Cost> {
      child.kill();
      return ended;
    },
  };
}

export function run(line: string, ...words: string[]): Promise<Cost> {
  return start(line, ...words).ended;
}
