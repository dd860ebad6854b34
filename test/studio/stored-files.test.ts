import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { ROOT } from '../support/programs.js';
import { readDatabases, writeDatabases } from './indexed-db.js';
import { CHROMIUM, hillFile, PATIENCE, Studio, staticHost, studioBrowser, TINY } from './support.js';

const visit = studioBrowser();
const sample = JSON.parse(readFileSync(`${ROOT}test/fixtures/v1/studio-files/storage.json`, 'utf8'));
const records = sample.indexedDB.verdure.studio;

describe.skipIf(!CHROMIUM)('the dropped files that the browser keeps', () => {
  let studio: Studio;
  const reloadWith = async (databases) => {
    await studio.page.evaluate((stored) => Object.assign(localStorage, stored) && null, sample.localStorage);
    await writeDatabases(studio.page, databases);
    await studio.page.reload();
  };
  beforeAll(async () => {
    studio = await visit(await staticHost(), { stored: { recipe: TINY } });
  });

  it('open as version 1 wrote them', async () => {
    await reloadWith(sample.indexedDB);
    await studio.ready();
    expect(await studio.summit()).toBe(80);
    expect(await studio.page.locator('.notice').count()).toBe(0);
  });

  it('of a newer version are refused, and outlive a new drop', async () => {
    const newer = { 'files-2': records['files-1'] };
    await reloadWith({ verdure: { studio: newer } });
    expect(await studio.error()).toMatch(/dropped files.*version 2 is newer.*Upgrade/);
    await studio.page.getByText('This recipe makes no world').waitFor();
    await studio.drop({ 'hill.asc': hillFile(50) });
    await studio.ready();
    expect(await studio.summit()).toBe(50);
    expect((await readDatabases(studio.page)).verdure.studio).toEqual({
      ...newer,
      'files-1': { 'hill.asc': hillFile(50) },
    });
  });

  it('go with the recipe of the tab that saved last', async () => {
    await studio.page.evaluate((text) => localStorage.setItem('verdure.recipe', text), TINY);
    const other = new Studio(await studio.page.context().newPage());
    await other.page.goto(studio.page.url());
    await other.ready();
    await other.change(() => other.drop({ 'knoll.asc': hillFile(30) }));
    await other.page.close();
    await studio.change(() => studio.type('Seed', '9'));
    await expect
      .poll(async () => Object.keys((await readDatabases(studio.page)).verdure.studio['files-1']), PATIENCE)
      .toEqual(['hill.asc']);
  });
});
