import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { encode } from 'fast-png';
import { afterAll, expect, onTestFinished } from 'vitest';
import { ROOT } from '../support/programs.js';

export interface Outcome {
  status: number;
  stdout: string;
  stderr: string;
  /** Of CPU. */
  seconds: number;
  /** The process's peak so far. */
  megabytes: number;
}

/** Runs command lines in turn, in one process with a heap of 256 MB. `root` is the package to run. */
export async function runCommands(commands: string[][], cwd: string, root = ROOT): Promise<Outcome[]> {
  const own = mkdtempSync(join(tmpdir(), 'verdure-commands-'));
  const resultFile = join(own, 'results.json');
  const runner = join(ROOT, 'test/hardening/command-runner.mjs');
  const env = { ...process.env, VERDURE_CACHE: join(cwd, '.cache') };
  const child = spawn(process.execPath, ['--max-old-space-size=256', '--single-threaded-gc', runner], { cwd, env });
  child.stdin.end(JSON.stringify({ main: pathToFileURL(join(root, 'dist/cli/main.js')), commands, resultFile }));
  try {
    const [said, [status]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
    expect(status, said).toBe(0);
    return JSON.parse(readFileSync(resultFile, 'utf8'));
  } finally {
    rmSync(own, { recursive: true });
  }
}

export function expectDone({ status, stderr }: Outcome) {
  expect(status, stderr).toBe(0);
}

export function expectRefusal({ status, stdout, stderr }: Outcome, cause: RegExp) {
  expect(stderr).toMatch(cause);
  expect(stderr).not.toMatch(/\n\s+at /);
  expect(status).toBe(2);
  // With --json the refusal is the one value printed.
  if (stdout !== '')
    expect(JSON.parse(stdout)).toEqual({
      error: expect.objectContaining({
        code: expect.any(String),
        message: stderr.slice(stderr.lastIndexOf('error: ') + 7).trimEnd(),
      }),
    });
}

/** Starts one of the command's servers on loopback until the test ends, and gives what it printed. */
export async function startServer(args: string[], cwd: string, root = ROOT) {
  const child = spawn(process.execPath, [join(root, 'bin/verdure.cjs'), ...args, '--port', '0', '--json'], { cwd });
  const [said, ended] = [text(child.stderr), once(child, 'exit')];
  onTestFinished(async () => void (child.kill() && (await ended)));
  for await (const line of createInterface(child.stdout)) return JSON.parse(line);
  throw new Error(await said);
}

/** The template of a tile server on loopback, whose Earth is a slope. Call it outside a test. */
export async function tileServer() {
  const data = new Uint8Array(256 * 256 * 3).map((_, i) => [129, Math.floor(i / 3 / 256), 0][i % 3]);
  const tile = encode({ width: 256, height: 256, channels: 3, data });
  const server = createServer((_, response) => response.setHeader('Connection', 'close').end(tile));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  afterAll(() => server.close());
  return `http://127.0.0.1:${server.address().port}/{z}/{x}/{y}.png`;
}

/** A digest of each file under a folder, the cache aside. Large ones are told by their length. */
export function contentsOf(folder: string) {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => !name.startsWith('.cache'));
  const digestOf = (path) => {
    const status = statSync(path);
    if (status.isDirectory()) return 'a folder';
    return status.size > 4e6 ? status.size : createHash('sha256').update(readFileSync(path)).digest('hex');
  };
  return Object.fromEntries(names.sort().map((name) => [name.replaceAll('\\', '/'), digestOf(join(folder, name))]));
}

const off = { enabled: false };
export const TINY_WORLD = {
  size: [2000, 500],
  simulation: 65,
  resolution: 33,
  base: { type: 'patch', height: 90, falloff: 400 },
  refine: off,
  erosion: off,
  scatter: off,
};

/** Installs the built package in another folder, with this checkout's packages, and gives that folder. */
export function installedIn(root: string) {
  const filter = (path) => !/\.(map|d\.ts)$/.test(path);
  for (const name of ['package.json', 'bin', 'dist', 'assets'])
    cpSync(join(ROOT, name), join(root, name), { recursive: true, filter });
  symlinkSync(join(ROOT, 'node_modules'), join(root, 'node_modules'), 'junction');
  return root;
}
