import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { encode } from 'fast-png';
import { unzipSync } from 'fflate';
import { fromArrayBuffer } from 'geotiff';
import { beforeAll, describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { scratchFolder, verdure } from '../support/programs.js';
import { CHROMIUM, fileHost, hillFile, PATIENCE, PLAIN, SIZE, type Studio, studioBrowser } from './support.js';

const folder = scratchFolder();
const path = join(folder, 'world.yaml');
const visit = studioBrowser();
const HILL = `${PLAIN}base: { type: patch, falloff: 2000, height: 200 }\nrefine: { enabled: false }\n`;

const picture = (...colour: number[]) =>
  encode({ width: 32, height: 32, channels: 3, data: Uint8Array.from({ length: 3072 }, (_, i) => colour[i % 3]) });

describe.skipIf(!CHROMIUM)('the stacks', () => {
  let studio: Studio;
  const written = async (one = studio) => parse(await one.recipe());
  const ops = async () => (await written()).steps.map(({ op }) => op);
  const press = (name: string) => studio.change(() => studio.click(name));
  const key = (name: string) => studio.change(() => studio.page.keyboard.press(name));
  const add = async (noun: string, name: string) => {
    await studio.click(`Add ${noun}`);
    await studio.change(() => studio.button(name, studio.page.getByRole('dialog')).click());
  };
  /** Red, green and blue of the map, so many shares of its height from the middle. */
  const colourAt = (right: number, down: number) =>
    studio.page
      .locator('canvas.screen')
      .evaluate(
        (canvas: HTMLCanvasElement, [x, y]) => [
          ...canvas.getContext('2d').getImageData(canvas.width / 2 + x * canvas.height, (0.5 + y) * canvas.height, 1, 1)
            .data,
        ],
        [right, down],
      );
  const isTinted = (right: number, down: number) =>
    expect.poll(async () => colourAt(right, down).then(([red, green]) => red > green + 60), PATIENCE);
  beforeAll(async () => {
    studio = await visit(await fileHost(path, HILL));
  });

  it('place a step by its handles, and give up a drag on undo or Escape', async () => {
    await studio.click('Steps');
    await add('a step', 'Crater');
    expect((await written()).steps).toMatchObject([{ op: 'crater', at: [1000, 1000] }]);
    const metres = SIZE / (0.94 * (await studio.page.locator('canvas.screen').boundingBox()).height);
    await studio.change(() => studio.drag('Crater: place', 60, -30));
    await studio.change(() => studio.drag('Crater: radius', -20, 0));
    const [{ at, radius }] = (await written()).steps;
    for (const [got, wanted] of [
      [at[0], 1000 + 60 * metres],
      [at[1], 1000 + 30 * metres],
      [radius, 300 - 20 * metres],
    ])
      expect(got).toBeCloseTo(wanted, -0.5);
    const [text, heights] = [await studio.recipe(), await studio.heights()];
    for (const stop of ['Control+z', 'Escape']) {
      await studio.drag('Crater: place', -90, 0, async () => {
        await studio.page.getByText('Draft').waitFor();
        await studio.page.keyboard.press(stop);
      });
      await studio.ready();
      expect([await studio.recipe(), await studio.heights()]).toEqual([text, heights]);
    }
  });

  it('reorder, duplicate, switch off and remove steps, by pointer and by keys', async () => {
    await add('a step', 'Curve');
    await studio.change(() => studio.drag('Curve point 3', 0, -20));
    expect((await written()).steps[1].heights).toHaveLength(5);
    await studio.change(() => studio.drag('Curve', 0, -70));
    expect(await ops()).toEqual(['curve', 'crater']);
    await key('Alt+ArrowDown');
    await key('Control+d');
    expect(await ops()).toEqual(['crater', 'curve', 'curve']);
    for (let twice = 0; twice < 2; twice++) await key('Delete');
    const dug = await studio.heights();
    await studio.page.locator('.stack canvas:not(.waiting)').waitFor();
    await press('Switch Crater off');
    expect(await studio.heights()).not.toEqual(dug);
    await press('Switch Crater on');
    expect([await ops(), await studio.heights()]).toEqual([['crater'], dug]);
  });

  it('complete a formula, keep a faulty one in its box, and show it on the ground', async () => {
    await studio.click('Masks');
    await add('a mask', 'Steep ground');
    const { page } = studio;
    const before = await studio.recipe();
    await page.getByRole('textbox', { name: 'Mask formula' }).fill('x > 1000 and heigt');
    await page.keyboard.press('Enter');
    await expect.poll(() => page.locator('.formula .fault').innerText(), PATIENCE).toMatch(/Did you mean "height"/);
    expect([await page.locator('.cm-lintRange-error').innerText(), await studio.recipe()]).toEqual(['heigt', before]);
    await page.keyboard.press('Backspace');
    await page.keyboard.press('Control+Space');
    await page.getByRole('option', { name: 'height' }).click();
    await key('Enter');
    expect((await written()).masks).toEqual({ steep: 'x > 1000 and height' });
    await isTinted(0.3, 0.3).toBe(true);
    await isTinted(-0.3, 0.3).toBe(false);
    await studio.change(() => studio.type('X above', '100'));
    await isTinted(-0.3, 0.3).toBe(true);
    await press('Undo');
  });

  it('paint over a formula stroke by stroke, through a reload and a second tab', async () => {
    const { mouse, keyboard } = studio.page;
    const dab = async (right: number) => studio.change(async () => mouse.click(...(await studio.at(right, 0.3))));
    await studio.click('Paint');
    await dab(-0.3);
    await keyboard.press('x');
    await dab(0.3);
    await isTinted(-0.3, 0.3).toBe(true);
    await isTinted(0.3, 0.3).toBe(false);
    await studio.saved();
    await studio.reload();
    const other = await studio.tab();
    await other.change(() => other.click('Undo'));
    await other.saved();
    await other.page.close();
    await studio.click('Masks');
    await isTinted(0.3, 0.3).toBe(true);
    await isTinted(-0.3, 0.3).toBe(true);
    expect((await written()).masks.steep).toMatchObject({ over: 'x > 1000 and height', strokes: { length: 1 } });
  });

  it('follow a mask that is renamed, and ask before one in use is removed', async () => {
    await studio.click('Steps');
    await studio.change(() =>
      studio.page.getByRole('combobox', { name: 'Mask', exact: true }).selectOption({ label: 'steep' }),
    );
    await studio.click('Masks');
    await studio.type('Name', 'slope');
    expect(await studio.error()).toMatch(/has a meaning in formulas/);
    await studio.change(() => studio.type('Name', 'east'));
    expect((await written()).steps[0].mask).toBe('east');
    const heights = await studio.heights();
    await studio.click('Remove east');
    await press('Keep them as they are');
    expect([(await written()).masks, await studio.heights()]).toEqual([undefined, heights]);
  });

  it('give a new material a ramp, and then the maps that are dropped', async () => {
    await studio.click('Materials');
    await add('a material', 'Lava');
    await press('Ramp');
    await press('Add a colour');
    expect((await written()).materials.lava.ramp).toMatchObject({ colours: { length: 3 }, stops: { length: 3 } });
    await press('Undo');
    await press('Undo');
    for (const red of [90, 230])
      await studio.change(() =>
        studio.drop({ 'x_color.png': picture(red, 10, 10), 'x_normal.png': picture(128, 128, 255) }),
      );
    expect((await written()).materials.lava.maps).toEqual({ albedo: 'x_color-2.png', normal: 'x_normal-2.png' });
    await isTinted(-0.1, 0).toBe(true);
  });

  it('lay a dropped heightmap as a step, and make a mask of a dropped picture', async () => {
    await studio.click('Steps');
    await studio.change(() => studio.drop({ 'hill.asc': hillFile(80) }));
    await studio.button('Layer: corner 1').waitFor();
    await studio.click('Masks');
    await studio.change(() => studio.drop({ 'my arena.png': picture(255, 255, 255) }));
    expect(await written()).toMatchObject({
      steps: [{ op: 'crater' }, { op: 'layer', at: [1000, 1000], source: { path: 'hill.asc' } }],
      masks: { myarena: { path: 'my arena.png' } },
    });
  });

  it('leave a recipe that the command line builds to the same bits, and a download with the maps', async () => {
    await studio.saved();
    expect(verdure(['build', 'world.yaml', '--out', 'built'], folder).status).toBe(0);
    const image = await (
      await fromArrayBuffer(new Uint8Array(readFileSync(join(folder, 'built/height.tif'))).buffer)
    ).getImage();
    const [heights] = (await image.readRasters()) as Float32Array[];
    expect([...new Uint32Array(heights.buffer)]).toEqual(await studio.heights());
    await studio.click('Download');
    const members = Object.keys(unzipSync((await studio.download('Build the zip')).bytes));
    expect(members).toEqual(
      expect.arrayContaining(['source/my arena.png', 'source/x_color-2.png', 'source/x_normal-2.png']),
    );
  });
});
