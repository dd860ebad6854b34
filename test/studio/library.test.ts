import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { decode } from 'fast-png';
import { unzipSync, zipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { serveStudio } from '../../src/studio-server/server.js';
import { parseRecipe } from '../../src/world/recipe/text.js';
import { scratchFolder, verdure } from '../support/programs.js';
import { CHROMIUM, fileHost, hillFile, PATIENCE, PLAIN, type Studio, staticHost, studioBrowser } from './support.js';

const folder = scratchFolder();
const visit = studioBrowser();
const linkTo = (text: string) => `#world=1.${deflateSync(text).toString('base64url')}`;
const checked = async (studio: Studio) => parseRecipe(await studio.recipe());
const named = (studio: Studio) => expect.poll(() => studio.worldName(), PATIENCE);
const own = async (options = {}) => visit(await staticHost(), { stored: { recipe: PLAIN }, ...options });

async function listed(studio: Studio) {
  await studio.click('Worlds');
  const names = await studio.page.getByRole('list', { name: 'Your worlds' }).locator('strong').allInnerTexts();
  await studio.click('Close');
  return names.sort();
}

/** Makes the page's writes to IndexedDB fail or wait for ever, as `globalThis.trouble` says. */
function troubledStorage() {
  const { transaction } = IDBDatabase.prototype;
  IDBDatabase.prototype.transaction = function (stores, mode) {
    if (globalThis.trouble === 'full' && mode === 'readwrite') throw new DOMException('No room', 'QuotaExceededError');
    const opened = transaction.call(this, stores, mode);
    const spin = () => {
      transaction.call(this, 'worlds', 'readwrite');
      opened.objectStore(opened.objectStoreNames[0]).count().onsuccess = spin;
    };
    if (globalThis.trouble === 'slow') spin();
    return opened;
  };
}

describe.skipIf(!CHROMIUM)('the library of worlds', () => {
  it('keeps a world, with its undo, when a preset, a recipe, a link or a heightmap is opened', async () => {
    const studio = await own();
    await studio.stroke();
    const first = await studio.recipe();
    await studio.drop({ 'other.yaml': `${PLAIN}seaLevel: 2\n` });
    await named(studio).toBe('other');
    await studio.drop({ 'hill.asc': hillFile(80) });
    await named(studio).toBe('hill.asc');
    await studio.page.goto(studio.page.url() + linkTo(`${PLAIN}seaLevel: 3\n`));
    await named(studio).toBe('Shared world');
    await studio.click('Setup');
    await studio.change(() => studio.type('Seed', '11'));
    await studio.reload();
    expect(await checked(studio)).toMatchObject({ seed: 11, seaLevel: 3 });
    for (let twice = 0; twice < 2; twice++) {
      for (const name of ['Gallery', 'Alpine']) await studio.click(name);
      await named(studio).toBe('Alpine');
      await studio.open('My world');
    }
    const { page } = studio;
    const again = await studio.tab();
    await page.close();
    expect(await listed(again)).toEqual(['Alpine', 'My world', 'Shared world', 'hill.asc', 'other']);
    expect(await again.recipe()).toBe(first);
    await again.change(() => again.click('Undo'));
    await again.reload();
    expect(await again.recipe()).toBe(PLAIN);
    await again.change(() => again.click('Redo'));
    expect(await again.recipe()).toBe(first);
    await again.open('hill.asc');
    expect(await again.summit()).toBe(80);
  });

  it('renames, duplicates, deletes and restores worlds, each with its own files', async () => {
    const studio = await own();
    const name = '<b>Hill</b>';
    await studio.change(() => studio.drop({ 'hill.asc': hillFile(80) }));
    await studio.onWorld('hill.asc', 'Rename');
    await studio.type('Name', name);
    await studio.onWorld(name, 'Duplicate');
    await named(studio).toBe(`${name} copy`);
    await studio.onWorld(name, 'Delete');
    await studio.page.getByRole('button', { name: 'Deleted (1)' }).click();
    await studio.onWorld(name, 'Delete for good');
    await studio.click('Delete for good');
    await studio.onWorld(`${name} copy`, 'Delete');
    await named(studio).toBe('My world');
    await studio.button('Undo', studio.page.locator('.notice', { hasText: 'copy” is deleted' })).click();
    await named(studio).toBe(`${name} copy`);
    await studio.reload();
    expect([await listed(studio), await studio.summit()]).toEqual([[`${name} copy`, 'My world'], 80]);
    await studio.open('My world');
    await studio.change(() => studio.drop({ 'hill.asc': hillFile(50) }));
    expect(await studio.summit()).toBe(50);
    await studio.open(`${name} copy`);
    expect(await studio.summit()).toBe(80);
  });

  it('gives two worlds that are made at once two names', async () => {
    const studio = await own();
    await Promise.all([1, 2].map((level) => studio.drop({ 'twin.yaml': `${PLAIN}seaLevel: ${level}\n` })));
    await named(studio).toBe('twin 2');
  });

  it('has tabs follow each other, and merges what they did at once', async () => {
    const one = await own({ script: troubledStorage });
    const other = await one.tab();
    const both = () => expect.poll(() => Promise.all([one, other].map(checked)), PATIENCE);
    await one.type('Seed', '8');
    await both().toMatchObject([{ seed: 8 }, { seed: 8 }]);
    await other.type('Sea level', '4');
    await both().toMatchObject(Array(2).fill({ seed: 8, seaLevel: 4 }));
    await one.click('Undo');
    await both().toMatchObject(Array(2).fill({ seed: 8, seaLevel: 0 }));

    await one.page.evaluate("globalThis.trouble = 'full'");
    await one.stroke();
    await one.click('Setup');
    await one.type('Seed', '9');
    await expect.poll(() => one.status(), PATIENCE).toMatch(/^Not saved: .*storage is full/);
    await other.stroke(0.1);
    await other.click('Setup');
    await other.type('Seed', '10');
    await one.page.getByRole('dialog', { name: 'Which should stay?' }).waitFor();
    await one.page.evaluate('globalThis.trouble = null');
    for (const name of ['The other tab', 'Merge']) await one.click(name);
    await both().toMatchObject(Array(2).fill({ seed: 10, strokes: { length: 2 } }));
    await Promise.all([one.saved(), other.saved()]);

    await other.change(() => other.drop({ 'second.yaml': PLAIN }));
    expect(await one.worldName()).toBe('My world');
    await other.onWorld('My world', 'Delete');
    await named(one).toBe('second');
  });

  it('says so while storage is full, asks before the work is left, and saves once there is room', async () => {
    const studio = await own({ script: troubledStorage });
    await studio.page.evaluate("globalThis.trouble = 'full'");
    await studio.change(() => studio.drop({ 'hill.asc': hillFile(80) }));
    expect(await studio.status()).toMatch(/^Not saved: .*storage is full/);
    await studio.onWorld('My world');
    await studio.page.getByRole('dialog', { name: '“hill.asc” is not saved' }).waitFor();
    await studio.click('Cancel');
    expect(await studio.page.evaluate("dispatchEvent(new Event('beforeunload', { cancelable: true }))")).toBe(false);
    await studio.page.evaluate('globalThis.trouble = null');
    await studio.saved();
    await studio.reload();
    expect(await studio.summit()).toBe(80);
  });

  it('lets a world be deleted for good while storage is too full to mark it as deleted', async () => {
    const studio = await own({ script: troubledStorage });
    await studio.change(() => studio.drop({ 'other.yaml': `${PLAIN}seaLevel: 2\n` }));
    await studio.saved();
    await studio.page.evaluate("globalThis.trouble = 'full'");
    await studio.onWorld('My world', 'Delete');
    await studio.button('Delete for good').waitFor();
    await studio.page.evaluate('globalThis.trouble = null');
    await studio.click('Delete for good');
    await expect.poll(() => listed(studio), PATIENCE).toEqual(['other']);
  });

  it('keeps an edit that the page was closed on, before storage had answered', async () => {
    const studio = await own({ script: troubledStorage });
    await studio.saved();
    await studio.page.evaluate("globalThis.trouble = 'slow'");
    await studio.type('Seed', '77');
    expect(await studio.status()).toBe('Saving in this browser');
    await studio.reload();
    await studio.saved();
    expect((await checked(studio)).seed).toBe(77);
    expect(await studio.page.evaluate('Object.keys(localStorage).join()')).not.toContain('unsaved');
  });

  it('goes on with the work on the elevation file that it was started on, also without that file', async () => {
    const path = join(folder, 'knoll.asc');
    writeFileSync(path, hillFile(60));
    const host = await serveStudio(path, 0);
    // Its first world has a full grid, and is not waited for.
    const studio = await visit(host, { stored: { recipe: PLAIN }, isStudio: false });
    await studio.write('simulation: 65\nscatter: { enabled: false }\nbase: { type: file, path: knoll.asc }\n');
    await studio.change(() => studio.click('Apply'));
    await studio.stroke(0.3, 0.3);
    await studio.reload();
    await studio.click('Setup');
    await studio.change(() => studio.type('Seed', '4'));
    const other = await studio.tab();
    expect(await checked(other)).toMatchObject({ seed: 4, strokes: { length: 1 } });
    expect(await listed(other)).toEqual(['My world', 'knoll.asc']);
    await Promise.all([studio, other].map(({ page }) => page.goto('about:blank')));
    await host.close();
    const plain = await serveStudio(undefined, Number(new URL(host.url).port));
    const later = await studio.tab(plain.url);
    expect([await later.worldName(), await later.summit()]).toEqual(['knoll.asc', 60]);
    await plain.close();
  });

  it('goes on with the work on the preset that it was started on', async () => {
    const host = await serveStudio('island', 0);
    const studio = await visit({ url: host.url + linkTo(PLAIN), close: host.close });
    await studio.click('Worlds');
    await studio.click('Open island');
    await named(studio).toBe('Island');
    await studio.write(PLAIN);
    await studio.change(() => studio.click('Apply'));
    await studio.stroke();
    await studio.reload();
    expect((await checked(studio)).strokes).toHaveLength(1);
    expect((await checked(await studio.tab())).strokes).toHaveLength(1);
  });

  it('keeps a link that was opened beside a recipe file, and leaves the file alone', async () => {
    const path = join(folder, 'beside.yaml');
    const host = await fileHost(path, PLAIN);
    const studio = await visit({ url: host.url + linkTo(`${PLAIN}seaLevel: 3\n`), close: host.close });
    await studio.change(() => studio.type('Seed', '12'));
    await studio.reload();
    expect(await checked(studio)).toMatchObject({ seed: 12, seaLevel: 3 });
    await expect.poll(() => studio.status(), PATIENCE).toBe('Saved in this browser');
    const other = await studio.tab();
    await expect.poll(() => other.status(), PATIENCE).toBe('Saved to beside.yaml');
    await other.open('Shared world');
    expect([(await checked(other)).seed, readFileSync(path, 'utf8')]).toEqual([12, PLAIN]);
  });

  it('downloads the files that a recipe file names, so that the zip builds and opens', async () => {
    for (const name of ['project', 'data']) mkdirSync(join(folder, name));
    const [ground, out] = [join(folder, 'data/hill.asc'), join(folder, 'unpacked')];
    writeFileSync(ground, hillFile(70));
    expect(verdure(['convert', ground, join(folder, 'data/hill.tif')], folder).status).toBe(0);
    writeFileSync(join(folder, 'data/hill.tif.aux.xml'), '<PAMDataset></PAMDataset>');
    const text = '# Mine.\nsimulation: 65\nscatter: { enabled: false }\nbase: { type: file, path: ../data/hill.tif }\n';
    const studio = await visit(await fileHost(join(folder, 'project/world.yaml'), text));
    await studio.click('Download');
    const { name, bytes } = await studio.download('Build the zip');
    const members = unzipSync(bytes);
    const sources = Object.keys(members).filter((path) => path.startsWith('source/'));
    expect(sources.sort()).toEqual(
      ['files/hill.tif', 'files/hill.tif.aux.xml', 'recipe.yaml'].map((path) => `source/${path}`),
    );
    for (const path of sources) {
      mkdirSync(dirname(join(out, path)), { recursive: true });
      writeFileSync(join(out, path), members[path]);
    }
    expect(verdure(['build', 'source/recipe.yaml', '--out', 'built'], out).status).toBe(0);
    expect(decode(readFileSync(join(out, 'built/height.png'))).data).toEqual(decode(members['height.png']).data);

    const friend = await own();
    const repacked = zipSync(Object.fromEntries(sources.map((path) => [`world/${path}`, members[path]])));
    for (const [zip, content] of Object.entries({ [name]: bytes, 'again.zip': repacked })) {
      await friend.drop({ [zip]: content });
      await named(friend).toBe(zip.replace('.zip', ''));
      await friend.ready();
      expect([await friend.recipe(), await friend.summit()]).toEqual([text.replace('../data', 'files'), 70]);
    }
  });

  it('has a top bar in which nothing overlaps or is cut off, down to a phone', async () => {
    const studio = await own();
    await studio.onWorld('My world', 'Rename');
    await studio.type('Name', 'A very long name for a very small island in the sea');
    await studio.click('Close');
    for (const width of [320, 390, 600, 860, 900, 1100]) {
      await studio.page.setViewportSize({ width, height: 700 });
      const boxes = await studio.page
        .locator('.top-bar :is(h1, button, .save-state > *)')
        .evaluateAll((parts) => parts.map((part) => part.getBoundingClientRect().toJSON()));
      for (const [index, a] of boxes.entries()) {
        expect([a.left >= 0, a.right <= width, a.width > 10], `${width} px, part ${index}`).toEqual([true, true, true]);
        const meets = (b) =>
          Math.min(a.right, b.right) - Math.max(a.left, b.left) > 0.5 && a.top < b.bottom && b.top < a.bottom;
        expect(boxes.slice(0, index).filter(meets), `${width} px`).toEqual([]);
      }
    }
  });
});
