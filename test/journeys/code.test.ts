import { appendFileSync, cpSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { chromium } from 'playwright-core';
import sharp from 'sharp';
import { build, createServer, preview } from 'vite';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { learnedGround } from '../../src/entries/node.js';
import { FLAGS } from '../support/browser.js';
import { findProgram, ROOT, scratchFolder } from '../support/programs.js';
import { follow } from './follow.js';

const root = scratchFolder();
const executablePath = findProgram('chromium', 'google-chrome');
const ISOLATION = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };
const SPOT = { x: 0, y: 0, width: 100, height: 100, spacing: 50 };

/** What a bundler finds hardest: glTF's library names Node's modules, one model is a file, and workers are scripts. */
const MORE = `
import { learnedGround } from 'verdure';
import { GrowHouse } from 'verdure/culture';
import { growPlant, plantToGlb } from 'verdure/plants';

view.set({ plants: false, shadows: false });
globalThis.picture = async () => {
  await show();
  return [...new Uint8Array(await (await view.snapshot()).arrayBuffer())];
};
globalThis.results = {
  summit: Math.max(...world.window({ x: 0, y: 0, width: 2000, height: 2000, spacing: 20 }).heights),
  learned: (await learnedGround({ model: 'alps-dcgan' })).window(${JSON.stringify(SPOT)}).heights[0],
  glb: new TextDecoder().decode((await plantToGlb(growPlant('tulip', { lod: 2 }))).subarray(0, 4)),
  client: typeof GrowHouse,
};
`;

/** As npm lays it out. Verdure is a copy, as Vite treats a linked package differently. */
function install() {
  const { files, dependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  for (const name of [...files, 'package.json']) {
    const installed = join(root, 'node_modules/verdure', name.replace(/^!/, ''));
    if (name.startsWith('!')) rmSync(installed, { recursive: true });
    else cpSync(join(ROOT, name), installed, { recursive: true });
  }
  for (const name of [...Object.keys(dependencies), 'three']) {
    mkdirSync(dirname(join(root, 'node_modules', name)), { recursive: true });
    symlinkSync(join(ROOT, 'node_modules', name), join(root, 'node_modules', name), 'junction');
  }
  writeFileSync(join(root, 'package.json'), '{}');
}

let summit: number;
beforeAll(() => {
  install();
  summit = Number(/is at (\S+) m/.exec(follow('From code', root).printed)[1]);
});

test('a Node script generates a world', () => {
  expect(summit).toBeGreaterThan(100);
  expect(summit).toBeLessThan(500);
});

describe.skipIf(!executablePath)('a Vite project', () => {
  let browser: Awaited<ReturnType<typeof chromium.launch>>;
  beforeAll(async () => {
    const main = join(root, 'main.js');
    // Drawing in software is slow, so the view is kept plain, and drawn only when a test asks.
    writeFileSync(main, readFileSync(main, 'utf8').replace(/await (view.setWorld.*);/, 'const show = () => $1;'));
    appendFileSync(main, MORE);
    browser = await chromium.launch({ executablePath, args: FLAGS });
  });
  afterAll(() => browser?.close());

  async function open(url: string) {
    const page = await browser.newPage({ viewport: { width: 160, height: 100 } });
    onTestFinished(() => page.close());
    const failure = new Promise((_, reject) => page.on('pageerror', reject));
    let workers = 0;
    page.on('worker', () => workers++);
    await page.goto(url, { timeout: 0 });
    await Promise.race([failure, page.waitForFunction('globalThis.results', null, { timeout: 0, polling: 200 })]);
    const learned = (await learnedGround({ model: 'alps-dcgan' })).window(SPOT).heights[0];
    expect(await page.evaluate('results')).toEqual({ summit, learned, glb: 'glTF', client: 'function' });
    if (await page.evaluate('navigator.hardwareConcurrency > 1')) expect(workers).toBeGreaterThan(0);
    return page;
  }

  // Each mode has its own way to find workers, which start only in an isolated page.
  const address = { host: '127.0.0.1', port: 0, headers: ISOLATION };

  test('has the same world in `vite dev`', async () => {
    const server = await createServer({ root, logLevel: 'error', server: address });
    onTestFinished(() => server.close());
    await open((await server.listen()).resolvedUrls.local[0]);
  });

  test('has the same world from `vite build`, and draws it', async () => {
    await build({ root, logLevel: 'error', build: { reportCompressedSize: false } });
    const server = await preview({ root, logLevel: 'error', preview: address });
    onTestFinished(() => server.close());
    const page = await open(server.resolvedUrls.local[0]);
    const pixels = await sharp(Buffer.from(await page.evaluate<number[]>('picture()')))
      .removeAlpha()
      .raw()
      .toBuffer();
    const green = pixels.filter((value, i) => i % 3 === 1 && value > pixels[i - 1] && value > pixels[i + 1] + 10);
    expect(green.length / (pixels.length / 3)).toBeGreaterThan(0.02);
  });
});
