import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { fromArrayBuffer } from 'geotiff';
import sharp from 'sharp';
import { beforeAll, describe, expect, it } from 'vitest';
import { parseRecipe } from '../../src/world/recipe/text.js';
import { scratchFolder, verdure } from '../support/programs.js';
import { CHROMIUM, fileHost, PATIENCE, type Point, SIZE, type Studio, studioBrowser, TINY } from './support.js';

const folder = scratchFolder();
const visit = studioBrowser();

const TARGET_FILES = [
  'unreal/import.json',
  'unity/height.raw',
  'godot/import.json',
  'gltf/world.glb',
  'tiles/import.json',
];
const metres = (bits: number[]) => new Float32Array(Uint32Array.from(bits).buffer);
const markers = (studio: Studio): Promise<number[]> => studio.page.evaluate('studio.markers()');
const placeAt = (studio: Studio, [x, y]: Point): Promise<{ x: number; y: number }> =>
  studio.page.evaluate(`studio.pick(${x}, ${y})`);

async function draw(studio: Studio, kind: 'mouse' | 'touch', tool: string, from: Point, to?: Point) {
  const pointer = await studio.pointer(kind);
  await studio.button(tool, studio.page.getByRole('navigation', { name: 'Tools' })).click();
  await studio.change(async () => {
    await pointer.down(from);
    for (const share of to ? [0.5, 1] : [])
      await pointer.move([0, 1].map((i) => from[i] + share * (to[i] - from[i])) as never);
    if (tool === 'Grow') await studio.page.waitForTimeout(500);
    await pointer.up();
  });
}

describe.skipIf(!CHROMIUM)('brushes on the map', () => {
  const path = join(folder, 'world.yaml');
  let studio: Studio;
  let untouched: number[];
  beforeAll(async () => {
    studio = await visit(await fileHost(path), { hasTouch: true });
    untouched = await studio.heights();
    await studio.click('Path');
    await studio.type('Radius', '160');
  });

  describe.each(['mouse', 'touch'] as const)('by %s', (kind) => {
    it.each([
      ['Grow', 0, 1],
      ['Wander', 0, 1],
      ['Path', 0, 1],
      ['Land', 0.41, 1],
      ['Sea', 0, -1],
      ['Biome', 0, 0],
      ['Fault', 0, 1],
    ])('%s changes the ground, and undo restores its bits', async (tool, down, sign) => {
      const isLine = !['Grow', 'Wander'].includes(tool);
      const [from, to] = [await studio.at(-0.1, down), await studio.at(0.1, down)];
      await draw(studio, kind, tool, from, isLine ? to : undefined);

      const { strokes, sketch } = parseRecipe(await studio.recipe());
      const [mark, ...others] = [...strokes, ...sketch];
      expect(others).toEqual([]);
      expect('brush' in mark ? mark.brush : mark.paint).toBe(tool.toLowerCase());
      for (const [point, client] of [
        [mark.points[0], from],
        [mark.points.at(-1), isLine ? to : from],
      ] as const) {
        const { x, y } = await placeAt(studio, client);
        expect(Math.hypot(point[0] - x, point[1] - y)).toBeLessThan(6);
      }
      const drawn = await studio.heights();
      const [x, y] = mark.points[mark.points.length >> 1].map((at) => Math.round((64 * at) / SIZE));
      const [before, after] = [untouched, drawn].map((bits) => metres(bits)[(64 - y) * 65 + x]);
      if (sign === 0) expect(drawn).not.toEqual(untouched);
      else expect(sign * (after - before)).toBeGreaterThan(0.5);

      await studio.change(() => studio.page.keyboard.press('Control+z'));
      expect(await studio.recipe()).toBe(TINY);
      expect(await studio.heights()).toEqual(untouched);
      if (tool !== 'Wander') return;
      await studio.change(() => studio.click('Redo'));
      expect(await studio.heights()).toEqual(drawn);
      await studio.change(() => studio.click('Undo'));
    });
  });

  it('shows the swarm moving and the ground changing before release, and Escape takes it all back', async () => {
    const mouse = await studio.pointer('mouse');
    await studio.click('Path');
    await mouse.down(await studio.at(-0.25, 0));
    await mouse.move(await studio.at(0, 0));
    await expect.poll(() => studio.heights(), PATIENCE).not.toEqual(untouched);
    const swarm = await markers(studio);
    expect(swarm).toHaveLength(2 * 60);
    await mouse.move(await studio.at(0.3, 0));
    const east = (xy: number[]) => xy.reduce((sum, value, i) => sum + (i % 2 ? 0 : value / 60), 0);
    await expect
      .poll(async () => east(await markers(studio)), PATIENCE)
      .toBeGreaterThan(Math.max(east(swarm), SIZE / 2) + 200);
    await studio.page.keyboard.press('Escape');
    await mouse.up();
    await studio.ready();
    expect([await studio.recipe(), await studio.heights(), await markers(studio)]).toEqual([TINY, untouched, []]);
  });

  it('zooms with two fingers, and leaves no stroke', async () => {
    const touch = await studio.pointer('touch');
    const [left, right, far] = [await studio.at(-0.1, 0), await studio.at(0.1, 0), await studio.at(0.3, 0)];
    const span = async () => (await placeAt(studio, right)).x - (await placeAt(studio, left)).x;
    const before = await span();
    await touch.down(left);
    await touch.down(left, right);
    await touch.move(left, far);
    await touch.up();
    await studio.ready();
    expect((await span()) / before).toBeCloseTo(0.5, 1);
    expect(await studio.recipe()).toBe(TINY);
    await studio.click('Show the whole world');
  });

  it('saves a recipe that the command line builds to the heights on show and in the zip', async () => {
    await draw(studio, 'mouse', 'Fault', await studio.at(-0.1, -0.1), await studio.at(0.1, -0.1));
    await studio.click('Path');
    for (const name of ['Lower', 'Geodesic']) await studio.click(name);
    await draw(studio, 'touch', 'Path', await studio.at(0, -0.2), await studio.at(0.05, 0.2));
    for (const action of ['Smooth', 'Flatten']) {
      await studio.click(action);
      await draw(studio, 'mouse', 'Grow', await studio.at(-0.1, 0.1));
    }
    await studio.page.getByText('Saved to world.yaml').waitFor();
    expect(readFileSync(path, 'utf8').startsWith(TINY)).toBe(true);
    expect(parseRecipe(readFileSync(path)).strokes).toMatchObject([
      { action: 'lower', route: 'geodesic' },
      { action: 'smooth' },
      { action: 'flatten' },
    ]);

    expect(verdure(['build', path, '--out', 'out', '--threads', '1'], folder).status).toBe(0);
    const built = new Uint8Array(readFileSync(join(folder, 'out/height.tif')));
    const [heights] = await (await (await fromArrayBuffer(built.buffer)).getImage()).readRasters();
    expect(heights).toEqual(metres(await studio.heights()));

    for (const button of ['Download', 'Unreal', 'Unity', 'Godot', 'glTF', 'Map tiles', 'For all engines'])
      await studio.click(button);
    await studio.change(() => studio.page.getByLabel('Texture size', { exact: true }).selectOption('64'));
    const { name, bytes } = await studio.download('Build the zip');
    const zip = unzipSync(bytes);
    expect(name).toBe('world.zip');
    expect(zip['height.tif']).toEqual(built);
    expect(Object.keys(zip)).toEqual(
      expect.arrayContaining(['world.json', 'map.png', 'layers/rock.png', 'source/recipe.yaml', ...TARGET_FILES]),
    );
    await studio.page.close();
  });
});

describe.skipIf(!CHROMIUM)('the 3D view', () => {
  let studio: Studio;
  beforeAll(async () => {
    const options = { hasTouch: true, deviceScaleFactor: 0.2, stored: { projection: '3d', quality: 'low' } };
    studio = await visit(await fileHost(join(folder, 'scene.yaml')), options);
  });

  it('lays a new step in the middle of the view, and drags it to where the pointer meets the ground', async () => {
    const placeOfStep = async () => parseRecipe(await studio.recipe()).steps[0].at;
    const expectNear = ([x, y], place) => expect(Math.hypot(x - place.x, y - place.y)).toBeLessThan(SIZE / 25);
    await studio.click('Steps');
    await studio.page.evaluate('studio.settled()');
    const [middle, aside] = [await studio.at(0, 0), await studio.at(0.1, 0.05)];
    const [seen, wanted] = [await placeAt(studio, middle), await placeAt(studio, aside)];
    await studio.click('Add a step');
    await studio.change(() => studio.click('Flatten'));
    const { x, y, width } = await studio.button('Flatten: place').boundingBox();
    expectNear(await placeOfStep(), seen);
    const [right, down] = [aside[0] - x - width / 2, aside[1] - y - width / 2];
    await studio.change(() => studio.drag('Flatten: place', right, down));
    expectNear(await placeOfStep(), wanted);
    await studio.click('Look');
    await studio.page.evaluate('studio.settled()');
  });

  it.each(['mouse', 'touch'] as const)('draws a path by %s where the pointer meets the ground', async (kind) => {
    const [from, to] = [await studio.at(-0.1, 0.1), await studio.at(0.1, 0.1)];
    const [before, { x, y }] = [await studio.heights(), await placeAt(studio, from)];
    await draw(studio, kind, 'Path', from, to);
    const [start] = parseRecipe(await studio.recipe()).strokes.at(-1).points;
    expect(Math.hypot(start[0] - x, start[1] - y)).toBeLessThan(15);
    expect(await studio.heights()).not.toEqual(before);
  });

  it('leaves the keys that move the camera to the camera, on any layout', async () => {
    await studio.click('Look');
    await studio.page.locator('canvas.screen').press('e');
    // On a Dvorak keyboard, the key that moves back has the Sea tool's letter.
    for (const type of ['keydown', 'keyup'])
      await studio.page.locator('canvas.screen').dispatchEvent(type, { code: 'KeyS', key: 'o' });
    expect(await studio.button('Look').getAttribute('aria-pressed')).toBe('true');
  });

  it.each([true, false])('draws the same again after losing its context (given back: %s)', async (isGivenBack) => {
    await studio.click('Look');
    const [recipe, { bytes: before }] = [await studio.recipe(), await studio.download('Save a picture')];
    await studio.page.locator('canvas.screen').evaluate(async (canvas: HTMLCanvasElement, restores) => {
      const control = canvas.getContext('webgl2').getExtension('WEBGL_lose_context');
      const next = (name: string) => new Promise((resolve) => canvas.addEventListener(name, () => setTimeout(resolve)));
      control.loseContext();
      await next('webglcontextlost');
      if (restores) control.restoreContext();
      if (restores) await next('webglcontextrestored');
      else while (canvas.isConnected) await new Promise((resolve) => setTimeout(resolve, 200));
    }, isGivenBack);
    await studio.ready();
    const [was, is] = await Promise.all(
      [before, (await studio.download('Save a picture')).bytes].map((png) => sharp(png).raw().toBuffer()),
    );
    expect(new Set(was).size).toBeGreaterThan(150);
    expect(was.reduce((sum, value, i) => sum + Math.abs(value - is[i]), 0) / was.length).toBeLessThan(1);
    expect(await studio.recipe()).toBe(recipe);
  });
});
