// Runs each command at ten times its usual size, on one thread, and prints its CPU time and peak memory.
// `npx tsx scripts/ten-times.ts FOLDER [WORD]` needs 3 GB of disk there; WORD picks the runs whose names have it.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { encode } from 'fast-png';

const CLI = fileURLToPath(new URL('../bin/verdure.cjs', import.meta.url));
const PRINT_USAGE = 'data:text/javascript,process.on("exit",()=>console.log(JSON.stringify(process.resourceUsage())))';
const CAP = spawnSync('prlimit', ['--version']).status === 0 ? ['prlimit', `--data=${3 * 2 ** 30}`] : [];
/** Ten times the samples of a one-second SRTM tile, and of a three-second one. */
const [FINE, COARSE] = [11_387, 3798];

const [folder, word = ''] = process.argv.slice(2);
mkdirSync(folder, { recursive: true });
process.chdir(folder);

function ridges(side: number): string {
  const name = `ridges_${side}x${side}.r16`;
  const across = Float32Array.from({ length: side }, (_, x) => Math.abs(Math.sin(x / 47) + 0.3 * Math.sin(x / 7.3)));
  for (let y = existsSync(name) ? side : 0; y < side; y++) {
    const shift = Math.round(40 + 40 * Math.sin(y / 61));
    appendFileSync(
      name,
      new Uint16Array(side).map((_, x) => 9000 + 20_000 * across[(x + shift) % side] * (0.5 + across[y] / 2)),
    );
  }
  return name;
}

function recipe(name: string, keys: object): string {
  writeFileSync(
    `${name}.json`,
    JSON.stringify({ simulation: 257, resolution: 513, scatter: { enabled: false }, ...keys }),
  );
  return `build ${name}.json --out ${name} --threads 1 --no-cache`;
}

function place(index: number): number[] {
  return [0.618, 0.755].map((step) => Math.round(2000 + 4000 * ((index * step) % 1)));
}

function many<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

const data = new Uint8Array(256 * 256 * 3).map((_, i) => [129, Math.floor(i / 3 / 256), 0][i % 3]);
const tile = encode({ width: 256, height: 256, channels: 3, data });
const tiles = createServer((_, response) => response.end(tile)).listen(0, '127.0.0.1');
await once(tiles, 'listening');
const url = `http://127.0.0.1:${(tiles.address() as AddressInfo).port}/{z}/{x}/{y}.png`;
writeFileSync(
  'bouquet.json',
  JSON.stringify({ kind: 'flower', genes: { petals: { count: 100 }, inflorescence: { count: 100 } } }),
);

/** A name, a command line, and for a server what it says once its work is done. */
const RUNS: [string, () => string, string?][] = [
  ['convert, 130 million samples', () => `convert ${ridges(FINE)} fine.tif --cell-size 30 --height-range 0,4000`],
  ['inspect, the same', () => 'inspect fine.tif'],
  ['convert, the same to PNG', () => 'convert fine.tif fine.png'],
  [
    'fetch, 3241²',
    () => `fetch --url ${url} --centre 47,11 --size 60km --resolution 3241 --no-cache --out fetched.tif`,
  ],
  ['plant grow, ten thousand petals', () => 'plant grow bouquet.json --out bouquet.glb'],
  ['learn sample, 3241²', () => 'learn sample --resolution 3241 --out sampled.tif --preview sampled.png'],
  [
    'learn train, 14 million cells',
    () => `learn train ${ridges(COARSE)} --input-cell 90 --width 16 --steps 4 --threads 1 --out ${Date.now()}.model`,
  ],
  ['learn evaluate, 5000 maps', () => 'learn evaluate --maps 5000 --pairs 100000'],
  ['culture simulate, 481 frames', () => 'culture simulate --out dish --size 256 --hours 1920'],
  ['culture frames, the same', () => 'culture frames dish --out frames --samples 128 --threads 1'],
  ['culture serve, the same', () => 'culture serve dish --samples 128 --port 0', 'frame 480:'],
  [
    'build, 200 strokes',
    () =>
      recipe('strokes', {
        strokes: many(200, (index) => ({ brush: 'path', radius: 150, points: [place(index), place(index + 5)] })),
      }),
  ],
  [
    'build, 50 sites and their roads',
    () =>
      recipe('level', {
        base: { shape: 'none', height: 200 },
        sites: [{ name: 'village', count: 50 }],
        roads: [{ between: ['village'] }],
      }),
  ],
  ['build, 7.5 million instances', () => recipe('planted', { size: 20_000, scatter: { budget: 7_500_000 } })],
  [
    'build, 6481² for every target',
    () => `${recipe('targets', { resolution: 6481 })} --target unreal,unity,godot,gltf,tiles`,
  ],
];

for (const [name, line, ready] of RUNS.filter(([name]) => name.includes(word))) {
  const [program, ...args] = [...CAP, process.execPath, '--import', PRINT_USAGE, CLI, ...line().split(' ')];
  const child = spawn(program, args);
  let said = '';
  child.stderr.on('data', (more) => {
    said = (said + more).slice(-400);
    if (ready && !child.killed && said.includes(ready)) child.kill();
  });
  const [printed, [status]] = await Promise.all([text(child.stdout), once(child, 'exit')]);
  if (status === 0) {
    const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(printed.trim().split('\n').at(-1) as string);
    console.log(
      `${name.padEnd(36)} ${Math.round((userCPUTime + systemCPUTime) / 1e6)} s, ${Math.round(maxRSS / 1024)} MB`,
    );
  } else {
    console.log(`${name.padEnd(36)} FAILED with status ${status}: ${said}`);
    process.exitCode = 1;
  }
}
tiles.close();
