// Every registered operator, the example plug-in's too, must work unchanged under symmetry, locks, tiles and threads.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode } from 'fast-png';
import { beforeAll, describe, expect, test } from 'vitest';
import { toJson } from '../../src/core/plain-data.js';
import { sizeOf } from '../../src/core/window.js';
import { build, generate, loadPlugins } from '../../src/entries/node.js';
import { runGraph } from '../../src/graph/scheduler.js';
import { nodeHost } from '../../src/node/host.js';
import { registryOf } from '../../src/plugins/registry.js';
import { openLocks } from '../../src/world/locks/locked.js';
import { graphOf } from '../../src/world/pipeline.js';
import { planWorld } from '../../src/world/plan/plan.js';
import { parseRecipe } from '../../src/world/recipe/text.js';
import { withSession } from '../../src/world/session.js';
import { runWorldPass } from '../../src/world/world-pass.js';
import { pngOf, scanOf } from '../culture/support.js';
import { ROOT, scratchFolder } from '../support/programs.js';
import { sameBytes } from '../support/worlds.js';
import { digestsOf, MARKERS } from '../tiling/support.js';
import { HILL } from '../world/window-digest.js';

const folder = scratchFolder();
const at = (...names: string[]) => join(folder, ...names);
writeFileSync(at('hill.asc'), HILL);
writeFileSync(at('dish.png'), pngOf(scanOf({ colonies: [[-0.3, 0.1, 0.3]] })));

const plugins = await loadPlugins([join(ROOT, 'examples/plugin/plugin.mjs')]);
const { sources, steps, masks, targets } = registryOf(plugins);

/** Parameters for the operators whose defaults need a file, or would not show on so small a map. */
const PARAMETERS = {
  file: { path: at('hill.asc') },
  culture: { path: at('dish.png') },
  learned: { scale: 0.1, meanHeight: 0 },
  flat: { height: 10 },
  curve: {
    points: [
      [200, 300],
      [500, 800],
      [300, 1100],
    ],
    height: 40,
  },
  polygon: {
    points: [
      [200, 300],
      [600, 500],
      [300, 1000],
    ],
    height: 40,
  },
  atoll: { radius: 400, width: 200 },
};
const STEP_PARAMETERS = { formula: { height: 'height + 3 * noise(200) + slope / 10' }, stamps: { sizes: [60, 200] } };
const SIDE = 1280;
const LOCK = { at: [300, 500], size: [160, 160] };
const LEVEL = {
  size: SIDE,
  simulation: 65,
  resolution: 129,
  symmetry: { kind: 'mirrored' },
  scatter: { enabled: false },
};
const layerOf = ({ id }) => ({ type: id, opacity: 0.3, ...PARAMETERS[id] });
const stepOf = ({ id }) => ({ op: id, ...STEP_PARAMETERS[id] });

const ALL = { base: [{ type: 'noise' }, ...sources.map(layerOf)], steps: steps.map(stepOf) };

function mirrored(values, columns: number) {
  return values.map((_, i) => values[i + columns - 1 - 2 * (i % columns)]);
}

describe('sources and steps', () => {
  let plain: Float32Array;
  const make = (keys) => generate({ ...LEVEL, ...keys }, { threads: 1, cache: false, plugins });
  const heightsOf = (world, [x, y] = [0, 0], [width, height] = [SIDE, SIDE]) =>
    world.window({ x, y, width, height, spacing: 10 }).heights;

  test.each([
    ...sources.map((source) => [source.id, { base: [{ type: 'noise' }, layerOf(source)] }]),
    ...steps.map((step) => [step.id, { steps: [stepOf(step)] }]),
  ])('%s is symmetric, and is the same in any window', async (_, keys) => {
    const world = await make(keys);
    const heights = heightsOf(world);
    plain ??= heightsOf(await make({}));
    expect(sameBytes(heights, plain)).toBe(false);
    expect(sameBytes(heights, mirrored(heights, 129))).toBe(true);
    expect(sameBytes(heightsOf(world, [0, 0], [SIDE, 630]), heights.subarray(65 * 129))).toBe(true);
  });

  test('a lock keeps what all of them made, for each player', async () => {
    const [old, world] = [await make({ ...ALL, seed: 2 }), await make({ ...ALL, locks: [{ ...LOCK, seed: 2 }] })];
    expect(sameBytes(heightsOf(old), heightsOf(world))).toBe(false);
    for (const corner of [LOCK.at, [SIDE - LOCK.at[0] - LOCK.size[0], LOCK.at[1]]])
      expect(sameBytes(heightsOf(world, corner, LOCK.size), heightsOf(old, corner, LOCK.size))).toBe(true);
  });

  test('no step is applied twice round a lock', async () => {
    const changeByLock = async (keys) => {
      const [free, locked] = [
        heightsOf(await make(keys)),
        heightsOf(await make({ ...keys, locks: [{ ...LOCK, seed: 1 }] })),
      ];
      return Math.max(...free.map((height, i) => Math.abs(height - locked[i])));
    };
    // A lock to an unchanged recipe moves the ground round it by centimetres, and a terrace's riser steepens that.
    expect(await changeByLock({ steps: ALL.steps })).toBeLessThan(10 * (await changeByLock({})));
  });
});

describe('a symmetric, locked build with every operator', () => {
  const recipe = {
    ...LEVEL,
    ...ALL,
    locks: [{ ...LOCK, seed: 2 }],
    scatter: MARKERS,
    output: { masks: masks.map(({ id }) => id) },
    targets: { textureSize: 64 },
  };
  const make = (out, options) =>
    build(recipe, { out: at(out), plugins, targets: targets.map(({ id }) => id), ...options });
  const picture = (...path: string[]) => decode(readFileSync(at(...path)));
  let [alone, threaded] = [{}, {}];
  beforeAll(async () => {
    await make('alone', { threads: 1, tile: 64, cache: false });
    await make('threaded', { threads: 2, tile: 64, cache: false });
    await make('whole', { threads: 1, cache: false, targets: [] });
    [alone, threaded] = ['alone', 'threaded'].map((out) => digestsOf(at(out)));
  }, 600_000);
  const filesOf = (digests, prefix: string) =>
    Object.entries(digests).filter(([name]) => name.replaceAll('\\', '/').startsWith(prefix));

  test.each(targets.map(({ id }) => id))('the target %s has the same tiles on any threads', (id) => {
    expect(filesOf(alone, `${id}/`).length).toBeGreaterThan(1);
    expect(filesOf(threaded, `${id}/`)).toEqual(filesOf(alone, `${id}/`));
  });

  test.each(['height', ...masks.map(({ id }) => `masks/${id}`)])(
    '%s has the same samples in tiles and on threads',
    (name) => {
      const { data, width, channels } = picture('whole', `${name}.png`);
      expect(filesOf(threaded, `${name}/`)).toEqual(filesOf(alone, `${name}/`));
      for (const [x, y] of [
        [0, 0],
        [1, 0],
        [0, 1],
        [1, 1],
      ]) {
        const tile = picture('threaded', name, `x${x}_y${y}.png`);
        const rowOf = (row) => [
          ...data.subarray(channels * ((64 * y + row) * width + 64 * x)).subarray(0, channels * tile.width),
        ];
        expect([...tile.data]).toEqual(Array.from({ length: tile.height }, (_, row) => rowOf(row)).flat());
      }
    },
  );
});

test('each stage keeps to its ports: it changes no input, writes plain data, and is symmetric where they say', async () => {
  const line = [
    [500, 600],
    [100, 400],
  ];
  const recipe = parseRecipe({
    ...LEVEL,
    sketch: [
      { paint: 'fault', points: line },
      { paint: 'biome', biome: 'desert', points: line },
    ],
    steps: [{ op: 'terrace', mask: { type: 'patch' } }],
    strokes: [{ brush: 'path', points: line, radius: 100 }],
    rivers: [{ points: line }],
    sites: [{ at: [450, 850] }],
    locks: [{ ...LOCK, seed: 2 }],
    scatter: MARKERS,
  });
  await withSession(nodeHost(), { threads: 1, cache: false }, async (session) => {
    const plan = await planWorld(recipe, session);
    const graph = graphOf(
      plan,
      await openLocks(plan, session, { depth: 0, known: new Map(), spacing: 10 }, runWorldPass),
    );
    const digest = (data) => toJson(data, (bytes) => ({ crc: session.host.codecs.crc32(bytes) }));
    const ruled = {};
    for (const node of graph.nodes) {
      const { run, outputs, id } = node.operator;
      for (const [name, port] of Object.entries(outputs)) if (port.symmetry) ruled[node.bind?.[name] ?? name] ??= port;
      const checked = async (parameters, inputs, context) => {
        const before = digest(inputs);
        const written = await run(parameters, inputs, context);
        expect(digest(inputs) === before, `${id} changes an input`).toBe(true);
        expect(Object.keys(structuredClone(written)).sort(), id).toEqual(Object.keys(outputs).sort());
        return written;
      };
      node.operator = { ...node.operator, run: checked };
    }
    graph.nodesFor(ruled);
    const { seed, seaLevel } = recipe;
    const { result } = await runGraph(
      [...graph.nodes],
      { seed, seaLevel, window: plan.window, size: sizeOf(plan.window) },
      session,
    );
    expect(Object.keys(ruled)).toEqual(expect.arrayContaining(['base', 'eroded', 'precipitation', 'soilDepth']));
    // A lock's blend sways with a noise that is not mirrored, so a blend that is wider than its own needs a fold after it.
    const folded = Object.entries(ruled).filter(
      ([, { locks, symmetry }]) => symmetry.finalSeam || !(locks?.widening > 1),
    );
    for (const [name, { kind }] of folded)
      for (const { data, columns } of kind === 'fields' ? Object.values(result[name]) : [result[name]])
        expect(sameBytes(data, mirrored(data, columns)), name).toBe(true);
  });
});
