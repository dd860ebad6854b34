// A build's estimate over what the command then takes, on one thread. None of these builds was used to fit it.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type BuildOptions, build, type Estimate } from '../src/entries/node.js';
import { CLI } from './command.js';
import type { Benchmark } from './measure.js';

type Case = readonly [preset: string, options: Pick<BuildOptions, 'set' | 'tile' | 'targets'>];

const CASES: readonly Case[] = [
  ['desert', {}],
  ['tropics', { set: ['resolution=6145'], tile: 2048 }],
  ['valley', { set: ['resolution=2049'], targets: ['unity', 'gltf'] }],
  ['alpine', { set: ['simulation=2049', 'scatter.enabled=false', 'output.masks=[wetness]'] }],
  ['tropics', { set: ['resolution=3073', 'simulation=513'], tile: 1024, targets: ['unreal', 'tiles'] }],
];
const PRINT_USAGE = 'data:text/javascript,process.on("exit",()=>console.log(JSON.stringify(process.resourceUsage())))';

function estimateOf([preset, options]: Case, out: string): Promise<Estimate> {
  const stop = new AbortController();
  return new Promise<Estimate>((resolve, reject) => {
    let found: Estimate | undefined;
    const onEstimate = (estimate: Estimate): void => {
      found = estimate;
      stop.abort();
    };
    build(preset, { ...options, out, threads: 1, signal: stop.signal, onEstimate }).catch((error) =>
      found ? resolve(found) : reject(error),
    );
  });
}

function flagsOf([, { set = [], tile, targets }]: Case): string[] {
  return [
    ...set.flatMap((change) => ['--set', change]),
    ...(tile ? ['--tile', `${tile}`] : []),
    ...(targets ? ['--target', targets.join()] : []),
  ];
}

export const run: Benchmark = async (report): Promise<void> => {
  for (const each of CASES) {
    const out = mkdtempSync(join(tmpdir(), 'verdure-bench-'));
    const estimate = await estimateOf(each, out);
    const args = ['build', each[0], '--out', out, '--threads', '1', '--no-cache', ...flagsOf(each)];
    const ran = spawnSync(process.execPath, ['--import', PRINT_USAGE, CLI, ...args], { encoding: 'utf8' });
    if (ran.status !== 0) throw new Error(ran.stderr);
    const usage: NodeJS.ResourceUsage = JSON.parse(ran.stdout.trim().split('\n').at(-1) as string);
    const names = readdirSync(out, { recursive: true, encoding: 'utf8' });
    const figures = [
      ['processor time', estimate.seconds, (usage.userCPUTime + usage.systemCPUTime) / 1e6, 's'],
      ['memory', estimate.memoryBytes / 1e6, (1024 * usage.maxRSS) / 1e6, 'MB'],
      [
        'disk',
        estimate.diskBytes / 1e6,
        names.reduce((sum, name) => sum + statSync(join(out, name)).size, 0) / 1e6,
        'MB',
      ],
    ] as const;
    rmSync(out, { recursive: true });
    for (const [what, estimated, real, unit] of figures) {
      const detail = `${estimated.toFixed(0)} and ${real.toFixed(0)} ${unit}; ${flagsOf(each).join(' ')}`;
      report({ name: `${each[0]}: ${what}`, value: estimated / real, unit: 'x', atLeast: 0.5, atMost: 2, detail });
    }
  }
};
