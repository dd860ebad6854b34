import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parseRecipe } from '../../src/world/recipe/text.js';
import { scratchFolder } from '../support/programs.js';
import { CHROMIUM, fileHost, PATIENCE, type Point, studioBrowser, TINY } from './support.js';

const folder = scratchFolder();
const visit = studioBrowser();
const LOWLAND = `${TINY}base: { type: noise, shape: none, floor: 20, height: 40 }\nwater: { lakes: none }\n`;

describe.skipIf(!CHROMIUM)('the Level tool', () => {
  it('places and moves sites, routes a road, draws a river, reports on play and locks an area', async () => {
    const studio = await visit(await fileHost(join(folder, 'level.yaml'), LOWLAND));
    const { page } = studio;
    const pointer = await studio.pointer('mouse');
    const written = async () => parseRecipe(await studio.recipe());
    const drag = (from: Point, to: Point = from) =>
      studio.change(async () => {
        await pointer.down(from);
        await pointer.move(to);
        await pointer.up();
      });
    const [west, east, moved] = [await studio.at(-0.25, 0), await studio.at(0.25, 0), await studio.at(0.25, 0.1)];
    await studio.click('Level');
    await drag(west);
    await drag(east);
    await drag(east, moved);
    const { sites } = await written();
    expect(sites.map(({ name }) => name)).toEqual(['Site 1', 'Site 2']);
    expect(sites[1].at?.[1]).toBeLessThan(900);
    const dots: number[] = await page.evaluate('studio.markers()');
    for (const [index, { at, radius }] of sites.entries()) {
      const [x, y] = dots.slice((index * dots.length) / 2);
      expect(Math.hypot(x - at[0], y - at[1]), 'each site is outlined').toBeCloseTo(radius, 1);
    }

    await studio.click('Roads');
    await drag(west, moved);
    expect((await written()).roads[0].between).toEqual(['Site 1', 'Site 2']);
    await studio.click('Rivers');
    await drag(await studio.at(0, -0.3), await studio.at(0, 0.3));
    expect((await written()).rivers).toHaveLength(1);

    await studio.click('Play');
    await page.getByLabel('Passability', { exact: true }).click();
    await expect.poll(() => page.locator('.stage').innerText(), PATIENCE).toContain('Too steep');
    await expect.poll(() => page.locator('.figures').innerText(), PATIENCE).toMatch(/Site 1 to Site 2\s+[\d.]+ k?m/);
    await studio.change(() => page.getByLabel('Connect', { exact: true }).click());
    await studio.change(() => page.getByLabel('Symmetry', { exact: true }).selectOption('mirrored'));
    await expect.poll(() => page.locator('.figures').innerText(), PATIENCE).toContain('Site 1-2');
    if (process.env.SHOT) await page.screenshot({ path: process.env.SHOT });

    await studio.click('Locks');
    await drag(await studio.at(-0.2, -0.35), await studio.at(-0.05, -0.2));
    const [{ at, size, stamp }] = (await written()).locks;
    expect(stamp).toMatch(/\/[0-9a-f]{12}$/);
    const [x, y] = at.map((value, axis) => value + size[axis] / 2);
    const heightAt = (place: object) =>
      page.evaluate(
        `studio.window(${JSON.stringify({ ...place, width: 0, height: 0 })}).then(({ heights }) => heights[0])`,
      );
    const before = [await heightAt({ x, y }), await heightAt({ x, y: 200 })];
    await studio.click('Setup');
    await studio.change(() => studio.type('Seed', '8'));
    expect(await heightAt({ x, y })).toBe(before[0]);
    expect(await heightAt({ x, y: 200 })).not.toBe(before[1]);
  });
});
