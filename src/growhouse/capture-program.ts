// Runs the program that takes one picture.
import { spawn } from 'node:child_process';
import { open } from 'node:fs/promises';
import { InputError } from '../core/errors.js';
import { systemCodeOf } from '../node/files.js';

export interface ProgramOptions {
  /** How long one try may take, in milliseconds. */
  readonly timeout: number;
  readonly dpi: number;
  readonly device?: string;
  /** Further arguments for the program. */
  readonly extra: readonly string[];
  /** Another program and its arguments. It writes a picture to the path that replaces {}, or else to standard output. */
  readonly command?: string;
  readonly signal?: AbortSignal;
}

/** Splits a command as a user would expect on any system: at spaces, except within quotes. Backslashes are plain. */
export function wordsOf(command: string): string[] {
  const pattern = /(?:"[^"]*"|'[^']*'|[^\s"'])+/g;
  if (/\S/.test(command.replace(pattern, ''))) throw new InputError('--command has a quote that is not closed');
  const words = (command.match(pattern) ?? []).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
  if (words.length === 0) throw new InputError('--command names no program');
  return words;
}

export function commandOf({ command, device, dpi, extra }: ProgramOptions): string[] {
  if (command !== undefined) return [...wordsOf(command), ...extra];
  const mode = extra.some((word) => word.startsWith('--mode')) ? [] : ['--mode', 'Color'];
  return [
    'scanimage',
    ...(device ? ['--device-name', device] : []),
    '--format=tiff',
    ...mode,
    '--resolution',
    String(dpi),
    ...extra,
  ];
}

/** Runs the program without a shell, and gives what it said on standard error. */
export async function runProgram(
  [program, ...words]: readonly string[],
  path: string,
  { timeout, signal }: ProgramOptions,
): Promise<string> {
  const file = words.some((word) => word.includes('{}')) ? undefined : await open(path, 'w');
  const args = words.map((word) => word.replaceAll('{}', () => path));
  let said = '';
  return new Promise<string>((succeed, fail) => {
    const child = spawn(program, args, {
      stdio: ['ignore', file?.fd ?? 'ignore', 'pipe'],
      timeout: Math.round(timeout),
      signal,
      killSignal: 'SIGKILL',
    });
    child.stderr?.on('data', (text) => {
      said = (said + text).slice(-400);
    });
    const end = (status: number | null): void => {
      const cause = child.killed
        ? `it did not finish within ${timeout / 1000} s`
        : said.trim().split('\n').at(-1) || `it ended with status ${status}`;
      if (status === 0) succeed(said.trim());
      else fail(new Error(cause));
    };
    child.on('error', (error) => {
      const hint = program === 'scanimage' ? '; install SANE (sane-utils), or name another program with --command' : '';
      fail(
        ['ENOENT', 'EACCES'].includes(systemCodeOf(error))
          ? new InputError(`${program} could not be started${hint}`)
          : error,
      );
    });
    // A killed program's own children may hold its pipe open for good.
    child.on('close', end).on('exit', (status) => child.killed && end(status));
  }).finally(() => file?.close());
}
