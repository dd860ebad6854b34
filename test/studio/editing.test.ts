import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { generate } from '../../src/entries/index.js';
import { parseRecipe } from '../../src/world/recipe/text.js';
import { scratchFolder } from '../support/programs.js';
import { CHROMIUM, fileHost, hillFile, PATIENCE, type Studio, studioBrowser, TINY } from './support.js';

const folder = scratchFolder();
const path = join(folder, 'world.yaml');
const visit = studioBrowser();

describe.skipIf(!CHROMIUM)('the studio on a recipe file', () => {
  let studio: Studio;
  const onDisk = () => expect.poll(() => readFileSync(path, 'utf8'), PATIENCE);
  const checked = async () => parseRecipe(await studio.recipe());
  const reset = () => studio.change(async () => writeFileSync(path, TINY));
  beforeAll(async () => {
    studio = await visit(await fileHost(path));
  });

  it('gives each step a picture, a legend, the values under the pointer and controls that fit the screen', async () => {
    const { page } = studio;
    const steps = {
      Base: ['Height', 'Base'],
      Temperature: ['°C', 'Temperature'],
      Wind: ['m/s', '270° W'],
      Moisture: ['%', 'Humidity'],
      Rain: ['mm a year', 'Rain'],
      Biomes: ['Temperate forest', 'Biome'],
      Refined: ['Height', 'Refined'],
      Eroded: ['Worn (−)', 'Laid down'],
      Water: ['River', 'Flow'],
      Assets: [undefined, 'Height'],
    };
    const pictures = new Set<string>();
    const [x, y] = await studio.at(0, 0);
    for (const [name, [legend, reading]] of Object.entries(steps)) {
      await studio.stage(name);
      await page.mouse.move(x, y);
      await page.getByLabel('Under the pointer').getByText(reading).waitFor();
      if (legend) expect(await page.getByLabel('Legend').innerText()).toContain(legend);
      pictures.add(await page.locator('canvas.screen').evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL()));
      const faults = await page
        .locator('button, input, select')
        .evaluateAll((controls: HTMLElement[]) =>
          controls
            .filter(
              (control) => !(control.ariaLabel ?? control.textContent) || control.getBoundingClientRect().right > 1280,
            )
            .map(({ outerHTML }) => outerHTML),
        );
      expect(faults).toEqual([]);
    }
    expect(pictures.size).toBe(10);
    const { height, precipitation } = (await generate(parseRecipe(TINY), { threads: 1 })).at(1000, 1000);
    const readout = await page.getByLabel('Under the pointer').innerText();
    expect(Number(/Height\s+([\d.]+)/.exec(readout)[1])).toBeCloseTo(height, -0.1);
    expect(Number(/Rain\s+(\d+)/.exec(readout)[1])).toBeCloseTo(precipitation, -0.4);
  });

  it('shows drafts while a slider is held, and saves one step of undo on release', async () => {
    const { page } = studio;
    const before = await studio.heights();
    await studio.stage('Base');
    const { x, y, width, height } = await page.getByRole('slider', { name: 'Land' }).boundingBox();
    await page.mouse.move(x + 0.6 * width, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + 0.8 * width, y + height / 2, { steps: 4 });
    await expect.poll(() => page.evaluate('studio.drawn().isDraft'), PATIENCE).toBe(true);
    expect(await studio.heights()).not.toEqual(before);
    expect(await studio.recipe()).toBe(TINY);
    await studio.change(() => page.mouse.up());
    await onDisk().toMatch(/^# A tiny island\.\nseed: 3 # a good one\n.*base: \{ land: 0\.[78]\d* \}\n$/s);
    await studio.change(() => studio.click('Undo'));
    await onDisk().toBe(TINY);
    expect(await studio.heights()).toEqual(before);
  });

  it('works by keyboard alone', async () => {
    const { keyboard } = studio.page;
    await keyboard.press('3');
    await studio.button('Recipe').focus();
    for (let press = 0; press < 3; press++) await keyboard.press('Tab');
    await studio.change(() => keyboard.press('PageDown'));
    expect((await checked()).climate.wind.from).toBe(234);
    await keyboard.press('Tab');
    await keyboard.type('90,5');
    await studio.change(() => keyboard.press('Enter'));
    expect((await checked()).climate.wind.from).toBe(90.5);
    await keyboard.press('Tab');
    await studio.change(() => keyboard.press('Enter'));
    expect(await studio.recipe()).toBe(TINY);
  });

  it('edits the table of biomes', async () => {
    await studio.stage('Biomes');
    await studio.type('New biome', 'Moor');
    await studio.change(() => studio.click('Row 4, column 4: Temperate forest'));
    expect(await studio.page.getByLabel('Legend').innerText()).toContain('Moor');
    await studio.change(() => studio.click('Split column'));
    const { table } = (await checked()).biomes;
    expect([table.precipitation, table.cells[3].slice(3, 5)]).toEqual([
      [250, 450, 700, 1000, 1300, 2000],
      ['moor', 'moor'],
    ]);
    await studio.change(() => studio.click('Back to the default table'));
    await studio.change(() => studio.click('Remove Moor'));
    expect(await studio.recipe()).toBe(TINY);
  });

  it('edits the rules of placement over what they inherit', async () => {
    await studio.stage('Assets');
    await studio.change(() => studio.page.getByRole('switch', { name: 'Enabled' }).click());
    await studio.page.getByRole('button', { name: /^Trees/ }).click();
    for (const name of ['Oak', 'Where']) await studio.click(name);
    await studio.page.getByLabel('Legend').getByText('Density').waitFor();
    await studio.change(() => studio.type('Slope 2', '12'));
    await studio.change(() => studio.click('Add a rule'));
    expect((await checked()).scatter.assets).toEqual({
      oak: { slope: [0, 12], rules: [{ repel: 'rocks', distance: 10 }] },
    });
    await studio.click('Back to all assets');
    await reset();
  });

  it('takes a seed, and ground between two learned samples, from the gallery', async () => {
    for (const name of ['Gallery', 'Seeds']) await studio.click(name);
    await studio.button('Seed 3').locator('canvas:not(.waiting)').waitFor();
    await studio.change(() => studio.click('Seed 5'));
    for (const name of ['Gallery', 'Learned ground', 'Canyon 3', 'Desert 4']) await studio.click(name);
    for (let press = 0; press < 3; press++)
      await studio.page.getByRole('slider', { name: 'From A to B' }).press('PageDown');
    await studio.page.locator('.learned aside canvas:not(.waiting)').waitFor();
    await studio.change(() => studio.click('Use as the base'));
    const morph = { landform: 'desert', seed: 4, amount: 0.7 };
    expect(await checked()).toMatchObject({ seed: 5, base: { type: 'learned', landform: 'canyon', seed: 3, morph } });
    await reset();
  });

  it('asks before a preset replaces the file', async () => {
    for (const name of ['Gallery', 'Valley', 'Cancel']) await studio.click(name);
    expect(await studio.recipe()).toBe(TINY);
    await studio.drop({ 'other.yaml': `${TINY}seaLevel: 2\n` });
    await studio.change(() => studio.click('Replace'));
    await onDisk().toContain('seaLevel: 2');
    await reset();
  });

  it('asks before a heightmap takes anything out of the file', async () => {
    await studio.drop({ 'knoll.asc': hillFile(80) });
    await studio.page.getByText('the size and resolution will go').waitFor();
    await studio.click('Cancel');
    expect(await studio.recipe()).toBe(TINY);
    const sculpted = `${TINY}strokes: [{ brush: grow, points: [[900, 900]] }]\n`;
    await studio.change(async () => writeFileSync(path, sculpted));
    await studio.drop({ 'knoll.asc': hillFile(80) });
    await studio.page.getByText('the size, resolution and strokes will go').waitFor();
    await studio.click('Cancel');
    expect(await studio.recipe()).toBe(sculpted);
    await reset();
  });

  it('shows every digit of a long number', async () => {
    await studio.click('Setup');
    await studio.change(() => studio.type('Sea level', '-1234.567'));
    const box = studio.page.getByRole('textbox', { name: 'Sea level' });
    expect(await box.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0);
    await reset();
  });

  it('shows a message for a bad value or file, and keeps the world', async () => {
    const before = await studio.heights();
    await studio.click('Setup');
    await studio.type('Sea level', '1e9');
    expect(await studio.error()).toContain('from -12000 to 12000');
    await studio.drop({ 'broken.tif': 'II*\0 and no more' });
    expect(await studio.error()).toContain('broken.tif');
    await studio.drop({ 'other.yaml': 'seed: 1\nsise: 5' });
    expect(await studio.error()).toContain('other.yaml:2: sise: unknown key');
    // This passes the schema, and fails only when the model is opened.
    await studio.write(`${TINY}base: { type: learned, landform: moon }\n`);
    await studio.click('Apply');
    expect(await studio.error()).toContain('no landform "moon"');
    await studio.ready();
    await onDisk().toBe(TINY);
    expect([await studio.recipe(), await studio.heights()]).toEqual([TINY, before]);
    await studio.click('Discard');
  });

  it('follows outside edits, and never saves over a file that is being mended', async () => {
    await studio.change(async () => writeFileSync(path, TINY.replace('seed: 3', 'seed: 4')));
    const heights = await studio.heights();
    const broken = `${TINY}climate: { wnid: 3 }\n`;
    writeFileSync(path, broken);
    expect(await studio.error()).toContain('world.yaml:7: climate.wnid');
    expect(await studio.heights()).toEqual(heights);
    await studio.change(() => studio.click('Undo'));
    await studio.page.getByText('Not saved').waitFor();
    expect(readFileSync(path, 'utf8')).toBe(broken);
    for (const name of ['Mend it', 'Use the last good recipe', 'Replace']) await studio.click(name);
    await onDisk().toBe(TINY);
    await studio.click('Undo');
    expect(await studio.typed()).toBe(broken);
    await studio.click('Discard');
  });

  it('copies a dropped heightmap beside the recipe, and follows changes to it', async () => {
    writeFileSync(join(folder, 'hill.asc'), 'another file');
    await studio.drop({ 'hill.asc': hillFile(80) });
    await studio.change(() => studio.click('Replace'));
    await onDisk().toContain('base: { type: file, path: hill-2.asc }');
    expect(readFileSync(join(folder, 'hill.asc'), 'utf8')).toBe('another file');
    expect(await studio.summit()).toBe(80);
    writeFileSync(join(folder, 'hill-2.asc'), hillFile(120));
    await expect.poll(() => studio.summit(), PATIENCE).toBe(120);
    await reset();
  });

  it.each(['self.close()', 'setTimeout(() => { throw new Error("test") })'])(
    'recovers from a worker that ends with %s',
    async (code) => {
      await studio.click('Setup');
      await studio.change(() => studio.type('Sea level', String(code.length)));
      const [recipe, heights, { id }] = [
        await studio.recipe(),
        await studio.heights(),
        await studio.page.evaluate<{ id: number }>('studio.drawn()'),
      ];
      for (const worker of studio.page.workers())
        if (/final/.test(await worker.evaluate('self.name')))
          await worker.evaluate(`setTimeout(() => { ${code} }, 50)`);
      await expect.poll(() => studio.page.evaluate('studio.drawn().id'), PATIENCE).toBeGreaterThan(id);
      await studio.ready();
      expect([await studio.recipe(), await studio.heights()]).toEqual([recipe, heights]);
    },
  );
});
