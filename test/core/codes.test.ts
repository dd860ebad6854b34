import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MessageChannel } from 'node:worker_threads';
import { expose, wrap } from 'comlink';
import { expect, test } from 'vitest';
import { InputError } from '../../src/core/errors.js';
import { Pool } from '../../src/core/pool.js';
import { answer } from '../../src/core/pool-worker.js';
import { generate } from '../../src/entries/node.js';
import { faultIn } from '../../studio/editor/faults.js';
import '../../studio/thrown-errors.js';
import { scratchFolder, verdure } from '../support/programs.js';

const folder = scratchFolder();
const TINY = {
  size: 1000,
  resolution: 65,
  simulation: 65,
  base: { type: 'flat', height: 50 },
  erosion: { enabled: false },
  refine: { enabled: false },
  scatter: { enabled: false },
};
const OUTSIDE = { ...TINY, sketch: [{ paint: 'land', points: [[90_000, 90_000]] }] };
const DETAILS = { code: 'cannot-place', recipePath: ['roads', 2] };
const refuse = () => Promise.reject(new InputError('no way', DETAILS));
const cut = join(folder, 'cut.png');
writeFileSync(cut, Buffer.from('89504e470d0a1a0a0000000d4948', 'hex'));

test.each([
  ['bad-recipe', ['size'], { size: -1 }],
  ['missing-file', ['base', 1, 'path'], { base: [TINY.base, { type: 'file', path: join(folder, 'none.tif') }] }],
  ['missing-file', ['base', 'path'], { base: { type: 'file', path: join(folder, 'none.tif') } }],
  ['damaged-file', ['base', 'mask', 'path'], { base: { ...TINY.base, mask: { type: 'file', path: cut } } }],
  ['bad-recipe', ['sites', 0], { sites: [{ name: 'a.b (c): d', at: [5000, 5000], radius: 20 }] }],
  ['cannot-place', ['sites', 0], { sites: [{ name: 'town', count: 30, radius: 200 }] }],
  ['bad-recipe', ['roads', 0], { roads: [{ name: 'lane', between: ['here', 'there'] }] }],
  ['bad-recipe', ['symmetry'], { size: [1000, 500], symmetry: { kind: 'turned', players: 4 } }],
])('an error has the code %s and the path %j', async (code, recipePath, keys) => {
  await expect(generate({ ...TINY, ...keys }, { threads: 1, cache: false })).rejects.toMatchObject({
    code,
    recipePath,
  });
});

test('a warning keeps its code in the cache', async () => {
  for (const _ of ['made', 'cached']) {
    const said = [];
    await generate(OUTSIDE, { threads: 1, cache: true, onWarning: (...warning) => said.push(warning) });
    expect(said).toContainEqual([expect.stringContaining('outside the map'), 'no-effect']);
  }
});

test('an error keeps its code and path from a worker of the pool', async () => {
  const job = { name: 'refuse', run: refuse };
  const startWorker = () => {
    let hear = (_reply) => {};
    return {
      post: (request) => answer(request, [job], {}, (reply) => hear(structuredClone(reply))),
      listen: (onMessage) => {
        hear = onMessage;
      },
      close: async () => {},
    };
  };
  const error = await new Pool({ startWorker }, 2, true).run(job, null).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error).toMatchObject({ message: 'no way', ...DETAILS });
});

test("an error keeps its code and path from the studio's worker", async () => {
  const { port1, port2 } = new MessageChannel();
  expose({ refuse, crash: () => Promise.reject(new RangeError('too far')) }, port1);
  const remote = wrap(port2);
  await expect(remote.refuse()).rejects.toMatchObject({ name: 'InputError', message: 'no way', ...DETAILS });
  await expect(remote.crash()).rejects.toMatchObject({ name: 'RangeError', message: 'too far' });
  port1.close();
});

test('the editor marks the line of the key, whatever the message says', () => {
  const text = 'seed: 2\nsites:\n  - { name: a, radius: 20 }\n  - { name: b, radius: 20 }\n';
  expect(faultIn(text, { fault: 'seed: not this', faultPath: ['sites', 1] }, '')?.line).toBe(4);
});

test('--json gives the codes of warnings and of a failure', async () => {
  writeFileSync(join(folder, 'world.json'), JSON.stringify(OUTSIDE));
  const build = async (...more) =>
    JSON.parse(
      (await verdure(['build', 'world.json', '--out', 'out', '--threads', '1', '--json', ...more], folder)).stdout,
    );
  const { warnings, warningCodes } = await build();
  expect(warningCodes[warnings.findIndex((text) => text.includes('outside the map'))]).toBe('no-effect');
  expect((await build('--set', 'size=-1')).error).toMatchObject({ code: 'bad-recipe', recipePath: ['size'] });
});
