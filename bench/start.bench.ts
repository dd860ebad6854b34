import { spawnSync } from 'node:child_process';
import { CLI } from './command.js';
import { type Benchmark, medianTimes } from './measure.js';

function node(...args: string[]): void {
  const { status, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
  if (status !== 0) throw new Error(stderr);
}

export const run: Benchmark = async (report): Promise<void> => {
  const [empty, help] = await medianTimes([(): void => node('-e', ''), (): void => node(CLI, '--help')], 21);
  const detail = `${help.toFixed(0)} against ${empty.toFixed(0)} ms`;
  report({ name: 'verdure --help, in empty Node starts', value: help / empty, unit: 'x', atMost: 2, detail });
};
