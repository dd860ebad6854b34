// Runs the manual's commands, recipes and code at small sizes, all in this process, which is far quicker than one each.
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Command } from 'commander';
import { encode } from 'fast-png';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { addBuildCommand } from '../../src/cli/build.js';
import { addConvertCommand } from '../../src/cli/convert.js';
import { addCultureCommand } from '../../src/cli/culture.js';
import { addFetchCommand } from '../../src/cli/fetch.js';
import { addInitCommand } from '../../src/cli/init.js';
import { addInspectCommand } from '../../src/cli/inspect.js';
import { addLearnCommand } from '../../src/cli/learn.js';
import { addPlantCommand } from '../../src/cli/plant.js';
import { addStudioCommand } from '../../src/cli/studio.js';
import { addWorkerCommand } from '../../src/cli/worker.js';
import { generate, parseRecipe } from '../../src/entries/node.js';
import { addFrames, serve, until } from '../growhouse/support.js';
import { blocksIn, commandsIn, PAGES, pageText } from '../support/manual.js';
import { ROOT, scratchFolder } from '../support/programs.js';
import { writeMountains } from '../support/samples.js';

const folder = scratchFolder();

/** These two have tests of their own, and so have the blocks that need a page (view.test.ts). */
const FOLLOWED = ['docs/first-worlds.md', 'docs/architecture.md'];
const blocksOf = (...languages: string[]) =>
  PAGES.filter((page) => !FOLLOWED.includes(page)).flatMap((page) =>
    blocksIn(pageText(page))
      .filter(({ language }) => languages.includes(language))
      .map(({ code }, index) => ({ page, number: index + 1, code })),
  );

/** With `isDry`, the words are only parsed. */
function verdure(words: string[], isDry = false) {
  const program = new Command('verdure').exitOverride();
  const adds = [addBuildCommand, addConvertCommand, addCultureCommand, addFetchCommand, addInitCommand];
  adds.push(addInspectCommand, addLearnCommand, addPlantCommand, addStudioCommand, addWorkerCommand);
  for (const add of adds) add(program);
  const disarm = (command: Command) =>
    command.commands.length > 0 ? command.commands.map(disarm) : command.action(() => {});
  if (isDry) disarm(program);
  return program.parseAsync(words, { from: 'user' });
}

const SMALL_WORLD = ['simulation=65', 'resolution=33', 'scatter.enabled=false', 'targets.textureSize=64'];
const SMALL_NETWORK = '--width 8 --threads 1';
const SMALL = {
  build: `--threads 1 ${SMALL_WORLD.map((change) => `--set ${change}`).join(' ')}`,
  'learn sample': '--resolution 65',
  'learn train': `${SMALL_NETWORK} --batch 2 --steps 1`,
  'learn sweep': `${SMALL_NETWORK} --batches 2 --rates 0.001 --images 2`,
  'learn evaluate': '--maps 4',
  'culture simulate': '--size 128 --frames 3',
  'culture frames': '--samples 64 --threads 1',
};
/** What needs a network, a scanner or a browser, or never ends; and the slower network, which the journeys train. */
const ONLY_PARSED = /^(fetch|worker|studio|culture (capture|serve))|--(redis|view|watch|network seamless)/;

beforeAll(() => {
  process.chdir(folder);
  cpSync(join(ROOT, 'examples/plugin'), 'examples/plugin', { recursive: true });
  for (const method of ['log', 'error'] as const) vi.spyOn(console, method).mockImplementation(() => {});
  for (const name of ['alps.tif', 'mont-blanc.tif', 'mountains.png']) writeMountains(name, 48);
  for (const name of ['paving.png', 'paving-normal.png'])
    writeFileSync(name, encode({ width: 32, height: 32, data: new Uint8Array(4 * 32 * 32).fill(128) }));
  writeMountains('alps/one.tif', 130, 1, 0.004);
});
afterAll(() => process.chdir(ROOT));

describe('commands', () => {
  const commands = blocksOf('sh').flatMap(({ page, code }) =>
    commandsIn(code)
      .filter(([program]) => program === 'verdure')
      .map(([, ...words]) => [page, words.join(' '), words] as const),
  );
  test('are found', () => expect(commands.length).toBeGreaterThan(30));

  test('a flag that does not exist fails the parse', async () => {
    vi.spyOn(process.stderr, 'write').mockImplementationOnce(() => true);
    await expect(verdure(['fetch', '--middle', '1,2'], true)).rejects.toThrow('unknown option');
  });

  test.each(commands)('%s: verdure %s', async (_, line, words) => {
    await verdure(words, true);
    if (ONLY_PARSED.test(line)) return;
    const [, flags] = Object.entries(SMALL).find(([key]) => line.startsWith(key)) ?? [];
    // --resolution wins over --set, and each build gets a folder of its own.
    const more = words[0] === 'build' ? ['--resolution', '33', '--out', `built ${line.replace(/\W/g, '')}`] : [];
    await verdure([...words, ...(flags?.split(' ') ?? []), ...more]);
    expect(process.exitCode).toBeUndefined();
  });
});

test.each(blocksOf('yaml'))('$page: recipe $number makes a world', async ({ code }) => {
  const recipe = parseRecipe(code);
  // Sites need a grid fine enough to have gentle places, and routing is quicker in a small world, if no place is named.
  const forSites = /\d{4}/.test(code) ? ['simulation=129'] : ['simulation=129', 'size=2000'];
  const set = ['resolution=129', ...(recipe.sites?.length ? forSites : ['simulation=65'])];
  const world = await generate(recipe, { set, threads: 1, cache: false });
  const { heights } = world.window({
    x: 0,
    y: 0,
    width: world.size[0],
    height: world.size[1],
    spacing: world.size[0] / 16,
  });
  expect(Math.max(...heights) - Math.min(...heights)).toBeGreaterThan(20);
});

describe('code', () => {
  const entry = (name: string) => JSON.stringify(pathToFileURL(join(ROOT, `dist/entries/${name}.js`)));

  /** The entry point itself, but that its worlds are small. */
  function smallEntry(name: string) {
    const path = join(folder, 'dist', `${name}.mjs`);
    const set = JSON.stringify(SMALL_WORLD);
    const text = `import * as real from ${entry(name)};
      export * from ${entry(name)};
      export const generate = (recipe) => real.generate({ ...recipe, simulation: 65 }, { threads: 1 });
      export const build = (recipe, options) => real.build(recipe, { ...options, threads: 1, set: [...options.set, ...${set}] });`;
    if (!['index', 'node'].includes(name)) return entry(name);
    writeFileSync(path, text);
    return JSON.stringify(pathToFileURL(path));
  }

  test.each(blocksOf('js', 'ts').filter(({ page }) => page !== 'docs/view.md'))(
    '$page: block $number runs',
    async ({ code, page, number }) => {
      let [given, after] = ['const seconds = 1 / 60;', ''];
      if (code.includes('GrowHouse')) {
        addFrames('scans', 0);
        const { url, tokens, house } = await serve(join(folder, 'scans'));
        await until(async () => (await house.facts()).frames > 0);
        code = code.replace('http://127.0.0.1:8642', url).replaceAll('d1p19', 'd1');
        given = `const token = '${tokens.player}', saved = { frame: 0 }; let shown; const updateMesh = (ground) => (shown = ground);`;
        after = 'while (!shown) await new Promise((done) => setTimeout(done, 50, eachFrame())); plot.close();';
      }
      // Vitest leaves whatever lies in a folder of this name to Node.
      mkdirSync('dist', { recursive: true });
      const linked = code.replace(/'verdure(?:\/(\w+))?'/g, (_, name = 'index') => smallEntry(name));
      const path = join(folder, 'dist', `${page.replace(/\W/g, '')}${number}.mjs`);
      writeFileSync(path, `${given}\n${linked}\n${after}\nexport const isDone = true;`);
      expect(await import(path)).toMatchObject({ isDone: true });
    },
  );
});
