import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, test } from 'vitest';
import { browserHost } from '../../src/browser/host.js';
import { listFrames } from '../../src/culture/pictures/frames.js';
import { parseRecipe } from '../../src/world/recipe/text.js';
import { copyPictures } from '../../studio/culture/copy-pictures.js';
import { areSamePictures, picturesOf, setupIn } from '../../studio/culture/setup.js';
import { pngOf, scanOf } from '../culture/support.js';
import { scratchFolder } from '../support/programs.js';
import { CHROMIUM, fileHost, PATIENCE, type Studio, staticHost, studioBrowser, TINY } from './support.js';

const visit = studioBrowser();
const root = scratchFolder();

/** A dish whose one colony grows at `x`, from -1 in the west to 1 in the east. */
function timeLapse(x: number, names: string[]) {
  const scan = (index) =>
    scanOf({
      size: [96, 96],
      dishes: [[48, 48, 44]],
      colonies: index ? [[x, 0, 0.2 + 0.04 * index]] : [],
      seed: index,
    });
  return Object.fromEntries(names.map((name, index) => [name, pngOf(scan(index))]));
}

const WEST = timeLapse(-0.5, ['a1.png', 'a2.png', 'a3.png']);

const header = ({ page }: Studio) => expect.poll(() => page.locator('.save-state').textContent(), PATIENCE);
const frame = ({ page }: Studio) => expect.poll(() => page.getByLabel('Frame').allInnerTexts(), PATIENCE);
const blur = ({ page }: Studio) =>
  expect.poll(() => page.getByRole('textbox', { name: 'Blur' }).inputValue(), PATIENCE);

const mayLeave = ({ page }: Studio) => page.evaluate("dispatchEvent(new Event('beforeunload', { cancelable: true }))");

/** Makes a world of what is on show, and gives the side of it on which the land is. */
async function makeWorld(studio: Studio, answer?: string) {
  await studio.click('Make it a world');
  if (answer) await studio.click(answer);
  await studio.ready();
  return landOf(studio);
}

async function landOf(studio: Studio) {
  const { size = 8000 } = parseRecipe(await studio.recipe());
  const heightAt = (share: number): Promise<number> => {
    const area = JSON.stringify({ x: share * size, y: size / 2, width: 0, height: 0 });
    return studio.page.evaluate(`studio.window(${area}).then(({ heights }) => heights[0])`);
  };
  return [(await heightAt(0.25)) > 0 && 'west', (await heightAt(0.75)) > 0 && 'east'].filter(Boolean).join();
}

describe.skipIf(!CHROMIUM)('the Culture view', () => {
  it('undoes only what it shows, and says saved only of what a world holds, which it shows after a reload', async () => {
    const studio = await visit(await staticHost(), { stored: { recipe: TINY } });
    await studio.change(() => studio.type('Seed', '8'));
    const before = await studio.recipe();
    await studio.click('Culture');
    await studio.button('Grow a simulated dish').waitFor();
    expect(await studio.button('Undo').isDisabled()).toBe(true);
    await studio.drop(WEST);
    await header(studio).toMatch(/^Not saved/);
    await studio.type('Blur', '3');
    await blur(studio).toBe('3');
    await studio.click('Undo');
    await blur(studio).toBe('1.5');
    await studio.click('Undo');
    await frame(studio).toEqual([]);
    await header(studio).toMatch(/^Saved/);
    await studio.page.keyboard.press('Control+z');
    for (const _ of [1, 2]) await studio.click('Redo');
    await blur(studio).toBe('3');
    expect([await studio.recipe(), await mayLeave(studio)]).toEqual([before, false]);

    await studio.page.getByRole('slider', { name: 'Time' }).fill('500');
    expect(await makeWorld(studio)).toBe('west');
    await header(studio).toMatch(/^Saved/);
    expect(await mayLeave(studio)).toBe(true);
    await studio.page.reload();
    await studio.click('Culture');
    await frame(studio).toEqual(['2 of 3']);
    await blur(studio).toBe('3');
    await header(studio).toMatch(/^Saved/);
    await studio.page.getByRole('slider', { name: 'Time' }).fill('1000');
    await header(studio).toMatch(/^Not saved/);
    await studio.change(() => studio.click('Update this world'));
    expect(parseRecipe(await studio.recipe()).base).toMatchObject({ path: 'scans', time: 1, blur: 3 });
    await studio.click('Culture');
    await frame(studio).toEqual(['3 of 3']);
    await header(studio).toMatch(/^Saved/);
  });

  it('makes each time-lapse its own world, even under the same names, and follows the open world', async () => {
    const studio = await visit(await staticHost(), { stored: { recipe: TINY } });
    const [first, sides] = [await studio.worldName(), []];
    for (const pictures of [WEST, timeLapse(0.5, ['a1.png', 'a2.png'])]) {
      await studio.click('Culture');
      await studio.button('Simulate').waitFor();
      await studio.drop(pictures);
      await header(studio).toMatch(/^Not saved/);
      await studio.page.getByText(Object.keys(pictures).at(-1)).waitFor();
      sides.push(await makeWorld(studio));
    }
    expect(sides).toEqual(['west', 'east']);
    await studio.click('Culture');
    await frame(studio).toEqual(['2 of 2']);
    await header(studio).toMatch(/^Saved/);
    await studio.open('Culture');
    expect(await landOf(studio)).toBe('west');
    await studio.click('Culture');
    await frame(studio).toEqual(['3 of 3']);
    await header(studio).toMatch(/^Saved/);
    await studio.open(first);
    await studio.click('Culture');
    await studio.button('Grow a simulated dish').waitFor();
  });

  it('leaves a user’s own scans folder alone, and shows the folder that a recipe file names', async () => {
    const [scans, path] = [join(root, 'scans'), join(root, 'world.yaml')];
    mkdirSync(scans);
    for (const [name, bytes] of Object.entries(WEST)) writeFileSync(join(scans, name), bytes);
    const text = `${TINY}base: { type: culture, path: scans, time: 0.5, blur: 2 }\n`;
    const studio = await visit(await fileHost(path, text));
    await studio.click('Culture');
    await frame(studio).toEqual(['2 of 3']);
    await blur(studio).toBe('2');
    await header(studio).toBe('Saved to world.yaml');
    await studio.drop(timeLapse(0.5, ['a0.png', 'a00.png']));
    await frame(studio).toEqual(['2 of 2']);
    for (const name of ['Make it a world', 'Cancel']) await studio.click(name);
    await header(studio).toMatch(/^Not saved/);
    expect(await makeWorld(studio, 'Replace')).toBe('east');
    await expect.poll(() => parseRecipe(readFileSync(path, 'utf8')).base.path, PATIENCE).toBe('scans-2');
    expect([readdirSync(scans), readdirSync(`${scans}-2`)]).toEqual([Object.keys(WEST), ['a0.png', 'a00.png']]);

    await studio.page.reload();
    await studio.click('Culture');
    await frame(studio).toEqual(['2 of 2']);
    writeFileSync(path, text);
    await frame(studio).toEqual(['2 of 3']);
    writeFileSync(path, TINY);
    await frame(studio).toEqual([]);
  });
});

test('a world’s culture is found in a layer or a mask, with only its own files', () => {
  const blobs = { 'scans/a.png': new Blob(), 'scans-2/a.png': new Blob() };
  const found = (text: string, own = blobs) =>
    setupIn(parseRecipe(text), { blobs: own, fromServer: false, revision: 3 });
  const layered =
    'base: [{ type: noise }, { type: culture, path: ./scans/, plot: D1, time: 0.2, stack: 1, blur: 1.5 }]';
  const { pictures, ...rest } = found(layered);
  expect(rest).toEqual({ at: ['base', 1], plot: 'd1', share: 0.2, options: { stack: 1 } });
  expect(Object.keys(pictures.files.blobs)).toEqual(['scans/a.png']);
  expect(areSamePictures(pictures, found(layered, { ...blobs }).pictures)).toBe(true);
  expect(areSamePictures(pictures, found(layered, { ...blobs, 'scans/a.png': new Blob() }).pictures)).toBe(false);
  expect(found('scatter: { masks: { red: { type: culture, path: scans } } }').at).toEqual(['scatter', 'masks', 'red']);
  expect(found('base: { type: culture, simulate: {} }')).toBeUndefined();
});

test('two time-lapses are never opened as one', () => {
  const inFolder = (path: string) => Object.assign(new File([], path.split('/').at(-1)), { webkitRelativePath: path });
  const opened = (...paths: string[]) => Object.keys(picturesOf(paths.map(inFolder)).files.blobs);
  expect(opened('dish/1.png', 'dish/._1.png', 'dish/old/2.png')).toEqual(['scans/1.png']);
  expect(() => opened('all/a/1.png', 'all/b/2.png')).toThrow('such as all/a');
  expect(() => opened('1.png', '1.png')).toThrow('Two pictures are named 1.png');
});

test('pictures that were ordered by their files’ dates keep that order in a world', async () => {
  const files = Object.entries(WEST).map(
    ([name, bytes], index) => new File([bytes], name, { lastModified: 9 - index }),
  );
  const pictures = picturesOf(files);
  const { path, blobs, options } = await copyPictures(pictures, { order: 'time' }, browserHost(pictures.files.blobs));
  const frames = await listFrames(path, { order: 'name', every: 1 }, browserHost(blobs), () => {});
  expect([options, frames.map(({ name }) => name)]).toEqual([{}, ['1_a3.png', '2_a2.png', '3_a1.png']]);
});
