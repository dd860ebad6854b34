import { beforeAll, describe, expect, it } from 'vitest';
import { parseRecipe } from '../../src/world/recipe/text.js';
import { CHROMIUM, PATIENCE, type Studio, staticHost, studioBrowser, TINY } from './support.js';

const visit = studioBrowser();

describe.skipIf(!CHROMIUM)('undo', () => {
  let studio: Studio;
  const checked = async () => parseRecipe(await studio.recipe());
  /** Sets off a swarm that walks for many seconds. */
  const wander = async () => {
    await studio.click('Wander');
    await studio.type('Steps', '2000');
    await studio.page.mouse.click(...(await studio.at(0.05, 0)));
    await expect.poll(() => studio.page.evaluate('studio.markers().length'), PATIENCE).toBeGreaterThan(0);
  };
  beforeAll(async () => {
    studio = await visit(await staticHost(), {
      stored: { recipe: `${TINY}strokes: [{ brush: grow, points: [[900, 900]] }]\n` },
    });
  });

  it.each(['Control+z', 'Escape'])('by %s stops a swarm that still walks, and leaves the edit before', async (key) => {
    await studio.click('Setup');
    await studio.change(() => studio.type('Sea level', String(key.length)));
    const [recipe, heights] = [await studio.recipe(), await studio.heights()];
    await wander();
    expect(await studio.status()).not.toContain('Saved');
    await studio.page.keyboard.press(key);
    await studio.ready();
    expect([await studio.recipe(), await studio.heights()]).toEqual([recipe, heights]);
  });

  it('stops a line that is being drawn, and leaves the edit before', async () => {
    const [recipe, pointer] = [await studio.recipe(), await studio.pointer('mouse')];
    await studio.click('Land');
    await pointer.down(await studio.at(0, 0));
    await pointer.move(await studio.at(0.2, 0));
    await studio.page.keyboard.press('Control+z');
    await pointer.up();
    await studio.ready();
    expect(await studio.recipe()).toBe(recipe);
  });

  it('leaves a walking swarm’s stroke in its own world when a preset is chosen', async () => {
    await wander();
    for (const name of ['Gallery', 'Valley']) await studio.click(name);
    await expect.poll(() => studio.worldName(), PATIENCE).toBe('Valley');
    expect((await checked()).strokes).toEqual([]);
    await studio.open('My world');
    expect((await checked()).strokes.map(({ brush }) => brush)).toEqual(['grow', 'wander']);
    await studio.change(() => studio.click('Undo'));
  });

  it('takes back the bad one of two quick edits, and keeps the other', async () => {
    await studio.write(`${await studio.recipe()}sites: [{ name: far, at: [1900, 1900], radius: 20 }]\n`);
    await studio.change(() => studio.click('Apply'));
    await studio.click('Setup');
    // Both in one task, so that the first cannot have failed yet. The site is off the smaller map.
    await studio.page.evaluate(() => {
      for (const [label, value] of Object.entries({ Size: '1000', Seed: '21' })) {
        const box = document.querySelector<HTMLInputElement>(`input[type=text][aria-label^="${label}"]`);
        box.focus();
        box.value = value;
        for (const kind of ['input', 'change']) box.dispatchEvent(new Event(kind, { bubbles: true }));
        box.blur();
      }
    });
    await studio.page.getByText('the change to size was taken back').waitFor();
    await studio.ready();
    await studio.click('Mend it as text');
    expect(parseRecipe(await studio.typed()).size).toBe(1000);
    await studio.reload();
    expect(await checked()).toMatchObject({ size: 2000, seed: 21 });
    expect(await studio.page.getByText('This recipe makes no world').count()).toBe(0);
    for (let twice = 0; twice < 2; twice++) await studio.click('Undo');
    expect(await checked()).toMatchObject({ size: 2000, seed: 3, sites: { length: 1 } });
  });
});
