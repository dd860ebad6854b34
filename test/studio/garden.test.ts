import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parseDna } from '../../src/plants/dna.js';
import { parseRecipe } from '../../src/world/recipe/text.js';
import { scratchFolder } from '../support/programs.js';
import { CHROMIUM, fileHost, PATIENCE, Studio, staticHost, studioBrowser, TINY } from './support.js';

const visit = studioBrowser();
const root = scratchFolder();

/** Two dry plants, as release 0.1.0 stored them. The world has a poppy of its own already. */
const BED = JSON.stringify({
  version: 1,
  savedAt: 0,
  plants: ['poppy', 'second'].map((name, x) => {
    const dna = { name, genes: { petals: { count: 5 + x } } };
    return { x, z: 0, seed: 1, season: 'summer', lod: 2, grown: 0, water: 0, wilt: 0, dna };
  }),
});

/** Without WebGL nothing is drawn and no time passes, which is quick and repeatable. */
function withoutWebGl() {
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (kind) {
    return kind === '2d' ? getContext.call(this, kind) : null;
  };
}

class Gardener extends Studio {
  async enter() {
    await this.click('Garden');
    await this.page.getByLabel('Find a species').fill('poppy');
    return this;
  }

  async secondTab() {
    const tab = new Gardener(await this.page.context().newPage());
    await tab.page.goto(this.page.url());
    return tab.enter();
  }

  async reload() {
    await this.page.reload();
    await this.enter();
  }

  bed() {
    return expect.poll(async () => (await this.page.locator('.bed-list button').allInnerTexts()).sort(), PATIENCE);
  }

  yours() {
    const packets = this.page.getByLabel('Yours', { exact: true }).locator('.packet');
    return expect.poll(async () => (await packets.allInnerTexts()).map((name) => name.trim()).sort(), PATIENCE);
  }

  shows(label: string) {
    return expect.poll(() => this.page.getByRole('textbox', { name: label, exact: true }).inputValue(), PATIENCE);
  }

  header() {
    return expect.poll(() => this.page.locator('.save-state').textContent(), PATIENCE);
  }

  waterLeft() {
    return this.page.getByLabel('Water left').evaluate((bar: HTMLProgressElement) => bar.value);
  }
}

async function garden(stored = {}, host = staticHost()) {
  const { page } = await visit(await host, { stored: { recipe: TINY, garden: BED, ...stored }, script: withoutWebGl });
  return new Gardener(page).enter();
}

describe.skipIf(!CHROMIUM)('the garden', () => {
  it('follows another tab, keeps the work of both, and undoes only its own', async () => {
    const one = await garden();
    const two = await one.secondTab();
    await two.click('Second');
    await Promise.all([one.type('Petals count', '8'), two.type('Petals count', '9')]);
    await two.click('Poppy');
    await two.shows('Petals count').toBe('8');
    await two.type('Name', 'red-poppy');
    await one.shows('Name').toBe('red-poppy');
    await one.click('Undo');
    await two.shows('Petals count').toBe('5');
    await two.type('Petals count', '4');
    await one.shows('Petals count').toBe('4');
    await one.click('Redo');
    expect(await one.error()).toContain('Another tab has changed red-poppy');

    await one.click('Plant Poppy');
    await two.bed().toEqual(['Poppy', 'Red poppy', 'Second']);
    await two.shows('Name').toBe('red-poppy');
    await one.page.close();
    await two.reload();
    await two.bed().toEqual(['Poppy', 'Red poppy', 'Second']);
    await two.click('Second');
    await two.shows('Petals count').toBe('9');
  });

  it('undoes a gene edit, and not the same edit on another plant, later watering or growth', async () => {
    const studio = await garden();
    await studio.type('Petals count', '8');
    await studio.click('Second');
    await studio.type('Petals count', '9');
    await studio.click('Water');
    await studio.page.getByRole('slider', { name: 'Growth' }).fill('500');
    await studio.click('Undo');
    await studio.shows('Petals count').toBe('6');
    expect([await studio.waterLeft(), await studio.page.getByLabel('Grown', { exact: true }).innerText()]).toEqual([
      1,
      '50%',
    ]);
    await studio.click('Poppy');
    await studio.shows('Petals count').toBe('8');
    await studio.click('Dig it up');
    await studio.bed().toEqual(['Second']);
    await studio.click('Undo');
    await studio.click('Undo');
    await studio.shows('Petals count').toBe('5');
    expect(await studio.waterLeft()).toBe(1);
  });

  it('plants children of the same parents, keeps each as a species, and brings a forgotten one back', async () => {
    const studio = await garden();
    await studio.click('Breed');
    for (const name of ['poppy-x-second', 'poppy-x-second-2']) {
      await studio.click('Plant a child');
      await studio.shows('Name').toBe(name);
      await studio.click('Save species');
    }
    await studio.type('Name', 'poppy-x-second');
    for (const _ of [1, 2]) await studio.click('Save species');
    const both = ['Poppy x second', 'Poppy x second 2'];
    await studio.yours().toEqual(both);
    await studio.click('Forget Poppy x second');
    await studio.yours().toEqual(both.slice(1));
    await studio.click('Undo');
    await studio.reload();
    await studio.yours().toEqual(both);
  });

  it('puts a plant in the world once, updates it, and replaces no other plant of its name', async () => {
    const studio = await garden();
    const use = async () => {
      await studio.click('Use in the world');
      await studio.ready();
      const { assets } = parseRecipe(await studio.recipe()).scatter;
      await studio.enter();
      return Object.entries(assets).map(([name, { species }]) => [name, parseDna(species).genes.petals.count]);
    };
    expect([await use(), await use()]).toEqual([[['poppy-2', 5]], [['poppy-2', 5]]]);
    await studio.reload();
    await studio.type('Petals count', '8');
    expect(await use()).toEqual([['poppy-2', 8]]);
    await studio.click('Second');
    await studio.type('Name', 'poppy');
    expect(await use()).toEqual([
      ['poppy-2', 8],
      ['poppy-3', 6],
    ]);
  });

  it('says that it is in the browser, and when that is full, asks before leaving and stores once there is room', async () => {
    const studio = await garden({}, fileHost(join(root, 'world.yaml')));
    const { page } = studio;
    await studio.header().toBe('Saved in this browser');
    await page.evaluate(() => {
      for (let size = 1 << 22, count = 0; size >= 1; size >>= 1)
        try {
          for (;;) localStorage.setItem(`filler${count++}`, 'x'.repeat(size));
        } catch {}
    });
    await studio.click('Plant Poppy');
    await studio.click('Save species');
    await studio.header().toMatch(/^Not saved.*full/);
    const asked = page.waitForEvent('dialog');
    await page.close({ runBeforeUnload: true });
    expect((await asked).type()).toBe('beforeunload');
    await (await asked).dismiss();
    await page.evaluate(() => localStorage.removeItem('filler0'));
    await studio.header().toBe('Saved in this browser');
    await studio.reload();
    await studio.bed().toEqual(['Poppy', 'Poppy', 'Second']);
    await studio.yours().toEqual(['Poppy']);
  });

  it('opens what release 0.1.0 stored, beside a newer record, with every control in reach at any width', async () => {
    const old = JSON.parse(readFileSync('test/fixtures/v1/studio/storage.json', 'utf8'));
    const newer = '{"version":2}';
    const studio = await garden({
      garden: old['verdure.garden'],
      species: old['verdure.species'],
      'plant.later': newer,
    });
    const { page } = studio;
    await studio.bed().toEqual(['Daisy', 'Foxglove', 'Lupin', 'Poppy', 'Tulip']);
    await page.getByLabel('Find a species').fill('mine');
    await studio.yours().toEqual(['Mine']);
    await page.getByText('version 2 is newer').waitFor();
    await studio.click('Water');
    expect(await page.evaluate('localStorage["verdure.plant.later"]')).toBe(newer);

    const cutOff = (controls: Element[]) =>
      controls.flatMap((control) => {
        const [own, frame] = [control, control.closest('.timeline, .inspector')].map((part) =>
          part.getBoundingClientRect(),
        );
        return own.left < frame.left || own.right > Math.min(frame.right, innerWidth) || own.bottom > frame.bottom
          ? [control.ariaLabel]
          : [];
      });
    for (const width of [1099, 900, 760, 360]) {
      await page.setViewportSize({ width, height: 640 });
      const controls = page.locator(':is(.timeline, .plant-head) :is(button, input)');
      expect([width, await controls.count(), await controls.evaluateAll(cutOff)]).toEqual([width, 16, []]);
    }
  });
});
