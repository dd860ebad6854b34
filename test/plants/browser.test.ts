import { expect, it } from 'vitest';
import { inBrowser } from '../support/browser.js';
import { findProgram, ROOT } from '../support/programs.js';
import { fingerprint } from './fingerprint.js';

const chromium = findProgram('chromium', 'google-chrome');

it.skipIf(!chromium)(
  'in Chromium, plants have the same bits, keep their cover at every level, sway and grow',
  async () => {
    await inBrowser(chromium as string, { scripts: { '/main.js': `${ROOT}test/plants/page.ts` } }, async (page) => {
      const errors: string[] = [];
      page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
      await page.waitForFunction('window.lived');

      for (const name of ['sunflower', 'oak', 'boulder'])
        expect(await page.evaluate(`fingerprint('${name}')`)).toEqual(fingerprint(name));

      for (const name of ['oak', 'spruce']) {
        const [fine, ...coarser] = await page.evaluate<number[]>(`levels('${name}')`);
        expect(fine).toBeGreaterThan(800);
        for (const filled of coarser) expect(Math.abs(filled / fine - 1), name).toBeLessThan(0.25);
      }

      const [west, calm, east] = await page.evaluate<number[]>('swayed()');
      expect(Math.min(calm - west, east - calm)).toBeGreaterThan(0.5);

      const [sprout, bloom, winter] = await page.evaluate<{ filled: number; red: number }[]>('lived()');
      expect(bloom.filled).toBeGreaterThan(2 * sprout.filled);
      expect([sprout.red, bloom.red > 40, winter.red]).toEqual([0, true, 0]);
      expect(errors).toEqual([]);
    });
  },
);
