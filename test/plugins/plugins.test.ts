import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { decode } from 'fast-png';
import { beforeAll, describe, expect, it } from 'vitest';
import sample from '../../examples/plugin/plugin.mjs';
import { build, generate, InputError, loadPlugins, parseRecipe } from '../../src/entries/node.js';
import { scratchFolder, verdure } from '../support/programs.js';
import { command, until } from '../tiling/farm-support.js';
import { BARE, digestsOf, EXAMPLE, pluginOf, SAMPLE, SMALL, save } from './support.js';

const folder = scratchFolder();
process.env.VERDURE_CACHE = join(folder, '.cache');
const at = (...names: string[]) => join(folder, ...names);
const text = (...names: string[]) => readFileSync(at(...names), 'utf8');
const picture = (...names: string[]) => decode(readFileSync(at(...names))).data;
const whole = (world) => world.window({ x: 0, y: 0, width: world.size[0], height: world.size[1] }).heights;
const LEVEL = { ...BARE, base: { type: 'level' }, steps: [{ op: 'lift' }], output: { masks: ['grey'] } };

describe('the sample', () => {
  const [recipe, plugins] = [join(EXAMPLE, 'world.yaml'), [join(EXAMPLE, 'plugin.mjs')]];
  const options = { plugins, set: SMALL, targets: ['xyz'], cache: false };

  it('builds from a folder with nothing installed, and its mask and target agree with the ground', async () => {
    cpSync(EXAMPLE, at('own'), { recursive: true });
    const flags = ['--target', 'xyz', '--threads', '2', '--out', 'out', ...SMALL.flatMap((set) => ['--set', set])];
    const { status, stderr, stdout } = verdure(['build', 'world.yaml', '--plugin', 'plugin.mjs', ...flags], at('own'));
    expect(status, stderr).toBe(0);
    expect(stdout).toContain(join('xyz', 'README.md'));
    const { world } = await build(recipe, { ...options, out: at('alone'), threads: 1 });
    expect(digestsOf(at('alone'))).toEqual(digestsOf(at('own/out')));

    const heights = whole(world);
    const tideline = picture('alone/masks/tideline.png');
    expect(Math.max(...tideline)).toBeGreaterThan(30_000);
    for (const [i, height] of heights.entries())
      expect(Math.abs(tideline[i] - 65535 * Math.max(0, 1 - Math.abs(height) / 4))).toBeLessThan(1);
    const points = text('alone/xyz/x0_y0/ground.xyz').trim().split('\n');
    const middle = world.window({ x: 2000, y: 2000, width: 0, height: 0, spacing: 125 }).heights[0];
    expect([points.length, points[16 * 33 + 16]]).toEqual([33 * 33, `2000.00 2000.00 ${middle.toFixed(2)}`]);
    // The mound rises 110 m from a lagoon that is 40 m deep.
    expect(Math.abs(middle - 70)).toBeLessThan(15);
    expect(JSON.parse(text('alone/world.json')).plugins).toEqual([{ name: 'plugin.mjs', digest: expect.any(String) }]);
  });

  it('gives the same samples in tiles, on threads', async () => {
    await build(recipe, { ...options, out: at('tiled'), threads: 2, tile: 16 });
    const [tile, all] = [picture('tiled/masks/tideline/x1_y2.png'), picture('alone/masks/tideline.png')];
    expect([...tile]).toEqual([...tile].map((_, i) => all[(32 + Math.floor(i / 17)) * 65 + 16 + (i % 17)]));
    const lines = (...files: string[]) => new Set(files.flatMap((file) => text(file).split('\n')));
    const parts = ['x0_y0', 'x1_y0', 'x0_y1', 'x1_y1'].map((name) => `tiled/xyz/${name}/ground.xyz`);
    expect(lines(...parts)).toEqual(lines('alone/xyz/x0_y0/ground.xyz'));
  });

  it('is the same world from a path, a URL, a function, a module, or a file as Windows saves it', async () => {
    const windows = save(at('windows.txt'), Buffer.from(`\ufeff${SAMPLE.replaceAll('\n', '\r\n')}`, 'utf16le'));
    const forms = [plugins[0], pathToFileURL(plugins[0]), sample, { default: sample }, windows];
    const worlds = [];
    for (const form of forms) worlds.push(whole(await generate(recipe, { plugins: [form], set: SMALL, threads: 1 })));
    for (const world of worlds) expect(world).toEqual(worlds[0]);
    await build(recipe, { ...options, plugins: [sample], out: at('function'), threads: 2 });
    expect(digestsOf(at('function/xyz'))).toEqual(digestsOf(at('alone/xyz')));
  });

  it('is symmetric under symmetry, and a lock keeps its ground when the recipe changes', async () => {
    const plain = { ...BARE, base: { type: 'atoll', radius: 200, width: 100, depth: 0 }, seaLevel: -50 };
    const steps = [{ op: 'mound', at: [160, 320], radius: 100 }];
    const made = (more) => generate({ ...plain, ...more }, { plugins, threads: 1 });
    const heights = whole(await made({ steps, symmetry: { players: 2, kind: 'turned' } }));
    expect(Math.max(...heights.map((height, i) => Math.abs(height - heights.at(-1 - i))))).toBeLessThan(0.01);
    const locks = [{ at: [100, 260], size: [120, 120], recipe: JSON.stringify({ ...plain, steps }) }];
    const [old, locked, free] = [await made({ steps }), await made({ seed: 9, locks }), await made({ seed: 9 })];
    expect(locked.at(160, 320).height).toBe(old.at(160, 320).height);
    expect(Math.abs(free.at(160, 320).height - old.at(160, 320).height)).toBeGreaterThan(5);
  });
});

describe('a call', () => {
  it('has its own plug-ins, beside another that runs at once', async () => {
    const [low, high] = [20, 40].map((level) => save(at(`${level}/p.mjs`), pluginOf(level)));
    const run = (plugin, out) => build(LEVEL, { plugins: [plugin], out: at(out), targets: ['note'], threads: 1 });
    const built = await Promise.all([run(low, 'low'), run(high, 'high')]);
    expect(built.map(({ world }) => world.at(320, 320).height)).toEqual([27, 49]);
    expect(['low', 'high'].map((out) => text(out, 'note/x0_y0/note.txt'))).toEqual(['x0_y0 20', 'x0_y0 40']);
    await expect(generate(LEVEL)).rejects.toThrow(/base.type: .*"level".*--plugin/);
    const plugins = await loadPlugins([low, low]);
    expect(parseRecipe('steps: [{ op: Lift }]', 'a', { plugins }).steps).toMatchObject([{ op: 'lift', by: 5 }]);
    expect(() => parseRecipe('steps:\n- { op: lift, by: 100 }', 'a', { plugins })).toThrow(
      'a:2: steps[0].by: expected a number from 0 to 99 m',
    );
  });

  it('reuses stages and tiles until the code changes', async () => {
    const plugins = [save(at('edited.mjs'), pluginOf(20))];
    const run = (recipe, out) => build(recipe, { plugins, out: at(out), targets: ['note'], tile: 32, threads: 1 });
    const alone = { source: { base: LEVEL.base }, step: { steps: LEVEL.steps }, mask: { output: LEVEL.output } };
    const runAll = async () => {
      const results = [];
      for (const [out, keys] of Object.entries(alone))
        results.push(await run({ ...BARE, base: { type: 'flat', height: 10 }, ...keys }, out));
      return results;
    };
    await runAll();
    for (const { stages, tiles } of await runAll())
      expect([stages.every(({ cached }) => cached), tiles]).toEqual([true, { made: 0, kept: 8 }]);
    save(plugins[0], pluginOf(40));
    const results = await runAll();
    expect(results.map(({ world }) => world.at(320, 320).height)).toEqual([40, 19, 10]);
    expect(results.map(({ tiles }) => tiles.made)).toEqual([8, 8, 8]);
    expect([picture('mask/masks/grey/x1_y1.png')[0], text('mask/note/x1_y1/note.txt')]).toEqual([40, 'x1_y1 40']);
  });

  it('is made again when a file that its source reads has changed', async () => {
    const plugin = ({ z }) => ({
      sources: [
        {
          id: 'json',
          description: 'Heights from a list.',
          parameters: z.strictObject({ path: z.string() }),
          async open({ path }, { readFile, fromGrid }) {
            const data = JSON.parse(new TextDecoder().decode(await readFile(path)));
            return { sample: fromGrid({ grid: { columns: 2, rows: 2, data } }).sample };
          },
        },
      ],
    });
    for (const height of [10, 30]) {
      const base = { type: 'json', path: save(at('heights.json'), JSON.stringify(Array(4).fill(height))) };
      expect((await generate({ ...BARE, base }, { plugins: [plugin] })).at(9, 9).height).toBeCloseTo(height, 3);
    }
  });

  it('gives a step the layers that it names', async () => {
    const plugin = ({ field }) => ({
      steps: [
        {
          id: 'rain',
          description: 'A metre for each 100 mm of rain.',
          inputs: { height: field('m'), precipitation: field('mm/year') },
          reach: () => 'point',
          run: (_, { precipitation }) => ({ height: { data: precipitation.data.map((rain) => rain / 100) } }),
        },
      ],
    });
    const recipe = { ...BARE, base: { type: 'flat', height: 9 }, steps: [{ op: 'rain' }] };
    const { height } = (await generate(recipe, { plugins: [plugin] })).at(320, 320);
    const { precipitation } = (await generate({ ...recipe, steps: [] })).at(320, 320);
    expect(height).toBeCloseTo(precipitation / 100, 1);
  });

  it('gives each instance to one tile, and keeps a mask from changing what others read', async () => {
    const plugin = () => ({
      masks: [
        {
          id: 'careless',
          description: 'Writes over its inputs.',
          prepare: (_, { wetness }) => ({ ...wetness, data: wetness.data.fill(0) }),
          draw: (_, { eastward }) => eastward.fill(0),
        },
      ],
      targets: [
        { id: 'count', description: 'Counts.', tile: (_, { instances }) => ({ n: String(instances().count) }) },
      ],
    });

    const recipe = (masks) => ({
      size: 640,
      simulation: 65,
      resolution: 65,
      scatter: { budget: 300 },
      output: { masks },
    });
    const options = { plugins: [plugin], tile: 32, cache: false };
    await build(recipe(['careless', 'slope', 'wetness']), { ...options, out: at('careless'), targets: ['count'] });
    const tiles = ['x0_y0', 'x1_y0', 'x0_y1', 'x1_y1'];
    const rows = tiles.map((tile) => text(`careless/instances/${tile}.csv`).trim().split('\n').length - 1);
    expect(tiles.map((tile) => Number(text('careless/count', tile, 'n')))).toEqual(rows);
    expect(Math.max(...rows)).toBeGreaterThan(0);
    for (const mask of ['slope', 'wetness'])
      expect(new Set(picture(`careless/masks/${mask}/x0_y0.png`)).size).toBeGreaterThan(20);
  });

  it('builds again under --watch when the plug-in is saved, and outlives a fault in it', async () => {
    save(at('watch/world.json'), JSON.stringify(LEVEL));
    const plugin = save(at('watch/p.mjs'), pluginOf(20));
    const flags = ['--plugin', 'p.mjs', '--target', 'note', '--threads', '1', '--out', 'out', '--watch'];
    const run = command(['build', 'world.json', ...flags], at('watch'));
    const idle = (count: number) => until(() => expect(run.text.split('Watching').length).toBeGreaterThan(count));
    await idle(1);
    save(plugin, 'export default (');
    await idle(2);
    expect(run.text).toContain('error: plug-in p.mjs');
    expect(text('watch/out/note/x0_y0/note.txt')).toBe('x0_y0 20');
    save(plugin, pluginOf(40));
    await until(() => expect(text('watch/out/note/x0_y0/note.txt')).toBe('x0_y0 40'));
    await run.kill();
  });
});

describe('a recipe that names what no plug-in gave', () => {
  it.each([
    ['base: { type: atoll }', []],
    ['steps: [{ op: mound }]', []],
    ['output: { masks: [tideline] }', []],
    ['targets: { xyz: { decimals: 1 } }', []],
    ['seed: 1', ['--target', 'xyz']],
    ['plugins: [trap.mjs]', []],
  ])('exits 2, mentions --plugin, and loads nothing: %s', (recipe, flags) => {
    save(at('unknown/trap.mjs'), "import fs from 'node:fs'; fs.writeFileSync('ran', '');");
    save(at('unknown/world.yaml'), recipe);
    const { status, stderr } = verdure(['build', 'world.yaml', '--out', 'out', ...flags], at('unknown'));
    expect([status, stderr]).toEqual([2, expect.stringContaining('--plugin')]);
    expect(existsSync(at('unknown/ran'))).toBe(false);
  });
});

describe('a faulty plug-in is named, and the last build stays', () => {
  const good = pluginOf(20);
  const run = (code: string, threads = 1) =>
    build(LEVEL, { plugins: [save(at('bad.mjs'), code)], out: at('kept'), targets: ['note'], threads });
  let before = {};
  beforeAll(async () => {
    await run(good);
    before = digestsOf(at('kept'));
  });
  const [source, step] = ['samples(window, () => 20)', 'height.data.map((old) => old + by + 20 / 10)'];
  const [mask, files] = ['heights.map(() => 20 / 255)', "{ 'note.txt': name + ' 20' }"];
  const throws = "(() => { throw new Error('no luck'); })()";

  it.each([
    ['export default', 'export default )', /loading it failed: .*node --check bad.mjs/],
    ['export default', "import './other.mjs'; export default", /"\.\/other.mjs".*one file/],
    ['export default', `\n${throws}; export default`, /:2: loading it failed: no luck/],
    ['export default', 'export const plugin =', /its default export must be a function/],
    ['sources:', 'source:', /Unrecognized key: "source"/],
    ["id: 'level'", "id: 'noise'", /the source "noise" has a name that Verdure uses/],
    ["id: 'grey'", "id: 'soildepth'", /the mask "soildepth" has a name that Verdure uses/],
    ["id: 'note'", "id: 'layers'", /the target "layers" has a name that Verdure uses/],
    ["id: 'note'", "id: '../note'", /targets\[0\].id: expected up to 40/],
    ['{ by: quantity', '{ opacity: quantity', /steps\[0\].parameters: the name "opacity" is taken/],
    ['depth: 8', 'parameters: z.strictObject({ a: z.number() })', /masks\[0\].parameters: each needs .default/],
    ['depth: 8', 'parameters: { a: z.number() }', /masks\[0\].parameters: expected z.strictObject/],
    [source, throws, /:2: the source "level" failed: no luck/],
    [source, 'samples(window, (x, y) => (x === 30 && y === 50 ? NaN : 1))', /"level" gave NaN at \[30, 50\]/],
    [source, 'new Float32Array(7)', /"level" gave 7 values, but 4225 were asked for/],
    [source, `Promise.resolve(${source})`, /"level" gave a promise/],
    [step, throws, /lift.*no luck \(line 5\)/],
    [step, 'height.data.map(() => NaN)', /lift.*NaN/],
    [step, 'height.data.slice(1)', /lift.*4224 samples/],
    [mask, throws, /:7: the mask "grey" failed: no luck/, 2],
    [mask, 'heights.map(() => NaN)', /the mask "grey" gave NaN at \[0, 640\]/],
    [mask, '[1]', /the mask "grey" gave 1 values/],
    [files, throws, /:8: the target "note" failed: no luck/, 2],
    [files, "{ '../../height.tif': 'x' }", /the target "note" named a file "..\/..\/height.tif"/],
    [files, '{ a: 5 }', /gave neither text nor a Uint8Array for "a"/],
    ['tile:', `write: (_, { writeFile }) => { writeFile('a', 'b'); ${throws}; }, tile:`, /"note" failed: no luck/],
  ])('%s as %s', async (part, faulty, message, threads = 1) => {
    expect(good).toContain(part);
    const error = await run(good.replace(part, faulty), threads).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.code).toBe('plugin-failed');
    expect(error.message).toMatch(message);
    expect(error.message).toContain('plug-in bad.mjs');
    expect(error.message.length).toBeLessThan(300);
    expect(digestsOf(at('kept'))).toEqual(before);
  });

  it('as is one that is missing, is on the web, or clashes with another', async () => {
    await expect(loadPlugins([at('none.mjs')])).rejects.toThrow(/plug-in: .*none.mjs.*no such file/);
    await expect(loadPlugins(['http://127.0.0.1:1/p.mjs'])).rejects.toThrow('only from a file');
    const plugins = [save(at('a.mjs'), pluginOf(1)), save(at('b.mjs'), pluginOf(2))];
    await expect(generate(LEVEL, { plugins })).rejects.toThrow(
      'plug-in b.mjs: the source "level" has a name that the plug-in a.mjs uses',
    );
  });
});
