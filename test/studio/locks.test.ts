import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { fromFile } from 'geotiff';
import { describe, expect, it } from 'vitest';
import { generate } from '../../src/entries/node.js';
import { parseRecipe } from '../../src/world/recipe/text.js';
import { ROOT, scratchFolder } from '../support/programs.js';
import { CHROMIUM, fileHost, PATIENCE, type Studio, staticHost, studioBrowser, TINY } from './support.js';

const folder = scratchFolder();
const visit = studioBrowser();
const LOWLAND = `${TINY}base: { type: noise, shape: none, floor: 20, height: 40 }\nwater: { lakes: none }\n`;
/** Release 0.1.0 stamped this recipe's lock, and built it. */
const STAMPED = join(ROOT, 'test/fixtures/v2/stamped-lock');
const WORLD = readFileSync(join(STAMPED, 'world.yaml'), 'utf8');
/** Stands for a release that makes other ground from the same recipe. */
const OTHER = `seed: 3\n${readFileSync(join(STAMPED, 'earlier.yaml'), 'utf8')}`;
const INSIDE = [360, 390];

const heightAt = (studio: Studio, [x, y]: number[]) =>
  studio.page.evaluate(`studio.window({ x: ${x}, y: ${y}, width: 0, height: 0 }).then(({ heights }) => heights[0])`);
const cardOf = ({ page }: Studio) => page.getByRole('alert', { name: 'Locked ground would change' });
const locksIn = (path: string) => readdirSync(path).filter((name) => name.endsWith('.vlock'));

function project(name: string) {
  mkdirSync(join(folder, name));
  return join(folder, name);
}

async function builtHeight() {
  const tiff = await fromFile(join(STAMPED, 'built/height.tif'));
  const [heights] = await tiff.readRasters();
  await tiff.close();
  return heights[(128 - INSIDE[1] / 6) * 129 + INSIDE[0] / 6];
}

async function keepFrom(studio: Studio, path: string) {
  const [chooser] = await Promise.all([studio.page.waitForEvent('filechooser'), studio.click('Keep the old ground…')]);
  await chooser.setFiles(path);
}

async function accept(studio: Studio) {
  await studio.click('Accept the new ground');
  await studio.click('Accept');
  await settled(studio);
}

async function settled(studio: Studio) {
  await cardOf(studio).waitFor({ state: 'hidden' });
  await studio.ready();
}

describe.skipIf(!CHROMIUM)('locks in the studio', () => {
  it('stores a drawn lock beside the recipe file, again when it grows, and in the download', async () => {
    const own = project('drawn');
    const studio = await visit(await fileHost(join(own, 'world.yaml'), LOWLAND));
    const pointer = await studio.pointer('mouse');
    await studio.click('Level');
    await studio.click('Locks');
    await studio.change(async () => {
      await pointer.down(await studio.at(-0.2, -0.2));
      await pointer.move(await studio.at(0, 0));
      await pointer.up();
    });
    const [{ at, size, file }] = parseRecipe(await studio.recipe()).locks;
    expect(locksIn(own)).toEqual([file]);
    const [first, place] = [readFileSync(join(own, file)), at.map((metres) => 31.25 * Math.ceil(metres / 31.25 + 1))];
    const height = await heightAt(studio, place);

    // With nothing but the file to go by, the command finds the same ground.
    const locks = [{ at, size: [size[0] + 200, size[1]], file: join(own, file) }];
    const alone = () => generate({ ...parseRecipe(LOWLAND), seed: 9, locks }, { threads: 1 });
    await expect(alone()).rejects.toThrow(/does not hold this area/);
    await studio.saved();
    const grown = parseRecipe(await studio.recipe());
    grown.locks[0].size[0] += 200;
    await studio.change(async () => writeFileSync(join(own, 'world.yaml'), JSON.stringify(grown)));
    await expect.poll(() => readFileSync(join(own, file)).equals(first), PATIENCE).toBe(false);
    expect((await alone()).at(...place).height).toBe(height);

    await studio.click('Download');
    const zipped = unzipSync((await studio.download('Build the zip')).bytes);
    expect(readFileSync(join(own, file)).equals(zipped[`source/${file}`])).toBe(true);
  });

  it('stores the ground of a new lock whose world is left at once', async () => {
    const own = project('left');
    const studio = await visit(await fileHost(join(own, 'world.yaml'), LOWLAND));
    const pointer = await studio.pointer('mouse');
    for (const name of ['Level', 'Locks']) await studio.click(name);
    await pointer.down(await studio.at(-0.2, -0.2));
    await pointer.move(await studio.at(0, 0));
    // Each save of the recipe notes the locks' files that lie beside it by then.
    const beside: string[][] = [];
    studio.page.on(
      'request',
      (sent) => sent.method() === 'PUT' && /api\/recipe/.test(sent.url()) && beside.push(locksIn(own)),
    );
    await pointer.up();
    await studio.onWorld('world.yaml', 'Duplicate');
    await expect.poll(() => studio.worldName(), PATIENCE).toBe('world copy');
    expect(beside).toEqual([[parseRecipe(await studio.recipe()).locks[0].file]]);
  });

  it('opens a world whose locked ground would change, and keeps the old ground from a build', async () => {
    const studio = await visit(await staticHost(), { stored: { recipe: TINY } });
    await studio.change(() => studio.drop({ 'recipe.yaml': WORLD, 'earlier.yaml': OTHER }));
    expect(await cardOf(studio).innerText()).toMatch(/locks\[0\]: its ground would change.* Verdure 0.1.0 stamped/);
    expect(await cardOf(studio).innerText()).not.toContain('--');
    expect(await heightAt(studio, INSIDE)).not.toBe(await builtHeight());
    if (process.env.SHOT) await studio.page.screenshot({ path: process.env.SHOT });
    await studio.saved();
    const other = await studio.tab();
    await studio.page.bringToFront();

    await keepFrom(studio, join(ROOT, 'test/fixtures/v1/build'));
    expect(await studio.error()).toContain('it was not built with this lock');
    await keepFrom(studio, STAMPED);
    await settled(studio);
    expect(await heightAt(studio, INSIDE)).toBe(await builtHeight());
    await studio.saved();

    // A tab that still asks must not write over the answer.
    await other.page.bringToFront();
    if (await cardOf(other).isVisible()) await accept(other);
    await other.reload();
    expect([await cardOf(other).isVisible(), await heightAt(other, INSIDE)]).toEqual([false, await builtHeight()]);
    expect(await other.recipe()).toBe(WORLD);
  });

  it('stores nothing and downloads nothing until the new ground is accepted', async () => {
    const own = project('accepted');
    writeFileSync(join(own, 'earlier.yaml'), OTHER);
    const studio = await visit(await fileHost(join(own, 'world.yaml'), WORLD));
    const height = await heightAt(studio, INSIDE);
    await studio.click('Download');
    await studio.click('Build the zip');
    expect(await studio.error()).toMatch(/would change.* and then download/);
    await studio.page.keyboard.press('Escape');
    expect(locksIn(own)).toEqual([]);
    await accept(studio);
    expect([await heightAt(studio, INSIDE), readFileSync(join(own, 'world.yaml'), 'utf8')]).toEqual([height, WORLD]);
    expect((await generate(join(own, 'world.yaml'), { threads: 1 })).at(...INSIDE).height).toBe(height);
  });

  it("refuses a damaged lock's file, and opens a whole one", async () => {
    const sample = (name: string) => readFileSync(join(ROOT, 'test/fixtures/v2/lock', name));
    const studio = await visit(await staticHost(), { stored: { recipe: TINY } });
    await studio.drop({ 'world.json': sample('world.json'), 'keep.vlock': sample('keep.vlock').subarray(0, 999) });
    expect(await studio.error()).toContain('keep.vlock: the file is cut short');
    await studio.change(() => studio.drop({ 'world.json': sample('world.json'), 'keep.vlock': sample('keep.vlock') }));
    expect(await heightAt(studio, INSIDE)).toBe(await builtHeight());
  });
});
