import { chromium as playwright } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { serveExamples } from '../../scripts/examples.mjs';
import { FLAGS } from '../support/browser.js';
import { findProgram, scratchFolder } from '../support/programs.js';

const chromium = findProgram('chromium', 'google-chrome');
const folder = scratchFolder();
const PATIENT = { timeout: 150_000, interval: 200 };

describe.skipIf(!chromium)('the examples', () => {
  let [site, browser] = [];
  beforeAll(async () => {
    [site, browser] = await Promise.all([
      serveExamples(folder),
      playwright.launch({ executablePath: chromium, args: FLAGS }),
    ]);
  });
  afterAll(() => Promise.all([browser?.close(), site?.close()]));

  async function play(path: string, game: (page, reading: (pattern: RegExp) => Promise<number>) => Promise<void>) {
    const page = await browser.newPage({ viewport: { width: 96, height: 64 } });
    const complaints = [];
    page.on('console', (message) => message.type() === 'error' && complaints.push(message.text()));
    page.on('pageerror', (error) => complaints.push(error.message));
    page.on('request', (request) => request.url().startsWith(site.url) || complaints.push(request.url()));
    await page.goto(`${site.url}/${path}&quality=low&plants=none`);
    await game(page, async (pattern) => Number(pattern.exec(await page.textContent('output'))?.[1]));
    await page.close();
    expect(complaints).toEqual([]);
  }

  it('let a player raise the ground underfoot, and take that back', () =>
    play('sculpting/?seed=1', async (page, reading) => {
      const height = () => reading(/stand at ([\d.]+)/);
      await expect.poll(height, PATIENT).toBeGreaterThan(0);
      const before = await height();
      await page.keyboard.down('Space');
      await expect.poll(height, PATIENT).toBeGreaterThan(before + 2);
      await page.keyboard.up('Space');
      const undo = () => page.keyboard.press('KeyZ').then(height);
      await expect.poll(undo, PATIENT).toBe(before);
    }));

  it('walk on learned ground a hundred kilometres from the origin', () =>
    play('endless/?x=100000&y=-100000', async (page, reading) => {
      await expect.poll(() => reading(/(\d+) m up/), PATIENT).toBeGreaterThan(0);
      await page.keyboard.down('KeyW');
      await expect.poll(() => reading(/(\d+) m east/), PATIENT).toBeGreaterThan(100_001);
    }));
});
