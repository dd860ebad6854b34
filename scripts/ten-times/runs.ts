import { strictEqual } from 'node:assert';
import { type Cost, run, start } from './command.js';
import { dishes, json, many, ridges } from './inputs.js';
import { dropInStudio, editInStudio } from './studio.js';
import { testScanner, withRedis, withTileServer } from './surroundings.js';

/** A name, the work, and any program that it needs. */
type Run = readonly [string, () => Promise<Cost>, string?];

/** Ten times the samples of a one-second SRTM tile, and of a three-second one. */
const [FINE, COARSE] = [11_387, 3798];

/** A name that no earlier run has left behind. */
function fresh(name: string): string {
  return `${name}-${Date.now()}`;
}

function build(name: string, keys: object, ...flags: string[]): Promise<Cost> {
  const recipe = json(name, { simulation: 257, resolution: 513, scatter: { enabled: false }, ...keys });
  return run(`build ${recipe} --out ${name} --threads 1 --no-cache`, ...flags);
}

function place(index: number): number[] {
  return [0.618, 0.755].map((step) => Math.round(2000 + 4000 * ((index * step) % 1)));
}

async function capture(count: number, millimetres: number, flags: string): Promise<Cost> {
  const area = ['-x', millimetres, '-y', millimetres].map((word) => `--arg=${word}`);
  const line = `culture capture ${fresh('scans')} --count ${count} --interval 0.01s --json ${flags}`;
  const cost = await run(line, ...testScanner(), ...area);
  strictEqual(JSON.parse(cost.printed).scans.length, count);
  return cost;
}

export const RUNS: readonly Run[] = [
  ['convert, 130 million samples', () => run(`convert ${ridges(FINE)} fine.tif --cell-size 30 --height-range 0,4000`)],
  ['inspect, the same', () => run('inspect fine.tif')],
  ['convert, the same to PNG', () => run('convert fine.tif fine.png')],
  [
    'fetch, 3241²',
    () =>
      withTileServer((url) =>
        run(`fetch --url ${url} --centre 47,11 --size 60km --resolution 3241 --no-cache --out fetched.tif`),
      ),
  ],
  [
    'plant grow, ten thousand petals',
    () => {
      const dna = json('bouquet', { kind: 'flower', genes: { petals: { count: 100 }, inflorescence: { count: 100 } } });
      return run(`plant grow ${dna} --out bouquet.glb`);
    },
  ],
  ['learn sample, 3241²', () => run('learn sample --resolution 3241 --out sampled.tif --preview sampled.png')],
  [
    'learn train, 14 million cells',
    () => run(`learn train ${ridges(COARSE)} --input-cell 90 --width 16 --steps 4 --threads 1 --out ${fresh('model')}`),
  ],
  [
    'learn sweep, 90 runs on the same',
    () =>
      run(
        `learn sweep ${ridges(COARSE)} --input-cell 90 --width 8 --images 16 --threads 1 --out ${fresh('sweep')}`,
        `--batches=${many(9, (index) => 8 + index)}`,
        `--rates=${many(10, (index) => (1 + index) / 10_000)}`,
      ),
  ],
  ['learn evaluate, 5000 maps', () => run('learn evaluate --maps 5000 --pairs 100000')],
  [
    'culture dishes, 60 in 150 million pixels',
    async () => {
      const cost = await run(`culture dishes ${await dishes(6, 10, 1580)} --json`);
      strictEqual(JSON.parse(cost.printed).length, 60);
      return cost;
    },
  ],
  // The test device now and then hangs as it closes, which the timeout and the next try get over.
  ['culture capture, 23,050 scans', () => capture(23_050, 50, '--dpi 50 --timeout 2s'), 'scanimage'],
  ['culture capture, 150 million pixels', () => capture(2, 259, '--dpi 1200 --timeout 3m'), 'scanimage'],
  ['culture simulate, 481 frames', () => run('culture simulate --out dish --size 256 --hours 1920')],
  ['culture frames, the same', () => run('culture frames dish --out frames --samples 128 --threads 1')],
  [
    'culture serve, the same',
    () => {
      const server = start('culture serve dish --samples 128 --port 0');
      return server.says('frame 480:').then(server.stop);
    },
  ],
  [
    'build, 200 strokes',
    () =>
      build('strokes', {
        strokes: many(200, (index) => ({ brush: 'path', radius: 150, points: [place(index), place(index + 5)] })),
      }),
  ],
  [
    'build, 50 sites and their roads',
    () =>
      build('level', {
        base: { shape: 'none', height: 200 },
        sites: [{ name: 'village', count: 50 }],
        roads: [{ between: ['village'] }],
      }),
  ],
  ['build, 7.5 million instances', () => build('planted', { size: 20_000, scatter: { budget: 7_500_000 } })],
  [
    'build, 6481² for every target',
    () => build('targets', { resolution: 6481 }, '--target=unreal,unity,godot,gltf,tiles'),
  ],
  [
    'worker, 169 tiles of 1024²',
    () =>
      withRedis(async (url) => {
        const worker = start(`worker --redis ${url} --threads 1`);
        try {
          await worker.says('is working');
          await build(fresh('farmed'), { size: 40_000, resolution: 13_313 }, '--tile=1024', `--redis=${url}`);
        } finally {
          await worker.stop();
        }
        return worker.ended;
      }),
    'redis-server',
  ],
  [
    'studio, 200 strokes on 20 km',
    () => {
      const points = (index: number): number[][] =>
        many(40, (step) =>
          place(index).map((at, axis) => Math.round(2.5 * at + (axis ? 400 * Math.sin(step / 5 + index) : 60 * step))),
        );
      const strokes = many(200, (index) => ({ brush: 'path', radius: 150, points: points(index) }));
      return editInStudio(json('sculpted', { size: 20_000, strokes }));
    },
    'chromium',
  ],
  ['studio, 130 million samples in the browser', () => dropInStudio('fine.tif'), 'chromium'],
  ['studio, the same beside a recipe', () => dropInStudio('fine.tif', json(fresh('dropped'), {})), 'chromium'],
];
