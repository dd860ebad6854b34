import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { createGrid, mapGrid } from '../../src/core/grid.js';
import { Pool } from '../../src/core/pool.js';
import { windowOver } from '../../src/core/window.js';
import { call, Graph, rule } from '../../src/graph/graph.js';
import { field } from '../../src/graph/ports.js';
import { runGraph } from '../../src/graph/scheduler.js';
import { nodeHost } from '../../src/node/host.js';

const FRAME = { seed: 1, seaLevel: 0, size: [300, 200], window: windowOver([300, 200], 4) };
const NO_RULES = { afterWriting: () => [], beforeUse: () => [] };
const host = { ...nodeHost(), store: undefined };

/** Writes the sum of its parameter and its inputs. */
function adder(id, reads: string[], port = field('m'), pause = async (_context) => {}) {
  return {
    id,
    inputs: Object.fromEntries(reads.map((name) => [name, field('m')])),
    outputs: { [id]: port },
    reach: () => 'point',
    async run(amount, inputs, context) {
      await pause(context);
      return {
        [id]: createGrid(
          2,
          2,
          Object.values(inputs).reduce((sum, { data }) => sum + data[0], amount),
        ),
      };
    },
  };
}

function run(calls, wanted: string[], { key = randomUUID(), rules = NO_RULES, ...runtime } = {}) {
  const graph = new Graph(key, rules);
  for (const each of calls) graph.add(each);
  const nodes = graph.nodesFor(Object.fromEntries(wanted.map((name) => [name, field('m')])));
  return runGraph(nodes, FRAME, { host, pool: new Pool(host, 1), cache: true, report() {}, warn() {}, ...runtime });
}

function gate() {
  let open = () => {};
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

test('a change reruns only the nodes that read from it, and a node that nothing reads never runs', async () => {
  const key = randomUUID();
  const ran = async (a, b) => {
    const calls = [adder('a', []), adder('b', []), adder('c', ['a']), adder('d', ['b', 'c']), adder('unread', ['a'])];
    const { result, stages } = await run(
      calls.map((operator, i) => call(operator, [a, b][i] ?? 0)),
      ['d'],
      { key },
    );
    expect(result.d).toMatchObject({ data: new Float32Array(4).fill(a + b), unit: 'm', box: [0, 0, 300, 200] });
    return stages.flatMap(({ name, cached }) => (cached ? [] : name)).join('');
  };
  expect([await ran(1, 2), await ran(1, 2), await ran(1, 3), await ran(2, 3)]).toEqual(['abcd', '', 'bd', 'acd']);
});

test('independent nodes run side by side, and their warnings keep the order of the graph', async () => {
  const { open, opened } = gate();
  const warnings = [];
  const first = adder('a', [], field('m'), ({ warn }) => opened.then(() => warn('first')));
  const second = adder('b', [], field('m'), async ({ warn }) => open(warn('second')));
  await run([call(first, 0), call(second, 0)], ['a', 'b'], { warn: (message) => warnings.push(message) });
  expect(warnings).toEqual(['first', 'second']);
});

test('a node with a job takes a thread only while the calling one is busy', async () => {
  const sent = [];
  const pool = { threads: 2, share: (data) => data };
  const aside = (id, reads) => call(adder(id, reads), 1, { job: { name: id } });
  pool.run = async ({ name }) => sent.push(name) && { layers: { [name]: createGrid(2, 2, 1) }, warnings: [] };
  await run([aside('a', []), aside('b', []), aside('c', ['a', 'b'])], ['c'], { pool });
  expect(sent).toEqual(['b']);
});

test('the next node does not wait for the cache to be written, but the graph does', async () => {
  const { open, opened } = gate();
  let written = 0;
  const store = { get: async () => undefined, set: () => opened.then(() => written++) };
  const calls = [
    call(adder('a', []), 0),
    call(
      adder('b', ['a'], field('m'), async () => open()),
      0,
    ),
  ];
  await run(calls, ['b'], { host: { ...host, store } });
  expect(written).toBe(2);
});

test("a port's rules apply after each writing, and once before its first use", async () => {
  const times = (port, factor) => rule('times', port, factor, (grid) => mapGrid(grid, (value) => factor * value));
  const rules = {
    afterWriting: (port) => (port.symmetry ? [times(port, 10)] : []),
    beforeUse: (port) => (port.locks ? [times(port, -1)] : []),
  };
  const ruled = field('m', { symmetry: { seam: 0.1 }, locks: { hint: 'a', widening: 1 } });
  const raw = { ...adder('raw', []), inputs: { a: field('m', { isRaw: true }) } };
  const calls = [call(adder('a', [], ruled), 1), call(raw, 0), call(adder('a', ['a']), 2), call(adder('b', ['a']), 0)];
  const { result } = await run(calls, ['raw', 'a', 'b'], { rules });
  expect([result.raw, result.a, result.b].map(({ data }) => data[0])).toEqual([1, -12, -12]);
});

test('ports that do not agree are refused before anything runs', () => {
  const warm = call(adder('warmth', [], field('°C')), 0);
  expect(() => run([warm, call(adder('b', ['warmth']), 0)], [])).toThrow(
    'b reads "warmth" as field in m, but warmth writes it as field in °C.',
  );
  expect(() => run([warm, call(adder('b', ['warmt']), 0)], [])).toThrow(
    'b reads "warmt", which nothing before it writes. Did you mean "warmth"?',
  );
});

test('a failure stops the nodes beside it, and is the error that is thrown', async () => {
  const endless = adder('a', [], field('m'), async ({ progress }) => {
    for (;;) await progress(0);
  });
  const failing = adder('b', [], field('m'), () => Promise.reject(new Error('broken')));
  await expect(run([call(endless, 0), call(failing, 0)], ['a', 'b'])).rejects.toThrow('broken');
});
