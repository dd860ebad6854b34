import { deflateSync } from 'node:zlib';
import { beforeAll, describe, expect, it } from 'vitest';
import { parseDna } from '../../src/plants/dna.js';
import { parseRecipe } from '../../src/world/recipe/text.js';
import { CHROMIUM, hillFile, PATIENCE, type Studio, staticHost, studioBrowser, TINY } from './support.js';

const visit = studioBrowser();

describe.skipIf(!CHROMIUM)('the studio on a static host', () => {
  let studio: Studio;
  let url: string;
  const follow = async (text: string) => {
    await studio.page.goto('about:blank');
    await studio.page.goto(`${url}#world=1.${deflateSync(text).toString('base64url')}`);
    await studio.ready();
  };
  beforeAll(async () => {
    const host = await staticHost();
    url = host.url;
    studio = await visit(host, { stored: { recipe: TINY } });
  });

  it('shares a link that gives the same bits, even where there is no WebGL and a canvas cannot be read', async () => {
    await studio.change(() => studio.type('Seed', '8'));
    await studio.click('Share');
    const link = await studio.page.getByLabel('Link', { exact: true }).inputValue();
    await studio.page.keyboard.press('Escape');
    const noisy = () => {
      const { getContext } = HTMLCanvasElement.prototype;
      HTMLCanvasElement.prototype.getContext = function (kind) {
        return kind === '2d' ? getContext.call(this, kind) : null;
      };
      for (const pen of [globalThis.CanvasRenderingContext2D, OffscreenCanvasRenderingContext2D])
        pen.prototype.getImageData = (_, __, width, height) => new ImageData(width, height);
    };
    const friend = await visit({ url: link, close: async () => {} }, { script: noisy, stored: { projection: '3d' } });
    expect([await friend.recipe(), await friend.heights()]).toEqual([await studio.recipe(), await studio.heights()]);
    await friend.page.close();
  });

  it('keeps the recipe and a dropped heightmap over a reload', async () => {
    await studio.change(() => studio.drop({ 'hill.asc': hillFile(80) }));
    const recipe = await studio.recipe();
    await studio.page.reload();
    await studio.ready();
    expect([await studio.recipe(), await studio.summit()]).toEqual([recipe, 80]);
    await studio.click('Share');
    expect(await studio.error()).toContain('a link cannot name files');
  });

  it('refuses a link that names a file, even one that it holds', async () => {
    const recipe = await studio.recipe();
    await follow('base: { type: file, path: hill.asc }');
    expect(await studio.error()).toContain('The link was not opened');
    expect(await studio.recipe()).toBe(recipe);
  });

  it('shows a link’s text as text, and leaves the world before it as it was', async () => {
    const [own, name] = [await studio.recipe(), '<img src=x onerror=alert(1)>'];
    await follow(
      `${TINY}biomes:\n  table: { temperature: [], precipitation: [], cells: [["${name}"]] }\n  types: { "${name}": {} }\n`,
    );
    await studio.stage('Biomes');
    expect(await studio.page.getByLabel('Legend').innerText()).toContain(name);
    expect(await studio.page.locator('main img').count()).toBe(0);
    await studio.open('hill.asc');
    expect([await studio.recipe(), await studio.summit()]).toEqual([own, 80]);
  });

  it('opens a dropped recipe together with its file', async () => {
    const text = `# Mine.\n${TINY.replace(/size.*\n/, '')}base: { type: file, path: maps/knoll.asc }\n`;
    await studio.change(() => studio.drop({ 'mine.yaml': text.replaceAll('\n', '\r\n'), 'knoll.asc': hillFile(55) }));
    expect([await studio.recipe(), await studio.summit()]).toEqual([text.replace('maps/', ''), 55]);
  });

  it('keeps the settings when a newer copy of a file is dropped', async () => {
    const before = await studio.recipe();
    await studio.change(() => studio.drop({ 'knoll.asc': hillFile(66) }));
    expect([await studio.recipe(), await studio.summit()]).toEqual([before.replace('knoll', 'knoll-2'), 66]);
  });

  it('opens a dropped recipe together with the folder and the DNA that it names, and takes newer DNA', async () => {
    const scatter = 'scatter: { assets: { rose: { species: rose.json } }, defaults: false }';
    const text = `simulation: 65\nbase: { type: file, path: maps/tiles/ }\n${scatter}\n`;
    const dna = (count: number) => JSON.stringify({ kind: 'flower', genes: { petals: { count } } });
    await studio.change(() => studio.drop({ 'mine.yaml': text, 'a.asc': hillFile(44), 'rose.json': dna(5) }));
    expect([await studio.recipe(), await studio.summit()]).toEqual([text.replace('maps/tiles/', 'tiles'), 44]);
    await studio.change(() => studio.drop({ 'rose.json': dna(7) }));
    expect(await studio.recipe()).toContain('species: rose-2.json');
  });

  it('edits a list of tiles as a list, and scales learned ground to the size that follows them', async () => {
    const east = hillFile(44).replace('xllcenter 5000', 'xllcenter 5320');
    await studio.change(() => studio.drop({ 'b.asc': hillFile(44), 'c.asc': east }));
    await studio.stage('Base');
    await studio.change(() => studio.type('File', 'c.asc, b.asc'));
    expect(parseRecipe(await studio.recipe()).base.path).toEqual(['c.asc', 'b.asc']);
    await studio.click('Learned');
    await studio.change(() => studio.click('Use as the base'));
    expect(parseRecipe(await studio.recipe()).base.scale, '8 km of a sample’s 24').toBe(0.333);
    await studio.change(() => studio.drop({ 'tiny.yaml': TINY }));
  });

  describe('its garden', () => {
    const dna = async () => parseDna(String((await studio.download('Download its DNA')).bytes));
    const picture = () => studio.page.getByLabel('The garden').screenshot();
    const grown = async () => Number.parseInt(await studio.page.getByLabel('Grown', { exact: true }).innerText(), 10);

    beforeAll(async () => {
      const plants = [
        { x: 0, z: 0, seed: 1, season: 'summer', lod: 2, grown: 0, water: 0, wilt: 1, dna: { name: 'first' } },
      ];
      await studio.page.evaluate(
        (text) => localStorage.setItem('verdure.garden', text),
        JSON.stringify({ version: 1, savedAt: 0, plants }),
      );
      await studio.click('Garden');
      await studio.page.getByLabel('Find a species').fill('tulip');
    });

    it('grows a plant once it is watered, and scrubs its growth', async () => {
      await studio.page.getByText('Wilted').waitFor();
      expect(await grown()).toBe(0);
      await studio.click('Water');
      await expect.poll(grown, PATIENCE).toBeGreaterThan(3);
      await studio.page.getByRole('slider', { name: 'Growth' }).press('Home');
      const sprout = await picture();
      await studio.page.getByRole('slider', { name: 'Growth' }).press('End');
      expect(await grown()).toBe(100);
      expect((await picture()).equals(sprout)).toBe(false);
    });

    it('changes genes, rolls and crosses, with undo', async () => {
      await studio.click('Plant Tulip');
      await studio.click('Pause');
      await studio.type('Petals count', '7');
      const edited = await dna();
      expect([edited.name, edited.genes.petals.count]).toEqual(['tulip', 7]);
      for (const name of ['Breed', 'Roll']) await studio.click(name);
      expect((await dna()).name).toMatch(/^flower-\d+$/);
      await studio.click('Undo');
      expect(await dna()).toEqual(edited);
      await studio.click('Plant a child');
      expect((await dna()).name).toBe('tulip-x-first');
    });

    it('saves a species, and puts it in the world', async () => {
      await studio.type('Name', 'star');
      await studio.click('Save species');
      await studio.page.getByLabel('Find a species').fill('star');
      await studio.button('Plant Star').waitFor();
      const own = await dna();
      await studio.change(() => studio.click('Use in the world'));
      expect(parseDna(parseRecipe(await studio.recipe()).scatter.assets.star.species)).toEqual(own);
      await studio.page.getByRole('heading', { name: 'Star in flowers' }).waitFor();
    });
  });
});
