import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { generate } from '../../src/entries/index.js';
import { parseRecipe } from '../../src/world/recipe/text.js';
import { scratchFolder } from '../support/programs.js';
import { CHROMIUM, fileHost, PATIENCE, type Studio, studioBrowser, TINY } from './support.js';

const path = join(scratchFolder(), 'world.yaml');
const visit = studioBrowser();
const PLANTED = TINY.replace('scatter: { enabled: false }\n', '');
const LOWLAND = `${TINY}base: { type: noise, shape: none, floor: 20, height: 40 }\nwater: { lakes: none }\n`;
const MOOR = `biomes:
  table: { temperature: [0], precipitation: [], cells: [[ice], [moor]] }
  types: { moor: { colour: "#775588", cover: { forest: 1 } } }
`;
const VILLAGES = `${LOWLAND}sites: [{ name: West, at: [400, 1000] }, { name: East, at: [1600, 1000] }]\n`;
const ROAD = 'roads: [{ between: [West, East] }]\n';

describe.skipIf(!CHROMIUM)("the World view's controls", () => {
  let studio: Studio;
  const load = async (text: string) => {
    await expect.poll(() => readFileSync(path, 'utf8'), PATIENCE).toBe(await studio.recipe());
    await studio.change(async () => writeFileSync(path, text));
  };
  const written = async () => parse(await studio.recipe());
  const box = (name: string) => studio.page.getByRole('textbox', { name, exact: true });
  const slider = (name: string) => studio.page.getByRole('slider', { name, exact: true });
  const toggle = (name: string) => studio.page.getByRole('switch', { name, exact: true });
  const shows = (name: string) => expect.poll(() => box(name).inputValue(), PATIENCE);
  const press = (name: string) => studio.change(() => studio.click(name));
  const type = (name: string, text: string) => studio.change(() => studio.type(name, text));
  const openCards = () =>
    expect.poll(() => studio.page.locator('.card > header > [aria-expanded=true]').allInnerTexts(), PATIENCE);
  const count = async (kind: string) => {
    const world = await generate(parseRecipe(await studio.recipe()), { threads: 1 });
    return world.instances({ x: 600, y: 600, width: 800, height: 800 }, { classes: [kind], full: true }).count;
  };
  beforeAll(async () => {
    studio = await visit(await fileHost(path), { deviceScaleFactor: 0.5 });
  });

  it('scales a class, and offers no density that nothing inherits', async () => {
    await load(PLANTED);
    const before = await count('shrubs');
    await studio.stage('Assets');
    await studio.click('Rules for all shrubs');
    await shows('Abundance').toBe('1');
    expect(await box('Density').count()).toBe(0);
    await type('Abundance', '3');
    expect((await count('shrubs')) / before).toBeCloseTo(3, 0);
    await load(`${PLANTED}scatter: { classes: { shrubs: { density: 2000 } } }\n`);
    await expect
      .poll(() => studio.page.locator('.problems').textContent(), PATIENCE)
      .toMatch(/scatter\.classes\.shrubs\.density.*abundance/);
    expect(await box('Density').isDisabled()).toBe(true);
    await press('Reset Density');
    expect(await box('Density').count()).toBe(0);
    await studio.click('Back to all assets');
  });

  it("keeps the user's own biome planted, and gives a table of densities back", async () => {
    await load(PLANTED + MOOR);
    const before = await count('trees');
    await studio.stage('Assets');
    await studio.page.getByRole('button', { name: /^Trees/ }).click();
    for (const name of ['Woods', 'Density in each biome']) await studio.click(name);
    await shows('Moor').toBe('420');
    await type('Moor', '210');
    expect((await count('trees')) / before).toBeCloseTo(0.5, 1);
    const edited = await written();
    for (const _ of ['off', 'on']) await studio.change(() => toggle('Density by biome').click());
    expect(await written()).toEqual(edited);
    expect(await box('Ice').count()).toBe(0);
    await studio.click('Back to all assets');
  });

  it('keeps what names a biome, and its settings, when it loses its cells', async () => {
    await load(`${TINY}${MOOR}sketch: [{ paint: biome, biome: moor, points: [[1000, 1000]] }]\n`);
    const { moor } = (await written()).biomes.types;
    await studio.stage('Biomes');
    await press('Back to the default table');
    expect(await written()).toMatchObject({ biomes: { types: { moor } }, sketch: [{ biome: 'taiga' }] });
    await studio.click('Moor');
    await press('Row 4, column 4: Temperate forest');
    expect((await written()).biomes.types.moor).toEqual(moor);
    await studio.click('Desert');
    await press('Row 4, column 4: Moor');
    expect((await written()).biomes.types.moor).toEqual({ ...moor, spare: true });
    await studio.click('Moor');
    await press('Remove Moor');
    expect((await written()).biomes.types).toBeUndefined();
  });

  it('keeps a road to a site that is renamed or removed', async () => {
    await load(VILLAGES + ROAD);
    for (const name of ['Level', 'Sites', '1. West']) await studio.click(name);
    await type('Name', 'Harbour');
    expect((await written()).roads).toEqual([{ between: ['Harbour', 'East'] }]);
    await press('Remove 2. East');
    expect((await written()).roads).toEqual([{ between: ['Harbour', [1600, 1000]] }]);
    await openCards().toEqual(['1. Harbour']);
    await press('Undo');
    expect((await written()).roads).toEqual([{ between: ['Harbour', 'East'] }]);
  });

  it('shows passability only while Level is in hand', async () => {
    const legend = () => expect.poll(() => studio.page.locator('.stage').innerText(), PATIENCE);
    await studio.click('Level');
    await toggle('Passability').click();
    await legend().toContain('Too steep');
    await studio.click('Look');
    await legend().not.toContain('Too steep');
    await studio.click('Level');
    await legend().toContain('Too steep');
    await toggle('Passability').click();
    await studio.click('Look');
  });

  it('draws a road that stands out from the ground all along it', async () => {
    await load(`${LOWLAND}roads: [{ points: [[200, 1000], [1800, 1000]], width: 2, grade: 100 }]\n`);
    await studio.stage('Assets');
    const contrasts = () =>
      studio.page.locator('canvas.screen').evaluate((canvas: HTMLCanvasElement) =>
        [-0.3, -0.15, 0, 0.15, 0.3].map((along) => {
          const [x, y] = [canvas.width / 2 + along * canvas.height, canvas.height / 2 - 4];
          const greens = canvas
            .getContext('2d')
            .getImageData(x, y, 1, 8)
            .data.filter((_, i) => i % 4 === 1);
          return Math.max(...greens) - Math.min(...greens);
        }),
      );
    await expect.poll(async () => Math.min(...(await contrasts())), PATIENCE).toBeGreaterThan(100);
  });

  it('shows the climate of a latitude, and nudges each slider from the value in use', async () => {
    await load(`${TINY}climate: { latitude: 10 }\n`);
    await studio.stage('Wind');
    await shows('From').toBe('60');
    await studio.stage('Temperature');
    await shows('North').toBe('26.84');
    await shows('Fall with height').toBe('18');
    expect(await slider('Fall with height').inputValue()).toBe('180');
    await studio.change(() => slider('Fall with height').press('ArrowRight'));
    expect((await written()).climate.temperature).toEqual({ lapse: 19 });
    await studio.stage('Eroded');
    const travel = Number(await slider('Peak').inputValue());
    await studio.change(() => slider('Peak').press('ArrowLeft'));
    expect(Number(await slider('Peak').inputValue()) - travel).toBeCloseTo(-10, -1.2);
  });

  it('moves no slider by more than a step on its first nudge', async () => {
    const marks = 'strokes: [{ brush: grow, points: [[900, 900]], steps: 20 }]\nconnect: { enabled: false }\n';
    await load(`${VILLAGES}${ROAD}${marks}climate: { latitude: 40 }\n`);
    const jumps: string[] = [];
    let nudges = 0;
    for (const name of [
      'Base',
      'Temperature',
      'Wind',
      'Rain',
      'Biomes',
      'Refined',
      'Eroded',
      'Water',
      'Grow',
      'Fault',
      'Level',
      'Roads',
      'Play',
    ]) {
      await studio.click(name);
      const moves = await studio.page.locator('.panel').evaluate(async (panel) => {
        const rendered = () => new Promise((resolve) => setTimeout(resolve));
        const folded = () => panel.querySelector<HTMLElement>('[aria-expanded=false]');
        for (; folded(); await rendered()) folded().click();
        const found: [string, number][] = [];
        for (const input of panel.querySelectorAll<HTMLInputElement>('[type=range]:enabled')) {
          // An earlier nudge may have left it without effect.
          if (!input.isConnected) continue;
          const before = Number(input.value);
          input.dispatchEvent(new KeyboardEvent('keydown', { key: before > 500 ? 'ArrowLeft' : 'ArrowRight' }));
          await rendered();
          found.push([input.ariaLabel, Math.abs(Number(input.value) - before)]);
        }
        return found;
      });
      nudges += moves.length;
      // Of 1000. There are few octaves, so one is a long step.
      jumps.push(
        ...moves
          .filter(([label, by]) => by === 0 || by > (label === 'Octaves' ? 80 : 25))
          .map((move) => `${name}: ${move}`),
      );
    }
    expect(jumps).toEqual([]);
    expect(nudges).toBeGreaterThan(80);
    await studio.ready();
    expect(await studio.page.locator('.notice.error').allInnerTexts()).toEqual([]);
    for (const name of ['Sites', 'Look']) await studio.click(name);
  });

  it('keeps Connect on when its last limit is reset', async () => {
    await load(`${VILLAGES}connect: { wade: 1 }\n`);
    for (const name of ['Level', 'Play']) await studio.click(name);
    await press('Reset Wade');
    expect((await written()).connect).toBe(true);
    await studio.click('Look');
  });

  it('keeps the ground when layers change places, and hides no mask', async () => {
    await load(
      `${TINY}erosion: { enabled: false }\nbase: [{ type: noise }, { type: noise, scale: 0.2, mask: { type: patch } }]\n`,
    );
    await studio.stage('Base');
    const metres = async () => new Float32Array(Uint32Array.from(await studio.heights()).buffer);
    const [recipe, heights] = [await written(), await metres()];
    await press('Move 2. Noise up');
    expect(Math.max(...(await metres()).map((height, i) => Math.abs(height - heights[i])))).toBeLessThan(0.01);
    await openCards().toEqual(['1. Noise']);
    await press('Move 2. Noise up');
    expect(await written()).toEqual(recipe);
    await press('Remove 1. Noise');
    await studio.page.getByRole('region', { name: 'Mask' }).waitFor();
  });

  it('takes the low end of a range first', async () => {
    await load(`${PLANTED}base: { type: noise, mask: { type: patch, height: 50 } }\n`);
    await studio.click('Setup');
    await studio.stage('Base');
    await shows('Between 2').toBe('50');
    await type('Between 1', '10');
    expect((await written()).base.mask.between).toEqual([10, 50]);
    await studio.click('Setup');
    const high = Number(await box('Height range 2').inputValue());
    await type('Height range 1', '-90');
    expect((await written()).heightRange).toEqual([-90, high]);
    await studio.stage('Assets');
    await studio.click('Rules for all shrubs');
    await type('Slope 1', '60');
    await type('Slope 2', '70');
    expect((await written()).scatter.classes.shrubs).toEqual({ slope: [60, 70] });
    await studio.click('Back to all assets');
  });

  it('keeps an open card with its stroke through removal, undo and outside edits', async () => {
    const strokes = (...radii: number[]) =>
      `${TINY}strokes:\n${radii.map((radius) => `  - { brush: grow, points: [[${10 * radius}, 900]], radius: ${radius}, steps: 2 }\n`).join('')}`;
    await load(strokes(50, 60, 70));
    for (const name of ['Grow', '2. Grow, raise, 60 m']) await studio.click(name);
    await press('Remove 1. Grow, raise, 50 m');
    await openCards().toEqual(['1. Grow, raise, 60 m']);
    await press('Undo');
    await openCards().toEqual(['2. Grow, raise, 60 m']);

    // The stroke goes while its slider is held.
    const held = studio.page.locator('.card').getByRole('slider', { name: 'Cohesion' });
    await held.hover({ position: { x: 10, y: 10 } });
    await studio.page.mouse.down();
    await load(strokes(50, 70, 80));
    await studio.page.mouse.up();
    await openCards().toEqual([]);
    expect(await studio.recipe()).toBe(strokes(50, 70, 80));
    await studio.click('Look');
  });
});
