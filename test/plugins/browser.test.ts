import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build as bundle } from 'esbuild';
import { unzipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { generate } from '../../src/entries/node.js';
import { serveStudio } from '../../src/studio-server/server.js';
import { CHROMIUM, PATIENCE, studioBrowser } from '../studio/support.js';
import { inBrowser } from '../support/browser.js';
import { ROOT, scratchFolder } from '../support/programs.js';
import { BARE, EXAMPLE, pluginOf, SAMPLE, save } from './support.js';

const folder = scratchFolder();
const PLUGIN = join(EXAMPLE, 'plugin.mjs');
const ATOLL = `# An atoll.
size: 2000
simulation: 65
resolution: 65
scatter: { enabled: false }
base: { type: atoll, radius: 600, width: 300 }
`;

async function bitsOf(text: string) {
  const world = await generate(save(join(folder, 'expected.yaml'), text), {
    plugins: [PLUGIN],
    threads: 1,
    cache: false,
  });
  return [...new Uint32Array(world.window({ x: 0, y: 0, width: 2000, height: 2000 }).heights.buffer)];
}

it("a page's bundle holds none of the code that writes files", async () => {
  const entryPoints = ['index', 'browser-worker'].map((name) => join(ROOT, `dist/entries/${name}.js`));
  const { metafile } = await bundle({
    entryPoints,
    bundle: true,
    format: 'esm',
    write: false,
    metafile: true,
    outdir: folder,
  });
  const paths = Object.keys(metafile.inputs);
  expect(paths).toContain('dist/plugins/load.js');
  expect(paths.filter((path) => /dist\/export\/|gltf-transform|engine-files/.test(path))).toEqual([
    'dist/export/targets/target.js',
  ]);
});

describe.skipIf(!CHROMIUM)('in Chromium', () => {
  const visit = studioBrowser();

  it('a page loads a plug-in by its URL, unbundled, and gets the bits that Node does', async () => {
    const text = `${ATOLL}steps: [{ op: mound }]`;
    const site = {
      scripts: { '/main.js': join(ROOT, 'test/plugins/page.ts') },
      files: { '/own/plugin.js': Buffer.from(SAMPLE) },
    };
    const [bits, fault] = await inBrowser(CHROMIUM, site, (page) =>
      page.evaluate(`(async () => {
        const plugins = await verdure.loadPlugins(['own/plugin.js']);
        const recipe = verdure.parseRecipe(${JSON.stringify(text)}, 'a', { plugins });
        const world = await verdure.generate(recipe, { plugins: ['own/plugin.js'] });
        const { heights } = world.window({ x: 0, y: 0, width: 2000, height: 2000 });
        return [[...new Uint32Array(heights.buffer)], await verdure.loadPlugins(['none.js']).catch(String)];
      })()`),
    );
    expect(bits).toEqual(await bitsOf(text));
    expect(fault).toContain('plug-in none.js: it could not be fetched: HTTP 404');
  });

  it('the studio has its controls, steps, completion and download, under the same policy', async () => {
    const path = save(join(folder, 'atoll.yaml'), ATOLL);
    const [host, plain] = [await serveStudio(path, 0, [PLUGIN]), await serveStudio(undefined, 0)];
    const policies = (url: string) =>
      Promise.all([
        fetch(url).then(async (page) => /content="default-src[^"]*"/.exec(await page.text())[0]),
        ...['engine', 'pool'].map((name) =>
          fetch(`${url}${name}-worker.js`).then(({ headers }) => headers.get('content-security-policy')),
        ),
      ]);
    expect(await policies(host.url)).toEqual(await policies(plain.url));
    await plain.close();

    const studio = await visit(host);
    const { page } = studio;
    await studio.stage('Base');
    await studio.change(() => studio.type('Depth', '25'));
    for (const name of ['Steps', 'Add a step']) await studio.click(name);
    await studio.change(() => studio.click('Mound'));
    await studio.change(() => studio.button('Mound: place').press('ArrowUp'));
    await studio.change(() => studio.type('Radius', '250'));
    expect(await studio.recipe()).toMatch(/depth: 25[\s\S]*op: mound, at: [\s\S]*radius: 250/);
    expect(await studio.heights()).toEqual(await bitsOf(await studio.recipe()));
    await expect.poll(() => readFileSync(path, 'utf8'), PATIENCE).toContain('op: mound');

    await studio.click('Download');
    await studio.click('Point cloud');
    await studio.click('For Point cloud');
    await studio.change(() => studio.type('Decimals', '1'));
    await studio.click('Masks for texturing');
    await studio.change(() => studio.click('Tideline'));
    const zip = unzipSync((await studio.download('Build the zip')).bytes);
    expect(Buffer.from(zip['xyz/x0_y0/ground.xyz']).toString()).toMatch(/^0.0 2000.0 -?\d+\.\d\n/);
    expect(zip['masks/tideline.png']).toBeDefined();
    await page.keyboard.press('Escape');

    await studio.change(() => studio.click('Remove Mound'));
    expect(await studio.recipe()).not.toContain('mound');

    for (const [typed, offered] of [
      ['steps:\n  - op: mou', 'mound'],
      ['base:\n  type: atoll\n  wi', 'width'],
    ]) {
      await studio.write(typed);
      await page.keyboard.press('Control+End');
      await page.keyboard.press('Control+Space');
      await page.getByRole('option', { name: offered }).waitFor();
      await page.keyboard.press('Escape');
    }
  });

  it('a stored world opens without its plug-in, loses nothing, and is whole again with it', async () => {
    let host = await serveStudio(undefined, 0, [PLUGIN]);
    const { port } = new URL(host.url);
    const studio = await visit({ url: host.url, close: () => host.close() });
    const restart = async (plugins: string[], recipe?: string) => {
      await studio.saved();
      await studio.page.goto('about:blank');
      await host.close();
      host = await serveStudio(recipe, Number(port), plugins);
      await studio.page.goto(host.url);
    };
    await studio.write(ATOLL);
    await studio.change(() => studio.click('Apply'));
    await studio.stage('Base');
    await studio.change(() => studio.type('Depth', '25'));
    await studio.change(() =>
      studio.page.evaluate(() => document.activeElement.blur()).then(() => studio.page.keyboard.press('Control+z')),
    );

    for (let time = 0; time < 2; time++) {
      await restart([]);
      expect(await studio.error()).toMatch(/base.type: .*"atoll".*--plugin.*The text is in the Recipe tab/);
      expect(await studio.typed()).toBe(ATOLL);
    }
    await restart([PLUGIN]);
    await studio.ready();
    expect(await studio.recipe()).toBe(ATOLL);
    expect(await studio.heights()).toEqual(await bitsOf(ATOLL));
    await studio.change(() => studio.page.keyboard.press('Control+Shift+z'));
    expect(await studio.recipe()).toContain('depth: 25');

    // A recipe file that has been rid of the plug-in by hand must not take in the world that stood in for it.
    const path = save(join(folder, 'mended.yaml'), ATOLL);
    await restart([PLUGIN], path);
    await studio.ready();
    await studio.saved();
    await studio.page.goto('about:blank');
    const mended = ATOLL.replace(/base.*/, 'base: { type: flat, height: 7 }');
    await host.close();
    host = await serveStudio(save(path, mended), Number(port));
    await studio.page.goto(host.url);
    await expect.poll(() => studio.recipe().catch(String), PATIENCE).toBe(mended);
    await studio.saved();
    expect(readFileSync(path, 'utf8')).toBe(mended);
  });

  it('a reload takes an edited plug-in, and a fault in it is named while the world stays', async () => {
    const plugin = save(join(folder, 'p.mjs'), pluginOf(20));
    const path = save(join(folder, 'level.json'), JSON.stringify({ ...BARE, base: { type: 'level' } }));
    const studio = await visit(await serveStudio(path, 0, [plugin]));
    expect(await studio.summit()).toBe(20);
    save(plugin, pluginOf(40).replace('old + by', 'NaN'));
    await studio.reload();
    expect(await studio.summit()).toBe(40);
    await studio.write(JSON.stringify({ ...BARE, base: { type: 'level' }, steps: [{ op: 'lift' }] }));
    await studio.click('Apply');
    expect(await studio.error()).toMatch(/plug-in p.mjs.*NaN/);
    await studio.ready();
    expect(await studio.summit()).toBe(40);
    await studio.saved();
    save(plugin, 'export default (');
    await studio.reload();
    expect(await studio.error()).toMatch(/plug-in p.mjs: loading it failed.*last good version/);
    expect(await studio.summit()).toBe(40);
  });

  it("the page's address cannot name a plug-in", async () => {
    const host = await serveStudio(undefined, 0);
    const query = encodeURIComponent(JSON.stringify({ plugins: [{ name: 'p.mjs', digest: 'a' }] }));
    const studio = await visit({ ...host, url: `${host.url}?${query}` }, { isStudio: false });
    await studio.button('Download').waitFor();
    const fetched = await studio.page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
    expect(fetched.filter((name) => name.includes('plugins'))).toEqual([]);
  });
});
