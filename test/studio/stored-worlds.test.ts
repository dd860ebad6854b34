import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { parseRecipe } from '../../src/world/recipe/text.js';
import { ROOT } from '../support/programs.js';
import { type Databases, readDatabases, writeDatabases } from './indexed-db.js';
import { CHROMIUM, PATIENCE, Studio, staticHost, studioBrowser } from './support.js';

const visit = studioBrowser();
const read = (name: string) => readFileSync(`${ROOT}test/fixtures/${name}`, 'utf8');
const library = JSON.parse(read('v2/studio-library/storage.json'));

/** Opens the studio in a browser that holds these. It does not wait for the world. */
async function opened(storage: Record<string, string>, databases: Databases = {}, hash = '') {
  const host = await staticHost();
  const { page } = await visit({ ...host, url: `${host.url}icon.svg` }, { isStudio: false });
  await page.evaluate((stored) => Object.assign(localStorage, stored) && null, storage);
  await writeDatabases(page, databases);
  await page.goto(host.url + hash);
  const studio = new Studio(page);
  await studio.button('Worlds').waitFor();
  return studio;
}

describe.skipIf(!CHROMIUM)('what the studio stored', () => {
  const single = JSON.parse(read('v1/studio/storage.json'));

  it('in the single slot of release 0.1.0 becomes the first world, with its files, and only once', async () => {
    const { localStorage, indexedDB } = JSON.parse(read('v1/studio-files/storage.json'));
    const blobs = Object.entries(indexedDB.verdure.studio['files-1']).map(([path, blobText]) => [path, { blobText }]);
    const store = { keyPath: null, records: [['files-1', Object.fromEntries(blobs)]] };
    const studio = await opened(localStorage, { verdure: { version: 1, stores: { studio: store } } } as Databases);
    await studio.ready();
    expect(await studio.page.locator('.notice').count()).toBe(0);
    await studio.reload();
    expect([await studio.worldName(), await studio.recipe(), await studio.summit()]).toEqual([
      'My world',
      localStorage['verdure.recipe'],
      80,
    ]);
    const { worlds, files } = (await readDatabases(studio.page))['verdure-library'].stores;
    expect([worlds.records.length, files.records.length]).toEqual([1, 2]);
  });

  it('in that slot keeps its text where it cannot be read, as does one that was set aside', async () => {
    const [newer, aside] = [single['verdure.recipe'].replace('version: 1', 'version: 2'), 'sede: 4\n'];
    const studio = await opened({ 'verdure.recipe': newer, 'verdure.recipe.unread': aside });
    expect(await studio.error()).toMatch(/version 2.*Upgrade/);
    expect(await studio.typed()).toBe(newer);
    await studio.onWorld('Unread recipe');
    await expect.poll(() => studio.typed(), PATIENCE).toBe(aside);
  });

  it('in a link of version 1 opens, and a newer link is refused', async () => {
    const link = read('v1/studio/link.txt');
    const studio = await opened({}, {}, link);
    expect(await studio.recipe()).toBe(single['verdure.recipe']);
    await studio.page.goto(studio.page.url() + link.replace('=1.', '=2.'));
    expect(await studio.error()).toMatch(/newer.*Upgrade/);
  });

  it('in a library of version 1 opens with its files, history, typed text and last edit', async () => {
    const studio = await opened(library.localStorage, library.indexedDB);
    const seed = async () => parseRecipe(await studio.recipe()).seed;
    await studio.ready();
    expect([await studio.summit(), await seed(), await studio.typed()]).toEqual([80, 6, 'season: autum']);
    await studio.change(() => studio.click('Undo'));
    expect(await seed()).toBe(5);
    await studio.open('My world');
  });

  it('in a newer library is refused, and left as it is', async () => {
    const newer = { 'verdure-library': { ...library.indexedDB['verdure-library'], version: 2 } };
    const studio = await opened({}, newer);
    await expect.poll(() => studio.status(), PATIENCE).toMatch(/^Not saved: .*newer Verdure/);
    expect(await readDatabases(studio.page)).toEqual(newer);
  });
});
